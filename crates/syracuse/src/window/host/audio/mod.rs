//! Sound, from the emulation thread to the host's device.
//!
//! The emulation thread fills a lock-free ring ([`ring::Feed`]) and the device's callback empties it. A third thread
//! opens the device, which can be slow, and opens it again when it fails or the system's choice changes.

pub mod drive_noise;
mod ring;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, I24, SampleFormat, SizedSample, StreamConfig, U24};
use syracuse_machine::AUDIO_RATE;

use self::ring::{Drain, Feed, Meter};
use crate::window::host::threads;
use crate::window::prefs::SoundPrefs;

pub const NO_DEVICE: &str = "No sound device was found, so the machine is silent. Connect one, or choose an \
                                    output in the system's sound settings: it will be picked up at once.";
pub const DEVICE_FOUND: &str = "Sound is back.";
const DEVICE_CHECK: Duration = Duration::from_secs(1);
/// The device holds two periods, which is all that covers a stall of the whole host. It is asked for the first of
/// these, the most that keeps the delay under 50 ms, and for the next if the host is often too late even for that.
const DEVICE_PERIODS_MS: [u32; 2] = [15, 30];
const OFTEN: (u32, Duration) = (4, Duration::from_secs(10));
/// After this many samples of nothing, the ring is left to empty and the device plays its own silence.
const REST_AFTER: usize = 3 * AUDIO_RATE as usize;

enum DeviceNews {
    Opened(Box<Feed>),
    Missing(String),
}

/// The emulation thread's end. With no device, everything that it is given is dropped.
pub struct HostSpeaker {
    feed: Option<Box<Feed>>,
    news: Receiver<DeviceNews>,
    wanted: Sender<bool>,
    awake: bool,
    missing: bool,
    silent_samples: usize,
    meter: Arc<Meter>,
}

impl HostSpeaker {
    pub fn new() -> Self {
        let (news_sender, news) = mpsc::channel();
        let (wanted, wanted_receiver) = mpsc::channel();
        let meter = Arc::new(Meter::default());
        let device_meter = meter.clone();
        threads::spawn("sound device", move || keep_device_open(&wanted_receiver, &news_sender, &device_meter));
        Self { feed: None, news, wanted, awake: false, missing: false, silent_samples: 0, meter }
    }

    /// A speaker that never looks for a device.
    pub fn silent() -> Self {
        let news = mpsc::channel().1;
        let wanted = mpsc::channel().0;
        Self { feed: None, news, wanted, awake: false, missing: false, silent_samples: 0, meter: Arc::default() }
    }

    /// Takes up a newly opened device. Returns a message for the user when one has been lost or found again.
    pub fn poll(&mut self) -> Option<String> {
        match self.news.try_recv().ok()? {
            DeviceNews::Opened(feed) => {
                self.feed = Some(feed);
                std::mem::take(&mut self.missing).then(|| DEVICE_FOUND.to_owned())
            }
            DeviceNews::Missing(cause) => {
                log::info!("no sound device: {cause}");
                self.feed = None;
                (!std::mem::replace(&mut self.missing, true)).then(|| NO_DEVICE.to_owned())
            }
        }
    }

    /// `early` is how long before their time the samples have been made.
    pub fn play(&mut self, samples: &[[i16; 2]], prefs: &SoundPrefs, early: Duration) {
        self.set_awake(true);
        let is_silent = samples.as_flattened().iter().fold(0, |bits, side| bits | side) == 0;
        self.silent_samples = if is_silent { (self.silent_samples + samples.len()).min(REST_AFTER) } else { 0 };
        if self.is_resting() {
            self.interrupt();
        } else if let Some(feed) = &mut self.feed {
            // Loudness goes roughly with the square of the slider.
            let gain = if prefs.mute { 0.0 } else { (prefs.volume.min(100) as f32 / 100.0).powi(2) };
            feed.push(samples, gain, prefs.buffer_ms.clamp(5, 200), early);
        }
    }

    /// Whether the machine has been silent for so long that it does not matter when its samples come.
    pub fn is_resting(&self) -> bool {
        self.silent_samples == REST_AFTER
    }

    /// Says that the next samples will not follow on from the last, so that the join is smoothed.
    pub fn interrupt(&mut self) {
        if let Some(feed) = &mut self.feed {
            feed.interrupt();
        }
    }

    /// A sleeping speaker lets go of the device, and so costs nothing.
    pub fn set_awake(&mut self, awake: bool) {
        if std::mem::replace(&mut self.awake, awake) != awake {
            let _ = self.wanted.send(awake);
        }
    }

    pub fn is_missing(&self) -> bool {
        self.missing
    }

    pub fn underruns(&self) -> u32 {
        self.meter.underruns.load(Ordering::Relaxed) + self.meter.device_underruns.load(Ordering::Relaxed)
    }

    /// From the machine to the device's output, on average, if sound is playing.
    pub fn latency(&self) -> Option<Duration> {
        let device = Duration::from_micros(self.meter.device_latency_micros.load(Ordering::Relaxed).into());
        self.feed.as_ref().filter(|_| self.awake && !self.is_resting()).map(|feed| feed.latency() + device)
    }
}

struct DeviceOutput {
    _stream: cpal::Stream,
    device: Option<cpal::DeviceId>,
    health: Arc<Health>,
}

#[derive(Default)]
struct Health {
    failed: AtomicBool,
    times_late: AtomicU32,
}

fn keep_device_open(wanted: &Receiver<bool>, news: &Sender<DeviceNews>, meter: &Arc<Meter>) {
    let host = cpal::default_host();
    let mut output: Option<DeviceOutput> = None;
    let mut awake = false;
    let mut complained = false;
    let mut periods = DEVICE_PERIODS_MS.as_slice();
    let mut counted_since = Instant::now();
    let mut logged = [0; 2];
    loop {
        match wanted.recv_timeout(DEVICE_CHECK) {
            Ok(now) => awake = now,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        // ALSA would otherwise fill the terminal with complaints at every attempt.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let default_device = || host.default_output_device().and_then(|device| device.id().ok());
        output = output
            .filter(|open| awake && !open.health.failed.load(Ordering::Relaxed) && open.device == default_device());
        let underruns = [&meter.underruns, &meter.device_underruns].map(|count| count.load(Ordering::Relaxed));
        if std::mem::replace(&mut logged, underruns) != underruns {
            log::info!("gaps in the sound: {} for want of samples, {} at the device", underruns[0], underruns[1]);
        }
        let is_often_late = |open: &mut DeviceOutput| open.health.times_late.load(Ordering::Relaxed) >= OFTEN.0;
        if periods.len() > 1 && output.take_if(is_often_late).is_some() {
            periods = &periods[1..];
            log::info!("the sound device ran dry, so it now takes {} ms at a time", periods[0]);
        }
        if counted_since.elapsed() > OFTEN.1 {
            counted_since = Instant::now();
            output.iter().for_each(|open| open.health.times_late.store(0, Ordering::Relaxed));
        }
        if !awake {
            periods = &DEVICE_PERIODS_MS;
        }
        if !awake || output.is_some() {
            continue;
        }
        match open(&host, periods[0], meter) {
            Ok((opened, feed)) => {
                output = Some(opened);
                complained = false;
                let _ = news.send(DeviceNews::Opened(Box::new(feed)));
            }
            Err(cause) if !std::mem::replace(&mut complained, true) => {
                let _ = news.send(DeviceNews::Missing(cause));
            }
            Err(_) => {}
        }
    }
}

fn open(host: &cpal::Host, period_ms: u32, meter: &Arc<Meter>) -> Result<(DeviceOutput, Feed), String> {
    let device = host.default_output_device().ok_or("the system names none")?;
    let usual = device.default_output_config().map_err(|error| error.to_string())?;
    let attempt = |buffer_size| {
        let config = StreamConfig { buffer_size, ..usual.config() };
        let (feed, drain) = ring::new(config.sample_rate, meter.clone())?;
        let health = Arc::<Health>::default();
        let (_, start) = starter(usual.sample_format());
        let stream = start(&device, config, drain, meter.clone(), health.clone()).map_err(|error| error.to_string())?;
        Ok((DeviceOutput { _stream: stream, device: device.id().ok(), health }, feed))
    };
    attempt(BufferSize::Fixed(usual.sample_rate() * period_ms / 1000)).or_else(|_| attempt(BufferSize::Default))
}

type Starter = fn(&cpal::Device, StreamConfig, Drain, Arc<Meter>, Arc<Health>) -> Result<cpal::Stream, cpal::Error>;

/// The way to play to a device that usually takes `format`, and the format that it will be given.
fn starter(format: SampleFormat) -> (SampleFormat, Starter) {
    fn of<T: SizedSample + FromSample<f32>>() -> (SampleFormat, Starter) {
        (T::FORMAT, start::<T>)
    }
    let integers = [of::<i8>(), of::<i16>(), of::<I24>(), of::<i32>(), of::<i64>()];
    let unsigned = [of::<u8>(), of::<u16>(), of::<U24>(), of::<u32>(), of::<u64>()];
    let mut all = integers.into_iter().chain(unsigned).chain([of::<f64>()]);
    all.find(|starter| starter.0 == format).unwrap_or_else(of::<f32>)
}

fn start<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut drain: Drain,
    meter: Arc<Meter>,
    health: Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels.max(1));
    let error_meter = meter.clone();
    let mut mean_latency = None::<f32>;
    let fill = move |buffer: &mut [T], info: &cpal::OutputCallbackInfo| {
        let latency = info.timestamp().playback.duration_since(info.timestamp().callback);
        let micros = latency.as_micros() as f32;
        let mean = mean_latency.insert(mean_latency.map_or(micros, |mean| mean + (micros - mean) * 0.05));
        meter.device_latency_micros.store(*mean as u32, Ordering::Relaxed);
        let count = buffer.len() / channels;
        drain.await_samples(count, (latency / 2).min(Duration::from_secs(count as u64) / config.sample_rate.max(1)));
        for frame in buffer.chunks_mut(channels) {
            let [left, right] = drain.next_sample();
            frame.fill(T::EQUILIBRIUM);
            match frame {
                [first, second, ..] => (*first, *second) = (T::from_sample(left), T::from_sample(right)),
                mono => mono.fill(T::from_sample((left + right) / 2.0)),
            }
        }
        meter.taken(count);
    };
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun => {
            error_meter.device_underruns.fetch_add(1, Ordering::Relaxed);
            health.times_late.fetch_add(1, Ordering::Relaxed);
        }
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => health.failed.store(true, Ordering::Relaxed),
    };
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    Ok(stream)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_given_the_samples_that_it_takes() {
        use SampleFormat::*;
        for format in [I8, I16, I24, I32, I64, U8, U16, U24, U32, U64, F32, F64] {
            assert_eq!(starter(format).0, format);
        }
    }
}
