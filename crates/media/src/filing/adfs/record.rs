//! The disc record, which describes a disc's shape and its map, and the boot block that holds it on larger discs.

use crate::bytes::{number, set_number, word};

pub(crate) const BOOT_BLOCK: u64 = 0xC00;
pub(crate) const BOOT_BLOCK_SIZE: usize = 0x200;
/// Within the boot block.
pub(crate) const RECORD_OFFSET: usize = 0x1C0;
pub(crate) const RECORD_SIZE: usize = 60;

pub(super) const BOOT_OPTION: usize = 7;
pub(super) const ROOT: usize = 12;
pub(super) const DISC_ID: usize = 20;
pub(super) const DISC_NAME: std::ops::Range<usize> = 22..32;
// From here on, the fields are those of RISC OS 3.6 and later.
const SIZE_HIGH: usize = 36;
const SHARE_SIZE: usize = 40;
const ZONES_HIGH: usize = 42;
const FORMAT_VERSION: usize = 44;
pub(super) const ROOT_SIZE: usize = 48;

/// Of G and G+ floppies.
pub(crate) const OCTAL_DENSITY: u8 = 8;
/// RISC OS 3.1 keeps the drive's number in an address's top three bits.
const LARGEST_OLD_DISC: u64 = 512 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DiscRecord {
    pub log2_sector_size: u8,
    pub sectors_per_track: u8,
    pub heads: u8,
    /// Zero on a hard disc.
    pub density: u8,
    /// Bits in a fragment's ID; zero with an old map.
    pub id_length: u8,
    pub log2_bytes_per_map_bit: u8,
    pub skew: u8,
    pub low_sector: u8,
    pub zones: u32,
    /// Bits of each map sector that describe no part of the disc.
    pub zone_spare: u32,
    pub root: u32,
    pub size: u64,
    /// Objects that share a fragment start on multiples of two to this power of sectors.
    pub log2_share_sectors: u8,
    /// RISC OS 4's discs with long names.
    pub has_big_directories: bool,
}

impl DiscRecord {
    /// None unless the shape is one that a disc could have.
    pub fn parse(bytes: &[u8]) -> Option<DiscRecord> {
        let byte = |offset| number(bytes, offset, 1) as u8;
        let record = DiscRecord {
            log2_sector_size: byte(0),
            sectors_per_track: byte(1),
            heads: byte(2),
            density: byte(3),
            id_length: byte(4),
            log2_bytes_per_map_bit: byte(5),
            skew: byte(6),
            low_sector: byte(8),
            zones: number(bytes, ZONES_HIGH, 1) << 8 | number(bytes, 9, 1),
            zone_spare: number(bytes, 10, 2),
            root: word(bytes, ROOT),
            size: u64::from(word(bytes, SIZE_HIGH)) << 32 | u64::from(word(bytes, 16)),
            log2_share_sectors: byte(SHARE_SIZE) & 0xF,
            has_big_directories: word(bytes, FORMAT_VERSION) == 1,
        };
        let has_shape = (8..=12).contains(&record.log2_sector_size) && record.sectors_per_track > 0 && record.heads > 0;
        (has_shape && record.density <= OCTAL_DENSITY && (0x1000..1 << 41).contains(&record.size)).then_some(record)
    }

    /// The record in a boot block whose checksum is right.
    pub fn in_boot_block(block: &[u8]) -> Option<DiscRecord> {
        let block = block.get(..BOOT_BLOCK_SIZE).filter(|block| has_good_checksum(block))?;
        DiscRecord::parse(&block[RECORD_OFFSET..])
    }

    pub fn to_bytes(self) -> [u8; RECORD_SIZE] {
        let mut bytes = [0; RECORD_SIZE];
        bytes[..4].copy_from_slice(&[self.log2_sector_size, self.sectors_per_track, self.heads, self.density]);
        bytes[4..9].copy_from_slice(&[self.id_length, self.log2_bytes_per_map_bit, self.skew, 0, self.low_sector]);
        set_number(&mut bytes, 9, 1, self.zones);
        set_number(&mut bytes, 10, 2, self.zone_spare);
        set_number(&mut bytes, ROOT, 4, self.root);
        set_number(&mut bytes, 16, 4, self.size as u32);
        set_number(&mut bytes, FORMAT_VERSION, 4, self.has_big_directories.into());
        bytes
    }

    pub fn sector_size(&self) -> u32 {
        1 << self.log2_sector_size
    }

    pub fn share_size(&self) -> u32 {
        self.sector_size() << self.log2_share_sectors
    }

    /// What puts the disc beyond RISC OS 3.1, if anything does.
    pub fn later_feature(&self) -> Option<&'static str> {
        let features = [
            (self.has_big_directories, "RISC OS 4's long names"),
            (self.density == OCTAL_DENSITY, "the 3200K format of later floppy drives"),
            (self.size > LARGEST_OLD_DISC, "more than 512 MB"),
            (self.log2_share_sectors > 0, "RISC OS 3.6's share size"),
            (self.id_length > 15 || self.zones > 0xFF || self.log2_sector_size > 10, "RISC OS 4's big map"),
        ];
        features.into_iter().find_map(|(is_used, feature)| is_used.then_some(feature))
    }
}

/// The last byte of a boot block or an old map's sector: the others, added from the top down with carry.
pub(super) fn checksum(block: &[u8]) -> u8 {
    block.iter().rev().skip(1).fold(0, |sum: u32, &byte| (sum & 0xFF) + (sum >> 8) + u32::from(byte)) as u8
}

pub(super) fn has_good_checksum(block: &[u8]) -> bool {
    block.last() == Some(&checksum(block))
}
