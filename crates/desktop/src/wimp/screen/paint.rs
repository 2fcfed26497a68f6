//! A list of things to draw, and the drawing of it.
//!
//! Outline fonts are another module's, so a scene may have to wait for SWIs in the middle. That is why it is data.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Os, Result, vdu};
use syracuse_riscos::swi;

use super::colours;
use super::sprites::{self, Found, Look};
use crate::wimp::state::geometry::{Point, Rect, point, rect};

/// A character of the system font, as the desktop has it in every mode.
pub const CHARACTER: Point = point(16, 32);

const PLOT: u8 = 25;
const MOVE: u8 = 4;
const FILL_RECTANGLE: u8 = 101;
const EXCLUSIVE_OR: u8 = 3;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Alignment {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FontText {
    pub font: u32,
    pub text: String,
    /// The background and the foreground.
    pub colours: [u8; 2],
    pub area: Rect,
    pub alignment: Alignment,
}

/// Coordinates are the screen's, and colours the Wimp's.
#[derive(Clone, Serialize, Deserialize)]
pub enum Stroke {
    /// Sets the graphics window.
    Clip(Rect),
    Fill(Rect, u8),
    /// Exchanges white and a colour. Doing it again undoes it.
    Invert(Rect, u8),
    /// In the system font, from its top left corner.
    Text(Point, String, u8),
    FontText(FontText),
    /// The same, when the font manager has just measured it.
    MeasuredText(FontText),
    /// From its bottom left corner.
    Sprite(Point, Found, Look),
    /// Moves the pixels of an area by an amount.
    Copy(Rect, Point),
    /// Leaves the graphics foreground and background for a task's own drawing.
    Colours(u8, u8),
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
    scene.into_iter().for_each(|stroke| drop(draw(os, stroke)));
}

impl Continuation for Painting {
    const NAME: &str = "Wimp painting";

    fn resume(mut self, os: &mut Os) -> Result {
        while let Some(stroke) = self.0.pop_front() {
            let must_wait = matches!(stroke, Stroke::FontText(_) | Stroke::MeasuredText(_));
            if let Stroke::FontText(text) = &stroke {
                self.0.push_front(Stroke::MeasuredText(text.clone()));
            }
            // A bad sprite or font spoils only its own icon.
            draw(os, stroke).ok();
            if must_wait {
                os.then(self);
                break;
            }
        }
        Ok(())
    }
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
        Stroke::Fill(area, colour) => {
            colours::set_graphics_colour(os, colour, 0, false);
            fill(os, area)
        }
        Stroke::Invert(area, colour) => {
            let difference = colours::pixel_of(os, colour) ^ colours::pixel_of(os, colours::WHITE);
            vdu::set_graphics_pixel(os, false, EXCLUSIVE_OR, difference.into());
            fill(os, area)
        }
        Stroke::Text(corner, text, colour) => write(os, corner, &text, colour),
        Stroke::FontText(text) => {
            let string = os.scratch_string(&text.text);
            colours::choose_font_colours(os, text.font, text.colours[0], text.colours[1]);
            os.try_swi(swi::Font_StringBBox, &[0, string]);
            Ok(())
        }
        Stroke::MeasuredText(text) => {
            write_measured(os, &text);
            Ok(())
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
    let pixel = colours::pixel_of(os, colour);
    vdu::set_graphics_pixel(os, false, 0, pixel.into());
    vdu::show_bytes(os, &GRAPHICS_TEXT)?;
    let (window, mode) = (vdu::Surface::of(os).window(), vdu::drawing_mode(os));
    let hidden = (((window.min.x << mode.x_eig) - corner.x) / CHARACTER.x).max(0);
    let room = (((window.max.x + 1) << mode.x_eig) - corner.x) / CHARACTER.x + 1;
    let shown = text.chars().take(room.max(0) as usize).skip(hidden as usize);
    let bytes: Vec<u8> = shown.map(|it| if it == DELETE || it < ' ' { b' ' } else { it as u8 }).collect();
    plot(os, MOVE, point(corner.x + hidden * CHARACTER.x, corner.y - 1))?;
    vdu::show_bytes(os, &bytes)
}

fn write_measured(os: &mut Os, text: &FontText) {
    const MILLIPOINTS_IN_A_UNIT: i32 = 400;
    const IN_OS_UNITS: u32 = 1 << 4;
    if os.returned().error.is_some() {
        return;
    }
    let [left, bottom, right, top] = [1, 2, 3, 4].map(|n| os.returned().r[n].cast_signed() / MILLIPOINTS_IN_A_UNIT);
    let area = text.area;
    let x = match text.alignment {
        Alignment::Left => area.x0,
        Alignment::Centre => (area.x0 + area.x1 - left - right) / 2,
        Alignment::Right => area.x1 - right,
    };
    let y = (area.y0 + area.y1 - bottom - top) / 2;
    let string = os.scratch_string(&text.text);
    os.try_swi(swi::Font_Paint, &[0, string, IN_OS_UNITS, x.cast_unsigned(), y.cast_unsigned()]);
}
