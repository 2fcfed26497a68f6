//! Which pixels make up each shape. The rules were fitted to what RISC OS 3.10 is seen to draw.

use super::points::{Point, point};

/// A run of pixels on one line, with both ends included.
pub type Span = (i32, i32);

#[derive(Clone, Copy)]
pub struct Line {
    pub from: Point,
    pub to: Point,
}

impl Line {
    fn delta(&self) -> (i64, i64) {
        ((self.to.x - self.from.x).into(), (self.to.y - self.from.y).into())
    }

    /// One less than the number of its pixels.
    pub fn steps(&self) -> i32 {
        (self.to.x - self.from.x).abs().max((self.to.y - self.from.y).abs())
    }

    /// A pixel of the line, or of its continuation. Ties are broken so that both directions give the same pixels.
    pub fn at(&self, step: i32) -> Point {
        let ((dx, dy), steps) = (self.delta(), i64::from(self.steps()).max(1));
        let is_forward = if dx.abs() >= dy.abs() { dx > 0 } else { dy > 0 };
        let along = |d: i64| {
            (d.signum() * ((2 * i64::from(step) * d.abs() + steps - i64::from(is_forward)) / (2 * steps))) as i32
        };
        point(self.from.x + along(dx), self.from.y + along(dy))
    }

    /// Its pixels at one height.
    pub fn span(&self, y: i32) -> Option<Span> {
        let rising = if self.from.y <= self.to.y { *self } else { Self { from: self.to, to: self.from } };
        let first_step_at = |y: i32| {
            let (mut low, mut high) = (0, rising.steps() + 1);
            while low < high {
                let middle = low.midpoint(high);
                if rising.at(middle).y < y { low = middle + 1 } else { high = middle }
            }
            low
        };
        let (first, end) = (first_step_at(y), first_step_at(y + 1));
        (first < end).then(|| (rising.at(first).x, rising.at(end - 1).x)).map(|(a, b)| (a.min(b), a.max(b)))
    }

    /// Twice how far `p` is to the left of the endless line, in units of which a pixel has `steps`.
    fn offset(&self, p: Point) -> i64 {
        let (dx, dy) = self.delta();
        2 * (dx * i64::from(p.y - self.from.y) - dy * i64::from(p.x - self.from.x))
    }

    fn passes_through(&self, p: Point) -> bool {
        let (dx, dy) = self.delta();
        let (along, is_forward) =
            if dx.abs() >= dy.abs() { (p.x - self.from.x, dx > 0) } else { (p.y - self.from.y, dy > 0) };
        let step = if is_forward { along } else { -along };
        let mirrored = Self { from: self.from, to: point(2 * self.from.x - self.to.x, 2 * self.from.y - self.to.y) };
        p == if step >= 0 { self.at(step) } else { mirrored.at(-step) }
    }

    /// Whether `p` is one of the endless line's pixels or lies to their left.
    pub fn has_on_left(&self, p: Point) -> bool {
        self.offset(p) > 0 || self.passes_through(p)
    }

    pub fn has_on_right(&self, p: Point) -> bool {
        self.offset(p) < 0 || self.passes_through(p)
    }

    /// Whether `other` points less than half a turn anticlockwise from this line.
    fn turns_left_to(&self, other: &Self) -> bool {
        self.offset(other.to) >= 0
    }
}

/// A convex polygon covers the pixels of its edges and all between them.
pub fn polygon_span(corners: &[Point], y: i32) -> Option<Span> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Line { from, to });
    edges.filter_map(|edge| edge.span(y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: Point,
    /// Log2 of how many times a pixel is wider than it is tall, and taller than it is wide.
    stretch: (u32, u32),
    /// The greatest squared distance that is inside.
    limit: i64,
}

impl Circle {
    pub fn through(centre: Point, edge: Point, x_eig: u32, y_eig: u32) -> Self {
        let stretch = (u32::from(x_eig > y_eig), u32::from(y_eig > x_eig));
        let squared =
            (i64::from(edge.x - centre.x) << stretch.0).pow(2) + (i64::from(edge.y - centre.y) << stretch.1).pow(2);
        Self { centre, stretch, limit: squared + squared.isqrt() }
    }

    pub fn span(&self, y: i32) -> Option<Span> {
        let fine = (self.limit - (i64::from(y - self.centre.y) << self.stretch.1).pow(2)).checked_isqrt()? as i32;
        // Wide pixels are counted inwards from the widest line.
        let radius = self.limit.isqrt() as i32;
        let half = (radius >> self.stretch.0) - ((radius - fine) >> self.stretch.0);
        Some((self.centre.x - half, self.centre.x + half))
    }

    /// The last pixel inside the circle on the way from its centre towards `p`.
    pub fn edge_towards(&self, p: Point) -> Point {
        let ray = Line { from: self.centre, to: p };
        let (mut inside, mut outside) = (0, self.limit.isqrt() as i32 + 2);
        while outside - inside > 1 {
            let middle = inside.midpoint(outside);
            let p = ray.at(middle);
            let is_inside = self.span(p.y).is_some_and(|(left, right)| (left..=right).contains(&p.x));
            *(if is_inside { &mut inside } else { &mut outside }) = middle;
        }
        ray.at(inside)
    }
}

/// What is swept anticlockwise from one ray to another with the same origin.
pub struct Wedge {
    pub start: Line,
    pub end: Line,
}

impl Wedge {
    /// Whether it is more than half a turn.
    pub fn is_reflex(&self) -> bool {
        !self.start.turns_left_to(&self.end)
    }

    pub fn contains(&self, p: Point) -> bool {
        let (is_after_start, is_before_end) = (self.start.has_on_left(p), self.end.has_on_right(p));
        if self.is_reflex() {
            return is_after_start || is_before_end;
        }
        // In a thin wedge the two lines also share pixels behind the origin.
        let towards =
            |ray: &Line| ray.delta().0 * i64::from(p.x - ray.from.x) + ray.delta().1 * i64::from(p.y - ray.from.y);
        let is_acute = self.start.delta().0 * self.end.delta().0 + self.start.delta().1 * self.end.delta().1 > 0;
        is_after_start && is_before_end && !(is_acute && towards(&self.start) < 0 && towards(&self.end) < 0)
    }
}

pub struct Ellipse {
    pub centre: Point,
    pub half_width: i32,
    /// The highest or the lowest point, from the centre.
    pub top: Point,
}

impl Ellipse {
    /// Worked in fixed point with eight bits of fraction, whose rounding shows.
    fn chord(&self, dy: i32) -> Option<Span> {
        let [a, b, shear, dy] = [self.half_width, self.top.y, self.top.x, dy].map(i64::from);
        let root = ((b * b - dy * dy) << 16).checked_isqrt()?;
        let (middle, half) = match b {
            0 => (0, a << 16),
            _ => ((shear << 16) / b * dy, (a << 8) / b.abs() * root),
        };
        let round = |x: i64| self.centre.x + ((x + 0x8000) >> 16) as i32;
        Some((round(middle - half), round(middle + half)))
    }

    /// Each line is stretched, if need be, to touch the next one out.
    pub fn span(&self, y: i32) -> Option<Span> {
        let dy = y - self.centre.y;
        let further_out = [dy - 1, dy + 1].into_iter().filter(|next| next.abs() > dy.abs());
        let stretch = |(left, right): Span, next: Span| (left.min(next.1), right.max(next.0));
        Some(further_out.filter_map(|next| self.chord(next)).fold(self.chord(dy)?, stretch))
    }
}

/// The outline of a convex shape at one height: each side reaches to just short of where the next line begins.
pub fn outline(span_at: impl Fn(i32) -> Option<Span>, y: i32) -> impl Iterator<Item = Span> {
    let runs = span_at(y).map(|(left, right)| {
        let Some((above, below)) = span_at(y + 1).zip(span_at(y - 1)) else { return [Some((left, right)), None] };
        let (left_end, right_start) = ((above.0.max(below.0) - 1).max(left), (above.1.min(below.1) + 1).min(right));
        if left_end >= right_start {
            [Some((left, right)), None]
        } else {
            [Some((left, left_end)), Some((right_start, right))]
        }
    });
    runs.into_iter().flatten().flatten()
}
