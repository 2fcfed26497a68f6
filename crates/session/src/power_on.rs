//! Choosing the machine for what has been opened, and switching it on.

use std::path::PathBuf;

use syracuse_hostfs::{Autostart, HostFs};
use syracuse_machine::{
    Config, ConfigError, Input, IoKind, Machine, Model, Monitor, OsVersion, default_cmos, fit_cmos,
};
use syracuse_os::Boot;
use syracuse_timeline::{State, Timeline};

use crate::cmos::{self, CmosFile};
use crate::error::{Error, Result};
use crate::hard_disc::{HardDisc, can_drive, fit_hard_discs};
use crate::launch::{Launch, Place, Source};
use crate::media::Media;
use crate::opened::Opened;
use crate::ports::Ports;
use crate::rom::{self, AcornRom, model_list};
use crate::{MachineSettings, Message, Options, RomChoice, RomInfo, Session, Start, Title, advice, states};

/// As many as HostFS has icons for.
const MOST_VOLUMES: usize = 16;

/// What stands for the bundled demo's hash, which changes from one version to the next.
pub(crate) const DEMO: &str = "demo";

pub(crate) fn models_with(test: impl Fn(Model) -> bool) -> Vec<Model> {
    let mut models: Vec<Model> = Model::ALL.into_iter().filter(|&model| test(model)).collect();
    models.sort_by_key(|&model| !matches!(model, Model::A5000 | Model::A440_1));
    models
}

/// Refuses a high-density disc on a machine whose controller cannot read one.
pub(crate) fn check_density(media: &Media, index: usize, model: Model) -> Result<()> {
    let (slot, can_read) = (&media.floppies.slots[index], |model: Model| model.spec().io == IoKind::Ioeb);
    if slot.floppy.is_high_density() && !can_read(model) {
        let models = model_list(&models_with(can_read));
        let problem = format!("this is a high-density disc, which the {model} cannot read; choose {models}");
        return Err(Error::file(&slot.source, problem));
    }
    Ok(())
}

/// With a profile and no model chosen, the machine is one that takes the discs.
fn choose_model(options: &Options, media: &mut Media, rom: &RomInfo) -> Model {
    let interface = media.host.hard_discs.iter_mut().find_map(HardDisc::wanted_interface);
    let takes_discs = |model: Model| {
        (0..media.floppies.slots.len()).all(|index| check_density(media, index, model).is_ok())
            && interface.is_none_or(|interface| can_drive(model, interface))
            && rom.models.contains(&model)
    };
    let usual = rom.best_model();
    if options.profile.is_none() || takes_discs(usual) {
        return usual;
    }
    models_with(takes_discs).first().copied().unwrap_or(usual)
}

/// Memory or an ARM3 that is only remembered must not stop the machine from starting. With no model chosen, it was
/// meant for one that some disc called for, and there is nothing to report.
fn drop_what_does_not_fit(
    settings: &mut MachineSettings,
    asked: &MachineSettings,
    model: Model,
    messages: &mut Vec<Message>,
) {
    while let Err(error) = configure(model, settings, None).validate() {
        match error {
            ConfigError::Ram { .. } if asked.ram.is_none() && settings.ram.take().is_some() => {}
            ConfigError::Arm3Upgrade(_) if asked.arm3.is_none() && settings.arm3.take().is_some() => {}
            _ => return,
        }
        if settings.model.is_some() {
            messages.push(Message::Warning(format!("a setting is ignored, because {error}")));
        }
    }
}

fn configure(model: Model, settings: &MachineSettings, unix_time: Option<i64>) -> Config {
    let mut config = Config::new(model);
    config.ram = settings.ram.unwrap_or(config.ram);
    config.arm3_upgrade = settings.arm3.unwrap_or(config.arm3_upgrade);
    config.fpa = settings.fpa.unwrap_or(config.fpa);
    config.monitor = settings.monitor.unwrap_or(config.monitor);
    config.joystick = settings.joystick.unwrap_or(config.joystick);
    config.turbo_cpu = settings.turbo_cpu.unwrap_or(config.turbo_cpu);
    config.sound_filter = settings.sound_filter.unwrap_or(config.sound_filter);
    config.unix_time = unix_time.unwrap_or(config.unix_time);
    config
}

/// Builds a machine with the firmware or the podule that goes with its ROM.
fn build(config: Config, rom: Option<&AcornRom>, cmos: [u8; 240], launch: Option<Launch>) -> Result<Machine> {
    let Some(rom) = rom else {
        let mut boot = Boot::default();
        (boot.directory, boot.command) = launch.map(|launch| (launch.directory, launch.command)).unzip();
        let (image, firmware) = syracuse_os::builtin(boot);
        let mut machine = Machine::new(config, image, cmos)?;
        machine.install_firmware(firmware);
        return Ok(machine);
    };
    let mut machine = Machine::new(config, rom.bytes.clone(), cmos)?;
    let mut autostart = Vec::new();
    if let Some(launch) = launch.filter(|launch| !launch.is_boot) {
        let mut step = Autostart::default();
        step.directory = launch.directory;
        for command in launch.preparations {
            step.command = command;
            autostart.push(step.clone());
        }
        (step.command, step.screen, step.memory) = (launch.command, launch.screen, launch.memory);
        autostart.push(step);
    }
    HostFs::install(&mut machine, autostart);
    Ok(machine)
}

/// The defaults, then what the guest has configured, then what this run needs. Only the guest's changes are kept.
fn starting_cmos(config: &Config, os: OsVersion, file: Option<&CmosFile>, launch: Option<&Launch>) -> [u8; 240] {
    let defaults = default_cmos(config, os);
    let mut cmos = defaults;
    file.into_iter().for_each(|file| file.apply(&mut cmos));
    if config.monitor != Monitor::Standard {
        cmos[cmos::MONITOR] = defaults[cmos::MONITOR];
    }
    match launch {
        Some(Launch { is_boot: true, place: Place::Floppy { drive, .. } | Place::HardDisc { drive, .. }, .. }) => {
            cmos[cmos::FILING_SYSTEM] = defaults[cmos::FILING_SYSTEM];
            cmos[cmos::DRIVE] = cmos[cmos::DRIVE] & !7 | drive;
            cmos[cmos::BOOT_FLAGS] |= cmos::BOOT;
        }
        // The podule starts programs from the desktop.
        Some(_) => cmos[cmos::LANGUAGE] = defaults[cmos::LANGUAGE],
        None => {}
    }
    fit_cmos(&mut cmos, config);
    cmos
}

/// A remembered ROM that has gone must not stop the machine from starting.
fn chosen_rom(options: &Options, settings: &MachineSettings, messages: &mut Vec<Message>) -> Result<Option<AcornRom>> {
    let Some(RomChoice::Path(path)) = &settings.rom else { return Ok(None) };
    match rom::load(path) {
        Err(error) if options.machine.rom.is_none() => {
            messages.push(Message::Warning(format!("{error}. The built-in system is running instead")));
            Ok(None)
        }
        loaded => loaded.map(Some),
    }
}

/// The program that the user chose the last time that they were asked, if it is still there.
fn remembered_launch(media: &mut Media, sources: &[Source], options: &Options, title: &Title) -> Option<Launch> {
    let program = options.profile.as_ref()?.chosen_program(title)?;
    let own: Vec<Source> = sources.iter().filter(|source| !source.is_passive).cloned().collect();
    media.plan(&own, &Start::Program(program)).ok()?
}

/// `preferred` comes before the settings, though not before what the options ask for.
pub(crate) fn power_on(options: Options, preferred: &MachineSettings) -> Result<Session> {
    let now = options
        .profile
        .as_ref()
        .map(|_| time::OffsetDateTime::now_local().unwrap_or_else(|_| time::OffsetDateTime::now_utc()));
    let utc_offset = now.map_or(0, |now| now.offset().whole_seconds().into());
    let (mut media, mut opened) = (Media::new(&options, utc_offset), Opened::default());
    let passive = |media: &mut Media, folder: &PathBuf| {
        let place = Place::Volume(media.add_folder(folder, false)?.0);
        Ok(Source { file: folder.clone(), place, is_passive: true })
    };
    let mut folders = options.hostfs.iter().map(|folder| passive(&mut media, folder)).collect::<Result<Vec<_>>>()?;
    opened.add_files(&mut media, &options)?;
    let missing = opened.state.as_ref().map(|(path, state)| states::find_archives(&options, &media, path, state));
    for path in missing.unwrap_or_default() {
        opened.add(&mut media, &path, &options)?;
    }

    let (mut title, content) = opened.title(&options);
    let mut settings = options.machine.clone().over(preferred.clone().over(options.chosen_machine(&title)));
    let is_another_folder = |folder: &&PathBuf| !folder.as_os_str().is_empty() && !options.hostfs.contains(folder);
    if let Some(folder) = settings.hostfs.as_ref().filter(is_another_folder) {
        match passive(&mut media, folder) {
            Ok(source) => folders.push(source),
            Err(error) if options.machine.hostfs.is_none() => media.messages.push(Message::Warning(error.to_string())),
            Err(error) => return Err(error),
        }
    }

    let mut rom = match opened.rom.take() {
        Some(rom) if options.machine.rom.is_none() => Some(rom),
        _ => chosen_rom(&options, &settings, &mut media.messages)?,
    };
    if let Some((path, state)) = &opened.state {
        rom = states::find_rom(&options, rom, state).map_err(|problem| Error::file(path, problem))?;
        settings = MachineSettings { model: Some(state.config().model), ..MachineSettings::default() };
    }
    let rom_info = rom.as_ref().map_or_else(RomInfo::builtin, |rom| rom.info.clone());
    let model = settings.model.unwrap_or_else(|| choose_model(&options, &mut media, &rom_info));
    rom_info.check(model)?;
    if rom_info.models.is_empty() && rom_info.recognised {
        media
            .messages
            .push(Message::Warning(format!("{} is for none of our models, and may not start", rom_info.name)));
    }
    drop_what_does_not_fit(&mut settings, &options.machine, model, &mut media.messages);
    let mut config =
        configure(model, &settings, options.time_of_day.or(now.map(|now| now.unix_timestamp() + utc_offset)));
    fit_hard_discs(&mut media, &mut opened.sources, &mut config, rom.is_none());

    let is_bare = opened.title.is_none() && opened.state.is_none();
    let state_has_demo = opened.state.as_ref().is_some_and(|(_, state)| states::names_medium(state, DEMO));
    let has_demo =
        options.start == Start::Demo || state_has_demo || (is_bare && rom.is_none() && options.start == Start::Auto);
    if has_demo {
        opened.add_demo(&mut media);
    }
    if title.path.is_none() {
        let bare_name = if rom.is_some() { "Desktop" } else { "Command line" };
        let (name, hash) = if has_demo { ("Demo", DEMO) } else { (bare_name, "desktop") };
        title = Title { name: name.into(), hash: hash.into(), path: None };
    }
    if media.host.volumes.len() > MOST_VOLUMES {
        return Err(Error::Other(format!("HostFS shows at most {MOST_VOLUMES} archives and folders; leave some out")));
    }
    opened.sources.append(&mut folders);
    let start = if opened.state.is_some() { &Start::Nothing } else { &options.start };
    let may_remember = *start == Start::Auto && title.path.is_some();
    let launch = match may_remember.then(|| remembered_launch(&mut media, &opened.sources, &options, &title)) {
        Some(Some(launch)) => Some(launch),
        _ => media.plan(&opened.sources, start)?,
    };
    if let Some(Launch { place: Place::Floppy { index, drive }, .. }) = launch {
        opened.drives[usize::from(drive)] = index;
    }
    opened.drives.iter().try_for_each(|&index| check_density(&media, index, model))?;

    let os = rom.as_ref().map(|rom| rom.os);
    let mut cmos_file = options.profile.as_ref().map(|profile| CmosFile::new(profile, model, os));
    let cmos = starting_cmos(&config, os.unwrap_or_default(), cmos_file.as_ref(), launch.as_ref());
    let in_first_drive = opened.drives.first().map(|&index| Place::Floppy { index, drive: 0 });
    let title_place = launch.as_ref().map(|launch| launch.place).or(in_first_drive);
    let advice = title_place.map(|place| media.advice(place)).unwrap_or_default();
    media.messages.extend(advice::messages(&advice, &title.name, &config, os));
    cmos_file.take_if(|_| advice.changes_cmos);
    let code = launch.as_ref().and_then(|launch| media.code(launch));
    let mut machine = build(config, rom.as_ref(), cmos, launch)?;
    cmos_file.iter_mut().for_each(|file| file.start_from(machine.cmos()));
    for (drive, &index) in (0..).zip(&opened.drives) {
        machine.input(Input::InsertFloppy { drive, disc: Box::new(media.floppies.slots[index].floppy.clone()) });
    }
    let mut timeline = Timeline::new(machine);
    options.engine.into_iter().for_each(|engine| timeline.set_engine(engine));

    let ports = Ports::open(&options, &mut media)?;
    let mut session = Session::assemble(options, timeline, media, ports, rom, cmos_file, (title, content));
    code.iter().for_each(|code| session.debugger.expect_program(code));
    session.fellows = opened.fellows(&session.options);
    session.software = opened.software;
    match opened.state {
        Some((path, state)) => {
            session.adopt_state(&path, &state)?;
            session.pass_over_last_state();
        }
        None => session.resume(),
    }
    Ok(session)
}

/// A machine that has the ROM, firmware and podule to restore a state into.
pub(crate) fn template(state: &State, rom: Option<&AcornRom>) -> Result<Machine> {
    let (config, cmos) = (state.config().clone(), [0; 240]);
    match state.rom() {
        Some(image) => {
            let mut machine = Machine::new(config, image.into(), cmos)?;
            machine.install_firmware(syracuse_os::builtin(Boot::default()).1);
            Ok(machine)
        }
        None => build(config, rom, cmos, None),
    }
}
