//! What the menus, the hotkeys and the file dialog do.

use std::path::{Path, PathBuf};

use directories::UserDirs;
use syracuse_machine::{Input, Key};
use syracuse_session::{SerialPort, Session};

use super::App;
use crate::window::capture;
use crate::window::emulator::Command;
use crate::window::file_dialog::Want;
use crate::window::input::hotkeys::Action;
use crate::window::ui::NewDisc;

/// Typing runs at a dozen characters a second, so more than this is surely a mistake.
const MAX_PASTE: usize = 20_000;
const SHORT_PASTE: usize = 40;

/// What a file is being asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::window) enum Purpose {
    Open,
    OpenFolder,
    Insert(u8),
    AttachHardDisc,
    NewDisc(NewDisc),
    InstallRom,
    InstallRomFolder,
    HostFolder,
    AnotherHostFolder,
    Library,
    SaveState,
    LoadState,
    RecordInput,
    RescueChanges,
    Printer,
    Serial,
}

impl App {
    pub(in crate::window) fn perform(&mut self, action: Action) {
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
            Action::NextFrame => self.emulator.job(|session| {
                session.debugger_mut().pause();
                session.command("run 1f").map(|_| None)
            }),
            Action::Turbo => self.turbo = !self.turbo,
            // It lasts as long as its key or button is held.
            Action::Rewind => {}
            Action::Reset => self.emulator.act(|session| {
                session.debugger_mut().stop_typing();
                session.input(Input::Reset);
                session.debugger_mut().resume();
            }),
            Action::SaveState => self.emulator.send(Command::SaveSlot(slot)),
            Action::LoadState => self.emulator.job(move |session| {
                if session.slots().iter().all(|saved| saved.number != slot) {
                    return Ok(Some(format!("Slot {slot} is empty")));
                }
                session.load_slot(slot).map(|()| Some(format!("State loaded from slot {slot}")))
            }),
            Action::NextDisc => self.emulator.job(insert_next_disc),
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
            Action::Paste => self.paste(),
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

    pub(in crate::window) fn enter_debugger(&mut self) {
        (self.views.debugger_open, self.views.invited, self.keyboard.on_picture) = (true, false, false);
    }

    pub(in crate::window) fn capture_mouse(&mut self) {
        (self.mouse.captured, self.keyboard.on_picture, self.views.invited) = (true, true, false);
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
            Err(error) => self.fail(format!("A screenshot cannot be saved in {}: {error}.", folder.display())),
        }
    }

    fn paste(&mut self) {
        let text = typeable(&self.clipboard.read().unwrap_or_default());
        match text.chars().count() {
            0 => self.note("The clipboard holds no text that can be typed".to_owned()),
            length if length > MAX_PASTE => {
                self.warn(format!(
                    "{length} characters are too many to type. Put the text in a host folder as a file."
                ));
            }
            length => self.emulator.job(move |session| {
                session.debugger_mut().type_text(&text)?;
                Ok((length > SHORT_PASTE).then(|| format!("Typing {length} characters. Escape stops it")))
            }),
        }
    }

    pub(in crate::window) fn pick(&mut self, purpose: Purpose) {
        let (title, want) = match purpose {
            Purpose::Open => ("Open a disc, archive, program or ROM", Want::Files),
            Purpose::OpenFolder => ("Open an application or a folder", Want::Folder),
            Purpose::Insert(_) => ("Insert a floppy disc", Want::File),
            Purpose::AttachHardDisc => ("Attach a hard disc", Want::File),
            Purpose::NewDisc(kind) => ("New disc", Want::NewFile(kind.file_name())),
            Purpose::InstallRom => ("Choose an Acorn ROM", Want::File),
            Purpose::InstallRomFolder => ("Choose a folder of ROM chips", Want::Folder),
            Purpose::HostFolder | Purpose::AnotherHostFolder => ("Share a folder with the machine", Want::Folder),
            Purpose::Library => ("Choose the library's folder", Want::Folder),
            Purpose::SaveState => ("Save the state", Want::NewFile("Saved.systate")),
            Purpose::LoadState => ("Load a state or a recording", Want::File),
            Purpose::RecordInput => ("Record input", Want::NewFile("Recording.systate")),
            Purpose::RescueChanges => ("Save the changed discs in a folder", Want::Folder),
            Purpose::Printer => ("Print to a file", Want::NewFile("Printer.txt")),
            Purpose::Serial => ("Send the serial port to a file", Want::NewFile("Serial.txt")),
        };
        self.file_dialog.ask(purpose, title, want, &self.ctx);
    }

    pub(in crate::window) fn picked(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open | Purpose::OpenFolder => self.open_files(vec![path]),
            Purpose::Insert(drive) => {
                self.emulator.job(move |session| session.insert_file(drive, &path).map(|()| None))
            }
            Purpose::AttachHardDisc => self.restart_with(|options| options.files.push(path)),
            Purpose::NewDisc(kind) => match kind.create(&path) {
                Ok(()) if kind.is_floppy() => self.picked(Purpose::Insert(0), path),
                Ok(()) => self.note(format!("Made {}. Attach it from the Discs menu.", path.display())),
                Err(error) => self.fail(error.to_string()),
            },
            Purpose::InstallRom | Purpose::InstallRomFolder => self.install_chosen_rom(path),
            Purpose::HostFolder => self.views.settings.machine.hostfs = Some(path),
            Purpose::AnotherHostFolder if self.views.settings.folders.contains(&path) => {}
            Purpose::AnotherHostFolder => self.views.settings.folders.push(path),
            Purpose::Printer => self.views.settings.printer = Some(path),
            Purpose::Serial => self.views.settings.serial = Some(SerialPort::File(path)),
            Purpose::Library => self.prefs.app.library = Some(path),
            Purpose::SaveState => self.emulator.job(move |session| {
                session.save_state(&path).map(|()| Some(format!("State saved as {}", path.display())))
            }),
            Purpose::LoadState => self.emulator.job(move |session| session.load_state(&path).map(|()| None)),
            Purpose::RecordInput => self.emulator.job(move |session| session.record_input(&path).map(|()| None)),
            Purpose::RescueChanges => self.emulator.job(move |session| {
                session.save_changes_in(&path).map(|_| Some(format!("The changes are saved in {}", path.display())))
            }),
        }
    }
}

fn insert_next_disc(session: &mut Session) -> Result<Option<String>, syracuse_session::Error> {
    let discs = session.discs();
    let after = discs.iter().position(|disc| disc.drive == Some(0)).map_or(0, |at| at + 1);
    let next = (after..discs.len()).chain(0..after).find(|&index| discs[index].drive != Some(0));
    let Some(next) = next else { return Ok(Some("There is no other disc. Open or drop a set together.".to_owned())) };
    session.insert(0, next).map(|()| Some(format!("{} is in drive 0", discs[next].name)))
}

/// Text as a word processor leaves it, made fit for the Archimedes's keyboard.
fn typeable(text: &str) -> String {
    let plain = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        '\u{A0}' => ' ',
        other => other,
    };
    let is_typeable = |&character: &char| {
        Key::for_char(character).is_some() && (!character.is_control() || "\n\r\t".contains(character))
    };
    text.replace("\r\n", "\n").chars().map(plain).filter(is_typeable).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn pasted_text_loses_only_what_has_no_key() {
        assert_eq!(super::typeable("PRINT “£1”\r\n\u{1b}日x"), "PRINT \"£1\"\nx");
    }
}
