//! 7-Zip archives, with types and addresses from a name's suffix or from a `.inf` file.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Seek};
use std::sync::Arc;

use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, EncoderMethod, Error as SevenZipError, NtTime, Password};

use super::listing::{Item, Listing};
use super::solid::{self, Failure, HeldFile, LostFile};
use crate::archive::usage::{dictionary_too_large, too_many_entries, unknown_method};
use crate::archive::{Member, Packed, Usage};
use crate::{Error, Options, limits};

/// For the catalogue, and for the dictionary that it was compressed with, which `py7zr` makes 16 MB.
const CATALOGUE_KILOBYTES: usize = 17 << 10;
/// Data may pass through a cipher, a compressor and filters, each of which says how much it gives.
const MAX_PASSES: u64 = 4;
const TICKS_PER_SECOND: u64 = 10_000_000;

pub(crate) fn is_seven_zip(head: &[u8]) -> bool {
    head.starts_with(b"7z\xBC\xAF\x27\x1C")
}

pub(crate) fn members(bytes: &[u8], options: &Options, usage: &mut Usage) -> Result<Vec<Member>, Error> {
    let password = Password::new(options.password.as_deref().unwrap_or_default());
    usage.streamed_bytes += (CATALOGUE_KILOBYTES as u64) << 10;
    let archive = read_catalogue(bytes, &password)?;
    check_cost(&archive, usage)?;
    let mut contents: Vec<Option<Arc<dyn Packed>>> = vec![None; archive.files.len()];
    let mut faults = Vec::new();
    for block in 0..archive.blocks.len() {
        faults.push(unpack_block(bytes, &archive, block, &password, &mut contents, usage)?);
    }

    let mut listing = Listing::default();
    for (index, (file, held)) in archive.files.iter().zip(contents).enumerate() {
        let fault = archive.stream_map.file_block_index[index].and_then(|block| faults[block].clone());
        let data = match held {
            _ if file.is_directory => None,
            Some(held) => Some(held),
            None if file.size == 0 => Some(Arc::new(HeldFile::default()) as _),
            None => Some(Arc::new(LostFile(fault.unwrap_or_else(damaged))) as _),
        };
        let item = Item {
            host_path: &file.name,
            date: date(file),
            length: file.size,
            checksum: file.crc as u32,
            is_link: is_link(file) || file.is_anti_item,
            data,
            ..Item::default()
        };
        listing.add(item, usage)?;
    }
    listing.finish(usage)
}

fn damaged() -> Error {
    Error::cut_short("7-Zip archive")
}

pub(crate) fn unencrypted_catalogue(source: &mut (impl Read + Seek)) -> Result<Archive, SevenZipError> {
    Archive::read_with_memory_limit(source, &Password::empty(), CATALOGUE_KILOBYTES)
}

fn read_catalogue(bytes: &[u8], password: &Password) -> Result<Archive, Error> {
    let read = |password| Archive::read_with_memory_limit(&mut Cursor::new(bytes), password, CATALOGUE_KILOBYTES);
    // Nothing but failure shows that a password is wrong, so first see whether one is wanted.
    match unencrypted_catalogue(&mut Cursor::new(bytes)) {
        Err(SevenZipError::PasswordRequired) if password.is_empty() => Err(Error::PasswordNeeded),
        Err(SevenZipError::PasswordRequired) => read(password).map_err(|_| Error::WrongPassword),
        Err(SevenZipError::MaxMemLimited { .. }) => Err(too_many_entries()),
        result => result.map_err(|error| explain(error, false)),
    }
}

fn explain(error: SevenZipError, is_encrypted: bool) -> Error {
    match error {
        SevenZipError::PasswordRequired => Error::PasswordNeeded,
        SevenZipError::MaxMemLimited { .. } => dictionary_too_large(),
        SevenZipError::UnsupportedCompressionMethod(_) => unknown_method(),
        _ if is_encrypted => Error::WrongPassword,
        _ => damaged(),
    }
}

/// Goes by what the catalogue states, before anything is unpacked.
fn check_cost(archive: &Archive, usage: &Usage) -> Result<(), Error> {
    let mut trial = usage.clone();
    for file in &archive.files {
        solid::check_length(file.size)?;
        trial.count(&[], file.size)?;
    }
    let (mut passed_bytes, mut keys) = (0_u64, HashSet::new());
    for block in &archive.blocks {
        for coder in &block.coders {
            passed_bytes = passed_bytes.saturating_add(block.get_unpack_size_for_coder(coder));
            if coder.encoder_method_id() == EncoderMethod::ID_AES256_SHA256 {
                keys.insert(key_recipe(coder.properties()));
            }
        }
    }
    // A key is slow to make on purpose, and archivers use just one.
    if keys.len() > 1 {
        return Err(unknown_method());
    }
    usage.foresee(passed_bytes / MAX_PASSES)
}

/// The number of rounds and the salt, without the starting vector that differs from block to block.
fn key_recipe(properties: &[u8]) -> (u8, &[u8]) {
    let [first, second, rest @ ..] = properties else {
        return (properties.first().map_or(0, |first| first & 0x3F), &[]);
    };
    let salt_length = usize::from((first >> 7) + (second >> 4));
    (first & 0x3F, rest.get(..salt_length).unwrap_or(rest))
}

/// Fills in the contents of a block's files. A fault that concerns only the rest of this block is returned as `Ok`.
fn unpack_block(
    bytes: &[u8],
    archive: &Archive,
    block: usize,
    password: &Password,
    contents: &mut [Option<Arc<dyn Packed>>],
    usage: &mut Usage,
) -> Result<Option<Error>, Error> {
    let mut source = Cursor::new(bytes);
    let kilobytes = (limits::DICTIONARY_BYTES >> 10) as usize;
    let decoder = BlockDecoder::new_with_memory_limit(1, kilobytes, block, archive, password, &mut source);
    let first = archive.stream_map.block_first_file_index[block];
    let (mut index, mut refusal) = (first, None);
    let result = decoder.for_each_entries(&mut |file, data| {
        let mut held = HeldFile::default();
        match held.append(data, file.size, usage) {
            Ok(()) => {}
            Err(Failure::Reading(error)) => return Err(error.into()),
            Err(Failure::Refused(error)) => refusal = Some(error),
        }
        if refusal.is_none() {
            // Reading to the end checks the CRC.
            io::copy(data, &mut io::sink())?;
            contents[index] = Some(Arc::new(held));
            index += 1;
        }
        Ok(refusal.is_none())
    });
    match refusal.or(result.err().map(|error| explain(error, archive.is_file_encrypted(first)))) {
        Some(fault @ (Error::Damaged(_) | Error::Unsupported(_))) => Ok(Some(fault)),
        Some(error) => Err(error),
        None => Ok(None),
    }
}

fn date(file: &ArchiveEntry) -> u64 {
    let seconds = |time: NtTime| (u64::from(time) / TICKS_PER_SECOND) as i64;
    let unix =
        if file.has_last_modified_date { seconds(file.last_modified_date) - seconds(NtTime::UNIX_EPOCH) } else { 0 };
    syracuse_riscos::date::from_unix(unix)
}

/// Unix's mode is in the upper half of the attributes, if a bit in the lower half says so.
fn is_link(file: &ArchiveEntry) -> bool {
    const HAS_UNIX_MODE: u32 = 0x8000;
    const KIND: u32 = 0o170_000;
    const SYMBOLIC_LINK: u32 = 0o120_000;
    file.windows_attributes & HAS_UNIX_MODE != 0 && file.windows_attributes >> 16 & KIND == SYMBOLIC_LINK
}
