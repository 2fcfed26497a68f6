//! Gamepads as joysticks, as the mouse and as keys.

use std::collections::BTreeMap;
use std::time::Duration;

use egui::{Vec2, vec2};
use gilrs::{Axis, Button, EventType, Gilrs};
use syracuse_machine::Key;

use super::stick;
use crate::window::prefs::{GamepadPrefs, StickUse};

/// Mouse counts from the centre to the edge of a stick's travel: half the screen at RISC OS's usual speed.
const STICK_REACH: f32 = 256.0;
const COUNTS_PER_SECOND: f32 = 700.0;
/// How far a stick goes before it closes a switch.
const SWITCH_POINT: f32 = 0.45;
const MAX_PADS: usize = 4;

/// Each button that can be given a job: its name in the settings, its usual job, and its job with a joystick port.
pub const BUTTONS: &[(Button, &str, &str, &str)] = &[
    (Button::South, "south", "Select", "Fire1"),
    (Button::East, "east", "Adjust", "Fire2"),
    (Button::West, "west", "Menu", "Fire3"),
    (Button::North, "north", "Space", "Space"),
    (Button::LeftTrigger, "left-bumper", "LeftShift", "LeftShift"),
    (Button::RightTrigger, "right-bumper", "Adjust", "Adjust"),
    (Button::LeftTrigger2, "left-trigger", "Menu", "Menu"),
    (Button::RightTrigger2, "right-trigger", "Select", "Select"),
    (Button::Select, "back", "Escape", "Escape"),
    (Button::Start, "start", "Return", "Return"),
];
pub const FIRE_BUTTONS: [&str; 4] = ["Fire1", "Fire2", "Fire3", "Fire4"];

#[derive(Clone, Debug)]
pub enum PadEvent {
    Connected(String),
    Disconnected,
    Button(Button, bool),
    Axis(Axis, f32),
}

/// Passes on every pad's events, hot-plugging included, until `send` refuses one.
pub fn watch(mut send: impl FnMut(usize, PadEvent) -> bool) {
    let mut gilrs = match Gilrs::new() {
        Ok(gilrs) => gilrs,
        Err(error) => return log::info!("no gamepads: {error}"),
    };
    for (id, pad) in gilrs.gamepads() {
        send(id.into(), PadEvent::Connected(pad.name().to_owned()));
    }
    loop {
        let Some(gilrs::Event { id, event, .. }) = gilrs.next_event_blocking(None) else {
            std::thread::sleep(Duration::from_millis(2));
            continue;
        };
        let event = match event {
            EventType::Connected => PadEvent::Connected(gilrs.gamepad(id).name().to_owned()),
            EventType::Disconnected => PadEvent::Disconnected,
            EventType::ButtonPressed(button, _) => PadEvent::Button(button, true),
            EventType::ButtonReleased(button, _) => PadEvent::Button(button, false),
            EventType::AxisChanged(axis, value, _) => PadEvent::Axis(axis, value),
            _ => continue,
        };
        if !send(id.into(), event) {
            return;
        }
    }
}

#[derive(Default)]
struct Pad {
    name: String,
    held: Vec<Button>,
    /// Left and right, with y downwards.
    sticks: [Vec2; 2],
}

/// What the machine offers a gamepad, which settles the automatic choices.
#[derive(Clone, Copy)]
pub struct GuestInputs {
    pub has_joystick: bool,
    pub shows_pointer: bool,
}

/// What the pads are doing to the machine.
#[derive(Debug, Default, PartialEq)]
pub struct PadEffect {
    pub keys: Vec<(Key, bool)>,
    /// In counts, y downwards.
    pub mouse: Vec2,
    pub joysticks: [u8; 2],
}

#[derive(Default)]
pub struct Pads {
    pads: BTreeMap<usize, Pad>,
    keys_down: Vec<Key>,
    offset: Vec2,
}

impl Pads {
    pub fn handle(&mut self, id: usize, event: PadEvent) {
        let pad = self.pads.entry(id).or_default();
        match event {
            PadEvent::Connected(name) => pad.name = name,
            PadEvent::Disconnected => drop(self.pads.remove(&id)),
            PadEvent::Button(button, down) => {
                pad.held.retain(|&held| held != button);
                pad.held.extend(down.then_some(button));
            }
            PadEvent::Axis(Axis::LeftStickX, value) => pad.sticks[0].x = value,
            PadEvent::Axis(Axis::LeftStickY, value) => pad.sticks[0].y = -value,
            PadEvent::Axis(Axis::RightStickX, value) => pad.sticks[1].x = value,
            PadEvent::Axis(Axis::RightStickY, value) => pad.sticks[1].y = -value,
            PadEvent::Axis(..) => {}
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.pads.values().map(|pad| pad.name.clone()).collect()
    }

    /// What has changed over `elapsed`. The first two pads have a joystick port each.
    pub fn effect(&mut self, prefs: &GamepadPrefs, guest: GuestInputs, elapsed: Duration) -> PadEffect {
        let mut effect = PadEffect::default();
        let mut keys = Vec::new();
        let mut offset = Vec2::ZERO;
        let mouse = if guest.shows_pointer { StickUse::MouseSpeed } else { StickUse::MouseOffset };
        let joystick_or = |other| if guest.has_joystick { StickUse::Joystick } else { other };
        for (number, pad) in self.pads.values().take(MAX_PADS).enumerate() {
            let joystick = &mut effect.joysticks[number % 2];
            let held = |button| f32::from(u8::from(pad.held.contains(&button)));
            let d_pad =
                vec2(held(Button::DPadRight) - held(Button::DPadLeft), held(Button::DPadDown) - held(Button::DPadUp));
            for (push, chosen, automatic) in [
                (pad.sticks[0], prefs.left_stick, joystick_or(mouse)),
                (pad.sticks[1], prefs.right_stick, StickUse::MouseSpeed),
                (d_pad, prefs.d_pad, joystick_or(StickUse::ArrowKeys)),
            ] {
                match if chosen == StickUse::Auto { automatic } else { chosen } {
                    StickUse::Joystick => switches(push).for_each(|(switch, _)| *joystick |= switch),
                    StickUse::ArrowKeys => keys.extend(switches(push).map(|(_, key)| key)),
                    StickUse::MouseOffset => offset += push * STICK_REACH,
                    // Squared, for fine control near the centre.
                    StickUse::MouseSpeed => {
                        effect.mouse += push * push.length() * COUNTS_PER_SECOND * elapsed.as_secs_f32()
                    }
                    StickUse::Auto | StickUse::Nothing => {}
                }
            }
            for &(_, name, usual, with_joystick) in BUTTONS.iter().filter(|entry| pad.held.contains(&entry.0)) {
                let job = prefs
                    .buttons
                    .get(name)
                    .map_or(if guest.has_joystick { with_joystick } else { usual }, String::as_str);
                match FIRE_BUTTONS.iter().position(|fire| fire.eq_ignore_ascii_case(job)) {
                    Some(fire) => *joystick |= stick::FIRE_1 << fire,
                    None => keys.extend(Key::named(job)),
                }
            }
        }
        keys.sort_by_key(|key| key.0);
        keys.dedup();
        effect.keys.extend(self.keys_down.iter().filter(|key| !keys.contains(key)).map(|&key| (key, false)));
        effect.keys.extend(keys.iter().filter(|key| !self.keys_down.contains(key)).map(|&key| (key, true)));
        effect.mouse += offset - self.offset;
        self.keys_down = keys;
        self.offset = offset;
        effect
    }
}

fn switches(push: Vec2) -> impl Iterator<Item = (u8, Key)> {
    [
        (-push.y, stick::UP, Key::UP),
        (push.y, stick::DOWN, Key::DOWN),
        (-push.x, stick::LEFT, Key::LEFT),
        (push.x, stick::RIGHT, Key::RIGHT),
    ]
    .into_iter()
    .filter_map(|(travel, switch, key)| (travel > SWITCH_POINT).then_some((switch, key)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: GuestInputs = GuestInputs { has_joystick: false, shows_pointer: false };

    fn effect(pads: &mut Pads, prefs: &GamepadPrefs, guest: GuestInputs) -> PadEffect {
        pads.effect(prefs, guest, Duration::from_millis(100))
    }

    #[test]
    fn a_stick_holds_the_mouse_off_centre_until_the_pad_is_pulled_out() {
        let mut pads = Pads::default();
        let prefs = GamepadPrefs::default();
        pads.handle(7, PadEvent::Axis(Axis::LeftStickY, 0.5));
        pads.handle(7, PadEvent::Button(Button::South, true));
        let pushed = PadEffect { keys: vec![(Key::SELECT, true)], mouse: vec2(0.0, -128.0), joysticks: [0; 2] };
        assert_eq!(effect(&mut pads, &prefs, GAME), pushed);
        assert_eq!(effect(&mut pads, &prefs, GAME), PadEffect::default());
        pads.handle(7, PadEvent::Disconnected);
        let let_go = PadEffect { keys: vec![(Key::SELECT, false)], mouse: vec2(0.0, 128.0), joysticks: [0; 2] };
        assert_eq!(effect(&mut pads, &prefs, GAME), let_go);
    }

    #[test]
    fn on_the_desktop_a_stick_keeps_the_pointer_moving() {
        let mut pads = Pads::default();
        pads.handle(0, PadEvent::Axis(Axis::LeftStickX, 1.0));
        for _ in 0..2 {
            let moved = effect(&mut pads, &GamepadPrefs::default(), GuestInputs { shows_pointer: true, ..GAME }).mouse;
            assert_eq!(moved, vec2(70.0, 0.0));
        }
    }

    #[test]
    fn two_pads_have_a_joystick_port_each_and_buttons_can_be_keys() {
        let mut pads = Pads::default();
        let prefs = GamepadPrefs { buttons: [("east".to_owned(), "z".to_owned())].into(), ..GamepadPrefs::default() };
        pads.handle(0, PadEvent::Button(Button::DPadLeft, true));
        pads.handle(1, PadEvent::Button(Button::South, true));
        pads.handle(1, PadEvent::Button(Button::East, true));
        let effect = effect(&mut pads, &prefs, GuestInputs { has_joystick: true, ..GAME });
        assert_eq!((effect.joysticks, effect.keys), ([stick::LEFT, stick::FIRE_1], vec![(Key::Z, true)]));
    }
}
