//! How a routine is entered, and how it goes on after the SWIs that it calls.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Continuation, Exit, Os, Result};

use super::{Client, Standard, statics};

/// The rest of a routine. Each type is named to [`register_job`].
pub trait Job: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// Its name in a saved state.
    const NAME: &'static str;

    fn run(self, client: &mut Client) -> Result;
}

#[derive(Clone, Serialize, Deserialize)]
struct Later<J> {
    standard: Standard,
    statics: Option<u32>,
    job: J,
}

impl<J: Job> Continuation for Later<J> {
    const NAME: &str = J::NAME;

    fn resume(self, os: &mut Os) -> Result {
        attempt(&mut Client { os, standard: self.standard, statics: self.statics }, |client| self.job.run(client))
    }
}

pub fn register_job<J: Job>(calls: &mut Calls) {
    calls.continuation::<Later<J>>();
}

pub fn register(calls: &mut Calls) {
    register_job::<Finish>(calls);
}

/// Names a routine for its traps, under APCS-R and APCS-A.
pub fn serve(calls: &mut Calls, traps: [&'static str; 2], routine: fn(&mut Client) -> Result) {
    for (trap, standard) in traps.into_iter().zip([Standard::R, Standard::A]) {
        calls.trap(trap, move |os| {
            // It ends as a SWI does: by way of any callbacks, or with its error sent to the error handler.
            os.frame.exit = Exit::Swi { x: false };
            attempt(&mut Client { os, standard, statics: None }, routine)
        });
    }
}

/// If it fails, the caller's registers are left where a processor exception would leave them, for the backtrace.
fn attempt(client: &mut Client, routine: impl FnOnce(&mut Client) -> Result) -> Result {
    let outcome = routine(client);
    if outcome.is_err() && client.load(statics::HAS_HANDLERS) == Ok(1) {
        let registers = client.registers();
        client.os.write_words(client.address_of(statics::TRAP_REGISTERS)?, &registers).ok();
    }
    outcome
}

#[derive(Clone, Serialize, Deserialize)]
enum Finish {
    Answer(u32),
    Branch(u32),
}

impl Job for Finish {
    const NAME: &str = "C routine's end";

    fn run(self, client: &mut Client) -> Result {
        match self {
            Self::Answer(value) => client.answer(value),
            Self::Branch(address) => client.branch(address),
        }
    }
}

impl Client<'_, '_> {
    pub fn then(&mut self, job: impl Job) {
        self.os.then(Later { standard: self.standard, statics: self.statics, job });
    }

    /// Schedules a SWI, whose error is left in what is returned, and the job that sees to that.
    pub fn swi(&mut self, number: u32, registers: &[u32], job: impl Job) -> Result {
        self.os.try_swi(number, registers);
        self.then(job);
        Ok(())
    }

    /// Sets the result once the steps that have been scheduled are done.
    pub fn then_answer(&mut self, value: u32) -> Result {
        self.then(Finish::Answer(value));
        Ok(())
    }

    /// Goes on at a label once the steps that have been scheduled are done.
    pub fn then_branch_to(&mut self, label: &str) -> Result {
        self.then(Finish::Branch(self.label(label)?));
        Ok(())
    }
}
