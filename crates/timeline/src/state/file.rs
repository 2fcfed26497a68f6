//! Save states. A recording is a state with the journal of the run that followed it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_machine::{Config, Input, Machine, Time};

use super::container::{self, Layout, MAGIC, sha256};
use super::recording::Recording;
use crate::error::{Error, Result};
use crate::picture::thumbnail_png;

/// What a state says about the world around its machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub rom_name: String,
    /// The ROM is Syracuse's own, so the state carries it. Any other is only named, by its hash.
    pub own_rom: bool,
    pub media: Vec<Medium>,
    /// The versions of the hard discs and archives that the machine knew, in their owner's own encoding.
    #[serde(rename = "extra", with = "serde_bytes")]
    pub discs: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Medium {
    /// The drive or volume that it was in.
    pub slot: String,
    pub name: String,
    pub sha256: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    labels: Labels,
    config: Config,
    time: Time,
    rom_sha256: String,
    rom: Option<ByteBuf>,
    thumbnail: ByteBuf,
    machine: ByteBuf,
    /// The picture and the sound in the making.
    output: ByteBuf,
    pub(crate) held_keys: u128,
    pub(crate) scheduled: Vec<(Time, Input)>,
    pub(crate) recording: Option<Recording>,
}

impl State {
    pub(crate) fn new(machine: &Machine, labels: Labels, held_keys: u128, scheduled: Vec<(Time, Input)>) -> Self {
        Self {
            config: machine.config().clone(),
            time: machine.now(),
            rom_sha256: sha256(machine.rom()),
            rom: labels.own_rom.then(|| ByteBuf::from(machine.rom().to_vec())),
            thumbnail: thumbnail_png(machine.frame()).into(),
            machine: machine.save().into(),
            output: machine.save_output().into(),
            held_keys,
            scheduled,
            recording: None,
            labels,
        }
    }

    /// The state's machine, with the ROM, firmware and podules of `template`.
    pub(crate) fn restore(&self, template: &Machine) -> Result<Machine> {
        if sha256(template.rom()) != self.rom_sha256 {
            return Err(Error::OtherRom { name: self.labels.rom_name.clone(), sha256: self.rom_sha256.clone() });
        }
        template
            .restore(&self.machine)
            .and_then(|mut machine| machine.restore_output(&self.output).map(|()| machine))
            .map_err(|cause| Error::UnusableState(cause.to_string()))
    }

    /// Whether a file that starts with these bytes is a state or a recording.
    pub fn is_state(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match container::read_header(bytes)? {
            (Layout::OneBlock, block) => container::unpack(block),
            (Layout::ManyBlocks, body) => {
                let mut blocks = container::blocks(body);
                let start: Self = container::unpack(blocks.next().ok_or_else(container::cut_short)?)?;
                Ok(Self { recording: Some(Recording::from_stretches(blocks)?), ..start })
            }
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [container::header(Layout::OneBlock), container::pack(self)].concat()
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn rom_sha256(&self) -> &str {
        &self.rom_sha256
    }

    /// The ROM itself, if it was Syracuse's own.
    pub fn rom(&self) -> Option<&[u8]> {
        self.rom.as_ref().map(|rom| &rom[..])
    }

    /// The screen, 160 by 128.
    pub fn thumbnail_png(&self) -> &[u8] {
        &self.thumbnail
    }

    /// How long the machine had been on.
    pub fn time(&self) -> Time {
        self.time
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Whether it is a recording that was never stopped, or has lost its end since.
    pub fn is_unfinished_recording(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| !recording.ending.is_stop())
    }
}
