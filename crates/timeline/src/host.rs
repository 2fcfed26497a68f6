//! A host whose discs follow the machine back in time.

use syracuse_machine::{Host, NoHost, Request};

/// The machine's calls on its host are numbered from 0, since it was switched on or its state was loaded. A machine
/// that has gone back and taken another turn uses the same numbers again.
pub trait Rewindable: Host {
    /// The next call has this number. Any that had it or a later one were on a line of history that has been left.
    fn expect_call(&mut self, _number: usize) {}

    /// The journal has answered a call, with success. The host has had it before, unless a recording is playing.
    fn repeat(&mut self, _number: usize, _request: &Request<'_>) {}

    /// The first call that the host can still take back. The history does not reach back past it.
    fn earliest_call(&self) -> usize {
        0
    }
}

impl Rewindable for NoHost {}
