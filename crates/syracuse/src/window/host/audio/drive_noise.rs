//! The sound of a floppy drive, made up by ear: a rustle that swells once a turn, and a knock for each step.

use std::f32::consts::TAU;

use syracuse_machine::AUDIO_RATE;

const RATE: f32 = AUDIO_RATE as f32;
const TURNS_PER_SECOND: f32 = 5.0;
const KNOCK_HERTZ: f32 = 620.0;
/// The fastest stepping that is played, in samples a step: 3 ms.
const STEP_SPACING: u32 = AUDIO_RATE * 3 / 1000;
/// Steps beyond a seek across the disc are dropped, so that the noise does not outlast a fast-forwarded load.
const MAX_STEPS_OWED: u64 = 80;

pub struct DriveNoise {
    random: fastrand::Rng,
    rustle: f32,
    spin: f32,
    turn: f32,
    knock: f32,
    since_step: u32,
    steps_owed: u64,
}

impl Default for DriveNoise {
    fn default() -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self { random, rustle: 0.0, spin: 0.0, turn: 0.0, knock: 0.0, since_step: 0, steps_owed: 0 }
    }
}

impl DriveNoise {
    pub fn mix(&mut self, samples: &mut [[i16; 2]], motor: bool, new_steps: u64) {
        self.steps_owed = self.steps_owed.saturating_add(new_steps).min(MAX_STEPS_OWED);
        if !motor && self.steps_owed == 0 && self.spin + self.knock < 1e-3 {
            return;
        }
        for sample in samples {
            let hiss = self.random.f32() * 2.0 - 1.0;
            self.rustle += (hiss - self.rustle) * 0.08;
            self.spin += (f32::from(u8::from(motor)) - self.spin) * 0.0003;
            self.turn = (self.turn + TURNS_PER_SECOND / RATE).fract();
            let spinning = self.spin * self.rustle * (0.7 + 0.3 * (self.turn * TAU).sin());

            self.since_step = self.since_step.saturating_add(1);
            if self.steps_owed > 0 && self.since_step >= STEP_SPACING {
                self.steps_owed -= 1;
                self.since_step = 0;
                self.knock = 1.0;
            }
            self.knock = (self.knock * 0.994 - 1e-6).max(0.0);
            let ring = (self.since_step.min(AUDIO_RATE) as f32 * KNOCK_HERTZ / RATE * TAU).sin();
            let noise = (spinning * 2200.0 + self.knock * (ring + hiss * 0.4) * 3600.0) as i16;
            *sample = sample.map(|side| side.saturating_add(noise));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn peak_of_a_second(noise: &mut DriveNoise, motor: bool, steps: u64) -> i16 {
        let mut samples = vec![[0; 2]; AUDIO_RATE as usize];
        noise.mix(&mut samples, motor, steps);
        samples.iter().map(|sample| sample[0].abs()).max().unwrap()
    }

    #[test]
    fn steps_are_louder_than_the_motor_and_a_resting_drive_is_silent() {
        let mut noise = DriveNoise::default();
        let spinning = peak_of_a_second(&mut noise, true, 0);
        assert!(spinning > 200 && peak_of_a_second(&mut noise, true, 3) > spinning * 2);
        peak_of_a_second(&mut noise, false, 0);
        assert_eq!(peak_of_a_second(&mut noise, false, 0), 0);
    }
}
