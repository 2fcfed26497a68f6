//! Gathers the keyboard, the mouse and the gamepads into the machine's inputs.

use std::time::Duration;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use syracuse_machine::{Frame, Input, JoystickInterface, Key, Machine};
use syracuse_session::Session;

use crate::window::input::Counts;
use crate::window::input::follow::Follower;
use crate::window::input::gamepad::{GuestInputs, Pads};
use crate::window::input::keys::Switch;
use crate::window::input::strokes::Strokes;
use crate::window::prefs::GamepadPrefs;

/// The first pixel that the hardware cursor draws, which for an arrow is its tip. RISC OS keeps a narrow pointer at the
/// right of the cursor's 32 pixels, and a program may hide one by making it transparent.
pub fn pointer_tip(machine: &Machine) -> Option<(i32, i32)> {
    const LINES_SEARCHED: usize = 8;
    let (x, y) = machine.frame().cursor?;
    let lines = machine.ram().get(machine.memc().pointers.cinit as usize..)?.as_chunks().0.iter().take(LINES_SEARCHED);
    let (line, pixels) = (0..).zip(lines.map(|&bytes| u64::from_le_bytes(bytes))).find(|&(_, pixels)| pixels != 0)?;
    Some((x + pixels.trailing_zeros() as i32 / 2, y + line))
}

#[derive(Default)]
pub struct InputMixer {
    pub pads: Pads,
    strokes: Strokes,
    follower: Follower,
    /// Mouse counts that have yet to be sent, y downwards.
    movement: Vec2,
    counts: Counts,
    /// Notches that have yet to be sent, right and down positive. A trackpad gives parts of one.
    wheel: Vec2,
    /// The joystick switches that keys are holding.
    key_stick: u8,
    joysticks: [u8; 2],
    /// The keys that the user is holding.
    held: Vec<Key>,
    /// How often the machine had gone to another moment, when it was last given input.
    jumps_seen: Option<u64>,
}

impl InputMixer {
    pub fn switch(&mut self, switch: Switch) {
        match switch {
            Switch::Key(key, down) => {
                self.held.retain(|&held| held != key);
                self.held.extend(down.then_some(key));
                self.strokes.push(key, down);
            }
            Switch::Pause => self.strokes.pause(),
            Switch::Lock(key, _) => [true, false].into_iter().for_each(|down| self.strokes.push(key, down)),
            Switch::Joystick(bit, true) => self.key_stick |= bit,
            Switch::Joystick(bit, false) => self.key_stick &= !bit,
        }
    }

    pub fn release_all(&mut self) {
        self.key_stick = 0;
        for key in std::mem::take(&mut self.held) {
            self.strokes.push(key, false);
        }
    }

    /// For a paused machine, which would otherwise get every click and key at once when it went on.
    pub fn forget_taps(&mut self) {
        self.strokes.forget_taps();
        self.wheel = Vec2::ZERO;
    }

    pub fn turn_wheel(&mut self, notches: Vec2) {
        self.wheel += notches;
    }

    pub fn move_mouse(&mut self, counts: Vec2) {
        self.movement += counts;
    }

    pub fn follow(&mut self, target: Option<Pos2>) {
        self.movement += self.follower.aim(target);
    }

    pub fn observe(&mut self, frame: &Frame) {
        let area = &frame.display;
        let display =
            Rect::from_min_size(pos2(area.x as f32, area.y as f32), vec2(area.width as f32, area.height as f32));
        self.movement += self.follower.observe(frame.cursor.map(|(x, y)| pos2(x as f32, y as f32)), display);
    }

    /// Gives the machine what is due before a slice of `slice`.
    pub fn deliver(&mut self, session: &mut Session, prefs: &GamepadPrefs, slice: Duration) {
        let machine = session.machine();
        let now = machine.now();
        let shows_pointer = pointer_tip(machine).is_some();
        let guest = GuestInputs { has_joystick: machine.config().joystick != JoystickInterface::None, shows_pointer };
        let mut effect = self.pads.effect(prefs, guest, slice);
        effect.keys.into_iter().for_each(|(key, down)| self.switch(Switch::Key(key, down)));
        effect.joysticks[0] |= self.key_stick;
        for (port, state) in effect.joysticks.into_iter().enumerate() {
            if std::mem::replace(&mut self.joysticks[port], state) != state {
                session.input(Input::Joystick { port: port as u8, state });
            }
        }
        if let Some(movement) = self.counts.take(std::mem::take(&mut self.movement) + effect.mouse) {
            session.input(movement);
        }
        let notches = vec2(self.wheel.x.trunc(), self.wheel.y.trunc());
        if notches != Vec2::ZERO && !self.follower.is_on_its_way() {
            self.wheel -= notches;
            session.input(Input::Wheel { dx: notches.x as i32, dy: -notches.y as i32 });
        }
        while let Some((key, down)) = self.strokes.next(now, self.follower.is_on_its_way()) {
            session.input(Input::Key { key, down });
        }
    }

    pub fn forget_machine(&mut self) {
        self.jumps_seen = None;
    }

    /// A machine from another moment has that moment's keys and joysticks. This lets go of what the user is not holding.
    pub fn follow_jumps(&mut self, session: &mut Session) {
        let jumps = session.timeline().jumps();
        // Not under the debugger: any input there would wipe out the future that it has stepped back from.
        if session.debugger().is_busy() || self.jumps_seen.replace(jumps) == Some(jumps) {
            return;
        }
        for key in session.timeline().held_keys().into_iter().filter(|key| !self.held.contains(key)) {
            session.input(Input::Key { key, down: false });
        }
        if session.machine().config().joystick != JoystickInterface::None {
            (0..).zip(self.joysticks).for_each(|(port, state)| session.input(Input::Joystick { port, state }));
        }
    }
}
