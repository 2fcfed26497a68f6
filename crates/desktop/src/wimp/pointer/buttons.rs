//! What each button type makes of the mouse, in an icon or a work area.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::cmos;
use syracuse_riscos::os_byte::variable;

use crate::wimp::icons::calls::change_flags;
use crate::wimp::icons::caret::{self, Place};
use crate::wimp::screen::border::Border;
use crate::wimp::screen::contents::{Contents, leading_number};
use crate::wimp::screen::sprites;
use crate::wimp::state::clicks::{Click, Clicks};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::{Point, coordinate, point};
use crate::wimp::state::icon::{Icon, button_type, flag};
use crate::wimp::state::pointer::{Target, button};
use crate::wimp::state::{Caret, NONE, Wimp};

const NEVER: u32 = 0;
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

// The buttons are multiplied by these.
const AS_DRAG: u32 = 16;
const AS_FIRST_CLICK: u32 = 256;

const SELECT_OR_ADJUST: u32 = button::SELECT | button::ADJUST;

/// How far a click may move and how long it may last. CMOS holds each as its difference from the usual.
struct Limits {
    distance: (usize, u8),
    tenths_of_a_second: (usize, u8),
}

const BEFORE_DRAG: Limits = Limits { distance: (cmos::DRAG_MOVE, 32), tenths_of_a_second: (cmos::DRAG_DELAY, 5) };
const BEFORE_SECOND_CLICK: Limits =
    Limits { distance: (cmos::DOUBLE_CLICK_MOVE, 32), tenths_of_a_second: (cmos::DOUBLE_CLICK_DELAY, 10) };

impl Limits {
    fn are_passed(&self, os: &Os, click: &Click) -> bool {
        let configured = |(location, usual): (usize, u8)| u32::from(os.machine.cmos()[location] ^ usual);
        let pointer = &Wimp::of(os).pointer;
        let distance = pointer.at.x.abs_diff(click.at.x) + pointer.at.y.abs_diff(click.at.y);
        let time = pointer.time.wrapping_sub(click.time);
        distance >= configured(self.distance) || time >= 10 * configured(self.tenths_of_a_second)
    }
}

fn clicks<'a>(os: &'a mut Os) -> &'a mut Clicks {
    &mut Wimp::of_mut(os).pointer.clicks
}

fn icon_at(os: &Os, target: Target) -> Option<Icon> {
    Wimp::of(os).window(target.window).ok()?.icons.get(target.icon as usize).copied()
}

/// With its validation string, but no sprite.
fn contents_at(os: &mut Os, target: Target) -> Contents {
    let validated = icon_at(os, target).filter(|icon| icon.has(flag::INDIRECTED) && icon.has(flag::TEXT));
    validated.map(|icon| Contents::of(os, &Icon { flags: icon.flags & !flag::SPRITE, ..icon }, 0)).unwrap_or_default()
}

fn type_of(os: &Os, target: Target) -> u32 {
    let window = Wimp::of(os).window(target.window).ok().filter(|it| it.menu_lines.is_none() && !target.is_furniture());
    window.map_or(NEVER, |window| button_type(icon_at(os, target).map_or(window.work_flags, |icon| icon.flags)))
}

fn set_selected(os: &mut Os, target: Target, is_selected: bool) -> Result {
    match icon_at(os, target) {
        Some(icon) if icon.has(flag::SELECTED) != is_selected => {
            change_flags(os, target.window, target.icon, flag::SELECTED, 0)
        }
        _ => Ok(()),
    }
}

/// Queues Mouse_Click. An icon with a button's border moves in or out each time.
fn report(os: &mut Os, target: Target, at: Point, buttons: u32) -> Result {
    let (wimp, [x, y]) = (Wimp::of_mut(os), at.words());
    let event = Event::new(reason::MOUSE_CLICK, &[x, y, buttons, target.window, target.icon]);
    wimp.tell(wimp.owner_of(target.window, target.icon), event);
    if buttons != 0 && Border::of(&contents_at(os, target)).is_button() {
        if let Some(other) = clicks(os).pushed.replace(target).filter(|&other| other != target) {
            set_selected(os, other, false)?;
        }
        change_flags(os, target.window, target.icon, flag::SELECTED, 0)?;
    }
    Ok(())
}

/// Selects an icon in place of the others of its group. Adjust, or the lack of a group, inverts it instead.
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
    let inverts = buttons != 0 && (is_adjust || group == 0);
    set_selected(os, target, !(inverts && icon.has(flag::SELECTED)))
}

fn take_caret(os: &mut Os, target: Target, at: Point) -> Result {
    let at = at.minus(Wimp::of(os).window(target.window)?.placing.origin());
    if target.icon != NONE {
        return caret::put_in_icon(os, target.window, target.icon, Place::Near(at));
    }
    caret::move_to(os, Some(Caret { window: target.window, icon: NONE, at, flags: NONE, index: NONE, scroll: 0 }));
    Ok(())
}

/// The pointer has a shape of its own while a second click is awaited. Gives the click that was waiting before.
fn await_second_click(os: &mut Os, first: Option<Click>) -> Option<Click> {
    let before = std::mem::replace(&mut clicks(os).first, first);
    if first.is_some() {
        sprites::set_pointer(os, "ptr_double", point(0, 0));
    } else if before.is_some() {
        sprites::show_usual_pointer(os);
    }
    before
}

/// These buttons have just been pressed.
pub fn click(os: &mut Os, target: Target, buttons: u32) -> Result {
    let (kind, pointer) = (type_of(os, target), &Wimp::of(os).pointer);
    let click = Click { target, at: pointer.at, buttons, time: pointer.time };
    if buttons & button::MENU != 0 {
        return if target.is_furniture() { Ok(()) } else { report(os, target, click.at, pointer.buttons) };
    } else if pointer.clicks.held.is_some() {
        return Ok(());
    }
    clicks(os).may_drag = None;
    if await_second_click(os, None).is_some_and(|first| (first.target, first.buttons) == (target, buttons)) {
        return report(os, target, click.at, buttons);
    } else if matches!(kind, DOUBLE_CLICK | DOUBLE_CLICK_OR_DRAG | EVERYTHING) {
        await_second_click(os, Some(click));
    }
    let delay = os.byte_variable(variable::REPEAT_DELAY);
    let may_drag = matches!(kind, CLICK_OR_DRAG..=DOUBLE_CLICK_OR_DRAG | EVERYTHING | RADIO | WRITABLE_OR_DRAG);
    let state = clicks(os);
    state.may_drag = may_drag.then_some(click);
    state.held = matches!(kind, REPEATING | RELEASE | RELEASE_OR_DRAG).then_some(click);
    state.next_repeat = click.time.wrapping_add(delay.into());
    match kind {
        RELEASE | DOUBLE_CLICK | RELEASE_OR_DRAG | DOUBLE_CLICK_OR_DRAG | RADIO => select(os, target, buttons)?,
        WRITABLE_OR_DRAG | WRITABLE => take_caret(os, target, click.at)?,
        _ => {}
    }
    match kind {
        ALWAYS..=CLICK | CLICK_OR_DRAG | MENU_ICON | RADIO | WRITABLE_OR_DRAG => report(os, target, click.at, buttons),
        EVERYTHING => report(os, target, click.at, buttons * AS_FIRST_CLICK),
        _ => Ok(()),
    }
}

fn watch_for_drag(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let Some(click) = pointer.clicks.may_drag else { return Ok(()) };
    let is_down = pointer.buttons & click.buttons != 0;
    if is_down && !BEFORE_DRAG.are_passed(os, &click) {
        return Ok(());
    }
    clicks(os).may_drag = None;
    if is_down { report(os, click.target, click.at, click.buttons * AS_DRAG) } else { Ok(()) }
}

/// Repeats a click that is held, or reports its end.
fn watch_held_click(os: &mut Os) -> Result {
    let pointer = &Wimp::of(os).pointer;
    let Some(click) = pointer.clicks.held else { return Ok(()) };
    let (at, time, down) = (pointer.at, pointer.time, pointer.buttons & SELECT_OR_ADJUST);
    let is_due = time.wrapping_sub(pointer.clicks.next_repeat).cast_signed() >= 0;
    match type_of(os, click.target) {
        REPEATING if down & click.buttons == 0 => clicks(os).held = None,
        REPEATING if is_due => {
            let rate = os.byte_variable(variable::REPEAT_RATE);
            clicks(os).next_repeat = time.wrapping_add(rate.into());
            report(os, click.target, at, down)?;
        }
        _ if down == 0 => {
            clicks(os).held = None;
            report(os, click.target, at, click.buttons)?;
        }
        _ => {}
    }
    Ok(())
}

/// No button has been pressed since the last reading.
pub fn hold(os: &mut Os, target: Target) -> Result {
    watch_for_drag(os)?;
    watch_held_click(os)?;
    if Wimp::of(os).pointer.buttons & SELECT_OR_ADJUST == 0
        && let Some(pushed) = clicks(os).pushed.take()
    {
        set_selected(os, pushed, false)?;
    }
    let wimp = Wimp::of(os);
    if type_of(os, target) == ALWAYS && wimp.posts.is_empty() { report(os, target, wimp.pointer.at, 0) } else { Ok(()) }
}

/// Obeys the P command of the icon that the pointer has come to.
fn take_icons_shape(os: &mut Os, target: Target) {
    let has_shape = contents_at(os, target).command('P').is_some_and(|command| {
        let mut parts = command.split(',');
        let name = parts.next().unwrap_or_default();
        let [x, y] = [(); 2].map(|()| parts.next().and_then(leading_number).map_or(0, coordinate));
        sprites::set_pointer(os, name, point(x, y))
    });
    if std::mem::replace(&mut clicks(os).has_icon_shape, has_shape) && !has_shape {
        sprites::show_usual_pointer(os);
    }
}

/// The pointer is over this, whatever the buttons are doing.
pub fn hover(os: &mut Os, target: Target) -> Result {
    if Wimp::of(os).pointer.clicks.first.is_some_and(|first| BEFORE_SECOND_CLICK.are_passed(os, &first)) {
        await_second_click(os, None);
    }
    let before = std::mem::replace(&mut clicks(os).over, target);
    if before != target {
        clicks(os).held = None;
        take_icons_shape(os, target);
        if matches!(type_of(os, before), RELEASE | MENU_ICON) {
            set_selected(os, before, false)?;
        }
    }
    if type_of(os, target) == MENU_ICON { select(os, target, 0) } else { Ok(()) }
}
