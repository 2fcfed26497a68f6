//! Either kind of map, by the addresses that directories hold.
//!
//! With a new map, an address is a fragment ID and a byte: zero if the object has the fragments to itself, or else one
//! more than the share at which it starts. A share is a sector, or a few on the large discs of RISC OS 3.6. Small files
//! share fragments with each other and with their directory, but only within that directory.

mod allocation;
pub(super) mod new;
pub(super) mod old;

use std::collections::HashMap;
use std::ops::Range;

use self::new::{NewMap, SYSTEM_ID};
use self::old::{OldMap, UNIT};
use crate::adfs::directory::{Directory, Object};
use crate::adfs::record::{BOOT_OPTION, DISC_ID, DISC_NAME};
use crate::bytes::{number, set_field, set_number};
use crate::text;
use crate::volume::{Storage, VolumeError};

/// What RISC OS gives an empty file on a new-map disc.
const EMPTY_ADDRESS: u32 = 1;
/// How many shares an address can tell apart.
const MOST_SHARES: u64 = 0xFF;

#[derive(Clone, Debug)]
pub(super) enum Map {
    Old(Box<OldMap>),
    New(NewMap),
}

pub(super) fn fragment_id(address: u32) -> u32 {
    address >> 8
}

fn first_share(address: u32) -> u32 {
    (address & 0xFF).saturating_sub(1)
}

impl Map {
    pub fn store(&mut self, storage: &mut dyn Storage) -> Result<(), VolumeError> {
        match self {
            Map::Old(map) => map.store(storage),
            Map::New(map) => map.store(storage),
        }
    }

    /// Where it lies on the disc, with its second copy if it has one.
    pub fn place(&self) -> Range<u64> {
        match self {
            Map::Old(_) => 0..u64::from(2 * UNIT),
            Map::New(map) => map.record.map_address()..map.record.map_address() + u64::from(2 * map.record.map_size()),
        }
    }

    /// Whether the map can be trusted to say which space is free.
    pub fn is_valid(&self) -> bool {
        match self {
            Map::Old(map) => map.faults().is_empty(),
            Map::New(map) => map.has_good_checks(),
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Map::Old(map) => map.size(),
            Map::New(map) => map.record.size,
        }
    }

    pub fn sector_size(&self) -> u32 {
        match self {
            Map::Old(map) => map.units(1) * UNIT,
            Map::New(map) => map.record.sector_size(),
        }
    }

    pub fn free_bytes(&self) -> Result<u64, VolumeError> {
        match self {
            Map::Old(map) => Ok(map.free_spaces().map(|space| space.end - space.start).sum()),
            Map::New(map) => map.free_bytes(),
        }
    }

    pub fn name(&self) -> String {
        let padded = match self {
            Map::Old(map) => map.name(),
            Map::New(map) => text::field(&map.record_bytes()[DISC_NAME]),
        };
        padded.trim_end_matches(' ').into()
    }

    pub fn set_name(&mut self, name: &str) {
        match self {
            Map::Old(map) => map.set_name(name),
            Map::New(map) => set_field(&mut map.record_mut()[DISC_NAME], name, b' '),
        }
    }

    pub fn boot_option(&self) -> u8 {
        match self {
            Map::Old(map) => map.boot_option() & 3,
            Map::New(map) => map.record_bytes()[BOOT_OPTION] & 3,
        }
    }

    pub fn set_boot_option(&mut self, option: u8) {
        match self {
            Map::Old(map) => map.set_boot_option(option),
            Map::New(map) => map.record_mut()[BOOT_OPTION] = option,
        }
    }

    /// RISC OS tells discs of one name apart by their IDs, so ours follow from all that was written.
    pub fn stir_disc_id(&mut self, change: &[u8]) {
        let field = match self {
            Map::Old(map) => map.disc_id_mut(),
            Map::New(map) => &mut map.record_mut()[DISC_ID..DISC_ID + 2],
        };
        set_number(field, 0, 2, number(field, 0, 2) + crc32fast::hash(change) % 0xFFFF + 1);
    }

    /// Where on the disc a part of an object lies.
    pub fn extents(&self, address: u32, part: Range<u64>) -> Result<Vec<Range<u64>>, VolumeError> {
        if part.is_empty() {
            return Ok(Vec::new());
        }
        let (pieces, mut skip) = match self {
            Map::Old(map) => (vec![Range { start: 0, end: map.size() }], u64::from(address * UNIT) + part.start),
            Map::New(map) => {
                let skip = u64::from(first_share(address)) * u64::from(map.record.share_size()) + part.start;
                (map.extents(fragment_id(address), skip + (part.end - part.start))?, skip)
            }
        };
        let (mut extents, mut wanted) = (Vec::new(), part.end - part.start);
        for piece in pieces {
            let start = (piece.start + skip).min(piece.end);
            let length = (piece.end - start).min(wanted);
            skip -= start - piece.start;
            wanted -= length;
            extents.extend((length > 0).then_some(start..start + length));
        }
        if wanted == 0 { Ok(extents) } else { Err(bad_map()) }
    }

    /// As [`extents`](Self::extents), but where the storage has them.
    pub fn stored_extents(&self, address: u32, part: Range<u64>) -> Result<Vec<Range<u64>>, VolumeError> {
        let extents = self.extents(address, part)?;
        Ok(match self {
            Map::Old(map) => extents.into_iter().flat_map(|extent| map.defects.on_drive(extent)).collect(),
            Map::New(_) => extents,
        })
    }

    /// Finds room for a file of `directory`. If there is none, nothing has changed.
    pub fn allocate_file(&mut self, length: u32, directory: &Directory) -> Result<u32, VolumeError> {
        match self {
            Map::Old(_) if length == 0 => Ok(0),
            Map::Old(map) => map.allocate(length),
            Map::New(_) if length == 0 => Ok(EMPTY_ADDRESS),
            Map::New(map) => match shared_gap(map, length, directory)? {
                Some(address) => Ok(address),
                None => new_object(map, length, map.home_zone(fragment_id(directory.address))),
            },
        }
    }

    /// Directories gather round the map, wherever their parents are.
    pub fn allocate_directory(&mut self, size: u32) -> Result<u32, VolumeError> {
        match self {
            Map::Old(map) => map.allocate(size),
            Map::New(map) => new_object(map, size, map.home_zone(SYSTEM_ID)),
        }
    }

    /// Whether anything else in `directory`, which `object` has left, uses its fragments.
    pub fn is_shared(&self, object: &Object, directory: &Directory) -> bool {
        let id = fragment_id(object.address);
        let uses_id = |other: &Object| fragment_id(other.address) == id && other.entry.length > 0;
        matches!(self, Map::New(_))
            && (id <= SYSTEM_ID || id == fragment_id(directory.address) || directory.objects.iter().any(uses_id))
    }

    /// Changes the room that an object, which has left `directory`, has where it lies. False if it must move.
    pub fn resize(&mut self, object: &Object, length: u32, directory: &Directory) -> Result<bool, VolumeError> {
        let (old_length, is_shared) = (object.entry.length, self.is_shared(object, directory));
        match self {
            _ if old_length == 0 => Ok(length == 0),
            Map::Old(map) => map.resize(object.address, old_length, length),
            Map::New(map) if is_shared || object.address & 0xFF != 0 && length > 0 => {
                Ok(length.div_ceil(map.record.share_size()) <= old_length.div_ceil(map.record.share_size()))
            }
            Map::New(map) => map.resize(fragment_id(object.address), length),
        }
    }

    /// Frees an object that has left `directory`.
    pub fn release(&mut self, object: &Object, directory: &Directory) -> Result<(), VolumeError> {
        self.resize(object, 0, directory).map(drop)
    }
}

/// A small object is the first in a fragment that others may share.
fn new_object(map: &mut NewMap, length: u32, home_zone: u32) -> Result<u32, VolumeError> {
    Ok(map.allocate(length, home_zone)? << 8 | u32::from(map.is_small(length)))
}

/// The first gap that a file fits, in the directory's own fragment or one that its small files share.
fn shared_gap(map: &NewMap, length: u32, directory: &Directory) -> Result<Option<u32>, VolumeError> {
    if !map.is_small(length) {
        return Ok(None);
    }
    let share_size = u64::from(map.record.share_size());
    let shares = |length: u32| u64::from(length).div_ceil(share_size);
    let fragments = shared_fragments(directory);
    let sizes = map.first_fragment_sizes(fragments.iter().map(|(id, _)| *id).collect())?;
    for (id, mut used) in fragments {
        let room = sizes.get(&id).map_or(0, |size| size / share_size);
        used.sort_unstable();
        // The map lies before the root directory.
        let mut gap_start = if id == SYSTEM_ID { first_share(directory.address).into() } else { 0 };
        let used = used.into_iter().map(|(first, length)| (u64::from(first), shares(length)));
        for (start, count) in used.chain([(room, 0)]) {
            if gap_start < MOST_SHARES && gap_start + shares(length) <= start.min(room) {
                return Ok(Some(id << 8 | (gap_start as u32 + 1)));
            }
            gap_start = gap_start.max(start + count);
        }
    }
    Ok(None)
}

/// The IDs that a directory's files may share, in the order of its entries, with each user's first share and length.
fn shared_fragments(directory: &Directory) -> Vec<(u32, Vec<(u32, u32)>)> {
    let own_id = fragment_id(directory.address);
    // What comes before a directory in its fragment is not ours to know, unless it is the map.
    let is_own_shared = own_id == SYSTEM_ID || own_id > SYSTEM_ID && first_share(directory.address) == 0;
    let objects = directory.objects.iter().filter(|object| object.entry.length > 0 || object.entry.is_directory);
    let users = objects.map(|object| (object.address, object.entry.length, object.entry.is_directory));
    let (mut order, mut groups) = (Vec::new(), HashMap::new());
    for (address, length, is_subdirectory) in [(directory.address, directory.size, false)].into_iter().chain(users) {
        let id = fragment_id(address);
        let group = groups.entry(id).or_insert_with(|| {
            order.push(id);
            if id == own_id { is_own_shared } else { id > SYSTEM_ID }.then(Vec::new)
        });
        match group {
            Some(used) if address & 0xFF != 0 && !is_subdirectory => used.push((first_share(address), length)),
            _ => *group = None,
        }
    }
    order.into_iter().filter_map(|id| Some((id, groups.remove(&id)??))).collect()
}

pub(super) fn bad_map() -> VolumeError {
    VolumeError::Other("the disc's map is damaged".into())
}
