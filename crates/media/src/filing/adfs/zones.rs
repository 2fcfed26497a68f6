//! The sizes and addresses of a new map's zones, as its disc record gives them.

use std::ops::Range;

use super::record::{DiscRecord, RECORD_SIZE};

/// A zone opens with its check byte, the link to its first free fragment, and a share of the cross check.
const HEADER_BITS: u32 = 32;
pub(super) const RECORD_BITS: u32 = RECORD_SIZE as u32 * 8;
const LONGEST_ID: u8 = 21;
/// More than the longest IDs can make use of.
const LARGEST_MAP: u32 = 8 << 20;

impl DiscRecord {
    pub(super) fn zone_bits(&self) -> u32 {
        self.sector_size() * 8 - self.zone_spare
    }

    pub(super) fn ids_per_zone(&self) -> u32 {
        self.zone_bits() / (u32::from(self.id_length) + 1)
    }

    /// The bits of a zone's sector that stand for the disc.
    pub(super) fn zone_span(&self, zone: u32) -> Range<u32> {
        HEADER_BITS + if zone == 0 { RECORD_BITS } else { 0 }..HEADER_BITS + self.zone_bits()
    }

    pub(super) fn disc_address(&self, zone: u32, bit: u32) -> u64 {
        u64::from(zone * self.zone_bits() + bit - HEADER_BITS - RECORD_BITS) << self.log2_bytes_per_map_bit
    }

    pub(super) fn map_address(&self) -> u64 {
        self.disc_address(self.zones / 2, self.zone_span(self.zones / 2).start)
    }

    /// Of one copy.
    pub(super) fn map_size(&self) -> u32 {
        self.zones * self.sector_size()
    }

    /// Fragments are whole sectors, or whole shares, and long enough to hold an ID.
    pub(super) fn fragment_bits(&self, length: u32) -> u32 {
        let sector_bits = (self.share_size() >> self.log2_bytes_per_map_bit).max(1);
        let bits = length.div_ceil(1 << self.log2_bytes_per_map_bit);
        bits.max(u32::from(self.id_length) + 1).next_multiple_of(sector_bits)
    }

    pub(super) fn has_same_map_as(&self, other: &DiscRecord) -> bool {
        let shape = |record: &DiscRecord| {
            (record.log2_sector_size, record.id_length, record.log2_bytes_per_map_bit, record.zones, record.zone_spare)
        };
        shape(self) == shape(other)
    }

    /// Whether the disc ends in the map's last zone, or in the one before it.
    pub(super) fn has_map_of_its_size(&self) -> bool {
        let bits = (self.size >> self.log2_bytes_per_map_bit) + u64::from(RECORD_BITS);
        let zones = bits.div_ceil(self.zone_bits().into());
        (zones..=zones + 1).contains(&self.zones.into())
    }

    pub(super) fn has_new_map(&self) -> bool {
        (self.log2_sector_size + 3..=LONGEST_ID).contains(&self.id_length)
            && (5..=24).contains(&self.log2_bytes_per_map_bit)
            && (1..=LARGEST_MAP).contains(&self.map_size())
            && (HEADER_BITS..self.sector_size() * 8 - 2 * RECORD_BITS).contains(&self.zone_spare)
    }
}
