//! The time that a program takes between two instructions.
//!
//! The figures are those of the run up to the present. Going back forgets the later laps, and running on finds them
//! again, so none is counted twice.

use std::collections::VecDeque;

use syracuse_machine::{Machine, Time};

use super::mark::Mark;
use crate::error::{Result, refuse};
use crate::recorders::memory_cycle;

/// How many laps can be taken back. They take 8 MB.
const MOST_RECENT: usize = 1 << 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lap {
    pub start: Time,
    pub length: Time,
    /// The frame in which it started.
    pub frame: u64,
    /// It passed its first instruction again before it reached the second.
    came_round: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    pub laps: u64,
    pub total: Time,
    pub least: Time,
    /// The first of the longest.
    pub worst: Lap,
    pub last: Lap,
    /// How many laps passed their first instruction more than once.
    pub came_round: u64,
}

pub struct Stopwatch {
    pub name: String,
    pub(super) marks: [Mark; 2],
    figures: Figures,
    /// The laps that the machine may yet go back past, and the figures of those before them.
    recent: VecDeque<Lap>,
    settled: Figures,
    running: Option<Lap>,
}

impl Lap {
    fn end(&self) -> Time {
        self.start + self.length
    }
}

impl Figures {
    fn add(&mut self, lap: Lap) {
        if self.laps == 0 || lap.length < self.least {
            self.least = lap.length;
        }
        if self.laps == 0 || lap.length > self.worst.length {
            self.worst = lap;
        }
        self.laps += 1;
        self.total += lap.length;
        self.last = lap;
        self.came_round += u64::from(lap.came_round);
    }

    pub fn mean(&self) -> Time {
        Time(self.total.0 / self.laps.max(1))
    }
}

impl Stopwatch {
    pub const HEADINGS: [&str; 6] = ["stopwatch", "laps", "least", "mean", "worst", "in frame"];

    pub(crate) fn new(name: String, marks: [Mark; 2], machine: &Machine) -> Self {
        let figures = Figures::default();
        let mut stopwatch = Self { name, marks, figures, recent: VecDeque::new(), settled: figures, running: None };
        stopwatch.reset(machine);
        stopwatch
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    pub(crate) fn reset(&mut self, machine: &Machine) {
        self.figures = Figures::default();
        self.settled = Figures::default();
        self.recent.clear();
        self.running = None;
        self.arrive(machine);
    }

    pub(super) fn addresses(&self) -> impl Iterator<Item = u32> {
        self.marks.iter().filter_map(|mark| mark.address)
    }

    /// The processor has come to another instruction, which it has yet to execute.
    pub(super) fn arrive(&mut self, machine: &Machine) {
        let here = Some(machine.cpu().pc());
        let [from, to] = &self.marks;
        if here == to.address
            && let Some(lap) = self.running.take()
        {
            let lap = Lap { length: machine.now() - lap.start, ..lap };
            self.figures.add(lap);
            self.recent.push_back(lap);
        }
        // A lap that could not be taken back is not timed again.
        if here == from.address && machine.now() >= self.settled.last.end() {
            match &mut self.running {
                Some(lap) => lap.came_round = true,
                None => self.running = Some(Lap { start: machine.now(), frame: machine.frames(), ..Lap::default() }),
            }
        }
    }

    /// Sums up the laps that ended before the history starts.
    pub(super) fn settle(&mut self, oldest: Time) {
        loop {
            let is_full = self.recent.len() > MOST_RECENT;
            let Some(lap) = self.recent.pop_front_if(|lap| is_full || lap.end() <= oldest) else { break };
            self.settled.add(lap);
        }
    }

    pub(super) fn go_back(&mut self, machine: &Machine) {
        let now = machine.now();
        let kept = self.recent.partition_point(|lap| lap.end() <= now);
        if let Some(&unfinished) = self.recent.get(kept) {
            self.running = Some(unfinished);
            self.recent.truncate(kept);
            self.figures = self.settled;
            self.recent.iter().for_each(|lap| self.figures.add(*lap));
        }
        self.running.take_if(|lap| lap.start > now);
        if self.running.is_none() {
            self.arrive(machine);
        }
    }

    /// What `NAME.figure` is in an expression.
    pub(super) fn figure(&self, figure: &str, machine: &Machine) -> Result<u64> {
        let figures = &self.figures;
        let cycles = |time: Time| time.0 / memory_cycle(machine).0;
        let value = match figure {
            "laps" => return Ok(figures.laps),
            "total" => cycles(figures.total),
            "least" => cycles(figures.least),
            "mean" => cycles(figures.mean()),
            "worst" => cycles(figures.worst.length),
            "last" => cycles(figures.last.length),
            "worst_frame" => figures.worst.frame,
            _ => refuse!("a stopwatch has no '{figure}': choose laps, least, mean, worst, last, total or worst_frame"),
        };
        // A budget must not be met by code that never ran.
        self.require_laps().map(|()| value)
    }

    pub(crate) fn require_laps(&self) -> Result<()> {
        let [from, to] = &self.marks;
        if self.figures.laps == 0 {
            refuse!("'{}' has no laps: run the program from {} to {} first", self.name, from.text, to.text);
        }
        Ok(())
    }

    /// The cells under [`HEADINGS`](Self::HEADINGS). A time is in cycles, milliseconds and as a share of a frame.
    pub fn row(&self, machine: &Machine) -> Vec<String> {
        let figures = &self.figures;
        let mut cells = vec![self.name.clone(), figures.laps.to_string()];
        if figures.laps > 0 {
            cells.extend([figures.least, figures.mean(), figures.worst.length].map(|time| {
                let cycles = time.0 / memory_cycle(machine).0;
                let share = 100.0 * time.0 as f64 / machine.frame().period.0.max(1) as f64;
                format!("{cycles} ({:.3} ms, {share:.1}%)", time.as_secs_f64() * 1000.0)
            }));
            cells.push(figures.worst.frame.to_string());
        }
        cells
    }

    /// What the figures do not show, and a reader should know.
    pub fn remark(&self) -> Option<String> {
        let name = &self.name;
        let [from, to] = &self.marks;
        if let Some(lost) = self.marks.iter().find(|mark| mark.address.is_none()) {
            return Some(format!("{name} is stopped, since the symbols no longer give {}", lost.text));
        }
        let count = self.figures.came_round;
        (count > 0).then(|| {
            format!(
                "{name} passed {} again before {} in {count} laps, each timed from the first pass",
                from.text, to.text
            )
        })
    }
}
