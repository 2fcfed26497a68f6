//! What there is to know about a drive: its controller, its disc's shape, and whether that has been changed.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Module, Os, Result, files};
use syracuse_machine::HardDiscKind;
use syracuse_media::floppy::{Density, Floppy, Format};

use super::controller::Controller;
use super::{Adfs, ID, floppy, hard_disc};
use crate::modules::filing::file_core::transfer::{
    DRIVES, FIRST_HARD_DISC, OFFSET_BITS, Shape, bad_parameters, misc, reason,
};

/// What a floppy drive was last seen to hold, and how often that has changed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Poll {
    tag: Option<u32>,
    sequence: u32,
}

/// ADFS_Drives.
pub fn count(os: &mut Os) {
    let floppies = if Controller::fitted(os) == Controller::Wd1772 { FIRST_HARD_DISC } else { 2 };
    let hard_discs = os.machine.config().hard_discs.iter().flatten().count() as u32;
    let drive = files::default_drive(os, &ID);
    os.set_regs(&[drive.into(), floppies.into(), hard_discs]);
}

pub fn retries(os: &mut Os) {
    let [mask, bits, ..] = os.frame.r;
    let old = Adfs::of(os).retries;
    let new = old & !mask | bits & mask;
    Adfs::of_mut(os).retries = new;
    os.set_regs(&[mask, bits & mask, old, new]);
}

pub fn is_ide(os: &Os, drive: u8) -> bool {
    os.machine.config().model.spec().hard_disc == Some(HardDiscKind::Ide) && hard_disc::geometry(os, drive).is_some()
}

fn drive_in(register: u32) -> Result<u8> {
    u8::try_from(register).ok().filter(|&drive| drive < DRIVES).ok_or_else(|| ID.bad_drive())
}

pub fn controller_type(os: &mut Os) -> Result {
    let number = match drive_in(os.reg(0))? {
        ..FIRST_HARD_DISC if Controller::fitted(os) == Controller::Wd1772 => 1,
        ..FIRST_HARD_DISC => 2,
        drive if is_ide(os, drive) => 4,
        drive if hard_disc::geometry(os, drive).is_some() => 3,
        _ => 0,
    };
    os.set_reg(0, number);
    Ok(())
}

fn shape_of_floppy(disc: &Floppy) -> Shape {
    let format = disc.format().unwrap_or(Format::Adfs800);
    let geometry = format.geometry();
    let is_in_turn = matches!(format, Format::AdfsS | Format::AdfsM | Format::AdfsL);
    Shape {
        log2_sector_size: geometry.sector_size.ilog2() as u8,
        sectors: geometry.sectors,
        heads: if is_in_turn { 1 } else { geometry.heads },
        density: if geometry.density == Density::High { 4 } else { 2 },
        low_sector: geometry.first_sector | if is_in_turn { Shape::SIDES_IN_TURN } else { 0 },
        size: format.size() as u32,
    }
}

pub fn shape(os: &mut Os, drive: u8) -> Result<Shape> {
    if drive < FIRST_HARD_DISC {
        return Ok(shape_of_floppy(floppy::disc(os, drive)?));
    }
    let geometry = hard_disc::geometry(os, drive).ok_or_else(|| ID.bad_drive())?;
    Ok(Shape {
        log2_sector_size: geometry.sector_size.max(1).ilog2() as u8,
        sectors: geometry.sectors as u8,
        heads: geometry.heads as u8,
        density: 0,
        low_sector: is_ide(os, drive).into(),
        size: hard_disc::size(geometry).min(u32::MAX.into()) as u32,
    })
}

pub fn misc_op(os: &mut Os) -> Result {
    match os.reg(0) {
        misc::MOUNT => return mount(os),
        misc::POLL => poll(os, drive_in(os.reg(1))?),
        // There is no lock, and no motor to eject with. FileCore's number for the drive comes back.
        misc::LOCK | misc::UNLOCK | misc::EJECT => os.frame.r[1] ^= u32::from(FIRST_HARD_DISC),
        misc::POLL_PERIOD => {
            os.frame.r[5] = if Controller::fitted(os) == Controller::Wd1772 { u32::MAX } else { 100 };
            os.frame.r[6] = os.scratch_string("disc");
        }
        _ => return Err(bad_parameters(&ID)),
    }
    Ok(())
}

/// Fills in a floppy's shape, and reads from the disc.
fn mount(os: &mut Os) -> Result {
    const ROOT: u32 = 12;
    const USUAL_ROOT: u32 = 0x400;
    let [_, drive, address, buffer, length, record, ..] = os.frame.r;
    let drive = drive_in(drive)?;
    let on_drive = |offset: u32| u32::from(drive) << OFFSET_BITS | offset & ((1 << OFFSET_BITS) - 1);
    if drive < FIRST_HARD_DISC {
        let shape = shape(os, drive)?;
        os.write_bytes(record, &shape.to_record())?;
        os.write_word(record + ROOT, on_drive(USUAL_ROOT))?;
    }
    os.call_swi(syracuse_riscos::swi::ADFS_DiscOp, &[0, reason::READ, on_drive(address), buffer, length]);
    Ok(())
}

fn poll(os: &mut Os, drive: u8) {
    const NOT_CHANGED: u32 = 1 << 0;
    const CHANGED: u32 = 1 << 2;
    const EMPTY: u32 = 1 << 3;
    const READY: u32 = 1 << 4;
    /// Which of the drive's signals can be trusted.
    const EARLY_SIGNALS: u32 = 0xC0;
    const LATER_SIGNALS: u32 = 0x540;
    if drive >= FIRST_HARD_DISC {
        return os.set_reg(3, EARLY_SIGNALS | NOT_CHANGED);
    }
    let (signals, ready) =
        if Controller::fitted(os) == Controller::Wd1772 { (EARLY_SIGNALS, 0) } else { (LATER_SIGNALS, READY) };
    let tag = os.machine.board().floppy(drive).map(|disc| disc.tag);
    let poll = &mut Adfs::of_mut(os).polls[usize::from(drive)];
    if std::mem::replace(&mut poll.tag, tag) != tag {
        poll.sequence = poll.sequence.wrapping_add(1);
    }
    let sequence = poll.sequence;
    let state = match tag {
        None => EMPTY,
        Some(_) if sequence == os.reg(2) => NOT_CHANGED | ready,
        Some(_) => CHANGED,
    };
    os.frame.r[2..4].copy_from_slice(&[sequence, signals | state]);
}
