//! Keeping the [`Status`](crate::window::emulator::Status) that the window reads up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use syracuse_machine::{Frame, Machine};
use syracuse_session::Session;

use super::inputs::pointer_tip;
use super::reporter::Reporter;
use crate::window::emulator::shared::Shared;
use crate::window::emulator::status::{Gauges, Motion};

/// How often the picture is shown at more than real speed, and while rewinding.
pub const GLIMPSE: Duration = Duration::from_millis(25);
/// The hard disc's light stays on for this long, so that it can be seen.
const LIGHT_HOLD: Duration = Duration::from_millis(80);

/// Which frame a machine has reached.
#[derive(Clone, Copy, PartialEq)]
struct FramePosition {
    /// How often it has gone to another moment, by a load or a rewind.
    jumps: u64,
    frames: u64,
}

pub struct NewFrame {
    pub frame: Arc<Frame>,
    /// It does not follow from the one before.
    pub is_after_jump: bool,
}

pub struct Publisher {
    shared: Arc<Shared>,
    /// As they will next be published.
    pub gauges: Gauges,
    last_taken: Option<FramePosition>,
    last_shown: Instant,
    hard_disc_sectors: u32,
    hard_disc_used: Option<Instant>,
}

impl Publisher {
    pub fn new(shared: Arc<Shared>, now: Instant) -> Self {
        Self {
            shared,
            gauges: Gauges::default(),
            last_taken: None,
            last_shown: now,
            hard_disc_sectors: 0,
            hard_disc_used: None,
        }
    }

    pub fn forget_machine(&mut self) {
        self.last_taken = None;
    }

    /// A machine that races makes more frames than are worth showing.
    pub fn is_due(&self, motion: Motion, now: Instant) -> bool {
        !matches!(motion, Motion::Loading | Motion::Turbo) || now - self.last_shown >= GLIMPSE
    }

    /// The machine's frame, unless that has been taken already.
    pub fn take_frame(&mut self, session: &Session) -> Option<NewFrame> {
        let position = FramePosition { jumps: session.timeline().jumps(), frames: session.machine().frames() };
        let last = self.last_taken.replace(position);
        let is_after_jump = last.is_none_or(|last| last.jumps != position.jumps);
        (last != Some(position)).then(|| NewFrame { frame: self.copy_frame(session.machine()), is_after_jump })
    }

    /// A still picture, such as the idle desktop's, is neither copied nor painted again.
    fn copy_frame(&self, machine: &Machine) -> Arc<Frame> {
        let frame = machine.frame();
        let cursor = pointer_tip(machine);
        let last = self.shared.status().frame.clone().map(|(last, _)| last);
        let is_same =
            |last: &Arc<Frame>| last.cursor == cursor && last.display == frame.display && last.pixels == frame.pixels;
        last.filter(is_same).unwrap_or_else(|| Arc::new(Frame { cursor, ..frame.clone() }))
    }

    /// Reads those gauges that are the session's.
    pub fn read_gauges(&mut self, session: &Session, motion: Motion, now: Instant) {
        let activity = session.machine().board().activity();
        if activity.hard_disc_busy || activity.hard_disc_sectors != self.hard_disc_sectors {
            self.hard_disc_sectors = activity.hard_disc_sectors;
            self.hard_disc_used = Some(now);
        }
        let has_just_stopped = motion != Motion::Rewinding && !session.debugger().is_running();
        let gauges = &mut self.gauges;
        gauges.motion = if has_just_stopped { Motion::Paused } else { motion };
        gauges.cpu_multiple = session.machine().config().turbo_cpu;
        gauges.floppy_lights = activity.lights;
        gauges.hard_disc_light = self.hard_disc_used.is_some_and(|used| now - used < LIGHT_HOLD);
        gauges.recording_input = session.timeline().is_recording();
        gauges.replaying = session.timeline().is_replaying();
        gauges.pasting = session.timeline().is_pasting();
        gauges.has_halted = session.has_halted();
    }

    /// Gives the window the gauges, and a frame if there is one. Returns whether the picture has changed.
    pub fn publish(&mut self, frame: Option<Arc<Frame>>, now: Instant, reporter: &Reporter) -> bool {
        if frame.is_some() {
            self.last_shown = now;
        }
        let mut status = self.shared.status();
        let has_new_gauges = status.gauges != self.gauges;
        if has_new_gauges {
            status.gauges = self.gauges.clone();
        }
        let frame = frame.filter(|frame| !status.frame.as_ref().is_some_and(|(last, _)| Arc::ptr_eq(last, frame)));
        let has_new_picture = frame.is_some();
        if let Some(frame) = frame {
            status.previous_frame = status.frame.replace((frame, now)).map(|(previous, _)| previous);
        }
        drop(status);
        if has_new_gauges || has_new_picture {
            reporter.status_has_changed();
        }
        has_new_picture
    }
}
