//! Lines, filled shapes, fills and block copies.

use syracuse_riscos::reason::plot_group;

use super::colour::{BACKGROUND, Brush, Effect, FOREGROUND};
use super::screen::Screen;
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::geometry::shapes;
use crate::vdu::geometry::shapes::{Circle, Line, Span, Wedge};

// In the codes for lines.
const OMIT_LAST: u8 = 8;
const DOTTED: u8 = 16;
const OMIT_FIRST: u8 = 32;

impl Screen<'_> {
    fn heights(&self) -> std::ops::RangeInclusive<i32> {
        self.vdu.context.window.min.y..=self.vdu.context.window.max.y
    }

    pub fn line(&mut self, code: u8, line: Line, brush: &Brush) {
        let (first, last) = (i32::from(code & OMIT_FIRST != 0), line.steps() - i32::from(code & OMIT_LAST != 0));
        let mut dots = self.vdu.context.dots;
        let length = i32::from(dots.length.clamp(1, 64));
        let phase = if code & OMIT_FIRST == 0 { 0 } else { i32::from(dots.position) - 1 };
        // Only the steps whose major coordinate is in the window are walked, however long the line.
        let Rectangle { min, max } = self.vdu.context.window;
        let (dx, dy) = (line.to.x - line.from.x, line.to.y - line.from.y);
        let (low, high, d) = if dx.abs() >= dy.abs() {
            (min.x - line.from.x, max.x - line.from.x, dx)
        } else {
            (min.y - line.from.y, max.y - line.from.y, dy)
        };
        let (low, high) = if d < 0 { (-high, -low) } else { (low, high) };
        for step in first.max(low)..=last.min(high) {
            let bit = ((phase + step) % length) as usize;
            if code & DOTTED == 0 || dots.pattern[bit / 8] << (bit % 8) & 0x80 != 0 {
                self.dot(line.at(step), brush);
            }
        }
        if code & DOTTED != 0 {
            dots.position = (phase + (last + 1).max(first)).rem_euclid(length) as u8;
            self.vdu.context.dots = dots;
        }
    }

    pub fn fill(&mut self, span_at: impl Fn(i32) -> Option<Span>, brush: &Brush) {
        for y in self.heights() {
            if let Some((left, right)) = span_at(y) {
                self.span(y, left, right, brush);
            }
        }
    }

    pub fn shape(&mut self, is_filled: bool, span_at: impl Fn(i32) -> Option<Span>, brush: &Brush) {
        if is_filled {
            return self.fill(span_at, brush);
        }
        for y in self.heights() {
            shapes::outline(&span_at, y).for_each(|(left, right)| self.span(y, left, right, brush));
        }
    }

    /// An arc, a segment or a sector, anticlockwise from `start` to the direction of `end`.
    pub fn part_of_circle(&mut self, group: u8, circle: Circle, start: Point, end: Point, brush: &Brush) {
        let end = if end == circle.centre { point(end.x + 1, end.y) } else { end };
        let wedge =
            Wedge { start: Line { from: circle.centre, to: start }, end: Line { from: circle.centre, to: end } };
        let chord = Line { from: circle.edge_towards(start), to: circle.edge_towards(end) };
        let is_inside = |p| match group {
            plot_group::SEGMENT if wedge.is_reflex() => wedge.contains(p) || chord.has_on_right(p),
            plot_group::SEGMENT => wedge.contains(p) && chord.has_on_right(p),
            _ => wedge.contains(p),
        };
        let window = self.vdu.context.window;
        for y in self.heights() {
            let spans: Vec<Span> = match group {
                plot_group::ARC => shapes::outline(|y| circle.span(y), y).collect(),
                _ => circle.span(y).into_iter().collect(),
            };
            for (left, right) in
                spans.into_iter().map(|(left, right)| (left.max(window.min.x), right.min(window.max.x)))
            {
                if left <= right {
                    self.paint_line(y, left, right, |x| is_inside(point(x, y)).then_some(brush.at(y)));
                }
            }
        }
    }

    /// For each pixel of a line in the window, whether it is of the foreground's or the background's colour.
    fn matching(&mut self, y: i32, ink: usize) -> Vec<bool> {
        let context = &self.vdu.context;
        let (Rectangle { min, max }, mode) = (context.window, context.mode);
        let word = context.pattern_word(ink, y);
        let expected = |x: i32| (word >> ((x as u32) << mode.log2_bpc & 31) & mode.pixel_mask()) as u8;
        let matches = (min.x..).zip(self.pixels(y, min.x, max.x)).map(|(x, pixel)| pixel == expected(x)).collect();
        self.charge(100);
        matches
    }

    /// Fills along one line from `p`, and leaves the two ends as the last points visited.
    pub fn line_fill(&mut self, group: u8, p: Point, brush: Option<&Brush>) {
        let (ink, fills_matching, goes_left) = match group {
            plot_group::FILL_LINE_TO_NON_BACKGROUND => (BACKGROUND, true, true),
            plot_group::FILL_RIGHT_TO_BACKGROUND => (BACKGROUND, false, false),
            plot_group::FILL_LINE_TO_FOREGROUND => (FOREGROUND, false, true),
            _ => (FOREGROUND, true, false),
        };
        let window = self.vdu.context.window;
        let matches = if window.contains(p) { self.matching(p.y, ink) } else { Vec::new() };
        let is_open = |x: i32| matches.get((x - window.min.x) as usize) == Some(&fills_matching);
        let (left, right) = if is_open(p.x) {
            let (left, right) = run_around(p.x, is_open);
            (point(if goes_left { left } else { p.x }, p.y), point(right, p.y))
        } else if goes_left {
            (point(p.x, p.y - 1), p)
        } else {
            (p, point(p.x - 1, p.y))
        };
        if let Some(brush) = brush.filter(|_| is_open(p.x)) {
            self.span(p.y, left.x, right.x, brush);
        }
        self.vdu.context.visited[1] = left;
        if right != p || is_open(p.x) {
            self.vdu.context.set_cursor_pixel(right);
        }
    }

    /// Spreads over the background colour, or else up to the foreground colour.
    pub fn flood(&mut self, is_over_background: bool, seed: Point, brush: &Brush) {
        let window = self.vdu.context.window;
        // Lines are judged as they were before the fill, and a pixel is struck off once it is filled.
        let mut open: Vec<Option<Vec<bool>>> = vec![None; window.height() as usize];
        let mut spans = vec![(seed.y, seed.x, seed.x)];
        while let Some((y, from, to)) = spans.pop() {
            let Some(line) = open.get_mut((y - window.min.y) as usize) else { continue };
            let line = line.get_or_insert_with(|| {
                let matches = self.matching(y, if is_over_background { BACKGROUND } else { FOREGROUND });
                matches.into_iter().map(|is_match| is_match == is_over_background).collect()
            });
            for x in from..=to {
                let is_open = |x: i32| line.get((x - window.min.x) as usize) == Some(&true);
                if is_open(x) {
                    let (left, right) = run_around(x, is_open);
                    line[(left - window.min.x) as usize..=(right - window.min.x) as usize].fill(false);
                    self.span(y, left, right, brush);
                    spans.extend([(y - 1, left, right), (y + 1, left, right)]);
                }
            }
        }
    }

    /// Copies or moves a rectangle so that its bottom left corner is at `to`.
    pub fn copy_block(&mut self, source: Rectangle, to: Point, is_move: bool) {
        let (window, background) = (self.vdu.context.window, self.vdu.context.background_brush());
        let (dx, dy) = (to.x - source.min.x, to.y - source.min.y);
        let visible = window.overlap(&source);
        let lines: Vec<Vec<u8>> = visible.map_or(Vec::new(), |area| {
            (area.min.y..=area.max.y).map(|y| self.pixels(y, area.min.x, area.max.x)).collect()
        });
        if is_move {
            self.rectangle(source, &background);
        }
        let Some(target) = window.overlap(&Rectangle { min: to, max: point(source.max.x + dx, source.max.y + dy) })
        else {
            return;
        };
        let mode = self.vdu.context.mode;
        for y in target.min.y..=target.max.y {
            self.paint_line(y, target.min.x, target.max.x, |x| {
                let from = point(x - dx, y - dy);
                // What the window hides arrives as background.
                Some(visible.filter(|area| area.contains(from)).map_or(background.at(y), |area| {
                    Effect::new(
                        0,
                        mode.solid(lines[(from.y - area.min.y) as usize][(from.x - area.min.x) as usize].into()),
                    )
                }))
            });
        }
    }
}

/// The run of open pixels that holds `x`.
fn run_around(x: i32, is_open: impl Fn(i32) -> bool) -> Span {
    let reach = |direction: i32| (1..).take_while(|distance| is_open(x + direction * distance)).count() as i32;
    (x - reach(-1), x + reach(1))
}
