//! How fast the user wants the machine to go, apart from what the preferences keep.

use crate::window::prefs::SpeedPrefs;

#[derive(Default)]
pub struct Pace {
    pub turbo: bool,
    pub is_rewind_button_held: bool,
    /// The command line has asked for an unlimited processor, for this run only.
    pub is_cpu_limit_lifted: bool,
}

impl Pace {
    /// The preferences, with the command line's wish on top.
    pub fn speed(&self, prefs: &SpeedPrefs) -> SpeedPrefs {
        SpeedPrefs { unlimited_cpu: prefs.unlimited_cpu || self.is_cpu_limit_lifted, ..*prefs }
    }

    /// A choice in the window overrules the command line's, and is kept.
    pub fn set_unlimited_cpu(&mut self, is_unlimited: bool, prefs: &mut SpeedPrefs) {
        prefs.unlimited_cpu = is_unlimited;
        self.is_cpu_limit_lifted = false;
    }
}
