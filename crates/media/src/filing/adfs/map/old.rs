//! The old map (S, M, L, D and Arthur's hard discs): a list of free spaces. Every object is in one piece.

use std::ops::Range;

use crate::adfs::defects::Defects;
use crate::adfs::record::{checksum, has_good_checksum};
use crate::bytes::{number, set_field, set_number};
use crate::text;
use crate::volume::{Storage, VolumeError};

/// Addresses and lengths count in these.
pub(crate) const UNIT: u32 = 256;
const MAX_SPACES: usize = 82;
const LENGTHS: usize = 0x100;
/// The name's characters alternate between the two sectors.
const NAME_HALVES: [usize; 2] = [0xF7, 0x1F6];
const DISC_SIZE: usize = 0xFC;
const DISC_ID: usize = 0x1FB;
const BOOT_OPTION: usize = 0x1FD;
const LIST_END: usize = 0x1FE;

#[derive(Clone, Debug)]
pub(crate) struct OldMap {
    bytes: [u8; 0x200],
    /// Units in a sector.
    granule: u32,
    free: Vec<Range<u32>>,
    pub defects: Defects,
}

impl OldMap {
    pub fn new(size: u64, sector_size: u32, first_free: u32) -> OldMap {
        let units = (size / u64::from(UNIT)) as u32;
        let mut bytes = [0; 0x200];
        set_number(&mut bytes, DISC_SIZE, 3, units);
        let free = vec![Range { start: first_free, end: units }];
        OldMap { bytes, granule: sector_size / UNIT, free, defects: Defects::default() }
    }

    pub fn load(storage: &mut dyn Storage, sector_size: u32, defects: Defects) -> Result<OldMap, VolumeError> {
        let mut bytes = [0; 0x200];
        storage.read_at(0, &mut bytes)?;
        let space = |at| number(&bytes, at, 3)..number(&bytes, at, 3) + number(&bytes, LENGTHS + at, 3);
        let free = (0..usize::from(bytes[LIST_END]) / 3).take(MAX_SPACES).map(|index| space(index * 3)).collect();
        Ok(OldMap { bytes, granule: sector_size / UNIT, free, defects })
    }

    pub fn store(&mut self, storage: &mut dyn Storage) -> Result<(), VolumeError> {
        for index in 0..MAX_SPACES {
            let space = self.free.get(index).cloned().unwrap_or_default();
            set_number(&mut self.bytes, index * 3, 3, space.start);
            set_number(&mut self.bytes, LENGTHS + index * 3, 3, space.end - space.start);
        }
        self.bytes[LIST_END] = self.free.len() as u8 * 3;
        self.bytes.chunks_mut(0x100).for_each(|sector| sector[0xFF] = checksum(sector));
        storage.write_at(0, &self.bytes)
    }

    pub fn size(&self) -> u64 {
        u64::from(number(&self.bytes, DISC_SIZE, 3) * UNIT)
    }

    pub fn free_spaces(&self) -> impl Iterator<Item = Range<u64>> {
        self.free.iter().map(|space| u64::from(space.start) * u64::from(UNIT)..u64::from(space.end) * u64::from(UNIT))
    }

    pub fn name(&self) -> String {
        text::field(&(0..10).map(|at| self.bytes[NAME_HALVES[at % 2] + at / 2]).collect::<Vec<_>>())
    }

    pub fn set_name(&mut self, name: &str) {
        let mut field = [0; 10];
        set_field(&mut field, name, 0);
        (0..10).for_each(|at| self.bytes[NAME_HALVES[at % 2] + at / 2] = field[at]);
    }

    pub fn boot_option(&self) -> u8 {
        self.bytes[BOOT_OPTION]
    }

    pub fn set_boot_option(&mut self, option: u8) {
        self.bytes[BOOT_OPTION] = option;
    }

    pub fn disc_id_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[DISC_ID..DISC_ID + 2]
    }

    pub fn is_on_sector_boundary(&self, address: u32) -> bool {
        address.is_multiple_of(self.granule)
    }

    /// The units that a file of this length takes: whole sectors.
    pub fn units(&self, length: u32) -> u32 {
        length.div_ceil(UNIT).next_multiple_of(self.granule)
    }

    pub fn allocate(&mut self, length: u32) -> Result<u32, VolumeError> {
        let units = self.units(length);
        let start = self.free.iter().find(|space| space.end - space.start >= units).map(|space| space.start);
        match start {
            Some(start) if self.claim(start, units) => Ok(start),
            _ if self.free.iter().map(|space| space.end - space.start).sum::<u32>() < units => {
                Err(VolumeError::DiscFull)
            }
            _ => Err(VolumeError::Other("compaction required: no free space is large enough".into())),
        }
    }

    /// Takes the front of the free space at `start`, if there is one that long.
    fn claim(&mut self, start: u32, units: u32) -> bool {
        let space = self.free.iter_mut().find(|space| space.start == start && space.end - start >= units);
        let claimed = space.map(|space| space.start += units).is_some();
        self.free.retain(|space| !space.is_empty());
        claimed
    }

    /// Changes an object's length where it lies, if the space after it allows.
    pub fn resize(&mut self, address: u32, old_length: u32, new_length: u32) -> Result<bool, VolumeError> {
        let (old_end, new_end) = (address + self.units(old_length), address + self.units(new_length));
        if new_end > old_end {
            return Ok(self.claim(old_end, new_end - old_end));
        }
        let overlaps = |space: &Range<u32>| space.start < old_end && new_end < space.end;
        if new_end < old_end {
            if self.free.iter().any(overlaps) || u64::from(old_end) * u64::from(UNIT) > self.size() {
                return Err(super::bad_map());
            }
            let mut freed = new_end..old_end;
            for neighbour in self.free.extract_if(.., |space| space.end == new_end || space.start == old_end) {
                freed = freed.start.min(neighbour.start)..freed.end.max(neighbour.end);
            }
            if self.free.len() == MAX_SPACES {
                return Err(VolumeError::Other("the free space map is full".into()));
            }
            self.free.insert(self.free.partition_point(|space| space.start < freed.start), freed);
        }
        Ok(true)
    }

    /// What is wrong with the map by itself.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        if !self.bytes.chunks(0x100).all(has_good_checksum) {
            faults.push("the map's checksum is wrong".into());
        }
        let in_order = self.free.windows(2).all(|pair| pair[0].end <= pair[1].start);
        if !in_order || self.free_spaces().any(|space| space.end > self.size()) {
            faults.push("the map's free spaces overlap or run off the disc".into());
        }
        if !self.free.iter().all(|space| self.is_on_sector_boundary(space.start)) {
            faults.push("a free space does not start on a sector boundary".into());
        }
        faults
    }
}
