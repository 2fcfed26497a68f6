//! Making the one machine that a plan calls for.

use std::path::Path;

use syracuse_hostfs::HostFs;
use syracuse_machine::{Input, Machine, desktop_mode};
use syracuse_timeline::{State, Timeline};

use super::gather::Gathered;
use super::gather::Software;
use super::launch::StartedFile;
use super::plan::{Beginning, Plan, SwitchOn};
use super::setup;
use crate::discs::Discs;
use crate::report::{Error, Message, Result};
use crate::settings::{AcornRom, CmosFile, Options, Title};
use crate::states::Load;

/// All that a session is made of.
pub(crate) struct Built {
    pub options: Options,
    pub system: System,
    pub discs: Discs,
    pub title: Title,
    pub software: Software,
    pub program_code: Option<Vec<u8>>,
    pub started: Option<StartedFile>,
    /// It has carried on from the state that the title was left in.
    pub is_resumed: bool,
}

/// A machine, with the host's files for its ROM and its CMOS.
pub(crate) struct System {
    pub timeline: Timeline,
    /// `None` for the built-in system.
    pub rom: Option<AcornRom>,
    pub cmos_file: Option<CmosFile>,
}

pub(super) fn build(plan: Plan, mut gathered: Gathered, options: Options) -> Result<Built> {
    let restored = match &plan.beginning {
        Beginning::SwitchOn => None,
        Beginning::Given(path, state) => Some(restore(path, state, &mut gathered, &options)?),
        Beginning::Resume(path, state) => {
            let restored = restore(path, state, &mut gathered, &options);
            gathered.discs.messages.push(match &restored {
                Ok(_) => Message::Info("carrying on from where you left off".into()),
                Err(error) => Message::Warning(format!("{error}. Starting afresh")),
            });
            restored.ok()
        }
    };
    let is_resumed = restored.is_some() && matches!(plan.beginning, Beginning::Resume(..));
    let Gathered { mut discs, title, software, rom, .. } = gathered;
    let mut system = restored.map_or_else(|| switch_on(plan.switch_on, rom, &mut discs), Ok)?;
    if let Some(engine) = options.engine {
        system.timeline.set_engine(engine);
    }
    Ok(Built {
        options,
        system,
        discs,
        title,
        software,
        program_code: plan.program_code,
        started: plan.started,
        is_resumed,
    })
}

fn restore(path: &Path, state: &State, gathered: &mut Gathered, options: &Options) -> Result<System> {
    let load = Load::prepare(path, state, options, gathered.rom.clone())?;
    let mut timeline = Timeline::from_state(state, &load.template).map_err(|error| Error::file(path, error))?;
    let rom = load.finish(&mut timeline, &mut gathered.discs);
    let cmos_file = CmosFile::following(options.profile.as_ref(), timeline.machine(), rom.as_ref());
    Ok(System { timeline, rom, cmos_file })
}

fn switch_on(plan: SwitchOn, rom: Option<AcornRom>, discs: &mut Discs) -> Result<System> {
    let SwitchOn { config, cmos, mut cmos_file, drives, launch, desktop, wishes } = plan;
    let mut machine;
    if let Some(rom) = &rom {
        let (surroundings, steps) = match launch {
            Some(launch) => setup::for_card(launch, discs, &config, wishes),
            None => setup::desktop_for_card(desktop.unwrap_or_default()),
        };
        machine = Machine::new(config, rom.bytes.clone(), cmos)?;
        HostFs::install(&mut machine, surroundings, steps);
    } else {
        let boot = match launch {
            Some(launch) => setup::for_builtin(launch, discs, desktop_mode(&cmos, &config), wishes),
            None => desktop.map(|directories| setup::desktop_for_builtin(&directories, discs)).unwrap_or_default(),
        };
        let (image, firmware) = syracuse_os::builtin(boot);
        machine = Machine::new(config, image, cmos)?;
        machine.install_firmware(firmware);
    }
    if let Some(file) = &mut cmos_file {
        file.start_from(machine.cmos());
    }
    for (drive, index) in (0..).zip(drives) {
        machine.input(Input::InsertFloppy { drive, disc: Box::new(discs.floppies.slots[index].floppy.clone()) });
    }
    Ok(System { timeline: Timeline::new(machine), rom, cmos_file })
}
