//! What a session has to tell its user, short of an error.

/// Something that the user should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Info(String),
    Warning(String),
    /// Changes cannot be saved where they belong: offer [`Session::save_changes_in`](crate::Session::save_changes_in).
    Unsaved(String),
    /// The built-in system lacks something that the program needs: offer an Acorn ROM.
    Unsupported(String),
    /// The program has failed: offer the debugger.
    Crash(String),
    /// A program shows nothing but an icon on the icon bar: point it out. The place is the middle of the icon's top edge,
    /// in thousandths of the screen from its bottom left.
    OnIconBar {
        name: String,
        place: [u16; 2],
    },
}

impl Message {
    pub fn text(&self) -> &str {
        let (Self::Info(text)
        | Self::Warning(text)
        | Self::Unsaved(text)
        | Self::Unsupported(text)
        | Self::Crash(text)
        | Self::OnIconBar { name: text, .. }) = self;
        text
    }
}
