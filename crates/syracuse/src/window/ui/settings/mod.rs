//! The settings window. Changes take effect at once, bar those to the machine itself, which wait in a [`Draft`].
//!
//! A new page is a file in `pages/`, named in [`pages::ALL`].

mod draft;
mod page;
pub mod pages;
mod window;

pub use self::draft::Draft;
pub use self::page::{Page, PageData, SettingsRequest};
pub use self::window::SettingsWindow;
