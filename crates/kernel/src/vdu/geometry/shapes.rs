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

    /// Whether it runs right, or up if it is steep. Ties are broken by this, so both directions give the same pixels.
    fn is_forward(&self) -> bool {
        let (dx, dy) = self.delta();
        if dx.abs() >= dy.abs() { dx > 0 } else { dy > 0 }
    }

    /// How much of `distance` has been covered after a number of steps.
    fn covered(&self, distance: i64, step: i64) -> i64 {
        let steps = i128::from(self.steps()).max(1);
        let doubled = 2 * i128::from(step) * i128::from(distance.abs());
        ((doubled + steps - i128::from(self.is_forward())) / (2 * steps)) as i64
    }

    /// How far from its start it has moved sideways after a number of steps.
    pub fn sideways(&self, step: i64) -> i64 {
        self.covered(self.delta().0, step)
    }

    /// A pixel of the line, or of its continuation.
    pub fn at(&self, step: i32) -> Point {
        let (dx, dy) = self.delta();
        let along = |distance: i64| (distance.signum() * self.covered(distance, step.into())) as i32;
        point(self.from.x + along(dx), self.from.y + along(dy))
    }

    /// The first and last steps at which the endless line is this far above or below its start.
    pub fn steps_at_height(&self, height: i32) -> (i64, i64) {
        let (steps, rise) = (i64::from(self.steps()), self.delta().1.abs());
        if rise == 0 {
            return (0, steps);
        }
        let first_at = |height: i64| {
            let doubled = (2 * height - 1) * steps + i64::from(self.is_forward());
            (doubled.max(0) + 2 * rise - 1) / (2 * rise)
        };
        (first_at(height.into()), first_at(i64::from(height) + 1) - 1)
    }

    /// The ends of its run on a line that it is heading for. That of its last pixel stops there.
    fn run(&self, y: i32) -> (i64, i64) {
        let (first, last) = self.steps_at_height((y - self.from.y).abs());
        let last = if y == self.to.y { self.steps().into() } else { last };
        let x = |step| i64::from(self.from.x) + self.delta().0.signum() * self.sideways(step);
        (x(first).min(x(last)), x(first).max(x(last)))
    }

    /// Its pixels at one height.
    pub fn span(&self, y: i32) -> Option<Span> {
        let heights = self.from.y.min(self.to.y)..=self.from.y.max(self.to.y);
        heights.contains(&y).then(|| self.run(y)).map(|(left, right)| (left as i32, right as i32))
    }

    /// Its pixels at one height, or its continuation's, held to within `limit` of the y axis.
    pub fn extended_span(&self, y: i32, limit: i32) -> Span {
        let (from, to) = (self.from, self.to);
        let (left, right) = if from.y == to.y && y != from.y {
            (from.x.into(), from.x.into())
        } else if (y - from.y).signum() == -(to.y - from.y).signum() && y != from.y {
            Self { from: to, to: from }.run(y)
        } else {
            self.run(y)
        };
        let hold = |x: i64| x.clamp((-limit).into(), limit.into()) as i32;
        (hold(left), hold(right))
    }
}

/// A convex polygon covers the pixels of its edges and all between them.
pub fn polygon_span(corners: &[Point], y: i32) -> Option<Span> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Line { from, to });
    edges.filter_map(|edge| edge.span(y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

pub struct Ellipse {
    pub centre: Point,
    pub half_width: i32,
    /// The highest or the lowest point, from the centre.
    pub top: Point,
}

impl Ellipse {
    /// Worked in fixed point with eight bits of fraction, whose rounding shows. The lower half is the upper, turned.
    fn chord(&self, dy: i32) -> Option<Span> {
        let [a, b, shear, height] = [self.half_width, self.top.y, self.top.x, dy.abs()].map(i64::from);
        let root = ((b * b - height * height) << 16).checked_isqrt()?;
        let (middle, half) = match b {
            0 => (0, a << 16),
            _ => ((shear << 16) / b * height, (a << 8) / b.abs() * root),
        };
        let [left, right] = [middle - half, middle + half].map(|x| ((x + 0x8000) >> 16) as i32);
        let x = self.centre.x;
        Some(if dy < 0 { (x - right, x - left) } else { (x + left, x + right) })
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
