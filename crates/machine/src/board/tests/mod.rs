//! Each chip's behaviour, through the addresses and interrupt lines that the board gives it.

mod fdc765;
mod glue;
mod hard_discs;
mod hostile;
mod ports;
mod wd1772;

use syracuse_media::floppy::{Density, Floppy, Format, Track, TrackWriter};
use syracuse_media::volume::VolumeError;

use super::{Board, Lines};
use crate::{Config, HardDiscGeometry, Host, Model, Notice, Reply, Request, Time};

/// One hard disc's contents.
#[derive(Clone, Default)]
struct Image {
    bytes: Vec<u8>,
    read_only: bool,
}

impl Host for Image {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        match request {
            Request::ReadHardDisc { drive: 0, offset, length } => {
                let bytes = self.bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
                Ok(Reply::Data(bytes.ok_or(VolumeError::NotFound)?.to_vec()))
            }
            Request::WriteHardDisc { drive: 0, offset, data } if !self.read_only => {
                let bytes = self.bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..data.len()));
                bytes.ok_or(VolumeError::DiscFull)?.copy_from_slice(data);
                Ok(Reply::Done)
            }
            _ => Err(VolumeError::ReadOnly),
        }
    }
}

#[derive(Clone)]
struct Rig {
    board: Board,
    now: Time,
    image: Image,
    /// Makes every wait begin by saving the board and carrying on from the copy.
    saves_often: bool,
}

impl Rig {
    fn new(model: Model) -> Self {
        Self::with(&Config::new(model))
    }

    fn with(config: &Config) -> Self {
        Self { board: Board::new(config), now: Time::ZERO, image: Image::default(), saves_often: false }
    }

    /// Ten cylinders, two heads and four sectors.
    fn with_hard_disc(model: Model, sector_size: u32) -> Self {
        let mut config = Config::new(model);
        config.hard_discs[0] = Some(HardDiscGeometry { cylinders: 10, heads: 2, sectors: 4, sector_size });
        Self { image: Image { bytes: pattern(80 * sector_size as usize), read_only: false }, ..Self::with(&config) }
    }

    fn read_word(&mut self, address: u32) -> u16 {
        let peeked = self.board.peek(address, self.now);
        let value = self.board.read(address, self.now);
        assert_eq!(peeked, value, "&{address:X}");
        value.unwrap_or(0xFFFF)
    }

    fn read(&mut self, address: u32) -> u8 {
        self.read_word(address) as u8
    }

    fn write(&mut self, address: u32, value: impl Into<u16>) {
        self.board.write(address, value.into(), self.now);
    }

    fn insert(&mut self, drive: u8, disc: Floppy) {
        self.board.change_disc(drive, Some(disc), self.now);
    }

    fn run(&mut self, span: Time) {
        self.now += span;
        self.board.advance(self.now, &mut self.image);
    }

    /// Runs from event to event until the lines are as wanted, and says how many microseconds that took.
    fn wait(&mut self, is_done: impl Fn(Lines) -> bool) -> u64 {
        if self.saves_often {
            self.board = ciborium::from_reader(&self.saved()[..]).unwrap();
        }
        let start = self.now;
        while !is_done(self.board.lines()) {
            assert!(self.board.next_event() < start + Time::from_secs(10), "the board has stopped");
            self.run(self.board.next_event() - self.now);
        }
        (self.now - start).as_micros()
    }

    fn saved(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(&self.board, &mut bytes).unwrap();
        bytes
    }

    fn notices(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        self.board.take_notices(&mut notices);
        notices
    }
}

/// The address of one of the 82C711's ports.
const fn pc(port: u32) -> u32 {
    0x301_0000 + 4 * port
}

/// Bytes that differ from sector to sector.
fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|at| (at ^ (at >> 8).wrapping_mul(37)) as u8).collect()
}

fn ordinary_disc(format: Format) -> Floppy {
    Floppy::from_sectors(format, &pattern(format.size()))
}

/// From an image of 800K that stops after the lower side of cylinder 40.
fn disc_without_its_last_tracks() -> Floppy {
    let mut image = pattern(81 * 5120);
    image[4..8].copy_from_slice(&[10, 5, 2, 2]);
    Floppy::from_image(&image).unwrap()
}

/// One track of 256-byte sectors: 1 is sound, 2 deleted, 3 has a bad data CRC, 4 a bad ID CRC, 5 no data, 6 weak bits,
/// 7 claims to be on cylinder 9, and 8 has 128 bytes.
fn protected_disc() -> Floppy {
    let mut writer = TrackWriter::new(Density::Double);
    writer.index_field();
    for sector in 1..=8 {
        writer.id_field([if sector == 7 { 9 } else { 0 }, 0, sector, u8::from(sector != 8)], sector != 4);
        match sector {
            5 => writer.gap(100),
            6 => {
                writer.mark(0xFB);
                writer.weak_bytes(&[0; 256]);
                writer.crc(true);
            }
            8 => writer.data_field(&[8; 128], false, true),
            _ => writer.data_field(&[sector; 256], sector == 2, sector != 3),
        }
        writer.gap(50);
    }
    let mut disc = Floppy::default();
    disc.set_track(0, 0, Track::from_cells(Density::Double, writer.finish()));
    disc
}
