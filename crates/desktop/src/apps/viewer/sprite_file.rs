//! Checks a sprite file, and lists what is in it.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::error;

use crate::apps::runtime::Block;

/// A file is a sprite area without this first word, its size. Offsets count from where that would be.
pub const MISSING_WORD: u32 = 4;
const AREA_HEADER_SIZE: u32 = 16;
const HEADER_SIZE: u32 = 44;
const NAME_SIZE: usize = 12;
/// The most lines, or bytes in a line, that can be plotted.
const LONGEST_SIDE: u64 = 1 << 16;

pub struct Header {
    /// In the area.
    pub offset: u32,
    pub name: String,
    pub bits_wide: u32,
    pub height: u32,
    pub mode: u32,
    pub has_palette: bool,
}

fn damaged(why: &str) -> Error {
    Error::new(error::BAD_SPRITE_FILE, format!("This sprite file is damaged: {why}"))
}

pub fn headers(file: &Block) -> Result<Vec<Header>> {
    let [count, mut offset, end] = file.words_at(0);
    if offset < AREA_HEADER_SIZE || offset > end {
        return Err(damaged("it does not start as one"));
    } else if (end - MISSING_WORD) as usize > file.size() {
        return Err(damaged("it has been cut short"));
    }
    let mut headers = Vec::new();
    for number in 1..=count {
        let fault = || damaged(&format!("sprite {number} of {count} cannot be read"));
        let (header, size) = header_at(file, offset, end - offset).ok_or_else(fault)?;
        headers.push(header);
        offset += size;
    }
    Ok(headers)
}

/// A sprite's header and its size, if all of it lies within `room` bytes.
fn header_at(file: &Block, offset: u32, room: u32) -> Option<(Header, u32)> {
    let start = (offset - MISSING_WORD) as usize;
    let [size, _, _, _, last_word, last_line, first_bit, last_bit, image, mask, mode] = file.words_at(start);
    let (line_length, height) = ((u64::from(last_word) + 1) * 4, u64::from(last_line) + 1);
    if !(HEADER_SIZE..=room).contains(&size) || line_length.max(height) > LONGEST_SIDE || first_bit.max(last_bit) > 31 {
        return None;
    }
    // Later versions of RISC OS have masks of one bit a pixel. Their sprites are only named here, and not plotted.
    let last_plane = if u8::try_from(mode).is_ok() { image.max(mask) } else { image };
    if image.min(mask) < HEADER_SIZE || u64::from(last_plane) + line_length * height > size.into() {
        return None;
    }
    let header = Header {
        offset,
        name: Block::new().bytes(file.bytes_from(start + 4).get(..NAME_SIZE)?).text_at(0),
        bits_wide: (last_word * 32 + last_bit + 1).checked_sub(first_bit)?,
        height: height as u32,
        mode,
        has_palette: image.min(mask) > HEADER_SIZE,
    };
    Some((header, size))
}
