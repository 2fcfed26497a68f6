//! Keeps the Filer's windows up with changes on the host.
//!
//! The card remembers which directories the Filer has read, and the module asks it twice a second whether one has changed.
//! The host's answers are like any others, so a recording has the changes in it and a state has the windows.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_machine::{FileRequest, Reply};

use super::desktop::command;
use super::request::{Call, Failure, HostPath};

/// Offsets in the module's workspace.
const FILER_TASK: u32 = 0x80;
const CALLING_TASK: u32 = 0x84;
/// The Filer does not say when it closes a window, so the directories that it read longest ago make room.
const MOST_WATCHED: usize = 64;

/// Directories, each with its fingerprint when the Filer last knew it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Watched(VecDeque<(HostPath, u64)>);

fn fingerprint(call: &mut Call<'_>, place: &HostPath) -> Option<u64> {
    match call.ask(place.volume, FileRequest::Fingerprint { path: &place.path }) {
        Ok(Reply::Fingerprint(fingerprint)) => Some(fingerprint),
        _ => None,
    }
}

impl Watched {
    /// Comes before a part of a directory is read, with its starting place in R4.
    pub(super) fn note_reading(&mut self, call: &mut Call<'_>, place: &HostPath) {
        // The top half of a task's handle is not always given.
        let task = |offset| call.variable(offset).map(|handle| handle as u16).filter(|&handle| handle != 0);
        let is_filer = task(FILER_TASK).is_some() && task(FILER_TASK) == task(CALLING_TASK);
        if !is_filer || call.r[4] != 0 {
            return;
        }
        self.0.retain(|(watched, _)| !watched.is(place));
        if let Some(fingerprint) = fingerprint(call, place) {
            self.0.push_front((place.clone(), fingerprint));
            self.0.truncate(MOST_WATCHED);
        }
    }

    /// R1 becomes the path of an object in a directory that has changed, or zero if none has.
    pub(super) fn next_change(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        call.r[1] = 0;
        let changed = self.0.iter().position(|(place, known)| fingerprint(call, place) != Some(*known));
        // If its window is still open the Filer reads it again, and it is watched again.
        let Some((place, _)) = changed.and_then(|index| self.0.remove(index)) else { return Ok(()) };
        let disc = call.disc_name(place.volume).unwrap_or_default();
        let path: String = place.path.iter().map(|name| format!(".{name}")).collect();
        call.r[1] = command(call, 0, &format!(":{disc}.${path}.Any"))?;
        Ok(())
    }
}
