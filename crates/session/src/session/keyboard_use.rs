//! Whether the guest is taking text or watching keys, told from how it asks for them.

use syracuse_machine::{Machine, NotedCall, Time, psr};
use syracuse_riscos::{os_byte, swi};

use super::Session;

/// Internal key numbers below this are Shift, Ctrl, Alt and the mouse's buttons, which editors look at too.
const FIRST_ORDINARY_KEY: u8 = 16;
const ESCAPE_KEY: u8 = 112;

const ROM: u32 = 0x340_0000;
/// Long enough for a program to act on one key and come back for the next.
const READING_LASTS: Time = Time::from_secs(2);
/// A desktop that is not busy polls far more often than this.
const POLLING_LASTS: Time = Time::from_millis(150);
/// Longer than the slowest game's frame.
const PLAYING_LASTS: Time = Time::from_millis(500);
/// A program that has been out of sight for this long is waiting in the system, as it does for a character or a line.
const WAITING_AFTER: Time = Time::from_millis(100);

/// When each sign was last seen.
#[derive(Default)]
pub(super) struct KeyboardUse {
    /// The timeline's count of jumps, once we have begun to look.
    jumps: Option<u64>,
    program_ran: Option<Time>,
    program_read: Option<Time>,
    /// The desktop reads keys on its tasks' behalf.
    system_read: Option<Time>,
    played: Option<Time>,
    /// The last look found the processor outside the system.
    was_outside: bool,
}

fn is_about_keys(number: u32) -> bool {
    matches!(number & !swi::X, swi::OS_ReadC | swi::OS_Byte | swi::OS_ReadLine) || is_poll(number)
}

fn is_poll(number: u32) -> bool {
    matches!(number & !swi::X, swi::Wimp_Poll | swi::Wimp_PollIdle)
}

fn is_in_system(r15: u32) -> bool {
    r15 & psr::MODE != 0 && r15 & psr::PC >= ROM
}

fn reads_text(call: &NotedCall) -> bool {
    let [reason, low, high] = call.arguments.map(|argument| argument as u8);
    call.number & !swi::X != swi::OS_Byte
        || matches!((reason, low, high), (os_byte::INKEY, _, ..0x80) | (os_byte::REMOVE_FROM_BUFFER, 0, _))
}

/// Whether it looks at keys by their places, or animates. A game may well poll the keyboard's buffer between frames.
fn is_playing(call: &NotedCall) -> bool {
    let is_ordinary = |key: u8| key >= FIRST_ORDINARY_KEY && key != ESCAPE_KEY;
    match call.arguments.map(|argument| argument as u8) {
        _ if call.number & !swi::X != swi::OS_Byte => false,
        [os_byte::INKEY, one @ 0x80..=0xFF, 0xFF] => is_ordinary(!one),
        [os_byte::SCAN_KEYBOARD, one @ 0x80..=0xFF, _] => is_ordinary(one & 0x7F),
        [os_byte::INKEY, 1..=0x7F, 0xFF] | [os_byte::SCAN_KEYBOARD | os_byte::SCAN_KEYBOARD_FROM_16, ..] => true,
        [os_byte::AWAIT_VSYNC | os_byte::SELECT_DISPLAY_BANK, ..] => !is_in_system(call.link),
        _ => false,
    }
}

impl KeyboardUse {
    fn observe(&mut self, machine: &Machine, calls: &[NotedCall]) {
        let now = Some(machine.now());
        // One look may have caught an interrupt's handler.
        let is_outside = !is_in_system(machine.cpu().pc() | machine.cpu().psr());
        if std::mem::replace(&mut self.was_outside, is_outside) && is_outside {
            self.program_ran = now;
        }
        for call in calls {
            if is_playing(call) {
                self.played = now;
            }
            match (is_in_system(call.link) || is_poll(call.number), reads_text(call)) {
                (true, true) => self.system_read = now,
                (true, false) => {}
                (false, true) => {
                    self.program_read = now;
                    self.program_ran = now;
                }
                (false, false) => self.program_ran = now,
            }
        }
    }

    fn takes_text(&self, now: Time, shows_pointer: bool) -> bool {
        let is_within = |sign: Option<Time>, span: Time| sign.is_some_and(|seen| now < seen + span);
        if !is_within(self.program_ran, WAITING_AFTER) || is_within(self.system_read, POLLING_LASTS) {
            return true;
        }
        // A busy desktop reads nothing for a while, but what is typed meanwhile is still text.
        let is_desktop = shows_pointer && self.system_read > self.played;
        !is_within(self.played, PLAYING_LASTS) && (is_within(self.program_read, READING_LASTS) || is_desktop)
    }
}

impl Session {
    /// Whether the guest wants characters, and not the keys in certain places. Call it after each short
    /// [`run`](Self::run): it learns as it is asked.
    pub fn is_taking_text(&mut self, shows_pointer: bool) -> bool {
        let (timeline, keyboard) = (&mut self.timeline, &mut self.keyboard_use);
        if keyboard.jumps.is_none() {
            timeline.note_calls(is_about_keys);
        }
        if keyboard.jumps != Some(timeline.jumps()) {
            let program_ran = Some(timeline.machine().now());
            *keyboard = KeyboardUse { jumps: Some(timeline.jumps()), program_ran, ..KeyboardUse::default() };
        }
        let calls = timeline.take_calls();
        keyboard.observe(timeline.machine(), &calls);
        keyboard.takes_text(timeline.machine().now(), shows_pointer)
    }
}
