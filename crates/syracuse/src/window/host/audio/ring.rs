//! The ring of samples between two clocks. The machine follows the host's clock and the device has its own, so the
//! resampler's ratio is nudged, by too little to hear, to hold the ring's level.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rtrb::{Consumer, Producer, RingBuffer};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Adjustable, Async, FixedAsync, PolynomialDegree, Resampler};
use syracuse_machine::AUDIO_RATE;

/// Input samples resampled at a time: one millisecond.
const CHUNK: usize = 48;
/// The most that the pitch is bent: under nine cents.
const MAX_NUDGE: f64 = 0.005;
/// How far the ring may stand above its target, and for how many pushes, before sound is dropped to catch up. Not at
/// once, because a sound server that has stalled goes on to ask for all that it missed.
const MAX_EXCESS_MS: u32 = 20;
const MAX_PUSHES_IN_EXCESS: u32 = 30;
/// Each time that the ring runs dry it is kept this much fuller, up to the limit.
const MARGIN_STEP_MS: u32 = 5;
const MAX_MARGIN_MS: u32 = 40;
/// A millisecond of that is given back after this many pushes: about ten seconds.
const PUSHES_PER_MS_RETURNED: u32 = 1000;
/// What is left after one sample of a step that is being smoothed away: about 2 ms to fall by two thirds.
const DECAY: f32 = 0.99;

/// What the two ends tell each other.
#[derive(Default)]
pub(super) struct Meter {
    /// The times that the ring has run dry, and that the device has.
    pub underruns: AtomicU32,
    pub device_underruns: AtomicU32,
    pub device_latency_micros: AtomicU32,
    /// The samples that the device takes at a time.
    device_period: AtomicU32,
    /// When it last took them, by [`clock_micros`].
    last_taken: AtomicU64,
    /// The ring running dry would be a fault, and not just the end of the sound.
    streaming: AtomicBool,
    margin_ms: AtomicU32,
    /// The level at which playing starts.
    start_level: AtomicU32,
}

fn clock_micros() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_micros() as u64
}

impl Meter {
    /// Notes that the device has just taken `count` samples.
    pub(super) fn taken(&self, count: usize) {
        self.device_period.store(count as u32, Ordering::Relaxed);
        self.last_taken.store(clock_micros(), Ordering::Relaxed);
    }

    /// How far below its mean the ring stands, because the device takes a period at a time. Left in, this would beat
    /// with the machine's slices, and the delay and the pitch would wander.
    fn dip(&self, device_rate: u32) -> f64 {
        let period = f64::from(self.device_period.load(Ordering::Relaxed));
        let since = clock_micros().saturating_sub(self.last_taken.load(Ordering::Relaxed));
        period / 2.0 - (since as f64 * f64::from(device_rate) / 1e6).min(period)
    }
}

/// Turns a jump in a signal into a short slope.
#[derive(Default)]
struct Declicker {
    last: [f32; 2],
    offset: [f32; 2],
    jumping: bool,
}

impl Declicker {
    fn pass(&mut self, sample: [f32; 2]) -> [f32; 2] {
        if std::mem::take(&mut self.jumping) {
            self.offset = [self.last[0] - sample[0], self.last[1] - sample[1]];
        }
        self.offset = self.offset.map(|offset| if offset.abs() < 1e-6 { 0.0 } else { offset * DECAY });
        self.last = [sample[0] + self.offset[0], sample[1] + self.offset[1]];
        self.last
    }
}

pub(super) fn new(device_rate: u32, meter: Arc<Meter>) -> Result<(Feed, Drain), String> {
    let ratio = f64::from(device_rate) / f64::from(AUDIO_RATE);
    let resampler = Async::new_poly(ratio, 1.1, PolynomialDegree::Cubic, CHUNK, 2, FixedAsync::Input)
        .map_err(|error| error.to_string())?;
    let (producer, consumer) = RingBuffer::new(device_rate as usize);
    meter.start_level.store(u32::MAX, Ordering::Relaxed);
    meter.margin_ms.store(0, Ordering::Relaxed);
    let feed = Feed {
        resampled: vec![[0.0; 2]; resampler.output_frames_max()],
        resampler,
        producer,
        waiting: Vec::new(),
        declicker: Declicker::default(),
        gain: 0.0,
        level: 0.0,
        pushes: 0,
        pushes_in_excess: 0,
        device_rate,
        meter: meter.clone(),
    };
    Ok((feed, Drain { consumer, declicker: Declicker::default(), playing: false, meter }))
}

pub(super) struct Feed {
    producer: Producer<[f32; 2]>,
    resampler: Async<f32>,
    waiting: Vec<[f32; 2]>,
    resampled: Vec<[f32; 2]>,
    declicker: Declicker,
    gain: f32,
    /// The ring's level just before a push, smoothed.
    level: f64,
    pushes: u32,
    pushes_in_excess: u32,
    device_rate: u32,
    meter: Arc<Meter>,
}

impl Feed {
    /// `buffer_ms` is the sound that should still be in hand when the next samples come, if they are not `early`.
    pub(super) fn push(&mut self, samples: &[[i16; 2]], gain: f32, buffer_ms: u32, early: Duration) {
        self.pushes = (self.pushes + 1) % PUSHES_PER_MS_RETURNED;
        if self.pushes == 0 {
            let margin = self.meter.margin_ms.load(Ordering::Relaxed).min(MAX_MARGIN_MS);
            self.meter.margin_ms.store(margin.saturating_sub(1), Ordering::Relaxed);
        }
        let per_ms = self.device_rate / 1000;
        let buffer_ms = buffer_ms + self.meter.margin_ms.load(Ordering::Relaxed).min(MAX_MARGIN_MS);
        // The level swings by a period about its mean.
        let least = self.meter.device_period.load(Ordering::Relaxed) / 2 + 3 * per_ms;
        let target = (buffer_ms * per_ms).max(least);
        let level = self.producer.buffer().capacity() - self.producer.slots();
        let level = level.saturating_sub((early.as_secs_f64() * f64::from(self.device_rate)) as usize);
        let is_in_excess = level > (target + least + MAX_EXCESS_MS * per_ms) as usize;
        self.pushes_in_excess = if is_in_excess { self.pushes_in_excess.saturating_add(1) } else { 0 };
        if self.pushes_in_excess > MAX_PUSHES_IN_EXCESS {
            if !std::mem::replace(&mut self.declicker.jumping, true) {
                log::info!("the sound device is behind, so some sound was dropped");
            }
            return;
        }
        if std::mem::replace(&mut self.gain, gain) != gain {
            self.declicker.jumping = true;
        }
        if self.meter.streaming.swap(true, Ordering::Relaxed) {
            self.level += (level as f64 + self.meter.dip(self.device_rate) - self.level) * 0.02;
        } else {
            self.level = f64::from(target);
        }
        self.meter.start_level.store(target + least, Ordering::Relaxed);
        let shortfall_ms = (f64::from(target) - self.level) / f64::from(per_ms);
        let nudge = (shortfall_ms * MAX_NUDGE / 8.0).clamp(-MAX_NUDGE, MAX_NUDGE);
        // This cannot be out of the range that the resampler was made for.
        let _ = self.resampler.set_resample_ratio_relative(1.0 + nudge, false);

        let scaled = samples.iter().map(|sample| sample.map(|side| f32::from(side) * gain / 32768.0));
        self.waiting.extend(scaled.map(|sample| self.declicker.pass(sample)));
        let whole = self.waiting.len() / CHUNK * CHUNK;
        for chunk in self.waiting[..whole].chunks_exact(CHUNK) {
            let made = resample(&mut self.resampler, chunk, &mut self.resampled).unwrap_or(0);
            for &sample in &self.resampled[..made] {
                let _ = self.producer.push(sample);
            }
        }
        self.waiting.drain(..whole);
    }

    pub(super) fn interrupt(&mut self) {
        self.declicker.jumping = true;
        self.meter.streaming.store(false, Ordering::Relaxed);
    }

    /// How long a sample waits in the ring, and then in the period that takes it out.
    pub(super) fn latency(&self) -> Duration {
        let half_a_period = f64::from(self.meter.device_period.load(Ordering::Relaxed)) / 2.0;
        Duration::from_secs_f64((self.level + half_a_period).max(0.0) / f64::from(self.device_rate))
    }
}

fn resample(resampler: &mut Async<f32>, input: &[[f32; 2]], output: &mut [[f32; 2]]) -> Option<usize> {
    let room = output.len();
    let input = InterleavedSlice::new(input.as_flattened(), 2, input.len()).ok()?;
    let mut output = InterleavedSlice::new_mut(output.as_flattened_mut(), 2, room).ok()?;
    Some(resampler.process_into_buffer(&input, &mut output, None).ok()?.1)
}

/// The device's end. It takes no lock and never allocates.
pub(super) struct Drain {
    consumer: Consumer<[f32; 2]>,
    declicker: Declicker,
    playing: bool,
    meter: Arc<Meter>,
}

impl Drain {
    /// After the whole host has stalled, the device may ask for sound a moment before the machine has caught up. Going
    /// on at once would be sure to leave a gap, so it waits for as long as it can afford.
    pub(super) fn await_samples(&self, count: usize, patience: Duration) {
        let is_short = || self.playing && self.consumer.slots() < count && self.meter.streaming.load(Ordering::Relaxed);
        let deadline = Instant::now() + patience;
        while is_short() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(250));
        }
    }

    pub(super) fn next_sample(&mut self) -> [f32; 2] {
        let may_play = self.playing || self.consumer.slots() >= self.meter.start_level.load(Ordering::Relaxed) as usize;
        let sample = if may_play { self.consumer.pop().ok() } else { None };
        if self.playing != sample.is_some() {
            if self.playing && self.meter.streaming.load(Ordering::Relaxed) {
                self.meter.underruns.fetch_add(1, Ordering::Relaxed);
                self.meter.margin_ms.fetch_add(MARGIN_STEP_MS, Ordering::Relaxed);
            }
            self.playing = sample.is_some();
            self.declicker.jumping = true;
        }
        self.declicker.pass(sample.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a tone in 10 ms batches, bar those in `gap`, to a 44.1 kHz device whose clock runs at `speed`.
    /// Returns the underruns, the largest step between samples and the final latency.
    fn play(speed: f64, batches: usize, gap: std::ops::Range<usize>, announced: bool) -> (u32, f32, Duration) {
        let meter = Arc::new(Meter::default());
        let (mut feed, mut drain) = new(44_100, meter.clone()).unwrap();
        let tone = |at: usize| [((at as f64 * 0.01).sin() * 30_000.0) as i16; 2];
        let mut owed = 0.0;
        let mut last = 0.0;
        let mut steepest = 0f32;
        let mut loudest = 0f32;
        for batch in 0..batches {
            if !gap.contains(&batch) {
                feed.push(&(batch * 480..(batch + 1) * 480).map(tone).collect::<Vec<_>>(), 1.0, 20, Duration::ZERO);
            } else if announced {
                feed.interrupt();
            }
            owed += 441.0 * speed;
            while owed >= 220.0 {
                owed -= 220.0;
                for _ in 0..220 {
                    let [sample, _] = drain.next_sample();
                    steepest = steepest.max((sample - last).abs());
                    loudest = loudest.max(sample);
                    last = sample;
                }
            }
        }
        assert!(loudest > 0.9, "the tone was not played");
        (meter.underruns.load(Ordering::Relaxed), steepest, feed.latency())
    }

    #[test]
    fn a_device_with_a_wrong_clock_neither_starves_nor_lags() {
        // Left alone, 0.3% would use up the buffer in seven seconds.
        for speed in [0.997, 1.003] {
            let (underruns, steepest, latency) = play(speed, 3000, 0..0, false);
            assert_eq!(underruns, 0);
            assert!(steepest < 0.03, "a step of {steepest}");
            assert!((10..30).contains(&latency.as_millis()), "{latency:?}");
        }
    }

    #[test]
    fn a_pause_makes_no_click_and_is_no_underrun() {
        let (underruns, steepest, _) = play(1.0, 200, 50..100, true);
        assert_eq!(underruns, 0);
        assert!(steepest < 0.03, "a step of {steepest}");
    }

    #[test]
    fn a_device_that_asks_too_soon_waits_for_the_machine() {
        let meter = Arc::new(Meter::default());
        let (mut feed, mut drain) = new(AUDIO_RATE, meter.clone()).unwrap();
        feed.push(&[[9000; 2]; 1440], 1.0, 20, Duration::ZERO);
        drain.next_sample();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                std::thread::sleep(Duration::from_millis(20));
                feed.push(&[[9000; 2]; 960], 1.0, 20, Duration::ZERO);
            });
            drain.await_samples(2000, Duration::from_secs(60));
            assert!((0..2000).map(|_| drain.next_sample()).last().unwrap()[0] > 0.25);
        });
        assert_eq!(meter.underruns.load(Ordering::Relaxed), 0);
    }

    #[test]
    fn sound_that_is_made_early_covers_a_stall_and_is_no_delay() {
        let meter = Arc::new(Meter::default());
        let (mut feed, mut drain) = new(AUDIO_RATE, meter.clone()).unwrap();
        for early in [0_u64, 0, 0].into_iter().chain((10..=150).step_by(10)) {
            feed.push(&[[9000; 2]; 480], 1.0, 20, Duration::from_millis(early));
        }
        assert!((0..170 * 48).map(|_| drain.next_sample()).last().unwrap()[0] > 0.25);
        assert_eq!(meter.underruns.load(Ordering::Relaxed), 0);
        assert!(feed.latency() < Duration::from_millis(25));
    }

    #[test]
    fn sound_is_kept_for_a_device_that_has_stalled_but_not_for_one_that_has_stopped() {
        for (pushes, kept) in [(15, 15..16), (90, 30..40)] {
            let (mut feed, drain) = new(AUDIO_RATE, Arc::default()).unwrap();
            (0..pushes).for_each(|_| feed.push(&[[9000; 2]; 480], 1.0, 20, Duration::ZERO));
            assert!(kept.contains(&((drain.consumer.slots() + 240) / 480)), "{}", drain.consumer.slots());
        }
    }

    #[test]
    fn a_stall_is_counted_and_leaves_more_in_hand() {
        let stalled = play(1.0, 900, 50..100, false);
        let steady = play(1.0, 900, 0..0, false);
        assert_eq!(stalled.0, 1);
        assert!(stalled.2 > steady.2 + Duration::from_millis(3), "{stalled:?} against {steady:?}");
    }
}
