//! Panning and zooming, for the tree and for the map.

use egui::{Pos2, Rect, Response, Vec2};

use crate::tree::Point;

/// What a command asks of the view that has a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Zoom {
    Fit,
    By(f64),
}

/// The two axes have a scale each, since a star is all width and a path all height. Zooming in stretches the tighter
/// axis alone until it has caught up with the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) view: Rect,
    /// The point in the middle of the view.
    pub(crate) centre: Point,
    /// The scale of the tighter axis.
    zoom: f64,
    /// The scales when last fitted.
    fitted: [f64; 2],
    most: f64,
    /// Whether the user has left it as it was fitted.
    pub(crate) is_untouched: bool,
}

impl Camera {
    pub(crate) fn new(view: Rect, centre: Point, scale: [f64; 2], most: f64) -> Self {
        Self { view, centre, zoom: scale[0].min(scale[1]), fitted: scale, most, is_untouched: true }
    }

    fn fitted_zoom(&self) -> f64 {
        self.fitted[0].min(self.fitted[1])
    }

    /// Pixels a unit.
    pub(crate) fn scale(&self) -> [f64; 2] {
        let shrink = (self.zoom / self.fitted_zoom()).min(1.0);
        self.fitted.map(|fitted| (fitted * shrink).max(self.zoom))
    }

    /// In `f64`, since most of a large drawing is far off the screen.
    pub(crate) fn project(&self, point: Point) -> Point {
        let (scale, middle) = (self.scale(), self.view.center());
        [0, 1].map(|axis| (point[axis] - self.centre[axis]) * scale[axis] + f64::from(middle[axis]))
    }

    pub(crate) fn place(&self, point: Point) -> Pos2 {
        position(self.project(point))
    }

    pub(crate) fn point_at(&self, place: Pos2) -> Point {
        let (scale, offset) = (self.scale(), place - self.view.center());
        [0, 1].map(|axis| f64::from(offset[axis]) / scale[axis] + self.centre[axis])
    }

    /// Moves so that `point` is at `place`.
    pub(crate) fn hold(&mut self, point: Point, place: Pos2) {
        let there = self.point_at(place);
        self.centre = [0, 1].map(|axis| self.centre[axis] + point[axis] - there[axis]);
    }

    pub(crate) fn pan(&mut self, by: Vec2) {
        self.hold(self.centre, self.view.center() + by);
        self.is_untouched &= by == Vec2::ZERO;
    }

    /// `least` is how far out it may go, as a share of the fitted size.
    pub(crate) fn zoom_by(&mut self, factor: f64, around: Pos2, least: f64) {
        // A large drawing needs many doublings, so each step goes further while the view is far from the detail.
        let haste = if self.zoom < 2.0 { 2.0 } else { 1.0 };
        let point = self.point_at(around);
        self.zoom = (self.zoom * factor.powf(haste)).min(self.most).max(self.fitted_zoom() * least);
        self.hold(point, around);
        self.is_untouched &= factor == 1.0;
    }

    pub(crate) fn zoom_to_at_least(&mut self, zoom: f64) {
        (self.zoom, self.is_untouched) = (self.zoom.max(zoom), false);
    }

    /// The wheel and a pinch zoom at the pointer. A sideways scroll pans.
    pub(crate) fn follow_wheel(&mut self, response: &Response, least: f64) {
        let Some(pointer) = response.hover_pos() else { return };
        let (scroll, pinch) =
            response.ctx.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
        if scroll.y != 0.0 || pinch != 1.0 {
            self.zoom_by(f64::from(pinch * (scroll.y / 160.0).exp()), pointer, least);
        }
        self.pan(Vec2::new(scroll.x, 0.0));
    }
}

pub(crate) fn position(point: Point) -> Pos2 {
    Pos2::new(point[0] as f32, point[1] as f32)
}

/// The arrow keys pressed while `response` has the keyboard, each with whether Shift was held. They do not move the focus.
pub(crate) fn arrow_keys(response: &Response) -> Vec<(egui::Key, bool)> {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Home};
    if !response.has_focus() {
        return Vec::new();
    }
    let filter = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    response.ctx.input(|input| {
        let presses = input.events.iter().filter_map(|event| match *event {
            egui::Event::Key {
                key: key @ (ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Home),
                pressed: true,
                modifiers,
                ..
            } => Some((key, modifiers.shift)),
            _ => None,
        });
        presses.collect()
    })
}

pub(crate) fn direction(key: egui::Key) -> Vec2 {
    match key {
        egui::Key::ArrowUp => Vec2::UP,
        egui::Key::ArrowDown => Vec2::DOWN,
        egui::Key::ArrowLeft => Vec2::LEFT,
        egui::Key::ArrowRight => Vec2::RIGHT,
        _ => Vec2::ZERO,
    }
}

/// A stride between labels: the next of 1, 2, 5, 10, 20 and so on.
pub(crate) fn round_up(least: f64) -> usize {
    (0..9)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)))
        .find(|&round| round as f64 >= least)
        .unwrap_or(1_000_000_000)
}
