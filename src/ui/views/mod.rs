//! The frame of the window: which view goes where.

mod pasting;
mod running;

use egui::{CentralPanel, Context, Frame, Panel, Ui};

use super::Tab;
use super::command::Command;
use super::compare::CompareTab;
use super::dialogs::{Dialog, Dialogs};
use super::field;
use super::header;
use super::history::{HistoryTab, Pins};
use super::inspector::Inspector;
use super::menu;
use super::play::PlayTab;
use super::scope::Scope;
use super::sidebar::Sidebar;
use super::status;
use super::stress::StressTab;
use super::theme::Palette;
use super::tree::{TreeOptions, TreeTab};
use super::widgets::{empty_state, padded};
use crate::ExperimentId;
use crate::workbench::{Focus, Stage, Workbench};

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
            self.sidebar = Sidebar::default();
            self.pins = Pins::default();
            self.open = OpenViews::default();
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
        self.take_pastes_and_drops(ui, scope);
        if !self.dialogs.is_open(bench) {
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
