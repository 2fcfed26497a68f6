//! What each button type makes of the mouse, in an icon or a work area.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::cmos;
use syracuse_riscos::os_byte::variable;

use crate::wimp::icons::calls::change_flags;
use crate::wimp::icons::caret::{Place, put_in_icon};
use crate::wimp::screen::contents::Contents;
use crate::wimp::screen::sprites;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::icon::{Icon, button_type, flag};
use crate::wimp::state::pointer::{Press, Target, button};
use crate::wimp::state::{Caret, NONE, Wimp};
use crate::wimp::windows::stack;

const ALWAYS: u32 = 1;
const REPEATING: u32 = 2;
const CLICK: u32 = 3;
const RELEASE: u32 = 4;
const DOUBLE_CLICK: u32 = 5;
const CLICK_OR_DRAG: u32 = 6;
const RELEASE_OR_DRAG: u32 = 7;
const DOUBLE_CLICK_OR_DRAG: u32 = 8;
const MENU_ICON: u32 = 9;
const EVERYTHING: u32 = 10;
const RADIO: u32 = 11;
const WRITABLE_OR_DRAG: u32 = 14;
const WRITABLE: u32 = 15;

/// The buttons are multiplied by these.
const AS_DRAG: u32 = 16;
const AS_FIRST_CLICK: u32 = 256;

fn icon_at(os: &Os, target: Target) -> Option<Icon> {
    Wimp::of(os).window(target.window).ok()?.icons.get(target.icon as usize).copied()
}

fn type_of(os: &Os, target: Target) -> u32 {
    let window = Wimp::of(os).window(target.window).ok().filter(|it| it.menu_lines.is_none() && !target.is_furniture());
    window.map_or(0, |window| button_type(icon_at(os, target).map_or(window.work_flags, |icon| icon.flags)))
}

fn report(os: &mut Os, target: Target, at: Point, buttons: u32) {
    let (wimp, [x, y]) = (Wimp::of_mut(os), at.words());
    let event = Event::new(reason::MOUSE_CLICK, &[x, y, buttons, target.window, target.icon]);
    wimp.tell(wimp.owner_of(target.window, target.icon), event);
}

fn set_selected(os: &mut Os, target: Target, is_selected: bool) -> Result {
    match icon_at(os, target) {
        Some(icon) if icon.has(flag::SELECTED) != is_selected => {
            change_flags(os, target.window, target.icon, flag::SELECTED, 0)
        }
        _ => Ok(()),
    }
}

/// Selects an icon in place of the others of its group, or inverts it.
fn select(os: &mut Os, target: Target, buttons: u32) -> Result {
    let Some(icon) = icon_at(os, target) else { return Ok(()) };
    let (group, is_adjust) = (icon.flags & flag::GROUP, buttons & button::ADJUST != 0);
    if group != 0 && !(is_adjust && icon.has(flag::ADJUST_KEEPS_OTHERS)) {
        let icons = (0..).zip(&Wimp::of(os).window(target.window)?.icons);
        let others = icons.filter(|&(handle, other)| handle != target.icon && other.flags & flag::GROUP == group);
        for other in others.map(|(handle, _)| handle).collect::<Vec<u32>>() {
            set_selected(os, Target { icon: other, ..target }, false)?;
        }
    }
    let inverts = is_adjust || group == 0 && button_type(icon.flags) == RADIO;
    set_selected(os, target, !(inverts && icon.has(flag::SELECTED)))
}

/// A configured delay in centiseconds, or a distance. Each is stored as its difference from the usual.
fn configured(os: &Os, location: usize, usual: u8) -> u32 {
    (os.machine.cmos()[location] ^ usual).into()
}

fn has_moved(os: &Os, press: &Press, location: usize) -> bool {
    let moved = Wimp::of(os).pointer.at.minus(press.at);
    moved.x.unsigned_abs().max(moved.y.unsigned_abs()) > configured(os, location, 32)
}

fn has_passed(os: &Os, press: &Press, location: usize, usual_tenths: u8) -> bool {
    Wimp::of(os).pointer.time.wrapping_sub(press.time) > 10 * configured(os, location, usual_tenths)
}

pub fn note_press(os: &mut Os, target: Target, buttons: u32, may_drag: bool) {
    let delay = u32::from(os.byte_variable(variable::REPEAT_DELAY));
    let pointer = &mut Wimp::of_mut(os).pointer;
    let (at, time) = (pointer.at, pointer.time);
    pointer.press =
        Some(Press { target, at, buttons, time, is_held: true, may_drag, next_repeat: time.wrapping_add(delay) });
}

/// Whether a button that is held is due to act again.
pub fn is_repeat_due(os: &mut Os) -> bool {
    let rate = u32::from(os.byte_variable(variable::REPEAT_RATE));
    let pointer = &mut Wimp::of_mut(os).pointer;
    let is_due = |press: &&mut Press| pointer.time.wrapping_sub(press.next_repeat).cast_signed() >= 0;
    let due = pointer.press.as_mut().filter(is_due);
    due.map(|press| press.next_repeat = pointer.time.wrapping_add(rate)).is_some()
}

fn take_caret(os: &mut Os, target: Target, at: Point) -> Result {
    const INVISIBLE: u32 = 1 << 25;
    let at = at.minus(Wimp::of(os).window(target.window)?.placing.origin());
    if target.icon != NONE {
        return put_in_icon(os, target.window, target.icon, Place::Near(at));
    }
    stack::move_caret(
        os,
        Some(Caret { window: target.window, icon: NONE, at, flags: INVISIBLE, index: NONE, scroll: 0 }),
    );
    Ok(())
}

pub fn click(os: &mut Os, target: Target, buttons: u32) -> Result {
    let (kind, at) = (type_of(os, target), Wimp::of(os).pointer.at);
    if buttons & button::MENU != 0 {
        if !target.is_furniture() {
            report(os, target, at, button::MENU);
        }
        return Ok(());
    }
    let is_double = Wimp::of_mut(os).pointer.press.take().is_some_and(|first| {
        let is_near = !has_moved(os, &first, cmos::DOUBLE_CLICK_MOVE);
        (first.target, first.buttons) == (target, buttons)
            && is_near
            && !has_passed(os, &first, cmos::DOUBLE_CLICK_DELAY, 10)
    });
    if is_double && matches!(kind, DOUBLE_CLICK | DOUBLE_CLICK_OR_DRAG | EVERYTHING) {
        report(os, target, at, buttons);
        return Ok(());
    }
    let may_drag = matches!(kind, CLICK_OR_DRAG..=DOUBLE_CLICK_OR_DRAG | EVERYTHING | RADIO | WRITABLE_OR_DRAG);
    note_press(os, target, buttons, may_drag);
    match kind {
        RELEASE | DOUBLE_CLICK | RELEASE_OR_DRAG | DOUBLE_CLICK_OR_DRAG | RADIO => select(os, target, buttons)?,
        WRITABLE_OR_DRAG | WRITABLE => take_caret(os, target, at)?,
        _ => {}
    }
    match kind {
        REPEATING | CLICK | CLICK_OR_DRAG | MENU_ICON | RADIO | WRITABLE_OR_DRAG => report(os, target, at, buttons),
        EVERYTHING => report(os, target, at, buttons * AS_FIRST_CLICK),
        _ => {}
    }
    Ok(())
}

/// No button has been pressed since the last reading.
pub fn hold(os: &mut Os, target: Target) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let Some(mut press) = pointer.press.filter(|press| press.is_held) else { return Ok(()) };
    let (kind, at, is_over) = (type_of(os, press.target), pointer.at, target == press.target);
    press.is_held = pointer.buttons & press.buttons != 0;
    let is_drag = has_moved(os, &press, cmos::DRAG_MOVE) || has_passed(os, &press, cmos::DRAG_DELAY, 5);
    let ends_press = press.is_held && (press.may_drag && is_drag || kind == RELEASE && !is_over);
    Wimp::of_mut(os).pointer.press = (!ends_press).then_some(press);
    match kind {
        RELEASE if ends_press => set_selected(os, press.target, false)?,
        _ if ends_press => report(os, press.target, press.at, press.buttons * AS_DRAG),
        RELEASE | RELEASE_OR_DRAG if !press.is_held => report(os, press.target, at, press.buttons),
        REPEATING if press.is_held && is_over && is_repeat_due(os) => report(os, target, at, press.buttons),
        _ => {}
    }
    Ok(())
}

fn take_icons_shape(os: &mut Os, target: Target) {
    const SECOND_SHAPE: u32 = 2;
    let validated = icon_at(os, target).filter(|icon| icon.has(flag::INDIRECTED) && icon.has(flag::TEXT));
    let contents = validated.map(|icon| Contents::of(os, &Icon { flags: icon.flags & !flag::SPRITE, ..icon }, 0));
    let has_shape = contents.as_ref().and_then(|contents| contents.command('P')).is_some_and(|command| {
        let mut parts = command.split(',');
        let name = parts.next().unwrap_or_default();
        let [x, y] = [(); 2].map(|()| parts.next().and_then(|number| number.parse::<u8>().ok()).unwrap_or(0));
        sprites::set_pointer(os, name, SECOND_SHAPE, point(x.into(), y.into()))
    });
    if std::mem::replace(&mut Wimp::of_mut(os).pointer.has_icon_shape, has_shape) && !has_shape {
        sprites::show_usual_pointer(os);
    }
}

/// The pointer is over this, whatever the buttons are doing.
pub fn hover(os: &mut Os, target: Target) -> Result {
    let before = std::mem::replace(&mut Wimp::of_mut(os).pointer.over, target);
    if before != target {
        take_icons_shape(os, target);
        for (target, is_selected) in [(before, false), (target, true)] {
            if type_of(os, target) == MENU_ICON {
                set_selected(os, target, is_selected)?;
            }
        }
    }
    let wimp = Wimp::of(os);
    if type_of(os, target) == ALWAYS && wimp.posts.is_empty() {
        report(os, target, wimp.pointer.at, wimp.pointer.buttons);
    }
    Ok(())
}
