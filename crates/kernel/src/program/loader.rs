//! Loading, starting and killing relocatable modules.

use serde::{Deserialize, Serialize};
use syracuse_media::file_type;
use syracuse_riscos::{error, swi};

use super::life::{announce_application, enter_application};
use super::{module_commands, os_module};
use crate::layout::SYSTEM_HEAP;
use crate::memory::{Area, Heap};
use crate::modules::{Field, Instance};
use crate::runtime::Registered;
use crate::{
    Calls, Continuation, Error, Gate, Module, Os, Result, Routine, files, first_word, memory, modules, registers,
};

const MOST_MODULES: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loader;

impl Module for Loader {
    const TITLE: &str = "module loader";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_Module, os_module::os_module);
        calls.commands(module_commands::COMMANDS);
        calls.continuation::<ModuleChange>();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum ModuleChange {
    /// Any module of the same name is gone, so this one can start, with its parameters.
    Initialise(Instance, String),
    /// The same, for an instance that has a name.
    InitialiseNamed {
        module: Instance,
        name: String,
        parameters: String,
        is_preferred: bool,
    },
    Initialised(Instance),
    Prefer(Instance),
    Finalised {
        module: Instance,
        keep_code: bool,
    },
    /// Enters the module of this name as the application, with its parameters.
    Enter(String, String),
}

/// Loads and starts the module that `line` names, and gives its title.
pub fn load(os: &mut Os, line: &str) -> Result<String> {
    let (name, parameters) = first_word(line);
    let found = files::find(os, name, "File$Path")?.ok_or_else(|| files::not_found(name))?;
    if found.entry.is_directory || found.entry.load >> 8 != 0xFF_F000 | u32::from(file_type::MODULE) {
        return Err(Error::new(error::NOT_A_MODULE, "This is not a relocatable module"));
    }
    let code = files::read(os, &found)?;
    copy_and_insert(os, &code, parameters)
}

pub fn copy_and_insert(os: &mut Os, code: &[u8], parameters: &str) -> Result<String> {
    if !modules::is_plausible(code) {
        return Err(Error::new(error::BAD_MODULE_HEADER, "Illegal header field in module"));
    }
    let base = memory::claim_rma(os, code.len() as u32)?;
    os.write_bytes(base, code)?;
    insert(os, Instance { base, private_word: 0, owns_code: true }, parameters)
}

fn check_room(os: &Os) -> Result {
    if modules::instance_count(os) < MOST_MODULES { Ok(()) } else { Err(Error::system_heap_full()) }
}

pub fn insert(os: &mut Os, module: Instance, parameters: &str) -> Result<String> {
    check_room(os)?;
    let title = module.title(os);
    if let Some(old) = modules::lookup(os, modules::active(os), &title) {
        kill_every_instance(os, old, old.base == module.base)?;
    }
    os.then(ModuleChange::Initialise(module, parameters.into()));
    Ok(title)
}

/// Starts the instance that `line` names as `Title%Instance`.
pub fn add_instance(os: &mut Os, line: &str) -> Result {
    let (full_name, parameters) = first_word(line);
    let (title, name) = full_name.split_once('%').unwrap_or((full_name, ""));
    let module = modules::named(os, title).or_else(|_| modules::named(os, full_name))?;
    if name.is_empty() {
        modules::named(os, full_name)?;
        return Err(Error::new(error::NO_INSTANCE_NAMED, "Postfix not specified"));
    }
    modules::check_name_is_free(os, module, name)?;
    check_room(os)?;
    let (name, parameters) = (name.into(), parameters.into());
    os.then(ModuleChange::InitialiseNamed { module, name, parameters, is_preferred: true });
    Ok(())
}

/// An instance's number among its module's.
pub fn place_of(os: &Os, instance: Instance) -> u32 {
    modules::instances(os, instance).iter().position(|&other| other == instance).unwrap_or(0) as u32
}

/// Each is the preferred one when its turn comes.
fn kill_every_instance(os: &mut Os, module: Instance, keep_code: bool) -> Result {
    modules::instances(os, module).into_iter().try_for_each(|instance| finalise(os, instance, 0, keep_code))
}

pub fn kill(os: &mut Os, module: Instance, keep_code: bool) -> Result {
    finalise(os, module, place_of(os, module), keep_code)
}

fn finalise(os: &mut Os, module: Instance, place: u32, keep_code: bool) -> Result {
    if module.base == os.rom.modules {
        return Err(Error::new(error::MODULE_CANNOT_BE_KILLED, "Deleting the utility module is foolish"));
    }
    check_not_running(os, module)?;
    if let Some(routine) = module.routine(os, Field::Finalise) {
        const FATAL: u32 = 1;
        os.enter(Gate { high: [FATAL, place, routine.r12], catch: false, ..os.gate(routine, registers(&[])) });
    }
    os.then(ModuleChange::Finalised { module, keep_code });
    Ok(())
}

pub fn check_not_running(os: &Os, module: Instance) -> Result {
    match module.is_the_application(os) && !os.rom.is_first_release() {
        true => Err(Error::new(error::MODULE_CANNOT_BE_KILLED, "Module is currently active")),
        false => Ok(()),
    }
}

fn release(os: &mut Os, module: Instance, keep_code: bool) {
    modules::deactivate(os, module);
    // A module may have freed, or never claimed, what its private word points to.
    let workspace = os.system_word(module.private_word);
    memory::free_rma(os, workspace).ok();
    Heap(SYSTEM_HEAP).free(os, module.private_word).ok();
    if module.owns_code && !keep_code && modules::instances(os, module).is_empty() {
        memory::free_rma(os, module.base).ok();
    }
}

/// Gives a new instance its private word, and schedules its start.
fn initialise(os: &mut Os, mut module: Instance, parameters: &str) -> Result<Instance> {
    module.private_word = Heap(SYSTEM_HEAP).claim(os, 4).map_err(|_| Error::system_heap_full())?;
    os.write_word(module.private_word, 0)?;
    os.frame.returned.error = None;
    if let Some(routine) = module.routine(os, Field::Initialise) {
        let high = [os.scratch_string(parameters), modules::instances(os, module).len() as u32, routine.r12];
        os.enter(Gate { high, ..os.gate(routine, registers(&[])) });
    }
    os.then(ModuleChange::Initialised(module));
    Ok(module)
}

impl Continuation for ModuleChange {
    const NAME: &str = "module change";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Initialise(module, parameters) => drop(initialise(os, module, &parameters)?),
            Self::InitialiseNamed { module, name, parameters, is_preferred } => {
                let instance = initialise(os, module, &parameters)?;
                modules::name_instance(os, instance, &name);
                if is_preferred {
                    os.then(Self::Prefer(instance));
                }
            }
            Self::Prefer(instance) => modules::prefer(os, instance),
            Self::Initialised(module) => {
                if let Some(error) = os.frame.returned.error.take() {
                    release(os, module, false);
                    return Err(error);
                }
                modules::activate(os, module);
                note_dormancy(os, module);
                if let Some(built_in) = built_in(os, module) {
                    (built_in.reinitialise)(os)?;
                }
            }
            Self::Finalised { module, keep_code } => {
                if let Some(built_in) = built_in(os, module).filter(|_| modules::instances(os, module).len() == 1) {
                    (built_in.finalise)(os)?;
                }
                release(os, module, keep_code);
                note_dormancy(os, module);
            }
            Self::Enter(name, parameters) => {
                let module = modules::named(os, &name)?;
                modules::prefer(os, module);
                if let Some(built_in) = built_in(os, module) {
                    (built_in.enter)(os, &parameters)?;
                } else if module.is_in_rom(os) {
                    // Such as the desktop, whose command says what is missing.
                    os.command(&name);
                } else if let Some(Routine { address, r12 }) = module.routine(os, Field::Start) {
                    let line = format!("{name} {parameters}");
                    let is_bare = parameters.is_empty() && !os.rom.is_first_release();
                    announce_application(os, if is_bare { &name } else { &line }, module.base)?;
                    let parameters = os.scratch_string(&parameters);
                    enter_application(os, address, parameters, r12);
                }
            }
        }
        Ok(())
    }
}

fn note_dormancy(os: &mut Os, module: Instance) {
    if module.is_in_rom(os) {
        os.set_dormant(module.title(os), modules::instances(os, module).is_empty());
    }
}

/// At the end of a reset, which has started every built-in module.
pub fn stop_unplugged(os: &mut Os) -> Result {
    for module in modules::rom_modules(os) {
        if modules::is_unplugged(os, module) && !os.rom.is_first_release() {
            built_in(os, module).map_or(Ok(()), |built_in| (built_in.finalise)(os))?;
            note_dormancy(os, module);
        }
    }
    Ok(())
}

/// What is behind a header in ROM, if anything is.
fn built_in(os: &Os, module: Instance) -> Option<&'static Registered> {
    os.registry.module(&module.title(os)).filter(|_| module.is_in_rom(os))
}

/// Makes way for a built-in module as the application. OS_GetEnv then gives its title and its arguments.
pub fn announce_module<M: Module>(os: &mut Os, arguments: &str) -> Result {
    let header = modules::lookup(os, &modules::rom_modules(os), M::TITLE);
    let base = header.map_or(os.rom.modules, |module| module.base);
    os.task_mut().module_in_slot = Some(base);
    announce_application(os, format!("{} {arguments}", M::TITLE).trim_end(), base)
}

pub fn run(os: &mut Os, line: &str) -> Result {
    let title = load(os, line)?;
    enter(os, title, first_word(line).1.into());
    Ok(())
}

pub fn enter(os: &mut Os, name: String, parameters: String) {
    os.then(ModuleChange::Enter(name, parameters));
}

pub fn reinitialise(os: &mut Os, line: &str) -> Result {
    let (name, parameters) = first_word(line);
    let in_rom = modules::lookup(os, &modules::rom_modules(os), name);
    let module = modules::named(os, name).or_else(|error| in_rom.filter(|_| !name.contains('%')).ok_or(error))?;
    if module.base == os.rom.modules {
        return Ok(());
    } else if module.is_in_rom(os) && modules::is_unplugged(os, module) {
        modules::set_unplugged(os, module, false);
    }
    if modules::instances(os, module).is_empty() {
        return insert(os, module, parameters).map(drop);
    }
    let (name, is_preferred) = (modules::instance_name(os, module), place_of(os, module) == 0);
    kill(os, module, true)?;
    os.then(ModuleChange::InitialiseNamed { module, name, parameters: parameters.into(), is_preferred });
    Ok(())
}

pub fn clear(os: &mut Os) -> Result {
    let loaded: Vec<Instance> = modules::loaded(os).rev().collect();
    loaded.into_iter().try_for_each(|module| kill_every_instance(os, module, false))
}

pub fn tidy(os: &mut Os) -> Result {
    memory::shrink_area(os, Area::Rma, u32::MAX).map(drop)
}
