//! ADFS, which is FileCore's format on floppy and hard discs, read and written in place.
//!
//! Follows the "FileCore" chapter of the RISC OS 3 Programmer's Reference Manual. The share size of RISC OS 3.6,
//! and the big maps and directories of RISC OS 4, are as Linux's `fs/adfs` reads them.

mod batch;
pub(crate) mod boot_block;
mod check;
mod defects;
mod directory;
mod files;
mod format;
mod growth;
mod map;
pub(crate) mod record;
mod whole_disc;
mod zones;

pub use check::Inspection;
pub use format::{Format, format, format_memory};
pub use whole_disc::Usage;

use crate::names;
use crate::volume::{Entry, Storage, VolumeError};
use boot_block::{OLD_MAP_HEAD, likely_records};
use defects::Defects;
use directory::{Directory, DirectoryKind, NAME_LENGTH};
use map::new::NewMap;
use map::old::OldMap;
use map::{Map, bad_map};
use record::{BOOT_BLOCK, BOOT_BLOCK_SIZE, DiscRecord, RECORD_OFFSET};

/// An ADFS disc. Open it again after anything else has written to the storage.
#[derive(Debug)]
pub struct Adfs<S: Storage> {
    storage: S,
    map: Map,
    kind: DirectoryKind,
    root: u32,
    /// The directories that led to the last object that was looked for, from the root down.
    trail: Vec<Directory>,
    /// Whether the map can be trusted to say which space is free, once that is known.
    is_map_valid: Option<bool>,
}

/// A disc's name has up to ten characters.
fn check_disc_name(name: &str) -> Result<(), VolumeError> {
    if names::is_valid(name) && name.chars().count() <= NAME_LENGTH { Ok(()) } else { Err(VolumeError::BadName) }
}

/// Bytes that cannot be read are zeros: a protected disc may lack a sector that its own format does not use.
fn probe<const N: usize>(storage: &mut dyn Storage, offset: u64) -> [u8; N] {
    let mut bytes = [0; N];
    storage.read_at(offset, &mut bytes).map_or([0; N], |()| bytes)
}

/// Finds the map, the kind of directory and the root's address.
fn identify(storage: &mut dyn Storage) -> Result<(Map, DirectoryKind, u32), VolumeError> {
    let boot_block = probe::<BOOT_BLOCK_SIZE>(storage, BOOT_BLOCK);
    let in_boot_block = DiscRecord::in_boot_block(&boot_block);
    let records = [
        DiscRecord::parse(&probe::<64>(storage, 0)[4..]).filter(|record| record.zones == 1),
        in_boot_block,
        DiscRecord::parse(&probe::<64>(storage, 0x400)[4..]).filter(|record| record.zones == 1),
    ];
    if let Some(record) = records.iter().flatten().find(|record| record.has_new_map()) {
        return with_new_map(storage, *record);
    }
    let likely = likely_records(&boot_block, &probe::<OLD_MAP_HEAD>(storage, 0));
    let of_old_map = likely.iter().find(|record| !record.has_new_map());
    for (kind, root, floppy_sector_size) in [(DirectoryKind::Old, 2, 256), (DirectoryKind::New, 4, 1024)] {
        if matches!(&probe::<4>(storage, u64::from(root * map::old::UNIT) + 1), b"Hugo" | b"Nick") {
            let sector_size = of_old_map.map_or(floppy_sector_size, |record| record.sector_size());
            let defects = of_old_map.map(|_| Defects::in_boot_block(&boot_block, sector_size));
            let map = OldMap::load(storage, sector_size, defects.unwrap_or_default())?;
            return Ok((Map::Old(Box::new(map)), kind, root));
        }
    }
    // A boot block whose checksum is wrong may still lead to the files.
    let mut records: Vec<_> = likely.into_iter().filter(DiscRecord::has_new_map).collect();
    records.dedup_by(|a, b| a.has_same_map_as(b));
    let leads_to_map = |record: &DiscRecord| {
        let own = DiscRecord::parse(&probe::<64>(storage, record.map_address())[4..]);
        own.is_some_and(|own| own.has_same_map_as(record))
    };
    let as_it_is = DiscRecord::parse(&boot_block[RECORD_OFFSET..]).filter(DiscRecord::has_new_map);
    match records.into_iter().find(leads_to_map).or(as_it_is) {
        Some(record) => with_new_map(storage, record),
        None => Err(VolumeError::Other("the disc has no ADFS catalogue".into())),
    }
}

fn with_new_map(storage: &mut dyn Storage, record: DiscRecord) -> Result<(Map, DirectoryKind, u32), VolumeError> {
    let map = NewMap::load(storage, record)?;
    let (kind, root) =
        (if map.record.has_big_directories { DirectoryKind::Big } else { DirectoryKind::New }, map.record.root);
    Ok((Map::New(map), kind, root))
}

impl<S: Storage> Adfs<S> {
    pub fn open(mut storage: S) -> Result<Self, VolumeError> {
        let (map, kind, root) = identify(&mut storage)?;
        Ok(Adfs::new(storage, map, kind, root))
    }

    fn new(storage: S, map: Map, kind: DirectoryKind, root: u32) -> Self {
        Adfs { storage, map, kind, root, trail: Vec::new(), is_map_valid: None }
    }

    pub fn into_storage(self) -> S {
        self.storage
    }

    /// `ADFS E`, `ADFS new map` and the like.
    pub fn description(&self) -> &'static str {
        match (&self.map, self.kind, self.map.size() / 1024) {
            (Map::Old(_), DirectoryKind::Old, 160) => "ADFS S",
            (Map::Old(_), DirectoryKind::Old, 320) => "ADFS M",
            (Map::Old(_), DirectoryKind::Old, 640) => "ADFS L",
            (Map::Old(_), DirectoryKind::New, 800) => "ADFS D",
            (Map::Old(_), ..) => "ADFS old map",
            (Map::New(_), DirectoryKind::Big, 800) => "ADFS E+",
            (Map::New(_), DirectoryKind::Big, 1600) => "ADFS F+",
            (Map::New(_), DirectoryKind::Big, 3200) => "ADFS G+",
            (Map::New(_), DirectoryKind::Big, _) => "ADFS big directory",
            (Map::New(_), _, 800) => "ADFS E",
            (Map::New(_), _, 1600) => "ADFS F",
            (Map::New(_), _, 3200) => "ADFS G",
            (Map::New(_), ..) => "ADFS new map",
        }
    }

    /// What keeps RISC OS 3.1 from reading the disc, if anything does: it "has" this.
    pub fn foreign_feature(&mut self) -> Option<&'static str> {
        if self.has_damaged_boot_block() {
            return Some("a boot block with a wrong checksum");
        }
        match &self.map {
            Map::New(map) => map.record.later_feature(),
            Map::Old(map) if map.size() <= Format::F.size() => None,
            Map::Old(_) => self.boot_record().map_or(Some("a BBC Micro's layout"), |record| record.later_feature()),
        }
    }

    pub fn has_long_names(&self) -> bool {
        self.kind == DirectoryKind::Big
    }

    /// Whether an object can have this name.
    pub fn holds_name(&self, name: &str) -> bool {
        names::is_valid(name) && self.kind.holds_name(name)
    }

    /// The nearest format of those that can be made.
    pub fn nearest_format(&self) -> Format {
        let size = self.map.size();
        match (&self.map, self.kind, size / 1024) {
            (Map::Old(_), DirectoryKind::Old, 160) => Format::S,
            (Map::Old(_), DirectoryKind::Old, 320) => Format::M,
            (Map::Old(_), DirectoryKind::Old, 640) => Format::L,
            (Map::Old(_), DirectoryKind::New, 800) => Format::D,
            (_, DirectoryKind::Big, ..=800) => Format::EPlus,
            (_, DirectoryKind::Big, ..=3200) => Format::FPlus,
            (_, _, ..=800) => Format::E,
            (_, _, ..=3200) => Format::F,
            _ => Format::hard_disc_of(size, self.map.sector_size()),
        }
    }

    /// In bytes, by the disc's own map.
    pub(crate) fn size(&self) -> u64 {
        self.map.size()
    }

    /// How many objects a directory holds, if that does not depend on their names.
    pub fn directory_capacity(&self) -> Option<usize> {
        self.kind.capacity()
    }

    /// The least space that an object takes, when its directory holds so many `others`.
    pub fn space_for(&self, entry: &Entry, others: usize) -> u64 {
        let length = if entry.is_directory { self.kind.size() } else { entry.length };
        u64::from(length).next_multiple_of(self.map.sector_size().into()) + self.kind.least_growth(others)
    }

    fn boot_record(&mut self) -> Option<DiscRecord> {
        let block = probe::<BOOT_BLOCK_SIZE>(&mut self.storage, BOOT_BLOCK);
        likely_records(&block, &probe::<OLD_MAP_HEAD>(&mut self.storage, 0)).first().copied()
    }

    fn has_damaged_boot_block(&mut self) -> bool {
        let has_one = match &self.map {
            Map::New(map) => map.record.zones > 1,
            Map::Old(map) => map.size() > Format::F.size() && self.boot_record().is_some(),
        };
        has_one && DiscRecord::in_boot_block(&probe::<BOOT_BLOCK_SIZE>(&mut self.storage, BOOT_BLOCK)).is_none()
    }

    /// What Shift-Break does with `!Boot`: 0 nothing, 1 load, 2 run, 3 exec.
    pub fn boot_option(&self) -> u8 {
        self.map.boot_option()
    }

    pub fn set_boot_option(&mut self, option: u8) -> Result<(), VolumeError> {
        self.change(|disc| {
            disc.map.set_boot_option(option & 3);
            Ok(())
        })
    }

    /// A disc's name has up to ten characters.
    pub fn set_name(&mut self, name: &str) -> Result<(), VolumeError> {
        check_disc_name(name)?;
        self.change(|disc| {
            disc.map.set_name(name);
            Ok(())
        })
    }

    /// Runs a change and stores the map. If the change fails, the map goes back to what the disc holds.
    fn change(&mut self, change: impl FnOnce(&mut Self) -> Result<(), VolumeError>) -> Result<(), VolumeError> {
        if !*self.is_map_valid.get_or_insert_with(|| self.map.is_valid()) {
            return Err(bad_map());
        }
        change(self).and_then(|()| self.map.store(&mut self.storage)).inspect_err(|_| {
            self.trail.clear();
            match identify(&mut self.storage) {
                Ok(found) => ((self.map, self.kind, self.root), self.is_map_valid) = (found, None),
                Err(_) => self.is_map_valid = Some(false),
            }
        })
    }

    fn read_object(&mut self, address: u32, offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let mut data = Vec::new();
        for extent in self.map.stored_extents(address, offset.into()..u64::from(offset) + u64::from(length))? {
            if extent.end > self.storage.size() {
                return Err(VolumeError::Other("it lies past the end of the disc image".into()));
            }
            let start = data.len();
            data.resize(start + (extent.end - extent.start) as usize, 0);
            self.storage.read_at(extent.start, &mut data[start..])?;
        }
        Ok(data)
    }

    fn write_object(&mut self, address: u32, offset: u32, mut data: &[u8]) -> Result<(), VolumeError> {
        for extent in self.map.stored_extents(address, offset.into()..u64::from(offset) + data.len() as u64)? {
            let (piece, rest) = data.split_at((extent.end - extent.start) as usize);
            self.storage.write_at(extent.start, piece)?;
            data = rest;
        }
        Ok(())
    }

    fn read_directory(&mut self, address: u32) -> Result<Directory, VolumeError> {
        Directory::read(self.kind, address, &mut |offset, length| self.read_object(address, offset, length))
    }

    /// The map goes first, so that a directory never names space that is free.
    fn write_directory(&mut self, directory: &mut Directory) -> Result<(), VolumeError> {
        let bytes = directory.encode()?;
        self.map.stir_disc_id(&bytes);
        self.map.store(&mut self.storage)?;
        for known in self.trail.iter_mut().filter(|known| known.address == directory.address) {
            known.clone_from(directory);
        }
        self.write_object(directory.address, 0, &bytes)
    }

    /// Finds a directory, reading only those on the way that the last search did not.
    fn look_in(&mut self, path: &[String]) -> Result<&Directory, VolumeError> {
        let mut address = self.root;
        for depth in 0..=path.len() {
            if self.trail.get(depth).is_none_or(|known| known.address != address) {
                self.trail.truncate(depth);
                let directory = self.read_directory(address)?;
                self.trail.push(directory);
            }
            if let Some(name) = path.get(depth) {
                let directory = &self.trail[depth];
                let object = directory.find(name).map(|index| &directory.objects[index]);
                address = object.filter(|object| object.entry.is_directory).ok_or(VolumeError::NotFound)?.address;
            }
        }
        Ok(&self.trail[path.len()])
    }
}
