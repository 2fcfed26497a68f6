//! Making text fit to be typed, and naming what the Archimedes cannot type.

use syracuse_media::text::printable;
use syracuse_timeline::Keystroke;

/// Typing runs at a dozen characters to each of the machine's seconds, so more than this is surely a mistake.
pub const MAX_PASTE: usize = 20_000;
const MOST_NAMED: usize = 8;
const TAB_STOP: usize = 8;
/// The window's font has Latin, Greek and Cyrillic, and little beyond.
const LAST_SHOWN: char = '\u{52F}';

/// A warning that names the characters, unless there are none.
pub fn untypeable_warning(characters: &str) -> Option<String> {
    let mut different: Vec<char> = characters.chars().collect();
    different.sort_unstable();
    different.dedup();
    let named: Vec<String> = different.iter().take(MOST_NAMED).map(|&character| name_of(character)).collect();
    let more = if different.len() > MOST_NAMED { " and others" } else { "" };
    (!named.is_empty())
        .then(|| format!("Not typed, since the Archimedes has no such character: {}{more}", named.join(" ")))
}

fn name_of(character: char) -> String {
    match character {
        '€' | ..=LAST_SHOWN => printable(&character.to_string()),
        _ => format!("U+{:04X}", u32::from(character)),
    }
}

/// In Edit and in dialogue boxes the Tab key moves the caret, and types nothing.
fn without_tabs(text: &str) -> String {
    let mut spaced = String::new();
    let mut column = 0;
    for character in text.chars() {
        let count = if character == '\t' { TAB_STOP - column % TAB_STOP } else { 1 };
        spaced.extend(std::iter::repeat_n(if character == '\t' { ' ' } else { character }, count));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + count };
    }
    spaced
}

/// Text as a word processor leaves it, made fit for the Archimedes's keyboard; and what had to be left out.
pub fn typeable(text: &str) -> (String, String) {
    let plain = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        '\u{A0}' => ' ',
        other => other,
    };
    let is_typeable = |&character: &char| {
        Keystroke::of(character).is_some() && (!character.is_control() || "\n\r".contains(character))
    };
    let text = syracuse_media::text::composed(text.trim_start_matches('\u{FEFF}')).replace("\r\n", "\n");
    without_tabs(&text).chars().map(plain).partition(is_typeable)
}

#[cfg(test)]
mod tests {
    #[test]
    fn tabs_become_the_spaces_that_they_stood_for() {
        assert_eq!(super::typeable("\tif\nName\tAge").0, "        if\nName    Age");
    }

    #[test]
    fn pasted_text_loses_only_what_the_archimedes_does_not_have() {
        let (typed, left_out) = super::typeable("PRINT “£1”\r\n\u{1b}日 cafe\u{301} Œß…");
        assert_eq!((typed.as_str(), left_out.as_str()), ("PRINT \"£1\"\n café Œß…", "\u{1b}日"));
    }
}
