//! Following a program that is being worked on: which of its files have changed, whether the build has finished, and
//! which files beside it describe it.

mod beside;
mod followed;
mod settling;

pub(crate) use self::beside::{Companions, ProgramFile};
pub(crate) use self::followed::{Change, Followed, Role};
pub(crate) use self::settling::Settling;
