//! Text and key presses, as timed changes of the keyboard's switches.

use syracuse_machine::{Input, Key, Time};

use crate::debugger::Debugger;
use crate::error::{Result, refuse};

/// RISC OS looks at the keys each centisecond and debounces over two.
const STROKE: Time = Time::from_millis(40);
/// Long enough for a program that polls a few times a second, and well short of auto-repeat.
const PRESS: Time = Time::from_millis(150);

const CAPS_LOCK_LED: u8 = 1;

impl Debugger {
    /// Queues key strokes for the text, after any that are waiting. If a character has no key, nothing is typed.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.queue_text(text).map(drop)
    }

    /// Drops the key strokes that are waiting, and lets go of the keys that they were holding.
    pub fn stop_typing(&mut self) {
        let (mut held, mut released) = (self.held_keys(), Vec::new());
        self.scheduled.retain(|(_, input)| {
            let Input::Key { key, .. } = input else { return true };
            released.extend(held.extract_if(.., |held| held == key));
            false
        });
        released.into_iter().for_each(|key| self.input(Input::Key { key, down: false }));
    }

    /// Returns when the last key will have been seen.
    pub(crate) fn queue_text(&mut self, text: &str) -> Result<Time> {
        let mut strokes = Vec::new();
        for character in text.chars() {
            let Some(stroke) = Key::for_char(character) else {
                refuse!("the Archimedes keyboard has no key for {character:?}: leave it out");
            };
            strokes.push(stroke);
        }
        // With Caps Lock on, as it is after a start, no key gives a small letter.
        if self.machine.keyboard().leds() & CAPS_LOCK_LED != 0
            && text.contains(|character: char| character.is_ascii_lowercase())
        {
            strokes.insert(0, (Key::CAPS_LOCK, false));
            strokes.push((Key::CAPS_LOCK, false));
        }
        let mut time = self.keyboard_free();
        for (key, shifted) in strokes {
            if shifted {
                self.schedule(time, Input::Key { key: Key::LEFT_SHIFT, down: true });
                time += STROKE;
            }
            time = self.queue_stroke(key, time, STROKE);
            if shifted {
                self.schedule(time - STROKE, Input::Key { key: Key::LEFT_SHIFT, down: false });
            }
        }
        Ok(time)
    }

    /// Returns when the key's release will have been seen.
    pub(crate) fn queue_press(&mut self, key: Key) -> Time {
        self.queue_stroke(key, self.keyboard_free(), PRESS)
    }

    fn queue_stroke(&mut self, key: Key, start: Time, held: Time) -> Time {
        self.schedule(start, Input::Key { key, down: true });
        self.schedule(start + held, Input::Key { key, down: false });
        start + held + STROKE
    }

    fn keyboard_free(&self) -> Time {
        let last = self.scheduled.iter().rfind(|(_, input)| matches!(input, Input::Key { .. }));
        last.map_or(Time::ZERO, |(time, _)| *time + STROKE).max(self.machine.now())
    }
}
