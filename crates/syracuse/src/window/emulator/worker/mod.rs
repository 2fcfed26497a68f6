//! The emulation thread's loop.

mod camera;
mod commands;
mod inputs;
mod publisher;
mod reporter;
mod running;
mod saver;
mod schedule;
mod script;
mod sound;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use syracuse_debug::GdbStatus;
use syracuse_debug::adapter::EditorStatus;
use syracuse_machine::Time;
use syracuse_session::{ScriptLine, Session};

use self::camera::Camera;
use self::inputs::InputMixer;
use self::publisher::{GLIMPSE, NewFrame, Publisher};
use self::reporter::Reporter;
use self::saver::SlotSaver;
use self::schedule::Schedule;
use self::script::ScriptRunner;
use self::sound::SoundOutput;
use super::messages::{Controls, EmulatorCommand, EmulatorReport};
use super::shared::Shared;
use super::status::Motion;
use crate::window::host::audio::HostSpeaker;

/// How often a paused machine's discs, signals and GDB connection are seen to.
const IDLE_TICK: Duration = Duration::from_millis(100);
/// The same, while GDB, an editor or a script is waiting.
const CLIENT_TICK: Duration = Duration::from_millis(2);
/// And while a new build is being watched for.
const WATCH_TICK: Duration = Duration::from_millis(20);
/// A pause longer than this lets go of the sound device.
const SPEAKER_PATIENCE: Duration = Duration::from_secs(1);
const REWIND_STEP: Time = Time::from_millis(60);

pub struct Worker {
    shared: Arc<Shared>,
    reporter: Reporter,
    controls: Controls,
    script: ScriptRunner,
    schedule: Schedule,
    inputs: InputMixer,
    sound: SoundOutput,
    publisher: Publisher,
    camera: Camera,
    saver: SlotSaver,
    /// GDB or an editor is attached.
    has_client: bool,
    is_watching: bool,
    /// The session's count, as far as it has been followed.
    reloads: u64,
    /// The processor's speed when it is not unlimited, whatever speed a state or a rewind brings with it.
    own_cpu_multiple: u32,
}

impl Worker {
    pub fn new(
        shared: Arc<Shared>,
        reports: Sender<EmulatorReport>,
        ctx: egui::Context,
        speaker: HostSpeaker,
        script: Vec<ScriptLine>,
    ) -> Self {
        let now = Instant::now();
        Self {
            shared: shared.clone(),
            reporter: Reporter::new(reports, ctx),
            // Until the window has sent its own.
            controls: Controls { suspended: true, ..Controls::default() },
            script: ScriptRunner::new(script),
            schedule: Schedule::new(now),
            inputs: InputMixer::default(),
            sound: SoundOutput::new(speaker),
            publisher: Publisher::new(shared, now),
            camera: Camera::default(),
            saver: SlotSaver::default(),
            has_client: false,
            is_watching: false,
            reloads: 0,
            own_cpu_multiple: 1,
        }
    }

    pub fn run(mut self, inbox: &Receiver<EmulatorCommand>) {
        let shared = self.shared.clone();
        self.adopt(&mut shared.session_after_window());
        self.offer_way_back(&shared.session_after_window(), None);
        loop {
            let first = inbox.recv_timeout(self.time_to_sleep()).ok();
            let session = &mut *shared.session_after_window();
            let commands = first.into_iter().chain(inbox.try_iter());
            match catch_unwind(AssertUnwindSafe(|| self.turn(session, commands))) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => {
                    self.saver.finish(session, &self.reporter);
                    return self.camera.stop(&self.reporter);
                }
                Err(_) => self.survive_panic(session),
            }
        }
    }

    fn time_to_sleep(&self) -> Duration {
        match self.schedule.motion() {
            Motion::Paused if self.has_client || self.script.has_more_to_start() => CLIENT_TICK,
            Motion::Paused if self.is_watching => WATCH_TICK,
            Motion::Paused => IDLE_TICK,
            Motion::RealTime | Motion::Rewinding => {
                self.schedule.waking_time().saturating_duration_since(Instant::now())
            }
            Motion::Loading | Motion::Turbo => Duration::ZERO,
        }
    }

    fn survive_panic(&mut self, session: &mut Session) {
        session.debugger_mut().pause();
        let saved = match session.flush() {
            Ok(()) => "Your discs and settings have been saved.".to_owned(),
            Err(error) => error.to_string(),
        };
        let text = format!("The machine has paused. {saved} Restart it to carry on.");
        self.reporter.fail("Syracuse met a fault of its own", text);
    }

    /// All that the thread does in one waking. It breaks when it is time to stop.
    fn turn(&mut self, session: &mut Session, commands: impl Iterator<Item = EmulatorCommand>) -> ControlFlow<()> {
        let mut commands = commands.peekable();
        if commands.peek().is_some() {
            if self.schedule.is_dozing() {
                self.end_doze(session);
            }
            self.schedule.stir(Instant::now());
        }
        if self.saver.has_written() {
            self.saver.finish(session, &self.reporter);
        }
        for command in commands {
            self.obey(command, session)?;
        }
        let (gdb, editor) = (session.gdb_status(), session.editor_status());
        self.has_client = gdb == Some(GdbStatus::Attached) || editor == Some(EditorStatus::Attached);
        self.is_watching = session.options().watch;
        self.follow_reload(session);
        if syracuse_session::quit_requested() || gdb == Some(GdbStatus::Killed) || editor == Some(EditorStatus::Ended) {
            // Save here, since the window's thread may be stuck. Closing reports any failure.
            let _ = session.flush();
            self.reporter.send(EmulatorReport::Quit(0));
            return ControlFlow::Break(());
        }
        self.script.follow(session, &self.reporter);
        self.advance(session);
        ControlFlow::Continue(())
    }

    /// Moves the machine on, if that is due, and plans the next waking.
    fn advance(&mut self, session: &mut Session) {
        let now = Instant::now();
        self.choose_motion(session, now);
        match self.schedule.motion() {
            Motion::Paused => self.idle(session, now),
            Motion::RealTime | Motion::Rewinding if now < self.schedule.waking_time() => return,
            Motion::Rewinding => {
                session.rewind(REWIND_STEP);
                self.schedule.spend(GLIMPSE, Instant::now());
            }
            Motion::RealTime | Motion::Loading | Motion::Turbo => self.catch_up(session, now),
        }
        self.report_news(session);
        self.publish(session);
        self.schedule.oversleep = self.harmless_lateness(session);
        self.schedule.want_lead(self.needs_lead(session));
        if self.schedule.has_lead(now) || self.saver.is_overdue(now) {
            self.saver.start(session, &self.reporter);
        }
    }

    fn idle(&mut self, session: &mut Session, now: Instant) {
        session.tick();
        // Movements and clicks made during a pause are dropped.
        self.shared.take_mouse_counts();
        self.inputs.forget_taps();
        if self.schedule.time_in_motion(now) > SPEAKER_PATIENCE {
            self.sound.speaker.set_awake(false);
        }
    }

    /// A reload may come from a hotkey, a command, a client or a watch.
    fn follow_reload(&mut self, session: &mut Session) {
        if std::mem::replace(&mut self.reloads, session.reloads()) == self.reloads {
            return;
        }
        self.sound.speaker.interrupt();
        self.adopt(session);
        // A machine that is paused at power-on shows nothing. Scripts and clients choose for themselves.
        if !self.has_client && !self.script.is_running() && !session.debugger().is_running() {
            session.debugger_mut().resume();
        }
        self.reporter.send_details(session);
        self.reporter.send(EmulatorReport::Reloaded);
    }

    fn report_news(&mut self, session: &mut Session) {
        self.follow_reload(session);
        if let Some(hit) = session.debugger_mut().take_hit() {
            log::info!("{hit}");
            self.reporter.send(EmulatorReport::Hit);
        }
        self.script.pass_on_output(session, &self.reporter);
        self.reporter.pass_on_messages(session);
        if let Some(message) = self.sound.device_news() {
            self.reporter.send(EmulatorReport::Message(message));
        }
    }

    /// Passes a new frame to all that want it, and the gauges to the window.
    fn publish(&mut self, session: &Session) {
        let now = Instant::now();
        let motion = self.schedule.motion();
        let is_due = self.publisher.is_due(motion, now);
        let new = if is_due || self.camera.is_filming() { self.publisher.take_frame(session) } else { None };
        if let Some(NewFrame { frame, is_after_jump }) = &new {
            self.inputs.observe(frame);
            if motion != Motion::Rewinding {
                if *is_after_jump {
                    self.reporter.send_details(session);
                }
                self.camera.add_frame(frame, &self.reporter);
            }
        }
        if !is_due {
            return;
        }
        self.publisher.read_gauges(session, motion, now);
        let gauges = &mut self.publisher.gauges;
        gauges.filming = self.camera.is_filming();
        gauges.no_sound = self.sound.speaker.is_missing();
        gauges.underruns = self.sound.speaker.underruns();
        gauges.gamepads = self.inputs.pads.names();
        let has_new_picture = self.publisher.publish(new.map(|new| new.frame), now, &self.reporter);
        if has_new_picture {
            self.schedule.stir(now);
        }
    }
}
