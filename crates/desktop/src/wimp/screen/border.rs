//! The borders that an icon's R command chooses between.

use super::colours::{BLACK, CREAM, GREY, LIGHT_GREY, ORANGE, PALE_GREY, WHITE};
use super::contents::{Contents, leading_number};
use super::paint::Stroke;
use crate::wimp::state::geometry::{Point, Rect, point, rect};

/// The width of each ring.
const RING: i32 = 4;
/// A ring is drawn as lines this far apart.
const LINE: i32 = 2;

/// A ring's colours: at the top and left, and at the bottom and right.
type Ring = [u8; 2];
const RAISED: Ring = [WHITE, GREY];
const SUNKEN: Ring = [GREY, WHITE];
const SOFTLY_RAISED: Ring = [WHITE, LIGHT_GREY];
const SOFTLY_SUNKEN: Ring = [LIGHT_GREY, WHITE];

/// In the order of their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Line,
    Raised,
    Sunken,
    Ridge,
    Channel,
    Button,
    DefaultButton,
    Writable,
}

#[derive(Clone, Copy)]
pub struct Border {
    kind: Kind,
    /// The colour of a button while it is pushed in.
    pub highlight: u8,
}

impl Border {
    pub fn of(contents: &Contents) -> Self {
        use Kind::*;
        let command = contents.command('R').unwrap_or_default();
        let highlight = command.split_once(',').map_or(ORANGE, |(_, colour)| leading_number(colour).unwrap_or(0) as u8);
        let kinds = [Line, Raised, Sunken, Ridge, Channel, Button, DefaultButton, Writable];
        let kind = leading_number(command).and_then(|number| kinds.get(number as usize).copied()).unwrap_or(Line);
        Self { kind, highlight }
    }

    pub fn is_line(self) -> bool {
        self.kind == Kind::Line
    }

    /// Whether it is pushed in while its icon is selected.
    pub fn is_button(self) -> bool {
        matches!(self.kind, Kind::Button | Kind::DefaultButton)
    }

    /// From the outside in.
    fn rings(self, is_pushed: bool) -> Vec<Ring> {
        let button = if is_pushed { SUNKEN } else { RAISED };
        match self.kind {
            Kind::Line => vec![],
            Kind::Raised => vec![RAISED],
            Kind::Sunken => vec![SUNKEN],
            Kind::Ridge => vec![SOFTLY_RAISED, SOFTLY_SUNKEN],
            Kind::Channel => vec![SOFTLY_SUNKEN, SOFTLY_RAISED],
            Kind::Button => vec![button],
            Kind::DefaultButton => vec![SUNKEN, [CREAM; 2], button],
            Kind::Writable => vec![SUNKEN, [PALE_GREY; 2]],
        }
    }

    /// How much of each side of its icon it takes up.
    pub fn thickness(self, pixel: Point) -> Point {
        let rings = RING * self.rings(false).len() as i32;
        let line = if matches!(self.kind, Kind::Line | Kind::Writable) { pixel } else { Point::default() };
        line.plus(point(rings, rings))
    }

    /// Draws any kind but a plain line.
    pub fn draw(self, scene: &mut Vec<Stroke>, bounds: Rect, pixel: Point, is_pushed: bool, is_shaded: bool) {
        let mut area = bounds.covering_pixels(pixel);
        for colours in self.rings(is_pushed) {
            outline(scene, area, pixel, point(0, 0), colours);
            // Where pixels are tall, one line of them is a whole ring's height.
            outline(scene, area, pixel, point(LINE, if pixel.x == pixel.y { LINE } else { 0 }), colours);
            area = area.grown(-RING, -RING);
        }
        if self.kind == Kind::Writable && !is_shaded {
            outline(scene, area, pixel, point(0, 0), [BLACK; 2]);
        }
    }
}

/// A line of pixels round the inside of an area, moved inwards.
fn outline(scene: &mut Vec<Stroke>, area: Rect, pixel: Point, inset: Point, colours: Ring) {
    let first = point(area.x0, area.y0).plus(inset).on_grid(pixel);
    let last = point(area.x1, area.y1).minus(pixel).minus(inset).on_grid(pixel);
    bevel(scene, rect(first.x, first.y, last.x + pixel.x, last.y + pixel.y), pixel, colours);
}

/// A ring that is one colour at the top and left, and another at the bottom and right.
pub fn bevel(scene: &mut Vec<Stroke>, area: Rect, thickness: Point, [top_left, bottom_right]: [u8; 2]) {
    let [top, left, right, bottom] = area.edges(thickness);
    let colours = [(bottom, bottom_right), (top, top_left), (left, top_left), (right, bottom_right)];
    scene.extend(colours.map(|(edge, colour)| Stroke::Fill(edge, colour)));
}
