//! The battery-backed memory, kept for each model and system as the bytes that the guest has changed.
//!
//! The rest comes from the defaults at each start, so that it follows the monitor and the discs that are fitted.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Cmos, Machine, Model, OsVersion};
use syracuse_riscos::cmos::{CENTURY, CHECKSUM, SIZE, YEAR};

use super::profile::Profile;
use super::rom::AcornRom;
use crate::report::Result;

/// The year, the century and the checksum, which are worked out at each start.
const DERIVED: [usize; 3] = [CENTURY, CHECKSUM, YEAR];

/// Values by location, as OS_Byte 161 numbers them.
type ChangedBytes = BTreeMap<String, u8>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct CmosSection {
    changed: ChangedBytes,
}

pub(crate) struct CmosFile {
    profile: Profile,
    path: PathBuf,
    /// What the machine held when we last looked.
    seen: Cmos,
}

impl CmosFile {
    /// `os` is `None` for the built-in system.
    pub(crate) fn new(profile: &Profile, model: Model, os: Option<OsVersion>) -> Self {
        let system = match os {
            None => "builtin",
            Some(OsVersion::Arthur) => "arthur",
            Some(OsVersion::RiscOs2) => "riscos2",
            Some(OsVersion::RiscOs3) => "riscos3",
        };
        let path = profile.folder().join("cmos").join(format!("{}-{system}.toml", model.name()));
        Self { profile: profile.clone(), path, seen: [0; SIZE] }
    }

    /// The file for a machine that has come from a state, whose changes count from what it holds now.
    pub(crate) fn following(profile: Option<&Profile>, machine: &Machine, rom: Option<&AcornRom>) -> Option<Self> {
        let mut file = Self::new(profile?, machine.config().model, rom.map(|rom| rom.os));
        file.start_from(machine.cmos());
        Some(file)
    }

    pub(crate) fn apply(&self, cmos: &mut Cmos) {
        let stored =
            self.profile.with_file(&self.path, |file, warnings| file.apply("cmos", CmosSection::default(), warnings));
        for (location, value) in stored.changed {
            if let Some(byte) = location.parse().ok().and_then(|location: usize| cmos.get_mut(location)) {
                *byte = value;
            }
        }
    }

    /// Changes are counted from here.
    pub(crate) fn start_from(&mut self, cmos: Cmos) {
        self.seen = cmos;
    }

    pub(crate) fn changes(&self, cmos: Cmos) -> ChangedBytes {
        let has_changed = |&location: &usize| cmos[location] != self.seen[location] && !DERIVED.contains(&location);
        (0..cmos.len()).filter(has_changed).map(|at| (at.to_string(), cmos[at])).collect()
    }

    pub(crate) fn save(&mut self, cmos: Cmos) -> Result<()> {
        let changes = self.changes(cmos);
        if !changes.is_empty() {
            self.profile.with_file(&self.path, |file, warnings| {
                let mut stored = file.apply("cmos", CmosSection::default(), warnings);
                stored.changed.extend(changes);
                file.write("cmos", &stored)
            })?;
        }
        self.seen = cmos;
        Ok(())
    }
}
