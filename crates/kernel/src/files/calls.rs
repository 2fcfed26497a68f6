//! The filing SWIs, and the start after a reset.

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_riscos::reason::os_gbpb;
use syracuse_riscos::{charset, error, os_byte, swi};

use super::bulk::Bulk;
use super::names::disc::Disc;
use super::names::path;
use super::names::path::Found;
use super::names::state::directories_of;
use super::names::system::{SystemId, all_systems};
use super::{boot, catalogue, commands, control, object, stream};
use crate::{Calls, Error, Module, Os, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileSwitch;

impl Module for FileSwitch {
    const TITLE: &str = "FileSwitch";
    const VERSION: Option<&str> = Some("2.08");

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_File, object::os_file);
        calls.swi(swi::OS_GBPB, os_gbpb);
        calls.swi(swi::OS_FSControl, control::os_fs_control);
        // Loads are never announced, and boot options are left as they are.
        calls.os_byte(os_byte::OPT, |_| {});
        calls.commands(commands::COMMANDS);
        calls.continuation::<Bulk>();
    }

    fn start(os: &mut Os) -> Result {
        os.host.notify(None, FileEvent::Reset);
        select_first_disc(os);
        Ok(())
    }
}

/// Takes the best drive that has a disc, trying the configured filing system's first before them all.
fn select_first_disc(os: &mut Os) {
    let mut choices = Vec::new();
    for system in all_systems(os) {
        choices.extend(system.start_drives().iter().map(|&(rank, drive)| (rank, system.id(), drive)));
    }
    choices.sort_by_key(|&(rank, ..)| rank);
    let Some(usual) = choices.first().cloned() else { return };
    let configured = boot::configured_system(os);
    if let Some(index) = choices.iter().position(|(_, system, _)| Some(system) == configured.as_ref()) {
        choices[..=index].rotate_right(1);
    }
    let found = choices.into_iter().find(|(_, system, drive)| Disc::in_drive(os, system, *drive).is_ok());
    let (_, system, drive) = found.unwrap_or(usual);
    set_default_drive(os, &system, drive);
    control::select(os, &system);
}

/// The drive that is used while no directory is set.
pub fn default_drive(os: &mut Os, system: &SystemId) -> u8 {
    directories_of(os, system).drive
}

pub fn set_default_drive(os: &mut Os, system: &SystemId, drive: u8) {
    directories_of(os, system).drive = drive;
}

/// The free bytes on the disc of this name or drive.
pub fn free_space(os: &mut Os, system: &SystemId, disc: &str) -> Result<u64> {
    let disc = Disc::called(os, system, disc.trim_start_matches(':'), 0)?;
    Ok(disc.with(os, |volume| volume.space())?.0)
}

pub fn is_system_name(os: &Os, name: &str) -> bool {
    SystemId::named(os, name).is_some()
}

fn os_gbpb(os: &mut Os) -> Result {
    match os.reg(0) & 0xFF {
        os_gbpb::WRITE_AT..=os_gbpb::READ => stream::transfer(os),
        os_gbpb::READ_DISC_NAME..=os_gbpb::READ_LIBRARY_NAME => catalogue::read_special_name(os),
        os_gbpb::READ_COUNTED_NAMES..=os_gbpb::READ_ENTRIES_WITH_TYPES => catalogue::read_entries(os),
        _ => Err(Error::new(error::BAD_GBPB_REASON, "Bad OSGBPB call")),
    }
}

/// Looks for a name just as it is, with no path variable.
pub fn find_exactly(os: &mut Os, name: &str) -> Result<Option<Found>> {
    path::search(os, name, "")
}

/// Looks a name up, after GSTrans, with each prefix in a path variable such as `Run$Path`.
pub fn find(os: &mut Os, name: &str, path_variable: &str) -> Result<Option<Found>> {
    path::require_name(os, name)?;
    let prefixes = path::prefixes(os, path_variable)?;
    path::search(os, name, &prefixes)
}

/// Writes a whole file of the given type.
pub fn save_typed(os: &mut Os, name: &str, file_type: u32, data: &[u8]) -> Result {
    object::save(os, name, object::stamp(os, file_type), data)
}

/// Puts as much of a text as fits in a buffer, and gives the buffer's size less the text's length.
pub fn return_text(os: &mut Os, buffer: u32, size: u32, text: &str) -> Result<u32> {
    let mut bytes = charset::bytes(text);
    let spare = size.wrapping_sub(bytes.len() as u32);
    if buffer != 0 && size as i32 > 0 {
        bytes.truncate(size as usize - 1);
        bytes.push(0);
        os.write_bytes(buffer, &bytes)?;
    }
    Ok(spare)
}
