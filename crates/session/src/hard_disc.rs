//! A hard disc image: written in place, in the guest's order, and never from a state that is older than it.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_bytes::ByteBuf;
use sha2::{Digest, Sha256};
use syracuse_media::hard_disc::{Layout, SparseImage};
use syracuse_media::text::printable;
use syracuse_media::volume::{Storage, VolumeError};

use crate::Message;
use crate::error::shown;
use crate::folder::volume_error;
use crate::overlay::{Backlog, Contents, Overlay};
use crate::store::{self, LockedFile};

const BLOCK: u64 = 4096;
/// Neighbouring sectors reach the host in one write, so that a kill cannot come between the parts of a directory.
const LONGEST_RUN: usize = 1 << 20;
/// Runs wait for a pause in the writing and go together, so that a kill seldom comes between a directory and its map.
const LONGEST_QUEUE: usize = 32;
/// How many states' views of the disc are kept, and how many blocks each may hold.
const MARKS: usize = 12;
const MARK_BLOCKS: usize = 16_384;

/// Blocks that differ from the image, by offset.
type Blocks = BTreeMap<u64, Arc<[u8]>>;

pub(crate) enum Image {
    Writable(LockedFile),
    ReadOnly(File),
    Unpacked(SparseImage),
}

/// The disc as it was when a state was saved.
struct Mark {
    stamp: String,
    view: Blocks,
}

pub(crate) struct HardDisc {
    pub name: String,
    pub layout: Layout,
    /// The copy that it has gone on with, until the session has taken note.
    pub moved_to: Option<PathBuf>,
    image: Image,
    /// Writes on their way to a writable image, oldest first.
    queue: VecDeque<(u64, Vec<u8>)>,
    held: Blocks,
    overlay: Option<Overlay>,
    /// While the machine comes from a state that the disc has left behind: `held` as it was.
    set_aside: Option<Blocks>,
    /// The machine has written since then, so what it sees must go to a copy.
    has_diverged: bool,
    marks: Vec<Mark>,
    writes: u64,
    backlog: Backlog,
}

/// Copies the part of `data`, which lies at `at`, that falls within `buffer`, which lies at `offset`.
fn patch(buffer: &mut [u8], offset: u64, data: &[u8], at: u64) {
    let (start, end) = (offset.max(at), (offset + buffer.len() as u64).min(at + data.len() as u64));
    if start < end {
        let length = (end - start) as usize;
        buffer[(start - offset) as usize..][..length].copy_from_slice(&data[(start - at) as usize..][..length]);
    }
}

fn blocks_of(offset: u64, length: usize) -> impl Iterator<Item = u64> {
    (offset / BLOCK..(offset + length as u64).div_ceil(BLOCK)).map(|block| block * BLOCK)
}

impl HardDisc {
    pub(crate) fn new(
        name: String,
        layout: Layout,
        image: Image,
        overlay: Option<(Overlay, Option<Contents>)>,
    ) -> Self {
        let (overlay, contents) = overlay.unzip();
        let held = match contents {
            Some(Some(Contents::Blocks(blocks))) => {
                let is_block =
                    |(at, data): &(u64, ByteBuf)| at % BLOCK == 0 && *at < layout.size() && data.len() as u64 == BLOCK;
                blocks.into_iter().filter(is_block).map(|(at, data)| (at, data.into_vec().into())).collect()
            }
            _ => Blocks::new(),
        };
        let (queue, marks, backlog) = Default::default();
        Self {
            name,
            layout,
            image,
            queue,
            held,
            overlay,
            set_aside: None,
            has_diverged: false,
            moved_to: None,
            marks,
            writes: 0,
            backlog,
        }
    }

    /// For an image that another instance holds. Its changes end up in a copy.
    pub(crate) fn in_use(name: String, layout: Layout, file: File) -> Self {
        Self { backlog: Backlog::homeless(), ..Self::new(name, layout, Image::ReadOnly(file), None) }
    }

    fn read_image(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        buffer.fill(0);
        let mut file = match &mut self.image {
            Image::Writable(locked) => locked.file(),
            Image::ReadOnly(file) => file,
            Image::Unpacked(image) => {
                let length = image.size().saturating_sub(offset).min(buffer.len() as u64) as usize;
                return if length == 0 {
                    Ok(())
                } else {
                    image.read_at(offset, &mut buffer[..length]).map_err(io::Error::other)
                };
            }
        };
        file.seek(SeekFrom::Start(self.layout.header + offset))?;
        // An image may stop after the last sector that was ever written.
        io::copy(&mut file.take(buffer.len() as u64), &mut &mut *buffer).map(drop)
    }

    fn block(&mut self, at: u64) -> Result<Vec<u8>, VolumeError> {
        let mut block = vec![0; BLOCK as usize];
        self.read_unchecked(at, &mut block).map(|()| block)
    }

    fn read_unchecked(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.read_image(offset, buffer).map_err(volume_error)?;
        self.queue.iter().for_each(|(at, data)| patch(buffer, offset, data, *at));
        let held = self.held.range(offset / BLOCK * BLOCK..offset + buffer.len() as u64);
        held.for_each(|(at, data)| patch(buffer, offset, data, *at));
        Ok(())
    }

    fn check(&self, offset: u64, length: usize) -> Result<(), VolumeError> {
        let fits = offset.checked_add(length as u64).is_some_and(|end| end <= self.size());
        if fits { Ok(()) } else { Err(VolumeError::Other(format!("&{offset:X} is past the end of the disc"))) }
    }

    /// Writes the queue's runs in order, but for the last `keep`.
    fn commit(&mut self, keep: usize) -> io::Result<()> {
        let Image::Writable(locked) = &self.image else { return Ok(()) };
        let mut file = locked.file();
        while self.queue.len() > keep {
            let (offset, data) = &self.queue[0];
            file.seek(SeekFrom::Start(self.layout.header + offset))?;
            file.write_all(data)?;
            self.queue.pop_front();
        }
        Ok(())
    }

    /// `is_quiet` says that the guest is not part-way through a transfer.
    pub(crate) fn write_back(&mut self, is_quiet: bool, now_or_never: bool, messages: &mut Vec<Message>) {
        let is_ready = is_quiet || self.backlog.is_overdue();
        if !(self.backlog.is_due() && is_ready || now_or_never && self.backlog.is_waiting()) {
            return;
        }
        if let Image::Writable(locked) = &self.image
            && (self.has_diverged || locked.was_replaced())
        {
            // A copy that has not fitted once would stall the machine at every try.
            if self.backlog.has_failed() && !now_or_never {
                return;
            }
            let folder = store::folder_of(locked.path()).to_owned();
            let result = self.part_from_image(&folder, messages);
            self.backlog.settle(result, &self.name, &folder, messages);
        } else if let Image::Writable(locked) = &self.image {
            let path = locked.path().to_owned();
            let result = self.commit(usize::from(!is_quiet && !now_or_never)).and_then(|()| self.sync());
            self.backlog.settle(result, &self.name, &path, messages);
            if !self.queue.is_empty() {
                self.backlog.add();
            }
        } else if let Some(overlay) = &mut self.overlay {
            let blocks = self.set_aside.as_ref().unwrap_or(&self.held);
            let blocks = blocks.iter().map(|(&at, data)| (at, ByteBuf::from(&data[..]))).collect();
            self.backlog.settle(overlay.save(&Contents::Blocks(blocks)), &self.name, overlay.path(), messages);
        } else {
            self.backlog.settle_in_memory(&self.name, messages);
        }
    }

    /// Leaves alone what the host holds, and goes on with a copy.
    fn part_from_image(&mut self, folder: &Path, messages: &mut Vec<Message>) -> io::Result<()> {
        let why = if self.has_diverged {
            "is newer than the state that was loaded"
        } else {
            "has been replaced by another program"
        };
        let (name, copy) = (printable(&self.name), shown(&self.save_in(folder)?));
        messages.push(Message::Warning(format!("{name} {why}, so the machine's disc is now {copy}")));
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        if let Image::Writable(locked) = &self.image { locked.file().sync_data() } else { Ok(()) }
    }

    pub(crate) fn writes(&self) -> u64 {
        self.writes
    }

    /// Names the disc's present contents. Hashing hundreds of megabytes would be slow, so the image's date stands in.
    pub(crate) fn stamp(&self) -> String {
        let modified = match &self.image {
            Image::Writable(locked) => store::modified(locked.file()),
            Image::ReadOnly(file) => store::modified(file),
            Image::Unpacked(_) => None,
        };
        let since = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
        let mut hasher = Sha256::new();
        hasher.update(since.as_nanos().to_le_bytes());
        hasher.update(self.size().to_le_bytes());
        let held = self.held.iter().map(|(at, data)| (at, &data[..]));
        for (at, data) in held.chain(self.queue.iter().map(|(at, data)| (at, &data[..]))) {
            hasher.update(at.to_le_bytes());
            hasher.update(data);
        }
        format!("{:x}", hasher.finalize())
    }

    /// Remembers the disc as it is, for a state that is being saved, and returns its stamp.
    pub(crate) fn mark(&mut self) -> String {
        let stamp = self.stamp();
        // Two writes within one tick of the host's clock leave one date: the older view is the safe one to keep.
        if !self.marks.iter().any(|mark| mark.stamp == stamp) {
            self.marks.drain(..self.marks.len().saturating_sub(MARKS - 1));
            self.marks.push(Mark { stamp: stamp.clone(), view: self.held.clone() });
        }
        stamp
    }

    /// Shows the disc as a state knew it, as far as that can be done without changing the image.
    pub(crate) fn return_to(&mut self, stamp: Option<&str>, messages: &mut Vec<Message>) {
        self.has_diverged = false;
        if let Some(held) = self.set_aside.take() {
            self.held = held;
        }
        let view = self.marks.iter().find(|mark| Some(mark.stamp.as_str()) == stamp).map(|mark| mark.view.clone());
        if view.as_ref().map_or_else(|| Some(self.stamp().as_str()) == stamp, |view| *view == self.held) {
            return;
        }
        let view = view.unwrap_or_else(|| self.held.clone());
        self.set_aside = Some(std::mem::replace(&mut self.held, view));
        messages.push(Message::Warning(format!(
            "{} has been written since that state was saved, so it is left as it is: what the machine writes now will go to a copy",
            printable(&self.name)
        )));
    }

    /// Whether it has writes that [`return_to`](Self::return_to) would drop.
    pub(crate) fn has_diverged(&self) -> bool {
        self.has_diverged
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.backlog.is_fresh()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.backlog.is_waiting() || self.has_diverged
    }

    /// Writes the disc, as the machine sees it, to a new image in `folder`, and carries on with that.
    pub(crate) fn save_in(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (path, mut file) = store::create_unused(folder, &format!("{stem} (restored)"), "hdf")?;
        let mut copy = || {
            file.set_len(self.size())?;
            let mut chunk = vec![0; 64 << 10];
            for offset in (0..self.size()).step_by(chunk.len()) {
                let chunk = &mut chunk[..(self.size() - offset).min(64 << 10) as usize];
                self.read_unchecked(offset, chunk).map_err(io::Error::other)?;
                if chunk.iter().any(|&byte| byte != 0) {
                    file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(chunk))?;
                }
            }
            file.sync_all()
        };
        copy().inspect_err(|_| drop(std::fs::remove_file(&path)))?;
        let locked = LockedFile::adopt(path.clone(), file).map_err(|_| io::Error::other("it is in use"))?;
        let mut layout = self.layout;
        layout.header = 0;
        let (marks, writes, moved_to) = (self.marks_over_copy(), self.writes, Some(path.clone()));
        *self = Self { marks, writes, moved_to, ..Self::new(self.name.clone(), layout, Image::Writable(locked), None) };
        Ok(path)
    }

    /// Takes the marks, as differences from a copy that has the held blocks in it.
    fn marks_over_copy(&mut self) -> Vec<Mark> {
        let mut marks = std::mem::take(&mut self.marks);
        for at in std::mem::take(&mut self.held).into_keys() {
            let Ok(old) = self.block(at).map(Arc::<[u8]>::from) else { return Vec::new() };
            marks.iter_mut().for_each(|mark| _ = mark.view.entry(at).or_insert_with(|| old.clone()));
        }
        marks
    }

    /// The folder beside the image, where a copy of it belongs.
    pub(crate) fn home(&self) -> Option<&Path> {
        if let Image::Writable(locked) = &self.image { Some(store::folder_of(locked.path())) } else { None }
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        if let Image::Writable(locked) = &self.image { Some(locked) } else { self.overlay.as_ref()?.locked_file() }
    }
}

impl Storage for HardDisc {
    fn size(&self) -> u64 {
        self.layout.size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.check(offset, buffer.len())?;
        self.read_unchecked(offset, buffer)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.check(offset, data.len())?;
        self.writes += 1;
        self.has_diverged = self.set_aside.is_some();
        self.backlog.add();
        if self.set_aside.is_some() || !matches!(self.image, Image::Writable(_)) {
            for at in blocks_of(offset, data.len()) {
                let mut block = self.block(at)?;
                patch(&mut block, at, data, offset);
                self.held.insert(at, block.into());
            }
            return Ok(());
        }
        for at in blocks_of(offset, data.len()) {
            if self.marks.iter().any(|mark| !mark.view.contains_key(&at)) {
                let old: Arc<[u8]> = self.block(at)?.into();
                for mark in &mut self.marks {
                    mark.view.entry(at).or_insert_with(|| old.clone());
                }
            }
        }
        self.marks.retain(|mark| mark.view.len() <= MARK_BLOCKS);
        match self.queue.back_mut() {
            Some((at, run)) if *at + run.len() as u64 == offset && run.len() < LONGEST_RUN => run.extend(data),
            _ => self.queue.push_back((offset, data.to_vec())),
        }
        if self.queue.len() > LONGEST_QUEUE {
            // A failure leaves the queue as it is, for `write_back` to report.
            let _ = self.commit(1);
        }
        Ok(())
    }
}
