//! Icons as programs and the keyboard change them, and templates.

pub mod calls;
pub mod caret;
pub mod keys;
pub mod templates;
