//! A server for GDB's remote protocol, on the loopback address only.

mod target;

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as Protocol;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason};
use syracuse_timeline::Timeline;

use self::target::Debuggee;
use crate::breakpoints::Breakpoint;
use crate::debugger::Debugger;

/// GDB sends its packets in bursts, each after the answer to the last, so it pays to wait a moment for the next.
const NEXT_PACKET: Duration = Duration::from_millis(2);
/// A client that takes no data for this long has gone.
const STALLED: Duration = Duration::from_secs(5);
/// Bounds one poll, however much a client sends.
const MOST_READS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GdbStatus {
    /// No client has connected yet.
    Waiting,
    Attached,
    /// The client has left, and the machine runs on. Another may connect.
    Detached,
    /// The client asked for the emulator to end.
    Killed,
}

pub struct GdbServer {
    listener: TcpListener,
    port: u16,
    client: Option<Client>,
    status: GdbStatus,
}

struct Client {
    stream: TcpStream,
    state: State,
    debuggee: Debuggee,
}

/// What is waiting to be sent.
#[derive(Default)]
struct Replies(Vec<u8>);

impl Connection for Replies {
    type Error = std::convert::Infallible;

    fn write(&mut self, byte: u8) -> Result<(), Self::Error> {
        self.0.push(byte);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

type State = Protocol<'static, Debuggee, Replies>;

impl GdbServer {
    /// Port 0 takes any that is free.
    pub fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener, client: None, status: GdbStatus::Waiting })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Answers whatever has arrived. Call it between slices of [`Debugger::run`], and while the machine is paused.
    pub fn poll(&mut self, debugger: &mut Debugger, timeline: &mut Timeline) -> GdbStatus {
        let Some(Client { mut stream, state, mut debuggee }) =
            self.client.take().or_else(|| self.accept(debugger, timeline))
        else {
            return self.status;
        };
        let state = serve(&mut stream, state, debuggee.borrow(debugger, timeline).debuggee);
        self.status = match state {
            Some(Protocol::Disconnected(end)) if matches!(end.get_reason(), DisconnectReason::Kill) => {
                // GDB reports an error unless its request is answered, which the protocol crate leaves to us.
                _ = Write::write_all(&mut stream, b"$OK#9a");
                GdbStatus::Killed
            }
            Some(Protocol::Disconnected(_)) | None => GdbStatus::Detached,
            Some(state) => {
                self.client = Some(Client { stream, state, debuggee });
                GdbStatus::Attached
            }
        };
        if self.status == GdbStatus::Detached {
            debugger.breakpoints.remove(Breakpoint::is_from_gdb);
            debugger.resume();
        }
        self.status
    }

    fn accept(&self, debugger: &mut Debugger, timeline: &Timeline) -> Option<Client> {
        let (stream, _) = self.listener.accept().ok()?;
        stream.set_nodelay(true).ok()?;
        stream.set_read_timeout(Some(NEXT_PACKET)).ok()?;
        stream.set_write_timeout(Some(STALLED)).ok()?;
        debugger.pause();
        let mut debuggee = Debuggee::new(timeline);
        let state = GdbStub::new(Replies::default()).run_state_machine(&mut debuggee).ok()?;
        Some(Client { stream, state, debuggee })
    }
}

/// Returns `None` if the connection has broken, or does not speak the protocol.
fn serve(stream: &mut TcpStream, mut state: State, debuggee: &mut Debuggee) -> Option<State> {
    let mut buffer = [0; 4096];
    let mut has_answered = false;
    for _ in 0..MOST_READS {
        state = match state {
            Protocol::Running(running) if !debuggee.debugger.is_running() => {
                let reason = debuggee.stop_reason();
                running.report_stop(debuggee, reason).ok()?
            }
            state => state,
        };
        has_answered |= send(stream, &mut state)?;
        if matches!(state, Protocol::Disconnected(_)) {
            return Some(state);
        }
        stream.set_nonblocking(!has_answered || debuggee.debugger.is_running()).ok()?;
        let length = match stream.read(&mut buffer) {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
            {
                break;
            }
            Ok(0) | Err(_) => return None,
            Ok(length) => length,
        };
        state = buffer[..length].iter().try_fold(state, |state, byte| receive(state, *byte, debuggee))?;
    }
    send(stream, &mut state)?;
    Some(state)
}

fn receive(state: State, byte: u8, debuggee: &mut Debuggee) -> Option<State> {
    let state = match state {
        Protocol::Idle(idle) => idle.incoming_data(debuggee, byte).ok()?,
        Protocol::Running(running) => running.incoming_data(debuggee, byte).ok()?,
        state => state,
    };
    match state {
        Protocol::CtrlCInterrupt(interrupted) => {
            debuggee.debugger.pause();
            interrupted.interrupt_handled(debuggee, Some(SingleThreadStopReason::Signal(Signal::SIGINT))).ok()
        }
        state => Some(state),
    }
}

/// Says whether there was anything to send.
fn send(stream: &mut TcpStream, state: &mut State) -> Option<bool> {
    let replies = std::mem::take(match state {
        Protocol::Idle(inner) => inner.borrow_conn(),
        Protocol::Running(inner) => inner.borrow_conn(),
        Protocol::CtrlCInterrupt(inner) => inner.borrow_conn(),
        Protocol::Disconnected(inner) => inner.borrow_conn(),
    });
    if !replies.0.is_empty() {
        stream.set_nonblocking(false).ok()?;
        Write::write_all(stream, &replies.0).ok()?;
    }
    Some(!replies.0.is_empty())
}
