//! The files that panels load.

/// A kind of file that a panel loads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebuggerFile {
    Symbols,
    Records,
}

impl DebuggerFile {
    pub(super) fn command(self, path: &str) -> String {
        match self {
            Self::Symbols => format!("symbols \"{path}\""),
            Self::Records => format!("records \"{path}\""),
        }
    }
}
