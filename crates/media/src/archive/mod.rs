//! Archives, read as lists of members that stay packed until they are wanted.

pub(crate) mod acorn;
pub(crate) mod host;
pub(crate) mod lzw;
mod member;
pub(crate) mod options;
pub(crate) mod stream;
mod to_tree;
mod usage;

pub(crate) use member::{ArchiveBytes, Member, Packed};
pub(crate) use to_tree::into_tree;
pub(crate) use usage::Usage;
