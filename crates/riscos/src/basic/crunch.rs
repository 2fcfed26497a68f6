//! `CRUNCH`.

use super::tokenise::{is_in_name, run_length};
use super::{Program, token};

// The bits of its argument.
const SPACES_BEFORE_STATEMENTS: u32 = 1 << 0;
const SPACES_IN_STATEMENTS: u32 = 1 << 1;
const REMARKS: u32 = 1 << 2;
const EMPTY_STATEMENTS: u32 = 1 << 3;
const EMPTY_LINES: u32 = 1 << 4;

impl Program {
    /// Takes out what the bits of `flags` name: spaces before statements, spaces in them, remarks after the first
    /// line, empty statements, and empty lines.
    pub fn crunch(&mut self, flags: u32) {
        for (index, line) in self.lines.iter_mut().enumerate() {
            line.tokens = crunch_line(&line.tokens, if index == 0 { flags & !REMARKS } else { flags });
        }
        self.lines.retain(|line| flags & EMPTY_LINES == 0 || !line.tokens.is_empty());
    }
}

fn crunch_line(tokens: &[u8], flags: u32) -> Vec<u8> {
    let has = |bit: u32| flags & bit != 0;
    let drop_last_colon = |kept: &mut Vec<u8>| kept.pop_if(|last| has(EMPTY_STATEMENTS) && *last == b':');
    let mut kept = Vec::new();
    let mut starts_statement = true;
    let mut rest = tokens;
    while let [byte, ref after @ ..] = *rest {
        let mut length = 1;
        let mut is_wanted = true;
        match byte {
            b' ' if starts_statement => is_wanted = !has(SPACES_BEFORE_STATEMENTS),
            b' ' => is_wanted = !has(SPACES_IN_STATEMENTS) || keeps_apart(kept.last(), after.first()),
            b':' | token::THEN | token::ELSE => _ = drop_last_colon(&mut kept),
            token::REM if has(REMARKS) => break,
            token::REM => return [&kept, rest].concat(),
            token::DATA | b'*' if starts_statement => return [&kept, rest].concat(),
            b'"' if !after.contains(&b'"') => return [&kept, rest].concat(),
            b'"' => length += run_length(after, |byte| byte != b'"') + 1,
            _ => {}
        }
        if byte != b' ' {
            starts_statement = matches!(byte, b':' | token::THEN | token::ELSE);
        }
        if is_wanted {
            kept.extend(&rest[..length]);
        }
        rest = &rest[length..];
    }
    drop_last_colon(&mut kept);
    kept
}

/// Whether the bytes on either side of a space would mean something else without it.
fn keeps_apart(before: Option<&u8>, after: Option<&u8>) -> bool {
    let (Some(&before), Some(&after)) = (before, after) else { return false };
    let is_in_word = |byte: u8| is_in_name(byte) || byte == b'.';
    match before {
        b'"' => after == b'"',
        b'$' | b'%' | token::RND => b"!?(".contains(&after),
        b')' => b"!?".contains(&after),
        // These are mnemonics too, and a register would be taken for a condition.
        token::AND | token::EOR => is_in_name(after),
        _ => is_in_word(before) && (is_in_word(after) || b"!?($".contains(&after)),
    }
}
