//! What firmware tells a debugger of its work on files, which no SWI may show. None of it changes a run.

use crate::{Machine, Stop};

/// Uses past this many in one service are dropped.
const MOST_USES: usize = 4096;

/// Names are in the guest's characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileUse {
    Loaded {
        name: String,
        length: u32,
    },
    Saved {
        name: String,
        length: u32,
    },
    Created {
        name: String,
    },
    CreatedDirectory {
        name: String,
    },
    /// `reason` is OS_Find's: &40, &80 or &C0.
    Opened {
        name: String,
        handle: u32,
        reason: u32,
    },
    Closed {
        handle: u32,
    },
    Deleted {
        name: String,
    },
    Renamed {
        from: String,
        to: String,
    },
    NotFound {
        name: String,
    },
    Failed {
        command: String,
        error: String,
    },
}

impl Machine {
    /// For firmware. If [`Stops::file_uses`](crate::Stops::file_uses) is set, the run ends after this service.
    pub fn note_file_use(&mut self, describe: impl FnOnce() -> FileUse) {
        let probes = &mut self.hardware.probes;
        if probes.stops.file_uses && probes.file_uses.len() < MOST_USES {
            probes.file_uses.push(describe());
            probes.hit.get_or_insert(Stop::FileUse);
        }
    }

    /// What the last run's last instruction did to files.
    pub fn file_uses(&self) -> &[FileUse] {
        &self.hardware.probes.file_uses
    }
}
