//! The current filing system, and what is remembered of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::path::Directories;
use super::system::SystemId;
use crate::{Calls, Module, Os};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names {
    pub current: SystemId,
    /// Stands in for the current filing system during one command.
    pub temporary: Option<SystemId>,
    /// By the system's number.
    directories: BTreeMap<u32, Directories>,
    pub drafts: Vec<Draft>,
}

impl Module for Names {
    const TITLE: &str = "file names";

    fn register(_calls: &mut Calls) {}
}

pub fn directories_of<'a>(os: &'a mut Os, system: &SystemId) -> &'a mut Directories {
    Names::of_mut(os).directories.entry(system.number()).or_default()
}

/// The filing system that a name without one refers to.
pub fn implied_system(os: &Os) -> SystemId {
    let names = Names::of(os);
    names.temporary.as_ref().unwrap_or(&names.current).clone()
}
