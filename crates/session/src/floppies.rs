//! The set of floppy discs, and the way back from the machine's copy of each to the host's.

use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use syracuse_debug::Medium;
use syracuse_machine::{Machine, Time};
use syracuse_media::adfs::Adfs;
use syracuse_media::floppy::{Floppy, MAX_CYLINDERS};
use syracuse_media::text::printable;

use crate::Message;
use crate::error::shown;
use crate::media::hash_of_file;
use crate::overlay::{self, Backlog, Contents, Overlay};
use crate::store::{self, LockedFile};

pub(crate) const DRIVES: u8 = 4;
/// A guest that has not written for this long has finished whatever it was doing.
const QUIET: Time = Time::from_millis(700);

/// One of the discs that can go into a drive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Disc {
    pub name: String,
    pub drive: Option<u8>,
    pub write_protected: bool,
}

pub(crate) struct Slot {
    pub name: String,
    /// The file that it came from, in full.
    pub source: PathBuf,
    /// That file's hash, while it is a file that we never write.
    pub source_hash: Option<String>,
    /// As it last was in the machine.
    pub floppy: Floppy,
    /// The image, if the disc can go back into it.
    pub image: Option<LockedFile>,
    /// Takes the disc when no image can.
    pub overlay: Option<Overlay>,
    /// The write-protect tab cannot be closed.
    pub must_stay_protected: bool,
    /// What the host holds.
    saved: Floppy,
    /// The machine has gone back to before some of what the host holds was written.
    is_behind: bool,
    last_write: Time,
    backlog: Backlog,
}

/// A hash of what is recorded on a disc, however it came to be there.
fn digest(floppy: &Floppy) -> String {
    if let Some(image) = floppy.to_image() {
        return store::sha256(&image);
    }
    let mut hasher = Sha256::new();
    for (cylinder, head) in (0..MAX_CYLINDERS).flat_map(|cylinder| [(cylinder, 0), (cylinder, 1)]) {
        ciborium::into_writer(&floppy.track(cylinder, head), &mut hasher).expect("a hash takes any bytes");
    }
    format!("{:x}", hasher.finalize())
}

/// Names the overlay of a file's `number`th disc. Blank images are all alike, so one that can be rewritten has a `place`.
pub(crate) fn overlay_key(hash: &str, number: usize, place: &Path) -> String {
    overlay::key(&format!("{hash} {number} {}", place.to_string_lossy()))
}

fn is_sound(floppy: &Floppy) -> bool {
    Adfs::open(floppy.clone()).is_ok_and(|mut disc| disc.check().is_empty())
}

fn in_drives(machine: &Machine) -> impl Iterator<Item = (u8, &Floppy)> {
    (0..DRIVES).filter_map(|drive| Some((drive, machine.board().floppy(drive)?)))
}

impl Slot {
    pub(crate) fn new(name: String, source: PathBuf, floppy: Floppy) -> Self {
        let (saved, backlog) = (floppy.clone(), Backlog::default());
        let (image, overlay, last_write) = (None, None, Time::ZERO);
        Self {
            name,
            source,
            source_hash: None,
            floppy,
            image,
            overlay,
            must_stay_protected: false,
            saved,
            is_behind: false,
            last_write,
            backlog,
        }
    }

    /// Whether the guest is between the writes that change a directory and its map, when the disc would not open.
    fn is_mid_change(&self, now: Time) -> bool {
        now - self.last_write < QUIET && !is_sound(&self.floppy) && is_sound(&self.saved)
    }

    /// Moves to a new file in `folder`: an image if one can hold the disc, else an overlay, which opens like one.
    fn move_to(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let name = Path::new(&self.name);
        let stem = format!("{} (restored)", name.file_stem().unwrap_or_default().to_string_lossy());
        let image = self.floppy.to_image();
        let is_image = image.is_some();
        let is_l = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("adl"));
        let extension = if !is_image {
            "overlay"
        } else if is_l {
            "adl"
        } else {
            "adf"
        };
        let (path, file) = store::create_unused(folder, &stem.replace(['/', '\\', ':'], "-"), extension)?;
        let bytes = image.unwrap_or_else(|| Contents::Floppy(self.floppy.clone()).to_bytes());
        let mut locked = LockedFile::adopt(path.clone(), file).map_err(|_| io::Error::other("it is in use"))?;
        locked.replace(&bytes).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
        (self.image, self.overlay, self.is_behind) = (Some(locked), None, false);
        (self.source, self.source_hash) = (store::full(&path), None);
        self.saved = self.floppy.clone();
        Ok(path)
    }

    /// Leaves alone what the host holds, since it has writes that the machine's disc has not.
    fn part_from_host(&mut self, why: &str, messages: &mut Vec<Message>) -> io::Result<()> {
        let name = printable(&self.name);
        if let Some(folder) = self.image.as_ref().map(|image| store::folder_of(image.path()).to_owned()) {
            let copy = shown(&self.move_to(&folder)?);
            messages.push(Message::Warning(format!(
                "{name} {why}, so it is left as it is: the machine's disc is now {copy}"
            )));
        } else if let Some(aside) = self.overlay.as_mut().map(Overlay::keep_aside).transpose()?.flatten() {
            messages.push(Message::Warning(format!("{name} {why}: that version is kept as {}", shown(&aside))));
        }
        self.is_behind = false;
        Ok(())
    }

    fn save(&mut self, messages: &mut Vec<Message>) -> io::Result<()> {
        if self.is_behind && digest(&self.floppy) != digest(&self.saved) {
            self.part_from_host("had been written since the moment that the machine went back to", messages)?;
        } else if self.image.as_ref().is_some_and(LockedFile::changed_behind_our_back) {
            self.part_from_host("has been changed by another program", messages)?;
        }
        let as_overlay = || Contents::Floppy(self.floppy.clone());
        match (&mut self.image, &mut self.overlay, self.floppy.to_image()) {
            (Some(file), _, _) if file.path().extension().is_some_and(|extension| extension == "overlay") => {
                file.replace(&as_overlay().to_bytes())?;
            }
            (Some(file), overlay, Some(image)) => {
                file.replace(&image)?;
                if let Some(overlay) = overlay {
                    overlay.remove();
                    let key = overlay_key(&store::sha256(&image), 0, &self.source);
                    *overlay = Overlay::open(store::folder_of(overlay.path()), &key, messages).0;
                }
            }
            (_, Some(overlay), _) => overlay.save(&as_overlay())?,
            _ => return Err(io::Error::other("a sector image cannot hold the disc's new layout")),
        }
        (self.saved, self.is_behind) = (self.floppy.clone(), false);
        Ok(())
    }

    fn write_back(&mut self, now: Time, now_or_never: bool, messages: &mut Vec<Message>) {
        let is_ready = || {
            let is_formatting =
                now - self.last_write < QUIET && self.image.is_some() && self.floppy.to_image().is_none();
            !is_formatting && !self.is_mid_change(now)
        };
        if !(now_or_never && self.backlog.is_waiting() || self.backlog.is_due() && is_ready()) {
            return;
        }
        let place = self.image.as_ref().map(LockedFile::path).or(self.overlay.as_ref().map(Overlay::path));
        match place.map(Path::to_owned) {
            Some(place) => {
                let result = self.save(messages);
                self.backlog.settle(result, &self.name, &place, messages);
            }
            None => self.backlog.settle_in_memory(&self.name, messages),
        }
    }
}

#[derive(Default)]
pub(crate) struct Floppies {
    /// Each floppy's tag tells which of these a drive holds.
    pub slots: Vec<Slot>,
}

impl Floppies {
    fn unused_tag(&self, machine: Option<&Machine>) -> u32 {
        let in_machine = |tag| machine.into_iter().flat_map(in_drives).any(|(_, floppy)| floppy.tag == tag);
        (1..).find(|&tag| self.index_of(tag).is_none() && !in_machine(tag)).unwrap_or_default()
    }

    fn index_of(&self, tag: u32) -> Option<usize> {
        self.slots.iter().position(|slot| slot.floppy.tag == tag)
    }

    pub(crate) fn add(&mut self, mut slot: Slot) -> usize {
        slot.floppy.tag = self.unused_tag(None);
        self.slots.push(slot);
        self.slots.len() - 1
    }

    /// Lets go of a disc whose image another program has changed, so that inserting that file again reads it afresh.
    pub(crate) fn forget_if_stale(&mut self, path: &Path) {
        let Ok(path) = path.canonicalize() else { return };
        for slot in self.slots.iter_mut().filter(|slot| slot.source == path && !slot.backlog.is_waiting()) {
            let is_rebuilt = |old: &String| hash_of_file(&path).is_ok_and(|new| new != *old);
            if slot.image.take_if(|image| image.changed_behind_our_back()).is_some()
                || slot.source_hash.as_ref().is_some_and(is_rebuilt)
            {
                // It may still be in a drive, or come back with a rewind, so it stays in the set with no file.
                (slot.source, slot.overlay, slot.backlog) = (PathBuf::new(), None, Backlog::homeless());
                slot.name.insert_str(0, "Earlier ");
            }
        }
    }

    pub(crate) fn drive_of(&self, index: usize, machine: &Machine) -> Option<u8> {
        in_drives(machine).find(|(_, floppy)| floppy.tag == self.slots[index].floppy.tag).map(|(drive, _)| drive)
    }

    pub(crate) fn discs(&self, machine: &Machine) -> Vec<Disc> {
        let disc = |(index, slot): (usize, &Slot)| Disc {
            name: slot.name.clone(),
            drive: self.drive_of(index, machine),
            write_protected: slot.floppy.is_write_protected(),
        };
        self.slots.iter().enumerate().map(disc).collect()
    }

    /// Takes note of what the guest has written.
    pub(crate) fn observe(&mut self, machine: &Machine) {
        for (_, floppy) in in_drives(machine) {
            let slot = self.index_of(floppy.tag).map(|index| &mut self.slots[index]);
            if let Some(slot) = slot.filter(|slot| slot.floppy.writes() != floppy.writes()) {
                (slot.floppy, slot.last_write) = (floppy.clone(), machine.now());
                slot.backlog.add();
            }
        }
    }

    /// Follows a machine that has gone back in time.
    pub(crate) fn follow_rewind(&mut self, machine: &Machine, messages: &mut Vec<Message>) {
        for (_, floppy) in in_drives(machine) {
            if let Some(index) =
                self.index_of(floppy.tag).filter(|&index| self.slots[index].floppy.writes() != floppy.writes())
            {
                self.follow(index, floppy, messages);
            }
        }
    }

    fn follow(&mut self, index: usize, floppy: &Floppy, messages: &mut Vec<Message>) {
        let slot = &mut self.slots[index];
        // Writes that the host has not got are saved, unless the machine left off half-way through them.
        if !slot.is_mid_change(slot.last_write) {
            slot.write_back(Time::NEVER, true, messages);
        }
        if slot.backlog.has_failed() {
            // They must outlive the machine that made them, so they stay in the set as a disc of their own.
            let mut orphan = Slot::new(format!("Unsaved {}", slot.name), slot.source.clone(), slot.floppy.clone());
            orphan.backlog.strand();
            self.add(orphan);
        }
        let slot = &mut self.slots[index];
        slot.backlog.clear();
        (slot.floppy, slot.last_write) = (floppy.clone(), Time::ZERO);
        slot.is_behind = digest(floppy) != digest(&slot.saved);
    }

    /// Pairs the discs in a state's drives with ours: by content, or else by name. Others join the set.
    pub(crate) fn follow_state(&mut self, machine: &Machine, media: &[Medium], messages: &mut Vec<Message>) {
        let mut paired = Vec::new();
        for (drive, floppy) in in_drives(machine) {
            let medium = media.iter().find(|medium| medium.slot == slot_name(drive));
            let name = medium.map_or("Disc", |medium| &medium.name);
            let content = digest(floppy);
            let likeness = |index: usize| {
                let slot = &self.slots[index];
                let (same_name, same_content) = (slot.name == name, digest(&slot.floppy) == content);
                (same_name || same_content).then_some((same_name, same_content, slot.floppy.tag == floppy.tag, index))
            };
            let best = (0..self.slots.len()).filter(|index| !paired.contains(index)).filter_map(likeness).max();
            let index = match best {
                Some((.., index)) => index,
                None => {
                    let mut slot = Slot::new(name.to_owned(), PathBuf::new(), floppy.clone());
                    slot.backlog = Backlog::homeless();
                    self.add(slot)
                }
            };
            if let Some(other) = self.index_of(floppy.tag).filter(|&other| other != index) {
                self.slots[other].floppy.tag = self.unused_tag(Some(machine));
            }
            self.follow(index, floppy, messages);
            paired.push(index);
        }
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

    pub(crate) fn write_back(&mut self, now: Time, now_or_never: bool, messages: &mut Vec<Message>) {
        self.slots.iter_mut().for_each(|slot| slot.write_back(now, now_or_never, messages));
    }

    pub(crate) fn is_mid_change(&self, now: Time) -> bool {
        self.slots.iter().any(|slot| slot.backlog.is_waiting() && slot.is_mid_change(now))
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.slots.iter().any(|slot| slot.backlog.is_fresh())
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.slots.iter().any(|slot| slot.backlog.is_waiting())
    }

    /// Saves in `folder` the discs that could not be saved where they belong, adding each new path to `saved`.
    pub(crate) fn save_in(&mut self, folder: &Path, saved: &mut Vec<PathBuf>) -> io::Result<()> {
        for slot in self.slots.iter_mut().filter(|slot| slot.backlog.is_waiting()) {
            saved.push(slot.move_to(folder)?);
            slot.backlog = Backlog::default();
        }
        Ok(())
    }

    pub(crate) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        self.slots.iter().flat_map(|slot| slot.image.iter().chain(slot.overlay.as_ref().and_then(Overlay::locked_file)))
    }
}

pub(crate) fn slot_name(drive: u8) -> String {
    format!("ADFS::{drive}")
}
