//! The 765's execution phase: finding IDs and moving bytes in step with the disc.

use serde::{Deserialize, Serialize};
use syracuse_media::floppy::{Density, Sector, Track, TrackWriter};

use super::{ABNORMAL, Command, RATE_250K, RATE_500K, flag};
use crate::Time;
use crate::floppy_drive::{Drives, HeadPosition, Passing, REVOLUTION};

// Flags in a command's first byte, and the head in its second.
const SKIP: u8 = 1 << 5;
const MFM: u8 = 1 << 6;
const MULTI_TRACK: u8 = 1 << 7;
const HEAD: u8 = 1 << 2;
// ST1.
const MISSING_MARK: u8 = 1 << 0;
const NOT_WRITABLE: u8 = 1 << 1;
const NO_DATA: u8 = 1 << 2;
const OVERRUN: u8 = 1 << 4;
const CRC_ERROR: u8 = 1 << 5;
const END_OF_CYLINDER: u8 = 1 << 7;
// ST2.
const MISSING_DATA_MARK: u8 = 1 << 0;
const BAD_CYLINDER: u8 = 1 << 1;
const SCAN_NOT_SATISFIED: u8 = 1 << 2;
const SCAN_EQUAL: u8 = 1 << 3;
const WRONG_CYLINDER: u8 = 1 << 4;
const DATA_CRC_ERROR: u8 = 1 << 5;
const CONTROL_MARK: u8 = 1 << 6;

// Where things are in a command that names a sector, and in Format.
const END_OF_TRACK: usize = 6;
const DATA_LENGTH: usize = 8;
const SCAN_STEP: usize = 8;
const FORMAT_SIZE: usize = 2;
const FORMAT_SECTORS: usize = 3;
const FORMAT_GAP: usize = 4;
const FORMAT_FILLER: usize = 5;

/// What happens at the deadline.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Phase {
    TrackStart,
    Search(Passing),
    /// A byte of the data field passes.
    Field(Sector),
    EndOfField(Sector),
    /// A byte of an ID is asked for.
    Format,
    EndOfFormat,
    End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Transfer {
    command: Command,
    bytes: [u8; 9],
    /// `None` at a rate that no disc is recorded at.
    density: Option<Density>,
    /// Cylinder, head, sector and size code.
    id: [u8; 4],
    st1: u8,
    st2: u8,
    phase: Phase,
    pub deadline: Time,
    byte_time: Time,
    index_pulses: u8,
    has_seen_id: bool,
    /// How many sectors Read Track has read.
    sectors_read: u8,
    place: HeadPosition,
    #[serde(with = "serde_bytes")]
    from_disc: Vec<u8>,
    #[serde(with = "serde_bytes")]
    from_host: Vec<u8>,
    field_is_good: bool,
    position: usize,
    pub request: bool,
    pub data: u8,
    terminal_count: bool,
}

/// The seven bytes of the result phase.
type Outcome = Option<[u8; 7]>;

fn size_of(code: u8) -> usize {
    128 << code.min(7)
}

impl Transfer {
    pub fn new(command: Command, bytes: [u8; 9], rate: u8, drives: &mut Drives, now: Time) -> Self {
        let density = match (rate, bytes[0] & MFM != 0) {
            (RATE_500K, true) => Some(Density::High),
            (RATE_250K, true) => Some(Density::Double),
            (RATE_250K, false) => Some(Density::Single),
            _ => None,
        };
        let mut transfer = Self {
            command,
            bytes,
            density,
            id: [bytes[2], bytes[3], bytes[4], bytes[5]],
            st1: 0,
            st2: 0,
            phase: Phase::End,
            deadline: now + Time::from_micros(100),
            byte_time: Time(REVOLUTION.0 / u64::from(density.unwrap_or(Density::Double).bytes_per_track())),
            index_pulses: 0,
            has_seen_id: false,
            sectors_read: 0,
            place: HeadPosition::default(),
            from_disc: Vec::new(),
            from_host: Vec::new(),
            field_is_good: true,
            position: 0,
            request: false,
            data: 0,
            terminal_count: false,
        };
        drives.select_head(bytes[1] & HEAD != 0);
        match command {
            Command::Write { .. } | Command::Format if drives.is_write_protected() => transfer.st1 = NOT_WRITABLE,
            Command::Format | Command::ReadTrack => transfer.wait(Phase::TrackStart, drives.next_index(now)),
            _ => transfer.search(drives, now),
        }
        transfer
    }

    pub fn is_to_host(&self) -> bool {
        matches!(self.command, Command::Read { .. } | Command::ReadTrack)
    }

    pub fn acknowledge(&mut self, written: Option<u8>, terminal_count: bool) {
        if std::mem::take(&mut self.request) && !self.is_to_host() {
            self.from_host.push(written.unwrap_or(0xFF));
        }
        self.terminal_count |= terminal_count;
    }

    pub fn drives_changed(&mut self, drives: &Drives, now: Time) {
        match self.phase {
            Phase::Search(_) => self.search(drives, now),
            Phase::TrackStart => self.deadline = drives.next_index(now),
            _ => {}
        }
    }

    fn wait(&mut self, phase: Phase, until: Time) {
        self.phase = phase;
        self.deadline = until;
    }

    fn wait_bytes(&mut self, phase: Phase, count: usize, now: Time) {
        self.wait(phase, now + self.byte_time.max(Time::from_micros(1)) * count as u64);
    }

    fn search(&mut self, drives: &Drives, now: Time) {
        let (time, passing) = drives.next_passing(self.density, now);
        self.wait(Phase::Search(passing), time);
    }

    fn end(&mut self, st1: u8, st2: u8) -> Outcome {
        let (st1, [cylinder, head, sector, size]) = (self.st1 | st1, self.id);
        Some([flag(st1 != 0, ABNORMAL) | self.bytes[1] & 7, st1, self.st2 | st2, cylinder, head, sector, size])
    }

    pub fn step(&mut self, drives: &mut Drives, now: Time) -> Outcome {
        // Every wait ends with the last byte moved, or not in time.
        if self.request {
            return self.end(OVERRUN, 0);
        }
        match self.phase {
            Phase::End => return self.end(0, 0),
            Phase::TrackStart if self.command == Command::Format => {
                self.place = drives.place();
                self.wait_bytes(Phase::Format, 146 + 15, now);
            }
            Phase::TrackStart => self.search(drives, now),
            Phase::Search(_) if self.terminal_count => return self.end(0, 0),
            Phase::Search(Passing::Index) if self.index_pulses > 0 => {
                return self.end(if self.has_seen_id { NO_DATA } else { MISSING_MARK }, 0);
            }
            Phase::Search(Passing::Index) => {
                if let (Command::Write { .. }, Some(density)) = (self.command, self.density) {
                    drives.supply_sector(density, |id| id == self.id);
                }
                self.index_pulses = 1;
                self.search(drives, now);
            }
            Phase::Search(Passing::Id(sector)) => self.found_id(sector, drives, now),
            Phase::Field(sector) => self.move_byte(sector, now),
            Phase::EndOfField(sector) => return self.end_of_field(sector, drives, now),
            Phase::Format => self.format_byte(drives, now),
            Phase::EndOfFormat => {
                drives.write_track(self.place, self.formatted_track());
                return self.end(0, 0);
            }
        }
        None
    }

    fn found_id(&mut self, sector: Sector, drives: &mut Drives, now: Time) {
        self.byte_time = drives.byte_time(sector.density);
        self.has_seen_id = true;
        let id = [sector.id[0], sector.id[1], sector.id[2], sector.id[3]];
        match self.command {
            Command::ReadId if sector.id_is_good => {
                self.id = id;
                return self.wait_bytes(Phase::End, 6, now);
            }
            Command::ReadId => return self.search(drives, now),
            Command::ReadTrack => self.st1 |= flag(id != self.id, NO_DATA) | flag(!sector.id_is_good, CRC_ERROR),
            _ if id != self.id => {
                if sector.id_is_good && id[0] != self.id[0] {
                    self.st2 |= WRONG_CYLINDER | flag(id[0] == 0xFF, BAD_CYLINDER);
                }
                return self.search(drives, now);
            }
            _ if !sector.id_is_good => {
                self.st1 |= CRC_ERROR;
                return self.wait_bytes(Phase::End, 6, now);
            }
            _ => self.st2 &= !(WRONG_CYLINDER | BAD_CYLINDER),
        }
        self.position = 0;
        self.from_host.clear();
        if let Command::Write { .. } = self.command {
            self.place = drives.place();
            // The ID, the gap, the zeros and the mark, less the byte that is fetched ahead.
            return self.wait_bytes(Phase::Field(sector), if sector.density.is_fm() { 23 } else { 43 }, now);
        }
        let noise = drives.noise();
        let data = drives.track().and_then(|track| track.read_sector(&sector, size_of(self.id[3]), noise));
        let Some((data, field)) = data.zip(sector.data) else {
            self.st1 |= MISSING_MARK;
            self.st2 |= MISSING_DATA_MARK;
            return self.wait_bytes(Phase::End, 6 + 43, now);
        };
        self.from_disc = data.bytes;
        self.field_is_good = data.is_good;
        if self.is_other_kind(&sector) {
            self.st2 |= CONTROL_MARK;
        }
        self.wait_bytes(Phase::Field(sector), 1, now + drives.time_of_cells(sector.density, field.distance));
    }

    /// Deleted data where ordinary data is wanted, or the other way round.
    fn is_other_kind(&self, sector: &Sector) -> bool {
        let is_deleted = sector.data.is_some_and(|field| field.is_deleted());
        match self.command {
            Command::Read { deleted } => is_deleted != deleted,
            Command::Scan { .. } => is_deleted,
            _ => false,
        }
    }

    fn skips(&self, sector: &Sector) -> bool {
        self.bytes[0] & SKIP != 0 && self.is_other_kind(sector)
    }

    fn move_byte(&mut self, sector: Sector, now: Time) {
        let size = size_of(self.id[3]);
        let is_short = self.id[3] == 0 && !matches!(self.command, Command::Scan { .. });
        let wanted = match self.bytes[DATA_LENGTH] {
            // ADFS always gives a length of zero and expects the whole sector: Drifter's key sectors are read so.
            length @ 1.. if is_short => size.min(length.into()),
            _ => size,
        };
        if self.position >= wanted || self.terminal_count || self.skips(&sector) {
            return self.wait_bytes(Phase::EndOfField(sector), size.saturating_sub(self.position) + 1, now);
        }
        self.data = self.from_disc.get(self.position).copied().unwrap_or(0);
        self.request = true;
        self.position += 1;
        self.wait_bytes(self.phase, 1, now);
    }

    fn end_of_field(&mut self, sector: Sector, drives: &mut Drives, now: Time) -> Outcome {
        let mut is_last = self.terminal_count;
        let mut stride = 1;
        match self.command {
            Command::Write { deleted } => {
                self.from_host.resize(size_of(self.id[3]), 0);
                drives.write_sector(self.place, &sector, &self.from_host, deleted);
            }
            Command::ReadTrack => {
                self.st1 |= flag(!self.field_is_good, CRC_ERROR);
                self.st2 |= flag(!self.field_is_good, DATA_CRC_ERROR);
            }
            _ if self.skips(&sector) => {}
            _ if !self.field_is_good => return self.end(CRC_ERROR, DATA_CRC_ERROR),
            Command::Scan { lower, higher } => {
                // &FF on either side matches anything.
                let pairs = self.from_disc.iter().zip(&self.from_host).filter(|(disc, host)| **disc.max(host) != 0xFF);
                match pairs.map(|(disc, host)| disc.cmp(host)).find(|order| order.is_ne()) {
                    None => return self.end(0, SCAN_EQUAL),
                    Some(order) if order.is_lt() && lower || order.is_gt() && higher => return self.end(0, 0),
                    Some(_) => stride = self.bytes[SCAN_STEP].clamp(1, 2),
                }
                is_last |= self.is_other_kind(&sector);
            }
            _ if self.is_other_kind(&sector) => return self.end(0, 0),
            _ => {}
        }
        let is_end_of_cylinder = self.next_id(stride, drives);
        match self.command {
            Command::Scan { .. } if is_last || is_end_of_cylinder => return self.end(0, SCAN_NOT_SATISFIED),
            _ if is_last => return self.end(0, 0),
            _ if is_end_of_cylinder => return self.end(END_OF_CYLINDER, 0),
            _ => {}
        }
        self.index_pulses = 0;
        self.has_seen_id = false;
        self.search(drives, now);
        None
    }

    /// Moves on to the ID that the result will give, and says whether the cylinder is finished.
    fn next_id(&mut self, stride: u8, drives: &mut Drives) -> bool {
        self.sectors_read = self.sectors_read.wrapping_add(1);
        let reached = if self.command == Command::ReadTrack { self.sectors_read } else { self.id[2] };
        if reached != self.bytes[END_OF_TRACK] {
            self.id[2] = self.id[2].wrapping_add(stride);
            return false;
        }
        self.id[2] = 1;
        if self.bytes[0] & MULTI_TRACK != 0 && self.command != Command::ReadTrack {
            self.id[1] ^= 1;
            if self.bytes[1] & HEAD == 0 {
                self.bytes[1] |= HEAD;
                drives.select_head(true);
                return false;
            }
        }
        self.id[0] = self.id[0].wrapping_add(1);
        true
    }

    fn format_byte(&mut self, drives: &Drives, now: Time) {
        if self.position >= 4 * usize::from(self.bytes[FORMAT_SECTORS]) || self.terminal_count {
            return self.wait(Phase::EndOfFormat, drives.next_index(now).min(now + REVOLUTION));
        }
        self.request = true;
        self.position += 1;
        // After an ID come its CRC and gap, the data field, gap 3, and the next ID's zeros and mark.
        let framing = if self.density.is_some_and(Density::is_fm) { 30 } else { 59 };
        let rest = framing + size_of(self.bytes[FORMAT_SIZE]) + usize::from(self.bytes[FORMAT_GAP]);
        let is_last = self.position == 4 * usize::from(self.bytes[FORMAT_SECTORS]);
        self.wait_bytes(Phase::Format, if self.position.is_multiple_of(4) && !is_last { rest } else { 1 }, now);
    }

    /// What does not fit in a revolution is left off; a real one would write over the start of the track.
    fn formatted_track(&self) -> Track {
        let Some(density) = self.density else { return Track::default() };
        let filler = vec![self.bytes[FORMAT_FILLER]; size_of(self.bytes[FORMAT_SIZE])];
        let mut writer = TrackWriter::new(density);
        writer.index_field();
        for id in self.from_host.chunks_exact(4) {
            if writer.position() < density.bytes_per_track() as usize {
                writer.id_field([id[0], id[1], id[2], id[3]], true);
                writer.data_field(&filler, false, true);
                writer.gap(self.bytes[FORMAT_GAP].into());
            }
        }
        Track::from_cells(density, writer.cut_at_index())
    }
}
