//! Putting things on the screen: colours, sprites, icons and the caret. Nothing here knows which window is in front.

pub mod border;
pub mod colours;
pub mod contents;
pub mod fonts;
pub mod icon;
pub mod layout;
pub mod paint;
pub mod palette;
pub mod sprites;

use syracuse_kernel::{Calls, Command, Os, command, vdu};

use super::state::geometry::{Point, Rect, point, rect};

/// The size of a pixel of the screen.
pub fn pixel_size(os: &Os) -> Point {
    let mode = vdu::screen_mode(os);
    point(1 << mode.x_eig, 1 << mode.y_eig)
}

pub fn bounds(os: &Os) -> Rect {
    let mode = vdu::screen_mode(os);
    rect(0, 0, (mode.last_x + 1) << mode.x_eig, (mode.last_y + 1) << mode.y_eig)
}

const COMMANDS: &[Command] =
    &[command("WimpPalette", "<filename>", (1, 1), "Gives the desktop the colours in a palette file.", palette::load)];

pub fn register(calls: &mut Calls) {
    calls.commands(COMMANDS);
    calls.continuation::<paint::Painting>();
}
