//! Lines, filled shapes, fills and block copies.

use std::ops::RangeInclusive;

use syracuse_riscos::reason::plot_group;

use super::colour::{BACKGROUND, Brush, Effect, FOREGROUND};
use super::cost;
use super::screen::Screen;
use crate::vdu::geometry::circle::{Circle, Part};
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::geometry::shapes;
use crate::vdu::geometry::shapes::{Ellipse, Line, Span};

// In the codes for lines.
const OMIT_LAST: u8 = 8;
const DOTTED: u8 = 16;
const OMIT_FIRST: u8 = 32;

impl Screen<'_> {
    /// The heights from `bottom` to `top` that are in the window.
    fn heights(&self, bottom: i32, top: i32) -> RangeInclusive<i32> {
        bottom.max(self.vdu.context.window.min.y)..=top.min(self.vdu.context.window.max.y)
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
        self.charge_for_line(code, line, first.max(low), last.min(high));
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

    fn charge_for_line(&mut self, code: u8, line: Line, first: i32, last: i32) {
        let (from, to) = (line.at(first), line.at(last.max(first)));
        let (columns, rows) = ((to.x - from.x).abs(), (to.y - from.y).abs());
        self.spend(cost::LINE_CLIPPING, (!self.vdu.context.window.contains(line.from)).into());
        if code & DOTTED != 0 {
            self.spend(cost::DOTTED_LINE, 1);
            self.spend(cost::DOTTED_STEP, columns.max(rows));
        } else if line.from.y == line.to.y {
            self.spend(cost::SPAN, 2);
            self.spend_on_pixels(cost::STORED, columns);
        } else {
            self.spend(cost::LINE, 1);
            self.spend(cost::LINE_COLUMN, columns);
            self.spend(cost::LINE_ROW, rows);
        }
    }

    /// The heights in the window that are no further than `reach` from `middle`.
    fn heights_about(&self, middle: i32, reach: i32) -> RangeInclusive<i32> {
        self.heights(middle - reach, middle + reach)
    }

    fn spans(&mut self, y: i32, spans: impl IntoIterator<Item = Span>, brush: &Brush) {
        spans.into_iter().for_each(|(left, right)| self.span(y, left, right, brush));
    }

    /// A triangle or a parallelogram.
    pub fn polygon(&mut self, corners: &[Point], brush: &Brush) {
        let (bottom, top) = corners.iter().fold((i32::MAX, i32::MIN), |(low, high), p| (low.min(p.y), high.max(p.y)));
        self.spend(cost::POLYGON, 1);
        self.spend(cost::POLYGON_ROW, top - bottom + 1);
        for y in self.heights(bottom, top) {
            self.spans(y, shapes::polygon_span(corners, y), brush);
        }
    }

    pub fn ellipse(&mut self, is_filled: bool, ellipse: &Ellipse, brush: &Brush) {
        self.spend(cost::ELLIPSE, 1);
        self.spend(cost::ELLIPSE_ROW, ellipse.top.y.abs());
        for y in self.heights_about(ellipse.centre.y, ellipse.top.y.abs()) {
            if is_filled {
                self.spans(y, ellipse.span(y), brush);
            } else {
                self.spans(y, shapes::outline(|y| ellipse.span(y), y), brush);
            }
        }
    }

    pub fn circle(&mut self, is_filled: bool, circle: &Circle, brush: &Brush) {
        let window = self.vdu.context.window;
        self.spend(cost::CIRCLE, 1);
        self.spend(cost::CIRCLE_ROW, circle.half_height() + 1);
        if !is_filled {
            self.spend(cost::CIRCLE_STEP, circle.steps());
        }
        for y in self.heights_about(circle.centre.y, circle.half_height()) {
            if is_filled {
                self.spans(y, circle.span(y), brush);
                continue;
            }
            for (left, right) in shapes::outline(|y| circle.span(y), y) {
                (left.max(window.min.x)..=right.min(window.max.x)).for_each(|x| self.dot(point(x, y), brush));
            }
        }
    }

    /// An arc, a segment or a sector, anticlockwise from `start` to the direction of `end`.
    pub fn part_of_circle(&mut self, group: u8, circle: Circle, start: Point, end: Point, brush: &Brush) {
        let (part, window) = (Part::new(circle, start, end), self.vdu.context.window);
        let (heights, rows) = (self.heights_about(circle.centre.y, circle.half_height()), circle.half_height() + 1);
        match group {
            plot_group::ARC => {
                self.spend(cost::ARC, 1);
                self.spend(cost::CIRCLE_ROW, rows);
                self.spend(cost::ARC_STEP, circle.steps());
                for y in heights {
                    part.arc(y, (window.min.x, window.max.x)).for_each(|x| self.dot(point(x, y), brush));
                }
            }
            plot_group::SEGMENT => {
                self.spend(cost::SEGMENT, 1);
                self.spend(cost::SEGMENT_ROW, rows);
                let chord = part.chord();
                heights.for_each(|y| self.spans(y, part.segment(&chord, y), brush));
            }
            _ => {
                self.spend(cost::SECTOR, 1);
                self.spend(cost::SECTOR_ROW, rows);
                heights.for_each(|y| self.spans(y, part.sector(y), brush));
            }
        }
    }

    /// For each pixel of a line in the window, whether it is of the foreground's or the background's colour.
    fn matching(&self, y: i32, ink: usize) -> Vec<bool> {
        let context = &self.vdu.context;
        let (Rectangle { min, max }, mode) = (context.window, context.mode);
        let word = context.pattern_word(ink, y);
        let expected = |x: i32| (word >> ((x as u32) << mode.log2_bpc & 31) & mode.pixel_mask()) as u8;
        (min.x..).zip(self.pixels(y, min.x, max.x)).map(|(x, pixel)| pixel == expected(x)).collect()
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
        self.spend(cost::FILL_SPAN, 1);
        self.spend_on_pixels(cost::FILL_SEARCH, right.x - left.x);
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
                    self.spend(cost::FILL_SPAN, 1);
                    self.spend_on_pixels(cost::FILL_SEARCH, right - left + 1);
                    spans.extend([(y - 1, left, right), (y + 1, left, right)]);
                }
            }
        }
    }

    /// Copies or moves a rectangle so that its bottom left corner is at `to`.
    pub fn copy_block(&mut self, source: Rectangle, to: Point, is_move: bool) {
        let (window, background) = (self.vdu.context.window, self.vdu.context.background_brush());
        let (dx, dy) = (to.x - source.min.x, to.y - source.min.y);
        self.spend(cost::BLOCK, 1);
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
