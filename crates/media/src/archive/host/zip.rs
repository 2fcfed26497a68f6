//! Zip files, with types and addresses from Acorn's extra field, from a name's suffix or from a `.inf` file.

use std::io::{Cursor, Write};
use std::sync::Arc;

use zip::result::ZipError;
use zip::write::FullFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipReadOptions, ZipWriter};

use super::listing::{Item, Listing};
use crate::archive::member::copy_exactly;
use crate::archive::usage::{too_many_entries, unknown_method};
use crate::archive::{ArchiveBytes, Member, Packed, Usage};
use crate::bytes::{number, slice, word};
use crate::volume::{Fault, Volume, VolumeError, walk};
use crate::{Error, file_type, limits, names, text};

const MAX_EXTRA_FIELDS: usize = 16;

type Archive = ZipArchive<Cursor<ArchiveBytes>>;

pub(crate) fn is_zip(head: &[u8]) -> bool {
    matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] | [b'P', b'K', b'0', b'0', b'P', b'K', ..])
}

/// Refuses a zip64 file with too many entries by its last bytes, before its directory is read.
pub(crate) fn check_count(tail: &[u8]) -> Result<(), Error> {
    let tail = &tail[tail.len().saturating_sub(TAIL_SIZE)..];
    let has_locator = |at: &usize| tail.get(at + 56..at + 60) == Some(b"PK\x06\x07");
    let record = tail.windows(4).rposition(|magic| magic == b"PK\x06\x06").filter(has_locator);
    match record {
        Some(at) if word(tail, at + 32) as usize > limits::ENTRIES => Err(too_many_entries()),
        _ => Ok(()),
    }
}

/// The closing records and the longest comment.
pub(crate) const TAIL_SIZE: usize = 0x1_0100;

struct ZipMember {
    archive: Archive,
    index: usize,
    method: CompressionMethod,
    password: Option<Arc<[u8]>>,
}

impl Packed for ZipMember {
    fn unpack_to(&self, out: &mut dyn Write, limit: u64) -> Result<(), Error> {
        check_method(self.method)?;
        let mut archive = self.archive.clone();
        let options = ZipReadOptions::new().password(self.password.as_deref());
        let mut file = archive.by_index_with_options(self.index, options).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Error::PasswordNeeded,
            ZipError::InvalidPassword if self.password.is_none() => Error::PasswordNeeded,
            ZipError::InvalidPassword => Error::WrongPassword,
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => unknown_method(),
            _ => Error::cut_short("zip file"),
        })?;
        let length = file.size();
        match copy_exactly(&mut file, out, length, limit) {
            Ok(()) => Ok(()),
            _ if file.encrypted() => Err(Error::WrongPassword),
            _ => Err(Error::Damaged("it fails its check".into())),
        }
    }
}

/// The `zip` crate would let xz and PPMd ask for any amount of memory, and needs a C library for Zstandard.
fn check_method(method: CompressionMethod) -> Result<(), Error> {
    #[expect(deprecated, reason = "nothing else tells a method that is unknown")]
    let CompressionMethod::Unsupported(number) = method else { return Ok(()) };
    let name = match number {
        93 => "Zstandard".into(),
        95 => "xz".into(),
        96 => "WinZip's method for JPEGs".into(),
        98 => "PPMd".into(),
        _ => format!("method {number}"),
    };
    let problem = format!("it is compressed with {name}, which is not supported in a zip; unpack it with another tool");
    Err(Error::Unsupported(problem))
}

pub(crate) fn members(
    mut source: ArchiveBytes,
    password: Option<&str>,
    usage: &mut Usage,
) -> Result<Vec<Member>, Error> {
    check_count(source.as_ref())?;
    let archive = ZipArchive::new(Cursor::new(source.clone())).or_else(|_| {
        mend_acorn_fields(Arc::make_mut(&mut source.0).as_mut_slice());
        ZipArchive::new(Cursor::new(source.clone())).map_err(|_| Error::cut_short("zip file"))
    })?;
    let password: Option<Arc<[u8]>> = password.map(|password| password.as_bytes().into());
    let mut listing = Listing::default();
    for index in 0..archive.len() {
        let file = archive.by_index_data(index).map_err(|_| Error::cut_short("zip file"))?;
        let acorn = acorn_field(source.as_ref(), file.central_header_start(), 28, 46)
            .or_else(|| acorn_field(source.as_ref(), file.header_start(), 26, 30));
        // RISC OS's archivers write Latin-1 where the standard asks for code page 437.
        let host_path = match str::from_utf8(file.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) if acorn.is_some() => text::latin1(file.name_raw()),
            Err(_) => file.name().map_or_else(|_| text::latin1(file.name_raw()), |name| name.into_owned()),
        };
        let method = file.compression();
        let packed =
            || Arc::new(ZipMember { archive: archive.clone(), index, method, password: password.clone() }) as _;
        let item = Item {
            host_path: &host_path,
            date: file.last_modified().map_or(0, |time| file_type::date_from_dos(time.datepart(), time.timepart())),
            addresses: acorn.map(|words| (word(words, 0), word(words, 4))),
            attributes: acorn.and_then(|words| words.get(8).copied()),
            length: file.size(),
            checksum: file.crc32(),
            is_link: file.is_symlink(),
            data: (!file.is_dir()).then(packed),
        };
        listing.add(item, usage)?;
    }
    listing.finish(usage)
}

/// Some RISC OS archivers count the field's own four-byte header in its length, so that it overruns its space.
fn mend_acorn_fields(bytes: &mut [u8]) {
    let mut header = 0;
    while let Some(skip) = memchr::memmem::find(&bytes[header..], b"PK\x01\x02") {
        header += skip;
        let end = header + 46 + (number(bytes, header + 28, 2) + number(bytes, header + 30, 2)) as usize;
        if let Some([b'A', b'C', length @ 24, 0, b'A', b'R', b'C', b'0', ..]) = bytes.get_mut(end - 24..end) {
            *length = 20;
        }
        header += 4;
    }
}

/// The load and execution addresses and the attributes in a header's extra fields.
fn acorn_field(bytes: &[u8], header_at: u64, lengths_at: usize, header_size: usize) -> Option<&[u8]> {
    let header = bytes.get(usize::try_from(header_at).ok()?..)?;
    let [name_length, length] = [lengths_at, lengths_at + 2].map(|at| number(header, at, 2) as usize);
    let mut fields = slice(header, header_size + name_length, length)?;
    for _ in 0..MAX_EXTRA_FIELDS {
        if let [b'A', b'C', _, _, b'A', b'R', b'C', b'0', words @ ..] = fields {
            return Some(words).filter(|words| words.len() >= 8);
        }
        fields = fields.get(4 + number(fields, 2, 2) as usize..)?;
    }
    None
}

/// A zip file of everything on a volume, with Acorn's extra field, as RISC OS's own archivers write one.
pub fn to_zip(volume: &mut dyn Volume) -> Result<Vec<u8>, Fault> {
    let other = |error: &dyn std::fmt::Display| VolumeError::Other(error.to_string());
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, entry) in walk(volume).map_err(|error| (Vec::new(), error))? {
        let mut add = || {
            let directory = |name: &String| names::unlike_litter(names::to_host(name)) + "/";
            let name =
                path[..path.len() - 1].iter().map(directory).collect::<String>() + &names::bare_host_name(&entry);
            let words = [u32::from_le_bytes(*b"ARC0"), entry.load, entry.exec, entry.attributes.into(), 0];
            let (date, time) = entry.date().map(file_type::date_to_dos).unwrap_or_default();
            let modified = DateTime::try_from_msdos(date, time).unwrap_or_default();
            let mut options = FullFileOptions::default().last_modified_time(modified);
            let field = words.map(u32::to_le_bytes).concat();
            options.add_extra_field(u16::from_le_bytes(*b"AC"), field, false).map_err(|error| other(&error))?;
            if entry.is_directory {
                return writer.add_directory(name, options).map_err(|error| other(&error));
            }
            writer.start_file(name, options).map_err(|error| other(&error))?;
            writer.write_all(&volume.read(&path, 0, u32::MAX)?).map_err(|error| other(&error))
        };
        add().map_err(|error| (path.clone(), error))?;
    }
    writer.finish().map(Cursor::into_inner).map_err(|error| (Vec::new(), other(&error)))
}
