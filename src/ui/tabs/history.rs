//! The History tab: every revision, and the difference between any two.

use std::sync::Arc;

use egui::{Align, Align2, Id, Label, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::Error;
use crate::archive::{Reference, RevisionSummary};
use crate::experiment::RevisionNumber;
use crate::ui::canvas::Canvas;
use crate::ui::dialogs::{Dialog, Prompt};
use crate::ui::shell::command::Command;
use crate::ui::shell::context::ViewContext;
use crate::ui::tabs::side_by_side::{halves, side_card};
use crate::ui::theme::{Palette, bold, regular};
use crate::ui::widgets::scroller::Scroller;
use crate::ui::widgets::{
    announce, cell, chip, columns, complaint, faint, list_row, padded, share_bar, split_row, strong, verdict_dot,
};
use crate::workbench::{Action, BackgroundCache, Difference, Selection};

const ROW_HEIGHT: f32 = 44.0;

/// The revisions to compare. They stay while another experiment is opened, so they can be of two.
#[derive(Default)]
pub(crate) struct Pins {
    revisions: [Option<Reference>; 2],
}

impl Pins {
    pub(crate) fn show_change(&mut self, selection: &Selection, revision: RevisionNumber) {
        let parent = selection.open.history.get(revision.index()).and_then(|listed| listed.parent);
        self.revisions = parent
            .map_or([None; 2], |parent| [parent, revision].map(|number| Some(Reference::to(selection.id(), number))));
    }

    /// One pin waits for its partner, but a finished comparison is closed.
    pub(crate) fn drop_pair(&mut self) {
        if self.revisions.iter().all(Option::is_some) {
            *self = Self::default();
        }
    }
}

#[derive(Default)]
pub(crate) struct HistoryTab {
    scroller: Scroller,
    /// The head and the revision shown, in the last frame.
    seen: Option<[RevisionNumber; 2]>,
    /// For a head: whether each revision is that one or an ancestor of it.
    line: (Option<RevisionNumber>, Vec<bool>),
    difference: BackgroundCache<[Reference; 2], Result<Difference, Error>>,
    changes: Scroller,
    canvases: [Canvas; 2],
}

impl HistoryTab {
    pub(crate) fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, selection: &Selection, pins: &mut Pins) {
        padded(18, 10).show(ui, |ui| {
            let last = self.seen.replace([selection.open.revision, selection.revision()]);
            if last.is_some_and(|[head, _]| head != selection.open.revision) {
                pins.drop_pair();
            }
            if last != self.seen {
                self.scroller.reveal(selection.open.history.len().saturating_sub(selection.revision().index() + 1));
            }
            if let [Some(old), Some(new)] = pins.revisions {
                return self.difference(ui, cx, selection, [old, new], pins);
            }
            self.canvases = Default::default();
            toolbar(ui, cx, selection, pins);
            let history = &selection.open.history;
            if !cx.bench.hides_answers
                && history.len() > 1
                && history.iter().any(|revision| revision.share().is_some())
                && let Some(index) = plot(ui, history, selection.revision())
            {
                cx.act(Action::Look(history[index].number));
            }
            if self.line.0 != Some(selection.open.revision) || self.line.1.len() != history.len() {
                self.line = (Some(selection.open.revision), vec![false; history.len()]);
                let parent = |index: &usize| {
                    history.get(*index)?.parent.map(RevisionNumber::index).filter(|parent| parent < index)
                };
                let line = std::iter::successors(Some(selection.open.revision.index()), parent);
                line.filter(|&index| index < history.len()).for_each(|index| self.line.1[index] = true);
            }
            self.scroller.show(
                ui,
                "the revisions",
                ui.available_height(),
                ROW_HEIGHT,
                history.len(),
                |ui, place, rect| {
                    revision_row(ui, cx, selection, &self.line.1, history.len() - 1 - place, rect);
                },
            );
        });
    }

    fn difference(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        selection: &Selection,
        references: [Reference; 2],
        pins: &mut Pins,
    ) {
        let path = cx.bench.snapshot.path.clone();
        let loaded =
            self.difference.get(&cx.bench.jobs, references, move |references| Difference::load(&path, references));
        let buttons = |ui: &mut Ui, cx: &mut ViewContext<'_>| {
            let is_escaped = ui.memory(|memory| memory.top_modal_layer().is_none())
                && ui.input(|input| input.key_pressed(egui::Key::Escape));
            if ui.button("Close").accessible_name("Close the comparison").clicked() || is_escaped {
                pins.revisions = Default::default();
                ui.request_repaint();
            }
            if let Some(revision) = selection.looking_at {
                cx.button(ui, Command::Restore, &format!("Restore {revision}"));
            }
        };
        split_row(ui, cx, buttons, |ui, cx| match loaded.as_deref() {
            Some(Ok(difference)) => {
                ui.add(
                    Label::new(strong(if cx.bench.hides_answers { "Differences" } else { &difference.summary }))
                        .truncate(),
                );
            }
            Some(Err(error)) => complaint(ui, error.sentence()),
            None => faint(ui, "Comparing…"),
        });
        let Some(Ok(difference)) = loaded.as_deref() else { return };
        let (lines, ink) = (&difference.lines, Palette::of(ui).text);
        self.changes.show(
            ui,
            "the differences",
            21.0 * (lines.len() as f32).min(5.5),
            21.0,
            lines.len(),
            |ui, index, rect| {
                cell(ui, rect, Align::Min, &lines[index], regular(13.0), ink);
                announce(ui, rect, Id::unique(("change", index)), &lines[index]);
            },
        );
        halves(ui, |ui, side| {
            side_card(ui, cx, &mut self.canvases[side], &difference.titles[side], &difference.sides[side], Vec::new())
        });
    }
}

/// Looks at the next row of the list. An open comparison goes on to what that revision changed.
pub(crate) fn step(is_older: bool, cx: &mut ViewContext<'_>, selection: &Selection, pins: &mut Pins) {
    let index = selection.revision().index().checked_add_signed(if is_older { -1 } else { 1 });
    let Some(next) = index.and_then(|index| selection.open.history.get(index)) else { return };
    cx.act(Action::Look(next.number));
    if pins.revisions.iter().all(Option::is_some) {
        pins.show_change(selection, next.number);
    }
}

fn toolbar(ui: &mut Ui, cx: &mut ViewContext<'_>, selection: &Selection, pins: &mut Pins) {
    let number = selection.revision();
    let (here, listed) = (Reference::to(selection.id(), number), selection.open.history.get(number.index()));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        cx.button(ui, Command::WhatChanged, "What changed");
        let compare = ui.add_enabled(selection.looking_at.is_some(), egui::Button::new("Compare with latest"));
        if compare.on_disabled_hover_text("Click an older revision first.").clicked() {
            pins.revisions = [Some(here), Some(Reference::to(selection.id(), selection.open.revision))];
        }
        cx.button(ui, Command::Restore, "Restore");
        cx.button(ui, Command::Fork, "Fork");
        if ui.button("Name…").clicked() {
            let name = listed.and_then(|revision| revision.name.clone()).unwrap_or_default();
            cx.dialog = Some(Dialog::prompt(Prompt::Revision(selection.id(), number), name));
        }
        match pins.revisions[0] {
            Some(pinned) if pinned != here => {
                let revision = pinned.revision.unwrap_or(number);
                let whose = if pinned.id == here.id { "revision".to_owned() } else { "pinned".to_owned() };
                if chip(ui, true, format!("Compare with {whose} {revision}")).clicked() {
                    pins.revisions[1] = Some(here);
                }
            }
            pinned => {
                let hint = "Pin this revision, then click another, in any experiment, to compare them";
                if chip(ui, pinned.is_some(), if pinned.is_some() { "Pinned" } else { "Pin" })
                    .on_hover_text(hint)
                    .clicked()
                {
                    pins.revisions[0] = pinned.xor(Some(here));
                }
            }
        }
    });
}

/// The share of winning roots over the revisions. Returns the index of the one that was clicked.
fn plot(ui: &mut Ui, history: &[Arc<RevisionSummary>], shown: RevisionNumber) -> Option<usize> {
    let (palette, (frame, response)) =
        (Palette::of(ui), ui.allocate_exact_size(vec2(ui.available_width(), 92.0), Sense::CLICK));
    let rect = Rect::from_min_max(frame.min + vec2(44.0, 26.0), frame.max - vec2(12.0, 10.0));
    let painter = ui.painter();
    painter.text(
        frame.min + vec2(0.0, 3.0),
        Align2::LEFT_TOP,
        "share of winning roots, by revision",
        regular(11.0),
        palette.weak,
    );
    for (y, label) in [(rect.top(), "100%"), (rect.bottom(), "0%")] {
        painter.hline(rect.x_range(), y, Stroke::new(1.0, palette.line));
        painter.text(pos2(rect.left() - 10.0, y), Align2::RIGHT_CENTER, label, regular(11.0), palette.weak);
    }
    let last = (history.len() - 1) as f32;
    let at = |index: usize| Some(rect.lerp_inside(vec2(index as f32 / last, 1.0 - history.get(index)?.share()?)));
    // Where revisions share a pixel, the line goes through the lowest and the highest of them.
    let together = history.len().div_ceil(rect.width().max(2.0) as usize / 2);
    let extremes = (0..history.len()).step_by(together).flat_map(|first| {
        let mut points: Vec<_> = (first..first + together).filter_map(at).collect();
        points.sort_by(|a, b| a.y.total_cmp(&b.y));
        [points.first().copied(), points.last().copied()]
    });
    let points: Vec<_> = extremes.flatten().collect();
    painter.extend(
        points.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], Stroke::new(1.5, palette.first))),
    );
    if history.len() <= 80 {
        painter.extend(points.iter().map(|&point| egui::Shape::circle_filled(point, 2.5, palette.first)));
    }
    if let Some(point) = at(shown.index()) {
        painter.circle_stroke(point, 5.5, Stroke::new(2.0, palette.text));
    }
    let pointer = response.interact_pointer_pos().filter(|_| response.clicked())?;
    Some((((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * last).round() as usize)
}

/// `line` marks the head and its ancestors, which are drawn on the left. Other branches stand to their right.
fn revision_row(ui: &Ui, cx: &mut ViewContext<'_>, selection: &Selection, line: &[bool], index: usize, rect: Rect) {
    let (palette, history) = (Palette::of(ui), &selection.open.history);
    let revision = &history[index];
    let label = || format!("Revision {}: {}", revision.number, revision.change);
    if list_row(
        ui,
        rect.shrink2(vec2(0.0, 1.0)),
        Id::unique(("revision", index)),
        revision.number == selection.revision(),
        label,
    )
    .clicked()
    {
        cx.act(Action::Look(revision.number));
    }
    let [graph, words, verdict, share] = columns(rect, [40.0, 0.0, 84.0, (rect.width() * 0.14).max(56.0)]);
    let dot = |index: usize, rows_down: f32| {
        pos2(graph.left() + if line[index] { 9.0 } else { 24.0 }, rect.center().y + rows_down * ROW_HEIGHT)
    };
    let (own, stroke) = (dot(index, 0.0), Stroke::new(1.5, palette.edge));
    let painter = ui.painter_at(rect);
    let head = selection.open.revision.index();
    if index <= head {
        let ends = [if index == head { own.y } else { rect.top() }, if index == 0 { own.y } else { rect.bottom() }];
        painter.vline(graph.left() + 9.0, ends[0]..=ends[1], stroke);
    }
    for (child, rows_down) in [(index, 0.0), (index + 1, -1.0)] {
        if history.get(child).is_some_and(|child| child.parent.is_some() && child.branches_from().is_none())
            && child > 0
        {
            painter.line_segment([dot(child, rows_down), dot(child - 1, rows_down + 1.0)], stroke);
        }
    }
    painter.circle(
        own,
        4.5,
        if index == head { palette.text } else { palette.centre },
        Stroke::new(1.5, if line[index] { palette.text } else { palette.weak }),
    );

    let (upper, lower) = words.shrink2(vec2(0.0, 4.0)).split_top_bottom_at_fraction(0.54);
    let named = cell(
        ui,
        upper,
        Align::Min,
        &format!("{}  {}", revision.number, revision.name.as_deref().unwrap_or_default()),
        bold(13.0),
        palette.text,
    );
    let gap = if revision.name.is_some() { 8.0 } else { 0.0 };
    cell(
        ui,
        upper.with_min_x(named.right() + gap),
        Align::Min,
        &revision.change,
        regular(13.0),
        if line[index] { palette.text } else { palette.weak },
    );
    let facts = [
        Some(revision.local_time()),
        Some(revision.settings().collect::<Vec<_>>().join(" · ")).filter(|settings| !settings.is_empty()),
        Some(format!("root {}", revision.root)),
        revision.branches_from().map(|parent| format!("branch from {parent}")),
    ];
    cell(
        ui,
        lower,
        Align::Min,
        &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        regular(11.5),
        palette.weak,
    );
    if cx.bench.hides_answers || !revision.problem.is_game() {
        return;
    }
    let outcome = revision.outcome();
    if let Some(own) = outcome.verdict {
        verdict_dot(ui, verdict.left_center() + vec2(8.0, 0.0), 10.0, own);
        cell(ui, verdict.with_min_x(verdict.left() + 20.0), Align::Min, own.word(), regular(13.0), palette.text);
    } else {
        let ink = if outcome.is_known() { palette.text } else { palette.weak };
        cell(ui, verdict.union(share), Align::Min, &outcome.title().to_lowercase(), regular(13.0), ink);
    }
    if let Some(part) = revision.share() {
        share_bar(ui, Rect::from_center_size(share.center(), vec2(share.width() - 8.0, 5.0)), part);
    }
}
