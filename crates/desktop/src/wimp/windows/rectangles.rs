//! Asking tasks to redraw, and the loop of rectangles in which they do.

use syracuse_kernel::{Module, Os, Result};

use super::calls::own_window;
use super::furniture;
use super::redraw::{self, with_window};
use crate::wimp::screen;
use crate::wimp::screen::colours::{BLACK, GREY};
use crate::wimp::screen::paint::Stroke;
use crate::wimp::state::geometry::{Point, Rect};
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{colour, flag};
use crate::wimp::state::{Redraw, Wimp, errors};

/// Takes what can be seen of a window out of the invalid part of the screen. Gives its furniture and its work area.
fn take_invalid(os: &mut Os, handle: u32) -> Result<[Region; 2]> {
    let visible = Wimp::of(os).window(handle)?.placing.visible;
    let mut furniture = Wimp::of(os).invalid.shared_with(&redraw::seen(os, handle));
    let work_area = furniture.within(visible);
    furniture.remove(visible);
    let parts = [furniture, work_area];
    parts.iter().for_each(|part| Wimp::of_mut(os).invalid.remove_all(part));
    Ok(parts)
}

/// Draws all that needs no task's help, as far back as the first window that does, and gives that. Its task is asked
/// again and again until it answers.
pub fn next_request(os: &mut Os, can_redraw: fn(&Wimp, u32) -> bool) -> Option<u32> {
    Wimp::of_mut(os).requested = None;
    let pixel = screen::pixel_size(os);
    let mut uncovered = Wimp::of(os).invalid.clone();
    if uncovered.is_empty() {
        return None;
    }
    for handle in Wimp::of(os).stack.clone() {
        let Ok(window) = Wimp::of(os).window(handle) else { continue };
        let outline = furniture::outline(window, pixel);
        if !uncovered.touches(outline) {
            continue;
        } else if window.has(flag::AUTO_REDRAW) {
            take_invalid(os, handle).iter().flatten().for_each(|part| redraw::draw_unaided(os, handle, part));
        } else if can_redraw(Wimp::of(os), window.owner) {
            Wimp::of_mut(os).requested = Some(handle);
            return Some(handle);
        }
        uncovered.remove(outline);
    }
    Wimp::of_mut(os).invalid.remove_all(&uncovered);
    let fills = uncovered.0.into_iter().flat_map(|area| [Stroke::Clip(area), Stroke::Fill(area, GREY)]);
    let mut scene: Vec<Stroke> = fills.collect();
    if !scene.is_empty() {
        scene.insert(0, Stroke::PatternOrigin(Point::default()));
    }
    redraw::show(os, scene);
    None
}

/// Finishes, unaided, a redraw that its task has left undone.
pub fn finish_abandoned(os: &mut Os) {
    let Some(Redraw { window, is_update, present, left }) = Wimp::of_mut(os).redraw.take() else { return };
    if let Some(area) = present {
        let mut scene = vec![Stroke::Clip(area)];
        with_window(os, window, |os, window| redraw::finish(os, &mut scene, window, area));
        redraw::show(os, scene);
    }
    if !is_update {
        redraw::draw_unaided(os, window, &Region(left.into()));
    }
}

fn begin(os: &mut Os, window: u32, is_update: bool, region: Region) -> Result {
    Wimp::of_mut(os).redraw = Some(Redraw { window, is_update, present: None, left: region.0.into() });
    get_rectangle(os)
}

/// Wimp_RedrawWindow.
pub fn redraw_window(os: &mut Os) -> Result {
    let handle = own_window(os, os.read_word(os.reg(1))?)?;
    finish_abandoned(os);
    // A task that was not asked is given all of its window.
    if Wimp::of_mut(os).requested.take() != Some(handle) {
        redraw::invalidate(os, &redraw::seen(os, handle));
    }
    let [furniture, work_area] = take_invalid(os, handle)?;
    redraw::draw_unaided(os, handle, &furniture);
    begin(os, handle, false, work_area)
}

/// Wimp_UpdateWindow. What is invalid is left for the redraw that is coming.
pub fn update_window(os: &mut Os) -> Result {
    let [handle, area @ ..] = os.read_words::<5>(os.reg(1))?;
    own_window(os, handle)?;
    finish_abandoned(os);
    let area = if redraw::is_showing(os) { Rect::from_words(area) } else { Rect::default() };
    let region = redraw::seen_of_work_area(os, handle, area).without(&Wimp::of(os).invalid);
    begin(os, handle, true, region)
}

/// Wimp_GetRectangle.
pub fn get_rectangle(os: &mut Os) -> Result {
    const CYCLES: u32 = 1200;
    let (block, handle) = (os.reg(1), os.read_word(os.reg(1))?);
    let placing = Wimp::of(os).window(handle)?.placing;
    let redraw = Wimp::of_mut(os).redraw.take_if(|redraw| redraw.window == handle);
    let mut redraw = redraw.ok_or_else(errors::bad_rectangle_call)?;
    let (last, next) = (redraw.present, redraw.left.pop_front());
    let mut scene = Vec::new();
    with_window(os, handle, |os, window| {
        if let Some(area) = last {
            scene.push(Stroke::Clip(area));
            redraw::finish(os, &mut scene, window, area);
        }
        if let Some(area) = next {
            scene.push(Stroke::Clip(area));
            if redraw.is_update {
                redraw::invert_caret(os, &mut scene, window)
            } else {
                redraw::clear(&mut scene, window, area)
            }
            let [foreground, background] = [colour::FOREGROUND, colour::BACKGROUND].map(|it| window.colours[it]);
            scene.push(Stroke::Colours(foreground, if background == colour::TRANSPARENT { BLACK } else { background }));
        }
    });
    redraw.present = next;
    Wimp::of_mut(os).redraw = next.map(|_| redraw);
    redraw::show(os, scene);
    os.charge(CYCLES);
    os.set_reg(0, if next.is_some() { u32::MAX } else { 0 });
    let position = [&placing.visible.words()[..], &placing.scroll.words()].concat();
    os.write_words(block + 4, &[position, next.map_or(Vec::new(), |area| area.words().into())].concat())
}
