//! Keeping what can be kept of a picture that moves, and marking the rest for redrawing.

use syracuse_kernel::{Module, Os, Result};

use super::{furniture, redraw};
use crate::wimp::screen;
use crate::wimp::screen::paint::Stroke;
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::pointer::part;
use crate::wimp::state::region::Region;
use crate::wimp::state::window::Placing;

/// Where a window is, and what can be seen of it there.
pub struct View {
    placing: Placing,
    whole: Region,
    work_area: Region,
}

pub fn view(os: &Os, handle: u32, placing: Placing) -> View {
    View { placing, whole: redraw::seen(os, handle), work_area: redraw::seen_within(os, handle, placing.visible) }
}

/// An order in which no part's source is overwritten before it has been copied.
fn in_safe_order(Region(mut waiting): Region, by: Point) -> Region {
    let back = Point::default().minus(by);
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_safe = |&area: &Rect| waiting.iter().all(|&it| it == area || it.moved(back).overlap(area).is_none());
        let next = waiting.iter().position(is_safe).unwrap_or(0);
        ordered.push(waiting.remove(next));
    }
    Region(ordered)
}

/// Copies what is good of `source` into `destination`, and gives the part that it filled.
fn copy(os: &mut Os, source: &Region, destination: &Region, by: Point) -> Region {
    /// Finding a safe order takes too long for more rectangles than this, so they are redrawn.
    const MOST_COPIED: usize = 128;
    let filled = destination.shared_with(&source.clone().without(&Wimp::of(os).invalid).moved(by));
    if by == Point::default() {
        return filled;
    } else if filled.0.len() > MOST_COPIED {
        return Region::default();
    }
    let filled = in_safe_order(filled, by);
    let copies = filled.0.iter().map(|area| Stroke::Copy(area.moved(Point::default().minus(by)), by));
    if !filled.is_empty() {
        redraw::show(os, [Stroke::Clip(screen::bounds(os))].into_iter().chain(copies).collect());
    }
    filled
}

/// What is still right of the furniture of a window that has only scrolled.
fn furniture_kept(os: &Os, handle: u32, old: &View, new: &View) -> Result<Region> {
    let (window, pixel) = (Wimp::of(os).window(handle)?, screen::pixel_size(os));
    let mut kept = old.whole.clone();
    kept.remove(old.placing.visible);
    let scrolled = new.placing.scroll.minus(old.placing.scroll);
    for (bar, distance) in [(part::HORIZONTAL_BAR, scrolled.x), (part::VERTICAL_BAR, scrolled.y)] {
        if let Some(well) = furniture::piece(window, bar, pixel).filter(|_| distance != 0) {
            kept.remove(well.grown(-pixel.x, -pixel.y));
        }
    }
    Ok(kept.without(&Wimp::of(os).invalid))
}

/// Brings the screen into line with a window that has been opened.
pub fn follow_window(os: &mut Os, handle: u32, old: &View, new: &View) -> Result {
    let (from, to) = (old.placing, new.placing);
    let size = |placing: Placing| (placing.visible.width(), placing.visible.height());
    let has_same_furniture = size(from) == size(to) && from.scroll == to.scroll;
    let has_only_scrolled = !has_same_furniture && (from.visible, from.behind) == (to.visible, to.behind);
    let by = to.origin().minus(from.origin());
    let copied = match has_same_furniture {
        true => copy(os, &old.whole, &new.whole, by),
        false => copy(os, &old.work_area, &new.work_area, by),
    };
    let untouched = if has_only_scrolled { furniture_kept(os, handle, old, new)? } else { Region::default() };
    redraw::invalidate(os, &old.whole);
    redraw::invalidate(os, &new.whole);
    Wimp::of_mut(os).invalid.remove_all(&copied);
    Wimp::of_mut(os).invalid.remove_all(&untouched);
    Ok(())
}

/// Copies a part of a work area so that its bottom left corner is at `corner`. The caret is copied with the rest.
pub fn copy_block(os: &mut Os, handle: u32, source: Rect, corner: Point) -> Result {
    let by = corner.minus(point(source.x0, source.y0));
    let [from, to] = [source, source.moved(by)].map(|area| redraw::seen_of_work_area(os, handle, area));
    let work_area = redraw::seen_within(os, handle, Wimp::of(os).window(handle)?.placing.visible);
    let copied = copy(os, &from, &work_area, by.on_grid(screen::pixel_size(os)));
    redraw::invalidate(os, &to.without(&Wimp::of(os).invalid));
    Wimp::of_mut(os).invalid.remove_all(&copied);
    Ok(())
}
