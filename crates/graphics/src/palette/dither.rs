//! Patterns that mix the colours of a palette.

use super::colours::{Colours, from_guns, guns};

/// In a two-colour mode, the order in which the pixels of a square turn bright, by rows from the bottom.
const LIGHTING_ORDER: [[i32; 4]; 4] = [[16, 8, 14, 6], [4, 12, 2, 10], [13, 5, 15, 7], [1, 9, 3, 11]];

/// The pattern that comes nearest to a colour: a word of pixels for each of eight lines, from the top.
pub fn dithered(colours: &Colours, colour: u32) -> [u32; 8] {
    let square = if colours.colours.len() == 2 { half_tone(colours, colour) } else { mixture(colours, colour) };
    let mode = colours.mode;
    std::array::from_fn(|line| {
        let row = square[(7 - line) % 4];
        let shifts = (0..32).step_by(1 << mode.log2_bpp);
        shifts.map(|shift: u32| row[(shift >> mode.log2_bpp) as usize % 4] << shift).sum()
    })
}

/// From 0 to 255.
pub fn brightness(colour: u32) -> i32 {
    let [red, green, blue] = guns(colour);
    (77 * red + 150 * green + 28 * blue + 127) / 255
}

fn half_tone(colours: &Colours, colour: u32) -> [[u32; 4]; 4] {
    /// In thousandths: the brightness that lights each further pixel.
    const STEP: i32 = 15_095;
    let bright = u32::from(brightness(colours.colours[1]) >= brightness(colours.colours[0]));
    let pixel = |place: i32| if brightness(colour) * 1000 > place * STEP { bright } else { bright ^ 1 };
    LIGHTING_ORDER.map(|row| row.map(pixel))
}

/// Four pixels, each of which makes up for the mean error of those before it.
fn mixture(colours: &Colours, colour: u32) -> [[u32; 4]; 4] {
    let wanted = guns(colour);
    let shown = |pixel: u32| colours.colours[pixel as usize];
    let mut pixels = vec![colours.nearest(colour)];
    for count in 1..4 {
        let total = |gun: usize| pixels.iter().map(|&pixel| guns(shown(pixel))[gun]).sum::<i32>();
        let aim = std::array::from_fn(|gun| 2 * wanted[gun] - total(gun) / count);
        pixels.push(colours.nearest(from_guns(aim)));
    }
    pixels.sort_by_key(|&pixel| shown(pixel));
    // The last two that are alike share one diagonal, and the others take the other.
    let pair = (0..3).rev().find(|&index| pixels[index] == pixels[index + 1]).unwrap_or(1);
    let (first, second) = (pixels.remove(pair), pixels.remove(pair));
    let (bottom, top) = ([pixels[0], first, pixels[0], first], [second, pixels[1], second, pixels[1]]);
    [bottom, top, bottom, top]
}
