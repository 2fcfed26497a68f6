//! OS_SpriteOp 55 and 56: a sprite that is placed by a Draw matrix or by the corners of a parallelogram.

use super::area::Sprite;
use super::draw::{self, Paint};
use crate::vdu::canvas::cost;
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::{Module, Os, Result};

// The flags in R3.
const HAS_CORNERS: u32 = 1;
const HAS_SOURCE: u32 = 2;

/// In 256ths of an OS unit.
type Place = (i128, i128);

/// Where a part of a sprite lands.
struct Placing {
    /// The part, by two opposite corners: x0, y0, x1 and y1.
    source: [i128; 4],
    /// Where (x0, y0) lands, and the ways from there to where (x1, y0) and (x0, y1) do.
    corner: Place,
    across: Place,
    down: Place,
}

impl Placing {
    fn read(os: &Os, sprite: &Sprite) -> Result<Self> {
        let [_, _, _, flags, source, _, block, ..] = os.frame.r;
        let signed = |word: u32| i128::from(word as i32);
        let whole = [0, sprite.height.into(), sprite.width().into(), 0];
        let source = if flags & HAS_SOURCE == 0 { whole } else { os.read_words(source)?.map(signed) };
        let source @ [x0, y0, x1, y1] = source.map(|value: i128| value.clamp(0, 1 << 20));
        let [corner, right, below] = if flags & HAS_CORNERS == 0 {
            let [a, b, c, d, e, f] = os.read_words(block)?.map(signed);
            [(x0, y0), (x1, y0), (x0, y1)].map(|(x, y)| {
                let (x, y) = (x << sprite.mode.x_eig, y << sprite.mode.y_eig);
                (((a * x + c * y) >> 8) + e, ((b * x + d * y) >> 8) + f)
            })
        } else {
            let [ax, ay, bx, by, _, _, dx, dy] = os.read_words(block)?.map(signed);
            [(ax, ay), (bx, by), (dx, dy)]
        };
        let from_corner = |(x, y): Place| (x - corner.0, y - corner.1);
        Ok(Self { source, corner, across: from_corner(right), down: from_corner(below) })
    }

    fn determinant(&self) -> i128 {
        self.across.0 * self.down.1 - self.across.1 * self.down.0
    }

    fn corners(&self) -> [Place; 4] {
        let Self { corner, across, down, .. } = self;
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(s, t)| (corner.0 + s * across.0 + t * down.0, corner.1 + s * across.1 + t * down.1))
    }

    /// How far across and down a place is, and the whole of which those are parts. A place on a boundary counts as a
    /// little to its left and below.
    fn fractions(&self, (x, y): Place) -> ([i128; 2], i128) {
        const FINE: i128 = 1 << 12;
        let (x, y) = ((x - self.corner.0) * FINE - 1, (y - self.corner.1) * FINE - 1);
        let parts = [x * self.down.1 - y * self.down.0, y * self.across.0 - x * self.across.1];
        (parts.map(|part| part * self.determinant().signum()), self.determinant().abs() * FINE)
    }

    fn covers(&self, place: Place) -> bool {
        let (parts, whole) = self.fractions(place);
        parts.iter().all(|part| (0..whole).contains(part))
    }

    /// The pixel of the part that lands on a place, or the nearest to doing so.
    fn pixel_at(&self, place: Place) -> Point {
        let (([s, t], whole), [x0, y0, x1, y1]) = (self.fractions(place), self.source);
        let between = |from: i128, to: i128, part: i128| {
            (from + ((to - from) * part).div_euclid(whole)).min(from.max(to) - 1).max(from.min(to)) as i32
        };
        point(between(x0, x1, s), between(y0, y1, t))
    }
}

pub fn put(os: &mut Os, sprite: &Sprite, how: &Paint) -> Result {
    let sprite = sprite.seen_as(sprite.mode.in_halves());
    let placing = Placing::read(os, &sprite)?;
    if placing.determinant() == 0 {
        return Ok(());
    }
    Screen::of(os).spend(cost::SCALED_SPRITE, 1);
    let context = &Vdu::of(os).context;
    let (mode, origin) = (context.mode.in_halves(), context.origin);
    let corners = placing.corners().map(|(x, y)| context.to_pixels_of(&mode, point((x >> 8) as i32, (y >> 8) as i32)));
    let [a, b] = [Rectangle::between(corners[0], corners[3]), Rectangle::between(corners[1], corners[2])];
    let bounds = Rectangle {
        min: point(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
        max: point(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
    };
    let (width, height) = (256_i128 << mode.x_eig, 256_i128 << mode.y_eig);
    let (origin_x, origin_y) = (i128::from(origin.x) << 8, i128::from(origin.y) << 8);
    // A pixel is painted if its centre is covered, but takes its colour from as far into it as the first corner is.
    let phase = (placing.corner.0 + origin_x).rem_euclid(width);
    draw::paint(os, &sprite, (mode, bounds), how, |p| {
        let (left, middle) = (i128::from(p.x) * width - origin_x, i128::from(p.y) * height + height / 2 - origin_y);
        placing.covers((left + width / 2, middle)).then(|| placing.pixel_at((left + phase, middle)))
    })
}
