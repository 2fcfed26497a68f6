//! A machine as bytes, in CBOR. Fields have names, so one can be added with a default and old snapshots still open.
//! Any other change is a new version, with a step in [`MIGRATIONS`]. Firmware and cards have versions of their own.
//!
//! The functions that use serde are `#[inline]` so that its code, which is three times the rest of this crate, is
//! built with their caller and not at this crate's optimisation level.

use std::borrow::Cow;

use ciborium::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_chips::vidc::{Screen, Speaker};

use crate::hardware::memory::Memory;
use crate::hardware::{Chips, Hardware};
use crate::{Cpu, Machine, NO_STATEMENT, Processor, Time};

/// Rewrites one version's data as the next one's.
type Migration = fn(&mut Value) -> Result<(), String>;

/// The step from each older version of a snapshot, starting with the first.
const MIGRATIONS: &[Migration] = &[
    // The second version has the same shape. Its number stops the first release, which does not look for a version in
    // the firmware's state, from misreading that.
    |_| Ok(()),
];
/// The same for [`Output`].
const OUTPUT_MIGRATIONS: &[Migration] = &[];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    #[error("it was saved by a newer Syracuse (snapshot version {0}): update Syracuse to open it")]
    Newer(u32),
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it was saved from a machine with another operating system or other expansion cards")]
    Extensions,
}

#[derive(Serialize, Deserialize)]
struct Snapshot<'a> {
    cpu: Cow<'a, Cpu>,
    chips: Cow<'a, Chips>,
    firmware: Option<ByteBuf>,
    podules: [Option<ByteBuf>; 4],
}

#[derive(Serialize, Deserialize)]
struct Output<'a> {
    screen: Cow<'a, Screen>,
    speaker: Cow<'a, Option<Speaker>>,
}

fn damaged(reason: impl ToString) -> SnapshotError {
    SnapshotError::Damaged(reason.to_string())
}

/// The version, then the value.
fn encode(value: &impl Serialize, migrations: &[Migration], capacity: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(capacity);
    bytes.extend((migrations.len() as u32 + 1).to_le_bytes());
    ciborium::into_writer(value, &mut bytes).expect("plain data can be written to memory");
    bytes
}

/// Returns the value and what follows it.
fn decode<'a, T: DeserializeOwned>(bytes: &'a [u8], migrations: &[Migration]) -> Result<(T, &'a [u8]), SnapshotError> {
    let (version, mut rest) = bytes.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
    let version = u32::from_le_bytes(*version);
    let done = version.checked_sub(1).ok_or_else(|| damaged("it has no version"))?;
    let steps = migrations.get(done as usize..).ok_or(SnapshotError::Newer(version))?;
    if steps.is_empty() {
        return Ok((ciborium::from_reader(&mut rest).map_err(damaged)?, rest));
    }
    let mut value: Value = ciborium::from_reader(&mut rest).map_err(damaged)?;
    steps.iter().try_for_each(|step| step(&mut value)).map_err(damaged)?;
    // Going back through bytes saves building a second decoder for every chip.
    let mut migrated = Vec::new();
    ciborium::into_writer(&value, &mut migrated).map_err(damaged)?;
    Ok((ciborium::from_reader(&mut &migrated[..]).map_err(damaged)?, rest))
}

/// Refuses what would make the run loop crawl or index past memory.
fn check(chips: &Chips, ram: &[u8]) -> Result<(), SnapshotError> {
    chips.config.validate().map_err(damaged)?;
    let (now, beam) = (chips.clock.now, chips.vidc.beam());
    let near = |time: Time| time.0.abs_diff(now.0) < Time::TICKS_PER_SECOND;
    let checks = [
        (ram.len() == chips.config.ram as usize && chips.memc.ram_size() == chips.config.ram, "the size of memory"),
        (chips.cache.is_some() == matches!(chips.config.processor(), Processor::Arm3 { .. }), "the processor"),
        (now.0.max(chips.clock.instructions).max(chips.frames) < 1 << 62, "the clock"),
        (
            chips.clock.suits(chips.config.turbo_cpu) && chips.memc.arbiter.is_done_by(now + Time::from_secs(1)),
            "the bus",
        ),
        ((beam.start..beam.end).contains(&now) && near(beam.start) && near(beam.end), "the raster"),
        (near(chips.vidc.next_sound_fetch()) && near(chips.sound_due), "the sound clock"),
        (chips.paused.is_none_or(|paused| paused.pause.statement != NO_STATEMENT), "the pause"),
    ];
    checks.iter().find(|(right, _)| !right).map_or(Ok(()), |(_, what)| Err(damaged(format!("{what} is wrong"))))
}

impl Machine {
    /// All that decides how the run goes on, except the ROM. Equal runs give equal bytes, whatever their engine,
    /// stops, drawing and listening.
    #[inline]
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = self.save_without_ram(self.ram().len() + (2 << 20));
        bytes.extend_from_slice(self.ram());
        bytes
    }

    #[inline]
    pub(crate) fn save_without_ram(&self, capacity: usize) -> Vec<u8> {
        let snapshot = Snapshot {
            cpu: Cow::Borrowed(&self.cpu),
            chips: Cow::Borrowed(&self.hardware.chips),
            firmware: self.firmware.as_ref().map(|firmware| firmware.save().into()),
            podules: self.hardware.podules.each_ref().map(|slot| slot.as_ref().map(|podule| podule.save().into())),
        };
        encode(&snapshot, MIGRATIONS, capacity)
    }

    /// The machine that [`Self::save`] saved. This one lends its ROM, its kinds of firmware and podule, and its
    /// engine, stops, drawing and listening.
    #[inline]
    pub fn restore(&self, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (snapshot, ram) = decode::<Snapshot<'_>>(bytes, MIGRATIONS)?;
        check(&snapshot.chips, ram)?;
        let mut memory = Memory::new(&snapshot.chips.config, &self.rom);
        memory.set_bytes(0, ram);
        let mut hardware = Hardware::assemble(snapshot.chips.into_owned(), memory);
        let mut firmware = None;
        if let Some(state) = snapshot.firmware {
            firmware.insert(self.firmware.clone().ok_or(SnapshotError::Extensions)?).load(&state).map_err(damaged)?;
        }
        for ((slot, fitted), state) in hardware.podules.iter_mut().zip(&self.hardware.podules).zip(snapshot.podules) {
            if let Some(state) = state {
                slot.insert(fitted.clone().ok_or(SnapshotError::Extensions)?).load(&state).map_err(damaged)?;
            }
        }
        hardware.has_firmware = firmware.is_some();
        hardware.drawing = self.hardware.drawing;
        hardware.probes.stops = self.hardware.probes.stops.clone();
        hardware.rewire();
        let cpu = snapshot.cpu.into_owned();
        let mut machine =
            Self { cpu, hardware, firmware, rom: self.rom.clone(), engine: self.engine, fast: Default::default() };
        machine.set_listening(self.hardware.speaker.is_some());
        machine.set_logging(self.hardware.probes.log.is_some());
        Ok(machine)
    }

    /// The last frame, the frame being drawn and the sound filters. Without them a restored machine shows black
    /// until it has drawn a whole frame.
    #[inline]
    pub fn save_output(&self) -> Vec<u8> {
        encode(
            &Output { screen: Cow::Borrowed(&self.hardware.screen), speaker: Cow::Borrowed(&self.hardware.speaker) },
            OUTPUT_MIGRATIONS,
            0,
        )
    }

    /// Takes what [`Self::save_output`] gave at the moment this machine was saved.
    #[inline]
    pub fn restore_output(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let (output, _) = decode::<Output<'_>>(bytes, OUTPUT_MIGRATIONS)?;
        let (mut screen, speaker) = (output.screen.into_owned(), output.speaker.into_owned());
        if !screen.attach(self.vidc()) || speaker.as_ref().is_some_and(|speaker| !speaker.is_near(self.now())) {
            return Err(damaged("the picture or the sound is wrong"));
        }
        self.hardware.screen = screen;
        self.set_drawing(self.hardware.drawing);
        if self.hardware.speaker.is_some() && speaker.is_some() {
            self.hardware.speaker = speaker;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn older_versions_take_the_steps_that_they_lack_and_newer_ones_are_refused() {
        fn append(value: &mut Value, letter: char) -> Result<(), String> {
            value.as_text_mut().ok_or("it is not text")?.push(letter);
            Ok(())
        }
        let steps: &[Migration] = &[|value| append(value, 'a'), |value| append(value, 'b')];
        let read = |version: usize| decode::<String>(&encode(&"x", &steps[..version - 1], 0), steps).unwrap().0;
        assert_eq!([1, 2, 3].map(read), ["xab", "xb", "x"]);
        assert_eq!(decode::<String>(&encode(&"x", steps, 0), &steps[..1]), Err(SnapshotError::Newer(3)));
    }
}
