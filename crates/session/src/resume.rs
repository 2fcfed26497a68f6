//! Carrying on with a title from where it was closed.

use std::fs;
use std::path::{Path, PathBuf};

use syracuse_debug::{Medium, State};

use crate::error::{Error, Result};
use crate::identify::read_state;
use crate::media::hash_of_file;
use crate::profile::Company;
use crate::states::VOLUME;
use crate::{MachineSettings, Message, Options, Session, Slot, Start, store};

/// Adds the files that were open with a title that is to be resumed, and the choice of its program.
pub(crate) fn recall_company(options: &mut Options) {
    let (true, Some(profile), [file]) = (options.resume, &options.profile, &options.files[..]) else { return };
    let Some(company) = profile.company(file) else { return };
    options.files.extend(company.files.into_iter().filter(|file| file.exists()));
    if let (Start::Auto, Some(start)) = (&options.start, company.start) {
        options.start = if start.is_empty() { Start::Nothing } else { Start::Program(start) };
    }
}

impl Session {
    /// Whether a state's discs are as they are now. It brings its own machine, unless another has been asked for.
    fn can_resume(&self, state: &State) -> bool {
        let (ours, mut theirs) = (self.machine().config(), state.config().clone());
        (theirs.unix_time, theirs.turbo_cpu, theirs.sound_filter) = (ours.unix_time, ours.turbo_cpu, ours.sound_filter);
        let is_current = |medium: &Medium| match medium.slot.strip_prefix(VOLUME) {
            Some(name) => {
                self.media.host.volumes.iter().any(|volume| volume.name == name && volume.source.1 == medium.sha256)
            }
            None => {
                self.media.floppies.holds(&medium.sha256)
                    || self.media.host.hard_discs.iter().any(|disc| disc.stamp() == medium.sha256)
            }
        };
        let suits_machine = if self.options.machine == MachineSettings::default() {
            ours.hard_discs == theirs.hard_discs
        } else {
            *ours == theirs && store::sha256(self.machine().rom()) == state.rom_sha256()
        };
        suits_machine && state.labels().media.iter().all(is_current)
    }

    pub(crate) fn resume(&mut self) {
        let Some(profile) = self.options.profile.clone() else { return };
        let path = profile.resume_path(&self.title);
        if !path.exists() || (self.options.resume && self.resume_from(&path)) {
            return;
        }
        // This run's end will replace the state, so a slip of the mouse must not be the end of it.
        if self.options.keep_resume && self.title.path.is_some() {
            let slot = profile.slot_path(&self.title, Slot::LAST_TIME);
            if let Err(error) = fs::read(&path).and_then(|state| store::write_atomically(&slot, &state)) {
                self.media.messages.push(Message::Warning(Error::writing(&slot, &error).to_string()));
            }
        }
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
        if keeps_state {
            let path = profile.resume_path(&self.title);
            store::write_with_folder(&path, &state.to_bytes()).map_err(|error| Error::writing(&path, &error))?;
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
