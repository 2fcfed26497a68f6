//! What the user is shown of a program, when there is a choice.

/// A program that could be started.
#[derive(Clone, Debug)]
pub struct Program {
    /// For [`Start::Program`](crate::Start::Program).
    pub path: String,
    pub name: String,
    pub icon: Option<Picture>,
    pub is_installer: bool,
}

/// An icon or a thumbnail, with square pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}
