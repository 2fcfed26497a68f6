//! The filing systems.

use syracuse_machine::{Model, Monitor};
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::conformance::check;

/// Each machine, and the files that run on it from a fresh start.
const PLAN: [(Model, Monitor, &[&str]); 1] = [(Model::A3000, Monitor::Standard, &["files"])];

#[test]
fn the_built_in_system_conforms() {
    check("filing", &PLAN, None);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_results() {
    check("filing", &PLAN, Some(read_corpus(RISC_OS_ROM).into()));
}
