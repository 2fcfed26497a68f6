//! The native window's state, as far as the app cares.

use std::time::Duration;

use crate::window::prefs::AppPrefs;

pub struct DisplayState {
    pub focused: bool,
    pub minimised: bool,
    pub full_screen: bool,
    pub has_gpu: bool,
    /// winit does not pass on dropped files under Wayland.
    pub takes_drops: bool,
    /// The time between the display's refreshes.
    pub refresh: Duration,
}

impl Default for DisplayState {
    fn default() -> Self {
        let refresh = Duration::from_secs(1) / 60;
        Self { focused: true, minimised: false, full_screen: false, has_gpu: false, takes_drops: true, refresh }
    }
}

impl DisplayState {
    /// Whether the window is out of sight in a way that the user wants to pause the machine.
    pub fn is_unwatched(&self, prefs: &AppPrefs) -> bool {
        (self.minimised && prefs.pause_when_minimised) || (!self.focused && prefs.pause_in_background)
    }
}
