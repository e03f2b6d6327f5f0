//! An experiment's title, tags, link and notes.

use egui::{ScrollArea, TextEdit, Ui};

use super::{Dialog, Turn, heading, line};
use crate::ExperimentId;
use crate::archive::Summary;
use crate::experiment::Details;
use crate::ui::field::{focus, id_of, text_field};
use crate::workbench::ArchiveAction;

pub(in crate::ui) struct Form {
    id: ExperimentId,
    details: Details,
    tags: String,
}

fn joined(details: &Details) -> String {
    details.tags.iter().map(String::as_str).collect::<Vec<_>>().join(", ")
}

impl Dialog {
    pub(in crate::ui) fn details(summary: &Summary) -> Self {
        Self::Details(Form { id: summary.id, details: summary.details.clone(), tags: joined(&summary.details) })
    }
}

impl Form {
    pub(super) fn show(&mut self, ui: &mut Ui, turn: &mut Turn<'_, '_>) {
        heading(ui, 480.0, "Details");
        line(ui, "Title", |ui| text_field(ui, "Title", "", f32::INFINITY, &mut self.details.title));
        line(ui, "Tags", |ui| text_field(ui, "Tags", "with commas between", f32::INFINITY, &mut self.tags));
        line(ui, "Link", |ui| text_field(ui, "Link", "where it comes from", f32::INFINITY, &mut self.details.link));
        let notes = TextEdit::multiline(&mut self.details.notes)
            .id(id_of("Notes"))
            .hint_text("Notes")
            .margin(8)
            .desired_rows(7)
            .desired_width(f32::INFINITY);
        ui.add_space(2.0);
        turn.is_entered &= !ScrollArea::vertical()
            .max_height(240.0)
            .show(ui, |ui| ui.add(notes).accessible_name("Notes"))
            .inner
            .has_focus();
        if turn.is_new {
            focus(ui, "Title", true);
        }
        if turn.buttons(ui, "Done", true) {
            let mut details = Details {
                title: Details::titled(&self.details.title).title,
                link: self.details.link.trim().to_owned(),
                ..self.details.clone()
            };
            // A tag from a file may hold a comma, and stays whole unless the tags are edited.
            if self.tags != joined(&details) {
                details.tags.clear();
                details.add_tags(self.tags.split([',', '，']));
            }
            turn.scope.archive(ArchiveAction::SetDetails(self.id, details));
        }
    }
}
