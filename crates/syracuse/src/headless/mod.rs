//! A run with no window: commands in, results on standard output, messages on standard error.

mod console;
mod conversation;
mod watching;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use syracuse_debug::GdbStatus;
use syracuse_machine::Time;
use syracuse_media::text::printable;
use syracuse_session::{Error, Message, Script, ScriptStep, Session, quit_requested};

use self::console::ProgramInput;
use crate::cli::Invocation;
use crate::terminal::{UNUSABLE, say};

/// How long the machine runs between looks at the discs and at signals.
const SLICE: Time = Time::from_millis(40);
const IDLE_TICK: Duration = Duration::from_millis(20);
const GDB_TICK: Duration = Duration::from_millis(1);

/// Why the commands have been cut short.
enum End {
    /// They cannot go on. This is the least status.
    Failed(u8),
    /// The process is to end, even with `--watch`. This is the least status.
    Quit(u8),
    /// With `--watch`: the machine has started again, and so must they.
    Reloaded,
}

struct Run {
    session: Session,
    /// The least status that the run can now end with.
    status: u8,
    /// With `--console`.
    program_input: Option<ProgramInput>,
    /// The program has printed part of a line.
    is_in_line: bool,
    /// The session's count of reloads, while one that no command has asked for is to end the commands.
    reloads: Option<u64>,
}

pub(crate) fn run(launch: Invocation) -> ExitCode {
    let opened =
        Session::open(launch.options.clone()).and_then(|mut session| launch.attach(&mut session).map(|()| session));
    let mut run = match opened {
        Ok(session) => Run::new(session),
        Err(error) => {
            say(&error);
            if let Error::Choose { programs, .. } = &error {
                programs.iter().for_each(|program| _ = writeln!(io::stderr(), "  {}", printable(&program.path)));
            }
            return error.exit_status().into();
        }
    };
    let mut status = run.all(&launch);
    let closed = run.session.close_and(|message| {
        say(message.text());
        if matches!(message, Message::Unsaved(_)) {
            status = UNUSABLE;
        }
    });
    if let Err(error) = closed {
        say(&error);
        status = status.max(error.exit_status());
    }
    status.into()
}

/// Writes to standard output at once.
fn print(text: &str) -> Result<(), End> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(()),
        // Whoever was reading has all that they wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(End::Quit(0)),
        Err(error) => {
            say(format_args!("the results cannot be written: {}", error.kind()));
            Err(End::Quit(UNUSABLE))
        }
    }
}

impl Run {
    fn new(session: Session) -> Self {
        let program_input = session.options().console.then(|| ProgramInput::new(session.options().watch));
        Self { session, status: 0, program_input, is_in_line: false, reloads: None }
    }

    /// Gives the exit status.
    fn all(&mut self, launch: &Invocation) -> u8 {
        let is_served = launch.gdb.is_some() || launch.dap.is_some();
        let has_someone_in_charge = is_served || launch.is_unscripted && !launch.options.console;
        let outcome =
            if launch.options.watch && !has_someone_in_charge { self.repeatedly(launch) } else { self.once(launch) };
        self.status_after(outcome)
    }

    fn status_after(&self, outcome: Result<(), End>) -> u8 {
        let least = match outcome {
            Err(End::Failed(status) | End::Quit(status)) => status,
            Ok(()) | Err(End::Reloaded) => 0,
        };
        match least.max(self.status) {
            0 => self.program_status(),
            status => status,
        }
    }

    fn once(&mut self, launch: &Invocation) -> Result<(), End> {
        self.report()?;
        self.follow(&mut Script::new(launch.commands.clone()), false)?;
        if launch.gdb.is_some() {
            self.serve_gdb()
        } else if launch.dap.is_some() {
            while crate::dap::turn(&mut self.session) {
                self.report()?;
            }
            Ok(())
        } else if launch.options.console {
            self.finish_program(launch.is_unscripted)
        } else if launch.is_unscripted {
            self.converse()
        } else {
            Ok(())
        }
    }

    /// Passes on what the session has to say, and gives the program any input that it is waiting for.
    fn report(&mut self) -> Result<(), End> {
        self.pass_on()?;
        self.supply_input()
    }

    fn pass_on(&mut self) -> Result<(), End> {
        let results: String = self.session.debugger_mut().take_output().into_iter().map(|line| line + "\n").collect();
        if self.program_input.is_some() {
            self.print_program_output()?;
            if !results.is_empty() {
                self.start_line();
                _ = io::stderr().write_all(results.as_bytes());
            }
        } else {
            print(&results)?;
        }
        let mut result = Ok(());
        // An icon is pointed out only to someone who can see it.
        for message in self.session.take_messages().into_iter().filter(|it| !matches!(it, Message::OnIconBar { .. })) {
            let remedy = if matches!(message, Message::Unsupported(_)) { "; give an Acorn ROM with --rom" } else { "" };
            self.start_line();
            say(format_args!("{}{remedy}", message.text()));
            match message {
                Message::Unsupported(_) => result = Err(End::Failed(UNUSABLE)),
                // The commands go on, since they may be there to look into it.
                Message::Crash(_) | Message::Unsaved(_) => self.status = UNUSABLE,
                Message::Info(_) | Message::Warning(_) | Message::OnIconBar { .. } => {}
            }
        }
        if quit_requested() {
            Err(End::Quit(0))
        } else if self.reloads.is_some_and(|known| known != self.session.reloads()) {
            Err(End::Reloaded)
        } else {
            result
        }
    }

    /// Does commands to their end. Someone at a terminal is told of a mistake and may carry on.
    fn follow(&mut self, script: &mut Script, is_forgiving: bool) -> Result<(), End> {
        loop {
            let step = script.advance_or_run(&mut self.session, SLICE);
            if matches!(step, Ok(ScriptStep::Started)) {
                // A command may ask for a reload itself.
                self.reloads = self.reloads.map(|_| self.session.reloads());
            }
            self.report()?;
            match step {
                Ok(ScriptStep::Started | ScriptStep::Waiting) => {}
                Ok(ScriptStep::Finished) => return Ok(()),
                Ok(ScriptStep::Quit) => return Err(End::Quit(0)),
                Err(failure) if is_forgiving => say(failure.error),
                Err(failure) => {
                    say(&failure);
                    return Err(End::Failed(failure.error.exit_status()));
                }
            }
        }
    }

    /// Runs the machine for a slice, for no command.
    fn run_on(&mut self) -> Result<(), End> {
        self.session.run(self.session.machine().now() + SLICE).unwrap_or_else(say);
        self.report()
    }

    /// Lets a moment pass with the machine still.
    fn rest(&mut self, span: Duration) -> Result<(), End> {
        std::thread::sleep(span);
        self.session.tick();
        self.report()
    }

    fn serve_gdb(&mut self) -> Result<(), End> {
        while let Some(status @ (GdbStatus::Waiting | GdbStatus::Attached)) = self.session.gdb_status() {
            if self.session.debugger().is_running() {
                self.run_on()?;
            } else {
                self.rest(if status == GdbStatus::Attached { GDB_TICK } else { IDLE_TICK })?;
            }
        }
        Ok(())
    }
}
