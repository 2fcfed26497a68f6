//! The window in which a program that is not a Wimp task prints.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Module, Os, Result, text, vdu};

use super::mode::{self, code};
use super::{frame, keyboard, prompt};
use crate::wimp::screen;
use crate::wimp::screen::colours::{self, BLACK, WHITE};
use crate::wimp::screen::paint::paint_now;
use crate::wimp::state::geometry::{Rect, rect};
use crate::wimp::state::region::Region;
use crate::wimp::state::{CommandWindow, Wimp};
use crate::wimp::windows::{drag_box, redraw};

/// In every mode.
const INSIDE: Rect = rect(160, 288, 1112, 748);

/// Wimp$State tells programs whether the desktop is on the screen.
pub fn set_state(os: &mut Os, is_desktop: bool) {
    text::set_variable(os, "Wimp$State", if is_desktop { "desktop" } else { "commands" });
}

pub fn is_state_desktop(os: &Os) -> bool {
    text::variable(os, "Wimp$State").is_some_and(|state| state == "desktop")
}

pub fn is_open(os: &Os) -> bool {
    matches!(Wimp::of(os).command_window, CommandWindow::Open { .. })
}

/// Gives a command the keyboard. The window opens if anything is printed.
pub fn expect(os: &mut Os, title: &str) {
    keyboard::release(os);
    if Wimp::of(os).screen.is_set_up && !is_open(os) {
        Wimp::of_mut(os).command_window = CommandWindow::Pending(title.into());
        set_text_window(os);
    }
}

fn set_text_window(os: &mut Os) {
    let (cell, screen) = (mode::text_cell(os), screen::bounds(os));
    let (left, right) = ((INSIDE.x0 + cell.x - 1) / cell.x, INSIDE.x1 / cell.x - 1);
    let (top, bottom) = ((screen.y1 - INSIDE.y1 + cell.y - 1) / cell.y, (screen.y1 - INSIDE.y0) / cell.y - 1);
    let edges = [left, bottom, right, top].map(|edge| edge as u8);
    let codes = [&code::CURSOR_OFF[..], &[code::TEXT_AT_TEXT_CURSOR, code::TEXT_WINDOW], &edges, &[code::HOME]];
    vdu::show_bytes(os, &codes.concat()).ok();
    Wimp::of_mut(os).screen.has_text_window = true;
}

fn open(os: &mut Os, title: &str) -> Result {
    drag_box::hide(os);
    let scene = frame::draw(os, INSIDE, title, WHITE);
    paint_now(os, scene);
    colours::set_text_colour(os, BLACK, false);
    colours::set_text_colour(os, WHITE, true);
    set_text_window(os);
    vdu::show_bytes(os, &code::CURSOR_ON)
}

/// A byte is on its way to the screen.
pub fn before_output(os: &mut Os, byte: u8) -> Result {
    match &Wimp::of(os).command_window {
        CommandWindow::Pending(title) if vdu::is_drawing_on_screen(os) => {
            let title = title.clone();
            Wimp::of_mut(os).command_window = CommandWindow::Open { covered: frame::outline(os, INSIDE) };
            set_state(os, false);
            if byte == code::SELECT_MODE { Ok(()) } else { open(os, &title) }
        }
        CommandWindow::Open { covered } if covered.is_empty() => {
            Wimp::of_mut(os).command_window = CommandWindow::Open { covered: screen::bounds(os) };
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Schedules the desktop's taking the screen and the keyboard back. `asks` lets the user first read what was printed.
pub fn close(os: &mut Os, asks: bool) {
    if asks && is_open(os) {
        prompt::tell_modules(os, true);
        os.print_bytes(vec![code::TEXT_AT_TEXT_CURSOR]);
        os.print("\n");
        prompt::ask(os);
        prompt::tell_modules(os, false);
    }
    os.then(Closing);
}

/// The same, after a program that may have done anything to the screen while the window was open.
pub fn close_after_program(os: &mut Os, asks: bool) {
    if is_open(os) {
        Wimp::of_mut(os).screen.is_set_up = false;
    }
    close(os, asks);
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Closing;

impl Continuation for Closing {
    const NAME: &str = "command window closing";

    fn resume(self, os: &mut Os) -> Result {
        if let CommandWindow::Open { covered } = std::mem::take(&mut Wimp::of_mut(os).command_window) {
            set_state(os, true);
            redraw::invalidate(os, &Region::of(covered));
            vdu::show_bytes(os, &code::CURSOR_OFF)?;
        }
        keyboard::take(os);
        mode::take_screen(os);
        Ok(())
    }
}

/// Wimp_CommandWindow.
pub fn command_window(os: &mut Os) -> Result {
    const CLOSE_WITH_PROMPT: i32 = 0;
    const IN_USE: i32 = 1;
    match os.reg(0).cast_signed() {
        _ if Wimp::of(os).tasks.list.is_empty() => {}
        ..CLOSE_WITH_PROMPT => close(os, false),
        CLOSE_WITH_PROMPT => close(os, true),
        IN_USE if is_open(os) => {}
        IN_USE => {
            keyboard::release(os);
            set_state(os, false);
            Wimp::of_mut(os).command_window = CommandWindow::Open { covered: Rect::default() };
        }
        _ => expect(os, &os.read_string(os.reg(0))?),
    }
    Ok(())
}
