//! Loading, starting and killing relocatable modules.

use serde::{Deserialize, Serialize};
use syracuse_media::file_type;
use syracuse_riscos::reason::os_module;
use syracuse_riscos::{error, swi};

use super::life::{announce_application, enter_application};
use super::module_commands;
use crate::layout::{RMA, SYSTEM_HEAP};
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
        calls.swi(swi::OS_Module, os_module);
        calls.commands(module_commands::COMMANDS);
        calls.continuation::<ModuleChange>();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum ModuleChange {
    /// Any module of the same name is gone, so this one can start, with its parameters.
    Initialise(Instance, String),
    Initialised(Instance),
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

fn copy_and_insert(os: &mut Os, code: &[u8], parameters: &str) -> Result<String> {
    if !modules::is_plausible(code) {
        return Err(Error::new(error::BAD_MODULE_HEADER, "Illegal header field in module"));
    }
    let base = memory::claim_rma(os, code.len() as u32)?;
    os.write_bytes(base, code)?;
    insert(os, Instance { base, private_word: 0, owns_code: true }, parameters)
}

fn insert(os: &mut Os, module: Instance, parameters: &str) -> Result<String> {
    if modules::active(os).len() >= MOST_MODULES {
        return Err(Error::system_heap_full());
    }
    let title = module.title(os);
    if let Ok(old) = modules::named(os, &title) {
        kill(os, old, old.base == module.base)?;
    }
    os.then(ModuleChange::Initialise(module, parameters.into()));
    Ok(title)
}

pub fn kill(os: &mut Os, module: Instance, keep_code: bool) -> Result {
    if module.base == os.rom.modules {
        return Err(Error::new(error::MODULE_CANNOT_BE_KILLED, "Deleting the utility module is foolish"));
    }
    if let Some(routine) = module.routine(os, Field::Finalise) {
        const FATAL: u32 = 1;
        os.enter(Gate { high: [FATAL, 0, routine.r12], catch: false, ..os.gate(routine, registers(&[])) });
    }
    os.then(ModuleChange::Finalised { module, keep_code });
    Ok(())
}

fn release(os: &mut Os, module: Instance, keep_code: bool) {
    modules::deactivate(os, module);
    // A module may have freed, or never claimed, what its private word points to.
    let workspace = os.system_word(module.private_word);
    memory::free_rma(os, workspace).ok();
    Heap(SYSTEM_HEAP).free(os, module.private_word).ok();
    if module.owns_code && !keep_code {
        memory::free_rma(os, module.base).ok();
    }
}

impl Continuation for ModuleChange {
    const NAME: &str = "module change";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Initialise(mut module, parameters) => {
                module.private_word = Heap(SYSTEM_HEAP).claim(os, 4).map_err(|_| Error::system_heap_full())?;
                os.write_word(module.private_word, 0)?;
                os.frame.returned.error = None;
                if let Some(routine) = module.routine(os, Field::Initialise) {
                    let parameters = os.scratch_string(&parameters);
                    os.enter(Gate { high: [parameters, 0, routine.r12], ..os.gate(routine, registers(&[])) });
                }
                os.then(ModuleChange::Initialised(module));
            }
            Self::Initialised(module) => {
                if let Some(error) = os.frame.returned.error.take() {
                    release(os, module, false);
                    return Err(error);
                }
                modules::activate(os, module);
                if let Some(built_in) = built_in(os, module) {
                    (built_in.reinitialise)(os)?;
                }
            }
            Self::Finalised { module, keep_code } => {
                if let Some(built_in) = built_in(os, module) {
                    (built_in.finalise)(os)?;
                }
                release(os, module, keep_code);
            }
            Self::Enter(name, parameters) => {
                let module = modules::named(os, &name)?;
                if let Some(built_in) = built_in(os, module) {
                    (built_in.enter)(os, &parameters)?;
                } else if module.is_in_rom(os) {
                    // Such as the desktop, whose command says what is missing.
                    os.command(&name);
                } else if let Some(Routine { address, r12 }) = module.routine(os, Field::Start) {
                    announce_application(os, &format!("{name} {parameters}"), module.base)?;
                    let parameters = os.scratch_string(&parameters);
                    enter_application(os, address, parameters, r12);
                }
            }
        }
        Ok(())
    }
}

/// What is behind a header in ROM, if anything is.
fn built_in(os: &Os, module: Instance) -> Option<&'static Registered> {
    os.registry.module(&module.title(os)).filter(|_| module.is_in_rom(os))
}

/// Makes way for a built-in module as the application. OS_GetEnv then gives its title and its arguments.
pub fn announce_module<M: Module>(os: &mut Os, arguments: &str) -> Result {
    let header = modules::lookup(os, &modules::rom_modules(os), M::TITLE);
    let base = header.map_or(os.rom.modules, |module| module.base);
    announce_application(os, format!("{} {arguments}", M::TITLE).trim_end(), base)
}

pub fn run(os: &mut Os, line: &str) -> Result {
    let title = load(os, line)?;
    os.then(ModuleChange::Enter(title, first_word(line).1.into()));
    Ok(())
}

pub fn reinitialise(os: &mut Os, line: &str) -> Result {
    let (name, parameters) = first_word(line);
    let module =
        modules::named(os, name).or_else(|error| modules::lookup(os, &modules::rom_modules(os), name).ok_or(error))?;
    if module.base == os.rom.modules { Ok(()) } else { insert(os, module, parameters).map(drop) }
}

pub fn clear(os: &mut Os) -> Result {
    modules::loaded(os).rev().collect::<Vec<_>>().into_iter().try_for_each(|module| kill(os, module, false))
}

pub fn tidy(os: &mut Os) -> Result {
    memory::shrink_area(os, Area::Rma, u32::MAX).map(drop)
}

fn os_module(os: &mut Os) -> Result {
    let [reason, r1, r2, r3, ..] = os.frame.r;
    os.charge(600);
    let name = |os: &Os| os.read_until(r1, |byte| byte <= b' ');
    match reason {
        os_module::RUN => run(os, &os.read_string(r1)?)?,
        os_module::LOAD => drop(load(os, &os.read_string(r1)?)?),
        os_module::ENTER => os.then(ModuleChange::Enter(name(os)?, os.read_string(r2).unwrap_or_default())),
        os_module::REINITIALISE => reinitialise(os, &os.read_string(r1)?)?,
        os_module::KILL => kill(os, modules::named(os, &name(os)?)?, false)?,
        os_module::DESCRIBE_RMA => {
            let space = Heap(RMA).describe(os)?;
            os.frame.r[2..4].copy_from_slice(&space);
        }
        os_module::CLAIM => os.frame.r[2] = memory::claim_rma(os, r3)?,
        os_module::FREE => memory::free_rma(os, r2)?,
        os_module::TIDY => tidy(os)?,
        os_module::CLEAR => clear(os)?,
        os_module::INSERT => {
            os.read_words::<7>(r1)?;
            let owns_code = Heap(RMA).block_size(os, r1).is_ok();
            insert(os, Instance { base: r1, private_word: 0, owns_code }, "")?;
        }
        os_module::COPY_AND_INSERT => drop(copy_and_insert(os, &os.read_bytes(r1, r2)?, "")?),
        os_module::ENUMERATE => {
            let module = modules::active(os).get(r1 as usize).copied();
            describe(os, module.ok_or_else(|| Error::new(error::NO_MORE_MODULES, "No more modules"))?, r1 + 1);
        }
        os_module::RESIZE_BLOCK => {
            let change = (r3 as i32).saturating_add(15) & !15;
            let size = Heap(RMA).block_size(os, r2)?.saturating_add_signed(change);
            os.frame.r[2] = memory::in_rma(os, size, |os| Heap(RMA).resize(os, r2, change))?;
        }
        os_module::NEW_INSTANCE..=os_module::ADD_PODULE_MODULE => {
            return Err(Error::unsupported(format!("OS_Module {reason} (instances and podule modules)")));
        }
        os_module::LOOK_UP => {
            let module = modules::named(os, &name(os)?)?;
            let number = modules::active(os).iter().position(|&active| active == module).unwrap_or(0);
            describe(os, module, number as u32);
        }
        os_module::ENUMERATE_ROM | os_module::ENUMERATE_ROM_WITH_VERSION => {
            let module = modules::rom_modules(os).get(r1 as usize).copied();
            let module = module.ok_or_else(|| Error::new(error::NO_MORE_MODULES, "No more modules"))?;
            let is_active = modules::active(os).iter().any(|active| active.base == module.base);
            os.set_regs(&[reason, r1 + 1, u32::MAX, module.field(os, Field::Title).unwrap_or(0), is_active.into()]);
            if reason == os_module::ENUMERATE_ROM_WITH_VERSION {
                os.set_reg(6, module.version(os));
            }
        }
        _ => return Err(Error::new(error::BAD_MODULE_REASON, "Unknown OS_Module call")),
    }
    Ok(())
}

fn describe(os: &mut Os, module: Instance, number: u32) {
    let instance = os.scratch_string("Base");
    os.frame.r[1..6].copy_from_slice(&[number, 0, module.base, 0, instance]);
    os.set_reg(4, os.system_word(module.private_word));
}
