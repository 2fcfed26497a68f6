//! One side of one cylinder, and the sectors that a controller finds on it.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::cells::{self, CELLS_PER_BYTE, FM_MARK_CLOCK, MFM_INDEX_SYNC, MFM_SYNC};
use super::{Cells, Density, Format, Geometry, TrackWriter};

/// More than any real track holds; it bounds the work that a hostile one can cause.
const MAX_SECTORS: usize = 256;
/// The largest data field that either controller transfers.
const MAX_FIELD: usize = 16384;

/// An ID field. Positions are in cells from the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sector {
    pub density: Density,
    /// Cylinder, head, sector, size code, and the CRC as recorded.
    pub id: [u8; 6],
    pub id_is_good: bool,
    /// Just after the ID's address mark.
    pub position: u32,
    /// `None` where no data mark follows closely enough for a controller to take it.
    pub data: Option<DataField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataField {
    /// In cells from [`Sector::position`] to just after the data's address mark.
    pub distance: u32,
    pub mark: u8,
}

impl DataField {
    pub fn is_deleted(self) -> bool {
        self.mark & 2 == 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectorData {
    pub bytes: Vec<u8>,
    pub is_good: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum TrackContent {
    /// A format's standard track: its sectors' data, in order. It stops early where an image was cut within a file.
    Plain {
        format: Format,
        cylinder: u8,
        head: u8,
        #[serde(with = "serde_bytes")]
        data: Vec<u8>,
    },
    /// What each data separator gives, by [`Density`]: protected discs mix densities on one track.
    Cells([Option<Cells>; 3]),
}

/// The default is an unformatted track.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    recording: TrackContent,
    #[serde(skip)]
    derived_cells: OnceLock<Cells>,
    #[serde(skip)]
    sectors: [OnceLock<Vec<Sector>>; 3],
}

impl Default for Track {
    fn default() -> Self {
        Self::new(TrackContent::Cells([None, None, None]))
    }
}

impl Track {
    fn new(recording: TrackContent) -> Self {
        Self { recording, derived_cells: OnceLock::new(), sectors: Default::default() }
    }

    pub(super) fn plain(format: Format, cylinder: u8, head: u8, data: Vec<u8>) -> Self {
        Self::new(TrackContent::Plain { format, cylinder, head, data })
    }

    /// A revolution is about 50,000 cells at single density, 100,000 at double and 200,000 at high. FM that was
    /// sampled at the double-density rate is given as [`Density::Double`], and reads as FM too.
    pub fn from_cells(density: Density, cells: Cells) -> Self {
        Self::default().with_cells(density, cells)
    }

    /// Adds what the same track gives at another density.
    pub fn with_cells(self, density: Density, cells: Cells) -> Self {
        let mut layers = self.layers();
        layers[density as usize] = Some(cells);
        Self::new(TrackContent::Cells(layers))
    }

    fn layers(&self) -> [Option<Cells>; 3] {
        match &self.recording {
            TrackContent::Cells(layers) => layers.clone(),
            TrackContent::Plain { .. } => {
                [Density::Single, Density::Double, Density::High].map(|density| self.cells(density).cloned())
            }
        }
    }

    /// `None` where a data separator finds nothing to lock on to.
    pub fn cells(&self, density: Density) -> Option<&Cells> {
        let cells = match &self.recording {
            TrackContent::Plain { format, cylinder, head, data } if format.geometry().density == density => {
                self.derived_cells.get_or_init(|| format.encode_track(*cylinder, *head, data))
            }
            TrackContent::Plain { .. } => return None,
            TrackContent::Cells([None, Some(double), _]) if density.is_fm() => {
                self.derived_cells.get_or_init(|| double.at_half_rate())
            }
            TrackContent::Cells(layers) => layers[density as usize].as_ref()?,
        };
        // Far too few cells to be a revolution at this density.
        (cells.count() >= density.bytes_per_track() * CELLS_PER_BYTE / 8).then_some(cells)
    }

    /// The ID fields, in the order in which they pass the head.
    pub fn sectors(&self, density: Density) -> &[Sector] {
        self.sectors[density as usize].get_or_init(|| self.cells(density).map_or(vec![], |cells| scan(cells, density)))
    }

    /// Reads `length` bytes of a data field and checks the two after them, whatever size the field was written as.
    /// Weak bits fall differently for each value of `noise`; zero gives them as they are stored.
    pub fn read_sector(&self, sector: &Sector, length: usize, noise: u32) -> Option<SectorData> {
        let (cells, field, length) = (self.cells(sector.density)?, sector.data?, length.min(MAX_FIELD));
        let mut bytes = cells.bytes(sector.position.wrapping_add(field.distance) % cells.count(), length + 2, noise);
        let is_good = field_is_good(sector.density, field.mark, &bytes);
        bytes.truncate(length);
        Some(SectorData { bytes, is_good })
    }

    /// Every byte from index to index, gaps and all, framed afresh at each sync pattern as a WD1772 frames them.
    pub fn read_track(&self, density: Density, noise: u32) -> Vec<u8> {
        let Some(cells) = self.cells(density) else { return vec![0; density.bytes_per_track() as usize] };
        let mut bytes = Vec::new();
        let (mut word, mut since_byte) = (0, 0);
        for index in 0..cells.count() {
            word = word << 1 | u16::from(cells.get(index, noise));
            since_byte += 1;
            let is_sync = if density.is_fm() { is_fm_mark(word) } else { word == MFM_SYNC || word == MFM_INDEX_SYNC };
            // A pattern that ends early in a byte only moves the framing: the byte just delivered stands for it.
            if since_byte == CELLS_PER_BYTE || is_sync && since_byte >= CELLS_PER_BYTE / 2 {
                bytes.push(cells::data_bits(word));
            }
            if since_byte == CELLS_PER_BYTE || is_sync {
                since_byte = 0;
            }
        }
        bytes
    }

    pub(super) fn with_data(&self, sector: &Sector, data: &[u8], deleted: bool) -> Self {
        if !deleted
            && let TrackContent::Plain { format, .. } = &self.recording
            && let Some(track) = self.with_good_data(&format.geometry(), sector.id[2], data)
        {
            return track;
        }
        let Some(mut cells) = self.cells(sector.density).cloned() else { return self.clone() };
        let mut writer = TrackWriter::new(sector.density);
        writer.data_field(&data[..data.len().min(MAX_FIELD)], deleted, true);
        writer.gap(1);
        let start = sector.position % cells.count() + (6 + sector.density.id_gap()) * CELLS_PER_BYTE;
        cells.overwrite(start, &writer.into_cells());
        self.clone().with_cells(sector.density, cells)
    }

    /// All that is left of a track within which an image was cut.
    pub(super) fn remnant(&self) -> Option<&[u8]> {
        let TrackContent::Plain { format, data, .. } = &self.recording else { return None };
        (data.len() < format.geometry().track_size()).then_some(data)
    }

    /// Where a plain track of this geometry keeps a sector.
    fn plain_range(&self, geometry: &Geometry, number: u8) -> Option<(&[u8], super::Range)> {
        let TrackContent::Plain { format, data, .. } = &self.recording else { return None };
        let start = usize::from(number.checked_sub(geometry.first_sector)?) * geometry.sector_size;
        let range = start..start + geometry.sector_size;
        (format.geometry().has_same_tracks(geometry) && range.end <= data.len()).then_some((data, range))
    }

    /// The sound IDs that a filing system of this geometry would take for the sector.
    pub(super) fn find(&self, geometry: &Geometry, number: u8) -> impl Iterator<Item = &Sector> {
        let wanted = [number, geometry.size_code()];
        self.sectors(geometry.density).iter().filter(move |sector| sector.id_is_good && sector.id[2..4] == wanted)
    }

    pub(super) fn has_sector(&self, geometry: &Geometry, number: u8) -> bool {
        match self.recording {
            TrackContent::Plain { .. } => self.plain_range(geometry, number).is_some(),
            TrackContent::Cells(_) => self.find(geometry, number).next().is_some(),
        }
    }

    pub(super) fn good_data(&self, geometry: &Geometry, number: u8) -> Option<Vec<u8>> {
        if let Some((data, range)) = self.plain_range(geometry, number) {
            return Some(data[range].to_vec());
        }
        let mut copies = self.find(geometry, number).filter_map(|id| self.read_sector(id, geometry.sector_size, 0));
        copies.find(|data| data.is_good).map(|data| data.bytes)
    }

    pub(super) fn with_good_data(&self, geometry: &Geometry, number: u8, new: &[u8]) -> Option<Self> {
        let TrackContent::Plain { format, cylinder, head, .. } = self.recording else {
            return Some(self.with_data(self.find(geometry, number).next()?, new, false));
        };
        let (data, range) = self.plain_range(geometry, number).filter(|(_, range)| range.len() == new.len())?;
        let mut data = data.to_vec();
        data[range].copy_from_slice(new);
        // No data can pass for an address mark, so the sectors are where they were.
        Some(Self { sectors: self.sectors.clone(), ..Self::plain(format, cylinder, head, data) })
    }

    pub(super) fn is_formatted(&self) -> bool {
        matches!(self.recording, TrackContent::Plain { .. }) || self.sound_ids().next().is_some()
    }

    fn sound_ids(&self) -> impl Iterator<Item = &Sector> {
        let densities = [Density::Single, Density::Double, Density::High];
        densities.into_iter().flat_map(|density| self.sectors(density)).filter(|sector| sector.id_is_good)
    }

    /// The track's data, if a sector image holds everything that a controller could tell from its sectors.
    pub(super) fn as_image(&self, geometry: &Geometry, cylinder: u8) -> Option<Vec<u8>> {
        geometry.sector_numbers().all(|number| self.has_sector(geometry, number)).then_some(())?;
        self.as_partial_image(geometry, cylinder)
    }

    /// The same, with zeros for any sector that is missing.
    pub(super) fn as_partial_image(&self, geometry: &Geometry, cylinder: u8) -> Option<Vec<u8>> {
        let is_there = |number: &u8| self.has_sector(geometry, *number);
        if let TrackContent::Plain { format, .. } = &self.recording {
            format.geometry().has_same_tracks(geometry).then_some(())?;
        } else {
            let is_ordinary = |sector: &Sector| {
                let is_steady = |data: DataField| {
                    let cells = self.cells(geometry.density);
                    cells.is_some_and(|cells| !cells.has_weak(sector.position + data.distance, geometry.sector_size))
                };
                sector.id[0] == cylinder && sector.data.is_some_and(|data| !data.is_deleted() && is_steady(data))
            };
            let count = geometry.sector_numbers().filter(is_there).count();
            (self.sound_ids().count() == count && self.sound_ids().all(is_ordinary)).then_some(())?;
            // A spoilt ID may be all that is left of a sector that seems to be missing.
            let has_spoilt_id = self.sectors(geometry.density).iter().any(|sector| !sector.id_is_good);
            (count == usize::from(geometry.sectors) || !has_spoilt_id).then_some(())?;
        }
        let data_of = |number| {
            if is_there(&number) { self.good_data(geometry, number) } else { Some(vec![0; geometry.sector_size]) }
        };
        Some(geometry.sector_numbers().map(data_of).collect::<Option<Vec<_>>>()?.concat())
    }
}

/// &FF is no mark: it is what the data byte &C7 looks like one cell out.
fn is_fm_mark(word: u16) -> bool {
    word & 0xAAAA == cells::interleave(FM_MARK_CLOCK, 0) && matches!(cells::data_bits(word), 0xF8..=0xFB | 0xFE)
}

fn field_is_good(density: Density, mark: u8, bytes_and_crc: &[u8]) -> bool {
    cells::crc(cells::crc(cells::crc_before_mark(density), &[mark]), bytes_and_crc) == 0
}

/// Each address mark, and the position just after it, in order from the index.
fn address_marks(cells: &Cells, density: Density) -> Vec<(u32, u8)> {
    const THREE_SYNCS: u64 = MFM_SYNC as u64 * 0x1_0001_0001;
    let mut marks = Vec::new();
    // A mark may lie across the index, so the window starts with the end of the track in it.
    let mut window = (cells.count() - 64..cells.count()).fold(0, |window, n| window << 1 | u64::from(cells.get(n, 0)));
    for index in 0..cells.count() {
        window = window << 1 | u64::from(cells.get(index, 0));
        let found = if density.is_fm() { is_fm_mark(window as u16) } else { window >> 16 == THREE_SYNCS };
        if found && cells::data_bits(window as u16) >= 0xF8 {
            marks.push((index + 1, cells::data_bits(window as u16)));
        }
    }
    marks
}

fn scan(cells: &Cells, density: Density) -> Vec<Sector> {
    let marks = address_marks(cells, density);
    // For a WD1772, the data mark must come within 30 bytes of the ID's CRC in FM, or 43 in MFM.
    let reach = 6 * CELLS_PER_BYTE..=(6 + if density.is_fm() { 30 } else { 43 }) * CELLS_PER_BYTE;
    let is_id = |mark: u8| mark >= 0xFC;
    let ids = marks.iter().enumerate().filter(|(_, (_, mark))| is_id(*mark)).take(MAX_SECTORS);
    ids.map(|(index, &(position, mark))| {
        let bytes = cells.bytes(position, 6, 0);
        let data = (marks[index + 1..].iter().chain(&marks[..index]))
            .map(|&(at, mark)| DataField { distance: (at + cells.count() - position) % cells.count(), mark })
            .take_while(|field| field.distance <= *reach.end())
            .find(|field| !is_id(field.mark) && reach.contains(&field.distance));
        let id_is_good = field_is_good(density, mark, &bytes);
        Sector { density, id: std::array::from_fn(|n| bytes[n]), id_is_good, position, data }
    })
    .collect()
}
