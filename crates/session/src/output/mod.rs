//! Where output goes: the files that a user names, and the host's end of the ports.

mod format;
mod ports;
mod rule;
mod user_files;

pub(crate) use ports::Ports;
pub use rule::Writer;
pub use user_files::UserFiles;
