//! The desktop: the window manager, the modules round it, and the tasks that it starts with.

pub mod apps;
pub mod art;
pub mod wimp;
