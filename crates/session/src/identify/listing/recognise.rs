//! Telling a listing from other text, by how many of its lines start as statements do.

use syracuse_riscos::basic::{Context, keyword_at, token, tokenise};

use syracuse_basic::listing::{Row, rows};

/// Keywords that are functions or parts of statements, and so start a sentence sooner than they start a line of BASIC.
const NO_STATEMENTS: std::ops::RangeInclusive<u8> = token::AND..=token::EOF;
const STATEMENTS_AMONG_THOSE: [u8; 3] = [token::ERROR, token::LINE, token::OFF];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    /// It starts with a keyword, as little but BASIC does.
    Statement,
    /// BASIC would take it, but so would other languages.
    Possible,
    Stranger,
}

/// A text that is `named` as a listing gets the benefit of more doubt.
pub(super) fn is_listing(text: &str, named: bool) -> bool {
    let lines = judge(text);
    let count = |wanted: Likeness| lines.iter().filter(|(_, likeness)| *likeness == wanted).count();
    let (statements, strangers) = (count(Likeness::Statement), count(Likeness::Stranger));
    if named { !lines.is_empty() && strangers * 2 <= lines.len() } else { statements > strangers * 3 }
}

/// Why a text is no listing, and the remedy.
pub(super) fn why_not(text: &str) -> String {
    let cause = match judge(text).into_iter().find(|(_, likeness)| *likeness == Likeness::Stranger) {
        Some((place, _)) => format!("line {place} is not a statement"),
        None => "no line starts with a keyword".to_owned(),
    };
    cause + "; if it is meant as BASIC, write its keywords in capitals"
}

/// Each line that is not blank, by its place in the file.
fn judge(text: &str) -> Vec<(usize, Likeness)> {
    let mut is_assembling = false;
    let mut lines = Vec::new();
    for Row { place, text, .. } in rows(text) {
        let tokens = tokenise(text.trim_ascii(), Context::STATEMENT).bytes;
        let statement = &tokens[tokens.iter().take_while(|byte| b": ".contains(byte)).count()..];
        if !statement.is_empty() {
            lines.push((place, if is_assembling { Likeness::Possible } else { likeness(statement) }));
        }
        for part in tokens.split(|byte| *byte == b':').map(<[u8]>::trim_ascii) {
            let opens = part.strip_prefix(b"[").map(<[u8]>::trim_ascii);
            is_assembling |= opens.is_some_and(|rest| !rest.contains(&b']'));
            is_assembling &= !part.starts_with(b"]");
        }
    }
    lines
}

fn likeness(statement: &[u8]) -> Likeness {
    let first = statement[0];
    if keyword_at(statement).is_some() {
        let starts_statements = !NO_STATEMENTS.contains(&first) || STATEMENTS_AMONG_THOSE.contains(&first);
        return if starts_statements && !reads_as_words(statement) { Likeness::Statement } else { Likeness::Stranger };
    }
    if !b"*=[]!?$|@".contains(&first) && !is_assignment(statement) {
        return Likeness::Stranger;
    }
    // As in `X=RND(6):PRINT X`.
    let mut others = statement.split(|byte| *byte == b':').skip(1).map(<[u8]>::trim_ascii);
    if others.any(|other| keyword_at(other).is_some()) { Likeness::Statement } else { Likeness::Possible }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_`%$".contains(byte)
}

fn is_assignment(statement: &[u8]) -> bool {
    let (name, rest) = statement.split_at(statement.iter().take_while(|byte| is_in_name(byte)).count());
    let follows_name = rest.trim_ascii().first().is_some_and(|next| b"=+-(!?".contains(next));
    !name.is_empty() && follows_name && rest.contains(&b'=')
}

/// Whether bare words follow one another as they do in `READ THIS FILE FIRST`, and never do in a statement.
fn reads_as_words(statement: &[u8]) -> bool {
    let is_free_text = |byte: &u8| [token::REM, token::DATA, b'"', b'*', b'['].contains(byte);
    let code = statement.split(is_free_text).next().unwrap_or_default();
    let words: Vec<&[u8]> = code.split(|byte| *byte == b' ').filter(|word| !word.is_empty()).collect();
    words.windows(3).any(|three| three.iter().all(|word| word.iter().all(u8::is_ascii_alphabetic)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listings_are_told_by_their_lines() {
        for listing in [
            "PRINT \"Hello there all\"",
            "10P.1\n20G.10",
            "#!/usr/bin/env basic\nREM a few words here\nx% += 1\nblock%!4=a(2)\n*FX 15",
            "X=RND(6):PRINT X",
            "DIM c 99\n[OPT 2\n.go MOV R0,#1\nLDR R0,[R1]\nADD R0,R0,R0\nMOV PC,R14\n]\nCALL go",
        ] {
            assert!(is_listing(listing, false), "{listing}");
        }
        for other in [
            "",
            "Read this first.\nPRINT it out.",
            "READ THIS FILE FIRST",
            "1 TO DO\n2 NOTES",
            "CC=gcc\nFLAGS=-O2",
            "[section]\nkey=value",
            "* one\n* two",
            "#include <stdio.h>\nint main() {\nx = 1;\n}",
        ] {
            assert!(!is_listing(other, false), "{other}");
        }
    }

    #[test]
    fn a_name_helps_but_does_not_decide() {
        assert!(is_listing("A=1\n*Cat", true));
        assert!(is_listing("PRINT 1\nPRNT 2", true));
        assert!(!is_listing("cls\nprint 1\nEND", true));
        assert!(why_not("CLS\n\nprint 1").contains("line 3 is not a statement"));
    }
}
