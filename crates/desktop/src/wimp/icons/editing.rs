//! What a key does to a line of text.

use std::ops::Range;

use super::keys::key;

pub enum Edit {
    MoveTo(usize),
    Delete(Range<usize>),
    Insert(char),
}

/// The start of the word after the one at `index`.
fn next_word(text: &[char], index: usize) -> usize {
    let space = (index..text.len()).find(|&at| text[at] == ' ').unwrap_or(text.len());
    (space..text.len()).find(|&at| text[at] != ' ').unwrap_or(text.len())
}

/// The start of the last word that starts before `index`.
fn previous_word(text: &[char], index: usize) -> usize {
    let last_letter = text[..index].iter().rposition(|&character| character != ' ').unwrap_or(0);
    text[..last_letter].iter().rposition(|&character| character == ' ').map_or(0, |space| space + 1)
}

/// Whether the A command's list lets a character in. Each `~` changes between allowing and forbidding.
fn is_allowed(list: &str, character: char) -> bool {
    let (mut is_including, mut verdict) = (true, list.starts_with('~'));
    let mut rest = list.chars().peekable();
    while let Some(first) = rest.next() {
        if first == '~' {
            is_including = !is_including;
            continue;
        }
        let low = if first == '\\' { rest.next().unwrap_or(first) } else { first };
        let high = rest.next_if_eq(&'-').and_then(|_| rest.next()).unwrap_or(low);
        let high = if high == '\\' && high != low { rest.next().unwrap_or(high) } else { high };
        if (low..=high).contains(&character) {
            verdict = is_including;
        }
    }
    verdict
}

/// In text that runs from right to left, the left and right arrows change places.
pub fn mirrored(code: u32) -> u32 {
    const PAIRS: [[u32; 2]; 3] =
        [[key::LEFT, key::RIGHT], [key::SHIFT_LEFT, key::SHIFT_RIGHT], [key::CONTROL_LEFT, key::CONTROL_RIGHT]];
    PAIRS
        .iter()
        .find(|pair| pair.contains(&code))
        .map_or(code, |&[left, right]| if code == left { right } else { left })
}

/// `None` if the key is of no use here, and so is the task's. `allowed` is the A command's list.
pub fn edit_for(code: u32, text: &[char], index: usize, allowed: Option<&str>) -> Option<Edit> {
    let (before, after) = (index.saturating_sub(1), text.len().min(index + 1));
    Some(match code {
        key::LEFT => Edit::MoveTo(before),
        key::RIGHT => Edit::MoveTo(after),
        key::SHIFT_LEFT if index > 0 => Edit::MoveTo(previous_word(text, index)),
        key::SHIFT_RIGHT if index < text.len() => Edit::MoveTo(next_word(text, index)),
        key::CONTROL_LEFT => Edit::MoveTo(0),
        key::CONTROL_RIGHT => Edit::MoveTo(text.len()),
        key::BACKSPACE | key::DELETE => Edit::Delete(before..index),
        key::COPY => Edit::Delete(index..after),
        key::SHIFT_COPY if index < text.len() => Edit::Delete(index..next_word(text, index)),
        key::CONTROL_COPY => Edit::Delete(index..text.len()),
        key::CONTROL_U => Edit::Delete(0..text.len()),
        _ => {
            let character = u8::try_from(code).ok().map(char::from).filter(|&character| character >= ' ')?;
            allowed.is_none_or(|list| is_allowed(list, character)).then_some(Edit::Insert(character))?
        }
    })
}
