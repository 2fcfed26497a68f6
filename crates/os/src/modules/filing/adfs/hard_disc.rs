//! The hard discs, whose sectors the host holds.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::VolumeResult;
use syracuse_kernel::{Continuation, Os, Result};
use syracuse_machine::{HardDiscGeometry, Host, Reply, Request};
use syracuse_media::volume::Storage;

use super::{ID, drives};
use crate::modules::filing::file_core::transfer::{DiscOp, FIRST_HARD_DISC, bad_parameters, disc_error, reason};
use crate::modules::filing::host_files::unexpected_reply;

/// The controller's error for a sector that is not there.
pub const NO_SUCH_SECTOR: u8 = 0x16;
/// The most that is moved before the machine has a turn.
const PIECE: u32 = 256 << 10;

pub fn geometry(os: &Os, drive: u8) -> Option<HardDiscGeometry> {
    *os.machine.config().hard_discs.get(usize::from(drive.checked_sub(FIRST_HARD_DISC)?))?
}

pub fn size(shape: HardDiscGeometry) -> u64 {
    [shape.cylinders, shape.heads, shape.sectors, shape.sector_size].map(u64::from).iter().product()
}

pub struct HardDisc<'a> {
    host: &'a mut dyn Host,
    index: u8,
    size: u64,
}

impl<'a> HardDisc<'a> {
    pub fn in_drive(os: &'a mut Os, drive: u8) -> Option<Self> {
        let size = size(geometry(os, drive)?);
        Some(Self { host: os.host, index: drive - FIRST_HARD_DISC, size })
    }
}

impl Storage for HardDisc<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> VolumeResult<()> {
        match self.host.call(Request::ReadHardDisc { drive: self.index, offset, length: buffer.len() as u32 })? {
            Reply::Data(data) if data.len() == buffer.len() => {
                buffer.copy_from_slice(&data);
                Ok(())
            }
            _ => Err(unexpected_reply()),
        }
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> VolumeResult<()> {
        self.host.call(Request::WriteHardDisc { drive: self.index, offset, data }).map(drop)
    }
}

/// Reads bytes that are known to lie on the disc.
pub fn read(os: &mut Os, drive: u8, offset: u64, length: u32) -> Result<Vec<u8>> {
    let mut data = vec![0; length as usize];
    let mut disc = HardDisc::in_drive(os, drive).ok_or_else(|| ID.bad_drive())?;
    disc.read_at(offset, &mut data).map(|()| data).map_err(|error| ID.volume_error(error))
}

pub fn write(os: &mut Os, drive: u8, offset: u64, data: &[u8]) -> Result {
    let mut disc = HardDisc::in_drive(os, drive).ok_or_else(|| ID.bad_drive())?;
    disc.write_at(offset, data).map_err(|error| ID.volume_error(error))
}

pub fn disc_op(os: &mut Os, operation: DiscOp) -> Result {
    let geometry = geometry(os, operation.drive).ok_or_else(|| ID.bad_drive())?;
    match operation.reason {
        reason::VERIFY | reason::READ | reason::WRITE => transfer(os, operation, geometry),
        reason::READ_TRACK if drives::is_ide(os, operation.drive) => Err(bad_parameters(&ID)),
        // An image has all of its sectors already, and no IDs to read.
        reason::READ_TRACK | reason::WRITE_TRACK | reason::SEEK | reason::RESTORE | reason::SPECIFY => Ok(()),
        _ => Err(bad_parameters(&ID)),
    }
}

fn transfer(os: &mut Os, operation: DiscOp, geometry: HardDiscGeometry) -> Result {
    let sector_size = geometry.sector_size.max(1);
    let offset = DiscOp::offset(os) - DiscOp::offset(os) % sector_size;
    let on_disc = size(geometry).saturating_sub(offset.into());
    let length = os.reg(4).min(on_disc.min(PIECE.into()) as u32);
    if os.reg(4) == 0 {
        return Ok(());
    } else if length == 0 || DiscOp::drive_in_r2(os) != operation.drive {
        return Err(disc_error(&ID, NO_SUCH_SECTOR, operation.drive, DiscOp::offset(os)));
    }
    if operation.reason == reason::WRITE {
        let mut data = operation.take(os, length)?;
        data.resize(length.next_multiple_of(sector_size) as usize, 0);
        write(os, operation.drive, offset.into(), &data)?;
    } else {
        let data = read(os, operation.drive, offset.into(), length)?;
        operation.give(os, &data)?;
    }
    DiscOp::advance(os, length);
    os.then(MoreSectors(operation));
    Ok(())
}

/// The rest of a transfer. The registers say how far it has come.
#[derive(Clone, Serialize, Deserialize)]
pub struct MoreSectors(DiscOp);

impl Continuation for MoreSectors {
    const NAME: &str = "hard disc sectors";

    fn resume(self, os: &mut Os) -> Result {
        disc_op(os, self.0)
    }
}
