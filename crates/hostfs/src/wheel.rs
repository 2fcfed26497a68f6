//! The host mouse's wheel, which RISC OS 3 does not know. The module turns it into requests to scroll.

use serde::{Deserialize, Serialize};
use syracuse_machine::Time;

use super::request::{Call, Failure};

/// Turns that no desktop has asked for in this time were made over something else, such as a game.
const FRESH_FOR: Time = Time::from_secs(1);
const MOST_LINES: i32 = 100;
const LINES_A_NOTCH: i32 = 3;
/// In OS units: what a click on a scroll bar's arrow gives.
const LINE: i32 = 32;

const OPEN_WINDOW_REQUEST: u32 = 2;
const SCROLL_REQUEST: u32 = 10;

// The words of Wimp_GetWindowState's block. A scroll request has its two directions from the flags' place on.
const HANDLE: usize = 0;
const SCROLL_X: usize = 5;
const SCROLL_Y: usize = 6;
const FLAGS: usize = 8;
const BLOCK_WORDS: usize = 10;

// A window's flags. Those for scroll bars moved when the top bit was given its meaning.
const WANTS_SCROLL_REQUESTS: u32 = 3 << 8;
const HAS_NEW_FLAGS: u32 = 1 << 31;
/// Horizontal, then vertical.
const NEW_SCROLL_BARS: [u32; 2] = [1 << 30, 1 << 28];
const OLD_SCROLL_BARS: [u32; 2] = [1 << 3, 1 << 2];

/// Lines that the desktop has yet to hear of, up and right positive.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Wheel {
    lines: [i32; 2],
    last_turned: Time,
}

impl Wheel {
    pub(super) fn has_turned(&self, now: Time) -> bool {
        self.lines != [0; 2] && now.0.saturating_sub(self.last_turned.0) < FRESH_FOR.0
    }

    pub(super) fn turn(&mut self, notches: [i32; 2], now: Time) {
        let waiting = if self.has_turned(now) { self.lines } else { [0; 2] };
        self.lines = [0, 1].map(|axis| waiting[axis].saturating_add(notches[axis].saturating_mul(LINES_A_NOTCH)));
        self.last_turned = now;
    }

    /// Makes the window's state at R1 the block of event R0, which is zero if the window does not scroll.
    pub(super) fn scroll(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        let lines = std::mem::take(&mut self.lines).map(|lines| lines.clamp(-MOST_LINES, MOST_LINES));
        call.r[0] = 0;
        let bytes = call.read(call.r[1], 4 * BLOCK_WORDS as u32)?;
        let mut block: Vec<i32> = bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
        let flags = block[FLAGS] as u32;
        let bars = if flags & HAS_NEW_FLAGS != 0 { NEW_SCROLL_BARS } else { OLD_SCROLL_BARS };
        let [across, up] = [0, 1].map(|axis| if flags & bars[axis] != 0 { lines[axis] } else { 0 });
        // The backdrop and the icon bar have negative handles.
        if block[HANDLE] < 0 || (across, up) == (0, 0) {
            return Ok(());
        }
        if flags & WANTS_SCROLL_REQUESTS == 0 {
            block[SCROLL_X] = block[SCROLL_X].saturating_add(across * LINE);
            block[SCROLL_Y] = block[SCROLL_Y].saturating_add(up * LINE);
            call.r[0] = OPEN_WINDOW_REQUEST;
        } else {
            // A request moves one line, so the rest wait for the next poll.
            self.lines = [across - across.signum(), up - up.signum()];
            block[FLAGS] = across.signum();
            block[FLAGS + 1] = up.signum();
            call.r[0] = SCROLL_REQUEST;
        }
        let bytes: Vec<u8> = block.into_iter().flat_map(i32::to_le_bytes).collect();
        call.write(call.r[1], &bytes)
    }
}
