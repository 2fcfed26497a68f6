//! Turns tokens into text: `LIST`.

use super::line_number::{REFERENCE_LENGTH, reference_at};
use super::{Fault, Program, keyword_at, token};

/// Tokens as text, as `LISTO 0` shows them.
pub fn expand(tokens: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    let mut rest = tokens;
    let (mut quoted, mut remark) = (false, false);
    while let Some(&byte) = rest.first() {
        quoted ^= byte == b'"';
        let plain = quoted || remark;
        if let Some(number) = reference_at(rest).filter(|_| !plain) {
            text.extend(number.to_string().bytes());
            rest = &rest[REFERENCE_LENGTH..];
        } else if let Some(keyword) = keyword_at(rest).filter(|_| !plain) {
            text.extend(keyword.name.bytes());
            remark = byte == token::REM;
            rest = &rest[keyword.bytes.len()..];
        } else {
            text.push(byte);
            rest = &rest[1..];
        }
    }
    text
}

impl Program {
    /// `LIST`: the rows of text, and the fault that cut them short. `option` is what `LISTO` set.
    pub fn list(&self, from: u16, to: u16, _pattern: Option<&[u8]>, _option: u8) -> (Vec<Vec<u8>>, Option<Fault>) {
        let lines = self.lines[self.place_of(from)..].iter().take_while(|line| line.number <= to);
        (lines.map(|line| [format!("{:5}", line.number).into_bytes(), expand(&line.tokens)].concat()).collect(), None)
    }
}
