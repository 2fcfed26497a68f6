//! What several views share.

pub mod purpose;
pub mod theme;
pub mod widgets;
pub mod words;
