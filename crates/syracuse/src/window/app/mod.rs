//! The app: it holds the window's state, hands each view what it shows, and carries out what the views ask for.

mod actions;
mod controls;
mod layout;
mod menus;
mod opening;
mod parts;
mod picking;
mod roms;
#[cfg(test)]
mod tests;
mod views;

use std::collections::VecDeque;
use std::time::Instant;

use syracuse_session::{Error, Message, Profile, ScriptLine, Session};

use self::parts::debugger::DebuggerState;
use self::parts::display::DisplayState;
use self::parts::health::HealthLog;
use self::parts::keyboard::HostKeyboard;
use self::parts::mouse::HostMouse;
use self::parts::next_machine::NextMachine;
use self::parts::pace::Pace;
use self::parts::views::Views;
use super::emulator::{Controls, Details, Devices, Emulator, EmulatorCommand, EmulatorReport, Status};
use super::host::audio;
use super::host::clipboard::Clipboard;
use super::host::file_dialog::FileDialog;
use super::prefs::{AppPrefs, Prefs, PrefsStore};
use super::remark::Remark;
use super::ui::common::purpose::FilePurpose;
use super::ui::common::theme;
use super::ui::dialogs::{Dialog, RomQuestion};
use super::ui::overlays::callout::Callout;
use crate::terminal::say;

/// Further errors and questions are dropped.
const MAX_DIALOGS: usize = 8;

pub struct App {
    pub ctx: egui::Context,

    // The user's settings.
    profile: Profile,
    pub prefs: Prefs,
    prefs_store: PrefsStore,

    // The machine, what was last heard of it, and how it is to run.
    emulator: Emulator,
    details: Details,
    pub status: Status,
    sent_controls: Option<Controls>,
    pub pace: Pace,
    pub next_machine: NextMachine,
    /// The one that saving and loading use.
    slot: u8,

    // The host.
    pub display: DisplayState,
    keyboard: HostKeyboard,
    pub mouse: HostMouse,
    pub clipboard: Clipboard,
    pub file_dialog: FileDialog<FilePurpose>,

    // What is on view.
    views: Views,
    /// The first is showing, and the rest wait their turn.
    dialogs: VecDeque<Dialog>,
    pub debugger: DebuggerState,

    pub health: HealthLog,
    exit_status: Option<u8>,
}

impl App {
    pub fn new(
        session: Session,
        profile: Profile,
        script: Vec<ScriptLine>,
        ctx: egui::Context,
        devices: Devices,
    ) -> Self {
        theme::apply(&ctx);
        let details = Details::of(&session);
        let prefs_store = PrefsStore::open(&profile, details.own_title());
        let mut views = Views::default();
        if details.options.files.is_empty() && details.options.bare_title.is_none() && script.is_empty() {
            views.invite(&profile);
        }
        let mut app = Self {
            profile,
            prefs: prefs_store.stored().clone(),
            prefs_store,
            emulator: Emulator::start(session, script, ctx.clone(), devices),
            details,
            status: Status::default(),
            sent_controls: None,
            pace: Pace::default(),
            next_machine: NextMachine::default(),
            slot: 1,
            display: DisplayState::default(),
            keyboard: HostKeyboard::default(),
            mouse: HostMouse::default(),
            clipboard: Clipboard::default(),
            file_dialog: FileDialog::new(devices == Devices::Host),
            views,
            dialogs: VecDeque::new(),
            debugger: DebuggerState::default(),
            health: HealthLog::default(),
            exit_status: None,
            ctx,
        };
        let unread = std::mem::take(&mut app.prefs.app.unread);
        if !unread.is_empty() {
            app.ask(Dialog::LastWords(unread));
        }
        for mistake in app.prefs.hotkeys.mistakes() {
            app.warn(mistake);
        }
        app.send_controls();
        app
    }

    pub fn title(&self) -> String {
        self.details.own_title().map_or_else(|| "Syracuse".to_owned(), |title| format!("{} – Syracuse", title.name))
    }

    pub fn quit(&mut self, status: u8) {
        self.exit_status.get_or_insert(status);
    }

    pub fn is_quitting(&self) -> bool {
        self.exit_status.is_some()
    }

    /// Saves everything, and returns the exit status. The window has gone, so what must be said waits for the next start.
    pub fn close(mut self) -> Result<u8, Error> {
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

    pub fn remark(&mut self, remark: Remark) {
        self.views.toasts.add(remark);
        self.ctx.request_repaint();
    }

    /// Says that something has been done.
    fn note(&mut self, text: String) {
        self.remark(Remark::done(text));
    }

    pub fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.remark(Remark::warning(text));
    }

    fn fail(&mut self, heading: &str, text: String) {
        log::error!("{text}");
        self.ask(Dialog::Error { heading: heading.to_owned(), text });
    }

    fn ask(&mut self, dialog: Dialog) {
        if self.dialogs.len() < MAX_DIALOGS {
            self.dialogs.push_back(dialog);
        }
        self.ctx.request_repaint();
    }

    /// Everything that goes on whether or not the window is being painted.
    pub fn update(&mut self) {
        while let Some(report) = self.emulator.next_report() {
            self.hear(report);
        }
        for warning in self.profile.take_warnings() {
            self.warn(warning);
        }
        // Not in the middle of dragging a slider.
        if self.prefs != *self.prefs_store.stored() && !self.ctx.input(|input| input.pointer.any_down()) {
            self.store_prefs();
        }
        self.settle_controls();
        self.send_controls();
        self.health.write_if_due(&self.status.gauges);
    }

    fn hear(&mut self, report: EmulatorReport) {
        match report {
            EmulatorReport::Details(details) => self.take_details(*details),
            EmulatorReport::Opened => self.opened(),
            EmulatorReport::Reloaded => self.dialogs.retain(|dialog| !dialog.is_about_the_machine()),
            EmulatorReport::NotOpened(options, error) => self.not_opened(*options, error),
            EmulatorReport::Message(message) => self.show_message(message),
            EmulatorReport::Remark(remark) => self.remark(remark),
            EmulatorReport::Failed(heading, text) => self.fail(heading, text),
            EmulatorReport::Output(lines) => self.debugger.panels.add_output(lines),
            EmulatorReport::Hit => self.enter_debugger(),
            EmulatorReport::Quit(status) => self.quit(status),
        }
    }

    fn take_details(&mut self, details: Details) {
        let is_another_title = details.title != self.details.title;
        self.details = details;
        self.views.slot_pictures.clear();
        if is_another_title {
            self.store_prefs();
            self.load_prefs();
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
            Message::OnIconBar { name, place } => self.views.callout = Some(Callout::new(name, place)),
        }
    }

    fn load_prefs(&mut self) {
        self.prefs_store = PrefsStore::open(&self.profile, self.details.own_title());
        self.prefs = self.prefs_store.stored().clone();
    }

    fn store_prefs(&mut self) {
        if let Err(error) = self.prefs_store.save(&self.prefs) {
            self.warn(format!("The settings hold only until you quit: {error}"));
        }
    }

    /// Tells the emulation thread how to run, if that has changed.
    fn send_controls(&mut self) {
        let controls = Controls {
            sound: self.prefs.sound.clone(),
            speed: self.pace.speed(&self.prefs.speed),
            gamepad: self.prefs.gamepad.clone(),
            turbo: self.pace.turbo,
            rewinding: self.keyboard.rewind_key.is_some() || self.pace.is_rewind_button_held,
            unwatched: self.display.is_unwatched(&self.prefs.app),
            suspended: self.views.library.is_open || self.file_dialog.is_open(),
            covered: self.views.settings.is_open || !self.dialogs.is_empty(),
        };
        if self.sent_controls.as_ref() != Some(&controls) {
            self.emulator.send(EmulatorCommand::Controls(controls.clone()));
            self.sent_controls = Some(controls);
        }
    }
}
