//! Connections on the loopback address. Sending never waits, so a slow editor cannot hold up the machine.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

use super::connection::Link;

/// A peer that has left this much unread has gone.
const MOST_UNSENT: usize = 64 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub struct Listener {
    listener: TcpListener,
    port: u16,
}

pub(crate) struct Socket {
    stream: TcpStream,
    unsent: VecDeque<u8>,
    is_broken: bool,
}

impl Listener {
    /// Port 0 takes any that is free.
    pub fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn accept(&self) -> Option<Socket> {
        Socket::new(self.listener.accept().ok()?.0).ok()
    }
}

impl Socket {
    pub(crate) fn connect(port: u16) -> io::Result<Self> {
        Self::new(TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), LONGEST_WAIT)?)
    }

    fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        stream.set_write_timeout(Some(LONGEST_WAIT))?;
        Ok(Self { stream, unsent: VecDeque::new(), is_broken: false })
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() && !self.is_broken {
            match self.stream.write(self.unsent.as_slices().0) {
                Ok(length @ 1..) => drop(self.unsent.drain(..length)),
                Err(error) if is_passing(&error) => break,
                Ok(0) | Err(_) => self.is_broken = true,
            }
        }
        self.is_broken |= self.unsent.len() > MOST_UNSENT;
    }

    fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<usize> {
        if patience.is_zero() {
            return self.stream.read(buffer);
        }
        self.stream.set_read_timeout(Some(patience))?;
        self.stream.set_nonblocking(false)?;
        let read = self.stream.read(buffer);
        self.stream.set_nonblocking(true)?;
        read
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

impl Link for Socket {
    fn receive(&mut self, patience: Duration) -> Option<Vec<u8>> {
        self.flush();
        let mut buffer = [0; 1 << 16];
        match self.read(&mut buffer, patience) {
            Ok(length @ 1..) if self.unsent.len() <= MOST_UNSENT => Some(buffer[..length].to_vec()),
            Err(error) if is_passing(&error) && !self.is_broken => Some(Vec::new()),
            Ok(_) | Err(_) => None,
        }
    }

    fn send(&mut self, bytes: Vec<u8>) {
        if !self.is_broken {
            self.unsent.extend(bytes);
            self.flush();
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        if self.stream.set_nonblocking(false).is_ok() {
            self.flush();
        }
    }
}
