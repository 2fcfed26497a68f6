//! Some of a disc's sectors, and the number that names a whole disc's contents.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;
use syracuse_media::volume::VolumeError;
use twox_hash::XxHash3_128;

/// The smallest that any drive has, so two files never share one.
pub(crate) const SECTOR: usize = 256;

pub(crate) type Sector = Arc<[u8; SECTOR]>;

const ZEROS: [u8; SECTOR] = [0; SECTOR];
/// Most of what is overwritten was never used, so all such sectors share their memory.
static BLANK: LazyLock<Sector> = LazyLock::new(|| Arc::new(ZEROS));

pub(crate) fn sector(bytes: &[u8; SECTOR]) -> Sector {
    if *bytes == ZEROS { BLANK.clone() } else { Arc::new(*bytes) }
}

/// Names a disc's contents, wherever they are and whatever their date. It is the sum of a hash of each sector that is
/// not blank, so it follows a write at the cost of what was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Version(pub u128);

impl Version {
    fn share(offset: u64, data: &[u8; SECTOR]) -> u128 {
        if *data == ZEROS { 0 } else { XxHash3_128::oneshot_with_seed(offset, data) }
    }

    /// Counts in the whole sectors of `data`, which lies at `offset`.
    pub(crate) fn add(&mut self, offset: u64, data: &[u8]) {
        for (at, data) in (offset..).step_by(SECTOR).zip(data.as_chunks().0) {
            self.0 = self.0.wrapping_add(Self::share(at, data));
        }
    }

    /// What the version becomes when the sectors `old` give way to `new`.
    pub(crate) fn after(self, old: &Sectors, new: &Sectors) -> Self {
        let sum = |sectors: &Sectors| {
            let shares = sectors.iter().map(|(offset, data)| Self::share(offset, data));
            shares.fold(0, u128::wrapping_add)
        };
        Self(self.0.wrapping_sub(sum(old)).wrapping_add(sum(new)))
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Sectors by their offset on the disc. They are stored as runs of neighbours.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sectors(BTreeMap<u64, Sector>);

impl Sectors {
    /// Reads the sectors at `offsets`, which must be in order, with one call of `read` for each run of neighbours.
    pub(crate) fn gather(
        offsets: impl IntoIterator<Item = u64>,
        mut read: impl FnMut(u64, &mut [u8]) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut sectors = Self::default();
        for (start, length) in stretches(offsets) {
            let mut run = vec![0; length];
            read(start, &mut run)?;
            sectors.insert_run(start, &run);
        }
        Ok(sectors)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn bytes(&self) -> u64 {
        (self.0.len() * SECTOR) as u64
    }

    pub(crate) fn get(&self, offset: u64) -> Option<&Sector> {
        self.0.get(&offset)
    }

    pub(crate) fn holds(&self, offset: u64) -> bool {
        self.0.contains_key(&offset)
    }

    pub(crate) fn first_from(&self, offset: u64) -> Option<u64> {
        self.0.range(offset..).next().map(|(&first, _)| first)
    }

    pub(crate) fn offsets(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &Sector)> {
        self.0.iter().map(|(&offset, data)| (offset, data))
    }

    pub(crate) fn insert(&mut self, offset: u64, data: Sector) {
        self.0.insert(offset, data);
    }

    /// Takes the whole sectors of `data`, which lies at `offset`.
    pub(crate) fn insert_run(&mut self, offset: u64, data: &[u8]) {
        for (at, data) in (offset..).step_by(SECTOR).zip(data.as_chunks().0) {
            self.0.insert(at, sector(data));
        }
    }

    /// Takes all of `other`'s sectors, in place of any at the same offsets.
    pub(crate) fn cover_with(&mut self, other: &Self) {
        self.0.extend(other.iter().map(|(offset, data)| (offset, data.clone())));
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(u64, &Sector) -> bool) {
        self.0.retain(|&offset, data| keep(offset, data));
    }

    /// Drops the sectors that are the same in `other`.
    pub(crate) fn drop_those_in(&mut self, other: &Self) {
        self.retain(|offset, data| other.get(offset) != Some(data));
    }

    /// Lays these sectors over `buffer`, which holds whole sectors from `offset`.
    pub(crate) fn lay_over(&self, offset: u64, buffer: &mut [u8]) {
        for (at, data) in self.0.range(offset..offset + buffer.len() as u64) {
            buffer[(at - offset) as usize..][..SECTOR].copy_from_slice(&data[..]);
        }
    }

    /// Neighbours joined, each run with its offset.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        stretches(self.offsets()).into_iter().map(|(start, length)| {
            let mut run = vec![0; length];
            self.lay_over(start, &mut run);
            (start, run)
        })
    }
}

/// The start and length of each run of neighbours among `offsets`.
pub(crate) fn stretches(offsets: impl IntoIterator<Item = u64>) -> Vec<(u64, usize)> {
    const LONGEST: usize = 1 << 20;
    let mut stretches: Vec<(u64, usize)> = Vec::new();
    for offset in offsets {
        match stretches.last_mut() {
            Some((start, length)) if *start + *length as u64 == offset && *length < LONGEST => *length += SECTOR,
            _ => stretches.push((offset, SECTOR)),
        }
    }
    stretches
}

/// The offset of each sector in a stretch of whole ones.
pub(crate) fn offsets_in(start: u64, length: usize) -> impl Iterator<Item = u64> {
    (start..start.saturating_add(length as u64)).step_by(SECTOR)
}

/// The start and length of the whole sectors that hold a stretch of bytes.
pub(crate) fn whole_sectors(offset: u64, length: usize) -> (u64, usize) {
    let lead = (offset % SECTOR as u64) as usize;
    (offset - lead as u64, (lead + length).next_multiple_of(SECTOR))
}

pub(crate) fn check_bounds(offset: u64, length: usize, size: u64) -> Result<(), VolumeError> {
    let fits = offset.checked_add(length as u64).is_some_and(|end| end <= size);
    if fits { Ok(()) } else { Err(VolumeError::Other(format!("&{offset:X} is past the end of the disc"))) }
}

impl Serialize for Sectors {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.runs().map(|(offset, run)| (offset, ByteBuf::from(run))))
    }
}

impl<'de> Deserialize<'de> for Sectors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Beyond any drive, and far enough from the top that sums cannot overflow.
        const FURTHEST: u64 = 1 << 48;
        let mut sectors = Self::default();
        for (offset, run) in BTreeMap::<u64, ByteBuf>::deserialize(deserializer)? {
            if offset > FURTHEST || whole_sectors(offset, run.len()) != (offset, run.len()) {
                return Err(serde::de::Error::custom("a run is not of whole sectors"));
            }
            sectors.insert_run(offset, &run);
        }
        Ok(sectors)
    }
}
