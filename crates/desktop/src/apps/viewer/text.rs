//! Text, cut into the rows that a window of some width shows.

use serde::{Deserialize, Serialize};

const TAB_WIDTH: usize = 8;
/// A control code is shown as `[07]`.
const CODE_WIDTH: usize = 4;
const DELETE: u8 = 127;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Text {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// Where each row starts. The last is the one that the end of the text is in, and may be empty.
    starts: Vec<u32>,
    columns: usize,
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn width_of(byte: u8, column: usize) -> usize {
    match byte {
        b'\t' => TAB_WIDTH - column % TAB_WIDTH,
        _ if byte.is_ascii_control() => CODE_WIDTH,
        _ => 1,
    }
}

/// How many bytes the first row takes, with its line end, unless it is the only row.
fn row_length(bytes: &[u8], columns: usize) -> Option<usize> {
    let (mut column, mut after_last_space) = (0, None);
    for (index, &byte) in bytes.iter().enumerate() {
        if is_line_end(byte) {
            // One of each, in either order, make one line end.
            let is_pair = bytes.get(index + 1).is_some_and(|&next| is_line_end(next) && next != byte);
            return Some(index + 1 + usize::from(is_pair));
        }
        column += width_of(byte, column);
        if matches!(byte, b' ' | b'\t') {
            after_last_space = Some(index + 1);
        }
        if column > columns {
            return Some(after_last_space.unwrap_or(index.max(1)));
        }
    }
    None
}

impl Text {
    pub fn new(bytes: Vec<u8>, columns: usize) -> Self {
        let mut text = Self { bytes, starts: Vec::new(), columns };
        text.wrap_from(0);
        text
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn row_count(&self) -> usize {
        self.starts.len()
    }

    /// The offset of a row's first byte.
    pub fn start_of(&self, row: usize) -> usize {
        self.starts.get(row).map_or(self.bytes.len(), |&start| start as usize)
    }

    /// The row that has the byte at this offset.
    pub fn row_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }

    pub fn set_columns(&mut self, columns: usize) {
        self.columns = columns;
        self.wrap_from(0);
    }

    fn wrap_from(&mut self, row: usize) {
        let mut start = if row == 0 { 0 } else { self.start_of(row) };
        self.starts.truncate(row);
        self.starts.push(start as u32);
        while let Some(length) = self.bytes.get(start..).and_then(|rest| row_length(rest, self.columns)) {
            start += length;
            self.starts.push(start as u32);
        }
    }

    /// Adds what a program has printed, in which Delete rubs out. Gives the first row that may have changed.
    pub fn print(&mut self, output: &[u8]) -> usize {
        let (mut first_change, old_rows) = (self.bytes.len(), self.row_count());
        for &byte in output {
            if byte == DELETE {
                self.bytes.pop_if(|last| !is_line_end(*last));
                first_change = first_change.min(self.bytes.len());
            } else {
                self.bytes.push(byte);
            }
        }
        // A word that has become shorter may fit on the row before, and a line end may have become a pair.
        let row = self.row_of(first_change).saturating_sub(1);
        let end_before = self.start_of(row + 1);
        self.wrap_from(row);
        let is_row_same = self.start_of(row + 1) == end_before && end_before <= first_change;
        row + usize::from(is_row_same && row + 1 < old_rows)
    }

    /// Forgets the oldest rows, to leave about this many bytes.
    pub fn keep_last(&mut self, size: usize) {
        let start = self.start_of(self.row_of(self.bytes.len().saturating_sub(size)));
        self.bytes.drain(..start.min(self.bytes.len()));
        self.wrap_from(0);
    }

    /// A row as it is shown, with nothing in it but printable characters.
    pub fn row(&self, row: usize) -> Vec<u8> {
        let bytes = self.bytes.get(self.start_of(row)..self.start_of(row + 1)).unwrap_or_default();
        let mut shown = Vec::new();
        for &byte in bytes.iter().take_while(|&&byte| !is_line_end(byte)) {
            match byte {
                b'\t' => shown.resize(shown.len() + width_of(byte, shown.len()), b' '),
                _ if byte.is_ascii_control() => shown.extend(format!("[{byte:02x}]").bytes()),
                _ => shown.push(byte),
            }
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &Text) -> Vec<String> {
        (0..text.row_count()).map(|row| String::from_utf8(text.row(row)).unwrap()).collect()
    }

    #[test]
    fn every_kind_of_line_end_ends_one_line() {
        assert_eq!(rows(&Text::new(b"a\nb\rc\r\nd\n\re\n\nf\n".into(), 9)), ["a", "b", "c", "d", "e", "", "f", ""]);
    }

    #[test]
    fn rows_break_after_a_space_if_there_is_one() {
        let text = Text::new(b"one two three\nabcdefghij\nabcdefgh\nx".into(), 8);
        assert_eq!(rows(&text), ["one two ", "three", "abcdefgh", "ij", "abcdefgh", "x"]);
    }

    #[test]
    fn tabs_and_control_codes_are_spelt_out() {
        assert_eq!(rows(&Text::new(b"a\tb\x07\x7F\0".into(), 17)), ["a       ", "b[07][7f][00]"]);
    }

    #[test]
    fn printing_names_every_row_that_changes() {
        let output = b"ab cdefg\x7F\x7F\x7F\x7F\x7F\x7Fhi\n\r\x7Fjklmnopqr s\n\n\x7F".repeat(3);
        for size in 1..12 {
            let mut text = Text::new(Vec::new(), 6);
            for piece in output.chunks(size) {
                let before = rows(&text);
                let changed = text.print(piece);
                let after = rows(&text);
                assert_eq!(after, rows(&Text::new(text.bytes().into(), 6)));
                assert_eq!(before[..changed], after[..changed]);
            }
        }
    }
}
