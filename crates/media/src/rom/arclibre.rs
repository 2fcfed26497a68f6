//! ArcLibre, a free ROM that stands in for RISC OS 3.11. Its kernel is a later one, and may state a Risc PC's version.
//!
//! No image has been at hand: the checksums are the published ones, and the rest has met only stand-ins.

use memchr::memmem;
use sha2::{Digest, Sha256};

use super::{Rom, known};
use crate::Error;

pub(super) const NAME: &str = "ArcLibre";
/// The version that it is compatible with.
const VERSION: u16 = 311;
const SMALL: usize = 2 << 20;
const LARGE: usize = 4 << 20;

/// Each version's two images, the smaller first, by SHA-256.
const RELEASES: [(&str, &str); 2] = [
    ("0.9.1", "9e7aa465948c06802c24b46de00635214d6b410df9d788963bbfbf9ef07a4eb9"),
    ("0.9.1", "2ae82b6d9342f20f4c400a97b5615332fb2d449ead9571566376c33169f016d6"),
];

fn release(image: &[u8]) -> Option<&'static str> {
    let hash = [SMALL, LARGE].contains(&image.len()).then(|| format!("{:x}", Sha256::digest(image)))?;
    RELEASES.iter().find(|(_, known)| *known == hash).map(|(version, _)| *version)
}

/// A release, or a ROM that gives its name. A program may mention the name too, but has no kernel and is smaller.
pub(super) fn is_arclibre(image: &[u8]) -> bool {
    let starts_with_instruction = matches!(image, [_, _, _, 0xE0..=0xEB, ..]);
    let has_size_of_rom = image.len() >= SMALL && super::may_be_part(image.len() as u64);
    let is_rom = starts_with_instruction && has_size_of_rom || super::stated_version(image).is_some();
    is_rom && memmem::find(image, NAME.as_bytes()).is_some() || release(image).is_some()
}

pub(super) fn open(image: &[u8]) -> Result<Rom, Error> {
    // The larger image may well end in blank space, so that is dropped only where it must be, or leaves a release.
    let mut sizes = super::without_repeats(image).filter(|image| [SMALL, LARGE].contains(&image.len()));
    let Some(largest) = sizes.next() else {
        let length = image.len();
        let problem = format!("the ROM is cut short or padded: it has {length} bytes, and {NAME} is 2M or 4M");
        return Err(Error::Damaged(problem));
    };
    let is_whole = |half: &&[u8]| largest.ends_with(half) || release(half).is_some();
    let image = sizes.next().filter(is_whole).unwrap_or(largest);
    let (version, megabytes) = (release(image), image.len() >> 20);
    let name = match version {
        Some(version) => format!("{NAME} {version} ({megabytes}M)"),
        None => format!("{NAME} ({megabytes}M, CRC-32 {:08x})", crc32fast::hash(image)),
    };
    Ok(Rom::new(image.to_vec(), name, Some(VERSION), version.is_some()))
}

pub(super) fn models(size: usize) -> &'static [&'static str] {
    if size == LARGE { &["a5000", "a4", "a3010", "a3020", "a4000"] } else { known::models(Some(VERSION)) }
}
