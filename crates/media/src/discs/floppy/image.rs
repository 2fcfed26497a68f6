//! Sector images (`.adf`, `.adl`, `.img`), told by their content.

use serde::{Deserialize, Serialize};

use super::omitted::{Omitted, digest_of_files};
use super::{Floppy, Format, MAX_CYLINDERS, Track};

/// What may follow the last sector: enough for any spare cylinders, too little to take a hard disc for a floppy.
const MAX_PADDING: usize = 1 << 20;
/// Stands for lost bytes, to see whether they matter. In a DOS directory it is an empty entry, as zero is.
const NOT_ZERO: u8 = 0xE5;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("this is an Amiga's disc image, which only shares the name .adf: open it in an Amiga emulator")]
    Amiga,
    #[error("this is not an ADFS or DOS floppy disc image")]
    NotFloppy,
}

/// What a file had that its disc does not, kept so that it is written back as it came.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ImageLayout {
    /// An L image with all of side 0 before side 1; most have the sides interleaved.
    sides_in_turn: bool,
    #[serde(with = "serde_bytes")]
    padding: Vec<u8>,
}

impl Format {
    /// Tells a sector image by its filing system's marks or, failing those, by its exact size.
    pub fn of_image(image: &[u8]) -> Result<Self, ImageError> {
        if let Some(format) = by_content(image).filter(|format| image.len() <= format.size() + MAX_PADDING) {
            return Ok(format);
        }
        let has_amiga_boot_block = matches!(image, [b'D', b'O', b'S', 0..=7, ..]) && image.len().is_multiple_of(512);
        if has_amiga_boot_block || [901_120, 1_802_240].contains(&image.len()) {
            return Err(ImageError::Amiga);
        }
        Self::ALL.into_iter().find(|format| format.size() == image.len()).ok_or(ImageError::NotFloppy)
    }
}

/// A little-endian number; bytes past the end are zero.
fn number(image: &[u8], offset: usize, length: usize) -> usize {
    (offset..offset + length).rev().fold(0, |value, at| value << 8 | usize::from(image.get(at).copied().unwrap_or(0)))
}

fn is_directory(image: &[u8], offset: usize) -> bool {
    matches!(image.get(offset + 1..offset + 5), Some(b"Hugo" | b"Nick"))
}

fn by_content(image: &[u8]) -> Option<Format> {
    // A disc record opens with the log of the sector size, sectors a track, heads and density.
    let record = |offset: usize| image.get(offset..offset + 4).filter(|_| image.len() >= offset + 0x40);
    let old_map_size = number(image, 0xFC, 3) * 256;
    if record(0xDC0) == Some(&[10, 10, 2, 4]) {
        Some(Format::AdfsF)
    } else if record(4) == Some(&[10, 5, 2, 2]) || is_directory(image, 0x400) && old_map_size <= 2 * 819_200 {
        Some(Format::Adfs800)
    } else if is_directory(image, 0x200) && old_map_size <= Format::AdfsL.size() {
        let holds = |format: &Format| old_map_size <= format.size() && image.len() < 2 * format.size();
        Some([Format::AdfsS, Format::AdfsM].into_iter().find(holds).unwrap_or(Format::AdfsL))
    } else {
        // The BIOS parameter block: bytes a sector, sectors in all, sectors a track, heads.
        match [11, 19, 24, 26].map(|offset| number(image, offset, 2)) {
            _ if image.len() < 512 => None,
            [512, 720, 9, 2] => Some(Format::Dos360),
            [512, 1440, 9, 2] => Some(Format::Dos720),
            [512, 2880, 18, 2] => Some(Format::Dos1440),
            _ => None,
        }
    }
}

/// How well an L image hangs together when read one way: the directories found, then the free sectors that are blank.
fn coherence(image: &[u8], sides_in_turn: bool) -> (usize, usize) {
    let geometry = Format::AdfsL.geometry();
    let offset_of = |sector: usize| {
        let (cylinder, head) = geometry.place_of_track(sector / 16 % geometry.tracks(), true);
        let track = if sides_in_turn { sector / 16 } else { usize::from(cylinder) * 2 + usize::from(head) };
        (track * 16 + sector % 16) * 256
    };
    let byte = |address: usize| number(image, offset_of(address / 256) + address % 256, 1);
    let mut directories = vec![2];
    let mut visited = 0;
    while let Some(&directory) = directories.get(visited) {
        visited += 1;
        for entry in (0..47).map(|index| directory * 256 + 5 + index * 26).take_while(|&entry| byte(entry) != 0) {
            let sector = byte(entry + 22) | byte(entry + 23) << 8;
            let is_marked_directory = byte(entry + 3) & 0x80 != 0 && sector < 2560;
            if is_marked_directory && is_directory(image, offset_of(sector)) && !directories.contains(&sector) {
                directories.push(sector);
            }
        }
    }
    let is_blank = |sector: &usize| {
        let bytes = image.get(offset_of(*sector)..offset_of(*sector) + 256).unwrap_or_default();
        bytes.iter().all(|&byte| byte == bytes[0])
    };
    let free = (0..number(image, 0x1FE, 1) / 3).flat_map(|index| {
        let start = number(image, index * 3, 3);
        start..(start + number(image, 0x100 + index * 3, 3)).min(2560)
    });
    (directories.len(), free.take(2560).filter(is_blank).count())
}

/// What is left of an image's last track, if zeros in place of the rest would pass for part of a file.
fn cut_track(format: Format, image: &[u8], sides_in_turn: bool) -> Option<Vec<u8>> {
    let geometry = format.geometry();
    let track_end = image.len().next_multiple_of(geometry.track_size());
    if track_end == image.len() || track_end > format.size() {
        return None;
    }
    let files_with_other_bytes_to = |end: usize| {
        let mut image = image.to_vec();
        image.resize(end, NOT_ZERO);
        digest_of_files(Floppy::lay_out(format, &image, sides_in_turn))
    };
    let with_zeros = files_with_other_bytes_to(image.len());
    let sector_end = image.len().next_multiple_of(geometry.sector_size);
    let mut track = image[track_end - geometry.track_size()..].to_vec();
    if files_with_other_bytes_to(track_end) == with_zeros {
        return None;
    } else if files_with_other_bytes_to(sector_end) == with_zeros {
        track.resize(track.len().next_multiple_of(geometry.sector_size), 0);
    }
    Some(track)
}

impl Floppy {
    /// Reads a sector image. The tracks that it lacks are unformatted, unless it was merely trimmed after its last
    /// file: then they hold zeros.
    pub fn from_image(image: &[u8]) -> Result<Self, ImageError> {
        let format = Format::of_image(image)?;
        let sides_in_turn = format == Format::AdfsL && coherence(image, true) > coherence(image, false);
        let padding = image.get(format.size()..).unwrap_or_default().to_vec();
        let mut disc =
            Self { image: ImageLayout { sides_in_turn, padding }, ..Self::lay_out(format, image, sides_in_turn) };
        let geometry = format.geometry();
        let (places, stored) = (geometry.places(sides_in_turn), image.len().div_ceil(geometry.track_size()));
        if let Some(data) = cut_track(format, image, sides_in_turn) {
            let (cylinder, head) = places[stored - 1];
            disc.set_track(cylinder, head, Track::plain(format, cylinder, head, data));
            disc.omitted = Some(Omitted::Gap(format));
        } else if stored >= places.len() {
            return Ok(disc);
        } else if disc.is_cut_short(format, &places, stored) {
            disc.omitted = Some(Omitted::Gap(format));
        } else if image.len().is_multiple_of(geometry.track_size()) {
            disc.omitted = disc.omitted_end(format, &places, stored);
        }
        if disc.omitted.is_some() {
            for &(cylinder, head) in &places[stored..] {
                disc.remove_track(cylinder, head);
            }
        }
        Ok(disc)
    }

    /// A disc of the bytes in the filing system's own order, as [`Storage`](crate::volume::Storage) gives them.
    pub fn from_sectors(format: Format, bytes: &[u8]) -> Self {
        Self::lay_out(format, bytes, format.has_sides_in_turn())
    }

    fn lay_out(format: Format, bytes: &[u8], sides_in_turn: bool) -> Self {
        let geometry = format.geometry();
        let mut disc = Self::default();
        let mut tracks = bytes.chunks(geometry.track_size());
        for index in 0..geometry.tracks() {
            let (cylinder, head) = geometry.place_of_track(index, sides_in_turn);
            let mut data = tracks.next().unwrap_or_default().to_vec();
            data.resize(geometry.track_size(), 0);
            disc.set_track(cylinder, head, Track::plain(format, cylinder, head, data));
        }
        disc
    }

    /// The format that the disc has now, going by its first track and how far such tracks go on.
    pub fn format(&self) -> Option<Format> {
        Format::ALL.into_iter().find(|format| {
            let geometry = format.geometry();
            let has = |cylinder, head, index| {
                self.track(cylinder, head)
                    .is_some_and(|track| track.has_sector(&geometry, geometry.first_sector + index))
            };
            // Only these have a smaller format with the same tracks. A protected disc may lack any one track.
            let is_whole = !matches!(format, Format::AdfsL | Format::AdfsM | Format::Dos720)
                || self.omitted.is_some_and(|omitted| omitted.format() == *format)
                || (44..geometry.cylinders).any(|cylinder| has(cylinder, geometry.heads - 1, 0));
            has(0, 0, 0) && is_whole
        })
    }

    /// The disc as a sector image, in the order and with the padding that it came with. It is of the full size, unless
    /// it came without its last tracks and they are still unformatted.
    ///
    /// `None` when such an image would lose something: a missing, extra, bad, weak or deleted sector, or tracks of
    /// several formats, as there are part of the way through formatting.
    pub fn to_image(&self) -> Option<Vec<u8>> {
        let format = self.format()?;
        let geometry = format.geometry();
        let mut places = (0..MAX_CYLINDERS).flat_map(|cylinder| [(cylinder, 0), (cylinder, 1)]);
        if places.any(|(cylinder, head)| {
            let is_outside = cylinder >= geometry.cylinders || head >= geometry.heads;
            is_outside && self.track(cylinder, head).is_some_and(Track::is_formatted)
        }) {
            return None;
        }
        let mut image = Vec::with_capacity(format.size() + self.image.padding.len());
        let places = geometry.places(format == Format::AdfsL && self.image.sides_in_turn);
        let came_short = self.omitted.is_some_and(|omitted| omitted.is_end_of(format));
        let stored = 1 + places.iter().rposition(|&(cylinder, head)| self.track(cylinder, head).is_some())?;
        for (count, &(cylinder, head)) in (1..).zip(&places) {
            let track = self.track(cylinder, head);
            if let Some(remnant) = track.and_then(Track::remnant) {
                return (count == stored).then(|| [&image, remnant].concat());
            }
            match track {
                None if came_short => image.resize(image.len() + geometry.track_size(), 0),
                track => image.extend(track?.as_image(&geometry, cylinder)?),
            }
        }
        // A file may have been given space that was never written, and the image must not seem to be cut within it.
        if matches!(self.omitted, Some(Omitted::Gap(_))) || self.omitted_end(format, &places, stored).is_some() {
            image.truncate(stored * geometry.track_size());
        }
        image.extend(&self.image.padding);
        Some(image)
    }
}
