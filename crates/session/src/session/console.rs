//! The started program's output, and its end.

use super::Session;

#[derive(Default)]
pub(super) struct Console {
    text: String,
    return_code: Option<i32>,
}

impl Console {
    pub(super) fn hear_output(&mut self, bytes: &[u8]) {
        self.text.extend(bytes.iter().copied().map(char::from));
    }

    pub(super) fn hear_wish(&mut self, _enough: u32, _patience: Option<u32>) {}

    pub(super) fn hear_exit(&mut self, code: i32) {
        self.return_code = Some(code);
    }
}

impl Session {
    /// What the started program has printed since the last call, if [`Options::hears_output`](crate::Options) is set.
    pub fn take_program_output(&mut self) -> String {
        std::mem::take(&mut self.console.text)
    }

    /// Set once the started program has ended.
    pub fn return_code(&self) -> Option<i32> {
        self.console.return_code
    }
}
