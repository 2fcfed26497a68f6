//! The owner of the machine, through which everything reaches it.

use std::collections::VecDeque;
use std::time::Duration;

use cpu_time::ThreadTime;
use syracuse_machine::{Engine, Input, Key, Limit, Machine, NotedCall, Notice, Stop, Stops, Time};
use syracuse_media::floppy::Floppy;

use crate::breakpoints::Breakpoints;
use crate::capture::SoundFile;
use crate::error::{Result, refuse};
use crate::gdb::Travel;
use crate::history::History;
use crate::journal::{Change, Journal, JournalledHost, Position};
use crate::profile::Profile;
use crate::recording::{Ending, Recorder};
use crate::records::Knowledge;
use crate::rewindable::Rewindable;
use crate::symbols::Symbols;
use crate::task::Task;
use crate::trace::Trace;

/// The machine is never run for longer than this without a look at the history and the sound.
const LONGEST_PIECE: Time = Time::from_millis(100);
/// About what one instruction takes to replay. Timing a single step would cost far more than the step.
const ONE_STEP: Duration = Duration::from_nanos(10);

pub struct Debugger {
    pub(crate) machine: Machine,
    pub(crate) journal: Journal,
    pub(crate) history: History,
    /// The furthest that this line of history has run.
    pub(crate) frontier: Position,
    /// The floppies in the drives when the machine last left a line of history, until the owner has taken note.
    pub(crate) turn: Option<Vec<Floppy>>,
    pub(crate) reset_cycles_power: bool,
    /// Inputs that are still to come, soonest first.
    pub(crate) scheduled: VecDeque<(Time, Input)>,
    pub(crate) pasting_until: Time,
    pub(crate) task: Option<Task>,
    pub(crate) breakpoints: Breakpoints,
    /// What the machine was last told to stop at.
    armed: Option<Stops>,
    pub(crate) knowledge: Knowledge,
    pub(crate) recorder: Option<Recorder>,
    /// Where the recording that is playing should end.
    pub(crate) replay: Option<Ending>,
    pub(crate) sound_file: Option<SoundFile>,
    pub(crate) trace: Option<Trace>,
    pub(crate) profile: Profile,
    pub(crate) hit: Option<String>,
    pub(crate) jumps: u64,
    has_had_input: bool,
    pub(crate) travel: Travel,
    switches: Switches,
    audio: Vec<[i16; 2]>,
    pub(crate) notices: Vec<Notice>,
    output: Vec<String>,
}

/// How the machine is being observed, which outlasts any one machine.
#[derive(Clone, Copy)]
struct Switches {
    engine: Option<Engine>,
    drawing: bool,
    listening: bool,
    is_noted: Option<fn(u32) -> bool>,
}

impl Debugger {
    /// Takes charge of a machine, paused.
    pub fn new(machine: Machine) -> Self {
        let mut debugger = Self {
            frontier: Position::of(&machine),
            machine,
            journal: Journal::default(),
            history: History::new(),
            turn: None,
            reset_cycles_power: false,
            scheduled: VecDeque::new(),
            pasting_until: Time::ZERO,
            task: None,
            breakpoints: Breakpoints::default(),
            armed: None,
            knowledge: Knowledge::default(),
            recorder: None,
            replay: None,
            sound_file: None,
            trace: None,
            profile: Profile::default(),
            hit: None,
            jumps: 0,
            has_had_input: false,
            travel: Travel::default(),
            switches: Switches { engine: None, drawing: true, listening: false, is_noted: None },
            audio: Vec::new(),
            notices: Vec::new(),
            output: Vec::new(),
        };
        debugger.apply_switches();
        debugger
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Starts afresh with another machine, keeping breakpoints and symbols. An input recording ends here.
    pub fn replace_machine(&mut self, machine: Machine) {
        if let Err(error) = self.stop_recording() {
            self.print(error.to_string());
        }
        self.frontier = Position::of(&machine);
        self.machine = machine;
        self.journal = Journal::default();
        self.history.clear();
        self.turn = None;
        self.scheduled.clear();
        self.pasting_until = Time::ZERO;
        self.replay = None;
        self.armed = None;
        self.apply_switches();
        self.jumped();
    }

    /// A number that changes whenever the machine is swapped for an earlier or another one, floppies and all.
    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    /// Whether the machine has been given a key, a click or a disc, or has been swapped for another.
    pub fn has_been_used(&self) -> bool {
        self.has_had_input || self.jumps > 0
    }

    pub(crate) fn jumped(&mut self) {
        self.jumps += 1;
        self.profile.forget_stack();
        self.breakpoints.look_again(&self.machine);
        if self.is_busy() {
            self.pause();
        }
    }

    pub(crate) fn position(&self) -> Position {
        Position::of(&self.machine)
    }

    /// Takes effect now, unless a recording is playing. In the past, it starts a new line of history.
    pub fn input(&mut self, input: Input) {
        if self.replay.is_none() {
            self.change(Change::Input(input));
        }
    }

    /// Takes effect when the machine reaches `at`.
    pub fn schedule(&mut self, at: Time, input: Input) {
        self.scheduled.insert(self.scheduled.partition_point(|(time, _)| *time <= at), (at, input));
    }

    /// The keys and mouse buttons that the machine believes are down.
    pub fn held_keys(&self) -> Vec<Key> {
        (0..128).filter(|code| self.journal.cursor.held_keys >> code & 1 != 0).map(Key).collect()
    }

    pub(crate) fn change(&mut self, change: Change) {
        self.forget_future();
        let change = match change {
            Change::Input(Input::Reset) if self.reset_cycles_power => Change::Input(Input::PowerCycle),
            other => other,
        };
        self.has_had_input |= match &change {
            // These come with the host's own shortcuts too.
            Change::Input(Input::Key { key, .. }) => !key.is_modifier(),
            change => matches!(change, Change::Input(Input::InsertFloppy { .. })),
        };
        let alters_memory = matches!(change, Change::Poke { .. });
        self.journal.make(change, &mut self.machine);
        if alters_memory {
            self.breakpoints.look_again(&self.machine);
        }
    }

    pub(crate) fn forget_future(&mut self) {
        if self.is_repeating() {
            self.note_turn();
        }
        self.frontier = self.position();
        self.replay = None;
        self.journal.forget_future();
        if let Some(recorder) = &mut self.recorder {
            recorder.forget_after(self.journal.count(), self.frontier);
        }
        self.history.forget_after(self.frontier);
    }

    /// Writes all of the bytes or none.
    pub fn poke(&mut self, address: u32, bytes: Vec<u8>) -> Result<()> {
        const RAM_END: u64 = 0x0300_0000;
        self.read_bytes(address, bytes.len())?;
        if u64::from(address) + bytes.len() as u64 > RAM_END {
            refuse!(
                "&{:08X} is not RAM: only addresses below &{RAM_END:X} can be written",
                address.max(RAM_END as u32)
            );
        }
        if self.machine.memc().rom_overlay() && address < 0x0200_0000 {
            refuse!("&{address:08X} shows the ROM until the machine has started: run it first");
        }
        self.change(Change::Poke { address, bytes });
        Ok(())
    }

    pub(crate) fn arm(&mut self, stops: Stops) {
        if self.armed.as_ref() != Some(&stops) {
            self.machine.set_stops(stops.clone());
            self.armed = Some(stops);
        }
    }

    /// Runs to the limit or to the journal's next change, whichever is sooner, and makes that change.
    pub(crate) fn run_journalled(&mut self, host: &mut dyn Rewindable, limit: Limit) -> Stop {
        let limit = Limit { time: limit.time.min(self.journal.next_time()), ..limit };
        let stop = self.machine.run(&mut JournalledHost { journal: &mut self.journal, host }, limit);
        self.history.forget_before_call(host.earliest_call());
        self.journal.catch_up(&mut self.machine);
        stop
    }

    /// Runs some way towards the limit, and looks after everything that follows the machine.
    pub(crate) fn run_piece(&mut self, host: &mut dyn Rewindable, limit: Limit) -> Result<Stop> {
        let now = self.machine.now();
        while let Some((_, input)) = self.scheduled.pop_front_if(|(time, _)| *time <= now) {
            self.input(input);
        }
        if self.history.is_due(now) {
            self.keep_checkpoint();
        }
        let is_repeat = now < self.frontier.time;
        let time = [
            limit.time,
            now + LONGEST_PIECE,
            self.scheduled.front().map_or(Time::NEVER, |(time, _)| *time),
            if is_repeat { self.frontier.time } else { Time::NEVER },
            self.replay.as_ref().map_or(Time::NEVER, |ending| ending.position.time),
        ];
        // Reading the thread's clock is a system call.
        let is_timed = self.history.is_on() && limit.instructions > self.machine.instructions() + 1;
        let started = is_timed.then(ThreadTime::now);
        let stop = self.run_journalled(host, Limit { time: time.into_iter().fold(Time::NEVER, Time::min), ..limit });
        self.history.add_work(started.map_or(ONE_STEP, |started| started.elapsed()));
        self.frontier = self.frontier.max(self.position());
        if self.history.moments().is_empty() {
            self.trim_journal();
        }
        // What was printed or sent the first time round is not sent again.
        let is_news = |notice: &Notice| !(is_repeat && matches!(notice, Notice::Printer(_) | Notice::Serial(_)));
        self.notices.extend(self.machine.take_notices().into_iter().filter(is_news));
        self.collect_audio()?;
        Ok(stop)
    }

    pub(crate) fn keep_checkpoint(&mut self) {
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

    fn collect_audio(&mut self) -> Result<()> {
        if !self.switches.listening && self.sound_file.is_none() {
            return Ok(());
        }
        let start = self.audio.len();
        self.machine.take_audio(&mut self.audio);
        let written = self.sound_file.as_mut().map_or(Ok(()), |file| file.write(&self.audio[start..]));
        if !self.switches.listening {
            self.audio.clear();
        }
        written.inspect_err(|_| self.sound_file = None)
    }

    pub(crate) fn apply_switches(&mut self) {
        let Switches { engine, drawing, listening, is_noted } = self.switches;
        if let Some(is_noted) = is_noted {
            self.machine.note_calls(is_noted);
        }
        if let Some(engine) = engine {
            self.machine.set_engine(engine);
        }
        self.machine.set_drawing(drawing);
        self.machine.set_listening(listening || self.sound_file.is_some());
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
        self.machine.set_listening(listening || self.sound_file.is_some());
    }

    /// As [`Machine::note_calls`], for this machine and any that takes its place.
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

    /// Adds a line to the results of commands.
    pub fn print(&mut self, line: impl Into<String>) {
        self.output.push(line.into());
    }

    /// The lines that commands and log points have printed since the last call.
    pub fn take_output(&mut self) -> Vec<String> {
        std::mem::take(&mut self.output)
    }

    /// What stopped the machine, if a breakpoint has since the last call.
    pub fn take_hit(&mut self) -> Option<String> {
        self.hit.take()
    }

    pub fn symbols(&self) -> &Symbols {
        self.knowledge.symbols()
    }

    /// The line that `stats` prints.
    pub fn stats_json(&self, host_cpu_seconds: f64) -> String {
        format!(
            r#"{{"emulated_seconds":{:.9},"frames":{},"instructions":{},"host_cpu_seconds":{host_cpu_seconds:.6}}}"#,
            self.machine.now().as_secs_f64(),
            self.machine.frames(),
            self.machine.instructions(),
        )
    }

    /// Completes the sound file, the trace and the input recording, where they are being made.
    pub fn finish(&mut self) -> Result<()> {
        let (sound, trace, recording) = (self.stop_sound_file(), self.stop_trace(), self.stop_recording());
        sound.and(trace).and(recording)
    }

    pub(crate) fn stop_sound_file(&mut self) -> Result<()> {
        let file = self.sound_file.take();
        self.set_listening(self.switches.listening);
        file.map_or(Ok(()), SoundFile::finish)
    }

    pub(crate) fn stop_trace(&mut self) -> Result<()> {
        self.trace.take().map_or(Ok(()), Trace::finish)
    }
}

/// A last resort: [`Debugger::finish`] can report what went wrong.
impl Drop for Debugger {
    fn drop(&mut self) {
        _ = self.finish();
    }
}
