//! The desktop app.
//!
//! [`shell`] owns the native window and its renderer. [`app`] is all that the window does, with no tie to winit's event
//! loop, so tests drive it as it is. It shows the views of [`ui`] and [`debugger`], and carries out what they ask for.
//! [`emulator`] is the thread that runs the machine.

mod app;
mod debugger;
mod emulator;
mod host;
mod icon;
mod input;
mod picture;
mod prefs;
mod remark;
mod shell;
mod ui;

use std::time::Instant;

use syracuse_session::{Error, Options, Profile, RomChoice, Session};
use winit::event_loop::EventLoop;

use self::app::App;
use self::emulator::Devices;
use self::prefs::Prefs;
use crate::cli::Invocation;

/// Set by the desktop entry. Someone who double-clicked a file has no terminal in which to read an error.
const FROM_DESKTOP: &str = "SYRACUSE_FROM_DESKTOP";

pub(crate) fn open_window(mut launch: Invocation) -> Result<u8, String> {
    let started = Instant::now();
    // The window finds the speed by itself.
    launch.options.machine.turbo_cpu.take_if(|_| launch.unlimited_cpu);
    let mut options = launch.options.clone();
    let profile = options.profile.get_or_insert_with(|| Profile::open(None)).clone();
    let prefs = Prefs::load(&profile, None).app;
    // An editor starts the program afresh each time.
    options.keep_resume = !launch.is_for_editor();
    options.read_only |= prefs.read_only;
    if prefs.resume_on_start && launch.commands.is_empty() && !launch.is_for_editor() && !options.watch {
        if let Some(last) = profile.recent().first().filter(|_| options.files.is_empty()) {
            options.resume_title(&last.title);
        }
        options.resume = true;
    }
    let (mut session, setback) = match Session::open(options.clone()) {
        Ok(session) => (session, None),
        Err(error) if launch.is_for_editor() || belongs_in_terminal(&launch, &error) => return Err(error.to_string()),
        Err(error) => (open_demo(&profile).map_err(|_| error.to_string())?, Some((options, error))),
    };
    let event_loop = EventLoop::with_user_event().build().map_err(|error| {
        log::info!("{error}");
        "there is no display to open a window on; start it from a desktop, or use --headless to run without one"
    })?;
    launch.attach(&mut session).map_err(|error| error.to_string())?;

    let ctx = egui::Context::default();
    let mut app = App::new(session, profile, launch.commands, ctx, Devices::Host);
    app.next_machine.typed_machine = if setback.is_none() { launch.options.machine } else { Default::default() };
    app.pace.is_cpu_limit_lifted = launch.unlimited_cpu;
    if let Some((options, error)) = setback {
        app.not_opened(options, error);
    }
    shell::run(event_loop, app, started)
}

/// A bad file named on a command line is refused there. Questions, and faults in the settings, need the window.
fn belongs_in_terminal(launch: &Invocation, error: &Error) -> bool {
    let options = &launch.options;
    let was_typed = !options.files.is_empty() || !options.hostfs.is_empty() || options.machine != Default::default();
    let from_desktop = !cfg!(target_os = "linux") || std::env::var_os(FROM_DESKTOP).is_some();
    was_typed && !from_desktop && !matches!(error, Error::Choose { .. } | Error::Password { .. })
}

/// A machine that starts whatever the settings say.
fn open_demo(profile: &Profile) -> Result<Session, Error> {
    let mut options = Options::default();
    options.machine.rom = Some(RomChoice::Builtin);
    let with_profile = Session::open(Options { profile: Some(profile.clone()), keep_resume: true, ..options.clone() });
    with_profile.or_else(|_| Session::open(options))
}
