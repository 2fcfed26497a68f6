//! Keeps the thin strokes of a face that has no hints from falling between the pixels.

use syracuse_kernel::Result;
use syracuse_kernel::vdu::{Point, Rectangle, point};

use crate::geometry::{Budget, Edge, HALF, PIXEL_BITS};

/// For each stroke that crosses a row or a column of the window but covers no pixel's centre, the nearest pixel.
pub fn dropouts(edges: &[Edge], window: Rectangle, budget: &mut Budget) -> Result<Vec<Point>> {
    let mut pixels = along_rows(edges, window.min.y, window.max.y, budget)?;
    let transposed: Vec<Edge> = edges.iter().map(|edge| edge.transposed()).collect();
    pixels.extend(along_rows(&transposed, window.min.x, window.max.x, budget)?.iter().map(|p| point(p.y, p.x)));
    pixels.retain(|&p| window.contains(p));
    Ok(pixels)
}

fn along_rows(edges: &[Edge], first: i32, last: i32, budget: &mut Budget) -> Result<Vec<Point>> {
    let mut crossings = Vec::new();
    for edge in edges {
        budget.step(edge.rows(first, last).len() as u32)?;
        crossings.extend(edge.rows(first, last).map(|y| (y, edge.crossing(y).0, edge.winding())));
    }
    crossings.sort_unstable();
    let mut pixels = Vec::new();
    let (mut winding, mut start) = (0, 0);
    for (y, x, change) in crossings {
        if winding == 0 {
            start = x;
        }
        winding += change;
        if winding == 0 && (start + HALF) >> PIXEL_BITS == (x + HALF) >> PIXEL_BITS {
            pixels.push(point((start.midpoint(x) >> PIXEL_BITS) as i32, y));
        }
    }
    Ok(pixels)
}
