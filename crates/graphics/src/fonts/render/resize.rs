//! Makes a bitmap of one size from one of another.

use syracuse_kernel::vdu::{Point, Rectangle, point};

use crate::fonts::files::Bitmap;
use crate::geometry::{add, clamped};

/// Each pixel is the mean of a square of samples with this many along its side.
const SAMPLES: i64 = 2;
const PARTS: i64 = 256;

/// What a window shows of `master`, with each axis enlarged in the ratio of `to` to `from`. None of those is zero.
pub fn resized(master: &Bitmap, from: [i64; 2], to: [i64; 2], window: Rectangle) -> Bitmap {
    let enlarge = |p: Point, margin: i32| {
        let along = |value: i32, axis: usize| (i64::from(value + margin) * to[axis]).div_euclid(from[axis]);
        point(clamped(along(p.x, 0)), clamped(along(p.y, 1)))
    };
    let whole = Rectangle { min: enlarge(master.corner, -1), max: enlarge(add(master.corner, master.size()), 1) };
    let Some(area) = whole.overlap(&window) else { return Bitmap::default() };

    // Where a sample lies in the master, from the centre of its pixel zero.
    let locate = |pixel: i32, sample: i64, axis: usize| {
        let here = i128::from(i64::from(pixel) * PARTS + (2 * sample + 1) * PARTS / (2 * SAMPLES));
        (here * i128::from(from[axis])).div_euclid(to[axis].into()) as i64 - PARTS / 2
    };
    Bitmap::from_fn(area, |p| {
        let samples = (0..SAMPLES * SAMPLES).map(|n| (locate(p.x, n % SAMPLES, 0), locate(p.y, n / SAMPLES, 1)));
        let total: i64 = samples.map(|(x, y)| interpolate(master, x, y)).sum();
        let unit = SAMPLES * SAMPLES * PARTS * PARTS;
        ((total + unit / 2) / unit) as u8
    })
}

/// The level between four pixels, times `PARTS` squared.
fn interpolate(master: &Bitmap, x: i64, y: i64) -> i64 {
    let neighbours = |at: i64| {
        let (pixel, fraction) =
            (at.div_euclid(PARTS).clamp(-PARTS * PARTS, PARTS * PARTS) as i32, at.rem_euclid(PARTS));
        [(pixel, PARTS - fraction), (pixel + 1, fraction)]
    };
    let mut sum = 0;
    for (row, row_weight) in neighbours(y) {
        for (column, column_weight) in neighbours(x) {
            sum += i64::from(master.level(point(column, row))) * row_weight * column_weight;
        }
    }
    sum
}
