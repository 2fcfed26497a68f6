//! Drawing takes about the emulated time that it does on RISC OS 3.10.

use std::sync::Arc;

use syracuse_machine::{Config, Model, Monitor};
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::conformance::script::Player;
use crate::conformance::system::System;

const REPEATS: u64 = 20;

/// Calls, and the microseconds that they take under RISC OS in mode 12, on an A3000 and on an A5000.
const TIMES: [(&str, [u64; 2]); 14] = [
    ("OS_Plot 69 100 100", [96, 25]),
    ("OS_ReadPoint 100 100", [76, 23]),
    ("VDU 18,0,3", [522, 122]),
    ("OS_Plot 4 100 100 : OS_Plot 5 500 300", [1476, 292]),
    ("OS_Plot 4 100 100 : OS_Plot 21 500 300", [2610, 575]),
    ("OS_Plot 4 100 100 : OS_Plot 101 500 300", [2112, 593]),
    ("OS_Plot 4 100 100 : OS_Plot 4 300 150 : OS_Plot 85 200 300", [3774, 881]),
    ("OS_Plot 4 600 500 : OS_Plot 149 800 500", [8138, 1722]),
    ("OS_Plot 4 600 500 : OS_Plot 157 800 500", [4858, 1238]),
    ("OS_Plot 4 600 500 : OS_Plot 4 800 500 : OS_Plot 181 500 450", [7417, 1632]),
    ("OS_Plot 4 600 500 : OS_Plot 4 800 500 : OS_Plot 205 600 600", [4790, 1042]),
    ("OS_Plot 4 100 100 : OS_Plot 4 500 300 : OS_Plot 190 122 120", [3127, 1083]),
    ("VDU 18,3,3 : OS_Plot 4 100 100 : OS_Plot 101 900 500", [10080, 2945]),
    ("VDU 12", [5305, 2846]),
];

fn check(acorn_rom: Option<Arc<[u8]>>, percent: u64) {
    let mut faults = Vec::new();
    for (column, model) in [Model::A3000, Model::A5000].into_iter().enumerate() {
        let mut config = Config::new(model);
        config.monitor = Monitor::Standard;
        let mut player = Player::new(System::boot(config, acorn_rom.clone()));
        // While WrchV has a claimant, every plot goes through it.
        player.play("OS_Release 3 capture 0 : MODE 12", "");
        for (calls, expected) in TIMES {
            let start = player.system.machine.now();
            player.play(&format!("{REPEATS} times {calls}"), "");
            let found = (player.system.machine.now() - start).as_micros() / REPEATS;
            if found.abs_diff(expected[column]) * 100 > expected[column] * percent {
                faults.push(format!("{model:?}: {calls}: {found}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_built_in_system_is_within_15_percent() {
    check(None, 15);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_takes_the_recorded_times() {
    check(Some(read_corpus(RISC_OS_ROM).into()), 2);
}
