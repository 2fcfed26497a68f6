//! Commands about the picture.

use syracuse_timeline::screenshot_png;

use super::context::Context;
use super::entry::{Command, commands};
use crate::error::Result;
use crate::files::{self, Output};
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "screenshot FILE [full]", "Save the last whole frame as a PNG", screenshot;
};

fn screenshot(context: &mut Context, words: &mut Words) -> Result<()> {
    let full = words.last_keyword("full");
    files::write(context.files, &words.path()?, Output::Screenshot, &screenshot_png(context.machine().frame(), full))
}
