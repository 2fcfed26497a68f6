//! Open files: OS_Find, OS_BGet, OS_BPut, OS_Args and the transfers of OS_GBPB.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_riscos::reason::{os_args, os_gbpb};
use syracuse_riscos::{error, os_byte, swi};

use super::calls::return_text;
use super::names::errors::not_found;
use super::names::path::Location;
use super::names::state::implied_system;
use super::names::wildcard::same_name;
use super::names::{draft, errors, path};
use super::object;
use super::object::{LOCKED, Part, READABLE, Search, WRITABLE};
use crate::runtime::ShowByte;
use crate::{Calls, Error, Module, Os, Result};

/// How much of a file is buffered for byte-at-a-time access.
pub const BLOCK_SIZE: u32 = 1024;
/// No transfer is longer than the largest memory.
const LONGEST_TRANSFER: u32 = 16 << 20;
const CYCLES_PER_BYTE_CALL: u32 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Makes a new, empty file.
    Create,
    Update,
}

#[derive(Clone, Serialize, Deserialize)]
enum Object {
    File(Location),
    Directory(Location),
    /// `null:`, which is always empty.
    Null,
    /// `vdu:`, `rawvdu:`: output goes to the screen.
    Screen,
}

#[derive(Clone, Serialize, Deserialize)]
struct Stream {
    object: Object,
    is_writable: bool,
    is_modified: bool,
    /// It was emptied, to be written afresh.
    is_replacement: bool,
    /// The last read hit the end, so that the next is an error.
    hit_end: bool,
    pointer: u32,
    extent: u32,
    buffer_start: u32,
    #[serde(with = "serde_bytes")]
    buffer: Vec<u8>,
    is_buffer_dirty: bool,
}

/// The open files, by handle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Streams(BTreeMap<u8, Stream>);

impl Module for Streams {
    const TITLE: &str = "open files";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_Find, os_find);
        calls.swi(swi::OS_Args, os_args);
        calls.swi(swi::OS_BGet, os_bget);
        calls.swi(swi::OS_BPut, |os| put_byte(os, os.reg(1) as u8, os.reg(0) as u8));
        calls.os_byte(os_byte::IS_END_OF_FILE, test_for_end);
    }

    fn is_valid(&self) -> bool {
        self.0.values().all(|stream| {
            let buffered = stream.extent.saturating_sub(stream.buffer_start).min(BLOCK_SIZE);
            stream.pointer <= stream.extent && [0, buffered as usize].contains(&stream.buffer.len())
        })
    }
}

impl Streams {
    pub fn is_open_within(&self, place: &Location) -> bool {
        self.0.values().any(|stream| matches!(&stream.object, Object::File(file) if place.contains(file)))
    }

    pub fn is_being_written(&self, place: &Location) -> bool {
        self.0.values().any(|stream| stream.is_writable && matches!(&stream.object, Object::File(it) if place.is(it)))
    }
}

impl Stream {
    fn place(&self) -> Option<&Location> {
        match &self.object {
            Object::File(place) | Object::Directory(place) => Some(place),
            Object::Null | Object::Screen => None,
        }
    }

    /// The file behind the stream; a device has none.
    fn file(&self) -> Result<Option<Location>> {
        match &self.object {
            Object::Directory(place) => Err(errors::is_a_directory(&place.to_string())),
            _ => Ok(self.place().cloned()),
        }
    }

    /// Every use of the disc starts here.
    fn flush(&mut self, os: &mut Os) -> Result {
        if let (true, Object::File(place)) = (self.is_replacement, &self.object) {
            place.notify(os, |path| FileEvent::StillReplacing { path });
        }
        if let (true, Object::File(place)) = (self.is_buffer_dirty, &self.object) {
            place.disc.with(os, |volume| volume.write(&place.path, self.buffer_start, &self.buffer))?;
            self.is_buffer_dirty = false;
        }
        Ok(())
    }

    fn drop_buffer(&mut self, os: &mut Os) -> Result {
        self.flush(os)?;
        self.buffer.clear();
        Ok(())
    }

    /// Buffers the block that holds the pointer, and gives the pointer's offset in it.
    fn fill_buffer(&mut self, os: &mut Os, place: &Location) -> Result<usize> {
        let start = self.pointer - self.pointer % BLOCK_SIZE;
        if start != self.buffer_start || self.buffer.is_empty() {
            self.drop_buffer(os)?;
            let length = self.extent.saturating_sub(start).min(BLOCK_SIZE);
            if length > 0 {
                self.buffer = place.disc.with(os, |volume| volume.read(&place.path, start, length))?;
            }
            // The host may have shortened the file meanwhile.
            self.buffer.resize(length as usize, 0);
            self.buffer_start = start;
        }
        Ok((self.pointer - start) as usize)
    }

    /// Whether `length` bytes at the pointer lie within one block.
    fn is_small(&self, length: u32) -> bool {
        length <= BLOCK_SIZE - self.pointer % BLOCK_SIZE
    }

    fn read(&mut self, os: &mut Os, length: u32) -> Result<Vec<u8>> {
        let length = length.min(self.extent - self.pointer).min(LONGEST_TRANSFER);
        let Some(place) = self.file()?.filter(|_| length > 0) else { return Ok(Vec::new()) };
        let mut data = if self.is_small(length) {
            let offset = self.fill_buffer(os, &place)?;
            self.buffer[offset..][..length as usize].to_vec()
        } else {
            self.flush(os)?;
            place.disc.with(os, |volume| volume.read(&place.path, self.pointer, length))?
        };
        data.truncate(length as usize);
        self.pointer += data.len() as u32;
        object::charge_transfer(os, data.len());
        Ok(data)
    }

    fn check_writable(&self) -> Result {
        if self.is_writable { Ok(()) } else { Err(Error::new(error::NOT_OPEN_FOR_UPDATE, "Not open for update")) }
    }

    fn write(&mut self, os: &mut Os, data: &[u8]) -> Result {
        let file = self.file()?;
        self.check_writable()?;
        if matches!(self.object, Object::Screen) {
            // Straight to the drivers: output that is redirected here must not be redirected again.
            return data.iter().try_for_each(|&byte| os.run_hooks(ShowByte(byte)));
        }
        let Some(place) = file.filter(|_| !data.is_empty()) else { return Ok(()) };
        let end = self.pointer.saturating_add(data.len() as u32);
        if self.is_small(data.len() as u32) {
            let offset = self.fill_buffer(os, &place)?;
            self.buffer.resize(self.buffer.len().max(offset + data.len()), 0);
            self.buffer[offset..][..data.len()].copy_from_slice(data);
            self.is_buffer_dirty = true;
        } else {
            self.drop_buffer(os)?;
            place.disc.with(os, |volume| volume.write(&place.path, self.pointer, data))?;
        }
        self.pointer = end;
        self.extent = self.extent.max(end);
        self.is_modified = true;
        self.hit_end = false;
        object::charge_transfer(os, data.len());
        Ok(())
    }

    fn set_extent(&mut self, os: &mut Os, extent: u32) -> Result {
        self.check_writable()?;
        let Some(place) = self.file()? else { return Ok(()) };
        self.drop_buffer(os)?;
        if extent == 0 && !self.is_replacement {
            self.is_replacement = true;
            place.notify(os, |path| FileEvent::Replacing { path });
            draft::start(os, &place, self.extent);
        }
        place.disc.with(os, |volume| {
            object::check_room(volume, self.extent, extent)?;
            volume.set_length(&place.path, extent)
        })?;
        self.extent = extent;
        self.pointer = self.pointer.min(extent);
        self.is_modified = true;
        self.hit_end = false;
        Ok(())
    }

    fn seek(&mut self, os: &mut Os, pointer: u32) -> Result {
        if pointer > self.extent {
            if !self.is_writable {
                return Err(Error::new(error::OUTSIDE_FILE, "Outside file"));
            }
            self.set_extent(os, pointer)?;
        }
        self.pointer = pointer.min(self.extent);
        self.hit_end = false;
        Ok(())
    }

    /// The stream status word of OS_Args 254.
    fn status(&self) -> u32 {
        let is_directory = matches!(self.object, Object::Directory(_));
        [(is_directory, 5), (!is_directory, 6), (self.is_writable, 7), (self.is_modified, 8), (self.hit_end, 9)]
            .into_iter()
            .map(|(is_set, bit)| u32::from(is_set) << bit)
            .sum()
    }
}

/// Lends a stream out, so that it and the system can both be changed.
fn with_stream<T>(os: &mut Os, handle: u32, work: impl FnOnce(&mut Os, &mut Stream) -> Result<T>) -> Result<T> {
    let handle = handle as u8;
    let mut stream = Streams::of_mut(os).0.remove(&handle).ok_or_else(errors::bad_handle)?;
    let result = work(os, &mut stream);
    Streams::of_mut(os).0.insert(handle, stream);
    result
}

fn device(os: &Os, name: &str) -> Option<Object> {
    let (prefix, _) = path::split_prefix(os, name)?;
    let is_any = |names: &[&str]| names.iter().any(|name| same_name(name, prefix));
    is_any(&["null"]).then_some(Object::Null).or(is_any(&["vdu", "rawvdu"]).then_some(Object::Screen))
}

/// Opens a file, and gives its handle if it exists.
pub fn open(os: &mut Os, name: &str, access: Access, prefixes: &str) -> Result<Option<u8>> {
    path::require_name(os, name)?;
    let is_free = |handle: &u8| !Streams::of(os).0.contains_key(handle);
    let handle = (1..=u8::MAX)
        .rev()
        .find(is_free)
        .ok_or_else(|| Error::new(error::TOO_MANY_OPEN_FILES, "Too many open files"))?;
    let mut is_writable = access != Access::Read;
    let (object, extent) = if let Some(device) = device(os, name) {
        (device, 0)
    } else if access == Access::Create {
        let place = path::target(os, name)?;
        match place.entry(os)? {
            Some(entry) if entry.is_directory => return Err(errors::is_a_directory(name)),
            Some(entry) if entry.attributes & WRITABLE == 0 => return Err(place.system().access_violation()),
            _ => object::save_at(os, &place, name, object::stamp(os, object::DATA), &[], Part::Opening)?,
        }
        (Object::File(place), 0)
    } else {
        let Some(path::Found { place, entry, .. }) = path::search(os, name, prefixes)? else { return Ok(None) };
        let streams = Streams::of(os);
        if entry.is_directory {
            is_writable = false;
            (Object::Directory(place), 0)
        } else if entry.attributes & (READABLE | WRITABLE) == 0 {
            return Err(place.system().access_violation());
        } else if streams.is_being_written(&place) || is_writable && streams.is_open_within(&place) {
            return Err(place.system().file_open());
        } else {
            is_writable &= entry.attributes & (WRITABLE | LOCKED) == WRITABLE;
            (Object::File(place), entry.length)
        }
    };
    let stream = Stream {
        object,
        is_writable,
        is_modified: false,
        is_replacement: access == Access::Create,
        hit_end: false,
        pointer: 0,
        extent,
        buffer_start: 0,
        buffer: Vec::new(),
        is_buffer_dirty: false,
    };
    Streams::of_mut(os).0.insert(handle, stream);
    Ok(Some(handle))
}

/// Closes a file, or with handle 0 every file. The handle is freed even if the last write fails.
pub fn close(os: &mut Os, handle: u8) -> Result {
    if handle == 0 {
        let handles: Vec<u8> = Streams::of(os).0.keys().copied().collect();
        let results: Vec<Result> = handles.into_iter().map(|handle| close(os, handle)).collect();
        return results.into_iter().collect();
    }
    let mut stream = Streams::of_mut(os).0.remove(&handle).ok_or_else(errors::bad_handle)?;
    let flushed = stream.flush(os);
    if let (true, Object::File(place)) = (stream.is_writable, &stream.object) {
        place.notify(os, |path| FileEvent::Closed { path });
        draft::close(os, place, flushed.is_ok())?;
    }
    flushed?;
    if let (true, Object::File(place)) = (stream.is_modified, stream.object)
        && let Some(entry) = place.entry(os)?.filter(|entry| object::file_type(entry).is_some())
    {
        object::restamp(os, &path::Found::new(place, entry))?;
    }
    Ok(())
}

/// The next byte, or `None` at the end of the file; reading on from there is an error.
pub fn get_byte(os: &mut Os, handle: u8) -> Result<Option<u8>> {
    os.charge(CYCLES_PER_BYTE_CALL);
    with_stream(os, handle.into(), |os, stream| {
        let byte = stream.read(os, 1)?.first().copied();
        let hit_end_before = std::mem::replace(&mut stream.hit_end, byte.is_none());
        if byte.is_none() && hit_end_before {
            stream.hit_end = false;
            return Err(Error::new(error::END_OF_FILE, "End of file"));
        }
        Ok(byte)
    })
}

pub fn put_byte(os: &mut Os, handle: u8, byte: u8) -> Result {
    os.charge(CYCLES_PER_BYTE_CALL);
    with_stream(os, handle.into(), |os, stream| stream.write(os, &[byte]))
}

/// Moves the pointer to the end, for appending.
pub fn seek_to_end(os: &mut Os, handle: u8) -> Result {
    with_stream(os, handle.into(), |os, stream| stream.seek(os, stream.extent))
}

fn test_for_end(os: &mut Os) -> Result {
    let is_at_end = with_stream(os, os.reg(1), |_, stream| Ok(stream.pointer == stream.extent))?;
    os.set_reg(1, if is_at_end { u32::MAX } else { 0 });
    Ok(())
}

/// The information word of the filing system that a file is open on.
pub fn system_information(os: &mut Os, handle: u32) -> Result<u32> {
    with_stream(os, handle, |_, stream| Ok(stream.place().map_or(0, |place| place.system().information())))
}

pub fn os_find(os: &mut Os) -> Result {
    const DIRECTORY_IS_ERROR: u32 = 4;
    const ABSENCE_IS_ERROR: u32 = 8;
    let [reason, r1, ..] = os.frame.r;
    let access = match reason & 0xC0 {
        0 => return close(os, r1 as u8),
        0x40 => Access::Read,
        0x80 => Access::Create,
        _ => Access::Update,
    };
    let name = path::read_name(os, r1)?;
    let search = [Search::FilePath, Search::String(2), Search::Variable(2), Search::None][reason as usize & 3];
    let prefixes = search.prefixes(os)?;
    let handle = match open(os, &name, access, &prefixes)? {
        Some(handle) => handle,
        None if reason & ABSENCE_IS_ERROR != 0 => return Err(not_found(&name)),
        None => 0,
    };
    let stream = Streams::of(os).0.get(&handle);
    if reason & DIRECTORY_IS_ERROR != 0 && stream.is_some_and(|stream| matches!(stream.object, Object::Directory(_))) {
        close(os, handle)?;
        return Err(errors::is_a_directory(&name));
    }
    os.set_reg(0, handle.into());
    Ok(())
}

pub fn os_bget(os: &mut Os) -> Result {
    let byte = get_byte(os, os.reg(1) as u8)?;
    os.set_reg(0, byte.unwrap_or(0xFE).into());
    os.set_carry(byte.is_none());
    Ok(())
}

pub fn os_args(os: &mut Os) -> Result {
    let [reason, handle, r2, _, _, r5, ..] = os.frame.r;
    let reason = reason & 0xFF;
    match (reason, handle as u8) {
        (os_args::READ_POINTER, 0) => {
            os.set_reg(0, implied_system(os).number());
            return Ok(());
        }
        (os_args::FLUSH, 0) => {
            let handles: Vec<u8> = Streams::of(os).0.keys().copied().collect();
            return handles.into_iter().try_for_each(|it| with_stream(os, it.into(), |os, stream| stream.flush(os)));
        }
        (os_args::READ_STATUS, handle) if !Streams::of(os).0.contains_key(&handle) => {
            const UNALLOCATED: u32 = 1 << 11;
            os.set_reg(0, UNALLOCATED);
            return Ok(());
        }
        (8..=253, _) => return Err(Error::new(error::BAD_ARGS_REASON, "Bad OSArgs call")),
        _ => {}
    }
    os.charge(CYCLES_PER_BYTE_CALL);
    with_stream(os, handle, |os, stream| {
        match reason {
            os_args::READ_POINTER => os.set_reg(2, stream.pointer),
            os_args::WRITE_POINTER => stream.seek(os, r2)?,
            os_args::READ_EXTENT => os.set_reg(2, stream.extent),
            os_args::WRITE_EXTENT => stream.set_extent(os, r2)?,
            os_args::READ_ALLOCATED => os.set_reg(2, stream.extent.saturating_add(BLOCK_SIZE - 1) & !(BLOCK_SIZE - 1)),
            os_args::IS_AT_END => os.set_reg(2, if stream.pointer == stream.extent { u32::MAX } else { 0 }),
            // Space is found as it is needed, so there is none to reserve.
            os_args::ENSURE_SIZE => os.set_reg(2, r2.max(stream.extent)),
            os_args::READ_NAME => {
                let spare = return_text(os, r2, r5, &stream.place().map_or("null:".into(), Location::to_string))?;
                os.set_reg(5, spare);
            }
            os_args::READ_STATUS => {
                os.set_reg(0, stream.status());
                os.set_reg(2, stream.place().map_or(0, |place| place.system().information()));
            }
            _ => stream.flush(os)?,
        }
        Ok(())
    })
}

/// OS_GBPB 1 to 4.
pub fn transfer(os: &mut Os) -> Result {
    let [reason, handle, address, length, pointer, ..] = os.frame.r;
    let reason = reason & 0xFF;
    os.charge(2 * CYCLES_PER_BYTE_CALL);
    let (moved, pointer) = with_stream(os, handle, |os, stream| {
        if reason == os_gbpb::READ_AT && pointer > stream.extent {
            return Ok((0, pointer));
        } else if reason == os_gbpb::WRITE_AT {
            stream.check_writable()?;
        }
        if matches!(reason, os_gbpb::WRITE_AT | os_gbpb::READ_AT) {
            stream.seek(os, pointer)?;
        }
        stream.hit_end = false;
        if reason <= os_gbpb::WRITE {
            let data = os.read_bytes(address, length)?;
            stream.write(os, &data)?;
            Ok((length, stream.pointer))
        } else {
            let data = stream.read(os, length)?;
            os.write_bytes(address, &data)?;
            Ok((data.len() as u32, if data.is_empty() { pointer } else { stream.pointer }))
        }
    })?;
    os.frame.r[2..5].copy_from_slice(&[address.wrapping_add(moved), length - moved, pointer]);
    os.set_carry(moved < length);
    Ok(())
}
