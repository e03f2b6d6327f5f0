//! A virtual list. egui's own measures its content in `f32`, which cannot place ten million rows.

use egui::{Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2};

use crate::ui::theme::Palette;

const BAR: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Scroller {
    /// In rows.
    top: f64,
    wanted: Option<usize>,
}

impl Scroller {
    /// Scrolls no further than is needed to show a row.
    pub(crate) fn reveal(&mut self, index: usize) {
        self.wanted = Some(index);
    }

    /// Calls `show_row` for the rows in view.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        height: f32,
        row_height: f32,
        count: usize,
        mut show_row: impl FnMut(&mut Ui, usize, Rect),
    ) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height.max(row_height)));
        let in_view = f64::from(rect.height() / row_height);
        let last_top = (count as f64 - in_view).max(0.0);
        let mut rows_rect = rect;
        if last_top > 0.01 {
            if ui.rect_contains_pointer(rect) {
                self.top -=
                    f64::from(ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y)) / row_height);
            }
            rows_rect.max.x -= BAR;
            self.bar(ui, name, rect.with_min_x(rows_rect.right()), in_view, last_top);
        }
        if let Some(index) = self.wanted.take() {
            self.top = self.top.max(index as f64 + 1.0 - in_view).min(index as f64);
        }
        self.top = self.top.clamp(0.0, last_top);

        let mut rows = ui.new_child(UiBuilder::new().max_rect(rows_rect));
        rows.shrink_clip_rect(rows_rect);
        for index in self.top as usize..count.min((self.top + in_view).ceil() as usize) {
            let top = (rect.top() + (index as f64 - self.top) as f32 * row_height).round();
            show_row(
                &mut rows,
                index,
                Rect::from_min_size(pos2(rect.left(), top), vec2(rows_rect.width(), row_height)),
            );
        }
    }

    fn bar(&mut self, ui: &Ui, name: &str, track: Rect, in_view: f64, last_top: f64) {
        let response = ui.interact(track, egui::Id::unique(("scroll bar", name)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, format!("Scroll {name}")));
        let length = (track.height() * (in_view / (last_top + in_view)) as f32).max(24.0);
        let travel = (track.height() - length).max(1.0);
        if let Some(pointer) = response.interact_pointer_pos() {
            self.top = f64::from((pointer.y - track.top() - length / 2.0) / travel) * last_top;
        }
        if response.has_focus() {
            use egui::Key::{ArrowDown, ArrowUp, End, Home, PageDown, PageUp};
            ui.memory_mut(|memory| {
                memory.set_focus_lock_filter(
                    response.id,
                    egui::EventFilter { vertical_arrows: true, ..Default::default() },
                )
            });
            let steps = [
                (ArrowUp, -1.0),
                (ArrowDown, 1.0),
                (PageUp, -in_view),
                (PageDown, in_view),
                (Home, -last_top),
                (End, last_top),
            ];
            self.top +=
                ui.input(|input| steps.iter().map(|&(key, rows)| input.num_presses(key) as f64 * rows).sum::<f64>());
        }
        let top = track.top() + (self.top / last_top).clamp(0.0, 1.0) as f32 * travel;
        let palette = Palette::of(ui);
        let colour = if response.hovered() || response.dragged() || response.has_focus() {
            palette.weak
        } else {
            palette.hovered
        };
        ui.painter().rect_filled(Rect::from_min_size(pos2(track.right() - 6.0, top), vec2(5.0, length)), 3, colour);
    }
}
