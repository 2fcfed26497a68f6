//! Puts the hourglass's picture together: the glass, a light above and below it, and the percentage underneath.

use syracuse_kernel::vdu::{Mode, Point, point, system_glyph};

use crate::art::{self, Pixels};

const FRAMES: [&str; 4] = ["hourglass", "hourglass_1", "hourglass_2", "hourglass_3"];
const UPPER_LIGHT: u32 = 1;
const LOWER_LIGHT: u32 = 2;
const PAPER: u8 = 1;
const INK: u8 = 3;

/// The lines of a pointer's shape, and its active point.
pub fn draw(mode: Mode, frame: usize, lights: u32, percentage: Option<u32>) -> (Vec<u64>, Point) {
    let pixels = if mode.y_eig > mode.x_eig { Pixels::Tall } else { Pixels::Square };
    let lines_of = |name: &str, is_shown: bool| {
        let picture = art::picture(name, pixels);
        let colours = move |y| picture.colours(y).map(move |colour| colour.filter(|_| is_shown).unwrap_or(0));
        (0..picture.height).map(move |y| line(colours(y)))
    };
    let mut lines: Vec<u64> = lines_of("hourglass_light", lights & UPPER_LIGHT != 0).collect();
    let glass = art::picture(FRAMES[0], pixels);
    let active = point(glass.width as i32 / 2, (lines.len() + glass.height / 2) as i32);
    lines.extend(lines_of(FRAMES[frame % FRAMES.len()], true));
    lines.extend(lines_of("hourglass_light", lights & LOWER_LIGHT != 0));
    lines.extend(percentage.into_iter().flat_map(figures));
    (lines, active)
}

/// Two figures in the system font.
fn figures(value: u32) -> impl Iterator<Item = u64> {
    let [tens, units] = [value / 10, value].map(|figure| system_glyph(b'0' + (figure % 10) as u8).unwrap_or_default());
    // A figure's last row is blank, and serves better as a margin at the top of a plate.
    let mut rows: Vec<u16> = tens.into_iter().zip(units).map(|pair| u16::from_be_bytes(pair.into())).collect();
    rows.rotate_right(1);
    rows.into_iter().map(|row| line((0..u16::BITS).rev().map(|bit| if row >> bit & 1 == 0 { PAPER } else { INK })))
}

/// Two bits for each pixel, the leftmost lowest.
fn line(colours: impl Iterator<Item = u8>) -> u64 {
    colours.enumerate().map(|(x, colour)| u64::from(colour) << (2 * x)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TALLEST_POINTER: usize = 32;

    #[test]
    fn the_lights_and_figures_leave_the_glass_where_it_is_and_fit_a_pointer() {
        for mode in [12, 13, 27].map(|number| Mode::standard(number).unwrap()) {
            let (plain, active) = draw(mode, 0, 0, None);
            let (full, full_active) = draw(mode, 0, UPPER_LIGHT | LOWER_LIGHT, Some(42));
            assert_eq!(active, full_active);
            assert_eq!(plain[active.y as usize], full[active.y as usize]);
            assert!((plain.len() + 1..=TALLEST_POINTER).contains(&full.len()));
            assert_ne!(full, draw(mode, 0, UPPER_LIGHT | LOWER_LIGHT, Some(43)).0);

            let (upper, _) = draw(mode, 0, UPPER_LIGHT, None);
            assert!(plain[0] == 0 && upper[0] != 0 && upper.last() == Some(&0));
        }
    }
}
