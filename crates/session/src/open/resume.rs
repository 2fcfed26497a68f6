//! Carrying on with a title from where it was closed.

use syracuse_machine::Config;
use syracuse_timeline::State;

use crate::settings::{AcornRom, DEMO, MachineSettings, Options, ResumeSetup, RomChoice, Start};
use crate::{identify, store};

/// What was open with the title when it was left, if it is to be resumed.
pub(super) fn setup_of(options: &Options) -> Option<ResumeSetup> {
    let profile = options.profile.as_ref().filter(|_| options.resume)?;
    match (&options.bare_title, &options.files[..]) {
        (Some(title), _) => profile.resume_setup_of_bare(title),
        (None, [file]) => profile.resume_setup(file),
        _ => None,
    }
}

/// The options with the files that were open with the title, and the choice of its program.
pub(super) fn with_former_files(options: &Options, setup: &ResumeSetup) -> Options {
    let mut options = options.clone();
    options.files.extend(setup.files.iter().filter(|file| identify::identify(file).is_ok()).cloned());
    options.start = match (&options.start, &options.bare_title, setup.start.clone()) {
        (_, Some(title), _) if title.hash == DEMO => Start::Demo,
        (Start::Auto, _, Some(start)) if start == ResumeSetup::DESKTOP => Start::Desktop,
        (_, Some(_), _) => Start::Nothing,
        (Start::Auto, _, Some(start)) if start.is_empty() => Start::Nothing,
        (Start::Auto, _, Some(start)) => Start::Program(start),
        (start, ..) => start.clone(),
    };
    options
}

/// The options with the folders that the title was left with, and the model and ROM that it was left on, whatever the
/// settings have come to say.
pub(super) fn as_left(options: &Options, setup: ResumeSetup) -> (Options, MachineSettings) {
    let mut machine = setup.machine.unwrap_or_default().0;
    machine.rom.take_if(|rom| matches!(rom, RomChoice::Path(path) if !path.exists()));
    if options.machine != MachineSettings::default() {
        machine = MachineSettings::default();
    }
    let former: Vec<_> = setup.folders.into_iter().filter(|folder| folder.is_dir()).collect();
    let others = options.hostfs.iter().filter(|folder| !former.contains(&store::full(folder)));
    let hostfs = former.iter().chain(others).cloned().collect();
    (Options { hostfs, ..options.clone() }, machine)
}

/// Whether a state may stand in for the machine that was planned. It brings its own, unless another has been asked for.
pub(super) fn suits_machine(state: &State, options: &Options, planned: &Config, rom: Option<&AcornRom>) -> bool {
    let is_rom_given = rom.and_then(|rom| rom.info.path.as_ref()).is_some_and(|rom| options.files.contains(rom));
    if options.machine == MachineSettings::default() && !is_rom_given {
        return planned.hard_discs == state.config().hard_discs;
    }
    // These can differ without its being another machine.
    let mut theirs = state.config().clone();
    theirs.unix_time = planned.unix_time;
    theirs.turbo_cpu = planned.turbo_cpu;
    theirs.sound_filter = planned.sound_filter;
    let has_same_system = match rom {
        Some(rom) => store::sha256(&rom.bytes) == state.rom_sha256(),
        // Any version of the built-in system will do, since the state carries its own.
        None => state.rom().is_some(),
    };
    *planned == theirs && has_same_system
}
