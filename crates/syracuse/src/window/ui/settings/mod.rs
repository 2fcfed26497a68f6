//! The settings window. Changes take effect at once, bar those to the machine itself, which wait in a [`Draft`].
//!
//! A new page is a file in `pages/`, named in [`pages::ALL`].

mod draft;
mod page;
pub mod pages;
mod window;

pub use self::draft::MachineDraft;
pub use self::page::{PageData, SettingsPage, SettingsRequest};
pub use self::window::SettingsWindow;
