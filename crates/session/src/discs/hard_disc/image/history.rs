//! `NAME.history`, beside an image: the overwritten sectors that save states and restored discs still need.
//!
//! The file is a magic string and a run of [frames](crate::store::frame), only ever added to. Whatever is read from it
//! is checked against the version that was wanted, so a history that has missed a write is useless but never harmful.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::journal::LARGEST_STEP;
use crate::discs::write_back::{Sectors, Version, offsets_in, stretches};
use crate::store::frame::MOST_EXPANSION;
use crate::store::{self, FileId, Replacement, Stamp, frame};

/// With the format's version.
const MAGIC: &[u8] = b"Syracuse history 1\n";
const EXTENSION: &str = "history";
/// Past this size the oldest states are let go, until it is half as large. Restored discs never are.
const LIMIT: u64 = 128 << 20;
/// Another instance holds the file for no longer than one write to the image takes.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// What a version is kept for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Need {
    State,
    /// A file holds only its difference from this version.
    Disc,
}

/// The image as it was last seen, which saves reading all of it to learn its version.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub id: FileId,
    pub stamp: Stamp,
    pub version: Version,
}

#[derive(Serialize, Deserialize)]
enum HistoryRecord {
    /// The image is now at a version that will be wanted again.
    Mark(Version, Need),
    /// The next frame holds what these stretches had at the last mark.
    Kept(Vec<(u64, usize)>),
    Head(Head),
}

impl HistoryRecord {
    fn sector_bytes(&self) -> usize {
        let Self::Kept(stretches) = self else { return 0 };
        stretches.iter().map(|(_, length)| *length).fold(0, usize::saturating_add)
    }
}

/// A mark, and all that was first overwritten between it and the next.
struct Era {
    version: Version,
    need: Need,
    start: u64,
    /// Where its frames of sectors are in the file.
    frames: Vec<u64>,
}

/// What has been read from the file.
#[derive(Default)]
struct Index {
    id: FileId,
    length: u64,
    eras: Vec<Era>,
    kept_in_last_era: HashSet<u64>,
    head: Option<Head>,
}

impl Index {
    /// Takes note of a record that starts at `start`, and after which the next frame is at `next`.
    fn note(&mut self, record: HistoryRecord, start: u64, next: u64) {
        match (record, self.eras.last_mut()) {
            (HistoryRecord::Mark(version, need), _) => {
                self.eras.push(Era { version, need, start, frames: Vec::new() });
                self.kept_in_last_era.clear();
            }
            (HistoryRecord::Kept(stretches), Some(era)) => {
                era.frames.push(next);
                let offsets = stretches.into_iter().flat_map(|(start, length)| offsets_in(start, length));
                self.kept_in_last_era.extend(offsets);
            }
            (HistoryRecord::Kept(_), None) => {}
            (HistoryRecord::Head(head), _) => self.head = Some(head),
        }
    }

    /// Reads on from where it had got to, as far as the records are whole.
    fn catch_up(&mut self, file: &File) -> io::Result<()> {
        let (metadata, id) = (file.metadata()?, FileId::of(file)?);
        let mut source = BufReader::new(file);
        if self.id != id || metadata.len() < self.length {
            *self = Self { id, ..Self::default() };
        }
        source.seek(SeekFrom::Start(self.length))?;
        if self.length == 0 && metadata.len() > 0 {
            let mut magic = [0; MAGIC.len()];
            if source.read_exact(&mut magic).is_err() || magic != MAGIC {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "another file has the name of its history"));
            }
            self.length = MAGIC.len() as u64;
        }
        while let Ok(record) = frame::read::<HistoryRecord>(&mut source, LARGEST_STEP as usize) {
            let next = source.stream_position()?;
            let lacks_sectors = matches!(record, HistoryRecord::Kept(_)) && frame::skip(&mut source).is_err();
            let end = source.stream_position()?;
            if lacks_sectors || end > metadata.len() || record.sector_bytes() / MOST_EXPANSION > (end - next) as usize {
                break;
            }
            self.note(record, self.length, next);
            self.length = end;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct History {
    path: PathBuf,
    index: Index,
}

/// The history's file, held against other instances.
pub(crate) struct LockedHistory<'a> {
    file: File,
    path: &'a Path,
    index: &'a mut Index,
}

impl History {
    pub(crate) fn of(image: &Path) -> Self {
        Self { path: image.with_added_extension(EXTENSION), index: Index::default() }
    }

    /// Finds the history that an image left behind, in one of `folders`, when it was moved or given a second name.
    pub(crate) fn left_behind(id: FileId, stamp: Stamp, folders: &[PathBuf]) -> Option<Self> {
        let files = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let histories = files.map(|file| file.path()).filter(|path| path.extension() == Some(EXTENSION.as_ref()));
        histories.map(|path| Self { path, index: Index::default() }).find_map(|mut history| {
            let head = history.hold().ok()??.head()?;
            let is_same_file = head.id == id && id != FileId::default();
            // A move to another volume makes a new file with the old one's date.
            let is_moved_away = head.stamp == stamp && !history.path.with_extension("").exists();
            (is_same_file || is_moved_away).then_some(history)
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        store::folder_of(&self.path)
    }

    pub(crate) fn exists(&self) -> bool {
        self.path.is_file()
    }

    /// Brings the file to an image's side. If it cannot be moved there, it is used where it is.
    pub(crate) fn move_beside(&mut self, image: &Path) {
        let path = image.with_added_extension(EXTENSION);
        // With a second name, the image is still beside it.
        let is_beside = FileId::at(&self.path.with_extension("")) == FileId::at(image);
        if !is_beside && !path.exists() && (!self.exists() || fs::rename(&self.path, &path).is_ok()) {
            self.path = path;
        }
    }

    /// None if there is no history.
    pub(crate) fn hold(&mut self) -> io::Result<Option<LockedHistory<'_>>> {
        if !self.exists() {
            return Ok(None);
        }
        match self.hold_or_create() {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Ok(None),
            held => held.map(Some),
        }
    }

    pub(crate) fn hold_or_create(&mut self) -> io::Result<LockedHistory<'_>> {
        let started = Instant::now();
        loop {
            let opened = File::options().read(true).append(true).create(true).open(&self.path);
            let file = opened.or_else(|error| File::open(&self.path).map_err(|_| error))?;
            // The holder may have replaced the file between our opening it and our locking it.
            if store::lock_until_closed(&file).is_ok() && store::is_at(&file, &self.path) {
                self.index.catch_up(&file)?;
                return Ok(LockedHistory { file, path: &self.path, index: &mut self.index });
            } else if started.elapsed() > LONGEST_WAIT {
                return Err(io::Error::other("another program holds its history"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

fn kept_frames(sectors: &Sectors) -> Vec<u8> {
    [frame::encode(&HistoryRecord::Kept(stretches(sectors.offsets()))), frame::encode(sectors)].concat()
}

impl LockedHistory<'_> {
    pub(crate) fn head(&self) -> Option<Head> {
        self.index.head
    }

    pub(crate) fn is_needed_by_a_disc(&self) -> bool {
        self.index.eras.iter().any(|era| era.need == Need::Disc)
    }

    fn append(&mut self, frames: &[u8]) -> io::Result<()> {
        // What a kill cut short is of no use.
        if self.file.metadata()?.len() > self.index.length {
            File::options().write(true).open(self.path)?.set_len(self.index.length)?;
        }
        let magic = if self.index.length == 0 { MAGIC } else { &[] };
        self.file.write_all(&[magic, frames].concat())?;
        self.index.catch_up(&self.file)
    }

    pub(crate) fn set_head(&mut self, head: Head) -> io::Result<()> {
        if self.index.head == Some(head) { Ok(()) } else { self.append(&frame::encode(&HistoryRecord::Head(head))) }
    }

    /// From now on, keeps what it takes to show the image as it is.
    pub(crate) fn mark(&mut self, version: Version, need: Need) -> io::Result<()> {
        let is_marked = |era: &Era| era.version == version && era.need >= need && era.frames.is_empty();
        if self.index.eras.last().is_some_and(is_marked) {
            return Ok(());
        }
        self.append(&frame::encode(&HistoryRecord::Mark(version, need)))?;
        self.file.sync_data()
    }

    /// Keeps for good an earlier version, if it is still here, and says whether it is.
    pub(crate) fn keep_for_a_disc(&mut self, version: Version) -> io::Result<bool> {
        let Some(era) = self.index.eras.iter_mut().rfind(|era| era.version == version) else { return Ok(false) };
        if era.need != Need::Disc {
            era.need = Need::Disc;
            self.rewrite(0)?;
        }
        Ok(true)
    }

    /// Takes whichever it needs of the sectors that are about to be overwritten.
    pub(crate) fn keep(&mut self, old: &Sectors) -> io::Result<()> {
        let mut needed = old.clone();
        needed.retain(|offset, _| !self.index.kept_in_last_era.contains(&offset));
        if needed.is_empty() || self.index.eras.is_empty() {
            return Ok(());
        }
        self.append(&kept_frames(&needed))?;
        self.file.sync_data()
    }

    fn read_sectors(&self, position: u64) -> io::Result<Sectors> {
        let mut source = BufReader::new(&self.file);
        source.seek(SeekFrom::Start(position))?;
        frame::read(&mut source, 2 * LARGEST_STEP as usize)
    }

    /// The sectors that have been overwritten since the image was last at `version`, as they were then.
    pub(crate) fn sectors_at(&self, version: Version) -> Option<Sectors> {
        let first = self.index.eras.iter().rposition(|era| era.version == version)?;
        let mut sectors = Sectors::default();
        for &position in self.index.eras[first..].iter().flat_map(|era| &era.frames).rev() {
            sectors.cover_with(&self.read_sectors(position).ok()?);
        }
        Some(sectors)
    }

    /// Lets go of the oldest states, if the file has grown too large.
    pub(crate) fn trim(&mut self) -> io::Result<()> {
        self.trim_to(LIMIT)
    }

    fn trim_to(&mut self, limit: u64) -> io::Result<()> {
        let Index { eras, length, .. } = &*self.index;
        let old = eras.partition_point(|era| length - era.start > limit / 2);
        if *length > limit && eras[..old].iter().any(|era| era.need == Need::State) {
            self.rewrite(old)
        } else {
            Ok(())
        }
    }

    /// Writes the file afresh, without the states among its first `old` eras.
    fn rewrite(&mut self, old: usize) -> io::Result<()> {
        let mut new = Replacement::of(self.path)?;
        new.write_all(MAGIC)?;
        // What has been written since the last mark that stays. Before the first, nothing is needed.
        let mut kept: Option<HashSet<u64>> = None;
        for (number, era) in self.index.eras.iter().enumerate() {
            if number >= old || era.need == Need::Disc {
                new.write_all(&frame::encode(&HistoryRecord::Mark(era.version, era.need)))?;
                kept = Some(HashSet::new());
            }
            let Some(kept) = &mut kept else { continue };
            for &position in &era.frames {
                // A damaged frame costs only the versions that needed it.
                let Ok(mut sectors) = self.read_sectors(position) else { continue };
                sectors.retain(|offset, _| !kept.contains(&offset));
                kept.extend(sectors.offsets());
                new.write_all(&kept_frames(&sectors))?;
            }
        }
        if let Some(head) = self.index.head {
            new.write_all(&frame::encode(&HistoryRecord::Head(head)))?;
        }
        let locked = |file: File| {
            let _ = store::lock_until_closed(&file);
            file
        };
        // Windows cannot rename over an open file on every file system, so there the old one is closed first.
        let old = Some(std::mem::replace(&mut self.file, locked(new.open_to_append()?))).filter(|_| !cfg!(windows));
        if let Err(error) = new.commit() {
            let reopen = || File::options().read(true).append(true).open(self.path).map(locked);
            self.file = old.map_or_else(reopen, Ok)?;
            return Err(error);
        }
        *self.index = Index::default();
        self.index.catch_up(&self.file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::discs::write_back::SECTOR;

    fn filled(sectors: &[(u64, u8)]) -> Sectors {
        let mut all = Sectors::default();
        sectors.iter().for_each(|&(number, byte)| all.insert_run(number * SECTOR as u64, &[byte; SECTOR]));
        all
    }

    #[test]
    fn trimming_lets_go_of_old_states_but_never_of_a_disc() {
        let folder = tempfile::tempdir().unwrap();
        let mut history = History::of(&folder.path().join("disc.hdf"));
        let mut held = history.hold_or_create().unwrap();
        for (number, need) in [(1, Need::State), (2, Need::Disc), (3, Need::State), (4, Need::State)] {
            held.mark(Version(number.into()), need).unwrap();
            held.keep(&filled(&[(0, number), (number.into(), number)])).unwrap();
            held.keep(&filled(&[(0, 99)])).unwrap();
        }
        let last_era = held.index.length - held.index.eras[3].start;
        held.trim_to(2 * last_era).unwrap();
        drop(held);

        let mut history = History::of(&folder.path().join("disc.hdf"));
        let held = history.hold().unwrap().unwrap();
        assert_eq!([1, 3].map(|number| held.sectors_at(Version(number))), [None, None]);
        assert_eq!(held.sectors_at(Version(2)), Some(filled(&[(0, 2), (2, 2), (3, 3), (4, 4)])));
        assert_eq!(held.sectors_at(Version(4)), Some(filled(&[(0, 4), (4, 4)])));
    }

    #[test]
    fn a_history_cut_short_anywhere_carries_on() {
        let folder = tempfile::tempdir().unwrap();
        let (image, path) = (folder.path().join("disc.hdf"), folder.path().join("disc.hdf.history"));
        let mut history = History::of(&image);
        history.hold_or_create().unwrap().mark(Version(1), Need::State).unwrap();
        let marked = fs::read(&path).unwrap().len();
        history.hold_or_create().unwrap().keep(&filled(&[(5, 5)])).unwrap();
        let whole = fs::read(&path).unwrap();
        for length in marked..whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            History::of(&image).hold().unwrap().unwrap().keep(&filled(&[(5, 5), (6, 6)])).unwrap();
            let sectors = History::of(&image).hold().unwrap().unwrap().sectors_at(Version(1));
            assert_eq!(sectors, Some(filled(&[(5, 5), (6, 6)])));
        }
    }
}
