//! What FileCore's commands ask of a disc as a whole: its record, its free spaces, its defects, and compaction.

use std::ops::Range;

use super::Adfs;
use super::directory::{DirectoryKind, Object};
use super::map::new::{DEFECT_ID, Fragment, NewMap};
use super::map::old::UNIT;
use super::map::{Map, fragment_id};
use super::record::{DiscRecord, RECORD_SIZE};
use crate::bytes::set_field;
use crate::volume::{Storage, VolumeError, walk};

/// In a disc record's lowest sector number.
const SIDES_IN_TURN: u8 = 0x40;

/// What lies at an address on a disc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It is free, a defect, or past the end.
    Nothing,
    /// The map, or what is left over in a fragment.
    System,
    Object {
        path: Vec<String>,
        offset: u64,
        may_share: bool,
    },
}

/// The parts of a new map that have this ID, or with `None` are free.
fn fragments_with(map: &NewMap, id: Option<u32>) -> Result<Vec<Range<u64>>, VolumeError> {
    let mut found = Vec::new();
    for zone in 0..map.record.zones {
        let fragments = map.fragments(zone)?.into_iter().filter(|fragment| fragment.id == id);
        found.extend(fragments.map(|fragment| map.extent(zone, &fragment)));
    }
    Ok(found)
}

impl<S: Storage> Adfs<S> {
    pub fn has_new_map(&self) -> bool {
        matches!(self.map, Map::New(_))
    }

    pub fn has_new_directories(&self) -> bool {
        self.kind != DirectoryKind::Old
    }

    pub fn sector_size(&self) -> u32 {
        self.map.sector_size()
    }

    /// The disc record, as it is on the disc or, with an old map, as FileCore works it out.
    pub fn record(&mut self) -> [u8; RECORD_SIZE] {
        if let Map::New(map) = &self.map {
            return std::array::from_fn(|index| map.record_bytes()[index]);
        }
        let floppy = |log2_sector_size, sectors_per_track, heads, low_sector| DiscRecord {
            log2_sector_size,
            sectors_per_track,
            heads,
            density: 2,
            low_sector,
            ..DiscRecord::default()
        };
        let shape = match self.kind {
            _ if self.map.size() > super::Format::F.size() => self.boot_record().unwrap_or_default(),
            DirectoryKind::Old => floppy(8, 16, 1, SIDES_IN_TURN),
            _ => floppy(10, 5, 2, 0),
        };
        let mut bytes = DiscRecord { root: self.root * UNIT, size: self.map.size(), ..shape }.to_bytes();
        bytes[super::record::BOOT_OPTION] = self.boot_option();
        set_field(&mut bytes[super::record::DISC_NAME], &self.map.name(), 0);
        bytes
    }

    /// In the order of their addresses.
    pub fn free_spaces(&self) -> Result<Vec<Range<u64>>, VolumeError> {
        match &self.map {
            Map::Old(map) => Ok(map.free_spaces().collect()),
            Map::New(map) => fragments_with(map, None),
        }
    }

    /// The parts of a new-map disc that are mapped out.
    pub fn defects(&self) -> Result<Vec<Range<u64>>, VolumeError> {
        let Map::New(map) = &self.map else { return Ok(Vec::new()) };
        let defects = fragments_with(map, Some(DEFECT_ID))?.into_iter();
        Ok(defects.filter(|defect| defect.start < map.record.size).collect())
    }

    /// Maps out the smallest fragment that holds an address, and says whether it could: only a new map's free space can be.
    pub fn add_defect(&mut self, address: u64) -> Result<bool, VolumeError> {
        let Map::New(map) = &self.map else { return Ok(false) };
        if self.defects()?.iter().any(|defect| defect.contains(&address)) {
            return Ok(true);
        }
        for zone in 0..map.record.zones {
            let mut fragments = map.fragments(zone)?;
            let holds_it = |fragment: &Fragment| fragment.id.is_none() && map.extent(zone, fragment).contains(&address);
            let Some(index) = fragments.iter().position(holds_it) else { continue };
            let (free, least) = (fragments[index], map.record.fragment_bits(0));
            let offset = address - map.extent(zone, &free).start;
            let sector = offset - offset % u64::from(map.record.sector_size());
            // What is left on either side must be nothing, or a fragment.
            let before = ((sector >> map.record.log2_bytes_per_map_bit) as u32).min(free.bits.saturating_sub(least));
            let before = if before < least { 0 } else { before };
            let reach = ((offset >> map.record.log2_bytes_per_map_bit) as u32 + 1 - before).next_multiple_of(least);
            let after = Some(free.bits.saturating_sub(before + reach)).filter(|&after| after >= least).unwrap_or(0);
            let parts = [
                Fragment { bits: before, ..free },
                Fragment { start: free.start + before, bits: free.bits - before - after, id: Some(DEFECT_ID) },
                Fragment { start: free.start + free.bits - after, bits: after, id: None },
            ];
            fragments.splice(index..=index, parts);
            let changed = self.change(|disc| {
                if let Map::New(map) = &mut disc.map {
                    map.set_fragments(zone, &fragments);
                }
                Ok(())
            });
            return changed.map(|()| true);
        }
        Ok(false)
    }

    /// Every file and directory but the root.
    fn all_objects(&mut self) -> Result<Vec<(Vec<String>, Object)>, VolumeError> {
        let paths = walk(self)?.into_iter().map(|(path, _)| path);
        paths.map(|path| self.object(&path).cloned().map(|object| (path, object))).collect()
    }

    pub fn usage(&mut self, address: u64) -> Result<Usage, VolumeError> {
        let unused = [self.free_spaces()?, self.defects()?].concat();
        if address >= self.map.size() || unused.iter().any(|range| range.contains(&address)) {
            return Ok(Usage::Nothing);
        }
        for (path, object) in self.all_objects()? {
            let length = if object.entry.is_directory { self.kind.size() } else { object.entry.length };
            let mut passed = 0;
            for extent in self.map.extents(object.address, 0..length.into()).unwrap_or_default() {
                if (extent.start..extent.end.next_multiple_of(self.map.sector_size().into())).contains(&address) {
                    let may_share = self.has_new_map() && fragment_id(object.address) << 8 != object.address;
                    return Ok(Usage::Object { path, offset: passed + address - extent.start, may_share });
                }
                passed += extent.end - extent.start;
            }
        }
        Ok(Usage::System)
    }

    /// Gathers an old map's free space at the end of the disc. A new map has no need of that.
    pub fn compact(&mut self) -> Result<(), VolumeError> {
        if self.has_new_map() {
            return Ok(());
        } else if !self.check().is_empty() {
            return Err(super::map::bad_map());
        }
        let mut objects = self.all_objects()?;
        objects.sort_by_key(|(_, object)| object.address);
        objects.iter().try_for_each(|(path, _)| self.change(|disc| disc.move_down(path)))
    }

    /// Moves an object to the first space that holds it, counting its own.
    fn move_down(&mut self, path: &[String]) -> Result<(), VolumeError> {
        let (parent, mut object) = self.take(path)?;
        let is_directory = object.entry.is_directory;
        let length = if is_directory { self.kind.size() } else { object.entry.length };
        let is_above_a_space =
            self.free_spaces()?.first().is_some_and(|space| space.start < u64::from(object.address * UNIT));
        if length == 0 || !is_above_a_space {
            return Ok(());
        }
        let contents = self.read_object(object.address, 0, length)?;
        let directory = if is_directory { Some(self.read_directory(object.address)?) } else { None };
        let Map::Old(map) = &mut self.map else { return Ok(()) };
        map.resize(object.address, length, 0)?;
        object.address = map.allocate(length)?;
        self.trail.clear();
        self.write_object(object.address, 0, &contents)?;
        for child in directory.iter().flat_map(|directory| &directory.objects).filter(|child| child.entry.is_directory)
        {
            let mut child = self.read_directory(child.address)?;
            child.parent = object.address;
            self.write_directory(&mut child)?;
        }
        self.put(parent, object)
    }
}
