//! Asks for one value.

use egui::Ui;

use super::{Dialog, Turn, heading};
use crate::experiment::{Details, Edit, RevisionNumber, TextLimit};
use crate::position::{FieldInfo, Spot};
use crate::tree::{Name, TreeError};
use crate::ui::widgets::complaint;
use crate::ui::widgets::field::{focus, text_field};
use crate::words::{capitalised, counted, intern};
use crate::workbench::{Action, ArchiveAction, Workbench};
use crate::{Error, ExperimentId};

pub(crate) enum Prompt {
    Value(&'static FieldInfo, Spot),
    Name(Name),
    Parent(Name),
    Revision(ExperimentId, RevisionNumber),
    Tags(Vec<ExperimentId>),
}

pub(crate) struct Form {
    prompt: Prompt,
    text: String,
    /// The text is the old value, which typing replaces.
    is_selected: bool,
}

impl Dialog {
    pub(crate) fn prompt(prompt: Prompt, old_value: String) -> Self {
        Self::Prompt(Form { prompt, text: old_value, is_selected: true })
    }

    pub(crate) fn prompt_begun(prompt: Prompt, typed: String) -> Self {
        Self::Prompt(Form { prompt, text: typed, is_selected: false })
    }
}

impl Form {
    pub(super) fn is_about_the_open_experiment(&self) -> bool {
        matches!(self.prompt, Prompt::Value(..) | Prompt::Name(_) | Prompt::Parent(_))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, turn: &mut Turn<'_, '_>) {
        let (title, label) = match &self.prompt {
            Prompt::Value(info, spot) => {
                (capitalised(&format!("{}{spot}", info.noun)), intern(&capitalised(info.noun)))
            }
            Prompt::Name(node) => (format!("Rename node {node}"), "New name"),
            Prompt::Parent(node) => (format!("Hang node {node} from"), "New parent"),
            Prompt::Revision(_, number) => (format!("Name revision {number}"), "Revision's name"),
            Prompt::Tags(ids) => (format!("Tag {}", counted(ids.len(), "experiment")), "Tags, with commas between"),
        };
        heading(ui, 320.0, &title);
        let response = text_field(ui, label, label, f32::INFINITY, &mut self.text);
        self.is_selected &= !response.changed();
        let action = self.action(turn.cx.bench);
        if turn.is_new || (turn.is_entered && action.is_err()) {
            focus(ui, label, self.is_selected);
        }
        if let Err(error) = &action
            && !self.text.trim().is_empty()
        {
            complaint(ui, error.sentence());
        }
        if turn.buttons(ui, "OK", action.is_ok()) {
            turn.cx.actions.extend(action);
        }
    }

    fn action(&self, bench: &Workbench) -> Result<Action, Error> {
        let exists = |name: &Name| {
            bench.selection.as_ref().is_some_and(|selection| selection.shown.position.tree.find(name).is_ok())
        };
        Ok(match &self.prompt {
            Prompt::Value(info, spot) => Action::Edit(Edit::Set(info.parse_setting(spot.clone(), &self.text)?)),
            Prompt::Name(node) => match Name::parse(&self.text)? {
                to if to != *node && exists(&to) => return Err(TreeError::NameTaken(to).into()),
                to => Action::Edit(Edit::Rename { node: node.clone(), to }),
            },
            Prompt::Parent(node) => match Name::parse(&self.text)? {
                parent if exists(&parent) => Action::Edit(Edit::Move { node: node.clone(), parent }),
                parent => return Err(TreeError::NoSuchNode(parent).into()),
            },
            Prompt::Revision(id, number) => {
                TextLimit::TITLE.check(&self.text)?;
                Action::Archive(ArchiveAction::NameRevision(*id, *number, self.text.clone()))
            }
            Prompt::Tags(ids) => {
                let mut details = Details::default();
                details.add_tags(self.text.split([',', '，']));
                details.check_limits()?;
                Action::Archive(ArchiveAction::Tag(ids.clone(), details.tags))
            }
        })
    }
}
