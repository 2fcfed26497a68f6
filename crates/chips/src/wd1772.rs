//! Western Digital's WD1772 floppy disc controller, at 8 MHz.
//!
//! Its four registers are command and status, track, sector and data; DRQ and INTRQ are its outputs. All four types
//! of command are modelled.
//!
//! Not modelled: write precompensation, the delays before status is valid, and a write that is cut short, which here
//! leaves the sector or track as it was.

use serde::{Deserialize, Serialize};
use syracuse_media::floppy::{Density, Sector, Track, TrackWriter};

use crate::Time;
use crate::floppy_drive::{Drives, HeadPosition, Passing, REVOLUTION};

const BUSY: u8 = 1 << 0;
const DATA_REQUEST: u8 = 1 << 1;
const LOST_DATA: u8 = 1 << 2;
const CRC_ERROR: u8 = 1 << 3;
const NOT_FOUND: u8 = 1 << 4;
const DELETED_DATA: u8 = 1 << 5;
const WRITE_PROTECT: u8 = 1 << 6;
const MOTOR_ON: u8 = 1 << 7;
// After a type I command, these stand in for three of the above.
const INDEX: u8 = 1 << 1;
const TRACK_0: u8 = 1 << 2;
const SPUN_UP: u8 = 1 << 5;

// Flags in a command.
const WRITE_DELETED: u8 = 1 << 0;
/// V in a type I command, E in the others: either way the head is given time to settle.
const VERIFY_OR_SETTLE: u8 = 1 << 2;
const NO_SPIN_UP: u8 = 1 << 3;
const UPDATE_TRACK: u8 = 1 << 4;
const MULTIPLE: u8 = 1 << 4;
const INTERRUPT_ON_INDEX: u8 = 1 << 2;
const INTERRUPT_NOW: u8 = 1 << 3;

const STEP_MILLIS: [u64; 4] = [6, 12, 2, 3];
const SETTLE: Time = Time::from_millis(15);
/// A guess at how long the microcode takes to get going.
const COMMAND_DELAY: Time = Time::from_micros(32);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Restore,
    Seek,
    Step,
    ReadSector,
    WriteSector,
    ReadAddress,
    ForceInterrupt,
    ReadTrack,
    WriteTrack,
}

impl Command {
    fn of(byte: u8) -> Self {
        match byte >> 4 {
            0 => Self::Restore,
            1 => Self::Seek,
            2..=7 => Self::Step,
            8 | 9 => Self::ReadSector,
            10 | 11 => Self::WriteSector,
            12 => Self::ReadAddress,
            13 => Self::ForceInterrupt,
            14 => Self::ReadTrack,
            _ => Self::WriteTrack,
        }
    }

    fn is_type_1(self) -> bool {
        matches!(self, Self::Restore | Self::Seek | Self::Step)
    }
}

/// What happens at the deadline.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    InterruptOnIndex,
    SpinUp {
        pulses: u8,
    },
    Start,
    Seek,
    Stepped,
    Settled,
    Search(Passing),
    /// The next byte of the buffer arrives; after the last, these status bits are set.
    Read {
        status: u8,
    },
    EndOfField {
        status: u8,
    },
    AskForFirstByte(Sector),
    OpenWriteGate(Sector),
    WriteSector(Sector),
    CloseWriteGate(Sector),
    CheckFirstTrackByte,
    TrackStart,
    WriteTrack {
        written: u32,
    },
    End,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wd1772 {
    command: u8,
    status: u8,
    track: u8,
    sector: u8,
    data: u8,
    shows_type_1_status: bool,
    interrupt: bool,
    /// Set by an immediate Force Interrupt, which only another Force Interrupt undoes.
    interrupt_is_held: bool,
    single_density: bool,
    inwards: bool,
    motor_until: Time,
    phase: Phase,
    deadline: Time,
    byte_time: Time,
    index_pulses: u8,
    place: HeadPosition,
    #[serde(with = "serde_bytes")]
    buffer: Vec<u8>,
    position: usize,
}

impl Wd1772 {
    /// The MR pin.
    pub fn reset(&mut self) {
        let (track, data, single_density) = (self.track, self.data, self.single_density);
        *self = Self { track, data, single_density, sector: 1, shows_type_1_status: true, ..Self::default() };
    }

    /// The DDEN pin.
    pub fn set_single_density(&mut self, single: bool) {
        self.single_density = single;
    }

    pub fn data_request(&self) -> bool {
        self.status & DATA_REQUEST != 0
    }

    pub fn interrupt(&self) -> bool {
        self.interrupt || self.interrupt_is_held
    }

    pub fn is_busy(&self) -> bool {
        self.status & BUSY != 0
    }

    pub fn next_event(&self) -> Time {
        if matches!(self.phase, Phase::Idle) { Time::NEVER } else { self.deadline }
    }

    pub fn peek(&self, register: u8, drives: &Drives, now: Time) -> u8 {
        let flag = |set: bool, bit: u8| if set { bit } else { 0 };
        let motor = flag(self.is_busy() || now < self.motor_until, MOTOR_ON);
        match register & 3 {
            0 if self.shows_type_1_status => {
                self.status & (BUSY | CRC_ERROR | NOT_FOUND)
                    | flag(drives.is_at_index(now), INDEX)
                    | flag(drives.is_at_track_0(), TRACK_0)
                    | flag(motor != 0 && !matches!(self.phase, Phase::SpinUp { .. }), SPUN_UP)
                    | flag(drives.is_write_protected(), WRITE_PROTECT)
                    | motor
            }
            0 => self.status | motor,
            1 => self.track,
            2 => self.sector,
            _ => self.data,
        }
    }

    pub fn read(&mut self, register: u8, drives: &Drives, now: Time) -> u8 {
        let value = self.peek(register, drives, now);
        match register & 3 {
            0 => self.interrupt = false,
            3 => self.status &= !DATA_REQUEST,
            _ => {}
        }
        value
    }

    pub fn write(&mut self, register: u8, value: u8, drives: &Drives, now: Time) {
        match register & 3 {
            0 if Command::of(value) == Command::ForceInterrupt => self.force_interrupt(value, drives, now),
            0 if !self.is_busy() => self.start(value, drives, now),
            0 => {}
            1 => self.track = value,
            2 => self.sector = value,
            _ => {
                self.data = value;
                self.status &= !DATA_REQUEST;
            }
        }
    }

    /// To be called when another drive, side, disc or density comes under the head, or a motor is switched.
    pub fn drives_changed(&mut self, drives: &Drives, now: Time) {
        match self.phase {
            Phase::Search(_) => self.search(drives, now),
            Phase::SpinUp { .. } | Phase::InterruptOnIndex | Phase::TrackStart => {
                self.deadline = drives.next_index(now)
            }
            _ => {}
        }
    }

    /// Does the one thing that was due at [`Self::next_event`], as of `now`.
    pub fn step(&mut self, drives: &mut Drives, now: Time) {
        let command = Command::of(self.command);
        match self.phase {
            Phase::Idle => {}
            Phase::InterruptOnIndex => {
                self.interrupt = true;
                self.deadline = drives.next_index(now);
            }
            Phase::SpinUp { pulses: pulses @ 0..5 } => {
                self.wait(Phase::SpinUp { pulses: pulses + 1 }, drives.next_index(now));
            }
            Phase::SpinUp { .. } | Phase::Start => self.begin(command, drives, now),
            Phase::Seek if self.track == self.data => self.end_of_seek(now),
            Phase::Seek => {
                self.inwards = self.data > self.track;
                self.step_head(true, Phase::Seek, drives, now);
            }
            Phase::Stepped => self.end_of_seek(now),
            Phase::Settled => self.settled(command, drives, now),
            Phase::Search(Passing::Index) if self.index_pulses >= 4 => self.end(NOT_FOUND, now),
            Phase::Search(Passing::Index) => {
                if command == Command::WriteSector {
                    drives.supply_sector(self.density(), |id| id[0] == self.track && id[2] == self.sector);
                }
                self.index_pulses += 1;
                self.search(drives, now);
            }
            Phase::Search(Passing::Id(sector)) => self.found_id(command, sector, drives, now),
            Phase::Read { status } => self.read_byte(command, status, now),
            Phase::EndOfField { status } => self.end_of_field(command, status, drives, now),
            Phase::AskForFirstByte(sector) => {
                self.status |= DATA_REQUEST;
                self.wait_bytes(Phase::OpenWriteGate(sector), 9, now);
            }
            Phase::OpenWriteGate(_) | Phase::CheckFirstTrackByte if self.data_request() => {
                self.status &= !DATA_REQUEST;
                self.end(LOST_DATA, now);
            }
            // The rest of the gap, the zeros and the address mark.
            Phase::OpenWriteGate(sector) => {
                self.wait_bytes(Phase::WriteSector(sector), if self.single_density { 7 } else { 27 }, now);
            }
            Phase::WriteSector(sector) => {
                self.take_byte();
                if self.buffer.len() < sector_length(&sector) {
                    self.status |= DATA_REQUEST;
                    self.wait_bytes(self.phase, 1, now);
                } else {
                    self.status &= !DATA_REQUEST;
                    self.wait_bytes(Phase::CloseWriteGate(sector), 4, now);
                }
            }
            Phase::CloseWriteGate(sector) => {
                drives.write_sector(self.place, &sector, &self.buffer, self.command & WRITE_DELETED != 0);
                self.end_of_field(command, 0, drives, now);
            }
            Phase::CheckFirstTrackByte => self.wait(Phase::TrackStart, drives.next_index(now)),
            Phase::TrackStart => self.start_track(command, drives, now),
            Phase::WriteTrack { written } => self.write_track_byte(written, drives, now),
            Phase::End => self.end(0, now),
        }
    }

    fn density(&self) -> Density {
        if self.single_density { Density::Single } else { Density::Double }
    }

    fn wait(&mut self, phase: Phase, until: Time) {
        self.phase = phase;
        self.deadline = until;
    }

    fn wait_bytes(&mut self, phase: Phase, count: u64, now: Time) {
        self.wait(phase, now + self.byte_time.max(Time::from_micros(1)) * count);
    }

    fn stop(&mut self, now: Time) {
        self.status &= !BUSY;
        self.phase = Phase::Idle;
        self.motor_until = now + REVOLUTION * 9;
        self.buffer.clear();
    }

    fn end(&mut self, status: u8, now: Time) {
        self.stop(now);
        self.status |= status;
        self.interrupt = true;
    }

    fn force_interrupt(&mut self, command: u8, drives: &Drives, now: Time) {
        if self.is_busy() {
            self.stop(now);
        } else {
            self.status = 0;
            self.shows_type_1_status = true;
        }
        self.status &= !DATA_REQUEST;
        self.interrupt = false;
        self.interrupt_is_held = command & INTERRUPT_NOW != 0;
        let phase = if command & INTERRUPT_ON_INDEX != 0 { Phase::InterruptOnIndex } else { Phase::Idle };
        self.wait(phase, drives.next_index(now));
    }

    fn start(&mut self, command: u8, drives: &Drives, now: Time) {
        self.command = command;
        self.status = BUSY;
        self.interrupt = false;
        self.shows_type_1_status = Command::of(command).is_type_1();
        if command & NO_SPIN_UP == 0 && now >= self.motor_until {
            self.wait(Phase::SpinUp { pulses: 0 }, drives.next_index(now));
        } else {
            self.wait(Phase::Start, now + COMMAND_DELAY);
        }
    }

    fn begin(&mut self, command: Command, drives: &mut Drives, now: Time) {
        match command {
            Command::Restore => {
                self.track = 0xFF;
                self.data = 0;
                self.wait(Phase::Seek, now);
            }
            Command::Seek => self.wait(Phase::Seek, now),
            Command::Step => {
                if self.command & 0x40 != 0 {
                    self.inwards = self.command & 0x20 == 0;
                }
                self.step_head(self.command & UPDATE_TRACK != 0, Phase::Stepped, drives, now);
            }
            _ => self.wait(Phase::Settled, if self.command & VERIFY_OR_SETTLE != 0 { now + SETTLE } else { now }),
        }
    }

    fn step_head(&mut self, update_track: bool, next: Phase, drives: &mut Drives, now: Time) {
        if update_track {
            self.track = self.track.wrapping_add_signed(if self.inwards { 1 } else { -1 });
        }
        if !self.inwards && drives.is_at_track_0() {
            self.track = 0;
            return self.end_of_seek(now);
        }
        drives.step(self.inwards);
        self.wait(next, now + Time::from_millis(STEP_MILLIS[usize::from(self.command & 3)]));
    }

    fn end_of_seek(&mut self, now: Time) {
        if self.command & VERIFY_OR_SETTLE != 0 { self.wait(Phase::Settled, now + SETTLE) } else { self.end(0, now) }
    }

    fn settled(&mut self, command: Command, drives: &Drives, now: Time) {
        self.index_pulses = 0;
        self.byte_time = Time(REVOLUTION.0 / u64::from(self.density().bytes_per_track()));
        match command {
            Command::WriteSector | Command::WriteTrack if drives.is_write_protected() => self.end(WRITE_PROTECT, now),
            Command::WriteTrack => {
                self.status |= DATA_REQUEST;
                self.wait_bytes(Phase::CheckFirstTrackByte, 3, now);
            }
            Command::ReadTrack => self.wait(Phase::TrackStart, drives.next_index(now)),
            _ => self.search(drives, now),
        }
    }

    fn search(&mut self, drives: &Drives, now: Time) {
        let (time, passing) = drives.next_passing(Some(self.density()), now);
        self.wait(Phase::Search(passing), time);
    }

    fn found_id(&mut self, command: Command, sector: Sector, drives: &mut Drives, now: Time) {
        self.byte_time = drives.byte_time(sector.density);
        if command == Command::ReadAddress {
            self.sector = sector.id[0];
            return self.start_reading(sector.id.to_vec(), if sector.id_is_good { 0 } else { CRC_ERROR }, now);
        }
        // The WD1772 pays no attention to the side in an ID.
        if sector.id[0] != self.track || !command.is_type_1() && sector.id[2] != self.sector {
            return self.search(drives, now);
        }
        if !sector.id_is_good {
            self.status |= CRC_ERROR;
            return self.search(drives, now);
        }
        self.status &= !CRC_ERROR;
        match command {
            Command::ReadSector => {
                let noise = drives.noise();
                let data = drives.track().and_then(|track| track.read_sector(&sector, sector_length(&sector), noise));
                let Some((data, field)) = data.zip(sector.data) else { return self.search(drives, now) };
                self.status = self.status & !DELETED_DATA | if field.is_deleted() { DELETED_DATA } else { 0 };
                let start = now + drives.time_of_cells(sector.density, field.distance);
                self.start_reading(data.bytes, if data.is_good { 0 } else { CRC_ERROR }, start);
            }
            Command::WriteSector => {
                self.place = drives.place();
                self.buffer.clear();
                self.wait_bytes(Phase::AskForFirstByte(sector), 6 + 2, now);
            }
            _ => self.wait_bytes(Phase::End, 6, now),
        }
    }

    fn start_reading(&mut self, bytes: Vec<u8>, status: u8, start: Time) {
        self.buffer = bytes;
        self.position = 0;
        self.wait_bytes(Phase::Read { status }, 1, start);
    }

    fn read_byte(&mut self, command: Command, status: u8, now: Time) {
        let Some(&byte) = self.buffer.get(self.position) else { return self.end(status, now) };
        self.status |= if self.data_request() { LOST_DATA } else { DATA_REQUEST };
        self.data = byte;
        self.position += 1;
        if self.position < self.buffer.len() {
            self.wait_bytes(self.phase, 1, now);
        } else {
            self.wait_bytes(Phase::EndOfField { status }, if command == Command::ReadSector { 2 } else { 1 }, now);
        }
    }

    fn end_of_field(&mut self, command: Command, status: u8, drives: &Drives, now: Time) {
        if status == 0 && matches!(command, Command::ReadSector | Command::WriteSector) && self.command & MULTIPLE != 0
        {
            self.sector = self.sector.wrapping_add(1);
            self.index_pulses = 0;
            self.search(drives, now);
        } else {
            self.end(status, now);
        }
    }

    /// Moves the data register to the buffer; a byte that came too late is written as zero.
    fn take_byte(&mut self) {
        if self.data_request() {
            self.status |= LOST_DATA;
        }
        self.buffer.push(if self.data_request() { 0 } else { self.data });
    }

    fn start_track(&mut self, command: Command, drives: &mut Drives, now: Time) {
        if command == Command::WriteTrack {
            self.place = drives.place();
            self.buffer.clear();
            return self.wait(Phase::WriteTrack { written: 0 }, now);
        }
        let (density, noise) = (self.density(), drives.noise());
        let bytes = drives.track().unwrap_or(&Track::default()).read_track(density, noise);
        self.byte_time = Time(REVOLUTION.0 / (bytes.len() as u64 + 1));
        self.start_reading(bytes, 0, now);
    }

    fn write_track_byte(&mut self, written: u32, drives: &mut Drives, now: Time) {
        if written >= self.density().bytes_per_track() {
            drives.write_track(self.place, encode_track(&self.buffer, self.density()));
            self.status &= !DATA_REQUEST;
            return self.end(0, now);
        }
        self.take_byte();
        self.status |= DATA_REQUEST;
        let is_crc = self.buffer.iter().rev().take_while(|&&byte| byte == WRITE_CRC).count() % 2 == 1;
        let length = if is_crc { 2 } else { 1 };
        self.wait_bytes(Phase::WriteTrack { written: written + length }, length.into(), now);
    }
}

const WRITE_CRC: u8 = 0xF7;

fn sector_length(sector: &Sector) -> usize {
    128 << (sector.id[3] & 3)
}

/// Write Track's bytes from &F5 up stand for marks and CRCs, except straight after a CRC.
fn encode_track(bytes: &[u8], density: Density) -> Track {
    let mut writer = TrackWriter::new(density);
    let mut after_crc = false;
    for &byte in bytes {
        match (byte, density.is_fm()) {
            _ if after_crc => writer.bytes(&[byte]),
            (WRITE_CRC, _) => writer.crc(true),
            (0xF5, false) => writer.sync(0xA1),
            (0xF6, false) => writer.sync(0xC2),
            (0xF8..=0xFC | 0xFE, true) => writer.sync(byte),
            _ => writer.bytes(&[byte]),
        }
        after_crc = byte == WRITE_CRC && !after_crc;
    }
    Track::from_cells(density, writer.finish())
}
