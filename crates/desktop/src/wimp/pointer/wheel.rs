//! The host mouse's wheel scrolls the window under the pointer, as so many clicks on its arrows would.

use syracuse_kernel::{Module, Os, Result, input};

use super::tools::SCROLL_STEP;
use crate::wimp::state::Wimp;
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::geometry::point;
use crate::wimp::state::window::{Placing, flag};
use crate::wimp::windows::stack;

const LINES_A_NOTCH: i32 = 3;
const MOST_LINES: i32 = 100;

pub fn scroll(os: &mut Os, handle: u32) -> Result {
    let (left, notches) = (std::mem::take(&mut Wimp::of_mut(os).pointer.lines_to_scroll), input::take_wheel_turns(os));
    let lines = |axis: usize| notches[axis].saturating_mul(LINES_A_NOTCH).saturating_add(left[axis]);
    let [across, up] = [0, 1].map(|axis| lines(axis).clamp(-MOST_LINES, MOST_LINES));
    let Some(window) = Wimp::of(os).windows.get(&handle) else { return Ok(()) };
    let along = |bar: u32, lines: i32| if window.has(bar) { lines } else { 0 };
    let (across, up) = (along(flag::HORIZONTAL_BAR, across), along(flag::VERTICAL_BAR, up));
    if (across, up) == (0, 0) {
        return Ok(());
    }
    // Behind itself, so that it keeps its place.
    let now = Placing { behind: handle, ..window.placing };
    if !window.has(flag::SCROLL_REQUESTS | flag::SCROLL_REQUESTS_REPEATING) {
        let scroll = now.scroll.plus(point(across * SCROLL_STEP, up * SCROLL_STEP));
        return stack::request_open(os, handle, Placing { scroll, ..now });
    }
    // A request moves one line, and tells where the window is. So the rest wait for the next poll.
    let (owner, direction) = (window.owner, point(across.signum(), up.signum()));
    let words = [vec![handle], now.words(), direction.words().into()].concat();
    Wimp::of_mut(os).tell(owner, Event::new(reason::SCROLL_REQUEST, &words));
    Wimp::of_mut(os).pointer.lines_to_scroll = [across - direction.x, up - direction.y];
    Ok(())
}
