//! Paints what is in sight.

use egui::epaint::QuadraticBezierShape;
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::Marks;
use super::sight::{Figure, Sight, clipped};
use crate::solver::{Board, Move, Player, Reason};
use crate::tree::{Arrangement, NodeId};
use crate::ui::camera::{Camera, round_up};
use crate::ui::theme::{Palette, bold, regular};
use crate::ui::widgets::glyph;
use crate::words::{elided, grouped};
use crate::workbench::Scene;

/// A smaller node has no label.
pub(super) const LABELLED_RADIUS: f32 = 7.5;

pub(super) struct Brush<'a> {
    pub(super) painter: Painter,
    pub(super) palette: &'a Palette,
    pub(super) scene: &'a Scene,
    pub(super) camera: &'a Camera,
    pub(super) sight: &'a Sight,
    pub(super) marks: &'a Marks<'a>,
    pub(super) hovered: Option<NodeId>,
}

impl Brush<'_> {
    fn board(&self) -> &Board {
        self.marks.standing.map_or(&self.scene.study.board, |standing| &standing.board)
    }

    fn reason(&self) -> &Reason {
        self.marks.standing.map_or(&self.scene.study.reason, |standing| &standing.reason)
    }

    /// During play the winner at other roots is beside the point.
    fn shows_winners(&self) -> bool {
        !self.marks.hides_answers && self.marks.standing.is_none()
    }

    pub(super) fn paint(&self) {
        self.steps();
        self.links();
        self.crowds();
        self.sight.figures.iter().for_each(|figure| self.figure(figure));
        let in_crowd = self.marks.selected.filter(|&node| self.sight.figure_of(node).is_none());
        if let Some(at) = in_crowd.and_then(|node| self.place_of(node)) {
            self.painter.circle_stroke(at, 6.0, Stroke::new(2.0, self.palette.text));
        }
        if let Some(pointed) = self.marks.pointed {
            self.arrow(pointed);
        }
    }

    fn place_of(&self, node: NodeId) -> Option<Pos2> {
        self.sight
            .figure_of(node)
            .map(|figure| figure.at)
            .or_else(|| Some(self.camera.place(self.scene.drawing.point_of(node)?)))
    }

    /// Shades the steps that count. Where they are too thin for that, a tall tree gets a ruler of depths.
    fn steps(&self) {
        let (view, levels, height) = (self.camera.view, &self.sight.levels, self.sight.level_height);
        let is_radial = self.scene.drawing.arrangement == Arrangement::Radial;
        let y_of = |level: f64| self.camera.place([0.0, level]).y.clamp(view.top() - 50.0, view.bottom() + 50.0);
        let label = |y: f32, text: String| {
            self.painter.text(pos2(view.left() + 14.0, y), Align2::LEFT_TOP, text, regular(11.5), self.palette.weak)
        };
        let k = self.board().step_height().map(|k| k.get() as usize).filter(|&k| k as f64 * height >= 7.0);
        for (k, step) in
            k.into_iter().flat_map(|k| (levels.start / k..levels.end.div_ceil(k)).map(move |step| (k, step)))
        {
            let (from, to) = ((step * k) as f64 - 0.5, ((step + 1) * k).min(self.scene.drawing.levels()) as f64 - 0.5);
            let counts = step % 2 == 1;
            if is_radial && counts && to * height < 4000.0 {
                self.annulus(from * height, to * height);
            } else if !is_radial && counts {
                self.painter.rect_filled(
                    Rect::from_x_y_ranges(view.x_range(), y_of(from)..=y_of(to)),
                    0,
                    self.palette.band,
                );
            }
            let top = y_of(from).max(view.top()) + 5.0;
            if !is_radial && self.marks.has_rulers && k as f64 * height >= 26.0 && top + 16.0 < y_of(to) {
                // Where a node would cover the last word, the shade says it alone.
                let words = Rect::from_min_size(pos2(view.left() + 14.0, top), vec2(84.0, 14.0));
                let last_word = if counts && self.sight.figures_under(words) == 0 { " · counts" } else { "" };
                label(top, format!("step {}{last_word}", grouped(step)));
            }
        }
        if !is_radial
            && self.marks.has_rulers
            && self.scene.drawing.levels() > 30
            && k.is_none_or(|k| k as f64 * height < 26.0)
        {
            let every = round_up(70.0 / height);
            for depth in (levels.start.next_multiple_of(every)..levels.end).step_by(every) {
                label(y_of(depth as f64) - 7.0, format!("depth {}", grouped(depth)));
            }
        }
    }

    fn annulus(&self, inner: f64, outer: f64) {
        const SIDES: u32 = 180;
        let (centre, mut mesh) = (self.camera.place([0.0, 0.0]), Mesh::default());
        for side in 0..=SIDES {
            let out = Vec2::angled(side as f32 / SIDES as f32 * std::f32::consts::TAU);
            [inner, outer]
                .into_iter()
                .for_each(|radius| mesh.colored_vertex(centre + out * radius as f32, self.palette.band));
        }
        (0..2 * SIDES).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
        self.painter.add(mesh);
    }

    fn links(&self) {
        let palette = self.palette;
        let is_busy = self.sight.links.len() > 400;
        self.painter.extend(self.sight.links.iter().map(|link| {
            let [parent, child] = link.nodes;
            let edge = [parent.min(child), parent.max(child)];
            let stroke = if self.marks.side.is_some_and(|side| side.own_edges.contains(&edge)) {
                Stroke::new(2.5, palette.mark)
            } else if self.is_faded(child) {
                Stroke::new(1.0, palette.line)
            } else if link.is_in_crowd || is_busy {
                Stroke::new(1.0, palette.tint(palette.edge, 0.6))
            } else {
                Stroke::new(1.2, palette.edge)
            };
            Shape::line_segment(link.ends, stroke)
        }));
    }

    /// A crowd is split between the winners' colours. The rarer keeps a pixel, even as one among thousands.
    fn crowds(&self) {
        let mut mesh = Mesh::default();
        for crowd in &self.sight.crowds {
            let mut stripe = |from: f32, to: f32, colour: Color32| {
                let first = mesh.vertices.len() as u32;
                for (end, share) in [(0, from), (1, from), (0, to), (1, to)] {
                    mesh.colored_vertex(crowd.ends[end] + crowd.across * share, colour);
                }
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            };
            let (all, pixel) = (crowd.slots.len(), 1.0 / crowd.across.length().max(2.0));
            match self.scene.losing_among(crowd.slots.clone()) {
                _ if !self.shows_winners() => stripe(0.0, 1.0, self.palette.weak),
                0 => stripe(0.0, 1.0, self.palette.first),
                losing if losing == all => stripe(0.0, 1.0, self.palette.second),
                losing => {
                    let winning = (1.0 - losing as f32 / all as f32).clamp(pixel, 1.0 - pixel);
                    stripe(0.0, winning, self.palette.first);
                    stripe(winning, 1.0, self.palette.second);
                }
            }
        }
        self.painter.add(mesh);
    }

    /// Deleted in play, or about to be by the move that is pointed at.
    fn is_faded(&self, node: NodeId) -> bool {
        let below = |top: NodeId| self.board().rooted.ancestors(node).take(64).any(|above| above == top);
        self.board().is_gone(node) || matches!(self.marks.pointed, Some(Move::Delete(top)) if below(top))
    }

    fn figure(&self, figure: &Figure) {
        let (palette, study, &Figure { node, at, radius, room }) = (self.palette, &self.scene.study, figure);
        let winner = self.shows_winners().then(|| study.case.solution().winner(node));
        let strength = if self.board().is_gone(node) {
            0.25
        } else if self.is_faded(node) {
            0.6
        } else {
            1.0
        };
        let colour = palette.tint(winner.map_or(palette.weak, |winner| palette.player(winner)), strength);
        let (shape, is_root) = (winner.unwrap_or(Player::First), node == study.case.position.root);

        let font = bold((radius * 0.76).round().max(9.0));
        let letters = ((room[0].min(room[1]).min(150.0) - 8.0) / (font.size * 0.64)) as usize;
        let ink = if is_root { palette.centre } else { palette.tint(palette.text, strength) };
        let name = (radius >= LABELLED_RADIUS).then(|| study.name(node).to_string());
        let name = name.and_then(|name| {
            if name.chars().count() <= letters.max(2) {
                Some(name)
            } else {
                (letters > 3).then(|| elided(&name, letters - 1))
            }
        });
        let label = name.map(|name| self.painter.layout_no_wrap(name, font, ink));
        let half_width = label.as_ref().map_or(0.0, |label| label.size().x / 2.0 + radius * 0.3).max(radius);
        let rect = Rect::from_center_size(at, 2.0 * vec2(half_width, radius));
        if radius < 4.5 || is_root {
            glyph(&self.painter, rect, shape, colour, Stroke::NONE);
        } else {
            let fill = if self.hovered == Some(node) { palette.hovered } else { palette.centre };
            glyph(&self.painter, rect, shape, fill, Stroke::new((radius / 8.0).clamp(1.2, 2.0), colour));
        }
        if let Some(label) = label {
            self.painter.galley(at - label.size() / 2.0, label, ink);
        }
        if !self.marks.hides_answers && self.marks.side.is_some_and(|side| side.ringed[node]) {
            glyph(&self.painter, rect.expand(3.5), shape, Color32::TRANSPARENT, Stroke::new(2.0, palette.mark));
        } else if self.marks.selected == Some(node) {
            glyph(&self.painter, rect.expand(4.0), shape, Color32::TRANSPARENT, Stroke::new(2.0, palette.text));
        }
        if radius >= LABELLED_RADIUS && !self.board().is_gone(node) {
            self.badge(figure, rect);
            let children = study.board.rooted.children(node);
            if children.first().is_some_and(|&child| self.scene.drawing.slot_of(child).is_none()) {
                self.pill(
                    rect.center_bottom() + vec2(0.0, 13.0),
                    &format!("+{}", grouped(children.len())),
                    palette.hovered,
                    palette.text,
                );
            }
        }
    }

    /// The node's pile or its subtree's value, lit if it is a term of the position's value.
    fn badge(&self, figure: &Figure, around: Rect) {
        let (palette, board, node) = (self.palette, self.board(), figure.node);
        let is_changed = self.marks.side.is_some_and(|side| side.changed_piles.contains(&node));
        let is_lit = !self.marks.hides_answers && self.reason().has(node);
        let text = match board.number(node) {
            0 if board.numbers_are_piles() && !is_changed => return,
            _ if !board.numbers_are_piles() && self.marks.hides_answers => return,
            value if !board.numbers_are_piles() && is_lit => format!("{value}+1"),
            number => elided(&number.to_string(), 10),
        };
        let (fill, ink) = match board.number(node) {
            _ if is_changed => (palette.mark, palette.centre),
            _ if is_lit => (palette.text, palette.centre),
            0 => (palette.raised, palette.weak),
            _ => (palette.hovered, palette.text),
        };
        let size = (figure.radius * 0.7).round().max(9.0);
        let label = self.painter.layout_no_wrap(text, if is_lit { bold(size) } else { regular(size) }, ink);
        let size = vec2(label.size().x + size * 0.9, size * 1.6);
        let rect = if around.width() + size.x + 8.0 <= figure.room[1] {
            Align2::LEFT_CENTER.anchor_size(around.right_center() + vec2(4.0, 0.0), size)
        } else if size.x + 2.0 <= figure.room[0].min(figure.room[1])
            && f64::from(around.height() + size.y) <= self.sight.level_height
        {
            Align2::CENTER_TOP.anchor_size(around.center_bottom() + vec2(0.0, 3.0), size)
        } else {
            return;
        };
        self.painter.rect_filled(rect, size.y / 3.5, fill);
        self.painter.galley(rect.center() - label.size() / 2.0, label, ink);
    }

    fn pill(&self, at: Pos2, text: &str, fill: Color32, ink: Color32) {
        let label = self.painter.layout_no_wrap(text.to_owned(), bold(11.5), ink);
        let rect = Rect::from_center_size(at, label.size() + vec2(16.0, 6.0));
        self.painter.rect(rect, 11, fill, Stroke::new(2.0, self.palette.centre), StrokeKind::Outside);
        self.painter.galley(at - label.size() / 2.0, label, ink);
    }

    fn arrow(&self, pointed: Move) {
        let (target, words) = match pointed {
            Move::Carry { to, count, .. } => (Some(to), format!("move {count}")),
            Move::Delete(node) => (self.board().rooted.parent(node), "cut".to_owned()),
        };
        let ends = self.place_of(pointed.node()).zip(target.and_then(|target| self.place_of(target)));
        let ends = ends.and_then(|(from, to)| {
            clipped([from, to].map(|at| [at.x, at.y].map(f64::from)), self.camera.view.expand(30.0))
        });
        let Some([from, to]) = ends else { return };
        let (stroke, mut middle) = (Stroke::new(2.0, self.palette.text), from.lerp(to, 0.5));
        if matches!(pointed, Move::Carry { .. }) {
            let out = (to - from).normalized().rot90() * (from.distance(to) * 0.4).clamp(50.0, 90.0);
            let gap = self.sight.figure_of(pointed.node()).map_or(4.0, |figure| figure.radius + 6.0);
            let bow = |far: f32| {
                let bend = middle + out * far;
                let [start, tip] = [from, to].map(|end| end + (bend - end).normalized() * gap);
                QuadraticBezierShape::from_points_stroke([start, bend, tip], false, Color32::TRANSPARENT, stroke)
            };
            // Of a few bows and places along them, it takes the first whose label is in view and covers fewest nodes.
            let ways = [1.0, -1.4, 1.4, -2.0, 2.0]
                .map(bow)
                .into_iter()
                .flat_map(|curve| [0.5, 0.3, 0.7].map(|share| (curve.clone(), curve.sample(share))));
            let in_the_way = |&(_, at): &(QuadraticBezierShape, Pos2)| {
                let label = Rect::from_center_size(at, vec2(76.0, 24.0));
                (!self.camera.view.contains_rect(label), self.sight.figures_under(label))
            };
            let Some((curve, at)) = ways.min_by_key(in_the_way) else { return };
            let [_, bend, tip] = curve.points;
            middle = at;
            self.painter.add(curve);
            let back = (bend - tip).normalized() * 11.0;
            let head = vec![tip - back * 0.2, tip + back + back.rot90() * 0.45, tip + back - back.rot90() * 0.45];
            self.painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
        }
        self.pill(middle, &words, self.palette.text, self.palette.centre);
    }
}
