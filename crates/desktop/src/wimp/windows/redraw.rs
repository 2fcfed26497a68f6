//! What of each window can be seen, and bringing that up to date.

use syracuse_kernel::{Module, Os};

use super::{drag_box, furniture, furniture_look};
use crate::wimp::screen;
use crate::wimp::screen::icon::{self, Setting};
use crate::wimp::screen::paint::{Stroke, paint};
use crate::wimp::state::geometry::{Rect, rect};
use crate::wimp::state::pointer::Target;
use crate::wimp::state::region::Region;
use crate::wimp::state::window::{Window, colour, flag};
use crate::wimp::state::{CommandWindow, Wimp};

/// Past this many rectangles, it is quicker to redraw everything.
const MOST_INVALID: usize = 256;

/// What of an area is on the screen, and under no window that is in front of this one.
pub fn seen_within(os: &Os, handle: u32, area: Rect) -> Region {
    let (wimp, pixel) = (Wimp::of(os), screen::pixel_size(os));
    let Some(area) = area.overlap(screen::bounds(os)).filter(|_| wimp.is_open(handle)) else {
        return Region::default();
    };
    let mut region = Region::of(area);
    let in_front = wimp.stacked().take_while(|other| other.handle != handle);
    in_front.for_each(|other| region.remove(furniture::outline(other, pixel)));
    region
}

/// What can be seen of a window, with its furniture.
pub fn seen(os: &Os, handle: u32) -> Region {
    let outline = Wimp::of(os).window(handle).map(|window| furniture::outline(window, screen::pixel_size(os)));
    seen_within(os, handle, outline.unwrap_or_default())
}

/// What can be seen of a part of a window's work area.
pub fn seen_of_work_area(os: &Os, handle: u32, area: Rect) -> Region {
    let Ok(&Window { placing, .. }) = Wimp::of(os).window(handle) else { return Region::default() };
    let area = area.moved(placing.origin()).on_grid(screen::pixel_size(os));
    seen_within(os, handle, area.overlap(placing.visible).unwrap_or_default())
}

pub fn invalidate(os: &mut Os, region: &Region) {
    let screen = screen::bounds(os);
    let invalid = &mut Wimp::of_mut(os).invalid;
    for area in region.0.iter().filter_map(|area| area.overlap(screen)) {
        invalid.add(area);
        if invalid.0.len() > MOST_INVALID {
            *invalid = Region::of(screen);
            break;
        }
    }
}

/// Has all of a window but its work area redrawn later.
pub fn invalidate_furniture(os: &mut Os, handle: u32) {
    let mut region = seen(os, handle);
    region.remove(Wimp::of(os).window(handle).map(|window| window.placing.visible).unwrap_or_default());
    invalidate(os, &region);
}

/// Has everything drawn afresh, with each window fitted to the pixels and the tool sprites as they now are.
pub fn invalidate_screen(os: &mut Os) {
    let (excess, pixel) = (furniture::tool_excess(os), screen::pixel_size(os));
    for window in Wimp::of_mut(os).windows.values_mut() {
        window.tool_excess = excess;
        if window.has(flag::OPEN) {
            window.placing.visible = window.placing.visible.on_grid(pixel);
            window.placing.scroll = window.placing.scroll.on_grid(pixel);
        }
    }
    Wimp::of_mut(os).invalid = Region::of(screen::bounds(os));
}

/// Whether the desktop is what is on the screen, so that it may be drawn on.
pub(super) fn is_showing(os: &Os) -> bool {
    let wimp = Wimp::of(os);
    wimp.screen.is_set_up && !matches!(wimp.command_window, CommandWindow::Open { .. })
}

/// Schedules a scene on the desktop, after which the graphics window is the task's own again.
pub fn show(os: &mut Os, mut scene: Vec<Stroke>) {
    if !scene.is_empty() && is_showing(os) {
        let own = Wimp::of(os).redraw.as_ref().and_then(|redraw| redraw.present);
        scene.push(Stroke::Clip(own.unwrap_or(screen::bounds(os))));
        drag_box::hide(os);
        paint(os, scene);
    }
}

/// Runs `work` with a window lent out of the Wimp's state, so that it can be drawn without being copied.
pub(super) fn with_window(os: &mut Os, handle: u32, work: impl FnOnce(&mut Os, &Window)) {
    if let Some(window) = Wimp::of_mut(os).windows.remove(&handle) {
        work(os, &window);
        Wimp::of_mut(os).windows.insert(handle, window);
    }
}

pub(super) fn clear(scene: &mut Vec<Stroke>, window: &Window, area: Rect) {
    let background = window.colours[colour::BACKGROUND];
    scene.push(Stroke::PatternOrigin(window.placing.origin()));
    scene.extend((background != colour::TRANSPARENT).then_some(Stroke::Fill(area, background)));
}

pub(super) fn invert_caret(os: &Os, scene: &mut Vec<Stroke>, window: &Window) {
    if let Some(caret) = Wimp::of(os).caret.filter(|caret| caret.window == window.handle) {
        scene.extend(Stroke::caret(&caret, window.placing.origin()));
    }
}

/// What goes over the task's own drawing: a menu's dotted lines, the icons and the caret.
pub(super) fn finish(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, area: Rect) {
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

pub(super) fn draw_furniture(os: &mut Os, scene: &mut Vec<Stroke>, window: &Window, region: &Region) {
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

/// Shows that a tool has been pressed or released. RISC OS's own tools do not change, so no task is troubled for ours.
pub fn update_tool(os: &mut Os, tool: Target) {
    let Ok(window) = Wimp::of(os).window(tool.window) else { return };
    let area = furniture::piece(window, tool.icon, screen::pixel_size(os)).unwrap_or_default();
    let region = seen_within(os, tool.window, area);
    if Wimp::of(os).screen.tool_sprites != 0 && furniture::is_arrow(tool.icon) {
        return invalidate(os, &region);
    }
    let mut scene = Vec::new();
    with_window(os, tool.window, |os, window| draw_furniture(os, &mut scene, window, &region));
    show(os, scene);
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
