//! The keyboard, the mouse, Escape and the system's buffers.

mod buffers;
mod characters;
mod keyboard;
mod keymap;
mod mouse;

pub use self::buffers::{ByteResults, KEYBOARD, flush_all};
pub use self::characters::{Input, character_of, next_from_keyboard, next_of_expansion, set_escape};
pub use self::keyboard::{is_down, scan};
pub use self::mouse::{GraphicsOrigin, mouse_position, mouse_word, reset_mouse_bounds};
