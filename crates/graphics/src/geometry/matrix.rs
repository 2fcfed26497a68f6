//! Transformation matrices, and arithmetic on points that cannot overflow.

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::{Point, Rectangle, point};

/// 1.0 in a matrix.
pub const ONE: i32 = 1 << 16;

/// `a` to `d` are fixed-point, and `e` and `f` are a translation: x' = ax + cy + e, and y' = bx + dy + f.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matrix(pub [i32; 6]);

impl Default for Matrix {
    fn default() -> Self {
        Self([ONE, 0, 0, ONE, 0, 0])
    }
}

impl Matrix {
    pub fn is_identity(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it neither turns nor slants.
    pub fn is_upright(&self) -> bool {
        self.0[1] == 0 && self.0[2] == 0
    }

    pub fn translation(&self) -> Point {
        point(self.0[4], self.0[5])
    }

    /// Without the translation, and with sixteen bits of fraction.
    fn products(&self, p: Point) -> [i64; 2] {
        let [a, b, c, d, ..] = self.0.map(i64::from);
        let (x, y) = (i64::from(p.x), i64::from(p.y));
        [(a * x).saturating_add(c * y), (b * x).saturating_add(d * y)]
    }

    /// To the nearest unit, or `None` if that does not fit in a word.
    pub fn apply_rounded(&self, p: Point) -> Option<Point> {
        let [x, y] = self.products(p).map(|product| product.saturating_add(i64::from(ONE / 2)) >> 16);
        Some(point((x + i64::from(self.0[4])).try_into().ok()?, (y + i64::from(self.0[5])).try_into().ok()?))
    }

    /// Without the translation, rounding down.
    pub fn turn(&self, p: Point) -> Point {
        let [x, y] = self.products(p);
        point(clamped(x >> 16), clamped(y >> 16))
    }

    /// Rounding down.
    pub fn apply(&self, p: Point) -> Point {
        add(self.turn(p), self.translation())
    }

    /// The box round a transformed box.
    pub fn apply_to_box(&self, area: Rectangle) -> Rectangle {
        let Rectangle { min, max } = area;
        bounds([min, point(min.x, max.y), point(max.x, min.y), max].map(|corner| self.apply(corner))).unwrap_or(area)
    }

    /// This transformation, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let [a, b, c, d, ..] = self.0;
        let [x_axis, y_axis] = [point(a, b), point(c, d)].map(|axis| next.turn(axis));
        let shift = next.apply(self.translation());
        Self([x_axis.x, x_axis.y, y_axis.x, y_axis.y, shift.x, shift.y])
    }
}

pub fn clamped(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

pub fn add(a: Point, b: Point) -> Point {
    point(a.x.saturating_add(b.x), a.y.saturating_add(b.y))
}

pub fn subtract(a: Point, b: Point) -> Point {
    point(a.x.saturating_sub(b.x), a.y.saturating_sub(b.y))
}

/// Multiplies by a fraction, rounding towards zero. Nothing comes of dividing by zero.
pub fn scaled(p: Point, numerator: i64, denominator: i64) -> Point {
    let scale = |value: i32| {
        let quotient = (i128::from(value) * i128::from(numerator)).checked_div(denominator.into()).unwrap_or(0);
        quotient.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    };
    point(scale(p.x), scale(p.y))
}

/// The smallest box that holds the points, if there are any.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<Rectangle> {
    let boxes = points.into_iter().map(|p| Rectangle { min: p, max: p });
    boxes.reduce(|a, b| Rectangle {
        min: point(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
        max: point(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
    })
}
