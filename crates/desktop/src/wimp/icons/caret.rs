//! Putting the caret in windows and icons.

use syracuse_kernel::{Module, Os, Result};

use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::icon::layout;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::{Caret, NONE, Wimp, errors};
use crate::wimp::windows::stack;

const HEIGHT: u32 = 40;
const PLAIN_SHAPE: u32 = 1 << 24;
const MARGIN: i32 = 6;

pub enum Place {
    Index(u32),
    /// In the work area.
    Near(Point),
}

pub fn put_in_icon(os: &mut Os, window: u32, handle: u32, place: Place) -> Result {
    let found = Wimp::of(os).window(window)?;
    let (icon, sprite_area) = (*found.icons.get(handle as usize).ok_or_else(errors::bad_icon)?, found.sprite_area);
    let contents = Contents::of(os, &icon, sprite_area);
    let (text, length) = (layout(&icon, &contents).0, contents.text.chars().count() as i32);
    let present = Wimp::of(os).caret.filter(|caret| (caret.window, caret.icon) == (window, handle));
    let index = match place {
        Place::Index(index) => index.min(length as u32) as i32,
        Place::Near(p) => {
            ((p.x + present.map_or(0, |caret| caret.scroll) - text.x0 + CHARACTER.x / 2) / CHARACTER.x).clamp(0, length)
        }
    };
    let x = text.x0 + index * CHARACTER.x;
    let room = icon.bounds.grown(-MARGIN, 0);
    let scroll = match text.width() > room.width() {
        true => (x - (room.x0 + room.x1) / 2).min(text.x1 - room.x1).max(text.x0 - room.x0),
        false => 0,
    };
    let at = point(x - scroll, text.y0 - (HEIGHT as i32 - CHARACTER.y) / 2);
    let caret = Caret { window, icon: handle, at, flags: HEIGHT | PLAIN_SHAPE, index: index as u32, scroll };
    stack::move_caret(os, Some(caret));
    Ok(())
}

pub fn set_position(os: &mut Os) -> Result {
    let [window, icon, x, y, flags, index, ..] = os.frame.r;
    if window == NONE {
        stack::move_caret(os, None);
        return Ok(());
    }
    let at = Point::from_words([x, y]);
    let is_in_icon = (icon as usize) < Wimp::of(os).window(window)?.icons.len();
    if is_in_icon && (flags == NONE || index == NONE) {
        return put_in_icon(os, window, icon, if index == NONE { Place::Near(at) } else { Place::Index(index) });
    }
    stack::move_caret(os, Some(Caret { window, icon, at, flags, index, scroll: 0 }));
    Ok(())
}

pub fn get_position(os: &mut Os) -> Result {
    os.write_words(os.reg(1), &stack::caret_words(Wimp::of(os).caret))
}
