//! What of each window can be seen, and bringing that up to date.

use syracuse_kernel::{Module, Os, Result};

use super::{furniture, furniture_look};
use crate::wimp::screen::colours::{BLACK, GREY};
use crate::wimp::screen::icon::{self, Setting};
use crate::wimp::screen::paint::{Stroke, paint};
use crate::wimp::screen::{self, overlays};
use crate::wimp::state::geometry::{Point, Rect, rect};
use crate::wimp::state::icon::flag as icon_flag;
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{Window, colour, flag};
use crate::wimp::state::{CommandWindow, Redraw, Wimp, errors};

/// Past this many rectangles, it is quicker to redraw everything.
const MOST_INVALID: usize = 256;

/// What can be seen of a window, with its furniture.
pub fn seen(os: &Os, handle: u32) -> Region {
    let (wimp, pixel) = (Wimp::of(os), screen::pixel_size(os));
    let Some(window) = wimp.stacked().find(|window| window.handle == handle) else { return Region::default() };
    let mut region = Region::of(furniture::outline(window, pixel)).within(screen::bounds(os));
    let in_front = wimp.stacked().take_while(|other| other.handle != handle);
    in_front.for_each(|other| region.remove(furniture::outline(other, pixel)));
    region
}

/// What can be seen of a part of a window's work area.
pub fn seen_of_work_area(os: &Os, handle: u32, area: Rect) -> Region {
    let Ok(window) = Wimp::of(os).window(handle) else { return Region::default() };
    let area = area.covering_pixels(screen::pixel_size(os)).moved(window.placing.origin());
    seen(os, handle).within(window.placing.visible).within(area)
}

pub fn invalidate(os: &mut Os, region: &Region) {
    let screen = screen::bounds(os);
    let invalid = &mut Wimp::of_mut(os).invalid;
    invalid.add_all(&region.within(screen));
    if invalid.0.len() > MOST_INVALID {
        *invalid = Region::of(screen);
    }
}

pub fn invalidate_screen(os: &mut Os) {
    Wimp::of_mut(os).invalid = Region::of(screen::bounds(os));
}

/// Whether the desktop is what is on the screen, so that it may be drawn on.
fn is_showing(os: &Os) -> bool {
    let wimp = Wimp::of(os);
    wimp.screen.is_set_up && !matches!(wimp.command_window, CommandWindow::Open { .. })
}

/// Schedules a scene on the desktop, after which the graphics window is the task's own again.
pub fn show(os: &mut Os, mut scene: Vec<Stroke>) {
    if !scene.is_empty() && is_showing(os) {
        let own = Wimp::of(os).redraw.as_ref().and_then(|redraw| redraw.present);
        scene.push(Stroke::Clip(own.unwrap_or(screen::bounds(os))));
        overlays::hide_drag_box(os);
        paint(os, scene);
    }
}

/// Runs `work` with a window lent out of the Wimp's state, so that it can be drawn without being copied.
fn with_window(os: &mut Os, handle: u32, work: impl FnOnce(&mut Os, &Window)) {
    if let Some(window) = Wimp::of_mut(os).windows.remove(&handle) {
        work(os, &window);
        Wimp::of_mut(os).windows.insert(handle, window);
    }
}

fn clear(scene: &mut Vec<Stroke>, window: &Window, area: Rect) {
    let background = window.colours[colour::BACKGROUND];
    scene.extend((background != colour::TRANSPARENT).then_some(Stroke::Fill(area, background)));
}

fn invert_caret(os: &Os, scene: &mut Vec<Stroke>, window: &Window) {
    if let Some(caret) = Wimp::of(os).caret.filter(|caret| caret.window == window.handle) {
        overlays::invert_caret(scene, &caret, window.placing.origin(), screen::pixel_size(os));
    }
}

/// What goes over the task's own drawing: a menu's dotted lines, the icons and the caret.
fn finish(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, area: Rect) {
    const DOT: i32 = 8;
    let (origin, pixel, visible) = (window.placing.origin(), screen::pixel_size(os), window.placing.visible);
    for y in window.menu_lines.iter().flatten().map(|y| (origin.y + y) & -pixel.y) {
        let dots = (visible.x0..area.x1).step_by(2 * DOT as usize).map(|x| rect(x, y, x + DOT, y + pixel.y));
        let colour = window.colours[colour::FOREGROUND];
        scene.extend(dots.filter_map(|dot| dot.overlap(area)).map(|dot| Stroke::Fill(dot, colour)));
    }
    let caret = Wimp::of(os).caret.filter(|caret| caret.window == window.handle);
    for (handle, icon) in (0..).zip(&window.icons) {
        let scroll = caret.filter(|caret| caret.icon == handle).map_or(0, |caret| caret.scroll);
        icon::draw(os, scene, icon, Setting { origin, sprite_area: window.sprite_area, clip: Some(area), scroll });
    }
    invert_caret(os, scene, window);
}

fn draw_furniture(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, region: &Region) {
    for &area in region.0.iter().filter(|&&area| area.overlap(window.placing.visible) != Some(area)) {
        scene.push(Stroke::Clip(area));
        furniture_look::draw(os, scene, window, area);
    }
}

/// Draws parts of a window, with its furniture, without its task's help.
pub fn draw_unaided(os: &mut Os, handle: u32, region: &Region) {
    let mut scene = Vec::new();
    with_window(os, handle, |os, window| {
        draw_furniture(os, &mut scene, window, region);
        for area in region.within(window.placing.visible).0 {
            scene.push(Stroke::Clip(area));
            clear(&mut scene, window, area);
            finish(os, &mut scene, window, area);
        }
    });
    show(os, scene);
}

/// Draws a window's furniture afresh, or just one piece of it.
pub fn update_furniture(os: &mut Os, handle: u32, piece: Option<u32>) {
    let Ok(window) = Wimp::of(os).window(handle) else { return };
    let mut region = seen(os, handle);
    if let Some(piece) = piece {
        region = region.within(furniture::piece(window, piece, screen::pixel_size(os)).unwrap_or_default());
    }
    let mut scene = Vec::new();
    with_window(os, handle, |os, window| draw_furniture(os, &mut scene, window, &region));
    show(os, scene);
}

/// Shows a change to an icon: at once if that can be done, and otherwise by asking for a redraw.
pub fn update_icon(os: &mut Os, handle: u32, icon: u32) {
    let Ok(window) = Wimp::of(os).window(handle) else { return };
    let Some(&icon) = window.icons.get(icon as usize) else { return };
    let region = seen_of_work_area(os, handle, icon.bounds);
    let is_transparent = window.colours[colour::BACKGROUND] == colour::TRANSPARENT && !icon.has(icon_flag::FILLED);
    if icon.has(icon_flag::NEEDS_HELP)
        || !window.has(flag::AUTO_REDRAW) && (icon.has(icon_flag::DELETED) || is_transparent)
    {
        invalidate(os, &region);
    } else {
        draw_unaided(os, handle, &region.without(&Wimp::of(os).invalid));
    }
}

/// Draws the caret where it now is, or takes it off.
pub fn flip_caret(os: &mut Os) {
    let wimp = Wimp::of(os);
    let Some(window) = wimp.caret.and_then(|caret| wimp.windows.get(&caret.window)) else { return };
    let mut scene = Vec::new();
    for area in seen(os, window.handle).within(window.placing.visible).0 {
        scene.push(Stroke::Clip(area));
        invert_caret(os, &mut scene, window);
    }
    show(os, scene);
}

/// Moves pixels so that they end up in `destination`, in an order in which none is overwritten before it has moved.
pub fn copy(os: &mut Os, destination: &Region, by: Point) {
    let mut sources = destination.moved(Point::default().minus(by)).0;
    let mut scene = vec![Stroke::Clip(screen::bounds(os))];
    while !sources.is_empty() {
        let is_safe =
            |&area: &Rect| sources.iter().all(|&other| other == area || other.overlap(area.moved(by)).is_none());
        let next = sources.iter().position(is_safe).unwrap_or(0);
        scene.push(Stroke::Copy(sources.swap_remove(next), by));
    }
    show(os, scene);
}

/// Takes what can be seen of a window out of the invalid part of the screen.
fn take_invalid(os: &mut Os, handle: u32) -> Region {
    let region = Wimp::of(os).invalid.shared_with(&seen(os, handle));
    let invalid = &mut Wimp::of_mut(os).invalid;
    *invalid = std::mem::take(invalid).without(&region);
    region
}

/// Draws all that needs no task's help, as far back as the first window that does, and gives that.
pub fn next_request(os: &mut Os, can_redraw: fn(&Wimp, u32) -> bool) -> Option<u32> {
    if Wimp::of(os).invalid.is_empty() {
        return None;
    }
    let pixel = screen::pixel_size(os);
    let mut uncovered = Wimp::of(os).invalid.clone();
    for handle in Wimp::of(os).stack.clone() {
        let Ok(window) = Wimp::of(os).window(handle) else { continue };
        let (outline, owner) = (furniture::outline(window, pixel), window.owner);
        let needs_task = uncovered.touches(window.placing.visible) && !window.has(flag::AUTO_REDRAW);
        if needs_task && can_redraw(Wimp::of(os), owner) {
            return Some(handle);
        } else if !needs_task && uncovered.touches(outline) {
            let region = take_invalid(os, handle);
            draw_unaided(os, handle, &region);
        }
        uncovered.remove(outline);
    }
    let invalid = &mut Wimp::of_mut(os).invalid;
    *invalid = std::mem::take(invalid).without(&uncovered);
    show(os, uncovered.0.into_iter().flat_map(|area| [Stroke::Clip(area), Stroke::Fill(area, GREY)]).collect());
    None
}

/// Finishes, unaided, a redraw that its task has left undone.
pub fn finish_abandoned(os: &mut Os) {
    let Some(Redraw { window, is_update, present, left }) = Wimp::of_mut(os).redraw.take() else { return };
    let mut scene: Vec<Stroke> = present.map(Stroke::Clip).into_iter().collect();
    with_window(os, window, |os, window| present.into_iter().for_each(|area| finish(os, &mut scene, window, area)));
    show(os, scene);
    if !is_update {
        draw_unaided(os, window, &Region(left.into()));
    }
}

/// Notes that a task has been asked to redraw a window. If it does not, the window is cleared.
pub fn expect_redraw(os: &mut Os, handle: u32) {
    let region = take_invalid(os, handle);
    let mut scene = Vec::new();
    let mut left = Region::default();
    with_window(os, handle, |os, window| {
        draw_furniture(os, &mut scene, window, &region);
        left = region.within(window.placing.visible);
    });
    show(os, scene);
    Wimp::of_mut(os).redraw = Some(Redraw { window: handle, is_update: false, present: None, left: left.0.into() });
}

/// Wimp_RedrawWindow.
pub fn redraw_window(os: &mut Os) -> Result {
    let handle = os.read_word(os.reg(1))?;
    Wimp::of(os).window(handle)?;
    let is_expected = |redraw: &Redraw| redraw.window == handle && redraw.present.is_none();
    if !Wimp::of(os).redraw.as_ref().is_some_and(is_expected) {
        finish_abandoned(os);
        expect_redraw(os, handle);
    }
    get_rectangle(os)
}

/// Wimp_UpdateWindow.
pub fn update_window(os: &mut Os) -> Result {
    let [handle, area @ ..] = os.read_words::<5>(os.reg(1))?;
    Wimp::of(os).window(handle)?;
    finish_abandoned(os);
    let region = if is_showing(os) { seen_of_work_area(os, handle, Rect::from_words(area)) } else { Region::default() };
    Wimp::of_mut(os).redraw = Some(Redraw { window: handle, is_update: true, present: None, left: region.0.into() });
    get_rectangle(os)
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
            finish(os, &mut scene, window, area);
        }
        if let Some(area) = next {
            scene.push(Stroke::Clip(area));
            if redraw.is_update {
                invert_caret(os, &mut scene, window)
            } else {
                clear(&mut scene, window, area)
            }
            let [foreground, background] = [colour::FOREGROUND, colour::BACKGROUND].map(|it| window.colours[it]);
            scene.push(Stroke::Colours(foreground, if background == colour::TRANSPARENT { BLACK } else { background }));
        }
    });
    redraw.present = next;
    Wimp::of_mut(os).redraw = next.map(|_| redraw);
    show(os, scene);
    os.charge(CYCLES);
    os.set_reg(0, if next.is_some() { u32::MAX } else { 0 });
    let position = [&placing.visible.words()[..], &placing.scroll.words()].concat();
    os.write_words(block + 4, &[position, next.map_or(Vec::new(), |area| area.words().into())].concat())
}

/// Wimp_BlockCopy.
pub fn block_copy(os: &mut Os) -> Result {
    let [handle, x0, y0, x1, y1, x, y, ..] = os.frame.r;
    let has_caret = Wimp::of(os).caret.is_some_and(|caret| caret.window == handle);
    Wimp::of(os).window(handle)?;
    let pixel = screen::pixel_size(os);
    let source = Rect::from_words([x0, y0, x1, y1]).on_grid(pixel);
    let by = Point::from_words([x, y]).on_grid(pixel).minus(Point { x: source.x0, y: source.y0 });
    let wanted = seen_of_work_area(os, handle, source.moved(by));
    let copied = seen_of_work_area(os, handle, source).without(&Wimp::of(os).invalid).moved(by).shared_with(&wanted);
    if has_caret {
        flip_caret(os);
    }
    copy(os, &copied, by);
    if has_caret {
        flip_caret(os);
    }
    let invalid = &mut Wimp::of_mut(os).invalid;
    *invalid = std::mem::take(invalid).without(&copied);
    invalidate(os, &wanted.without(&copied));
    Ok(())
}
