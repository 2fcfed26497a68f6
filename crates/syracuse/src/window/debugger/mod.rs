//! The debugger's dockable panels.
//!
//! A panel is lent the machine and the debugger only to read. It changes them by asking for commands, so all that the
//! mouse does, a script can do.

mod changes;
mod code;
mod console;
mod data;
mod desk;
mod file;
mod history;
mod panels;
mod state;
mod tab;
#[cfg(test)]
mod tests;
mod toolbar;
mod widgets;

pub use self::file::DebuggerFile;
pub use self::panels::{DebuggerRequest, Panels};
