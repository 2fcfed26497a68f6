//! Tar archives, with types and addresses from a name's suffix or from a `.inf` file.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::Arc;

use super::listing::{self, Item, Listing};
use super::solid::{self, Failure, HeldFile, LostFile};
use crate::archive::usage::{dictionary_too_large, too_many_entries};
use crate::archive::{Member, Packed, Usage};
use crate::{Error, NoteKind, Options, limits, text};

const BLOCK_SIZE: u64 = 512;
/// The `tar` crate keeps a member's long name and extended header in memory, however long they are.
const LONGEST_HEADERS: u64 = 1 << 20;
/// Of all the members together, and the padding at the end: 4K for each member that there may be.
const ALL_HEADERS: u64 = 256 << 20;

pub(crate) fn is_tar(head: &[u8]) -> bool {
    let mut archive = tar::Archive::new(head);
    let has_sound_header = archive.entries().is_ok_and(|entries| matches!(entries.raw(true).next(), Some(Ok(_))));
    has_sound_header || has_mark(head)
}

fn has_mark(header: &[u8]) -> bool {
    header.get(257..).is_some_and(|mark| mark.starts_with(b"ustar\0") || mark.starts_with(b"ustar  \0"))
}

/// What comes before a cut is kept, with a note. So is what comes before other damage, if that is allowed.
pub(crate) fn members(source: &mut dyn Read, options: &Options, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let (allowance, has_run_out) = (Cell::new(0), Cell::new(false));
    let mut reader = TarReader { usage, listing: Listing::default(), files: HashMap::new(), allowance: &allowance };
    match reader.read_all(LimitedReader { source, allowance: &allowance, has_run_out: &has_run_out }, options) {
        Ok(None) => {}
        Ok(Some(fault)) => reader.usage.note("", NoteKind::Damaged(fault)),
        Err(Failure::Refused(error)) => return Err(error),
        Err(Failure::Reading(error)) => {
            return Err(match error.kind() {
                io::ErrorKind::QuotaExceeded => too_many_entries(),
                io::ErrorKind::OutOfMemory => dictionary_too_large(),
                _ => Error::cut_short("tar archive"),
            });
        }
    }
    // A file is brought up to date by adding it again.
    reader.listing.keep_latest();
    reader.listing.finish(reader.usage)
}

/// Fails when more is asked of it than has been allowed.
struct LimitedReader<'a> {
    source: &'a mut dyn Read,
    allowance: &'a Cell<u64>,
    has_run_out: &'a Cell<bool>,
}

impl Read for LimitedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let result = self.source.take(self.allowance.get()).read(buffer);
        self.has_run_out.set(match &result {
            Ok(count) => *count == 0 && !buffer.is_empty(),
            Err(error) => error.kind() == io::ErrorKind::UnexpectedEof,
        });
        let count = result?;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}

#[derive(Clone)]
struct File {
    data: Arc<dyn Packed>,
    length: u64,
    checksum: u32,
}

struct TarReader<'a> {
    usage: &'a mut Usage,
    listing: Listing,
    /// By their paths, for hard links to find.
    files: HashMap<String, File>,
    allowance: &'a Cell<u64>,
}

impl TarReader<'_> {
    /// Gives the fault at which it stopped, if the files so far can be used.
    fn read_all(&mut self, source: LimitedReader, options: &Options) -> Result<Option<Error>, Failure> {
        let has_run_out = source.has_run_out;
        let mut archive = tar::Archive::new(source);
        let mut entries = archive.entries()?;
        let is_limit =
            |error: &io::Error| matches!(error.kind(), io::ErrorKind::QuotaExceeded | io::ErrorKind::OutOfMemory);
        loop {
            let can_go_on = match self.between_files(LONGEST_HEADERS, || entries.next().transpose()) {
                Ok(Some(entry)) => self.member(entry)?,
                Ok(None) => break,
                Err(error) if is_limit(&error) || self.files.is_empty() => return Err(error.into()),
                Err(error) if !has_run_out.get() && !options.allow_damage => return Err(error.into()),
                Err(_) => false,
            };
            if !can_go_on {
                return Ok(Some(stops_early()));
            }
        }
        if has_run_out.get() {
            return Ok(Some(Error::Damaged("the tar archive has no closing mark, so it may lack later files".into())));
        }
        // A compressor's check comes at its very end.
        match self.between_files(ALL_HEADERS, || holds_another(archive.into_inner())) {
            Err(_) if has_run_out.get() && options.allow_damage => Ok(Some(Error::cut_short("tar archive"))),
            result => {
                let problem = "another tar archive is joined on, and is not read (on the command line: `tar --ignore-zeros` unpacks both)";
                Ok(result?.then(|| Error::Unsupported(problem.into())))
            }
        }
    }

    /// Reads what is not a file's data, of which there may be `limit` bytes.
    fn between_files<T>(&mut self, limit: u64, read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let allowed = limit.min(ALL_HEADERS - self.usage.tar_header_bytes);
        self.allowance.set(allowed);
        let result = read();
        let used = allowed - self.allowance.replace(u64::MAX);
        self.usage.tar_header_bytes += used;
        self.usage.streamed_bytes += used;
        result
    }

    /// Says whether more can follow it.
    fn member(&mut self, mut entry: tar::Entry<impl Read>) -> Result<bool, Failure> {
        let sparse = Sparse::of(&mut entry)?;
        let host_path = sparse.as_ref().map_or_else(|| decode(&entry.path_bytes()), |sparse| sparse.host_path.clone());
        let seconds = entry.header().mtime().map_or(0, |seconds| seconds as i64);
        let mut item =
            Item { host_path: &host_path, date: syracuse_riscos::date::from_unix(seconds), ..Item::default() };
        let mut is_whole = true;
        let file = match entry.header().entry_type().as_byte() {
            // The oldest archives mark a directory only by its slash; `D` is one in an incremental backup.
            b'5' | b'D' => None,
            b'0' if host_path.ends_with('/') => None,
            b'0' | b'7' | b'S' => {
                let length = sparse.as_ref().map_or(entry.size(), |sparse| sparse.length);
                solid::check_length(length)?;
                self.usage.foresee(length)?;
                let mut held = HeldFile::default();
                let read = match sparse {
                    Some(_) => self.read_sparse(&mut entry, length, &mut held),
                    None => held.append(&mut entry, length, self.usage),
                };
                is_whole =
                    !matches!(&read, Err(Failure::Reading(error)) if error.kind() == io::ErrorKind::UnexpectedEof);
                if is_whole {
                    read?;
                    Some(File { length, checksum: held.checksum(), data: Arc::new(held) })
                } else {
                    let fault = Error::Damaged("the tar archive is cut short within it".into());
                    Some(File { length, checksum: 0, data: Arc::new(LostFile(fault)) })
                }
            }
            b'1' => {
                let target = decode(&entry.link_name_bytes().unwrap_or_default());
                let file = self.files.get(&key(&target)).cloned();
                item.is_link = file.is_none();
                file
            }
            // Symbolic links, devices, and notes on the whole archive.
            _ => {
                item.is_link = true;
                None
            }
        };
        if let Some(file) = file {
            item = Item { length: file.length, checksum: file.checksum, data: Some(file.data.clone()), ..item };
            self.files.insert(key(&host_path), file);
        }
        self.listing.add(item, self.usage)?;
        Ok(is_whole)
    }

    /// The data starts with lines of decimal, padded to a block: how many stretches there are, and where each lies.
    fn read_sparse(&mut self, data: &mut dyn Read, length: u64, held: &mut HeldFile) -> Result<(), Failure> {
        let map = self.between_files(LONGEST_HEADERS, || read_sparse_map(data))?;
        let mut position = 0;
        for [start, size] in map.into_iter().chain([[length, 0]]) {
            let end = start.checked_add(size).filter(|&end| start >= position && end <= length).ok_or_else(invalid)?;
            held.append(&mut io::repeat(0), start - position, self.usage)?;
            held.append(data, size, self.usage)?;
            position = end;
        }
        Ok(())
    }
}

fn read_sparse_map(data: &mut dyn Read) -> io::Result<Vec<[u64; 2]>> {
    let (mut numbers, mut digits) = (Vec::new(), Vec::new());
    let mut block = [0; BLOCK_SIZE as usize];
    loop {
        data.read_exact(&mut block)?;
        for byte in block {
            if byte != b'\n' {
                digits.push(byte);
                continue;
            }
            numbers.push(decimal(&std::mem::take(&mut digits))?);
            if numbers.len() as u64 > numbers[0].saturating_mul(2) {
                return Ok(numbers[1..].as_chunks().0.to_vec());
            }
        }
    }
}

/// A file with holes, as `bsdtar` stores it. The `tar` crate knows only GNU's older way.
struct Sparse {
    host_path: String,
    length: u64,
}

impl Sparse {
    fn of(entry: &mut tar::Entry<impl Read>) -> Result<Option<Sparse>, Failure> {
        if entry.header().entry_type().is_pax_global_extensions()
            || entry.header().entry_type().is_pax_local_extensions()
        {
            return Ok(None);
        }
        let fields = entry.pax_extensions()?.into_iter().flatten().flatten();
        let fields: HashMap<_, _> = fields
            .filter_map(|field| Some((field.key().ok()?.strip_prefix("GNU.sparse.")?, field.value_bytes())))
            .collect();
        match (fields.get("major"), fields.get("name"), fields.get("realsize")) {
            (Some([b'1']), Some(name), Some(length)) => {
                Ok(Some(Sparse { host_path: decode(name), length: decimal(length)? }))
            }
            _ if fields.is_empty() => Ok(None),
            _ => {
                let problem = "its form of sparse file is not supported; unpack it with another tool";
                Err(Error::Unsupported(problem.into()).into())
            }
        }
    }
}

/// Reads all that follows the closing mark, which may be any rubbish.
fn holds_another(mut rest: impl Read) -> io::Result<bool> {
    let (mut blocks, mut has_header) = (Vec::new(), false);
    while rest.by_ref().take(128 * BLOCK_SIZE).read_to_end(&mut blocks)? > 0 {
        has_header |= blocks.chunks(BLOCK_SIZE as usize).any(|block| block[0] != 0 && has_mark(block));
        blocks.clear();
    }
    Ok(has_header)
}

fn stops_early() -> Error {
    Error::Damaged("the tar archive is cut short or damaged, and lacks any later files".into())
}

fn invalid() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

fn decimal(digits: &[u8]) -> io::Result<u64> {
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).ok_or_else(invalid)
}

/// Nothing says how a name is encoded.
fn decode(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| text::latin1(name), str::to_owned)
}

fn key(host_path: &str) -> String {
    listing::parts(host_path).take(limits::DEPTH + 1).collect::<Vec<_>>().join("/")
}
