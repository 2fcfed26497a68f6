//! `--watch`: a run that starts again whenever its program has been rebuilt.

use std::time::Duration;

use super::{End, IDLE_TICK, Run};
use crate::cli::Invocation;
use crate::terminal::say;

impl Run {
    /// Does the script, or runs the program at the console, now and after each reload.
    pub(super) fn repeatedly(&mut self, launch: &Invocation) -> Result<(), End> {
        loop {
            self.reloads = Some(self.session.reloads());
            match self.once(launch) {
                Err(End::Quit(status)) => return Err(End::Quit(status)),
                Err(End::Reloaded) => {}
                outcome => {
                    say(format_args!("the run ended with status {}; waiting for a change", self.status_after(outcome)));
                    self.await_reload()?;
                }
            }
            self.start_afresh();
        }
    }

    fn await_reload(&mut self) -> Result<(), End> {
        self.session.debugger_mut().pause();
        loop {
            match self.rest(IDLE_TICK) {
                Err(End::Reloaded) => return Ok(()),
                Err(End::Quit(status)) => return Err(End::Quit(status)),
                Ok(()) | Err(End::Failed(_)) => {}
            }
        }
    }

    /// The script is about to give again the command that was running, and to set its own breakpoints.
    fn start_afresh(&mut self) {
        self.session.debugger_mut().pause();
        _ = self.session.command("delete all");
        self.status = 0;
        self.program_input.iter_mut().for_each(|input| input.start_again());
    }

    /// With `--watch`, what would end the run is put right by the next build.
    pub(super) fn outlive(&self, outcome: Result<(), End>) -> Result<(), End> {
        match outcome {
            Err(End::Failed(_)) if self.session.options().watch => Ok(()),
            outcome => outcome,
        }
    }

    /// Whether a reload has left the machine on its way to its breakpoints.
    pub(super) fn is_free_running(&self) -> bool {
        self.session.options().watch && self.session.debugger().is_running()
    }

    /// What there is to do between commands. Unless the machine is running, `span` passes.
    pub(super) fn idle(&mut self, span: Duration) -> Result<(), End> {
        let reloads = self.session.reloads();
        let outcome = if self.is_free_running() { self.run_on() } else { self.rest(span) };
        if self.session.reloads() != reloads && !self.session.has_halted() {
            // A crash of the last build says nothing about this one.
            self.status = 0;
        }
        self.outlive(outcome)
    }

    pub(super) fn idle_for_ever(&mut self) -> Result<(), End> {
        loop {
            self.idle(IDLE_TICK)?;
        }
    }
}
