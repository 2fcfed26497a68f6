//! An overlay's file.
//!
//! It is a magic string, the format's version (a byte) and two [frames](crate::store::frame): the file that it belongs
//! to, and its contents. Version 1 had only the contents, as bare CBOR.

use std::io::{Read, Seek};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Entry;

use super::Difference;
use crate::discs::write_back::Sectors;
use crate::store::{self, FileId, frame};

const MAGIC: &[u8] = b"Syracuse overlay\0";
const VERSION: u8 = 2;
/// Version 1 had no limit of its own, so this is as much as an archive can hold, with room for its names.
const LARGEST: usize = (1 << 30) + (64 << 20);
const LARGEST_ORIGINAL: usize = 1 << 16;

/// The state of an object that has changed: gone, a directory, or a file with its data.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub path: Vec<String>,
    pub entry: Option<Entry>,
    pub data: ByteBuf,
    /// Its path is one that version 1 gave to an archive's files, some of which now have other names.
    #[serde(skip)]
    pub is_from_version_1: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Contents {
    /// Parents first.
    Files(Vec<Change>),
    Floppy(Floppy),
    /// A hard disc's changes in version 1.
    Blocks(Sectors),
    HardDisc(Box<Difference>),
}

/// The part of a file that an overlay covers. One file can have several overlays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Files,
    /// One of the file's floppies, by its index among them.
    Floppy(usize),
    HardDisc,
    /// What was done to a hard disc under `--read-only`, which never goes into its image.
    Trial,
}

/// The file that an overlay belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Original {
    /// Where it was last seen. Empty once another file has been taken for it.
    pub path: String,
    pub id: FileId,
    /// A hash of the file's contents.
    pub hash: String,
    pub part: Part,
}

impl Original {
    pub(crate) fn new(path: &Path, hash: &str, part: Part) -> Self {
        let id = FileId::at(path).unwrap_or_default();
        Self { path: store::full(path).to_string_lossy().into_owned(), id, hash: hash.to_owned(), part }
    }
}

pub(crate) fn is_overlay(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

pub(super) fn to_bytes(original: Option<&Original>, contents: &Contents) -> Vec<u8> {
    [MAGIC, &[VERSION], &frame::encode(&original), &frame::encode(contents)].concat()
}

fn read_version(source: &mut impl Read) -> Option<u8> {
    let mut start = [0; MAGIC.len() + 1];
    source.read_exact(&mut start).ok()?;
    start.strip_prefix(MAGIC)?.first().copied()
}

/// Reads which file an overlay belongs to, without reading the changes.
pub(super) fn read_original(source: &mut (impl Read + Seek)) -> Option<Original> {
    source.rewind().ok()?;
    read_version(source).filter(|&version| version == VERSION)?;
    frame::read(source, LARGEST_ORIGINAL).ok()?
}

/// The error says what is wrong with it.
pub(crate) fn read(source: impl Read) -> Result<Contents, &'static str> {
    const DAMAGED: &str = "is damaged";
    let mut source = std::io::BufReader::new(source.take(LARGEST as u64));
    let contents = match read_version(&mut source) {
        Some(1) => {
            let mut contents = ciborium::from_reader(source).map_err(|_| DAMAGED)?;
            if let Contents::Files(changes) = &mut contents {
                changes.iter_mut().for_each(|change| change.is_from_version_1 = true);
            }
            contents
        }
        Some(VERSION) => {
            frame::read::<Option<Original>>(&mut source, LARGEST_ORIGINAL).map_err(|_| DAMAGED)?;
            frame::read(&mut source, LARGEST).map_err(|_| DAMAGED)?
        }
        Some(0) | None => return Err(DAMAGED),
        Some(_) => return Err("is from a newer version"),
    };
    match contents {
        Contents::HardDisc(difference) if !difference.is_possible() => Err(DAMAGED),
        contents => Ok(contents),
    }
}
