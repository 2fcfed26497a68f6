//! The values that the language itself has names for: time, the beam and the picture.

use syracuse_machine::{Frame, Machine, Time};

use super::operators::Value;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reading {
    Cycles,
    Microseconds,
    Instructions,
    Frame,
    FrameCycles,
    BeamLine,
    BeamPixel,
    ScreenCrc,
}

pub(super) const READINGS: [(&str, Reading); 8] = [
    ("cycles", Reading::Cycles),
    ("microseconds", Reading::Microseconds),
    ("instructions", Reading::Instructions),
    ("frame", Reading::Frame),
    ("frame_cycles", Reading::FrameCycles),
    ("beam_line", Reading::BeamLine),
    ("beam_pixel", Reading::BeamPixel),
    ("screen_crc", Reading::ScreenCrc),
];

impl Reading {
    pub(super) fn named(word: &str) -> Option<Self> {
        READINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, reading)| *reading)
    }

    pub(super) fn value(self, machine: &Machine) -> Value {
        let cycle = Time::period_of_mhz(machine.config().model.spec().memory_mhz.into());
        // A total keeps its low 32 bits and is unsigned, so a difference is right even if it has wrapped meanwhile.
        let total = |count: u64| Value::unsigned(count as u32);
        match self {
            Self::Cycles => total(machine.now().0 / cycle.0),
            Self::Microseconds => total(machine.now().as_micros()),
            Self::Instructions => total(machine.instructions()),
            Self::Frame => total(machine.frames()),
            Self::FrameCycles => Value::literal((machine.frame().period.0 / cycle.0) as u32),
            Self::BeamLine => Value::literal(machine.beam().1),
            Self::BeamPixel => Value::literal(machine.beam().0),
            Self::ScreenCrc => Value::unsigned(display_crc(machine.frame())),
        }
    }
}

/// The CRC-32 of each pixel's red, green and blue, as a screenshot holds them.
fn display_crc(frame: &Frame) -> u32 {
    let area = &frame.display;
    let rows = frame.pixels.chunks(frame.width.max(1) as usize).skip(area.y as usize).take(area.height as usize);
    let mut rgb = Vec::with_capacity(3 * frame.pixels.len());
    for pixel in rows.flat_map(|row| row.iter().skip(area.x as usize).take(area.width as usize)) {
        rgb.extend_from_slice(&pixel.to_ne_bytes()[..3]);
    }
    crc32fast::hash(&rgb)
}
