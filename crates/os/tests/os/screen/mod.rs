//! The VDU drivers.

mod palette;
mod speed;

use syracuse_machine::{Model, Monitor};
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::conformance::check;

/// Each machine, and the files that run on it from a fresh start.
const PLAN: [(Model, Monitor, &[&str]); 4] = [
    (
        Model::A3000,
        Monitor::Standard,
        &[
            "modes",
            "text",
            "colour",
            "drawing/plot",
            "drawing/arcs",
            "drawing/small",
            "drawing/sprites",
            "drawing/transforms",
            "editing",
        ],
    ),
    (Model::A5000, Monitor::Multisync, &["multisync"]),
    (Model::A3020, Monitor::Vga, &["vga"]),
    (Model::A440_1, Monitor::HighResMono, &["mono"]),
];

#[test]
fn the_built_in_system_conforms() {
    check("screen", &PLAN, None);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_results() {
    check("screen", &PLAN, Some(read_corpus(RISC_OS_ROM).into()));
}
