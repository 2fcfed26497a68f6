//! Whole files and directories: OS_File, and the operations that commands share with it.

use syracuse_machine::FileEvent;
use syracuse_media::volume::{Entry, Volume, VolumeError};

use super::path::{self, Found, Place};
use super::{draft, errors, not_found};
use crate::{Error, Os, Result};

pub(super) const READABLE: u8 = 1;
pub(super) const WRITABLE: u8 = 2;
pub(super) const LOCKED: u8 = 8;
pub(super) const DATA: u32 = 0xFFD;
/// Nothing larger fits in any machine's memory.
const LARGEST_LOAD: u32 = 16 << 20;
/// The size of the largest disc that RISC OS 3 can use.
const LARGEST_FILE: u32 = 512 << 20;

pub(super) fn file_type(entry: &Entry) -> Option<u32> {
    (entry.load >> 20 == 0xFFF).then_some(entry.load >> 8 & 0xFFF)
}

/// Centiseconds since 1900, if the object has a type.
pub(super) fn date(entry: &Entry) -> u64 {
    u64::from(entry.load & 0xFF) << 32 | u64::from(entry.exec)
}

/// The type as OS_File 20 to 23 and OS_GBPB 12 give it.
pub(super) fn extended_type(entry: &Entry) -> u32 {
    match (entry.is_directory, entry.name.starts_with('!')) {
        (true, true) => 0x2000,
        (true, false) => 0x1000,
        (false, _) => file_type(entry).unwrap_or(u32::MAX),
    }
}

pub(super) fn object_type(entry: &Entry) -> u32 {
    1 + u32::from(entry.is_directory)
}

/// Load and execution addresses that hold a type and the present time.
pub(super) fn stamp(os: &Os, file_type: u32) -> (u32, u32) {
    let now = os.time_of_day();
    (0xFFF0_0000 | (file_type & 0xFFF) << 8 | (now >> 32) as u32 & 0xFF, now as u32)
}

/// Copying through a buffer takes about a cycle for every two bytes.
pub(super) fn charge_transfer(os: &mut Os, length: usize) {
    os.charge((length / 2) as u32);
}

/// An existing file, looked for with each of `prefixes`.
pub(super) fn existing_file(os: &mut Os, name: &str, prefixes: &str) -> Result<Found> {
    path::require_name(os, name)?;
    match path::search(os, name, prefixes)? {
        Some(found) if found.entry.is_directory => Err(errors::is_a_directory(name)),
        Some(found) => Ok(found),
        None => Err(not_found(name)),
    }
}

pub(super) fn existing_object(os: &mut Os, name: &str) -> Result<Found> {
    path::require_name(os, name)?;
    path::search(os, name, "")?.ok_or_else(|| not_found(name))
}

/// The whole of a file.
pub(crate) fn read(os: &mut Os, found: &Found) -> Result<Vec<u8>> {
    let place = &found.place;
    if found.entry.is_directory {
        return Err(errors::is_a_directory(&found.path));
    } else if found.entry.attributes & READABLE == 0 {
        return Err(place.system().access_violation());
    } else if os.state.files.streams.is_being_written(place) {
        return Err(place.system().file_open());
    } else if found.entry.length > LARGEST_LOAD {
        return Err(Error::new(0x411, format!("'{}' is too big to fit in memory", found.path)));
    }
    let data = place.disc.with(os, |volume| volume.read(&place.path, 0, found.entry.length))?;
    charge_transfer(os, data.len());
    Ok(data)
}

/// Refuses to replace or remove what is open or locked.
fn check_unprotected(os: &Os, place: &Place, entry: &Entry) -> Result {
    if os.state.files.streams.is_open_within(place) {
        Err(place.system().file_open())
    } else if entry.attributes & LOCKED != 0 {
        Err(place.system().volume_error(VolumeError::Locked))
    } else {
        Ok(())
    }
}

/// How much of a file is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    /// The rest follows, and the host is then told that the file is closed.
    Start,
    /// The same, but the machine runs meanwhile, with the file open.
    Opening,
}

/// Makes or replaces a file. `name` is the caller's for it, for errors.
pub(super) fn save_at(
    os: &mut Os,
    place: &Place,
    name: &str,
    (load, exec): (u32, u32),
    data: &[u8],
    part: Part,
) -> Result {
    let old = place.entry(os)?;
    match &old {
        Some(entry) if entry.is_directory => return Err(errors::exists_as(name, "directory")),
        Some(entry) => check_unprotected(os, place, entry)?,
        None => {}
    }
    charge_transfer(os, data.len());
    if part != Part::Whole {
        place.notify(os, |path| FileEvent::Replacing { path });
    }
    if part == Part::Opening {
        draft::start(os, place, old.map_or(0, |old| old.length));
    }
    let saved = place.disc.with(os, |volume| volume.save(&place.path, load, exec, data));
    saved.or_else(|error| draft::close(os, place, false).and(Err(error)))
}

pub(super) fn save(os: &mut Os, name: &str, addresses: (u32, u32), data: &[u8]) -> Result {
    let place = path::target(os, name)?;
    save_at(os, &place, name, addresses, data, Part::Whole)
}

/// Checks that a file can grow from one length to another, before anything is allocated for it.
pub(super) fn check_room(volume: &mut dyn Volume, from: u32, to: u32) -> std::result::Result<(), VolumeError> {
    let fits = to <= from || to <= LARGEST_FILE && u64::from(to - from) <= volume.space()?.0;
    if fits { Ok(()) } else { Err(VolumeError::DiscFull) }
}

pub(super) fn create(os: &mut Os, name: &str, addresses: (u32, u32), length: u32) -> Result {
    let place = path::target(os, name)?;
    let old_length = place.entry(os)?.map_or(0, |entry| entry.length);
    place.disc.with(os, |volume| check_room(volume, old_length, length))?;
    save_at(os, &place, name, addresses, &[], Part::Start)?;
    let result = place.disc.with(os, |volume| volume.set_length(&place.path, length));
    place.notify(os, |path| FileEvent::Closed { path });
    result
}

pub(super) fn create_directory_at(os: &mut Os, place: &Place, name: &str) -> Result {
    match place.entry(os)? {
        Some(entry) if entry.is_directory => Ok(()),
        Some(_) => Err(errors::exists_as(name, "file")),
        None => place.disc.with(os, |volume| volume.create_directory(&place.path)),
    }
}

pub(super) fn create_directory(os: &mut Os, name: &str) -> Result {
    let place = path::target(os, name)?;
    create_directory_at(os, &place, name)
}

pub(super) fn delete_at(os: &mut Os, place: &Place, entry: &Entry) -> Result {
    check_unprotected(os, place, entry)?;
    let directories = os.state.files.directories(place.system());
    if directories.current.as_ref().is_some_and(|current| place.is(current)) {
        return Err(place.system().error(0x96, "Can't delete current directory"));
    } else if directories.library.as_ref().is_some_and(|library| place.is(library)) {
        return Err(place.system().error(0x97, "Can't delete library"));
    }
    place.disc.with(os, |volume| volume.remove(&place.path))
}

/// Gives what was deleted, if it existed.
pub(super) fn delete(os: &mut Os, name: &str) -> Result<Option<Entry>> {
    let place = path::target(os, name)?;
    let entry = place.entry(os)?;
    if let Some(entry) = &entry {
        delete_at(os, &place, entry)?;
    }
    Ok(entry)
}

pub(super) fn rename(os: &mut Os, old_name: &str, new_name: &str) -> Result {
    let old = path::search(os, old_name, "")?.ok_or_else(|| errors::object_not_found(old_name))?;
    let new = path::target(os, new_name)?;
    if new.disc != old.place.disc {
        return Err(Error::new(0xB0, "Bad rename"));
    } else if !old.place.is(&new) && new.entry(os)?.is_some() {
        return Err(Error::new(0xB0, format!("Can't rename as '{new_name}' already exists")));
    } else if !old.place.is(&new) && old.place.contains(&new) {
        return Err(new.system().error(0xB0, "Bad RENAME"));
    }
    check_unprotected(os, &old.place, &old.entry)?;
    new.disc.with(os, |volume| volume.rename(&old.place.path, &new.path))
}

/// Changes an object's catalogue information.
pub(super) fn amend(os: &mut Os, found: &Found, change: impl FnOnce(&mut Entry)) -> Result {
    let mut entry = found.entry.clone();
    change(&mut entry);
    found.place.disc.with(os, |volume| volume.set_info(&found.place.path, entry.load, entry.exec, entry.attributes))
}

/// Sets the date to now; a file without a type becomes Data.
pub(super) fn restamp(os: &mut Os, found: &Found) -> Result {
    let addresses = stamp(os, file_type(&found.entry).unwrap_or(DATA));
    amend(os, found, |entry| (entry.load, entry.exec) = addresses)
}

pub(super) fn set_type(os: &mut Os, found: &Found, new_type: u32) -> Result {
    let addresses = match file_type(&found.entry) {
        Some(_) => (found.entry.load & !0xF_FF00 | (new_type & 0xFFF) << 8, found.entry.exec),
        None => stamp(os, new_type),
    };
    amend(os, found, |entry| (entry.load, entry.exec) = addresses)
}

/// Loads a file at `address`, or else at its own; a file with a type has none, and its load action is run.
pub(super) fn load(os: &mut Os, found: &Found, address: Option<u32>) -> Result {
    if let (None, Some(file_type)) = (address, file_type(&found.entry)) {
        let action = format!("@LoadType_{file_type:03X}");
        if os.variable(&format!("Alias${action}")).is_none() {
            return Err(Error::new(0x409, "No load action specified for this file type"));
        }
        os.command(&format!("{action} {}", found.path));
        return Ok(());
    }
    let data = read(os, found)?;
    os.write_bytes(address.unwrap_or(found.entry.load), &data)
}

/// Which path a call searches.
#[derive(Clone, Copy)]
pub(super) enum Search {
    FilePath,
    /// The register holds a pointer to the prefixes.
    String(usize),
    /// The register holds a pointer to a variable's name.
    Variable(usize),
    None,
}

impl Search {
    pub(super) fn prefixes(self, os: &Os) -> Result<String> {
        match self {
            Self::FilePath => path::prefixes(os, "File$Path"),
            Self::String(register) => os.gs_trans(&os.read_string(os.reg(register))?),
            Self::Variable(register) => path::prefixes(os, &path::read_name(os, os.reg(register))?),
            Self::None => Ok(String::new()),
        }
    }
}

fn return_entry(os: &mut Os, entry: Option<&Entry>) {
    os.set_reg(0, entry.map_or(0, object_type));
    if let Some(entry) = entry {
        os.frame.r[2..6].copy_from_slice(&[entry.load, entry.exec, entry.length, entry.attributes.into()]);
    }
}

pub(super) fn os_file(os: &mut Os) -> Result {
    let [reason, name, r2, r3, r4, r5, ..] = os.frame.r;
    let reason = reason & 0xFF;
    if !matches!(reason, 0..=24 | 255) {
        return Err(Error::new(0x402, "Bad OSFile call"));
    }
    let name = &path::read_name(os, name)?;
    let search = match reason {
        5 | 20 | 255 => Search::FilePath,
        12 | 13 | 21 => Search::String(4),
        14 | 15 | 22 => Search::Variable(4),
        _ => Search::None,
    };
    let addresses = if matches!(reason, 10 | 11) { stamp(os, r2) } else { (r2, r3) };
    match reason {
        0 | 10 => {
            let data = os.read_bytes(r4, r5.wrapping_sub(r4))?;
            save(os, name, addresses, &data)
        }
        1..=4 => {
            let found = existing_object(os, name)?;
            amend(os, &found, |entry| match reason {
                1 => (entry.load, entry.exec, entry.attributes) = (r2, r3, r5 as u8),
                2 => entry.load = r2,
                3 => entry.exec = r3,
                _ => entry.attributes = r5 as u8,
            })
        }
        5 | 13 | 15 | 17 | 20..=23 => {
            path::require_name(os, name)?;
            let prefixes = search.prefixes(os)?;
            let entry = path::search(os, name, &prefixes)?.map(|found| found.entry);
            return_entry(os, entry.as_ref());
            if reason >= 20 {
                os.set_reg(6, entry.as_ref().map_or(u32::MAX, extended_type));
                if let Some(entry) = entry.filter(|entry| file_type(entry).is_some()) {
                    os.set_reg(2, entry.load & 0xFF);
                }
            }
            Ok(())
        }
        6 => delete(os, name).map(|entry| return_entry(os, entry.as_ref())),
        7 | 11 => create(os, name, addresses, r5.wrapping_sub(r4)),
        8 => create_directory(os, name),
        9 => existing_object(os, name).and_then(|found| restamp(os, &found)),
        18 => existing_object(os, name).and_then(|found| set_type(os, &found, r2)),
        19 => Err(match r2 {
            0 => not_found(name),
            1 => errors::is_a_file(name),
            0x100 => errors::directory_not_found(name),
            _ => errors::is_a_directory(name),
        }),
        24 => existing_object(os, name).map(|_| os.set_reg(2, super::stream::BLOCK_SIZE)),
        _ => {
            let prefixes = search.prefixes(os)?;
            let found = existing_file(os, name, &prefixes)?;
            load(os, &found, (r3 & 0xFF == 0).then_some(r2))?;
            return_entry(os, Some(&found.entry));
            Ok(())
        }
    }
}
