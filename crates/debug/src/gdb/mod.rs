//! A server for GDB's remote protocol, on the loopback address only.

mod breakpoints;
mod client;
mod debuggee;
mod faults;
mod memory;
mod packets;
mod registers;
mod running;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use syracuse_timeline::Timeline;

use self::client::Client;
use crate::breakpoints::Breakpoint;
use crate::debugger::Debugger;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GdbStatus {
    /// No client has spoken yet.
    Waiting,
    Attached,
    /// The client has left, and the machine runs on. Another may connect.
    Detached,
    /// The client asked for the emulator to end.
    Killed,
}

/// What GDB has asked for that only the debugger's owner can do. It waits for [`GdbServer::answer`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GdbRequest {
    /// A line of the command language.
    Command(String),
    /// Start the program again.
    Restart,
}

pub struct GdbServer {
    listener: TcpListener,
    port: u16,
    client: Option<Client>,
    status: GdbStatus,
    /// See [`Self::is_new_machine`].
    machine: Option<u64>,
}

impl GdbServer {
    /// Port 0 takes any that is free.
    pub fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        Ok(Self { port, listener, client: None, status: GdbStatus::Waiting, machine: None })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Answers whatever has arrived. Call it between slices of [`Debugger::run`], and while the machine is paused.
    ///
    /// The call that attaches a client only pauses the machine, so that its owner can first move it somewhere.
    pub fn poll(&mut self, debugger: &mut Debugger, timeline: &mut Timeline) -> GdbStatus {
        match (self.status, &mut self.client) {
            (GdbStatus::Attached, Some(client)) => self.status = client.serve(debugger, timeline),
            _ => {
                self.greet(debugger, timeline);
                return self.status;
            }
        }
        if self.status != GdbStatus::Attached {
            self.client = None;
            debugger.breakpoints.remove(Breakpoint::is_from_gdb);
            debugger.set_stops_at_exit(false);
        }
        if self.status == GdbStatus::Detached {
            debugger.resume();
        }
        self.status
    }

    /// A connection changes nothing until it has sent a packet, and gives way to the next meanwhile.
    fn greet(&mut self, debugger: &mut Debugger, timeline: &Timeline) {
        if let Ok((stream, _)) = self.listener.accept() {
            self.client = Client::new(stream, timeline);
        }
        match self.client.as_mut().and_then(Client::has_spoken) {
            Some(true) => {
                self.status = GdbStatus::Attached;
                debugger.pause();
                debugger.set_stops_at_exit(true);
            }
            Some(false) => {}
            None => self.client = None,
        }
    }

    /// Whether a client is attached to a machine, told by any number, that it was not at the last call.
    pub fn is_new_machine(&mut self, number: u64) -> bool {
        self.status == GdbStatus::Attached && self.machine.replace(number) != Some(number)
    }

    /// Says that the machine has been brought to its program's first instruction, of which the client knows nothing.
    pub fn note_entry(&mut self, timeline: &Timeline) {
        if let Some(client) = &mut self.client {
            client.note_entry(timeline);
        }
    }

    /// Says that the program has been started again without the client's asking. It is told as soon as it can be.
    pub fn note_replacement(&mut self) {
        if let Some(client) = &mut self.client {
            client.note_replacement();
        }
    }

    pub fn take_request(&mut self) -> Option<GdbRequest> {
        self.client.as_mut()?.take_request()
    }

    /// Says that the request has been taken up, or why it has failed. A command may go on to run the machine, and fail
    /// later. Returns whether a client was waiting.
    pub fn answer(&mut self, outcome: Result<(), String>) -> bool {
        self.client.as_mut().is_some_and(|client| client.answer(outcome))
    }

    /// Makes the client's command the end of the emulator.
    pub fn quit(&mut self) {
        if let Some(client) = &mut self.client {
            client.quit();
        }
    }
}
