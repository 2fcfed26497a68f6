//! Filing system calls: ADFS on the machine's floppy and hard discs, and HostFS on the host's volumes.
//!
//! Discs are read as images, not through the emulated controllers, so a disc that ADFS could not catalogue is
//! of no use here. Programs cannot add filing systems of their own.

mod boot;
mod bulk;
mod catalogue;
mod commands;
mod control;
mod disc;
mod draft;
mod errors;
mod object;
mod path;
mod stream;
mod wildcard;

pub(crate) use boot::{BOOT_FILE, boot_command, configure, configured_boot};
pub(crate) use commands::{COMMANDS, free_space_text};
pub(crate) use control::set_directory;
use disc::{Disc, FilingSystem};
pub(crate) use errors::not_found;
pub(crate) use object::read;
pub(crate) use path::{Found, read_name};
use serde::{Deserialize, Serialize};
pub(crate) use stream::{Access, close, get_byte, open, put_byte, seek_to_end};

use crate::{Error, Os, Result, guest};

const OS_FILE: u32 = 0x08;
const OS_ARGS: u32 = 0x09;
const OS_BGET: u32 = 0x0A;
const OS_BPUT: u32 = 0x0B;
const OS_GBPB: u32 = 0x0C;
const OS_FIND: u32 = 0x0D;
const OS_FS_CONTROL: u32 = 0x29;
const ADFS_DRIVES: u32 = 0x4_0242;
const ADFS_FREE_SPACE: u32 = 0x4_0243;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Files {
    current: FilingSystem,
    /// Stands in for the current filing system during one command.
    temporary: Option<FilingSystem>,
    directories: [path::Directories; 2],
    streams: stream::Streams,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    drafts: Vec<draft::Draft>,
}

impl Files {
    /// For a state that has come from a file.
    pub fn is_sound(&self) -> bool {
        self.streams.are_sound()
    }

    fn directories(&mut self, system: FilingSystem) -> &mut path::Directories {
        &mut self.directories[system as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Resume {
    Bulk(Box<bulk::Bulk>),
}

/// At reset: starts on the first of floppy drive 0, the host's volumes and the hard disc that has something in it.
/// The host's volumes come first if HostFS is the configured filing system.
pub(crate) fn start(os: &mut Os) -> Result {
    os.host.notify(None, syracuse_machine::FileEvent::Reset);
    let mut choices = [(FilingSystem::Adfs, 0), (FilingSystem::HostFs, 0), (FilingSystem::Adfs, 4)];
    let usual = choices[0];
    if boot::is_host_configured(os) {
        choices.swap(0, 1);
    }
    let found = choices.into_iter().find(|&(system, drive)| Disc::in_drive(os, system, drive).is_ok());
    let (system, drive) = found.unwrap_or(usual);
    os.state.files.directories(system).drive = drive;
    control::select(os, system);
    Ok(())
}

pub(crate) fn resume(os: &mut Os, resume: Resume) -> Result {
    match resume {
        Resume::Bulk(bulk) => bulk.step(os),
    }
}

/// A SWI, by its number without the X bit, past any vector; `None` if it is not a filing call.
/// The kernel keeps OS_FSControl 2 (start application) and 4 (run).
pub(crate) fn swi(os: &mut Os, number: u32) -> Option<Result> {
    Some(match number {
        OS_FILE => object::os_file(os),
        OS_ARGS => stream::os_args(os),
        OS_BGET => stream::os_bget(os),
        OS_BPUT => put_byte(os, os.reg(1) as u8, os.reg(0) as u8),
        OS_GBPB => match os.reg(0) & 0xFF {
            1..=4 => stream::transfer(os),
            5..=7 => catalogue::read_name(os),
            8..=12 => catalogue::read_entries(os),
            _ => Err(Error::new(0x404, "Bad OSGBPB call")),
        },
        OS_FIND => stream::os_find(os),
        OS_FS_CONTROL => control::os_fs_control(os),
        ADFS_DRIVES => {
            let hard_discs = os.machine.config().hard_discs.iter().flatten().count() as u32;
            let drive = os.state.files.directories(FilingSystem::Adfs).drive;
            os.frame.r[..3].copy_from_slice(&[drive.into(), 4, hard_discs]);
            Ok(())
        }
        ADFS_FREE_SPACE => free_space(os),
        _ => return None,
    })
}

fn free_space(os: &mut Os) -> Result {
    let name = read_name(os, os.reg(0))?;
    let disc = Disc::called(os, FilingSystem::Adfs, name.trim_start_matches(':'), 0)?;
    let free = disc.with(os, |volume| volume.space())?.0 as u32;
    os.frame.r[..2].fill(free);
    Ok(())
}

/// OS_Byte, with the reason in R0, asked before the kernel's own; `None` if it is not a filing call.
pub(crate) fn os_byte(os: &mut Os) -> Option<Result> {
    match os.reg(0) & 0xFF {
        127 => Some(stream::is_at_end(os, os.reg(1)).map(|is_at_end| os.set_reg(1, if is_at_end { !0 } else { 0 }))),
        // *Opt.
        139 => Some(Ok(())),
        _ => None,
    }
}

/// Looks a name up, after GSTrans, with each prefix in a path variable such as `Run$Path`.
pub(crate) fn find(os: &mut Os, name: &str, path_variable: &str) -> Result<Option<Found>> {
    path::require_name(os, name)?;
    let prefixes = path::prefixes(os, path_variable)?;
    path::search(os, name, &prefixes)
}

/// Writes a whole file of the given type.
pub(crate) fn save(os: &mut Os, name: &str, file_type: u32, data: &[u8]) -> Result {
    object::save(os, name, object::stamp(os, file_type), data)
}

/// Puts as much of a text as fits in a buffer, and gives the buffer's size less the text's length.
fn return_text(os: &mut Os, buffer: u32, size: u32, text: &str) -> Result<u32> {
    let mut bytes = guest::bytes(text);
    let spare = size.wrapping_sub(bytes.len() as u32);
    if buffer != 0 && size as i32 > 0 {
        bytes.truncate(size as usize - 1);
        bytes.push(0);
        os.write_bytes(buffer, &bytes)?;
    }
    Ok(spare)
}
