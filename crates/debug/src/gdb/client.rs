//! One connection. The protocol's library answers most packets, and the debugger's owner is asked about the rest.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as Protocol;
use gdbstub::stub::{DisconnectReason, GdbStub};
use syracuse_timeline::Timeline;

use super::debuggee::Debuggee;
use super::packets::{Message, Reader, console_line, framed, is_consistent, unhex};
use super::registers::CoreRegisters;
use super::{GdbRequest, GdbStatus};
use crate::debugger::Debugger;

/// GDB sends its packets in bursts, each after the answer to the last, so it pays to wait a moment for the next.
const NEXT_PACKET: Duration = Duration::from_millis(2);
/// A client that takes no data for this long has gone.
const STALLED: Duration = Duration::from_secs(5);
/// Bounds one poll, however much a client sends.
const MOST_READS: usize = 64;
const REFUSAL: &[u8] = b"E16";
const STALE_REGISTERS: &str = "GDB still has the old registers: use 'maintenance flush register-cache'";
const REPLACED: &str = "The program has been reloaded. If it has changed, GDB needs its symbols: use 'run', or 'file'";

/// What the library has written.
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

/// A packet that is with the debugger's owner.
struct Errand {
    /// Until the owner takes it.
    request: Option<GdbRequest>,
    outcome: Option<Result<(), String>>,
    /// The packet to be given to the library afterwards, unless it is a command.
    packet: Option<Vec<u8>>,
    /// As they were before it.
    registers: CoreRegisters,
}

pub(super) struct Client {
    link: Link,
    debuggee: Debuggee,
}

struct Link {
    stream: TcpStream,
    reader: Reader,
    received: VecDeque<Message>,
    to_send: Vec<u8>,
    /// There is none after a packet that the library could not read.
    state: Option<State>,
    /// The packet in which the client said what it can do.
    features: Vec<u8>,
    errand: Option<Errand>,
    status: GdbStatus,
}

impl Client {
    pub(super) fn new(stream: TcpStream, timeline: &Timeline) -> Option<Self> {
        stream.set_nodelay(true).ok()?;
        stream.set_read_timeout(Some(NEXT_PACKET)).ok()?;
        stream.set_write_timeout(Some(STALLED)).ok()?;
        let link = Link {
            stream,
            reader: Reader::default(),
            received: VecDeque::new(),
            to_send: Vec::new(),
            state: None,
            features: Vec::new(),
            errand: None,
            status: GdbStatus::Attached,
        };
        Some(Self { link, debuggee: Debuggee::new(timeline) })
    }

    /// Whether a packet has come. There is no answer if the client has gone, or speaks something else: a web page
    /// could otherwise send packets in the body of a request.
    pub(super) fn has_spoken(&mut self) -> Option<bool> {
        self.link.receive(false)?;
        match self.link.received.front() {
            Some(Message::Foreign) => None,
            first => Some(first.is_some()),
        }
    }

    pub(super) fn serve(&mut self, debugger: &mut Debugger, timeline: &mut Timeline) -> GdbStatus {
        let loan = self.debuggee.borrow(debugger, timeline);
        if self.link.serve(loan.debuggee).is_none() {
            self.link.status = if loan.debuggee.was_killed { GdbStatus::Killed } else { GdbStatus::Detached };
        }
        self.link.status
    }

    pub(super) fn take_request(&mut self) -> Option<GdbRequest> {
        self.link.errand.as_mut()?.request.take()
    }

    pub(super) fn answer(&mut self, outcome: Result<(), String>) -> bool {
        self.link.errand.as_mut().map(|errand| errand.outcome = Some(outcome)).is_some()
    }

    pub(super) fn note_entry(&mut self, timeline: &Timeline) {
        self.debuggee.entry = Some((timeline.machine().cpu().pc(), timeline.position()));
    }

    pub(super) fn note_replacement(&mut self) {
        self.debuggee.was_replaced = true;
    }

    pub(super) fn quit(&mut self) {
        self.link.status = GdbStatus::Killed;
    }
}

impl Link {
    /// Returns `None` if the connection has broken.
    fn serve(&mut self, debuggee: &mut Debuggee) -> Option<()> {
        let mut has_answered = false;
        for _ in 0..MOST_READS {
            self.follow_errand(debuggee);
            self.report_stop(debuggee);
            while self.is_listening()
                && let Some(message) = self.received.pop_front()
            {
                self.handle(message, debuggee);
                self.report_stop(debuggee);
            }
            has_answered |= self.send()?;
            if !self.is_listening() || !self.receive(has_answered && !debuggee.debugger.is_running())? {
                break;
            }
        }
        Some(())
    }

    fn is_listening(&self) -> bool {
        self.status == GdbStatus::Attached && self.errand.as_ref().is_none_or(|errand| errand.outcome.is_some())
    }

    /// Says whether anything came.
    fn receive(&mut self, should_wait: bool) -> Option<bool> {
        let mut buffer = [0; 4096];
        self.stream.set_nonblocking(!should_wait).ok()?;
        match self.stream.read(&mut buffer).map_err(|error| error.kind()) {
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => Some(false),
            // What a client sent before it left still counts.
            Ok(0) | Err(_) => (!self.received.is_empty()).then_some(false),
            Ok(length) => {
                self.received.extend(buffer[..length].iter().filter_map(|byte| self.reader.take(*byte)));
                Some(true)
            }
        }
    }

    /// Says whether there was anything to send.
    fn send(&mut self) -> Option<bool> {
        let bytes = std::mem::take(&mut self.to_send);
        if !bytes.is_empty() {
            self.stream.set_nonblocking(false).ok()?;
            Write::write_all(&mut self.stream, &bytes).ok()?;
        }
        Some(!bytes.is_empty())
    }

    fn handle(&mut self, message: Message, debuggee: &mut Debuggee) {
        let is_running = matches!(self.state, Some(Protocol::Running(_)));
        match message {
            Message::Foreign => {}
            Message::Damaged => self.to_send.push(b'-'),
            Message::Interrupt if is_running => debuggee.interrupt(),
            Message::Interrupt => debuggee.debugger.pause(),
            // Nothing may be asked of a machine that is running.
            Message::Packet(_) if is_running => self.to_send.push(b'+'),
            Message::Packet(packet) => {
                self.to_send.push(b'+');
                // GDB gives up on a command at Ctrl+C, and says nothing of it.
                if self.errand.take().is_some() {
                    debuggee.debugger.pause();
                }
                self.handle_packet(packet, debuggee);
            }
        }
    }

    fn handle_packet(&mut self, packet: Vec<u8>, debuggee: &mut Debuggee) {
        let registers = CoreRegisters::of(debuggee.timeline.machine());
        let errand = |request, packet| Some(Errand { request: Some(request), outcome: None, packet, registers });
        // GDB lists the threads at each stop that it shows, and at no other.
        if packet == b"qfThreadInfo" {
            debuggee.note_stop_shown();
        }
        if let Some(digits) = packet.strip_prefix(b"qRcmd,") {
            match unhex(digits).map(String::from_utf8) {
                Some(Ok(line)) => self.errand = errand(GdbRequest::Command(line), None),
                _ => self.to_send.extend(framed(REFUSAL)),
            }
        } else if packet.starts_with(b"vRun;") {
            self.errand = errand(GdbRequest::Restart, Some(packet));
        } else if is_consistent(&packet) {
            self.pass_on(&packet, debuggee);
        } else {
            self.to_send.extend(framed(REFUSAL));
        }
    }

    /// Sends what a command has printed, and ends it once the machine has stopped.
    fn follow_errand(&mut self, debuggee: &mut Debuggee) {
        if self.errand.as_ref().is_some_and(|errand| errand.packet.is_none()) {
            self.to_send.extend(debuggee.debugger.take_output().iter().flat_map(|line| console_line(line)));
        }
        let is_over = |errand: &mut Errand| errand.outcome.is_some() && !debuggee.debugger.is_running();
        let Some(Errand { outcome: Some(outcome), packet, registers, .. }) = self.errand.take_if(is_over) else {
            return;
        };
        if packet.is_none() && registers != CoreRegisters::of(debuggee.timeline.machine()) {
            debuggee.note_stop_shown();
            self.to_send.extend(console_line(STALE_REGISTERS));
        }
        match (outcome, packet) {
            (Ok(()), Some(packet)) => self.pass_on(&packet, debuggee),
            (Ok(()), None) => self.to_send.extend(framed(b"OK")),
            (Err(cause), None) => self.to_send.extend([console_line(&cause), framed(REFUSAL)].concat()),
            (Err(_), Some(_)) => self.to_send.extend(framed(REFUSAL)),
        }
    }

    fn report_stop(&mut self, debuggee: &mut Debuggee) {
        if matches!(self.state, Some(Protocol::Running(_)))
            && let Some(reason) = debuggee.stop_reason()
            && let Some(Protocol::Running(running)) = self.state.take()
        {
            if std::mem::take(&mut debuggee.was_replaced) {
                self.to_send.extend(console_line(REPLACED));
            }
            self.adopt(running.report_stop(debuggee, reason).ok(), debuggee);
        }
    }

    /// Gives a packet to the library.
    fn pass_on(&mut self, packet: &[u8], debuggee: &mut Debuggee) {
        let state = self.state.take().or_else(|| self.fresh_state(debuggee));
        let state = state.and_then(|state| feed(state, packet, debuggee));
        if state.is_some() && packet.starts_with(b"qSupported") {
            self.features = packet.to_vec();
        }
        self.adopt(state, debuggee);
    }

    fn fresh_state(&self, debuggee: &mut Debuggee) -> Option<State> {
        let mut state = GdbStub::new(Replies::default()).run_state_machine(debuggee).ok()?;
        if !self.features.is_empty() {
            state = feed(state, &self.features, debuggee)?;
            take_replies(&mut state);
        }
        Some(state)
    }

    /// Sends what the library has said, and sees whether it has ended the session.
    fn adopt(&mut self, state: Option<State>, debuggee: &Debuggee) {
        let Some(mut state) = state else { return self.to_send.extend(framed(REFUSAL)) };
        // Every packet has been acknowledged already.
        self.to_send.extend(take_replies(&mut state).into_iter().skip_while(|byte| *byte == b'+'));
        let Protocol::Disconnected(end) = state else { return self.state = Some(state) };
        match end.get_reason() {
            DisconnectReason::Kill => {
                // The library leaves this answer unfinished.
                self.to_send.truncate(self.to_send.iter().rposition(|byte| *byte == b'+').map_or(0, |last| last + 1));
                self.to_send.extend(framed(b"OK"));
                self.status = GdbStatus::Killed;
            }
            DisconnectReason::Disconnect => self.status = GdbStatus::Detached,
            // The program has ended, and GDB may start it again.
            _ if debuggee.is_extended => self.state = Some(end.return_to_idle()),
            _ => self.status = GdbStatus::Detached,
        }
    }
}

fn feed(state: State, packet: &[u8], debuggee: &mut Debuggee) -> Option<State> {
    framed(packet).into_iter().try_fold(state, |state, byte| match state {
        Protocol::Idle(idle) => idle.incoming_data(debuggee, byte).ok(),
        state => Some(state),
    })
}

fn take_replies(state: &mut State) -> Vec<u8> {
    let replies = match state {
        Protocol::Idle(inner) => inner.borrow_conn(),
        Protocol::Running(inner) => inner.borrow_conn(),
        Protocol::CtrlCInterrupt(inner) => inner.borrow_conn(),
        Protocol::Disconnected(inner) => inner.borrow_conn(),
    };
    std::mem::take(&mut replies.0)
}
