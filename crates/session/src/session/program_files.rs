//! Finding the started program on the host, and keeping the debugger's symbols in step with it.

use std::path::Path;

use syracuse_media::names;

use super::Session;
use crate::open::StartedFile;
use crate::rebuild::{Followed, ProgramFile, Role, Settling};
use crate::report::{Message, Result};
use crate::store::leaf;

impl Session {
    /// Whether the machine starts a program by itself.
    pub fn has_program(&self) -> bool {
        self.reloading.started.is_some()
    }

    /// Where that program is entered, if it is machine code with an address of its own.
    pub fn entry_address(&self) -> Option<u32> {
        self.reloading.started.as_ref()?.entry
    }

    /// For a machine that has just been put together from the files that `followed` knows.
    pub(super) fn meet_program(&mut self, followed: Followed, started: Option<StartedFile>, code: Option<Vec<u8>>) {
        self.reloading.given_files.clone_from(&self.options.files);
        self.reloading.followed = followed;
        self.reloading.settling = Settling::default();
        let others = self.software.files.iter().chain(&self.software.rest_of_set).filter(|file| file.is_file());
        others.for_each(|file| self.reloading.followed.add(file, Role::Program));

        self.debugger.expect_program(code.as_deref().unwrap_or_default());
        let program = ProgramFile { code, ..self.find_program(started.as_ref()) };
        self.reloading.started = started;
        // Looking for a program has read files that the machine may never want.
        self.discs.host.files_in_use.keep_only(|path| Some(path) == program.path.as_deref());
        program.places_for_symbols().iter().for_each(|place| self.reloading.followed.add(place, Role::Symbols));
        self.reloading.companions.program = program;
        self.pick_up_symbols();
    }

    fn find_program(&mut self, started: Option<&StartedFile>) -> ProgramFile {
        let Some(StartedFile { volume, path, source, is_listing, .. }) = started else {
            return ProgramFile { holder: self.software.files.first().cloned(), ..ProgramFile::default() };
        };
        let mut program = ProgramFile { is_listing: *is_listing, ..ProgramFile::default() };
        if let Some(file) = volume.and_then(|volume| self.discs.host.real_path(volume, path)) {
            self.discs.host.files_in_use.note_read(file.clone());
            self.reloading.followed.set_program_in_folder(file.clone());
            program.holder = file.parent().filter(|folder| leaf(folder).starts_with('!')).map(Path::to_owned);
            program.path = Some(file);
        } else if matches!(&path[..], [name] if *name == names::from_host(&leaf(source)).0) {
            program.path = Some(source.clone());
        } else if self.software.files.contains(source) {
            program.holder = Some(source.clone());
        }
        program
    }

    pub(super) fn pick_up_symbols(&mut self) {
        let files = self.user_files();
        let mut messages = self.reloading.companions.pick_up(&mut self.debugger, &files);
        self.debugger.follow_symbols(self.timeline.machine());
        // A command says nothing of its own when all is well.
        messages.retain(|message| !self.options.console || !matches!(message, Message::Info(_)));
        self.discs.messages.append(&mut messages);
    }

    pub(super) fn read_symbols_again(&mut self) -> Result<()> {
        let files = self.user_files();
        self.reloading.companions.forget_missing(&mut self.debugger);
        Ok(self.debugger.read_symbols_again(&files)?)
    }

    pub(super) fn follow_loaded_symbols(&mut self) {
        for path in self.debugger.loaded_files() {
            if !self.reloading.followed.has(&path) {
                let files = self.user_files();
                self.reloading.followed.add(&path, Role::Symbols);
                self.discs.messages.extend(self.reloading.companions.note_loaded(&files, &path));
            }
        }
    }
}
