//! The VDU drivers: screen modes, text, graphics, sprites, the palette and the pointer.
//!
//! They draw in guest memory and program the emulated VIDC and MEMC, so programs may go round them at will.

mod calls;
mod canvas;
mod commands;
mod control;
mod direct;
mod font_codes;
mod geometry;
mod miscellaneous;
mod plot;
mod sprite;
mod stream;
mod surface;
mod video;

use self::calls::Drivers;
pub use self::canvas::colour::{gcol_to_pixel, pixel_to_gcol};
use self::canvas::state::Vdu;
pub use self::control::colours::{
    drawing_mode, numbered_mode, palette_entries, screen_mode, set_graphics_pixel, set_palette_colour, set_text_pixel,
};
pub use self::direct::{
    copy_block, define_pointer, glyph, is_drawing_on_screen, is_text_at_graphics_cursor, is_within_a_code,
    pointer_colour, pointer_selection, put_sprite, screen_mode_number, select_pointer, set_pointer_colour, show_bytes,
    sprite_op,
};
use self::font_codes::Diversion;
pub(crate) use self::font_codes::write_char;
pub use self::font_codes::{DivertedByte, divert_text};
pub use self::geometry::font::{Glyph, system_glyph};
pub use self::geometry::points::{Point, Rectangle, point};
pub use self::sprite::area::{Sprite, SpriteArea, name as sprite_name, name_text as sprite_name_text};
pub use self::sprite::edit::sprites_in;
pub use self::sprite::operations::sprite_colours;
pub use self::surface::{Surface, set_graphics_pattern, set_sprite_colours};
pub use self::video::mode::Mode;
pub use self::video::palette::{default_entries, pixel_colour};
use crate::Registry;

pub(crate) fn add_to(registry: Registry) -> Registry {
    registry.with_unlisted::<Vdu>().with_unlisted::<Drivers>().with_unlisted::<Diversion>()
}
