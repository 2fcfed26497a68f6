//! Serving GDB.

use syracuse_debug::{GdbRequest, GdbServer, GdbStatus};
use syracuse_machine::Time;

use super::{Flow, Session};
use crate::quit_requested;
use crate::report::{Error, Message, Result, cause};

/// The built-in system has started well within this.
const TIME_TO_PROMPT: &str = "500ms";
const BRANCH_IN_STARTER: u32 = 8;
const SLICE: Time = Time::from_millis(500);

impl Session {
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

    pub fn gdb_status(&self) -> Option<GdbStatus> {
        self.gdb.as_ref().map(|(_, status)| *status)
    }

    pub(super) fn serve_gdb(&mut self) {
        self.follow_unasked_reload();
        self.poll_gdb();
        if let Some(request) = self.gdb_server().and_then(GdbServer::take_request) {
            let outcome = self.do_for_gdb(request).map_err(|error| error.to_string());
            self.prepare_new_machine();
            if let Some(server) = self.gdb_server() {
                server.answer(outcome);
            }
            // What the command has printed is GDB's, and must go before anyone else takes it.
            self.poll_gdb();
        }
        self.prepare_new_machine();
    }

    fn gdb_server(&mut self) -> Option<&mut GdbServer> {
        self.gdb.as_mut().map(|(server, _)| server)
    }

    fn poll_gdb(&mut self) {
        if let Some((server, status)) = &mut self.gdb {
            *status = server.poll(&mut self.debugger, &mut self.timeline);
        }
    }

    fn is_new_to_gdb(&mut self) -> bool {
        let reloads = self.reloads();
        self.gdb_server().is_some_and(|server| server.is_new_machine(reloads))
    }

    fn prepare_new_machine(&mut self) {
        if self.is_new_to_gdb() {
            self.run_to_entry();
        }
    }

    /// After a reload by the watch or the window, GDB's registers, symbols and breakpoints are the old program's.
    fn follow_unasked_reload(&mut self) {
        if self.is_new_to_gdb() {
            self.debugger.pause();
            self.run_to_entry();
            if let Some(server) = self.gdb_server() {
                server.note_replacement();
            }
        }
    }

    /// Returns whether the command that has failed was GDB's.
    pub(super) fn tell_gdb(&mut self, error: &syracuse_debug::Error) -> bool {
        self.gdb_server().is_some_and(|server| server.answer(Err(error.to_string())))
    }

    fn do_for_gdb(&mut self, request: GdbRequest) -> Result<()> {
        let GdbRequest::Command(line) = request else {
            // All that GDB can be told of a restart is that it has failed.
            return self.reload().inspect_err(|error| self.discs.messages.push(Message::Warning(error.to_string())));
        };
        if self.command(if line.trim().is_empty() { "help" } else { &line })? == Flow::Quit
            && let Some(server) = self.gdb_server()
        {
            server.quit();
        }
        Ok(())
    }

    /// Takes a machine that has only just been switched on to its program's first instruction. This is done at once
    /// and flat out, since GDB waits only a few seconds for an answer.
    fn run_to_entry(&mut self) {
        // One that GDB has left running is on its way to GDB's own breakpoints.
        if self.machine().instructions() > 0 || self.debugger.is_running() {
            return;
        }
        let outcome = match self.entry_address() {
            Some(entry) => self.run_at_once(&format!("until {entry}")).and_then(|()| self.pass_starter()),
            // GDB's `load` needs memory to load into. Any other ROM may be what is being debugged.
            None if self.rom.is_none() && !self.has_program() => self.run_at_once(&format!("run {TIME_TO_PROMPT}")),
            None => return,
        };
        if let Err(error) = outcome {
            self.discs.messages.push(Message::Warning(format!("the program has not started for GDB: {error}")));
        } else if let Some((server, _)) = &mut self.gdb {
            server.note_entry(&self.timeline);
        }
    }

    /// An ELF file is entered by a few instructions of ours, which GDB knows nothing of, and which end with a branch.
    fn pass_starter(&mut self) -> Result<()> {
        let (symbols, pc) = (self.debugger.symbols(), self.machine().cpu().pc());
        let branch = self.debugger.code_line(self.machine(), pc + BRANCH_IN_STARTER);
        match branch.and_then(|line| line.target).filter(|target| *target < pc && symbols.label(*target).is_some()) {
            Some(entry) if symbols.place_containing(pc).is_none() => {
                self.run_at_once(&format!("until {entry} within 1s"))
            }
            _ => Ok(()),
        }
    }

    fn run_at_once(&mut self, command: &str) -> Result<()> {
        self.command(command)?;
        while self.debugger.is_running() && !quit_requested() {
            let until = self.machine().now() + SLICE;
            self.debugger.run(&mut self.timeline, &mut self.discs.host, until)?;
        }
        Ok(())
    }
}
