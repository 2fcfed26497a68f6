//! A run with no window: commands in, results on standard output, messages on standard error.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use syracuse_debug::GdbStatus;
use syracuse_machine::Time;
use syracuse_media::text::{NotText, decode_checked, printable};
use syracuse_session::{Error, Message, Script, ScriptLine, ScriptStep, Session, quit_requested};

use crate::cli::Invocation;
use crate::terminal::{UNUSABLE, say};

/// How long the machine runs between looks at the discs and at signals.
const SLICE: Time = Time::from_millis(40);
const IDLE_TICK: Duration = Duration::from_millis(50);
const GDB_TICK: Duration = Duration::from_millis(1);
/// No command is this long, so input without line ends is not gathered for ever.
const LONGEST_LINE: u64 = 1 << 20;

/// The run ends early, with this exit status.
struct End(u8);

struct Run {
    session: Session,
    /// The least status that the run can now end with.
    status: u8,
}

pub(crate) fn run(launch: Invocation) -> ExitCode {
    let opened =
        Session::open(launch.options.clone()).and_then(|mut session| launch.attach(&mut session).map(|()| session));
    let mut run = match opened {
        Ok(session) => Run { session, status: 0 },
        Err(error) => {
            say(&error);
            if let Error::Choose { programs, .. } = &error {
                programs.iter().for_each(|program| _ = writeln!(io::stderr(), "  {}", printable(&program.path)));
            }
            return error.exit_status().into();
        }
    };
    let mut status = run.all(&launch).err().map_or(0, |End(status)| status).max(run.status);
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

/// Reads standard input on a thread of its own, so that discs are written back and signals heard while it waits.
fn standard_input() -> Receiver<Result<String, NotText>> {
    let (sender, receiver) = mpsc::sync_channel(256);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        // UTF-16 cannot be cut into lines before it is decoded.
        let is_utf16 = input.fill_buf().is_ok_and(|start| matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]));
        loop {
            let mut bytes = Vec::new();
            let mut limited = input.by_ref().take(LONGEST_LINE);
            let read = if is_utf16 { limited.read_to_end(&mut bytes) } else { limited.read_until(b'\n', &mut bytes) };
            if read.unwrap_or(0) == 0 {
                return;
            }
            let sent = match decode_checked(&bytes) {
                Ok(text) => text.lines().try_for_each(|line| sender.send(Ok(line.to_owned()))),
                Err(cause) => sender.send(Err(cause)),
            };
            if sent.is_err() {
                return;
            }
        }
    });
    receiver
}

impl Run {
    fn all(&mut self, launch: &Invocation) -> Result<(), End> {
        self.report()?;
        self.follow(Script::new(launch.commands.clone()), false)?;
        if launch.gdb.is_some() {
            self.serve_gdb()
        } else if launch.is_unscripted {
            self.converse()
        } else {
            Ok(())
        }
    }

    /// Passes on what the session has to say.
    fn report(&mut self) -> Result<(), End> {
        let output = self.session.debugger_mut().take_output();
        match output.iter().try_for_each(|line| writeln!(io::stdout(), "{line}")) {
            // Whoever was reading has all that they wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Err(End(self.status)),
            Err(error) => {
                say(format_args!("the results cannot be written: {}", error.kind()));
                return Err(End(UNUSABLE));
            }
            Ok(()) => {}
        }
        let mut result = if quit_requested() { Err(End(self.status)) } else { Ok(()) };
        // An icon is pointed out only to someone who can see it.
        for message in self.session.take_messages().into_iter().filter(|it| !matches!(it, Message::OnIconBar { .. })) {
            let remedy = if matches!(message, Message::Unsupported(_)) { "; give an Acorn ROM with --rom" } else { "" };
            say(format_args!("{}{remedy}", message.text()));
            match message {
                Message::Unsupported(_) => result = Err(End(UNUSABLE)),
                // The commands go on, since they may be there to look into it.
                Message::Crash(_) | Message::Unsaved(_) => self.status = UNUSABLE,
                Message::Info(_) | Message::Warning(_) | Message::OnIconBar { .. } => {}
            }
        }
        result
    }

    /// Does commands to their end. Someone at a terminal is told of a mistake and may carry on.
    fn follow(&mut self, mut script: Script, is_forgiving: bool) -> Result<(), End> {
        loop {
            let step = script.advance_or_run(&mut self.session, SLICE);
            self.report()?;
            match step {
                Ok(ScriptStep::Started | ScriptStep::Waiting) => {}
                Ok(ScriptStep::Finished) => return Ok(()),
                Ok(ScriptStep::Quit) => return Err(End(self.status)),
                Err(failure) if is_forgiving => {
                    say(failure.error);
                    return Ok(());
                }
                Err(failure) => {
                    say(&failure);
                    return Err(End(failure.error.exit_status()));
                }
            }
        }
    }

    fn converse(&mut self) -> Result<(), End> {
        let (lines, is_terminal) = (standard_input(), io::stdin().is_terminal());
        for number in 1.. {
            if is_terminal {
                let _ = write!(io::stderr(), "> ");
            }
            let text = loop {
                match lines.recv_timeout(IDLE_TICK) {
                    Ok(Ok(text)) => break text,
                    Ok(Err(cause)) => {
                        say(format_args!("line {number}: {cause}"));
                        if !is_terminal {
                            return Err(End(UNUSABLE));
                        }
                        break String::new();
                    }
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    Err(RecvTimeoutError::Timeout) => self.session.tick(),
                }
                self.report()?;
            };
            let line = ScriptLine { origin: format!("line {number}"), text };
            self.follow(Script::new(vec![line]), is_terminal)?;
        }
        Ok(())
    }

    fn serve_gdb(&mut self) -> Result<(), End> {
        while let Some(status @ (GdbStatus::Waiting | GdbStatus::Attached)) = self.session.gdb_status() {
            if self.session.debugger().is_running() {
                self.session.run(self.session.machine().now() + SLICE).unwrap_or_else(say);
            } else {
                std::thread::sleep(if status == GdbStatus::Attached { GDB_TICK } else { IDLE_TICK });
                self.session.tick();
            }
            self.report()?;
        }
        Ok(())
    }
}
