//! The filing systems that modules add, and the insides of images, as volumes: FSEntry_File and FSEntry_Func.

use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::charset;
use syracuse_riscos::reason::{os_args, os_file};

use super::disc::{Disc, VolumeResult};
use super::errors::{self, carried};
use super::place::Location;
use super::system::{DiscCall, Drives, FilingSystem, SystemId};
use crate::files::guest::{self, Added, Answer, CHUNK, Channel, Entries, Opening, Request, Value, flag};
use crate::{Module, Os, Result, Routine};

/// The reasons of FSEntry_Func.
pub mod func {
    pub const SET_DIRECTORY: u32 = 0;
    pub const CATALOGUE: u32 = 2;
    pub const EXAMINE: u32 = 3;
    pub const OPT: u32 = 7;
    pub const RENAME: u32 = 8;
    pub const ACCESS: u32 = 9;
    pub const BOOT: u32 = 10;
    pub const READ_DISC_NAME: u32 = 11;
    pub const READ_ENTRIES: u32 = 15;
    pub const SHUT_DOWN: u32 = 16;
    pub const NEW_IMAGE: u32 = 21;
    pub const CLOSE_IMAGE: u32 = 22;
    pub const CANONICALISE: u32 = 23;
    pub const READ_DEFECTS: u32 = 25;
    pub const ADD_DEFECT: u32 = 26;
    pub const READ_BOOT_OPTION: u32 = 27;
    pub const WRITE_BOOT_OPTION: u32 = 28;
    pub const READ_USED_SPACE: u32 = 29;
    pub const READ_FREE_SPACE: u32 = 30;
    pub const NAME_DISC: u32 = 31;
    pub const STAMP: u32 = 32;
    pub const OBJECT_AT_OFFSET: u32 = 33;
    pub const DIRECTORY_CHANGED: u32 = 34;
}

const NAME_ROOM: u32 = 256;
const LISTING_ROOM: u32 = 4096;
/// A larger file is moved in pieces, so as not to need all of its size in the RMA.
const LARGEST_WHOLE_FILE: u32 = 2 * CHUNK;
const ZERO: Value = Value::Word(0);
const DIRECTORY: u32 = 2;

/// The way to the guest code that holds some files.
#[derive(Clone)]
pub struct Door {
    pub entries: Entries,
    /// What it calls its root.
    root: Option<String>,
    /// How many names of a path lead to that.
    depth: usize,
    /// For R6.
    context: Value,
}

impl Door {
    /// None for a disc of one of our own filing systems.
    pub fn of_disc(os: &Os, disc: &Disc) -> Option<Self> {
        let entries = Added::of(os).system(disc.system.number())?.entries;
        let root = if disc.name.is_empty() { "$".into() } else { format!(":{}.$", disc.name) };
        Some(Self { entries, root: Some(root), depth: 0, context: text_or_zero(&disc.special) })
    }

    pub fn of_image(entries: Entries, depth: usize, handle: u32) -> Self {
        Self { entries, root: None, depth, context: handle.into() }
    }

    pub fn leads_to_same_place_as(&self, other: &Self) -> bool {
        (self.depth, &self.context) == (other.depth, &other.context)
    }

    fn name(&self, path: &[String]) -> String {
        let names: Vec<&str> = self.root.iter().chain(path.iter().skip(self.depth)).map(String::as_str).collect();
        names.join(".")
    }

    fn call(&self, os: &mut Os, routine: Routine, reason: u32, path: &[String], rest: [Value; 4]) -> Result<Answer> {
        let first = [reason.into(), Value::Text(self.name(path))];
        // A rename has a second special field.
        let contexts = [self.context.clone(), self.context.clone()];
        guest::call(os, Request::code(routine, [&first[..], &rest, &contexts].concat()))
    }

    /// `rest` is R2 to R5.
    pub fn file(&self, os: &mut Os, reason: u32, path: &[String], rest: [Value; 4]) -> Result<Answer> {
        self.call(os, self.entries.file, reason, path, rest)
    }

    pub fn func(&self, os: &mut Os, reason: u32, path: &[String], rest: [Value; 4]) -> Result<Answer> {
        self.call(os, self.entries.func, reason, path, rest)
    }

    pub fn open(&self, os: &mut Os, path: &[String], how: Opening, switch_handle: u8) -> Result<Option<Channel>> {
        Channel::open(os, self.entries, how, self.name(path), self.context.clone(), switch_handle)
    }

    /// Makes or replaces a file, whose contents are not yet set.
    pub fn create(&self, os: &mut Os, path: &[String], (load, exec): (u32, u32), length: u32) -> Result {
        self.file(os, os_file::CREATE, path, [load, exec, 0, length].map(Value::Word)).map(drop)
    }

    pub fn disc_call(&self, os: &mut Os, place: &Location, call: DiscCall) -> Result<u32> {
        let words = |r2, r3, r4, r5| [r2, r3, r4, r5].map(Value::Word);
        let (reason, rest) = match call {
            DiscCall::ReadBootOption if !self.entries.has(flag::EXTENSIONS) => return Ok(0),
            _ if !self.entries.has(flag::EXTENSIONS) => return Err(errors::bad_operation(place.system().name())),
            DiscCall::ReadDefects { buffer, size } => (func::READ_DEFECTS, words(buffer, 0, 0, size)),
            DiscCall::AddDefect(offset) => (func::ADD_DEFECT, words(offset, 0, 0, 0)),
            DiscCall::ReadBootOption => (func::READ_BOOT_OPTION, words(0, 0, 0, 0)),
            DiscCall::WriteBootOption(option) => (func::WRITE_BOOT_OPTION, words(option, 0, 0, 0)),
            DiscCall::ReadUsedSpace { buffer, size } => (func::READ_USED_SPACE, words(buffer, 0, 0, size)),
            DiscCall::Name(name) => (func::NAME_DISC, [Value::Text(name), ZERO, ZERO, ZERO]),
            DiscCall::Stamp(when) => (func::STAMP, words(when, 0, 0, 0)),
            DiscCall::ObjectAt { offset, buffer, size } => (func::OBJECT_AT_OFFSET, words(offset, buffer, size, 0)),
        };
        Ok(self.func(os, reason, &place.path, rest)?.r[2])
    }
}

fn text_or_zero(text: &str) -> Value {
    if text.is_empty() { ZERO } else { Value::Text(text.into()) }
}

fn text_in(bytes: &[u8]) -> String {
    charset::text(bytes.split(|&byte| byte < b' ').next().unwrap_or_default())
}

/// Stands for all of them.
pub struct AddedSystems;

impl FilingSystem for AddedSystems {
    fn ids(&self, os: &Os) -> Vec<SystemId> {
        Added::of(os).systems.iter().map(|system| SystemId::owned(system.number(), system.name.clone())).collect()
    }

    fn drives(&self) -> Drives {
        Drives::None
    }

    fn information(&self, os: &Os, system: &SystemId) -> u32 {
        Added::of(os).system(system.number()).map_or(0, |system| system.entries.information)
    }

    fn module(&self, os: &Os, system: &SystemId) -> Option<[u32; 2]> {
        Added::of(os).system(system.number()).map(|system| system.module)
    }

    fn canonical(&self, os: &mut Os, disc: Disc) -> Result<Disc> {
        let Some(Door { entries, context, .. }) = Door::of_disc(os, &disc) else { return Ok(disc) };
        if !disc.special.is_empty() && !entries.has(flag::SPECIAL_FIELDS) {
            return Err(errors::no_special_fields(disc.system.name()));
        }
        if entries.has(flag::EXTENSIONS) {
            let (room, size) = (Value::Room(NAME_ROOM), Value::Word(NAME_ROOM));
            let name = text_or_zero(&disc.name);
            let values = [func::CANONICALISE.into(), context, name, room.clone(), room, size.clone(), size];
            let Answer { r, data, .. } = guest::call(os, Request::code(entries.func, values))?;
            let mut texts = data.chunks(NAME_ROOM as usize).map(text_in);
            let [special, name] = [r[1], r[2]].map(|given| texts.next().filter(|_| given != 0).unwrap_or_default());
            return Ok(Disc { special, name, ..disc });
        }
        // One from before RISC OS 3 can only name the disc of its own current directory.
        let directory = if disc.name.is_empty() { "@".into() } else { format!(":{}", disc.name) };
        let ask = |os: &mut Os, reason: u32, r1, r2| {
            guest::call(os, Request::code(entries.func, [reason.into(), r1, r2, ZERO, ZERO, ZERO, context.clone()]))
        };
        let answer = ask(os, func::SET_DIRECTORY, Value::Text(directory), ZERO)
            .and_then(|_| ask(os, func::READ_DISC_NAME, ZERO, Value::Room(NAME_ROOM)));
        let name = answer.ok().and_then(|answer| {
            let (&length, rest) = answer.data.split_first()?;
            Some(text_in(rest.get(..length.into())?).trim_end().to_owned())
        });
        Ok(Disc { name: name.filter(|name| !name.contains(['"', ' '])).unwrap_or(disc.name), ..disc })
    }

    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        let door = Door::of_disc(os, disc).ok_or(VolumeError::NoDisc)?;
        Ok(Box::new(GuestVolume { os, door, name: disc.name.clone() }))
    }
}

pub struct GuestVolume<'a, 'b> {
    pub os: &'a mut Os<'b>,
    pub door: Door,
    pub name: String,
}

impl GuestVolume<'_, '_> {
    fn file(&mut self, reason: u32, path: &[String], rest: [u32; 4]) -> VolumeResult<Answer> {
        self.door.file(self.os, reason, path, rest.map(Value::Word)).map_err(carried)
    }

    /// Opens a file for the length of some work.
    fn with_channel<T>(
        &mut self,
        path: &[String],
        how: Opening,
        work: impl FnOnce(&mut Os, &mut Channel) -> Result<T>,
    ) -> VolumeResult<T> {
        let mut channel = self.door.open(self.os, path, how, 0).map_err(carried)?.ok_or(VolumeError::NotFound)?;
        let done = work(self.os, &mut channel);
        let closed = match how {
            Opening::Read => channel.close(self.os),
            _ => channel.close_changed(self.os, channel.extent, None),
        };
        done.and_then(|done| closed.map(|()| done)).map_err(carried)
    }
}

/// The first of the records that FSEntry_Func 15 gives, and what follows it.
fn split_record(bytes: &[u8]) -> Option<(Entry, &[u8])> {
    const WORDS: usize = 5;
    let (words, rest) = bytes.split_at_checked(4 * WORDS)?;
    let [load, exec, length, attributes, kind] = *words.as_chunks().0.first_chunk::<WORDS>()?;
    let [load, exec, length, kind] = [load, exec, length, kind].map(u32::from_le_bytes);
    let name = text_in(rest);
    let rest = rest.get((name.chars().count() + 1).next_multiple_of(4)..).unwrap_or_default();
    Some((Entry { name, is_directory: kind == DIRECTORY, load, exec, length, attributes: attributes[0] }, rest))
}

impl Volume for GuestVolume<'_, '_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        let Some(name) = path.last() else {
            return Ok(Entry { name: "$".into(), is_directory: true, ..Entry::default() });
        };
        let [kind, _, load, exec, length, attributes, ..] = self.file(os_file::READ_INFO, path, [0; 4])?.r;
        let entry = Entry {
            name: name.clone(),
            is_directory: kind == DIRECTORY,
            load,
            exec,
            length,
            attributes: attributes as u8,
        };
        if kind == 0 { Err(VolumeError::NotFound) } else { Ok(entry) }
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        const MOST_AT_ONCE: u32 = 128;
        let (mut entries, mut next) = (Vec::new(), 0);
        while next != u32::MAX {
            let rest = [Value::Room(LISTING_ROOM), MOST_AT_ONCE.into(), next.into(), LISTING_ROOM.into()];
            let answer = self.door.func(self.os, func::READ_ENTRIES, path, rest).map_err(carried)?;
            let records = std::iter::successors(split_record(&answer.data), |(_, rest)| split_record(rest));
            entries.extend(records.take(answer.r[3] as usize).map(|(entry, _)| entry));
            next = answer.r[4];
        }
        Ok(entries)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        let whole = self.entry(path)?.length;
        let length = length.min(whole.saturating_sub(offset));
        if length == 0 {
            return Ok(Vec::new());
        }
        if length == whole && whole <= LARGEST_WHOLE_FILE && !self.door.entries.has(flag::LOAD_BY_STREAM) {
            let loaded = self.door.file(self.os, os_file::LOAD, path, [Value::Room(whole), ZERO, ZERO, ZERO]);
            return Ok(loaded.map_err(carried)?.data);
        }
        self.with_channel(path, Opening::Read, |os, channel| {
            if channel.is_buffered() {
                return channel.fetch(os, offset, length);
            } else if offset > 0 {
                channel.args(os, os_args::WRITE_POINTER, offset, 0)?;
            }
            channel.get(os, length)
        })
    }

    /// Only `*Copy` writes this way: at the end, and at the start of a block.
    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        self.with_channel(path, Opening::Update, |os, channel| {
            channel.extent = offset.saturating_add(data.len() as u32);
            if channel.is_buffered() {
                return channel.store(os, offset, data);
            } else if offset > 0 {
                channel.args(os, os_args::WRITE_POINTER, offset, 0)?;
            }
            channel.put(os, data)
        })
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        let length = data.len() as u32;
        if length <= LARGEST_WHOLE_FILE && !self.door.entries.has(flag::SAVE_BY_STREAM) {
            let rest = [load.into(), exec.into(), Value::Data(data.to_vec()), Value::End];
            return self.door.file(self.os, os_file::SAVE, path, rest).map(drop).map_err(carried);
        }
        self.door.create(self.os, path, (load, exec), length).map_err(carried)?;
        self.write(path, 0, data)
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        self.with_channel(path, Opening::Update, |os, channel| {
            channel.extent = length;
            if channel.is_buffered() {
                return channel.ensure(os, length);
            }
            channel.args(os, os_args::WRITE_EXTENT, length, 0).map(drop)
        })
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.file(os_file::WRITE_INFO, path, [load, exec, 0, attributes.into()]).map(drop)
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        const DATA: u32 = 0xFFFF_FD00;
        let now = guest::time(self.os);
        self.file(os_file::CREATE_DIRECTORY, path, [DATA | (now >> 32) as u32 & 0xFF, now as u32, 0, 0]).map(drop)
    }

    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.file(os_file::DELETE, path, [0; 4]).map(drop)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        let rest = [Value::Text(self.door.name(to)), ZERO, ZERO, ZERO];
        let failed = self.door.func(self.os, func::RENAME, from, rest).map_err(carried)?.r[1] != 0;
        if failed { Err(carried(errors::bad_rename())) } else { Ok(()) }
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        let answer = self.door.func(self.os, func::READ_FREE_SPACE, &[], [ZERO; 4]).map_err(carried)?;
        Ok((answer.r[0].into(), answer.r[2].into()))
    }
}
