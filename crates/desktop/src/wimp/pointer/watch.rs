//! Turns each reading of the mouse into events.

use syracuse_kernel::{Module, Os, Result};

use super::{buttons, drags, tools};
use crate::wimp::menus::tracking;
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::Point;
use crate::wimp::state::pointer::{Target, button};
use crate::wimp::windows::stack;

/// Tells of the pointer's leaving one work area and entering another.
fn cross(wimp: &mut Wimp, target: Target) {
    let inside = Some(target.window).filter(|window| wimp.windows.contains_key(window) && !target.is_furniture());
    let before = std::mem::replace(&mut wimp.pointer.inside, inside);
    if before == inside {
        return;
    }
    for (handle, reason) in [(before, reason::POINTER_LEAVING), (inside, reason::POINTER_ENTERING)] {
        let window = handle.and_then(|handle| wimp.windows.get(&handle));
        if let Some(window) = window.filter(|window| window.menu_lines.is_none()) {
            wimp.tell(window.owner, Event::new(reason, &[window.handle]));
        }
    }
}

/// Takes what OS_Mouse has given.
pub fn observe(os: &mut Os, [x, y, held, time]: [u32; 4]) -> Result {
    let pointer = &mut Wimp::of_mut(os).pointer;
    let pressed = held & !pointer.buttons;
    (pointer.at, pointer.buttons, pointer.time) = (Point::from_words([x, y]), held, time);
    if pointer.drag.is_some() {
        return drags::follow(os);
    }
    let target = stack::target_at(os, Wimp::of(os).pointer.at);
    cross(Wimp::of_mut(os), target);
    tracking::hover(os, target)?;
    buttons::hover(os, target)?;
    if held == 0 {
        tools::release(os);
    }
    if pressed == 0 {
        let held_on = Wimp::of(os).pointer.press.filter(|press| press.target.is_furniture());
        return if held_on.is_some() { tools::hold(os, target) } else { buttons::hold(os, target) };
    }
    match tracking::click(os, target)? {
        true => Ok(()),
        false if target.is_furniture() && pressed & button::MENU == 0 => tools::click(os, target, pressed),
        false => buttons::click(os, target, pressed),
    }
}

/// Wimp_GetPointerInfo.
pub fn get_info(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let ([x, y], Target { window, icon }) = (pointer.at.words(), stack::target_at(os, pointer.at));
    os.write_words(os.reg(1), &[x, y, pointer.buttons, window, icon])
}
