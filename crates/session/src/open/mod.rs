//! From [`Options`] to a machine, in three steps: `gather` gets things from the host, `plan` decides, and `build` makes
//! the machine. Only the last is dear, and a state is looked at before it, so only the machine that is wanted is built.

mod advice;
mod build;
mod files;
mod fitting;
mod gather;
mod launch;
mod machine;
mod plan;
mod resume;
mod setup;

use self::build::build;
pub(crate) use self::build::{Built, System};
use self::gather::Gathered;
pub(crate) use self::gather::Software;
pub(crate) use self::launch::StartedFile;
use self::plan::{Beginning, Plan};
use crate::report::Result;
use crate::settings::{MachineSettings, Options, ResumeSetup};

/// A title that is to be resumed gets the files, folders and model that it had.
pub(crate) fn open(options: &Options) -> Result<Built> {
    let Some(setup) = resume::setup_of(options) else { return open_as_asked(options) };
    let with_files = resume::with_former_files(options, &setup);
    if let Some(built) = open_as_left(&with_files, setup) {
        return Ok(built);
    }
    // What the user did not ask for must not stand in the way of what they did.
    open_as_asked(&with_files).or_else(|_| open_as_asked(options))
}

fn open_as_asked(options: &Options) -> Result<Built> {
    let (plan, gathered) = gather_and_plan(options, &MachineSettings::default())?;
    build(plan, gathered, options.clone())
}

fn open_as_left(options: &Options, setup: ResumeSetup) -> Option<Built> {
    let (options, machine) = resume::as_left(options, setup);
    let (plan, gathered) = gather_and_plan(&options, &machine).ok()?;
    if !matches!(plan.beginning, Beginning::Resume(..)) {
        return None;
    }
    build(plan, gathered, options).ok().filter(|built| built.is_resumed)
}

fn gather_and_plan(options: &Options, preferred: &MachineSettings) -> Result<(Plan, Gathered)> {
    let mut gathered = Gathered::new(options, preferred)?;
    let mut config = plan::machine(&mut gathered, options)?;
    gathered.fit_discs(options, &mut config)?;
    let plan = plan::start(&mut gathered, options, config)?;
    Ok((plan, gathered))
}
