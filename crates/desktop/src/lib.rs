//! The desktop: the window manager, the modules round it, and the tasks that it starts with.

pub mod apps;
pub mod art;
mod drag_a_sprite;
mod filters;
mod hourglass;
pub mod wimp;

pub use self::drag_a_sprite::DragASprite;
pub use self::filters::FilterManager;
pub use self::hourglass::Hourglass;
