//! Packs a sheet's pictures as a sprite area.

use super::picture::{Picture, Pixels};
use super::sheet::{Entry, Kind, Sheet};

const AREA_HEADER_SIZE: usize = 16;
const HEADER_SIZE: usize = 44;
const NAME_SIZE: usize = 12;

pub fn pack(sheet: &Sheet, pixels: Pixels) -> Vec<u8> {
    let sprites: Vec<Vec<u8>> = sheet.entries.iter().filter_map(|entry| sprite(entry, pixels)).collect();
    let size = AREA_HEADER_SIZE + sprites.iter().map(Vec::len).sum::<usize>();
    [words(&[size, sprites.len(), AREA_HEADER_SIZE, size]), sprites.concat()].concat()
}

fn sprite(entry: &Entry, pixels: Pixels) -> Option<Vec<u8>> {
    let (mode, depth) = match (entry.kind, pixels) {
        (Kind::Part | Kind::Panel, _) => return None,
        (Kind::Sprite, Pixels::Tall) => (12, 4),
        (Kind::Sprite, Pixels::Square) => (20, 4),
        (Kind::Pointer, Pixels::Tall) => (8, 2),
        (Kind::Pointer, Pixels::Square) => (19, 2),
    };
    let picture = entry.picture(pixels);
    let image = plane(picture, depth, |colour| colour);
    // A pointer is clear wherever its colour is 0.
    let has_mask = entry.kind == Kind::Sprite && picture.has_holes();
    let mask = if has_mask { plane(picture, depth, |_| (1 << depth) - 1) } else { Vec::new() };

    let last_bit = picture.width * depth - 1;
    let size = HEADER_SIZE + image.len() + mask.len();
    let last_plane = size - image.len();
    let shape = [last_bit / 32, picture.height - 1, 0, last_bit % 32, HEADER_SIZE, last_plane, mode];
    Some([words(&[size]), name(entry.name), words(&shape), image, mask].concat())
}

/// `\x80` names a sprite after one character.
fn name(text: &str) -> Vec<u8> {
    let character = text.strip_prefix("\\x").and_then(|digits| u8::from_str_radix(digits, 16).ok());
    let mut bytes = character.map_or_else(|| text.into(), |character| vec![character]);
    bytes.resize(NAME_SIZE, 0);
    bytes
}

/// An image or a mask, with `depth` bits for each pixel that is not clear.
fn plane(picture: &Picture, depth: usize, bits_for: impl Fn(u8) -> u8) -> Vec<u8> {
    let line_length = (picture.width * depth).div_ceil(32) * 4;
    let mut bytes = vec![0; line_length * picture.height];
    for (y, line) in bytes.chunks_mut(line_length).enumerate() {
        for (x, colour) in picture.colours(y).enumerate() {
            line[x * depth / 8] |= colour.map_or(0, &bits_for) << (x * depth % 8);
        }
    }
    bytes
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}
