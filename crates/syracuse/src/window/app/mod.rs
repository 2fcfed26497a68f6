//! The app's state, and how it answers the emulation thread.

mod actions;
mod controls;
mod discs;
mod opening;
mod picking;
mod roms;
mod states;
#[cfg(test)]
mod tests;
mod typing;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use syracuse_session::{Error, MachineSettings, Message, Profile, Session, Title};

use self::controls::{Clipboard, Keyboard, Mouse};
pub(super) use self::discs::NOT_INSERTED;
pub(super) use self::opening::TriedMachine;
pub(super) use self::picking::Purpose;
use super::emulator::{Command, Controls, Details, Devices, Emulator, Report, Status};
use super::host::audio;
use super::host::file_dialog::FileDialog;
use super::prefs::hotkeys::Action;
use super::prefs::{AppPrefs, Layers, Prefs, SpeedPrefs};
use super::remark::Remark;
use super::ui::{self, Dialog, RomQuestion, Views};
use crate::cli::ScriptLine;
use crate::terminal::say;

const HEALTH_INTERVAL: Duration = Duration::from_secs(10);
/// Console lines kept while the debugger is closed.
const MAX_OUTPUT: usize = 2000;

/// The native window's state, as far as the app cares.
pub(super) struct Display {
    pub focused: bool,
    pub minimised: bool,
    pub full_screen: bool,
    pub has_gpu: bool,
    /// winit does not pass on dropped files under Wayland.
    pub takes_drops: bool,
    pub refresh: Duration,
    /// Paints, and new frames among them, since the last line in the log.
    pub painted: u32,
    pub frames_shown: u32,
}

pub(super) struct App {
    pub ctx: egui::Context,
    pub profile: Profile,
    pub prefs: Prefs,
    /// Changed settings are kept for the open title alone.
    pub title_only: bool,
    pub emulator: Emulator,
    pub details: Details,
    pub status: Status,
    pub display: Display,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub clipboard: Clipboard,
    pub turbo: bool,
    pub slot: u8,
    pub views: Views,
    pub dialogs: VecDeque<Dialog>,
    pub file_dialog: FileDialog<Purpose>,
    pub output: Vec<String>,
    /// The command line's choice of machine, which holds until one is made in the window.
    pub typed_machine: MachineSettings,
    pub tried_machine: Option<TriedMachine>,
    /// The command line has asked for an unlimited processor, for this run only.
    pub is_cpu_limit_lifted: bool,
    /// The program that has been chosen from a list, to be remembered once it has started.
    pub tried_program: Option<String>,
    stored_prefs: Prefs,
    sent_controls: Option<Controls>,
    exit_status: Option<u8>,
    last_health_line: Instant,
}

impl App {
    pub(super) fn new(
        session: Session,
        profile: Profile,
        script: Vec<ScriptLine>,
        ctx: egui::Context,
        devices: Devices,
    ) -> Self {
        ui::apply_theme(&ctx);
        let details = Details::of(&session);
        let prefs = Prefs::load(&profile, own_title(&details));
        let display = Display {
            focused: true,
            minimised: false,
            full_screen: false,
            has_gpu: false,
            takes_drops: true,
            refresh: Duration::from_secs(1) / 60,
            painted: 0,
            frames_shown: 0,
        };
        let is_idle = details.options.files.is_empty() && details.options.bare_title.is_none() && script.is_empty();
        let mut app = Self {
            views: Views::new(&profile, is_idle),
            emulator: Emulator::start(session, script, ctx.clone(), devices),
            title_only: own_title(&details).is_some_and(|title| profile.has_own_settings(title)),
            ctx,
            profile,
            stored_prefs: prefs.clone(),
            prefs,
            tried_machine: None,
            tried_program: None,
            is_cpu_limit_lifted: false,
            typed_machine: MachineSettings::default(),
            details,
            status: Status::default(),
            display,
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            clipboard: Clipboard::default(),
            turbo: false,
            slot: 1,
            dialogs: VecDeque::new(),
            file_dialog: FileDialog::new(devices == Devices::Host),
            output: Vec::new(),
            sent_controls: None,
            exit_status: None,
            last_health_line: Instant::now(),
        };
        let unread = std::mem::take(&mut app.prefs.app.unread);
        if !unread.is_empty() {
            app.ask(Dialog::LastWords(unread));
        }
        Action::clashes(&app.prefs.hotkeys).into_iter().for_each(|clash| app.warn(clash));
        app.send_controls();
        app
    }

    /// Lends the setting of unlimited processor speed to a control.
    pub(super) fn with_unlimited_cpu(&mut self, control: impl FnOnce(&mut bool)) {
        let before = self.prefs.speed.unlimited_cpu || self.is_cpu_limit_lifted;
        let mut wanted = before;
        control(&mut wanted);
        if wanted != before {
            self.prefs.speed.unlimited_cpu = wanted;
            self.is_cpu_limit_lifted = false;
        }
    }

    /// Gives the open title settings of its own, or takes them away.
    pub(super) fn set_title_only(&mut self, title_only: bool) {
        self.store_prefs();
        self.title_only = title_only;
        let Some(title) = self.own_title().filter(|_| !title_only) else { return };
        if let Err(error) = self.profile.drop_own_settings(title) {
            self.warn(error.to_string());
        }
        self.load_prefs();
    }

    fn load_prefs(&mut self) {
        self.prefs = Prefs::load(&self.profile, self.own_title());
        self.stored_prefs = self.prefs.clone();
        self.title_only = self.own_title().is_some_and(|title| self.profile.has_own_settings(title));
    }

    pub(super) fn title(&self) -> String {
        self.own_title().map_or_else(|| "Syracuse".to_owned(), |title| format!("{} – Syracuse", title.name))
    }

    /// The open title, unless it is only the demo or the bare machine.
    pub(super) fn own_title(&self) -> Option<&Title> {
        own_title(&self.details)
    }

    pub(super) fn debugger_is_open(&self) -> bool {
        self.views.debugger_open
    }

    pub(super) fn quit(&mut self, status: u8) {
        self.exit_status.get_or_insert(status);
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.exit_status.is_some()
    }

    /// Saves everything, and returns the exit status. The window has gone, so what must be said waits for the next.
    pub(super) fn close(mut self) -> Result<u8, Error> {
        self.store_prefs();
        let mut unread = Vec::new();
        let closed = self.emulator.close(&mut unread);
        unread.iter().for_each(say);
        unread.extend(closed.as_ref().err().map(Error::to_string));
        if !unread.is_empty() {
            self.profile.set_section("app", None, &AppPrefs { unread, ..self.prefs.app }).unwrap_or_else(say);
        }
        closed.map(|()| self.exit_status.unwrap_or(0))
    }

    pub(super) fn remark(&mut self, remark: Remark) {
        self.views.toasts.add(remark);
        self.ctx.request_repaint();
    }

    /// Says that something has been done.
    pub(super) fn note(&mut self, text: String) {
        self.remark(Remark::done(text));
    }

    pub(super) fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.remark(Remark::warning(text));
    }

    pub(super) fn fail(&mut self, heading: &str, text: String) {
        log::error!("{text}");
        self.ask(Dialog::Error { heading: heading.to_owned(), text });
    }

    pub(super) fn ask(&mut self, dialog: Dialog) {
        const MAX_DIALOGS: usize = 8;
        if self.dialogs.len() < MAX_DIALOGS {
            self.dialogs.push_back(dialog);
        }
        self.ctx.request_repaint();
    }

    /// Everything that goes on whether or not the window is being painted.
    pub(super) fn update(&mut self) {
        while let Some(report) = self.emulator.next_report() {
            self.hear(report);
        }
        for warning in self.profile.take_warnings() {
            self.warn(warning);
        }
        // Not in the middle of dragging a slider.
        if self.prefs != self.stored_prefs && !self.ctx.input(|input| input.pointer.any_down()) {
            self.store_prefs();
        }
        self.settle_controls();
        self.send_controls();
        self.log_health();
    }

    fn hear(&mut self, report: Report) {
        match report {
            Report::Details(details) => {
                let is_another_title = details.title != self.details.title;
                if is_another_title {
                    self.store_prefs();
                }
                self.details = *details;
                self.views.slot_pictures.clear();
                if is_another_title {
                    self.load_prefs();
                }
            }
            Report::Opened => self.opened(),
            Report::NotOpened(options, error) => self.not_opened(*options, error),
            Report::Message(message) => self.show_message(message),
            Report::Remark(remark) => self.remark(remark),
            Report::Failed(heading, text) => self.fail(heading, text),
            Report::Output(lines) => {
                self.output.extend(lines);
                self.output.drain(..self.output.len().saturating_sub(MAX_OUTPUT));
            }
            Report::Hit => self.enter_debugger(),
            Report::Quit(status) => self.quit(status),
        }
    }

    fn show_message(&mut self, message: Message) {
        if matches!(message, Message::Unsaved(_) | Message::Unsupported(_) | Message::Crash(_)) {
            self.keyboard.interrupted = Some(Instant::now());
        }
        match message {
            Message::Info(text) => {
                if text == audio::DEVICE_FOUND {
                    self.views.toasts.withdraw(audio::NO_DEVICE);
                }
                self.remark(Remark::news(text));
            }
            Message::Unsaved(text) => self.ask(Dialog::Unsaved(text)),
            Message::Unsupported(text) => self.ask_for_rom(RomQuestion { wanted_by: Some(text), problem: None }),
            Message::Crash(text) => self.ask(Dialog::Crash(text)),
            Message::Warning(text) => self.warn(text),
        }
    }

    fn store_prefs(&mut self) {
        let layers = Layers { profile: &self.profile, title: self.own_title(), title_only: self.title_only };
        let saved = self.prefs.save(&self.stored_prefs, layers);
        self.stored_prefs = self.prefs.clone();
        if let Err(error) = saved {
            self.warn(format!("The settings hold only until you quit: {error}"));
        }
    }

    fn send_controls(&mut self) {
        let (app, speed, display) = (&self.prefs.app, &self.prefs.speed, &self.display);
        let is_unwatched =
            (display.minimised && app.pause_when_minimised) || (!display.focused && app.pause_in_background);
        let controls = Controls {
            sound: self.prefs.sound.clone(),
            speed: SpeedPrefs { unlimited_cpu: speed.unlimited_cpu || self.is_cpu_limit_lifted, ..*speed },
            gamepad: self.prefs.gamepad.clone(),
            turbo: self.turbo,
            rewinding: self.keyboard.is_rewinding() || self.views.rewind_button_held,
            suspended: is_unwatched || self.views.library.is_open || self.file_dialog.is_open(),
            covered: self.views.settings.is_open || !self.dialogs.is_empty(),
        };
        if self.sent_controls.as_ref() != Some(&controls) {
            self.emulator.send(Command::Controls(self.sent_controls.insert(controls).clone()));
        }
    }

    /// The figures by which `cargo xtask soak` judges a long run.
    fn log_health(&mut self) {
        let elapsed = self.last_health_line.elapsed();
        if elapsed < HEALTH_INTERVAL {
            return;
        }
        self.last_health_line = Instant::now();
        let gauges = &self.status.gauges;
        let (speed, emulated) = gauges.speed.unwrap_or_default();
        let [shown, painted] = [&mut self.display.frames_shown, &mut self.display.painted]
            .map(|count| std::mem::take(count) as f32 / elapsed.as_secs_f32());
        log::info!(
            "health: speed={speed:.3} emulated_fps={emulated:.1} new_pictures_per_s={shown:.1} paints_per_s={painted:.1} \
             underruns={} sound_latency_ms={}",
            gauges.underruns,
            gauges.sound_latency.unwrap_or_default().as_millis()
        );
    }
}

fn own_title(details: &Details) -> Option<&Title> {
    details.title.path.is_some().then_some(&details.title)
}
