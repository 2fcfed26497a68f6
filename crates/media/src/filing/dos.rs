//! DOS floppies (FAT12), to read. Long names are used where there are any.

use crate::bytes::{number, word};
use crate::volume::{Entry, LOCKED, READ, Storage, Volume, VolumeError, WRITE, compare};
use crate::{file_type, names, text};

/// The type that RISC OS's DOSFS gives a file.
const DOS_FILE: u16 = 0xFE4;
const ENTRY_SIZE: usize = 32;
const FIRST_CLUSTER: u32 = 2;
const END_OF_CHAIN: u32 = 0xFF8;
const DELETED: u8 = 0xE5;

const READ_ONLY: u8 = 0x01;
const VOLUME_LABEL: u8 = 0x08;
const DIRECTORY: u8 = 0x10;
const LONG_NAME: u8 = 0x0F;

pub(crate) struct Dos<S> {
    storage: S,
    table: Vec<u8>,
    root: Vec<u8>,
    data_start: u64,
    cluster_size: u32,
    clusters: u32,
}

/// Where things lie, from the BIOS parameter block.
pub(crate) struct Parameters {
    table: std::ops::Range<u32>,
    root: std::ops::Range<u32>,
    cluster_size: u32,
    clusters: u32,
}

impl Parameters {
    pub fn read(storage: &mut dyn Storage) -> Option<Parameters> {
        let mut boot = [0; 32];
        storage.read_at(0, &mut boot).ok()?;
        let [sector_size, per_cluster, reserved, tables, root_entries, sectors, table_sectors] =
            [(11, 2), (13, 1), (14, 2), (16, 1), (17, 2), (19, 2), (22, 2)].map(|(at, width)| number(&boot, at, width));
        let is_fat12 = sector_size == 512 && per_cluster.is_power_of_two() && (1..=12).contains(&table_sectors);
        if !is_fat12 || reserved == 0 || !(1..=2).contains(&tables) || !(1..=1024).contains(&root_entries) {
            return None;
        }
        let root_start = (reserved + tables * table_sectors) * 512;
        let root = root_start..root_start + (root_entries * ENTRY_SIZE as u32).next_multiple_of(512);
        let cluster_size = per_cluster * 512;
        let clusters = (sectors * 512).min(storage.size() as u32).checked_sub(root.end)? / cluster_size;
        Some(Parameters { table: reserved * 512..(reserved + table_sectors) * 512, root, cluster_size, clusters })
    }
}

impl<S: Storage> Dos<S> {
    pub fn open(mut storage: S, parameters: Parameters) -> Result<Self, VolumeError> {
        let Parameters { table: table_at, root: root_at, cluster_size, clusters } = parameters;
        let (mut table, mut root) = (vec![0; table_at.len()], vec![0; root_at.len()]);
        storage.read_at(table_at.start.into(), &mut table)?;
        storage.read_at(root_at.start.into(), &mut root)?;
        Ok(Dos { storage, table, root, data_start: root_at.end.into(), cluster_size, clusters })
    }

    fn next_cluster(&self, cluster: u32) -> u32 {
        number(&self.table, cluster as usize * 3 / 2, 2) >> (cluster % 2 * 4) & 0xFFF
    }

    /// A chain of clusters, to its end or to `length` bytes.
    fn read_chain(&mut self, mut cluster: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let mut data = Vec::new();
        while data.len() < length as usize && cluster < END_OF_CHAIN {
            let loops = data.len() as u32 / self.cluster_size >= self.clusters;
            if loops || !(FIRST_CLUSTER..FIRST_CLUSTER + self.clusters).contains(&cluster) {
                return Err(broken_chain());
            }
            let (start, address) = (data.len(), u64::from((cluster - FIRST_CLUSTER) * self.cluster_size));
            data.resize(start + self.cluster_size as usize, 0);
            self.storage.read_at(self.data_start + address, &mut data[start..])?;
            cluster = self.next_cluster(cluster);
        }
        data.truncate(length as usize);
        Ok(data)
    }

    /// Each object, with its first cluster.
    fn directory(&mut self, path: &[String]) -> Result<Vec<(Entry, u32)>, VolumeError> {
        let mut objects = parse_directory(&self.root);
        let mut above = Vec::new();
        for name in path {
            let found = objects.iter().find(|(entry, _)| entry.is_directory && compare(&entry.name, name).is_eq());
            let cluster = found.ok_or(VolumeError::NotFound)?.1;
            if above.contains(&cluster) {
                return Err(broken_chain());
            }
            above.push(cluster);
            objects = parse_directory(&self.read_chain(cluster, 0x2_0000)?);
        }
        Ok(objects)
    }

    fn object(&mut self, path: &[String]) -> Result<(Entry, u32), VolumeError> {
        let Some((name, parent)) = path.split_last() else {
            return Ok((Entry { name: "$".into(), is_directory: true, ..Entry::default() }, 0));
        };
        let mut objects = self.directory(parent)?.into_iter();
        objects.find(|(entry, _)| compare(&entry.name, name).is_eq()).ok_or(VolumeError::NotFound)
    }
}

fn broken_chain() -> VolumeError {
    VolumeError::Other("the file allocation table is damaged".into())
}

fn live_entries(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunks_exact(ENTRY_SIZE).take_while(|entry| entry[0] != 0).filter(|entry| entry[0] != DELETED)
}

fn parse_directory(bytes: &[u8]) -> Vec<(Entry, u32)> {
    let mut objects = Vec::new();
    // Parts of a long name come last first, each with a checksum of the short name that they belong to.
    let mut parts: Vec<&[u8]> = Vec::new();
    for raw in live_entries(bytes) {
        let flags = raw[11];
        if flags & 0x3F == LONG_NAME {
            parts.push(raw);
            continue;
        }
        let checksum = raw[..11].iter().fold(0, |sum: u8, &byte| sum.rotate_right(1).wrapping_add(byte));
        let ours = parts.drain(..).rev().filter(|part| part[13] == checksum);
        let units = ours.flat_map(|part| [1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30].map(|at| number(part, at, 2)));
        let long_name: Vec<u16> = units.take_while(|&unit| unit != 0).map(|unit| unit as u16).collect();
        if flags & VOLUME_LABEL != 0 || raw[0] == b'.' {
            continue;
        }
        let host_name = if long_name.is_empty() { short_name(raw) } else { String::from_utf16_lossy(&long_name) };
        let (name, suffix) = names::from_host(&host_name);
        let date = file_type::date_from_dos(number(raw, 24, 2) as u16, number(raw, 22, 2) as u16);
        let (load, exec) = suffix.unwrap_or(names::Suffix::Type(DOS_FILE)).addresses(date);
        let attributes = READ | if flags & READ_ONLY == 0 { WRITE } else { LOCKED };
        let entry = Entry { name, is_directory: flags & DIRECTORY != 0, load, exec, length: word(raw, 28), attributes };
        objects.push((entry, number(raw, 26, 2)));
    }
    objects
}

/// Windows marks a stem or an extension that is all in lower case with a flag, in place of a long name.
fn short_name(raw: &[u8]) -> String {
    let [stem, extension] = [(0..8, 0x08), (8..11, 0x10)].map(|(range, lower_case_flag)| {
        let part = text::latin1(raw[range].trim_ascii_end());
        if raw[12] & lower_case_flag == 0 { part } else { part.to_ascii_lowercase() }
    });
    if extension.is_empty() { stem } else { format!("{stem}.{extension}") }
}

impl<S: Storage> Volume for Dos<S> {
    fn name(&self) -> String {
        let label = live_entries(&self.root).find(|raw| raw[11] & 0x3F != LONG_NAME && raw[11] & VOLUME_LABEL != 0);
        label.map_or(String::new(), |raw| names::from_host(&text::latin1(raw[..11].trim_ascii_end())).0)
    }

    fn entry(&mut self, path: &[String]) -> Result<Entry, VolumeError> {
        Ok(self.object(path)?.0)
    }

    fn list(&mut self, path: &[String]) -> Result<Vec<Entry>, VolumeError> {
        let mut entries: Vec<_> = self.directory(path)?.into_iter().map(|(entry, _)| entry).collect();
        entries.sort_by(|a, b| compare(&a.name, &b.name));
        Ok(entries)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> Result<Vec<u8>, VolumeError> {
        let (entry, cluster) = self.object(path)?;
        if entry.is_directory {
            return Err(VolumeError::IsDirectory);
        }
        let end = offset.saturating_add(length).min(entry.length);
        let mut data = self.read_chain(cluster, end)?;
        if data.len() < end as usize { Err(broken_chain()) } else { Ok(data.split_off(offset.min(end) as usize)) }
    }

    fn write(&mut self, _: &[String], _: u32, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn save(&mut self, _: &[String], _: u32, _: u32, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn set_length(&mut self, _: &[String], _: u32) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn set_info(&mut self, _: &[String], _: u32, _: u32, _: u8) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn create_directory(&mut self, _: &[String]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn remove(&mut self, _: &[String]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn rename(&mut self, _: &[String], _: &[String]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }

    fn space(&mut self) -> Result<(u64, u64), VolumeError> {
        let clusters = FIRST_CLUSTER..FIRST_CLUSTER + self.clusters;
        let free = clusters.filter(|&cluster| self.next_cluster(cluster) == 0).count() as u64;
        Ok((free * u64::from(self.cluster_size), self.storage.size()))
    }
}
