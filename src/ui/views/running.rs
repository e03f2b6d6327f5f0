//! What each command does.

use egui::{Context, ViewportCommand};

use super::Views;
use crate::experiment::Edit;
use crate::tree::Arrangement;
use crate::ui::Tab;
use crate::ui::camera::Zoom;
use crate::ui::command::Command;
use crate::ui::dialogs::{self, Dialog, Prompt};
use crate::ui::field;
use crate::ui::history;
use crate::ui::scope::Scope;
use crate::workbench::{Action, ArchiveAction, Focus, PlayAction};

impl Views {
    pub(super) fn run(&mut self, command: Command, ctx: &Context, scope: &mut Scope<'_>) {
        if !command.applies(scope.bench) || command.availability(scope.bench, self.tab).is_err() {
            return;
        }
        self.finish_typing(ctx, scope);
        match command {
            Command::New => scope.dialog = Some(Dialog::new_experiment(scope.bench)),
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Import => scope.dialog = Some(Dialog::file(dialogs::Purpose::Import, scope.bench)),
            Command::Pack => scope.dialog = Some(Dialog::pack(scope.bench)),
            Command::OpenArchive => scope.dialog = Some(Dialog::file(dialogs::Purpose::OpenArchive, scope.bench)),
            Command::Backup => scope.dialog = Some(Dialog::file(dialogs::Purpose::Backup, scope.bench)),
            Command::Help => scope.dialog = Some(Dialog::Help(Default::default())),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo if self.tab == Tab::Play => scope.act(Action::Play(PlayAction::TakeBack)),
            Command::Undo => scope.act(Action::Undo),
            Command::Redo => scope.act(Action::Redo),
            Command::Renumber => scope.edit(Edit::Renumber),
            Command::Adopt => scope.act(Action::Adopt),
            Command::BackToHead => scope.act(Action::BackToHead),
            Command::Restore => scope.act(Action::Restore),
            Command::Fork => scope.act(Action::Fork),
            Command::BruteForce => scope.act(Action::BruteForce),
            Command::HideAnswers => scope.act(Action::HideAnswers(!scope.bench.hides_answers)),
            Command::AddExamples => scope.archive(ArchiveAction::AddExamples),
            Command::Show(tab) => self.tab = tab,
            Command::Radial => {
                self.options.arrangement = if self.options.arrangement == Arrangement::Radial {
                    Arrangement::Layers
                } else {
                    Arrangement::Radial
                }
            }
            Command::Table => {
                self.tab = Tab::Tree;
                self.options.shows_table ^= true;
            }
            Command::TextPane => {
                self.tab = Tab::Tree;
                self.options.shows_text ^= true;
            }
            Command::Fit => scope.zoom = Some(Zoom::Fit),
            Command::ZoomIn => scope.zoom = Some(Zoom::By(1.5)),
            Command::ZoomOut => scope.zoom = Some(Zoom::By(1.0 / 1.5)),
            Command::FindNode => {
                self.tab = Tab::Tree;
                field::focus(ctx, crate::ui::tree::FIND_FIELD, true);
            }
            Command::Search => field::focus(ctx, crate::ui::sidebar::SEARCH_FIELD, true),
            Command::Next | Command::Previous => self.sidebar.step(command == Command::Next, scope),
            _ => scope.bench.focus.iter().for_each(|focus| self.run_on_experiment(command, ctx, scope, focus)),
        }
        scope.tab = self.tab;
    }

    fn run_on_experiment(&mut self, command: Command, ctx: &Context, scope: &mut Scope<'_>, focus: &Focus) {
        match (command, focus.selected.clone()) {
            (Command::Export, _) => {
                // Edits that cannot be saved are rescued by exporting the open experiment.
                let selection = self.sidebar.selection().filter(|_| scope.bench.shelf.unsaved == 0);
                scope.dialog = Some(Dialog::export(scope.bench, selection));
            }
            (Command::Details, _) => scope.dialog = Some(Dialog::details(&focus.open.summary)),
            (Command::Duplicate, _) => scope.archive(ArchiveAction::Duplicate(focus.id())),
            (Command::Trash, _) => {
                scope.archive(ArchiveAction::SetTrashed(self.sidebar.selection().unwrap_or(vec![focus.id()]), true))
            }
            (Command::CopyAnswer, _) => focus
                .current_study()
                .iter()
                .for_each(|study| study.answer.iter().for_each(|answer| ctx.copy_text(format!("{answer}\n")))),
            (Command::AddLeaf, Some(node)) => {
                self.open.tree.unfold(&node);
                scope.edit(Edit::AddLeaf(node));
            }
            (Command::AddSibling, _) => {
                focus.selected_parent().into_iter().for_each(|parent| scope.edit(Edit::AddLeaf(parent)))
            }
            (Command::Older | Command::Newer, _) => {
                // The arrow keys would otherwise move the keyboard to another control as well.
                ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                history::step(command == Command::Older, scope, focus, &mut self.pins);
            }
            (Command::WhatChanged, _) => self.pins.show_change(focus, focus.revision()),
            (Command::SplitEdge, Some(node)) => scope.edit(Edit::SplitEdge(node)),
            (Command::MakeRoot, Some(node)) => scope.edit(Edit::SetRoot(node)),
            (Command::Remove, Some(node)) => scope.edit(Edit::Remove(node)),
            (Command::Fold, Some(node)) => self.open.tree.toggle_fold(node),
            (Command::Rehang, Some(node)) => scope.dialog = Some(Dialog::prompt(Prompt::Parent(node), String::new())),
            (Command::Rename, Some(node)) => {
                scope.dialog = Some(Dialog::prompt(Prompt::Name(node.clone()), node.to_string()))
            }
            (Command::SetValue | Command::SetEdge | Command::PlaceMark, Some(node)) => {
                if let Some(info) = command.field(focus.shown.problem) {
                    crate::ui::values::set_at(scope, focus, info, &node);
                }
            }
            _ => {}
        }
    }
}
