//! An editor for a short Python file.

use egui::{
    Align2, Event, FontId, Frame, Key, Margin, Rect, Response, ScrollArea, Shape, TextBuffer, TextEdit, Ui, pos2,
};
use egui_extras::syntax_highlighting::{CodeTheme, highlight};

use super::field::id_of;
use crate::ui::theme::Palette;

const GUTTER: f32 = 32.0;
const INDENT: &str = "    ";

/// Fills the rest of `ui`. Long lines wrap, so that no code is ever out of sight to the right.
/// A `&str` is shown but cannot be edited. `faulty_line` counts from 1.
pub(crate) fn code_editor(ui: &mut Ui, label: &str, text: &mut dyn TextBuffer, faulty_line: Option<usize>) -> Response {
    let (id, palette) = (id_of(label), Palette::of(ui));
    if ui.memory(|memory| memory.has_focus(id)) {
        indent(ui, id, text.as_str());
    }
    let theme = CodeTheme::from_style(ui.style());
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = highlight(ui.ctx(), ui.style(), &theme, text.as_str(), "py");
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let shown = ScrollArea::vertical().id_salt(label).auto_shrink(false).show(ui, |ui| {
        let backdrop = ui.painter().add(Shape::Noop);
        let frame = Frame::new().inner_margin(Margin { left: GUTTER as i8 + 6, ..Margin::same(6) });
        let editor = TextEdit::multiline(text).id(id).code_editor().frame(frame).layouter(&mut layouter);
        let output = editor.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let (left, top) = (output.response.rect.left(), output.galley_pos.y);
        for (rows, line) in output.galley.rows.split_inclusive(|row| row.ends_with_newline).zip(1..) {
            let heights = top + rows[0].rect().top()..=top + rows[rows.len() - 1].rect().bottom();
            let rect = Rect::from_x_y_ranges(output.response.rect.x_range(), heights);
            let is_faulty = faulty_line == Some(line);
            if is_faulty {
                ui.painter().set(backdrop, Shape::rect_filled(rect, 3, palette.tint(palette.error, 0.22)));
            }
            if ui.is_rect_visible(rect) {
                let ink = if is_faulty { palette.error } else { palette.weak };
                ui.painter().text(
                    pos2(left + GUTTER - 4.0, rect.top() + 1.0),
                    Align2::RIGHT_TOP,
                    line,
                    FontId::monospace(11.0),
                    ink,
                );
            }
        }
        (*output.response).clone().accessible_name(label)
    });
    shown.inner
}

/// Tab gives spaces, and Enter keeps the indentation, with one more step after a colon.
fn indent(ui: &Ui, id: egui::Id, text: &str) {
    let Some(range) = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range()) else { return };
    let before: String = text.chars().take(range.as_sorted_char_range().start.into()).collect();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let margin = &line[..line.len() - line.trim_start().len()];
    let new_line = format!("\n{margin}{}", if line.trim_end().ends_with(':') { INDENT } else { "" });
    ui.input_mut(|input| {
        for event in &mut input.events {
            match event {
                Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Paste(new_line.clone())
                }
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Text(INDENT.to_owned())
                }
                _ => {}
            }
        }
    });
}
