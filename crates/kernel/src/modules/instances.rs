//! Further instances of a module, which share its code. The list of active modules has the preferred one of each.

use syracuse_riscos::error;

use super::list::{Instance, ModuleList, active, lookup, not_found};
use crate::{Error, Module, Os, Result};

/// What an instance is called until it is given a name.
const FIRST_NAME: &str = "Base";

/// A built-in module has one instance, which goes by this name if one is provided for it, and answers to the usual too.
pub struct InstanceName {
    pub title: &'static str,
    pub name: &'static str,
}

/// All of a module's instances, the preferred one first.
pub fn instances(os: &Os, module: Instance) -> Vec<Instance> {
    let list = ModuleList::of(os);
    list.active.iter().chain(&list.others).copied().filter(|other| other.base == module.base).collect()
}

pub fn instance_name(os: &Os, instance: Instance) -> String {
    let given = ModuleList::of(os).names.get(&instance.private_word).map(String::as_str);
    given.or(provided_name(os, instance).filter(|_| !os.rom.is_first_release())).unwrap_or(FIRST_NAME).into()
}

fn provided_name(os: &Os, module: Instance) -> Option<&'static str> {
    let mut provided = os.registry.provided::<InstanceName>();
    provided.find(|it| module.is_in_rom(os) && it.title == module.title(os)).map(|it| it.name)
}

pub fn name_instance(os: &mut Os, instance: Instance, name: &str) {
    ModuleList::of_mut(os).names.insert(instance.private_word, name.into());
}

/// Fails if the module has an instance of this name.
pub fn check_name_is_free(os: &Os, module: Instance, name: &str) -> Result {
    match instances(os, module).into_iter().any(|other| instance_name(os, other).eq_ignore_ascii_case(name)) {
        true => Err(Error::new(error::INSTANCE_EXISTS, "Incarnation already exists")),
        false => Ok(()),
    }
}

/// Finds `Title%Instance`, or the preferred instance of `Title`. A full stop may cut either name short.
pub fn named(os: &Os, name: &str) -> Result<Instance> {
    let module = lookup(os, active(os), name).ok_or_else(|| not_found(name))?;
    let wanted = match name.split_once('%') {
        None => return Ok(module),
        Some((_, "")) => return Err(not_found("")),
        Some((_, wanted)) => wanted.to_ascii_lowercase(),
    };
    let has_name = |&instance: &Instance| {
        let name = instance_name(os, instance).to_ascii_lowercase();
        wanted.strip_suffix('.').map_or(name == wanted, |start| name.len() > start.len() && name.starts_with(start))
    };
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(&wanted);
    if provided_name(os, module).is_some_and(|name| is_wanted(name) || is_wanted(FIRST_NAME)) {
        return Ok(module);
    }
    let found = instances(os, module).into_iter().find(has_name);
    found.ok_or_else(|| Error::new(error::INSTANCE_NOT_FOUND, "Incarnation not found"))
}

/// Adds an instance, as a new module or as the last of its module's.
pub fn activate(os: &mut Os, instance: Instance) {
    let list = ModuleList::of_mut(os);
    let is_first = list.active.iter().all(|other| other.base != instance.base);
    if is_first { list.active.push(instance) } else { list.others.push(instance) }
}

/// Makes an instance the one that gets its module's SWIs, commands and service calls.
pub fn prefer(os: &mut Os, instance: Instance) {
    let list = ModuleList::of_mut(os);
    let Some(preferred) = list.active.iter_mut().find(|other| other.base == instance.base) else { return };
    list.others.insert(0, std::mem::replace(preferred, instance));
    list.others.retain(|&other| other != instance);
}

/// Takes an instance away, and its module with the last.
pub fn deactivate(os: &mut Os, instance: Instance) {
    if let [preferred, next, ..] = instances(os, instance)[..]
        && preferred == instance
    {
        prefer(os, next);
    }
    let list = ModuleList::of_mut(os);
    list.active.retain(|&other| other != instance);
    list.others.retain(|&other| other != instance);
    list.names.remove(&instance.private_word);
    list.faster.retain(|&base| base != instance.base);
}

/// How many there are of all modules together.
pub fn instance_count(os: &Os) -> usize {
    active(os).len() + ModuleList::of(os).others.len()
}
