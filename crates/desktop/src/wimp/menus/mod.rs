//! Menus and the dialogue boxes that hang from them.

mod layout;
pub mod tracking;
pub mod tree;
