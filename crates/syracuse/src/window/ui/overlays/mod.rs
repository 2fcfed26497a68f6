//! What floats in front of the picture.

pub mod banners;
pub mod invitation;
pub mod toasts;
