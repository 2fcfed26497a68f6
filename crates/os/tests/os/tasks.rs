//! Tasks, driven by a module that does nothing but start, switch and kill them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use syracuse_kernel::program::{self, TaskEnded};
use syracuse_kernel::{Boot, Calls, Command, Design, Module, Os, Result, TaskId, command, memory};
use syracuse_machine::{Config, Limit, Model, Stop, Time};

use crate::rig::{ABSOLUTE, Disc, OBEY, Rig, assemble};

const SLOT: u32 = 64 << 10;
const SWIS: &str = "Start: EQU &C0000\nSwitch: EQU &C0001\nKill: EQU &C0002\nCount: EQU &C0003\n";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Switcher {
    ended: u32,
}

impl Module for Switcher {
    const TITLE: &str = "Switcher";

    fn register(calls: &mut Calls) {
        calls.swi(0xC_0000, |os| start(os, &os.read_string(os.reg(0))?));
        calls.swi(0xC_0001, |os| program::switch_to_task(os, TaskId(os.reg(0))));
        calls.swi(0xC_0002, |os| program::kill_task(os, TaskId(os.reg(0))));
        calls.swi(0xC_0003, |os| os.set_regs(&[Self::of(os).ended, memory::free_memory(os)]));
        calls.hook(|os, _: &TaskEnded| Self::of_mut(os).ended += 1);
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command("Task", "<command>", (1, 255), "Starts a task.", start)];

fn start(os: &mut Os, command: &str) -> Result {
    program::start_task(os, command, SLOT).map(drop)
}

static DESIGN: LazyLock<Design> = LazyLock::new(|| syracuse_os::design(syracuse_os::registry().with::<Switcher>()));

fn program(source: &str) -> Vec<u8> {
    assemble(&format!("{SWIS}{source}"), 0x8000).bytes
}

fn rig(disc: Disc, script: &str) -> Rig {
    let disc = disc.with("Script", OBEY, format!("WimpSlot -max 64K\n{script}"));
    Rig::with_system(Config::new(Model::A3000), disc, syracuse_os::build(&DESIGN, Boot::command("Script")))
}

/// The first task's program ends in a loop, with its results in its registers.
fn results<const N: usize>(mut rig: Rig) -> [u32; N] {
    rig.run_millis(500);
    rig.registers()
}

/// Both tasks keep a number in each place that a task owns, and take turns.
fn two_counting_tasks() -> Rig {
    let counter = |step: u32, start: &str, other: u32| {
        program(&format!(
            "MOV sp, #{step} / MOV lr, #{step} / MOV r9, #0 / MVFD f3, #0 / MOV r8, #&9000 / STR r9, [r8]
             MOV r0, #11 / MOV r1, #&A000 / MOV r2, #{step} / MOV r3, #0 / SWI OS_ChangeEnvironment
             {start}
             again: LDR r0, [r8] / ADD r0, r0, #{step} / STR r0, [r8] / ADFD f3, f3, #{step} / ADD r9, r9, #1
             MOV r0, #{other} / SWI Switch
             CMP r9, #100 / BLO again
             MOV r0, #11 / MOV r1, #0 / MOV r2, #0 / SWI OS_ChangeEnvironment
             LDR r0, [r8] / FIX r1, f3 / MOV r3, sp / MOV r4, lr
             done: B done
             name: DCB \"Child\", 0"
        ))
    };
    let disc = Disc::default().with("Parent", ABSOLUTE, counter(2, "ADR r0, name / SWI Start", 1));
    rig(disc.with("Child", ABSOLUTE, counter(5, "MVN r9, #0", 0)), "Parent")
}

#[test]
fn each_task_has_its_own_memory_handlers_and_registers() {
    assert_eq!(results(two_counting_tasks()), [200, 200, 2, 2, 2]);
}

#[test]
fn a_state_saved_among_tasks_runs_on_exactly() {
    let mut rig = two_counting_tasks();
    let mut saved_with_two = 0;
    for _ in 0..30 {
        let saved = rig.machine.save();
        saved_with_two += u32::from(saved.windows(16).any(|bytes| bytes == b"supervisor_stack"));
        let mut restored = rig.machine.restore(&saved).unwrap();
        let limit = Limit::time(rig.machine.now() + Time::from_micros(1777));
        rig.machine.run(&mut rig.disc, limit);
        restored.run(&mut rig.disc, limit);
        assert!(restored.save() == rig.machine.save());
    }
    assert!(saved_with_two > 3, "{saved_with_two}");
}

#[test]
fn an_error_or_an_exit_ends_only_its_own_task_and_gives_back_its_memory() {
    // The parent is in a vector's claimant, with a word on the supervisor stack, when it starts each.
    let parent = program(
        r#"SWI Count / MOV r7, r1
           MOV r0, #&21 / ADR r1, claimant / MOV r2, #0 / SWI OS_Claim
           MOV r9, #&21 / SWI OS_CallAVector
           SWI Count / SUB r1, r1, r7 / MOV r2, r6
           done: B done
           claimant: MOV r6, #77 / STMFD sp!, {r6}
           ADR r0, failing / SWI Start / ADR r0, leaving / SWI Start
           LDMFD sp!, {r6, pc}
           failing: DCB "Error Oh", 0 / ALIGN
           leaving: DCB "Child", 0"#,
    );
    let child = program("SWI OS_EnterOS / MOV r0, #0 / STMFD sp!, {r0-r7} / TEQP pc, #0 / NOP / SWI OS_Exit");
    let disc = Disc::default().with("Parent", ABSOLUTE, parent).with("Child", ABSOLUTE, child);
    let mut rig = rig(disc, "Parent");
    // Nobody is at the prompt to read of the error, so the machine stops for it.
    assert!(matches!(rig.run_millis(500), Stop::Halted));
    assert_eq!(results(rig), [2, 0, 77]);
}

#[test]
fn an_obey_file_goes_on_after_a_task_that_it_started() {
    let disc = Disc::default().with("Child", ABSOLUTE, program("SWI OS_Exit"));
    let mut rig = rig(disc, "Task Child\nEcho after { > Output }");
    rig.run_millis(500);
    assert_eq!(rig.text_of("Output"), "after \n");
}

#[test]
fn a_killed_task_gives_back_its_memory_and_cannot_be_switched_to() {
    let parent = program(
        r#"SWI Count / MOV r7, r1 / ADR r0, name / SWI Start / SWI Count / SUB r6, r7, r1
           MOV r0, #1 / SWI Kill / MOV r0, #1 / SWI Switch + &20000 / MOVVS r3, #1
           SWI Count / SUB r1, r1, r7 / MOV r2, r6
           done: B done
           name: DCB "Child", 0"#,
    );
    let child = program("again: MOV r0, #0 / SWI Switch / B again");
    let disc = Disc::default().with("Parent", ABSOLUTE, parent).with("Child", ABSOLUTE, child);
    assert_eq!(results(rig(disc, "Parent")), [1, 0, SLOT, 1]);
}

#[test]
fn a_growing_screen_moves_the_pages_of_a_task_that_is_not_running() {
    // On a small machine the second task's pages are the lowest that are free, which are the ones the screen wants.
    let parent = program(
        r#"MOV r0, #1 / MOV r1, #&58000 / SWI OS_ChangeDynamicArea
           ADR r0, name / SWI Start
           MOV r0, #1 / MOV r1, #0 / SUB r1, r1, #&58000 / SWI OS_ChangeDynamicArea
           MOV r0, #2 / MOV r1, #&50000 / SWI OS_ChangeDynamicArea
           MOV r0, #1 / SWI Switch
           name: DCB "Child", 0"#,
    );
    let child = program(
        "MOV r8, #&9000 / MOV r9, #1
         fill: STR r8, [r8], #&400 / CMP r8, #&18000 / BLO fill
         MOV r0, #0 / SWI Switch
         MOV r8, #&9000 / MOV r0, #0
         check: LDR r1, [r8] / TEQ r1, r8 / ADDEQ r0, r0, #1 / ADD r8, r8, #&400 / CMP r8, #&18000 / BLO check
         done: B done",
    );
    let disc = Disc::default().with("Parent", ABSOLUTE, parent).with("Child", ABSOLUTE, child);
    let disc = disc.with("Script", OBEY, "WimpSlot -max 64K\nParent");
    let config = Config { ram: 1 << 20, ..Config::new(Model::A3000) };
    let rig = Rig::with_system(config, disc, syracuse_os::build(&DESIGN, Boot::command("Script")));
    assert_eq!(results(rig), [60]);
}

#[test]
fn a_tasks_redirection_and_its_request_for_a_callback_are_its_own() {
    let parent = program(
        r#"MOV r0, #7 / ADR r1, handler / MOV r2, #0 / MOV r3, #&9000 / SWI OS_ChangeEnvironment
           SWI OS_WriteI + 49 / SWI OS_EnterOS / SWI OS_SetCallBack / ADR r0, name / SWI Start
           TEQP pc, #0 / NOP / SWI OS_WriteI + 51
           lost: B lost
           handler: TEQP pc, #0 / NOP / SWI OS_WriteI + 52 / SWI OS_Exit
           name: DCB "Child", 0"#,
    );
    let child = program("SWI OS_WriteI + 50 / SWI OS_Exit");
    let disc = Disc::default().with("Parent", ABSOLUTE, parent).with("Child", ABSOLUTE, child);
    let mut rig = rig(disc, "Parent { > Output }");
    rig.run_millis(500);
    assert_eq!(rig.text_of("Output"), "134");
}

#[test]
fn a_task_cannot_be_started_from_an_interrupt() {
    let parent = program(
        r#"MOV r0, #1 / ADR r1, tick / MOV r2, #0 / SWI OS_CallAfter / MOV r8, #&9000 / STR r2, [r8]
           again: LDR r0, [r8] / B again
           tick: STMFD sp!, {r0, r1, lr} / ADR r0, name / SWI Start + &20000
           LDRVS r0, [r0] / MOVVS r1, #&9000 / STRVS r0, [r1] / LDMFD sp!, {r0, r1, pc}
           name: DCB "Echo", 0"#,
    );
    assert_eq!(results(rig(Disc::default().with("Parent", ABSOLUTE, parent), "Parent")), [0x1E8]);
}

#[test]
fn a_new_task_traps_the_usual_floating_point_exceptions() {
    let parent = program("MOV r0, #0 / WFS r0 / ADR r0, name / SWI Start\nname: DCB \"Child\", 0");
    let child = program("RFS r0 / BIC r0, r0, #&FF000000\ndone: B done");
    let disc = Disc::default().with("Parent", ABSOLUTE, parent).with("Child", ABSOLUTE, child);
    assert_eq!(results(rig(disc, "Parent")), [0x7_0000]);
}
