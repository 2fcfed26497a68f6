//! The values in a script, and the places in a task's memory where they go.

use std::ops::Range;

use super::Player;

/// Where Wimp_Poll puts what it has to say.
pub const EVENT: u32 = 0x9000;
/// For the calls that the rig makes by itself.
pub const SCRATCH: u32 = 0x9200;
pub const BUFFER: u32 = 0xA000;
pub const AREA: u32 = 0x1_0000;
/// Blocks and strings are placed in turn, so that an icon's text outlasts the line that made it.
pub const ARGUMENTS: Range<u32> = 0x1_8000..0x2_7000;
pub const SLOT_SIZE: u32 = 0x2_0000;

const ICON_DATA_LENGTH: usize = 12;

/// Splits at each `separator` that is outside quotes and brackets.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0, None);
    for (at, c) in text.char_indices() {
        match c {
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            // A command's brackets and quotes need not pair up.
            _ if text[start..].starts_with('*') && !text[at..].starts_with(separator) => {}
            '"' | '\'' => quote = Some(c),
            '[' | '<' => depth += 1,
            ']' | '>' => depth -= 1,
            _ if depth == 0 && at >= start && text[at..].starts_with(separator) => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The text inside a pair of quotes, in Latin-1.
pub fn unquoted(word: &str) -> Vec<u8> {
    let text = word[1..word.len() - 1].replace("\\q", "\"").replace("\\r", "\r").replace("\\n", "\n");
    text.chars().map(|c| c as u8).collect()
}

impl Player {
    /// The bytes of a string or a block.
    pub(super) fn block(&mut self, word: &str) -> Option<Vec<u8>> {
        let inside = word.get(1..word.len() - 1)?;
        let mut bytes = match word.as_bytes()[0] {
            b'"' => return Some([unquoted(word), vec![0]].concat()),
            b'[' => return Some(split(inside, ",").into_iter().flat_map(|item| self.item(item)).collect()),
            b'<' => return Some(split(inside, ",").into_iter().map(|item| self.value(item) as u8).collect()),
            b'\'' => unquoted(word),
            _ => return None,
        };
        bytes.resize(ICON_DATA_LENGTH.max(bytes.len().next_multiple_of(4)), 0);
        Some(bytes)
    }

    /// One item of a block of words.
    fn item(&mut self, word: &str) -> Vec<u8> {
        if let [item, count] = split(word, "*")[..] {
            return self.item(item).repeat(self.value(count) as usize);
        } else if !word.starts_with(['<', '\'']) {
            return self.value(word).to_le_bytes().into();
        }
        let mut bytes = self.block(word).unwrap();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    }

    pub(super) fn place(&mut self, bytes: &[u8]) -> u32 {
        let length = (bytes.len() as u32).next_multiple_of(4);
        let next = &mut self.tasks[self.chosen].next_argument;
        let address = if ARGUMENTS.contains(&(*next + length)) { ARGUMENTS.start.max(*next) } else { ARGUMENTS.start };
        *next = address + length;
        self.system.write(address, bytes);
        address
    }

    pub(super) fn value(&mut self, word: &str) -> u32 {
        if let Some(bytes) = self.block(word) {
            self.place(&bytes)
        } else if let Some(address) = word.strip_prefix('@') {
            let address = self.value(address);
            self.system.word(address)
        } else if let Some(at) = word.rfind(['+', '-']).filter(|&at| at > 0) {
            let (left, right) = (self.value(&word[..at]), self.value(&word[at + 1..]));
            if word[at..].starts_with('+') { left.wrapping_add(right) } else { left.wrapping_sub(right) }
        } else if let Some(hex) = word.strip_prefix('&') {
            u32::from_str_radix(hex, 16).unwrap_or_else(|_| panic!("{word} is not a number"))
        } else if let Some(register) = word.strip_prefix('r').and_then(|digit| digit.parse::<usize>().ok()) {
            self.last.r[register]
        } else {
            // A name is missing if the call that should have set it failed, which is reported where it did.
            let number = word.parse::<i32>().ok().map(|number| number as u32);
            number.or(self.names.get(word)).unwrap_or_else(|| {
                self.log.push(format!("nothing is called {word}"));
                0
            })
        }
    }

    pub(super) fn values(&mut self, text: &str, separator: &str) -> Vec<u32> {
        split(text, separator).into_iter().map(|word| self.value(word)).collect()
    }
}
