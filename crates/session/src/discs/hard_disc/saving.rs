//! Moving the saved disc from one sound state to the next.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use syracuse_media::text::printable;

use super::image::history::Need;
use super::image::{CHUNK, Image, ImageSource};
use super::moments::{QUIET, Settled};
use super::{HardDisc, Home, Standing};
use crate::discs::overlay::{self, Contents, Difference, Overlay};
use crate::discs::write_back::Sectors;
use crate::report::{Message, shown};
use crate::store::{self, LockedFile, Replacement};

impl HardDisc {
    /// Saves what is due, or with `at_once` all that is fit to be saved.
    pub(crate) fn write_back(&mut self, at_once: bool) {
        self.tell_of_loss();
        if !(self.backlog.is_due() || at_once && self.backlog.is_waiting()) {
            return;
        }
        let started = Instant::now();
        let result = match self.settled() {
            Ok(settled) => self.save(settled, at_once),
            Err(present) if self.has_paused_for(QUIET) || self.is_overdue() => self.keep_unfinished(*present),
            Err(_) => return self.backlog.put_off(started.elapsed()),
        };
        let (is_saved, place) = (result.is_ok(), self.place());
        self.backlog.settle(result, &self.name, &place, &mut self.messages);
        if is_saved && self.progress.waiting_since.is_some() {
            self.backlog.add();
        }
        self.backlog.note_cost(started.elapsed());
    }

    fn tell_of_loss(&mut self) {
        if self.image.is_gone() && !std::mem::replace(&mut self.has_told_of_loss, true) {
            self.messages.push(Message::Warning(format!(
                "{} has been overwritten by another program, so it is left as it is and the machine can no longer \
                 read its files; open it again to use it",
                shown(&self.image.path)
            )));
        }
    }

    fn place(&self) -> PathBuf {
        match &self.home {
            Home::Overlay(file) | Home::Restored(file) => file.path().to_owned(),
            _ => self.image.path.clone(),
        }
    }

    /// The folder in which to make a restored disc.
    pub(crate) fn folder(&self) -> PathBuf {
        match self.home {
            Home::Image | Home::Restored(_) => store::folder_of(&self.place()).to_owned(),
            _ => self.spare_folder.clone(),
        }
    }

    fn stem(&self, remark: &str) -> String {
        format!("{} ({remark})", Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The reason, if there is one, that changes must go to a new file and not to the disc's home.
    fn reason_to_part(&mut self, layer: &Sectors) -> Option<&'static str> {
        self.image.catch_up();
        match self.home {
            Home::Memory => None,
            _ if self.image.has_lost_its_name() => Some("has been replaced or deleted by another program"),
            _ if self.standing != Standing::Current => {
                Some("has been written since the moment that the machine went back to")
            }
            Home::Image if self.image.is_gone() => Some("has been overwritten by another program"),
            Home::Image => None,
            Home::Taken => Some("is in use by another Syracuse"),
            Home::Protected => Some("is read-only"),
            _ if layer.bytes() > overlay::LIMIT && !self.image.is_gone() => Some("has no room for more changes"),
            _ => None,
        }
    }

    fn layer_with(&self, changes: &Sectors) -> Sectors {
        let mut layer = self.layer.clone();
        layer.cover_with(changes);
        layer
    }

    fn difference(&mut self, settled: &Settled) -> Difference {
        let layer = self.layer_with(&settled.changes);
        self.image.difference(self.layout, layer, settled.survey.catalogue.clone())
    }

    fn save(&mut self, settled: Settled, at_once: bool) -> io::Result<()> {
        let layer = self.layer_with(&settled.changes);
        if let Some(why) = self.reason_to_part(&layer) {
            // A whole copy that has not fitted once would stall the machine at every try.
            if self.backlog.has_failed() && !at_once && self.needs_whole_copy(&layer) {
                return Err(io::Error::other("there was no room"));
            }
            let path = self.go_on_in(&self.folder(), settled)?;
            let (name, copy) = (printable(&self.name), shown(&path));
            let mut text = format!("{name} {why}, so it is left as it is: the machine's disc is now {copy}");
            if matches!(self.home, Home::Restored(_)) && !self.image.is_gone() {
                text += &format!(", which holds only its differences from {}", shown(&self.image.path));
            }
            self.messages.push(Message::Warning(text));
            return Ok(());
        }
        match self.home {
            Home::Image => self.image.write(&settled.changes, &settled.survey)?,
            Home::Overlay(_) | Home::Restored(_) => {
                let (contents, before) = (Contents::HardDisc(Box::new(self.difference(&settled))), self.place());
                if let Home::Overlay(file) | Home::Restored(file) = &mut self.home {
                    file.save(&contents, &mut self.messages)?;
                }
                if matches!(self.home, Home::Restored(_)) && self.place() != before {
                    self.moved_to = Some(self.place());
                }
                self.layer = layer;
            }
            Home::Taken | Home::Protected | Home::Memory => {
                self.backlog.tell_of_memory(&self.name, &mut self.messages);
                self.layer = layer;
            }
        }
        self.note_saved(settled);
        Ok(())
    }

    fn note_saved(&mut self, settled: Settled) {
        // What has been written since may yet be saved as it was in between, so the machine must keep its own copy.
        let written_since = self.log.sectors_at(settled.point);
        self.ahead.retain(|offset, _| written_since.holds(offset));
        self.survey = settled.survey;
        self.standing = Standing::Current;
        self.stamp_1 = None;
        self.progress.saved = settled.point;
        self.progress.waiting_since = (settled.point < self.log.end()).then_some(self.now());
        if settled.point == self.log.end()
            && let Some(mut unfinished) = self.unfinished.take()
        {
            unfinished.remove();
            self.messages.push(Message::Info(format!("{} is sound again, and is saved", printable(&self.name))));
        }
    }

    fn needs_whole_copy(&mut self, layer: &Sectors) -> bool {
        !self.image.is_gone() && (self.image.has_lost_its_name() || layer.bytes() > overlay::LIMIT)
    }

    /// Saves the disc as a new file in `folder`, which becomes its home.
    fn go_on_in(&mut self, folder: &Path, settled: Settled) -> io::Result<PathBuf> {
        std::fs::create_dir_all(folder)?;
        let layer = self.layer_with(&settled.changes);
        if self.needs_whole_copy(&layer) || self.image.keep(Need::Disc).is_err() {
            self.go_on_with_whole_copy(folder, &layer)?;
        } else {
            self.go_on_with_difference(folder, &settled)?;
        }
        self.note_saved(settled);
        // A disc that has lost its image is only there to have its files taken off.
        self.moved_to = (!self.image.is_gone()).then(|| self.place());
        Ok(self.place())
    }

    fn go_on_with_difference(&mut self, folder: &Path, settled: &Settled) -> io::Result<()> {
        let contents = Contents::HardDisc(Box::new(self.difference(settled)));
        self.home = Home::Restored(Overlay::create(folder, &self.stem("restored"), "hdf", &contents)?);
        self.layer = self.layer_with(&settled.changes);
        self.image.release();
        Ok(())
    }

    fn go_on_with_whole_copy(&mut self, folder: &Path, layer: &Sectors) -> io::Result<()> {
        // It takes its name only once it is whole.
        let replacement = Replacement::of(&folder.join("restored"))?;
        // Other users can look in the temporary folder.
        #[cfg(unix)]
        let _ = replacement.file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
        let mut copy = replacement.file().try_clone()?;
        let size = self.layout.size();
        copy.set_len(size)?;
        let mut chunk = vec![0; CHUNK];
        let mut offset = self.image.skip_holes(0);
        while offset < size {
            let chunk = &mut chunk[..(size - offset).min(CHUNK as u64) as usize];
            self.image.read(&[], offset, chunk)?;
            if chunk.iter().any(|&byte| byte != 0) {
                copy.seek(SeekFrom::Start(offset))?;
                copy.write_all(chunk)?;
            }
            offset = self.image.skip_holes(offset + CHUNK as u64);
        }
        for (offset, run) in layer.runs() {
            copy.seek(SeekFrom::Start(offset))?;
            copy.write_all(&run)?;
        }
        copy.sync_all()?;
        let (path, empty) = store::create_unused(folder, &self.stem("restored"), "hdf")?;
        let _ = empty.metadata().and_then(|metadata| copy.set_permissions(metadata.permissions()));
        drop(empty);
        replacement.commit_as(path.file_name().unwrap_or_default())?;
        let locked = LockedFile::adopt(path.clone(), copy);
        let locked = locked.map_err(|_| io::Error::other("it is in use"))?;
        let mut layout = self.layout;
        layout.header = 0;
        self.image = Image::open(ImageSource::Owned(locked), &path, layout, &[])?;
        self.layout = layout;
        self.home = Home::Image;
        self.layer = Sectors::default();
        Ok(())
    }

    /// Keeps a disc that the guest has left unsound, in a file of its own, so that its home stays sound.
    fn keep_unfinished(&mut self, present: Settled) -> io::Result<()> {
        if !matches!(self.home, Home::Memory) {
            let _ = self.image.keep(Need::Disc);
            let contents = Contents::HardDisc(Box::new(self.difference(&present)));
            if let Some(file) = &mut self.unfinished {
                file.save(&contents, &mut self.messages)?;
            } else {
                std::fs::create_dir_all(self.folder())?;
                let file = Overlay::create(&self.folder(), &self.stem("unfinished"), "hdf", &contents)?;
                let (name, path) = (printable(&self.name), shown(file.path()));
                self.messages.push(Message::Warning(format!(
                    "the machine has left {name} half changed, so it stays as it was when it was last sound; \
                     until it is sound again, what the machine writes goes to {path}"
                )));
                self.unfinished = Some(file);
            }
        }
        self.progress.waiting_since = None;
        Ok(())
    }

    /// Saves what it can before the machine jumps to another moment. What fails to save is kept in `stranded`.
    pub(super) fn leave_line(&mut self) {
        self.write_back(true);
        if self.backlog.has_failed() {
            let settled = self.settled().unwrap_or_else(|present| *present);
            let difference = self.difference(&settled);
            self.stranded.push(difference);
        }
        // The "unfinished" file holds writes that the machine is leaving behind, so it is neither updated nor removed.
        self.unfinished = None;
        self.backlog.clear();
        self.progress.waiting_since = None;
    }

    /// A reset in the middle of a change would leave a real disc broken. This one goes back to before the change.
    pub(super) fn drop_interrupted_change(&mut self, power_cycles: u32) {
        self.write_back(true);
        let is_interrupted = self.is_about_to_write() && self.unfinished.is_none();
        // On a disc with no map that we know, nothing says that the last writes were not the end of a change.
        let has_map = self.survey.discs > 0;
        if is_interrupted && (has_map || !self.as_it_was_at(self.log.end()).survey.is_as_valid_as(&self.survey)) {
            self.ahead.cover_with(&self.log.sectors_at(self.progress.saved));
            self.log.cut_at(self.progress.saved);
            self.progress.cut_at(self.log.end());
            self.progress.waiting_since = None;
            self.backlog.clear();
            self.power_cycles_needed = power_cycles;
        }
    }

    /// Whether a guest that was reset now might keep a map in memory that differs from the disc's. A guest that is
    /// re-running its past (`is_repeating`) may be in the middle of any change that it has made.
    pub(crate) fn may_be_misremembered(&self, is_repeating: bool) -> bool {
        let has_written = self.log.end() > 0 || !self.ahead.is_empty();
        let is_writing = has_written && (is_repeating || self.now() - self.progress.last_write < QUIET);
        self.guest.has_own_filing_system && (is_writing || !self.may_be_written())
    }

    /// From now on, [`is_awaited`](Self::is_awaited) says whether the guest has yet to finish what it has begun.
    pub(crate) fn await_change(&mut self) {
        self.progress.awaited = Some(self.log.end().max(self.progress.saved + 1));
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.is_about_to_write() && self.progress.awaited.is_some_and(|point| self.progress.saved < point)
    }

    /// Ends the wait. If the awaited change is still half done, it goes to the "unfinished" file. A later change, which
    /// the guest began during the wait, is not saved.
    pub(crate) fn stop_waiting(&mut self) {
        if self.is_awaited() {
            let present = self.as_it_was_at(self.log.end());
            let result = self.keep_unfinished(present);
            self.backlog.settle(result, &self.name, &self.folder(), &mut self.messages);
        } else if self.is_about_to_write() {
            self.backlog.clear();
        }
        self.progress.awaited = None;
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.backlog.is_fresh()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.backlog.has_failed() || !self.stranded.is_empty()
    }

    /// Saves in `folder` what could not be saved where it belongs, adding each new path to `saved`.
    pub(crate) fn save_in(&mut self, folder: &Path, saved: &mut Vec<PathBuf>) -> io::Result<()> {
        while let Some(difference) = self.stranded.last() {
            let contents = Contents::HardDisc(Box::new(difference.clone()));
            saved.push(Overlay::create(folder, &self.stem("restored"), "hdf", &contents)?.path().to_owned());
            self.stranded.pop();
        }
        if !self.backlog.has_failed() {
            return Ok(());
        }
        self.progress.tried = 0;
        let settled = self.settled().unwrap_or_else(|present| *present);
        let copy = Settled { changes: settled.changes.clone(), survey: settled.survey.clone(), ..settled };
        if self.go_on_in(folder, copy).is_err() {
            // The image may be out of reach. What the guest wrote can be taken from the difference alone.
            self.go_on_with_difference(folder, &settled)?;
            self.note_saved(settled);
        }
        saved.push(self.place());
        self.backlog.clear();
        Ok(())
    }
}
