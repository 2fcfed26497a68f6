//! Sprites as pictures, for showing applications by their own icons.

use crate::bytes::{slice, word};
use crate::text;
use crate::volume::{Volume, compare};

const HEADER_SIZE: usize = 44;
/// Larger than any screen that an Archimedes shows.
const MAX_SIDE: usize = 2048;
const MAX_FILE_BYTES: u32 = 4 << 20;

/// The desktop's sixteen colours, as `0xRRGGBB`.
const DESKTOP_COLOURS: [u32; 16] = [
    0xFFFFFF, 0xDDDDDD, 0xBBBBBB, 0x999999, 0x777777, 0x555555, 0x333333, 0x000000, 0x004499, 0xEEEE00, 0x00CC00,
    0xDD0000, 0xEEEEBB, 0x558800, 0xFFBB00, 0x00BBFF,
];

/// Square pixels, row by row from the top, four bytes each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

/// The icon that the desktop would show for an application directory.
pub fn application_icon(volume: &mut dyn Volume, application: &[String]) -> Option<Picture> {
    let name: String = application.last()?.chars().take(12).collect();
    let read = |leaf: &str| volume.read(&[application, &[leaf.into()]].concat(), 0, MAX_FILE_BYTES).ok();
    let files = ["!Sprites22", "!Sprites"].map(read);
    let named = files.iter().flatten().find_map(|file| picture(file, &name));
    // An application that has been renamed still has its icon under the old name.
    let any = |file: &Vec<u8>| sprites(file).filter(|sprite| sprite[4] == b'!').find_map(decode);
    named.or_else(|| files.iter().flatten().find_map(any))
}

/// The named sprite of a sprite file. One without a palette has the desktop's colours.
pub fn picture(sprite_file: &[u8], name: &str) -> Option<Picture> {
    decode(sprites(sprite_file).find(|sprite| compare(&text::field(&sprite[4..16]), name).is_eq())?)
}

/// A file is a sprite area without its first word, from which its offsets count.
fn sprites(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = file.get((word(file, 4) as usize).wrapping_sub(4)..).unwrap_or_default();
    let next = move || rest.split_off(..word(rest, 0) as usize).filter(|sprite| sprite.len() >= HEADER_SIZE);
    std::iter::from_fn(next).take(word(file, 0) as usize)
}

/// Bits a pixel, and the width and height of a pixel in OS units.
fn mode_shape(mode: u32) -> Option<(usize, usize, usize)> {
    if mode > 0xFF {
        let units =
            |dots_per_inch: u32| (180 / (dots_per_inch & 0x1FFF).max(1)).clamp(1, 4).next_power_of_two() as usize;
        let depth = *[1, 2, 4, 8, 16, 32].get((mode as usize >> 27).checked_sub(1)?)?;
        return Some((depth, units(mode >> 1), units(mode >> 14)));
    }
    Some(match mode & 0x7F {
        0 | 33 | 37 | 41 | 44 => (1, 2, 4),
        4 => (1, 4, 4),
        18 | 25 | 29 => (1, 2, 2),
        23 => (1, 1, 1),
        1 => (2, 4, 4),
        5 => (2, 8, 4),
        8 | 11 | 34 | 38 | 42 | 45 => (2, 2, 4),
        19 | 26 | 30 => (2, 2, 2),
        2 => (4, 8, 4),
        9 => (4, 4, 4),
        12 | 14 | 16 | 17 | 35 | 39 | 43 | 46 => (4, 2, 4),
        20 | 27 | 31 => (4, 2, 2),
        22 => (4, 1, 2),
        48 => (4, 4, 2),
        10 => (8, 8, 4),
        13 => (8, 4, 4),
        15 | 24 | 36 | 40 => (8, 2, 4),
        21 | 28 | 32 => (8, 2, 2),
        47 | 49 => (8, 4, 2),
        _ => return None,
    })
}

fn decode(sprite: &[u8]) -> Option<Picture> {
    let [last_word, last_row, first_bit, last_bit, image_at, mask_at, mode] =
        [16, 20, 24, 28, 32, 36, 40].map(|at| word(sprite, at) as usize);
    let (depth, x_units, y_units) = mode_shape(mode as u32)?;
    if last_word >= MAX_SIDE || last_row >= MAX_SIDE || first_bit > 31 || last_bit > 31 || first_bit % depth != 0 {
        return None;
    }
    let (stride, rows) = (4 * (last_word + 1), last_row + 1);
    let columns = (last_word * 32 + last_bit + 1).checked_sub(first_bit)? / depth;
    let image = slice(sprite, image_at, stride * rows).filter(|_| (1..=MAX_SIDE).contains(&columns))?;
    // Sprites with a mode word have one bit of mask a pixel; the older kind have as many as the image.
    let (mask_depth, mask_stride) = if mode > 0xFF { (1, columns.div_ceil(32) * 4) } else { (depth, stride) };
    let mask = slice(sprite, mask_at, mask_stride * rows).filter(|_| mask_at != image_at);
    let palette = sprite.get(HEADER_SIZE..image_at.min(mask_at)).unwrap_or_default();
    let value = |row: &[u8], column: usize, depth: usize| {
        let bit = first_bit + column * depth;
        word(row, bit / 8) >> (bit % 8) & (u32::MAX >> (32 - depth))
    };
    let (across, down) = ((x_units / y_units).max(1), (y_units / x_units).max(1));
    let mut rgba = Vec::with_capacity(columns * across * rows * down * 4);
    for row in (0..rows * down).map(|y| y / down) {
        for column in (0..columns * across).map(|x| x / across) {
            let is_solid = mask.is_none_or(|mask| value(&mask[row * mask_stride..], column, mask_depth) != 0);
            let [red, green, blue] = colour(value(&image[row * stride..], column, depth), depth, palette);
            rgba.extend(if is_solid { [red, green, blue, 0xFF] } else { [0; 4] });
        }
    }
    Some(Picture { width: (columns * across) as u32, height: (rows * down) as u32, rgba })
}

/// A palette has two words for each colour, of which the first is `&BBGGRRxx`.
fn colour(value: u32, depth: usize, palette: &[u8]) -> [u8; 3] {
    let entry = |index: u32| slice(palette, index as usize * 8 + 1, 3).map(|rgb| [rgb[0], rgb[1], rgb[2]]);
    // VIDC has four bits a gun, and old palettes leave the low four zero.
    let widen = |rgb: [u8; 3]| if rgb.iter().all(|gun| gun & 15 == 0) { rgb.map(|gun| gun | gun >> 4) } else { rgb };
    let desktop = |index: u32| [16, 8, 0].map(|shift| (DESKTOP_COLOURS[index as usize] >> shift) as u8);
    let bit = |number: u32| (value >> number & 1) as u8;
    match depth {
        32 => [0, 8, 16].map(|shift| (value >> shift) as u8),
        16 => [0, 5, 10].map(|shift| ((value >> shift & 31) * 255 / 31) as u8),
        // VIDC takes the top bit of red, two of green and one of blue from the pixel, and the rest from the palette.
        8 if palette.len() < 256 * 8 => {
            let tint = value as u8 & 3;
            let standard = [bit(2) << 2 | tint, tint, bit(3) << 2 | tint];
            let [red, green, blue] = entry(value & 15).map_or(standard, |rgb| rgb.map(|gun| gun >> 4));
            [bit(4) << 3 | red & 7, bit(6) << 3 | bit(5) << 2 | green & 3, bit(7) << 3 | blue & 7].map(|gun| gun * 17)
        }
        1 => entry(value).map_or_else(|| desktop(value * 7), widen),
        2 => entry(value).map_or_else(|| desktop([0, 2, 4, 7][value as usize]), widen),
        _ => entry(value).map_or_else(|| desktop(value & 15), widen),
    }
}
