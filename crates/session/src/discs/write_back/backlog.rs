//! When a disc's changes are next to be saved, and what the user has been told of them.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use syracuse_media::text::printable;

use crate::report::{Message, cause, shown};

/// Long enough to gather a burst of writes, short enough that they are on the host within a second.
const PATIENCE: Duration = Duration::from_millis(300);
const RETRY: Duration = Duration::from_secs(2);
/// The machine runs for at least this many times as long as saving takes, so that a long job stays linear.
const WAIT_PER_COST: u32 = 8;

#[derive(Default)]
pub(crate) struct Backlog {
    since: Option<Instant>,
    /// How long the last attempt took.
    cost: Duration,
    failed: bool,
    told_of_memory: bool,
}

impl Backlog {
    /// Notes that there are changes which could not be saved.
    pub(crate) fn mark_failed(&mut self) {
        self.since = Some(Instant::now());
        self.failed = true;
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    pub(crate) fn add(&mut self) {
        self.since.get_or_insert_with(Instant::now);
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.since.is_some()
    }

    /// Whether changes are waiting, and no attempt to save them has failed.
    pub(crate) fn is_fresh(&self) -> bool {
        self.is_waiting() && !self.failed
    }

    pub(crate) fn is_due(&self) -> bool {
        let wait = if self.failed { RETRY } else { PATIENCE };
        self.since.is_some_and(|since| since.elapsed() >= wait.max(self.cost * WAIT_PER_COST))
    }

    pub(crate) fn note_cost(&mut self, cost: Duration) {
        self.cost = cost;
    }

    /// Starts the wait again, after a search that took `cost` and found no moment at which the disc was fit to save.
    pub(crate) fn put_off(&mut self, cost: Duration) {
        self.since = Some(Instant::now());
        self.cost = cost;
    }

    pub(crate) fn clear(&mut self) {
        self.since = None;
        self.failed = false;
    }

    /// Takes note of an attempt to save the changes to `name` in `place`.
    pub(crate) fn settle(&mut self, result: io::Result<()>, name: &str, place: &Path, messages: &mut Vec<Message>) {
        let name = printable(name);
        match result {
            Ok(()) => {
                if self.failed {
                    messages.push(Message::Info(format!("the changes to {name} have now been saved")));
                }
                self.clear();
            }
            Err(error) => {
                if !self.failed {
                    let (place, cause) = (shown(place), cause(&error));
                    messages.push(Message::Unsaved(format!(
                        "the changes to {name} cannot be saved in {place}: {cause}; they are kept, and will be tried again"
                    )));
                }
                self.mark_failed();
            }
        }
    }

    /// Warns, once, that the changes to `name` are held only in memory.
    pub(crate) fn tell_of_memory(&mut self, name: &str, messages: &mut Vec<Message>) {
        if !std::mem::replace(&mut self.told_of_memory, true) {
            let text = format!("{} is never written, so its changes last only for this run", printable(name));
            messages.push(Message::Warning(text));
        }
    }
}
