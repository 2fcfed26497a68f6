//! The menu bar, and a file for each menu.

mod bar;
pub mod debug;
pub mod discs;
pub mod file;
pub mod help;
pub mod input;
pub mod machine;
mod menu;
mod request;
pub mod states;
pub mod view;

pub use self::bar::{MenuBar, MenuFocus, MenuName};
pub use self::menu::{ActionStates, Menu};
pub use self::request::MenuRequest;
