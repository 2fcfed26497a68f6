//! Hard disc images (`.hdf`): the sectors in order, sometimes after a header of 512 bytes.

mod partitions;
mod sparse;

use std::io::{self, Read, Seek, SeekFrom};

use serde::{Deserialize, Serialize};

pub use partitions::{Window, end_of_contents, partitions};
pub use sparse::SparseImage;

use crate::adfs::Adfs;
use crate::adfs::boot_block::likely_records;
use crate::adfs::record::{BOOT_BLOCK, BOOT_BLOCK_SIZE, DiscRecord, OCTAL_DENSITY};
use crate::bytes::number;
use crate::volume::{Storage, VolumeError};
use crate::{Disc, limits};

const HEADER_SIZE: u64 = 512;
const FLOPPY_SECTOR_SIZE: u32 = 1024;
const LARGEST_FLOPPY: u64 = 3200 << 10;
/// What IDE's 28-bit sector numbers reach.
const LARGEST_DRIVE: u64 = 512 << 28;
/// How much of the start of an image tells its layout.
pub(crate) const HEAD_SIZE: usize = (HEADER_SIZE + BOOT_BLOCK) as usize + BOOT_BLOCK_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interface {
    Ide,
    St506,
}

/// The shape of the drive, from the disc record. An image may stop short of it; the machine reads the rest as zeros.
///
/// Overlays store it, so a new field needs a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Bytes in the file before the first sector.
    pub header: u64,
    pub cylinders: u32,
    pub heads: u32,
    pub sectors: u32,
    pub sector_size: u32,
    pub interface: Interface,
    /// It has never been formatted, so the shape is one that we chose.
    pub is_blank: bool,
}

impl Layout {
    pub fn size(&self) -> u64 {
        u64::from(self.cylinders) * u64::from(self.heads) * u64::from(self.sectors) * u64::from(self.sector_size)
    }

    /// Whether it is really an E+, F+, G or G+ floppy, which is of no use in an Archimedes' floppy drive.
    pub fn is_floppy(&self) -> bool {
        self.sector_size == FLOPPY_SECTOR_SIZE && self.size() <= LARGEST_FLOPPY
    }

    /// By the start of an image. It covers the first disc only: [`HardDisc`] has looked for more.
    pub(crate) fn of(head: &[u8]) -> Option<Layout> {
        let by_disc = |header: u64| Some(DiscShape::of_hard_disc(head.get(header as usize..)?)?.layout(header));
        // An interface's table may put the first disc further on.
        let by_table = || Some(DiscShape::ide(partitions::first_in_table(head)? + HEAD_SIZE as u64).layout(0));
        by_disc(0).or_else(|| by_disc(HEADER_SIZE)).or_else(by_table)
    }

    /// Of an image that is waiting to be formatted. With nothing in it to go by, it must be called `.hdf`.
    pub(crate) fn of_blank(name: &str, head: &[u8], length: u64) -> Option<Layout> {
        let is_blank = head.windows(2).all(|pair| pair[0] == pair[1]);
        let is_named = name.to_ascii_lowercase().ends_with(".hdf");
        let has_size = (LARGEST_FLOPPY + 1..=LARGEST_DRIVE).contains(&length);
        (is_blank && is_named && has_size).then(|| Layout { is_blank, ..DiscShape::ide(length).layout(0) })
    }

    /// The same blank image as a drive of another kind. A disc that has been formatted has no choice.
    pub fn for_interface(self, interface: Interface) -> Layout {
        let shape =
            if interface == Interface::Ide { DiscShape::ide(self.size()) } else { DiscShape::st506(self.size()) };
        let cylinders = (shape.size / shape.cylinder_size()) as u32;
        if self.is_blank { Layout { is_blank: true, cylinders, ..shape.layout(0) } } else { self }
    }

    /// With enough cylinders for every partition of the image.
    fn covering(self, image: &mut impl Storage) -> Layout {
        let cylinder_size = u64::from(self.heads * self.sectors * self.sector_size);
        let end = partitions(image).last().map_or(0, |last| last.end);
        Layout { cylinders: self.cylinders.max(end.div_ceil(cylinder_size) as u32), ..self }
    }
}

fn boot_record(head: &[u8]) -> Option<DiscRecord> {
    likely_records(head.get(BOOT_BLOCK as usize..)?, head).first().copied()
}

/// What one disc says of itself.
#[derive(Clone, Copy)]
struct DiscShape {
    size: u64,
    heads: u32,
    sectors: u32,
    sector_size: u32,
}

impl DiscShape {
    /// Of the disc that starts with these bytes.
    fn of(head: &[u8]) -> Option<DiscShape> {
        DiscShape::of_hard_disc(head).or_else(|| DiscShape::of_floppy_with_long_names(head))
    }

    fn of_floppy_with_long_names(head: &[u8]) -> Option<DiscShape> {
        let in_map = DiscRecord::parse(head.get(4..)?).filter(|record| record.zones == 1);
        let record = in_map.or_else(|| boot_record(head)).filter(|record| record.has_big_directories)?;
        Some(DiscShape::in_record(record)).filter(|shape| shape.layout(0).is_floppy())
    }

    fn in_record(record: DiscRecord) -> DiscShape {
        let (heads, sectors) = (record.heads.into(), record.sectors_per_track.into());
        DiscShape { size: record.size, heads, sectors, sector_size: record.sector_size() }
    }

    fn of_hard_disc(head: &[u8]) -> Option<DiscShape> {
        DiscShape::by_record(head).or_else(|| DiscShape::of_8_bit_disc(head))
    }

    fn by_record(head: &[u8]) -> Option<DiscShape> {
        let record = boot_record(head)?;
        // Anything larger than the largest floppy is a hard disc, whatever its density says.
        let is_hard = record.size > LARGEST_FLOPPY || record.density == 0 && record.sectors_per_track > 16;
        (is_hard || record.density == OCTAL_DENSITY).then(|| DiscShape::in_record(record))
    }

    /// The 8-bit machines' hard discs have no record, but all had four heads and 33 sectors.
    fn of_8_bit_disc(head: &[u8]) -> Option<DiscShape> {
        let size = u64::from(number(head, 0xFC, 3)) * 256;
        let is_hard = head.get(0x201..0x205) == Some(b"Hugo") && size > 1600 << 10;
        is_hard.then_some(DiscShape { size, heads: 4, sectors: 33, sector_size: 256 })
    }

    /// The shape that IDE drives have long claimed.
    fn ide(size: u64) -> DiscShape {
        DiscShape { size, heads: 16, sectors: 63, sector_size: 512 }
    }

    /// As many heads as the HD63463 can reach, of which a formatter may use fewer.
    fn st506(size: u64) -> DiscShape {
        DiscShape { size: size.min(64 << 20), heads: 8, sectors: 32, sector_size: 256 }
    }

    fn cylinder_size(self) -> u64 {
        u64::from(self.heads * self.sectors * self.sector_size)
    }

    fn layout(self, header: u64) -> Layout {
        let DiscShape { heads, sectors, sector_size, .. } = self;
        let cylinders = self.size.div_ceil(self.cylinder_size()) as u32;
        let interface = if sector_size == 256 { Interface::St506 } else { Interface::Ide };
        Layout { header, cylinders, heads, sectors, sector_size, interface, is_blank: false }
    }
}

#[derive(Clone, Debug)]
pub struct HardDisc {
    pub layout: Layout,
    /// The disc, without any header, if it came out of an archive. Otherwise the file itself is the disc. Either may
    /// stop short of the layout.
    pub unpacked: Option<SparseImage>,
}

impl HardDisc {
    /// An E+ or F+ floppy. RISC OS 3.1 cannot read one, so it is treated as a hard disc that has no controller.
    pub(crate) fn of_floppy_with_long_names(disc: &Disc) -> Option<HardDisc> {
        Adfs::open(disc.floppy.clone()).ok().filter(Adfs::has_long_names)?;
        let mut sectors = vec![0; disc.floppy.size() as usize];
        disc.floppy.clone().read_at(0, &mut sectors).ok()?;
        let layout = DiscShape::of_floppy_with_long_names(&sectors)?.layout(0);
        let mut image = SparseImage::new(layout.size());
        image.write_at(0, &sectors).ok()?;
        Some(HardDisc { layout, unpacked: (!disc.rewritable).then_some(image) })
    }

    /// The disc that is this file. Only if the file goes on after the first disc is any more of it read.
    pub(crate) fn in_file(layout: Layout, mut file: impl Read + Seek) -> io::Result<HardDisc> {
        let length = file.seek(SeekFrom::End(0))?;
        let has_more = length > layout.header + layout.size();
        let mut image = Window::new(ReadOnlyFile { file, length }, layout.header..length);
        Ok(HardDisc { layout: if has_more { layout.covering(&mut image) } else { layout }, unpacked: None })
    }
}

/// A file that is only read.
struct ReadOnlyFile<R> {
    file: R,
    length: u64,
}

impl<R: Read + Seek> Storage for ReadOnlyFile<R> {
    fn size(&self) -> u64 {
        self.length
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        let done = self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.read_exact(buffer));
        done.map_err(|error| VolumeError::Other(error.to_string()))
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}

/// Takes an image as it is unpacked, dropping its header and whatever follows the last disc.
pub(crate) struct Loader {
    layout: Layout,
    image: SparseImage,
    position: u64,
}

impl Loader {
    pub fn new(layout: Layout) -> Loader {
        Loader { layout, image: SparseImage::new(layout.size().max(limits::PACKED_HARD_DISC_BYTES)), position: 0 }
    }

    pub fn finish(mut self) -> HardDisc {
        self.image.shorten_to(self.position.saturating_sub(self.layout.header));
        let layout = self.layout.covering(&mut self.image);
        self.image.shorten_to(layout.size());
        HardDisc { layout, unpacked: Some(self.image) }
    }
}

impl io::Write for Loader {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let (header, end) = (self.layout.header, self.position + data.len() as u64);
        let (from, to) = (self.position.max(header), end.min(header + self.image.size()));
        if from < to {
            let kept = &data[(from - self.position) as usize..(to - self.position) as usize];
            self.image.write_at(from - header, kept).map_err(io::Error::other)?;
        }
        self.position = end;
        Ok(data.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
