//! A hard disc image as one fixed version of a disc, which only our own writes move on.

pub(super) mod history;
pub(super) mod journal;
mod signpost;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use syracuse_media::hard_disc::{Layout, SparseImage};
use syracuse_media::volume::Storage;

use self::history::{Head, History, Need};
use self::journal::{ImageFile, LARGEST_STEP, WriteProgress};
use crate::discs::overlay::{Base, Difference};
use crate::discs::write_back::{Sectors, Survey, Version, offsets_in};
use crate::store::{self, FileId, LockedFile, Stamp};

/// How much is read at a time, where all of an image is.
pub(crate) const CHUNK: usize = 1 << 20;
/// How often we try to catch up with an image that another instance is busy writing.
const TRIES: usize = 10;

pub(crate) enum ImageSource {
    Owned(LockedFile),
    /// Another instance may write to the image. It keeps the moments that we mark in the history.
    Shared(File),
    /// The image is never written. Its history is, but only if a restored disc depends on it.
    ReadOnly(File),
    Unpacked(SparseImage),
    /// Another program has overwritten it, or it cannot be found. Only its catalogue is left.
    Gone,
}

pub(crate) struct Image {
    source: ImageSource,
    pub path: PathBuf,
    pub id: FileId,
    pub stamp: Stamp,
    /// As our own last write left it.
    own_stamp: Option<Stamp>,
    pub survey: Survey,
    header: u64,
    size: u64,
    /// Where the file's sectors end.
    length: u64,
    /// The sectors in which the file has moved on from the version that it stands for.
    earlier: Sectors,
    /// Worked out when it is first needed.
    version: Option<Version>,
    history: History,
}

fn gone() -> io::Error {
    io::Error::other("that part of the disc is no longer in its image")
}

impl Image {
    /// A disc that is this image but for `sectors`. `catalogue` is all of that disc's maps and directories.
    pub(crate) fn difference(&mut self, layout: Layout, sectors: Sectors, mut catalogue: Sectors) -> Difference {
        catalogue.retain(|offset, _| !sectors.holds(offset));
        let version = self.version().ok();
        let stamp = self.is_up_to_date().then_some(self.stamp);
        let base = Base { path: self.path.to_string_lossy().into_owned(), id: self.id, stamp, version };
        Difference { base, layout, sectors, catalogue }
    }

    /// Takes a difference's word for the image's version, if it gives one.
    pub(crate) fn assume_base(&mut self, base: &Base) {
        if let (Some(stamp), Some(version)) = (base.stamp, base.version) {
            self.assume(Head { id: base.id, stamp, version });
        }
    }

    /// Finishes or undoes a write that was interrupted, or else reads round it. The image's history is also looked for
    /// in `former_folders`.
    pub(crate) fn open(
        source: ImageSource,
        path: &Path,
        layout: Layout,
        former_folders: &[PathBuf],
    ) -> io::Result<Self> {
        let path = store::full(path);
        let metadata = path.metadata()?;
        let mut image = Self {
            source,
            id: FileId::at(&path).unwrap_or_default(),
            stamp: Stamp::of(&metadata),
            history: History::of(&path),
            ..Self::gone(path, layout, None, Sectors::default())
        };
        image.find_history(former_folders);
        // On a full disc the repair may fail, and is tried again before the next write.
        let _ = image.repair();
        image.look()?;
        image.take_survey();
        if image.survey.discs == 0 {
            // With no catalogue, nothing less can tell a touch from an overwriting.
            image.version()?;
        }
        Ok(image)
    }

    pub(crate) fn gone(path: PathBuf, layout: Layout, version: Option<Version>, catalogue: Sectors) -> Self {
        Self {
            source: ImageSource::Gone,
            path,
            id: FileId::default(),
            stamp: Stamp::default(),
            own_stamp: None,
            survey: Survey { catalogue, ..Survey::default() },
            header: layout.header,
            size: layout.size(),
            length: 0,
            earlier: Sectors::default(),
            version,
            history: History::default(),
        }
    }

    pub(crate) fn find_history(&mut self, former_folders: &[PathBuf]) {
        let Some(ImageFile { file, .. }) = self.file() else { return };
        if !self.history.exists() {
            let mut folders = vec![store::folder_of(&self.path).to_owned()];
            folders.extend(signpost::read(file));
            folders.extend_from_slice(former_folders);
            let Some(history) = History::left_behind(self.id, self.stamp, &folders) else { return };
            self.history = history;
        }
        self.bring_history_along();
    }

    fn bring_history_along(&mut self) {
        if self.is_owned() {
            self.history.move_beside(&self.path);
            self.point_to_history();
        }
    }

    fn point_to_history(&self) {
        if let Some(ImageFile { file, .. }) = self.file().filter(|_| self.history.exists()) {
            signpost::write(file, self.history.folder());
        }
    }

    fn file(&self) -> Option<ImageFile<'_>> {
        let file = match &self.source {
            ImageSource::Owned(locked) => locked.file(),
            ImageSource::Shared(file) | ImageSource::ReadOnly(file) => file,
            ImageSource::Unpacked(_) | ImageSource::Gone => return None,
        };
        Some(ImageFile { file, header: self.header })
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        if let ImageSource::Owned(locked) = &self.source { Some(locked) } else { None }
    }

    pub(crate) fn is_owned(&self) -> bool {
        self.locked_file().is_some()
    }

    pub(crate) fn is_gone(&self) -> bool {
        matches!(self.source, ImageSource::Gone)
    }

    /// Whether the file itself is at the version that it stands for.
    pub(crate) fn is_up_to_date(&self) -> bool {
        self.earlier.is_empty() && !self.is_gone()
    }

    pub(crate) fn is_unpacked(&self) -> bool {
        matches!(self.source, ImageSource::Unpacked(_))
    }

    /// Where the sectors that it really holds end. The rest of the disc reads as zeros.
    pub(crate) fn end(&self) -> u64 {
        match &self.source {
            ImageSource::Unpacked(image) => image.size(),
            ImageSource::Gone => self.size,
            _ => self.length.saturating_sub(self.header),
        }
    }

    /// Lets other instances write to the image.
    pub(crate) fn release(&mut self) {
        if let ImageSource::Owned(locked) = &self.source
            && let Ok(file) = locked.file().try_clone()
        {
            locked.unlock();
            self.source = ImageSource::Shared(file);
        }
    }

    /// Follows a move, and says whether the file has been deleted or replaced, so that it lasts only while we hold it.
    pub(crate) fn has_lost_its_name(&mut self) -> bool {
        let Some(ImageFile { file, .. }) = self.file() else { return false };
        let mut path = self.path.clone();
        store::follow_move(file, &mut path);
        let is_there = store::is_at(file, &path);
        if path != self.path {
            self.path = path;
            self.bring_history_along();
        }
        !is_there
    }

    fn repair(&mut self) -> io::Result<()> {
        let Some(file) = self.file().filter(|_| self.is_owned()) else { return Ok(()) };
        let Some(interrupted) = file.interrupted()? else {
            self.earlier = Sectors::default();
            return Ok(());
        };
        // After a failure of our own, we have gone on as though nothing had been written.
        let is_kept = self.earlier.is_empty() && self.stands(file, interrupted.progress(file)?, interrupted.start());
        let result = if is_kept { interrupted.finish(file) } else { interrupted.undo(file) };
        self.stamp = Stamp::of(&file.file.metadata()?);
        self.own_stamp = Some(self.stamp);
        result?;
        self.earlier = Sectors::default();
        self.length = self.stamp.length;
        Ok(())
    }

    /// Whether what an interrupted write left is to be kept.
    fn stands(&self, file: ImageFile, progress: WriteProgress, length: u64) -> bool {
        let survey = || Survey::of_hard_disc(self.size, &mut |offset, buffer| file.read(offset, buffer, length));
        progress == WriteProgress::Finished || (progress == WriteProgress::Unclear && survey().faults.is_empty())
    }

    /// Takes the file as it now is.
    fn look(&mut self) -> io::Result<()> {
        let Some(file) = self.file() else { return Ok(()) };
        let stamp = Stamp::of(&file.file.metadata()?);
        let (mut length, mut earlier) = (stamp.length, Sectors::default());
        if let Some(interrupted) = file.interrupted()? {
            length = interrupted.start();
            if !self.stands(file, interrupted.progress(file)?, length) {
                earlier = interrupted.old_sectors();
            }
        }
        self.stamp = stamp;
        self.length = length;
        self.earlier = earlier;
        self.version = None;
        Ok(())
    }

    fn take_survey(&mut self) {
        self.survey = Survey::of_hard_disc(self.size, &mut |offset, buffer| self.read_as_it_is(offset, buffer));
    }

    fn read_file(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if let ImageSource::Unpacked(image) = &mut self.source {
            let present = image.size().saturating_sub(offset).min(buffer.len() as u64) as usize;
            buffer[present..].fill(0);
            return image.read_at(offset.min(image.size()), &mut buffer[..present]).map_err(io::Error::other);
        }
        self.file().ok_or_else(gone)?.read(offset, buffer, self.length)
    }

    fn read_as_it_is(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read_file(offset, buffer)?;
        self.earlier.lay_over(offset, buffer);
        Ok(())
    }

    /// Whether `path` is the image, and its last change was ours.
    pub(crate) fn is_as_we_left(&self, path: &Path) -> bool {
        let stamp = path.metadata().ok().map(|metadata| Stamp::of(&metadata));
        FileId::at(path) == Some(self.id) && stamp == self.own_stamp
    }

    fn has_been_touched(&self) -> bool {
        self.file().is_some_and(|image| image.file.metadata().is_ok_and(|metadata| Stamp::of(&metadata) != self.stamp))
    }

    /// Makes sure that the file still holds our version, whatever others have done to it, or else gives it up.
    pub(crate) fn catch_up(&mut self) {
        if !self.has_been_touched() {
            return;
        }
        let (version, length) = (self.version, self.length);
        for _ in 0..TRIES {
            // An instance that is writing holds the history until it has done.
            let _ = self.history.hold();
            let is_same = self.look().is_ok()
                && match version {
                    Some(version) => self.show(version),
                    None => self.length == length && self.has_its_catalogue(),
                };
            match (self.has_been_touched(), is_same) {
                (true, _) => {}
                (false, true) => return,
                (false, false) => break,
            }
        }
        self.source = ImageSource::Gone;
        self.version = version;
        self.earlier = Sectors::default();
    }

    fn has_its_catalogue(&mut self) -> bool {
        let catalogue = self.survey.catalogue.clone();
        let now = Sectors::gather(catalogue.offsets(), |offset, buffer| self.read_as_it_is(offset, buffer));
        now.is_ok_and(|now| now == catalogue)
    }

    /// Reads whole sectors, with `layers` over them, the last on top.
    pub(crate) fn read(&mut self, layers: &[&Sectors], offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut result = self.read_as_it_is(offset, buffer);
        while self.has_been_touched() {
            self.catch_up();
            result = self.read_as_it_is(offset, buffer);
        }
        if self.is_gone() {
            let is_known = |at| self.survey.catalogue.holds(at) || layers.iter().any(|layer| layer.holds(at));
            if !offsets_in(offset, buffer.len()).all(is_known) {
                return Err(gone());
            }
            self.survey.catalogue.lay_over(offset, buffer);
        } else {
            result?;
        }
        layers.iter().for_each(|layer| layer.lay_over(offset, buffer));
        Ok(())
    }

    /// What lies where `these` do, with `layers` over it. Any that are gone are left out.
    pub(crate) fn gather(&mut self, layers: &[&Sectors], these: &Sectors) -> io::Result<Sectors> {
        let gathered = Sectors::gather(these.offsets(), |offset, buffer| self.read(layers, offset, buffer));
        if !self.is_gone() {
            return gathered;
        }
        let mut known = self.survey.catalogue.clone();
        layers.iter().for_each(|layer| known.cover_with(layer));
        known.retain(|offset, _| these.holds(offset));
        Ok(known)
    }

    /// The offset of the first chunk from `offset` on that is not a hole in the file.
    pub(crate) fn skip_holes(&self, offset: u64) -> u64 {
        let Some(file) = self.file() else { return offset };
        let in_file = file.next_data(offset, self.length).unwrap_or(self.size);
        let in_earlier = self.earlier.first_from(offset).unwrap_or(self.size);
        let first = in_file.min(in_earlier);
        if first >= self.size { self.size } else { first - first % CHUNK as u64 }
    }

    /// Saves reading all of the image, if it has not been touched since its version was last known.
    pub(crate) fn assume(&mut self, head: Head) {
        if (head.id, head.stamp) == (self.id, self.stamp) && self.earlier.is_empty() {
            self.version.get_or_insert(head.version);
        }
    }

    fn version_as_it_is(&mut self) -> io::Result<Version> {
        if self.version.is_none()
            && let Some(head) = self.history.hold().ok().flatten().and_then(|history| history.head())
        {
            self.assume(head);
        }
        if let Some(version) = self.version {
            return Ok(version);
        }
        let (mut version, mut chunk) = (Version::default(), vec![0; CHUNK]);
        let mut offset = self.skip_holes(0);
        while offset < self.size {
            let chunk = &mut chunk[..(self.size - offset).min(CHUNK as u64) as usize];
            self.read_as_it_is(offset, chunk)?;
            version.add(offset, chunk);
            offset = self.skip_holes(offset + CHUNK as u64);
        }
        Ok(*self.version.insert(version))
    }

    pub(crate) fn version(&mut self) -> io::Result<Version> {
        self.catch_up();
        self.version_as_it_is()
    }

    /// The sectors in which the image differed when it was at `version`, if they have been kept.
    fn kept_sectors(&mut self, version: Version) -> Option<Sectors> {
        let present = self.version_as_it_is().ok()?;
        if present == version {
            return Some(Sectors::default());
        }
        let offsets: Vec<u64> = self.earlier.offsets().collect();
        let in_file = Sectors::gather(offsets, |offset, buffer| self.read_file(offset, buffer)).ok()?;
        let mut with_history = in_file.clone();
        if let Some(kept) = self.history.hold().ok().flatten().and_then(|history| history.sectors_at(version)) {
            with_history.cover_with(&kept);
        }
        [with_history, in_file].into_iter().find_map(|mut then| {
            then.retain(|offset, _| offset < self.size);
            let now = Sectors::gather(then.offsets(), |offset, buffer| self.read_as_it_is(offset, buffer)).ok()?;
            (present.after(&now, &then) == version).then_some(then)
        })
    }

    pub(crate) fn sectors_at(&mut self, version: Version) -> Option<Sectors> {
        self.catch_up();
        self.kept_sectors(version)
    }

    fn show(&mut self, version: Version) -> bool {
        let Some(sectors) = self.kept_sectors(version) else { return false };
        self.earlier.cover_with(&sectors);
        self.version = Some(version);
        true
    }

    /// Stands for an earlier version from now on, if it can. Only an image that we do not write may.
    pub(crate) fn go_back_to(&mut self, version: Version) -> bool {
        self.catch_up();
        let has_gone_back = self.show(version);
        if !self.earlier.is_empty() {
            self.take_survey();
        }
        has_gone_back
    }

    /// Has the present version kept, whoever writes to the image next.
    pub(crate) fn keep(&mut self, need: Need) -> io::Result<()> {
        let is_kept = match self.source {
            ImageSource::Owned(_) | ImageSource::Shared(_) => true,
            // It may be written one day, and a restored disc must outlast that.
            ImageSource::ReadOnly(_) => need == Need::Disc,
            ImageSource::Unpacked(_) | ImageSource::Gone => false,
        };
        if !is_kept || self.has_lost_its_name() {
            return Ok(());
        }
        let version = self.version()?;
        let marked = self.mark_in_history(version, need);
        self.point_to_history();
        marked
    }

    fn mark_in_history(&mut self, version: Version, need: Need) -> io::Result<()> {
        let is_present = self.earlier.is_empty();
        let head = Head { id: self.id, stamp: self.stamp, version };
        let mut history = self.history.hold_or_create()?;
        if is_present {
            history.mark(version, need)?;
            history.set_head(head)
        } else if need == Need::State || history.keep_for_a_disc(version)? {
            Ok(())
        } else {
            Err(gone())
        }
    }

    /// Writes all of the sectors or none. `survey` is of the disc as they leave it.
    pub(crate) fn write(&mut self, new: &Sectors, survey: &Survey) -> io::Result<()> {
        if new.bytes() > LARGEST_STEP {
            return Err(io::Error::other("too much has been changed at once"));
        } else if self.locked_file().is_some_and(|file| !file.lock()) {
            return Err(io::Error::other("another Syracuse has taken it"));
        }
        self.catch_up();
        self.repair()?;
        if self.history.exists() {
            self.version()?;
        }
        let old = self.gather(&[], new)?;
        let ImageSource::Owned(locked) = &self.source else { return Err(gone()) };
        let file = ImageFile { file: locked.file(), header: self.header };

        let mut history = self.history.hold()?;
        if let Some(history) = &mut history {
            // New work matters more than an old state, but no more than the work on a restored disc.
            history.keep(&old).or_else(|error| if history.is_needed_by_a_disc() { Err(error) } else { Ok(()) })?;
        }
        let result = file.replace(&old, new);
        self.stamp = Stamp::of(&file.file.metadata()?);
        self.own_stamp = Some(self.stamp);
        if result.is_err() {
            drop(history);
            self.earlier = old;
            let _ = self.repair();
            return result;
        }
        self.length = self.stamp.length;
        self.earlier = Sectors::default();
        self.survey = survey.clone();
        self.version = self.version.map(|version| version.after(&old, new));
        if let (Some(history), Some(version)) = (&mut history, self.version) {
            // Neither is needed for the write to stand.
            let _ = history.set_head(Head { id: self.id, stamp: self.stamp, version }).and_then(|()| history.trim());
        }
        Ok(())
    }
}
