//! Wimp_ReportError's box.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::RunCallbacks;
use syracuse_kernel::{Continuation, Error, Module, Os, Result, input, modules};
use syracuse_riscos::{os_byte, service, swi};

use super::command_window::{self, draw_box};
use crate::wimp::icons::keys::key;
use crate::wimp::screen::colours::{BLACK, CREAM, GREY, PALE_GREY, WHITE};
use crate::wimp::screen::icon::{bevel, draw_lines};
use crate::wimp::screen::paint::{Stroke, paint};
use crate::wimp::screen::sprites::{self, Look};
use crate::wimp::screen::{self};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect, point, rect};
use crate::wimp::state::region::Region;
use crate::wimp::state::window::WIMP_POOL;
use crate::wimp::windows::drag_box;
use crate::wimp::windows::furniture::BAR;
use crate::wimp::windows::redraw;

pub mod flag {
    pub const OK: u32 = 1 << 0;
    pub const CANCEL: u32 = 1 << 1;
    pub const CANCEL_IS_DEFAULT: u32 = 1 << 2;
    pub const NO_PROMPT: u32 = 1 << 3;
    pub const BARE_TITLE: u32 = 1 << 4;
    pub const RETURNS_AT_ONCE: u32 = 1 << 5;
    pub const CLOSES: u32 = 1 << 6;
    pub const SILENT: u32 = 1 << 7;
}

const SIZE: Point = point(808, 320);

fn area(os: &Os) -> Rect {
    let screen = screen::bounds(os);
    let corner = point((screen.x1 - SIZE.x) / 2, (screen.y1 - SIZE.y) / 2).on_grid(screen::pixel_size(os));
    rect(0, 0, SIZE.x, SIZE.y).moved(corner)
}

/// Each button that the flags ask for: its flag, which is also its answer, its label and its place.
fn buttons(os: &Os, flags: u32) -> Vec<(u32, &'static str, Rect)> {
    let corner = point(area(os).x0, area(os).y0);
    let all = [(flag::OK, "OK", rect(96, 20, 296, 84)), (flag::CANCEL, "Cancel", rect(512, 20, 712, 84))];
    all.into_iter()
        .filter(|(flag, ..)| flags & flag != 0)
        .map(|(flag, label, at)| (flag, label, at.moved(corner)))
        .collect()
}

/// The answers of Return and of Escape.
fn keyed_answers(flags: u32) -> [u32; 2] {
    match flags & (flag::OK | flag::CANCEL) {
        only @ (flag::OK | flag::CANCEL) => [only; 2],
        _ if flags & flag::CANCEL_IS_DEFAULT != 0 => [flag::CANCEL, flag::OK],
        _ => [flag::OK, flag::CANCEL],
    }
}

/// Schedules a box. The answer is left in R1.
pub fn show(os: &mut Os, error: &Error, flags: u32, name: Option<&str>) {
    let flags = if flags & (flag::OK | flag::CANCEL) == 0 { flags | flag::OK } else { flags };
    let title = match name {
        None => "Error".into(),
        Some(name) if flags & flag::BARE_TITLE != 0 => name.into(),
        Some(name) => format!("Message from {name}"),
    };
    if !Wimp::of(os).is_error_box_open {
        modules::service_call(os, &[1, service::WIMP_REPORT_ERROR]);
        command_window::close(os, flags & flag::NO_PROMPT == 0);
        os.then(Reporting::Draw { title, message: error.message.clone(), flags });
    }
    os.then(Reporting::Wait { flags });
}

pub fn report_error(os: &mut Os) -> Result {
    let [block, flags, name, ..] = os.frame.r;
    if flags & flag::CLOSES != 0 {
        return answer(os, keyed_answers(flags)[0]);
    }
    let name = (name.cast_signed() > 0).then(|| os.read_string(name)).transpose()?;
    let mut error = os.read_error(block);
    error.message.truncate(error.message.find(|it: char| it < ' ').unwrap_or(error.message.len()));
    show(os, &error, flags, name.as_deref());
    Ok(())
}

fn draw(os: &mut Os, title: &str, message: &str, flags: u32) {
    const BELL: u8 = 7;
    let area = area(os);
    let mut scene = draw_box(os, area, title, PALE_GREY);
    if let Some(sprite) = sprites::find(os, WIMP_POOL, "error", None) {
        scene.push(Stroke::Sprite(point(area.x0 + 16, area.y1 - 144), sprite, Look::default()));
    }
    draw_lines(&mut scene, rect(area.x0 + 104, area.y0 + 96, area.x1 - 16, area.y1 - 8), message, BLACK);
    for (answer, label, place) in buttons(os, flags) {
        scene.push(Stroke::Fill(place, if answer == keyed_answers(flags)[0] { CREAM } else { PALE_GREY }));
        bevel(&mut scene, place, point(4, 4), [WHITE, GREY]);
        draw_lines(&mut scene, place, label, BLACK);
    }
    drag_box::hide(os);
    paint(os, scene);
    sprites::show_usual_pointer(os);
    input::bound_mouse(os, [area.x0, area.y0], [area.x1 - 1, area.y1 - 1]);
    if flags & flag::SILENT == 0 {
        os.print_bytes(vec![BELL]);
    }
    Wimp::of_mut(os).is_error_box_open = true;
}

fn answer(os: &mut Os, answer: u32) -> Result {
    os.set_reg(1, answer);
    if std::mem::take(&mut Wimp::of_mut(os).is_error_box_open) {
        let (screen, pixel, area) = (screen::bounds(os), screen::pixel_size(os), area(os));
        input::bound_mouse(os, [0, 0], [screen.x1 - 1, screen.y1 - 1]);
        redraw::invalidate(os, &Region::of(Rect { y1: area.y1 + BAR, ..area }.grown(pixel.x, pixel.y)));
        modules::service_call(os, &[0, service::WIMP_REPORT_ERROR]);
    }
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reporting {
    Draw { title: String, message: String, flags: u32 },
    Wait { flags: u32 },
    MouseRead { flags: u32 },
    KeyRead { flags: u32 },
}

impl Continuation for Reporting {
    const NAME: &str = "error box";

    fn resume(self, os: &mut Os) -> Result {
        let r = os.returned().r;
        match self {
            Self::Draw { title, message, flags } => draw(os, &title, &message, flags),
            Self::Wait { flags } => {
                os.call_swi(swi::OS_Mouse, &[]);
                os.then(Self::MouseRead { flags });
            }
            Self::MouseRead { flags } => {
                let is_pressed = r[2] & !std::mem::replace(&mut Wimp::of_mut(os).pointer.buttons, r[2]) != 0;
                let at = Point::from_words([r[0], r[1]]);
                if let Some(&(chosen, ..)) =
                    buttons(os, flags).iter().find(|button| is_pressed && button.2.contains(at))
                {
                    return answer(os, chosen);
                }
                os.call_swi(swi::OS_Byte, &[os_byte::INKEY.into(), 0, 0]);
                os.then(Self::KeyRead { flags });
            }
            Self::KeyRead { flags } => match (r[2] == 0).then_some(r[1]) {
                Some(key::RETURN) => return answer(os, keyed_answers(flags)[0]),
                Some(key::ESCAPE) => return answer(os, keyed_answers(flags)[1]),
                _ if flags & flag::RETURNS_AT_ONCE != 0 => os.set_reg(1, 0),
                _ => {
                    input::set_escape(os, false);
                    os.wait();
                    os.then(RunCallbacks);
                    os.then(Self::Wait { flags });
                }
            },
        }
        Ok(())
    }
}
