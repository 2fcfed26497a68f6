//! Whether a disc's directories and maps agree, and which sectors they are in.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;

use syracuse_media::adfs::{Adfs, Inspection};
use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc::{Window, partitions};
use syracuse_media::volume::{Storage, VolumeError};

use super::{Sectors, check_bounds, offsets_in, whole_sectors};
use crate::report::volume_error;

/// Reads whole sectors.
pub(crate) type Reader<'a> = &'a mut dyn FnMut(u64, &mut [u8]) -> io::Result<()>;

#[derive(Clone, Default)]
pub(crate) struct Survey {
    /// How many partitions are ADFS discs, broken or not.
    pub discs: usize,
    pub faults: BTreeSet<String>,
    /// The boot blocks, maps and directories, and whatever else was read in the search for them.
    pub catalogue: Sectors,
    pub maps: Sectors,
    pub directories: Sectors,
}

impl Survey {
    pub(crate) fn of_hard_disc(size: u64, read: Reader) -> Self {
        let mut disc = Watched { size, read, seen: Sectors::default() };
        let ranges = partitions(&mut disc);
        let mut survey = Self { discs: ranges.len(), ..Self::default() };
        // The search for more partitions looks at sectors that may hold anything.
        disc.seen.retain(|offset, _| ranges.iter().any(|range| range.contains(&offset)));
        for range in &ranges {
            match Adfs::open(Window::new(&mut disc, range.clone())).map(|mut partition| partition.inspect()) {
                Ok(inspection) => survey.add(inspection, range.start, &disc.seen),
                Err(error) => survey.faults.extend([format!("{}: {error}", range.start)]),
            }
        }
        Self { catalogue: disc.seen, ..survey }
    }

    pub(crate) fn of_floppy(floppy: &Floppy) -> Self {
        let (size, mut floppy) = (floppy.size(), floppy.clone());
        let mut read = |offset, buffer: &mut [u8]| floppy.read_at(offset, buffer).map_err(io::Error::other);
        let mut disc = Watched { size, read: &mut read, seen: Sectors::default() };
        let mut survey = Self::default();
        let Ok(inspection) = Adfs::open(&mut disc).map(|mut disc| disc.inspect()) else { return survey };
        survey.add(inspection, 0, &disc.seen);
        Self { discs: 1, catalogue: disc.seen, ..survey }
    }

    /// Takes in a partition that begins at `start`, given the sectors that were read to inspect it.
    fn add(&mut self, inspection: Inspection, start: u64, seen: &Sectors) {
        self.faults.extend(inspection.faults.iter().map(|fault| format!("{start}: {fault}")));
        let copy = |place: &Range<u64>, to: &mut Sectors| {
            let (first, length) = whole_sectors(start + place.start, (place.end - place.start) as usize);
            for offset in offsets_in(first, length) {
                if let Some(data) = seen.get(offset) {
                    to.insert(offset, data.clone());
                }
            }
        };
        copy(&inspection.map, &mut self.maps);
        for directory in &inspection.directories {
            copy(directory, &mut self.directories);
        }
    }

    /// A disc that came with faults is still written to, so long as it gains none.
    pub(crate) fn is_as_valid_as(&self, before: &Self) -> bool {
        self.discs >= before.discs && self.faults.is_subset(&before.faults)
    }
}

/// A disc that remembers what has been read from it.
struct Watched<'a> {
    size: u64,
    read: Reader<'a>,
    seen: Sectors,
}

impl Storage for Watched<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        check_bounds(offset, buffer.len(), self.size)?;
        let (start, length) = whole_sectors(offset, buffer.len());
        let mut run = vec![0; length];
        (self.read)(start, &mut run).map_err(volume_error)?;
        buffer.copy_from_slice(&run[(offset - start) as usize..][..buffer.len()]);
        self.seen.insert_run(start, &run);
        Ok(())
    }

    fn write_at(&mut self, _: u64, _: &[u8]) -> Result<(), VolumeError> {
        Err(VolumeError::ReadOnly)
    }
}
