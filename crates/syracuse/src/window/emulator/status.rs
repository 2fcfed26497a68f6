//! What the window reads of the machine on every paint.

use std::sync::Arc;
use std::time::{Duration, Instant};

use syracuse_machine::Frame;

/// How the machine is being run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Paused,
    RealTime,
    Loading,
    Turbo,
    Rewinding,
}

#[derive(Clone, Default)]
pub struct Status {
    /// The newest frame, and when it was made.
    pub frame: Option<(Arc<Frame>, Instant)>,
    pub previous_frame: Option<Arc<Frame>>,
    pub gauges: Gauges,
}

/// The lights and figures of the status bar.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gauges {
    pub motion: Motion,
    /// Emulated seconds and frames per host second.
    pub speed: Option<(f32, f32)>,
    pub cpu_multiple: u32,
    pub floppy_lights: [bool; 4],
    pub hard_disc_light: bool,
    pub filming: bool,
    pub recording_input: bool,
    pub replaying: bool,
    pub pasting: bool,
    pub has_halted: bool,
    /// The guest wants characters, and not the keys in certain places.
    pub takes_text: bool,
    pub no_sound: bool,
    pub underruns: u32,
    pub sound_latency: Option<Duration>,
    pub gamepads: Vec<String>,
}
