//! Save states. A recording is a state with the journal of the run that followed it.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_machine::{Config, Input, Machine, Time};

use crate::capture::thumbnail_png;
use crate::container::{self, Layout, MAGIC};
use crate::debugger::Debugger;
use crate::error::{Error, Result, refuse};
use crate::journal::Journal;
use crate::recording::Recording;
use crate::text::sha256;

/// What a state says about the world around its machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    pub rom_name: String,
    /// The ROM is Syracuse's own, so the state carries it. Any other is only named, by its hash.
    pub own_rom: bool,
    pub media: Vec<Medium>,
    /// Anything else that the saver wants back.
    #[serde(with = "serde_bytes")]
    pub extra: Vec<u8>,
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
    held_keys: u128,
    scheduled: Vec<(Time, Input)>,
    recording: Option<Recording>,
}

impl State {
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

    /// A recording's journal gets such input when its time comes.
    pub(crate) fn without_scheduled_input(self) -> Self {
        Self { scheduled: Vec::new(), ..self }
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

impl Debugger {
    pub fn save_state(&self, labels: Labels) -> State {
        let machine = &self.machine;
        State {
            config: machine.config().clone(),
            time: machine.now(),
            rom_sha256: sha256(machine.rom()),
            rom: labels.own_rom.then(|| ByteBuf::from(machine.rom().to_vec())),
            thumbnail: thumbnail_png(machine.frame()).into(),
            machine: machine.save().into(),
            output: machine.save_output().into(),
            held_keys: self.journal.cursor.held_keys,
            scheduled: self.scheduled.iter().cloned().collect(),
            recording: None,
            labels,
        }
    }

    /// Swaps the machine for the state's, which must have had the same ROM. A recording starts to play.
    ///
    /// After an error, nothing has changed.
    pub fn load_state(&mut self, state: &State) -> Result<()> {
        let machine = restore(state, &self.machine)?;
        self.adopt(state, machine);
        Ok(())
    }

    /// As [`load_state`](Self::load_state), with the ROM, firmware and podules of `template`.
    pub fn load_state_on(&mut self, state: &State, template: &Machine) -> Result<()> {
        self.adopt(state, restore(state, template)?);
        Ok(())
    }

    fn adopt(&mut self, state: &State, machine: Machine) {
        self.replace_machine(machine);
        match state.recording.clone() {
            Some(Recording { changes, answers, ending }) => {
                self.journal = Journal::new(state.held_keys, changes, answers);
                self.journal.catch_up(&mut self.machine);
                self.replay = Some(ending).filter(|ending| ending.position.time > self.machine.now());
            }
            None => {
                self.journal = Journal::new(state.held_keys, Vec::new(), Vec::new());
                state.scheduled.iter().for_each(|(time, input)| self.schedule(*time, input.clone()));
            }
        }
    }
}

fn restore(state: &State, template: &Machine) -> Result<Machine> {
    if sha256(template.rom()) != state.rom_sha256 {
        let Labels { rom_name, .. } = &state.labels;
        refuse!(
            "the save state needs another ROM, {rom_name} (SHA-256 {:.16}...): start with that ROM",
            state.rom_sha256
        );
    }
    template
        .restore(&state.machine)
        .and_then(|mut machine| machine.restore_output(&state.output).map(|()| machine))
        .map_err(|cause| Error::refused(format_args!("the save state cannot be used: {cause}")))
}
