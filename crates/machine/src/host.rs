//! The one door through which host files reach a machine.
//!
//! Whoever records the replies, in order, can replay a run without the host.

use serde::{Deserialize, Serialize};
use syracuse_media::volume::{Entry, VolumeError};

/// A call on a [`Volume`](syracuse_media::volume::Volume), as data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileRequest<'a> {
    /// Answered by [`Reply::Name`].
    Name,
    /// Answered by [`Reply::Entry`].
    Entry {
        path: &'a [String],
    },
    /// Up to `count` entries from the `start`th, answered by [`Reply::Entries`].
    List {
        path: &'a [String],
        start: u32,
        count: u32,
    },
    /// Answered by [`Reply::Data`].
    Read {
        path: &'a [String],
        offset: u32,
        length: u32,
    },
    Write {
        path: &'a [String],
        offset: u32,
        data: &'a [u8],
    },
    Save {
        path: &'a [String],
        load: u32,
        exec: u32,
        data: &'a [u8],
    },
    SetLength {
        path: &'a [String],
        length: u32,
    },
    SetInfo {
        path: &'a [String],
        load: u32,
        exec: u32,
        attributes: u8,
    },
    CreateDirectory {
        path: &'a [String],
    },
    Remove {
        path: &'a [String],
    },
    Rename {
        from: &'a [String],
        to: &'a [String],
    },
    /// Answered by [`Reply::Space`].
    Space,
    /// Answered by [`Reply::Fingerprint`], if the directory is one that can change behind the machine's back.
    Fingerprint {
        path: &'a [String],
    },
}

/// What a guest is doing with its files, told so that the host can keep them safe.
///
/// An event has no reply and changes none, so it is no part of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileEvent<'a> {
    /// The next request empties this file, and it is then written piece by piece until it is closed.
    Replacing { path: &'a [String] },
    /// The same, but the file is not emptied: it is written over, and cut to its new length before it is closed.
    WritingOver { path: &'a [String] },
    /// Comes before each of those pieces, since the replacing may have started in an earlier run.
    StillReplacing { path: &'a [String] },
    /// A file that was open for writing has been closed.
    Closed { path: &'a [String] },
    /// The machine has been reset, so the files that it had open will never be closed.
    Reset,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    /// Volumes are numbered from 0; past the last, the answer is [`VolumeError::NoDisc`].
    File {
        volume: u8,
        request: FileRequest<'a>,
    },
    /// Answered by [`Reply::Data`]. `offset` counts from the disc's first sector, after any image header.
    ReadHardDisc {
        drive: u8,
        offset: u64,
        length: u32,
    },
    WriteHardDisc {
        drive: u8,
        offset: u64,
        data: &'a [u8],
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Done,
    Name(String),
    Entry(Entry),
    Entries(Vec<Entry>),
    Data(#[serde(with = "serde_bytes")] Vec<u8>),
    Space {
        free: u64,
        total: u64,
    },
    /// It changes whenever the directory's catalogue does.
    Fingerprint(u64),
}

pub trait Host {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError>;

    /// With no volume, the event is for them all.
    fn notify(&mut self, _volume: Option<u8>, _event: FileEvent<'_>) {}
}

/// A host with no files to offer.
pub struct NoHost;

impl Host for NoHost {
    fn call(&mut self, _request: Request<'_>) -> Result<Reply, VolumeError> {
        Err(VolumeError::NoDisc)
    }
}
