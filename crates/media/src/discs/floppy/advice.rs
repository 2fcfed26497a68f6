//! What an image says about starting its disc. Only a JFD says anything.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// The disc must boot itself.
    pub needs_shift_break: bool,
    /// The title reconfigures the machine, or unplugs its modules.
    pub changes_cmos: bool,
    pub fails_on_arm3: bool,
    pub fails_on_arm250: bool,
    pub fails_on_risc_os_2: bool,
    pub fails_on_risc_os_3: bool,
    /// The paths from the root of whatever its start-up script may be running, in order. Some will be `*` commands.
    pub programs: Vec<Vec<String>>,
}

impl Advice {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
