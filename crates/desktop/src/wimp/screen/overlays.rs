//! The caret and the drag box, which lie over the windows and are taken off by drawing them again.

use syracuse_kernel::{Module, Os, Routine, registers};

use super::colours::{BLACK, RED};
use super::paint::{Stroke, paint};
use crate::wimp::state::geometry::{Point, Rect, rect};
use crate::wimp::state::pointer::Drag;
use crate::wimp::state::{Caret, Wimp};

pub mod drag_type {
    pub const POSITION: u32 = 1;
    pub const SIZE: u32 = 2;
    pub const HORIZONTAL_SCROLL: u32 = 3;
    pub const VERTICAL_SCROLL: u32 = 4;
    pub const FIXED_BOX: u32 = 5;
    pub const RUBBER_BOX: u32 = 6;
    pub const POINT: u32 = 7;
    pub const OWN_FIXED_BOX: u32 = 8;
    pub const OWN_RUBBER_BOX: u32 = 9;
    pub const LASTING_FIXED_BOX: u32 = 10;
    pub const LASTING_RUBBER_BOX: u32 = 11;
    pub const BOTH_SCROLLS: u32 = 12;
}

/// Draws or removes the caret, for a work area whose origin is there.
pub fn invert_caret(scene: &mut Vec<Stroke>, caret: &Caret, origin: Point, pixel: Point) {
    const INVISIBLE: u32 = 1 << 25;
    const HAS_COLOUR: u32 = 1 << 26;
    if caret.flags & INVISIBLE != 0 {
        return;
    }
    let colour = if caret.flags & HAS_COLOUR != 0 { (caret.flags >> 16) as u8 } else { RED };
    let foot = caret.at.plus(origin).on_grid(pixel);
    let top = (foot.y + (caret.flags & 0xFFFF) as i32) & -pixel.y;
    scene.push(Stroke::Invert(rect(foot.x, foot.y + pixel.y, foot.x + pixel.x, top - pixel.y), colour));
    for y in [foot.y, top - pixel.y] {
        scene.push(Stroke::Invert(rect(foot.x - 2 * pixel.x, y, foot.x + 3 * pixel.x, y + pixel.y), colour));
    }
}

fn invert_box(os: &mut Os, area: Rect) {
    const DASH: usize = 16;
    let (screen, pixel) = (super::bounds(os), super::pixel_size(os));
    let area = rect(area.x0.min(area.x1), area.y0.min(area.y1), area.x0.max(area.x1), area.y0.max(area.y1));
    let mut scene = vec![Stroke::Clip(screen)];
    for edge in area.on_grid(pixel).edges(pixel).into_iter().filter_map(|edge| edge.overlap(screen)) {
        let across = (edge.x0..edge.x1).step_by(DASH);
        let corners = across.flat_map(|x| (edge.y0..edge.y1).step_by(DASH).map(move |y| (x, y)));
        let dashes = corners.filter_map(|(x, y)| rect(x, y, x + DASH as i32 / 2, y + DASH as i32 / 2).overlap(edge));
        scene.extend(dashes.map(|dash| Stroke::Invert(dash, BLACK)));
    }
    paint(os, scene);
}

fn call_routine(os: &mut Os, drag: &Drag, address: u32, boxes: &[Rect]) {
    let words: Vec<u32> = boxes.iter().flat_map(|area| area.words()).collect();
    paint(os, vec![Stroke::Clip(super::bounds(os))]);
    os.enter(os.gate(Routine { address, r12: drag.routines[0] }, registers(&words)));
}

/// Schedules the moving of the drag box to a place, or its removal.
fn place_drag_box(os: &mut Os, wanted: Option<Rect>) {
    let Some(drag) = Wimp::of(os).pointer.drag.filter(|drag| drag.shown != wanted) else { return };
    Wimp::of_mut(os).pointer.drag = Some(Drag { shown: wanted, ..drag });
    let [_, draw, remove, shift] = drag.routines;
    match (drag.kind, drag.shown.zip(wanted)) {
        (drag_type::FIXED_BOX | drag_type::RUBBER_BOX, _) => {
            drag.shown.into_iter().chain(wanted).for_each(|area| invert_box(os, area));
        }
        (drag_type::OWN_FIXED_BOX..=drag_type::LASTING_RUBBER_BOX, Some((old, new))) if shift.cast_signed() > 0 => {
            call_routine(os, &drag, shift, &[new, old]);
        }
        (drag_type::OWN_FIXED_BOX..=drag_type::LASTING_RUBBER_BOX, _) => {
            for (area, routine) in [(drag.shown, remove), (wanted, draw)] {
                if let Some(area) = area.filter(|_| routine.cast_signed() > 0) {
                    call_routine(os, &drag, routine, &[area]);
                }
            }
        }
        _ => {}
    }
}

/// Whatever draws on the desktop does this first. The next poll puts the box back.
pub fn hide_drag_box(os: &mut Os) {
    place_drag_box(os, None);
}

pub fn show_drag_box(os: &mut Os) {
    place_drag_box(os, Wimp::of(os).pointer.drag.map(|drag| drag.present));
}
