//! Running backwards, to a given moment or to the last breakpoint.

use syracuse_machine::{Limit, Machine, Stop, Stops};
use syracuse_timeline::{Position, Search, Timeline};

use super::{Debugger, Halt, previous_line};
use crate::basic;
use crate::breakpoints::{Breakpoints, Hit};
use crate::error::Result;
use crate::symbols::Symbols;

/// Looks for hits before `origin`.
struct HitSearch<'a> {
    breakpoints: &'a mut Breakpoints,
    symbols: &'a Symbols,
    origin: Position,
}

impl Search for HitSearch<'_> {
    /// Where to stop, and why.
    type Found = (Limit, Hit);

    fn restart(&mut self, machine: &Machine) {
        self.breakpoints.look_again(machine);
    }

    fn stops(&self, machine: &Machine) -> Stops {
        self.breakpoints.stops(machine)
    }

    fn test(&mut self, machine: &Machine, stop: &Stop, has_moved: bool) -> Option<Self::Found> {
        let mut hits = self.breakpoints.hits(stop, has_moved, machine, self.symbols);
        let here = Position::of(machine);
        hits.retain(|hit| !self.breakpoints.numbered(hit.number).is_ok_and(|it| it.passed_over(here)));
        let landing = |hit: Hit| match hit.watched {
            Some(_) => Some((here.one_step_back(), hit)),
            None => (here < self.origin).then_some((here.limit(), hit)),
        };
        hits.into_iter().filter(|hit| !hit.only_logs).filter_map(landing).min_by_key(|(_, hit)| hit.watched.is_some())
    }
}

impl Debugger {
    /// Goes back to an earlier time or count of instructions, and pauses there.
    pub(crate) fn go_back(&mut self, timeline: &mut Timeline, target: Limit) -> Result<()> {
        timeline.go_back(target)?;
        self.arrive_in_the_past(timeline);
        Ok(())
    }

    fn arrive_in_the_past(&mut self, timeline: &Timeline) {
        self.pause();
        self.halt = Some(Halt::Done);
        self.narrate(timeline.machine());
    }

    /// Goes back to where a source line was last come to, and says whether the history has one.
    pub(crate) fn go_back_a_line(&mut self, timeline: &mut Timeline, is_basic: bool, over_calls: bool) -> bool {
        let found = match is_basic {
            true => basic::previous_line(timeline, over_calls),
            false => previous_line(timeline, self.symbols(), over_calls),
        };
        found.inspect(|_| self.arrive_in_the_past(timeline)).is_some()
    }

    /// Goes back to the latest hit of a breakpoint, or to just before the latest access that a watchpoint covers.
    /// With neither in the history, the machine stays where it is.
    pub(crate) fn reverse_continue(&mut self, timeline: &mut Timeline) -> Option<Hit> {
        self.pause();
        self.halt = Some(Halt::StartOfHistory);
        timeline.oldest()?;
        let origin = timeline.position();
        let mut search = HitSearch { breakpoints: &mut self.breakpoints, symbols: self.program.symbols(), origin };
        let (landing, hit) = timeline.search(&mut search).unzip();
        timeline.seek(landing.unwrap_or(origin.limit()));
        hit
    }
}
