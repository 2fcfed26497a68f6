//! Typing for the user, and telling them what the Archimedes cannot type.

use syracuse_debug::Keystroke;
use syracuse_media::charset;
use syracuse_media::text::printable;

use super::App;
use crate::window::remark::Remark;

/// Typing runs at a dozen characters a second, so more than this is surely a mistake.
const MAX_PASTE: usize = 20_000;
const SHORT_PASTE: usize = 40;
const MOST_NAMED: usize = 8;

impl App {
    pub(super) fn paste(&mut self, text: &str) {
        let (text, untypeable) = typeable(text);
        match text.chars().count() {
            0 if untypeable.is_empty() => self.remark(Remark::warning("The clipboard holds no text")),
            length if length > MAX_PASTE => {
                let remedy = "Put the text in a host folder as a file.";
                return self.warn(format!("{length} characters are too many to type. {remedy}"));
            }
            length => self.emulator.job("The text could not be typed", move |session| {
                session.debugger_mut().type_text(&text)?;
                Ok((length > SHORT_PASTE).then(|| Remark::news(format!("Typing {length} characters. Escape stops it"))))
            }),
        }
        self.report_untypeable(&untypeable);
    }

    pub(super) fn report_untypeable(&mut self, characters: &str) {
        let mut different: Vec<char> = characters.chars().collect();
        different.sort_unstable();
        different.dedup();
        let named: Vec<String> = different.iter().take(MOST_NAMED).map(|it| printable(&it.to_string())).collect();
        let more = if different.len() > MOST_NAMED { " and others" } else { "" };
        if !named.is_empty() {
            self.remark(Remark::warning(format!(
                "Not typed, since the Archimedes has no such character: {}{more}",
                named.join(" ")
            )));
        }
    }
}

/// Text as a word processor leaves it, made fit for the Archimedes's keyboard; and what had to be left out.
fn typeable(text: &str) -> (String, String) {
    let plain = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        '\u{A0}' => ' ',
        other => other,
    };
    let is_typeable = |&character: &char| {
        Keystroke::of(character).is_some() && (!character.is_control() || "\n\r\t".contains(character))
    };
    let text = charset::composed(text.trim_start_matches('\u{FEFF}')).replace("\r\n", "\n");
    text.chars().map(plain).partition(is_typeable)
}

#[cfg(test)]
mod tests {
    #[test]
    fn pasted_text_loses_only_what_the_archimedes_does_not_have() {
        let (typed, left_out) = super::typeable("PRINT “£1”\r\n\u{1b}日 cafe\u{301} Œß…");
        assert_eq!((typed.as_str(), left_out.as_str()), ("PRINT \"£1\"\n café Œß…", "\u{1b}日"));
    }
}
