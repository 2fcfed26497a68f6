//! Checks one engine against the reference.
//!
//! It takes snapshots, so it is `#[inline]` for the same reason as they are.

use std::fmt;

use crate::{Engine, Host, Limit, Machine, Reply, Request, Stop};
use syracuse_media::volume::VolumeError;

type Answer = Result<Reply, VolumeError>;

/// The first instruction after which two engines disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// Counted from power-on, from 1.
    pub instruction: u64,
    pub address: u32,
    pub word: Option<u32>,
    pub difference: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { instruction, address, word, difference } = self;
        let word = word.map_or_else(|| "unreadable".to_owned(), |word| format!("&{word:08X}"));
        write!(formatter, "the engines differ after instruction {instruction} ({word} at &{address:X}): {difference}")
    }
}

impl std::error::Error for Divergence {}

/// Passes requests on, and keeps the answers.
struct Recorder<'a>(&'a mut dyn Host, Vec<Answer>);

impl Host for Recorder<'_> {
    fn call(&mut self, request: Request<'_>) -> Answer {
        let answer = self.0.call(request);
        self.1.push(answer.clone());
        answer
    }

    fn notify(&mut self, volume: Option<u8>, event: crate::FileEvent<'_>) {
        self.0.notify(volume, event);
    }
}

struct Replay<'a>(std::slice::Iter<'a, Answer>);

impl Host for Replay<'_> {
    fn call(&mut self, _request: Request<'_>) -> Answer {
        self.0.next().cloned().unwrap_or(Err(VolumeError::NoDisc))
    }
}

/// Runs `machine` under its own engine, with a copy under the reference, comparing their whole state, picture and
/// sound at every frame. The sound is used up. After a divergence the machine is at the end of that frame.
#[inline]
pub fn lockstep(machine: &mut Machine, host: &mut dyn Host, limit: Limit) -> Result<Stop, Divergence> {
    machine.set_listening(true);
    machine.take_audio(&mut Vec::new());
    let (start, mut reference) = (machine.clone(), machine.clone());
    reference.set_engine(Engine::Reference);
    let mut recorder = Recorder(host, Vec::new());
    loop {
        let (frame, answered) = (Limit { frames: limit.frames.min(machine.frames() + 1), ..limit }, recorder.1.len());
        let before = reference.instructions();
        let stop = machine.run(&mut recorder, frame);
        reference.run(&mut Replay(recorder.1[answered..].iter()), frame);
        if let Some(difference) = difference(&mut reference, machine) {
            return Err(narrow(&start, &recorder.1, before..reference.instructions(), difference));
        }
        if stop != Stop::Limit || machine.has_reached(&limit) {
            return Ok(stop);
        }
    }
}

/// Bisects the instructions of one frame. Each try is from the very start, because a fault may lie in what the engine
/// translated long before.
#[inline]
fn narrow(start: &Machine, answers: &[Answer], mut range: std::ops::Range<u64>, mut found: String) -> Divergence {
    let run_to = |engine: Engine, instructions: u64| {
        let (mut machine, mut host) = (start.clone(), Replay(answers.iter()));
        machine.set_engine(engine);
        while machine.instructions() < instructions {
            machine.run(&mut host, Limit { instructions, frames: machine.frames() + 1, ..Limit::NONE });
        }
        machine
    };
    while range.end - range.start > 1 {
        let middle = range.start.midpoint(range.end);
        match difference(&mut run_to(Engine::Reference, middle), &mut run_to(start.engine(), middle)) {
            Some(difference) => {
                range.end = middle;
                found = difference;
            }
            None => range.start = middle,
        }
    }
    let before = run_to(Engine::Reference, range.start);
    let address = before.cpu().pc();
    Divergence { instruction: range.end, address, word: before.peek(address), difference: found }
}

#[inline]
fn difference(reference: &mut Machine, other: &mut Machine) -> Option<String> {
    let [expected_sound, sound] = [&mut *reference, &mut *other].map(|machine| {
        let mut samples = Vec::new();
        machine.take_audio(&mut samples);
        samples
    });
    if reference.cpu() != other.cpu() {
        Some(format!("the reference has {:X?} and the other {:X?}", reference.cpu(), other.cpu()))
    } else if reference.now() != other.now() {
        Some(format!("the reference is at tick {} and the other at {}", reference.now().0, other.now().0))
    } else if reference.ram() != other.ram() {
        let offset = reference.ram().iter().zip(other.ram()).position(|(a, b)| a != b)?;
        Some(format!("physical memory differs at &{offset:X}"))
    } else if reference.save_without_ram(0) != other.save_without_ram(0) {
        Some("the chips or the firmware differ".to_owned())
    } else if reference.frame() != other.frame() {
        Some("the pictures differ".to_owned())
    } else {
        (expected_sound != sound).then(|| "the sound differs".to_owned())
    }
}
