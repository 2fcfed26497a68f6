//! Deciding everything about a start, before any machine is built.

use std::path::PathBuf;

use syracuse_console::Wishes;
use syracuse_machine::{Cmos, Config, Model, Monitor, OsVersion, default_cmos, fit_cmos};
use syracuse_media::file_type;
use syracuse_riscos::cmos;
use syracuse_timeline::State;

use super::advice;
use super::gather::Gathered;
use super::launch::ProgramSource;
use super::launch::{Action, DiscLocation, Launch, ProgramFinder, StartedFile, command_tail};
use super::machine::{Requirements, choose_machine};
use super::resume::suits_machine;
use super::setup;
use crate::discs::{HardDisc, can_drive};
use crate::report::{Error, Message, Result};
use crate::settings::{CmosFile, Options, RomInfo, Start, models_with};
use crate::states::{has_current_discs, read_state};

const LARGEST_APPLICATION_SPACE: u32 = 16 << 20;

/// Where the machine comes from.
pub(super) enum Beginning {
    SwitchOn,
    /// A state or a recording that was given as a file.
    Given(PathBuf, Box<State>),
    /// The state that the title was left in. If that turns out to be damaged, the machine is switched on instead.
    Resume(PathBuf, Box<State>),
}

pub(super) struct Plan {
    pub beginning: Beginning,
    /// The code of the program that is to run, by which the debugger may know it before it is loaded.
    pub program_code: Option<Vec<u8>>,
    pub started: Option<StartedFile>,
    pub switch_on: SwitchOn,
}

/// A machine that starts from nothing.
pub(super) struct SwitchOn {
    pub config: Config,
    pub cmos: Cmos,
    /// Where the guest's changes to that are kept, if they are.
    pub cmos_file: Option<CmosFile>,
    /// For each drive in turn, its disc's place in the set of floppies.
    pub drives: Vec<usize>,
    pub launch: Option<Launch>,
    /// With no launch: the desktop is to start, with the windows of these directories open.
    pub desktop: Option<Vec<String>>,
    pub wishes: Wishes,
}

/// The machine that the options, the settings and the discs call for, so far without its hard discs.
pub(super) fn machine(gathered: &mut Gathered, options: &Options) -> Result<Config> {
    let discs = &mut gathered.discs;
    let interface = discs.host.hard_discs.iter_mut().find_map(HardDisc::wanted_interface);
    let takes_discs = |model: Model| {
        (0..discs.floppies.slots.len()).all(|index| discs.check_density(index, model).is_ok())
            && interface.is_none_or(|interface| can_drive(model, interface))
    };
    let requirements = Requirements {
        asked: &options.machine,
        settings: gathered.settings.clone(),
        rom: &RomInfo::of(gathered.rom.as_ref()),
        models_for_discs: models_with(takes_discs),
        may_follow_discs: options.profile.is_some(),
        unix_time: options.time_of_day.or(gathered.local_time),
    };
    choose_machine(requirements, &mut discs.messages)
}

/// How that machine is to start. This reads the discs and adds to their messages, and changes nothing else.
pub(super) fn start(gathered: &mut Gathered, options: &Options, config: Config) -> Result<Plan> {
    let launch = if gathered.state.is_some() { None } else { choose_launch(gathered, options)? };
    let launch = launch.map(|launch| complete(launch, gathered, options, &config)).transpose()?;
    if launch.is_none() && options.console {
        let problem = if gathered.state.is_some() { "a saved state is not one" } else { "there is none" };
        return Err(Error::Other(format!(
            "--console needs a program to start, and {problem}; give the program's file"
        )));
    }
    let mut drives = gathered.drives.clone();
    if let Some(Launch { place: DiscLocation::Floppy { index, drive }, .. }) = launch {
        drives[usize::from(drive)] = index;
    }
    drives.iter().try_for_each(|&index| gathered.discs.check_density(index, config.model))?;

    let os = gathered.rom.as_ref().map(|rom| rom.os);
    let cmos_file = options.profile.as_ref().map(|profile| CmosFile::new(profile, config.model, os));
    let cmos = starting_cmos(&config, os, cmos_file.as_ref(), launch.as_ref());

    let mut finder = ProgramFinder::on(&mut gathered.discs);
    let in_first_drive = drives.first().map(|&index| DiscLocation::Floppy { index, drive: 0 });
    let title_disc = launch.as_ref().map(|launch| launch.place).or(in_first_drive);
    let advice = title_disc.map(|place| finder.advice(place)).unwrap_or_default();
    let program_code = launch.as_ref().and_then(|launch| finder.code(launch));
    let started = launch.as_ref().map(|launch| finder.started_file(launch));
    let first_disc = gathered.sources.iter().find(|source| !source.is_passive).map(|source| finder.root(source.place));
    // A disc with nothing to start is shown, unless the machine has been told to boot. Acorn's ROM goes its own way.
    let shows_disc = first_disc.is_some() && os.is_none() && cmos[cmos::BELL_BOOT_AND_DATA] & cmos::BOOT == 0;
    let wants_desktop = options.start == Start::Desktop || options.start != Start::Nothing && shows_disc;
    let desktop = wants_desktop.then(|| first_disc.into_iter().collect());
    gathered.discs.messages.extend(advice::messages(&advice, &gathered.title.name, &config, os));
    let cmos_file = cmos_file.filter(|_| !advice.changes_cmos);

    let beginning = match gathered.state.take() {
        Some((path, state)) => Beginning::Given(path, state),
        None => resumption(gathered, options, &config).unwrap_or(Beginning::SwitchOn),
    };
    let switch_on = SwitchOn { config, cmos, cmos_file, drives, launch, desktop, wishes: wishes(options) };
    Ok(Plan { beginning, program_code, started, switch_on })
}

fn wishes(options: &Options) -> Wishes {
    let hears_output = options.hears_output || options.console;
    // Someone at the window can read the desktop's own error box, unless they are there to debug.
    Wishes { hears_output, is_console: options.console, stops_at_errors: options.profile.is_none() || hears_output }
}

/// Gives a launch what the options have for it, and checks that the machine can start it.
fn complete(mut launch: Launch, gathered: &mut Gathered, options: &Options, config: &Config) -> Result<Launch> {
    let name = launch.target.path.join(".");
    if let Action::Elf(image) = &launch.action {
        let warning = image.warning.as_ref().map(|warning| Message::Warning(format!("{name}: {warning}")));
        gathered.discs.messages.extend(warning);
    }
    // Some code loads into the screen or the RMA.
    let entry = &launch.target.entry;
    let loads_elsewhere = entry.file_type().is_none() && entry.load >= LARGEST_APPLICATION_SPACE;
    if let Some(needed) = launch.memory.filter(|&needed| needed > config.ram && !loads_elsewhere) {
        return Err(Error::Other(format!(
            "{name} needs {}K of application space, and the machine has only {}K; choose more memory (on the command \
             line: --ram)",
            needed.div_ceil(1024),
            config.ram / 1024
        )));
    }
    let is_typed = matches!(launch.action, Action::Exec) || launch.target.entry.file_type() == Some(file_type::COMMAND);
    if is_typed && options.console && gathered.rom.is_some() {
        // The desktop would take its lines for keys.
        return Err(Error::Other(format!(
            "{name} is a command file, which cannot be run as a command of the host on an Acorn ROM; make it an Obey file"
        )));
    }
    launch.arguments = command_tail(&launch, &options.arguments)?;
    // A boot's output could not be told from the system's.
    launch.is_boot &= !options.console;
    Ok(launch)
}

fn choose_launch(gathered: &mut Gathered, options: &Options) -> Result<Option<Launch>> {
    let may_remember = options.start == Start::Auto && gathered.title.path.is_some();
    let profile = options.profile.as_ref().filter(|_| may_remember);
    let mut finder = ProgramFinder::on(&mut gathered.discs);
    // The program that the user chose the last time that they were asked, if it is still there.
    if let Some(program) = profile.and_then(|profile| profile.chosen_program(&gathered.title)) {
        let own: Vec<ProgramSource> = gathered.sources.iter().filter(|source| !source.is_passive).cloned().collect();
        if let Ok(Some(launch)) = finder.choose(&own, &Start::Program(program)) {
            return Ok(Some(launch));
        }
    }
    finder.choose(&gathered.sources, &options.start)
}

/// The title's last state, if that is wanted and fits. If it does not fit, a message says so.
fn resumption(gathered: &mut Gathered, options: &Options, config: &Config) -> Option<Beginning> {
    let path = options.profile.as_ref()?.resume_path(&gathered.title);
    if !options.resume || !path.exists() {
        return None;
    }
    let discs = &mut gathered.discs;
    let message = match read_state(&path) {
        Ok(state)
            if suits_machine(&state, options, config, gathered.rom.as_ref()) && has_current_discs(&state, discs) =>
        {
            return Some(Beginning::Resume(path, Box::new(state)));
        }
        Ok(_) => Message::Info("starting afresh: the machine or its discs have changed since last time".into()),
        Err(error) => Message::Warning(format!("{error}. Starting afresh")),
    };
    discs.messages.push(message);
    None
}

/// The defaults, then what the guest has configured, then what this run needs. Only the guest's changes are kept.
fn starting_cmos(config: &Config, os: Option<OsVersion>, file: Option<&CmosFile>, launch: Option<&Launch>) -> Cmos {
    let defaults = default_cmos(config, os.unwrap_or_default());
    let mut cmos = defaults;
    file.into_iter().for_each(|file| file.apply(&mut cmos));
    if config.monitor != Monitor::Standard {
        cmos[cmos::SYNC_AND_MONITOR] = defaults[cmos::SYNC_AND_MONITOR];
    }
    match launch {
        Some(Launch {
            is_boot: true,
            place: DiscLocation::Floppy { drive, .. } | DiscLocation::HardDisc { drive, .. },
            ..
        }) => {
            cmos[cmos::FILING_SYSTEM] = defaults[cmos::FILING_SYSTEM];
            cmos[cmos::DRIVE_AND_CAPS] = cmos[cmos::DRIVE_AND_CAPS] & !7 | drive;
            cmos[cmos::BELL_BOOT_AND_DATA] |= cmos::BOOT;
        }
        // The podule starts programs from the desktop.
        Some(_) => cmos[cmos::LANGUAGE] = defaults[cmos::LANGUAGE],
        None => {}
    }
    if let Some(launch) = launch.filter(|launch| !launch.is_whole_system) {
        setup::configure(&mut cmos, launch, config, os.is_none());
    }
    fit_cmos(&mut cmos, config);
    cmos
}
