//! The debugger's dockable panels.
//!
//! A panel reads the machine directly, but changes it only by commands: all that the mouse does, a script can do.

mod code;
mod console;
mod data;
mod desk;
mod file;
mod history;
mod panels;
mod tab;
#[cfg(test)]
mod tests;
mod toolbar;
mod workbench;

pub use self::file::DebuggerFile;
pub use self::panels::Panels;
pub use self::workbench::Workbench;
