//! ADFS_IDEUserOp and ADFS_PowerControl.

use syracuse_kernel::{Module, Os, Result};
use syracuse_machine::HardDiscGeometry;

use super::hard_disc::{self, NO_SUCH_SECTOR};
use super::{Adfs, ID, drives};
use crate::modules::filing::file_core::transfer::{CYCLES_PER_CALL, FIRST_HARD_DISC, bad_parameters};

const SECTOR_SIZE: u32 = 512;

// ATA's commands. The lowest bit of the first three only turns retries off.
const READ: u8 = 0x20;
const WRITE: u8 = 0x30;
const VERIFY: u8 = 0x40;
const IDENTIFY: u8 = 0xEC;
/// Recalibrate, seek, diagnose, set the shape, and those about power and features: none has anything to do.
const HARMLESS: [std::ops::RangeInclusive<u8>; 5] = [0x10..=0x1F, 0x70..=0x7F, 0x90..=0x91, 0xE0..=0xE6, 0xEF..=0xEF];

// Its status and error registers.
const READY: u8 = 0x50;
const FAILED: u8 = 0x01;
const ABORTED: u8 = 0x04;
const ID_NOT_FOUND: u8 = 0x10;
/// ADFS's error for a command that was aborted.
const REFUSED: u8 = 0x02;

pub fn power_control(os: &mut Os) -> Result {
    const READ_SPIN: u32 = 0;
    const SET_SPIN_DOWN: u32 = 1;
    const SPIN: u32 = 2;
    let drive =
        u8::try_from(os.reg(1)).ok().filter(|&drive| drives::is_ide(os, drive)).ok_or_else(|| ID.bad_drive())?;
    match os.reg(0) {
        READ_SPIN => os.set_reg(2, 0xFF),
        SET_SPIN_DOWN => {
            let time = os.reg(2) as u8;
            let before =
                std::mem::replace(&mut Adfs::of_mut(os).spin_down_times[usize::from(drive - FIRST_HARD_DISC)], time);
            os.set_reg(3, before.into());
        }
        SPIN => {}
        _ => return Err(bad_parameters(&ID)),
    }
    Ok(())
}

fn identity(geometry: HardDiscGeometry) -> Vec<u8> {
    const FIXED_DRIVE: u32 = 1 << 6;
    const HAS_BLOCK_ADDRESSES: u32 = 1 << 9;
    let blocks = (hard_disc::size(geometry) / u64::from(SECTOR_SIZE)) as u32;
    let mut data = vec![0; SECTOR_SIZE as usize];
    let HardDiscGeometry { cylinders, heads, sectors, .. } = geometry;
    let numbers = [
        (0, FIXED_DRIVE),
        (1, cylinders),
        (3, heads),
        (6, sectors),
        (49, HAS_BLOCK_ADDRESSES),
        (60, blocks),
        (61, blocks >> 16),
    ];
    for (word, number) in numbers {
        data[2 * word..][..2].copy_from_slice(&(number as u16).to_le_bytes());
    }
    // The serial number, the version and the model have each pair of letters the other way round.
    for (word, text) in
        [(10, format!("{:>20}", 1)), (23, format!("{:8}", 1.to_string())), (27, format!("{:40}", "Syracuse hard disc"))]
    {
        for (index, letter) in text.bytes().enumerate() {
            data[2 * word + (index ^ 1)] = letter;
        }
    }
    data
}

/// Where the sectors that a command's registers name start, and their size, if they are on the disc.
fn span(geometry: HardDiscGeometry, [_, count, sector, low, high, select, _]: [u8; 7]) -> Option<(u64, u32)> {
    const BY_BLOCK: u8 = 1 << 6;
    let (sector, cylinder, head) =
        (u64::from(sector), u64::from(u16::from_le_bytes([low, high])), u64::from(select & 0xF));
    let block = if select & BY_BLOCK == 0 {
        let index =
            sector.checked_sub(1).filter(|&index| index < geometry.sectors.into() && head < geometry.heads.into())?;
        (cylinder * u64::from(geometry.heads) + head) * u64::from(geometry.sectors) + index
    } else {
        head << 24 | cylinder << 8 | sector
    };
    let (start, size) = (block * u64::from(SECTOR_SIZE), (u32::from(count.wrapping_sub(1)) + 1) * SECTOR_SIZE);
    (start + u64::from(size) <= hard_disc::size(geometry)).then_some((start, size))
}

/// R2 points to the drive's seven registers, which come back as it leaves them.
pub fn user_op(os: &mut Os) -> Result {
    const RESET: u32 = 1;
    let [flags, _, block, buffer, length, ..] = os.frame.r;
    if !drives::is_ide(os, FIRST_HARD_DISC) {
        return Err(ID.bad_drive());
    }
    os.set_reg(0, 0);
    if flags & RESET != 0 {
        return Ok(());
    }
    let mut registers = [0; 7];
    os.read_into(block, &mut registers)?;
    let [.., select, command] = registers;
    let drive = FIRST_HARD_DISC + (select >> 4 & 1);
    let geometry = hard_disc::geometry(os, drive).ok_or_else(|| ID.bad_drive())?;
    let (mut error, mut moved) = (0, 0);
    match (command & !1, span(geometry, registers)) {
        _ if command == IDENTIFY => {
            moved = length.min(SECTOR_SIZE);
            os.write_bytes(buffer, &identity(geometry)[..moved as usize])?;
        }
        (READ | WRITE | VERIFY, None) => error = ID_NOT_FOUND,
        (READ, Some((start, size))) => {
            moved = length.min(size);
            let data = hard_disc::read(os, drive, start, moved)?;
            os.write_bytes(buffer, &data)?;
            registers[1] = 0;
        }
        (WRITE, Some((start, size))) => {
            moved = length.min(size);
            let mut data = os.read_bytes(buffer, moved)?;
            data.resize(moved.next_multiple_of(SECTOR_SIZE) as usize, 0);
            hard_disc::write(os, drive, start, &data)?;
            registers[1] = 0;
        }
        (VERIFY, Some(_)) => registers[1] = 0,
        _ if HARMLESS.iter().any(|commands| commands.contains(&command)) => {}
        _ => error = ABORTED,
    }
    registers[0] = error;
    registers[6] = if error == 0 { READY } else { READY | FAILED };
    let code = match error {
        ID_NOT_FOUND => NO_SUCH_SECTOR,
        ABORTED => REFUSED,
        _ => 0,
    };
    os.charge(CYCLES_PER_CALL + moved / 2);
    os.set_reg(0, code.into());
    os.set_reg(4, length - moved);
    os.write_bytes(block, &registers)
}
