//! Several discs in one image.
//!
//! Acorn had no scheme for partitions, so each maker of interfaces had its own. Some keep a table, whose layouts here
//! are those that Linux's `block/partitions/acorn.c` reads. The others put one disc after another.

use std::ops::Range;

use super::{DiscShape, HEAD_SIZE, HEADER_SIZE};
use crate::adfs::Adfs;
use crate::adfs::record::{BOOT_BLOCK, DiscRecord};
use crate::bytes::{number, word};
use crate::volume::{Storage, VolumeError, span};

/// More than any interface allows.
const MAX_PARTITIONS: usize = 64;
/// Tables count in these.
const SECTOR_SIZE: usize = 512;
/// Where a boot block gives the cylinder at which the next partition starts.
const NEXT_CYLINDER: usize = BOOT_BLOCK as usize + 0x1FD;
/// Images are often padded to a round size, and some interfaces give each disc all that RISC OS 3.1 can address.
const ROUND_SIZES: [u64; 2] = [1 << 20, 512 << 20];

/// The bytes that each ADFS disc in a hard disc image takes, in order. `image` starts after any header.
///
/// An ordinary image has one range, which starts at zero, and one that is blank or in another format has none. A range
/// may end after the image does, if that was trimmed. Only a few sectors are read for each. To use them:
///
/// ```
/// # use syracuse_media::adfs::{self, Adfs, Format};
/// # use syracuse_media::hard_disc::{SparseImage, Window, partitions};
/// # let format = Format::Ide { megabytes: 10 };
/// # let mut image = adfs::format(SparseImage::new(format.size()), format, "Work").unwrap().into_storage();
/// for range in partitions(&mut image) {
///     let mut disc = Adfs::open(Window::new(&mut image, range)).unwrap();
///     assert!(disc.check().is_empty());
/// }
/// ```
pub fn partitions(image: &mut (impl Storage + ?Sized)) -> Vec<Range<u64>> {
    let mut starts = starts_in_table(&head_at(image, 0));
    starts.push(0);
    let mut found: Vec<Range<u64>> = Vec::new();
    while found.len() < MAX_PARTITIONS {
        // A disc never starts inside another, though a file in one may be the image of a disc.
        let taken = found.last().map_or(0, |last| last.end);
        starts.retain(|start| (taken..image.size()).contains(start));
        let Some(start) = starts.iter().copied().min() else { break };
        starts.retain(|&other| other != start);
        let head = head_at(image, start);
        let Some(mut shape) = DiscShape::of(&head) else { continue };
        // The size may be the very thing that is wrong in a damaged boot block.
        if head.get(BOOT_BLOCK as usize..).and_then(DiscRecord::in_boot_block).is_none() {
            shape.size = Adfs::open(Window::new(&mut *image, start..u64::MAX)).map_or(shape.size, |disc| disc.size());
        }
        let end = start + shape.size;
        starts.extend([end, end + HEADER_SIZE, start + shape.size.next_multiple_of(shape.cylinder_size())]);
        starts.extend(ROUND_SIZES.map(|size| end.next_multiple_of(size)));
        starts.push(start + u64::from(number(&head, NEXT_CYLINDER, 2)) * shape.cylinder_size());
        found.push(start..end);
    }
    found
}

/// Where the last file or directory of any partition ends. An image that is shorter has lost something.
pub fn end_of_contents(image: &mut (impl Storage + ?Sized)) -> u64 {
    let ends = partitions(image)
        .into_iter()
        .filter_map(|range| Some(range.start + Adfs::open(Window::new(&mut *image, range)).ok()?.end_of_contents()));
    ends.max().unwrap_or(0)
}

/// What the image lacks, or cannot give, is left out.
fn head_at(image: &mut (impl Storage + ?Sized), start: u64) -> Vec<u8> {
    let mut head = vec![0; image.size().saturating_sub(start).min(HEAD_SIZE as u64) as usize];
    image.read_at(start, &mut head).map_or(Vec::new(), |()| head)
}

/// Where the first disc starts, going by ICS's table. The others' checks are too slight to tell a file by.
pub(super) fn first_in_table(head: &[u8]) -> Option<u64> {
    let first = ics(head.get(..SECTOR_SIZE)?)?.into_iter().min()?;
    Some(u64::from(first) * SECTOR_SIZE as u64)
}

/// Where an interface's table of partitions says that discs start.
fn starts_in_table(head: &[u8]) -> Vec<u64> {
    let sector = |number: usize| head.get(number * SECTOR_SIZE..(number + 1) * SECTOR_SIZE);
    let sectors = sector(0).and_then(ics).or_else(|| powertec(sector(0)?)).or_else(|| eesox(sector(7)?));
    sectors.unwrap_or_default().into_iter().map(|sector| u64::from(sector) * SECTOR_SIZE as u64).collect()
}

/// ICS, Baildon and APDL: pairs of a start and a size, which is negative for another system's partition.
fn ics(sector: &[u8]) -> Option<Vec<u32>> {
    const SEED: u32 = u32::from_be_bytes(*b"Part");
    let (table, check) = sector.split_at(SECTOR_SIZE - 4);
    let sum = SEED + table.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let entries = table.chunks_exact(8).map(|entry| (word(entry, 0), word(entry, 4) as i32));
    let ours = entries.take_while(|&(_, size)| size != 0).filter(|&(_, size)| size > 0);
    (sum == word(check, 0)).then(|| ours.map(|(start, _)| start).collect())
}

/// Twelve entries of seven words, of which the third is the start and the fourth the size.
fn powertec(sector: &[u8]) -> Option<Vec<u32>> {
    const SEED: u8 = 0x2A;
    let (check, table) = sector.split_last()?;
    let sum = table.iter().fold(SEED, |sum, &byte| sum.wrapping_add(byte));
    let entries = table.chunks_exact(28).take(12).filter(|entry| word(entry, 12) != 0);
    (sum == *check).then(|| entries.map(|entry| word(entry, 8)).collect())
}

/// Eight scrambled entries of eight words: a mark, a name and the start.
fn eesox(sector: &[u8]) -> Option<Vec<u32>> {
    const KEY: &[u8; 16] = b"Neil Critchell  ";
    let table: Vec<u8> = sector[..256].iter().zip(KEY.iter().cycle()).map(|(byte, key)| byte ^ key).collect();
    let entries = table.chunks_exact(32).take_while(|entry| entry.starts_with(b"Eesox\0"));
    Some(entries.map(|entry| word(entry, 16)).collect::<Vec<_>>()).filter(|starts| !starts.is_empty())
}

/// A part of some storage, such as one of its [`partitions`], as a disc of its own.
#[derive(Debug)]
pub struct Window<S> {
    whole: S,
    range: Range<u64>,
}

impl<S: Storage> Window<S> {
    pub fn new(whole: S, range: Range<u64>) -> Window<S> {
        Window { whole, range }
    }
}

impl<S: Storage> Storage for Window<S> {
    fn size(&self) -> u64 {
        self.range.end.min(self.whole.size()).saturating_sub(self.range.start)
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        span(offset, buffer.len(), self.size())?;
        self.whole.read_at(self.range.start + offset, buffer)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        span(offset, data.len(), self.size())?;
        self.whole.write_at(self.range.start + offset, data)
    }
}
