//! Archives, read as lists of members that stay packed until they are wanted.

pub(crate) mod arcfs;
pub(crate) mod cfs;
mod host;
mod lzw;
mod methods;
pub(crate) mod packdir;
pub(crate) mod seven_zip;
mod solid;
pub(crate) mod spark;
pub(crate) mod squash;
pub(crate) mod stream;
pub(crate) mod tar;
pub(crate) mod zip;

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::Arc;

use crate::tree::{InfReader, Tree};
use crate::volume::{Entry, READ, Volume, VolumeError, WRITE, fold};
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
    /// Valid RISC OS names. Only the root has none.
    pub path: Vec<String>,
    /// Its name and length are not filled in.
    pub entry: Entry,
    pub length: u64,
    pub checksum: u32,
    /// None for a directory.
    pub data: Option<Arc<dyn Packed>>,
    pub inf: Option<InfReader>,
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
            return Err(file_too_large());
        }
        self.head(usize::MAX)
    }
}

/// Counts what an archive and those inside it hold, before any memory is spent on it.
#[derive(Clone, Default)]
pub(crate) struct Census {
    entries: usize,
    path_bytes: usize,
    host_path_bytes: usize,
    inf_bytes: u64,
    bytes: u64,
    held_bytes: u64,
    tar_header_bytes: u64,
    /// How much has really been unpacked just to list files or to load a hard disc.
    pub streamed_bytes: u64,
    /// The host paths of links and litter. A census is copied for each member that is looked into.
    pub dropped: Arc<Vec<String>>,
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
        } else {
            self.foresee(0)
        }
    }

    /// Whether there is room for a file that is not counted yet.
    fn foresee(&self, length: u64) -> Result<(), Error> {
        let fits = self.bytes.saturating_add(length) <= limits::TREE_BYTES;
        if fits { Ok(()) } else { Err(Error::over("the archive unpacks to", limits::TREE_BYTES)) }
    }

    fn hold(&mut self, length: usize) -> Result<(), Error> {
        self.held_bytes += length as u64;
        let refusal = || Error::over("it must be unpacked all at once, which takes", limits::HELD_BYTES);
        (self.held_bytes <= limits::HELD_BYTES).then_some(()).ok_or_else(refusal)
    }

    /// Whether more than half of some limit has been used.
    pub fn is_half_full(&self) -> bool {
        self.entries > limits::ENTRIES / 2
            || self.path_bytes.max(self.host_path_bytes) > limits::PATH_BYTES / 2
            || self.inf_bytes > limits::INF_BYTES / 2
            || self.bytes > limits::TREE_BYTES / 2
            || self.held_bytes > limits::HELD_BYTES / 2
    }

    /// A host's name is kept whole for a while, and may be far longer than RISC OS's.
    fn count_name(&mut self, host_path: &str) -> Result<(), Error> {
        self.host_path_bytes += host_path.len();
        if self.host_path_bytes > limits::PATH_BYTES { Err(too_many_entries()) } else { Ok(()) }
    }

    /// These are all read as the archive is opened.
    fn count_inf(&mut self, length: u64) -> Result<(), Error> {
        self.inf_bytes += length;
        let refusal = || Error::over("the archive's .inf files come to", limits::INF_BYTES);
        (self.inf_bytes <= limits::INF_BYTES).then_some(()).ok_or_else(refusal)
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

fn file_too_large() -> Error {
    Error::over("a file in the archive unpacks to", limits::FILE_BYTES)
}

fn dictionary_too_large() -> Error {
    Error::over("its compressor's dictionary is", limits::DICTIONARY_BYTES)
}

fn unknown_method() -> Error {
    Error::Unsupported("its method of compression or encryption is not supported; unpack it with another tool".into())
}

/// The one member of a format that keeps no name, and so takes the packed file's.
fn lone_file(
    host_name: &str,
    (load, exec): (u32, u32),
    length: u32,
    data: Arc<dyn Packed>,
    census: &mut Census,
) -> Result<Vec<Member>, Error> {
    let path = vec![names::from_host(host_name).0];
    census.count(&path, length.into())?;
    let entry = Entry { load, exec, attributes: READ | WRITE, ..Entry::default() };
    Ok(vec![Member { path, entry, length: length.into(), checksum: 0, data: Some(data), inf: None }])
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

/// Copies the first `limit` bytes of a file that should have `length`.
fn copy_exactly(from: &mut dyn Read, to: &mut dyn Write, length: u64, limit: u64) -> std::io::Result<()> {
    // Asking for a byte more than there should be checks the length, and lets the reader make its own check.
    let (asked, expected) = if limit >= length { (length.saturating_add(1), length) } else { (limit, limit) };
    if copy(from, to, asked)? == expected { Ok(()) } else { Err(std::io::ErrorKind::InvalidData.into()) }
}

/// Two different files that RISC OS would call by one name are both kept, the later as `name~2`.
pub(crate) fn into_tree(name: &str, members: Vec<Member>) -> Result<Tree, Error> {
    let refusal = |error| match error {
        VolumeError::DiscFull => file_too_large(),
        VolumeError::BadName => too_deep(),
        _ => too_many_entries(),
    };
    let mut tree = Tree::new(name);
    for Member { path, entry, data, inf, .. } in &members {
        tree.insert_directory(&path[..path.len() - usize::from(data.is_some())]).map_err(refusal)?;
        if data.is_none() {
            tree.set_info(path, entry.load, entry.exec, entry.attributes).map_err(refusal)?;
            tree.set_inf(path, inf.clone()).map_err(refusal)?;
        }
    }
    let mut seen = HashMap::new();
    for Member { mut path, entry, length, checksum, data, inf } in members {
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
        tree.set_inf(&path, inf).map_err(refusal)?;
    }
    Ok(tree)
}
