//! Which pixels a flat path covers.
//!
//! A pixel is *interior* if its centre is. It is on the *boundary* if the path touches the diamond that joins the
//! middles of its sides. Ties are settled as if the path lay a little to the right, and very much less above.

use syracuse_kernel::Result;
use syracuse_kernel::vdu::{Point, Rectangle, point};

use super::budget::Budget;
use super::path::{Element, subpaths};

pub const PIXEL_BITS: u32 = 8;
/// The side of a pixel, in the units of an edge.
pub const PIXEL: i64 = 1 << PIXEL_BITS;
pub const HALF: i64 = PIXEL / 2;
/// Coordinates are held to this, so that their products fit.
const FURTHEST: i32 = 1 << 30;

/// Draw's fill style: a winding rule, and which kinds of pixel to plot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FillStyle(pub u32);

impl FillStyle {
    pub const NON_ZERO: Self = Self(Self::INTERIOR_BOUNDARY | Self::INTERIOR);
    pub const EVEN_ODD: Self = Self(Self::NON_ZERO.0 | Self::EVEN_ODD_RULE);
    pub const THIN: Self = Self(Self::EXTERIOR_BOUNDARY | Self::INTERIOR_BOUNDARY);
    pub const ALL_BITS: u32 = 0x3F;

    const RULE: u32 = 3;
    const NEGATIVE_RULE: u32 = 1;
    const EVEN_ODD_RULE: u32 = 2;
    const POSITIVE_RULE: u32 = 3;
    const EXTERIOR: u32 = 1 << 2;
    const EXTERIOR_BOUNDARY: u32 = 1 << 3;
    const INTERIOR_BOUNDARY: u32 = 1 << 4;
    const INTERIOR: u32 = 1 << 5;

    fn is_inside(self, winding: i32) -> bool {
        match self.0 & Self::RULE {
            Self::NEGATIVE_RULE => winding < 0,
            Self::EVEN_ODD_RULE => winding & 1 != 0,
            Self::POSITIVE_RULE => winding > 0,
            _ => winding != 0,
        }
    }

    fn plots(self, is_inside: bool, is_boundary: bool) -> bool {
        let kind = match (is_inside, is_boundary) {
            (false, false) => Self::EXTERIOR,
            (false, true) => Self::EXTERIOR_BOUNDARY,
            (true, true) => Self::INTERIOR_BOUNDARY,
            (true, false) => Self::INTERIOR,
        };
        self.0 & kind != 0
    }

    fn minds_boundary(self) -> bool {
        [false, true].into_iter().any(|is_inside| self.plots(is_inside, false) != self.plots(is_inside, true))
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Point,
    pub to: Point,
    /// It counts towards the winding number.
    pub winds: bool,
    /// It is part of the boundary: not a gap.
    pub shows: bool,
}

impl Edge {
    /// Mirrored in the diagonal, so that columns become rows.
    pub fn transposed(self) -> Self {
        Self { from: point(self.from.y, self.from.x), to: point(self.to.y, self.to.x), ..self }
    }

    /// The rows from `first` to `last` whose centre lines it crosses.
    pub fn rows(&self, first: i32, last: i32) -> std::ops::Range<i32> {
        let row_above = |y: i32| ((i64::from(y) + HALF) >> PIXEL_BITS) as i32;
        row_above(self.from.y.min(self.to.y)).max(first)..row_above(self.from.y.max(self.to.y)).min(last + 1)
    }

    /// Where it crosses one of its rows, rounded down, and whether that is exact.
    pub fn crossing(&self, row: i32) -> (i64, bool) {
        let (low, high) = if self.from.y < self.to.y { (self.from, self.to) } else { (self.to, self.from) };
        let (width, height) = (i64::from(high.x) - i64::from(low.x), i64::from(high.y) - i64::from(low.y));
        let product = width * (i64::from(row) * PIXEL + HALF - i64::from(low.y));
        (i64::from(low.x) + product.div_euclid(height), product % height == 0)
    }

    /// What it adds to the winding number of the points to its right.
    pub fn winding(&self) -> i32 {
        if self.to.y < self.from.y { 1 } else { -1 }
    }
}

/// The edges of a flat path, whose points `to_units` turns into 256ths of a pixel.
pub fn edges(path: &[Element], to_units: impl Fn(Point) -> Point) -> Vec<Edge> {
    let place = |p: Point| {
        let p = to_units(p);
        point(p.x.clamp(-FURTHEST, FURTHEST), p.y.clamp(-FURTHEST, FURTHEST))
    };
    let mut edges = Vec::with_capacity(path.len());
    for subpath in subpaths(path) {
        let start = place(subpath[0].end().unwrap_or_default());
        let winds = matches!(subpath[0], Element::Move(_));
        let mut from = start;
        for element in &subpath[1..] {
            let to = element.end().map_or(start, place);
            edges.push(Edge { from, to, winds, shows: !matches!(element, Element::Gap(_) | Element::CloseWithGap) });
            from = to;
        }
    }
    edges
}

/// A change in the winding number that starts at a pixel or, with no change, a pixel of the boundary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    y: i32,
    x: i32,
    winding: i32,
}

/// Calls `span` with the row, and the first and last columns, of each run of pixels within `window` that is plotted.
pub fn fill(
    edges: &[Edge],
    style: FillStyle,
    window: Rectangle,
    budget: &mut Budget,
    mut span: impl FnMut(i32, i32, i32),
) -> Result {
    let mut events = Vec::new();
    for edge in edges {
        if edge.winds {
            add_windings(edge, window, &mut events, budget)?;
        }
        if edge.shows && style.minds_boundary() {
            add_boundary(edge, window, &mut events, budget)?;
        }
    }
    if style.plots(false, false) {
        budget.step(window.height() as u32)?;
        let beyond_the_right = |y| Event { y, x: window.max.x + 1, winding: 0 };
        events.extend((window.min.y..=window.max.y).map(beyond_the_right));
    }
    events.sort_unstable();
    for row in events.chunk_by(|a, b| a.y == b.y) {
        for (left, right) in runs(row, style, window) {
            budget.step((right - left) as u32 / 64)?;
            span(row[0].y, left, right);
        }
    }
    Ok(())
}

fn add_windings(edge: &Edge, window: Rectangle, events: &mut Vec<Event>, budget: &mut Budget) -> Result {
    let rows = edge.rows(window.min.y, window.max.y);
    budget.step(rows.len() as u32)?;
    for y in rows {
        let x = ((edge.crossing(y).0 + HALF) >> PIXEL_BITS) as i32;
        events.push(Event { y, x: x.clamp(window.min.x, window.max.x + 1), winding: edge.winding() });
    }
    Ok(())
}

fn add_boundary(edge: &Edge, window: Rectangle, events: &mut Vec<Event>, budget: &mut Budget) -> Result {
    let across = edge.transposed();
    let (rows, columns) = (edge.rows(window.min.y, window.max.y), across.rows(window.min.x, window.max.x));
    budget.step((rows.len() + columns.len()) as u32)?;
    let is_rising = edge.from.y != edge.to.y && (edge.from.y < edge.to.y) == (edge.from.x < edge.to.x);

    let on_rows = rows.map(|y| point((edge.crossing(y).0 >> PIXEL_BITS) as i32, y));
    let on_columns = columns.map(|x| {
        let (y, is_exact) = across.crossing(x);
        point(x, ((y - i64::from(is_exact && is_rising)) >> PIXEL_BITS) as i32)
    });
    let at_ends = [edge.from, edge.to].into_iter().filter_map(diamond_holding);
    let pixels = on_rows.chain(on_columns).chain(at_ends).filter(|&p| window.contains(p));
    events.extend(pixels.map(|p| Event { y: p.y, x: p.x, winding: 0 }));
    Ok(())
}

fn diamond_holding(p: Point) -> Option<Point> {
    let [across, up] = [p.x, p.y].map(|value| i64::from(value).rem_euclid(PIXEL) - HALF);
    let distance = across.abs() + up.abs();
    (distance < HALF || distance == HALF && across < 0).then_some(point(p.x >> PIXEL_BITS, p.y >> PIXEL_BITS))
}

/// The first and last columns of each run of plotted pixels in a row.
fn runs(row: &[Event], style: FillStyle, window: Rectangle) -> Vec<(i32, i32)> {
    let mut runs: Vec<(i32, i32)> = Vec::new();
    let mut add = |left: i32, right: i32| match runs.last_mut() {
        _ if left > right.min(window.max.x) => {}
        Some(last) if last.1 + 1 == left => last.1 = right,
        _ => runs.push((left, right)),
    };
    let (mut next, mut winding) = (window.min.x, 0);
    for events in row.chunk_by(|a, b| a.x == b.x) {
        let x = events[0].x;
        if style.plots(style.is_inside(winding), false) {
            add(next, x - 1);
        }
        winding += events.iter().map(|event| event.winding).sum::<i32>();
        if style.plots(style.is_inside(winding), events.iter().any(|event| event.winding == 0)) {
            add(x, x);
        }
        next = x + 1;
    }
    if style.plots(style.is_inside(winding), false) {
        add(next, window.max.x);
    }
    runs
}
