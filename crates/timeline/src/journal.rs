//! Everything that has entered the machine from outside, in order.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_machine::{FileEvent, Host, Input, Key, Limit, Machine, NO_STATEMENT, Reply, Request, Time};
use syracuse_media::volume::VolumeError;

use crate::host::Rewindable;
use crate::register::Register;

/// A moment between two instructions, or between two statements of BASIC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub time: Time,
    pub instructions: u64,
    /// See [`Machine::statement`].
    #[serde(default = "no_statement", skip_serializing_if = "is_no_statement")]
    pub statement: u32,
}

fn no_statement() -> u32 {
    NO_STATEMENT
}

fn is_no_statement(statement: &u32) -> bool {
    *statement == NO_STATEMENT
}

impl Position {
    pub fn of(machine: &Machine) -> Self {
        Self { time: machine.now(), instructions: machine.instructions(), statement: machine.statement() }
    }

    /// What a run from an earlier moment must be given, to end at this one.
    pub fn limit(self) -> Limit {
        Limit { statement: self.statement, ..Limit::time(self.time) }
    }

    /// The start of the statement, or else of the instruction, that has just been done.
    pub fn one_step_back(self) -> Limit {
        match self.statement {
            ..=1 | NO_STATEMENT => Limit::instructions(self.instructions.saturating_sub(1)),
            statement => Limit { statement: statement - 1, ..self.limit() },
        }
    }

    pub fn is_reached(self, machine: &Machine) -> bool {
        machine.has_reached(&self.limit())
    }

    /// Whether a run from the start to the limit comes through here.
    pub(crate) fn is_within(self, limit: Limit) -> bool {
        (self.time, self.statement) <= (limit.time, limit.statement) && self.instructions <= limit.instructions
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    Input(Input),
    Poke {
        address: u32,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    Set {
        register: Register,
        value: u32,
    },
}

pub(crate) type Answer = Result<Reply, VolumeError>;

/// A length of journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub changes: usize,
    pub answers: usize,
}

impl Count {
    pub(crate) fn earlier(self, other: Self) -> Self {
        Self { changes: self.changes.min(other.changes), answers: self.answers.min(other.answers) }
    }

    pub(crate) fn beyond(self, start: Self) -> Self {
        Self { changes: self.changes - start.changes, answers: self.answers - start.answers }
    }
}

/// How much of the journal the machine has had, counted from the journal's very start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    changes: usize,
    pub answers: usize,
    /// A bit for each key that is down.
    pub held_keys: u128,
    pub power_cycles: u32,
}

/// What lies beyond the cursor is the future that the machine came back from, or a recording still to play.
#[derive(Default)]
pub(crate) struct Journal {
    changes: VecDeque<(Position, Change)>,
    answers: VecDeque<Answer>,
    /// Counts what has been forgotten.
    first: Cursor,
    pub cursor: Cursor,
    bytes: usize,
}

fn change_size(change: &Change) -> usize {
    size_of::<(Position, Change)>()
        + match change {
            Change::Poke { bytes, .. } => bytes.len(),
            Change::Input(Input::ReplaceRom(image)) => image.len(),
            Change::Input(_) | Change::Set { .. } => 0,
        }
}

fn answer_size(answer: &Answer) -> usize {
    size_of::<Answer>()
        + match answer {
            Ok(Reply::Data(data)) => data.len(),
            Ok(Reply::Entries(entries)) => size_of_val(&entries[..]) * 2,
            _ => 0,
        }
}

impl Journal {
    pub(crate) fn new(held_keys: u128, changes: Vec<(Position, Change)>, answers: Vec<Answer>) -> Self {
        let bytes = changes.iter().map(|entry| change_size(&entry.1)).chain(answers.iter().map(answer_size)).sum();
        let cursor = Cursor { held_keys, ..Cursor::default() };
        Self { changes: changes.into(), answers: answers.into(), first: cursor, cursor, bytes }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    fn next(&self) -> Option<&(Position, Change)> {
        self.changes.get(self.cursor.changes - self.first.changes)
    }

    pub(crate) fn next_limit(&self) -> Limit {
        self.next().map_or(Limit::NONE, |(position, _)| position.limit())
    }

    /// Makes every change whose time has come.
    pub(crate) fn catch_up(&mut self, machine: &mut Machine) {
        while let Some((_, change)) = self.next().filter(|(position, _)| position.is_reached(machine)) {
            match change.clone() {
                Change::Input(input) => {
                    if let Input::Key { key: Key(code @ 0..128), down } = input {
                        self.cursor.held_keys = self.cursor.held_keys & !(1 << code) | u128::from(down) << code;
                    }
                    self.cursor.power_cycles += u32::from(matches!(input, Input::PowerCycle));
                    machine.input(input);
                }
                Change::Poke { address, bytes } => _ = machine.poke_bytes(address, &bytes),
                Change::Set { register, value } => register.write(machine.cpu_mut(), value),
            }
            self.cursor.changes += 1;
        }
    }

    /// Makes a change now. The future must have been forgotten.
    pub(crate) fn make(&mut self, change: Change, machine: &mut Machine) {
        self.bytes += change_size(&change);
        self.changes.push_back((Position::of(machine), change));
        self.catch_up(machine);
    }

    pub(crate) fn forget_future(&mut self) {
        let changes = self.changes.drain(self.cursor.changes - self.first.changes..);
        let answers = self.answers.drain(self.cursor.answers - self.first.answers..);
        self.bytes -= changes.map(|entry| change_size(&entry.1)).chain(answers.map(|a| answer_size(&a))).sum::<usize>();
    }

    pub(crate) fn forget_before(&mut self, cursor: Cursor) {
        let changes = self.changes.drain(..cursor.changes - self.first.changes);
        let answers = self.answers.drain(..cursor.answers - self.first.answers);
        self.bytes -= changes.map(|entry| change_size(&entry.1)).chain(answers.map(|a| answer_size(&a))).sum::<usize>();
        self.first = cursor;
    }

    /// How much the machine has had.
    pub(crate) fn count(&self) -> Count {
        Count { changes: self.cursor.changes, answers: self.cursor.answers }
    }

    pub(crate) fn calls_in_line(&self) -> usize {
        self.first.answers + self.answers.len()
    }

    pub(crate) fn inputs_to_come(&self) -> impl Iterator<Item = &Input> {
        let to_come = self.changes.range(self.cursor.changes - self.first.changes..);
        to_come.filter_map(|(_, change)| if let Change::Input(input) = change { Some(input) } else { None })
    }

    /// All from `start`, which must still be remembered, up to the cursor.
    pub(crate) fn since(&self, start: Count) -> (Vec<(Position, Change)>, Vec<Answer>) {
        let forgotten = Count { changes: self.first.changes, answers: self.first.answers };
        let start = start.beyond(forgotten);
        let end = self.count().beyond(forgotten);
        let changes = self.changes.range(start.changes..end.changes).cloned().collect();
        let answers = self.answers.range(start.answers..end.answers).cloned().collect();
        (changes, answers)
    }
}

/// A host that answers from the journal while it can, so that nothing is done to the real host's files twice.
pub(crate) struct JournalledHost<'a> {
    pub journal: &'a mut Journal,
    pub host: &'a mut dyn Rewindable,
}

impl Host for JournalledHost<'_> {
    /// An event that has a journalled call after it has been told already. One that comes after the last may be told
    /// again, which changes nothing.
    fn notify(&mut self, volume: Option<u8>, event: FileEvent<'_>) {
        let next_call = self.journal.cursor.answers;
        if next_call == self.journal.calls_in_line() {
            // The host must take back a forgotten future first, or it would take this event back with it.
            self.host.expect_call(next_call);
            self.host.notify(volume, event);
        }
    }

    fn call(&mut self, request: Request<'_>) -> Answer {
        let journal = &mut *self.journal;
        let number = journal.cursor.answers;
        let index = number - journal.first.answers;
        journal.cursor.answers += 1;
        if index == journal.answers.len() {
            self.host.expect_call(number);
            let answer = self.host.call(request);
            journal.bytes += answer_size(&answer);
            journal.answers.push_back(answer);
        } else if journal.answers[index].is_ok() {
            self.host.repeat(number, &request);
        }
        journal.answers[index].clone()
    }
}
