//! The Compare tab: the winner at every root and k, and any two of those side by side.

mod map;
mod plot;

use std::sync::Arc;

use egui::{Key, Label, Modifiers, RichText, Ui, vec2};
use map::Map;

use super::canvas::Canvas;
use super::command::Command;
use super::dialogs::Dialog;
use super::field::value_field;
use super::scope::Scope;
use super::side_by_side::{halves, side_card};
use super::theme::regular;
use super::widgets::{card, chip, choice, empty_state, faint, padded, paragraph, picker};
use crate::Case;
use crate::position::{K, parse_k_range};
use crate::tree::Name;
use crate::workbench::{Action, Colouring, Columns, Derived, Focus, RootOrder, Same, Side, Study, Sweep, rootings};

#[derive(Clone, Copy, Default, PartialEq)]
enum Paint {
    #[default]
    Winner,
    Value,
    FromK,
    FromRoot,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    Name,
    Depth,
    Wins,
}

type Pin = (K, Name);
type ColumnsKey = (Same<Arc<Sweep>>, RootOrder, bool, bool);

#[derive(Default)]
pub(super) struct CompareTab {
    paint: Paint,
    order: Order,
    /// Depths are from the root at the time that this order was chosen, so that a click does not shuffle the map.
    depth_study: Option<Arc<Study>>,
    only_flipping: bool,
    columns: Derived<ColumnsKey, Columns>,
    map: Map,
    pins: [Option<Pin>; 2],
    /// The pinned trees have the whole tab.
    is_enlarged: bool,
    pair: Derived<[Same<Case>; 2], [Side; 2]>,
    canvases: [Canvas; 2],
}

impl CompareTab {
    pub(super) fn show(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
        if scope.bench.hides_answers {
            return empty_state(ui, "Answers are hidden", "This tab shows the winner at every root.", |ui| {
                scope.button(ui, Command::HideAnswers, "Show them")
            });
        }
        let Some(sweep) = &focus.sweep else {
            if focus.current_study().is_some() {
                scope.act(Action::Sweep(focus.sweep_ks.clone()));
            }
            return;
        };
        padded(18, 10).show(ui, |ui| {
            self.is_enlarged &= self.pins.iter().any(Option::is_some);
            if self.is_enlarged {
                return self.pinned(ui, scope, focus);
            }
            self.toolbar(ui, scope, sweep);
            let height = ui.available_height();
            self.map_and_plot(
                ui,
                scope,
                focus,
                sweep,
                height * if self.pins.iter().any(Option::is_some) { 0.42 } else { 0.6 },
            );
            let findings =
                sweep.findings.get().map_or("Working…".to_owned(), |findings| findings.sentences.join(" "));
            let flips = sweep.flips_at(focus.shown.position.root).map_or(String::new(), |flips| flips + " ");
            let key =
                if self.map.has_mixed_blocks { "Violet to rose holds both winners; scroll to zoom in. " } else { "" };
            paragraph(
                ui,
                format!("{key}{flips}{findings}"),
                regular(13.0),
                ui.visuals().text_color(),
                if height < 500.0 { 2 } else { 3 },
            );
            self.pinned(ui, scope, focus);
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, sweep: &Arc<Sweep>) {
        let has_k = sweep.case.k().is_some();
        ui.horizontal_wrapped(|ui| {
            if has_k {
                ui.label(RichText::new("k").weak());
                let parse = |text: &str| parse_k_range(text).and_then(|ks| Sweep::check(&sweep.case, &ks).map(|_| ks));
                if let Some(ks) =
                    value_field(ui, "Range of k", 76.0, &format!("{}..{}", sweep.ks.start(), sweep.ks.end()), parse)
                {
                    scope.act(Action::Sweep(Some(ks)));
                }
            }
            let mut paint = if self.paint == Paint::FromRoot { Paint::FromK } else { self.paint };
            let paints = [(Paint::Winner, "Winner"), (Paint::Value, "Grundy value"), (Paint::FromK, "Difference")];
            if choice(ui, &mut paint, paints.into_iter().take(2 + usize::from(has_k))) {
                self.paint = paint;
            }
            ui.spacing_mut().combo_width = 60.0;
            if has_k && paint == Paint::FromK {
                picker(
                    ui,
                    "Difference from",
                    &mut self.paint,
                    &[(Paint::FromK, "from this k"), (Paint::FromRoot, "from this root")],
                );
            }
            // A drop-down list does not wrap on its own.
            if ui.available_size_before_wrap().x < 110.0 {
                ui.end_row();
            }
            picker(
                ui,
                "Order of roots",
                &mut self.order,
                &[(Order::Name, "By name"), (Order::Depth, "By depth"), (Order::Wins, "By wins")],
            );
            self.only_flipping =
                has_k && self.only_flipping ^ chip(ui, self.only_flipping, "Only those that flip").clicked();
            if ui.button("CSV…").accessible_name("Export the comparison as CSV").clicked() {
                scope.dialog = Some(Dialog::file(
                    super::dialogs::Purpose::Sweep(sweep.case.clone(), sweep.ks.clone()),
                    scope.bench,
                ));
            }
            if sweep.findings.get().is_some() && sweep.rows_done() < sweep.rows() && ui.button("Run again").clicked() {
                scope.act(Action::Sweep(Some(sweep.ks.clone())));
            }
        });
    }

    fn map_and_plot(
        &mut self,
        ui: &mut Ui,
        scope: &mut Scope<'_>,
        focus: &Focus,
        sweep: &Arc<Sweep>,
        most_height: f32,
    ) {
        let kept = self.depth_study.take().filter(|study| study.case.shares_tree_and_piles(&sweep.case));
        self.depth_study = kept.or_else(|| focus.current_study()).filter(|_| self.order == Order::Depth);
        let order = match (&self.depth_study, self.order) {
            (Some(study), _) => RootOrder::Depth(Same(study.clone())),
            (None, Order::Wins) => RootOrder::Wins,
            (None, _) => RootOrder::Name,
        };
        let key = (Same(sweep.clone()), order, self.only_flipping, sweep.findings.get().is_some());
        self.columns.get(&scope.bench.jobs, key, |(sweep, order, only_flipping, _)| {
            Columns::new(sweep.0, &order, only_flipping)
        });
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), map::height_for(sweep.rows()).min(most_height)));
        if let Some(columns) = self.columns.latest().filter(|columns| Arc::ptr_eq(&columns.sweep, sweep)) {
            let position = &focus.shown.position;
            let colouring = match self.paint {
                Paint::Value => Colouring::Value,
                Paint::FromK if sweep.case.k().is_some() => Colouring::FromRow(sweep.row_of(position.k).unwrap_or(0)),
                Paint::FromRoot if sweep.case.k().is_some() => Colouring::FromRoot(position.root),
                _ => Colouring::Winner,
            };
            self.map.show(ui, scope, rect, &columns, colouring, &self.pins);
        }
        if let Some(findings) = sweep.findings.get().filter(|findings| !findings.spread.is_empty()) {
            plot::spread(ui, &findings.spread, (most_height - rect.height()).min(130.0));
        }
    }

    fn pinned(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus) {
        let (shown, has_k) = (&focus.shown, focus.shown.k().is_some());
        let describe = |(k, root): &Pin| if has_k { format!("k {k}, root {root}") } else { format!("root {root}") };
        let here = (shown.position.k, shown.position.root_name());
        ui.horizontal(|ui| {
            for (index, (letter, key)) in [("A", Key::A), ("B", Key::B)].into_iter().enumerate() {
                let is_typed = !ui.text_edit_focused() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                if ui
                    .button(format!("Pin as {letter}"))
                    .on_hover_text(format!("Pin the selected cell  ({letter})"))
                    .clicked()
                    || is_typed
                {
                    (self.pins[index], self.canvases[index]) = (Some(here.clone()), Canvas::default());
                }
            }
            if self.pins.iter().any(Option::is_some) {
                self.is_enlarged ^= chip(ui, self.is_enlarged, "Enlarge").clicked();
                if ui.button("Unpin").clicked() {
                    self.pins = Default::default();
                }
            }
            ui.add(
                Label::new(RichText::new(format!("Selected: {}", describe(&here))).font(regular(12.5)).weak())
                    .truncate(),
            );
        });
        for pin in &mut self.pins {
            pin.take_if(|(_, root)| shown.position.tree.find(root).is_err());
        }
        if self.pins.iter().all(Option::is_none) {
            card(ui).show(ui, |ui| {
                ui.set_min_size(ui.available_size());
                ui.centered_and_justified(|ui| {
                    faint(
                        ui,
                        "Blue: the first player wins. Orange, with its value of 0: the second does.\n\
 Click a cell and pin it, then click another, to see both trees and what differs.",
                    )
                });
            });
            return;
        }
        // A side that is not pinned follows the selection.
        let cells = [0, 1].map(|side| self.pins[side].clone().unwrap_or_else(|| here.clone()));
        let cases =
            cells.each_ref().map(|(k, root)| Same(shown.at(*k, shown.position.tree.find(root).unwrap_or_default())));
        self.pair.get(&scope.bench.jobs, cases, |cases| rootings(cases.map(|case| case.0)));
        let Some(pair) = self.pair.latest() else { return };
        halves(ui, |ui, side| {
            let position = &pair[side].scene.study.case.position;
            let letter = self.pins[side].as_ref().map_or("Selected", |_| ["A", "B"][side]);
            side_card(
                ui,
                scope,
                &mut self.canvases[side],
                &format!("{letter} · {}", describe(&(position.k, position.root_name()))),
                &pair[side],
            );
        });
    }
}
