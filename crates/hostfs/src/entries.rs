//! Whole files and directories: FSEntry_File and FSEntry_Func.

use syracuse_machine::{FileEvent, FileRequest, Reply};
use syracuse_media::file_type::INCOMPLETE;
use syracuse_media::volume::{Entry, VolumeError};

use super::request::{Call, Failure, HostPath, terminated};
use super::{HostFs, Revision};

/// What FileSwitch takes for "no more" and "do it yourself".
const NONE: u32 = u32::MAX;
/// How many entries are fetched for one call, however many are asked for.
const LONGEST_BATCH: u32 = 256;

const READ_NAMES: u32 = 14;
const READ_ENTRIES: u32 = 15;
const READ_FULL_ENTRIES: u32 = 19;

fn object_type(entry: &Entry) -> u32 {
    if entry.is_directory { 2 } else { 1 }
}

fn report(call: &mut Call<'_>, entry: Option<&Entry>) {
    call.r[0] = entry.map_or(0, object_type);
    if let Some(entry) = entry {
        call.r[2..6].copy_from_slice(&[entry.load, entry.exec, entry.length, entry.attributes.into()]);
    }
}

/// One entry as a directory read lays it out.
fn record(reason: u32, entry: &Entry) -> Vec<u8> {
    if reason == READ_NAMES {
        return terminated(&entry.name);
    }
    let words = [entry.load, entry.exec, entry.length, entry.attributes.into(), object_type(entry)];
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    if reason == READ_FULL_ENTRIES {
        // A system internal name, which we do not have, then the date.
        bytes.extend([0; 4]);
        bytes.extend(&entry.date().unwrap_or(0).to_le_bytes()[..5]);
    }
    bytes.extend(terminated(&entry.name));
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

fn read_directory(call: &mut Call<'_>, place: &HostPath) -> Result<(), Failure> {
    let [reason, _, buffer, wanted, start, room, _] = call.r;
    let count = wanted.min(LONGEST_BATCH);
    let Reply::Entries(entries) = call.ask(place.volume, FileRequest::List { path: &place.path, start, count })? else {
        return Err(Failure::unsupported());
    };
    let (mut bytes, mut taken) = (Vec::new(), 0);
    for record in entries.iter().map(|entry| record(reason, entry)) {
        if bytes.len() + record.len() > room as usize {
            break;
        }
        bytes.extend(record);
        taken += 1;
    }
    if taken == 0 && !entries.is_empty() {
        // A caller that asked again for ever would hang; this one name is too long for it, so it is passed over.
        call.r[3] = 0;
        call.r[4] = start.saturating_add(1);
        return Ok(());
    }
    call.write(buffer, &bytes)?;
    let is_last = taken == entries.len() as u32 && taken < count;
    call.r[3] = taken;
    call.r[4] = if is_last { NONE } else { start.saturating_add(taken) };
    Ok(())
}

/// FileSwitch asks first how long the disc's name is, then for the name.
fn canonicalise_disc_name(call: &mut Call<'_>, current: &HostPath) -> Result<(), Failure> {
    let [_, _, given, _, buffer, _, room] = call.r;
    let volume = if given == 0 { current.volume } else { call.text(given).and_then(|name| call.disc_named(&name))? };
    let name = terminated(&call.disc_name(volume).ok_or(VolumeError::NoDisc)?);
    let room = if buffer == 0 { 0 } else { room as usize };
    call.write(buffer, &name[..name.len().min(room)])?;
    // Any pointer but zero says that there is a name.
    let pointer = if buffer == 0 { call.workspace(0) } else { buffer };
    call.r[1..5].copy_from_slice(&[0, pointer, 0, (name.len() - 1).saturating_sub(room) as u32]);
    Ok(())
}

/// Writes a name after its length, and then a zero: a boot option, or a privilege byte before the length.
fn counted_name(call: &mut Call<'_>, name: &str, zero_first: bool) -> Result<(), Failure> {
    let mut bytes = terminated(name);
    bytes.insert(0, (bytes.len() - 1) as u8);
    if zero_first {
        bytes.rotate_right(1);
    }
    call.write(call.r[2], &bytes)
}

impl HostFs {
    pub(super) fn file(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        const SAVE: u32 = 0;
        const WRITE_INFO: u32 = 1;
        const WRITE_LOAD: u32 = 2;
        const WRITE_EXEC: u32 = 3;
        const WRITE_ATTRIBUTES: u32 = 4;
        const READ_INFO: u32 = 5;
        const DELETE: u32 = 6;
        const CREATE: u32 = 7;
        const CREATE_DIRECTORY: u32 = 8;
        const READ_BLOCK_SIZE: u32 = 10;
        const LOAD: u32 = 255;

        let [reason, name, load, exec, start, end, _] = call.r;
        let place = call.place(name, &self.directories)?;
        let (volume, path) = (place.volume, &place.path[..]);
        match reason {
            SAVE | CREATE => {
                self.check_closed(&place)?;
                let length = end.wrapping_sub(start);
                let data = if reason == SAVE { call.read(start, length)? } else { Vec::new() };
                self.created = None;
                if reason == CREATE && (load, exec) == INCOMPLETE {
                    call.notify(volume, FileEvent::Replacing { path });
                    self.created = Some(place.clone());
                }
                call.tell(volume, FileRequest::Save { path, load, exec, data: &data })?;
                if reason == CREATE && length > 0 {
                    call.tell(volume, FileRequest::SetLength { path, length })?;
                }
                call.r[6] = name;
            }
            WRITE_INFO..=WRITE_ATTRIBUTES => {
                let Some(old) = call.entry(&place)? else { return Ok(()) };
                let writes = |field| reason == WRITE_INFO || reason == field;
                let load = if writes(WRITE_LOAD) { load } else { old.load };
                let exec = if writes(WRITE_EXEC) { exec } else { old.exec };
                let attributes = if writes(WRITE_ATTRIBUTES) { call.r[5] as u8 } else { old.attributes };
                call.tell(volume, FileRequest::SetInfo { path, load, exec, attributes })?;
            }
            READ_INFO | DELETE => {
                let entry = call.entry(&place)?;
                if reason == DELETE && entry.is_some() {
                    self.check_closed(&place)?;
                    call.tell(volume, FileRequest::Remove { path })?;
                }
                report(call, entry.as_ref());
            }
            CREATE_DIRECTORY => call.tell(volume, FileRequest::CreateDirectory { path })?,
            READ_BLOCK_SIZE => call.r[2] = 1024,
            LOAD => {
                let entry = call.existing(&place)?;
                let data = call.contents(&place, 0, entry.length)?;
                call.write(load, &data)?;
                report(call, Some(&entry));
                call.r[0] = reason;
                call.r[6] = name;
            }
            _ => return Err(Failure::unsupported()),
        }
        Ok(())
    }

    pub(super) fn func(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        const SET_DIRECTORY: u32 = 0;
        const SET_LIBRARY: u32 = 1;
        const RENAME: u32 = 8;
        const BOOT: u32 = 10;
        const READ_DISC_NAME: u32 = 11;
        const READ_DIRECTORY_NAME: u32 = 12;
        const READ_LIBRARY_NAME: u32 = 13;
        const SHUT_DOWN: u32 = 16;
        const CANONICALISE: u32 = 23;
        const RESOLVE_WILDCARD: u32 = 24;
        const READ_BOOT_OPTION: u32 = 27;
        const READ_FREE_SPACE: u32 = 30;
        const STAMP_IMAGE: u32 = 32;
        const DIRECTORY_CHANGED: u32 = 34;

        match call.r[0] {
            which @ (SET_DIRECTORY | SET_LIBRARY) => {
                let place = call.place(call.r[1], &self.directories)?;
                call.existing(&place)?;
                self.directories[which as usize] = place;
            }
            RENAME => {
                let from = call.place(call.r[1], &self.directories)?;
                let to = call.place(call.r[2], &self.directories)?;
                self.check_closed(&from)?;
                if from.volume == to.volume {
                    call.tell(from.volume, FileRequest::Rename { from: &from.path, to: &to.path })?;
                }
                call.r[1] = (from.volume != to.volume).into();
            }
            READ_DISC_NAME => {
                let name = call.disc_name(self.directories[0].volume).unwrap_or_default();
                counted_name(call, &name, false)?;
            }
            which @ (READ_DIRECTORY_NAME | READ_LIBRARY_NAME) => {
                let leaf = self.directories[(which - READ_DIRECTORY_NAME) as usize].path.last();
                counted_name(call, leaf.map_or("$", String::as_str), true)?;
            }
            READ_NAMES | READ_ENTRIES | READ_FULL_ENTRIES => {
                let place = call.place(call.r[1], &self.directories)?;
                if self.revision != Revision::First {
                    self.watched.note_reading(call, &place);
                }
                read_directory(call, &place)?;
            }
            CANONICALISE => canonicalise_disc_name(call, &self.directories[0])?,
            RESOLVE_WILDCARD => call.r[4] = NONE,
            READ_BOOT_OPTION => call.r[2] = 0,
            READ_FREE_SPACE => {
                let place = call.place(call.r[1], &self.directories)?;
                if let Reply::Space { free, total } = call.ask(place.volume, FileRequest::Space)? {
                    let [free, total] = [free, total].map(|bytes| bytes.min(i32::MAX as u64) as u32);
                    call.r[..3].copy_from_slice(&[free, free, total]);
                }
            }
            BOOT | SHUT_DOWN | STAMP_IMAGE | DIRECTORY_CHANGED => {}
            _ => return Err(Failure::unsupported()),
        }
        Ok(())
    }
}
