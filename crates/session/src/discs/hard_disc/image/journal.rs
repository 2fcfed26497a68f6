//! Changing several parts of an image as one step.
//!
//! The sectors that are about to be replaced are first added to the end of the image's own file, and cut off again when
//! all the new ones are there. An image that still has them was interrupted, and they say how to put it back. In the
//! file itself, they go wherever it is moved or copied, and can never be taken for another image's.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::discs::write_back::{SECTOR, Sectors};
use crate::store::frame;

/// With the format's version. The footer is this, then the image's own length, the journal's offset and the footer's.
/// The last of those keeps a copy of a footer, among the files of another disc, from being taken for that disc's.
const MAGIC: &[u8; 16] = b"Syracuse undo 1\n";
const FOOTER: u64 = 40;
/// The footer ends on a multiple of this. So it reaches the host's disc in one piece, and the file is still whole
/// sectors, without which other programs refuse it.
const ALIGNMENT: u64 = 512;
/// The most that one step may change.
pub(crate) const LARGEST_STEP: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Journal {
    old: Sectors,
    /// A hash of what each of those sectors is to become.
    new: Vec<u32>,
}

/// A step that was not seen to its end.
pub(crate) struct Interrupted {
    /// What the file's length was before.
    length: u64,
    start: u64,
    /// None if it was never all written, so that no sector has been touched.
    journal: Option<Journal>,
}

/// How far an interrupted step had got.
#[derive(PartialEq)]
pub(crate) enum WriteProgress {
    Finished,
    Unfinished,
    /// Some sector is neither old nor new: the power failed, or another program has used the image since.
    Unclear,
}

/// An image's file, with the number of bytes in it before the first sector.
#[derive(Clone, Copy)]
pub(crate) struct ImageFile<'a> {
    pub file: &'a File,
    pub header: u64,
}

fn hash(data: &[u8; SECTOR]) -> u32 {
    XxHash3_128::oneshot(data) as u32
}

impl ImageFile<'_> {
    /// An image may stop after the last sector that was ever written. The rest reads as zeros.
    pub(crate) fn read(mut self, offset: u64, buffer: &mut [u8], length: u64) -> io::Result<()> {
        let position = self.header + offset;
        let present = length.saturating_sub(position).min(buffer.len() as u64) as usize;
        buffer[present..].fill(0);
        self.file.seek(SeekFrom::Start(position))?;
        self.file.read_exact(&mut buffer[..present])
    }

    /// Where the file next holds anything, from `offset` on.
    pub(crate) fn next_data(self, offset: u64, length: u64) -> Option<u64> {
        let position = Some(self.header + offset).filter(|&position| position < length)?;
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        let position = match rustix::fs::seek(self.file, rustix::fs::SeekFrom::Data(position)) {
            Err(rustix::io::Errno::NXIO) => return None,
            found => found.unwrap_or(position),
        };
        Some(position - self.header)
    }

    fn write(mut self, position: u64, bytes: &[u8]) -> io::Result<()> {
        #[cfg(test)]
        let bytes = tests::allowed_part(bytes, |part| self.write_part(position, part))?;
        self.file.seek(SeekFrom::Start(position))?;
        self.file.write_all(bytes)
    }

    fn write_sectors(self, sectors: &Sectors) -> io::Result<()> {
        sectors.runs().try_for_each(|(offset, run)| self.write(self.header + offset, &run))?;
        self.file.sync_data()
    }

    fn cut(self, length: u64) -> io::Result<()> {
        #[cfg(test)]
        tests::allowed_part(&[0], |_| ())?;
        self.file.set_len(length)
    }

    /// The file's length once it holds these sectors.
    fn length_with(self, sectors: &Sectors, length: u64) -> u64 {
        let end = sectors.offsets().last().map_or(0, |last| self.header + last + SECTOR as u64);
        length.max(end)
    }

    /// Replaces `old` with `new`. After an error, [`interrupted`](Self::interrupted) says what there is to undo.
    pub(crate) fn replace(self, old: &Sectors, new: &Sectors) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        let start = self.length_with(new, length);
        let body = frame::encode(&Journal { old: old.clone(), new: new.iter().map(|(_, data)| hash(data)).collect() });
        let footer_at = (start + body.len() as u64 + FOOTER).next_multiple_of(ALIGNMENT) - FOOTER;
        let footer = [&MAGIC[..], &length.to_le_bytes(), &start.to_le_bytes(), &footer_at.to_le_bytes()].concat();
        // The footer goes first, so that the file is never longer with no sign of why.
        self.write(footer_at, &footer)?;
        self.write(start, &body)?;
        self.file.sync_data()?;
        self.write_sectors(new)?;
        // This need not be waited for: a journal that came back after a power cut would be found finished.
        self.cut(start)
    }

    pub(crate) fn interrupted(mut self) -> io::Result<Option<Interrupted>> {
        let end = self.file.metadata()?.len();
        if end == 0 || !end.is_multiple_of(ALIGNMENT) {
            return Ok(None);
        }
        let mut footer = [0; FOOTER as usize];
        self.file.seek(SeekFrom::Start(end - FOOTER))?;
        self.file.read_exact(&mut footer)?;
        let Some(numbers) = footer.strip_prefix(MAGIC) else { return Ok(None) };
        let [length, start, footer_at] = [0, 1, 2].map(|index| u64::from_le_bytes(numbers.as_chunks().0[index]));
        if footer_at != end - FOOTER || length > start || start > footer_at {
            return Ok(None);
        }
        self.file.seek(SeekFrom::Start(start))?;
        let journal = match frame::read::<Journal>(&mut self.file, 2 * LARGEST_STEP as usize) {
            Ok(journal) => Some(journal).filter(|journal| self.length_with(&journal.old, length) == start),
            Err(error) if matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => None,
            Err(error) => return Err(error),
        };
        Ok(Some(Interrupted { length, start, journal }))
    }
}

impl Interrupted {
    /// Where the sectors end and the journal starts.
    pub(crate) fn start(&self) -> u64 {
        self.start
    }

    pub(crate) fn old_sectors(&self) -> Sectors {
        self.journal.as_ref().map(|journal| journal.old.clone()).unwrap_or_default()
    }

    fn present_sectors(&self, image: ImageFile) -> io::Result<Sectors> {
        Sectors::gather(self.old_sectors().offsets(), |offset, buffer| image.read(offset, buffer, self.start))
    }

    pub(crate) fn progress(&self, image: ImageFile) -> io::Result<WriteProgress> {
        let Some(journal) = &self.journal else { return Ok(WriteProgress::Unfinished) };
        let mut progress = WriteProgress::Finished;
        for ((offset, data), &new) in self.present_sectors(image)?.iter().zip(&journal.new) {
            if hash(data) == new {
                continue;
            } else if journal.old.get(offset) != Some(data) {
                return Ok(WriteProgress::Unclear);
            }
            progress = WriteProgress::Unfinished;
        }
        Ok(progress)
    }

    /// Keeps the sectors as they are.
    pub(crate) fn finish(&self, image: ImageFile) -> io::Result<()> {
        image.file.sync_data()?;
        image.cut(self.start)
    }

    pub(crate) fn undo(&self, image: ImageFile) -> io::Result<()> {
        // On a full disc, a sector that could not be written cannot be written back either, and need not be.
        let mut old = self.old_sectors();
        old.drop_those_in(&self.present_sectors(image)?);
        image.write_sectors(&old)?;
        image.cut(self.length)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local! {
        /// How many more pieces may be written before the process is taken to have died.
        pub(in crate::discs::hard_disc) static PIECES_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
    }

    /// All of `bytes`, or an error after `write_part` has had as many sectors of them as were still allowed.
    pub(crate) fn allowed_part(bytes: &[u8], write_part: impl FnOnce(&[u8])) -> io::Result<&[u8]> {
        let (left, needed) = (PIECES_LEFT.get(), bytes.len().div_ceil(SECTOR));
        PIECES_LEFT.set(left.saturating_sub(needed));
        if needed <= left {
            return Ok(bytes);
        }
        write_part(&bytes[..left * SECTOR]);
        Err(io::Error::other("the process has died"))
    }

    impl ImageFile<'_> {
        pub(crate) fn write_part(mut self, position: u64, bytes: &[u8]) {
            self.file.seek(SeekFrom::Start(position)).unwrap();
            self.file.write_all(bytes).unwrap();
        }
    }
}
