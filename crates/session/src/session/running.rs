//! Running the machine and commands, and passing on what they have to say.

use syracuse_debug::Action;
use syracuse_hostfs::HostFs;
use syracuse_machine::{Input, Limit, Notice, OsVersion, Time, default_cmos, lockstep};
use syracuse_media::text::printable;
use syracuse_riscos::cmos::{BELL_BOOT_AND_DATA, BOOT, LANGUAGE};

use super::Session;
use crate::discs::DRIVES;
use crate::report::{Error, Message, Result};
use crate::settings::AcornRom;

/// No machine takes this long to reach its desktop, so one that has not is not going to.
const LONGEST_BOOT: Time = Time::from_secs(40);

/// A byte at 19,200 baud, the fastest that the serial port goes.
const SERIAL_BYTE: Time = Time::from_micros(521);

/// Whether a command has asked for the session to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// Guest text for a terminal, line by line.
fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

impl Session {
    pub fn input(&mut self, input: Input) {
        if matches!(input, Input::Reset) {
            self.observe();
            self.has_halted = false;
        }
        self.timeline.input(input);
    }

    /// As [`Timeline::rewind`], and abandons any command that is running.
    pub fn rewind(&mut self, span: Time) -> bool {
        let has_moved = self.timeline.rewind(span);
        self.debugger.follow(&self.timeline);
        has_moved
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
        let result = self.debugger.run(&mut self.timeline, &mut self.discs.host, until);
        // A command's failure is for whoever gave it.
        let result =
            result.or_else(|error| if self.tell_gdb(&error) || self.tell_editor(&error) { Ok(()) } else { Err(error) });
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
            Action::Reset => self.reset()?,
            Action::Reload => self.reload_and_wait()?,
            Action::SaveState(path) => self.save_state(&path)?,
            Action::LoadState(path) => self.load_state(&path)?,
            Action::RecordInput(path) => self.record_input(&path)?,
            Action::None => {}
        }
        self.note_command(line);
        self.observe();
        self.keep_recording_saved();
        Ok(Flow::Continue)
    }

    fn keep_recording_saved(&mut self) {
        if let Err(error) = self.timeline.keep_recording_saved() {
            self.discs.messages.push(Message::Warning(error.to_string()));
        }
    }

    /// Runs a copy of the machine for `span` under both engines, and returns for how many frames they were alike.
    /// It is an error for them to differ. The copy's writes to the host's files are real.
    pub fn compare_engines(&mut self, span: Time) -> Result<u64> {
        let (mut copy, end) = (self.machine().clone(), self.machine().now() + span);
        lockstep(&mut copy, &mut self.discs.host, Limit::time(end)).map_err(|fault| Error::Other(fault.to_string()))?;
        Ok(copy.frames() - self.machine().frames())
    }

    /// Writes back whatever is due, and serves the ports and GDB. Call it often while the machine is paused too.
    pub fn tick(&mut self) {
        for notice in self.timeline.take_notices() {
            self.has_halted |= matches!(notice, Notice::Unsupported(_) | Notice::Crash(_));
            match notice {
                Notice::Printer(bytes) => self.ports.print(&bytes),
                Notice::Serial(bytes) => self.ports.transmit(&bytes),
                Notice::Unsupported(text) => self.discs.messages.push(Message::Unsupported(printable_lines(&text))),
                Notice::Crash(text) => self.discs.messages.push(Message::Crash(printable_lines(&text))),
                Notice::Output(bytes) => self.console.hear_output(&bytes),
                Notice::Exit(code) => self.console.hear_exit(code),
                Notice::WantsInput { enough, patience } => self.console.hear_wish(enough, patience),
                Notice::OnIconBar { name, place } => {
                    self.discs.messages.push(Message::OnIconBar { name: printable_lines(&name), place });
                }
            }
        }
        self.serve_gdb();
        self.serve_adapter();
        self.watch_files();
        self.keep_recording_saved();
        self.write_back(false);
    }

    /// Whether the machine is on its way to the desktop or reading a floppy, which nobody wants to wait for.
    pub fn is_loading(&self) -> bool {
        let machine = self.machine();
        let heads_for_desktop = |rom: &AcornRom| {
            let (cmos, usual) = (machine.cmos(), default_cmos(machine.config(), rom.os));
            rom.os != OsVersion::Arthur && cmos[BELL_BOOT_AND_DATA] & BOOT == 0 && cmos[LANGUAGE] == usual[LANGUAGE]
        };
        let is_booting = machine.now() < LONGEST_BOOT && self.rom.as_ref().is_some_and(heads_for_desktop);
        let activity = machine.board().activity();
        let is_lit = |drive| activity.lights[usize::from(drive)] && machine.board().floppy(drive).is_some();
        (is_booting && HostFs::is_waiting(machine)) || (activity.floppy_busy && (0..DRIVES).any(is_lit))
    }
}
