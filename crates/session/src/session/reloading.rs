//! When to start again with a rebuilt program: at a reset, when asked, or under a watch.

use std::path::PathBuf;
use std::time::Instant;

use syracuse_debug::{GdbStatus, Halt};
use syracuse_machine::Input;

use super::Session;
use crate::open::StartedFile;
use crate::rebuild::{Change, Companions, Followed, Role, Settling};
use crate::report::{Message, Result, shown};
use crate::store::leaf;

/// The commands that are given again to a machine which takes the place of the one that they were running.
const WAITING_COMMANDS: [&str; 3] = ["run", "until", "continue"];
/// How a script's `reload` gets back to its breakpoint. It must end even if the new build never does.
const RUN_TO_BREAKPOINT: &str = "run 60s";

#[derive(Default)]
pub(super) struct Reloading {
    pub count: u64,
    /// As they were given. A hard disc in the options may since have given way to a copy.
    pub given_files: Vec<PathBuf>,
    pub started: Option<StartedFile>,
    pub followed: Followed,
    pub companions: Companions,
    pub settling: Settling,
    /// The last command that set the machine running, if it is one of [`WAITING_COMMANDS`].
    waiting_command: Option<String>,
}

impl Session {
    /// Presses the reset button. If the program has been rebuilt, that is a [`reload`](Self::reload) which leaves the
    /// machine running or paused as it was.
    pub fn reset(&mut self) -> Result<()> {
        self.follow_loaded_symbols();
        let mut changes = self.reloading.followed.changes(&self.discs, false);
        changes.retain(|change| change.differs);
        let programs: Vec<&Change> = changes.iter().filter(|change| change.role == Role::Program).collect();
        if programs.iter().any(|change| change.now.length().is_some()) {
            return self.start_new_build();
        }
        for gone in programs {
            self.warn(format!("{} has gone, so the machine is reset with it as it was", shown(&gone.path)));
        }
        if changes.iter().any(|change| change.role == Role::Symbols) {
            self.reloading.followed.accept(Role::Symbols);
            match self.read_symbols_again() {
                Ok(()) => self.pick_up_symbols(),
                Err(error) => self.warn(format!("{error}. The symbols stay as they were")),
            }
        }
        self.restart_console();
        self.input(Input::Reset);
        Ok(())
    }

    /// Starts again from power-on, with the files and symbols as they now are. A machine that was running or had come
    /// to a stop by itself runs on to its breakpoints. After an error, all is as it was.
    pub fn reload(&mut self) -> Result<()> {
        let has_stopped = matches!(self.debugger.halt(), Some(Halt::Hit { .. } | Halt::Crashed | Halt::Exited(_)));
        // GDB's breakpoints are the old program's, and it must hear of the new one before that runs.
        let runs_on = (self.debugger.is_running() || has_stopped) && self.gdb_status() != Some(GdbStatus::Attached);
        self.start_new_build()?;
        if runs_on {
            self.debugger.resume();
        }
        Ok(())
    }

    /// The `reload` command. In a repeatable run the next command must find the machine at a known place.
    pub(super) fn reload_and_wait(&mut self) -> Result<()> {
        if self.options.profile.is_some() || self.gdb.is_some() {
            return self.reload();
        }
        let was_at_breakpoint = matches!(self.debugger.halt(), Some(Halt::Hit { .. }));
        self.start_new_build()?;
        if was_at_breakpoint && self.has_breakpoints() {
            self.command(RUN_TO_BREAKPOINT)?;
        }
        Ok(())
    }

    /// A number that changes with each reload.
    pub fn reloads(&self) -> u64 {
        self.reloading.count
    }

    /// Changes [`Options::watch`]. What has been rebuilt meanwhile is taken up at once.
    pub fn set_watching(&mut self, is_watching: bool) {
        self.options.watch = is_watching;
        self.reloading.settling = Settling::default();
        self.discs.locked_files().for_each(|file| _ = file.lock());
    }

    /// For after each command.
    pub(super) fn note_command(&mut self, line: &str) {
        let word = line.split_whitespace().next().unwrap_or_default();
        if WAITING_COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(word)) {
            self.reloading.waiting_command = Some(line.to_owned());
        } else if !word.eq_ignore_ascii_case("reload") {
            self.reloading.waiting_command = None;
        }
        self.follow_loaded_symbols();
    }

    pub(super) fn watch_files(&mut self) {
        let started = Instant::now();
        if !self.options.watch || !self.reloading.settling.is_due(started) {
            return;
        }
        self.discs.unlock_images();
        self.follow_loaded_symbols();
        let Reloading { followed, companions, settling, .. } = &mut self.reloading;
        let changes = followed.changes(&self.discs, true);
        let has_settled = settling.has_settled(&changes, companions.has_symbol_file(&self.debugger), started);
        settling.rest(started, Instant::now());
        if !has_settled {
            return;
        }
        let Some(change) = changes.iter().filter(|change| change.differs).min_by_key(|it| it.role != Role::Program)
        else {
            followed.accept(Role::Program);
            return followed.accept(Role::Symbols);
        };
        let said = self.discs.messages.len();
        match self.take_up_change() {
            Ok(()) => {
                let news = Message::Info(format!("reloaded: {} has changed", shown(leaf(&change.path).as_ref())));
                self.discs.messages.insert(said.min(self.discs.messages.len()), news);
            }
            Err(error) => self.warn(format!("not reloaded: {error}. It is tried again at the next change")),
        }
    }

    fn take_up_change(&mut self) -> Result<()> {
        let waiting_command = self.reloading.waiting_command.clone().filter(|_| self.debugger.is_busy());
        // Someone who has stepped on from a breakpoint wants to be back at it, too.
        let has_stepped = self.debugger.halt().is_some() && self.has_breakpoints();
        self.reload()?;
        if let Some(line) = waiting_command {
            if let Err(error) = self.command(&line) {
                self.warn(error.to_string());
            }
        } else if has_stepped && self.gdb_status() != Some(GdbStatus::Attached) {
            self.debugger.resume();
        }
        Ok(())
    }

    fn has_breakpoints(&self) -> bool {
        self.debugger.breakpoints().iter().any(|breakpoint| breakpoint.enabled)
    }

    pub(super) fn warn(&mut self, text: String) {
        self.discs.messages.push(Message::Warning(text));
    }
}
