//! A list of things to draw, and the drawing of it.
//!
//! Outline fonts are another module's, so a scene may have to wait for SWIs in the middle. That is why it is data.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Os, Result, vdu};
use syracuse_riscos::swi;

use super::colours::{self, action};
use super::fonts::{Gauge, Progress};
use super::layout::Layout;
use super::sprites::{self, Found, Look};
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::icon::flag;
use crate::wimp::state::{Caret, caret_flag};

/// A character of the system font, as the desktop has it in every mode.
pub const CHARACTER: Point = point(16, 32);

const PLOT: u8 = 25;
const MOVE: u8 = 4;
const FILL_RECTANGLE: u8 = 101;
const IN_OS_UNITS: u32 = 1 << 4;

/// How an icon's text is shown.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Label {
    pub layout: Layout,
    /// How far it has been moved left for the caret.
    pub scroll: i32,
    pub background: u8,
    pub foreground: u8,
    pub has_backing: bool,
}

/// Coordinates are the screen's, and colours the Wimp's.
#[derive(Clone, Serialize, Deserialize)]
pub enum Stroke {
    /// Sets the graphics window.
    Clip(Rect),
    Fill(Rect, u8),
    /// Fills with no stipple, as the background of an outline font must be.
    Solid(Rect, u8),
    /// Fills with a GCOL action.
    Blend(Rect, u8, u8),
    /// Exchanges white and a colour. Doing it again undoes it.
    Invert(Rect, u8),
    /// In the system font, from its top left corner.
    Text(Point, String, u8),
    /// An icon's text, in the system font.
    Label(Label, String),
    FontLabel(Label, Gauge),
    /// Text in an outline font, from the start of its baseline, with a background and a foreground.
    FontText(Point, u32, String, [u8; 2]),
    /// Draws or removes a caret, from its foot, with Wimp_SetCaretPosition's flags.
    Caret(Point, u32),
    /// From its bottom left corner.
    Sprite(Point, Found, Look),
    /// Moves the pixels of an area by an amount.
    Copy(Rect, Point),
    /// Leaves the graphics foreground and background for a task's own drawing.
    Colours(u8, u8),
    /// Lines stipples up with a point, such as a work area's origin.
    PatternOrigin(Point),
}

impl Stroke {
    /// What draws or removes the caret, in a work area whose origin is there.
    pub fn caret(caret: &Caret, origin: Point) -> Option<Self> {
        (caret.flags & caret_flag::INVISIBLE == 0).then(|| Self::Caret(caret.at.plus(origin), caret.flags))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Painting(VecDeque<Stroke>);

/// Schedules the drawing of a scene.
pub fn paint(os: &mut Os, scene: Vec<Stroke>) {
    if !scene.is_empty() {
        os.then(Painting(scene.into()));
    }
}

/// Draws a scene at once. It must have no outline fonts.
pub fn paint_now(os: &mut Os, scene: Vec<Stroke>) {
    let mut painting = Painting(scene.into());
    while painting.draw_some(os) {}
}

impl Painting {
    /// Draws until it has to wait for SWIs, and says whether it does.
    fn draw_some(&mut self, os: &mut Os) -> bool {
        while let Some(stroke) = self.0.pop_front() {
            match stroke {
                Stroke::Label(label, text) => {
                    let size = point(text.chars().count() as i32 * CHARACTER.x, CHARACTER.y);
                    let pixel = super::pixel_size(os);
                    let corner = |area: Rect| point(area.x0, area.y1).on_grid(pixel);
                    self.lay_out(os, label, size, |area| Stroke::Text(corner(area), text, label.foreground));
                }
                Stroke::FontLabel(label, mut gauge) => match gauge.advance(os) {
                    Progress::Waiting => {
                        self.0.push_front(Stroke::FontLabel(label, gauge));
                        return true;
                    }
                    Progress::Done => self.lay_out_in_font(os, label, gauge),
                    Progress::Failed => {}
                },
                _ => {
                    let must_wait = matches!(stroke, Stroke::FontText(..) | Stroke::Caret(..));
                    // A bad sprite or font spoils only its own icon.
                    draw(os, stroke).ok();
                    if must_wait {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Puts next the strokes of a label whose size is known. `text` makes the main one, for the text's box.
    fn lay_out(&mut self, os: &mut Os, label: Label, size: Point, text: impl FnOnce(Rect) -> Stroke) {
        let (layout, pixel, window) = (label.layout, super::pixel_size(os), graphics_window(os));
        let text_box = layout.text_box(size).moved(point(-label.scroll, 0));
        let fill = if layout.flags & flag::OUTLINE_FONT != 0 { Stroke::Solid } else { Stroke::Fill };
        let backing = fill(layout.backing(text_box, pixel), label.background);
        let mut strokes: Vec<Stroke> = label.has_backing.then_some(backing).into_iter().collect();
        strokes.push(text(text_box));
        if layout.must_clip(size.x) {
            let Some(shown) = window.overlap(layout.bounds) else { return };
            strokes.insert(0, Stroke::Clip(shown));
            strokes.push(Stroke::Clip(window));
        }
        strokes.into_iter().rev().for_each(|stroke| self.0.push_front(stroke));
    }

    fn lay_out_in_font(&mut self, os: &mut Os, label: Label, gauge: Gauge) {
        let size = point(gauge.widths.last().copied().unwrap_or(0), gauge.top - gauge.bottom);
        let colours = [label.background, label.foreground];
        let text =
            |area: Rect| Stroke::FontText(point(area.x0, area.y0 - gauge.bottom), gauge.font, gauge.text, colours);
        self.lay_out(os, label, size, text);
    }
}

impl Continuation for Painting {
    const NAME: &str = "Wimp painting";

    fn resume(mut self, os: &mut Os) -> Result {
        if self.draw_some(os) {
            os.then(self);
        }
        Ok(())
    }
}

fn graphics_window(os: &mut Os) -> Rect {
    let (window, mode) = (vdu::Surface::of(os).window(), vdu::drawing_mode(os));
    let (x, y) = (|pixel: i32| pixel << mode.x_eig, |pixel: i32| pixel << mode.y_eig);
    rect(x(window.min.x), y(window.min.y), x(window.max.x + 1), y(window.max.y + 1))
}

fn coordinates(p: Point) -> [u8; 4] {
    let [x, y] = [p.x, p.y].map(|it| (it.clamp(-0x8000, 0x7FFF) as i16).to_le_bytes());
    [x[0], x[1], y[0], y[1]]
}

fn plot(os: &mut Os, code: u8, p: Point) -> Result {
    vdu::show_bytes(os, &[&[PLOT, code][..], &coordinates(p)].concat())
}

fn fill(os: &mut Os, area: Rect) -> Result {
    if area.is_empty() {
        return Ok(());
    }
    plot(os, MOVE, point(area.x0, area.y0))?;
    plot(os, FILL_RECTANGLE, point(area.x1 - 1, area.y1 - 1))
}

fn draw(os: &mut Os, stroke: Stroke) -> Result {
    match stroke {
        Stroke::Clip(area) => clip(os, area),
        Stroke::Fill(area, colour) => draw(os, Stroke::Blend(area, colour, action::OVERWRITE)),
        Stroke::Solid(area, colour) => {
            vdu::set_graphics_pixel(os, false, action::OVERWRITE, colours::pixel_of(os, colour).into());
            fill(os, area)
        }
        Stroke::Blend(area, colour, action) => {
            colours::set_graphics_colour(os, colour, action, false);
            fill(os, area)
        }
        Stroke::Invert(area, colour) => {
            vdu::set_graphics_pixel(os, false, action::EXCLUSIVE_OR, difference_from_white(os, colour).into());
            fill(os, area)
        }
        Stroke::Text(corner, text, colour) => write(os, corner, &text, colour),
        Stroke::Label(..) | Stroke::FontLabel(..) => Ok(()),
        Stroke::FontText(start, font, text, [background, foreground]) => {
            let (string, [x, y]) = (os.scratch_string(&text), start.on_grid(super::pixel_size(os)).words());
            colours::choose_font_colours(os, font, background, foreground);
            os.try_swi(swi::Font_Paint, &[0, string, IN_OS_UNITS, x, y]);
            Ok(())
        }
        Stroke::Caret(foot, flags) => invert_caret(os, foot, flags),
        Stroke::PatternOrigin(origin) => {
            vdu::show_bytes(os, &[&[23, 17, 6][..], &coordinates(origin), &[0; 3]].concat())
        }
        Stroke::Sprite(corner, sprite, look) => sprites::plot(os, corner, sprite, look),
        Stroke::Copy(area, by) => {
            let mode = vdu::drawing_mode(os);
            let pixel = |x: i32, y: i32| vdu::point(x >> mode.x_eig, y >> mode.y_eig);
            let source = vdu::Rectangle { min: pixel(area.x0, area.y0), max: pixel(area.x1 - 1, area.y1 - 1) };
            vdu::copy_block(os, source, pixel(area.x0 + by.x, area.y0 + by.y));
            Ok(())
        }
        Stroke::Colours(foreground, background) => {
            colours::set_graphics_colour(os, foreground, 0, false);
            colours::set_graphics_colour(os, background, 0, true);
            Ok(())
        }
    }
}

fn clip(os: &mut Os, area: Rect) -> Result {
    const SET_ORIGIN: [u8; 5] = [29, 0, 0, 0, 0];
    const GRAPHICS_WINDOW: u8 = 24;
    let area = area.overlap(super::bounds(os)).unwrap_or(rect(0, 0, 1, 1));
    let corners = [point(area.x0, area.y0), point(area.x1 - 1, area.y1 - 1)].map(coordinates);
    vdu::show_bytes(os, &[&SET_ORIGIN[..], &[GRAPHICS_WINDOW], corners.as_flattened()].concat())
}

/// VDU 5, with no new line at the edge of the graphics window.
pub const GRAPHICS_TEXT: [u8; 11] = [5, 23, 16, 0x40, 0xBF, 0, 0, 0, 0, 0, 0];

fn write(os: &mut Os, corner: Point, text: &str, colour: u8) -> Result {
    const DELETE: char = '\x7F';
    colours::set_graphics_colour(os, colour, action::OVERWRITE, false);
    vdu::show_bytes(os, &GRAPHICS_TEXT)?;
    let window = graphics_window(os);
    let hidden = ((window.x0 - corner.x) / CHARACTER.x).max(0);
    let room = (window.x1 - corner.x) / CHARACTER.x + 1;
    let shown = text.chars().take(room.max(0) as usize).skip(hidden as usize);
    let bytes: Vec<u8> = shown.map(|it| if it == DELETE || it < ' ' { b' ' } else { it as u8 }).collect();
    plot(os, MOVE, point(corner.x + hidden * CHARACTER.x, corner.y - 1))?;
    vdu::show_bytes(os, &bytes)
}

fn difference_from_white(os: &Os, colour: u8) -> u8 {
    colours::pixel_of(os, colour) ^ colours::pixel_of(os, colours::WHITE)
}

fn invert_caret(os: &mut Os, foot: Point, flags: u32) -> Result {
    const SERIF: i32 = 2;
    let colour = if flags & caret_flag::HAS_COLOUR != 0 { (flags >> 16) as u8 } else { colours::RED };
    let is_pixel = flags & caret_flag::HAS_COLOUR != 0 && flags & caret_flag::COLOUR_IS_PIXEL != 0;
    let (mask, height) =
        (if is_pixel { colour } else { difference_from_white(os, colour) }, flags & caret_flag::HEIGHT);
    if flags & caret_flag::PLAIN == 0 {
        let [x, y] = foot.words();
        os.try_swi(swi::Font_Caret, &[mask.into(), height, IN_OS_UNITS, x, y]);
        return Ok(());
    }
    // Where an end crosses the stem they cancel, which leaves a fork.
    let head = foot.y + height as i32 - 1;
    let end = |y: i32| rect(foot.x - SERIF, y, foot.x + SERIF + 1, y + 1);
    vdu::set_graphics_pixel(os, false, action::EXCLUSIVE_OR, mask.into());
    [rect(foot.x, foot.y, foot.x + 1, head + 1), end(foot.y), end(head)].into_iter().try_for_each(|part| fill(os, part))
}
