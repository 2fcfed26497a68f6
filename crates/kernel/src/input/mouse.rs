//! The mouse's position and buttons.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{cmos, event, swi};

use super::buffers::MOUSE;
use super::characters::Input;
use crate::layout::MONOTONIC_TIME;
use crate::{Calls, Module, Os, Result, interrupts};

/// A click in the buffer: x, y, the buttons and the time.
const RECORD_SIZE: usize = 9;

/// In OS units, without the graphics origin.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mouse {
    position: [i16; 2],
    least: [i16; 2],
    greatest: [i16; 2],
    multipliers: [i8; 2],
    buttons: u8,
}

/// The graphics origin, which is taken from the positions that programs see.
pub struct GraphicsOrigin(pub [i32; 2]);

impl Mouse {
    fn place(&mut self, position: [i32; 2]) {
        let bounded = |axis: usize| position[axis].min(self.greatest[axis].into()).max(self.least[axis].into()) as i16;
        self.position = [bounded(0), bounded(1)];
    }

    fn set_bounds(&mut self, least: [i16; 2], greatest: [i16; 2]) {
        self.least = least;
        self.greatest = greatest;
        self.place(self.position.map(i32::from));
    }
}

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_Mouse, read);
}

/// In OS units, without the graphics origin.
pub fn mouse_position(os: &Os) -> (i32, i32) {
    Input::of(os).mouse.position.map(i32::from).into()
}

pub fn mouse_buttons(os: &Os) -> u8 {
    Input::of(os).mouse.buttons
}

/// Keeps the mouse within two corners, in OS units without the graphics origin.
pub fn bound_mouse(os: &mut Os, least: [i32; 2], greatest: [i32; 2]) {
    let [least, greatest] = [least, greatest].map(|corner| corner.map(|it| it.clamp(-0x8000, 0x7FFF) as i16));
    Input::of_mut(os).mouse.set_bounds(least, greatest);
}

pub fn move_mouse(os: &mut Os, position: [i32; 2]) {
    Input::of_mut(os).mouse.place(position);
}

/// For a mode change: bounds the mouse by the screen, whose size is in OS units, and puts it in the middle.
pub fn reset_mouse_bounds(os: &mut Os, width: i32, height: i32) {
    let mouse = &mut Input::of_mut(os).mouse;
    mouse.set_bounds([0; 2], [width, height].map(|size| size.wrapping_sub(1) as i16));
    mouse.place([width / 2, height / 2]);
}

pub fn start(os: &mut Os) {
    let step = os.machine.cmos()[cmos::MOUSE_STEP] as i8;
    Input::of_mut(os).mouse.multipliers = [if step == 0 { 1 } else { step }; 2];
}

pub fn moved(os: &mut Os, x: i8, y: i8) {
    let mouse = &mut Input::of_mut(os).mouse;
    let moved =
        |axis: usize, by: i8| i32::from(mouse.position[axis]) + i32::from(by) * i32::from(mouse.multipliers[axis]);
    mouse.place([moved(0, x), moved(1, y)]);
}

fn origin(os: &Os) -> [i16; 2] {
    os.ask::<GraphicsOrigin>().0.map(|coordinate| coordinate as i16)
}

/// The position as programs see it.
fn relative_position(os: &Os) -> [i16; 2] {
    let (position, origin) = (Input::of(os).mouse.position, origin(os));
    [0, 1].map(|axis| position[axis].wrapping_sub(origin[axis]))
}

/// Select is button 0, and bit 2.
pub fn button_changed(os: &mut Os, button: u8, down: bool) {
    let ([x, y], time) = (relative_position(os), os.system_word(MONOTONIC_TIME));
    let (input, bit) = (Input::of_mut(os), 4_u8.unbounded_shr(button.into()));
    let buttons = input.mouse.buttons & !bit | if down { bit } else { 0 };
    input.mouse.buttons = buttons;
    if input.buffers.room(MOUSE) >= RECORD_SIZE {
        for byte in [&x.to_le_bytes()[..], &y.to_le_bytes(), &[buttons], &time.to_le_bytes()].concat() {
            input.buffers.insert(MOUSE, byte);
        }
    }
    interrupts::event(os, &[event::MOUSE_BUTTON, x as u32, y as u32, buttons.into(), time]);
}

/// OS_Mouse: the oldest click that has not been read, or else the present.
pub fn read(os: &mut Os) {
    os.charge(280);
    let ([x, y], time) = (relative_position(os), os.system_word(MONOTONIC_TIME));
    let input = Input::of_mut(os);
    let state = if input.buffers.count(MOUSE) >= RECORD_SIZE {
        let [x0, x1, y0, y1, buttons, time @ ..] = [(); RECORD_SIZE].map(|()| input.buffers.remove(MOUSE).unwrap_or(0));
        [
            i16::from_le_bytes([x0, x1]) as u32,
            i16::from_le_bytes([y0, y1]) as u32,
            buttons.into(),
            u32::from_le_bytes(time),
        ]
    } else {
        [x as u32, y as u32, input.mouse.buttons.into(), time]
    };
    os.set_regs(&state);
}

/// ADVAL's view of the mouse: 7 is x and 8 is y.
pub fn coordinate(os: &Os, axis: usize) -> i16 {
    relative_position(os)[axis]
}

/// OS_Word 21, reasons 1 to 4.
pub fn mouse_word(os: &mut Os) -> Result {
    const SET_BOUNDS: u8 = 1;
    const SET_MULTIPLIERS: u8 = 2;
    const SET_POSITION: u8 = 3;
    const READ_POSITION: u8 = 4;

    let (block, origin) = (os.reg(1), origin(os));
    let point = |os: &Os, offset: u32| {
        let word = os.read_word(block + offset)?;
        Ok([(word as i16).wrapping_add(origin[0]), ((word >> 16) as i16).wrapping_add(origin[1])])
    };
    match os.read_byte(block)? {
        SET_BOUNDS => {
            let (least, greatest) = (point(os, 1)?, point(os, 5)?);
            if least[0] <= greatest[0] && least[1] <= greatest[1] {
                Input::of_mut(os).mouse.set_bounds(least, greatest);
            }
        }
        SET_MULTIPLIERS => {
            Input::of_mut(os).mouse.multipliers = [os.read_byte(block + 1)? as i8, os.read_byte(block + 2)? as i8]
        }
        SET_POSITION => {
            let [x, y] = point(os, 1)?;
            Input::of_mut(os).mouse.place([x.into(), y.into()]);
        }
        READ_POSITION => os.write_bytes(block + 1, relative_position(os).map(i16::to_le_bytes).as_flattened())?,
        _ => {}
    }
    Ok(())
}
