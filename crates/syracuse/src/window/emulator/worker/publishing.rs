//! Passing pictures, gauges and messages on to the window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use syracuse_machine::{Frame, Machine};
use syracuse_session::{Message, Session};

use super::{GLIMPSE, Worker};
use crate::window::emulator::peripherals::pointer_tip;
use crate::window::emulator::{Details, Gauges, Motion, Report, lock};

const LIGHT_HOLD: Duration = Duration::from_millis(80);

impl Worker {
    /// Tells the window what has changed.
    pub(super) fn publish(&mut self, session: &mut Session) {
        if let Some(hit) = session.debugger_mut().take_hit() {
            log::info!("{hit}");
            self.report(Report::Hit);
        }
        self.pass_on_output(session);
        let messages = session.take_messages();
        // A warning may tell of a disc that has moved to another file.
        if messages.iter().any(|message| matches!(message, Message::Warning(_))) {
            self.report(Report::Details(Box::new(Details::of(session))));
        }
        messages.into_iter().for_each(|message| self.report(Report::Message(message)));
        match self.speaker.poll() {
            Some(news) if self.speaker.is_missing() => self.report(Report::Message(Message::Warning(news))),
            news => news.into_iter().for_each(|news| self.report(Report::Message(Message::Info(news)))),
        }
        let now = Instant::now();
        let is_racing = matches!(self.motion, Motion::Loading | Motion::Turbo);
        let may_show = !is_racing || now - self.last_shown >= GLIMPSE;
        let position = (session.timeline().jumps(), session.machine().frames());
        let mut frame = None;
        if self.seen != position && (may_show || self.movie.is_some()) {
            if self.seen.0 != position.0 && self.motion != Motion::Rewinding {
                self.report(Report::Details(Box::new(Details::of(session))));
            }
            self.seen = position;
            let newest = self.newest_frame(session.machine());
            self.peripherals.observe(&newest);
            if self.motion != Motion::Rewinding
                && self.movie.as_mut().is_some_and(|movie| !movie.add_frame(newest.clone()))
            {
                self.stop_movie();
            }
            frame = Some(newest);
        }
        if !may_show {
            return;
        }
        self.read_gauges(session, now);
        let mut status = lock(&self.shared.status);
        let mut changed = status.gauges != self.gauges;
        if changed {
            status.gauges = self.gauges.clone();
        }
        if let Some(frame) = frame {
            self.last_shown = now;
            if !status.frame.as_ref().is_some_and(|(last, _)| Arc::ptr_eq(last, &frame)) {
                status.previous_frame = status.frame.replace((frame, now)).map(|(previous, _)| previous);
                (changed, self.last_stir) = (true, now);
            }
        }
        drop(status);
        if changed {
            // With no delay at all, egui would paint twice.
            self.ctx.request_repaint_after(Duration::from_nanos(1));
        }
    }

    /// A still picture, such as the idle desktop's, is neither copied nor painted again.
    fn newest_frame(&self, machine: &Machine) -> Arc<Frame> {
        let (frame, cursor) = (machine.frame(), pointer_tip(machine));
        let last = lock(&self.shared.status).frame.clone().map(|(last, _)| last);
        let is_same =
            |last: &Arc<Frame>| last.cursor == cursor && last.display == frame.display && last.pixels == frame.pixels;
        last.filter(is_same).unwrap_or_else(|| Arc::new(Frame { cursor, ..frame.clone() }))
    }

    fn read_gauges(&mut self, session: &Session, now: Instant) {
        let activity = session.machine().board().activity();
        if activity.hard_disc_busy || activity.hard_disc_sectors != self.hard_disc_use.0 {
            self.hard_disc_use = (activity.hard_disc_sectors, Some(now));
        }
        let debugger = session.debugger();
        let timeline = session.timeline();
        let has_just_stopped = self.motion != Motion::Rewinding && !debugger.is_running();
        self.gauges = Gauges {
            motion: if has_just_stopped { Motion::Paused } else { self.motion },
            cpu_multiple: session.machine().config().turbo_cpu,
            floppy_lights: activity.lights,
            hard_disc_light: self.hard_disc_use.1.is_some_and(|used| now - used < LIGHT_HOLD),
            filming: self.movie.is_some(),
            recording_input: timeline.is_recording(),
            replaying: timeline.is_replaying(),
            pasting: timeline.is_pasting(),
            has_halted: session.has_halted(),
            no_sound: self.speaker.is_missing(),
            underruns: self.speaker.underruns(),
            gamepads: self.peripherals.pads.names(),
            ..self.gauges
        };
    }
}
