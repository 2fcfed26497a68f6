//! The words of a command line.

use std::path::PathBuf;

use crate::error::{Error, Result};

/// Hands out a line's words. Brackets and double quotes hold spaces inside a word.
pub(crate) struct Words<'a> {
    rest: &'a str,
    /// How the command is written, for messages.
    usage: &'static str,
}

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a str, usage: &'static str) -> Self {
        Self { rest: text.trim(), usage }
    }

    pub(crate) fn misuse(&self, what: impl std::fmt::Display) -> Error {
        match self.usage {
            "" => Error::refused(what),
            usage => Error::refused(format_args!("{what}: write '{usage}'")),
        }
    }

    /// The next word, and what follows it.
    fn split(&self) -> (&'a str, &'a str) {
        let (mut depth, mut is_quoted) = (0, false);
        let ends_word = |character: char| {
            match character {
                '"' => is_quoted = !is_quoted,
                '(' | '[' if !is_quoted => depth += 1,
                ')' | ']' if !is_quoted => depth -= 1,
                _ => {}
            }
            character.is_whitespace() && depth <= 0 && !is_quoted
        };
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        (word, rest.trim_start())
    }

    pub(crate) fn peek(&self) -> Option<&'a str> {
        Some(self.split().0).filter(|word| !word.is_empty())
    }

    /// The words after the next one, to look ahead without taking it.
    pub(crate) fn after_next(&self) -> Self {
        Self { rest: self.split().1, usage: self.usage }
    }

    pub(crate) fn optional(&mut self) -> Option<&'a str> {
        let word = self.peek();
        self.rest = self.split().1;
        word
    }

    pub(crate) fn word(&mut self, what: &str) -> Result<&'a str> {
        self.optional().ok_or_else(|| self.misuse(format_args!("{what} is missing")))
    }

    pub(crate) fn is_next(&self, keyword: &str) -> bool {
        self.split().0.eq_ignore_ascii_case(keyword)
    }

    /// Takes the next word if it is this one.
    pub(crate) fn keyword(&mut self, keyword: &str) -> bool {
        self.is_next(keyword) && self.optional().is_some()
    }

    /// Takes the line's last word if it is this one, and others come before it.
    pub(crate) fn last_keyword(&mut self, keyword: &str) -> bool {
        let split = self.rest.rsplit_once(char::is_whitespace).filter(|(_, last)| last.eq_ignore_ascii_case(keyword));
        split.map(|(before, _)| self.rest = before.trim_end()).is_some()
    }

    /// All the words up to this one, or up to the end.
    pub(crate) fn up_to(&mut self, keyword: &str) -> &'a str {
        let start = self.rest;
        while !self.is_next(keyword) && self.optional().is_some() {}
        start[..start.len() - self.rest.len()].trim_end()
    }

    /// The rest of the line, without taking it.
    pub(crate) fn remaining(&self) -> &'a str {
        self.rest
    }

    pub(crate) fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.rest)
    }

    /// The rest of the line, which must not be empty.
    pub(crate) fn text(&mut self, what: &str) -> Result<&'a str> {
        Some(self.rest()).filter(|rest| !rest.is_empty()).ok_or_else(|| self.misuse(format_args!("{what} is missing")))
    }

    /// The rest of the line as a file's name, without any quotes round it.
    pub(crate) fn path(&mut self) -> Result<PathBuf> {
        self.text("the file's name").map(|name| unquoted(name).into())
    }

    pub(crate) fn end(&self) -> Result<()> {
        self.peek().map_or(Ok(()), |word| Err(self.misuse(format_args!("'{word}' was not expected"))))
    }
}

pub(crate) fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

/// Cuts a line at a `#` outside double quotes.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |character| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted
    };
    &line[..line.find(starts_comment).unwrap_or(line.len())]
}

/// In typed text and in assembly language a `#` is common, so there it starts a comment only as a word by itself.
pub(crate) fn without_spaced_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |&(index, character): &(usize, char)| {
        is_quoted ^= character == '"';
        let stands_alone = || {
            line[..index].ends_with(char::is_whitespace)
                && line[index + 1..].chars().next().is_none_or(char::is_whitespace)
        };
        character == '#'
            && !is_quoted
            && (stands_alone() || line[..index].trim_end().ends_with("\\n") && line[..index].ends_with(' '))
    };
    &line[..line.char_indices().find(starts_comment).map_or(line.len(), |found| found.0)]
}

/// Splits `main.s:30`, with or without quotes round the file or the whole.
pub(crate) fn file_and_line(word: &str) -> Option<(&str, u32)> {
    let (file, line) = unquoted(word).rsplit_once(':')?;
    let is_choice = file.contains('?') && !word.starts_with('"');
    Some((unquoted(file), line.parse().ok()?)).filter(|_| !is_choice)
}
