//! Two IDE drives on one cable, as ATA-1 has them: programmed I/O, addressed by cylinder, head and sector or by block.
//!
//! Not modelled: rotation, the multiple, long and DMA transfers (they are refused), and spinning down.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::hard_disc::{Geometry, Platters, seek_time};

const SECTOR_SIZE: usize = 512;
/// About a megabyte a second, with the copying.
const SECTOR_TIME: Time = Time::from_micros(300);
const RESET_TIME: Time = Time::from_millis(2);

// Status.
const ERR: u8 = 1 << 0;
const DRQ: u8 = 1 << 3;
const DSC: u8 = 1 << 4;
const DRDY: u8 = 1 << 6;
const BSY: u8 = 1 << 7;
// Errors.
const ABRT: u8 = 1 << 2;
const IDNF: u8 = 1 << 4;
const UNC: u8 = 1 << 6;
/// What the error register holds after the self-test.
const PASSED: u8 = 1;
// Drive and head.
const DRV: u8 = 1 << 4;
const LBA: u8 = 1 << 6;
// Device control.
const NIEN: u8 = 1 << 1;
const SRST: u8 = 1 << 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    #[default]
    Idle,
    Resetting,
    /// Until the deadline.
    Working,
    ToHost,
    FromHost,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Drive {
    geometry: Geometry,
    /// As Initialize Drive Parameters last set them.
    heads: u32,
    sectors: u32,
    cylinder: u16,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ide {
    drives: [Option<Drive>; 2],
    error: u8,
    has_failed: bool,
    count: u8,
    sector: u8,
    cylinder: u16,
    drive_and_head: u8,
    command: u8,
    control: u8,
    interrupt: bool,
    phase: Phase,
    deadline: Time,
    #[serde(with = "serde_bytes")]
    buffer: Vec<u8>,
    position: usize,
    sectors_moved: u32,
}

impl Ide {
    pub fn new(discs: [Option<Geometry>; 2]) -> Self {
        let drive =
            |geometry: Geometry| Drive { geometry, heads: geometry.heads, sectors: geometry.sectors, cylinder: 0 };
        Self { drives: discs.map(|disc| disc.map(drive)), error: PASSED, count: 1, sector: 1, ..Self::default() }
    }

    pub fn reset(&mut self) {
        let discs = self.drives.map(|drive| drive.map(|drive| drive.geometry));
        *self = Self { sectors_moved: self.sectors_moved, ..Self::new(discs) };
    }

    pub fn interrupt(&self) -> bool {
        self.interrupt && self.control & NIEN == 0
    }

    pub fn is_busy(&self) -> bool {
        self.phase != Phase::Idle
    }

    pub fn sectors_moved(&self) -> u32 {
        self.sectors_moved
    }

    pub fn next_event(&self) -> Time {
        if matches!(self.phase, Phase::Working | Phase::Resetting) { self.deadline } else { Time::NEVER }
    }

    fn unit(&self) -> u8 {
        u8::from(self.drive_and_head & DRV != 0)
    }

    fn drive(&self) -> Option<Drive> {
        self.drives[usize::from(self.unit())]
    }

    /// The alternate status register, whose reading leaves the interrupt alone.
    pub fn status(&self) -> u8 {
        match self.phase {
            _ if self.drive().is_none() => 0,
            Phase::Resetting | Phase::Working => BSY | DRDY | DSC,
            Phase::ToHost | Phase::FromHost => DRDY | DSC | DRQ,
            Phase::Idle => DRDY | DSC | if self.has_failed { ERR } else { 0 },
        }
    }

    pub fn peek(&self, register: u8) -> u16 {
        match register & 7 {
            0 => match self.buffer.get(self.position..) {
                Some([low, high, ..]) if self.phase == Phase::ToHost => u16::from_le_bytes([*low, *high]),
                _ => 0xFFFF,
            },
            1 => self.error.into(),
            2 => self.count.into(),
            3 => self.sector.into(),
            4 => self.cylinder & 0xFF,
            5 => self.cylinder >> 8,
            6 => (self.drive_and_head | 0xA0).into(),
            _ => self.status().into(),
        }
    }

    pub fn read(&mut self, register: u8, now: Time) -> u16 {
        let value = self.peek(register);
        match register & 7 {
            0 if self.phase == Phase::ToHost => {
                self.position = self.position.saturating_add(2);
                if self.position >= SECTOR_SIZE {
                    self.phase = Phase::Idle;
                    if matches!(self.command, 0x20 | 0x21) && self.next_sector() {
                        self.work(now);
                    }
                }
            }
            7 => self.interrupt = false,
            _ => {}
        }
        value
    }

    pub fn write(&mut self, register: u8, value: u16, now: Time) {
        let byte = value as u8;
        match register & 7 {
            _ if matches!(self.phase, Phase::Resetting | Phase::Working) => {}
            0 if self.phase == Phase::FromHost => {
                self.buffer.extend(value.to_le_bytes());
                if self.buffer.len() >= SECTOR_SIZE {
                    self.work(now);
                }
            }
            0 | 1 => {}
            2 => self.count = byte,
            3 => self.sector = byte,
            4 => self.cylinder = self.cylinder & 0xFF00 | u16::from(byte),
            5 => self.cylinder = self.cylinder & 0x00FF | u16::from(byte) << 8,
            6 => self.drive_and_head = byte,
            _ if self.drive().is_none() => {}
            _ => {
                self.command = byte;
                self.error = 0;
                self.has_failed = false;
                self.interrupt = false;
                // The first sector to be written is asked for with no interrupt.
                if matches!(byte, 0x30 | 0x31 | 0x50 | 0xE8) { self.ask_for_sector() } else { self.work(now) }
            }
        }
    }

    /// The device control register.
    pub fn write_control(&mut self, value: u8, now: Time) {
        if (self.control | value) & SRST != 0 {
            // The translation outlasts a soft reset.
            *self = Self { drives: self.drives, sectors_moved: self.sectors_moved, ..Self::new([None; 2]) };
            self.phase = Phase::Resetting;
            self.deadline = if value & SRST != 0 { Time::NEVER } else { now + RESET_TIME };
        }
        self.control = value;
    }

    fn ask_for_sector(&mut self) {
        self.buffer.clear();
        self.phase = Phase::FromHost;
    }

    fn work(&mut self, now: Time) {
        self.phase = Phase::Working;
        self.deadline = now + SECTOR_TIME;
        let target = if self.command >> 4 == 1 { 0 } else { self.cylinder };
        if let (0x10..0x80, Some(drive)) = (self.command, &mut self.drives[usize::from(self.unit())]) {
            self.deadline += seek_time(std::mem::replace(&mut drive.cylinder, target), target);
        }
    }

    /// Does what was due at [`Self::next_event`].
    pub fn step(&mut self, platters: &mut dyn Platters, now: Time) {
        if std::mem::take(&mut self.phase) != Phase::Working {
            return;
        }
        if let Err(error) = self.execute(platters, now) {
            self.error = error;
            self.has_failed = true;
            self.phase = Phase::Idle;
        }
        self.interrupt = self.phase != Phase::Working;
    }

    fn execute(&mut self, platters: &mut dyn Platters, now: Time) -> Result<(), u8> {
        let (drive, unit) = (self.drive().ok_or(ABRT)?, self.unit());
        self.buffer.resize(SECTOR_SIZE, 0);
        self.position = 0;
        match self.command {
            // Read Sectors, Read Verify.
            0x20 | 0x21 | 0x40 | 0x41 => {
                platters.read(unit, self.offset(&drive)?, &mut self.buffer).then_some(()).ok_or(UNC)?;
                self.sectors_moved = self.sectors_moved.wrapping_add(1);
                if self.command < 0x40 {
                    self.phase = Phase::ToHost;
                } else if self.next_sector() {
                    self.work(now);
                }
            }
            // Write Sectors.
            0x30 | 0x31 => {
                platters.write(unit, self.offset(&drive)?, &self.buffer).then_some(()).ok_or(ABRT)?;
                self.sectors_moved = self.sectors_moved.wrapping_add(1);
                if self.next_sector() {
                    self.ask_for_sector();
                }
            }
            // Recalibrate, Format Track (which such drives only pretend to do), Seek, Write Buffer, Set Features,
            // and the standby and idle commands.
            0x10..=0x1F | 0x50 | 0x70..=0x7F | 0xE8 | 0xEF | 0x94..=0x97 | 0xE0..=0xE3 => {}
            // Execute Drive Diagnostic.
            0x90 => self.error = PASSED,
            // Initialize Drive Parameters.
            0x91 => {
                let (heads, sectors) = (u32::from(self.drive_and_head & 15) + 1, self.count.into());
                self.drives[usize::from(unit)] = Some(Drive { heads, sectors, ..drive });
            }
            // Check Power Mode: spinning.
            0x98 | 0xE5 => self.count = 0xFF,
            // Read Buffer.
            0xE4 => self.phase = Phase::ToHost,
            0xEC => {
                self.buffer = identify(&drive, unit);
                self.phase = Phase::ToHost;
            }
            _ => return Err(ABRT),
        }
        Ok(())
    }

    fn block_number(&self) -> u32 {
        u32::from(self.drive_and_head & 15) << 24 | u32::from(self.cylinder) << 8 | u32::from(self.sector)
    }

    fn offset(&self, drive: &Drive) -> Result<u64, u8> {
        let (head, sector) = (u32::from(self.drive_and_head & 15), u32::from(self.sector));
        let block = if self.drive_and_head & LBA != 0 {
            self.block_number().into()
        } else if head < drive.heads && (1..=drive.sectors).contains(&sector) {
            let track = u64::from(self.cylinder) * u64::from(drive.heads) + u64::from(head);
            track.saturating_mul(drive.sectors.into()).saturating_add((sector - 1).into())
        } else {
            return Err(IDNF);
        };
        if block < drive.geometry.size() / SECTOR_SIZE as u64 { Ok(block * SECTOR_SIZE as u64) } else { Err(IDNF) }
    }

    /// Counts a sector off and, if there are more, moves the registers on to the next.
    fn next_sector(&mut self) -> bool {
        self.count = self.count.wrapping_sub(1);
        let Some(drive) = self.drive().filter(|_| self.count != 0) else { return false };
        let mut head = self.drive_and_head & 15;
        if self.drive_and_head & LBA != 0 {
            let block = self.block_number() + 1;
            head = (block >> 24) as u8;
            self.cylinder = (block >> 8) as u16;
            self.sector = block as u8;
        } else if u32::from(self.sector) < drive.sectors {
            self.sector = self.sector.wrapping_add(1);
        } else if u32::from(head) + 1 < drive.heads {
            head += 1;
            self.sector = 1;
        } else {
            self.cylinder = self.cylinder.wrapping_add(1);
            head = 0;
            self.sector = 1;
        }
        self.drive_and_head = self.drive_and_head & 0xF0 | head & 15;
        true
    }
}

/// The answer to Identify Drive.
fn identify(drive: &Drive, unit: u8) -> Vec<u8> {
    let word = |value: u64| value.min(0xFFFF) as u16;
    let blocks = (drive.geometry.size() / SECTOR_SIZE as u64).min(0x0FFF_FFFF);
    let per_cylinder = u64::from(drive.heads) * u64::from(drive.sectors);
    let cylinders = word(blocks.checked_div(per_cylinder).unwrap_or(0));
    let addressable = u64::from(cylinders) * per_cylinder;
    let mut words = [0; SECTOR_SIZE / 2];
    words[0] = 1 << 6; // a fixed drive
    words[1] = word(drive.geometry.cylinders.into());
    words[3] = word(drive.geometry.heads.into());
    words[6] = word(drive.geometry.sectors.into());
    words[49] = 1 << 9; // block addresses work
    words[53..59].copy_from_slice(&[
        1,
        cylinders,
        word(drive.heads.into()),
        word(drive.sectors.into()),
        addressable as u16,
        (addressable >> 16) as u16,
    ]);
    words[60..62].copy_from_slice(&[blocks as u16, (blocks >> 16) as u16]);
    for (start, text) in [(10, format!("{:20}", unit + 1)), (23, format!("{:8}{:40}", "1", "Syracuse hard disc"))] {
        for (word, pair) in words[start..].iter_mut().zip(text.as_bytes().chunks_exact(2)) {
            *word = u16::from_be_bytes([pair[0], pair[1]]);
        }
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}
