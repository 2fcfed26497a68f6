//! The machine's sound, on its way to the speaker.

use std::time::Duration;

use syracuse_machine::{AUDIO_RATE, Machine, Time};
use syracuse_session::{Message, Session};

use crate::window::host::audio::HostSpeaker;
use crate::window::host::audio::drive_noise::DriveNoise;
use crate::window::prefs::SoundPrefs;

/// The least swing in a slice's samples that counts as a sound.
const AUDIBLE: i32 = 64;
/// A sound is taken to go on for this long, so that the gaps in a tune do not count as silence.
const HOLD: Time = Time::from_millis(250);

pub struct SoundOutput {
    pub speaker: HostSpeaker,
    /// What is to be played next.
    samples: Vec<[i16; 2]>,
    last_heard: Option<Time>,
    drive_noise: DriveNoise,
    /// How often the drives' heads had stepped when sound was last played.
    head_steps: u64,
}

impl SoundOutput {
    pub fn new(speaker: HostSpeaker) -> Self {
        Self { speaker, samples: Vec::new(), last_heard: None, drive_noise: DriveNoise::default(), head_steps: 0 }
    }

    pub fn forget_machine(&mut self) {
        self.last_heard = None;
    }

    pub fn is_audible_at(&self, time: Time) -> bool {
        self.last_heard.is_some_and(|last| last <= time && time < last + HOLD)
    }

    /// Takes what the machine has made since the last call.
    pub fn take_from(&mut self, session: &mut Session) -> &[[i16; 2]] {
        self.samples.clear();
        session.timeline_mut().take_audio(&mut self.samples);
        let levels = self.samples.iter().map(|[left, right]| i32::from(*left) + i32::from(*right));
        if levels.clone().max().zip(levels.min()).is_some_and(|(high, low)| high - low > AUDIBLE) {
            self.last_heard = Some(session.machine().now());
        }
        &self.samples
    }

    pub fn replace_with_silence(&mut self, length: Duration) {
        self.samples.clear();
        self.samples.resize(length.as_millis() as usize * AUDIO_RATE as usize / 1000, [0; 2]);
    }

    /// `early` is how far the machine is ahead of the clock.
    pub fn play(&mut self, machine: &Machine, prefs: &SoundPrefs, early: Duration) {
        let activity = machine.board().activity();
        let steps = activity.steps.iter().copied().map(u64::from).sum::<u64>();
        let new_steps = steps.saturating_sub(std::mem::replace(&mut self.head_steps, steps));
        if prefs.drive_noise {
            self.drive_noise.mix(&mut self.samples, activity.motors.contains(&true), new_steps);
        }
        self.speaker.play(&self.samples, prefs, early);
    }

    /// Word of a sound device that has come or gone.
    pub fn device_news(&mut self) -> Option<Message> {
        let news = self.speaker.poll()?;
        Some(if self.speaker.is_missing() { Message::Warning(news) } else { Message::Info(news) })
    }
}
