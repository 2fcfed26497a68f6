//! Running forwards, and what comes out of the machine meanwhile.

use std::time::Duration;

use cpu_time::ThreadTime;
use syracuse_machine::{Engine, Limit, NotedCall, Notice, Stop, Stops, Time};

use super::Timeline;
use crate::host::Rewindable;
use crate::journal::JournalledHost;

/// The machine is never run for longer than this without a look at the history and the sound.
const LONGEST_PIECE: Time = Time::from_millis(100);

/// About what one instruction takes to replay. Timing a single step would cost far more than the step.
const ONE_STEP: Duration = Duration::from_nanos(10);

/// How the machine is being observed, which outlasts any one machine.
#[derive(Clone, Copy)]
pub(super) struct Switches {
    engine: Option<Engine>,
    drawing: bool,
    listening: bool,
    capturing: bool,
    is_noted: Option<fn(u32) -> bool>,
}

impl Default for Switches {
    fn default() -> Self {
        Self { engine: None, drawing: true, listening: false, capturing: false, is_noted: None }
    }
}

impl Switches {
    fn wants_sound(self) -> bool {
        self.listening || self.capturing
    }
}

impl Timeline {
    /// Says what [`run_piece`](Self::run_piece) is to stop at. Going back in time clears it.
    pub fn set_stops(&mut self, stops: Stops) {
        if self.stops.as_ref() != Some(&stops) {
            self.machine.set_stops(stops.clone());
            self.stops = Some(stops);
        }
    }

    /// Runs until a time or a halt, and stops for nothing else.
    pub fn run_until(&mut self, host: &mut dyn Rewindable, until: Time) {
        self.set_stops(Stops::default());
        while !self.machine.has_reached(&Limit::time(until)) {
            let stop = self.run_piece(host, Limit::time(until));
            // A replay that has strayed is no reason to stop here.
            let _ = self.check_end_of_replay();
            if matches!(stop, Stop::Halted) {
                break;
            }
        }
    }

    /// Runs to the limit or to the journal's next change, whichever is sooner, and makes that change.
    pub(super) fn run_journalled(&mut self, host: &mut dyn Rewindable, limit: Limit) -> Stop {
        let limit = limit.or(self.journal.next_limit());
        let stop = self.machine.run(&mut JournalledHost { journal: &mut self.journal, host }, limit);
        self.history.forget_before_call(host.earliest_call());
        self.journal.catch_up(&mut self.machine);
        stop
    }

    /// Runs some way towards the limit, delivering scheduled input and keeping the history as it goes.
    pub fn run_piece(&mut self, host: &mut dyn Rewindable, limit: Limit) -> Stop {
        let now = self.machine.now();
        // Input waits for the end of a trap, as it would if nobody had asked for a pause in it.
        let is_paused = self.machine.pause().is_some();
        while let Some((_, input)) = self.scheduled.pop_front_if(|(time, _)| *time <= now && !is_paused) {
            self.give_scheduled(input);
        }
        if self.history.is_due(now) {
            self.keep_checkpoint();
        }
        let is_repeat = self.position() < self.frontier;
        let ends = [
            Limit::time(now + LONGEST_PIECE),
            self.scheduled.front().map_or(Limit::NONE, |(time, _)| Limit::time(*time)),
            if is_repeat { self.frontier.limit() } else { Limit::NONE },
            self.replay.as_ref().map_or(Limit::NONE, |ending| ending.position.limit()),
        ];
        // Reading the thread's clock is a system call.
        let is_timed = self.history.is_on() && limit.instructions > self.machine.instructions() + 1;
        let started = is_timed.then(ThreadTime::now);
        let stop = self.run_journalled(host, ends.into_iter().fold(limit, Limit::or));
        self.history.add_work(started.map_or(ONE_STEP, |started| started.elapsed()));
        self.frontier = self.frontier.max(self.position());
        if self.history.moments().is_empty() {
            self.trim_journal();
        }
        // What was printed or sent the first time round is not sent again.
        let is_news = |notice: &Notice| {
            !is_repeat || matches!(notice, Notice::Unsupported(_) | Notice::Crash(_) | Notice::Exit(_))
        };
        for notice in self.machine.take_notices().into_iter().filter(is_news) {
            if let Notice::Exit(code) = notice {
                self.exit = Some((self.position(), code));
            }
            self.notices.push(notice);
        }
        self.collect_audio();
        stop
    }

    pub(super) fn keep_checkpoint(&mut self) {
        self.history.keep(&self.machine, self.journal.cursor);
        let journal_bytes = if self.recorder.is_some() || self.replay.is_some() { 0 } else { self.journal.bytes() };
        self.history.trim(self.machine.now(), journal_bytes);
        self.trim_journal();
    }

    fn trim_journal(&mut self) {
        if self.recorder.is_none() {
            self.journal
                .forget_before(self.history.moments().first().map_or(self.journal.cursor, |oldest| oldest.cursor));
        }
    }

    fn collect_audio(&mut self) {
        if !self.switches.wants_sound() {
            return;
        }
        let start = self.audio.len();
        self.machine.take_audio(&mut self.audio);
        if self.switches.capturing {
            self.captured_audio.extend_from_slice(&self.audio[start..]);
        }
        if !self.switches.listening {
            self.audio.clear();
        }
    }

    pub(super) fn apply_switches(&mut self) {
        let Switches { engine, drawing, is_noted, .. } = self.switches;
        if let Some(is_noted) = is_noted {
            self.machine.note_calls(is_noted);
        }
        if let Some(engine) = engine {
            self.machine.set_engine(engine);
        }
        self.machine.set_drawing(drawing);
        self.machine.set_listening(self.switches.wants_sound());
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.switches.engine = Some(engine);
        self.machine.set_engine(engine);
    }

    /// Whether frames are drawn, as they are at first, or only timed.
    pub fn set_drawing(&mut self, drawing: bool) {
        self.switches.drawing = drawing;
        self.machine.set_drawing(drawing);
    }

    /// Whether sound is kept for [`take_audio`](Self::take_audio).
    pub fn set_listening(&mut self, listening: bool) {
        self.switches.listening = listening;
        self.machine.set_listening(self.switches.wants_sound());
    }

    /// As [`Machine::note_calls`](syracuse_machine::Machine::note_calls), for this machine and any that takes its place.
    pub fn note_calls(&mut self, is_wanted: fn(u32) -> bool) {
        self.switches.is_noted = Some(is_wanted);
        self.machine.note_calls(is_wanted);
    }

    pub fn take_calls(&mut self) -> Vec<NotedCall> {
        self.machine.take_calls()
    }

    /// Appends the sound made since the last call.
    pub fn take_audio(&mut self, samples: &mut Vec<[i16; 2]>) {
        samples.append(&mut self.audio);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Whether a second copy of the sound is kept, for [`take_captured_audio`](Self::take_captured_audio).
    pub fn set_capturing(&mut self, capturing: bool) {
        self.switches.capturing = capturing;
        self.machine.set_listening(self.switches.wants_sound());
    }

    pub fn take_captured_audio(&mut self) -> Vec<[i16; 2]> {
        std::mem::take(&mut self.captured_audio)
    }
}
