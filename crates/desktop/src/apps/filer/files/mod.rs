//! Files as the Filer's tasks see them, through FileSwitch's SWIs.

pub mod describe;
mod entry;
pub mod media;
pub mod path;

use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::{fs_control, os_file, os_gbpb};
use syracuse_riscos::{error, swi};

pub use self::entry::{Entry, attribute};
use crate::apps::runtime::{Buffer, System};

const BUFFER_SIZE: u32 = 640;
/// These end a listing from a filing system that would never end it.
const MOST_ENTRIES: usize = 1 << 15;
const MOST_CALLS: usize = 1 << 15;

/// Whether an error is one of those that each filing system numbers for itself.
pub fn is_error(failure: &Error, number: u32) -> bool {
    failure.number & 0xFF == number
}

pub fn not_found(path: &str) -> Error {
    Error::new(error::NOT_FOUND, format!("'{path}' was not found"))
}

/// A name in full, with its filing system and disc.
pub async fn canonical(system: &System, name: &str) -> Result<String> {
    let buffer = Buffer::of(BUFFER_SIZE as usize);
    let reply = system.swi(swi::OS_FSControl, (fs_control::CANONICALISE, name, buffer, 0, 0, BUFFER_SIZE)).await?;
    path::checked(reply.buffer.text_at(0))
}

pub async fn find(system: &System, path: &str) -> Result<Option<Entry>> {
    let [kind, _, load, exec, length, attributes, ..] =
        system.swi(swi::OS_File, (os_file::READ_INFO_EXACTLY, path)).await?.r;
    Ok((kind != 0).then(|| Entry::new(path::leaf(path), [load, exec, length, attributes, kind])))
}

pub async fn list(system: &System, directory: &str) -> Result<Vec<Entry>> {
    const END: u32 = u32::MAX;
    const AS_MANY_AS_FIT: u32 = 255;
    const NAME: usize = 20;
    let (mut entries, mut next) = (Vec::new(), 0);
    for _ in 0..MOST_CALLS {
        let buffer = Buffer::of(BUFFER_SIZE as usize);
        let call = (os_gbpb::READ_ENTRIES, directory, buffer, AS_MANY_AS_FIT, next, BUFFER_SIZE, 0);
        let reply = system.swi(swi::OS_GBPB, call).await?;
        let mut offset = 0;
        for _ in 0..reply.r[3].min(AS_MANY_AS_FIT) {
            // A control code must not end it, or it could pass for another file's.
            let bytes = reply.buffer.bytes_from(offset + NAME).iter().take_while(|&&byte| byte != 0);
            let name: String = bytes.map(|&byte| char::from(byte)).collect();
            entries.push(Entry::new(&name, reply.buffer.words_at(offset)));
            offset += (NAME + name.chars().count() + 1).next_multiple_of(4);
        }
        next = reply.r[4];
        if next == END {
            return Ok(entries);
        } else if entries.len() > MOST_ENTRIES {
            break;
        }
    }
    Err(Error::new(error::DIRECTORY_FULL, format!("'{directory}' has too many files")))
}

pub async fn set_attributes(system: &System, path: &str, attributes: u32) -> Result {
    system.swi(swi::OS_File, (os_file::WRITE_ATTRIBUTES, path, 0, 0, 0, attributes)).await.map(drop)
}

pub async fn create_directory(system: &System, path: &str) -> Result {
    system.swi(swi::OS_File, (os_file::CREATE_DIRECTORY, path, 0, 0, 0)).await.map(drop)
}

/// Deletes an object even if it is locked. If that fails, it is left as it was.
pub async fn delete(system: &System, path: &str, entry: &Entry) -> Result {
    unlock(system, path, entry).await?;
    let outcome = system.swi(swi::OS_File, (os_file::DELETE, path)).await;
    if outcome.is_err() {
        lock_again(system, path, entry).await?;
    }
    outcome.map(drop)
}

/// Renames an object even if it is locked, as it stays.
pub async fn rename(system: &System, from: &str, to: &str, entry: &Entry) -> Result {
    unlock(system, from, entry).await?;
    let outcome = system.swi(swi::OS_FSControl, (fs_control::RENAME, from, to)).await;
    lock_again(system, if outcome.is_ok() { to } else { from }, entry).await?;
    outcome.map(drop)
}

async fn unlock(system: &System, path: &str, entry: &Entry) -> Result {
    if entry.is_locked() { set_attributes(system, path, entry.attributes & !attribute::LOCKED).await } else { Ok(()) }
}

async fn lock_again(system: &System, path: &str, entry: &Entry) -> Result {
    if entry.is_locked() { set_attributes(system, path, entry.attributes).await } else { Ok(()) }
}
