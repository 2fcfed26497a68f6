//! The box that shows a drag. It lies over the windows, and is taken off by drawing it again or by its task's routine.

use syracuse_kernel::{Module, Os, Routine, registers};

use crate::wimp::screen;
use crate::wimp::screen::colours::BLACK;
use crate::wimp::screen::paint::{Stroke, paint};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Rect, rect};
use crate::wimp::state::pointer::{Drag, DragLook};

/// From the start of one dash to the start of the next.
const DASH: i32 = 16;

fn invert_dashes(os: &mut Os, area: Rect) {
    let (screen, pixel) = (screen::bounds(os), screen::pixel_size(os));
    let area = rect(area.x0.min(area.x1), area.y0.min(area.y1), area.x0.max(area.x1), area.y0.max(area.y1));
    let mut scene = vec![Stroke::Clip(screen)];
    for edge in area.on_grid(pixel).edges(pixel).into_iter().filter_map(|edge| edge.overlap(screen)) {
        let across = (edge.x0..edge.x1).step_by(DASH as usize);
        let corners = across.flat_map(|x| (edge.y0..edge.y1).step_by(DASH as usize).map(move |y| (x, y)));
        let dashes = corners.filter_map(|(x, y)| rect(x, y, x + DASH / 2, y + DASH / 2).overlap(edge));
        scene.extend(dashes.map(|dash| Stroke::Invert(dash, BLACK)));
    }
    paint(os, scene);
}

fn is_routine(address: u32) -> bool {
    address.cast_signed() > 0
}

fn call_routine(os: &mut Os, routine: Routine, area: Rect, area_before: Rect) {
    if is_routine(routine.address) {
        paint(os, vec![Stroke::Clip(screen::bounds(os))]);
        os.enter(os.gate(routine, registers(&[area.words(), area_before.words()].concat())));
    }
}

/// Schedules the moving of the box to a place, or its removal.
fn place(os: &mut Os, wanted: Option<Rect>) {
    let Some(drag) = Wimp::of(os).pointer.drag.filter(|drag| drag.shown != wanted) else { return };
    Wimp::of_mut(os).pointer.drag = Some(Drag { shown: wanted, ..drag });
    match (drag.look, drag.shown.zip(wanted)) {
        (DragLook::Nothing, _) => {}
        (DragLook::Dashes, _) => drag.shown.into_iter().chain(wanted).for_each(|area| invert_dashes(os, area)),
        (DragLook::Own { r12, shift, .. }, Some((old, new))) if is_routine(shift) => {
            call_routine(os, Routine { address: shift, r12 }, new, old);
        }
        (DragLook::Own { r12, draw, remove, .. }, _) => {
            for (area, address) in [(drag.shown, remove), (wanted, draw)] {
                if let Some(area) = area {
                    call_routine(os, Routine { address, r12 }, area, drag.shown.unwrap_or(area));
                }
            }
        }
    }
}

/// Whatever draws on the desktop does this first. The next poll puts the box back.
pub fn hide(os: &mut Os) {
    place(os, None);
}

pub fn show(os: &mut Os) {
    place(os, Wimp::of(os).pointer.drag.map(|drag| drag.present));
}
