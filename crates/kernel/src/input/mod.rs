//! The keyboard, the mouse, Escape and the system's buffers.

mod buffers;
mod characters;
mod key_handler;
mod keyboard;
mod keymap;
mod mouse;
mod typing;
mod wheel;

pub(crate) use self::buffers::{ByteResults, KEYBOARD, SERIAL_INPUT, flush_all};
pub(crate) use self::characters::{
    EditKey, character_of, has_keys_waiting, insert_checking_escape, is_serial_input_raw, next_from_keyboard,
    next_of_expansion, type_ahead,
};
pub use self::characters::{Input, is_escape, set_escape};
pub(crate) use self::key_handler::install_key_handler;
pub use self::keyboard::{UserActed, is_down, scan};
pub(crate) use self::mouse::{GraphicsOrigin, mouse_word, reset_mouse_bounds};
pub use self::mouse::{bound_mouse, mouse_buttons, mouse_position, move_mouse};
pub(crate) use self::typing::configured_status;
pub use self::wheel::take_wheel_turns;

/// A question for the console, from the parts before it: whether a file stands in for the screen.
pub struct IsOutputRedirected(pub bool);
