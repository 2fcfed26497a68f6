//! JFD, the JASPP archive's format: each track's sectors, with their densities, times and faults.
//!
//! Tracks are laid out afresh from these, so sectors that overlapped on the disc follow one another on a long track.
//! Not handled: what Read Track gave on a track that also has sectors.

mod header;

use crate::bytes::{slice, word};
use crate::floppy::{Cells, Density, Floppy, MAX_CYLINDERS, Track, TrackWriter};

/// Where the header has the offsets of each set of tables.
const TABLES: usize = 24;
const CHANGE_TABLES: usize = 36;

const NONE: u32 = u32::MAX;
/// More than fit on the longest track that we keep.
const MAX_SECTORS: usize = 256;
/// The marks, ID, inner gap and CRCs around a sector's data.
const OVERHEAD: usize = 62;

/// Flags in a sector's header word.
const BAD_ID_CRC: u32 = 1 << 4;
const BAD_DATA_CRC: u32 = 1 << 5;
const IS_WHOLE_TRACK: u32 = 1 << 20;
/// The word without its time and its faults.
const IDENTITY: u32 = 0x00FF_FF0F;

struct JfdSector<'a> {
    /// From the top: milliseconds from the index, options, density, number, faults and size.
    header: u32,
    data: Option<&'a [u8]>,
}

impl JfdSector<'_> {
    fn density(&self) -> Option<Density> {
        match self.header >> 16 & 15 {
            1 => Some(Density::Single),
            2 => Some(Density::Double),
            4 => Some(Density::High),
            _ => None,
        }
    }

    fn number(&self) -> u8 {
        (self.header >> 8) as u8
    }

    fn milliseconds(&self) -> Option<usize> {
        Some(self.header as usize >> 24).filter(|&time| time < 200)
    }
}

/// The tracks, sectors and data of the disc as it was released, or of the changes since.
struct JfdTables<'a> {
    bytes: &'a [u8],
    tracks: &'a [u8],
    sectors_at: usize,
    data_at: usize,
}

fn offsets(bytes: &[u8], at: usize) -> [usize; 3] {
    [0, 4, 8].map(|field| word(bytes, at + field) as usize)
}

impl<'a> JfdTables<'a> {
    fn released(bytes: &'a [u8]) -> Option<Self> {
        let [tracks_at, sectors_at, data_at] = offsets(bytes, TABLES);
        let tracks = bytes.get(tracks_at..sectors_at).filter(|tracks| !tracks.is_empty())?;
        Some(Self { bytes, tracks, sectors_at, data_at })
    }

    /// Each of the three is optional. Where one is absent, the table before it points into the released one.
    fn changes(&self) -> Option<Self> {
        let [tracks_at, sectors_at, data_at] = offsets(self.bytes, CHANGE_TABLES);
        let tracks = match (tracks_at, sectors_at) {
            (0, _) => &[],
            (_, 0) => slice(self.bytes, tracks_at, self.tracks.len())?,
            _ => self.bytes.get(tracks_at..sectors_at)?,
        };
        let or = |offset, released| if offset == 0 { released } else { offset };
        let (sectors_at, data_at) = (or(sectors_at, self.sectors_at), or(data_at, self.data_at));
        Some(Self { bytes: self.bytes, tracks, sectors_at, data_at })
    }

    /// Where a track's sectors are listed, if they are.
    fn list(&self, track: u8) -> Option<usize> {
        let entry = word(slice(self.tracks, 4 * usize::from(track), 4)?, 0);
        (entry != NONE).then(|| self.sectors_at.saturating_add(entry as usize))
    }

    /// `None` if the file is cut short.
    fn sectors(&self, list: usize) -> Option<Vec<JfdSector<'a>>> {
        let entries = self.bytes.get(list..)?.chunks(8).take(MAX_SECTORS);
        let sectors = entries.take_while(|entry| word(entry, 0) != NONE).map(|entry| {
            let (header, offset) = (word(entry, 0), word(entry, 4));
            let at = self.data_at.saturating_add(offset as usize);
            let data = match header & IS_WHOLE_TRACK {
                _ if offset == NONE => None,
                0 => Some(slice(self.bytes, at, 128 << (header & 3))?),
                _ => Some(slice(self.bytes, at.checked_add(4)?, word(self.bytes, at) as usize)?),
            };
            Some(JfdSector { header, data })
        });
        sectors.collect()
    }
}

/// The description does not say whether a changed track lists all its sectors or only those that were written, so both
/// work: a sector that is not listed stays, unless the track has plainly been formatted afresh.
fn with_changes<'a>(released: Vec<JfdSector<'a>>, changed: Vec<JfdSector<'a>>) -> Vec<JfdSector<'a>> {
    let is_listed = |old: &JfdSector| changed.iter().any(|new| new.number() == old.number());
    let keeps_its_shape = |old: &JfdSector| changed.iter().any(|new| new.header & IDENTITY == old.header & IDENTITY);
    let is_afresh = changed.is_empty() || released.iter().any(|old| is_listed(old) && !keeps_its_shape(old));
    if is_afresh || released.iter().all(is_listed) {
        return changed;
    }
    let (mut sectors, mut changed) = (Vec::new(), changed);
    for old in released {
        let replacement = changed.iter().position(|new| new.header & IDENTITY == old.header & IDENTITY);
        sectors.push(replacement.map_or(old, |index| changed.remove(index)));
    }
    sectors.extend(changed);
    sectors
}

pub(super) fn load(bytes: &[u8]) -> Option<Floppy> {
    let released = JfdTables::released(bytes)?;
    let changes = released.changes()?;
    let mut floppy = Floppy::default();
    for index in 0..2 * MAX_CYLINDERS {
        let mut sectors = None;
        for tables in [&released, &changes] {
            if let Some(list) = tables.list(index) {
                sectors = Some(with_changes(sectors.unwrap_or_default(), tables.sectors(list)?));
            }
        }
        let Some(sectors) = sectors else { continue };
        let mut track = Track::default();
        for density in [Density::Single, Density::Double, Density::High] {
            let ours: Vec<_> = sectors.iter().filter(|sector| sector.density() == Some(density)).collect();
            if !ours.is_empty() {
                track = track.with_cells(density, lay_out(&ours, density, index / 2, index % 2));
            }
        }
        floppy.set_track(index / 2, index % 2, track);
    }
    floppy.allow_for_unread_sectors();
    floppy.set_write_protected(header::is_write_protected(bytes));
    floppy.advice = header::advice(bytes);
    Some(floppy)
}

fn lay_out(entries: &[&JfdSector], density: Density, cylinder: u8, head: u8) -> Cells {
    const LEAD_IN: usize = 32;
    let capacity = density.bytes_per_track() as usize;
    let longest = (3 * capacity).min(Cells::MAX as usize / 16);
    let mut writer = TrackWriter::new(density);
    let (dumps, sectors): (Vec<&JfdSector>, Vec<&JfdSector>) =
        entries.iter().partition(|entry| entry.header & IS_WHOLE_TRACK != 0);
    if sectors.is_empty() {
        let dump = dumps.iter().find_map(|dump| dump.data).unwrap_or_default();
        writer.bytes(&dump[..dump.len().min(longest)]);
        return writer.finish();
    }
    let used: usize = sectors.iter().map(|sector| OVERHEAD + sector.data.map_or(0, <[u8]>::len)).sum();
    let gap = (capacity.saturating_sub(used + LEAD_IN) / sectors.len()).clamp(2, 90);
    for (index, sector) in sectors.iter().enumerate() {
        if writer.position() > longest {
            break;
        }
        let timed_gap =
            sector.milliseconds().map(|time| (time * capacity / 200).saturating_sub(writer.position()).max(2));
        writer.gap(timed_gap.unwrap_or(if index == 0 { LEAD_IN } else { gap }));
        let id = [cylinder, head, sector.number(), sector.header as u8 & 3];
        writer.id_field(id, sector.header & BAD_ID_CRC == 0);
        match (sector.data, sector.header & BAD_DATA_CRC == 0) {
            (Some(data), is_good) => writer.data_field(data, false, is_good),
            // A mark with nothing after it reads whatever follows, and so fails its CRC.
            (None, false) => writer.mark(0xFB),
            (None, true) => writer.gap(30),
        }
    }
    writer.finish()
}
