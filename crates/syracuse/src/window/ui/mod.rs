//! What the window shows, drawn with egui.
//!
//! A view is a function, or a small struct with a `show` method. It is given the data that it shows, and returns what the
//! user asked for, which the app then carries out. A setting that a view edits is lent to it as `&mut`. No view knows the
//! app or holds a machine, so each can be tested alone.

pub mod common;
pub mod dialogs;
pub mod library;
pub mod menus;
pub mod overlays;
pub mod screen;
pub mod settings;
pub mod status_bar;
#[cfg(test)]
mod tests;
