//! The palette, and turning a stretch of a line into pixels.

use std::ops::Range;

use super::frame::BLACK;
use super::register::{BORDER_COLOUR, CURSOR_COLOUR};
use super::{LineData, Vidc, vector};

/// A palette register's four bits each of red, green and blue, as a pixel.
#[inline]
const fn colour(entry: u32) -> u32 {
    let [red, green, blue] = [entry & 15, entry >> 4 & 15, entry >> 8 & 15];
    u32::from_ne_bytes([red as u8 * 17, green as u8 * 17, blue as u8 * 17, 255])
}

/// At eight bits a pixel the top four replace the top bit of red, the top two of green and the top bit of blue.
pub(super) const KEPT: u32 = colour(0x737);
pub(super) const REPLACEMENTS: [u32; 16] = {
    let (mut pixels, mut top) = ([0; 16], 0);
    while top < 16 {
        pixels[top as usize] = colour((top & 1) << 3 | (top & 6) << 5 | (top & 8) << 8);
        top += 1;
    }
    pixels
};

#[derive(Clone, Debug)]
pub(super) struct Palette {
    entries: [u32; 16],
    /// The entries again, as red, green and blue.
    levels: vector::Levels,
}

impl Default for Palette {
    fn default() -> Self {
        Self { entries: [BLACK; 16], levels: [[0; 16]; 3] }
    }
}

impl Palette {
    #[inline]
    pub(super) fn set(&mut self, index: usize, entry: u32) {
        let pixel = colour(entry);
        self.entries[index] = pixel;
        self.levels.iter_mut().zip(pixel.to_ne_bytes()).for_each(|(levels, level)| levels[index] = level);
    }

    #[inline(always)]
    fn pixel<const PER_BYTE: usize>(&self, byte: u8, index: usize) -> u32 {
        let bits = 8 / PER_BYTE;
        let value = usize::from(byte) >> (index * bits) & ((1 << bits) - 1);
        if PER_BYTE == 1 { self.entries[value % 16] & KEPT | REPLACEMENTS[value / 16] } else { self.entries[value] }
    }

    /// Fills `out` from the `skip`th pixel of `data`, and with black where the data runs out.
    fn expand<const PER_BYTE: usize>(&self, out: &mut [u32], data: &[u8], skip: usize) {
        let (out, starved) = out.split_at_mut(out.len().min((data.len() * PER_BYTE).saturating_sub(skip)));
        starved.fill(BLACK);
        let (head, rest) = out.split_at_mut(out.len().min(skip.next_multiple_of(PER_BYTE) - skip));
        let (body, tail) = rest.as_chunks_mut::<PER_BYTE>();
        let whole_bytes = data.get(skip.div_ceil(PER_BYTE)..).unwrap_or_default();
        let done = match PER_BYTE {
            1 => vector::expand_bytes(&self.levels, whole_bytes, body.as_flattened_mut()),
            2 => vector::expand_nibbles(&self.levels, whole_bytes, body.as_flattened_mut()),
            _ => 0,
        };
        for (pixels, byte) in body[done..].iter_mut().zip(&whole_bytes[done..]) {
            *pixels = std::array::from_fn(|index| self.pixel::<PER_BYTE>(*byte, index));
        }
        let tail_start = skip + head.len() + body.len() * PER_BYTE;
        for (pixel, x) in head.iter_mut().zip(skip..).chain(tail.iter_mut().zip(tail_start..)) {
            *pixel = self.pixel::<PER_BYTE>(data[x / PER_BYTE], x % PER_BYTE);
        }
    }

    /// Paints the pixels `span` of the present line into `row`, whose first pixel is `origin`.
    pub(super) fn paint(&self, vidc: &Vidc, data: &LineData<'_>, row: &mut [u32], origin: u32, span: Range<u32>) {
        let end = span.end.clamp(origin, origin + row.len() as u32);
        let start = span.start.clamp(origin, end);
        let index = |x: u32| (x.clamp(start, end) - origin) as usize;
        let (horizontal, beam) = (vidc.horizontal(), vidc.beam());

        // Outside the border the output is blanked, display area or not.
        let left = index(horizontal.border_start);
        let right = if beam.in_border { index(horizontal.border_end).max(left) } else { left };
        let display_left = index(horizontal.display_start).clamp(left, right);
        let display_right =
            if beam.in_display { index(horizontal.display_end).clamp(display_left, right) } else { display_left };
        let border = colour(vidc.register(BORDER_COLOUR));
        row[index(start)..left].fill(BLACK);
        row[left..display_left].fill(border);
        row[display_right..right].fill(border);
        row[right..index(end)].fill(BLACK);

        let skip = (origin as usize + display_left).saturating_sub(horizontal.display_start as usize);
        let display = &mut row[display_left..display_right];
        match vidc.bits_per_pixel() {
            _ if display.is_empty() => {}
            1 => self.expand::<8>(display, data.video, skip),
            2 => self.expand::<4>(display, data.video, skip),
            4 => self.expand::<2>(display, data.video, skip),
            _ => self.expand::<1>(display, data.video, skip),
        }

        if data.cursor == 0 {
            return;
        }
        let cursor = index(horizontal.cursor_start).max(left)..index(horizontal.cursor_end).min(right);
        for (x, pixel) in row.iter_mut().enumerate().take(cursor.end).skip(cursor.start) {
            let value = data.cursor >> ((origin + x as u32).wrapping_sub(horizontal.cursor_start) % 32 * 2) & 3;
            if value != 0 {
                *pixel = colour(vidc.register(CURSOR_COLOUR + value as usize - 1));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_give_the_same_pixels_as_single_ones() {
        let mut palette = Palette::default();
        (0..16).for_each(|index| palette.set(index, (index as u32 * 0x9E3) ^ 0x5A5));
        let data: Vec<u8> = (0..300u32).map(|n| (n * 37) as u8).collect();
        for skip in [0, 1, 5] {
            let (mut eight, mut four) = (vec![0; 290], vec![0; 590]);
            palette.expand::<1>(&mut eight, &data, skip);
            palette.expand::<2>(&mut four, &data, skip);
            assert!(eight.iter().zip(skip..).all(|(pixel, x)| *pixel == palette.pixel::<1>(data[x], 0)));
            assert!(four.iter().zip(skip..).all(|(pixel, x)| *pixel == palette.pixel::<2>(data[x / 2], x % 2)));
        }
    }
}
