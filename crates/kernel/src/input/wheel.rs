//! The host mouse's wheel, which RISC OS 3 does not know. The desktop turns it into requests to scroll.

use serde::{Deserialize, Serialize};
use syracuse_machine::Time;

use super::characters::Input;
use crate::{Module, Os};

/// Turns that nobody has asked for in this time were made over something else, such as a game.
const FRESH_FOR: Time = Time::from_secs(1);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wheel {
    notches: [i32; 2],
    last_turned: Time,
}

impl Wheel {
    fn take(&mut self, now: Time) -> [i32; 2] {
        let is_fresh = now.0.saturating_sub(self.last_turned.0) < FRESH_FOR.0;
        Some(std::mem::take(&mut self.notches)).filter(|_| is_fresh).unwrap_or_default()
    }
}

impl Input {
    pub(crate) fn turn_wheel(&mut self, notches: [i32; 2], now: Time) {
        let waiting = self.wheel.take(now);
        self.wheel =
            Wheel { notches: [0, 1].map(|axis| waiting[axis].saturating_add(notches[axis])), last_turned: now };
    }
}

/// The notches since the last call, right and up positive.
pub fn take_wheel_turns(os: &mut Os) -> [i32; 2] {
    let now = os.machine.now();
    Input::of_mut(os).wheel.take(now)
}
