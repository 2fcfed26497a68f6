//! Blank discs.

use std::str::FromStr;

use super::defects::END_OF_DEFECTS;
use super::directory::{Directory, DirectoryKind};
use super::map::Map;
use super::map::new::{NewMap, SYSTEM_ID};
use super::map::old::{OldMap, UNIT};
use super::record::{BOOT_BLOCK, BOOT_BLOCK_SIZE, DISC_NAME, DiscRecord, RECORD_OFFSET, RECORD_SIZE, checksum};
use super::zones::RECORD_BITS;
use super::{Adfs, check_disc_name};
use crate::bytes::{set_field, set_number};
use crate::volume::{Storage, VolumeError};

const IDE_MEGABYTES: std::ops::RangeInclusive<u32> = 5..=512;
/// The HD63463 reaches 1,024 cylinders and eight heads.
const ST506_MEGABYTES: std::ops::RangeInclusive<u32> = 5..=64;
/// What RISC OS fills a floppy's sectors with.
const FILLER: u8 = 0xA5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    S,
    M,
    L,
    D,
    E,
    F,
    /// E with RISC OS 4's long names.
    EPlus,
    FPlus,
    /// From 5 to 512 megabytes.
    Ide {
        megabytes: u32,
    },
    /// From 5 to 64 megabytes.
    St506 {
        megabytes: u32,
    },
}

impl FromStr for Format {
    type Err = String;

    /// A floppy's letter, or `ide` or `st506` with an optional size: `ide:100M`.
    fn from_str(text: &str) -> Result<Format, String> {
        let text = text.to_ascii_lowercase();
        let (kind, size) = text.split_once(':').map_or((text.as_str(), None), |(kind, size)| (kind, Some(size)));
        let megabytes = |default, range: std::ops::RangeInclusive<u32>| {
            let number = size.map_or(Some(default), |size| size.trim_end_matches(['m', 'b']).parse().ok());
            let message = || format!("an {kind} disc holds from {}M to {}M", range.start(), range.end());
            number.filter(|number| range.contains(number)).ok_or_else(message)
        };
        match (kind, size) {
            ("s", None) => Ok(Format::S),
            ("m", None) => Ok(Format::M),
            ("l", None) => Ok(Format::L),
            ("d", None) => Ok(Format::D),
            ("e", None) => Ok(Format::E),
            ("f", None) => Ok(Format::F),
            ("e+", None) => Ok(Format::EPlus),
            ("f+", None) => Ok(Format::FPlus),
            ("ide", _) => Ok(Format::Ide { megabytes: megabytes(100, IDE_MEGABYTES)? }),
            ("st506", _) => Ok(Format::St506 { megabytes: megabytes(52, ST506_MEGABYTES)? }),
            _ => Err("the formats are S, M, L, D, E, F, E+, F+, ide[:SIZE] and st506[:SIZE], as in ide:50M".into()),
        }
    }
}

impl Format {
    /// In bytes. A hard disc is a whole number of cylinders, and its size is held within the range for its kind.
    pub fn size(self) -> u64 {
        match self {
            Format::S => 160 << 10,
            Format::M => 320 << 10,
            Format::L => 640 << 10,
            Format::D | Format::E | Format::EPlus => 800 << 10,
            Format::F | Format::FPlus => 1600 << 10,
            Format::Ide { .. } | Format::St506 { .. } => self.shape().size,
        }
    }

    /// The smallest hard disc that has `size` bytes, or else the largest. Only ST506 has sectors of 256 bytes.
    pub(super) fn hard_disc_of(size: u64, sector_size: u32) -> Format {
        let st506 = ST506_MEGABYTES.map(|megabytes| Format::St506 { megabytes }).filter(|_| sector_size == 256);
        let mut formats = st506.chain(IDE_MEGABYTES.map(|megabytes| Format::Ide { megabytes }));
        formats.find(|format| format.size() >= size).unwrap_or(Format::Ide { megabytes: *IDE_MEGABYTES.end() })
    }

    pub fn is_floppy(self) -> bool {
        !matches!(self, Format::Ide { .. } | Format::St506 { .. })
    }

    /// The disc record of a new-map format, but for the root's address and, on a hard disc, the map's own shape.
    fn shape(self) -> DiscRecord {
        let hard_disc = |log2_sector_size: u8, sectors_per_track: u8, heads: u8, megabytes: u32| {
            let cylinder = (u64::from(sectors_per_track) * u64::from(heads)) << log2_sector_size;
            let size = (u64::from(megabytes) << 20) / cylinder * cylinder;
            DiscRecord { log2_sector_size, sectors_per_track, heads, size, ..DiscRecord::default() }
        };
        let floppy = |sectors_per_track, density, log2_bytes_per_map_bit, zones, zone_spare| DiscRecord {
            log2_sector_size: 10,
            sectors_per_track,
            heads: 2,
            density,
            id_length: 15,
            log2_bytes_per_map_bit,
            skew: 1,
            zones,
            zone_spare,
            size: self.size(),
            has_big_directories: matches!(self, Format::EPlus | Format::FPlus),
            ..DiscRecord::default()
        };
        match self {
            // IDE counts sectors from one.
            Format::Ide { megabytes } => {
                let megabytes = megabytes.clamp(*IDE_MEGABYTES.start(), *IDE_MEGABYTES.end());
                DiscRecord { low_sector: 1, ..hard_disc(9, 63, 16, megabytes) }
            }
            Format::St506 { megabytes } => {
                let megabytes = megabytes.clamp(*ST506_MEGABYTES.start(), *ST506_MEGABYTES.end());
                hard_disc(8, 32, if megabytes <= 32 { 4 } else { 8 }, megabytes)
            }
            Format::F | Format::FPlus => floppy(10, 4, 6, 4, 1600),
            _ => floppy(5, 2, 7, 1, 1312),
        }
    }

    fn boot_block(self, record: DiscRecord) -> [u8; BOOT_BLOCK_SIZE] {
        let mut block = [0; BOOT_BLOCK_SIZE];
        let cylinder = u32::from(record.sectors_per_track) * u32::from(record.heads) * record.sector_size();
        let last_cylinder = record.size as u32 / cylinder - 1;
        set_number(&mut block, 0, 4, END_OF_DEFECTS);
        // The driver's parameters lie just below the disc record, and end with the address at which to park.
        if let Format::St506 { .. } = self {
            // Gap 2, gap 3, step pulse high and gap 1; the low-current and precompensation cylinders.
            block[0x1B4..0x1B8].copy_from_slice(&[0x0A, 0x20, 0x0C, 0x0D]);
            set_number(&mut block, 0x1B8, 4, last_cylinder << 16 | last_cylinder);
        } else if let Format::Ide { .. } = self {
            // The drive is to be told its shape before use.
            block[0x1BB] = 1;
        }
        if !self.is_floppy() {
            set_number(&mut block, 0x1BC, 4, last_cylinder * cylinder);
        }
        block[RECORD_OFFSET..][..RECORD_SIZE].copy_from_slice(&record.to_bytes());
        block[BOOT_BLOCK_SIZE - 1] = checksum(&block);
        block
    }
}

/// The finest map that RISC OS 3.1 can hold, with room for whole fragments on both sides of the disc's end.
fn with_hard_disc_map(shape: DiscRecord) -> Option<DiscRecord> {
    /// The root directory follows both copies of the map, and its address can skip only 254 sectors.
    const MAX_ZONES: u32 = 127;
    let scales = shape.log2_sector_size..=12;
    let spares = scales.flat_map(|scale| (32..=128).step_by(8).map(move |spare| (scale, spare)));
    let choices = spares.flat_map(|(scale, spare)| (shape.log2_sector_size + 3..=15).map(move |id| (scale, spare, id)));
    let mut records = choices.map(|(log2_bytes_per_map_bit, zone_spare, id_length)| {
        let record = DiscRecord { log2_bytes_per_map_bit, zone_spare, id_length, ..shape };
        let bits = (shape.size >> log2_bytes_per_map_bit) as u32 + RECORD_BITS;
        (DiscRecord { zones: bits.div_ceil(record.zone_bits()), ..record }, bits % record.zone_bits())
    });
    let found = records.find(|(record, in_last_zone)| {
        let smallest = record.fragment_bits(0);
        record.zones <= MAX_ZONES
            && record.zones * record.ids_per_zone() <= 1 << record.id_length
            && (*in_last_zone == 0 || (smallest..=record.zone_bits() - smallest).contains(in_last_zone))
    });
    found.map(|(record, _)| record)
}

/// A new map and the root's address. The root shares the map's own fragment, unless it is one that may have to grow.
fn new_map(format: Format) -> Result<(NewMap, u32), VolumeError> {
    let record = if format.is_floppy() { Some(format.shape()) } else { with_hard_disc_map(format.shape()) };
    let mut record = record.ok_or_else(|| VolumeError::Other("no map fits a disc of that size".into()))?;
    if !record.has_big_directories {
        record.root = SYSTEM_ID << 8 | (2 * record.zones + 1);
        return Ok((NewMap::new(record, DirectoryKind::New.size()), record.root));
    }
    let mut map = NewMap::new(record, 0);
    let root = map.allocate(DirectoryKind::Big.size(), map.home_zone(SYSTEM_ID))? << 8 | 1;
    map.set_root(root, DirectoryKind::Big.size());
    Ok((map, root))
}

/// Puts an empty catalogue on storage at least [`Format::size`] long. The rest of a hard disc is left as it is.
pub fn format<S: Storage>(mut storage: S, format: Format, name: &str) -> Result<Adfs<S>, VolumeError> {
    check_disc_name(name)?;
    if storage.size() < format.size() {
        return Err(VolumeError::DiscFull);
    }
    if format.is_floppy() {
        storage.write_at(0, &vec![FILLER; format.size() as usize])?;
    } else {
        // Nothing of an earlier format may be found first.
        storage.write_at(0, &[0; 0x1000])?;
    }
    let old_map = |kind: DirectoryKind, sector_size, root| {
        (Map::Old(Box::new(OldMap::new(format.size(), sector_size, root + kind.size() / UNIT))), kind, root)
    };
    let (mut map, kind, root) = match format {
        Format::S | Format::M | Format::L => old_map(DirectoryKind::Old, 256, 2),
        Format::D => old_map(DirectoryKind::New, 1024, 4),
        _ => {
            let (map, root) = new_map(format)?;
            if map.record.zones > 1 {
                storage.write_at(BOOT_BLOCK, &format.boot_block(map.record))?;
            }
            let kind = if map.record.has_big_directories { DirectoryKind::Big } else { DirectoryKind::New };
            (Map::New(map), kind, root)
        }
    };
    map.set_name(name);
    let mut disc = Adfs::new(storage, map, kind, root);
    // Only *Format gives the disc's name to its root. HForm marks it as an old one, though it is not.
    let root_name = if format.is_floppy() && kind != DirectoryKind::Big { name } else { "$" };
    let mark = if format.is_floppy() && kind != DirectoryKind::Old { b"Nick" } else { b"Hugo" };
    disc.write_directory(&mut Directory::new(kind, root, root_name, root, mark))?;
    Ok(disc)
}

/// Puts an empty catalogue on the whole of some memory, as RamFS does: a new map of one zone.
pub fn format_memory<S: Storage>(storage: S, name: &str) -> Result<Adfs<S>, VolumeError> {
    const SECTOR_BITS: u64 = 8 << 10;
    /// The disc record and the zone's header must fit, and one that is nearly all spare is taken for something else.
    const SPARE_BITS: std::ops::RangeInclusive<u64> = 32..=7200;
    check_disc_name(name)?;
    let size = storage.size();
    let spare = |scale: u8| (SECTOR_BITS - u64::from(RECORD_BITS)).checked_sub(size >> scale);
    let scale = (7..=10).find(|&scale| spare(scale).is_some_and(|spare| spare >= *SPARE_BITS.start()));
    let scale = scale.filter(|_| size >= 8 << 10).ok_or(VolumeError::DiscFull)?;
    let record = DiscRecord {
        log2_sector_size: 10,
        sectors_per_track: 1,
        heads: 1,
        id_length: 15,
        log2_bytes_per_map_bit: scale,
        zones: 1,
        zone_spare: spare(scale).unwrap_or(0).min(*SPARE_BITS.end()) as u32,
        root: SYSTEM_ID << 8 | 3,
        size,
        ..DiscRecord::default()
    };
    let mut map = NewMap::new(record, DirectoryKind::New.size());
    set_field(&mut map.record_mut()[DISC_NAME], name, 0);
    let mut disc = Adfs::new(storage, Map::New(map), DirectoryKind::New, record.root);
    disc.write_directory(&mut Directory::new(DirectoryKind::New, record.root, "$", record.root, b"Nick"))?;
    Ok(disc)
}
