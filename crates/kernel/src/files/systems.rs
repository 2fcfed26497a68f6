//! Filing systems as wholes: adding and removing them, finding their modules, and calls about their discs.

use syracuse_riscos::error;

use super::directories;
use super::guest::{self, Added, Request, Value, flag};
use super::names::added::func;
use super::names::disc::Disc;
use super::names::path::{self, read_name};
use super::names::place::{Directories, Location};
use super::names::state::{Names, all_directories, directories_of, implied_system};
use super::names::system::{DiscCall, SystemId};
use super::names::wildcard::is_wild;
use super::names::{draft, errors, images};
use super::objects::handles::{self, Streams};
use crate::{Error, Module, Os, Result, modules};

/// The filing system that a line starts with, as `ADFS:` or `-ADFS-`, and the rest.
pub fn split_system_name<'a>(os: &Os, line: &'a str) -> Option<(&'a str, &'a str)> {
    path::split_prefix(os, line).filter(|(name, _)| SystemId::named(os, name).is_some())
}

/// Has the filing system of this name, if there is one, stand in for the current one during some work.
pub fn with_temporary_system<T>(os: &mut Os, name: &str, work: impl FnOnce(&mut Os) -> T) -> T {
    let Some(system) = SystemId::named(os, name).filter(|_| !name.is_empty()) else { return work(os) };
    let before = Names::of_mut(os).temporary.replace(system);
    let done = work(os);
    Names::of_mut(os).temporary = before;
    done
}

/// The base and the private word of the two guest modules whose filing-system commands are now in force.
pub fn command_modules(os: &Os) -> [Option<[u32; 2]>; 2] {
    let system = implied_system(os);
    let primary = system.driver(os).ok().and_then(|driver| driver.module(os, &system));
    [primary, Added::of(os).system(system.number()).and_then(|system| system.secondary_module)]
}

/// The same for a built-in filing system. FileCore has only one instance, so the secondary's word stands for each.
pub fn built_in_modules(os: &Os) -> [Option<[u32; 2]>; 2] {
    let driver = implied_system(os).driver(os).ok().filter(|_| !os.rom.is_first_release());
    let [primary, secondary] = [0, 1].map(|index| {
        let title = driver?.module_titles().get(index)?;
        modules::lookup(os, modules::active(os), title)
    });
    [primary, secondary].map(|module| Some([module?.base, secondary.or(primary)?.private_word]))
}

/// A filing system given by number or by name, or else what it was asked for by.
pub fn system_in_r1(os: &Os) -> Result<std::result::Result<SystemId, String>> {
    Ok(match os.reg(1) {
        number @ ..0x100 => SystemId::numbered(os, number).ok_or(number.to_string()),
        address => {
            let name = os.read_until(address, |byte| byte <= b' ' || b"#:-".contains(&byte))?;
            SystemId::named(os, &name).ok_or(name)
        }
    })
}

pub fn existing_system_in_r1(os: &Os) -> Result<SystemId> {
    system_in_r1(os)?.map_err(|name| errors::no_such_system(&name))
}

/// OS_FSControl 11: takes a filing system's name from the front of a command.
pub fn take_prefix(os: &mut Os) -> Result {
    let start = os.reg(1);
    let text = os.read_string(start)?;
    let previous = implied_system(os);
    let address_of = |rest: &str| start.wrapping_add((text.chars().count() - rest.chars().count()) as u32);
    os.frame.r[2..4].copy_from_slice(&[u32::MAX, 0]);
    let Some((prefix, rest)) = path::split_prefix(os, &text) else { return Ok(()) };
    if let Some(special) = text.strip_prefix(prefix).and_then(|rest| rest.strip_prefix('#')) {
        os.set_reg(3, address_of(special));
    }
    if let Some(system) = SystemId::named(os, prefix) {
        Names::of_mut(os).temporary = Some(system);
        os.frame.r[1..3].copy_from_slice(&[address_of(rest), previous.number()]);
    }
    Ok(())
}

/// For a filing system that is about to go: closes its files, and leaves nothing that refers to it.
pub fn forget_system(os: &mut Os, system: &SystemId) -> Result {
    // It goes whether or not its files close cleanly.
    directories::leave_discs(os, system, |_| true).ok();
    if guest::is_postponed(os) {
        return Err(guest::postponement());
    }
    *directories_of(os, system) = Directories::default();
    let names = Names::of_mut(os);
    names.temporary.take_if(|temporary| temporary == system);
    if names.current == *system {
        directories::select(os, &SystemId::default());
    }
    Ok(())
}

/// OS_FSControl 16.
pub fn remove_system(os: &mut Os) -> Result {
    let system = existing_system_in_r1(os)?;
    forget_system(os, &system)?;
    Added::of_mut(os).systems.retain(|added| u32::from(added.number()) != system.number());
    Ok(())
}

/// OS_FSControl 17.
pub fn add_secondary_module(os: &mut Os) -> Result {
    let system = existing_system_in_r1(os)?;
    let module = crate::modules::named(os, &read_name(os, os.reg(2))?)?;
    let secondary = [module.base, os.reg(3)];
    for added in &mut Added::of_mut(os).systems {
        if u32::from(added.number()) == system.number() {
            added.secondary_module = Some(secondary);
        }
    }
    Ok(())
}

/// OS_FSControl 36.
pub fn remove_image_system(os: &mut Os, file_type: u32) -> Result {
    if !Added::of(os).image_systems.iter().any(|system| system.file_type == file_type) {
        return Err(Error::new(error::NO_SUCH_FILING_SYSTEM, "Unknown filing system"));
    }
    let images = Names::of(os).images.iter().filter(|image| image.file_type == file_type);
    let places: Vec<Location> = images.map(|image| image.place.clone()).collect();
    handles::close_where(os, |_, place| place.is_some_and(|place| places.iter().any(|image| image.contains(place))))
        .ok();
    if guest::is_postponed(os) {
        return Err(guest::postponement());
    }
    Added::of_mut(os).image_systems.retain(|system| system.file_type != file_type);
    Ok(())
}

/// Calls FSEntry_Func with R0 to R2, and says whether the filing system has guest code for that.
pub fn tell_system(os: &mut Os, system: &SystemId, r: [u32; 3]) -> Result<bool> {
    let Some(routine) = Added::of(os).system(system.number()).map(|system| system.entries.func) else {
        return Ok(false);
    };
    guest::call(os, Request::code(routine, r.map(Value::Word))).map(|_| true)
}

/// Closes every file, forgets the directories of the current filing system, and tells the added ones.
pub fn shut_down(os: &mut Os) -> Result {
    let closed = handles::close(os, 0);
    directories::leave_discs(os, &implied_system(os), |_| true)?;
    for system in Added::of(os).systems.clone() {
        tell_system(os, &SystemId::owned(system.number(), system.name), [func::SHUT_DOWN, 0, 0])?;
    }
    closed
}

/// `*Opt`.
pub fn set_option(os: &mut Os, option: u32, value: u32) -> Result {
    const DEFAULTS: u32 = 0;
    const MESSAGES: u32 = 1;
    const BOOT: u32 = 4;
    let system = &implied_system(os);
    if matches!(option, DEFAULTS | MESSAGES) && !os.rom.is_first_release() {
        Names::of_mut(os).message_levels.insert(system.number(), if option == MESSAGES { value } else { 0 });
    }
    if option != MESSAGES && !tell_system(os, system, [func::OPT, option, value])? && option == BOOT {
        let disc = path::current_disc(os, system)?;
        system.driver(os)?.disc_call(os, &disc, DiscCall::WriteBootOption(value))?;
    }
    Ok(())
}

pub fn boot(os: &mut Os) -> Result {
    if !tell_system(os, &implied_system(os), [func::BOOT, 0, 0])? {
        os.command("Run &.!Boot");
    }
    Ok(())
}

/// Makes a call about the disc or the image that an object is on.
pub fn disc_call(os: &mut Os, name: &str, call: DiscCall) -> Result<u32> {
    let place = path::pattern(os, name)?;
    match (images::door_into(os, &place)?, call) {
        (Some(door), call) => door.disc_call(os, &place, call),
        (None, DiscCall::Name(new)) => name_disc(os, &place.disc, &new).map(|()| 0),
        (None, call) => place.system().driver(os)?.disc_call(os, &place.disc, call),
    }
}

/// Free space, the largest object that could be made, and the whole size.
pub fn free_space(os: &mut Os, name: &str) -> Result<[u32; 3]> {
    let place = path::pattern(os, name)?;
    if let Some(door) = images::door_into(os, &place)? {
        if !door.entries.has(flag::EXTENSIONS) {
            return Err(errors::bad_operation(place.system().name()));
        }
        let [free, largest, total, ..] = door.func(os, func::READ_FREE_SPACE, &place.path, [0; 4].map(Value::Word))?.r;
        return Ok([free, largest, total]);
    }
    let (free, total) = place.disc.with(os, |volume| volume.space())?;
    Ok([free, free, total].map(|size| size.min(i32::MAX as u64) as u32))
}

/// Renames one of our own filing systems' discs. Whatever is open or set on it stays so.
pub fn name_disc(os: &mut Os, disc: &Disc, name: &str) -> Result {
    if !(2..=10).contains(&name.chars().count()) {
        return Err(Error::new(error::BAD_PARAMETERS, format!("'{name}' is a bad disc name")));
    } else if is_wild(name) {
        return Err(disc.system.error(error::WILD_CARDS, "Wild cards"));
    }
    disc.system.driver(os)?.disc_call(os, disc, DiscCall::Name(name.into()))?;
    let rename = |place: &mut Location| {
        if place.disc.system == disc.system && place.disc.name == disc.name {
            name.clone_into(&mut place.disc.name);
        }
    };
    Names::of_mut(os).known_discs.retain(|known| known != disc);
    all_directories(os).flatten().for_each(rename);
    draft::all_places(os).for_each(rename);
    Streams::of_mut(os).places().for_each(rename);
    Names::of_mut(os).images.iter_mut().for_each(|image| rename(&mut image.place));
    Ok(())
}
