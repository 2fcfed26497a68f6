//! Running the machine against the host's clock, and playing its sound.
//!
//! Each waking finds the host's caches cold, and costs several times the slice's own work. So the thread oversleeps
//! whenever nobody could tell, and then runs the slices that it owes in one go.

use std::time::{Duration, Instant, SystemTime};

use syracuse_machine::{AUDIO_RATE, Input, Machine};
use syracuse_session::Session;

use super::Worker;
use crate::window::emulator::pacing::{Pacer, Slice, duration, next_cpu_multiple};
use crate::window::emulator::peripherals::pointer_tip;
use crate::window::emulator::{Motion, lock};

/// The least swing in a slice's samples that counts as a sound.
const AUDIBLE: i32 = 64;
/// A silent machine may doze for this share of the time that its picture and controls have been still, within limits.
const DOZE_PER_STILLNESS: f32 = 0.2;
const SHORTEST_DOZE: Duration = Duration::from_millis(50);
const LONGEST_DOZE: Duration = Duration::from_millis(250);
/// A machine that needs more of the host than this would be slow to catch up when a key wakes it.
const MAX_DOZING_LOAD: f32 = 0.2;
const SHORTEST_LEAD: Duration = Duration::from_millis(60);
const LONGEST_LEAD: Duration = Duration::from_millis(250);
const MAX_SLICES_AT_ONCE: usize = 64;

fn next_slice(machine: &Machine) -> Slice {
    let beam = machine.vidc().beam();
    let line = beam.period();
    Slice::next(machine.now() - beam.start + line * u64::from(beam.line), line, machine.frame().period)
}

impl Worker {
    pub(super) fn is_dozing(&self) -> bool {
        self.oversleep >= SHORTEST_DOZE
    }

    /// Ends a doze, leaving the last slice due, so that input can go into it at once.
    pub(super) fn rouse(&mut self, session: &mut Session) {
        let until = Instant::now() - duration(session.machine().frame().period).min(SHORTEST_DOZE) / 2;
        if self.pacer.due() <= until {
            self.catch_up(session, until);
        }
        self.oversleep = Duration::ZERO;
    }

    /// Runs one slice, or all that have been slept through and were due by `until`.
    pub(super) fn catch_up(&mut self, session: &mut Session, until: Instant) {
        let (started, time, frames) = (Instant::now(), session.machine().now(), session.machine().frames());
        for _ in 0..MAX_SLICES_AT_ONCE {
            if self.is_dozing() {
                // Only the last frame is seen, and drawing starts at a vertical sync.
                let is_near_the_end = until < self.pacer.due() + duration(session.machine().frame().period) * 2;
                session.timeline_mut().set_drawing(is_near_the_end);
            }
            self.run_slice(session);
            let goes_on = self.speaker.is_resting() && session.debugger().is_running();
            if self.oversleep.is_zero() || until < self.pacer.due() || !goes_on {
                break;
            }
        }
        session.timeline_mut().set_drawing(true);
        let (ran, now) = (duration(session.machine().now() - time), Instant::now());
        // Made good at once, the rest of a doze would stay in the speaker as delay.
        if self.is_dozing() && !self.speaker.is_resting() {
            self.pacer = Pacer::new(now);
        }
        if !self.lead.is_zero() {
            self.slowest_write = self.slowest_write.max(now - started);
        }
        if now - started > ran.mul_f32(MAX_DOZING_LOAD) {
            self.last_stir = now;
        }
        // Taking a lead and giving it back is no change of speed.
        let reached = if self.motion == Motion::RealTime { self.pacer.due().max(now) } else { now };
        if let Some(speed) = self.speedometer.add(ran, session.machine().frames().saturating_sub(frames), reached) {
            (self.gauges.speed, self.gauges.sound_latency) = (Some(speed), self.speaker.latency());
        }
    }

    /// How far the machine should get ahead of the clock. A write to the host's disc is waited for, so that it is known
    /// to be safe, and so is the copying of a state. The sound must last meanwhile.
    pub(super) fn needed_lead(&self, session: &Session) -> Duration {
        let will_wait = session.is_about_to_write() || self.wanted_slot.is_some();
        let is_needed = will_wait && self.motion == Motion::RealTime && !self.speaker.is_resting();
        if is_needed { (self.slowest_write * 2).clamp(SHORTEST_LEAD, LONGEST_LEAD) } else { Duration::ZERO }
    }

    /// How late the next slice may be.
    pub(super) fn harmless_lateness(&self, session: &Session) -> Duration {
        if self.motion != Motion::RealTime || !self.speaker.is_resting() || self.controls.speed.unlimited_cpu {
            return Duration::ZERO;
        }
        let is_lit = self.gauges.hard_disc_light || self.gauges.floppy_lights.contains(&true);
        let doze = self.last_stir.elapsed().mul_f32(DOZE_PER_STILLNESS).min(LONGEST_DOZE);
        match next_slice(session.machine()) {
            _ if doze >= SHORTEST_DOZE && !is_lit && self.movie.is_none() && !self.serves_gdb => doze,
            Slice { ends_frame: false, length } => duration(length),
            Slice { ends_frame: true, .. } => Duration::ZERO,
        }
    }

    fn run_slice(&mut self, session: &mut Session) {
        let (started, slice) = (Instant::now(), next_slice(session.machine()).length);
        let jumps = session.timeline().jumps();
        // Not under the debugger: any input there would wipe out the future that it has stepped back from.
        if !session.debugger().is_busy() && std::mem::replace(&mut self.jumps_played, jumps) != jumps {
            self.peripherals.release_strays(session);
        }
        self.peripherals.move_mouse(std::mem::take(&mut lock(&self.shared.mouse)));
        self.peripherals.deliver(session, &self.controls.gamepad, duration(slice));
        session.follow_host_clock(SystemTime::now());

        let time = session.machine().now();
        if let Err(error) = session.run(time + slice) {
            self.fail(session, &error, "");
        }
        self.gauges.takes_text = session.is_taking_text(pointer_tip(session.machine()).is_some());
        let (ran, now) = (duration(session.machine().now() - time), Instant::now());
        self.adapt_cpu(session, (now - started).div_duration_f32(duration(slice)));
        self.take_sound(session);
        if self.motion == Motion::RealTime {
            let early = self.pacer.due().saturating_duration_since(now);
            self.pacer.spend(ran, now - self.oversleep);
            self.play(session, early);
        } else if now >= self.pacer.due() {
            // Sped-up sound is only a screech, so the speaker gets silence, and the drive, in real time.
            self.samples.clear();
            while now >= self.pacer.due() {
                self.pacer.spend(Duration::from_millis(5), now);
                self.samples.resize(self.samples.len() + AUDIO_RATE as usize / 200, [0; 2]);
            }
            self.play(session, Duration::ZERO);
        }
    }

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

    fn take_sound(&mut self, session: &mut Session) {
        self.samples.clear();
        session.timeline_mut().take_audio(&mut self.samples);
        let levels = self.samples.iter().map(|[left, right]| i32::from(*left) + i32::from(*right));
        if levels.clone().max().zip(levels.min()).is_some_and(|(high, low)| high - low > AUDIBLE) {
            self.last_sound = Some(session.machine().now());
        }
        if let Some(movie) = &mut self.movie {
            movie.add_sound(&self.samples);
        }
    }

    fn play(&mut self, session: &Session, early: Duration) {
        let activity = session.machine().board().activity();
        let steps = activity.steps.iter().copied().map(u64::from).sum::<u64>();
        let new_steps = steps.saturating_sub(std::mem::replace(&mut self.head_steps, steps));
        if self.controls.sound.drive_noise {
            self.drive_noise.mix(&mut self.samples, activity.motors.contains(&true), new_steps);
        }
        self.speaker.play(&self.samples, &self.controls.sound, early);
    }
}
