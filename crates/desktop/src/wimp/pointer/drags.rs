//! Starting, following and ending drags, and Wimp_DragBox.

use syracuse_kernel::{Module, Os, Result, input};

use super::window_drags;
use crate::wimp::screen;
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::pointer::{Drag, DragLook, button, drag_type};
use crate::wimp::windows::calls::caller;
use crate::wimp::windows::drag_box;

/// Keeps the mouse to the pixels from the box's bottom left corner to its top right one, or else to the screen.
pub fn confine_mouse(os: &mut Os, to: Option<Rect>) {
    let (screen, pixel) = (screen::bounds(os), screen::pixel_size(os));
    let whole_screen = rect(0, 0, screen.x1 - pixel.x, screen.y1 - pixel.y);
    let area = to.filter(|area| area.x0 <= area.x1 && area.y0 <= area.y1).unwrap_or(whole_screen);
    let greatest = point(area.x1 + pixel.x - 1, area.y1 + pixel.y - 1);
    input::bound_mouse(os, [area.x0, area.y0], [greatest.x, greatest.y]);
    let at = &mut Wimp::of_mut(os).pointer.at;
    *at = point(at.x.clamp(area.x0, greatest.x), at.y.clamp(area.y0, greatest.y)).on_grid(pixel);
}

/// Where the mouse can go, from `mouse`, before `moving` would leave `parent`.
pub fn reach(mouse: Point, moving: Rect, parent: Rect) -> Rect {
    rect(parent.x0 - moving.x0, parent.y0 - moving.y0, parent.x1 - moving.x1, parent.y1 - moving.y1).moved(mouse)
}

/// Ends any drag, without a word to its task.
pub fn cancel(os: &mut Os) {
    drag_box::hide(os);
    if Wimp::of_mut(os).pointer.drag.take().is_some() {
        confine_mouse(os, None);
    }
}

/// Wimp_DragBox.
pub fn drag_box(os: &mut Os) -> Result {
    let (block, owner) = (os.reg(1), caller(os)?);
    cancel(os);
    if block.cast_signed() <= 0 {
        return Ok(());
    }
    let [handle, kind] = os.read_words(block)?;
    if drag_type::is_of_window(kind) {
        return window_drags::start(os, kind, handle, Wimp::of(os).pointer.buttons & button::ADJUST == 0);
    }
    let (given, parent) = (Rect::from_words(os.read_words(block + 8)?), Rect::from_words(os.read_words(block + 24)?));
    let from = Wimp::of(os).pointer.at;
    let first = if kind == drag_type::POINT { rect(from.x, from.y, from.x, from.y) } else { given };
    let look = match kind {
        drag_type::FIXED_BOX | drag_type::RUBBER_BOX => DragLook::Dashes,
        drag_type::OWN_FIXED_BOX..=drag_type::LASTING_RUBBER_BOX => {
            let [r12, draw, remove, shift] = os.read_words(block + 40)?;
            DragLook::Own { r12, draw, remove, shift }
        }
        _ => DragLook::Nothing,
    };
    Wimp::of_mut(os).pointer.drag = Some(Drag { kind, owner, from, first, present: first, look, ..Drag::default() });
    confine_mouse(os, Some(reach(from, first, parent)));
    drag_box::show(os);
    Ok(())
}

/// Moves the drag to where the mouse now is, and ends it if the buttons are up.
pub fn follow(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let Some(drag) = pointer.drag else { return Ok(()) };
    let has_ended = pointer.buttons == 0 && !drag_type::is_lasting(drag.kind);
    if drag_type::is_of_window(drag.kind) {
        // It fails if the window has been deleted.
        if window_drags::follow(os, drag, has_ended).is_err() || has_ended {
            cancel(os);
        }
        return Ok(());
    }
    let (moved, first) = (pointer.at.minus(drag.from), drag.first);
    let present = match drag_type::is_rubber(drag.kind) {
        true => Rect { x1: first.x1 + moved.x, y0: first.y0 + moved.y, ..first },
        false => first.moved(moved),
    };
    Wimp::of_mut(os).pointer.drag = Some(Drag { present, ..drag });
    if has_ended {
        cancel(os);
        Wimp::of_mut(os).tell(drag.owner, Event::new(reason::DRAG_ENDED, &present.words()));
    }
    Ok(())
}
