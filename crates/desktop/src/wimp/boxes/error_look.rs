//! Where the error box and its buttons are, which is where RISC OS has them, and how they look.

use syracuse_kernel::Os;

use super::frame;
use crate::wimp::screen::colours::{BLACK, CREAM, GREY, LIGHT_GREY, PALE_GREY, WHITE};
use crate::wimp::screen::icon::{bevel, wrapped};
use crate::wimp::screen::paint::{CHARACTER, Stroke};
use crate::wimp::screen::sprites::{self, Look};
use crate::wimp::screen::{self};
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::window::WIMP_POOL;

const SIZE: Point = point(736, 432);
const BEVEL: Point = point(4, 4);
const LINE_SPACING: i32 = 40;

// From the bottom left corner of the inside.
const SIGN: Rect = rect(8, 96, 112, 412);
const PANEL: Rect = rect(116, 96, 720, 412);
const LEFT_BUTTON: Rect = rect(163, 20, 317, 76);
const MIDDLE_BUTTON: Rect = rect(290, 20, 444, 76);
const RIGHT_BUTTON: Rect = rect(416, 20, 570, 76);

/// As Wimp_ReportError returns it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Ok = 1,
    Cancel = 2,
}

pub fn inside(os: &Os) -> Rect {
    let (screen, pixel) = (screen::bounds(os), screen::pixel_size(os));
    let corner = point((screen.x1 - SIZE.x) / 2, (screen.y1 - SIZE.y) / 2).minus(pixel).on_grid(pixel);
    rect(0, 0, SIZE.x, SIZE.y).moved(corner)
}

fn placed(os: &Os, part: Rect) -> Rect {
    let inside = inside(os);
    part.moved(point(inside.x0, inside.y0)).on_grid(screen::pixel_size(os))
}

/// Each of one or two buttons, with its box.
pub fn places(os: &Os, buttons: &[Button]) -> Vec<(Button, Rect)> {
    let places: &[Rect] = if buttons.len() == 1 { &[MIDDLE_BUTTON] } else { &[LEFT_BUTTON, RIGHT_BUTTON] };
    buttons.iter().zip(places).map(|(&button, &place)| (button, placed(os, place))).collect()
}

/// Centres text in an area, with its lines closer if there are many.
fn write(scene: &mut Vec<Stroke>, area: Rect, text: &str) {
    let mut lines = wrapped(text, (area.width() / CHARACTER.x) as usize);
    lines.truncate((area.height() / CHARACTER.y) as usize);
    let count = lines.len() as i32;
    let spacing = if count * LINE_SPACING <= area.height() { LINE_SPACING } else { CHARACTER.y };
    let top = (area.y0 + area.y1 + (count - 1) * spacing + CHARACTER.y) / 2;
    for (index, line) in (0..).zip(lines) {
        let x = (area.x0 + area.x1 - line.chars().count() as i32 * CHARACTER.x) / 2;
        scene.push(Stroke::Text(point(x, top - index * spacing), line, BLACK));
    }
}

pub fn draw(os: &mut Os, title: &str, message: &str, buttons: &[Button], default: Button) -> Vec<Stroke> {
    let mut scene = frame::draw(os, inside(os), title, PALE_GREY);
    if let Some(sprite) = sprites::find(os, WIMP_POOL, "error", None) {
        let Rect { x0, y0, x1, y1 } = placed(os, SIGN);
        let corner = point((x0 + x1 - sprite.size.x) / 2, (y0 + y1 - sprite.size.y) / 2);
        scene.push(Stroke::Sprite(corner, sprite, Look::default()));
    }

    let (panel, pixel) = (placed(os, PANEL), screen::pixel_size(os));
    scene.push(Stroke::Fill(panel, WHITE));
    bevel(&mut scene, panel, pixel, [GREY, LIGHT_GREY]);
    write(&mut scene, panel.grown(-2 * BEVEL.x, -2 * BEVEL.y), message);

    for (button, place) in places(os, buttons) {
        scene.push(Stroke::Fill(place, if button == default { CREAM } else { PALE_GREY }));
        bevel(&mut scene, place, BEVEL, [WHITE, GREY]);
        bevel(&mut scene, place.grown(pixel.x, pixel.y), pixel, [BLACK; 2]);
        write(&mut scene, place, if button == Button::Ok { "OK" } else { "Cancel" });
    }
    scene
}
