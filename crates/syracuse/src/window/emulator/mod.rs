//! The emulation thread, as the rest of the window sees it.
//!
//! The session sits in a mutex that the thread holds for one slice of half a frame at a time. The window normally
//! keeps away from it: it sends [`Command`]s, reads a [`Status`] and is sent [`Report`]s. Only the debugger's panels
//! borrow the session itself.

mod jobs;
pub mod pacing;
mod peripherals;
mod worker;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use syracuse_machine::{Config, Engine, Frame, Key};
use syracuse_session::{Disc, Error, Message, Options, RomInfo, Session, Slot, Title};

use super::host::audio::Speaker;
use super::input::gamepad::{self, PadEvent};
use super::input::keys::Switch;
use super::prefs::{GamepadPrefs, SoundPrefs, SpeedPrefs};
use super::remark::Remark;
use crate::window::host::threads;
use syracuse_session::ScriptLine;

pub const NOT_SAVED: &str = "The state could not be saved";

/// What work on the emulation thread comes to: perhaps a word for the user.
pub type Outcome = Result<Option<Remark>, Error>;
pub type Job = Box<dyn FnOnce(&mut Session) -> Outcome + Send>;

pub enum Command {
    Open(Box<Options>),
    /// With what to call its failure.
    Job(&'static str, Job),
    SaveSlot(u8),
    Controls(Controls),
    Switch(Switch),
    /// Lets go of every key, button and joystick switch.
    ReleaseAll,
    /// The frame pixel that the guest's pointer should follow to.
    Follow(Option<egui::Pos2>),
    /// Notches of the wheel, right and down positive.
    Wheel(egui::Vec2),
    Pad(usize, PadEvent),
    StartMovie {
        folder: PathBuf,
        border: bool,
    },
    StopMovie,
    /// The session has been used from outside, or the mouse has moved.
    Wake,
    Quit,
}

/// How the window wants the machine run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    pub sound: SoundPrefs,
    pub speed: SpeedPrefs,
    pub gamepad: GamepadPrefs,
    pub turbo: bool,
    pub rewinding: bool,
    /// Stopped for the window's own reasons, apart from the user's pause.
    pub suspended: bool,
    /// The settings or a dialog have the keyboard. Only a script goes on meanwhile.
    pub covered: bool,
}

pub enum Report {
    /// Something that menus show may have changed.
    Details(Box<Details>),
    Opened,
    NotOpened(Box<Options>, Error),
    Message(Message),
    Remark(Remark),
    /// What failed, and why.
    Failed(&'static str, String),
    /// Lines for the debugger's console.
    Output(Vec<String>),
    /// A breakpoint has stopped the machine.
    Hit,
    /// A signal or a script asks the app to end, with this exit status.
    Quit(u8),
}

pub struct Details {
    pub options: Options,
    pub title: Title,
    /// A resumed machine may have more than its options name.
    pub folders: Vec<PathBuf>,
    pub rom: RomInfo,
    pub config: Config,
    pub discs: Vec<Disc>,
    pub slots: Vec<Slot>,
    pub engine: Engine,
    pub serves_gdb: bool,
    pub can_undo_load: bool,
}

impl Details {
    pub fn of(session: &Session) -> Self {
        Self {
            options: session.options().clone(),
            title: session.title().clone(),
            folders: session.folders().to_vec(),
            rom: session.rom().clone(),
            config: session.machine().config().clone(),
            discs: session.discs(),
            slots: session.slots(),
            engine: session.machine().engine(),
            serves_gdb: session.gdb_status().is_some(),
            can_undo_load: session.can_undo_load(),
        }
    }

    /// The open title, unless it is only the demo or the bare machine.
    pub fn own_title(&self) -> Option<&Title> {
        self.title.path.is_some().then_some(&self.title)
    }

    pub fn has_acorn_rom(&self) -> bool {
        self.rom.path.is_some()
    }
}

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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Shared {
    session: Mutex<Session>,
    /// A mutex is not fair, and a thread in turbo would otherwise never let go for long enough.
    window_is_waiting: AtomicBool,
    status: Mutex<Status>,
    /// Mouse counts that the thread has yet to take, y downwards.
    mouse: Mutex<egui::Vec2>,
}

impl Shared {
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.window_is_waiting.store(true, Ordering::Relaxed);
        let session = lock(&self.session);
        self.window_is_waiting.store(false, Ordering::Relaxed);
        session
    }
}

/// Stops the thread when dropped, so that even a panic in the window ends with the session flushed.
struct Thread {
    commands: Sender<Command>,
    handle: Option<JoinHandle<()>>,
}

impl Drop for Thread {
    fn drop(&mut self) {
        let _ = self.commands.send(Command::Quit);
        let _ = self.handle.take().map(JoinHandle::join);
    }
}

/// Whether the host's sound device and gamepads are used. Tests do without.
#[derive(Clone, Copy, PartialEq)]
pub enum Devices {
    Host,
    #[cfg(test)]
    None,
}

pub struct Emulator {
    thread: Thread,
    shared: Arc<Shared>,
    reports: Receiver<Report>,
}

impl Emulator {
    /// Runs the session, after the script if there is one. `ctx` is asked to repaint whenever there is news.
    pub fn start(session: Session, script: Vec<ScriptLine>, ctx: egui::Context, devices: Devices) -> Self {
        let (commands, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let shared = Arc::new(Shared {
            session: Mutex::new(session),
            window_is_waiting: AtomicBool::new(false),
            status: Mutex::default(),
            mouse: Mutex::default(),
        });
        let speaker = (devices == Devices::Host).then(Speaker::new);
        if devices == Devices::Host {
            let commands = commands.clone();
            threads::spawn("gamepads", move || {
                gamepad::watch(|id, event| commands.send(Command::Pad(id, event)).is_ok())
            });
        }
        let worker = worker::Worker::new(shared.clone(), outbox, ctx, speaker.unwrap_or_else(Speaker::silent), script);
        let handle = threads::spawn("emulation", move || worker.run(&inbox));
        Self { thread: Thread { commands, handle: Some(handle) }, shared, reports }
    }

    pub fn send(&self, command: Command) {
        let _ = self.thread.commands.send(command);
    }

    pub fn switch(&self, switches: impl IntoIterator<Item = Switch>) {
        switches.into_iter().for_each(|switch| self.send(Command::Switch(switch)));
    }

    pub fn tap(&self, key: Key) {
        self.switch([Switch::Key(key, true), Switch::Key(key, false)]);
    }

    /// A mouse may report a thousand times a second, so only a slice's first movement wakes the thread.
    pub fn move_mouse(&self, counts: egui::Vec2) {
        let mut waiting = lock(&self.shared.mouse);
        let is_first = *waiting == egui::Vec2::ZERO;
        *waiting += counts;
        drop(waiting);
        if is_first {
            self.send(Command::Wake);
        }
    }

    /// `failure` is the heading that an error gets, such as "The state could not be loaded".
    pub fn job(&self, failure: &'static str, job: impl FnOnce(&mut Session) -> Outcome + Send + 'static) {
        self.send(Command::Job(failure, Box::new(job)));
    }

    /// A job that cannot fail and has nothing to say.
    pub fn act(&self, act: impl FnOnce(&mut Session) + Send + 'static) {
        self.job("", |session| {
            act(session);
            Ok(None)
        });
    }

    pub fn next_report(&self) -> Option<Report> {
        self.reports.try_recv().ok()
    }

    pub fn status(&self) -> Status {
        lock(&self.shared.status).clone()
    }

    pub fn shared(&self) -> Arc<Shared> {
        self.shared.clone()
    }

    /// Stops the thread and saves everything. The warnings and failures that nobody has heard go into `unread`.
    pub fn close(self, unread: &mut Vec<String>) -> Result<(), Error> {
        drop(self.thread);
        let mut hear = |report| match report {
            Report::Failed(_, text) | Report::Message(Message::Warning(text) | Message::Unsaved(text)) => {
                unread.push(text)
            }
            _ => {}
        };
        self.reports.try_iter().for_each(&mut hear);
        let Some(shared) = Arc::into_inner(self.shared) else { return Ok(()) };
        let session = shared.session.into_inner().unwrap_or_else(PoisonError::into_inner);
        session.close_and(|message| hear(Report::Message(message)))
    }
}
