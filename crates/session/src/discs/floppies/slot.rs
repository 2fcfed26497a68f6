//! One floppy disc, and the way back from the machine's copy of it to the host's.

use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use syracuse_machine::Time;
use syracuse_media::floppy::{Floppy, MAX_CYLINDERS};
use syracuse_media::text::printable;
use syracuse_media::volume::Storage;

use crate::discs::overlay::{Contents, Original, Overlay, Part};
use crate::discs::write_back::{Backlog, Guest, Survey};
use crate::report::{Message, shown};
use crate::store::{self, LockedFile, hash_of_file};

/// A guest that has not written for this long has finished whatever it was doing.
const QUIET: Time = Time::from_millis(700);

/// Where a disc is saved.
#[derive(Default)]
pub(crate) struct FloppyHome {
    /// The image, if the disc can go back into it, and the SHA-256 of what it held when we last read or wrote it.
    pub image: Option<(LockedFile, String)>,
    /// Takes the disc when no image can.
    pub overlay: Option<Overlay>,
}

pub(crate) struct HostFloppy {
    pub name: String,
    /// The file that it came from, in full.
    pub source: PathBuf,
    /// That file's hash, while it is a file that we never write.
    pub source_hash: Option<String>,
    /// As it last was in the machine.
    pub floppy: Floppy,
    pub home: FloppyHome,
    /// The write-protect tab cannot be closed.
    pub must_stay_protected: bool,
    /// It came out of a save state, or its file has been rebuilt, so its changes need a new one.
    pub needs_new_file: bool,
    /// What the host holds.
    saved: Floppy,
    /// Of `floppy` when it was last fit to be saved. Made at the first write.
    survey: Option<Survey>,
    /// The disc as it was when the guest last finished a change, until that is saved.
    settled: Option<Floppy>,
    /// The guest has written since then.
    is_mid_change: bool,
    /// The session is waiting for that change to end.
    is_awaited: bool,
    /// The machine has gone back to before some of what the host holds was written.
    is_behind: bool,
    last_write: Time,
    backlog: Backlog,
}

/// A hash of what is recorded on a disc, however it came to be there.
pub(super) fn digest(floppy: &Floppy) -> String {
    if let Some(mut image) = floppy.to_image() {
        // The first release's states have zeros for the tracks that an image lacks.
        image.resize(image.len().max(floppy.size() as usize), 0);
        return store::sha256(&image);
    }
    let mut hasher = Sha256::new();
    for (cylinder, head) in (0..MAX_CYLINDERS).flat_map(|cylinder| [(cylinder, 0), (cylinder, 1)]) {
        ciborium::into_writer(&floppy.track(cylinder, head), &mut hasher).expect("a hash takes any bytes");
    }
    format!("{:x}", hasher.finalize())
}

impl HostFloppy {
    pub(crate) fn new(name: String, source: PathBuf, floppy: Floppy) -> Self {
        Self {
            name,
            source,
            source_hash: None,
            saved: floppy.clone(),
            floppy,
            home: FloppyHome::default(),
            must_stay_protected: false,
            needs_new_file: false,
            survey: None,
            settled: None,
            is_mid_change: false,
            is_awaited: false,
            is_behind: false,
            last_write: Time::ZERO,
            backlog: Backlog::default(),
        }
    }

    /// Takes note of the disc as the machine has it.
    pub(super) fn observe(&mut self, floppy: Option<&Floppy>, guest: Guest) {
        if let Some(floppy) = floppy.filter(|floppy| floppy.writes() != self.floppy.writes()) {
            let now = Survey::of_floppy(floppy);
            // A machine that has gone back starts from other directories than the host holds.
            let before = self.survey.get_or_insert_with(|| Survey {
                directories: Survey::of_floppy(&self.floppy).directories,
                ..Survey::of_floppy(&self.saved)
            });
            // A file may be half overwritten under a sound catalogue. It is a write to a directory that ends a change.
            let has_ended = !guest.has_own_filing_system || now.directories != before.directories;
            let is_fit = has_ended && now.discs > 0 && now.is_as_valid_as(before);
            self.floppy = floppy.clone();
            self.last_write = guest.now;
            self.is_mid_change = true;
            self.backlog.add();
            if is_fit {
                self.settle(now);
            }
        } else if self.is_mid_change && guest.now - self.last_write >= QUIET {
            self.settle(Survey::of_floppy(&self.floppy));
        }
    }

    fn settle(&mut self, survey: Survey) {
        self.settled = Some(self.floppy.clone());
        self.survey = Some(survey);
        self.is_mid_change = false;
        self.is_awaited = false;
        self.backlog.add();
    }

    /// Moves to a new file in `folder`: an image if one can hold the disc, else an overlay, which opens like one.
    fn move_to(&mut self, folder: &Path, floppy: &Floppy) -> io::Result<PathBuf> {
        let name = Path::new(&self.name);
        let stem = format!("{} (restored)", name.file_stem().unwrap_or_default().to_string_lossy());
        let is_l = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("adl"));
        self.home = match floppy.to_image() {
            Some(image) => {
                let file = LockedFile::create(folder, &stem, if is_l { "adl" } else { "adf" }, &image)?;
                FloppyHome { image: Some((file, store::sha256(&image))), overlay: None }
            }
            None => {
                let overlay = Overlay::create(folder, &stem, "overlay", &Contents::Floppy(floppy.clone()))?;
                FloppyHome { image: None, overlay: Some(overlay) }
            }
        };
        self.source = self.place().unwrap_or_default();
        self.source_hash = None;
        self.needs_new_file = false;
        self.note_saved(floppy);
        Ok(self.source.clone())
    }

    fn place(&self) -> Option<PathBuf> {
        let image = self.home.image.as_ref().map(|(image, _)| image.path());
        image.or(self.home.overlay.as_ref().map(Overlay::path)).map(Path::to_owned)
    }

    fn note_saved(&mut self, floppy: &Floppy) {
        self.saved = floppy.clone();
        self.settled = None;
        self.is_behind = false;
    }

    /// Why what the host holds must be left alone, if it must.
    fn reason_not_to_overwrite(&mut self, floppy: &Floppy) -> Option<&'static str> {
        if let Some((image, hash)) = &mut self.home.image {
            image.follow_move();
            self.source = image.path().to_owned();
            if image.has_changed_from(hash) {
                return Some("has been changed by another program");
            }
        }
        let would_lose_writes = self.is_behind && digest(floppy) != digest(&self.saved);
        would_lose_writes.then_some("had been written since the moment that the machine went back to")
    }

    fn save(&mut self, floppy: &Floppy, messages: &mut Vec<Message>) -> io::Result<()> {
        let name = printable(&self.name);
        match (self.reason_not_to_overwrite(floppy), &self.home) {
            (Some(why), FloppyHome { image: Some((image, _)), .. }) => {
                let folder = store::folder_of(image.path()).to_owned();
                let copy = shown(&self.move_to(&folder, floppy)?);
                let text = format!("{name} {why}, so it is left as it is: the machine's disc is now {copy}");
                messages.push(Message::Warning(text));
                return Ok(());
            }
            (Some(why), FloppyHome { overlay: Some(overlay), .. }) if overlay.holds_something() => {
                let aside = overlay.keep_aside(&self.name, &Contents::Floppy(self.saved.clone()))?;
                messages.push(Message::Warning(format!("{name} {why}: that version is kept as {}", shown(&aside))));
                self.is_behind = false;
            }
            _ => {}
        }
        match (&mut self.home, floppy.to_image()) {
            (FloppyHome { image: Some((file, hash)), overlay }, Some(image)) => {
                file.replace(&image)?;
                *hash = store::sha256(&image);
                if let Some(overlay) = overlay {
                    overlay.remove();
                    overlay.belong_to(Original::new(file.path(), hash, Part::Floppy(0)));
                }
            }
            (FloppyHome { overlay: Some(overlay), .. }, _) => {
                overlay.save(&Contents::Floppy(floppy.clone()), messages)?
            }
            (FloppyHome { image: Some(_), .. }, None) => {
                return Err(io::Error::other("a sector image cannot hold the disc's new layout"));
            }
            (FloppyHome { image: None, .. }, _) => self.backlog.tell_of_memory(&self.name, messages),
        }
        self.note_saved(floppy);
        Ok(())
    }

    /// Saves what is due, or with `at_once` all that is fit to be saved. A disc with no file gets one in `spare_folder`.
    pub(super) fn write_back(&mut self, at_once: bool, spare_folder: &Path, messages: &mut Vec<Message>) {
        let is_due = self.backlog.is_due() || at_once;
        let Some(floppy) = self.settled.clone().filter(|_| is_due) else { return };
        let floppy = floppy.informed_by(&self.saved);
        let result = if self.needs_new_file {
            std::fs::create_dir_all(spare_folder).and_then(|()| self.move_to(spare_folder, &floppy)).map(|path| {
                let (name, path) = (printable(&self.name), shown(&path));
                messages.push(Message::Warning(format!("{name} had no image that could be written: it is now {path}")));
            })
        } else {
            self.save(&floppy, messages)
        };
        let place = self.place().unwrap_or_else(|| spare_folder.to_owned());
        self.backlog.settle(result, &self.name, &place, messages);
    }

    /// Takes up the disc of a machine that has gone back. Returns, as a disc of their own, any writes that the host
    /// could not be given. `is_descendant` says that it follows on from the disc as we last knew it after all.
    pub(super) fn follow(&mut self, floppy: &Floppy, is_descendant: bool) -> Option<Self> {
        let orphan = self.settled.take().map(|unsaved| {
            let mut orphan = Self::new(format!("Unsaved {}", self.name), self.source.clone(), unsaved.clone());
            orphan.settled = Some(unsaved);
            orphan.needs_new_file = true;
            orphan.backlog.mark_failed();
            orphan
        });
        self.backlog.clear();
        self.floppy = floppy.clone();
        self.survey = None;
        self.is_mid_change = false;
        if digest(floppy) == digest(&self.saved) {
            // The two may have counted their writes from different starts.
            self.note_saved(&floppy.clone().informed_by(&self.saved));
        } else if !is_descendant {
            self.is_behind = true;
        }
        orphan
    }

    /// Whether what the host holds was written no later than `floppy`, which is from the same line of history.
    pub(super) fn comes_before(&self, floppy: &Floppy) -> bool {
        self.saved.writes() <= floppy.writes()
    }

    /// Lets go of the file if another program has changed it, so that inserting that file again reads it afresh.
    pub(super) fn forget_if_stale(&mut self) {
        let is_rebuilt = |old: &String| hash_of_file(&self.source).is_ok_and(|new| new != *old);
        let has_changed = self.home.image.as_ref().is_some_and(|(image, hash)| image.has_changed_from(hash));
        if has_changed || self.source_hash.as_ref().is_some_and(is_rebuilt) {
            // It may still be in a drive, or come back with a rewind, so it stays in the set with no file.
            self.source = PathBuf::new();
            self.home = FloppyHome::default();
            self.needs_new_file = true;
            self.name.insert_str(0, "Earlier ");
        }
    }

    /// Whether `path` is where the disc is saved, and holds what we last read or wrote there.
    pub(crate) fn is_as_we_left(&self, path: &Path) -> bool {
        let is_image = |(image, hash): &(LockedFile, String)| {
            image.path() == path && path.is_file() && hash_of_file(path).is_ok_and(|now| now == *hash)
        };
        self.home.image.as_ref().is_some_and(is_image)
            || self.home.overlay.as_ref().is_some_and(|overlay| overlay.is_as_we_left(path))
    }

    /// From now on, [`is_awaited`](Self::is_awaited) says whether the guest has yet to finish what it has begun.
    pub(super) fn await_change(&mut self) {
        self.is_awaited = self.is_mid_change;
    }

    pub(super) fn is_awaited(&self) -> bool {
        self.is_awaited
    }

    /// Keeps aside, in `spare_folder`, a change that the guest never finished.
    pub(super) fn stop_waiting(&mut self, spare_folder: &Path, messages: &mut Vec<Message>) {
        if !std::mem::take(&mut self.is_awaited) || (self.place().is_none() && !self.needs_new_file) {
            return;
        }
        let stem = format!("{} (unfinished)", Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy());
        let contents = Contents::Floppy(self.floppy.clone());
        let kept = std::fs::create_dir_all(spare_folder)
            .and_then(|()| Overlay::create(spare_folder, &stem, "overlay", &contents));
        let mut text = format!("the machine never finished changing {}, so it stays as it was", printable(&self.name));
        if let Ok(file) = kept {
            text += &format!("; the half-changed disc is {}", shown(file.path()));
        }
        messages.push(Message::Warning(text));
    }

    pub(super) fn is_about_to_write(&self) -> bool {
        self.backlog.is_fresh()
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.backlog.has_failed()
    }

    /// Saves in `folder` a disc that could not be saved where it belongs.
    pub(super) fn save_in(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let floppy = self.settled.clone().unwrap_or_else(|| self.floppy.clone());
        let path = self.move_to(folder, &floppy)?;
        self.backlog.clear();
        Ok(path)
    }

    pub(super) fn locked_files(&self) -> impl Iterator<Item = &LockedFile> {
        let image = self.home.image.iter().map(|(image, _)| image);
        image.chain(self.home.overlay.as_ref().and_then(Overlay::locked_file))
    }
}

#[cfg(test)]
mod tests {
    use syracuse_media::adfs::{self, Adfs, Format};
    use syracuse_media::volume::Volume;

    use super::*;

    #[test]
    fn after_going_back_a_write_to_a_file_ends_no_change() {
        let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Disc").unwrap();
        disc.save(&["File".into()], 0, 0, &[1; 0x2000]).unwrap();
        let image = disc.into_storage();
        let mut older = Floppy::from_image(&image).unwrap();
        let mut newer = older.clone();
        Adfs::open(&mut newer).unwrap().create_directory(&["New".into()]).unwrap();
        let mut slot = HostFloppy::new("disc.adf".into(), PathBuf::new(), newer);
        slot.follow(&older, false);
        let guest = Guest { has_own_filing_system: true, ..Guest::default() };

        let place = image.chunks(0x400).position(|sector| sector == [1; 0x400]).unwrap() * 0x400;
        older.write_at(place as u64, &[2; 0x400]).unwrap();
        slot.observe(Some(&older), guest);
        assert!(slot.is_mid_change && slot.settled.is_none());

        Adfs::open(&mut older).unwrap().set_info(&["File".into()], 1, 1, 3).unwrap();
        slot.observe(Some(&older), guest);
        assert!(slot.settled.is_some());
    }
}
