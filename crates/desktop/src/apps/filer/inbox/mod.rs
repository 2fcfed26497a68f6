//! What the Filer is told from outside its task: its commands' requests, and which of its directories have changed.
//! Either rings its bell.

mod changes;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use syracuse_kernel::program::FirstTaskIdle;
use syracuse_kernel::{Calls, Continuation, Module, Os, Result};

use super::files::path;
use super::protocol::{FILER, OpenAt};
use crate::apps::runtime::Apps;
use crate::wimp::is_state_desktop;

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
    requests: Vec<Request>,
    /// Whether each open directory has changed, by `changes::key`.
    watched: BTreeMap<String, bool>,
    /// The name of each file that is open for writing, by its handle.
    being_written: BTreeMap<u8, String>,
    /// The applications that have been booted, folded.
    booted: BTreeSet<String>,
    /// A program that counts as started from the desktop has asked for something to be opened.
    needs_desktop: bool,
}

impl Module for Inbox {
    const TITLE: &str = "Filer's inbox";

    fn register(calls: &mut Calls) {
        calls.trap("trap_filer_upcall", changes::upcall);
        calls.hook(|os, _: &FirstTaskIdle| {
            if Self::of(os).needs_desktop {
                os.then(ShowDirectories);
            }
        });
        calls.continuation::<ShowDirectories>();
    }
}

/// The program has ended. Unless a desktop has been and gone meanwhile, one is started for its directories.
#[derive(Clone, Serialize, Deserialize)]
struct ShowDirectories;

impl Continuation for ShowDirectories {
    const NAME: &str = "showing the Filer's directories";

    fn resume(self, os: &mut Os) -> Result {
        if std::mem::take(&mut Inbox::of_mut(os).needs_desktop) {
            os.command("Desktop");
        }
        Ok(())
    }
}

impl Inbox {
    pub(crate) fn is_read(os: &Os) -> bool {
        Apps::of(os).is_running(FILER)
    }

    /// It is kept until the Filer next runs.
    pub(crate) fn post(os: &mut Os, request: Request) {
        let is_in_desktop = is_state_desktop(os);
        Self::of_mut(os).needs_desktop |= is_in_desktop && !matches!(request, Request::Close(_));
        let requests = &mut Self::of_mut(os).requests;
        if requests.len() < MOST_REQUESTS {
            requests.push(request);
        }
        Apps::ring(os, FILER);
    }

    /// For a Filer that has just started. The last one may have been killed with windows open.
    pub(crate) fn begin(os: &mut Os) -> Result {
        Self::of_mut(os).watched.clear();
        Apps::ring(os, FILER);
        Ok(())
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        self.needs_desktop = false;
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
