//! The window: a file a view, the canvas and the theme. The only module that names `egui`.

mod camera;
mod canvas;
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

use egui::{ThemePreference, Ui, ViewportCommand};
pub(crate) use launch::open_window;
use scope::Scope;
use views::Views;

use crate::workbench::{Launch, ThemeChoice, Workbench};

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
        Self { bench: Workbench::new(launch, move || waking.request_repaint()), views: Views::default() }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.bench.update();
        match self.bench.preferences.theme {
            ThemeChoice::System => {}
            ThemeChoice::Light => ui.set_theme(ThemePreference::Light),
            ThemeChoice::Dark => ui.set_theme(ThemePreference::Dark),
        }
        let mut scope = Scope::new(&self.bench, self.views.tab);
        if ui.input(|input| input.viewport().close_requested()) && !self.views.may_close(&mut scope) {
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        self.views.show(ui, &mut scope);
        scope.actions.into_iter().for_each(|action| self.bench.apply(action));
    }
}
