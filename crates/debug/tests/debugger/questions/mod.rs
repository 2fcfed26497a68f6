//! Asking questions of a run.

mod expressions;
mod freezing;
mod pictures;
mod search;
mod stopwatches;
mod traces;
mod video;

use crate::rig::Rig;

/// The message of a command that must be refused, and must leave the machine as it was.
#[track_caller]
fn refusal(rig: &mut Rig, line: &str) -> String {
    let before = rig.everything();
    let error = rig.attempt(line).expect_err(line);
    assert_eq!((error.exit_status(), rig.everything()), (2, before), "{line}: {error}");
    error.to_string()
}
