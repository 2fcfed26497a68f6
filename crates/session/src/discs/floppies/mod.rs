//! The set of floppy discs, and which of them the machine's drives hold.

mod slot;

use std::io;
use std::path::{Path, PathBuf};

use syracuse_machine::Machine;
use syracuse_media::floppy::Floppy;
use syracuse_timeline::Medium;

pub(crate) use slot::{FloppyHome, HostFloppy};

use slot::digest;

use crate::discs::write_back::Guest;
use crate::report::Message;
use crate::store::LockedFile;

pub(crate) const DRIVES: u8 = 4;

/// One of the discs that can go into a drive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disc {
    pub name: String,
    pub drive: Option<u8>,
    pub write_protected: bool,
}

/// A floppy as it comes out of a file.
pub(crate) struct FloppyImage {
    pub name: String,
    pub floppy: Floppy,
    /// The disc can go back into the file that it came from.
    pub rewritable: bool,
    /// That file is in our own format.
    pub is_overlay: bool,
    /// As [`syracuse_media::Disc::lookalikes_before`].
    pub lookalikes_before: usize,
}

fn in_drives(machine: &Machine) -> impl Iterator<Item = (u8, &Floppy)> {
    (0..DRIVES).filter_map(|drive| Some((drive, machine.board().floppy(drive)?)))
}

#[derive(Default)]
pub(crate) struct Floppies {
    /// Each floppy's tag tells which of these a drive holds.
    pub slots: Vec<HostFloppy>,
    /// Where a disc goes that has no file of its own.
    spare_folder: PathBuf,
}

impl Floppies {
    pub(crate) fn new(spare_folder: PathBuf) -> Self {
        Self { slots: Vec::new(), spare_folder }
    }

    fn unused_tag(&self, reserved: &[u32]) -> u32 {
        (1..).find(|&tag| self.index_of(tag).is_none() && !reserved.contains(&tag)).unwrap_or_default()
    }

    fn index_of(&self, tag: u32) -> Option<usize> {
        self.slots.iter().position(|slot| slot.floppy.tag == tag)
    }

    pub(crate) fn add(&mut self, mut slot: HostFloppy) -> usize {
        slot.floppy.tag = self.unused_tag(&[]);
        self.slots.push(slot);
        self.slots.len() - 1
    }

    /// Lets go of a disc whose image another program has changed, so that inserting that file again reads it afresh.
    pub(crate) fn forget_if_stale(&mut self, path: &Path, messages: &mut Vec<Message>) {
        let Ok(path) = dunce::canonicalize(path) else { return };
        for slot in self.slots.iter_mut().filter(|slot| slot.source == path) {
            slot.write_back(true, &self.spare_folder, messages);
            slot.forget_if_stale();
        }
    }

    /// Takes from an earlier set the discs whose files are unchanged and are never written, since what the guest has
    /// saved on them may be nowhere that a fresh opening looks. Returns their places in this set.
    pub(crate) fn take_over(&mut self, old: &mut Self) -> Vec<usize> {
        let mut taken = Vec::new();
        for mut earlier in std::mem::take(&mut old.slots).into_iter().filter(|slot| slot.source_hash.is_some()) {
            let is_same = |index: &usize| {
                let slot = &self.slots[*index];
                !taken.contains(index) && (&slot.source, &slot.source_hash) == (&earlier.source, &earlier.source_hash)
            };
            if let Some(index) = (0..self.slots.len()).find(is_same) {
                earlier.floppy.tag = self.slots[index].floppy.tag;
                self.slots[index] = earlier;
                taken.push(index);
            }
        }
        taken
    }

    /// The files of the discs in the drives that `other` does not have, which the user must have inserted.
    pub(crate) fn inserted_besides(&self, other: &Self, machine: &Machine) -> Vec<(u8, PathBuf)> {
        let source =
            |(drive, floppy): (u8, &Floppy)| Some((drive, self.slots[self.index_of(floppy.tag)?].source.clone()));
        let is_new = |path: &Path| path.is_file() && other.slots.iter().all(|slot| slot.source != path);
        in_drives(machine).filter_map(source).filter(|(_, path)| is_new(path)).collect()
    }

    pub(crate) fn drive_of(&self, index: usize, machine: &Machine) -> Option<u8> {
        in_drives(machine).find(|(_, floppy)| floppy.tag == self.slots[index].floppy.tag).map(|(drive, _)| drive)
    }

    pub(crate) fn discs(&self, machine: &Machine) -> Vec<Disc> {
        let disc = |(index, slot): (usize, &HostFloppy)| Disc {
            name: slot.name.clone(),
            drive: self.drive_of(index, machine),
            write_protected: slot.floppy.is_write_protected(),
        };
        self.slots.iter().enumerate().map(disc).collect()
    }

    /// Takes note of what the guest has written.
    pub(crate) fn observe(&mut self, machine: &Machine, guest: Guest) {
        for slot in &mut self.slots {
            let in_drive = in_drives(machine).find(|(_, floppy)| floppy.tag == slot.floppy.tag);
            slot.observe(in_drive.map(|(_, floppy)| floppy), guest);
        }
    }

    /// Follows a machine that has set off on a new line from a moment in its past, when it held `floppies`.
    pub(crate) fn follow_fork(&mut self, floppies: &[Floppy], messages: &mut Vec<Message>) {
        for floppy in floppies {
            let Some(index) = self.index_of(floppy.tag) else { continue };
            if self.slots[index].floppy.writes() != floppy.writes() {
                self.slots[index].write_back(true, &self.spare_folder, messages);
                let is_descendant = self.slots[index].comes_before(floppy);
                self.follow(index, floppy, is_descendant, &[]);
            }
        }
    }

    fn follow(&mut self, index: usize, floppy: &Floppy, is_descendant: bool, reserved: &[u32]) {
        if let Some(mut orphan) = self.slots[index].follow(floppy, is_descendant) {
            orphan.floppy.tag = self.unused_tag(reserved);
            self.slots.push(orphan);
        }
    }

    /// Pairs a state's discs with ours: by name, or else by content. Others join the set. They are those in its
    /// drives, and in a recording those that are `to_come`.
    pub(crate) fn follow_state(&mut self, machine: &Machine, media: &[Medium], to_come: &[Floppy]) {
        let name_in = |drive| media.iter().find(|medium| medium.slot == slot_name(drive)).map(|it| it.name.as_str());
        let mut theirs: Vec<_> = in_drives(machine).map(|(drive, floppy)| (name_in(drive), floppy)).collect();
        for floppy in to_come {
            if theirs.iter().all(|(_, other)| other.tag != floppy.tag) {
                theirs.push((None, floppy));
            }
        }
        let reserved: Vec<u32> = theirs.iter().map(|(_, floppy)| floppy.tag).collect();
        let mut paired = Vec::new();
        for (name, floppy) in theirs {
            let index = self.most_like(name, floppy, &paired).unwrap_or_else(|| {
                let mut slot = HostFloppy::new(name.unwrap_or("Disc").to_owned(), PathBuf::new(), floppy.clone());
                slot.needs_new_file = true;
                self.add(slot)
            });
            if let Some(other) = self.index_of(floppy.tag).filter(|&other| other != index) {
                self.slots[other].floppy.tag = self.unused_tag(&reserved);
            }
            self.follow(index, floppy, false, &reserved);
            paired.push(index);
        }
    }

    fn most_like(&self, name: Option<&str>, floppy: &Floppy, paired: &[usize]) -> Option<usize> {
        let content = digest(floppy);
        let likeness = |(index, slot): (usize, &HostFloppy)| {
            let (same_name, same_content) = (Some(slot.name.as_str()) == name, digest(&slot.floppy) == content);
            (same_name || same_content).then_some((same_name, same_content, slot.floppy.tag == floppy.tag, index))
        };
        let unpaired = self.slots.iter().enumerate().filter(|(index, _)| !paired.contains(index));
        unpaired.filter_map(likeness).max().map(|(.., index)| index)
    }

    /// The discs in the drives, as a state names them.
    pub(crate) fn media(&self, machine: &Machine) -> Vec<Medium> {
        let medium = |(drive, floppy): (u8, &Floppy)| Medium {
            slot: slot_name(drive),
            name: self.index_of(floppy.tag).map(|index| self.slots[index].name.clone()).unwrap_or_default(),
            sha256: digest(floppy),
        };
        in_drives(machine).map(medium).collect()
    }

    pub(crate) fn holds(&self, sha256: &str) -> bool {
        self.slots.iter().any(|slot| digest(&slot.floppy) == sha256)
    }

    pub(crate) fn write_back(&mut self, at_once: bool, messages: &mut Vec<Message>) {
        self.slots.iter_mut().for_each(|slot| slot.write_back(at_once, &self.spare_folder, messages));
    }

    pub(crate) fn await_changes(&mut self) {
        self.slots.iter_mut().for_each(HostFloppy::await_change);
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.slots.iter().any(HostFloppy::is_awaited)
    }

    pub(crate) fn stop_waiting(&mut self, messages: &mut Vec<Message>) {
        self.slots.iter_mut().for_each(|slot| slot.stop_waiting(&self.spare_folder, messages));
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.slots.iter().any(HostFloppy::is_about_to_write)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.slots.iter().any(HostFloppy::is_unsaved)
    }

    /// Saves in `folder` the discs that could not be saved where they belong, adding each new path to `saved`.
    pub(crate) fn save_in(&mut self, folder: &Path, saved: &mut Vec<PathBuf>) -> io::Result<()> {
        for slot in self.slots.iter_mut().filter(|slot| slot.is_unsaved()) {
            saved.push(slot.save_in(folder)?);
        }
        Ok(())
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        self.slots.iter().flat_map(HostFloppy::locked_files)
    }
}

pub(crate) fn slot_name(drive: u8) -> String {
    format!("ADFS::{drive}")
}
