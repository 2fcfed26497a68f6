//! Save states as the user meets them: files and slots, with the ROM and media that each one names.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use syracuse_debug::{Files, Output};
use syracuse_timeline::{Labels, Medium, State};

use crate::cmos::CmosFile;
use crate::discs_in_state::DiscsInState;
use crate::error::{Error, Result};
use crate::files::Writer;
use crate::hard_disc::Moment;
use crate::identify::read_state;
use crate::media::{Media, hash_of_file};
use crate::power_on::template;
use crate::profile::decode_thumbnail;
use crate::rom::{self, AcornRom};
use crate::{Message, Options, Picture, Profile, RomChoice, RomInfo, Session, store};

/// A slot that holds a state.
#[derive(Clone, Debug)]
pub struct Slot {
    pub number: u8,
    pub saved: SystemTime,
    pub thumbnail: Option<Picture>,
}

impl Slot {
    /// The slots that take machines which were left and then not resumed. The user's own are 1 to 9.
    pub const EARLIER: [u8; 8] = [0, 10, 11, 12, 13, 14, 15, 16];
    /// Those that take short tries between two loads, which would soon push every other machine out.
    pub const TRIES: [u8; 3] = [17, 18, 19];

    /// Whether it holds a machine that was left, and not one that the user saved.
    pub fn was_left(&self) -> bool {
        Self::EARLIER.contains(&self.number) || Self::TRIES.contains(&self.number)
    }
}

pub(crate) const VOLUME: &str = "HostFS::";

pub(crate) fn hard_disc_slot(index: usize) -> String {
    format!("hard disc {index}")
}

pub(crate) fn names_medium(state: &State, sha256: &str) -> bool {
    state.labels().media.iter().any(|medium| medium.sha256 == sha256)
}

/// The archives that a state names and that were not given, if they lie beside it or have been opened before.
/// Folders are never looked for: a state must not hand a guest anything that its user did not.
pub(crate) fn find_archives(options: &Options, media: &Media, path: &Path, state: &State) -> Vec<PathBuf> {
    let is_missing = |medium: &&Medium| {
        medium.slot.starts_with(VOLUME) && media.host.volumes.iter().all(|volume| volume.source.1 != medium.sha256)
    };
    let find = |medium: &Medium| {
        let beside = Path::new(&medium.name).file_name().map(|name| store::folder_of(path).join(name));
        let recent = options.profile.iter().flat_map(Profile::recent).map(|recent| recent.title);
        let recent = recent.filter(|title| medium.sha256.starts_with(&title.hash)).filter_map(|title| title.path);
        beside
            .into_iter()
            .chain(recent)
            .find(|path| path.is_file() && hash_of_file(path).is_ok_and(|hash| hash == medium.sha256))
    };
    state.labels().media.iter().filter(is_missing).filter(|medium| !medium.sha256.is_empty()).filter_map(find).collect()
}

/// The ROM that a state ran on: `None` for the built-in one, which it carries.
pub(crate) fn find_rom(
    options: &Options,
    current: Option<AcornRom>,
    state: &State,
) -> Result<Option<AcornRom>, String> {
    if state.rom().is_some() {
        return Ok(None);
    }
    let given = match &options.machine.rom {
        Some(RomChoice::Path(path)) => Some(path.clone()),
        _ => None,
    };
    let installed = options.profile.iter().flat_map(Profile::roms).filter_map(|rom| rom.path);
    let others = given.into_iter().chain(installed).filter_map(|path| rom::load(&path).ok());
    let found = current.into_iter().chain(others).find(|rom| store::sha256(&rom.bytes) == state.rom_sha256());
    found.map(Some).ok_or_else(|| {
        let (name, hash) = (&state.labels().rom_name, state.rom_sha256());
        format!(
            "the save state needs another ROM, {name} (SHA-256 {hash:.16}...); install that ROM (on the command line: --rom)"
        )
    })
}

impl Session {
    fn labels(&mut self) -> Labels {
        self.save_discs(true);
        let discs = DiscsInState::of(&mut self.media.host, self.timeline.calls_so_far());
        let mut media = self.media.floppies.media(self.timeline.machine());
        media.extend(self.media.host.hard_discs.iter().enumerate().map(|(index, disc)| Medium {
            slot: hard_disc_slot(index),
            name: disc.name.clone(),
            sha256: discs.hard_disc(index).map(Moment::name).unwrap_or_default(),
        }));
        media.extend(self.media.host.volumes.iter().map(|volume| {
            let (name, sha256) = volume.source.clone();
            Medium { slot: format!("{VOLUME}{}", volume.name), name, sha256 }
        }));
        Labels { rom_name: self.rom_info.name.clone(), own_rom: self.rom.is_none(), media, discs: discs.to_bytes() }
    }

    pub(crate) fn state(&mut self) -> State {
        let labels = self.labels();
        self.timeline.save_state(labels)
    }

    pub fn save_state(&mut self, path: &Path) -> Result<()> {
        let bytes = self.state().to_bytes();
        self.user_files().replace(path, Writer::State, &bytes).map_err(|error| Error::file(path, error))
    }

    /// Loads a state, or starts to replay a recording. After an error the machine is as it was.
    pub fn load_state(&mut self, path: &Path) -> Result<()> {
        let state = read_state(path)?;
        if self.options.keep_resume {
            self.undoably(|session| session.adopt_state(path, &state))
        } else {
            self.adopt_state(path, &state)
        }
    }

    pub(crate) fn adopt_state(&mut self, path: &Path, state: &State) -> Result<()> {
        let rom = find_rom(&self.options, self.rom.clone(), state).map_err(|problem| Error::file(path, problem))?;
        let template = template(state, rom.as_ref()).map_err(|error| Error::file(path, error))?;
        let discs = DiscsInState::from_labels(state.labels()).map_err(|problem| Error::file(path, problem))?;
        self.save_discs(true);
        self.save_cmos();
        self.timeline.load_state_on(state, &template).map_err(|error| Error::file(path, error))?;
        self.debugger.follow(&self.timeline);
        self.jumps = self.timeline.jumps();
        self.has_halted = false;
        if rom.is_none() {
            self.timeline.set_rom_after_reset(syracuse_os::builtin(Default::default()).0);
        }
        self.rom_info = rom.as_ref().map_or_else(RomInfo::builtin, |rom| rom.info.clone());
        self.rom = rom;

        let (machine, named, guest) = (self.timeline.machine(), &state.labels().media, self.guest());
        let Media { floppies, host, messages, .. } = &mut self.media;
        floppies.follow_state(machine, named, &self.timeline.floppies_to_come());
        discs.show(host, named, guest, machine.config());
        let is_here = |medium: &&Medium| match medium.slot.strip_prefix(VOLUME) {
            Some(name) => host.volumes.iter().any(|volume| volume.name == name),
            None => {
                medium.slot.starts_with("ADFS")
                    || (0..host.hard_discs.len()).any(|index| medium.slot == hard_disc_slot(index))
            }
        };
        messages.extend(named.iter().filter(|medium| !is_here(medium)).map(|medium| {
            let name = syracuse_media::text::printable(&medium.name);
            Message::Warning(format!("the save state was using {name}, which is not open; open it with the state"))
        }));

        if state.is_unfinished_recording() {
            messages.push(Message::Info("the recording was cut short, so it plays as far as it got".into()));
        }

        let os = self.rom.as_ref().map(|rom| rom.os);
        self.cmos = self.options.profile.as_ref().map(|profile| CmosFile::new(profile, machine.config().model, os));
        self.cmos.iter_mut().for_each(|file| file.start_from(machine.cmos()));
        Ok(())
    }

    /// Records all that enters the machine from now until the session ends, for [`load_state`](Self::load_state).
    pub fn record_input(&mut self, path: &Path) -> Result<()> {
        let labels = self.labels();
        let name = path.display().to_string();
        // A recording that is being made goes on if the new file is refused, unless they are the same.
        if self.timeline.recording_name() == Some(&name) {
            self.timeline.stop_recording()?;
        }
        let file = self
            .user_files()
            .create(path, Output::Recording)
            .map_err(|cause| syracuse_debug::Error::creating(path, cause))?;
        Ok(self.timeline.start_recording(name, file, labels)?)
    }

    fn slot_path(&self, number: u8) -> Result<PathBuf> {
        let path = self.options.profile.as_ref().map(|profile| profile.slot_path(&self.title, number));
        path.ok_or_else(|| {
            Error::Other("a headless run has no slots; use save-state and load-state with a file".into())
        })
    }

    pub fn save_slot(&mut self, number: u8) -> Result<()> {
        self.slot_saver(number)?()
    }

    /// Takes the state now, and returns the slow part of saving it, which another thread can do.
    pub fn slot_saver(&mut self, number: u8) -> Result<impl FnOnce() -> Result<()> + Send + use<>> {
        let (path, state) = (self.slot_path(number)?, self.state());
        self.known_slots.get_mut().retain(|slot| slot.number != number);
        Ok(move || store::write_with_folder(&path, &state.to_bytes()).map_err(|error| Error::writing(&path, &error)))
    }

    pub fn load_slot(&mut self, number: u8) -> Result<()> {
        let path = self.slot_path(number)?;
        if !path.exists() {
            return Err(Error::Other(format!("slot {number} is empty; save a state in it first")));
        }
        self.load_state(&path)
    }

    /// The title's slots that are in use, in order.
    pub fn slots(&self) -> Vec<Slot> {
        let known = self.known_slots.take();
        let slot = |number| {
            let path = self.slot_path(number).ok()?;
            let saved = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok()?;
            if let Some(slot) = known.iter().find(|slot| (slot.number, slot.saved) == (number, saved)) {
                return Some(slot.clone());
            }
            let thumbnail = read_state(&path).ok().and_then(|state| decode_thumbnail(state.thumbnail_png()));
            Some(Slot { number, saved, thumbnail })
        };
        let slots: Vec<_> = (0..=u8::MAX).filter_map(slot).collect();
        self.known_slots.replace(slots.clone());
        slots
    }
}
