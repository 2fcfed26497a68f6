//! The sound converter and the board's analogue stages, resampled to the host's rate.
//!
//! VIDC sends its eight channels through one converter in turn, so the output is a staircase at the sample clock.
//! Each step is added as a band-limited one at its exact time, which keeps the multiplexing from aliasing.

use std::f64::consts::{PI, SQRT_2};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::Time;

pub const AUDIO_RATE: u32 = 48_000;

const TICKS_PER_OUTPUT: u64 = Time::TICKS_PER_SECOND / AUDIO_RATE as u64;
const TAPS: usize = 16;
const PHASES: usize = 512;
/// The resampler's corner, as a fraction of the output rate.
const CUTOFF: f64 = 0.38;
/// The board's low-pass filter is taken as second-order at this frequency, as Arculator and CLK both have it.
const FILTER_HZ: f64 = 2200.0;
/// The coupling capacitor: what is left of a level after one output sample, for a corner of 8 Hz.
const COUPLING: f32 = 0.999;
/// Brings the loudest level at one side, 3952 times 6, to nine tenths of full scale.
const GAIN: f32 = 1.25;
/// Output that nobody collects is dropped past this many samples.
const BACKLOG_LIMIT: usize = 60 * AUDIO_RATE as usize;

/// A windowed sinc for each position of a step between two output samples.
static KERNELS: LazyLock<Vec<[f32; TAPS]>> = LazyLock::new(|| {
    let kernel = |phase: usize| {
        let taps: [f64; TAPS] = std::array::from_fn(|tap| {
            let x = (tap + 1) as f64 - (TAPS / 2) as f64 - (phase as f64 + 0.5) / PHASES as f64;
            let angle = 2.0 * PI * x / TAPS as f64;
            (2.0 * PI * CUTOFF * x).sin() / x * (0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos())
        });
        let sum: f64 = taps.iter().sum();
        taps.map(|tap| (tap / sum) as f32 * GAIN)
    };
    (0..PHASES).map(kernel).collect()
});

/// A sample is a sign in bit 0, then four bits of position along one of eight chords, each twice the last.
pub(super) const fn level(sample: u8) -> i32 {
    let magnitude = ((16 + (sample as i32 >> 1 & 15)) << (sample >> 5)) - 16;
    if sample & 1 == 0 { magnitude } else { -magnitude }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Side {
    level: i32,
    /// Band-limited changes of level, from output sample `Speaker::position` on.
    steps: Vec<f32>,
    coupled: f32,
    filter: [f32; 2],
}

impl Side {
    #[inline]
    fn step_to(&mut self, level: i32, index: usize, kernel: &[f32; TAPS]) {
        let change = level.wrapping_sub(std::mem::replace(&mut self.level, level)) as f32;
        if let Some(steps) = self.steps.get_mut(index..).and_then(<[f32]>::first_chunk_mut::<TAPS>) {
            *steps = std::array::from_fn(|tap| steps[tap] + change * kernel[tap]);
        }
    }

    #[inline]
    fn output(&mut self, index: usize, [gain, a1, a2]: [f32; 3], filtered: bool) -> i16 {
        self.coupled = self.coupled * COUPLING + self.steps[index];
        let input = self.coupled * gain;
        let smooth = input + self.filter[0];
        self.filter = [2.0 * input - a1 * smooth + self.filter[1], input - a2 * smooth];
        (if filtered { smooth } else { self.coupled }) as i16
    }

    /// Ends a decay before it reaches the slow denormal numbers.
    fn settle(&mut self) -> bool {
        let silent = [self.coupled, self.filter[0], self.filter[1]].iter().all(|value| value.abs() < 1e-3);
        if silent {
            self.coupled = 0.0;
            self.filter = [0.0; 2];
        }
        silent && self.steps.iter().all(|step| *step == 0.0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Speaker {
    sides: [Side; 2],
    /// The number of the next output sample, counted from power-on.
    position: u64,
    #[serde(skip)]
    output: Vec<[i16; 2]>,
}

impl Speaker {
    /// A speaker that hears everything from `now` on.
    pub fn new(now: Time) -> Self {
        Self { position: now.0 / TICKS_PER_OUTPUT, ..Self::default() }
    }

    /// Whether a deserialised speaker can belong to a machine at `now`.
    pub fn is_near(&self, now: Time) -> bool {
        self.position.abs_diff(now.0 / TICKS_PER_OUTPUT) < AUDIO_RATE.into()
    }

    /// Plays one fetch: sixteen samples over `duration`, placed by the channels' stereo `image`.
    pub fn play(&mut self, samples: &[u8; 16], image: [u8; 8], start: Time, duration: Time) {
        if self.sides.iter().all(|side| side.level == 0) && samples.iter().all(|sample| *sample < 2) {
            return;
        }
        let offset = (start - Time(self.position * TICKS_PER_OUTPUT)).0;
        self.reserve(((offset + duration.0) / TICKS_PER_OUTPUT) as usize + TAPS);
        let kernels = &*KERNELS;
        for (n, sample) in samples.iter().enumerate() {
            let place = ((offset + duration.0 * n as u64 / 16) * PHASES as u64 / TICKS_PER_OUTPUT) as usize;
            // Position 0 is undefined, and silent here.
            let shares =
                [[0, 0], [6, 0], [5, 1], [4, 2], [3, 3], [2, 4], [1, 5], [0, 6]][usize::from(image[n % 8] % 8)];
            for (side, share) in self.sides.iter_mut().zip(shares) {
                side.step_to(level(*sample) * share, place / PHASES, &kernels[place % PHASES]);
            }
        }
    }

    fn reserve(&mut self, length: usize) {
        for side in self.sides.iter_mut().filter(|side| side.steps.len() < length) {
            side.steps.resize(length, 0.0);
        }
    }

    /// Finishes the output up to `time`. Nothing may be played before it afterwards.
    pub fn render(&mut self, time: Time, filtered: bool) {
        static BUTTERWORTH: LazyLock<[f32; 3]> = LazyLock::new(|| {
            let k = (PI * FILTER_HZ / f64::from(AUDIO_RATE)).tan();
            [k * k, 2.0 * (k * k - 1.0), 1.0 - SQRT_2 * k + k * k].map(|c| (c / (1.0 + SQRT_2 * k + k * k)) as f32)
        });
        let count = (time.0 / TICKS_PER_OUTPUT).saturating_sub(self.position) as usize;
        self.position += count as u64;
        if self.output.len() > BACKLOG_LIMIT {
            self.output.clear();
        }
        if self.sides.each_mut().map(Side::settle) == [true; 2] {
            return self.output.resize(self.output.len() + count, [0; 2]);
        }
        self.reserve(count);
        let (coefficients, [left, right]) = (*BUTTERWORTH, &mut self.sides);
        let both = |n| [left.output(n, coefficients, filtered), right.output(n, coefficients, filtered)];
        self.output.extend((0..count).map(both));
        self.sides.iter_mut().for_each(|side| drop(side.steps.drain(..count)));
    }

    pub fn take_output(&mut self, samples: &mut Vec<[i16; 2]>) {
        samples.append(&mut self.output);
    }
}
