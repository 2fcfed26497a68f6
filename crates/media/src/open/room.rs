//! Finds, without holding any of it in memory, that an archive's files cannot fit where they are to go.
//!
//! An archive may stand for a disc in it, whose files may fit however large the rest is. So there is no verdict once a
//! disc image has been seen, nor on anything that cannot be read here: opening the archive settles those.

use std::collections::HashMap;
use std::io::{BufReader, Read, Seek};

use super::classify::{HEAD_SIZE, Kind, Packer, classify, is_named_as_disc};
use crate::archive::host::{seven_zip, tar};
use crate::inf::Inf;
use crate::{Error, limits, names};

/// So much is cheap to open, and leaves room for the manuals that may come before a disc.
const ALWAYS_OPENED: u64 = 32 << 20;
/// A longer name or extended header is refused when the archive is opened.
const LONGEST_TAR_HEADER: u64 = 1 << 20;

pub(crate) fn check(kind: Kind, mut source: impl Read + Seek, room: u64) -> Result<(), Error> {
    source.rewind()?;
    let mut tally = RoomCheck { limit: room.max(ALWAYS_OPENED), ..RoomCheck::default() };
    let source = BufReader::new(source);
    let is_sure = match kind {
        Kind::Archive(Packer::Zip) => tally.zip(source),
        Kind::Archive(Packer::SevenZip) => tally.seven_zip(source),
        Kind::Archive(Packer::Tar) => tally.tar(source),
        Kind::Stream(stream) => stream.skim(source).and_then(|reader| tally.tar(reader)),
        _ => None,
    };
    if is_sure.is_some() && tally.is_over() { Err(Error::NoRoom(room)) } else { Ok(()) }
}

/// Each method gives None when there can be no verdict.
#[derive(Default)]
struct RoomCheck {
    limit: u64,
    total: u64,
    /// A tar archive may hold earlier versions of a file.
    lengths: HashMap<String, u64>,
    /// One archive may be all that is wanted, and hold a hard disc.
    has_spared_archive: bool,
}

impl RoomCheck {
    fn is_over(&self) -> bool {
        self.total > self.limit
    }

    fn add(&mut self, host_path: &str, length: u64, data: impl Read) -> Option<()> {
        let mut head = Vec::new();
        data.take(HEAD_SIZE as u64).read_to_end(&mut head).ok()?;
        match classify(host_path, &head, length) {
            Ok(Kind::HardDisc(_) | Kind::Sectors | Kind::Tracks(_)) => return None,
            Ok(Kind::Archive(_) | Kind::Stream(_)) if length <= limits::NESTED_BYTES && !self.has_spared_archive => {
                self.has_spared_archive = true;
            }
            _ => self.count(host_path, length),
        }
        Some(())
    }

    fn count(&mut self, host_path: &str, length: u64) {
        let is_inf = names::inf_subject(host_path).is_some() && length <= Inf::MAX_BYTES;
        if !is_inf && !host_path.split('/').any(names::is_litter) {
            let earlier = self.lengths.insert(host_path.to_owned(), length).unwrap_or(0);
            self.total = self.total.saturating_sub(earlier).saturating_add(length);
        }
    }

    fn zip(&mut self, source: impl Read + Seek) -> Option<()> {
        let mut archive = zip::ZipArchive::new(source).ok()?;
        archive.decompressed_size().filter(|&size| size > self.limit.into())?;
        for index in 0..archive.len() {
            let file = archive.by_index_data(index).ok()?;
            let (host_path, length) = (String::from_utf8_lossy(file.name_raw()).into_owned(), file.size());
            match (index < limits::PROBES).then(|| archive.by_index(index)) {
                Some(Ok(data)) => self.add(&host_path, length, data)?,
                _ => self.add_unseen(&host_path, length)?,
            }
        }
        Some(())
    }

    fn seven_zip(&mut self, mut source: impl Read + Seek) -> Option<()> {
        let archive = seven_zip::unencrypted_catalogue(&mut source).ok()?;
        archive.files.iter().try_for_each(|file| self.add_unseen(&file.name, file.size))
    }

    /// For a file whose first bytes cannot be had cheaply.
    fn add_unseen(&mut self, host_path: &str, length: u64) -> Option<()> {
        let is_hard_disc = host_path.to_ascii_lowercase().contains(".hd");
        (!is_hard_disc && !is_named_as_disc(host_path)).then(|| self.count(host_path, length))
    }

    /// It stops at the first file that is too much, since what follows can be reached only by unpacking that.
    fn tar(&mut self, mut source: impl Read) -> Option<()> {
        let mut head = Vec::new();
        source.by_ref().take(HEAD_SIZE as u64).read_to_end(&mut head).ok().filter(|_| tar::is_tar(&head))?;
        let mut archive = ::tar::Archive::new(head.chain(source).take(limits::TREE_BYTES));
        for entry in archive.entries().ok()?.raw(true).take(limits::ENTRIES) {
            let entry = entry.ok()?;
            let (host_path, length) = (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.size());
            if entry.header().entry_type().is_file() {
                self.add(&host_path, length, entry)?;
            } else if length > LONGEST_TAR_HEADER {
                return None;
            }
            if self.is_over() {
                break;
            }
        }
        Some(())
    }
}
