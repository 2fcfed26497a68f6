//! The host's end of the printer and serial ports.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::user_files::UserFiles;
use crate::discs::Discs;
use crate::report::{Error, Message, Result, cause, shown};
use crate::settings::{Options, SerialPort};

/// The most that is held for a port whose file or terminal is not taking bytes.
const BACKLOG_LIMIT: usize = 16 << 20;

struct Sink {
    path: PathBuf,
    file: File,
    backlog: Vec<u8>,
    complained: bool,
}

impl Sink {
    fn new(path: PathBuf, file: File) -> Self {
        Self { path, file, backlog: Vec::new(), complained: false }
    }

    fn append_to(path: &Path, files: &UserFiles) -> Result<Self> {
        let file = files.append_to(path).map_err(|error| Error::file(path, error))?;
        Ok(Self::new(path.to_owned(), file))
    }

    fn queue(&mut self, bytes: &[u8]) {
        if self.backlog.len() < BACKLOG_LIMIT {
            self.backlog.extend_from_slice(bytes);
        }
    }

    fn drain(&mut self, messages: &mut Vec<Message>) {
        while !self.backlog.is_empty() {
            match self.file.write(&self.backlog) {
                Ok(0) => return,
                Ok(written) => drop(self.backlog.drain(..written)),
                Err(error) => {
                    if error.kind() != io::ErrorKind::WouldBlock && !std::mem::replace(&mut self.complained, true) {
                        let (path, cause) = (shown(&self.path), cause(&error));
                        messages.push(Message::Warning(format!("{path}: the port's output is held back: {cause}")));
                    }
                    return;
                }
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Ports {
    printer: Option<Sink>,
    serial: Option<Sink>,
    /// The terminal's own end, held open so that programs may come and go at it.
    terminal: Option<File>,
}

impl Ports {
    pub(crate) fn open(options: &Options, discs: &mut Discs) -> Result<Self> {
        let files = UserFiles::of(options, discs);
        let append_to = |path| Sink::append_to(path, &files);
        let printer = options.printer.as_deref().map(append_to).transpose()?;
        let (serial, terminal) = match &options.serial {
            None => (None, None),
            Some(SerialPort::File(path)) => (Some(append_to(path)?), None),
            Some(SerialPort::Terminal) => {
                let (sink, terminal) = pseudo_terminal().map_err(|error| {
                    Error::Other(format!(
                        "no pseudo-terminal is to be had: {}; send the serial port to a file",
                        cause(&error)
                    ))
                })?;
                discs.messages.push(Message::Info(format!("the serial port is {}", shown(&sink.path))));
                (Some(sink), Some(terminal))
            }
        };
        Ok(Self { printer, serial, terminal })
    }

    pub(crate) fn print(&mut self, bytes: &[u8]) {
        self.printer.iter_mut().for_each(|sink| sink.queue(bytes));
    }

    pub(crate) fn transmit(&mut self, bytes: &[u8]) {
        self.serial.iter_mut().for_each(|sink| sink.queue(bytes));
    }

    pub(crate) fn drain(&mut self, messages: &mut Vec<Message>) {
        self.printer.iter_mut().chain(&mut self.serial).for_each(|sink| sink.drain(messages));
    }

    /// Up to `limit` of the bytes that have been typed at the terminal.
    pub(crate) fn receive(&mut self, limit: usize) -> Vec<u8> {
        let (Some(sink), Some(_)) = (&mut self.serial, &self.terminal) else { return Vec::new() };
        let mut bytes = vec![0; limit];
        let count = sink.file.read(&mut bytes).unwrap_or(0);
        bytes.truncate(count);
        bytes
    }
}

#[cfg(unix)]
fn pseudo_terminal() -> io::Result<(Sink, File)> {
    use std::os::unix::ffi::OsStringExt;

    use rustix::fs::{Mode, OFlags};
    use rustix::{pty, termios};

    let ours = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
    pty::grantpt(&ours)?;
    pty::unlockpt(&ours)?;
    rustix::fs::fcntl_setfl(&ours, OFlags::NONBLOCK)?;
    let path = PathBuf::from(std::ffi::OsString::from_vec(pty::ptsname(&ours, Vec::new())?.into_bytes()));
    let terminal = rustix::fs::open(&path, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())?;
    // Left as it starts, the terminal would echo the guest's own bytes back to it.
    let mut settings = termios::tcgetattr(&terminal)?;
    settings.make_raw();
    termios::tcsetattr(&terminal, termios::OptionalActions::Now, &settings)?;
    Ok((Sink::new(path, ours.into()), terminal.into()))
}

#[cfg(not(unix))]
fn pseudo_terminal() -> io::Result<(Sink, File)> {
    Err(io::Error::other("this platform has none"))
}
