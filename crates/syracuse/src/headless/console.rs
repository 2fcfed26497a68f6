//! `--console`: the started program has standard input and output, and its return code is the status.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use syracuse_machine::Time;

use super::{End, IDLE_TICK, Run, print};
use crate::terminal::say;

const PIECE: usize = 8192;
/// What a return code that no status can hold becomes, since its low byte might be zero.
const HIGHEST_STATUS: u8 = u8::MAX;

/// Standard input, which is read only when the program asks. A thread does so, to let signals be heard meanwhile.
pub(super) struct ProgramInput {
    requests: Sender<()>,
    pieces: Receiver<Vec<u8>>,
    is_asking: bool,
    is_terminal: bool,
    /// With `--watch`, each run has the same input from a pipe or a file: the pieces so far, and how many it has had.
    kept: Option<(Vec<Vec<u8>>, usize)>,
}

/// Nothing at the end, or if it cannot be read.
fn read_piece() -> Vec<u8> {
    let mut piece = vec![0; PIECE];
    let length = loop {
        match io::stdin().read(&mut piece) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            // Whoever shares the pipe may have made it one that does not wait.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => std::thread::sleep(IDLE_TICK),
            Err(error) => {
                say(format_args!("standard input cannot be read: {}", error.kind()));
                break 0;
            }
            Ok(length) => break length,
        }
    };
    piece.truncate(length);
    piece
}

impl ProgramInput {
    pub(super) fn new(is_watching: bool) -> Self {
        let ((requests, asked), (sender, pieces)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || asked.iter().try_for_each(|()| sender.send(read_piece())));
        let is_terminal = io::stdin().is_terminal();
        let kept = (is_watching && !is_terminal).then(Default::default);
        Self { requests, pieces, is_asking: false, is_terminal, kept }
    }

    pub(super) fn start_again(&mut self) {
        self.kept.iter_mut().for_each(|(_, given)| *given = 0);
    }

    /// The next piece, if it comes in time. An empty one is the end.
    fn next(&mut self, within: Duration) -> Option<Vec<u8>> {
        let Some((pieces, given)) = &self.kept else { return self.read(within) };
        let fresh = if *given == pieces.len() { Some(self.read(within)?) } else { None };
        let (pieces, given) = self.kept.as_mut()?;
        pieces.extend(fresh);
        *given += 1;
        pieces.get(*given - 1).cloned()
    }

    fn read(&mut self, within: Duration) -> Option<Vec<u8>> {
        if !std::mem::replace(&mut self.is_asking, true) {
            _ = self.requests.send(());
        }
        let piece = match self.pieces.recv_timeout(within) {
            Ok(piece) => piece,
            Err(RecvTimeoutError::Disconnected) => Vec::new(),
            Err(RecvTimeoutError::Timeout) => return None,
        };
        self.is_asking = false;
        Some(piece)
    }
}

impl Run {
    pub(super) fn print_program_output(&mut self) -> Result<(), End> {
        let text = self.session.take_program_output();
        self.is_in_line = text.chars().last().map_or(self.is_in_line, |last| last != '\n');
        print(&text)
    }

    /// Keeps a message apart from the program's text, where a terminal shows both.
    pub(super) fn start_line(&mut self) {
        if std::mem::take(&mut self.is_in_line) && io::stdout().is_terminal() && io::stderr().is_terminal() {
            _ = writeln!(io::stderr());
        }
    }

    /// Waits for the input that the program wants. Only a person is allowed to be too slow for it: from a pipe, the
    /// run must not depend on the pace.
    pub(super) fn supply_input(&mut self) -> Result<(), End> {
        let began = Instant::now();
        while self.session.wants_input() {
            let Some(input) = &mut self.program_input else { break };
            let patience = self.session.input_patience().filter(|_| input.is_terminal);
            let left = patience.map_or(Duration::MAX, |patience| patience.saturating_sub(began.elapsed()));
            match input.next(left.min(IDLE_TICK)) {
                Some(piece) => self.session.give_input(&piece),
                None if left <= IDLE_TICK => self.session.give_no_input(),
                None => {
                    self.session.tick();
                    self.pass_on()?;
                }
            }
        }
        Ok(())
    }

    /// Runs the program to its end, past any breakpoints.
    pub(super) fn finish_program(&mut self, is_unscripted: bool) -> Result<(), End> {
        if is_unscripted {
            // Nobody will look at the picture, or go back.
            self.session.timeline_mut().set_drawing(false);
            self.session.timeline_mut().set_history_span(Time::ZERO);
        }
        while self.session.return_code().is_none() && !self.session.has_halted() {
            if !self.session.debugger().is_running() {
                self.session.debugger_mut().resume();
            }
            self.run_on()?;
        }
        if let Some(code) = self.session.return_code().filter(|&code| u8::try_from(code).is_err()) {
            say(format_args!("the program's return code is {code}, so the status is {HIGHEST_STATUS}"));
        }
        Ok(())
    }

    /// What the program makes the status, if nothing has gone wrong.
    pub(super) fn program_status(&self) -> u8 {
        let code = self.session.return_code().filter(|_| self.program_input.is_some());
        code.map_or(0, |code| code.try_into().unwrap_or(HIGHEST_STATUS))
    }
}
