//! What the Filer is told from outside its task: its commands' requests, and which of its directories have changed.
//! Either sets its poll word.

mod changes;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use syracuse_kernel::program::TaskEnded;
use syracuse_kernel::{Calls, Module, Os, Result, TaskId};

use super::files::path;
use super::protocol::OpenAt;

/// Later ones are dropped, until the Filer has taken these.
const MOST_REQUESTS: usize = 256;
const MOST_BOOTED: usize = 4096;

#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Open(OpenAt),
    Close(String),
    Run { path: String, arguments: String },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inbox {
    /// The Filer's task and its poll word, while it runs.
    reader: Option<(TaskId, u32)>,
    requests: Vec<Request>,
    /// Whether each open directory has changed, by `changes::key`.
    watched: BTreeMap<String, bool>,
    /// The name of each file that is open for writing, by its handle.
    being_written: BTreeMap<u8, String>,
    /// The applications that have been booted, folded.
    booted: BTreeSet<String>,
}

impl Module for Inbox {
    const TITLE: &str = "Filer's inbox";

    fn register(calls: &mut Calls) {
        calls.trap("trap_filer_upcall", changes::upcall);
        calls.hook(|os, &TaskEnded(task): &TaskEnded| {
            if Self::of(os).reader.is_some_and(|(reader, _)| reader == task) {
                Self::of_mut(os).detach();
            }
        });
    }
}

impl Inbox {
    /// Makes the present task the one that is told.
    pub(crate) fn attach(os: &mut Os, poll_word: u32) -> Result {
        Self::of_mut(os).reader = Some((os.task_id(), poll_word));
        Self::ring(os)
    }

    pub(crate) fn detach(&mut self) {
        *self = Self { booted: std::mem::take(&mut self.booted), ..Self::default() };
    }

    pub(crate) fn is_read(&self) -> bool {
        self.reader.is_some()
    }

    pub(crate) fn post(os: &mut Os, request: Request) -> Result {
        let requests = &mut Self::of_mut(os).requests;
        if requests.len() < MOST_REQUESTS {
            requests.push(request);
        }
        Self::ring(os)
    }

    fn ring(os: &mut Os) -> Result {
        Self::of(os).reader.map_or(Ok(()), |(_, poll_word)| os.write_word(poll_word, 1))
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub(crate) fn is_booted(&self, application: &str) -> bool {
        self.booted.contains(&path::folded(application))
    }

    pub(crate) fn note_booted(&mut self, application: &str) {
        if self.booted.len() < MOST_BOOTED {
            self.booted.insert(path::folded(application));
        }
    }
}
