//! Running the machine against the host's clock.

use std::time::{Duration, Instant, SystemTime};

use syracuse_debug::adapter::EditorStatus;
use syracuse_machine::{Input, Machine};
use syracuse_session::Session;

use super::Worker;
use super::inputs::pointer_tip;
use super::schedule::Schedule;
use crate::window::emulator::messages::Controls;
use crate::window::emulator::pacing::{Stint, duration, next_cpu_multiple};
use crate::window::emulator::status::Motion;

const MAX_SLICES_AT_ONCE: usize = 64;

fn next_slice(machine: &Machine) -> Stint {
    let beam = machine.vidc().beam();
    let line = beam.period();
    Stint::next(machine.now() - beam.start + line * u64::from(beam.line), line, machine.frame().period)
}

impl Worker {
    pub(super) fn choose_motion(&mut self, session: &Session, now: Instant) {
        // Music over a loader keeps its tempo.
        let is_audible = self.sound.is_audible_at(session.machine().now());
        let is_waited_for = session.is_loading() || session.timeline().is_pasting();
        // Whoever is editing the program has another window in front.
        let is_worked_on = session.options().watch || session.editor_status() == Some(EditorStatus::Attached);
        let motion = match &self.controls {
            Controls { suspended: true, .. } => Motion::Paused,
            Controls { unwatched: true, .. } if !is_worked_on => Motion::Paused,
            Controls { covered: true, .. } if !self.script.is_running() => Motion::Paused,
            Controls { rewinding: true, .. } => Motion::Rewinding,
            _ if !session.debugger().is_running() => Motion::Paused,
            Controls { turbo: true, .. } => Motion::Turbo,
            Controls { speed, .. } if speed.fast_loading && !is_audible && is_waited_for => Motion::Loading,
            _ => Motion::RealTime,
        };
        if motion != self.schedule.motion() {
            self.schedule.change_motion(motion, now);
            self.publisher.gauges.speed = None;
            self.sound.speaker.interrupt();
        }
    }

    pub(super) fn end_doze(&mut self, session: &mut Session) {
        let until = Schedule::end_of_doze(duration(session.machine().frame().period));
        if self.schedule.due() <= until {
            self.catch_up(session, until);
        }
        self.schedule.oversleep = Duration::ZERO;
    }

    /// Runs one slice, or all that have been slept through and were due by `until`.
    pub(super) fn catch_up(&mut self, session: &mut Session, until: Instant) {
        let started = Instant::now();
        let time_before = session.machine().now();
        let frames_before = session.machine().frames();
        for _ in 0..MAX_SLICES_AT_ONCE {
            if self.schedule.is_dozing() {
                // Only the last frame is seen, and drawing starts at a vertical sync.
                let is_near_the_end = until < self.schedule.due() + duration(session.machine().frame().period) * 2;
                session.timeline_mut().set_drawing(is_near_the_end);
            }
            self.run_slice(session);
            let goes_on = self.sound.speaker.is_resting() && session.debugger().is_running();
            if self.schedule.oversleep.is_zero() || until < self.schedule.due() || !goes_on {
                break;
            }
        }
        session.timeline_mut().set_drawing(true);
        let now = Instant::now();
        // If a sound has begun, running the rest of the doze at once would leave it queued in the speaker, as delay.
        if self.schedule.is_dozing() && !self.sound.speaker.is_resting() {
            self.schedule.forgive_debt(now);
        }
        let ran = duration(session.machine().now() - time_before);
        let frames = session.machine().frames().saturating_sub(frames_before);
        if let Some(speed) = self.schedule.measure(ran, frames, started, now) {
            self.publisher.gauges.speed = Some(speed);
            self.publisher.gauges.sound_latency = self.sound.speaker.latency();
        }
    }

    /// Whether the machine should get ahead of the clock. A write to the host's disc is waited for, so that it is known to
    /// be safe, and so is the copying of a state. The sound must last meanwhile.
    pub(super) fn needs_lead(&self, session: &Session) -> bool {
        let will_wait = session.is_about_to_write() || self.saver.is_waiting();
        will_wait && self.schedule.motion() == Motion::RealTime && !self.sound.speaker.is_resting()
    }

    /// How late the next slice may be.
    pub(super) fn harmless_lateness(&self, session: &Session) -> Duration {
        let is_silent = self.sound.speaker.is_resting();
        if self.schedule.motion() != Motion::RealTime || !is_silent || self.controls.speed.unlimited_cpu {
            return Duration::ZERO;
        }
        let gauges = &self.publisher.gauges;
        let is_using_discs = gauges.hard_disc_light || gauges.floppy_lights.contains(&true);
        let may_doze = !is_using_discs && !self.camera.is_filming() && !self.has_client && !session.options().watch;
        match (self.schedule.allowed_doze().filter(|_| may_doze), next_slice(session.machine())) {
            (Some(doze), _) => doze,
            (None, Stint { ends_frame: false, length }) => duration(length),
            (None, Stint { ends_frame: true, .. }) => Duration::ZERO,
        }
    }

    fn run_slice(&mut self, session: &mut Session) {
        let started = Instant::now();
        let slice = next_slice(session.machine()).length;
        self.inputs.follow_jumps(session);
        self.inputs.move_mouse(self.shared.take_mouse_counts());
        self.inputs.deliver(session, &self.controls.gamepad, duration(slice));
        session.follow_host_clock(SystemTime::now());

        let time_before = session.machine().now();
        if let Err(error) = session.run(time_before + slice) {
            self.script.fail(session, &error, "", &self.reporter);
        }
        self.publisher.gauges.takes_text = session.is_taking_text(pointer_tip(session.machine()).is_some());
        let ran = duration(session.machine().now() - time_before);
        let now = Instant::now();
        self.adapt_cpu(session, (now - started).div_duration_f32(duration(slice)));
        self.camera.add_sound(self.sound.take_from(session));
        if self.schedule.motion() == Motion::RealTime {
            let early = self.schedule.due().saturating_duration_since(now);
            self.schedule.spend(ran, now);
            self.sound.play(session.machine(), &self.controls.sound, early);
        } else if now >= self.schedule.due() {
            // Sped-up sound is only a screech, so the speaker gets silence, and the drive, in real time.
            self.sound.replace_with_silence(self.schedule.spend_until(now));
            self.sound.play(session.machine(), &self.controls.sound, Duration::ZERO);
        }
    }

    /// `load` is the share of real time that the last slice took.
    fn adapt_cpu(&mut self, session: &mut Session, load: f32) {
        let multiple = session.machine().config().turbo_cpu;
        let wanted = match self.controls.speed.unlimited_cpu {
            true => next_cpu_multiple(multiple, load),
            // An input would wipe out the future that the debugger has stepped back from.
            false if session.debugger().is_busy() || !session.debugger().is_running() => multiple,
            false => self.own_cpu_multiple,
        };
        if wanted != multiple {
            session.input(Input::TurboCpu(wanted));
        }
    }
}
