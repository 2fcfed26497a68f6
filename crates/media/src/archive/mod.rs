//! Archives, read as lists of members that stay packed until they are wanted.

pub(crate) mod arcfs;
pub(crate) mod gzip;
mod host;
mod methods;
pub(crate) mod spark;
pub(crate) mod zip;

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::Arc;

use crate::tree::Tree;
use crate::volume::{Entry, Volume, VolumeError, fold};
use crate::{Error, limits, names};

/// An archive's bytes, shared by its members.
#[derive(Clone)]
pub(crate) struct Source(pub Arc<Vec<u8>>);

impl AsRef<[u8]> for Source {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) trait Packed: Send + Sync {
    /// Writes out the first `limit` bytes. They are checked only if they are the whole.
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error>;
}

#[derive(Clone)]
pub(crate) struct Member {
    /// Valid RISC OS names.
    pub path: Vec<String>,
    /// Its name and length are not filled in.
    pub entry: Entry,
    pub length: u64,
    pub checksum: u32,
    /// None for a directory.
    pub data: Option<Arc<dyn Packed>>,
}

impl Member {
    /// For messages, and for a disc's label.
    pub fn name(&self) -> String {
        self.path.last().map(|name| names::to_host(name)).unwrap_or_default()
    }

    pub fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        self.data.as_ref().map_or(Ok(()), |data| data.unpack_to(out, limit))
    }

    pub fn head(&self, length: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.unpack_to(&mut bytes, length as u64).map(|()| bytes)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        if self.length > limits::FILE_BYTES {
            return Err(Error::over("a file in the archive unpacks to", limits::FILE_BYTES));
        }
        self.head(usize::MAX)
    }
}

/// Counts what an archive and those inside it hold, before any memory is spent on it.
#[derive(Default)]
pub(crate) struct Census {
    entries: usize,
    path_bytes: usize,
    host_path_bytes: usize,
    bytes: u64,
}

impl Census {
    pub fn count(&mut self, path: &[String], length: u64) -> Result<(), Error> {
        self.entries += 1;
        self.path_bytes += path.iter().map(|name| size_of::<String>() + name.len()).sum::<usize>();
        self.bytes = self.bytes.saturating_add(length);
        if self.entries > limits::ENTRIES || self.path_bytes > limits::PATH_BYTES {
            Err(too_many_entries())
        } else if path.len() > limits::DEPTH {
            Err(too_deep())
        } else if self.bytes > limits::TREE_BYTES {
            Err(Error::over("the archive unpacks to", limits::TREE_BYTES))
        } else {
            Ok(())
        }
    }

    /// A host's name is kept whole for a while, and may be far longer than RISC OS's.
    fn count_name(&mut self, host_path: &str) -> Result<(), Error> {
        self.host_path_bytes += host_path.len();
        if self.host_path_bytes > limits::PATH_BYTES { Err(too_many_entries()) } else { Ok(()) }
    }

    /// For a member already counted, which has moved to a longer path.
    pub fn count_again(&mut self, path: &[String]) -> Result<(), Error> {
        self.entries -= 1;
        self.count(path, 0)
    }
}

pub(crate) fn too_many_entries() -> Error {
    Error::TooLarge(format!("the archive holds more than the limit of {} names, or very long ones", limits::ENTRIES))
}

fn too_deep() -> Error {
    Error::TooLarge(format!("the archive's directories are deeper than the limit of {}", limits::DEPTH))
}

/// A name from an Acorn archive, with whatever RISC OS could not spell replaced.
fn acorn_name(field: &[u8]) -> String {
    names::from_host(&names::to_host(&crate::text::field(field))).0
}

/// Copies up to `limit` bytes, and says how many there were.
fn copy(from: &mut dyn Read, to: &mut dyn Write, limit: u64) -> std::io::Result<u64> {
    let mut buffer = Vec::new();
    let mut done = 0;
    loop {
        buffer.clear();
        match from.take((limit - done).min(0x4_0000)).read_to_end(&mut buffer)? {
            0 => return Ok(done),
            count => done += count as u64,
        }
        to.write_all(&buffer)?;
    }
}

/// Two different files that RISC OS would call by one name are both kept, the later as `name~2`.
pub(crate) fn into_tree(name: &str, members: Vec<Member>) -> Result<Tree, Error> {
    let refusal = |error| match error {
        VolumeError::DiscFull => Error::over("a file in the archive unpacks to", limits::FILE_BYTES),
        VolumeError::BadName => too_deep(),
        _ => too_many_entries(),
    };
    let mut tree = Tree::new(name);
    for Member { path, entry, data, .. } in &members {
        tree.insert_directory(&path[..path.len() - usize::from(data.is_some())]).map_err(refusal)?;
        if data.is_none() {
            tree.set_info(path, entry.load, entry.exec, entry.attributes).map_err(refusal)?;
        }
    }
    let mut seen = HashMap::new();
    for Member { mut path, entry, length, checksum, data } in members {
        let Some(data) = data else { continue };
        let identity = (length, checksum, entry.file_type());
        let (first, copies) = seen.entry(fold(&path.join("."))).or_insert((identity, 0));
        if *copies > 0 && *first == identity {
            continue;
        }
        *copies += 1;
        let leaf = path.len() - 1;
        let stem: String = path[leaf].chars().take(240).collect();
        while tree.entry(&path).is_ok() {
            path[leaf] = format!("{stem}~{}", (*copies).max(2));
            *copies += usize::from(tree.entry(&path).is_ok());
        }
        let unpack = move || {
            let mut bytes = Vec::new();
            data.unpack_to(&mut bytes, u64::MAX).map(|()| bytes).map_err(|error| VolumeError::Other(error.to_string()))
        };
        let entry = Entry { length: u32::try_from(length).unwrap_or(u32::MAX), ..entry };
        tree.insert_packed(&path, entry, Arc::new(unpack)).map_err(refusal)?;
    }
    Ok(tree)
}
