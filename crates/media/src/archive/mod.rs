//! Archives, read as lists of members that stay packed until they are wanted.

pub(crate) mod arcfs;
pub(crate) mod cfs;
mod host;
pub(crate) mod lzw;
mod methods;
pub(crate) mod packdir;
pub(crate) mod seven_zip;
mod solid;
pub(crate) mod spark;
pub(crate) mod squash;
pub(crate) mod stream;
pub(crate) mod tar;
mod to_tree;
pub(crate) mod zip;

use std::io::{Read, Write};
use std::sync::Arc;

pub(crate) use self::to_tree::into_tree;
use crate::tree::InfReader;
use crate::volume::{Entry, READ, WRITE};
use crate::{Error, Note, NoteKind, limits, names};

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
    /// With one `/` between its parts. None in an archive whose names are RISC OS's own.
    pub host_path: Option<Arc<str>>,
}

impl Member {
    pub fn directory(path: Vec<String>, entry: Entry) -> Self {
        Self { path, entry, length: 0, checksum: 0, data: None, inf: None, host_path: None }
    }

    pub fn file(path: Vec<String>, entry: Entry, length: u64, checksum: u32, data: Arc<dyn Packed>) -> Self {
        Self { length, checksum, data: Some(data), ..Self::directory(path, entry) }
    }

    pub fn host_path(&self) -> String {
        let made_up = || self.path.iter().map(|name| names::to_host(name)).collect::<Vec<_>>().join("/");
        self.host_path.as_deref().map_or_else(made_up, Into::into)
    }

    /// Without tags, and without the names that `.inf` files give.
    pub fn plain_path(&self) -> Vec<String> {
        let plain = |host_path: &str| host_path.split('/').map(|part| names::from_host(part).0).collect();
        self.host_path.as_deref().map_or_else(|| self.path.clone(), plain)
    }

    /// For messages, and for a disc's label.
    pub fn name(&self) -> String {
        names::split_suffix(host::leaf(&self.host_path())).0.into()
    }

    /// With the suffix that says its type.
    pub fn typed_name(&self) -> String {
        self.name() + &names::suffix_text(&self.entry)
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
    /// On the archive that is being listed.
    pub notes: Vec<Note>,
}

impl Census {
    fn note(&mut self, member: impl Into<String>, kind: NoteKind) {
        self.notes.push(Note::new(member, kind));
    }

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
    pub fn count_name(&mut self, host_path: &str) -> Result<(), Error> {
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
    Ok(vec![Member::file(path, entry, length.into(), 0, data)])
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
