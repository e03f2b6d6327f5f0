//! The window's frame: where views go, commands, menus, the keyboard, and starting up.

pub(super) mod clipboard;
pub(super) mod command;
pub(super) mod context;
pub(super) mod keyboard;
pub(super) mod launch;
pub(super) mod menu;
pub(super) mod views;
