//! One file or directory of an archive, which stays packed until it is wanted.

use std::io::{Read, Write};
use std::sync::Arc;

use super::usage::file_too_large;
use crate::tree::InfReader;
use crate::volume::Entry;
use crate::{Error, limits, names};

/// An archive's bytes, shared by its members.
#[derive(Clone)]
pub(crate) struct ArchiveBytes(pub Arc<Vec<u8>>);

impl AsRef<[u8]> for ArchiveBytes {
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
        names::split_suffix(leaf(&self.host_path())).0.into()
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

/// Copies up to `limit` bytes, and says how many there were.
pub(super) fn copy(from: &mut dyn Read, to: &mut dyn Write, limit: u64) -> std::io::Result<u64> {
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
pub(super) fn copy_exactly(from: &mut dyn Read, to: &mut dyn Write, length: u64, limit: u64) -> std::io::Result<()> {
    // Asking for a byte more than there should be checks the length, and lets the reader make its own check.
    let (asked, expected) = if limit >= length { (length.saturating_add(1), length) } else { (limit, limit) };
    if copy(from, to, asked)? == expected { Ok(()) } else { Err(std::io::ErrorKind::InvalidData.into()) }
}

pub(super) fn leaf(host_path: &str) -> &str {
    host_path.rsplit_once('/').map_or(host_path, |(_, leaf)| leaf)
}
