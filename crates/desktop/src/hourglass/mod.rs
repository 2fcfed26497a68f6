//! The hourglass, which takes the pointer's place when a job has gone on for a while.

mod shape;

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::Tick;
use syracuse_kernel::{Calls, Error, Module, Os, Result, vdu};
use syracuse_riscos::{error, service, swi};

const ONLY_READ: u32 = u32::MAX;
/// In centiseconds, as is the next.
const USUAL_DELAY: u32 = 33;
const FRAME_TIME: u32 = 15;
/// The pointer's colours that it borrows, and what it makes them unless it is told otherwise, as &BBGGRR.
const POINTER_COLOURS: [u8; 2] = [1, 3];
const USUAL_COLOURS: [u32; 2] = [0xFF_FF00, 0xFF_0000];
/// The pointer's shapes that it uses in turn.
const SHAPES: [u8; 2] = [4, 3];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Hourglass {
    /// How many more times it has been switched on than off.
    depth: u32,
    lights: u32,
    colours: [u32; 2],
    percentage: Option<Percentage>,
    /// Centiseconds until the next frame, or 0 if there is to be none.
    countdown: u32,
    frames_shown: u32,
    /// What to put back, while it is showing.
    borrowed: Option<Pointer>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Percentage {
    value: u32,
    /// The depth of the job that it measures. The jobs within that one may not change it.
    depth: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pointer {
    selection: u8,
    colours: [u32; 2],
}

impl Default for Hourglass {
    fn default() -> Self {
        Self {
            depth: 0,
            lights: 0,
            colours: USUAL_COLOURS,
            percentage: None,
            countdown: 0,
            frames_shown: 0,
            borrowed: None,
        }
    }
}

impl Module for Hourglass {
    const TITLE: &str = "Hourglass";
    const VERSION: Option<&str> = Some("2.08");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Hourglass_On, |os| switch_on(os, USUAL_DELAY));
        calls.swi(swi::Hourglass_Start, |os| switch_on(os, os.reg(0)));
        calls.swi(swi::Hourglass_Off, switch_off);
        calls.swi(swi::Hourglass_Smash, smash);
        calls.swi(swi::Hourglass_Percentage, set_percentage);
        calls.swi(swi::Hourglass_LEDs, change_lights);
        calls.swi(swi::Hourglass_Colours, exchange_colours);
        calls.rest_of_chunk(swi::Hourglass_Colours, |_| {
            Err(Error::swi_out_of_range(error::SWI_OUT_OF_RANGE, Self::TITLE))
        });
        calls.service_call(service::ERROR, smash);
        calls.service_call(service::MODE_CHANGE, show_again);
        calls.hook(|os, _: &Tick| tick(os));
    }

    fn finalise(os: &mut Os) -> Result {
        smash(os);
        Ok(())
    }
}

/// Only the outermost job's delay counts, and one of 0 keeps the hourglass away.
fn switch_on(os: &mut Os, delay: u32) {
    // The first release never showed it.
    let delay = if os.rom.is_first_release() { 0 } else { delay };
    let hourglass = Hourglass::of_mut(os);
    if hourglass.depth == 0 {
        hourglass.lights = 0;
        hourglass.percentage = None;
        hourglass.countdown = delay;
    }
    hourglass.depth = hourglass.depth.saturating_add(1);
}

fn switch_off(os: &mut Os) {
    let hourglass = Hourglass::of_mut(os);
    let depth = hourglass.depth.saturating_sub(1);
    hourglass.depth = depth;
    hourglass.percentage.take_if(|percentage| percentage.depth > depth);
    if depth == 0 {
        hide(os);
    }
}

fn smash(os: &mut Os) {
    let hourglass = Hourglass::of_mut(os);
    hourglass.depth = 0;
    hourglass.colours = USUAL_COLOURS;
    hide(os);
}

fn set_percentage(os: &mut Os) {
    let value = os.reg(0);
    let hourglass = Hourglass::of_mut(os);
    let depth = hourglass.depth;
    if hourglass.percentage.is_none_or(|percentage| percentage.depth >= depth) {
        hourglass.percentage = (value < 100).then_some(Percentage { value, depth });
    }
}

fn change_lights(os: &mut Os) {
    let [invert, keep, ..] = os.frame.r;
    let before = Hourglass::of(os).lights;
    Hourglass::of_mut(os).lights = (before & keep ^ invert) & 0xFF;
    give(os, &[before]);
}

fn exchange_colours(os: &mut Os) {
    let before = Hourglass::of(os).colours;
    Hourglass::of_mut(os).colours = [0, 1].map(|n| if os.reg(n) == ONLY_READ { before[n] } else { os.reg(n) });
    give(os, &before);
}

/// The first release left the registers alone.
fn give(os: &mut Os, results: &[u32]) {
    if !os.rom.is_first_release() {
        os.set_regs(results);
    }
}

fn tick(os: &mut Os) {
    let hourglass = Hourglass::of_mut(os);
    match hourglass.countdown {
        0 => {}
        1 => {
            hourglass.countdown = FRAME_TIME;
            show_next_frame(os);
        }
        _ => hourglass.countdown -= 1,
    }
}

/// A change of mode has switched the pointer off.
fn show_again(os: &mut Os) {
    if Hourglass::of(os).borrowed.is_some() {
        show_next_frame(os);
    }
}

fn show_next_frame(os: &mut Os) {
    let selection = vdu::pointer_selection(os);
    let pointer = Pointer { selection, colours: POINTER_COLOURS.map(|logical| vdu::pointer_colour(os, logical)) };
    let hourglass = Hourglass::of_mut(os);
    hourglass.borrowed.get_or_insert(pointer);
    let Hourglass { lights, colours, percentage, frames_shown, .. } = *hourglass;
    hourglass.frames_shown = frames_shown.wrapping_add(1);

    let frame = frames_shown as usize;
    let (lines, active) = shape::draw(vdu::screen_mode(os), frame, lights, percentage.map(|it| it.value));
    let selection = SHAPES[frame % SHAPES.len()];
    vdu::define_pointer(os, selection, lines, active);
    set_pointer(os, Pointer { selection, colours });
}

fn hide(os: &mut Os) {
    let hourglass = Hourglass::of_mut(os);
    hourglass.countdown = 0;
    if let Some(pointer) = hourglass.borrowed.take() {
        set_pointer(os, pointer);
    }
}

fn set_pointer(os: &mut Os, Pointer { selection, colours }: Pointer) {
    vdu::select_pointer(os, selection);
    for (logical, colour) in POINTER_COLOURS.into_iter().zip(colours) {
        vdu::set_pointer_colour(os, logical, colour);
    }
}
