//! SCP, the SuperCard Pro's flux images: the time between reversals, over several revolutions of each track.
//!
//! A phase-locked loop turns each revolution into cells, and the one with most good sectors is kept. Bytes of a bad
//! sector that differ between revolutions become weak, as do stretches with no flux at all.

use super::{CellWriter, cells_per_track, set_bit};
use crate::bytes::{slice, word};
use crate::floppy::{Density, Floppy, Sector, SectorData, Track};

const TRACKS: usize = 168;
const MAX_REVOLUTIONS: usize = 5;
const REVOLUTIONS: usize = 5;
const FLAGS: usize = 8;
const SAMPLE_WIDTH: usize = 9;
const HEADS: usize = 10;
const STARTS_AT_INDEX: u8 = 1 << 0;
/// The track table is further on.
const EXTENDED_MODE: u8 = 1 << 6;

/// Fewer reversals than this hold no sector.
const MIN_FLUX: usize = 1000;
/// With no flux for this many cells, a drive's amplifier turns up its gain and reads noise.
const NOISE_AFTER: i64 = 16;

struct Revolution<'a> {
    ticks: u32,
    /// Big-endian counts of ticks. Zero adds a full count to the next.
    samples: &'a [u8],
}

pub(super) fn load(bytes: &[u8]) -> Option<Floppy> {
    let header = bytes.get(..16)?;
    let sample_size = match header[SAMPLE_WIDTH] {
        0 | 16 => 2,
        8 => 1,
        _ => return None,
    };
    let table_at = if header[FLAGS] & EXTENDED_MODE == 0 { 16 } else { 0x80 };
    let offsets = track_offsets(bytes, table_at);
    // Some early single-sided images number their tracks with no gaps.
    let has_parity = |parity| offsets.iter().any(|(number, _)| number % 2 == parity);
    let is_packed = header[HEADS] != 0 && has_parity(0) && has_parity(1);

    let (mut floppy, mut unread) = (Floppy::default(), bytes.len());
    let mut expected = LastTrack { density: Density::Double, sectors: usize::MAX };
    for &(number, offset) in &offsets {
        let entries = slice(bytes, offset, 4 + 12 * usize::from(header[REVOLUTIONS]))?.strip_prefix(b"TRK")?;
        let mut revolutions = Vec::new();
        for entry in entries[1..].chunks(12).filter(|entry| word(entry, 0) > 0).take(MAX_REVOLUTIONS) {
            let length = (word(entry, 4) as usize).checked_mul(sample_size)?;
            // No two revolutions share samples, which bounds the work by the size of the file.
            unread = unread.checked_sub(length)?;
            let samples = slice(bytes, offset.checked_add(word(entry, 8) as usize)?, length)?;
            revolutions.extend((length >= MIN_FLUX).then_some(Revolution { ticks: word(entry, 0), samples }));
        }
        let partial = usize::from(header[FLAGS] & STARTS_AT_INDEX == 0 && revolutions.len() > 1);
        if let Some(track) = best_track(&revolutions[partial..], sample_size, &mut expected) {
            let (cylinder, head) = if is_packed { (number, header[HEADS] - 1) } else { (number / 2, number % 2) };
            floppy.set_track(cylinder, head, track);
        }
    }
    (!offsets.is_empty()).then_some(floppy)
}

/// Each track's number and place. A short table ends where the first track begins.
fn track_offsets(bytes: &[u8], table_at: usize) -> Vec<(u8, usize)> {
    let mut offsets: Vec<(u8, usize)> = Vec::new();
    for number in 0..TRACKS {
        let at = table_at + number * 4;
        if offsets.iter().any(|&(_, offset)| offset <= at) {
            break;
        }
        offsets.extend(Some((number as u8, word(bytes, at) as usize)).filter(|&(_, offset)| offset != 0));
    }
    offsets
}

/// What the last track was like, to be tried first.
struct LastTrack {
    density: Density,
    sectors: usize,
}

/// A sector's ID, and its data if it has any.
type Reading = (Sector, Option<SectorData>);

fn readings(track: &Track, density: Density) -> Vec<Reading> {
    let sectors = track.sectors(density).iter().filter(|sector| sector.id_is_good);
    sectors.map(|sector| (*sector, track.read_sector(sector, 128 << (sector.id[3] & 3), 0))).collect()
}

fn count_good(readings: &[Reading]) -> usize {
    readings.iter().filter(|(_, data)| data.as_ref().is_some_and(|data| data.is_good)).count()
}

fn best_track(revolutions: &[Revolution], sample_size: usize, expected: &mut LastTrack) -> Option<Track> {
    // Single density comes last, because a double-density track may have such sectors too, and keeps them.
    let mut densities = [Density::Double, Density::High, Density::Single];
    if expected.density == Density::High {
        densities.swap(0, 1);
    }
    let mut unformatted = None;
    for density in densities {
        let mut tries = Vec::new();
        for revolution in revolutions {
            let track = Track::from_cells(density, separate(revolution, sample_size, density).finish());
            let found = readings(&track, density);
            let is_perfect = count_good(&found) == found.len() && found.len() >= expected.sectors;
            let is_hopeless = found.is_empty() && tries.len() == 1;
            tries.push((track, found));
            if is_perfect || is_hopeless {
                break;
            }
        }
        let best = (0..tries.len()).rev().max_by_key(|&index| (count_good(&tries[index].1), tries[index].1.len()))?;
        let (track, found) = tries.swap_remove(best);
        if !found.is_empty() {
            *expected = LastTrack { density, sectors: found.len() };
            return Some(with_weak_bytes(track, density, &found, tries.iter().flat_map(|(_, found)| found).collect()));
        }
        unformatted = unformatted.or(Some(track));
    }
    unformatted
}

fn with_weak_bytes(track: Track, density: Density, found: &[Reading], others: Vec<&Reading>) -> Track {
    let Some(cells) = track.cells(density) else { return track };
    let mut weak = cells.weak().to_vec();
    for (sector, data) in found {
        let (Some(field), Some(data)) = (sector.data, data.as_ref().filter(|data| !data.is_good)) else { continue };
        // Two sectors may share an ID, so the place must match too.
        let is_same = |other: &Sector| other.id == sector.id && other.position.abs_diff(sector.position) < 1600;
        let start = (sector.position + field.distance) as usize;
        for other in others.iter().filter(|(other, _)| is_same(other)).filter_map(|(_, data)| data.as_ref()) {
            let changed = data.bytes.iter().zip(&other.bytes).enumerate().filter(|(_, (a, b))| a != b);
            for cell in changed.flat_map(|(index, _)| index * 16..(index + 1) * 16) {
                set_bit(&mut weak, (start + cell) % cells.count() as usize);
            }
        }
    }
    Track::from_cells(density, cells.clone().with_weak(weak))
}

/// The data separator. Its clock starts from the revolution's time, so the drive's speed does not matter.
fn separate(revolution: &Revolution, sample_size: usize, density: Density) -> CellWriter {
    /// Times are in 65,536ths of a tick.
    const SCALE: u32 = 16;
    let most = cells_per_track(density) * 5 / 4;
    let nominal = ((i64::from(revolution.ticks) << SCALE) / cells_per_track(density) as i64).max(16);
    let (mut cells, mut period, mut time) = (CellWriter::default(), nominal, 0);
    for sample in revolution.samples.chunks_exact(sample_size) {
        let ticks = sample.iter().fold(0, |ticks, &byte| ticks << 8 | i64::from(byte));
        time += if ticks == 0 { 1 << (8 * sample_size) } else { ticks } << SCALE;
        let count = (time + period / 2) / period;
        if cells.count as i64 + count > most as i64 {
            break;
        } else if ticks == 0 || count == 0 {
            continue;
        }
        (1..=count).for_each(|cell| cells.push(cell == count, cell > NOISE_AFTER));
        // Follow a twentieth of the error in speed, and most of the error in phase.
        let error = time - count * period;
        period += if count <= 4 { error } else { nominal - period } / 20;
        period = period.clamp(nominal * 9 / 10, nominal * 11 / 10);
        time = error * 2 / 5;
    }
    cells
}
