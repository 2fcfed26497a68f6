//! Starting a session, and starting it again with other files.

use std::cell::RefCell;
use std::time::Instant;

use syracuse_debug::Debugger;

use super::Session;
use super::clock::Clock;
use super::keyboard_use::KeyboardUse;
use super::new_build::follow;
use crate::open;
use crate::open::{Built, System};
use crate::output::Ports;
use crate::rebuild::Followed;
use crate::report::{Message, Result};
use crate::settings::{Options, RomInfo};
use crate::store::hash_of_file;

impl Session {
    /// Opens the files and switches the machine on, paused.
    pub fn open(options: Options) -> Result<Self> {
        let followed = follow(&options.files);
        let built = open::open(&options)?;
        let is_resumed = built.is_resumed;
        let mut session = Self::assemble(built, followed)?;
        // The folders that a resumed machine has brought with it must not pass to the next.
        session.options.hostfs = options.hostfs;
        let Some(profile) = options.profile else { return Ok(session) };
        if is_resumed {
            session.own_resume_state = hash_of_file(&profile.resume_path(&session.title)).ok();
        } else {
            session.pass_over_last_state();
        }
        // A bare machine joins the list only when it is left with something done on it.
        if session.title.path.is_some()
            && let Err(error) = profile.remember(&session.title, &session.software.content_hash)
        {
            session.discs.messages.push(Message::Warning(error.to_string()));
        }
        Ok(session)
    }

    fn assemble(built: Built, followed: Followed) -> Result<Self> {
        let Built {
            options,
            system: System { timeline, rom, cmos_file },
            mut discs,
            title,
            software,
            program_code,
            started,
            ..
        } = built;
        let ports = Ports::open(&options, &mut discs)?;
        let mut session = Self {
            rom_info: RomInfo::of(rom.as_ref()),
            jumps: timeline.jumps(),
            folders: options.hostfs.clone(),
            has_halted: false,
            own_resume_state: None,
            unresumed_slot: None,
            before_load: None,
            clock: Clock::default(),
            keyboard_use: KeyboardUse::default(),
            known_slots: RefCell::default(),
            is_closed: false,
            gdb: None,
            adapter: Default::default(),
            console: Default::default(),
            reloading: Default::default(),
            cmos: cmos_file,
            cmos_checked: Instant::now(),
            cmos_has_changed: false,
            options,
            timeline,
            debugger: Debugger::default(),
            discs,
            rom,
            title,
            software,
            ports,
        };
        session.meet_program(followed, started, program_code);
        Ok(session)
    }

    /// Closes this session and becomes another, which may use the same files. After an error this one carries on.
    pub fn reopen(&mut self, options: Options) -> Result<()> {
        self.finish_disc_change();
        self.write_back(true);
        self.rescue()?;
        let kept = self.keep_for_next_time();
        self.discs.locked_files().for_each(|file| file.unlock());
        match Self::open(options) {
            Ok(mut next) => {
                let finished = self.finish_output_files();
                let faults = [kept, finished].into_iter().filter_map(Result::err);
                next.discs.messages.extend(faults.map(|error| Message::Warning(error.to_string())));
                next.discs.messages.splice(..0, self.take_messages());
                next.gdb = self.gdb.take();
                next.adapter = std::mem::take(&mut self.adapter);
                self.is_closed = true;
                *self = next;
                Ok(())
            }
            Err(error) => {
                self.discs.locked_files().for_each(|file| _ = file.lock());
                Err(error)
            }
        }
    }
}
