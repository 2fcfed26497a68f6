//! Feeding the sound file and the video.

use syracuse_machine::Time;
use syracuse_timeline::Timeline;

use super::Instruments;
use crate::error::Result;
use crate::recorders::{SoundFile, VideoFile};

impl Instruments {
    /// Adds what the machine has made since `started` to the files. One that can take no more ends.
    pub(super) fn record(&mut self, timeline: &mut Timeline, started: Time) -> Result<()> {
        if self.sound_file.is_none() && self.video_file.is_none() {
            return Ok(());
        }
        let samples = timeline.take_captured_audio();
        let sound = self.sound_file.as_mut().map_or(Ok(()), |file| file.write(&samples));
        let video = self.video_file.as_mut().map_or(Ok(()), |file| file.follow(timeline.machine(), started, &samples));
        if sound.is_err() {
            self.sound_file = None;
        }
        if let Some(file) = self.video_file.take_if(|_| video.is_err()) {
            // What it holds already may still be given its index.
            _ = file.finish(timeline.machine());
        }
        self.capture_if_needed(timeline);
        sound.and(video)
    }

    /// Completes the sound file, if there is one, and goes on with another or with none.
    pub(crate) fn replace_sound_file(&mut self, timeline: &mut Timeline, new: Option<SoundFile>) -> Result<()> {
        let old = std::mem::replace(&mut self.sound_file, new);
        self.capture_if_needed(timeline);
        old.map_or(Ok(()), SoundFile::finish)
    }

    /// The same for the video.
    pub(crate) fn replace_video_file(&mut self, timeline: &mut Timeline, new: Option<VideoFile>) -> Result<()> {
        let old = std::mem::replace(&mut self.video_file, new);
        self.capture_if_needed(timeline);
        old.map_or(Ok(()), |file| file.finish(timeline.machine()))
    }

    pub(crate) fn stop_recordings(&mut self, timeline: &mut Timeline) -> Result<()> {
        let latest = self.record(timeline, timeline.machine().now());
        let sound = self.replace_sound_file(timeline, None);
        let video = self.replace_video_file(timeline, None);
        latest.and(sound).and(video)
    }

    fn capture_if_needed(&self, timeline: &mut Timeline) {
        timeline.set_capturing(self.sound_file.is_some() || self.video_file.is_some());
    }
}
