//! What the hotkeys do, and the menu items and buttons that stand for them.

use std::path::{Path, PathBuf};

use directories::UserDirs;
use syracuse_machine::Key;

use super::App;
use crate::window::emulator::EmulatorCommand;
use crate::window::host::capture;
use crate::window::input::paste::{self, MAX_PASTE};
use crate::window::prefs::hotkeys::AppAction;
use crate::window::remark::{Offer, Remark};
use crate::window::ui::common::purpose::FilePurpose;

impl App {
    pub(super) fn perform(&mut self, action: AppAction) {
        match action {
            AppAction::Menu => self.views.menu_focus.toggle(),
            AppAction::Open => self.pick(FilePurpose::Open),
            AppAction::Library => self.views.library.toggle(),
            AppAction::Settings if self.views.settings.is_open => self.views.settings.close(),
            AppAction::Settings => self.views.settings.open(self.views.settings.page, &self.details, &self.profile),
            AppAction::Quit => self.quit(0),
            AppAction::Pause => self.emulator.toggle_pause(),
            AppAction::NextFrame => self.emulator.advance_one_frame(),
            AppAction::Turbo => self.pace.turbo = !self.pace.turbo,
            // It lasts as long as its key or button is held.
            AppAction::Rewind => {}
            AppAction::Reset => self.emulator.reset(),
            AppAction::Reload => self.emulator.reload(),
            AppAction::Watch => self.emulator.set_watching(!self.details.options.watch),
            AppAction::SaveState => self.emulator.send(EmulatorCommand::SaveSlot(self.slot)),
            AppAction::LoadState => self.load_slot(self.slot, format!("State loaded from slot {}", self.slot)),
            AppAction::UndoLoad => self.emulator.undo_load(),
            AppAction::NextDisc => self.emulator.insert_next_disc(),
            AppAction::Screenshot => self.screenshot(),
            AppAction::Record if self.status.gauges.filming => self.emulator.send(EmulatorCommand::StopMovie),
            AppAction::Record => {
                let folder = self.capture_folder(UserDirs::video_dir, "videos");
                self.emulator.send(EmulatorCommand::StartMovie { folder, border: self.prefs.picture.border });
            }
            AppAction::FullScreen => self.display.full_screen = !self.display.full_screen,
            AppAction::Mute => self.prefs.sound.mute = !self.prefs.sound.mute,
            AppAction::Mouse if self.mouse.captured => self.mouse.captured = false,
            AppAction::Mouse => self.capture_mouse(),
            AppAction::Paste => {
                let text = self.clipboard.read().unwrap_or_default();
                self.paste(&text);
            }
            AppAction::Break => self.emulator.tap(Key::BREAK),
            AppAction::Copy => self.emulator.tap(Key::COPY),
            AppAction::Keypad => self.toggle_laptop_keypad(),
            // From the picture, the hotkey first brings the keyboard back to the panels.
            AppAction::Debugger if self.debugger.is_open && !self.keyboard.on_picture => {
                self.debugger.is_open = false;
                self.emulator.resume();
            }
            AppAction::Debugger => {
                self.emulator.pause();
                self.enter_debugger();
            }
        }
        self.ctx.request_repaint();
    }

    pub(super) fn take_up(&mut self, offer: Offer) {
        match offer {
            Offer::Start { files, put_back } => {
                // The title that is left should resume with its own disc.
                self.emulator.put_back(put_back);
                self.open_files(files);
            }
            Offer::UndoLoad => self.emulator.undo_load(),
            Offer::Resume(title) => self.resume(&title),
            Offer::ResumeAnyway(slot) | Offer::GoBack(slot) => {
                self.load_slot(slot, "This is the machine as you left it".to_owned())
            }
        }
    }

    /// `done` is what to say afterwards.
    pub(super) fn load_slot(&mut self, number: u8, done: String) {
        self.views.invited = false;
        self.emulator.load_slot(number, done);
    }

    pub(super) fn enter_debugger(&mut self) {
        // A breakpoint must not take the keyboard from a panel that has it.
        if !self.debugger.is_open || self.keyboard.on_picture || self.is_covered() {
            self.debugger.panels.focus_console();
        }
        self.debugger.is_open = true;
        self.views.invited = false;
        self.keyboard.on_picture = false;
    }

    pub(super) fn capture_mouse(&mut self) {
        self.mouse.capture();
        self.keyboard.on_picture = true;
        self.views.invited = false;
    }

    fn toggle_laptop_keypad(&mut self) {
        let is_on = !self.keyboard.map.laptop_keypad;
        self.keyboard.map.laptop_keypad = is_on;
        let news = if is_on { "on: 7 8 9, U I O, J K L and M are its digits" } else { "off" };
        self.note(format!("Laptop keypad {news}"));
    }

    pub(super) fn paste(&mut self, text: &str) {
        let (text, untypeable) = paste::typeable(text);
        match text.chars().count() {
            0 if untypeable.is_empty() => self.remark(Remark::warning("The clipboard holds no text")),
            length if length > MAX_PASTE => {
                let remedy = "Put the text in a host folder as a file.";
                return self.warn(format!("{length} characters are too many to type. {remedy}"));
            }
            _ => self.emulator.type_text(text),
        }
        self.report_untypeable(&untypeable);
    }

    pub(super) fn report_untypeable(&mut self, characters: &str) {
        if let Some(warning) = paste::untypeable_warning(characters) {
            self.remark(Remark::warning(warning));
        }
    }

    /// A folder of ours among the user's pictures or videos, or failing that beside the settings.
    fn capture_folder(&self, usual: fn(&UserDirs) -> Option<&Path>, fallback: &str) -> PathBuf {
        let usual =
            UserDirs::new().and_then(|user| Some(usual(&user).filter(|folder| folder.is_dir())?.join("Syracuse")));
        usual.unwrap_or_else(|| self.profile.folder().join(fallback))
    }

    fn screenshot(&mut self) {
        let Some((frame, _)) = &self.status.frame else { return };
        let folder = self.capture_folder(UserDirs::picture_dir, "screenshots");
        match capture::screenshot(frame, self.prefs.picture.border, &folder, &self.details.title.name) {
            Ok(path) => self.note(format!("Screenshot saved as {}", path.display())),
            Err(error) => self.fail("The screenshot could not be saved", format!("{}: {error}.", folder.display())),
        }
    }
}
