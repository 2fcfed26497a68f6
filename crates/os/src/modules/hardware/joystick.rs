//! The joystick ports of the A3010.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Module, Os};
use syracuse_machine::JoystickInterface;
use syracuse_riscos::swi;

const JOYSTICKS: u32 = 0x0335_0078;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Joystick;

impl Module for Joystick {
    const TITLE: &str = "Joystick";
    const VERSION: Option<&str> = Some("0.22");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Joystick_Read, |os| os.frame.r[0] = read_joystick(os, os.reg(0) & 0xFF));
        // Switched joysticks need no calibration.
        calls.swi(swi::Joystick_CalibrateTopRight, |_| {});
        calls.swi(swi::Joystick_CalibrateBottomLeft, |_| {});
    }
}

/// Up and right are 64, down and left -64; y is in the first byte, x in the second, and fire in the third.
fn read_joystick(os: &mut Os, stick: u32) -> u32 {
    if stick > 1 || os.machine.config().joystick != JoystickInterface::A3010 {
        return 0;
    }
    let closed = !os.machine.bus_read(JOYSTICKS + stick * 4);
    let [up, down, left, right, fire] = [0, 1, 2, 3, 4].map(|bit| (closed >> bit & 1) as i8);
    u32::from_le_bytes([((up - down) * 64) as u8, ((right - left) * 64) as u8, fire as u8, 0])
}
