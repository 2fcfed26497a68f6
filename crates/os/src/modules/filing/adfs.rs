//! ADFS, on the machine's floppy and hard discs.
//!
//! Discs are read as images, not through the emulated controllers, so one that cannot be catalogued is of no use here.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, files, first_word};
use syracuse_machine::{Host, Machine, Reply, Request};
use syracuse_media::mount;
use syracuse_media::volume::{Storage, Volume, VolumeError};
use syracuse_riscos::{error, swi};

const ID: SystemId = SystemId::new(8, "ADFS");
/// Floppy drives are numbered from 0, and hard discs from here.
const FIRST_HARD_DISC: u8 = 4;
const DRIVES: u8 = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Adfs;

impl Module for Adfs {
    const TITLE: &str = "ADFS";
    const VERSION: Option<&str> = Some("2.67");

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&Self);
        calls.swi(swi::ADFS_Drives, count_drives);
        calls.swi(swi::ADFS_FreeSpace, free_space);
        calls.commands(COMMANDS);
    }
}

impl FilingSystem for Adfs {
    fn id(&self) -> SystemId {
        ID
    }

    fn drives(&self) -> Drives {
        Drives::Numbered { count: DRIVES, removable: FIRST_HARD_DISC }
    }

    fn has_drive(&self, machine: &Machine, drive: u8) -> bool {
        drive.checked_sub(FIRST_HARD_DISC).is_none_or(|index| hard_disc_size(machine, index).is_some())
    }

    fn mount<'a>(&self, os: &'a mut Os, drive: u8) -> VolumeResult<Box<dyn Volume + 'a>> {
        let Some(drive) = drive.checked_sub(FIRST_HARD_DISC) else {
            return mount(os.machine.board_mut().floppy_mut(drive).ok_or(VolumeError::NoDisc)?);
        };
        let size = hard_disc_size(os.machine, drive).ok_or(VolumeError::NoDisc)?;
        mount(HardDisc { host: os.host, drive, size })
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

const COMMANDS: &[Command] = &[
    command("ADFS", "", (0, 0), "Selects the floppy and hard discs.", select),
    command("Drive", "<drive>", (1, 1), "Sets the drive that is used while no directory is set.", set_drive),
];

fn select(os: &mut Os, _: &str) -> Result {
    files::select(os, &ID);
    Ok(())
}

fn set_drive(os: &mut Os, tail: &str) -> Result {
    let drive = first_word(tail).0.trim_start_matches(':').parse().ok().filter(|&drive| drive < DRIVES);
    files::set_default_drive(os, &ID, drive.ok_or_else(|| ID.error(error::BAD_DRIVE, "Bad drive"))?);
    Ok(())
}

fn count_drives(os: &mut Os) {
    let hard_discs = os.machine.config().hard_discs.iter().flatten().count() as u32;
    let drive = files::default_drive(os, &ID);
    os.set_regs(&[drive.into(), FIRST_HARD_DISC.into(), hard_discs]);
}

fn free_space(os: &mut Os) -> Result {
    let free = files::free_space(os, &ID, &files::read_name(os, os.reg(0))?)? as u32;
    os.set_regs(&[free, free]);
    Ok(())
}

fn hard_disc_size(machine: &Machine, index: u8) -> Option<u64> {
    let shape = machine.config().hard_discs.get(usize::from(index)).copied().flatten()?;
    Some([shape.cylinders, shape.heads, shape.sectors, shape.sector_size].map(u64::from).iter().product())
}

struct HardDisc<'a> {
    host: &'a mut dyn Host,
    drive: u8,
    size: u64,
}

impl Storage for HardDisc<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> VolumeResult<()> {
        match self.host.call(Request::ReadHardDisc { drive: self.drive, offset, length: buffer.len() as u32 })? {
            Reply::Data(data) if data.len() == buffer.len() => {
                buffer.copy_from_slice(&data);
                Ok(())
            }
            _ => Err(super::host_files::unexpected_reply()),
        }
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> VolumeResult<()> {
        self.host.call(Request::WriteHardDisc { drive: self.drive, offset, data }).map(drop)
    }
}
