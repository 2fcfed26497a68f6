//! Opens what the user says is a ROM, which may then be one that is not recognised.

use std::io::Cursor;

use super::{Media, open};
use crate::archive::host::{seven_zip, zip};
use crate::archive::stream::Stream;
use crate::rom::{MAX_SIZE, Rom, may_be_part, recognise, unknown};
use crate::volume::{Volume, walk};
use crate::{Error, Options};

/// A file that the user says is a ROM: an image, which may be gzipped, or an archive of one or of its chips.
pub fn open_rom(name: &str, bytes: Vec<u8>) -> Result<Rom, Error> {
    let not_rom =
        |what| Err(Error::Unsupported(format!("it is {what}, not a ROM; give a ROM image or a set of chips")));
    match open(name, Cursor::new(&bytes), &Options::default()) {
        Ok(Media::Rom(rom)) => Ok(rom),
        Ok(Media::Floppies(_) | Media::HardDisc(_)) => not_rom("a disc image"),
        Ok(Media::Files(mut tree)) => {
            let found = walk(&mut tree).unwrap_or_default();
            match &found.iter().filter(|(_, entry)| may_be_part(entry.length.into())).collect::<Vec<_>>()[..] {
                [(path, _)] => tree.read(path, 0, u32::MAX).map_or(not_rom("damaged"), unknown),
                _ => not_rom("an archive of other things"),
            }
        }
        Err(Error::Unrecognised) if let Some(stream) = Stream::of(&bytes) => {
            let mut image = Vec::new();
            stream.unpack_to(&bytes, &mut image, MAX_SIZE + 1)?;
            rom_from_parts(vec![(name.into(), image)])
        }
        Err(Error::Unrecognised) => rom_from_parts(vec![(name.into(), bytes)]),
        Err(error) => Err(error),
    }
}

/// The best ROM among a folder's files, whatever else is there.
pub fn rom_from_parts(files: Vec<(String, Vec<u8>)>) -> Result<Rom, Error> {
    let is_wrapped = |bytes: &[u8]| Stream::of(bytes).is_some() || zip::is_zip(bytes) || seven_zip::is_seven_zip(bytes);
    let lone = (files.len() == 1).then(|| files[0].1.clone());
    let mut parts = Vec::new();
    for (name, bytes) in files {
        match is_wrapped(&bytes).then(|| open(&name, Cursor::new(&bytes), &Options::default())) {
            Some(Ok(Media::Rom(rom))) => parts.push(rom.bytes.to_vec()),
            Some(_) => {}
            None => parts.push(bytes),
        }
    }
    let mut plausible = parts.iter().filter(|part| may_be_part(part.len() as u64));
    let lone = lone.or_else(|| plausible.next().filter(|_| plausible.next().is_none()).cloned());
    match (recognise(parts), lone) {
        (Err(Error::Unrecognised), Some(bytes)) => unknown(bytes),
        (Err(Error::Unrecognised), None) => {
            Err(Error::Unsupported("no ROM is there; it takes one image, or two or four chips of one size".into()))
        }
        (result, _) => result,
    }
}
