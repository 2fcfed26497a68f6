//! Checking the picture, and saving memory as one.

use crate::command::context::Context;
use crate::error::{Result, refuse};
use crate::files::{self, Output};
use crate::inspect::unmapped;
use crate::recorders::{MemoryPicture, compare_screen};
use crate::syntax::Words;

const LONGEST_SIDE: u32 = 4096;

pub(super) fn assert_screen(context: &mut Context, words: &mut Words) -> Result<()> {
    let mut allowed = 0;
    let mut full = words.last_keyword("full");
    if let Some((before, count)) = words.remaining().rsplit_once(char::is_whitespace)
        && before.trim_end().to_ascii_lowercase().ends_with(" allow")
        && !count.ends_with('"')
    {
        allowed = context.evaluate(count)?;
        words.last_keyword(count);
        words.last_keyword("allow");
        full |= words.last_keyword("full");
    }
    let path = words.path()?;
    compare_screen(context.machine().frame(), full, &path, &files::read(context.files, &path)?, allowed)
}

pub(super) fn save_picture(context: &mut Context, words: &mut Words) -> Result<()> {
    let picture = if words.keyword("shown") {
        MemoryPicture::shown(context.machine())
    } else if words.keyword("hidden") {
        MemoryPicture::hidden(context.machine())
    } else {
        MemoryPicture {
            start: context.value(words, "the address")?,
            width: context.value(words, "the width")?,
            height: context.value(words, "the height")?,
            depth: context.value(words, "the depth")?,
        }
    };
    let path = words.path()?;
    let MemoryPicture { start, width, height, depth } = picture;
    if !matches!(depth, 1 | 2 | 4 | 8) {
        refuse!("a pixel cannot have {depth} bits: choose 1, 2, 4 or 8");
    } else if ![width, height].iter().all(|length| (1..=LONGEST_SIDE).contains(length)) {
        refuse!("a picture cannot be {width} by {height}: give each side from 1 to {LONGEST_SIDE} pixels");
    }
    let mut row = vec![0; picture.row_bytes() as usize];
    let row_starts = (0..height).map(|y| start.saturating_add(y * picture.row_bytes()));
    let missing = row_starts.filter(|address| !context.machine().peek_bytes(*address, &mut row)).count();
    if missing == height as usize {
        return Err(unmapped(start));
    }
    files::write(context.files, &path, Output::Screenshot, &picture.png(context.machine()))?;
    if missing > 0 {
        context.print(format!("{missing} of its rows are not mapped, and are transparent"));
    }
    Ok(())
}
