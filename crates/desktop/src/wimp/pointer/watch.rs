//! Turns each reading of the mouse into events.

use syracuse_kernel::{Module, Os, Result};

use super::{buttons, drags, tools, wheel};
use crate::wimp::menus::tracking;
use crate::wimp::screen;
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::Point;
use crate::wimp::state::pointer::{Target, button, drag_type};
use crate::wimp::state::window::ICON_BAR;
use crate::wimp::windows::{drag_box, icon_bar, stack};

/// Tells of the pointer's leaving one work area and entering another.
fn cross(wimp: &mut Wimp, target: Option<Target>) {
    let window = target.filter(|target| !target.is_furniture()).and_then(|target| wimp.windows.get(&target.window));
    let inside = window.filter(|window| window.menu_lines.is_none()).map(|window| (window.handle, window.owner));
    let before = std::mem::replace(&mut wimp.pointer.inside, inside);
    for (window, reason) in [(before, reason::POINTER_LEAVING), (inside, reason::POINTER_ENTERING)] {
        if let Some((handle, owner)) = window.filter(|_| before != inside) {
            wimp.tell(owner, Event::new(reason, &[handle]));
        }
    }
}

/// Takes what OS_Mouse has given.
pub fn observe(os: &mut Os, [x, y, held, time]: [u32; 4]) -> Result {
    let at = Point::from_words([x, y]).on_grid(screen::pixel_size(os));
    let pointer = &mut Wimp::of_mut(os).pointer;
    let pressed = held & !pointer.buttons;
    (pointer.at, pointer.buttons, pointer.time) = (at, held, time);
    let kind = pointer.drag.map(|drag| drag.kind).filter(|&kind| !drag_type::is_lasting(kind));
    drags::follow(os)?;
    drag_box::show(os);
    match kind {
        None => point_and_click(os, pressed)?,
        // While a task's box is dragged, the pointer is in no window.
        Some(kind) if !drag_type::is_of_window(kind) && held != 0 => cross(Wimp::of_mut(os), None),
        Some(_) => {}
    }
    Ok(())
}

fn point_and_click(os: &mut Os, pressed: u32) -> Result {
    let (target, held) = (stack::target_at(os, Wimp::of(os).pointer.at), Wimp::of(os).pointer.buttons);
    cross(Wimp::of_mut(os), Some(target));
    tracking::hover(os, target)?;
    buttons::hover(os, target)?;
    wheel::scroll(os, target.window)?;
    if target.window == ICON_BAR {
        icon_bar::follow_pointer(os)?;
    }
    if held == 0 {
        tools::release(os);
    }
    if pressed == 0 {
        tools::hold(os, target)?;
        return buttons::hold(os, target);
    }
    match tracking::click(os, target)? {
        true => Ok(()),
        false if !target.is_furniture() => buttons::click(os, target, pressed),
        false if matches!(held, button::SELECT | button::ADJUST) => tools::click(os, target),
        false => Ok(()),
    }
}

/// Wimp_GetPointerInfo.
pub fn get_info(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let ([x, y], Target { window, icon }) = (pointer.at.words(), stack::target_at(os, pointer.at));
    os.write_words(os.reg(1), &[x, y, pointer.buttons, window, icon])
}
