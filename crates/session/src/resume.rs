//! Carrying on with a title from where it was closed.

use std::fs;
use std::path::{Path, PathBuf};

use syracuse_debug::{Medium, State};
use syracuse_machine::Time;

use crate::discs_in_state::DiscsInState;
use crate::error::{Error, Result};
use crate::identify::{identify, read_state};
use crate::media::hash_of_file;
use crate::profile::Company;
use crate::states::VOLUME;
use crate::{MachineSettings, Message, Options, Profile, Session, Slot, Start, store};

/// A run shorter than this was perhaps a slip, and does not push a longer one out of the slot for the last time.
const BRIEF: Time = Time::from_secs(120);

/// For a title that is to be resumed: the options with the files that were open with it, and the choice of its program.
pub(crate) fn with_company(options: &Options) -> Option<Options> {
    let (true, Some(profile), [file]) = (options.resume, &options.profile, &options.files[..]) else { return None };
    let (company, mut options) = (profile.company(file)?, options.clone());
    options.files.extend(company.files.into_iter().filter(|file| identify(file).is_ok()));
    if let (Start::Auto, Some(start)) = (&options.start, company.start) {
        options.start = if start.is_empty() { Start::Nothing } else { Start::Program(start) };
    }
    Some(options)
}

impl Session {
    /// Whether a state's discs are as they are now. It brings its own machine, unless another has been asked for.
    fn can_resume(&mut self, state: &State) -> bool {
        let (ours, mut theirs) = (self.machine().config(), state.config().clone());
        (theirs.unix_time, theirs.turbo_cpu, theirs.sound_filter) = (ours.unix_time, ours.turbo_cpu, ours.sound_filter);
        let is_open = |medium: &Medium| match medium.slot.strip_prefix(VOLUME) {
            Some(name) => {
                self.media.host.volumes.iter().any(|volume| volume.name == name && volume.source.1 == medium.sha256)
            }
            None => !medium.slot.starts_with("ADFS") || self.media.floppies.holds(&medium.sha256),
        };
        let is_rom_given = self.rom_info.path.as_ref().is_some_and(|rom| self.options.files.contains(rom));
        let suits_machine = if self.options.machine == MachineSettings::default() && !is_rom_given {
            ours.hard_discs == theirs.hard_discs
        } else {
            *ours == theirs && store::sha256(self.machine().rom()) == state.rom_sha256()
        };
        let media = &state.labels().media;
        suits_machine
            && media.iter().all(is_open)
            && DiscsInState::from_labels(state.labels())
                .is_ok_and(|discs| discs.are_current(&mut self.media.host, media))
    }

    pub(crate) fn resume(&mut self) {
        let Some(profile) = self.options.profile.clone() else { return };
        let path = profile.resume_path(&self.title);
        if !path.exists() || (self.options.resume && self.resume_from(&path)) {
            return;
        }
        if self.options.keep_resume
            && let Err(error) = self.copy_to_last_time(&profile)
        {
            self.media.messages.push(Message::Warning(error.to_string()));
        }
    }

    /// Keeps within reach a state that will no longer be resumed.
    fn copy_to_last_time(&self, profile: &Profile) -> Result<()> {
        let (path, slot) = (profile.resume_path(&self.title), profile.slot_path(&self.title, Slot::LAST_TIME));
        let Some(state) = self.title.path.as_ref().and_then(|_| fs::read(path).ok()) else { return Ok(()) };
        let time = State::from_bytes(&state).map_or(Time::ZERO, |state| state.time());
        if time < BRIEF && read_state(&slot).is_ok_and(|kept| kept.time() > time) {
            return Ok(());
        }
        store::write_atomically(&slot, &state).map_err(|error| Error::writing(&slot, &error))
    }

    /// Says how it went, and returns whether it did.
    fn resume_from(&mut self, path: &Path) -> bool {
        let resumed = read_state(path).and_then(|state| match self.can_resume(&state) {
            true => self.adopt_state(path, &state).map(|()| true),
            false => Ok(false),
        });
        self.media.messages.push(match &resumed {
            Ok(true) => Message::Info("carrying on from where you left off".into()),
            Ok(false) => Message::Info("starting afresh: the machine or its discs have changed since last time".into()),
            Err(error) => Message::Warning(format!("{error}. Starting afresh")),
        });
        resumed.unwrap_or(false)
    }

    fn company(&self) -> Company {
        let floppies = self.media.floppies.slots.iter().map(|slot| &slot.source);
        let mut files: Vec<PathBuf> = Vec::new();
        for file in self.software.iter().skip(1).chain(floppies).filter_map(|file| file.canonicalize().ok()) {
            if file.to_str().is_some() && Some(&file) != self.title.path.as_ref() && !files.contains(&file) {
                files.push(file);
            }
        }
        let start = match &self.options.start {
            Start::Program(path) => Some(path.clone()),
            Start::Nothing => Some(String::new()),
            Start::Auto | Start::Demo => None,
        };
        Company { files, start }
    }

    /// Keeps what the next start of this title needs: its picture, and its state if it is to be resumed.
    pub(crate) fn keep_for_next_time(&mut self) -> Result<()> {
        let Some(profile) = self.options.profile.clone() else { return Ok(()) };
        let (state, keeps_state) = (self.state(), self.options.keep_resume && !self.has_halted);
        let path = profile.resume_path(&self.title);
        if keeps_state {
            store::write_with_folder(&path, &state.to_bytes()).map_err(|error| Error::writing(&path, &error))?;
        } else if self.options.keep_resume {
            // The older state knows nothing of the files that this run has saved.
            self.copy_to_last_time(&profile)?;
            let _ = fs::remove_file(path);
        }
        if let Some(path) = &self.title.path {
            let is_floppy = self.media.floppies.slots.iter().any(|slot| slot.source == *path);
            let content = is_floppy.then(|| hash_of_file(path).ok()).flatten();
            profile.remember(&self.title, content.as_ref().map_or(&self.content, |hash| &hash[..16]))?;
            profile.set_thumbnail(&self.title, state.thumbnail_png())?;
            if keeps_state {
                profile.set_company(&self.title, self.company())?;
            }
        }
        Ok(())
    }
}
