//! OS_FSControl, and the special directories that it sets.

use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{charset, error, swi};

use super::bulk::Operation;
use super::calls::return_text;
use super::names::disc::Disc;
use super::names::path::{Directories, Location, read_name};
use super::names::state::{Names, directories_of, implied_system};
use super::names::system::SystemId;
use super::names::{errors, path};
use super::{bulk, catalogue, object, stream};
use crate::runtime::Entrance;
use crate::{Error, Module, Os, Result, text};

/// The directories of the filing system that commands refer to.
pub fn directories<'a>(os: &'a mut Os) -> &'a mut Directories {
    directories_of(os, &implied_system(os))
}

/// Makes a filing system the current one.
pub fn select(os: &mut Os, system: &SystemId) {
    let names = Names::of_mut(os);
    names.current = system.clone();
    names.temporary = None;
    text::set_variable(os, "FileSwitch$CurrentFilingSystem", system.name());
    text::set_variable(os, "FileSwitch$TemporaryFilingSystem", system.name());
}

fn enter(os: &mut Os, place: Location) {
    let system = &place.system().clone();
    let directories = directories_of(os, system);
    directories.previous = directories.current.replace(place);
    select(os, system);
}

/// Makes a directory, and its filing system, the current one.
pub fn set_directory(os: &mut Os, name: &str) -> Result {
    let place = path::directory(os, if name.is_empty() { "&" } else { name })?;
    enter(os, place);
    Ok(())
}

pub fn set_library(os: &mut Os, name: &str) -> Result {
    let place = path::directory(os, name)?;
    directories_of(os, place.system()).library = Some(place.clone());
    Ok(())
}

pub fn set_user_root(os: &mut Os, name: &str) -> Result {
    let place = path::directory(os, if name.is_empty() { "$" } else { name })?;
    directories_of(os, place.system()).user_root = Some(place.clone());
    Ok(())
}

pub fn go_back(os: &mut Os) {
    let directories = directories(os);
    std::mem::swap(&mut directories.current, &mut directories.previous);
}

/// The disc that a command names, with or without its colon; by default, the one in the current drive.
pub fn disc_named(os: &mut Os, name: &str) -> Result<Disc> {
    let system = &implied_system(os);
    let drive = directories(os).drive;
    match name.trim_start_matches(':') {
        "" => Disc::in_drive(os, system, drive),
        name => Disc::called(os, system, name, drive),
    }
}

pub fn mount(os: &mut Os, name: &str) -> Result {
    let disc = disc_named(os, name)?;
    let directories = directories(os);
    directories.drive = disc.drive;
    directories.user_root = None;
    enter(os, Location { disc, path: Vec::new() });
    Ok(())
}

/// Closes every file and forgets the directories of the current filing system.
pub fn shut_down(os: &mut Os) -> Result {
    let directories = directories(os);
    *directories = Directories { drive: directories.drive, ..Directories::default() };
    stream::close(os, 0)
}

/// A filing system given by number or by name.
fn system_in_r1(os: &Os) -> Result<std::result::Result<SystemId, String>> {
    Ok(match os.reg(1) {
        number @ ..0x100 => SystemId::numbered(os, number).ok_or(number.to_string()),
        address => {
            let name = os.read_until(address, |byte| byte <= b' ' || b"#:-".contains(&byte))?;
            SystemId::named(os, &name).ok_or(name)
        }
    })
}

/// OS_FSControl 11: takes a filing system's name from the front of a command.
fn set_temporary_system(os: &mut Os) -> Result {
    let text = os.read_string(os.reg(1))?;
    let previous = implied_system(os);
    let named = path::split_prefix(os, &text).and_then(|(prefix, rest)| Some((SystemId::named(os, prefix)?, rest)));
    if let Some((system, rest)) = &named {
        Names::of_mut(os).temporary = Some(system.clone());
        os.set_reg(1, os.reg(1).wrapping_add((text.chars().count() - rest.chars().count()) as u32));
    }
    os.set_reg(2, named.map_or(u32::MAX, |_| previous.number()));
    os.set_reg(3, 0);
    Ok(())
}

pub fn os_fs_control(os: &mut Os) -> Result {
    let [reason, r1, r2, r3, r4, r5, r6, ..] = os.frame.r;
    if let Some(outcome) = os.serve(Entrance::Reason { swi: swi::OS_FSControl, reason }) {
        return outcome;
    }
    let name_at = |os: &Os, address| if address == 0 { Ok(String::new()) } else { read_name(os, address) };
    let takes_name = matches!(reason, fs_control::SET_DIRECTORY | fs_control::SET_LIBRARY | fs_control::CATALOGUE..=fs_control::INFO | fs_control::ACCESS..=fs_control::COUNT | fs_control::NAME_TO_TYPE | fs_control::FILE_INFO | fs_control::CANONICALISE | fs_control::SET_USER_ROOT | fs_control::READ_FREE_SPACE);
    let name = &if takes_name { name_at(os, r1)? } else { String::new() };
    let in_library = || if name.is_empty() { "%".into() } else { format!("%.{name}") };
    match reason {
        fs_control::SET_DIRECTORY => set_directory(os, name)?,
        fs_control::SET_LIBRARY => set_library(os, name)?,
        fs_control::CATALOGUE => catalogue::cat(os, name)?,
        fs_control::EXAMINE => catalogue::examine(os, name)?,
        fs_control::CATALOGUE_LIBRARY => catalogue::cat(os, &in_library())?,
        fs_control::EXAMINE_LIBRARY => catalogue::examine(os, &in_library())?,
        fs_control::INFO | fs_control::FILE_INFO => catalogue::info(os, name, reason == fs_control::FILE_INFO)?,
        // *Opt: loads are never announced, and boot options are left as they are.
        fs_control::OPT => {}
        fs_control::SET_TEMPORARY_SYSTEM => set_temporary_system(os)?,
        fs_control::LOOK_UP_SYSTEM => match system_in_r1(os)? {
            // There is no control block; callers test R2 only against zero.
            Ok(system) => os.frame.r[1..3].copy_from_slice(&[system.number(), 1]),
            Err(_) => os.set_reg(2, 0),
        },
        fs_control::SELECT_SYSTEM if r1 == 0 => {}
        fs_control::SELECT_SYSTEM => {
            let system = system_in_r1(os)?.map_err(|name| errors::no_such_system(&name))?;
            select(os, &system);
        }
        fs_control::BOOT => os.command("Run &.!Boot"),
        fs_control::TYPE_TO_NAME => {
            let name = charset::bytes(&format!("{:8}", catalogue::type_name(os, r2 & 0xFFF)));
            for (register, word) in (2..).zip(name.as_chunks().0) {
                os.set_reg(register, u32::from_le_bytes(*word));
            }
        }
        fs_control::RESTORE_SYSTEM => Names::of_mut(os).temporary = None,
        fs_control::READ_SYSTEM_HANDLE => os.frame.r[2] = stream::system_information(os, r1)?,
        fs_control::SHUT => stream::close(os, 0)?,
        fs_control::SHUT_DOWN => shut_down(os)?,
        fs_control::ACCESS => catalogue::set_access(os, name, &name_at(os, r2)?)?,
        fs_control::RENAME => object::rename(os, name, &name_at(os, r2)?)?,
        fs_control::COPY..=fs_control::COUNT => {
            let operation = [Operation::Copy, Operation::Wipe, Operation::Count][(reason - fs_control::COPY) as usize];
            let destination = if reason == fs_control::COPY { name_at(os, r2)? } else { String::new() };
            let dates = [(r4, r5), (r6, os.reg(7))].map(|(low, high)| u64::from(high & 0xFF) << 32 | u64::from(low));
            bulk::start(os, operation, name, &destination, r3, dates)?;
        }
        fs_control::NAME_TO_TYPE => os.frame.r[2] = catalogue::parse_type(os, name)?,
        fs_control::READ_SYSTEM_NAME => {
            os.write_string(r2, r3, SystemId::numbered(os, r1).unwrap_or_default().name())?;
        }
        fs_control::CANONICALISE => {
            let variable = if r3 == 0 { None } else { text::variable(os, &read_name(os, r3)?) };
            let prefixes = match variable {
                Some(prefixes) => prefixes,
                None if r4 != 0 => os.read_string(r4)?,
                None => String::new(),
            };
            let full_name = path::canonical(os, name, &text::gs_trans(os, &prefixes)?)?;
            os.frame.r[5] = return_text(os, r2, r5, &full_name)?;
        }
        fs_control::INFO_TO_TYPE => {
            let entry = syracuse_media::volume::Entry {
                name: name_at(os, r1)?.rsplit('.').next().unwrap_or_default().into(),
                is_directory: r6 == 2,
                load: r2,
                ..Default::default()
            };
            os.set_reg(2, object::extended_type(&entry));
        }
        fs_control::SET_USER_ROOT => set_user_root(os, name)?,
        fs_control::BACK => go_back(os),
        fs_control::NO_DIRECTORY => directories(os).current = None,
        fs_control::NO_USER_ROOT => directories(os).user_root = None,
        fs_control::NO_LIBRARY => directories(os).library = None,
        fs_control::READ_FREE_SPACE => {
            let disc = path::pattern(os, name)?.disc;
            let (free, total) = disc.with(os, |volume| volume.space())?;
            os.frame.r[..3].copy_from_slice(&[free, free, total].map(|size| size.min(i32::MAX as u64) as u32));
        }
        // A disc's stamp tells FileCore that it has changed; discs here are read afresh for every call.
        fs_control::STAMP_IMAGE => {}
        fs_control::ADD_SYSTEM
        | fs_control::REMOVE_SYSTEM
        | fs_control::ADD_SECONDARY_MODULE
        | fs_control::READ_MODULE_BASE
        | fs_control::READ_SECONDARY_MODULE_BASE
        | fs_control::RESERVED..=fs_control::REMOVE_IMAGE_SYSTEM
        | fs_control::READ_DEFECTS
        | fs_control::ADD_DEFECT
        | fs_control::READ_USED_SPACE..=fs_control::WRITE_BOOT_OPTION
        | fs_control::NAME_DISC
        | fs_control::OBJECT_AT_OFFSET..=fs_control::READ_GIVEN_DIRECTORY => {
            return Err(Error::unsupported(format!("OS_FSControl {reason}")));
        }
        _ => return Err(Error::new(error::BAD_FS_CONTROL_REASON, "Bad FSControl call")),
    }
    Ok(())
}
