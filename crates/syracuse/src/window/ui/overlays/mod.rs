//! What floats in front of the picture.

pub mod banners;
pub mod callout;
pub mod invitation;
pub mod toasts;
