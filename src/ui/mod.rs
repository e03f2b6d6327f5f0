//! The window: a file a view, the canvas and the theme. The only module that names `egui`.

mod camera;
mod canvas;
mod clipboard;
mod command;
mod compare;
mod dialogs;
mod field;
mod header;
mod history;
mod inspector;
mod launch;
mod menu;
mod play;
mod scope;
mod scroller;
mod side_by_side;
mod sidebar;
mod status;
mod stress;
mod theme;
mod tree;
mod views;
mod widgets;

use std::path::Path;

use clipboard::Clipboard;
use egui::{ThemePreference, Ui, ViewportCommand};
pub(crate) use launch::open_window;
use scope::Scope;
use views::Views;

use crate::workbench::{Action, ArchiveAction, Launch, ThemeChoice, Workbench};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Tree,
    Compare,
    History,
    Play,
    Stress,
}

impl Tab {
    const ALL: [Self; 5] = [Self::Tree, Self::Compare, Self::History, Self::Play, Self::Stress];

    fn title(self) -> &'static str {
        ["Tree", "Compare", "History", "Play", "Stress"][self as usize]
    }
}

/// The whole window as an [`eframe::App`], for tests and benchmarks that drive it without a display.
///
/// Dropping it waits for its saves.
pub struct Window {
    bench: Workbench,
    views: Views,
    quitting: Quitting,
    clipboard: Option<Clipboard>,
}

/// The window closes only once what was typed has been handed in, and all of it is saved.
#[derive(Clone, Copy, PartialEq)]
enum Quitting {
    No,
    Asked,
    Typed,
    Saving,
    Allowed,
}

impl Window {
    /// A window on `archive`, which is created if it does not exist. It adds no examples and keeps no preferences.
    pub fn new(creation: &eframe::CreationContext<'_>, archive: &Path) -> Self {
        Self::launch(
            &creation.egui_ctx,
            Launch { archive: archive.to_owned(), offers_examples: false, preferences: None },
        )
    }

    /// Whether no background work is running. Drawing the next frame may start some.
    pub fn is_idle(&self) -> bool {
        self.bench.is_idle()
    }

    fn launch(ctx: &egui::Context, launch: Launch) -> Self {
        theme::install(ctx);
        let waking = ctx.clone();
        Self {
            bench: Workbench::new(launch, move || waking.request_repaint()),
            views: Views::default(),
            quitting: Quitting::No,
            clipboard: None,
        }
    }

    fn act(&mut self, gather: impl FnOnce(&mut Views, &mut Scope<'_>)) {
        let mut scope = Scope::new(&self.bench, self.views.tab);
        gather(&mut self.views, &mut scope);
        // A click that ends some typing may also leave the experiment, so the edit goes first.
        let mut actions = scope.actions;
        actions.sort_by_key(|action| !matches!(action, Action::Edit(_)));
        actions.into_iter().for_each(|action| self.bench.apply(action));
    }
}

impl eframe::App for Window {
    /// It runs even while the window is minimised, which is why quitting is seen to here.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.bench.update();
        if self.quitting != Quitting::Allowed && ctx.input(|input| input.viewport().close_requested()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quitting = Quitting::Asked;
        }
        match self.quitting {
            Quitting::Asked => {
                self.act(|views, scope| views.finish_typing(ctx, scope));
                self.quitting = Quitting::Typed;
                ctx.request_repaint();
            }
            Quitting::Typed => {
                self.bench.apply(Action::Archive(ArchiveAction::RetrySave));
                self.quitting = Quitting::Saving;
            }
            Quitting::Saving if self.bench.is_saved() && self.bench.shelf.unsaved == 0 => {
                ctx.send_viewport_cmd(ViewportCommand::Close);
                self.quitting = Quitting::Allowed;
            }
            Quitting::Saving if self.bench.is_saved() => {
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
                self.views.ask_before_quitting();
                self.quitting = Quitting::No;
            }
            Quitting::No | Quitting::Saving | Quitting::Allowed => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        match self.bench.preferences.theme {
            ThemeChoice::System => {}
            ThemeChoice::Light => ui.set_theme(ThemePreference::Light),
            ThemeChoice::Dark => ui.set_theme(ThemePreference::Dark),
        }
        self.act(|views, scope| views.show(ui, scope));
    }

    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if let Some(Err(error)) = self.clipboard.as_mut().map(|clipboard| clipboard.translate(ctx, &mut input.events)) {
            self.bench.apply(Action::Complain(error));
        }
    }

    fn output_hook(&mut self, ctx: &egui::Context, output: &mut egui::FullOutput) {
        if let Some(clipboard) = &mut self.clipboard {
            clipboard.watch(ctx, output);
        }
    }
}
