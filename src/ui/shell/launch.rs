//! Opens the real window, or says what stands in the way.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use egui::{IconData, ViewportBuilder, ViewportCommand};

use crate::ui::Window;
use crate::ui::shell::clipboard::Clipboard;
use crate::workbench::{Launch, Preferences, Startup};
use crate::{Archive, Error, assets};

const ADVICE: &str = "It needs a display (DISPLAY or WAYLAND_DISPLAY) and, on Debian or Ubuntu, the packages \
    libxkbcommon-x11-0, libxcursor1, libxi6, libx11-xcb1 and libgl1. The commands of nimgrove --help need neither.";

/// `archive` is `None` for the default one, which alone gets the examples.
pub(crate) fn open_window(archive: Option<PathBuf>, startup: Startup) -> Result<(), Error> {
    let offers_examples = archive.is_none();
    let launch = Launch {
        archive: archive.map_or_else(Archive::default_path, Ok)?,
        offers_examples,
        preferences: Preferences::default_path(),
    };
    let viewport = ViewportBuilder::default()
        .with_app_id("nimgrove")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([1024.0, 640.0]);
    let clipboard = Clipboard::where_needed();
    let options = eframe::NativeOptions {
        viewport: viewport.with_icon(icon().unwrap_or_default()),
        clipboard_shortcuts: clipboard.is_none(),
        ..Default::default()
    };

    // The window system's libraries panic when one of them is missing. Until the window is up, that is our error.
    let is_up = Arc::new(AtomicBool::new(false));
    let (print_panic, was_up) = (std::panic::take_hook(), is_up.clone());
    std::panic::set_hook(Box::new(move |panic| {
        if was_up.load(SeqCst) {
            print_panic(panic);
        }
    }));
    let create = |creation: &eframe::CreationContext<'_>| {
        is_up.store(true, SeqCst);
        let ctx = creation.egui_ctx.clone();
        let mut window = Window::launch(&ctx, launch);
        window.keyboard.lock().clipboard = clipboard;
        window.bench.start_with(startup);
        // Closing, unlike being killed, finishes the saves and stops a program under test.
        crate::signals::on_interrupt(move || ctx.send_viewport_cmd(ViewportCommand::Close))?;
        Ok(Box::new(window) as Box<dyn eframe::App>)
    };
    let cause = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eframe::run_native("Nimgrove", options, Box::new(create))
    })) {
        Ok(Ok(())) => return Ok(()),
        Err(panic) if is_up.load(SeqCst) => std::panic::resume_unwind(panic),
        Err(panic) => crate::error::panic_message(&*panic).to_owned(),
        Ok(Err(error)) => error.to_string(),
    };
    // winit starts its errors with a place in its own source, which tells a user nothing.
    let cause = cause
        .rsplit_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(cause.as_str(), |(_, cause)| cause);
    Err(Error::new(format!("the window cannot be opened: {}", crate::words::elided(cause, 80))).with_advice(ADVICE))
}

fn icon() -> Option<IconData> {
    let pixmap = assets::render(&assets::parse_svg(assets::ICON).ok()?, 1.0)?;
    Some(IconData { width: pixmap.width(), height: pixmap.height(), rgba: pixmap.take_demultiplied() })
}
