//! Opening files, directories and devices.

use syracuse_machine::FileUse;
use syracuse_media::volume::{Entry, VolumeError};
use syracuse_riscos::error;

use super::changes::{self, Change};
use super::handles::{Streams, release_images};
use super::object::{self, LOCKED, Part, READABLE, WRITABLE};
use super::stream::{Object, Stream};
use crate::files::guest::{self, Opening, flag};
use crate::files::names::added::Door;
use crate::files::names::devices::Device;
use crate::files::names::disc::Disc;
use crate::files::names::place::{Found, Location};
use crate::files::names::{errors, images, path};
use crate::{Error, Module, Os, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Makes a new, empty file.
    Create,
    Update,
}

fn free_handle(os: &Os) -> Result<u8> {
    let free = (1..=u8::MAX).rev().find(|handle| !Streams::of(os).0.contains_key(handle));
    free.ok_or_else(|| Error::new(error::TOO_MANY_OPEN_FILES, "Too many open files"))
}

/// Opens a file, and gives its handle if it exists.
pub fn open(os: &mut Os, name: &str, access: Access, prefixes: &str) -> Result<Option<u8>> {
    let handle = open_any(os, name, access, prefixes)?;
    let reason = match access {
        Access::Read => 0x40,
        Access::Create => 0x80,
        Access::Update => 0xC0,
    };
    os.machine.note_file_use(|| match handle {
        Some(handle) => FileUse::Opened { name: name.into(), handle: handle.into(), reason },
        None => FileUse::NotFound { name: name.into() },
    });
    Ok(handle)
}

fn open_any(os: &mut Os, name: &str, access: Access, prefixes: &str) -> Result<Option<u8>> {
    path::require_name(os, name)?;
    let handle = free_handle(os)?;
    let system = path::named_system(os, name);
    if let Some(device) = system.as_ref().and_then(Device::of) {
        return open_device(os, device, access).map(Some);
    }
    let opens_anything = system.is_some_and(|system| system.information(os) & flag::ALWAYS_OPEN != 0);
    let (place, entry) = match access {
        Access::Create => {
            let place = place_to_create(os, name)?;
            let entry = place.entry(os)?;
            (place, entry)
        }
        _ => match path::search(os, name, prefixes)? {
            Some(Found { place, entry, .. }) => (place, Some(entry)),
            None if opens_anything => (path::pattern(os, name)?, None),
            None => return Ok(None),
        },
    };
    if access == Access::Update {
        place.system().check_writable(os)?;
    }
    if entry.as_ref().is_some_and(|entry| entry.is_directory) {
        if access == Access::Create {
            return Err(errors::is_a_directory(name));
        }
        return insert(os, Stream::new(Object::Directory(place), 0)).map(Some);
    }
    release_images(os, &place)?;
    if access == Access::Create && entry.is_none() {
        let addresses = object::stamp(os, object::DATA);
        changes::announce(os, &place, &Change::Create { addresses, start: 0, length: 0 })?;
    }
    if access != Access::Read {
        changes::announce(os, &place, &Change::Open { handle })?;
    }
    if let Some(door) = images::door_to(os, &place)? {
        return open_added(os, &door, place, entry.as_ref(), access);
    }
    let stream = match entry {
        // One that may not be written is opened all the same, and left as it is.
        Some(entry) if access != Access::Create || !may_write(&entry) => open_existing(os, place, &entry, access)?,
        old => open_afresh(os, place, name, old.as_ref())?,
    };
    insert(os, stream).map(Some)
}

/// Here, unlike in a save, a wildcard may pick a file that exists.
fn place_to_create(os: &mut Os, name: &str) -> Result<Location> {
    if !path::has_wild_leaf(name) || path::has_alternatives(os, name) {
        return path::target(os, name);
    }
    match path::search(os, name, "")? {
        Some(Found { place, .. }) => place.system().check_writable(os).map(|()| place),
        None => Err(path::pattern(os, name)?.system().error(error::WILD_CARDS, "Wild cards")),
    }
}

fn may_write(entry: &Entry) -> bool {
    entry.attributes & (WRITABLE | LOCKED) == WRITABLE
}

fn open_existing(os: &Os, place: Location, entry: &Entry, access: Access) -> Result<Stream> {
    let (streams, is_update) = (Streams::of(os), access != Access::Read);
    if entry.attributes & (READABLE | WRITABLE) == 0 {
        return Err(place.system().access_violation());
    } else if streams.is_being_written(&place) || is_update && streams.is_open_within(&place) {
        return Err(place.system().file_open());
    }
    Ok(Stream { is_writable: is_update && may_write(entry), ..Stream::new(Object::File(place), entry.length) })
}

/// A file that is emptied keeps its type.
fn addresses_afresh(os: &mut Os, old: Option<&Entry>) -> (u32, u32) {
    match old.filter(|_| !os.rom.is_first_release()) {
        Some(old) => object::new_stamp(os, old),
        None => object::stamp(os, object::DATA),
    }
}

fn open_afresh(os: &mut Os, place: Location, name: &str, old: Option<&Entry>) -> Result<Stream> {
    let addresses = addresses_afresh(os, old);
    let no_directory = place.system().volume_error(VolumeError::NotFound).number;
    object::save_at(os, &place, name, addresses, &[], Part::Opening, &[]).map_err(|error| {
        if error.number == no_directory { Error::new(error::NOT_FOUND, format!("Can't open '{name}'")) } else { error }
    })?;
    if old.is_none() {
        changes::show_saved(os, &place, addresses, 0)?;
    }
    Ok(Stream { is_writable: true, is_replacement: true, ..Stream::new(Object::File(place), 0) })
}

fn insert(os: &mut Os, stream: Stream) -> Result<u8> {
    let handle = free_handle(os)?;
    Streams::of_mut(os).0.insert(handle, stream);
    Ok(handle)
}

fn open_device(os: &mut Os, device: Device, access: Access) -> Result<u8> {
    let is_possible = match access {
        Access::Read => device.can_be_read(),
        Access::Create => device.can_be_written(),
        Access::Update => true,
    };
    if !is_possible {
        return Err(device.refusal());
    }
    if access != Access::Read {
        let place = Location { disc: Disc::driveless(os, &device.id(), "", "")?, path: Vec::new() };
        changes::announce(os, &place, &Change::Open { handle: free_handle(os)? })?;
    }
    let is_writable = access != Access::Read && device.can_be_written();
    insert(
        os,
        Stream { is_writable, is_modified: access == Access::Create, ..Stream::new(Object::of_device(device), 0) },
    )
}

fn open_added(os: &mut Os, door: &Door, place: Location, old: Option<&Entry>, access: Access) -> Result<Option<u8>> {
    let how = match access {
        Access::Read => Opening::Read,
        // A filing system that opens anything has no files to make.
        Access::Create if door.entries.has(flag::ALWAYS_OPEN) => Opening::Create,
        Access::Create => {
            let addresses = addresses_afresh(os, old);
            door.create(os, &place.path, addresses, 0)?;
            Opening::Update
        }
        Access::Update => Opening::Update,
    };
    // The filing system is told the handle, which is kept for it while it opens files of its own.
    let free = free_handle(os)?;
    let handle = guest::remember_handle(os, &place.to_string(), free);
    let channel = door.open(os, &place.path, how, handle);
    let is_waiting = guest::is_postponed(os);
    let streams = &mut Streams::of_mut(os).0;
    streams.remove(&handle);
    if is_waiting {
        streams.insert(handle, Stream::new(Object::Null, 0));
    }
    let Some(channel) = channel? else { return Ok(None) };
    let (is_writable, is_new) = (access != Access::Read && channel.may_write(), access == Access::Create);
    let extent = if is_new { 0 } else { channel.extent };
    let stream = Stream::new(Object::Added(place, channel.into()), extent);
    streams.insert(handle, Stream { is_writable, is_modified: is_new, ..stream });
    Ok(Some(handle))
}
