//! Above an experiment: its title, the tabs, and a banner when it is not simply the saved head.

use egui::{Align, Color32, Id, Label, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::Tab;
use super::command::Command;
use super::scope::Scope;
use super::theme::{Palette, bold, regular};
use super::widgets::{cell, focus_ring, padded, split_row};
use crate::words::{counted, elided, listed};
use crate::workbench::{Action, ArchiveAction, Focus, Shelf};

pub(super) fn show(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    ui.add_space(12.0);
    padded(18, 0).show(ui, |ui| {
        let buttons = |ui: &mut Ui, scope: &mut Scope<'_>| {
            for (command, label) in [(Command::Export, "Export"), (Command::Redo, "Redo"), (Command::Undo, "Undo")] {
                scope.button(ui, command, label);
            }
        };
        split_row(ui, scope, buttons, |ui, scope| title(ui, scope, focus));
    });
    tabs(ui, scope);
    ui.add_space(-ui.spacing().item_spacing.y);
    banner(ui, scope, focus);
}

fn title(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    let title = elided(&focus.open.summary.details.title, 200);
    if ui
        .add(Label::new(RichText::new(title).heading()).truncate().sense(Sense::CLICK))
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
    {
        scope.commands.push(Command::Details);
    }
    if ui.available_width() > 110.0 {
        ui.add_space(8.0);

        ui.add(Label::new(RichText::new(focus.shown.problem.full_title()).font(regular(12.5)).weak()).truncate());
    }
}

fn tabs(ui: &mut Ui, scope: &mut Scope<'_>) {
    let (palette, (_, bar)) = (Palette::of(ui), ui.allocate_space(vec2(ui.available_width(), 36.0)));
    ui.painter().hline(bar.x_range(), bar.bottom() - 0.5, Stroke::new(1.0, palette.line));
    for (index, tab) in Tab::ALL.into_iter().enumerate() {
        let (rect, is_on) = (
            Rect::from_min_size(bar.min + vec2(14.0 + 82.0 * index as f32, 0.0), vec2(78.0, bar.height())),
            scope.tab == tab,
        );
        let response = ui.interact(rect, Id::unique(("tab", index)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_on, tab.title()));
        let colour = if is_on || response.hovered() { palette.text } else { palette.weak };
        cell(ui, rect, Align::Center, tab.title(), if is_on { bold(13.5) } else { regular(13.5) }, colour);
        if is_on {
            ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 3.0).shrink2(vec2(6.0, 0.0)), 1.5, palette.text);
        }
        focus_ring(ui, &response);
        if response.clicked() {
            scope.commands.push(Command::Show(tab));
        }
    }
}

fn strip(ui: &mut Ui, scope: &mut Scope<'_>, fill: Color32, text: String, buttons: &dyn Fn(&mut Ui, &mut Scope<'_>)) {
    padded(18, 6).fill(fill).show(ui, |ui| split_row(ui, scope, buttons, |ui, _| ui.add(Label::new(text).wrap())));
    ui.add_space(-ui.spacing().item_spacing.y);
}

/// What holds whichever experiment is open.
pub(super) fn archive_banners(ui: &mut Ui, scope: &mut Scope<'_>) {
    let (palette, bench) = (Palette::of(ui), scope.bench);
    if bench.shelf.is_read_only {
        let text =
            format!("{} You can look, compare and export. To edit, back it up and open the copy.", Shelf::READ_ONLY);
        strip(ui, scope, palette.band, text, &|ui, scope| scope.button(ui, Command::Backup, "Back up…"));
    }
    if let Some(&first) = bench.branched.keys().next() {
        let titles = listed(bench.branched.values().map(|title| format!("“{}”", elided(title, 40))), 3);
        let text = format!("Another program changed {titles} too, so your edit starts a branch. History has both.");
        strip(ui, scope, palette.tint(palette.error, 0.16), text, &|ui, scope| {
            scope.action_button(ui, "Dismiss", Action::DismissBranches);
            if ui.button("Show History").clicked() {
                scope.act(Action::Open(first));
                scope.commands.push(Command::Show(Tab::History));
            }
        });
    }
}

fn banner(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    let (palette, shelf) = (Palette::of(ui), &scope.bench.shelf);
    if let Some(fault) = &shelf.save_fault {
        let text = format!("{} not saved. {}", counted(shelf.unsaved, "edit"), fault.sentence());
        strip(ui, scope, palette.tint(palette.error, 0.16), text, &|ui, scope| {
            if ui.button("Discard").clicked() {
                scope.archive(ArchiveAction::DiscardUnsaved);
            }
            scope.button(ui, Command::Export, "Export…");
            if ui.button("Retry").clicked() {
                scope.archive(ArchiveAction::RetrySave);
            }
        });
    } else if focus.open.summary.trashed {
        strip(ui, scope, palette.band, "This experiment is in the trash.".to_owned(), &|ui, scope| {
            if ui.button("Take it out").clicked() {
                scope.archive(ArchiveAction::SetTrashed(vec![focus.id()], false));
            }
        });
    } else if let Some(revision) = focus.looking_at.filter(|_| scope.tab != Tab::History) {
        strip(ui, scope, palette.band, format!("Looking at revision {revision}."), &|ui, scope| {
            scope.button(ui, Command::BackToHead, "Back to the latest");
            scope.button(ui, Command::Fork, "Fork");
            scope.button(ui, Command::Restore, "Restore");
        });
    }
}
