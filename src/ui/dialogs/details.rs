//! An experiment's title, tags, link and notes.

use egui::{ScrollArea, TextEdit, Ui};

use super::{Dialog, Turn, heading};
use crate::ExperimentId;
use crate::archive::Summary;
use crate::experiment::{Details, TextLimit};
use crate::ui::widgets::field::{focus, id_of, text_field};
use crate::ui::widgets::{complaint, form_line};
use crate::workbench::ArchiveAction;

pub(crate) struct Form {
    id: ExperimentId,
    stored: Details,
    details: Details,
    tags: String,
}

impl Dialog {
    pub(crate) fn details(summary: &Summary) -> Self {
        Self::Details(Form {
            id: summary.id,
            stored: summary.details.clone(),
            details: summary.details.clone(),
            tags: summary.details.joined_tags(),
        })
    }
}

impl Form {
    pub(super) fn show(&mut self, ui: &mut Ui, turn: &mut Turn<'_, '_>) {
        heading(ui, 480.0, "Details");
        for (label, hint, limit, text) in [
            ("Title", "", TextLimit::TITLE, &mut self.details.title),
            ("Tags", "with commas between", TextLimit::ALL_TAGS, &mut self.tags),
            ("Link", "where it comes from", TextLimit::LINK, &mut self.details.link),
        ] {
            form_line(ui, label, |ui| {
                if is_within(ui, limit, text) {
                    text_field(ui, label, hint, f32::INFINITY, text);
                }
            });
        }
        ui.add_space(2.0);
        if is_within(ui, TextLimit::NOTES, &mut self.details.notes) {
            let notes = TextEdit::multiline(&mut self.details.notes)
                .id(id_of("Notes"))
                .hint_text("Notes")
                .margin(8)
                .desired_rows(7)
                .desired_width(f32::INFINITY);
            let response =
                ScrollArea::vertical().max_height(240.0).show(ui, |ui| ui.add(notes).accessible_name("Notes"));
            turn.is_entered &= !response.inner.has_focus();
        }
        if turn.is_new {
            focus(ui, "Title", true);
        }
        // What was stored before there was a limit may stay as it is.
        let is_acceptable = |limit: TextLimit, text: &str, stored: &str| limit.check(text).is_ok() || text == stored;
        let can_accept = is_acceptable(TextLimit::TITLE, &self.details.title, &self.stored.title)
            && is_acceptable(TextLimit::ALL_TAGS, &self.tags, &self.stored.joined_tags())
            && is_acceptable(TextLimit::LINK, &self.details.link, &self.stored.link)
            && is_acceptable(TextLimit::NOTES, &self.details.notes, &self.stored.notes);
        if turn.buttons(ui, "Done", can_accept) {
            let mut details = Details {
                title: Details::titled(&self.details.title).title,
                link: self.details.link.trim().to_owned(),
                ..self.details.clone()
            };
            // A tag from a file may hold a comma, and stays whole unless the tags are edited.
            if self.tags != details.joined_tags() {
                details.tags.clear();
                details.add_tags(self.tags.split([',', '，']));
            }
            turn.cx.archive(ArchiveAction::SetDetails(self.id, details));
        }
    }
}

/// Laying out a text past its limit would stall the window, so it gets a button to cut it in place of a field.
fn is_within(ui: &mut Ui, limit: TextLimit, text: &mut String) -> bool {
    let Err(error) = limit.check(text) else { return true };
    complaint(ui, error.sentence());
    if ui.button("Cut it to fit").clicked() {
        *text = text.chars().take(limit.characters).collect();
    }
    false
}
