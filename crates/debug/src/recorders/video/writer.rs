//! Placing frames and sound in time.
//!
//! An AVI file has one rate, and a machine has one for each mode. So the file's *slots* come twice as often as the first
//! mode's frames, each frame goes into the slot nearest its time, and the slots between are left empty. If the rate
//! turns out never to change, the empty slots are taken out at the end.

use std::io::{self, Seek, Write};

use syracuse_machine::{AUDIO_RATE, Frame, Time};

use super::avi::Avi;
use super::shape::{fitted_rgb, true_size};

const JPEG_QUALITY: u8 = 90;
/// What a video is made for if it starts before VIDC has been set up: 312 lines of 64 us, at mode 13's shape.
const USUAL_PERIOD: Time = Time::from_micros(19_968);
const USUAL_SIZE: [u32; 2] = [640, 512];
/// A monitor's frames are from 25 to 100 a second.
const PERIODS: std::ops::RangeInclusive<Time> = Time::from_millis(10)..=Time::from_millis(40);
/// The sound trails the machine by a few milliseconds. If it is further behind than this, some has been lost.
const SOUND_LAG: Time = Time::from_millis(10);
const TICKS_PER_SAMPLE: u64 = Time::TICKS_PER_SECOND / AUDIO_RATE as u64;

/// Times are counted from the start of the video.
pub struct VideoWriter<W: Write + Seek> {
    avi: Avi<W>,
    size: [u32; 2],
    border: bool,
    slot: Time,
    /// Has yet to be written.
    sound: Vec<[i16; 2]>,
    /// When the last frame was complete, and so the next began.
    next_start: Time,
    /// How long the last frame that was written lasted, in slots.
    usual_step: u64,
    /// The last frame, and the same as a JPEG.
    encoded: Option<(Frame, Vec<u8>)>,
}

impl<W: Write + Seek> VideoWriter<W> {
    /// `model` sets the size, to which other modes are fitted. It is not written.
    pub fn new(file: W, model: &Frame, border: bool) -> io::Result<Self> {
        let is_set_up = PERIODS.contains(&model.period) && *model != Frame::default();
        let (period, size) =
            if is_set_up { (model.period, true_size(model, border)) } else { (USUAL_PERIOD, USUAL_SIZE) };
        let slot_micros = period.as_micros() / 2;
        Ok(Self {
            avi: Avi::new(file, size, slot_micros as u32)?,
            size,
            border,
            slot: Time::from_micros(slot_micros),
            sound: Vec::new(),
            next_start: Time::ZERO,
            usual_step: 0,
            encoded: None,
        })
    }

    /// Whether it has reached the format's limit, a little under 2 GB.
    pub fn is_full(&self) -> bool {
        self.avi.is_full()
    }

    pub(super) fn has_frames(&self) -> bool {
        self.encoded.is_some()
    }

    pub fn add_sound(&mut self, samples: &[[i16; 2]]) {
        self.sound.extend_from_slice(samples);
    }

    pub fn sound_length(&self) -> Time {
        Time((self.avi.samples() + self.sound.len() as u64) * TICKS_PER_SAMPLE)
    }

    /// Adds a frame that was complete at `end`. One is left out only if frames come faster than slots.
    pub fn add_frame(&mut self, frame: &Frame, end: Time) -> io::Result<()> {
        // One that ends as the video starts was drawn before it.
        if self.nearest_slot(end) == 0 {
            return Ok(());
        }
        let start = std::mem::replace(&mut self.next_start, end);
        let Some(slot) = self.slot_for(start) else { return Ok(()) };
        self.usual_step = self.nearest_slot(end - start);
        self.fill_up_to(slot)?;
        let encoded = match self.encoded.take() {
            Some((last, jpeg)) if last.pixels == frame.pixels && last.display == frame.display => (last, jpeg),
            _ => (frame.clone(), self.encode(frame)?),
        };
        self.avi.add_picture(&self.encoded.insert(encoded).1)?;
        if self.sound_length() + SOUND_LAG < end {
            self.pad_sound(end);
        }
        self.write_sound()
    }

    fn nearest_slot(&self, time: Time) -> u64 {
        (time.0 + self.slot.0 / 2) / self.slot.0
    }

    fn slot_for(&self, start: Time) -> Option<u64> {
        let first_free = self.avi.frames();
        let error = |slot: u64| (slot * self.slot.0).abs_diff(start.0);
        // Frames that come half way between two slots must not go now into one and now into the other.
        let steady = (first_free + self.usual_step).saturating_sub(1).max(first_free);
        let slot = if 4 * error(steady) <= 3 * self.slot.0 { steady } else { self.nearest_slot(start).max(first_free) };
        (error(slot) <= self.slot.0).then_some(slot)
    }

    fn fill_up_to(&mut self, slot: u64) -> io::Result<()> {
        (self.avi.frames()..slot).try_for_each(|_| self.avi.add_picture(&[]))
    }

    fn encode(&self, frame: &Frame) -> io::Result<Vec<u8>> {
        let mut jpeg = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut jpeg, JPEG_QUALITY);
        // The sampling that every player's decoder knows.
        encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::R_4_2_0);
        let rgb = fitted_rgb(frame, self.border, self.size);
        let [width, height] = self.size.map(|length| length as u16);
        encoder.encode(&rgb, width, height, jpeg_encoder::ColorType::Rgb).map_err(io::Error::other)?;
        Ok(jpeg)
    }

    fn pad_sound(&mut self, length: Time) {
        let missing = (length - self.sound_length()).0 / TICKS_PER_SAMPLE;
        self.sound.resize(self.sound.len() + missing as usize, [0; 2]);
    }

    fn write_sound(&mut self) -> io::Result<()> {
        let sound = std::mem::take(&mut self.sound);
        if sound.is_empty() { Ok(()) } else { self.avi.add_sound(&sound) }
    }

    /// Makes the picture and the sound last for `length`, and adds the index.
    pub fn finish(mut self, length: Time) -> io::Result<()> {
        self.fill_up_to(self.nearest_slot(length))?;
        self.pad_sound(length);
        self.write_sound()?;
        if let Some(spare) = spare_slots(&self.avi.gaps()) {
            self.avi.halve_rate(&spare)?;
        }
        self.avi.finish()?.flush()
    }
}

/// Marks an empty slot in each pair, if frames keep to every other slot and so each pair has one.
fn spare_slots(is_empty: &[bool]) -> Option<Vec<bool>> {
    /// The first frame is a part of one, and a machine that is starting sets up VIDC more than once.
    const USUAL_SLIPS: usize = 4;
    let used: Vec<usize> = (0..is_empty.len()).filter(|slot| !is_empty[*slot]).collect();
    let slips = used.windows(2).filter(|pair| (pair[1] - pair[0]) % 2 == 1).count();
    if slips > USUAL_SLIPS {
        return None;
    }
    let pair_up = |first: usize| {
        let mut spare = vec![false; is_empty.len()];
        for slot in (first..is_empty.len().saturating_sub(1)).step_by(2) {
            spare[(slot..slot + 2).rfind(|slot| is_empty[*slot])?] = true;
        }
        Some(spare)
    };
    pair_up(0).or_else(|| pair_up(1))
}
