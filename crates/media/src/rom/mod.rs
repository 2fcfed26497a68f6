//! ROM images, whole or as the chips that they were read from.
//!
//! Four chips each hold one byte of every word, and the later machines' two hold half a word each. File names are
//! never trusted: the order is found from known checksums or, failing those, by which order makes an operating system.

mod arclibre;
mod known;

use std::collections::HashMap;
use std::sync::Arc;

use memchr::memmem;

use crate::{Error, text};
use known::RELEASES;

/// The whole of the high ROM area. No larger file is a ROM or a part of one.
pub const MAX_SIZE: u64 = 8 << 20;
const MIN_SIZE: usize = 64 << 10;
/// The kernel names its version this near the start.
const KERNEL_SIZE: usize = 256 << 10;
/// Chips of one size that are tried in every order.
const MAX_UNKNOWN_CHIPS: usize = 8;

#[derive(Clone)]
pub struct Rom {
    pub bytes: Arc<[u8]>,
    pub name: String,
    /// Times 100; Arthur's are below 200. None if the ROM is not one of Acorn's systems.
    pub version: Option<u16>,
    pub crc32: u32,
    /// Whether its checksums are those of a release.
    pub known: bool,
}

impl Rom {
    /// The names of the models that it runs on, the most usual first. A prototype's runs on none of ours.
    pub fn models(&self) -> &'static [&'static str] {
        match self.name.as_str() {
            known::PROTOTYPE => &[],
            name if name.starts_with(arclibre::NAME) => arclibre::models(self.bytes.len()),
            _ => known::models(self.version),
        }
    }

    /// Whether it is a release, or any ArcLibre: that is still being developed, so most builds have no known checksum.
    pub fn is_recognised(&self) -> bool {
        self.known || self.name.starts_with(arclibre::NAME)
    }

    fn new(bytes: Vec<u8>, name: String, version: Option<u16>, known: bool) -> Rom {
        Rom { crc32: crc32fast::hash(&bytes), bytes: bytes.into(), name, version, known }
    }
}

impl std::fmt::Debug for Rom {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Rom({}, {} bytes)", self.name, self.bytes.len())
    }
}

/// Someone's own ROM, of which only the size can be checked.
pub(crate) fn unknown(bytes: Vec<u8>) -> Result<Rom, Error> {
    if bytes.len() < MIN_SIZE || !may_be_part(bytes.len() as u64) {
        return Err(Error::Unsupported(format!(
            "it is not a ROM, or is cut short: it has {} bytes, and a ROM is a power of two from 64K to 8M (RISC OS 3 is 2M)",
            bytes.len()
        )));
    }
    let name = format!("unknown ROM (CRC-32 {:08x})", crc32fast::hash(&bytes));
    Ok(Rom::new(bytes, name, None, false))
}

pub(crate) fn may_be_part(length: u64) -> bool {
    length.is_power_of_two() && (MIN_SIZE as u64 / 4..=MAX_SIZE).contains(&length)
}

/// RISC OS 3 opens with its self-test.
pub(crate) fn starts_like_risc_os_3(bytes: &[u8]) -> bool {
    is_jump(bytes) && memmem::find(&bytes[..bytes.len().min(0x80)], b"SELFTEST").is_some()
}

/// The reset vector is a branch, or a load of the PC.
fn is_jump(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, 0xEA, ..] | [_, 0xF0..=0xFF, 0x1F | 0x9F, 0xE5, ..])
}

/// The version that the kernel's own module gives in its help string.
fn stated_version(bytes: &[u8]) -> Option<u16> {
    let kernel = &bytes[..bytes.len().min(KERNEL_SIZE)];
    let title = b"MOS Utilities\t";
    let help =
        text::field(kernel[memmem::find(kernel, title).filter(|_| is_jump(bytes))? + title.len()..].trim_ascii_start());
    let (units, hundredths) = help.get(..4)?.split_once('.')?;
    Some(u16::from(units.parse::<u8>().ok()?) * 100 + u16::from(hundredths.parse::<u8>().ok()?))
}

/// A chip that was read as a larger one repeats itself, or is followed by blank space.
fn without_repeats(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::once(bytes).chain(std::iter::from_fn(move || {
        let (low, high) = bytes.split_at(bytes.len() / 2);
        let is_spare = low == high || matches!(high.first(), Some(0 | 0xFF)) && high[1..] == high[..high.len() - 1];
        bytes = low;
        (is_spare && may_be_part(low.len() as u64)).then_some(low)
    }))
}

/// Takes `width` bytes from each part in turn.
fn interleave(parts: &[&[u8]], width: usize, limit: usize) -> Vec<u8> {
    let mut whole = vec![0; (parts[0].len() * parts.len()).min(limit)];
    for (index, part) in parts.iter().enumerate() {
        for (word, unit) in whole.chunks_exact_mut(4).zip(part.chunks_exact(width)) {
            word[index * width..][..width].copy_from_slice(unit);
        }
    }
    whole
}

/// One of Acorn's systems or ArcLibre, out of any files.
pub(crate) fn recognise(files: Vec<Vec<u8>>) -> Result<Rom, Error> {
    let parts: Vec<&[u8]> = files.iter().map(|file| &file[..]).filter(|file| may_be_part(file.len() as u64)).collect();
    let mut lanes = HashMap::new();
    for part in parts.iter().flat_map(|part| without_repeats(part)) {
        for (width, first) in [(1, 0), (2, 0), (2, 1), (4, 0), (4, 1), (4, 2), (4, 3)] {
            // The chips of releases are from 64K to 512K.
            if (MIN_SIZE..=8 * MIN_SIZE).contains(&(part.len() / width)) {
                let lane: Vec<u8> = part.chunks_exact(width).map(|unit| unit[first]).collect();
                let crc = crc32fast::hash(&lane);
                if RELEASES.iter().any(|release| release.lanes.contains(&crc)) {
                    lanes.insert(crc, lane);
                }
            }
        }
    }
    for release in &RELEASES {
        if let Some(chips) = release.lanes.iter().map(|crc| Some(&lanes.get(crc)?[..])).collect::<Option<Vec<_>>>() {
            return Ok(Rom::new(interleave(&chips, 1, usize::MAX), release.name.into(), Some(release.version), true));
        }
    }
    // Where both sizes are given, the smaller suits every model.
    let free = files.iter().filter(|file| arclibre::is_arclibre(file)).map(|image| arclibre::open(image));
    if let Some(rom) = free.min_by_key(|rom| rom.as_ref().map_or(usize::MAX, |rom| rom.bytes.len())) {
        return rom;
    }
    let mut wholes: Vec<_> =
        files.iter().filter(|file| stated_version(file).is_some() || starts_like_risc_os_3(file)).collect();
    wholes.sort_by_key(|file| std::cmp::Reverse((may_be_part(file.len() as u64), stated_version(file))));
    if let Some(image) = wholes.first().map(|image| image.to_vec()).or_else(|| assemble(&parts)) {
        return if arclibre::is_arclibre(&image) { arclibre::open(&image) } else { unlisted(image) };
    }
    match RELEASES.iter().find(|release| release.lanes.iter().any(|crc| lanes.contains_key(crc))) {
        Some(release) => Err(Error::Unsupported(format!(
            "it is only a part of {}; give the folder or the zip file that holds all its chips",
            release.name
        ))),
        None => Err(Error::Unrecognised),
    }
}

/// Tries chips of one size in every order, until the kernel's title can be read.
fn assemble(parts: &[&[u8]]) -> Option<Vec<u8>> {
    fn extend<'a>(chosen: &mut Vec<&'a [u8]>, chips: &[&'a [u8]], width: usize) -> bool {
        if chosen.len() * width == 4 {
            return is_jump(&interleave(chosen, width, 4))
                && stated_version(&interleave(chosen, width, KERNEL_SIZE)).is_some();
        }
        (0..chips.len()).any(|index| {
            chosen.push(chips[index]);
            extend(chosen, &[&chips[..index], &chips[index + 1..]].concat(), width) || chosen.pop().is_none()
        })
    }
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    parts.chunk_by(|a, b| a.len() == b.len()).find_map(|chips| {
        [1, 2].into_iter().find_map(|width| {
            let mut chosen = Vec::new();
            extend(&mut chosen, &chips[..chips.len().min(MAX_UNKNOWN_CHIPS)], width)
                .then(|| interleave(&chosen, width, usize::MAX))
        })
    })
}

/// One of Acorn's systems that is not a listed release: patched, for a prototype, or badly read.
fn unlisted(image: Vec<u8>) -> Result<Rom, Error> {
    let version = stated_version(&image).unwrap_or(310);
    let system = format!("{} {}.{:02}", if version < 200 { "Arthur" } else { "RISC OS" }, version / 100, version % 100);
    let least = match version {
        ..200 => 256 << 10,
        200..300 => 512 << 10,
        300..350 => 2 << 20,
        _ => return Err(Error::Foreign(format!("{system} is for the Risc PC and later; an Archimedes needs 3.1"))),
    };
    if image.len() < least || !may_be_part(image.len() as u64) {
        let length = image.len();
        return Err(Error::Damaged(format!("the ROM is cut short or padded: it has {length} bytes, not {least}")));
    }
    let image = without_repeats(&image).take_while(|image| image.len() >= least).last().unwrap_or(&image).to_vec();
    let name = format!("{system} (altered, CRC-32 {:08x})", crc32fast::hash(&image));
    Ok(Rom::new(image, name, Some(version), false))
}
