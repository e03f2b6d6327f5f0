//! The frame of the window: which view goes where, and what each command does.

use egui::{CentralPanel, Context, Event, Frame, Panel, Ui, ViewportCommand};

use super::Tab;
use super::camera::Zoom;
use super::command::Command;
use super::compare::CompareTab;
use super::dialogs::{self, Dialog, Dialogs, Prompt};
use super::history::{self, HistoryTab, Pins};
use super::inspector::Inspector;
use super::play::PlayTab;
use super::scope::Scope;
use super::sidebar::Sidebar;
use super::stress::{OUTPUT_FIELD, StressTab};
use super::theme::Palette;
use super::tree::{TreeOptions, TreeTab};
use super::widgets::{empty_state, padded};
use super::{field, header, menu, status};
use crate::ExperimentId;
use crate::experiment::Edit;
use crate::format::Hints;
use crate::tree::Arrangement;
use crate::workbench::{Action, ArchiveAction, Focus, PlayAction, Previewing, Stage, Workbench};

/// A longer paste is never put in a text box.
const LONGEST_TYPED_PASTE: usize = 40_000;

#[derive(Default)]
pub(super) struct Views {
    pub(super) tab: Tab,
    archive: std::path::PathBuf,
    sidebar: Sidebar,
    options: TreeOptions,
    stress: StressTab,
    pins: Pins,
    dialogs: Dialogs,
    open: OpenViews,
    /// Given in the last frame, by a button or a menu.
    commands: Vec<Command>,
    key_target: KeyTarget,
    /// For how many frames that has stayed the same.
    calm_frames: u32,
}

/// What decides where a key goes. egui takes a frame or two to follow a change of it.
#[derive(Default, PartialEq)]
struct KeyTarget {
    focused: Option<egui::Id>,
    has_dialog: bool,
    has_commands: bool,
    tab: Tab,
    experiment: Option<ExperimentId>,
}

/// The views' state for one experiment, which is dropped when another is opened.
#[derive(Default)]
struct OpenViews {
    of: Option<ExperimentId>,
    stage: Stage,
    tree: TreeTab,
    compare: CompareTab,
    history: HistoryTab,
    play: PlayTab,
    inspector: Inspector,
}

impl Views {
    pub(super) fn show(&mut self, ui: &mut Ui, scope: &mut Scope<'_>) {
        let bench = scope.bench;
        // An ID means nothing in another archive.
        if self.archive != bench.shelf.path {
            (self.sidebar, self.pins, self.open) = Default::default();
            self.archive.clone_from(&bench.shelf.path);
        }
        let of = bench.focus.as_ref().map(Focus::id);
        if self.open.of != of {
            self.pins.drop_pair();
            self.dialogs.leave_experiment();
            field::abandon(ui);
            self.open = OpenViews { of, ..OpenViews::default() };
        }
        let mut commands = std::mem::take(&mut self.commands);
        if ui.input(|input| input.pointer.any_pressed()) {
            self.open.tree.finish_typing(scope);
        }
        if self.dialogs.is_open(bench) {
            if take_paste(ui, |text| text.len() > LONGEST_TYPED_PASTE).is_some() {
                scope.act(Action::Complain(crate::Error::new(
                    "that paste is too long for a text field; close this dialog to paste a test",
                )));
            }
        } else {
            self.take_pastes_and_drops(ui, scope);
            commands.extend(Command::pressed(ui, bench, self.tab));
        }
        commands.into_iter().for_each(|command| self.run(command, ui, scope));

        let (palette, is_narrow) = (Palette::of(ui), ui.available_width() < 1240.0);
        let side = |x: i8, y: i8| padded(x, y).fill(palette.side);
        Panel::top("menu").frame(side(8, 3)).show(ui, |ui| menu::show(ui, scope, &self.options));
        Panel::bottom("status").frame(side(16, 0)).show(ui, |ui| status::show(ui, scope));
        if bench.has_archive() {
            let width = if is_narrow { 236.0 } else { 264.0 };
            Panel::left("archive")
                .frame(side(8, 12))
                .resizable(false)
                .exact_size(width)
                .show(ui, |ui| self.sidebar.show(ui, scope));
        }
        // Beside a failing test, the verdict on another tree would only mislead.
        if let Some(focus) =
            bench.focus.as_ref().filter(|_| self.tab != Tab::Stress || !self.stress.shows_failure(bench))
        {
            let width = if is_narrow { 268.0 } else { 312.0 };
            Panel::right("inspector").frame(side(0, 0)).resizable(false).exact_size(width).show(ui, |ui| {
                match self.tab {
                    Tab::Play => self.open.play.panel(ui, scope, focus),
                    _ => self.open.inspector.show(ui, scope, focus),
                }
            });
        }
        CentralPanel::no_frame().frame(Frame::new().fill(palette.centre)).show(ui, |ui| {
            header::archive_banners(ui, scope);
            match &bench.focus {
                Some(focus) => self.experiment(ui, scope, focus),
                None => nothing_open(ui, scope),
            }
        });
        self.dialogs.show(ui, scope);
        self.commands = std::mem::take(&mut scope.commands);
        let key_target = KeyTarget {
            focused: ui.memory(egui::Memory::focused),
            has_dialog: self.dialogs.is_open(bench),
            has_commands: !self.commands.is_empty(),
            tab: self.tab,
            experiment: of,
        };
        self.calm_frames = if key_target == self.key_target { self.calm_frames.saturating_add(1) } else { 0 };
        self.key_target = key_target;
        if !self.has_settled() {
            ui.request_repaint();
        }
    }

    pub(super) fn has_settled(&self) -> bool {
        self.calm_frames >= 2 && self.commands.is_empty()
    }

    /// Whether the drawing, through which the arrow keys walk, is of the tree as it is now.
    pub(super) fn has_caught_up(&self, bench: &Workbench) -> bool {
        let is_drawing = self.tab == Tab::Tree && !self.options.shows_table;
        !is_drawing || bench.focus.as_ref().and_then(Focus::study).is_none_or(|study| self.open.stage.shows(&study))
    }

    fn experiment(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
        header::show(ui, scope, focus);
        let open = &mut self.open;
        match self.tab {
            Tab::Tree => open.tree.show(ui, scope, focus, &mut open.stage, &mut self.options),
            Tab::Compare => open.compare.show(ui, scope, focus),
            Tab::History => open.history.show(ui, scope, focus, &mut self.pins),
            Tab::Play => open.play.show(ui, scope, focus, self.options.arrangement),
            Tab::Stress => self.stress.show(ui, scope, focus),
        }
    }

    /// Hands in what is being typed. A field does so when it is next drawn, having lost the keyboard.
    pub(super) fn finish_typing(&mut self, ctx: &Context, scope: &mut Scope<'_>) {
        self.open.tree.finish_typing(scope);
        field::finish(ctx);
    }

    pub(super) fn ask_before_quitting(&mut self) {
        self.dialogs.open(Dialog::Quit);
    }

    pub(super) fn is_asking_to_quit(&self) -> bool {
        self.dialogs.is_asking_to_quit()
    }

    pub(super) fn stop_asking_to_quit(&mut self) {
        self.dialogs.stop_asking_to_quit();
    }

    fn take_pastes_and_drops(&mut self, ctx: &Context, scope: &mut Scope<'_>) {
        if !scope.bench.has_archive() {
            return;
        }
        let (is_typing, focused) = (ctx.text_edit_focused(), ctx.memory(egui::Memory::focused));
        // Several lines in the search field are a test that was meant for the window.
        let is_searching = focused == Some(field::id_of(super::sidebar::SEARCH_FIELD));
        let is_ours =
            |text: &str| !is_typing || text.len() > LONGEST_TYPED_PASTE || (is_searching && text.trim().contains('\n'));
        match take_paste(ctx, is_ours) {
            Some(text) if focused == Some(field::id_of(OUTPUT_FIELD)) => self.stress.paste_output(text),
            Some(text) => scope.act(Action::Paste(text)),
            None => {}
        }
        let paths: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !paths.is_empty() {
            scope.act(Action::Import { paths, hints: Hints::default(), previewing: Previewing::Always });
        }
    }

    fn run(&mut self, command: Command, ctx: &Context, scope: &mut Scope<'_>) {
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
            Command::Table => (self.tab, self.options.shows_table) = (Tab::Tree, !self.options.shows_table),
            Command::TextPane => (self.tab, self.options.shows_text) = (Tab::Tree, !self.options.shows_text),
            Command::Fit => scope.zoom = Some(Zoom::Fit),
            Command::ZoomIn => scope.zoom = Some(Zoom::By(1.5)),
            Command::ZoomOut => scope.zoom = Some(Zoom::By(1.0 / 1.5)),
            Command::FindNode => {
                self.tab = Tab::Tree;
                field::focus(ctx, super::tree::FIND_FIELD, true);
            }
            Command::Search => field::focus(ctx, super::sidebar::SEARCH_FIELD, true),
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
            (Command::CopyAnswer, _) => {
                focus.current_study().iter().for_each(|study| ctx.copy_text(format!("{}\n", study.answer)))
            }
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
            (Command::SetPile, Some(node)) => {
                let pile = focus.selected_node().map(|node| focus.shown.position.piles[node].to_string());
                scope.dialog = Some(Dialog::prompt(Prompt::Pile(node), pile.unwrap_or_default()));
            }
            _ => {}
        }
    }
}

/// Keeps a paste from the text fields, if it `is_wanted`.
fn take_paste(ctx: &Context, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    let is_wanted = |event: &mut Event| matches!(event, Event::Paste(text) if is_wanted(text));
    match ctx.input_mut(|input| input.events.extract_if(.., is_wanted).last())? {
        Event::Paste(text) => Some(text),
        _ => None,
    }
}

fn nothing_open(ui: &mut Ui, scope: &mut Scope<'_>) {
    match &scope.bench.shelf.status {
        None => {}
        Some(Err(error)) => empty_state(ui, "This archive cannot be opened", &error.sentence(), |ui| {
            scope.button(ui, Command::OpenArchive, "Open another archive…");
        }),
        Some(Ok(())) => {
            let advice = "Paste a judge's test with Ctrl+V, drop a file or a folder here, or draw a tree.";
            empty_state(ui, "See who wins at every root", advice, |ui| {
                for (command, label) in [
                    (Command::New, "Draw or generate a tree"),
                    (Command::Import, "Import files…"),
                    (Command::AddExamples, "Add the examples"),
                ] {
                    scope.button(ui, command, label);
                }
            });
        }
    }
}
