//! Putting the caret in windows and icons.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Error, Module, Os, Result};

use super::refresh::refresh_text;
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::fonts::{Gauge, Progress};
use crate::wimp::screen::layout::Layout;
use crate::wimp::screen::paint::CHARACTER;
use crate::wimp::screen::{self, icon};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::icon::flag;
use crate::wimp::state::{Caret, NONE, Wimp, caret_flag, errors};
use crate::wimp::windows::stack;

/// Beside the system font.
const USUAL_HEIGHT: i32 = 40;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Place {
    /// Before this character, or at the end for `u32::MAX`.
    Index(u32),
    /// In the work area.
    Near(Point),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Request {
    window: u32,
    icon: u32,
    place: Place,
    layout: Layout,
    /// The foot's height and the flags, if a task has chosen them.
    shape: Option<(i32, u32)>,
}

/// The size of an icon's text, and the gaps in it where the caret might go.
struct Measures {
    size: Point,
    /// Each one's index, and its distance from the start. Of two that are equally near, the first is chosen.
    gaps: Vec<(u32, i32)>,
    /// How far the caret reaches below the text.
    overhang: i32,
    height: i32,
    style: u32,
}

/// Moves the caret, and the text of any icon that it had scrolled or now scrolls.
pub fn move_to(os: &mut Os, new: Option<Caret>) {
    let scrolled = |caret: Option<Caret>| caret.filter(|it| it.scroll != 0).map(|it| (it.window, it.icon, it.scroll));
    let (before, after) = (scrolled(Wimp::of(os).caret), scrolled(new));
    stack::move_caret(os, new);
    if before != after {
        let mut icons: Vec<_> = before.into_iter().chain(after).map(|(window, icon, _)| (window, icon)).collect();
        icons.dedup();
        icons.into_iter().for_each(|(window, icon)| refresh_text(os, window, icon));
    }
}

impl Request {
    fn fulfil(self, os: &mut Os, measures: Measures) {
        let (text, room) = (self.layout.text_box(measures.size), self.layout.room());
        let present = Wimp::of(os).caret.filter(|caret| (caret.window, caret.icon) == (self.window, self.icon));
        let x_of = |offset: i32| if self.layout.is_mirrored { text.x1 - offset } else { text.x0 + offset };
        let distance = |&&(_, offset): &&(u32, i32)| match self.place {
            Place::Index(_) => 0,
            Place::Near(p) => (p.x + present.map_or(0, |caret| caret.scroll) - x_of(offset)).abs(),
        };
        let Some(&(index, offset)) = measures.gaps.iter().min_by_key(distance) else { return };
        let x = x_of(offset);
        // Text that does not fit keeps the caret in the middle, as far as its ends allow.
        let to_middle = x - ((room.x0 + room.x1) >> 1);
        let is_scrolled = text.width() > room.width();
        let scroll = if is_scrolled { to_middle.min(text.x1 - room.x1).max(text.x0 - room.x0) } else { 0 };
        let foot = (text.y0 - measures.overhang).max(room.y0);
        let height = measures.height.min(room.y1 - foot).max(0);
        let (y, flags) = self.shape.unwrap_or((foot, height.cast_unsigned() & caret_flag::HEIGHT | measures.style));
        let caret = Caret { window: self.window, icon: self.icon, at: point(x - scroll, y), flags, index, scroll };
        move_to(os, Some(caret));
    }
}

/// A request that is waiting for the font manager.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measuring {
    request: Request,
    indexes: Vec<u32>,
    /// It measures as far as each of the indexes, and then the whole text.
    gauge: Gauge,
}

impl Continuation for Measuring {
    const NAME: &str = "measuring for the caret";

    fn resume(mut self, os: &mut Os) -> Result {
        let widths = match self.gauge.advance(os) {
            Progress::Waiting => {
                os.then(self);
                return Ok(());
            }
            Progress::Done => self.gauge.widths,
            // An icon whose font has gone can still be typed in.
            Progress::Failed => vec![0],
        };
        let size = point(widths.last().copied().unwrap_or(0), self.gauge.top - self.gauge.bottom);
        let gaps = self.indexes.into_iter().zip(widths).collect();
        self.request.fulfil(os, Measures { size, gaps, overhang: 0, height: size.y, style: 0 });
        Ok(())
    }
}

fn put(os: &mut Os, window: u32, handle: u32, place: Place, shape: Option<(i32, u32)>) -> Result {
    const FURTHEST_INDEX: u32 = 0xFFFF;
    let found = Wimp::of(os).window(window)?;
    let (icon, sprite_area) = (*found.icons.get(handle as usize).ok_or_else(errors::bad_icon)?, found.sprite_area);
    let contents = Contents::of(os, &icon, sprite_area);
    let pixel = screen::pixel_size(os);
    let layout = icon::layout_of(&icon, &contents, pixel);
    let request = Request { window, icon: handle, place, layout, shape };
    let length = contents.text.chars().count() as u32;
    let indexes: Vec<u32> = match place {
        Place::Index(u32::MAX) => vec![length],
        Place::Index(index) => vec![index],
        Place::Near(_) => (0..=length).collect(),
    };
    if icon.has(flag::OUTLINE_FONT) {
        let lengths = indexes.iter().chain([&length]).map(|&index| index.min(length) as usize).collect();
        os.then(Measuring { request, indexes, gauge: Gauge::new(icon.flags >> 24, contents.shown_text(), lengths) });
    } else {
        let offset = |index: u32| index.min(FURTHEST_INDEX) as i32 * CHARACTER.x;
        let gaps = indexes.into_iter().rev().map(|index| (index, offset(index))).collect();
        let size = point(offset(length), CHARACTER.y);
        request.fulfil(os, Measures { size, gaps, overhang: pixel.y, height: USUAL_HEIGHT, style: caret_flag::PLAIN });
    }
    Ok(())
}

/// For an outline font, the move is only scheduled.
pub fn put_in_icon(os: &mut Os, window: u32, handle: u32, place: Place) -> Result {
    put(os, window, handle, place, None)
}

/// Wimp_SetCaretPosition.
pub fn set_position(os: &mut Os) -> Result {
    let [window, rest @ .., _, _, _, _] = os.frame.r;
    let [icon, x, y, flags, index] = rest;
    let wimp = Wimp::of_mut(os);
    let found = wimp.windows.get(&window).filter(|_| window.cast_signed() > 0);
    let icon_count = found.map(|window| window.icons.len());
    wimp.absent_caret = icon_count.is_none().then_some(rest);
    let at = Point::from_words([x, y]);
    match icon_count {
        None => {
            move_to(os, None);
            os.set_reg(0, NONE);
        }
        Some(_) if stack::bearer_of_focus(wimp, window).is_none() => {
            // The window's task is told that it has the caret, all the same.
            let owner = wimp.owner_of(window, NONE);
            move_to(os, None);
            Wimp::of_mut(os).tell(owner, Event::new(reason::GAIN_CARET, &[window, icon, x, y, flags, index]));
            return Err(Error::new(0x287, "Input focus window not found"));
        }
        Some(count) if icon as usize >= count => move_to(os, Some(Caret { window, icon, at, flags, index, scroll: 0 })),
        Some(_) if index.cast_signed() < 0 => put(os, window, icon, Place::Near(at), None)?,
        Some(_) => put(os, window, icon, Place::Index(index), (flags != NONE).then_some((at.y, flags)))?,
    }
    Ok(())
}

/// Wimp_GetCaretPosition.
pub fn get_position(os: &mut Os) -> Result {
    let wimp = Wimp::of(os);
    let mut words = stack::caret_words(wimp.caret);
    if let Some(rest) = wimp.absent_caret.filter(|_| wimp.caret.is_none()) {
        words[1..].copy_from_slice(&rest);
    }
    os.write_words(os.reg(1), &words)
}
