//! What the menus and the hotkeys do.

use std::path::{Path, PathBuf};

use directories::UserDirs;
use syracuse_machine::Key;

use super::{App, Purpose};
use crate::window::emulator::Command;
use crate::window::host::capture;
use crate::window::prefs::hotkeys::Action;
use crate::window::remark::Offer;

impl App {
    pub fn perform(&mut self, action: Action) {
        let slot = self.slot;
        match action {
            Action::Menu => self.views.toggle_menu_focus(),
            Action::Open => self.pick(Purpose::Open),
            Action::Library => self.toggle_library(),
            Action::Settings => self.toggle_settings(),
            Action::Quit => self.quit(0),
            Action::Pause => self.emulator.act(|session| match session.debugger_mut() {
                debugger if debugger.is_running() => debugger.pause(),
                debugger => debugger.resume(),
            }),
            Action::NextFrame => self.emulator.job("The machine could not advance", |session| {
                session.debugger_mut().pause();
                session.command("run 1f").map(|_| None)
            }),
            Action::Turbo => self.turbo = !self.turbo,
            // It lasts as long as its key or button is held.
            Action::Rewind => {}
            Action::Reset => self.reset(),
            Action::SaveState => self.emulator.send(Command::SaveSlot(slot)),
            Action::LoadState => self.load_slot(slot, format!("State loaded from slot {slot}")),
            Action::UndoLoad => self.undo_load(),
            Action::NextDisc => self.next_disc(),
            Action::Screenshot => self.screenshot(),
            Action::Record if self.status.gauges.filming => self.emulator.send(Command::StopMovie),
            Action::Record => {
                let folder = self.keepsakes(UserDirs::video_dir, "videos");
                self.emulator.send(Command::StartMovie { folder, border: self.prefs.picture.border });
            }
            Action::FullScreen => self.display.full_screen = !self.display.full_screen,
            Action::Mute => self.prefs.sound.mute = !self.prefs.sound.mute,
            Action::Mouse if self.mouse.captured => self.mouse.captured = false,
            Action::Mouse => self.capture_mouse(),
            Action::Paste => {
                let text = self.clipboard.read().unwrap_or_default();
                self.paste(&text);
            }
            Action::Break => self.tap(Key::BREAK),
            Action::Copy => self.tap(Key::COPY),
            Action::Keypad => {
                self.keyboard.map.laptop_keypad = !self.keyboard.map.laptop_keypad;
                let news = if self.keyboard.map.laptop_keypad {
                    "on: 7 8 9, U I O, J K L and M are its digits"
                } else {
                    "off"
                };
                self.note(format!("Laptop keypad {news}"));
            }
            // From the picture, the hotkey first brings the keyboard back to the panels.
            Action::Debugger if self.debugger_is_open() && !self.keyboard.on_picture => {
                self.views.debugger_open = false;
                self.emulator.act(|session| session.debugger_mut().resume());
            }
            Action::Debugger => {
                self.emulator.act(|session| session.debugger_mut().pause());
                self.enter_debugger();
            }
        }
        self.ctx.request_repaint();
    }

    pub fn enter_debugger(&mut self) {
        // A breakpoint must not take the keyboard from a panel that has it.
        if !self.debugger_is_open() || self.keyboard.on_picture || self.is_covered() {
            self.views.panels.focus_console();
        }
        self.views.debugger_open = true;
        self.views.invited = false;
        self.keyboard.on_picture = false;
    }

    pub fn capture_mouse(&mut self) {
        self.mouse.captured = true;
        self.keyboard.on_picture = true;
        self.views.invited = false;
        self.views.hint_at_freeing_the_mouse();
    }

    /// A folder of ours among the user's pictures or videos, or failing that beside the settings.
    fn keepsakes(&self, usual: fn(&UserDirs) -> Option<&Path>, fallback: &str) -> PathBuf {
        let usual =
            UserDirs::new().and_then(|user| Some(usual(&user).filter(|folder| folder.is_dir())?.join("Syracuse")));
        usual.unwrap_or_else(|| self.profile.folder().join(fallback))
    }

    fn screenshot(&mut self) {
        let Some((frame, _)) = &self.status.frame else { return };
        let folder = self.keepsakes(UserDirs::picture_dir, "screenshots");
        match capture::screenshot(frame, self.prefs.picture.border, &folder, &self.details.title.name) {
            Ok(path) => self.note(format!("Screenshot saved as {}", path.display())),
            Err(error) => self.fail("The screenshot could not be saved", format!("{}: {error}.", folder.display())),
        }
    }

    pub fn take_up(&mut self, offer: Offer) {
        match offer {
            Offer::Start { files, put_back } => self.start_instead(files, put_back),
            Offer::UndoLoad => self.undo_load(),
            Offer::Resume(title) => self.resume(&title),
            Offer::ResumeAnyway(slot) | Offer::GoBack(slot) => {
                self.load_slot(slot, "This is the machine as you left it".to_owned())
            }
        }
    }
}
