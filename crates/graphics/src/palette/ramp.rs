//! Finds a run of logical colours that is fit for anti-aliasing, in a mode of sixteen colours or fewer.

use super::colours::{Colours, blend, guns};

/// How far a gun may stray from the straight way between the two colours.
const TOLERANCE: i32 = 0x22;

/// The background, the first foreground colour, and the offset from that to the last, which is at most `most`.
pub fn logical_ramp(colours: &Colours, background: u32, foreground: u32, most: u32) -> (u8, u8, i8) {
    let (from, to) = (colours.nearest(background) as i32, colours.nearest(foreground) as i32);
    let step = (from - to).signum();
    let colour = |pixel: i32| colours.colours[pixel as usize];

    let (mut first, mut length) = (to, 0);
    while length < most && first + step != from && lies_between(colour(first + step), colour(from), colour(first)) {
        first += step;
        length += 1;
    }
    // A run that stops well short of the background would make the letters too bold.
    if (from - first).abs() > 2 && length > 1 {
        first = to + step;
    }
    (from as u8, first as u8, (to - first) as i8)
}

fn lies_between(colour: u32, from: u32, to: u32) -> bool {
    let (at, start, end) = (guns(colour), guns(from), guns(to));
    let along: i32 = (0..3).map(|gun| (at[gun] - start[gun]) * (end[gun] - start[gun])).sum();
    let whole: i32 = (0..3).map(|gun| (end[gun] - start[gun]).pow(2)).sum();
    if along <= 0 || along >= whole {
        return false;
    }
    let nearest = guns(blend(from, to, along, whole));
    (0..3).all(|gun| (at[gun] - nearest[gun]).abs() <= TOLERANCE)
}
