//! OS_FSControl.

use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{charset, error, swi};

use super::directories::{self, directories};
use super::guest::Added;
use super::names::path::{self, read_name};
use super::names::state::Names;
use super::names::system::{DiscCall, SystemId};
use super::objects::bulk::{self, Operation};
use super::objects::{access, catalogue, handles, object, stream_calls};
use super::systems;
use crate::runtime::Entrance;
use crate::{Error, Module, Os, Result, text};

const ADD_IMAGE_SYSTEM: u32 = 35;
const READ_BOOT_OPTION: u32 = 47;
const WRITE_GIVEN_DIRECTORY: u32 = 53;

/// A null pointer stands for the empty name.
fn name_at(os: &Os, address: u32) -> Result<String> {
    if address == 0 { Ok(String::new()) } else { read_name(os, address) }
}

pub fn os_fs_control(os: &mut Os) -> Result {
    let [reason, r1, r2, r3, ..] = os.frame.r;
    if let Some(outcome) = os.serve(Entrance::Reason { swi: swi::OS_FSControl, reason }) {
        return outcome;
    }
    match reason {
        fs_control::OPT => systems::set_option(os, r1, r2)?,
        fs_control::SET_TEMPORARY_SYSTEM => systems::take_prefix(os)?,
        fs_control::ADD_SYSTEM => Added::add_system(os, r1, r2, r3)?,
        fs_control::LOOK_UP_SYSTEM => match systems::system_in_r1(os)? {
            // There is no control block; callers test R2 only against zero.
            Ok(system) if system.number() != 0 => os.frame.r[1..3].copy_from_slice(&[system.number(), 1]),
            _ => os.set_reg(2, 0),
        },
        fs_control::SELECT_SYSTEM => directories::select(os, &systems::existing_system_in_r1(os)?),
        fs_control::BOOT => systems::boot(os)?,
        fs_control::REMOVE_SYSTEM => systems::remove_system(os)?,
        fs_control::ADD_SECONDARY_MODULE => systems::add_secondary_module(os)?,
        fs_control::TYPE_TO_NAME => {
            let name = charset::bytes(&format!("{:8}", catalogue::type_name(os, r2 & 0xFFF)));
            for (register, word) in (2..).zip(name.as_chunks().0) {
                os.set_reg(register, u32::from_le_bytes(*word));
            }
        }
        fs_control::RESTORE_SYSTEM => Names::of_mut(os).temporary = None,
        fs_control::READ_MODULE_BASE | fs_control::READ_SECONDARY_MODULE_BASE => {
            let index = usize::from(reason == fs_control::READ_SECONDARY_MODULE_BASE);
            let module = systems::command_modules(os)[index].or(systems::built_in_modules(os)[index]);
            os.frame.r[1..3].copy_from_slice(&module.unwrap_or_default());
        }
        fs_control::READ_SYSTEM_HANDLE => stream_calls::read_own_handle(os)?,
        fs_control::SHUT => handles::close(os, 0)?,
        fs_control::SHUT_DOWN => systems::shut_down(os)?,
        fs_control::READ_SYSTEM_NAME => {
            os.write_string(r2, r3, SystemId::numbered(os, r1).unwrap_or_default().name())?;
        }
        ADD_IMAGE_SYSTEM => Added::add_image_system(os, r1, r2, r3)?,
        fs_control::REMOVE_IMAGE_SYSTEM => systems::remove_image_system(os, r1)?,
        fs_control::BACK => directories::go_back(os),
        fs_control::NO_DIRECTORY => directories(os).current = None,
        fs_control::NO_USER_ROOT => directories(os).user_root = None,
        fs_control::NO_LIBRARY => directories(os).library = None,
        // A disc's stamp tells FileCore that it has changed; our own discs are read afresh for every call.
        fs_control::STAMP_IMAGE if Added::of(os).is_empty() => {}
        WRITE_GIVEN_DIRECTORY => directories::write_given(os)?,
        fs_control::READ_GIVEN_DIRECTORY => directories::read_given(os)?,
        _ => return with_name(os),
    }
    Ok(())
}

/// The reasons that take a name in R1.
fn with_name(os: &mut Os) -> Result {
    let [reason, r1, r2, r3, r4, r5, r6, r7, ..] = os.frame.r;
    let name = name_at(os, r1);
    let disc_call = |os: &mut Os, call| systems::disc_call(os, &name.clone()?, call);
    match reason {
        fs_control::SET_DIRECTORY => directories::set_directory(os, &name?)?,
        fs_control::SET_LIBRARY => directories::set_library(os, &name?)?,
        fs_control::SET_USER_ROOT => directories::set_user_root(os, &name?)?,
        fs_control::CATALOGUE => catalogue::cat(os, &name?)?,
        fs_control::EXAMINE => catalogue::examine(os, &name?)?,
        fs_control::CATALOGUE_LIBRARY => catalogue::cat(os, &catalogue::in_library(&name?))?,
        fs_control::EXAMINE_LIBRARY => catalogue::examine(os, &catalogue::in_library(&name?))?,
        fs_control::INFO | fs_control::FILE_INFO => catalogue::info(os, &name?, reason == fs_control::FILE_INFO)?,
        fs_control::ACCESS => access::set(os, &name?, &name_at(os, r2)?)?,
        fs_control::RENAME => object::rename(os, &name?, &name_at(os, r2)?)?,
        fs_control::COPY..=fs_control::COUNT => {
            let operation = [Operation::Copy, Operation::Wipe, Operation::Count][(reason - fs_control::COPY) as usize];
            let destination = if reason == fs_control::COPY { name_at(os, r2)? } else { String::new() };
            let dates = [(r4, r5), (r6, r7)].map(|(low, high)| u64::from(high & 0xFF) << 32 | u64::from(low));
            bulk::start(os, operation, &name?, &destination, r3, dates)?;
        }
        fs_control::NAME_TO_TYPE => os.frame.r[2] = catalogue::parse_type(os, &name?)?,
        fs_control::CANONICALISE => {
            let variable = if r3 == 0 { None } else { text::variable(os, &read_name(os, r3)?) };
            let prefixes = match variable {
                Some(prefixes) => prefixes,
                None if r4 != 0 => os.read_string(r4)?,
                None => String::new(),
            };
            let full_name = path::canonical(os, &name?, &text::gs_trans(os, &prefixes)?)?;
            os.frame.r[5] = path::return_text(os, r2, r5, &full_name)?;
        }
        fs_control::INFO_TO_TYPE => {
            let entry = syracuse_media::volume::Entry {
                name: name?.rsplit('.').next().unwrap_or_default().into(),
                is_directory: r6 >= 2,
                load: r2,
                ..Default::default()
            };
            os.set_reg(2, object::extended_type(os, &entry));
        }
        fs_control::READ_DEFECTS => drop(disc_call(os, DiscCall::ReadDefects { buffer: r2, size: r5 })?),
        fs_control::ADD_DEFECT => drop(disc_call(os, DiscCall::AddDefect(r2))?),
        fs_control::READ_USED_SPACE => drop(disc_call(os, DiscCall::ReadUsedSpace { buffer: r2, size: r5 })?),
        READ_BOOT_OPTION => os.frame.r[2] = disc_call(os, DiscCall::ReadBootOption)?,
        fs_control::WRITE_BOOT_OPTION => drop(disc_call(os, DiscCall::WriteBootOption(r2))?),
        fs_control::READ_FREE_SPACE => {
            let space = systems::free_space(os, &name?)?;
            os.set_regs(&space);
        }
        fs_control::NAME_DISC => {
            let new = name_at(os, r2)?;
            disc_call(os, DiscCall::Name(new))?;
        }
        fs_control::STAMP_IMAGE => drop(disc_call(os, DiscCall::Stamp(r2))?),
        fs_control::OBJECT_AT_OFFSET => {
            os.frame.r[2] = disc_call(os, DiscCall::ObjectAt { offset: r2, buffer: r3, size: r4 })?;
        }
        _ => return Err(Error::new(error::BAD_FS_CONTROL_REASON, "Bad FSControl call")),
    }
    Ok(())
}
