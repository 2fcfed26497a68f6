//! The emulation thread's loop.

mod publishing;
mod running;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use syracuse_debug::GdbStatus;
use syracuse_machine::{Key, Time};
use syracuse_session::{Error, Message, Options, Script, ScriptLine, ScriptStep, Session, Title};

use super::pacing::{Pacer, Speedometer};
use super::peripherals::Peripherals;
use super::{Command, Controls, Details, Gauges, Motion, NOT_SAVED, Report, Shared, lock};
use crate::window::host::audio::Speaker;
use crate::window::host::audio::drive_noise::DriveNoise;
use crate::window::host::capture::Movie;
use crate::window::host::threads;
use crate::window::input::keys::Switch;
use crate::window::remark::{Offer, Remark};

/// How often a paused machine's discs, signals and GDB connection are seen to.
const IDLE_TICK: Duration = Duration::from_millis(100);
const GDB_TICK: Duration = Duration::from_millis(2);
/// A pause longer than this lets go of the sound device.
const SPEAKER_PATIENCE: Duration = Duration::from_secs(1);
/// How often the picture is shown at more than real speed, and while rewinding.
const GLIMPSE: Duration = Duration::from_millis(25);
/// A host that cannot get ahead of the clock in this time saves a state without doing so.
const SAVING_PATIENCE: Duration = Duration::from_millis(100);
const REWIND_STEP: Time = Time::from_millis(60);
/// Loading is not fast-forwarded for this long after a sound, so that music over a loader keeps its tempo.
const SOUND_HOLD: Time = Time::from_millis(250);
/// The rewind history takes this much, and room for a few copies of the machine's memory. Checkpoints are spaced by
/// the host's work, so with a budget that was seldom reached, the program's size would follow the host's load.
const HISTORY_BYTES: usize = 24 << 20;
const HISTORY_COPIES_OF_RAM: usize = 4;

pub(super) struct Worker {
    shared: Arc<Shared>,
    reports: Sender<Report>,
    ctx: egui::Context,
    controls: Controls,
    /// What is left of the command line's script, while there is one.
    script: Option<Script>,
    serves_gdb: bool,
    peripherals: Peripherals,
    pacer: Pacer,
    /// How long after it is due the next slice will be run.
    oversleep: Duration,
    /// How long before.
    lead: Duration,
    slowest_write: Duration,
    /// When the user last did something, or the picture changed.
    last_stir: Instant,
    /// The slot in which a state is to be saved once the sound has a lead, and when that was asked for.
    wanted_slot: Option<(u8, Instant)>,
    /// A state on its way to a slot, whose number this is.
    saving: Option<(u8, JoinHandle<Result<(), Error>>)>,
    speedometer: Speedometer,
    motion: Motion,
    motion_since: Instant,
    gauges: Gauges,
    speaker: Speaker,
    drive_noise: DriveNoise,
    samples: Vec<[i16; 2]>,
    last_sound: Option<Time>,
    movie: Option<Movie>,
    /// The counts of jumps and frames at the last look.
    seen: (u64, u64),
    jumps_played: u64,
    last_shown: Instant,
    head_steps: u64,
    hard_disc_use: (u32, Option<Instant>),
    /// The processor's speed when it is not unlimited, whatever speed a state or a rewind brings with it.
    own_cpu_multiple: u32,
}

impl Worker {
    pub(super) fn new(
        shared: Arc<Shared>,
        reports: Sender<Report>,
        ctx: egui::Context,
        speaker: Speaker,
        script: Vec<ScriptLine>,
    ) -> Self {
        let now = Instant::now();
        Self {
            shared,
            reports,
            ctx,
            // Until the window has sent its own.
            controls: Controls { suspended: true, ..Controls::default() },
            script: Some(Script::new(script)),
            serves_gdb: false,
            peripherals: Peripherals::default(),
            pacer: Pacer::new(now),
            oversleep: Duration::ZERO,
            lead: Duration::ZERO,
            slowest_write: Duration::ZERO,
            last_stir: now,
            wanted_slot: None,
            saving: None,
            speedometer: Speedometer::new(now),
            motion: Motion::Paused,
            motion_since: now,
            gauges: Gauges::default(),
            speaker,
            drive_noise: DriveNoise::default(),
            samples: Vec::new(),
            last_sound: None,
            movie: None,
            seen: (u64::MAX, 0),
            jumps_played: 0,
            last_shown: now,
            head_steps: 0,
            hard_disc_use: (0, None),
            own_cpu_multiple: 1,
        }
    }

    pub(super) fn run(mut self, inbox: &Receiver<Command>) {
        let shared = self.shared.clone();
        self.adopt(&mut lock(&shared.session));
        self.offer_way_back(&lock(&shared.session), None);
        loop {
            let wait = match self.motion {
                Motion::Paused if self.serves_gdb => GDB_TICK,
                Motion::Paused => IDLE_TICK,
                Motion::RealTime | Motion::Rewinding => self.waking_time().saturating_duration_since(Instant::now()),
                Motion::Loading | Motion::Turbo => Duration::ZERO,
            };
            let first = inbox.recv_timeout(wait).ok();
            while shared.window_is_waiting.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_micros(200));
            }
            let session = &mut *lock(&shared.session);
            let commands = first.into_iter().chain(inbox.try_iter());
            match catch_unwind(AssertUnwindSafe(|| self.turn(session, commands))) {
                Ok(true) => {}
                Ok(false) => {
                    self.finish_saving(session);
                    return self.stop_movie();
                }
                Err(_) => self.survive_panic(session),
            }
        }
    }

    fn waking_time(&self) -> Instant {
        self.pacer.due() + self.oversleep - self.lead
    }

    fn survive_panic(&mut self, session: &mut Session) {
        session.debugger_mut().pause();
        let saved = match session.flush() {
            Ok(()) => "Your discs and settings have been saved.".to_owned(),
            Err(error) => error.to_string(),
        };
        self.report(Report::Failed(
            "Syracuse met a fault of its own",
            format!("The machine has paused. {saved} Restart it to carry on."),
        ));
    }

    fn report(&self, report: Report) {
        let _ = self.reports.send(report);
        self.ctx.request_repaint();
    }

    fn note(&self, text: String) {
        self.report(Report::Remark(Remark::done(text)));
    }

    /// Returns false when it is time to stop.
    fn turn(&mut self, session: &mut Session, commands: impl Iterator<Item = Command>) -> bool {
        let mut commands = commands.peekable();
        if commands.peek().is_some() {
            if self.is_dozing() {
                self.rouse(session);
            }
            self.last_stir = Instant::now();
        }
        if self.saving.as_ref().is_some_and(|(_, saving)| saving.is_finished()) {
            self.finish_saving(session);
        }
        for command in commands {
            if !self.obey(command, session) {
                return false;
            }
        }
        self.serves_gdb = session.gdb_status() == Some(GdbStatus::Attached);
        if syracuse_session::quit_requested() || session.gdb_status() == Some(GdbStatus::Killed) {
            // Not left to the window, which may be stuck. Closing reports any failure.
            let _ = session.flush();
            self.report(Report::Quit(0));
            return false;
        }
        self.follow_script(session);
        let now = Instant::now();
        self.choose_motion(session, now);
        match self.motion {
            Motion::Paused => {
                session.tick();
                *lock(&self.shared.mouse) = egui::Vec2::ZERO;
                self.peripherals.forget_taps();
                if now - self.motion_since > SPEAKER_PATIENCE {
                    self.speaker.set_awake(false);
                }
            }
            Motion::RealTime | Motion::Rewinding if now < self.waking_time() => return true,
            Motion::Rewinding => {
                session.rewind(REWIND_STEP);
                self.pacer.spend(GLIMPSE, Instant::now());
            }
            Motion::RealTime | Motion::Loading | Motion::Turbo => self.catch_up(session, now),
        }
        self.publish(session);
        (self.oversleep, self.lead) = (self.harmless_lateness(session), self.needed_lead(session));
        let has_lead = self.lead.is_zero() || now < self.waking_time();
        if self.wanted_slot.is_some_and(|(_, asked)| has_lead || now - asked > SAVING_PATIENCE) {
            self.start_saving(session);
        }
        true
    }

    fn obey(&mut self, command: Command, session: &mut Session) -> bool {
        match command {
            Command::Switch(_) | Command::Wheel(_) | Command::Pad(..) => self.oversleep = Duration::ZERO,
            // These may want the state that is being saved.
            Command::Open(_) | Command::Job(..) | Command::SaveSlot(_) => self.finish_saving(session),
            _ => {}
        }
        match command {
            Command::Open(options) => self.open(*options, session),
            Command::Job(failure, job) => {
                match job(session) {
                    Ok(remark) => remark.into_iter().for_each(|remark| self.report(Report::Remark(remark))),
                    Err(error) => self.report(Report::Failed(failure, error.to_string())),
                }
                self.report(Report::Details(Box::new(Details::of(session))));
            }
            Command::SaveSlot(number) => self.wanted_slot = Some((number, Instant::now())),
            Command::Controls(controls) => self.controls = controls,
            Command::Switch(Switch::Lock(key, on)) if on == session.timeline().is_locked(key) => {}
            // They would land in the middle of it.
            Command::Switch(Switch::Key(key, true)) if key != Key::ESCAPE && session.timeline().is_pasting() => {}
            Command::Switch(Switch::Lock(..)) | Command::Wheel(_) if session.timeline().is_pasting() => {}
            Command::Switch(switch) => {
                if switch == Switch::Key(Key::ESCAPE, true) {
                    session.timeline_mut().stop_typing();
                }
                self.peripherals.switch(switch);
            }
            Command::ReleaseAll => self.peripherals.release_all(),
            Command::Follow(target) => self.peripherals.follow(target),
            Command::Wheel(notches) => self.peripherals.turn_wheel(notches),
            Command::Pad(id, event) => self.peripherals.pads.handle(id, event),
            Command::StartMovie { folder, border } => self.start_movie(session, &folder, border),
            Command::StopMovie => self.stop_movie(),
            Command::Wake => {}
            Command::Quit => return false,
        }
        true
    }

    fn start_saving(&mut self, session: &mut Session) {
        let Some((number, _)) = self.wanted_slot.take() else { return };
        match session.slot_saver(number) {
            Ok(save) => self.saving = Some((number, threads::spawn("saving", save))),
            Err(error) => self.report(Report::Failed(NOT_SAVED, error.to_string())),
        }
    }

    fn finish_saving(&mut self, session: &mut Session) {
        self.start_saving(session);
        let Some((number, saving)) = self.saving.take() else { return };
        match saving.join() {
            Ok(Ok(())) => self.note(format!("State saved in slot {number}")),
            Ok(Err(error)) => self.report(Report::Failed(NOT_SAVED, error.to_string())),
            Err(_) => self.report(Report::Failed(NOT_SAVED, format!("Slot {number} is as it was. Try again."))),
        }
        self.report(Report::Details(Box::new(Details::of(session))));
    }

    fn open(&mut self, options: Options, session: &mut Session) {
        self.speaker.interrupt();
        // A title is in the library for all to see, but nobody expects the plain desktop to be.
        let left = (session.title().path.is_none() && session.will_be_kept()).then(|| session.title().clone());
        match session.reopen(options.clone()) {
            Ok(()) => {
                self.stop_movie();
                self.adopt(session);
                session.debugger_mut().resume();
                self.report(Report::Details(Box::new(Details::of(session))));
                self.report(Report::Opened);
                self.offer_way_back(session, left);
            }
            Err(error) => self.report(Report::NotOpened(Box::new(options), error)),
        }
    }

    /// Offers the bare machine that has just been `left`, or a state that was to be resumed and has not been.
    fn offer_way_back(&self, session: &Session, left: Option<Title>) {
        let remark = match (left, session.unresumed_slot()) {
            (_, Some(slot)) if session.options().resume => {
                let text = "The machine that you left is kept, with its discs as they were then";
                Remark::news(text).offering(Offer::ResumeAnyway(slot))
            }
            (Some(left), _) if left.hash != session.title().hash => {
                let text = format!("The {} is kept in the library, as you left it", left.name.to_lowercase());
                Remark::news(text).offering(Offer::Resume(left))
            }
            (Some(_), Some(slot)) => {
                Remark::news("The machine that you left is kept in the States menu").offering(Offer::GoBack(slot))
            }
            _ => return,
        };
        self.report(Report::Remark(remark));
    }

    fn adopt(&mut self, session: &mut Session) {
        let timeline = session.timeline_mut();
        timeline.set_listening(true);
        timeline.set_drawing(true);
        timeline.set_history_budget(HISTORY_BYTES + HISTORY_COPIES_OF_RAM * timeline.machine().ram().len());
        (self.seen, self.jumps_played) = ((u64::MAX, 0), u64::MAX);
        self.last_sound = None;
        self.own_cpu_multiple = session.options().chosen_machine(session.title()).turbo_cpu.unwrap_or(1);
    }

    /// Starts each of the script's commands when the one before has finished, and then lets the machine run.
    fn follow_script(&mut self, session: &mut Session) {
        while let Some(script) = &mut self.script {
            match script.advance(session) {
                Ok(ScriptStep::Waiting) => return,
                Ok(ScriptStep::Started) => self.pass_on_output(session),
                Ok(ScriptStep::Finished) => {
                    self.script = None;
                    // GDB, if it is wanted, finds the machine where the script left it.
                    if session.gdb_status().is_none() {
                        session.debugger_mut().resume();
                    }
                }
                Ok(ScriptStep::Quit) => {
                    self.script = None;
                    self.pass_on_output(session);
                    self.report(Report::Quit(0));
                }
                Err(failure) => self.fail(session, &failure.error, &format!("{}: ", failure.origin)),
            }
        }
    }

    fn fail(&mut self, session: &mut Session, error: &Error, origin: &str) {
        let text = format!("{origin}{error}");
        if self.script.take().is_some() {
            crate::terminal::say(text);
            self.report(Report::Quit(error.exit_status()));
        } else {
            session.debugger_mut().print(text.clone());
            self.report(Report::Message(Message::Warning(text)));
        }
    }

    fn pass_on_output(&mut self, session: &mut Session) {
        let lines = session.debugger_mut().take_output();
        if self.script.is_some() {
            use std::io::Write;
            lines.iter().for_each(|line| _ = writeln!(std::io::stdout(), "{line}"));
        }
        if !lines.is_empty() {
            self.report(Report::Output(lines));
        }
    }

    fn choose_motion(&mut self, session: &Session, now: Instant) {
        let time = session.machine().now();
        let is_sounding = self.last_sound.is_some_and(|last| last <= time && time < last + SOUND_HOLD);
        let is_waited_for = session.is_loading() || session.timeline().is_pasting();
        let motion = match &self.controls {
            Controls { suspended: true, .. } => Motion::Paused,
            Controls { covered: true, .. } if self.script.is_none() => Motion::Paused,
            Controls { rewinding: true, .. } => Motion::Rewinding,
            _ if !session.debugger().is_running() => Motion::Paused,
            Controls { turbo: true, .. } => Motion::Turbo,
            Controls { speed, .. } if speed.fast_loading && !is_sounding && is_waited_for => Motion::Loading,
            _ => Motion::RealTime,
        };
        if std::mem::replace(&mut self.motion, motion) != motion {
            (self.pacer, self.speedometer, self.motion_since) = (Pacer::new(now), Speedometer::new(now), now);
            (self.gauges.speed, self.oversleep) = (None, Duration::ZERO);
            self.speaker.interrupt();
        }
    }

    fn start_movie(&mut self, session: &Session, folder: &Path, border: bool) {
        self.stop_movie();
        match Movie::start(session.machine().frame(), border, folder, &session.title().name) {
            Ok(movie) => self.movie = Some(movie),
            Err(error) => {
                self.report(Report::Failed("The video could not be started", format!("{}: {error}.", folder.display())))
            }
        }
    }

    fn stop_movie(&mut self) {
        match self.movie.take().map(Movie::finish) {
            Some((path, Ok(()))) => self.note(format!("Video saved as {}", path.display())),
            Some((path, Err(error))) => self.report(Report::Failed(
                "The video was cut short",
                format!("{}: {error}. Make room on that disc and record again.", path.display()),
            )),
            None => {}
        }
    }
}
