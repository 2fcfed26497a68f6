//! The lines of the program and of its libraries.

use syracuse_riscos::basic::{expand, token};
use syracuse_riscos::charset;

use super::Inspector;
use crate::expressions::calls::is_routine_character;
use crate::runtime::lines::{HEADER_SIZE, Line};
use crate::runtime::workspace;

/// The program, or one of its libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    start: u32,
    /// What a library's first line calls it, or else its place among them. The program itself has none.
    pub library: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramLine {
    pub number: u16,
    /// How many lines come before it.
    pub index: usize,
    pub(super) start: u32,
    end: u32,
}

/// Enough of a program to tell cheaply that what was found in it is still there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    layout: [u32; 5],
    start: u32,
    bytes: Vec<u8>,
}

impl ProgramLine {
    fn of((index, line): (usize, Line)) -> Self {
        Self { number: line.number, index, start: line.text(), end: line.end }
    }

    pub fn holds(&self, address: u32) -> bool {
        (self.start..=self.end).contains(&address)
    }
}

/// Where the first statement that does something is among a line's tokens, if there is one. A line is come to there
/// however it is entered: from above, by a call of its DEF, as the choice of its WHEN, or by the UNTIL of its REPEAT.
pub fn main_text(tokens: &[u8]) -> Option<usize> {
    first_statement(tokens, true)
}

fn first_statement(tokens: &[u8], passes_repeat: bool) -> Option<usize> {
    let after = |at: usize, is_passed: &dyn Fn(u8) -> bool| {
        at + tokens[at..].iter().take_while(|&&byte| is_passed(byte)).count()
    };
    let mut at = 0;
    let mut repeat = None;
    loop {
        at = after(at, &|byte| b": ".contains(&byte));
        match tokens.get(at) {
            None | Some(&(token::REM | token::DATA)) => return repeat,
            Some(&(token::BLOCK_ELSE | token::ENDIF | token::OTHERWISE | token::ENDCASE)) => at += 1,
            Some(&token::REPEAT) if passes_repeat => {
                repeat = Some(at);
                at += 1;
            }
            Some(&token::WHEN) => at = end_outside_brackets(tokens, at, b':'),
            Some(&token::DEF) => {
                let name = after(at + 1, &|byte| [b' ', token::PROC, token::FN].contains(&byte));
                at = after(after(name, &is_routine_character), &|byte| byte == b' ');
                if tokens.get(at) == Some(&b'(') {
                    at = end_outside_brackets(tokens, at + 1, b')');
                }
            }
            Some(_) => return Some(at),
        }
    }
}

/// The routine that a line's tokens define, such as `PROCdraw`.
pub fn routine_defined(tokens: &[u8]) -> Option<String> {
    let (&keyword, name) = tokens.trim_ascii_start().strip_prefix(&[token::DEF])?.trim_ascii_start().split_first()?;
    let name = name.iter().copied().take_while(|&byte| is_routine_character(byte));
    Some(charset::text(&[expand(&[keyword]), name.collect()].concat()))
}

/// Just after the next `end` that is in no string and no inner brackets, or else the end of the line.
fn end_outside_brackets(tokens: &[u8], from: usize, end: u8) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    for (at, &byte) in tokens.iter().enumerate().skip(from) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if byte == end && depth == 0 => return at + 1,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

impl Inspector<'_> {
    /// The program first.
    pub fn texts(&self) -> Vec<Text> {
        let starts = self.basic.programs().into_iter().chain(self.basic.loaded_overlay());
        let name = |start: u32, place: usize| {
            self.basic.library_name(start).map_or(place.to_string(), |name| charset::text(&name))
        };
        starts
            .enumerate()
            .map(|(place, start)| Text { start, library: (place > 0).then(|| name(start, place)) })
            .collect()
    }

    pub fn lines(&self, text: &Text) -> impl Iterator<Item = ProgramLine> {
        self.basic.lines_from(text.start).enumerate().map(ProgramLine::of)
    }

    /// Whether the program is exactly these bytes.
    pub fn is_program(&self, bytes: &[u8]) -> bool {
        self.basic.holds(self.basic.get(workspace::PAGE), bytes)
    }

    /// A copy of the program's bytes, from a line's number up to an address.
    pub fn excerpt(&self, line: &ProgramLine, last: u32) -> Excerpt {
        let start = line.start - HEADER_SIZE;
        let bytes = self.basic.read_bytes(start, last + 1 - start).unwrap_or_default();
        Excerpt { layout: self.layout(), start, bytes }
    }

    /// Whether the program and its libraries lie as they did, and the excerpt is as it was.
    pub fn still_has(&self, excerpt: &Excerpt) -> bool {
        self.layout() == excerpt.layout && self.basic.holds(excerpt.start, &excerpt.bytes)
    }

    /// The line that an address is in. For many addresses, an [`Outline`](super::Outline) is quicker.
    pub fn line_holding(&self, address: u32) -> Option<(Text, ProgramLine)> {
        let text = self.texts().into_iter().filter(|text| text.start <= address).max_by_key(|text| text.start)?;
        let line = self.lines(&text).find(|line| line.holds(address))?;
        Some((text, line))
    }

    fn tokens(&self, line: &ProgramLine) -> Vec<u8> {
        self.basic.read_bytes(line.start, line.end - line.start).unwrap_or_default()
    }

    /// As LIST shows it, without its number.
    pub fn listed(&self, line: &ProgramLine) -> String {
        charset::text(&expand(&self.tokens(line)))
    }

    /// The address of the line's [`main_text`].
    pub fn way_in(&self, line: &ProgramLine) -> Option<u32> {
        main_text(&self.tokens(line)).map(|offset| line.start + offset as u32)
    }

    /// The same, but for a REPEAT, which is where a routine that starts with a loop is come to only once.
    pub fn way_in_from_above(&self, line: &ProgramLine) -> Option<u32> {
        first_statement(&self.tokens(line), false).map(|offset| line.start + offset as u32)
    }

    /// The routine that a line defines, such as `PROCdraw`.
    pub fn defined(&self, line: &ProgramLine) -> Option<String> {
        let first = self.basic.after_spaces(line.start);
        self.basic.byte(first).ok().filter(|byte| *byte == token::DEF)?;
        routine_defined(&self.tokens(line))
    }
}

#[cfg(test)]
mod tests {
    use syracuse_riscos::basic::read_typed;

    use super::*;

    #[test]
    fn a_line_is_entered_at_its_first_statement_that_does_something() {
        for (line, wanted) in [
            ("  PRINT 1:END", Some("PRINT 1:END")),
            ("::A=1", Some("A=1")),
            ("DEF FNsq(x, a())=x*x", Some("=x*x")),
            ("DEF PROCa:LOCAL b", Some("LOCAL b")),
            ("DEF PROCa(b)", None),
            ("WHEN \":\",(1):A=2", Some("A=2")),
            ("WHEN 1", None),
            ("ELSE A=3", Some("A=3")),
            ("REPEAT A+=1", Some("A+=1")),
            ("REPEAT:REM go", Some("REPEAT:REM go")),
            ("ENDIF", None),
            ("REM A=1", None),
            ("DATA 1", None),
            ("", None),
        ] {
            let tokens = read_typed(format!("10{line}").as_bytes()).line.bytes;
            let found = main_text(&tokens).map(|at| charset::text(&expand(&tokens[at..])));
            assert_eq!(found.as_deref(), wanted, "{line}");
        }
    }
}
