//! A module from outside the system, added with one line, and what becomes of its saved state.

use std::sync::LazyLock;

use ciborium::Value;
use serde::{Deserialize, Serialize};
use syracuse_kernel::{Boot, Calls, Command, Design, Migration, Module, Os, Result, command};
use syracuse_machine::{Config, Input, Machine, Model};
use syracuse_riscos::service;

use crate::rig::{ABSOLUTE, Disc, OBEY, Rig, assemble};

const COUNTER_ADD: u32 = 0xC_0000;
const SERVICE_READ_COUNT: u32 = 0xC_0000;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Counter {
    count: u32,
}

impl Module for Counter {
    const TITLE: &str = "Counter";
    const VERSION: Option<&str> = Some("1.00");

    fn register(calls: &mut Calls) {
        calls.swi(COUNTER_ADD, |os| Self::of_mut(os).count += os.reg(0));
        calls.service_call(SERVICE_READ_COUNT, |os| {
            os.frame.returned.r[0] = Self::of(os).count;
            os.frame.returned.r[1] = service::CLAIMED;
        });
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        Self::of_mut(os).count = 100;
        Ok(())
    }
}

const COMMANDS: &[Command] = &[command("Tally", "", (0, 0), "Prints the count.", |os, _| {
    os.print(&format!("{}\n", Counter::of(os).count));
    Ok(())
})];

/// The same module in a later release, which keeps a bare number.
#[derive(Clone, Default, Serialize, Deserialize)]
struct LaterCounter(u32);

impl Module for LaterCounter {
    const TITLE: &str = "Counter";
    const MIGRATIONS: &[Migration] = &[|state| {
        *state = Value::from(state.deserialized::<Counter>().map_err(|error| error.to_string())?.count * 2);
        Ok(())
    }];

    fn register(calls: &mut Calls) {
        calls.swi(COUNTER_ADD, |os| os.set_reg(0, Self::of(os).0));
    }
}

static FIRST: LazyLock<Design> = LazyLock::new(|| syracuse_os::design(syracuse_os::registry().with::<Counter>()));
static LATER: LazyLock<Design> = LazyLock::new(|| syracuse_os::design(syracuse_os::registry().with::<LaterCounter>()));

fn rig(design: &'static Design, disc: Disc, command: &str) -> Rig {
    Rig::with_system(Config::new(Model::A3000), disc, syracuse_os::build(design, Boot::command(command)))
}

const PROGRAM: &str = "MOV r0, #5 / SWI &C0000 / MOV r1, #&C0000 / SWI OS_ServiceCall
    half: MOV r0, #0 / SWI &C0000
    done: B done";

fn half_way() -> Rig {
    let program = assemble(PROGRAM, 0x8000);
    let mut rig = rig(&FIRST, Disc::default().with("Program", ABSOLUTE, &program.bytes), "Program");
    rig.run_to(program.symbol("half").unwrap(), 1);
    rig
}

#[test]
fn a_module_starts_and_answers_its_swis_and_service_calls() {
    assert_eq!(half_way().registers(), [105, 0]);
}

#[test]
fn a_module_has_its_commands_and_a_header_in_rom() {
    let script = "RMEnsure Counter 1.00 Echo absent\nRMEnsure Counter 1.01 Echo older\nTal.";
    let mut rig = rig(&FIRST, Disc::default().with("Script", OBEY, script), "Script { > Output }");
    rig.run_millis(500);
    assert_eq!(rig.text_of("Output"), "older\n100\n");
}

/// A machine of this design with another's ROM, as when a state is loaded.
fn template(design: &'static Design, saved: &Machine) -> Machine {
    let mut machine = Machine::new(saved.config().clone(), saved.rom().clone(), [0; 240]).unwrap();
    machine.install_firmware(syracuse_os::build(design, Boot::default()).1);
    machine
}

#[test]
fn a_later_version_of_a_module_migrates_its_state_and_an_earlier_one_refuses() {
    let mut rig = half_way();
    rig.machine = template(&LATER, &rig.machine).restore(&rig.machine.save()).unwrap();
    let refusal = template(&FIRST, &rig.machine).restore(&rig.machine.save()).err().unwrap();
    assert!(refusal.to_string().contains("Counter: it is from a newer Syracuse"), "{refusal}");
    rig.run_to(assemble(PROGRAM, 0x8000).symbol("done").unwrap(), 1);
    assert_eq!(rig.registers(), [210]);
}

#[test]
fn a_state_from_before_a_module_runs_on_and_a_reset_with_the_new_rom_brings_its_header() {
    let disc = Disc::default().with("Script", OBEY, "RMEnsure Counter 1.00 Echo absent\nTally");
    let mut rig = Rig::new(disc, "Script { > Output }");
    rig.machine = template(&FIRST, &rig.machine).restore(&rig.machine.save()).unwrap();
    rig.run_millis(500);
    assert_eq!(rig.text_of("Output"), "absent\n100\n");

    let before = rig.machine.checkpoint(None);
    let old_rom = rig.machine.rom().clone();
    rig.machine.input(Input::ReplaceRom(syracuse_os::build(&FIRST, Boot::default()).0.to_vec().into()));
    rig.machine.input(Input::Reset);
    rig.run_millis(500);
    assert_eq!(rig.text_of("Output"), "100\n");
    rig.machine.revert(&before);
    assert!(*rig.machine.rom() == old_rom);
}

#[test]

fn a_damaged_directory_stops_the_machine_with_a_message() {
    // An entry is a word and then its name.
    let cases: [(&[u8], isize, u8, &str); 3] = [
        (b"swi_entry\0", 0, b'x', "lacks swi_entry"),
        (b"deepest_call\0", -4, 0, "out of range"),
        (b"voice_size\0", -4, 0, "out of range"),
    ];
    for (name, offset, byte, message) in cases {
        let (rom, firmware) = syracuse_os::builtin(Boot::default());
        let mut rom = rom.to_vec();
        let place = rom.windows(name.len()).position(|bytes| bytes == name).unwrap();
        rom[place.strict_add_signed(offset)] = byte;
        let mut rig = Rig::with_system(Config::new(Model::A3000), Disc::default(), (rom.into(), firmware));
        rig.run_millis(10);
        assert!(format!("{:?}", rig.notices()).contains(message), "{message}");
    }
}
