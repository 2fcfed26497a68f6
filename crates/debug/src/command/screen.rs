//! Commands about the picture.

use syracuse_timeline::screenshot_png;

use super::context::Context;
use super::entry::{Command, commands};
use crate::error::Result;
use crate::files::{self, Output};
use crate::screen_text::lines_on_screen;
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "screenshot FILE [full]", "Save the last whole frame as a PNG", screenshot;
    "screen-text", "Print the text on the screen that is in the system font", screen_text;
};

fn screenshot(context: &mut Context, words: &mut Words) -> Result<()> {
    let full = words.last_keyword("full");
    files::write(context.files, &words.path()?, Output::Screenshot, &screenshot_png(context.machine().frame(), full))
}

fn screen_text(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    lines_on_screen(context.machine())?.into_iter().for_each(|line| context.print(line));
    Ok(())
}
