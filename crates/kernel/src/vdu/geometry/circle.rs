//! Circles, and their arcs, segments and sectors. The rules were fitted to what RISC OS 3.10 is seen to draw.
//!
//! A part of a circle is best seen as four walks, one in each quadrant, along the outline from the x axis to the
//! y axis. The part begins or ends where a walk meets the ray through its start or its end.

use super::points::{Point, point};
use super::shapes::{Line, Span};

/// Further than any pixel.
const FAR: i32 = i32::MAX / 2;

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: Point,
    /// Log2 of how many times a pixel is wider than it is tall, and taller than it is wide.
    stretch: (u32, u32),
    /// The greatest squared distance that is inside.
    limit: i64,
    /// In units of a pixel's shorter side.
    radius: i32,
}

impl Circle {
    pub fn through(centre: Point, edge: Point, x_eig: u32, y_eig: u32) -> Self {
        let stretch = (u32::from(x_eig > y_eig), u32::from(y_eig > x_eig));
        let squared = squared_length(point(edge.x - centre.x, edge.y - centre.y), stretch);
        let limit = squared + squared.isqrt();
        Self { centre, stretch, limit, radius: limit.isqrt() as i32 }
    }

    /// How many lines it has above its centre.
    pub fn half_height(&self) -> i32 {
        let has_wide_pixels = self.stretch.0 != 0;
        // Wide pixels lose a top that would be one bare point between two of them.
        let has_bare_top = self.radius % 2 == 0 && i64::from(self.radius).pow(2) == self.limit;
        let loses_top = has_wide_pixels && self.radius > 0 && (self.radius == 1 || has_bare_top);
        (self.radius >> self.stretch.1) - i32::from(loses_top)
    }

    /// How many pixels it has to the right of its centre, this many lines above that.
    pub fn half_width(&self, height: i32) -> Option<i32> {
        if height > self.half_height() {
            return None;
        }
        let fine = (self.limit - (i64::from(height) << self.stretch.1).pow(2)).isqrt() as i32;
        // Wide pixels are counted inwards from the widest line.
        Some((self.radius >> self.stretch.0) - ((self.radius - fine) >> self.stretch.0))
    }

    /// About how many pixels a quarter of its outline has.
    pub fn steps(&self) -> i32 {
        let (width, height) = (i64::from(self.radius >> self.stretch.0), i64::from(self.half_height()));
        (width.pow(2) + height.pow(2)).isqrt() as i32
    }

    pub fn span(&self, y: i32) -> Option<Span> {
        let half = self.half_width((y - self.centre.y).abs())?;
        Some((self.centre.x - half, self.centre.x + half))
    }

    /// The outline's pixels on one line of the top right quadrant, from the centre.
    fn run(&self, height: i32) -> Option<Span> {
        let outer = self.half_width(height)?;
        Some((self.half_width(height + 1).map_or(0, |next| outer.min(next + 1)), outer))
    }

    /// The point of the circle that lies in a direction, rounded towards the centre.
    fn towards(&self, direction: Point) -> Point {
        let length = i128::from(squared_length(direction, self.stretch));
        let scale = |part: i32| (i128::from(part).pow(2) * i128::from(self.limit) / length).isqrt() as i32;
        point(direction.x.signum() * scale(direction.x), direction.y.signum() * scale(direction.y))
    }
}

fn squared_length(p: Point, stretch: (u32, u32)) -> i64 {
    (i64::from(p.x) << stretch.0).pow(2) + (i64::from(p.y) << stretch.1).pow(2)
}

/// Anticlockwise. The axes belong to the quadrants above them and to their right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quadrant {
    TopRight,
    TopLeft,
    BottomLeft,
    BottomRight,
}

impl Quadrant {
    fn new(is_left: bool, is_below: bool) -> Self {
        match (is_left, is_below) {
            (false, false) => Self::TopRight,
            (true, false) => Self::TopLeft,
            (true, true) => Self::BottomLeft,
            (false, true) => Self::BottomRight,
        }
    }

    /// A value that grows anticlockwise round the circle, from how far along this quadrant's walk a place is.
    fn angle(self, progress: i32) -> (Self, i32) {
        (self, if matches!(self, Self::TopRight | Self::BottomLeft) { progress } else { -progress })
    }
}

/// How far along a walk a pixel of the outline is. It is even, which leaves values for the places between pixels.
fn progress(x: i32, height: i32) -> i32 {
    2 * (height - x)
}

/// A line from the centre, as far as the outline.
struct Ray {
    direction: Point,
    quadrant: Quadrant,
    /// The first pixel of its quadrant's walk that is not outside it, with both coordinates positive.
    meeting: Point,
    /// It leaves the circle just before that pixel, without touching it.
    slips_past: bool,
}

impl Ray {
    fn new(circle: &Circle, direction: Point) -> Self {
        let run = |height| circle.run(height).unwrap_or_default();
        let (mut low, mut high) = (0, circle.half_height());
        while low < high {
            let middle = low.midpoint(high);
            if Self::reach(direction, middle).1 < run(middle).0 { low = middle + 1 } else { high = middle }
        }
        let ((near, far), (_, outer)) = (Self::reach(direction, low), run(low));
        let quadrant = Quadrant::new(direction.x < 0, direction.y < 0);
        Self { direction, quadrant, meeting: point(far.min(outer), low), slips_past: near > outer }
    }

    /// How far from the y axis an endless ray's pixels are, this far from the x axis.
    fn reach(direction: Point, height: i32) -> Span {
        let (first, last) = Line { from: point(0, 0), to: direction }.steps_at_height(height);
        let x = |step: i64| Line { from: point(0, 0), to: direction }.sideways(step).min(FAR.into()) as i32;
        if direction.y == 0 { (0, FAR) } else { (x(first), x(last)) }
    }

    /// Its pixels on a line of its own half. Once it has met the outline, it is outside the circle for good.
    fn span(&self, height: i32) -> Span {
        let (near, far) = if height > self.meeting.y { (FAR, FAR) } else { Self::reach(self.direction, height) };
        if self.direction.x < 0 { (-far, -near) } else { (near, far) }
    }

    fn progress(&self) -> i32 {
        progress(self.meeting.x, self.meeting.y) - i32::from(self.slips_past)
    }

    fn is_below(&self) -> bool {
        self.direction.y < 0
    }
}

/// What is swept anticlockwise from one ray to another.
pub struct Part {
    circle: Circle,
    start: Ray,
    end: Ray,
    /// It runs on past the right-hand end of the x axis.
    wraps: bool,
}

impl Part {
    pub fn new(circle: Circle, start: Point, end: Point) -> Self {
        let [start, end] = [start, end].map(|p| {
            let direction = point(p.x - circle.centre.x, p.y - circle.centre.y);
            Ray::new(&circle, if p == circle.centre { point(1, 0) } else { direction })
        });
        let (from, to) = (start.direction, end.direction);
        let turns_right = i64::from(from.x) * i64::from(to.y) < i64::from(from.y) * i64::from(to.x);
        let wraps = start.quadrant > end.quadrant || start.quadrant == end.quadrant && turns_right;
        Self { circle, start, end, wraps }
    }

    /// Whether the arc holds the pixel of a quadrant's walk that is `x` and `height` from the axes.
    fn holds(&self, quadrant: Quadrant, x: i32, height: i32) -> bool {
        let (start, end) = (&self.start, &self.end);
        let here = quadrant.angle(progress(x, height));
        let is_after_start = here >= start.quadrant.angle(start.progress());
        let is_before_end = here <= end.quadrant.angle(end.progress());
        if !self.wraps {
            return is_after_start && is_before_end;
        }
        // A gap too thin to show still takes out a pixel, if only one of its sides touches that.
        let meets_here = |ray: &Ray| ray.quadrant == quadrant && ray.meeting == point(x, height);
        let is_gap = meets_here(start) && meets_here(end) && start.slips_past != end.slips_past;
        (is_after_start || is_before_end) && !is_gap
    }

    /// The arc's pixels on a line, between two values of x.
    pub fn arc(&self, y: i32, (left, right): Span) -> impl Iterator<Item = i32> {
        let (centre, height) = (self.circle.centre, (y - self.circle.centre.y).abs());
        let runs = self.circle.run(height).map(|(inner, outer)| [(-outer, -inner.max(1)), (inner, outer)]);
        let visible = move |(from, to): Span| from.max(left - centre.x)..=to.min(right - centre.x);
        let is_held = move |&x: &i32| self.holds(Quadrant::new(x < 0, y < centre.y), x.abs(), height);
        runs.into_iter().flatten().flat_map(visible).filter(is_held).map(move |x| centre.x + x)
    }

    /// The sector's spans on a line. Where the rays of a thin gap share pixels, so do the two spans.
    pub fn sector(&self, y: i32) -> impl Iterator<Item = Span> {
        let (centre, height) = (self.circle.centre, (y - self.circle.centre.y).abs());
        let spans = if height == 0 { [Some(self.middle_of_sector()), None] } else { self.wedges(y < centre.y, height) };
        let half = self.circle.half_width(height);
        let inside = move |(left, right): Span| half.map(|half| (left.max(-half), right.min(half)));
        spans.into_iter().flatten().filter_map(inside).map(move |(left, right)| (centre.x + left, centre.x + right))
    }

    fn middle_of_sector(&self) -> Span {
        let (start, end) = (self.start.span(0), self.end.span(0));
        let (starts_above, ends_below) = (!self.start.is_below(), self.end.is_below());
        let crosses_left = if self.wraps { starts_above || ends_below } else { starts_above && ends_below };
        (if crosses_left { -FAR } else { start.0.min(end.0) }, if self.wraps { FAR } else { start.1.max(end.1) })
    }

    fn wedges(&self, is_below: bool, height: i32) -> [Option<Span>; 2] {
        let side = |ray: &Ray, is_to_its_left: bool| {
            let (left, right) = ray.span(height);
            (ray.is_below() == is_below).then_some(if is_to_its_left { (-FAR, right) } else { (left, FAR) })
        };
        match [side(&self.start, !is_below), side(&self.end, is_below)] {
            [None, None] => [self.wraps.then_some((-FAR, FAR)), None],
            [Some(a), Some(b)] if !self.wraps => [Some((a.0.max(b.0), a.1.min(b.1))), None],
            sides => sides,
        }
    }

    /// The segment's straight side, from the centre.
    pub fn chord(&self) -> Line {
        let (start, end) = (self.start.direction, self.circle.towards(self.end.direction));
        if self.start.is_below() != self.end.is_below() {
            return Line { from: start, to: end };
        }
        // Within one half, it leaves from the outermost pixel of the first line that it cuts.
        let first = if self.end.progress() < self.start.progress() { &self.end } else { &self.start };
        let is_outermost = self.circle.half_width(first.meeting.y) == Some(first.meeting.x);
        let height = (first.meeting.y + i32::from(!is_outermost)).min(self.circle.half_height());
        let x = self.circle.half_width(height).unwrap_or(0);
        let from = point(if first.direction.x < 0 { -x } else { x }, if first.is_below() { -height } else { height });
        Line { from, to: if start.y.abs() > end.y.abs() { start } else { end } }
    }

    /// The segment's span on a line: from each side that the arc holds, to the other or to the chord.
    pub fn segment(&self, chord: &Line, y: i32) -> Option<Span> {
        let centre = self.circle.centre;
        let y = y - centre.y;
        let half = self.circle.half_width(y.abs())?;
        let [has_left, has_right] = [true, false].map(|left| self.holds(Quadrant::new(left, y < 0), half, y.abs()));
        let (chord_left, chord_right) = chord.extended_span(y, half);
        let (left, right) = (if has_left { -half } else { chord_left }, if has_right { half } else { chord_right });
        (has_left || has_right).then_some((centre.x + left, centre.x + right))
    }
}
