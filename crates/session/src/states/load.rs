//! Putting a state's machine in charge of the discs.

use std::path::Path;

use syracuse_hostfs::{HostFs, Surroundings};
use syracuse_machine::Machine;
use syracuse_os::Boot;
use syracuse_riscos::cmos;
use syracuse_timeline::{State, Timeline};

use super::discs_in_state::DiscsInState;
use super::labels::find_rom;
use super::labels::{missing_discs, names_medium};
use crate::discs::{Discs, Guest, SCRAP, ScrapDisc};
use crate::report::{Error, Message, Result};
use crate::settings::{AcornRom, Options};

/// A state, with all that it needs found. Nothing is changed until it is [`finish`](Self::finish)ed.
pub(crate) struct Load<'a> {
    state: &'a State,
    /// `None` for the built-in system.
    rom: Option<AcornRom>,
    discs: DiscsInState,
    /// A machine with the ROM, firmware and podule to restore the state into.
    pub template: Machine,
}

impl<'a> Load<'a> {
    /// `path` is for messages. `current_rom` is the first to be tried as the state's.
    pub(crate) fn prepare(
        path: &Path,
        state: &'a State,
        options: &Options,
        current_rom: Option<AcornRom>,
    ) -> Result<Self> {
        let rom = find_rom(options, current_rom, state).map_err(|problem| Error::file(path, problem))?;
        let template = template(state, rom.as_ref()).map_err(|error| Error::file(path, error))?;
        let discs = DiscsInState::from_labels(state.labels()).map_err(|problem| Error::file(path, problem))?;
        Ok(Self { state, rom, discs, template })
    }

    /// Once the timeline has the state's machine, shows that the discs as it knew them. Returns its ROM.
    pub(crate) fn finish(self, timeline: &mut Timeline, discs: &mut Discs) -> Option<AcornRom> {
        if self.rom.is_none() {
            let (todays_rom, _) = syracuse_os::builtin(Boot::default());
            timeline.set_rom_after_reset(todays_rom);
        }
        if names_medium(self.state, SCRAP) && discs.host.volumes.iter().all(|volume| volume.source.1 != SCRAP) {
            ScrapDisc::next_of(discs).mount(discs);
        }
        let machine = timeline.machine();
        let named = &self.state.labels().media;
        discs.floppies.follow_state(machine, named, &timeline.floppies_to_come());
        self.discs.show(&mut discs.host, named, Guest::of(timeline, self.rom.is_some()), machine.config());
        discs.messages.extend(missing_discs(self.state, &discs.host));
        if self.state.is_unfinished_recording() {
            discs.messages.push(Message::Info("the recording was cut short, so it plays as far as it got".into()));
        }
        self.rom
    }
}

fn template(state: &State, rom: Option<&AcornRom>) -> Result<Machine> {
    let image = rom.map_or_else(|| state.rom().unwrap_or_default().into(), |rom| rom.bytes.clone());
    let mut machine = Machine::new(state.config().clone(), image, [0; cmos::SIZE])?;
    if rom.is_some() {
        HostFs::install(&mut machine, Surroundings::default(), Vec::new());
    } else {
        let (_, firmware) = syracuse_os::builtin(Boot::default());
        machine.install_firmware(firmware);
    }
    Ok(machine)
}
