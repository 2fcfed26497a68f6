//! Scales the machine's picture without a graphics card.

use std::ops::Range;

use egui::Rect;

use super::raster::{covered, dim, mix};
use crate::window::picture::PicturePaint;
use crate::window::prefs::Filter;

/// The two source pixels that make one on the screen, and the second's share out of 256.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tap {
    first: usize,
    second: usize,
    share: u32,
}

/// Sharp scaling blends over one screen pixel at each edge, smooth scaling over a whole source pixel.
fn taps(screen: Range<usize>, start: f32, length: f32, source: usize, sharp: bool) -> impl Iterator<Item = Tap> {
    let scale = length / source as f32;
    let steepness = if sharp { scale.max(1.0) } else { 1.0 };
    screen.map(move |pixel| {
        let at = (pixel as f32 + 0.5 - start) / scale;
        let edge = at.round();
        let share = ((((at - edge) * steepness).clamp(-0.5, 0.5) + 0.5) * 256.0).round() as u32;
        let first = (edge as usize).saturating_sub(1).min(source - 1);
        let second = (edge as usize).min(source - 1);
        if share == 256 { Tap { first: second, second, share: 0 } } else { Tap { first, second, share } }
    })
}

/// Draws on a screen of `0x00RRGGBB` pixels. The CRT look is reduced to its scan lines.
pub(super) fn draw(picture: &PicturePaint, shown: Rect, clip: Rect, screen: &mut [u32], stride: usize) {
    let visible = shown.intersect(clip);
    let columns = covered(visible.min.x, visible.max.x.min(stride as f32));
    let rows = covered(visible.min.y, visible.max.y.min((screen.len() / stride) as f32));
    if columns.is_empty() {
        return;
    }
    let crop = picture.crop;
    let filter = picture.filter;
    let across: Vec<_> =
        taps(columns.clone(), shown.min.x, shown.width(), crop.width, filter == Filter::Sharp).collect();
    let widen = |row: usize, line: &mut (usize, Vec<u32>)| {
        let source = crop.row(&picture.frame, row);
        line.0 = row;
        line.1.clear();
        line.1.extend(across.iter().map(|tap| {
            let pixel =
                if tap.share == 0 { source[tap.first] } else { mix(source[tap.first], source[tap.second], tap.share) };
            u32::from_be(pixel) >> 8
        }));
    };
    let line_height = shown.height() / crop.height as f32;
    let mut upper = (usize::MAX, Vec::new());
    let mut lower = (usize::MAX, Vec::new());
    for (row, tap) in rows.clone().zip(taps(rows, shown.min.y, shown.height(), crop.height, filter != Filter::Smooth)) {
        if lower.0 == tap.first {
            std::mem::swap(&mut upper, &mut lower);
        }
        if upper.0 != tap.first {
            widen(tap.first, &mut upper);
        }
        let target = &mut screen[row * stride..][columns.clone()];
        target.copy_from_slice(&upper.1);
        if tap.share != 0 {
            if lower.0 != tap.second {
                widen(tap.second, &mut lower);
            }
            target.iter_mut().zip(&lower.1).for_each(|(pixel, &below)| *pixel = mix(*pixel, below, tap.share));
        }
        if filter == Filter::Crt && line_height >= 2.0 {
            let phase = (row as f32 - shown.min.y) / line_height * std::f32::consts::TAU;
            let brightness = (214.0 - 42.0 * phase.cos()) as u32;
            target.iter_mut().for_each(|pixel| *pixel = dim(*pixel, brightness));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(length: usize, source: usize) -> Vec<f32> {
        let position = |tap: Tap| tap.first as f32 + (tap.second - tap.first) as f32 * tap.share as f32 / 256.0;
        taps(10..10 + length, 10.0, length as f32, source, true).map(position).collect()
    }

    #[test]
    fn whole_multiples_blend_nothing() {
        assert_eq!(sources(9, 3), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    }

    #[test]
    fn other_sizes_blend_only_the_pixel_on_an_edge() {
        assert_eq!(sources(5, 2), [0.0, 0.0, 0.5, 1.0, 1.0]);
    }
}
