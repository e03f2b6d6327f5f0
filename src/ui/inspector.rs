//! The right-hand panel: k and root, the verdict, why, the winning moves and the judge's answer.

use std::sync::Arc;

use egui::{Align, Id, Label, RichText, ScrollArea, Slider, Ui, vec2};

use super::command::Command;
use super::field::value_field;
use super::scope::Scope;
use super::scroller::Scroller;
use super::theme::{Palette, RADIUS, ROW, bold, regular};
use super::widgets::{
    caption, cell, complaint, copyable, excerpt, faint, padded, player_dot, row, share_bar, split_row, strong,
};
use crate::experiment::{Edit, Origin};
use crate::position::{K, parse_k};
use crate::problem::mark;
use crate::solver::Player;
use crate::tree::Name;
use crate::words::{counted, grouped};
use crate::workbench::{Action, Derived, Focus, Same, Study};

const GAP: f32 = 14.0;

#[derive(Default)]
pub(super) struct Inspector {
    moves: Scroller,
    /// Where an expected answer differs from that of a study.
    faults: Derived<(Same<Arc<Study>>, Arc<str>), String>,
    /// The winning move that was clicked, which stays drawn.
    held: Option<(Same<Arc<Study>>, usize)>,
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            padded(16, 12).show(ui, |ui| {
                settings(ui, scope, focus);
                ui.add_space(6.0);
                if scope.bench.hides_answers {
                    return verdict_card(ui, None, "Answers are hidden", "Work it out, or try the Play tab.");
                }
                verdict(ui, focus);
                picked(ui, scope, focus);
                if let Some(study) = focus.study() {
                    // What is out of date is faded, which keeps the panel still while the next study is made.
                    ui.add_enabled_ui(focus.is_current(&study), |ui| {
                        why(ui, scope, focus, &study);
                        self.winning_moves(ui, scope, &study);
                        all_roots(ui, focus, &study);
                        self.answer(ui, scope, focus, &study);
                    });
                }
                about(ui, scope, focus);
            });
        });
    }

    fn answer(&mut self, ui: &mut Ui, scope: &Scope<'_>, focus: &Focus, study: &Arc<Study>) {
        ui.add_space(GAP - 6.0);
        copyable(ui, "Judge's answer", &study.answer, 3);
        if let Some(fraction) = study.case.fraction() {
            faint(ui, format!("That is {fraction}, modulo 1,000,000,007."));
        }
        study.frame_notes.iter().for_each(|note| faint(ui, note));
        let is_head = focus.looking_at.is_none() && !focus.is_picking();
        if let Some((expected, head)) =
            focus.open.expected.first().zip(focus.open.summary.head.as_ref()).filter(|_| is_head)
        {
            if head.differs {
                match focus.open.expected.len() {
                    1 => complaint(ui, "The answer that came with the test differs:"),
                    count => complaint(ui, format!("Copies of this test came with {count} answers. This one differs:")),
                }
                excerpt(ui, expected, 3);
                let key = (Same(study.clone()), expected.clone());
                let faults = self.faults.get(&scope.bench.jobs, key, |(study, expected)| {
                    mark(std::slice::from_ref(&study.0.case), &expected).lines().join(" ")
                });
                if let Some(faults) = faults {
                    faint(ui, &*faults);
                }
            } else {
                faint(ui, "The answer that came with the test agrees.");
            }
        }
        match focus.group.as_deref() {
            Some(Ok(group)) => {
                ui.add_space(GAP - 6.0);
                copyable(ui, "Whole file's answer", &group.answer, 4);
                if !is_head || scope.bench.shelf.save_fault.is_some() {
                    faint(ui, "That is for each case's latest saved revision.");
                }
                let all = focus.open.summary.group.as_ref().map_or(0, |group| group.cases as usize);
                if group.cases.len() < all {
                    faint(
                        ui,
                        format!("Only {} of its {} are still in the archive.", group.cases.len(), counted(all, "case")),
                    );
                }
            }
            Some(Err(error)) => complaint(ui, error.sentence()),
            None => {}
        }
    }

    fn winning_moves(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, study: &Arc<Study>) {
        ui.add_space(GAP);
        if study.moves.is_empty() {
            caption(ui, "Winning moves");
            return faint(ui, if study.can_move { "None." } else { "None: there is no move at all." });
        }
        caption(ui, &format!("Winning moves · {}", grouped(study.moves.len())));
        let (palette, height) = (Palette::of(ui), ROW + 4.0);
        let held = self.held.take().filter(|(of, _)| *of == Same(study.clone()));
        let mut held = held.map(|(_, index)| index);
        scope.pointed = held.map(|index| study.moves[index]);
        self.moves.show(
            ui,
            "the winning moves",
            height * (study.moves.len() as f32).min(4.5),
            height,
            study.moves.len(),
            |ui, index, rect| {
                let (winning, rect) = (study.moves[index], rect.with_max_y(rect.bottom() - 4.0));
                let words = winning.describe(&study.case.position.tree);
                ui.painter().rect_filled(rect, RADIUS, palette.raised);
                let is_pointed = held == Some(index) || ui.rect_contains_pointer(rect);
                let response = row(ui, rect, Id::unique(("move", index)), is_pointed, || words.clone());
                let (room, font) = (rect.shrink2(vec2(11.0, 0.0)), regular(13.0));
                let fits =
                    ui.painter().layout_no_wrap(words.clone(), font.clone(), palette.text).size().x <= room.width();
                cell(
                    ui,
                    room,
                    Align::Min,
                    &if fits { words } else { words.replace(" from node ", " from ").replace(" to node ", " to ") },
                    font,
                    palette.text,
                );
                if response.hovered() || response.has_focus() {
                    scope.pointed = Some(winning);
                }
                if response.clicked() {
                    held = (held != Some(index)).then_some(index);
                    scope.wanted = held.map(|_| study.name(winning.node()));
                }
            },
        );
        self.held = held.map(|index| (Same(study.clone()), index));
    }
}

/// On an old revision, k and the root can be tried out but not changed.
fn settings(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    let (position, can_edit) = (&focus.shown.position, focus.can_edit().is_ok());
    if let Some(k) = focus.shown.k() {
        let set = |scope: &mut Scope<'_>, k: K, is_final: bool| {
            scope.act(if is_final && can_edit {
                Action::Edit(Edit::SetK(k))
            } else {
                Action::Pick(k, position.root_name())
            });
        };
        ui.horizontal(|ui| {
            ui.add_sized([12.0, ROW], Label::new(RichText::new("k").weak()));
            ui.add_space(18.0);
            ui.spacing_mut().slider_width = ui.available_width() - 84.0;
            let most = focus.study().map_or(20, |study| study.diameter.clamp(4, 99) as u32 + 1);
            let mut slid = k.get();
            let slider = Slider::new(&mut slid, 1..=most).clamping(egui::SliderClamping::Edits).show_value(false);
            let response = ui
                .scope(|ui| {
                    ui.spacing_mut().interact_size.y = 18.0;
                    ui.visuals_mut().widgets.inactive.bg_fill = Palette::of(ui).edge;
                    ui.add(slider).accessible_name("k slider")
                })
                .inner;
            // A drag only shows each k. Letting go records the last.
            if response.changed() || response.drag_stopped() {
                set(scope, K::new(slid).unwrap_or(k), !response.is_pointer_button_down_on());
            }
            ui.add_space(2.0);
            if let Some(k) = value_field(ui, "k", 76.0, &k.to_string(), parse_k) {
                set(scope, k, true);
            }
        });
    }
    let field = |ui: &mut Ui, scope: &mut Scope<'_>| {
        let parse = |text: &str| Ok(position.tree.name(position.tree.find(&Name::parse(text)?)?));
        if let Some(root) = value_field(ui, "Root", 76.0, &position.root(), parse) {
            scope.act(if can_edit { Action::Edit(Edit::SetRoot(root)) } else { Action::Pick(position.k, root) });
        }
    };
    split_row(ui, scope, field, |ui, _| ui.label(RichText::new("Root").weak()));
}

/// `None` is a card with no winner on it.
pub(super) fn verdict_card(ui: &mut Ui, winner: Option<Player>, title: &str, detail: &str) {
    let palette = Palette::of(ui);
    let fill = winner.map_or(palette.raised, |winner| palette.tint(palette.player(winner), 0.2));
    padded(15, 12).fill(fill).corner_radius(RADIUS + 4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            if let Some(winner) = winner {
                let (_, rect) = ui.allocate_space(vec2(21.0, 18.0));
                player_dot(ui, rect.left_center() + vec2(9.0, 0.0), 17.0, winner);
            }
            ui.add(Label::new(RichText::new(title).font(bold(17.0))).truncate());
        });
        ui.label(RichText::new(detail).font(regular(12.5)).color(palette.text.lerp_to_gamma(fill, 0.2)));
    });
}

fn verdict(ui: &mut Ui, focus: &Focus) {
    let case = &focus.shown;
    if case.solved().is_none() {
        return verdict_card(ui, None, "Solving…", " ");
    }
    let opener = case.problem.entry().first_player.map_or(String::new(), |name| format!(" · {name} moves first"));
    verdict_card(
        ui,
        Some(case.winner()),
        &format!("{} wins", case.winner().title()),
        &format!("Grundy value {}{opener}", case.grundy()),
    );
}

/// It waits for the end of a gesture, so that it does not flash by during a drag of the slider.
fn picked(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    if focus.is_picking() && focus.can_edit().is_ok() && scope.bench.is_saved() && ui.dragged_id().is_none() {
        let buttons = |ui: &mut Ui, scope: &mut Scope<'_>| {
            scope.button(ui, Command::BackToHead, "Back");
            scope.button(ui, Command::Adopt, "Adopt");
        };
        split_row(ui, scope, buttons, |ui, _| faint(ui, "Only trying this"));
    }
}

fn why(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus, study: &Arc<Study>) {
    ui.add_space(GAP - 6.0);
    split_row(
        ui,
        scope,
        |ui, scope| scope.button(ui, Command::BruteForce, "Check by brute force"),
        |ui, _| caption(ui, "Why"),
    );
    ui.label(study.reason.rule);
    ui.add(Label::new(strong(study.reason.equation())).selectable(true));
    if !study.reason.terms.is_empty() {
        faint(ui, study.reason.nodes(&study.case.position.tree));
    }
    if study.can_move {
        faint(
            ui,
            study.case.winner().choose(
                "A value that is not 0 wins: make it 0, and do so again after each reply.",
                "A value of 0 loses: any move spoils it, and the reply makes it 0 again.",
            ),
        );
    }
    if let Some((_, verdict)) = focus.checked.as_ref().filter(|(of, _)| Arc::ptr_eq(of, study)) {
        ui.label(verdict);
    }
}

fn all_roots(ui: &mut Ui, focus: &Focus, study: &Study) {
    ui.add_space(GAP);
    caption(ui, "All roots");
    let (winning, nodes) = (study.case.solution().winning_roots(), study.case.nodes());
    ui.label(format!("The first player wins at {} of {}.", grouped(winning), grouped(nodes)));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 6.0));
    share_bar(ui, rect, (winning as f64 / nodes as f64) as f32);
    if let Some(weakness) = study.weakness.as_ref().filter(|_| focus.open.summary.is_test) {
        faint(ui, format!("A weak test. {weakness}"));
    }
}

fn about(ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
    let (details, entry) = (&focus.open.summary.details, focus.shown.problem.entry());
    ui.add_space(GAP - 6.0);
    split_row(ui, scope, |ui, scope| scope.button(ui, Command::Details, "Edit details"), |ui, _| caption(ui, "About"));
    ui.hyperlink_to(entry.title, entry.link);
    faint(ui, entry.description);
    if let Some(origin) = focus.open.origin.describe() {
        ui.add(
            Label::new(RichText::new(crate::words::elided(&origin, 400)).font(regular(12.5)).weak()).selectable(true),
        );
    }
    if !details.tags.is_empty() {
        faint(
            ui,
            format!("Tags: {}", crate::words::listed(details.tags.iter().map(|tag| crate::words::elided(tag, 60)), 20)),
        );
    }
    // A link may come from someone else's file, so only a web address is ever opened.
    let link = crate::words::elided(&details.link, 80);
    if ["https://", "http://"].iter().any(|scheme| details.link.starts_with(scheme)) {
        ui.hyperlink_to(link, &details.link);
    } else if !link.is_empty() {
        faint(ui, link);
    }
    if let Origin::Stress { output, .. } = &*focus.open.origin {
        copyable(ui, "The program printed", output, 4);
    }
}
