//! The owner's input, as the program's keyboard.
//!
//! Each read has two steps, in different instructions. The first stops the machine if too little input is waiting, and
//! the owner gives more before the second. That takes none of the machine's time, so a run is the same however the
//! input was cut up.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Computer, Notice, Time};

use super::Program;

const RETURN: u8 = b'\r';
const BELL: u8 = 7;
/// Ctrl+D, which ends the C library's `stdin`.
const END_OF_STREAM: u8 = 4;
/// A program that has been given this many of those is not taking them for the end.
const MOST_ENDS_OF_STREAM: u32 = 4096;
const LONGEST_LINE: u32 = 1 << 20;

/// A program that looks for a key again this soon is doing little else. It is a frame and a bit.
const LONGEST_PAUSE: Time = Time::from_millis(25);
/// One that has done so for this long, this often, and has printed nothing, is only waiting.
const LONGEST_VIGIL: Time = Time::from_secs(600);
const LEAST_LOOKS: u32 = 100;

const INPUT_HAS_ENDED: &str = "The program is waiting for more input, but standard input has ended";
const KEYS_ARE_SCANNED: &str = "The program is waiting for a key to be held down; run it without --console";

/// How the program is asking for input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// OS_ReadC.
    Key,
    /// The same, from the C library's `stdin`, which echoes each key itself and has a key for its end.
    StreamKey,
    /// INKEY, with its centiseconds.
    KeyWithin(u32),
    /// OS_ReadLine, with the most characters that it has room for.
    Line(u32),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Keyboard {
    waiting: VecDeque<u8>,
    has_ended: bool,
    ends_given: u32,
    /// What the C library is about to print, only because it has read it.
    echo: VecDeque<u8>,
    vigil: Option<Vigil>,
}

/// A run of looks for a key that cannot come.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Vigil {
    since: Time,
    looks: u32,
    /// When the last look gives up.
    until: Time,
}

fn stream_echo(key: u8) -> Vec<u8> {
    match key {
        RETURN => b"\n\r".to_vec(),
        ..b' ' if key != BELL => vec![b'|', key + b'@'],
        _ => vec![key],
    }
}

/// The bytes of input that a line with this much room takes at most, besides its end.
fn line_length(room: u32) -> usize {
    room.clamp(1, LONGEST_LINE) as usize
}

impl Keyboard {
    /// Whether a byte of output is the echo that was expected.
    pub(super) fn take_echo(&mut self, byte: u8) -> bool {
        // Libraries differ in the order of a line end's two bytes.
        let is_echo =
            self.echo.iter().position(|&expected| expected == byte).map(|index| self.echo.remove(index)).is_some();
        if !is_echo {
            self.echo.clear();
        }
        is_echo
    }

    pub(super) fn note_progress(&mut self) {
        self.vigil = None;
    }

    /// How many more bytes must come before a read can be answered.
    fn shortfall(&self, reading: Reading) -> usize {
        let needed = if let Reading::Line(room) = reading { line_length(room) + 1 } else { 1 };
        let has_line_end = || self.waiting.iter().take(needed).any(|&byte| byte == RETURN);
        if self.has_ended || has_line_end() { 0 } else { needed.saturating_sub(self.waiting.len()) }
    }

    /// Notes a look that finds nothing, and says whether there have been too many.
    fn look_in_vain(&mut self, now: Time, centiseconds: u32) -> bool {
        let so_far = self.vigil.filter(|vigil| now <= vigil.until + LONGEST_PAUSE);
        let (since, looks) = so_far.map_or((now, 0), |vigil| (vigil.since, vigil.looks.saturating_add(1)));
        self.vigil = Some(Vigil { since, looks, until: now + Time::from_millis(u64::from(centiseconds) * 10) });
        looks >= LEAST_LOOKS && now - since > LONGEST_VIGIL
    }
}

impl Program {
    /// See [`Input::Console`](syracuse_machine::Input::Console).
    pub fn take_input(&mut self, bytes: &[u8]) {
        self.keyboard.waiting.extend(bytes);
        self.keyboard.has_ended |= bytes.is_empty();
    }

    /// The first step of a read.
    pub fn prepare_to_read(&mut self, computer: &mut dyn Computer, reading: Reading) {
        let shortfall = self.keyboard.shortfall(reading);
        if self.is_at_console() && shortfall > 0 {
            let patience = if let Reading::KeyWithin(centiseconds) = reading { Some(centiseconds) } else { None };
            computer.notify(Notice::WantsInput { enough: shortfall as u32, patience });
        }
    }

    /// The key that takes the Wimp's prompt away, if it is showing one that nobody else can answer.
    pub fn key_for_wimp(&self) -> Option<u8> {
        (self.is_at_console() && self.desktop.is_prompting).then_some(b' ')
    }

    /// The second step of reading a key. With none, the machine's own keyboard is to be read.
    pub fn read_key(&mut self, computer: &mut dyn Computer, reading: Reading) -> Option<u8> {
        if !self.is_at_console() {
            return None;
        }
        let keyboard = &mut self.keyboard;
        if let Some(key) = keyboard.waiting.pop_front() {
            keyboard.note_progress();
            keyboard.echo = if reading == Reading::StreamKey { stream_echo(key).into() } else { VecDeque::new() };
            return Some(key);
        }
        let is_hopeless = match reading {
            _ if !keyboard.has_ended => false,
            Reading::StreamKey if keyboard.ends_given < MOST_ENDS_OF_STREAM => {
                keyboard.ends_given += 1;
                return Some(END_OF_STREAM);
            }
            Reading::KeyWithin(centiseconds) => keyboard.look_in_vain(computer.now(), centiseconds),
            _ => true,
        };
        if is_hopeless {
            self.give_up(computer, INPUT_HAS_ENDED);
        }
        None
    }

    /// The second step of reading a line, which is not echoed. What there is no room for is left for the next.
    pub fn read_line(
        &mut self,
        computer: &mut dyn Computer,
        room: u32,
        accepted: RangeInclusive<u32>,
    ) -> Option<Vec<u8>> {
        if !self.is_at_console() || self.keyboard.shortfall(Reading::Line(room)) > 0 {
            return None;
        }
        let waiting = &mut self.keyboard.waiting;
        if waiting.is_empty() {
            self.give_up(computer, INPUT_HAS_ENDED);
            return None;
        }
        let length = waiting.iter().take(line_length(room)).take_while(|&&byte| byte != RETURN).count();
        // A program that takes any text would not want to lose the tabs in it.
        let takes_text = accepted.contains(&b' '.into()) && accepted.contains(&b'~'.into());
        let is_accepted = |byte: &u8| accepted.contains(&(*byte).into()) || takes_text && *byte == b'\t';
        let line = waiting.drain(..length).filter(is_accepted).take(room as usize).collect();
        waiting.pop_front_if(|byte| *byte == RETURN);
        self.keyboard.note_progress();
        Some(line)
    }

    /// It has asked whether a key is down, which at the console none ever is.
    pub fn hear_key_scan(&mut self, computer: &mut dyn Computer) {
        if self.is_at_console() && self.keyboard.look_in_vain(computer.now(), 0) {
            self.give_up(computer, KEYS_ARE_SCANNED);
        }
    }
}
