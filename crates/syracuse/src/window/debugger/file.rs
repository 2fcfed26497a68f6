//! The files that panels load and save.

use syracuse_debug::MemoryPicture;

/// A kind of file that a panel asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebuggerFile {
    Symbols,
    Records,
    /// A PNG, to be written.
    Picture(MemoryPicture),
}

impl DebuggerFile {
    pub(super) fn command(self, path: &str) -> String {
        match self {
            Self::Symbols => format!("symbols \"{path}\""),
            Self::Records => format!("records \"{path}\""),
            Self::Picture(MemoryPicture { start, width, height, depth }) => {
                format!("save-picture &{start:X} {width} {height} {depth} \"{path}\"")
            }
        }
    }
}
