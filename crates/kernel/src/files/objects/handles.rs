//! The table of open files, and opening and closing them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_riscos::error;

use super::object::{self, LOCKED, Part, READABLE, WRITABLE};
use super::stream::{Object, Stream};
use crate::files::guest::{self, Added, Opening, flag};
use crate::files::names::added::Door;
use crate::files::names::devices::Device;
use crate::files::names::images::{self, Image};
use crate::files::names::place::{Found, Location};
use crate::files::names::state::Names;
use crate::files::names::system::SystemId;
use crate::files::names::{draft, errors, path};
use crate::{Calls, Error, Module, Os, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Makes a new, empty file.
    Create,
    Update,
}

/// The open files, by handle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Streams(BTreeMap<u8, Stream>);

impl Module for Streams {
    const TITLE: &str = "open files";

    fn register(_calls: &mut Calls) {}

    fn is_valid(&self) -> bool {
        self.0.values().all(Stream::is_valid)
    }
}

impl Streams {
    pub(super) fn get(&self, handle: u8) -> Option<&Stream> {
        self.0.get(&handle)
    }

    pub fn handles(&self) -> Vec<u8> {
        self.0.keys().copied().collect()
    }

    /// Guest code decides for itself what may be done to the files that it has open, so those do not count.
    pub fn is_open_within(&self, place: &Location) -> bool {
        self.0.values().any(|stream| matches!(&stream.object, Object::File(file) if place.contains(file)))
    }

    pub fn is_being_written(&self, place: &Location) -> bool {
        self.0.values().any(|stream| stream.is_writable && matches!(&stream.object, Object::File(it) if place.is(it)))
    }

    /// For a disc that has been given another name.
    pub fn places(&mut self) -> impl Iterator<Item = &mut Location> {
        self.0.values_mut().filter_map(|stream| match &mut stream.object {
            Object::File(place) | Object::Directory(place) | Object::Added(place, _) => Some(place),
            _ => None,
        })
    }
}

/// Lends a stream out, so that it and the system can both be changed. If the work must wait for guest code, the stream
/// is left as it was.
pub(super) fn with_stream<T>(
    os: &mut Os,
    handle: u8,
    work: impl FnOnce(&mut Os, &mut Stream) -> Result<T>,
) -> Result<T> {
    let mut stream = Streams::of_mut(os).0.remove(&handle).ok_or_else(errors::bad_handle)?;
    let may_wait = matches!(stream.object, Object::Added(..) | Object::Keyboard { .. }) || Added::of(os).has_drivers;
    let before = may_wait.then(|| stream.clone());
    let result = work(os, &mut stream);
    let stream = before.filter(|_| guest::is_postponed(os)).unwrap_or(stream);
    Streams::of_mut(os).0.insert(handle, stream);
    result
}

fn free_handle(os: &Os) -> Result<u8> {
    let free = (1..=u8::MAX).rev().find(|handle| !Streams::of(os).0.contains_key(handle));
    free.ok_or_else(|| Error::new(error::TOO_MANY_OPEN_FILES, "Too many open files"))
}

/// Opens a file, and gives its handle if it exists.
pub fn open(os: &mut Os, name: &str, access: Access, prefixes: &str) -> Result<Option<u8>> {
    path::require_name(os, name)?;
    free_handle(os)?;
    let system = path::named_system(os, name);
    if let Some(device) = system.as_ref().and_then(Device::of) {
        return open_device(os, device, access).map(Some);
    }
    let opens_anything = system.is_some_and(|system| system.information(os) & flag::ALWAYS_OPEN != 0);
    let (place, entry) = match access {
        Access::Create => {
            let place = path::target(os, name)?;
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
    if let Some(door) = images::door_to(os, &place)? {
        return open_added(os, &door, place, access);
    }
    let attributes = entry.as_ref().map_or(WRITABLE, |entry| entry.attributes);
    let stream = if access == Access::Create {
        if attributes & WRITABLE == 0 {
            return Err(place.system().access_violation());
        }
        let addresses = object::stamp(os, object::DATA);
        object::save_at(os, &place, name, addresses, &[], Part::Opening)?;
        Stream { is_writable: true, is_replacement: true, ..Stream::new(Object::File(place), 0) }
    } else {
        let (streams, is_update) = (Streams::of(os), access == Access::Update);
        if attributes & (READABLE | WRITABLE) == 0 {
            return Err(place.system().access_violation());
        } else if streams.is_being_written(&place) || is_update && streams.is_open_within(&place) {
            return Err(place.system().file_open());
        }
        let is_writable = is_update && attributes & (WRITABLE | LOCKED) == WRITABLE;
        Stream { is_writable, ..Stream::new(Object::File(place), entry.map_or(0, |entry| entry.length)) }
    };
    insert(os, stream).map(Some)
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
    let is_writable = access != Access::Read && device.can_be_written();
    insert(
        os,
        Stream { is_writable, is_modified: access == Access::Create, ..Stream::new(Object::of_device(device), 0) },
    )
}

fn open_added(os: &mut Os, door: &Door, place: Location, access: Access) -> Result<Option<u8>> {
    let how = match access {
        Access::Read => Opening::Read,
        // A filing system that opens anything has no files to make.
        Access::Create if door.entries.has(flag::ALWAYS_OPEN) => Opening::Create,
        Access::Create => {
            let addresses = object::stamp(os, object::DATA);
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

/// The handle is freed even if the last write fails.
fn close_one(os: &mut Os, handle: u8) -> Result {
    if Streams::of(os).get(handle).is_some_and(|stream| stream.channel().is_some()) {
        let closed = with_stream(os, handle, close_added);
        if !guest::is_postponed(os) {
            Streams::of_mut(os).0.remove(&handle);
        }
        return closed;
    }
    let mut stream = Streams::of(os).get(handle).cloned().ok_or_else(errors::bad_handle)?;
    let closed = close_own(os, &mut stream);
    if !stream.is_modified || !guest::is_postponed(os) {
        Streams::of_mut(os).0.remove(&handle);
    }
    closed
}

fn close_own(os: &mut Os, stream: &mut Stream) -> Result {
    let flushed = stream.flush(os);
    let Object::File(place) = &stream.object else { return flushed };
    if stream.is_writable {
        place.notify(os, |path| FileEvent::Closed { path });
        draft::close(os, place, flushed.is_ok())?;
    }
    flushed?;
    if stream.is_modified
        && let Some(entry) = place.entry(os)?.filter(|entry| object::file_type(entry).is_some())
    {
        object::restamp(os, &Found::new(place.clone(), entry))?;
    }
    Ok(())
}

fn close_added(os: &mut Os, stream: &mut Stream) -> Result {
    let flushed = stream.flush(os);
    let closed = match stream.channel() {
        Some(channel) if stream.is_modified => {
            let now = guest::time(os);
            channel.close_changed(os, stream.extent, Some(now))
        }
        Some(channel) => channel.close(os),
        None => Ok(()),
    };
    flushed.and(closed)
}

/// Closes a file, or with handle 0 every file.
pub fn close(os: &mut Os, handle: u8) -> Result {
    if handle == 0 { close_where(os, |_, _| true) } else { close_one(os, handle) }
}

/// Closes the streams and the images that are picked by their filing system and, unless they are devices, their place.
/// An error does not stop the rest.
pub fn close_where(os: &mut Os, is_picked: impl Fn(&SystemId, Option<&Location>) -> bool) -> Result {
    let mut outcome = Ok(());
    // The files of guest code go first, because it may keep them in files of ours.
    for is_added in [true, false] {
        for handle in Streams::of(os).handles() {
            let is_image = Names::of(os).images.iter().any(|image| image.file == handle);
            let is_due =
                |stream: &Stream| stream.channel().is_some() == is_added && is_picked(&stream.system(), stream.place());
            if !is_image && !guest::is_postponed(os) && Streams::of(os).get(handle).is_some_and(is_due) {
                outcome = outcome.and(close_one(os, handle));
                guest::settle(os);
            }
        }
    }
    outcome.and(close_images(os, |image| is_picked(image.place.system(), Some(&image.place))))
}

/// Closes those of the picked images that have nothing open in them, the innermost first.
pub fn close_images(os: &mut Os, is_picked: impl Fn(&Image) -> bool) -> Result {
    let mut outcome = Ok(());
    for image in Names::of(os).images.clone().into_iter().rev().filter(is_picked) {
        let is_inside = |place: &Location| image.place.contains(place) && !image.place.is(place);
        if !Streams::of(os).0.values().filter_map(Stream::place).any(is_inside) {
            outcome = outcome.and(image.close(os));
        }
    }
    outcome
}

/// For an object that is about to be used as a plain file or directory.
pub fn release_images(os: &mut Os, place: &Location) -> Result {
    close_images(os, |image| place.contains(&image.place))
}
