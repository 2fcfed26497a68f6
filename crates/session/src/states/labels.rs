//! The ROM and discs that a state names, and finding them again.

use std::path::{Path, PathBuf};

use syracuse_media::text::printable;
use syracuse_timeline::{Labels, Medium, State, Timeline};

use super::discs_in_state::DiscsInState;
use super::discs_in_state::hard_disc_slot;
use crate::discs::{Discs, HostFiles, Moment, SCRAP};
use crate::report::Message;
use crate::settings::{AcornRom, Options, Profile, RomChoice, RomInfo, rom};
use crate::store::{self, hash_of_file};

/// How a state's name for a HostFS volume starts.
const VOLUME: &str = "HostFS::";
/// How its name for a floppy drive starts.
const FLOPPY_DRIVE: &str = "ADFS";

/// What a state that is saved now is to say of the ROM and the discs.
pub(crate) fn labels(timeline: &Timeline, discs: &mut Discs, rom: &RomInfo) -> Labels {
    let in_state = DiscsInState::of(&mut discs.host, timeline.calls_so_far());
    let mut media = discs.floppies.media(timeline.machine());
    media.extend(discs.host.hard_discs.iter().enumerate().map(|(index, disc)| Medium {
        slot: hard_disc_slot(index),
        name: disc.name.clone(),
        sha256: in_state.hard_disc(index).map(Moment::name).unwrap_or_default(),
    }));
    media.extend(discs.host.volumes.iter().map(|volume| {
        let (name, sha256) = volume.source.clone();
        Medium { slot: format!("{VOLUME}{}", volume.name), name, sha256 }
    }));
    Labels { rom_name: rom.name.clone(), own_rom: rom.path.is_none(), media, discs: in_state.to_bytes() }
}

/// Whether all of a state's discs are open, and none has been written since.
pub(crate) fn has_current_discs(state: &State, discs: &mut Discs) -> bool {
    let is_open = |medium: &Medium| match medium.slot.strip_prefix(VOLUME) {
        Some(_) if medium.sha256 == SCRAP => true,
        Some(name) => discs.host.volumes.iter().any(|volume| volume.name == name && volume.source.1 == medium.sha256),
        None => !medium.slot.starts_with(FLOPPY_DRIVE) || discs.floppies.holds(&medium.sha256),
    };
    let media = &state.labels().media;
    media.iter().all(is_open)
        && DiscsInState::from_labels(state.labels()).is_ok_and(|known| known.are_current(&mut discs.host, media))
}

/// A warning for each of a state's discs that is not open.
pub(super) fn missing_discs(state: &State, host: &HostFiles) -> Vec<Message> {
    let is_here = |medium: &&Medium| match medium.slot.strip_prefix(VOLUME) {
        Some(name) => host.volumes.iter().any(|volume| volume.name == name),
        None => {
            medium.slot.starts_with(FLOPPY_DRIVE)
                || (0..host.hard_discs.len()).any(|index| medium.slot == hard_disc_slot(index))
        }
    };
    let warning = |medium: &Medium| {
        let name = printable(&medium.name);
        Message::Warning(format!("the save state was using {name}, which is not open; open it with the state"))
    };
    state.labels().media.iter().filter(|medium| !is_here(medium)).map(warning).collect()
}

/// The name of a program or an archive that is open, and had other contents when the state was saved.
pub(crate) fn rebuilt_since<'a>(state: &'a State, host: &HostFiles) -> Option<&'a str> {
    let is_rebuilt = |medium: &&Medium| {
        let mut sources = host.volumes.iter().map(|volume| &volume.source);
        medium.slot.starts_with(VOLUME)
            && sources.any(|(name, sha256)| *name == medium.name && *sha256 != medium.sha256)
    };
    state.labels().media.iter().find(is_rebuilt).map(|medium| medium.name.as_str())
}

pub(crate) fn names_medium(state: &State, sha256: &str) -> bool {
    state.labels().media.iter().any(|medium| medium.sha256 == sha256)
}

/// The archives that a state names and that were not given, if they lie beside it or have been opened before.
/// Folders are never looked for: a state must not hand a guest anything that its user did not.
pub(crate) fn find_archives(options: &Options, discs: &Discs, path: &Path, state: &State) -> Vec<PathBuf> {
    let is_missing = |medium: &&Medium| {
        medium.slot.starts_with(VOLUME) && discs.host.volumes.iter().all(|volume| volume.source.1 != medium.sha256)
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
