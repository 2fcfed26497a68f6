//! The text on the screen, found by looking for the system font's characters in the picture.
//!
//! The font is the machine's own, and is asked of a copy of the machine, so the run is not changed.

mod font;
mod layout;
mod picture;
mod sighting;
mod stand_in;
mod teletext;
mod words;

use syracuse_machine::Machine;

use self::font::Font;
use self::picture::Picture;
use crate::error::{Result, refuse};

/// The screen's lines from the top, without the blanks at the end of each or the blank lines after the last.
pub(crate) fn lines_on_screen(machine: &Machine) -> Result<Vec<String>> {
    let mut lines = match teletext::lines(machine) {
        Some(lines) => lines,
        None => {
            let Some(font) = Font::of(machine) else {
                refuse!("this machine's system does not say what its font is; use screenshot")
            };
            let picture = Picture::of(machine);
            layout::lines(&picture, &words::find(&picture, &font))
        }
    };
    lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    Ok(lines)
}
