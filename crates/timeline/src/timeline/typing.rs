//! Text and key presses, as timed changes of the keyboard's switches.

use syracuse_machine::{Input, Key, Time};

use super::Timeline;
use crate::error::{Error, Result};
use crate::keystroke::Keystroke;

/// RISC OS looks at the keys each centisecond and debounces over two.
const STROKE: Time = Time::from_millis(40);
/// Long enough for a program that polls a few times a second, and well short of auto-repeat.
const PRESS: Time = Time::from_millis(150);

const CAPS_LOCK_LED: u8 = 1;
const NUM_LOCK_LED: u8 = 2;

impl Timeline {
    /// Whether the light of Caps Lock or Num Lock is on.
    pub fn is_locked(&self, lock: Key) -> bool {
        self.machine.keyboard().leds() & if lock == Key::NUM_LOCK { NUM_LOCK_LED } else { CAPS_LOCK_LED } != 0
    }

    /// Queues key strokes for the text, after any that are waiting. If a character has no key, nothing is typed.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.pasting_until = self.queue_text(text)?;
        Ok(())
    }

    /// Whether some of what was given to [`type_text`](Self::type_text) has yet to be typed.
    pub fn is_pasting(&self) -> bool {
        self.machine.now() < self.pasting_until && !self.scheduled.is_empty()
    }

    /// Drops the key strokes that are waiting, and lets go of the keys that they were holding.
    pub fn stop_typing(&mut self) {
        self.pasting_until = Time::ZERO;
        let mut held = self.held_keys();
        let mut released: Vec<Key> = Vec::new();
        self.scheduled.retain(|(_, input)| {
            let Input::Key { key, .. } = input else { return true };
            released.extend(held.extract_if(.., |held| held == key));
            false
        });
        released.into_iter().for_each(|key| self.input(Input::Key { key, down: false }));
    }

    /// Gives the machine an input whose time has come.
    pub(super) fn give_scheduled(&mut self, input: Input) {
        let now = self.machine.now();
        let released = if let Input::Key { key, down: false } = input { Some((now, key)) } else { None };
        self.input(input);
        let oldest = self.oldest().map_or(now, |oldest| oldest.time);
        while self.typed_releases.pop_front_if(|(time, _)| *time < oldest).is_some() {}
        self.typed_releases.extend(released);
    }

    /// The future is being forgotten, and with it the rest of what was being typed. A key that is in the middle of its
    /// stroke still comes up when it was going to.
    pub(super) fn abandon_typing(&mut self) {
        let now = self.machine.now();
        let mut releases = self.typed_releases.split_off(self.typed_releases.partition_point(|(time, _)| *time <= now));
        self.scheduled.retain(|(time, input)| {
            let Input::Key { key, down } = input else { return true };
            releases.extend((!down).then_some((*time, *key)));
            false
        });
        self.pasting_until = Time::ZERO;
        for key in self.held_keys() {
            if let Some((time, _)) = releases.iter().find(|(_, released)| *released == key) {
                self.schedule(*time, Input::Key { key, down: false });
            }
        }
    }

    /// Typing in the past starts a new line of history at once, so that the strokes belong to that.
    fn start_typing(&mut self) -> Time {
        if self.is_repeating() && !self.is_replaying() {
            self.forget_future();
        }
        self.keyboard_free()
    }

    /// As [`type_text`](Self::type_text), but not counted as pasting. Returns the time at which the last key will have
    /// been seen.
    pub fn queue_text(&mut self, text: &str) -> Result<Time> {
        let mut strokes = Vec::new();
        for character in syracuse_media::text::composed(text).chars() {
            strokes.push(Keystroke::of(character).ok_or(Error::NoKey(character))?);
        }
        // With Caps Lock on, as it is after a start, no key gives a small letter.
        if self.is_locked(Key::CAPS_LOCK) && text.contains(|character: char| character.is_ascii_lowercase()) {
            let caps_lock = Keystroke::Key { key: Key::CAPS_LOCK, shifted: false };
            strokes.insert(0, caps_lock);
            strokes.push(caps_lock);
        }
        let mut time = self.start_typing();
        for (held, keys) in strokes.iter().map(Keystroke::keys) {
            if let Some(key) = held {
                self.schedule(time, Input::Key { key, down: true });
                time += STROKE;
            }
            for &key in keys {
                time = self.queue_stroke(key, time, STROKE);
            }
            if let Some(key) = held {
                self.schedule(time - STROKE, Input::Key { key, down: false });
            }
        }
        Ok(time)
    }

    /// Queues a press of one key, and returns the time at which its release will have been seen.
    pub fn queue_press(&mut self, key: Key) -> Time {
        let start = self.start_typing();
        self.queue_stroke(key, start, PRESS)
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
