//! Starting the tasks, and passing the processor between them.
//!
//! A task that is not wanted waits in Wimp_Poll with a poll word of high priority, so the rig can call on it before any
//! other event is delivered. A fourth task, which scripts do not see, starts the others. It alone takes null events,
//! which tell the rig that all is quiet.

use syracuse_machine::Time;
use syracuse_riscos::swi;

use super::Player;
use super::names::{Kind, quoted};
use super::system::{NEVER_RETURNED, Outcome, RUN_TASK, Registers, registers};
use super::values::{EVENT, SCRATCH, SLOT_SIZE};

pub const NAMES: [&str; 4] = ["A", "B", "C", "Rig"];
pub const CONDUCTOR: usize = 3;
pub const WIMP_VERSION: u32 = 310;
pub const SWI: u32 = 0xEF00_0000;
pub const X_SWI: u32 = SWI | 0x2_0000;

const TASK_WORD: u32 = u32::from_le_bytes(*b"TASK");
const MASK_NULLS: u32 = 1;
const URGENT_POLL_WORD: u32 = 3 << 22;
const POLL_WORD_EVENT: u32 = 13;
const LONGEST_CALL: Time = Time::from_secs(30);

/// Why a line stopped short.
pub type Failure = String;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Absent,
    /// Being started, or in a call that the rig waits for.
    Awaited,
    /// In a call that the script went on from.
    Begun,
    Polling {
        block: u32,
    },
    Ready,
}

#[derive(Clone, Default)]
pub struct Task {
    pub state: State,
    /// What the script has chosen in place of the usual mask.
    pub mask: Option<u32>,
    pub next_argument: u32,
    pub is_buffer_wiped: bool,
    /// The script did not ask for it to be started, so the news of that is not shown.
    pub is_unannounced: bool,
}

impl Player {
    pub(super) fn start_conductor(&mut self) -> Result<(), Failure> {
        self.tasks[CONDUCTOR].state = State::Awaited;
        self.wait_for(CONDUCTOR)?;
        self.initialise(CONDUCTOR, WIMP_VERSION, 0)?;
        self.swi(swi::Wimp_SlotSize, &[SLOT_SIZE, SLOT_SIZE])?;

        const CLAIM: u32 = 6;
        let [start, end] = ["ticker", "shared_end"].map(|label| self.system.label(label));
        self.shared = self.swi(swi::OS_Module, &[CLAIM, 0, 0, end - start])?[2];
        self.system.write(self.shared, &self.system.bytes(start, end - start));
        self.swi(swi::OS_CallEvery, &[1, self.shared])?;
        Ok(())
    }

    /// Where a label of `task.s` is in the RMA's copy.
    pub(super) fn shared(&self, label: &str) -> u32 {
        self.shared + self.system.label(label) - self.system.label("ticker")
    }

    fn poll_word(&self, task: usize) -> u32 {
        self.shared("poll_words") + 4 * task as u32
    }

    /// Runs the program as a child of `parent`, as far as its first call.
    pub(super) fn launch(&mut self, task: usize, parent: usize) -> Result<(), Failure> {
        self.summon(parent)?;
        self.system.write(SCRATCH, format!("{RUN_TASK}\0").as_bytes());
        self.begin(X_SWI | swi::Wimp_StartTask, registers(&[SCRATCH]));
        self.tasks[task] = Task { state: State::Awaited, ..Task::default() };
        self.wait_for(task)
    }

    /// `messages` is the address of a list, or zero for every message.
    pub(super) fn initialise(&mut self, task: usize, version: u32, messages: u32) -> Result<(), Failure> {
        self.system.write(SCRATCH, format!("\0\0\0\0{}\0", NAMES[task]).as_bytes());
        let messages = if messages == 0 { SCRATCH } else { messages };
        let handle = self.swi(swi::Wimp_Initialise, &[version, TASK_WORD, SCRATCH + 4, messages])?[1];
        if task != CONDUCTOR {
            self.names.set(NAMES[task], Kind::Handle, handle);
        }
        Ok(())
    }

    pub(super) fn ready(&self) -> Option<usize> {
        self.tasks.iter().position(|task| task.state == State::Ready)
    }

    /// Makes a task the one that is ready, starting it if need be.
    pub(super) fn summon(&mut self, task: usize) -> Result<(), Failure> {
        match self.tasks[task].state {
            State::Ready => Ok(()),
            State::Absent => {
                self.launch(task, CONDUCTOR)?;
                self.tasks[task].is_unannounced = true;
                self.initialise(task, WIMP_VERSION, 0)
            }
            _ => {
                self.system.write_words(self.poll_word(task), &[1]);
                let result = self.wait_for(task);
                self.system.write_words(self.poll_word(task), &[0]);
                result
            }
        }
    }

    fn wait_for(&mut self, task: usize) -> Result<(), Failure> {
        let deadline = self.system.machine.now() + LONGEST_CALL;
        let logged = self.log.len();
        loop {
            match self.run_on(deadline)? {
                Some(arrival) if arrival == task => return Ok(()),
                Some(_) => {}
                None => {
                    self.is_stuck = true;
                    self.log.truncate(logged);
                    return Err(format!("{NEVER_RETURNED} {:?}", self.system.machine.take_notices()));
                }
            }
        }
    }

    /// Has the ready task poll, and runs until a task is ready again, logging what it was told.
    pub(super) fn run_on(&mut self, deadline: Time) -> Result<Option<usize>, Failure> {
        if let Some(task) = self.ready() {
            let mask = self.tasks[task].mask.unwrap_or(if task == CONDUCTOR { 0 } else { MASK_NULLS });
            self.begin(X_SWI | swi::Wimp_Poll, registers(&[mask | URGENT_POLL_WORD, EVENT, 0, self.poll_word(task)]));
        }
        if !self.system.run_until_ready(deadline) {
            return Ok(None);
        }
        let task = self.identify()?;
        let outcome = self.system.outcome();
        let state = std::mem::replace(&mut self.tasks[task].state, State::Ready);
        self.was_idle = task == CONDUCTOR && matches!(state, State::Polling { .. }) && outcome.r[0] == 0;
        match state {
            _ if task == CONDUCTOR => {}
            State::Polling { .. } | State::Begun if outcome.is_error => {
                self.log.push(format!("{} {}", NAMES[task], self.error(&outcome)));
            }
            State::Polling { block } => {
                let is_summons = outcome.r[0] == POLL_WORD_EVENT && self.system.word(block) == self.poll_word(task);
                if !is_summons {
                    self.receive(task, outcome.r[0], block)?;
                }
            }
            State::Begun => {
                self.last = outcome;
                self.log.push(format!("{} returned", NAMES[task]));
            }
            _ => {}
        }
        Ok(Some(task))
    }

    fn identify(&mut self) -> Result<usize, Failure> {
        let identity = self.system.label("identity");
        let known = self.system.word(identity) as usize;
        if known < self.tasks.len() {
            return Ok(known);
        }
        let newcomer = self.tasks.iter().position(|task| task.state == State::Awaited).ok_or("a stray task started")?;
        self.system.write_words(identity, &[newcomer as u32]);
        Ok(newcomer)
    }

    /// Hands the ready task a call, and does not wait for it.
    pub(super) fn begin(&mut self, instruction: u32, r: Registers) {
        let task = self.ready().expect("a task is ready");
        self.system.post(instruction, r);
        self.tasks[task].state = match (instruction | X_SWI) ^ X_SWI {
            swi::Wimp_Poll | swi::Wimp_PollIdle => State::Polling { block: r[1] },
            swi::OS_Exit => State::Absent,
            swi::OS_GenerateError if instruction & X_SWI != X_SWI => State::Absent,
            _ => State::Begun,
        };
    }

    /// Has the ready task make a call.
    pub(super) fn call(&mut self, instruction: u32, r: Registers) -> Result<Outcome, Failure> {
        let task = self.ready().expect("a task is ready");
        self.system.post(instruction, r);
        self.tasks[task].state = State::Awaited;
        self.wait_for(task)?;
        let outcome = self.system.outcome();
        if outcome.is_error { Err(self.error(&outcome)) } else { Ok(outcome) }
    }

    pub(super) fn swi(&mut self, number: u32, values: &[u32]) -> Result<Registers, Failure> {
        Ok(self.call(X_SWI | number, registers(values))?.r)
    }

    fn error(&self, outcome: &Outcome) -> String {
        format!("error &{:X} {}", self.system.word(outcome.r[0]), quoted(&self.system.text(outcome.r[0] + 4)))
    }
}
