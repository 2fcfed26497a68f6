//! The system's state as bytes, in CBOR. The whole has a version, and so has each module's part.

use std::collections::BTreeMap;

use ciborium::Value;
use serde::{Deserialize, Serialize};

use super::firmware::System;
use crate::Migration;
use crate::cli::Boot;
use crate::runtime::Core;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    boot: Boot,
    core: Core,
    /// By title, each with its version. A module that is newer than the state is left at its default.
    modules: BTreeMap<String, (u32, Value)>,
}

fn latest_version(migrations: &[Migration]) -> u32 {
    migrations.len() as u32 + 1
}

fn migrate(value: &mut Value, version: u32, migrations: &[Migration]) -> std::result::Result<(), String> {
    let done = version.checked_sub(1).ok_or("it has no version")?;
    let steps = migrations.get(done as usize..).ok_or("it is from a newer Syracuse")?;
    steps.iter().try_for_each(|step| step(value))
}

pub fn save(system: &System) -> Vec<u8> {
    let mut modules = BTreeMap::new();
    for (module, (_, state)) in system.design.registry.modules().iter().zip(&system.modules.0) {
        modules.insert(module.title.to_owned(), (latest_version(module.migrations), state.save()));
    }
    let version = latest_version(system.design.migrations);
    let saved = Saved { version, boot: system.boot.clone(), core: system.core.clone(), modules };
    let mut bytes = Vec::new();
    ciborium::into_writer(&saved, &mut bytes).expect("writing to memory cannot fail");
    bytes
}

/// The first version did not say which it was.
fn version_of(value: &Value) -> u32 {
    let mut fields = value.as_map().into_iter().flatten();
    fields
        .find(|(key, _)| key.as_text() == Some("version"))
        .map_or(1, |(_, version)| version.deserialized().unwrap_or(0))
}

/// After an error, nothing has changed.
pub fn load(system: &mut System, bytes: &[u8]) -> std::result::Result<(), String> {
    let registry = &system.design.registry;
    let mut value: Value = ciborium::from_reader(bytes).map_err(|error| error.to_string())?;
    let version = version_of(&value);
    migrate(&mut value, version, system.design.migrations)?;
    let mut saved: Saved = value.deserialized().map_err(|error| error.to_string())?;

    let mut modules = registry.fresh_states();
    for (module, (_, state)) in registry.modules().iter().zip(&mut modules.0) {
        if let Some((version, mut value)) = saved.modules.remove(module.title) {
            let loaded = migrate(&mut value, version, module.migrations).and_then(|()| (module.load)(&value));
            *state = loaded.map_err(|cause| format!("{}: {cause}", module.title))?;
        }
    }
    if let Some(title) = saved.modules.keys().next() {
        return Err(format!("it has a module {title:?}, so it is from a newer Syracuse"));
    }
    saved.core.tasks.pending_mut().into_iter().try_for_each(|pending| registry.revive(pending))?;

    system.boot = saved.boot;
    system.core = saved.core;
    system.modules = modules;
    Ok(())
}
