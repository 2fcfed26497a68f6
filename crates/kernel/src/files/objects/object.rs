//! Whole files and directories: the operations that OS_File and the commands share.

use syracuse_machine::{FileEvent, FileUse};
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::error;

use super::changes::{self, Change};
use super::handles::{Streams, release_images};
use crate::files::guest;
use crate::files::names::errors::not_found;
use crate::files::names::place::{Found, Location, is_container};
use crate::files::names::state::directories_of;
use crate::files::names::wildcard::is_wild;
use crate::files::names::{draft, errors, images, path};
use crate::layout::APPLICATION;
use crate::{Error, Module, Os, Result, text};

pub const READABLE: u8 = 1;
pub const WRITABLE: u8 = 2;
pub const LOCKED: u8 = 8;
pub const DATA: u32 = 0xFFD;
/// Nothing larger fits in any machine's memory.
pub const LARGEST_LOAD: u32 = 16 << 20;
/// The size of the largest disc that RISC OS 3 can use.
const LARGEST_FILE: u32 = 512 << 20;

pub fn file_type(entry: &Entry) -> Option<u32> {
    (entry.load >> 20 == 0xFFF).then_some(entry.load >> 8 & 0xFFF)
}

/// Centiseconds since 1900, if the object has a type.
pub fn date(entry: &Entry) -> u64 {
    u64::from(entry.load & 0xFF) << 32 | u64::from(entry.exec)
}

/// The type as OS_File 20 to 23 and OS_GBPB 12 give it.
pub fn extended_type(os: &Os, entry: &Entry) -> u32 {
    match (is_container(os, entry), entry.name.starts_with('!')) {
        (true, true) => 0x2000,
        (true, false) => 0x1000,
        (false, _) => file_type(entry).unwrap_or(u32::MAX),
    }
}

/// 1 for a file, 2 for a directory, and 3 for an image, which is both.
pub fn object_type(os: &Os, entry: &Entry) -> u32 {
    u32::from(!entry.is_directory) | u32::from(is_container(os, entry)) << 1
}

/// Load and execution addresses that hold a type and the present time.
pub fn stamp(os: &mut Os, file_type: u32) -> (u32, u32) {
    let now = guest::time(os);
    (0xFFF0_0000 | (file_type & 0xFFF) << 8 | (now >> 32) as u32 & 0xFF, now as u32)
}

/// Copying through a buffer takes about a cycle for every two bytes.
pub fn charge_transfer(os: &mut Os, length: usize) {
    os.charge((length / 2) as u32);
}

/// Tells a debugger's log of files that a name led nowhere.
pub fn note_absence(os: &mut Os, name: &str) {
    os.machine.note_file_use(|| FileUse::NotFound { name: name.into() });
}

fn absent(os: &mut Os, name: &str) -> Error {
    note_absence(os, name);
    not_found(name)
}

/// An existing file, looked for with each of `prefixes`.
pub fn existing_file(os: &mut Os, name: &str, prefixes: &str) -> Result<Found> {
    path::require_name(os, name)?;
    match path::search(os, name, prefixes)? {
        Some(found) if found.entry.is_directory => Err(errors::is_a_directory(name)),
        Some(found) => Ok(found),
        None => Err(absent(os, name)),
    }
}

pub fn on_file_path(os: &mut Os, name: &str) -> Result<Found> {
    let prefixes = path::prefixes(os, "File$Path")?;
    existing_file(os, name, &prefixes)
}

pub fn existing_object(os: &mut Os, name: &str) -> Result<Found> {
    path::require_name(os, name)?;
    path::search(os, name, "")?.ok_or_else(|| absent(os, name))
}

pub fn check_readable(os: &mut Os, found: &Found) -> Result {
    let place = &found.place;
    release_images(os, place)?;
    if found.entry.is_directory {
        Err(errors::is_a_directory(&found.path))
    } else if found.entry.attributes & READABLE == 0 && images::door_to(os, place)?.is_none() {
        Err(place.system().access_violation())
    } else if Streams::of(os).is_being_written(place) {
        Err(place.system().file_open())
    } else {
        Ok(())
    }
}

/// The whole of a file.
pub fn read(os: &mut Os, found: &Found) -> Result<Vec<u8>> {
    let place = &found.place;
    check_readable(os, found)?;
    if found.entry.length > LARGEST_LOAD {
        return Err(Error::new(error::NO_MEMORY_FOR_FILE, format!("'{}' is too big to fit in memory", found.path)));
    }
    let data = place.disc.with(os, |volume| volume.read(&place.path, 0, found.entry.length))?;
    charge_transfer(os, data.len());
    os.machine.note_file_use(|| FileUse::Loaded { name: found.path.clone(), length: data.len() as u32 });
    Ok(data)
}

/// Refuses to replace or remove what is open or locked. Guest code does that for its own files.
fn check_unprotected(os: &mut Os, place: &Location, entry: &Entry) -> Result {
    place.system().check_writable(os)?;
    release_images(os, place)?;
    if Streams::of(os).is_open_within(place) {
        Err(place.system().file_open())
    } else if entry.attributes & LOCKED != 0 && images::door_to(os, place)?.is_none() {
        Err(place.system().volume_error(VolumeError::Locked))
    } else {
        Ok(())
    }
}

/// How much of a file is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    /// The rest follows, and the host is then told that the file is closed.
    Start,
    /// The same, but the machine runs meanwhile, with the file open.
    Opening,
}

/// Makes or replaces a file. `name` is the caller's for it, for errors. `changes` are announced first.
pub fn save_at(
    os: &mut Os,
    place: &Location,
    name: &str,
    (load, exec): (u32, u32),
    data: &[u8],
    part: Part,
    changes: &[Change],
) -> Result {
    let old = place.entry(os)?;
    if old.as_ref().is_some_and(|entry| entry.is_directory) {
        return Err(errors::exists_as(name, "directory"));
    }
    for change in changes {
        changes::announce(os, place, change)?;
    }
    if let Some(entry) = &old {
        check_unprotected(os, place, entry)?;
    }
    charge_transfer(os, data.len());
    if part != Part::Whole {
        place.notify(os, |path| FileEvent::Replacing { path });
    }
    if part == Part::Opening {
        draft::start(os, place, old.map_or(0, |old| old.length));
    }
    let saved = place.disc.with(os, |volume| volume.save(&place.path, load, exec, data));
    saved.or_else(|error| draft::close(os, place, false).and(Err(error)))?;
    match part {
        Part::Whole => {
            os.machine.note_file_use(|| FileUse::Saved { name: place.to_string(), length: data.len() as u32 })
        }
        Part::Start => os.machine.note_file_use(|| FileUse::Created { name: place.to_string() }),
        Part::Opening => {}
    }
    Ok(())
}

/// `start` is where the data was in memory.
pub fn save(os: &mut Os, name: &str, addresses: (u32, u32), start: u32, data: &[u8]) -> Result {
    let place = path::target(os, name)?;
    let length = data.len() as u32;
    save_at(os, &place, name, addresses, data, Part::Whole, &[Change::Save { addresses, start, length }])?;
    changes::show_saved(os, &place, addresses, length)
}

/// Checks that a file can grow from one length to another, before anything is allocated for it.
pub fn check_room(volume: &mut dyn Volume, from: u32, to: u32) -> std::result::Result<(), VolumeError> {
    let fits = to <= from || to <= LARGEST_FILE && u64::from(to - from) <= volume.space()?.0;
    if fits { Ok(()) } else { Err(VolumeError::DiscFull) }
}

pub fn create(os: &mut Os, name: &str, addresses: (u32, u32), start: u32, length: u32) -> Result {
    let place = path::target(os, name)?;
    let change = Change::Create { addresses, start, length };
    if let Some(door) = images::door_to(os, &place)? {
        changes::announce(os, &place, &change)?;
        door.create(os, &place.path, addresses, length)?;
        return changes::show_saved(os, &place, addresses, length);
    }
    let old_length = place.entry(os)?.map_or(0, |entry| entry.length);
    place.disc.with(os, |volume| check_room(volume, old_length, length))?;
    save_at(os, &place, name, addresses, &[], Part::Start, &[change])?;
    let result = place.disc.with(os, |volume| volume.set_length(&place.path, length));
    place.notify(os, |path| FileEvent::Closed { path });
    result.and_then(|()| changes::show_saved(os, &place, addresses, length))
}

/// Makes a directory where there is nothing.
pub fn new_directory(os: &mut Os, place: &Location) -> Result {
    changes::announce(os, place, &Change::CreateDirectory)?;
    let (load, exec) = stamp(os, DATA);
    // The others date theirs for themselves.
    let needs_date = place.system().is_file_core(os) && !os.rom.is_first_release();
    place.disc.with(os, |volume| {
        volume.create_directory(&place.path)?;
        if needs_date { volume.set_info(&place.path, load, exec, 0) } else { Ok(()) }
    })?;
    os.machine.note_file_use(|| FileUse::CreatedDirectory { name: place.to_string() });
    Ok(())
}

pub fn create_directory(os: &mut Os, name: &str) -> Result {
    let place = path::target(os, name)?;
    match place.entry(os)? {
        Some(entry) if entry.is_directory => Ok(()),
        Some(_) => Err(errors::exists_as(name, "file")),
        None => new_directory(os, &place),
    }
}

pub fn delete_at(os: &mut Os, place: &Location, entry: &Entry) -> Result {
    changes::announce(os, place, &Change::Delete)?;
    check_unprotected(os, place, entry)?;
    let directories = directories_of(os, place.system());
    if directories.current.as_ref().is_some_and(|current| place.is(current)) {
        return Err(place.system().error(error::CANNOT_DELETE_CURRENT_DIRECTORY, "Can't delete current directory"));
    } else if directories.library.as_ref().is_some_and(|library| place.is(library)) {
        return Err(place.system().error(error::CANNOT_DELETE_LIBRARY, "Can't delete library"));
    }
    place.disc.with(os, |volume| volume.remove(&place.path))?;
    os.machine.note_file_use(|| FileUse::Deleted { name: place.to_string() });
    Ok(())
}

/// Gives what was deleted, if it existed.
pub fn delete(os: &mut Os, name: &str) -> Result<Option<Entry>> {
    if path::has_alternatives(os, name) && !is_wild(name) {
        let Some(Found { place, entry, .. }) = path::search(os, name, "")? else { return Ok(None) };
        return delete_at(os, &place, &entry).map(|()| Some(entry));
    }
    let place = path::target(os, name)?;
    let entry = place.entry(os)?;
    match &entry {
        Some(entry) => delete_at(os, &place, entry)?,
        None => note_absence(os, name),
    }
    Ok(entry)
}

pub fn rename(os: &mut Os, old_name: &str, new_name: &str) -> Result {
    let Some(old) = path::search(os, old_name, "")? else {
        note_absence(os, old_name);
        return Err(errors::object_not_found(old_name));
    };
    let new = path::target(os, new_name)?;
    if new.disc != old.place.disc {
        return Err(errors::bad_rename());
    } else if !old.place.is(&new) && new.entry(os)?.is_some() {
        return Err(Error::new(error::BAD_RENAME, format!("Can't rename as '{new_name}' already exists")));
    } else if !old.place.is(&new) && old.place.contains(&new) {
        return Err(new.system().error(error::BAD_RENAME, "Bad RENAME"));
    }
    changes::announce(os, &old.place, &Change::Rename { to: &new })?;
    check_unprotected(os, &old.place, &old.entry)?;
    new.disc.with(os, |volume| volume.rename(&old.place.path, &new.path))?;
    os.machine.note_file_use(|| FileUse::Renamed { from: old.path.clone(), to: new.to_string() });
    for special in directories_of(os, new.system()).each().into_iter().flatten() {
        if old.place.contains(special) {
            special.path.splice(..old.place.path.len(), new.path.clone());
        }
    }
    Ok(())
}

/// Changes an object's catalogue information.
pub fn amend(os: &mut Os, found: &Found, change: impl FnOnce(&mut Entry)) -> Result {
    found.place.system().check_writable(os)?;
    let mut entry = found.entry.clone();
    change(&mut entry);
    changes::announce(os, &found.place, &Change::WriteInfo(&entry))?;
    write_info(os, &found.place, &entry)
}

/// The same, unannounced.
pub fn write_info(os: &mut Os, place: &Location, entry: &Entry) -> Result {
    place.disc.with(os, |volume| volume.set_info(&place.path, entry.load, entry.exec, entry.attributes))
}

/// The addresses that give an object the present date; one without a type becomes Data.
pub fn new_stamp(os: &mut Os, entry: &Entry) -> (u32, u32) {
    stamp(os, file_type(entry).unwrap_or(DATA))
}

pub fn restamp(os: &mut Os, found: &Found) -> Result {
    let addresses = new_stamp(os, &found.entry);
    amend(os, found, |entry| (entry.load, entry.exec) = addresses)
}

pub fn set_type(os: &mut Os, found: &Found, new_type: u32) -> Result {
    let addresses = match file_type(&found.entry) {
        Some(_) => (found.entry.load & !0xF_FF00 | (new_type & 0xFFF) << 8, found.entry.exec),
        None => stamp(os, new_type),
    };
    amend(os, found, |entry| (entry.load, entry.exec) = addresses)
}

/// Loads a file at `address`, or else at its own. Of files with a type only an Absolute one has that, and for any
/// other the load action is run.
pub fn load(os: &mut Os, found: &Found, address: Option<u32>) -> Result {
    let is_absolute = found.entry.file_type() == Some(syracuse_media::file_type::ABSOLUTE);
    let address = address.or(is_absolute.then_some(APPLICATION));
    if let (None, Some(file_type)) = (address, file_type(&found.entry)) {
        let action = format!("@LoadType_{file_type:03X}");
        if text::variable(os, &format!("Alias${action}")).is_none() {
            return Err(Error::new(error::NO_LOAD_ACTION, "No load action specified for this file type"));
        }
        os.command(&format!("{action} {}", found.path));
        return Ok(());
    }
    let data = read(os, found)?;
    let written = os.write_bytes(address.unwrap_or(found.entry.load), &data);
    written.map_err(|_| Error::new(error::NO_MEMORY_FOR_FILE, "No writable memory at this address"))?;
    changes::show_loaded(os, &found.place, &found.entry)
}

/// Which path a call searches.
#[derive(Clone, Copy)]
pub enum Search {
    FilePath,
    /// The register holds a pointer to the prefixes.
    String(usize),
    /// The register holds a pointer to a variable's name.
    Variable(usize),
    None,
}

impl Search {
    pub fn prefixes(self, os: &Os) -> Result<String> {
        match self {
            Self::FilePath => path::prefixes(os, "File$Path"),
            Self::String(register) => text::gs_trans(os, &os.read_string(os.reg(register))?),
            Self::Variable(register) => path::prefixes(os, &path::read_name(os, os.reg(register))?),
            Self::None => Ok(String::new()),
        }
    }
}
