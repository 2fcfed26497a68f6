//! Listening to OS_UpCall 3 for changes to the open directories.
//!
//! Only those that have changed may be read again, since reading another could ask for a floppy.

use syracuse_kernel::{Exit, Module, Os, Result};
use syracuse_riscos::{swi, vector};

use super::Inbox;
use crate::apps::filer::files::path;
use crate::apps::filer::protocol::FILER;
use crate::apps::runtime::Apps;

const MODIFYING_FILE: u32 = 3;

// Its reasons, in R9. Any other has just a name.
const DELETE: u32 = 6;
const CREATE_AND_OPEN: u32 = 257;
const OPEN_FOR_UPDATE: u32 = 258;
const CLOSE: u32 = 259;
const ENSURE_SIZE: u32 = 512;
const RENAME: u32 = 520;

/// A full name as the UpCall has it, which is without its filing system.
fn key(full_name: &str) -> String {
    path::folded(full_name.split_once(':').map_or(full_name, |(_, rest)| rest))
}

impl Inbox {
    /// Says which directories are open. UpCalls slow every filing call, so the vector is claimed only while any is.
    pub(crate) fn watch(os: &mut Os, directories: &[String]) -> Result {
        let routine = os.rom.entry("filer_upcall")?;
        let inbox = Self::of_mut(os);
        let before = std::mem::take(&mut inbox.watched);
        for key in directories.iter().map(|directory| key(directory)) {
            inbox.watched.insert(key.clone(), before.get(&key) == Some(&true));
        }
        match (before.is_empty(), directories.is_empty()) {
            (true, false) => os.call_swi(swi::OS_Claim, &[vector::UPCALL, routine, 0]),
            (false, true) => os.try_swi(swi::OS_Release, &[vector::UPCALL, routine, 0]),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn has_changes(&self) -> bool {
        self.watched.values().any(|&has_changed| has_changed)
    }

    /// Those of the directories that have changed since this was last asked.
    pub(crate) fn take_changed(&mut self, mut directories: Vec<String>) -> Vec<String> {
        directories.retain(|directory| self.watched.get(&key(directory)) == Some(&true));
        self.watched.values_mut().for_each(|has_changed| *has_changed = false);
        directories
    }

    /// Marks the directory that holds an object, and with `is_going` all those in the object.
    fn mark(&mut self, object: &str, is_going: bool) {
        for (directory, has_changed) in &mut self.watched {
            *has_changed |= path::parent(object) == Some(directory) || is_going && path::is_within(directory, object);
        }
    }
}

/// The claimant, which passes on every call but those for a missing disc.
pub fn upcall(os: &mut Os) -> Result {
    os.frame.exit = Exit::Quietly;
    if !Inbox::is_read(os) || Inbox::of(os).watched.is_empty() {
        // The Filer was killed, and so could not do this itself.
        os.try_swi(swi::OS_Release, &[vector::UPCALL, os.rom.entry("filer_upcall")?, 0]);
        return Ok(());
    }
    if os.reg(0) == MODIFYING_FILE { note_change(os) } else { Ok(()) }
}

fn note_change(os: &mut Os) -> Result {
    let [_, r1, r2, .., reason] = os.frame.r;
    if reason == ENSURE_SIZE {
        return Ok(());
    }
    let object = match reason {
        CLOSE => Inbox::of_mut(os).being_written.remove(&(r1 as u8)).unwrap_or_default(),
        _ => path::folded(&os.read_string(r1)?),
    };
    Inbox::of_mut(os).mark(&object, matches!(reason, DELETE | RENAME));
    match reason {
        CREATE_AND_OPEN | OPEN_FOR_UPDATE => drop(Inbox::of_mut(os).being_written.insert(r2 as u8, object)),
        RENAME => {
            let new_name = path::folded(&os.read_string(r2)?);
            Inbox::of_mut(os).mark(&new_name, false);
        }
        _ => {}
    }
    if Inbox::of(os).has_changes() {
        Apps::ring(os, FILER);
    }
    Ok(())
}
