//! ADFS_DiscOp on a floppy: finding sectors by their IDs, and reading, writing and verifying them.

use syracuse_kernel::{Error, Module, Os, Result};
use syracuse_media::floppy::{Density, Floppy, MAX_CYLINDERS, Sector};
use syracuse_media::volume::VolumeError;
use syracuse_riscos::error;

use super::controller::{Controller, Fault};
use super::{Adfs, ID, drives, tracks};
use crate::modules::filing::file_core::transfer::{DiscOp, Shape, bad_parameters, disc_error, reason};

/// What is being done, and to which track.
#[derive(Clone, Copy)]
pub struct Access {
    pub operation: DiscOp,
    pub controller: Controller,
    pub shape: Shape,
    pub density: Density,
    /// What its IDs should say.
    pub cylinder: u8,
    /// Where the head really is.
    pub position: u8,
    pub head: u8,
}

pub fn disc<'a>(os: &'a mut Os, drive: u8) -> Result<&'a mut Floppy> {
    os.machine.board_mut().floppy_mut(drive).ok_or_else(|| ID.volume_error(VolumeError::NoDisc))
}

pub fn writable_disc<'a>(os: &'a mut Os, drive: u8) -> Result<&'a mut Floppy> {
    let disc = disc(os, drive)?;
    if disc.is_write_protected() { Err(ID.volume_error(VolumeError::ReadOnly)) } else { Ok(disc) }
}

/// A different number for every read.
pub fn noise(os: &mut Os) -> u32 {
    let adfs = Adfs::of_mut(os);
    adfs.noise = adfs.noise.wrapping_add(1).max(1);
    adfs.noise
}

pub fn disc_op(os: &mut Os, operation: DiscOp) -> Result {
    let controller = Controller::fitted(os);
    let shape = if operation.record == 0 {
        drives::shape(os, operation.drive)?
    } else {
        let mut record = [0; Shape::RECORD_SIZE];
        os.read_into(operation.record, &mut record)?;
        Shape::of_record(&record)
    };
    match (operation.reason, controller) {
        (reason::VERIFY | reason::READ | reason::WRITE, _) => transfer(os, operation, shape),
        (reason::READ_TRACK, _) => Access::at_r2(os, operation, shape).and_then(|access| tracks::read(os, access)),
        (reason::WRITE_TRACK, _) => Access::at_r2(os, operation, shape).and_then(|access| tracks::write(os, access)),
        // Every transfer seeks to its own track, so it does not matter where the head is left.
        (reason::SEEK | reason::RESTORE, _) => Ok(()),
        (reason::SPECIFY, Controller::Wd1772) => Err(bad_parameters(&ID)),
        (reason::STEP_IN | reason::STEP_OUT.., Controller::Wd1772) => Ok(()),
        _ => Err(ID.error(error::BAD_COMMAND, "Bad command")),
    }
}

/// Works through R4 bytes from the address in R2, which stops at any sector that fails.
fn transfer(os: &mut Os, operation: DiscOp, shape: Shape) -> Result {
    if operation.has_own_defects && operation.record != 0 {
        check_defect_list(os, operation.record)?;
    }
    if !DiscOp::offset(os).is_multiple_of(shape.sector_size()) {
        return Err(bad_parameters(&ID));
    }
    while os.reg(4) > 0 {
        let access = Access::at_r2(os, operation, shape)?;
        // A sector of the wrong size moves the address by its own, so the next number is not always the address's.
        for index in DiscOp::offset(os) / shape.sector_size() % u32::from(shape.sectors)..shape.sectors.into() {
            let number = shape.first_sector().wrapping_add(index as u8);
            if os.reg(4) == 0 {
                break;
            } else if operation.reason == reason::WRITE {
                access.write_sector(os, number)?;
            } else {
                access.read_sector(os, number)?;
            }
        }
    }
    Ok(())
}

/// A floppy's defects are in its map, so a list that comes with a disc record can only be an empty one.
fn check_defect_list(os: &Os, record: u32) -> Result {
    const BAD_DEFECT_LIST: u32 = 0xAB;
    const AFTER_RECORD: u32 = 64;
    let is_empty = os.read_word(record + AFTER_RECORD)? >= 0x2000_0000;
    if is_empty { Ok(()) } else { Err(ID.error(BAD_DEFECT_LIST, "Bad defect list")) }
}

impl Access {
    fn at_r2(os: &mut Os, operation: DiscOp, shape: Shape) -> Result<Self> {
        let controller = Controller::fitted(os);
        disc(os, operation.drive)?;
        let density = controller.density(shape.density);
        let is_possible = shape.sectors > 0 && (7..=14).contains(&shape.log2_sector_size);
        let density = density.filter(|_| is_possible).ok_or_else(|| bad_parameters(&ID))?;

        let track = DiscOp::offset(os) / shape.sector_size() / u32::from(shape.sectors);
        let steps = if shape.low_sector & Shape::DOUBLE_STEP == 0 { 1 } else { 2 };
        let on_a_side = 80 / steps;
        let (cylinder, head) = match shape.heads {
            2.. if shape.low_sector & Shape::SIDES_IN_TURN == 0 => (track / 2, track % 2),
            _ if track < on_a_side => (track, 0),
            _ => (track - on_a_side, 1),
        };
        let position = (cylinder * steps).min(u32::from(MAX_CYLINDERS) - 1) as u8;
        Ok(Self {
            operation,
            controller,
            shape,
            density,
            cylinder: cylinder.min(0xFF) as u8,
            position,
            head: head as u8,
        })
    }

    pub fn error(&self, os: &Os, fault: Fault) -> Error {
        disc_error(&ID, self.controller.code(fault), self.operation.drive, DiscOp::offset(os))
    }

    /// The track's IDs, from the index.
    pub fn ids<'a>(&self, os: &'a Os) -> &'a [Sector] {
        let track =
            os.machine.board().floppy(self.operation.drive).and_then(|disc| disc.track(self.position, self.head));
        track.map_or(&[], |track| track.sectors(self.density))
    }

    fn wanted_id(&self, number: u8) -> [u8; 4] {
        [self.cylinder, self.head, number, self.shape.log2_sector_size - 7]
    }

    /// The next sector with this number to come round. A key may have several.
    fn find(&self, os: &mut Os, number: u8, needs_data: bool) -> Result<Sector> {
        let ids = self.ids(os);
        let (passed, coming) = ids.split_at(ids.partition_point(|sector| sector.position <= Adfs::of(os).angle));
        let is_wanted =
            |sector: &&Sector| self.controller.accepts(std::array::from_fn(|n| sector.id[n]), self.wanted_id(number));
        let candidates = coming.iter().chain(passed).filter(is_wanted);
        let fault = match candidates.clone().next() {
            None if ids.is_empty() => Fault::NoMark,
            None => Fault::NotFound,
            Some(sector) if sector.id_is_good => Fault::NoMark,
            Some(_) => Fault::BadId,
        };
        let found = candidates.copied().find(|sector| sector.id_is_good && (sector.data.is_some() || !needs_data));
        let sector = found.ok_or_else(|| self.error(os, fault))?;
        Adfs::of_mut(os).angle = sector.position;
        Ok(sector)
    }

    /// Deleted data reads as any other.
    fn read_sector(&self, os: &mut Os, number: u8) -> Result {
        let sector = self.find(os, number, true)?;
        let noise = noise(os);
        let track = disc(os, self.operation.drive)?.track(self.position, self.head);
        let data = track.and_then(|track| track.read_sector(&sector, self.controller.size_of(&sector), noise));
        let mut data = data.ok_or_else(|| self.error(os, Fault::NoMark))?;
        data.bytes.truncate(os.reg(4) as usize);
        if !data.is_good {
            self.operation.give_spoilt(os, &data.bytes)?;
            return Err(self.error(os, Fault::BadData));
        }
        self.operation.give(os, &data.bytes)?;
        DiscOp::advance(os, data.bytes.len() as u32);
        Ok(())
    }

    /// What is left of the last sector is filled with zeros.
    fn write_sector(&self, os: &mut Os, number: u8) -> Result {
        let is_wanted = |id| self.controller.accepts(id, self.wanted_id(number));
        writable_disc(os, self.operation.drive)?.supply_sector(self.position, self.head, self.density, is_wanted);
        let sector = self.find(os, number, false)?;
        let size = self.controller.size_of(&sector);
        let length = os.reg(4).min(size as u32);
        let mut data = self.operation.take(os, length)?;
        data.resize(size, 0);
        disc(os, self.operation.drive)?.write_sector(self.position, self.head, &sector, &data, false);
        DiscOp::advance(os, length);
        Ok(())
    }
}
