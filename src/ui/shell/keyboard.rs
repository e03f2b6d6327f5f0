//! Keys apply in the order in which they were typed, however slow a frame or an edit is.
//!
//! What a key means depends on the keys before it: `a 7` puts 7 on a leaf that `a` must first have made. So keys wait
//! here, and are handed to the window one by one as it gets ready for them.

use std::collections::VecDeque;

use egui::{Context, Event, FullOutput, Key, RawInput};

use crate::Error;
use crate::ui::shell::clipboard::Clipboard;

/// What the window can take in its next frame.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Readiness {
    #[default]
    Busy,
    OneKey,
    /// A text field has the keyboard, so a run of plain typing may come at once.
    Typing,
}

#[derive(Default)]
pub(crate) struct Keyboard {
    pub(crate) readiness: Readiness,
    waiting: VecDeque<Event>,
    /// The key that was pressed last, while it is still down.
    held: Option<Key>,
    pub(crate) clipboard: Option<Clipboard>,
    pub(crate) clipboard_fault: Option<Error>,
}

impl Keyboard {
    pub(crate) fn is_idle(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Leaves in `events` what need not wait. A click waits only behind keys, which it must not overtake.
    fn take_in(&mut self, events: &mut Vec<Event>) {
        let mut is_dropped_repeat = false;
        for event in std::mem::take(events) {
            if let Event::Key { key, pressed, .. } = event {
                // A key that is held down must not run on for long after it is let go.
                let is_behind = self.readiness != Readiness::Typing && !self.waiting.is_empty();
                is_dropped_repeat = pressed && self.held == Some(key) && is_behind;
                self.held = pressed.then_some(key);
            }
            let is_ordered =
                matches!(event, Event::Key { .. } | Event::PointerButton { .. } | Event::ModifiersChanged(_));
            if is_dropped_repeat && matches!(event, Event::Key { .. } | Event::Text(_)) {
                continue;
            } else if (is_keystroke(&event) && !is_inert(&event)) || (is_ordered && !self.waiting.is_empty()) {
                self.waiting.push_back(event);
            } else {
                events.push(event);
            }
        }
    }

    /// How many of the waiting events the next frame may have.
    fn next_count(&self) -> usize {
        let is_pasting = self.clipboard.as_ref().is_some_and(Clipboard::is_arriving);
        let typed = self.waiting.iter().take_while(|event| is_plain_typing(event));
        let first = match self.readiness {
            _ if is_pasting => 0,
            Readiness::Busy => 0,
            Readiness::Typing if self.waiting.front().is_some_and(is_plain_typing) => typed.count(),
            // The archive takes these in order by itself.
            Readiness::OneKey if self.waiting.front().is_some_and(is_undo_or_redo) => {
                self.waiting.iter().take_while(|event| Some(*event) == self.waiting.front() || is_inert(event)).count()
            }
            Readiness::Typing | Readiness::OneKey => match (self.waiting.front(), self.waiting.get(1)) {
                (Some(Event::Key { pressed: true, .. }), Some(Event::Text(_))) => 2,
                (first, _) => usize::from(first.is_some()),
            },
        };
        first + self.waiting.iter().skip(first).take_while(|event| is_inert(event)).count()
    }
}

impl egui::Plugin for Keyboard {
    fn debug_name(&self) -> &'static str {
        "Keyboard"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        self.take_in(&mut input.events);
        // A click in this frame may move the keyboard elsewhere, and the keys came after it.
        if !input.events.iter().any(|event| matches!(event, Event::PointerButton { .. })) {
            let count = self.next_count();
            input.events.extend(self.waiting.drain(..count));
        }
        if let Some(Err(error)) = self.clipboard.as_mut().map(|clipboard| clipboard.translate(ctx, &mut input.events)) {
            self.clipboard_fault = Some(error);
        }
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        if let Some(clipboard) = &mut self.clipboard {
            clipboard.watch(ctx, output);
        }
    }
}

fn is_keystroke(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Copy | Event::Ime(_)
    )
}

fn is_undo_or_redo(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Z | Key::Y, modifiers, pressed: true, .. } if modifiers.command)
}

/// Whether it does nothing on its own.
fn is_inert(event: &Event) -> bool {
    use Key::{AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight};
    const MODIFIERS: [Key; 8] =
        [AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight];
    match event {
        Event::Key { key, pressed, .. } => !pressed || MODIFIERS.contains(key),
        other => matches!(other, Event::ModifiersChanged(_)),
    }
}

/// Whether a text field would keep the keyboard through it.
fn is_plain_typing(event: &Event) -> bool {
    match event {
        _ if is_inert(event) => true,
        Event::Key { key, modifiers, .. } => {
            !modifiers.command && !matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::F1)
        }
        other => matches!(other, Event::Text(_) | Event::Ime(_)),
    }
}
