//! Putting a machine with the new build in the old one's place.
//!
//! The machine and its discs are made afresh. All else stays, as it does when a state is loaded: the debugger with its
//! breakpoints and the files that it is writing, the ports, and any client that is attached.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use syracuse_media::names;
use syracuse_timeline::State;

use super::Session;
use crate::open::{self, Built};
use crate::rebuild::{Followed, Role};
use crate::report::{Message, Result, shown};
use crate::settings::{Options, RomChoice, RomInfo};
use crate::store::{full, hash_of_file, leaf};

fn is_state(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && State::is_state(&start)
}

/// Starts to follow the files that are about to be opened, each with its `.inf` file or the program that that describes.
pub(super) fn follow(files: &[PathBuf]) -> Followed {
    let mut followed = Followed::default();
    for path in files.iter().filter(|path| path.is_file() && !is_state(path)) {
        let name = leaf(path);
        let partner = names::inf_subject(&name).map_or_else(|| format!("{name}.inf"), str::to_owned);
        followed.add(path, Role::Program);
        followed.add(&path.with_file_name(partner), Role::Program);
    }
    followed
}

impl Session {
    /// After an error, all is as it was.
    pub(super) fn start_new_build(&mut self) -> Result<()> {
        let state = self.options.files.iter().find(|file| is_state(file)).cloned();
        if let Some(state) = state.as_ref().filter(|_| self.software.files.is_empty()) {
            // It is all that there is to start from.
            self.read_symbols_again()?;
            self.reloading.followed.accept(Role::Symbols);
            self.load_state(state)?;
            self.reloading.count += 1;
            return Ok(());
        }
        self.finish_disc_change();
        self.write_back(true);
        self.rescue()?;

        let options = self.options_for_new_build(state.is_some());
        let mut followed = follow(&options.files);
        self.debugger.loaded_files().iter().for_each(|path| followed.add(path, Role::Symbols));
        self.discs.locked_files().for_each(|file| file.unlock());
        let result = open::open(&options).and_then(|built| {
            self.read_symbols_again()?;
            self.change_machine(built, followed);
            Ok(())
        });
        self.discs.locked_files().for_each(|file| _ = file.lock());
        result
    }

    fn options_for_new_build(&mut self, began_from_state: bool) -> Options {
        let mut options = Options { hostfs: self.folders.clone(), resume: false, ..self.options.clone() };
        let changes = self.reloading.followed.changes(&self.discs, true);
        let mut title = self.title.clone();
        for (file, given) in options.files.iter_mut().zip(&self.reloading.given_files) {
            // The copy that a hard disc has gone on with is of the old build.
            if file != given && changes.iter().any(|change| change.path == *given && change.differs) {
                title.path = title.path.map(|path| if path == *file { full(given) } else { path });
                file.clone_from(given);
            }
        }
        if began_from_state {
            options.files.retain(|file| !is_state(file));
            let found = self.software.files.iter().filter(|file| !self.options.files.contains(file));
            options.files.extend(found.filter(|file| file.is_file()).cloned());
            options.machine.model = Some(self.machine().config().model);
            options.machine.rom = Some(self.rom_info.path.clone().map_or(RomChoice::Builtin, RomChoice::Path));
        }
        // It stays the same title, with its settings and slots, whatever its contents now are.
        options.bare_title = Some(title);
        options
    }

    fn change_machine(&mut self, built: Built, followed: Followed) {
        let Built { options, system, mut discs, title, mut software, program_code, started, .. } = built;
        if let Some(name) = self.timeline.recording_name() {
            let text = format!("the recording {} ends here, with the old build", shown(name.as_ref()));
            self.discs.messages.push(Message::Info(text));
        }
        let inserted = self.discs.floppies.inserted_besides(&discs.floppies, self.timeline.machine());
        let were_in_use = self.discs.host.files_in_use.paths();
        let mut machine = system.timeline.machine().clone();
        discs.take_over(&mut self.discs, &mut machine);
        self.discs = discs;

        self.timeline.replace_machine(machine);
        self.jumps = self.timeline.jumps();
        self.rom_info = RomInfo::of(system.rom.as_ref());
        self.rom = system.rom;
        self.cmos = system.cmos_file;
        self.has_halted = false;
        self.clock = Default::default();
        self.debugger.start_again(&self.timeline);
        self.restart_console();

        // The recent list knows a title again by its file's contents. A hard disc has too many, and is known by its place.
        let file = title.path.as_ref().filter(|path| path.is_file() && !self.discs.hard_disc_files.contains(path));
        let hash = file.and_then(|path| hash_of_file(path).ok());
        software.content_hash = hash.map_or_else(|| self.software.content_hash.clone(), |hash| hash[..16].to_owned());
        self.software = software;
        self.title = title;
        self.options.files = options.files;
        self.options.machine = options.machine;

        for (drive, path) in inserted {
            if self.machine().board().floppy(drive).is_none()
                && let Err(error) = self.insert_file(drive, &path)
            {
                self.warn(error.to_string());
            }
        }
        self.meet_program(followed, started, program_code);
        // A file that is missing from a half-made build is never read, but its return is the next change.
        were_in_use.into_iter().for_each(|path| self.discs.host.files_in_use.note_read(path));
        self.reloading.count += 1;
    }
}
