//! Spaces out key changes so that the guest sees each one.
//!
//! RISC OS looks at the keys every centisecond and ignores a change that does not last. A tap on a trackpad, or a
//! burst of events after the host has stalled, is quicker than that.

use std::collections::VecDeque;

use syracuse_machine::{Key, Time};

/// The least time between two changes of one key.
const DEBOUNCE: Time = Time::from_millis(35);
/// More than a person can get ahead of the machine: beyond it, presses are dropped.
const MAX_WAITING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stroke {
    Change(Key, bool),
    /// What follows waits until the guest has seen all that came before.
    Pause,
}

#[derive(Default)]
pub struct Strokes {
    waiting: VecDeque<Stroke>,
    recent: Vec<(Key, Time)>,
}

impl Strokes {
    pub fn push(&mut self, key: Key, down: bool) {
        if !down || self.waiting.len() < MAX_WAITING {
            self.waiting.push_back(Stroke::Change(key, down));
        }
    }

    pub fn pause(&mut self) {
        if self.waiting.len() < MAX_WAITING {
            self.waiting.push_back(Stroke::Pause);
        }
    }

    /// Drops each press that has been released again.
    pub fn forget_taps(&mut self) {
        for stroke in std::mem::take(&mut self.waiting) {
            let Stroke::Change(key, down) = stroke else { continue };
            match self.waiting.iter().rposition(|&waiting| waiting == Stroke::Change(key, true)).filter(|_| !down) {
                Some(press) => _ = self.waiting.remove(press),
                None => self.waiting.push_back(stroke),
            }
        }
    }

    /// The next change, if it may happen at `now`. A mouse button's press waits while `pointer_on_its_way`.
    pub fn next(&mut self, now: Time, pointer_on_its_way: bool) -> Option<(Key, bool)> {
        // After a rewind, some of these are in the future.
        self.recent.retain(|&(_, changed)| changed <= now && now < changed + DEBOUNCE);
        while self.recent.is_empty() && self.waiting.front() == Some(&Stroke::Pause) {
            self.waiting.pop_front();
        }
        let Stroke::Change(key, down) = *self.waiting.front()? else { return None };
        let is_click = down && [Key::SELECT, Key::MENU, Key::ADJUST].contains(&key);
        if (is_click && pointer_on_its_way) || self.recent.iter().any(|recent| recent.0 == key) {
            return None;
        }
        self.waiting.pop_front();
        self.recent.push((key, now));
        Some((key, down))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_is_immediate_and_an_instant_release_is_held_back() {
        let mut strokes = Strokes::default();
        for (key, down) in [(Key::A, true), (Key::A, false), (Key::B, true)] {
            strokes.push(key, down);
        }
        let mut at = |millis| std::iter::from_fn(|| strokes.next(Time::from_millis(millis), false)).collect::<Vec<_>>();
        assert_eq!(at(100), [(Key::A, true)]);
        assert_eq!(at(130), []);
        assert_eq!(at(140), [(Key::A, false), (Key::B, true)]);
    }

    #[test]
    fn forgetting_taps_leaves_each_key_as_the_user_has_it() {
        let mut strokes = Strokes::default();
        for (key, down) in
            [(Key::A, false), (Key::A, true), (Key::B, true), (Key::A, false), (Key::C, true), (Key::C, false)]
        {
            strokes.push(key, down);
        }
        strokes.forget_taps();
        assert_eq!(strokes.waiting, [Stroke::Change(Key::A, false), Stroke::Change(Key::B, true)]);
    }

    #[test]
    fn a_click_waits_for_the_pointer() {
        let mut strokes = Strokes::default();
        strokes.push(Key::SELECT, true);
        assert_eq!(strokes.next(Time::ZERO, true), None);
        assert_eq!(strokes.next(Time::ZERO, false), Some((Key::SELECT, true)));
    }
}
