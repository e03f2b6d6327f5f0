//! Every root with its value, in a table that can be sorted.

use std::sync::Arc;

use egui::{Align, Id, Rect, Ui, vec2};

use crate::tree::{Name, NodeId};
use crate::ui::scope::Scope;
use crate::ui::scroller::Scroller;
use crate::ui::theme::{Palette, ROW, bold, regular};
use crate::ui::widgets::{cell, columns, player_dot, row};
use crate::words::grouped;
use crate::workbench::{Action, Derived, Focus, Same, Study};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Column {
    #[default]
    Root,
    Depth,
    Pile,
    Value,
    Winner,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Order {
    by: Column,
    is_descending: bool,
}

struct Rows {
    study: Arc<Study>,
    roots: Vec<NodeId>,
}

#[derive(Default)]
pub(super) struct Table {
    order: Order,
    sorted: Derived<(Same<Arc<Study>>, Order), Rows>,
    scroller: Scroller,
    wanted: Option<Name>,
}

impl Table {
    pub(super) fn reveal(&mut self, node: Name) {
        self.wanted = Some(node);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scope: &mut Scope<'_>, focus: &Focus, study: &Arc<Study>) {
        let shows_answers = !scope.bench.hides_answers;
        let shown = [true, true, study.case.problem.has_piles(), shows_answers, shows_answers];
        if !shown[self.order.by as usize] {
            self.order = Order::default();
        }
        let (_, heading) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let wide = (heading.width() * 0.24).min(190.0);
        let mut widths = [0.0, 76.0, wide, wide, 110.0];
        widths.iter_mut().zip(shown).filter(|(_, is_shown)| !is_shown).for_each(|(width, _)| *width = 0.01);
        let cut =
            |rect: Rect| columns(rect.with_min_x(heading.left() + 6.0).with_max_x(heading.right() - 16.0), widths);
        self.headings(ui, cut(heading), shown);

        self.sorted.get(&scope.bench.jobs, (Same(study.clone()), self.order), |(study, order)| Rows {
            roots: sorted(&study.0, order),
            study: study.0,
        });
        let Some(rows) = self.sorted.latest() else { return };
        let Rows { study, roots } = &*rows;
        let wanted = self.wanted.take().and_then(|name| study.find(&name));
        if let Some(index) = wanted.and_then(|wanted| roots.iter().position(|&root| root == wanted)) {
            self.scroller.reveal(index);
        }
        let (palette, solution) = (Palette::of(ui), study.case.solution());
        let ink = if focus.is_current(study) { palette.text } else { palette.weak };
        self.scroller.show(ui, "the roots", ui.available_height(), ROW, roots.len(), |ui, index, rect| {
            let (root, name) = (roots[index], study.name(roots[index]));
            let label = || {
                if shows_answers {
                    format!("Root {name}: value {}, {} player", solution.at(root), solution.winner(root).word())
                } else {
                    format!("Root {name}")
                }
            };
            let response = row(ui, rect, Id::unique(("root", index)), focus.selected.as_ref() == Some(&name), label);
            let [name_cell, depth, pile, value, winner] = cut(rect);
            let is_root = root == study.case.position.root;
            cell(
                ui,
                name_cell,
                Align::Min,
                &if is_root { format!("{name} (root)") } else { name.to_string() },
                if is_root { bold(13.0) } else { regular(13.0) },
                ink,
            );
            cell(ui, depth, Align::Max, &grouped(study.board.rooted.depth(root)), regular(13.0), palette.weak);
            if study.case.problem.has_piles() {
                cell(ui, pile, Align::Max, &study.board.number(root).to_string(), regular(13.0), ink);
            }
            if shows_answers {
                cell(ui, value, Align::Max, &solution.at(root).to_string(), regular(13.0), ink);
                player_dot(ui, winner.left_center() + vec2(28.0, 0.0), 10.0, solution.winner(root));
                cell(
                    ui,
                    winner.with_min_x(winner.left() + 42.0),
                    Align::Min,
                    solution.winner(root).word(),
                    regular(13.0),
                    ink,
                );
            }
            if response.double_clicked() {
                super::make_root(scope, focus, name);
            } else if response.clicked() || response.secondary_clicked() {
                scope.act(Action::Select(Some(name)));
            }
            egui::Popup::context_menu(&response).style(crate::ui::menu::roomy).show(|ui| super::node_menu(ui, scope));
        });
    }

    fn headings(&mut self, ui: &Ui, cells: [Rect; 5], shown: [bool; 5]) {
        let palette = Palette::of(ui);
        let all = [
            (Column::Root, "Root"),
            (Column::Depth, "Depth"),
            (Column::Pile, "Pile"),
            (Column::Value, "Grundy value"),
            (Column::Winner, "Winner"),
        ];
        for ((column, title), rect) in all.into_iter().zip(cells).filter(|((column, _), _)| shown[*column as usize]) {
            let is_on = self.order.by == column;
            if row(ui, rect.expand2(vec2(4.0, 0.0)), Id::unique(("heading", title)), false, || {
                format!("Sort by {title}")
            })
            .clicked()
            {
                self.order = Order { by: column, is_descending: is_on && !self.order.is_descending };
            }
            let arrow = if !is_on {
                ""
            } else if self.order.is_descending {
                " ↓"
            } else {
                " ↑"
            };
            let (align, indent) = match column {
                Column::Root => (Align::Min, 0.0),
                Column::Winner => (Align::Min, 22.0),
                _ => (Align::Max, 0.0),
            };
            cell(
                ui,
                rect.with_min_x(rect.left() + indent),
                align,
                &format!("{title}{arrow}"),
                bold(12.0),
                if is_on { palette.text } else { palette.weak },
            );
        }
    }
}

/// Ties stay in name order.
fn sorted(study: &Study, order: Order) -> Vec<NodeId> {
    let key = |root: NodeId| match order.by {
        Column::Root => root.index() as u64,
        Column::Depth => study.board.rooted.depth(root).into(),
        Column::Pile => study.case.position.piles[root],
        Column::Value => study.case.solution().at(root),
        Column::Winner => u64::from(study.case.solution().at(root) == 0),
    };
    let mut roots: Vec<NodeId> = study.case.position.tree.nodes().collect();
    roots.sort_by_cached_key(|&root| if order.is_descending { !key(root) } else { key(root) });
    roots
}
