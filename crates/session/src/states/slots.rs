//! A title's numbered states: the user's own, and machines that were left and then not resumed.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use syracuse_machine::Time;

use super::file::read_state;
use crate::report::{Error, Picture, Result};
use crate::settings::{Profile, Title, decode_thumbnail};
use crate::store;

/// A run shorter than this was perhaps started by mistake, so its state is the first to be overwritten.
pub(crate) const BRIEF: Time = Time::from_secs(120);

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
    /// For machines that ran only briefly between two loads, kept apart so that they do not push the others out.
    pub const TRIES: [u8; 3] = [17, 18, 19];

    /// Whether it holds a machine that was left, and not one that the user saved.
    pub fn was_left(&self) -> bool {
        Self::EARLIER.contains(&self.number) || Self::TRIES.contains(&self.number)
    }
}

/// Puts a state in an empty slot, or in place of the oldest brief run, or of the oldest. Returns which.
pub(crate) fn keep_among(profile: &Profile, title: &Title, slots: &[u8], state: &[u8], left: SystemTime) -> Result<u8> {
    let places: Vec<_> = slots.iter().map(|&number| (number, profile.slot_path(title, number))).collect();
    let holds_it = |(_, path): &&(u8, PathBuf)| {
        let is_as_long = fs::metadata(path).is_ok_and(|file| file.len() == state.len() as u64);
        is_as_long && fs::read(path).is_ok_and(|kept| kept == state)
    };
    if let Some((number, _)) = places.iter().find(holds_it) {
        return Ok(*number);
    }
    let worth = |(_, path): &&(u8, PathBuf)| {
        let is_long = read_state(path).is_ok_and(|state| state.time() >= BRIEF);
        (is_long, fs::metadata(path).and_then(|file| file.modified()).ok())
    };
    let empty = places.iter().find(|(_, path)| !path.exists());
    let (number, path) = empty.or_else(|| places.iter().min_by_key(worth)).expect("there are several places");
    store::write_with_folder(path, state).map_err(|error| Error::writing(path, &error))?;
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(left));
    Ok(*number)
}

/// Keeps within reach any state that was there to be resumed, and returns its slot.
pub(crate) fn keep_unresumed(profile: &Profile, title: &Title) -> Result<Option<u8>> {
    let path = profile.resume_path(title);
    let Ok(state) = fs::read(&path) else { return Ok(None) };
    let left = fs::metadata(&path).and_then(|file| file.modified()).unwrap_or_else(|_| SystemTime::now());
    keep_among(profile, title, &Slot::EARLIER, &state, left).map(Some)
}

/// The title's slots that are in use, in order. A thumbnail takes a whole state's reading, so `known` ones are kept.
pub(crate) fn list_slots(profile: &Profile, title: &Title, known: &[Slot]) -> Vec<Slot> {
    let slot = |number| {
        let path = profile.slot_path(title, number);
        let saved = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok()?;
        if let Some(slot) = known.iter().find(|slot| (slot.number, slot.saved) == (number, saved)) {
            return Some(slot.clone());
        }
        let thumbnail = read_state(&path).ok().and_then(|state| decode_thumbnail(state.thumbnail_png()));
        Some(Slot { number, saved, thumbnail })
    };
    (0..=u8::MAX).filter_map(slot).collect()
}
