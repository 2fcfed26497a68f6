//! The breakpoints that the editor wants, which it may ask for before there is a machine to set them on.

use std::path::PathBuf;

/// Each request replaces all of one group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Source(PathBuf),
    Functions,
    Instructions,
    Data,
    Exceptions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    /// Of the group's source, from 1.
    Line(u32),
    /// A `break` or a `watch`, without its options.
    Command(String),
    /// Why it can never be set.
    Nowhere(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StopOptions {
    pub hit: Option<String>,
    pub condition: Option<String>,
    pub log: Option<String>,
}

/// The debugger's breakpoint that stands for one of the editor's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Placed {
    pub number: u32,
    /// The number alone would not do, since another machine's debugger counts afresh.
    pub command: String,
}

/// What the editor is told of a breakpoint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    /// Why it cannot stop the machine at present.
    pub fault: Option<String>,
    pub place: Option<(PathBuf, u32)>,
    pub address: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct WantedStop {
    pub id: u32,
    pub group: Group,
    pub site: Site,
    pub options: StopOptions,
    /// Or else why it is not.
    pub placed: Result<Placed, String>,
    pub reported: Report,
}

#[derive(Default)]
pub(crate) struct WantedStops {
    pub all: Vec<WantedStop>,
    last_id: u32,
    /// The machine's generation and the symbols' revision when those that are not set were last tried.
    pub tried_at: Option<(u64, u64)>,
}

impl WantedStops {
    /// Makes these a group's members, at the end of the list and in order, and returns those that it no longer has.
    /// One that is unchanged keeps its identity, and so its count of hits.
    pub(crate) fn replace(&mut self, group: &Group, members: Vec<(Site, StopOptions)>) -> Vec<WantedStop> {
        let mut old: Vec<_> = self.all.extract_if(.., |stop| stop.group == *group).collect();
        for (site, options) in members {
            let kept = old.iter().position(|stop| stop.site == site && stop.options == options);
            let stop = kept.map(|index| old.swap_remove(index)).unwrap_or_else(|| {
                self.last_id += 1;
                let placed = Err("the program has not been started yet".to_owned());
                WantedStop {
                    id: self.last_id,
                    group: group.clone(),
                    site,
                    options,
                    placed,
                    reported: Report::default(),
                }
            });
            self.all.push(stop);
        }
        old
    }

    /// The one that the debugger knows by this number.
    pub(crate) fn numbered(&self, number: u32) -> Option<&WantedStop> {
        self.all.iter().find(|stop| stop.placed.as_ref().is_ok_and(|placed| placed.number == number))
    }
}
