//! The floppy drives, as the user works them.

use std::path::{Path, PathBuf};

use syracuse_machine::Input;

use super::Session;
use crate::discs::{DRIVES, Disc};
use crate::identify::{self, FileContents};
use crate::report::{Error, Message, Result, shown};
use crate::store::hash_of_file;

impl Session {
    /// The set of floppies.
    pub fn discs(&self) -> Vec<Disc> {
        self.discs.floppies.discs(self.machine())
    }

    /// Puts one of the set into a drive, taking it out of any other.
    pub fn insert(&mut self, drive: u8, index: usize) -> Result<()> {
        if drive >= DRIVES || index >= self.discs.floppies.slots.len() {
            return Err(Error::Other(format!("there is no such disc or drive; the drives are 0 to {}", DRIVES - 1)));
        }
        self.discs.check_density(index, self.machine().config().model)?;
        self.observe();
        if let Some(other) = self.discs.floppies.drive_of(index, self.machine()).filter(|&other| other != drive) {
            self.eject(other);
        }
        let disc = Box::new(self.discs.floppies.slots[index].floppy.clone());
        self.timeline.input(Input::InsertFloppy { drive, disc });
        Ok(())
    }

    /// Adds a file's discs to the set, and puts the first into a drive.
    pub fn insert_file(&mut self, drive: u8, path: &Path) -> Result<()> {
        self.insert_files(drive, &[path.to_owned()]).map(drop)
    }

    /// As [`insert_file`](Self::insert_file), for several. Returns the place in the set of the disc that went in.
    pub fn insert_files(&mut self, drive: u8, paths: &[PathBuf]) -> Result<usize> {
        let indexes = paths.iter().map(|path| self.add_discs(path)).collect::<Result<Vec<_>>>()?.concat();
        let first = *indexes.first().ok_or_else(|| Error::Other("there is no disc to insert".into()))?;
        self.insert(drive, first).map(|()| first)
    }

    fn add_discs(&mut self, path: &Path) -> Result<Vec<usize>> {
        self.observe();
        self.discs.floppies.forget_if_stale(path, &mut self.discs.messages);
        let mut indexes = self.discs.floppies_from(path);
        if indexes.is_empty() {
            let discs = match identify::read(path, self.options.password.as_deref(), &mut self.discs.messages)? {
                FileContents::Floppies(discs) => discs,
                FileContents::HardDisc(disc, _) if disc.layout.is_floppy() => {
                    let problem = "its format is too late for an Archimedes' drive; open it, as a HostFS disc";
                    return Err(Error::file(path, problem));
                }
                _ => return Err(Error::file(path, "this is not a floppy disc; open it, in place of inserting it")),
            };
            indexes = self.discs.add_floppies(path, discs, &hash_of_file(path)?);
        }
        Ok(indexes)
    }

    pub fn eject(&mut self, drive: u8) {
        self.observe();
        self.timeline.input(Input::EjectFloppy { drive });
    }

    /// Slides a disc's tab, which as on the real thing means taking it out for a moment.
    pub fn set_write_protected(&mut self, index: usize, protected: bool) {
        self.observe();
        let Some(slot) = self.discs.floppies.slots.get_mut(index) else { return };
        if slot.must_stay_protected && !protected {
            let text = format!("{} cannot be written, so it stays write-protected", shown(&slot.source));
            return self.discs.messages.push(Message::Warning(text));
        }
        slot.floppy.set_write_protected(protected);
        if let Some(drive) = self.discs.floppies.drive_of(index, self.machine()) {
            let _ = self.insert(drive, index);
        }
    }
}
