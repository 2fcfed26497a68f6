//! The elements of a path, and closing and flattening them.

use syracuse_kernel::Result;
use syracuse_kernel::vdu::{Point, point};

use super::budget::Budget;

/// A curve is halved no more often than this, whatever the flatness.
const DEEPEST: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Move(Point),
    /// Starts a subpath that has a boundary, but encloses nothing.
    ThinMove(Point),
    CloseWithGap,
    CloseWithLine,
    /// Two control points, and the end.
    Curve([Point; 3]),
    Gap(Point),
    Line(Point),
}

impl Element {
    pub fn starts_subpath(&self) -> bool {
        matches!(self, Self::Move(_) | Self::ThinMove(_))
    }

    pub fn closes_subpath(&self) -> bool {
        matches!(self, Self::CloseWithGap | Self::CloseWithLine)
    }

    pub fn points(&self) -> &[Point] {
        match self {
            Self::Move(p) | Self::ThinMove(p) | Self::Gap(p) | Self::Line(p) => std::slice::from_ref(p),
            Self::Curve(points) => points,
            Self::CloseWithGap | Self::CloseWithLine => &[],
        }
    }

    pub fn points_mut(&mut self) -> &mut [Point] {
        match self {
            Self::Move(p) | Self::ThinMove(p) | Self::Gap(p) | Self::Line(p) => std::slice::from_mut(p),
            Self::Curve(points) => points,
            Self::CloseWithGap | Self::CloseWithLine => &mut [],
        }
    }

    pub fn end(&self) -> Option<Point> {
        self.points().last().copied()
    }

    /// The same element, with each point changed.
    pub fn map(mut self, change: impl Fn(Point) -> Point) -> Self {
        self.points_mut().iter_mut().for_each(|p| *p = change(*p));
        self
    }
}

pub fn subpaths(path: &[Element]) -> impl Iterator<Item = &[Element]> {
    path.chunk_by(|_, next| !next.starts_subpath())
}

/// Closes each open subpath that encloses something.
pub fn close_subpaths(path: &[Element]) -> Vec<Element> {
    let mut closed = Vec::with_capacity(path.len() + 1);
    for subpath in subpaths(path) {
        closed.extend(subpath);
        if matches!(subpath[0], Element::Move(_)) && !subpath[subpath.len() - 1].closes_subpath() {
            closed.push(Element::CloseWithLine);
        }
    }
    closed
}

/// Replaces each curve with lines that stray from it by about `flatness` at most.
pub fn flatten(path: &[Element], flatness: u32, budget: &mut Budget) -> Result<Vec<Element>> {
    let mut flat = Vec::with_capacity(path.len());
    let mut at = Point::default();
    for &element in path {
        match element {
            Element::Curve([first, second, end]) => halve([at, first, second, end], flatness, 0, &mut flat, budget)?,
            _ => flat.push(element),
        }
        at = element.end().unwrap_or(at);
    }
    Ok(flat)
}

fn halve(curve: [Point; 4], flatness: u32, depth: u32, flat: &mut Vec<Element>, budget: &mut Budget) -> Result {
    let [start, first, second, end] = curve;
    if depth == DEEPEST || deviation(start, first, end).max(deviation(end, second, start)) <= 4 * i64::from(flatness) {
        flat.push(Element::Line(end));
        return budget.element();
    }
    let (left, top, right) = (middle(start, first), middle(first, second), middle(second, end));
    let (before, after) = (middle(left, top), middle(top, right));
    let centre = middle(before, after);
    halve([start, left, before, centre], flatness, depth + 1, flat, budget)?;
    halve([centre, after, right, end], flatness, depth + 1, flat, budget)
}

/// Three times the distance, along the axes, of a control point from a third of the way from `near` to `far`.
fn deviation(near: Point, control: Point, far: Point) -> i64 {
    let along = |near: i32, control: i32, far: i32| 2 * i64::from(near) - 3 * i64::from(control) + i64::from(far);
    along(near.x, control.x, far.x).abs() + along(near.y, control.y, far.y).abs()
}

fn middle(a: Point, b: Point) -> Point {
    let mean = |a: i32, b: i32| ((i64::from(a) + i64::from(b)) >> 1) as i32;
    point(mean(a.x, b.x), mean(a.y, b.y))
}
