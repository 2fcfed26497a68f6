//! What each file dialog asks for, and what is done with the answer.

use std::path::PathBuf;

use syracuse_session::SerialPort;

use super::App;
use super::discs::NOT_INSERTED;
use crate::window::debugger::DebuggerFile;
use crate::window::emulator::NOT_SAVED;
use crate::window::host::file_dialog::{FileFilter, Want};
use crate::window::remark::Remark;
use crate::window::ui::NewDisc;

/// What a file is being asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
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
    Debugger(DebuggerFile),
}

impl App {
    pub fn pick(&mut self, purpose: Purpose) {
        let (title, want) = match purpose {
            Purpose::Open => ("Open a disc, archive, program or ROM", Want::Files(FileFilter::SOFTWARE)),
            Purpose::OpenFolder => ("Open an application or a folder", Want::Folder),
            Purpose::Insert(_) => ("Insert a floppy disc", Want::File(FileFilter::FLOPPIES)),
            Purpose::AttachHardDisc => ("Attach a hard disc", Want::File(FileFilter::HARD_DISCS)),
            Purpose::NewDisc(kind) if kind.is_floppy() => {
                ("New floppy", Want::NewFile(FileFilter::FLOPPIES, "Blank.adf"))
            }
            Purpose::NewDisc(_) => ("New hard disc", Want::NewFile(FileFilter::HARD_DISCS, "HardDisc.hdf")),
            Purpose::InstallRom => ("Choose a ROM", Want::File(FileFilter::ROMS)),
            Purpose::InstallRomFolder => ("Choose a folder of ROM chips", Want::Folder),
            Purpose::HostFolder | Purpose::AnotherHostFolder => ("Share a folder with the machine", Want::Folder),
            Purpose::Library => ("Choose the library's folder", Want::Folder),
            Purpose::SaveState => ("Save the state", Want::NewFile(FileFilter::STATES, "Saved.systate")),
            Purpose::LoadState => ("Load a state or a recording", Want::File(FileFilter::STATES)),
            Purpose::RecordInput => ("Record input", Want::NewFile(FileFilter::STATES, "Recording.systate")),
            Purpose::RescueChanges => ("Save the changed discs in a folder", Want::Folder),
            Purpose::Printer => ("Print to a file", Want::NewFile(FileFilter::TEXT, "Printer.txt")),
            Purpose::Serial => ("Send the serial port to a file", Want::NewFile(FileFilter::TEXT, "Serial.txt")),
            Purpose::Debugger(DebuggerFile::Symbols) => ("Load a listing or symbols", Want::File(FileFilter::SYMBOLS)),
            Purpose::Debugger(DebuggerFile::Records) => ("Load a description", Want::File(FileFilter::DESCRIPTIONS)),
        };
        // A field behind the dialog must not get what is typed in it.
        self.ctx.memory_mut(egui::Memory::stop_text_input);
        self.file_dialog.ask(purpose, title, want, &self.ctx);
    }

    /// Acts on a file dialog's answer, which has no files if it was cancelled.
    pub fn picked(&mut self, purpose: Purpose, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else {
            // The question that led to the dialog has not been answered.
            return self.views.rom_question.take().into_iter().for_each(|question| self.ask_for_rom(question));
        };
        match purpose {
            Purpose::Open | Purpose::OpenFolder => self.open_files(paths),
            Purpose::Insert(drive) => {
                self.emulator.job(NOT_INSERTED, move |session| session.insert_file(drive, &path).map(|()| None));
            }
            Purpose::AttachHardDisc => self.restart_with(|options| options.files.push(path)),
            Purpose::NewDisc(kind) => match kind.create(&path) {
                Ok(()) if kind.is_floppy() => self.picked(Purpose::Insert(0), paths),
                Ok(()) => self.note(format!("Made {}. Attach it from the Discs menu.", path.display())),
                Err(error) => self.fail("The disc could not be made", error.to_string()),
            },
            Purpose::InstallRom | Purpose::InstallRomFolder => self.install_chosen_rom(path),
            Purpose::HostFolder => self.views.settings.machine.hostfs = Some(path),
            Purpose::AnotherHostFolder if self.views.settings.folders.contains(&path) => {}
            Purpose::AnotherHostFolder => self.views.settings.folders.push(path),
            Purpose::Printer => self.views.settings.printer = Some(path),
            Purpose::Serial => self.views.settings.serial = Some(SerialPort::File(path)),
            Purpose::Library => self.prefs.app.library = Some(path),
            Purpose::SaveState => self.emulator.job(NOT_SAVED, move |session| {
                session.save_state(&path)?;
                Ok(Some(Remark::done(format!("State saved as {}", path.display()))))
            }),
            Purpose::LoadState => self.load_state(path),
            Purpose::RecordInput => self
                .emulator
                .job("The recording could not be started", move |session| session.record_input(&path).map(|()| None)),
            Purpose::RescueChanges => self.emulator.job("The changes could not be saved there", move |session| {
                session.save_changes_in(&path)?;
                Ok(Some(Remark::done(format!("The changes are saved in {}", path.display()))))
            }),
            Purpose::Debugger(file) => self.views.panels.load(file, &path),
        }
    }
}
