//! Moves a character's scaffold lines, and the points that are linked to them, to suit the pixels.

use syracuse_kernel::vdu::{Point, point};

use super::scale::{FINE, Scale};
use crate::fonts::files::{Linked, Scaffold, ScaffoldLine, Width};
use crate::geometry::{Element, add, clamped};

const PIXEL: i64 = FINE as i64;
/// The extreme of a curve goes this far inside the edge of a pixel, so that it is a flat and not a pip.
const TANGENT_INSET: i64 = PIXEL / 8;
/// A stem counts as a pixel wider when it is this much over.
const STEM_SLACK: i64 = PIXEL / 4;

/// How far each of the lines of each axis moves.
#[derive(Default)]
pub struct Shifts([[i32; 8]; 2]);

impl Shifts {
    /// The lines suit a grid with `dots` along the side of a pixel.
    pub fn new(scaffold: &Scaffold, scale: &Scale, dots: i32) -> Self {
        let in_dots = |fine: i32| i64::from(fine) * i64::from(dots);
        let [_, turn, slant, ..] = scale.matrix.0;
        let mut shifts = Self::default();
        // Uprights can only be hinted while they stay upright, and levels while they stay level.
        if turn == 0 && slant == 0 {
            shifts.0[0] = axis_shifts(&scaffold[0], |x| in_dots(scale.place(point(x, 0)).x));
        }
        if turn == 0 {
            shifts.0[1] = axis_shifts(&scaffold[1], |y| in_dots(scale.place(point(0, y)).y));
        }
        Self(shifts.0.map(|axis| axis.map(|shift| shift / dots)))
    }

    /// Places a path. Each control point moves with the end that it is next to.
    pub fn apply(&self, path: &[Linked], place: impl Fn(Point) -> Point) -> Vec<Element> {
        let mut previous = Point::default();
        let shifted = path.iter().map(|&Linked { element, lines: [x, y] }| {
            let shift = point(self.0[0][usize::from(x)], self.0[1][usize::from(y)]);
            let mut placed = element.map(|p| add(place(p), shift));
            if let (Element::Curve([first, ..]), Element::Curve([original, ..])) = (&mut placed, element) {
                *first = add(place(original), previous);
            }
            previous = shift;
            placed
        });
        shifted.collect()
    }
}

fn axis_shifts(lines: &[Option<ScaffoldLine>; 8], place: impl Fn(i32) -> i64) -> [i32; 8] {
    let mut shifts = [0; 8];
    // A line's parent may come after it, so go round until the longest chain has settled.
    for _ in 1..lines.len() {
        for (number, line) in lines.iter().enumerate().skip(1) {
            if let Some(line) = line {
                let inherited = inherited_shift(line, lines, &shifts);
                shifts[number] = clamped(inherited + own_shift(line, inherited, &place));
            }
        }
    }
    shifts
}

fn inherited_shift(line: &ScaffoldLine, lines: &[Option<ScaffoldLine>; 8], shifts: &[i32; 8]) -> i64 {
    let shift_of = |number: u8| i64::from(shifts[usize::from(number)]);
    if line.is_linear
        && let Some(parent) = lines[usize::from(line.parent)]
        && let Some(grandparent) = lines[usize::from(parent.parent)]
        && grandparent.position != parent.position
    {
        let (way, whole) = (line.position - parent.position, grandparent.position - parent.position);
        let difference = shift_of(parent.parent) - shift_of(line.parent);
        return shift_of(line.parent) + difference * i64::from(way) / i64::from(whole);
    }
    shift_of(line.parent)
}

fn own_shift(line: &ScaffoldLine, inherited: i64, place: impl Fn(i32) -> i64) -> i64 {
    let to_edge = |at: i64| (at + PIXEL / 2).div_euclid(PIXEL) * PIXEL - at;
    let start = place(line.position) + inherited;
    let inwards = (place(1000) - place(0)).signum() * TANGENT_INSET;
    match line.width {
        Width::LowTangent => to_edge(start) + inwards,
        Width::HighTangent => to_edge(start) - inwards,
        Width::Stem(width) => {
            let end = place(line.position + i32::from(width)) + inherited;
            let pixels = (((end - start).abs() + PIXEL - STEM_SLACK) / PIXEL).max(1);
            to_edge(start.midpoint(end) - pixels * PIXEL / 2)
        }
    }
}
