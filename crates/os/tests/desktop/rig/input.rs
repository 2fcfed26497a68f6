//! The mouse, the keyboard and the passing of time. Nobody polls while these change, so both systems see one jump.

use syracuse_machine::{Input, Key, Time};
use syracuse_riscos::swi;

use super::Player;
use super::tasks::{Failure, State};

/// Long enough for the keyboard's driver to believe in a change.
const SETTLING: Time = Time::from_millis(40);
/// The mouse is moved again this often, at most, if it has not arrived.
const MOUSE_TRIES: u32 = 8;

pub fn key_named(name: &str) -> Key {
    Key::named(name).unwrap_or_else(|| panic!("no key is called {name}"))
}

impl Player {
    pub(super) fn is_in_begun_call(&self) -> bool {
        self.ready().is_none() && self.tasks.iter().any(|task| task.state == State::Begun)
    }

    /// Lets time pass, with no call of Wimp_Poll if a task of the rig's has the processor.
    pub(super) fn pause(&mut self, span: Time) -> Result<(), Failure> {
        const WAIT_FOR_VSYNC: u32 = 19;
        let end = self.system.machine.now() + span;
        while self.system.machine.now() < end {
            if self.ready().is_some() {
                self.swi(swi::OS_Byte, &[WAIT_FOR_VSYNC])?;
            } else {
                self.run_on(end)?;
            }
        }
        Ok(())
    }

    pub(super) fn wait(&mut self, span: Time, polls: bool) -> Result<(), Failure> {
        let end = self.system.machine.now() + span;
        while self.system.machine.now() < end && !self.habits.has_stopped {
            self.pause(Time::from_millis(1))?;
            self.poll_if(polls)?;
        }
        Ok(())
    }

    pub(super) fn poll_if(&mut self, polls: bool) -> Result<(), Failure> {
        if polls { self.poll_until_quiet() } else { Ok(()) }
    }

    fn mouse(&self) -> [i32; 2] {
        let word = self.system.word(self.shared("mouse"));
        [word as i16, (word >> 16) as i16].map(i32::from)
    }

    /// The mouse stops short if it is confined.
    pub(super) fn move_mouse(&mut self, x: i32, y: i32) -> Result<(), Failure> {
        self.pause(SETTLING)?;
        for _ in 0..MOUSE_TRIES {
            let from = self.mouse();
            if from == [x, y] {
                break;
            }
            self.system.machine.input(Input::MouseMove { dx: x - from[0], dy: y - from[1] });
            self.pause(SETTLING)?;
            while !self.system.machine.keyboard().is_idle() {
                self.pause(SETTLING)?;
            }
            self.pause(SETTLING)?;
            if self.mouse() == from {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn set_keys(&mut self, keys: &[Key], down: bool, polls: bool) -> Result<(), Failure> {
        for &key in keys {
            self.system.machine.input(Input::Key { key, down });
            self.pause(SETTLING)?;
        }
        self.poll_if(polls)
    }

    /// A button is down while the tasks poll. A key is not, since a slow redraw would make it repeat.
    pub(super) fn tap(&mut self, keys: &[Key], polls: bool) -> Result<(), Failure> {
        let has_button = keys.iter().any(|key| [Key::SELECT, Key::MENU, Key::ADJUST].contains(key));
        self.set_keys(keys, true, polls && has_button)?;
        self.set_keys(&keys.iter().rev().copied().collect::<Vec<_>>(), false, polls)
    }

    pub(super) fn type_text(&mut self, text: &[u8], polls: bool) -> Result<(), Failure> {
        for &code in text {
            let (key, shift) = Key::for_char(code.into()).unwrap_or_else(|| panic!("no key gives {code}"));
            self.tap(&[Key::LEFT_SHIFT, key][usize::from(!shift)..], polls)?;
        }
        Ok(())
    }
}
