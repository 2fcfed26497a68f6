//! Drags: of windows, of their sliders, and of tasks' boxes.

use syracuse_kernel::{Module, Os, Result, input};

use crate::wimp::screen::overlays::{self, drag_type};
use crate::wimp::screen::{self};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, Rect, coordinate, point, rect};
use crate::wimp::state::pointer::{Drag, button, part};
use crate::wimp::state::window::{Placing, TOP};
use crate::wimp::state::{Wimp, errors};
use crate::wimp::windows::calls::caller;
use crate::wimp::windows::{furniture, stack};

fn is_of_window(kind: u32) -> bool {
    matches!(kind, drag_type::POSITION..=drag_type::VERTICAL_SCROLL | drag_type::BOTH_SCROLLS)
}

fn is_rubber(kind: u32) -> bool {
    matches!(kind, drag_type::RUBBER_BOX | drag_type::OWN_RUBBER_BOX | drag_type::LASTING_RUBBER_BOX)
}

fn new_drag(os: &Os, kind: u32, owner: u32, first_box: Rect) -> Drag {
    Drag {
        kind,
        owner,
        window: 0,
        from: Wimp::of(os).pointer.at,
        first_box,
        first_scroll: Point::default(),
        present: first_box,
        shown: None,
        routines: [0; 4],
        brings_to_front: false,
    }
}

/// Ends any drag, without a word to its task.
pub fn cancel(os: &mut Os) {
    overlays::hide_drag_box(os);
    if Wimp::of_mut(os).pointer.drag.take().is_some() {
        let screen = screen::bounds(os);
        input::bound_mouse(os, [0, 0], [screen.x1 - 1, screen.y1 - 1]);
    }
}

pub fn start_on_window(os: &mut Os, kind: u32, handle: u32, is_select: bool) -> Result {
    let (owner, placing) = (Wimp::of(os).window(handle)?.owner, stack::placing(os, handle)?);
    let brings_to_front = is_select && matches!(kind, drag_type::POSITION | drag_type::SIZE);
    let drag = new_drag(os, kind, owner, placing.visible);
    Wimp::of_mut(os).pointer.drag =
        Some(Drag { window: handle, first_scroll: placing.scroll, brings_to_front, ..drag });
    follow(os)
}

/// Wimp_DragBox.
pub fn drag_box(os: &mut Os) -> Result {
    let block = os.reg(1);
    cancel(os);
    if block.cast_signed() <= 0 {
        return Ok(());
    }
    let [handle, kind] = os.read_words(block)?;
    if is_of_window(kind) {
        return start_on_window(os, kind, handle, Wimp::of(os).pointer.buttons & button::ADJUST == 0);
    } else if !(drag_type::FIXED_BOX..=drag_type::LASTING_RUBBER_BOX).contains(&kind) {
        return Err(errors::bad_operation());
    }
    let (first, parent) = (Rect::from_words(os.read_words(block + 8)?), Rect::from_words(os.read_words(block + 24)?));
    let mut drag = new_drag(os, kind, caller(os)?, first);
    if kind >= drag_type::OWN_FIXED_BOX {
        drag.routines = os.read_words(block + 40)?;
    }
    // The mouse is kept to where the part that moves stays in the parent box.
    let moving = match kind {
        drag_type::POINT => rect(drag.from.x, drag.from.y, drag.from.x, drag.from.y),
        _ if is_rubber(kind) => Rect { x0: first.x1, y0: first.y1, ..first },
        _ => first,
    };
    let least = drag.from.plus(point(parent.x0 - moving.x0, parent.y0 - moving.y0));
    let greatest = drag.from.plus(point(parent.x1 - moving.x1, parent.y1 - moving.y1));
    input::bound_mouse(os, [least.x, least.y], [greatest.x.max(least.x), greatest.y.max(least.y)]);
    Wimp::of_mut(os).pointer.drag = Some(drag);
    Ok(())
}

fn follow_with_window(os: &mut Os, drag: Drag, moved: Point) -> Result {
    let (window, now) = (Wimp::of(os).window(drag.window)?, stack::placing(os, drag.window)?);
    let well = |bar: u32| furniture::piece(window, bar, screen::pixel_size(os));
    let scrolled = |moved: i32, whole: i32, well: Option<i32>| {
        let units = well.map_or(0, |well| i64::from(moved) * i64::from(whole) / i64::from(furniture::travel(well)));
        coordinate(units.clamp(i32::MIN.into(), i32::MAX.into()) as u32)
    };
    let across = scrolled(moved.x, window.extent.width(), well(part::HORIZONTAL_BAR).map(Rect::width));
    let down = scrolled(moved.y, window.extent.height(), well(part::VERTICAL_BAR).map(Rect::height));
    let first = drag.first_box;
    let wanted = match drag.kind {
        drag_type::POSITION => Placing { visible: first.moved(moved), ..now },
        drag_type::SIZE => Placing { visible: Rect { x1: first.x1 + moved.x, y0: first.y0 + moved.y, ..first }, ..now },
        drag_type::HORIZONTAL_SCROLL => Placing { scroll: drag.first_scroll.plus(point(across, 0)), ..now },
        drag_type::VERTICAL_SCROLL => Placing { scroll: drag.first_scroll.plus(point(0, down)), ..now },
        _ => Placing { scroll: drag.first_scroll.plus(point(across, down)), ..now },
    };
    let wanted = Placing { behind: if drag.brings_to_front { TOP } else { now.behind }, ..wanted };
    let present = first.moved(moved);
    let is_news = drag.shown != Some(present);
    Wimp::of_mut(os).pointer.drag = Some(Drag { present, shown: Some(present), ..drag });
    if is_news {
        let wanted = stack::constrained(os, drag.window, wanted)?;
        stack::request_open(os, drag.window, wanted)?;
    }
    Ok(())
}

/// Moves the drag to where the mouse now is, and ends it if the buttons are up.
pub fn follow(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let Some(drag) = pointer.drag else { return Ok(()) };
    let (moved, first) = (pointer.at.minus(drag.from), drag.first_box);
    let is_lasting = matches!(drag.kind, drag_type::LASTING_FIXED_BOX | drag_type::LASTING_RUBBER_BOX);
    let has_ended = pointer.buttons == 0 && !is_lasting;
    if is_of_window(drag.kind) {
        let outcome = follow_with_window(os, drag, moved);
        if has_ended || outcome.is_err() {
            cancel(os);
        }
        return Ok(());
    }
    let present = match is_rubber(drag.kind) {
        true => Rect { x1: first.x1 + moved.x, y1: first.y1 + moved.y, ..first },
        false => first.moved(moved),
    };
    Wimp::of_mut(os).pointer.drag = Some(Drag { present, ..drag });
    if has_ended {
        cancel(os);
        Wimp::of_mut(os).tell(drag.owner, Event::new(reason::DRAG_ENDED, &present.words()));
    }
    Ok(())
}
