//! The drivers as a module that draws a whole scene needs them: at once, past every vector and redirection.

use super::canvas::screen::Screen;
use super::canvas::state::Vdu;
use super::canvas::switches::Shape;
use super::control::{colours, pointer};
use super::geometry::font::Glyph;
use super::geometry::points::{Point, Rectangle};
use super::sprite::area::Sprite;
use super::sprite::draw::{self, Paint, Scale};
use super::sprite::operations;
use super::stream;
use super::video::palette::POINTER_COLOUR;
use crate::{Module, Os, Registers, Result, registers};

/// Obeys VDU codes. A change of mode, which asks the modules first, is only scheduled.
pub fn show_bytes(os: &mut Os, bytes: &[u8]) -> Result {
    let unfinished = std::mem::take(&mut Vdu::of_mut(os).context.queue);
    let outcome = bytes.iter().try_for_each(|&byte| stream::show_byte(os, byte));
    Vdu::of_mut(os).context.queue = unfinished;
    outcome
}

/// OS_SpriteOp, with R0 upwards. Gives the registers that it returns.
pub fn sprite_op(os: &mut Os, r: &[u32]) -> Result<Registers> {
    let callers = std::mem::replace(&mut os.frame.r, registers(r));
    let outcome = operations::os_sprite_op(os);
    let results = std::mem::replace(&mut os.frame.r, callers);
    outcome.map(|()| results)
}

/// Plots a sprite through its mask, with its bottom left corner at a pixel. `factors` are as OS_SpriteOp 52 takes them,
/// and `table` gives the screen's pixel for each of the sprite's.
pub fn put_sprite(os: &mut Os, sprite: &Sprite, at: Point, factors: [u32; 4], mut table: Vec<u8>) -> Result {
    Screen::of(os).hide_cursor();
    table.resize(256, 0);
    let scale = Scale::new(factors)?.in_halves(sprite.mode, Vdu::of(os).context.mode);
    draw::put_scaled(os, sprite, at, scale, Paint::Image { action: draw::USE_MASK, table: Some(table) })
}

/// Copies an area of pixels so that its bottom left corner is at `to`.
pub fn copy_block(os: &mut Os, source: Rectangle, to: Point) {
    let mut screen = Screen::of(os);
    screen.hide_cursor();
    screen.copy_block(source, to, false);
}

/// A character's present shape.
pub fn glyph(os: &Os, character: u8) -> Glyph {
    Vdu::of(os).glyph(character)
}

pub fn screen_mode_number(os: &Os) -> u32 {
    Vdu::of(os).display.number
}

pub fn is_drawing_on_screen(os: &Os) -> bool {
    Vdu::of(os).output.is_screen()
}

/// Whether the next byte is a control code's parameter.
pub fn is_within_a_code(os: &Os) -> bool {
    !Vdu::of(os).context.queue.is_empty()
}

/// Whether VDU 5 is in force.
pub fn is_text_at_graphics_cursor(os: &Os) -> bool {
    Vdu::of(os).context.is_graphics_text
}

/// OS_Byte 106. Gives the old selection.
pub fn select_pointer(os: &mut Os, selection: u8) -> u8 {
    pointer::select(os, selection)
}

/// The pointer's shape, as OS_Byte 106 last chose it.
pub fn pointer_selection(os: &Os) -> u8 {
    Vdu::of(os).pointer.selection
}

/// OS_Word 21,0, with two bits for each pixel of a line and the leftmost lowest.
pub fn define_pointer(os: &mut Os, number: u8, lines: Vec<u64>, active: Point) {
    pointer::define(os, number, Shape { lines, active });
}

/// One of the pointer's three colours, as &BBGGRR.
pub fn pointer_colour(os: &Os, logical: u8) -> u32 {
    let vdu = Vdu::of(os);
    vdu.palette.read(&vdu.display.mode, logical.into(), POINTER_COLOUR)[0] >> 8
}

pub fn set_pointer_colour(os: &mut Os, logical: u8, colour: u32) {
    let [red, green, blue, _] = colour.to_le_bytes();
    colours::set(os, [logical, POINTER_COLOUR, red, green, blue]);
}
