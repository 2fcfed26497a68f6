//! What firmware tells a debugger of its work on files, which no SWI may show. None of it changes a run.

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
