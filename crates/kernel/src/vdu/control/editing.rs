//! Cursor editing: the cursor keys move a second cursor, from which Copy reads the screen.

use crate::input::{self, EditKey};
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::canvas::text::Move;
use crate::vdu::geometry::points::point;
use crate::{Module, Os, sound};

pub fn key_pressed(os: &mut Os, key: EditKey) {
    let context = &Vdu::of(os).context;
    if context.is_graphics_text || context.is_disabled {
        return;
    }
    Screen::of(os).hide_cursor();
    let by = match key {
        EditKey::Copy => return copy(os),
        EditKey::Left => point(-1, 0),
        EditKey::Right => point(1, 0),
        EditKey::Down => point(0, 1),
        EditKey::Up => point(0, -1),
    };
    // Off the right edge is the next row down, and off the left the row above.
    Vdu::of_mut(os).context.move_input_cursor(by, point(0, by.x));
}

fn copy(os: &mut Os) {
    if Vdu::of(os).context.input_cursor.is_none() {
        return sound::bell(os);
    }
    match Screen::of(os).read_character() {
        0 => sound::bell(os),
        character => {
            let context = &mut Vdu::of_mut(os).context;
            context.move_input_cursor(context.direction(Move::Forward), context.direction(Move::NextLine));
            input::type_ahead(os, character);
        }
    }
}
