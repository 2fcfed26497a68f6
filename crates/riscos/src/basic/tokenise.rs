//! Turns text into tokens.

use super::keywords::{After, KEYWORDS, Keyword, STATEMENT_FORMS};
use super::line_number::{encode_line_number, from_digits};
use super::token;

/// What may come next in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Context {
    /// A statement starts here, so `*` begins a command and `TIME` is being set.
    pub starts_statement: bool,
    /// A number here is that of a line.
    pub line_numbers: bool,
}

impl Context {
    /// At the start of a statement.
    pub const STATEMENT: Self = Self { starts_statement: true, line_numbers: false };
    /// Within a statement, and for `EVAL`.
    pub const EXPRESSION: Self = Self { starts_statement: false, line_numbers: false };
    /// At the start of a line.
    pub const LINE: Self = Self { starts_statement: true, line_numbers: true };
}

/// Tokens, and what was amiss in their text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tokenised {
    /// The tokens, with no carriage return after them.
    pub bytes: Vec<u8>,
    /// A bracket has no partner.
    pub unmatched_brackets: bool,
    /// A string has no end.
    pub unmatched_quotes: bool,
    /// A number that should be a line's was left as digits.
    pub line_number_too_big: bool,
}

impl Tokenised {
    /// The lines that BASIC prints when this is typed as a line of a program.
    pub fn warnings(&self) -> Vec<&'static str> {
        let all = [
            (self.unmatched_brackets, "Warning: unmatched ()"),
            (self.line_number_too_big, "Warning: line number too big"),
            (self.unmatched_quotes, "Warning: unmatched \""),
        ];
        all.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
    }
}

/// Tokenises `text`, which is one line without its end.
pub fn tokenise(text: &[u8], context: Context) -> Tokenised {
    let mut tokeniser = Tokeniser { rest: text, context, open_brackets: 0, made: Tokenised::default() };
    while let Some(&next) = tokeniser.rest.first() {
        tokeniser.take_item(next);
    }
    tokeniser.made.unmatched_brackets = tokeniser.open_brackets != 0;
    tokeniser.made
}

/// Whether `byte` may be part of a name.
pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'`')
}

/// How many of the first bytes pass `test`.
pub(super) fn run_length(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| test(**byte)).count()
}

struct Tokeniser<'a> {
    rest: &'a [u8],
    context: Context,
    open_brackets: isize,
    made: Tokenised,
}

impl Tokeniser<'_> {
    fn take_item(&mut self, first: u8) {
        match first {
            b' ' | b',' => self.copy(1),
            b'&' => {
                self.copy(1);
                self.copy_while(|byte| byte.is_ascii_hexdigit());
            }
            b':' => {
                self.copy(1);
                self.context = Context::STATEMENT;
            }
            b'*' if self.context.starts_statement => self.copy(self.rest.len()),
            b'0'..=b'9' if self.context.line_numbers => self.take_line_number(),
            _ => match self.keyword() {
                Some((keyword, length)) => self.take_keyword(keyword, length),
                None => self.take_operand(first),
            },
        }
    }

    fn take_operand(&mut self, first: u8) {
        self.context = Context::EXPRESSION;
        self.copy(1);
        match first {
            b'"' => {
                self.copy_while(|byte| byte != b'"');
                self.made.unmatched_quotes = self.rest.is_empty();
                self.copy(self.rest.len().min(1));
            }
            b'0'..=b'9' | b'.' => self.copy_while(|byte| byte.is_ascii_digit() || byte == b'.'),
            // BASIC stops counting these after one too many is closed, though it still counts that of `TAB(`.
            b'(' if self.open_brackets >= 0 => self.open_brackets += 1,
            b')' if self.open_brackets >= 0 => self.open_brackets -= 1,
            _ if is_in_name(first) => self.copy_while(is_in_name),
            _ => {}
        }
    }

    fn take_line_number(&mut self) {
        let (digits, rest) = self.rest.split_at(run_length(self.rest, |byte| byte.is_ascii_digit()));
        if let Some(number) = from_digits(digits) {
            self.made.bytes.push(token::LINE_NUMBER);
            self.made.bytes.extend(encode_line_number(number));
            self.rest = rest;
        } else {
            self.made.line_number_too_big = true;
            self.take_operand(digits[0]);
        }
    }

    /// The keyword that is next, whole or abbreviated, and the length of its text.
    fn keyword(&self) -> Option<(&'static Keyword, usize)> {
        if !self.rest.first()?.is_ascii_uppercase() {
            return None;
        }
        let (keyword, length) = KEYWORDS.iter().find_map(|keyword| {
            let alike = keyword.name.bytes().zip(self.rest).take_while(|(wanted, given)| wanted == *given).count();
            if alike == keyword.name.len() {
                return Some((keyword, alike));
            }
            (self.rest.get(alike) == Some(&b'.')).then_some((keyword, alike + 1))
        })?;
        let begins_name = keyword.whole_word && self.rest.get(length).is_some_and(|next| is_in_name(*next));
        (!begins_name).then_some((keyword, length))
    }

    fn take_keyword(&mut self, keyword: &Keyword, length: usize) {
        self.rest = &self.rest[length..];
        match self.other_form(keyword) {
            Some(form) => self.made.bytes.push(form),
            None => self.made.bytes.extend(keyword.bytes),
        }
        if keyword.name.ends_with('(') {
            self.open_brackets += 1;
        }
        match keyword.after {
            After::Same => {}
            After::Operands => self.context = Context::EXPRESSION,
            After::Statement => self.context = Context::STATEMENT,
            After::Name => {
                self.context = Context::EXPRESSION;
                self.copy_while(is_in_name);
            }
            After::Text => self.copy(self.rest.len()),
        }
        self.context.line_numbers |= keyword.takes_lines;
    }

    /// The token that `keyword` has here in place of its usual one.
    fn other_form(&self, keyword: &Keyword) -> Option<u8> {
        if keyword.bytes == [token::ELSE] {
            // Backwards, so that each space is looked at once however many `ELSE`s follow.
            let starts_line = self.made.bytes.iter().rev().all(|byte| *byte == b' ');
            return starts_line.then_some(token::BLOCK_ELSE);
        }
        let (_, form) = STATEMENT_FORMS.iter().find(|(plain, _)| keyword.bytes == [*plain])?;
        self.context.starts_statement.then_some(*form)
    }

    fn copy(&mut self, length: usize) {
        let (copied, rest) = self.rest.split_at(length);
        self.made.bytes.extend(copied);
        self.rest = rest;
    }

    fn copy_while(&mut self, test: impl Fn(u8) -> bool) {
        self.copy(run_length(self.rest, test));
    }
}
