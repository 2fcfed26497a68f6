//! ADFS, on the machine's floppy and hard discs.
//!
//! Discs are read as images and tracks, not through the emulated controllers, with the results that those would give.

mod access;
mod controller;
mod drives;
mod floppy;
mod format;
mod hard_disc;
mod ide;
mod motion;
mod sectors;
mod tracks;

use ciborium::Value;
use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{Disc, DiscCall, Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::{Calls, Command, Error, Migration, Module, Os, Result, command, files};
use syracuse_media::mount;
use syracuse_media::volume::{Storage, Volume, VolumeError};
use syracuse_riscos::swi;

use self::hard_disc::HardDisc;
use super::file_core::disc;
use super::file_core::transfer::{DRIVES, DiscOp, FIRST_HARD_DISC};

const ID: SystemId = SystemId::new(8, "ADFS");

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Adfs {
    /// As ADFS_Retries has them. The second byte is for floppies.
    retries: u32,
    spin_down_times: [u8; 2],
    /// Counts reads, so that weak bits fall differently each time and the same way in every run.
    noise: u32,
    mechanisms: [motion::Mechanism; FIRST_HARD_DISC as usize],
    polls: [drives::Poll; FIRST_HARD_DISC as usize],
}

impl Default for Adfs {
    fn default() -> Self {
        Self {
            retries: 0x0103_0810,
            spin_down_times: [0; 2],
            noise: 0,
            mechanisms: Default::default(),
            polls: Default::default(),
        }
    }
}

impl Module for Adfs {
    const TITLE: &str = "ADFS";
    const VERSION: Option<&str> = Some("2.67");
    // It had no state at first.
    const MIGRATIONS: &[Migration] = &[|state| {
        *state = Value::Map(Vec::new());
        Ok(())
    }];

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&AdfsDiscs);
        calls.swi(swi::ADFS_DiscOp, disc_op);
        calls.swi(swi::ADFS_Drives, drives::count);
        calls.swi(swi::ADFS_FreeSpace, |os| disc::free_space(os, &ID));
        calls.swi(swi::ADFS_Retries, drives::retries);
        calls.swi(swi::ADFS_DescribeDisc, |os| disc::describe(os, &ID, drives::shape));
        calls.swi(swi::ADFS_VetFormat, format::vet);
        calls.swi(swi::ADFS_FlpProcessDCB, |_| Err(Error::unsupported("ADFS_FlpProcessDCB, ADFS's internal call")));
        calls.swi(swi::ADFS_ControllerType, drives::controller_type);
        calls.swi(swi::ADFS_PowerControl, ide::power_control);
        calls.swi(swi::ADFS_IDEUserOp, ide::user_op);
        calls.swi(swi::ADFS_MiscOp, drives::misc_op);
        // These name a controller on an expansion card. The discs are the same wherever it is said to be.
        calls.swi(swi::ADFS_HDC, |_| {});
        calls.swi(swi::ADFS_SetIDEController, |_| {});
        for number in swi::ADFS_MiscOp + 1..swi::ADFS_DiscOp + swi::CHUNK_SIZE {
            const OUT_OF_RANGE: u32 = 0x110;
            calls.swi(number, |_| Err(Error::new(OUT_OF_RANGE, "SWI value out of range for module ADFS")));
        }
        calls.commands(COMMANDS);
        floppy::register(calls);
        calls.continuation::<hard_disc::MoreSectors>();
        calls.continuation::<format::Formatting>();
    }
}

struct AdfsDiscs;

impl FilingSystem for AdfsDiscs {
    fn ids(&self, _os: &Os) -> Vec<SystemId> {
        vec![ID]
    }

    fn module_titles(&self) -> &[&str] {
        &["FileCore", "ADFS"]
    }

    fn drives(&self) -> Drives {
        Drives::Numbered { count: DRIVES, removable: FIRST_HARD_DISC }
    }

    fn has_drive(&self, os: &Os, _system: &SystemId, drive: u8) -> bool {
        drive < FIRST_HARD_DISC || hard_disc::geometry(os, drive).is_some()
    }

    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        mount(self.storage(os, disc)?)
    }

    fn storage<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Storage + 'a>> {
        if disc.drive < FIRST_HARD_DISC {
            return Ok(Box::new(os.machine.board_mut().floppy_mut(disc.drive).ok_or(VolumeError::NoDisc)?));
        }
        Ok(Box::new(HardDisc::in_drive(os, disc.drive).ok_or(VolumeError::NoDisc)?))
    }

    fn disc_call(&self, os: &mut Os, disc: &Disc, call: DiscCall) -> Result<u32> {
        disc::disc_call(os, disc, call)
    }

    /// The first floppy comes before the host's files, and the hard disc after them.
    fn start_drives(&self) -> &[(u8, u8)] {
        &[(0, 0), (2, FIRST_HARD_DISC)]
    }

    fn longest_name(&self) -> usize {
        10
    }

    fn needs_drafts(&self) -> bool {
        true
    }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("ADFS", "", (0, 0), "Selects the floppy and hard discs.", select),
    command("Format", "<drive> [<format> [<disc name>]] [Y]", (1, 4),
        "Makes a floppy an empty disc of format L, D, E or F. With Y, it does not ask first.", format::start),
];

fn select(os: &mut Os, _: &str) -> Result {
    files::select(os, &ID);
    Ok(())
}

fn disc_op(os: &mut Os) -> Result {
    let operation = DiscOp::of(os);
    if operation.drive < FIRST_HARD_DISC { floppy::disc_op(os, operation) } else { hard_disc::disc_op(os, operation) }
}
