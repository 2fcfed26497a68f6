//! The sprite pools, and the use of their sprites in icons and as the pointer.

mod calls;
mod plotting;
mod pointer;
mod pool;

pub use self::calls::{base_of_sprites, icon_sprites, read_pixel_translation, tool_sprites, wimp_sprite_op};
pub use self::plotting::{Look, plot};
pub use self::pointer::{set_pointer, set_pointer_shape, show_usual_pointer};
pub use self::pool::{Found, at, find, find_tool, read_file, suffix};
