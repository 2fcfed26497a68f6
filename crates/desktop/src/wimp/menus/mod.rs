//! Menus and the dialogue boxes that hang from them.

mod block;
pub mod calls;
mod caret;
mod layout;
pub mod tracking;
pub mod tree;
