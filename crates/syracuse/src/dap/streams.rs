//! Standard input and output as the link to an editor. Each has a thread, so that neither can hold up the machine.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::time::{Duration, Instant};

use syracuse_debug::adapter::Link;
use syracuse_session::quit_requested;

/// How many reads or messages may wait for the other side.
const QUEUE: usize = 256;
/// An editor that reads nothing for this long has gone.
const STALLED: Duration = Duration::from_secs(30);
/// How long the last messages are given to leave.
const LAST_WORDS: Duration = Duration::from_secs(2);

pub(super) struct StandardStreams {
    incoming: Receiver<Vec<u8>>,
    /// `None` once the editor has stopped reading.
    outgoing: Option<SyncSender<Vec<u8>>>,
    /// Disconnects when the writing thread ends.
    all_written: Receiver<()>,
}

impl StandardStreams {
    pub(super) fn take() -> io::Result<Self> {
        let (mut input, mut output) = private_streams()?;
        let (arrivals, incoming) = mpsc::sync_channel(QUEUE);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                match input.read(&mut buffer) {
                    Ok(length @ 1..) if arrivals.send(buffer[..length].to_vec()).is_ok() => {}
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(_) | Err(_) => return,
                }
            }
        });
        let (outgoing, departures) = mpsc::sync_channel::<Vec<u8>>(QUEUE);
        let (is_writing, all_written) = mpsc::channel();
        std::thread::spawn(move || {
            let _ = departures.iter().try_for_each(|bytes| output.write_all(&bytes).and_then(|()| output.flush()));
            drop(is_writing);
        });
        Ok(Self { incoming, outgoing: Some(outgoing), all_written })
    }
}

/// From now on whatever else prints, such as a library or `screenshot /dev/stdout`, goes to standard error, and whatever
/// else reads finds nothing.
#[cfg(unix)]
fn private_streams() -> io::Result<(std::fs::File, std::fs::File)> {
    use std::os::fd::AsFd;

    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input.into(), output.into()))
}

#[cfg(not(unix))]
fn private_streams() -> io::Result<(io::Stdin, io::Stdout)> {
    Ok((io::stdin(), io::stdout()))
}

impl Link for StandardStreams {
    fn receive(&mut self, patience: Duration) -> Option<Vec<u8>> {
        self.outgoing.as_ref()?;
        match self.incoming.recv_timeout(patience) {
            Ok(bytes) => Some(bytes),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    fn send(&mut self, mut bytes: Vec<u8>) {
        let started = Instant::now();
        while let Some(outgoing) = &self.outgoing {
            match outgoing.try_send(bytes) {
                Ok(()) => return,
                Err(TrySendError::Full(unsent)) if started.elapsed() < STALLED && !quit_requested() => bytes = unsent,
                Err(_) => return self.outgoing = None,
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for StandardStreams {
    fn drop(&mut self) {
        self.outgoing = None;
        let _ = self.all_written.recv_timeout(LAST_WORDS);
    }
}
