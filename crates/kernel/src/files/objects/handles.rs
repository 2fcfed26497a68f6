//! The table of open files, and closing them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_media::volume::Entry;

use super::stream::{Object, Stream};
use super::{changes, object};
use crate::files::guest::{self, Added};
use crate::files::names::images::Image;
use crate::files::names::place::Location;
use crate::files::names::state::Names;
use crate::files::names::system::SystemId;
use crate::files::names::{draft, errors};
use crate::{Calls, Module, Os, Result};

/// The open files, by handle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Streams(pub(super) BTreeMap<u8, Stream>);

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
    let room = stream.room();
    let result = work(os, &mut stream);
    let stream = before.filter(|_| guest::is_postponed(os)).unwrap_or(stream);
    if stream.room() > room {
        changes::announce_growth(os, &stream.system(), handle, stream.room());
    }
    Streams::of_mut(os).0.insert(handle, stream);
    result
}

/// The handle is freed even if the last write fails.
fn close_one(os: &mut Os, handle: u8) -> Result {
    let mut stream = Streams::of(os).get(handle).cloned().ok_or_else(errors::bad_handle)?;
    if stream.is_modified || stream.is_replacement {
        // Nothing may be given up until its disc has been asked for.
        if let Object::File(place) = &stream.object {
            place.disc.located(os).ok();
        }
        if guest::is_postponed(os) {
            return Err(guest::postponement());
        }
        changes::announce_closing(os, &stream.system(), handle)?;
    }
    if stream.channel().is_some() {
        let closed = with_stream(os, handle, close_added);
        if !guest::is_postponed(os) {
            forget(os, handle);
        }
        return closed;
    }
    let closed = close_own(os, &mut stream);
    if !stream.is_modified || !guest::is_postponed(os) {
        forget(os, handle);
    }
    closed
}

fn forget(os: &mut Os, handle: u8) {
    Streams::of_mut(os).0.remove(&handle);
    os.machine.note_file_use(|| syracuse_machine::FileUse::Closed { handle: handle.into() });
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
        && let Some(entry) = place.entry(os)?
        && (object::file_type(&entry).is_some() || !os.rom.is_first_release())
    {
        let (load, exec) = object::new_stamp(os, &entry);
        object::write_info(os, place, &Entry { load, exec, ..entry })?;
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
