//! Commands from standard input.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use syracuse_media::text::{NotText, decode_checked};
use syracuse_session::{Script, ScriptLine};

use super::{End, IDLE_TICK, Run};
use crate::terminal::{UNUSABLE, say};

/// No command is this long, so input without line ends is not gathered for ever.
const LONGEST_LINE: u64 = 1 << 20;

type Lines = Receiver<Result<String, NotText>>;

/// Reads standard input on a thread of its own, so that discs are written back and signals heard while it waits.
fn standard_input() -> Lines {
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
    pub(super) fn converse(&mut self) -> Result<(), End> {
        let (lines, is_terminal) = (standard_input(), io::stdin().is_terminal());
        let is_watching = self.session.options().watch;
        let is_forgiving = is_terminal || is_watching;
        self.session.debugger_mut().set_narrating(is_terminal);
        let mut script = Script::default();
        for number in 1.. {
            if is_terminal {
                _ = write!(io::stderr(), "{}", if script.is_in_block() { "... " } else { "> " });
            }
            let origin = format!("line {number}");
            match self.next_line(&lines)? {
                Some(Ok(text)) => script.push(ScriptLine { origin, text }),
                Some(Err(cause)) => {
                    say(format_args!("{origin}: {cause}"));
                    if !is_forgiving {
                        return Err(End::Failed(UNUSABLE));
                    }
                }
                None => break,
            }
            let outcome = self.follow(&mut script, is_forgiving);
            self.outlive(outcome)?;
        }
        script.close();
        self.follow(&mut script, is_forgiving)?;
        // Ctrl+D at a terminal asks for the end, but a pipe has only run out of commands.
        if is_watching && !is_terminal { self.idle_for_ever() } else { Ok(()) }
    }

    fn next_line(&mut self, lines: &Lines) -> Result<Option<Result<String, NotText>>, End> {
        loop {
            match lines.recv_timeout(if self.is_free_running() { Duration::ZERO } else { IDLE_TICK }) {
                Ok(line) => return Ok(Some(line)),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => self.idle(Duration::ZERO)?,
            }
        }
    }
}
