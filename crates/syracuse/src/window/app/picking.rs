//! Asking for a file, and what is done with the answer.

use std::path::{Path, PathBuf};

use syracuse_media::adfs::Format;
use syracuse_session::SerialPort;

use super::App;
use crate::window::ui::common::purpose::FilePurpose;

impl App {
    pub(super) fn pick(&mut self, purpose: FilePurpose) {
        let (title, want) = purpose.question();
        // A field behind the dialog must not get what is typed in it.
        self.ctx.memory_mut(egui::Memory::stop_text_input);
        self.file_dialog.ask(purpose, title, want, &self.ctx);
    }

    /// Acts on a file dialog's answer, which has no files if it was cancelled.
    pub(super) fn picked(&mut self, purpose: FilePurpose, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else {
            // The question that led to the dialog has not been answered.
            if let Some(question) = self.next_machine.rom_question.take() {
                self.ask_for_rom(question);
            }
            return;
        };
        let draft = &mut self.views.settings.draft;
        match purpose {
            FilePurpose::Open | FilePurpose::OpenFolder => self.open_files(paths),
            FilePurpose::Insert(drive) => self.emulator.insert_file(drive, path),
            FilePurpose::AttachHardDisc => self.restart_with(|options| options.files.push(path)),
            FilePurpose::NewDisc(format) => self.create_disc(path, format),
            FilePurpose::InstallRom | FilePurpose::InstallRomFolder => self.install_chosen_rom(path),
            FilePurpose::HostFolder => draft.machine.hostfs = Some(path),
            FilePurpose::AnotherHostFolder => draft.add_folder(path),
            FilePurpose::Printer => draft.printer = Some(path),
            FilePurpose::Serial => draft.serial = Some(SerialPort::File(path)),
            FilePurpose::Library => self.prefs.app.library = Some(path),
            FilePurpose::SaveState => self.emulator.save_state(path),
            FilePurpose::LoadState => {
                self.views.invited = false;
                self.emulator.load_state(path);
            }
            FilePurpose::RecordInput => self.emulator.record_input(path),
            FilePurpose::RescueChanges => self.emulator.save_changes_in(path),
            FilePurpose::Debugger(file) => self.debugger.panels.load(file, &path),
        }
    }

    fn create_disc(&mut self, path: PathBuf, format: Format) {
        match syracuse_session::create_disc(&path, format, &disc_name(&path)) {
            Ok(()) if format.is_floppy() => self.emulator.insert_file(0, path),
            Ok(()) => self.note(format!("Made {}. Attach it from the Discs menu.", path.display())),
            Err(error) => self.fail("The disc could not be made", error.to_string()),
        }
    }
}

/// A name that ADFS allows, of two to ten characters, after that of the image's file.
fn disc_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem.chars().filter(char::is_ascii_alphanumeric).take(10).collect();
    if name.len() < 2 { "Disc".to_owned() } else { name }
}
