//! A machine at work: running it, and passing on what it has to say.

mod drives;
mod saving;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Instant;

use syracuse_debug::{Action, Debugger, GdbServer, GdbStatus};
use syracuse_hostfs::HostFs;
use syracuse_machine::{Engine, Input, Limit, Machine, Notice, OsVersion, Time, default_cmos, lockstep};
use syracuse_media::text::printable;
use syracuse_timeline::Timeline;

use crate::clock::Clock;
use crate::cmos::{BOOT, BOOT_FLAGS, CmosFile, LANGUAGE};
use crate::earlier::BeforeLoad;
use crate::error::{Error, Result, cause};
use crate::files::UserFiles;
use crate::floppies::DRIVES;
use crate::keyboard_use::KeyboardUse;
use crate::media::Media;
use crate::ports::Ports;
use crate::rom::AcornRom;
use crate::{Options, RomInfo, Slot, Title};

/// No machine takes this long to reach its desktop, so one that has not is not going to.
const LONGEST_BOOT: Time = Time::from_secs(40);
/// A byte at 19,200 baud, the fastest that the serial port goes.
const SERIAL_BYTE: Time = Time::from_micros(521);

/// Something that the user should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    Info(String),
    Warning(String),
    /// Changes cannot be saved where they belong: offer [`Session::save_changes_in`].
    Unsaved(String),
    /// The built-in system lacks something that the program needs: offer an Acorn ROM.
    Unsupported(String),
    /// The program has failed: offer the debugger.
    Crash(String),
}

impl Message {
    pub fn text(&self) -> &str {
        let (Self::Info(text)
        | Self::Warning(text)
        | Self::Unsaved(text)
        | Self::Unsupported(text)
        | Self::Crash(text)) = self;
        text
    }
}

/// Whether a command has asked for the session to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// Dropping a session saves its discs and CMOS, so a panic that unwinds past one loses nothing.
pub struct Session {
    pub(crate) options: Options,
    pub(crate) timeline: Timeline,
    pub(crate) debugger: Debugger,
    pub(crate) media: Media,
    pub(crate) rom: Option<AcornRom>,
    pub(crate) rom_info: RomInfo,
    pub(crate) cmos: Option<CmosFile>,
    pub(crate) title: Title,
    /// The hash of what the title's file held when it was opened.
    pub(crate) content: String,
    /// The discs, archives and folders that were opened, the title's first.
    pub(crate) software: Vec<PathBuf>,
    /// The discs that came unasked, as the rest of the title's set.
    pub(crate) fellows: Vec<PathBuf>,
    /// The folders that are shared. A resumed machine has its own, which must not pass through `options` to the next.
    pub(crate) folders: Vec<PathBuf>,
    /// The SHA-256 of the state that this machine was resumed from, or last left.
    pub(crate) own_resume_state: Option<String>,
    pub(crate) unresumed_slot: Option<u8>,
    pub(crate) before_load: Option<BeforeLoad>,
    pub(crate) clock: Clock,
    pub(crate) keyboard_use: KeyboardUse,
    /// The debugger's count of jumps in time, as far as we have followed them.
    pub(crate) jumps: u64,
    /// The program has crashed or cannot go on, so this is no moment to resume from.
    pub(crate) has_halted: bool,
    /// The slots as last listed: a thumbnail takes a whole state's reading.
    pub(crate) known_slots: RefCell<Vec<Slot>>,
    /// Its discs have been left as they should be, so the machine must run no further.
    is_closed: bool,
    ports: Ports,
    gdb: Option<(GdbServer, GdbStatus)>,
    cmos_checked: Instant,
    /// The last check found a change, which the next will save.
    cmos_has_changed: bool,
}

/// Guest text for a terminal, line by line.
fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

impl Session {
    /// Opens the files and switches the machine on, paused.
    pub fn open(options: Options) -> Result<Self> {
        let mut session = crate::resume::open(options)?;
        // A bare machine joins the list only when it is left with something done on it.
        let profile = session.options.profile.as_ref().filter(|_| session.title.path.is_some());
        if let Some(Err(error)) = profile.map(|profile| profile.remember(&session.title, &session.content)) {
            session.media.messages.push(Message::Warning(error.to_string()));
        }
        Ok(session)
    }

    pub(crate) fn assemble(
        options: Options,
        timeline: Timeline,
        media: Media,
        ports: Ports,
        rom: Option<AcornRom>,
        cmos: Option<CmosFile>,
        (title, content): (Title, String),
    ) -> Self {
        Self {
            rom_info: rom.as_ref().map_or_else(RomInfo::builtin, |rom| rom.info.clone()),
            jumps: timeline.jumps(),
            has_halted: false,
            software: Vec::new(),
            fellows: Vec::new(),
            folders: options.hostfs.clone(),
            own_resume_state: None,
            unresumed_slot: None,
            before_load: None,
            clock: Clock::default(),
            keyboard_use: KeyboardUse::default(),
            known_slots: RefCell::default(),
            is_closed: false,
            gdb: None,
            cmos_checked: Instant::now(),
            cmos_has_changed: false,
            options,
            timeline,
            debugger: Debugger::default(),
            media,
            rom,
            cmos,
            title,
            content,
            ports,
        }
    }

    /// Closes this session and becomes another, which may use the same files. After an error this one carries on.
    pub fn reopen(&mut self, options: Options) -> Result<()> {
        self.finish_disc_change();
        self.write_back(true);
        self.rescue()?;
        let kept = self.keep_for_next_time();
        self.media.locked_files().for_each(|file| file.unlock());
        match Self::open(options) {
            Ok(mut next) => {
                let finished = self.finish_output_files();
                let faults = [kept, finished].into_iter().filter_map(Result::err);
                next.media.messages.extend(faults.map(|error| Message::Warning(error.to_string())));
                next.media.messages.splice(..0, self.take_messages());
                next.gdb = self.gdb.take();
                self.is_closed = true;
                *self = next;
                Ok(())
            }
            Err(error) => {
                self.media.locked_files().for_each(|file| _ = file.lock());
                Err(error)
            }
        }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn title(&self) -> &Title {
        &self.title
    }

    /// The folders that are shared besides the settings' own.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn rom(&self) -> &RomInfo {
        &self.rom_info
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn debugger(&self) -> &Debugger {
        &self.debugger
    }

    pub fn debugger_mut(&mut self) -> &mut Debugger {
        &mut self.debugger
    }

    /// Both at once, for the debugger's calls that borrow the timeline.
    pub fn debugger_and_timeline(&mut self) -> (&mut Debugger, &mut Timeline) {
        (&mut self.debugger, &mut self.timeline)
    }

    /// The value of one of the debugger's expressions, now.
    pub fn evaluate(&self, expression: &str) -> Result<u32, syracuse_debug::Error> {
        self.debugger.evaluate(self.machine(), expression)
    }

    /// As [`Timeline::rewind`], and abandons any command that is running.
    pub fn rewind(&mut self, span: Time) -> bool {
        let has_moved = self.timeline.rewind(span);
        self.debugger.follow(&self.timeline);
        has_moved
    }

    /// Completes the sound file, the trace and the input recording, where they are being made.
    fn finish_output_files(&mut self) -> Result<()> {
        let debuggers = self.debugger.finish(&mut self.timeline);
        let recording = self.timeline.stop_recording();
        debuggers?;
        Ok(recording?)
    }

    pub fn input(&mut self, input: Input) {
        if matches!(input, Input::Reset) {
            self.observe();
            self.has_halted = false;
        }
        self.timeline.input(input);
    }

    /// Whether the program has crashed, or needs what the built-in system lacks.
    pub fn has_halted(&self) -> bool {
        self.has_halted
    }

    /// Lets the machine run on after a [`Message::Crash`] or [`Message::Unsupported`].
    pub fn carry_on(&mut self) {
        self.has_halted = false;
        self.debugger.resume();
    }

    /// Runs the debugger's task until it is done or the machine's clock reaches `until`, then does a [`tick`](Self::tick).
    pub fn run(&mut self, until: Time) -> Result<()> {
        self.observe();
        let now = self.machine().now();
        if self.debugger.is_running() {
            let room = ((until - now).0 / SERIAL_BYTE.0).clamp(1, 4096);
            for (number, byte) in (0..).zip(self.ports.receive(room as usize)) {
                self.timeline.schedule(now + SERIAL_BYTE * number, Input::Serial(byte));
            }
        }
        let result = self.debugger.run(&mut self.timeline, &mut self.media.host, until);
        self.tick();
        Ok(result?)
    }

    /// Does a line of the command language. One that runs the machine only sets the task for [`run`](Self::run).
    pub fn command(&mut self, line: &str) -> Result<Flow> {
        self.observe();
        let files = self.user_files();
        match syracuse_debug::execute(line, &mut self.debugger, &mut self.timeline, &files)? {
            Action::Quit => return Ok(Flow::Quit),
            Action::Stats => {
                let seconds = cpu_time::ProcessTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64());
                self.debugger.print(syracuse_debug::stats_json(self.timeline.machine(), seconds));
            }
            Action::Insert { drive, path } => self.insert_file(drive, &path)?,
            Action::Eject { drive } => self.eject(drive),
            Action::SaveState(path) => self.save_state(&path)?,
            Action::LoadState(path) => self.load_state(&path)?,
            Action::RecordInput(path) => self.record_input(&path)?,
            Action::None => {}
        }
        self.observe();
        self.keep_recording_saved();
        Ok(Flow::Continue)
    }

    pub(crate) fn user_files(&self) -> UserFiles {
        UserFiles::of(&self.options, &self.media)
    }

    fn keep_recording_saved(&mut self) {
        if let Err(error) = self.timeline.keep_recording_saved() {
            self.media.messages.push(Message::Warning(error.to_string()));
        }
    }

    /// Runs a copy of the machine for `span` under both engines, and returns for how many frames they were alike.
    /// It is an error for them to differ. The copy's writes to the host's files are real.
    pub fn compare_engines(&mut self, span: Time) -> Result<u64> {
        let (mut copy, end) = (self.machine().clone(), self.machine().now() + span);
        lockstep(&mut copy, &mut self.media.host, Limit::time(end)).map_err(|fault| Error::Other(fault.to_string()))?;
        Ok(copy.frames() - self.machine().frames())
    }

    /// Serves GDB's remote protocol on the loopback address, and returns the port, which 0 leaves to the host.
    pub fn listen_for_gdb(&mut self, port: u16) -> Result<u16> {
        let server = GdbServer::listen(port).map_err(|error| {
            Error::Other(format!("port {port} cannot be used for GDB: {}; choose another", cause(&error)))
        })?;
        Ok(self.gdb.insert((server, GdbStatus::Waiting)).0.port())
    }

    /// Returns false, and goes on, while a client is attached.
    pub fn stop_serving_gdb(&mut self) -> bool {
        self.gdb.take_if(|(_, status)| *status != GdbStatus::Attached);
        self.gdb.is_none()
    }

    /// Changes the engine now, and in [`options`](Self::options) for a restart.
    pub fn set_engine(&mut self, engine: Engine) {
        self.options.engine = Some(engine);
        self.timeline.set_engine(engine);
    }

    pub fn gdb_status(&self) -> Option<GdbStatus> {
        self.gdb.as_ref().map(|(_, status)| *status)
    }

    /// Writes back whatever is due, and serves the ports and GDB. Call it often while the machine is paused too.
    pub fn tick(&mut self) {
        if let Some((server, status)) = &mut self.gdb {
            *status = server.poll(&mut self.debugger, &mut self.timeline);
        }
        for notice in self.timeline.take_notices() {
            self.has_halted |= matches!(notice, Notice::Unsupported(_) | Notice::Crash(_));
            match notice {
                Notice::Printer(bytes) => self.ports.print(&bytes),
                Notice::Serial(bytes) => self.ports.transmit(&bytes),
                Notice::Unsupported(text) => self.media.messages.push(Message::Unsupported(printable_lines(&text))),
                Notice::Crash(text) => self.media.messages.push(Message::Crash(printable_lines(&text))),
            }
        }
        self.keep_recording_saved();
        self.write_back(false);
    }

    pub fn take_messages(&mut self) -> Vec<Message> {
        self.media.take_messages()
    }

    /// Whether the machine is on its way to the desktop or reading a floppy, which nobody wants to wait for.
    pub fn is_loading(&self) -> bool {
        let machine = self.machine();
        let heads_for_desktop = |rom: &AcornRom| {
            let (cmos, usual) = (machine.cmos(), default_cmos(machine.config(), rom.os));
            rom.os != OsVersion::Arthur && cmos[BOOT_FLAGS] & BOOT == 0 && cmos[LANGUAGE] == usual[LANGUAGE]
        };
        let is_booting = machine.now() < LONGEST_BOOT && self.rom.as_ref().is_some_and(heads_for_desktop);
        let activity = machine.board().activity();
        let is_lit = |drive| activity.lights[usize::from(drive)] && machine.board().floppy(drive).is_some();
        (is_booting && HostFs::is_waiting(machine)) || (activity.floppy_busy && (0..DRIVES).any(is_lit))
    }
}
