//! The menu bar.

use egui::{MenuBar, Ui};

use super::command::{Command, MENUS};
use super::scope::Scope;
use super::tree::TreeOptions;
use super::widgets::{chip, faint, split_row};
use crate::Problem;
use crate::experiment::Edit;
use crate::tree::Arrangement;
use crate::workbench::{Action, ArchiveAction, Preferences, ThemeChoice};

pub(super) fn show(ui: &mut Ui, scope: &mut Scope<'_>, options: &TreeOptions) {
    let hide_answers = |ui: &mut Ui, scope: &mut Scope<'_>| {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().button_padding.y = 2.0;
        if chip(ui, scope.bench.hides_answers, if scope.bench.hides_answers { "Show answers" } else { "Hide answers" })
            .clicked()
        {
            scope.commands.push(Command::HideAnswers);
        }
    };
    split_row(ui, scope, hide_answers, |ui, scope| {
        ui.spacing_mut().interact_size.y = 24.0;
        MenuBar::new().style(roomy).config(egui::containers::menu::MenuConfig::new().style(roomy)).ui(ui, |ui| {
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| entries(ui, scope, options, groups));
            }
        });
    });
}

pub(super) fn roomy(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    (style.spacing.button_padding.x, style.spacing.item_spacing.y, style.spacing.interact_size.y) = (10.0, 1.0, 24.0);
}

fn entries(ui: &mut Ui, scope: &mut Scope<'_>, options: &TreeOptions, groups: &[&[Command]]) {
    for (index, &group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in group {
            let is_on = match command {
                Command::Radial => options.arrangement == Arrangement::Radial,
                Command::Table => options.shows_table,
                Command::TextPane => options.shows_text,
                Command::HideAnswers => scope.bench.hides_answers,
                _ => false,
            };
            scope.menu_item(ui, command, is_on);
            match command {
                Command::OpenArchive => {
                    ui.menu_button("Recent archives", |ui| recent_archives(ui, scope));
                }
                Command::Renumber => {
                    ui.menu_button("Change the problem", |ui| problems(ui, scope));
                }
                Command::HideAnswers => {
                    ui.menu_button("Theme", |ui| themes(ui, scope));
                }
                _ => {}
            }
        }
    }
}

fn recent_archives(ui: &mut Ui, scope: &mut Scope<'_>) {
    for (index, path) in scope.bench.preferences.recent_archives.iter().enumerate() {
        let entry = egui::Button::new(path.display().to_string()).selected(index == 0 && scope.bench.has_archive());
        if ui.add_enabled(path.exists(), entry).on_disabled_hover_text("This file is no longer there.").clicked() {
            scope.archive(ArchiveAction::Open(path.clone()));
        }
    }
}

pub(super) fn problems(ui: &mut Ui, scope: &mut Scope<'_>) {
    let Some(focus) = &scope.bench.focus else { return faint(ui, "Open an experiment first.") };
    for problem in Problem::all() {
        if chip(ui, problem == focus.shown.problem, problem.title())
            .on_hover_text(problem.entry().description)
            .clicked()
        {
            scope.edit(Edit::SetProblem(problem));
        }
    }
}

fn themes(ui: &mut Ui, scope: &mut Scope<'_>) {
    let preferences = &scope.bench.preferences;
    for (theme, title) in
        [(ThemeChoice::System, "As the system"), (ThemeChoice::Light, "Light"), (ThemeChoice::Dark, "Dark")]
    {
        if chip(ui, preferences.theme == theme, title).clicked() {
            ui.set_theme(egui::ThemePreference::System);
            scope.act(Action::SetPreferences(Preferences { theme, ..preferences.clone() }));
        }
    }
}
