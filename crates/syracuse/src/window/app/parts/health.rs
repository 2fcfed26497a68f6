//! The line in the log by which `cargo xtask soak` judges a long run.

use std::time::{Duration, Instant};

use crate::window::emulator::Gauges;

const INTERVAL: Duration = Duration::from_secs(10);

/// What has been counted since the last line.
pub struct HealthLog {
    since: Instant,
    paints: u32,
    new_frames: u32,
}

impl Default for HealthLog {
    fn default() -> Self {
        Self { since: Instant::now(), paints: 0, new_frames: 0 }
    }
}

impl HealthLog {
    pub fn count_paint(&mut self) {
        self.paints += 1;
    }

    pub fn count_new_frames(&mut self, count: u32) {
        self.new_frames += count;
    }

    pub fn write_if_due(&mut self, gauges: &Gauges) {
        let elapsed = self.since.elapsed();
        if elapsed < INTERVAL {
            return;
        }
        let (speed, emulated) = gauges.speed.unwrap_or_default();
        let shown = self.new_frames as f32 / elapsed.as_secs_f32();
        let painted = self.paints as f32 / elapsed.as_secs_f32();
        log::info!(
            "health: speed={speed:.3} emulated_fps={emulated:.1} new_pictures_per_s={shown:.1} paints_per_s={painted:.1} \
             underruns={} sound_latency_ms={}",
            gauges.underruns,
            gauges.sound_latency.unwrap_or_default().as_millis()
        );
        *self = Self::default();
    }
}
