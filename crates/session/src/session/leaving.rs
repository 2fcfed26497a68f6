//! Leaving a title so that it can be carried on with.

use std::fs;
use std::path::PathBuf;

use super::Session;
use crate::report::{Error, Message, Result};
use crate::settings::{MachineSection, MachineSettings, ResumeSetup, RomChoice, Start};
use crate::states::keep_unresumed;
use crate::store::{self, hash_of_file};

impl Session {
    /// For a machine that does not follow from the title's last state.
    pub(super) fn pass_over_last_state(&mut self) {
        let Some(profile) = self.options.profile.as_ref().filter(|_| self.options.keep_resume) else { return };
        match keep_unresumed(profile, &self.title) {
            Ok(slot) => self.unresumed_slot = slot,
            Err(error) => self.discs.messages.push(Message::Warning(error.to_string())),
        }
    }

    /// If the title had a last state and did not carry on from it, the slot from which it can be loaded.
    pub fn unresumed_slot(&self) -> Option<u8> {
        self.unresumed_slot
    }

    /// Whether leaving the machine now would keep a state to resume from. The demo or the desktop that came up by itself
    /// must not take the place of one that was worked on.
    pub fn will_be_kept(&self) -> bool {
        self.options.profile.is_some() && self.options.keep_resume && !self.has_halted && self.is_worth_remembering()
    }

    fn is_worth_remembering(&self) -> bool {
        self.title.path.is_some() || (self.options.keep_resume && self.timeline.has_been_used())
    }

    fn resume_setup(&self) -> ResumeSetup {
        let floppies = self.discs.floppies.slots.iter().map(|slot| &slot.source);
        let mut files: Vec<PathBuf> = Vec::new();
        for file in self.software.files.iter().chain(floppies).filter_map(|file| dunce::canonicalize(file).ok()) {
            let comes_anyway = Some(&file) == self.title.path.as_ref() || self.software.rest_of_set.contains(&file);
            if file.to_str().is_some() && !comes_anyway && !files.contains(&file) {
                files.push(file);
            }
        }
        let start = match &self.options.start {
            Start::Program(path) => Some(path.clone()),
            Start::Nothing => Some(String::new()),
            Start::Desktop => Some(ResumeSetup::DESKTOP.to_owned()),
            Start::Auto | Start::Ask | Start::Demo => None,
        };
        // TOML has no way to hold a path that is not text.
        let as_text = |path: &PathBuf| Some(store::full(path)).filter(|path| path.to_str().is_some());
        let rom = self.rom_info.path.as_ref().map_or(Some(RomChoice::Builtin), |rom| as_text(rom).map(RomChoice::Path));
        let machine = MachineSettings { model: Some(self.machine().config().model), rom, ..Default::default() };
        let folders = self.folders.iter().filter_map(as_text).collect();
        ResumeSetup { files, start, folders, machine: Some(MachineSection(machine)) }
    }

    /// Keeps what the next start of this title needs: its picture, and its state if it is to be resumed.
    pub(super) fn keep_for_next_time(&mut self) -> Result<()> {
        let Some(profile) = self.options.profile.clone() else { return Ok(()) };
        if !self.is_worth_remembering() {
            return Ok(());
        }
        let (state, keeps_state) = (self.state(), self.will_be_kept());
        let path = profile.resume_path(&self.title);
        // Another instance may have left a machine there since this one started.
        let follows_on = keeps_state && self.own_resume_state == hash_of_file(&path).ok();
        if self.options.keep_resume && !follows_on {
            keep_unresumed(&profile, &self.title)?;
        }
        if keeps_state {
            let bytes = state.to_bytes();
            store::write_with_folder(&path, &bytes).map_err(|error| Error::writing(&path, &error))?;
            self.own_resume_state = Some(store::sha256(&bytes));
        } else if self.options.keep_resume {
            // The older state knows nothing of the files that this run has saved.
            let _ = fs::remove_file(path);
        }
        let is_floppy = |path: &&PathBuf| self.discs.floppies.slots.iter().any(|slot| slot.source == **path);
        let content = self.title.path.as_ref().filter(is_floppy).and_then(|path| hash_of_file(path).ok());
        profile.remember(&self.title, content.as_ref().map_or(&self.software.content_hash, |hash| &hash[..16]))?;
        profile.set_thumbnail(&self.title, state.thumbnail_png())?;
        if keeps_state {
            profile.set_resume_setup(&self.title, self.resume_setup())?;
        }
        self.keep_before_load(&profile)
    }
}
