//! `CRUNCH`.

use super::Program;

const EMPTY_LINES: u32 = 1 << 4;

impl Program {
    /// Takes out what the bits of `flags` name.
    pub fn crunch(&mut self, flags: u32) {
        self.lines.retain(|line| flags & EMPTY_LINES == 0 || !line.tokens.is_empty());
    }
}
