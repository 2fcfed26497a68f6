//! Carrying on with a title from where it was closed.

use std::fs;
use std::path::{Path, PathBuf};

use syracuse_timeline::{Medium, State};

use crate::discs_in_state::DiscsInState;
use crate::error::{Error, Result};
use crate::identify::{identify, read_state};
use crate::media::hash_of_file;
use crate::power_on::{DEMO, power_on};
use crate::profile::{Company, MachineSection};
use crate::states::VOLUME;
use crate::{MachineSettings, Message, Options, RomChoice, Session, Start, store};

/// Switches a machine on. One that is to be resumed gets the files, folders and model that it had.
pub(crate) fn open(options: Options) -> Result<Session> {
    let usual = MachineSettings::default();
    let Some(company) = company_of(&options) else { return power_on(options, &usual) };
    let accompanied = accompanied(&options, &company);
    if let Some(session) = resumed(&accompanied, company) {
        return Ok(session);
    }
    // What the user did not ask for must not stand in the way of what they did.
    power_on(accompanied, &usual).or_else(|_| power_on(options, &usual))
}

fn company_of(options: &Options) -> Option<Company> {
    let profile = options.profile.as_ref().filter(|_| options.resume)?;
    match (&options.bare_title, &options.files[..]) {
        (Some(title), _) => profile.company_of_bare(title),
        (None, [file]) => profile.company(file),
        _ => None,
    }
}

/// The options with the files that were open with the title, and the choice of its program.
fn accompanied(options: &Options, company: &Company) -> Options {
    let mut options = options.clone();
    options.files.extend(company.files.iter().filter(|file| identify(file).is_ok()).cloned());
    options.start = match (&options.start, &options.bare_title, company.start.clone()) {
        (_, Some(title), _) if title.hash == DEMO => Start::Demo,
        (_, Some(_), _) => Start::Nothing,
        (Start::Auto, _, Some(start)) if start.is_empty() => Start::Nothing,
        (Start::Auto, _, Some(start)) => Start::Program(start),
        (start, ..) => start.clone(),
    };
    options
}

/// Tries the state on the machine that it was left on, whatever the settings have come to say.
fn resumed(options: &Options, company: Company) -> Option<Session> {
    let (mut as_left, mut machine) = (options.clone(), company.machine.unwrap_or_default().0);
    machine.rom.take_if(|rom| matches!(rom, RomChoice::Path(path) if !path.exists()));
    if options.machine != MachineSettings::default() {
        machine = MachineSettings::default();
    }
    as_left.hostfs = company.folders.into_iter().filter(|folder| folder.is_dir()).collect();
    let others: Vec<_> =
        options.hostfs.iter().filter(|folder| !as_left.hostfs.contains(&store::full(folder))).collect();
    as_left.hostfs.extend(others.into_iter().cloned());
    let mut session = power_on(as_left, &machine).ok().filter(|session| session.own_resume_state.is_some())?;
    session.options.hostfs.clone_from(&options.hostfs);
    Some(session)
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

    /// Carries on from the title's last state, if that is wanted and can be done.
    pub(crate) fn resume(&mut self) {
        let Some(path) = self.options.profile.as_ref().map(|profile| profile.resume_path(&self.title)) else { return };
        if self.options.resume && path.exists() && self.resume_from(&path) {
            self.own_resume_state = hash_of_file(&path).ok();
        } else {
            self.pass_over_last_state();
        }
    }

    /// For a machine that does not follow from the title's last state.
    pub(crate) fn pass_over_last_state(&mut self) {
        let Some(profile) = self.options.profile.as_ref().filter(|_| self.options.keep_resume) else { return };
        match self.keep_unresumed(profile) {
            Ok(slot) => self.unresumed_slot = slot,
            Err(error) => self.media.messages.push(Message::Warning(error.to_string())),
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
        for file in self.software.iter().chain(floppies).filter_map(|file| dunce::canonicalize(file).ok()) {
            let comes_anyway = Some(&file) == self.title.path.as_ref() || self.fellows.contains(&file);
            if file.to_str().is_some() && !comes_anyway && !files.contains(&file) {
                files.push(file);
            }
        }
        let start = match &self.options.start {
            Start::Program(path) => Some(path.clone()),
            Start::Nothing => Some(String::new()),
            Start::Auto | Start::Ask | Start::Demo => None,
        };
        // TOML has no way to hold a path that is not text.
        let as_text = |path: &PathBuf| Some(store::full(path)).filter(|path| path.to_str().is_some());
        let rom = self.rom_info.path.as_ref().map_or(Some(RomChoice::Builtin), |rom| as_text(rom).map(RomChoice::Path));
        let machine = MachineSettings { model: Some(self.machine().config().model), rom, ..Default::default() };
        let folders = self.folders.iter().filter_map(as_text).collect();
        Company { files, start, folders, machine: Some(MachineSection(machine)) }
    }

    /// Keeps what the next start of this title needs: its picture, and its state if it is to be resumed.
    pub(crate) fn keep_for_next_time(&mut self) -> Result<()> {
        let Some(profile) = self.options.profile.clone() else { return Ok(()) };
        if !self.is_worth_remembering() {
            return Ok(());
        }
        let (state, keeps_state) = (self.state(), self.will_be_kept());
        let path = profile.resume_path(&self.title);
        // Another instance may have left a machine there since this one started.
        let follows_on = keeps_state && self.own_resume_state == hash_of_file(&path).ok();
        if self.options.keep_resume && !follows_on {
            self.keep_unresumed(&profile)?;
        }
        if keeps_state {
            let bytes = state.to_bytes();
            store::write_with_folder(&path, &bytes).map_err(|error| Error::writing(&path, &error))?;
            self.own_resume_state = Some(store::sha256(&bytes));
        } else if self.options.keep_resume {
            // The older state knows nothing of the files that this run has saved.
            let _ = fs::remove_file(path);
        }
        let is_floppy = |path: &&PathBuf| self.media.floppies.slots.iter().any(|slot| slot.source == **path);
        let content = self.title.path.as_ref().filter(is_floppy).and_then(|path| hash_of_file(path).ok());
        profile.remember(&self.title, content.as_ref().map_or(&self.content, |hash| &hash[..16]))?;
        profile.set_thumbnail(&self.title, state.thumbnail_png())?;
        if keeps_state {
            profile.set_company(&self.title, self.company())?;
        }
        self.keep_before_load(&profile)
    }
}
