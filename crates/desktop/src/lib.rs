//! The desktop: the window manager, the modules round it, and the tasks that it starts with.

pub mod apps;
pub mod art;
mod drag_a_sprite;
mod filters;
mod hosting;
mod hourglass;
mod numbers;
pub mod task_window;
pub mod wimp;

pub use self::drag_a_sprite::DragASprite;
pub use self::filters::FilterManager;
pub use self::hourglass::Hourglass;
