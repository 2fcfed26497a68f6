//! How much of each limit an archive has used, and the errors for passing one.

use crate::{Error, Note, NoteKind, limits};

/// Counts what an archive and those inside it hold, before any memory is spent on it.
#[derive(Clone, Default)]
pub(crate) struct Usage {
    entries: usize,
    path_bytes: usize,
    host_path_bytes: usize,
    inf_bytes: u64,
    bytes: u64,
    held_bytes: u64,
    pub(super) tar_header_bytes: u64,
    /// How much has really been unpacked just to list files or to load a hard disc.
    pub streamed_bytes: u64,
    /// On the archive that is being listed.
    pub notes: Vec<Note>,
}

impl Usage {
    pub(super) fn note(&mut self, member: impl Into<String>, kind: NoteKind) {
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
    pub(super) fn foresee(&self, length: u64) -> Result<(), Error> {
        let fits = self.bytes.saturating_add(length) <= limits::TREE_BYTES;
        if fits { Ok(()) } else { Err(Error::over("the archive unpacks to", limits::TREE_BYTES)) }
    }

    pub(super) fn hold(&mut self, length: usize) -> Result<(), Error> {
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
    pub(super) fn count_inf(&mut self, length: u64) -> Result<(), Error> {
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

pub(super) fn too_deep() -> Error {
    Error::TooLarge(format!("the archive's directories are deeper than the limit of {}", limits::DEPTH))
}

pub(super) fn file_too_large() -> Error {
    Error::over("a file in the archive unpacks to", limits::FILE_BYTES)
}

pub(super) fn dictionary_too_large() -> Error {
    Error::over("its compressor's dictionary is", limits::DICTIONARY_BYTES)
}

pub(super) fn unknown_method() -> Error {
    Error::Unsupported("its method of compression or encryption is not supported; unpack it with another tool".into())
}
