//! Instructions that assemble, but will not do what they seem to.

use syracuse_asm::{Assembler, assemble};

/// Instructions are parted by `/`.
fn warnings(instructions: &str) -> Vec<String> {
    let source = format!(" {}", instructions.replace('/', "\n "));
    assemble(&source, 0x8000).unwrap().warnings.iter().map(ToString::to_string).collect()
}

#[test]
fn each_hazard_is_named() {
    for (instructions, expected) in [
        ("MUL r0, r0, r1", "source:1:2: warning: R0 is both the destination and the first factor"),
        ("MLAEQ r3, r3, r1, r2", "swap the two factors"),
        ("MUL r0, r0, r0", "use another destination"),
        ("MUL pc, r0, r1", "multiplication with R15"),
        ("MUL r0, r1, pc", "multiplication with R15"),
        ("MLA r0, r1, r2, pc", "multiplication with R15"),
        ("LDR r0, [pc, #4]!", "write-back to R15"),
        ("STR r0, [pc], #4", "write-back to R15"),
        ("LDFS f0, [pc], #4", "write-back to R15"),
        ("LDR r0, [r1, pc]", "R15 as an offset"),
        ("LDRB pc, [r0]", "byte transfer of R15"),
        ("LDR r0, [r0], #4", "R0 is both loaded and written back"),
        ("STR r2, [r2, #4]!", "R2 is both stored and written back"),
        ("LDR r0, [r1], r1", "R1 is both the offset and written back"),
        ("LDMIA pc, {r0}", "R15 as the base"),
        ("LDMIA r1!, {r0-r3}", "the write-back is lost"),
        ("STMIA r1!, {r0-r3}", "R1 is not the lowest"),
        ("STMFD sp!, {r0, pc}^", "wrong bank's base"),
        ("LDMFD sp!, {r0, lr}^", "wrong bank's base"),
        ("SWP r0, pc, [r1]", "swap with R15"),
        ("SWP r0, r1, [r0]", "R0 is both the address and the data"),
        ("SWPB r0, r1, [r1]", "R1 is both the address and the data"),
        ("MOV r0, r1, LSL pc", "shift by R15"),
        ("ADD r0, pc, r1, LSL r2", "12 bytes ahead"),
        ("MOV r0, pc, LSR r2", "12 bytes ahead"),
        ("TEQP pc, #3/STMFD sp!, {r0}", "source:2:2: warning: straight after a change of mode"),
        ("TEQP pc, #1/MOV r8, #0", "wrong bank's R8"),
        ("LDMIA r0, {r0-r14}^/MOVS pc, lr", "after a load of the user bank, an ARM2 may use the wrong bank's R14"),
        ("MACRO/Square/MUL r0, r0, r0/MEND/Square", "(in the macro called at source:5)"),
    ] {
        let found = warnings(instructions);
        assert!(found.len() == 1 && found[0].contains(expected), "{instructions}: {found:?}");
    }
}

#[test]
fn their_sound_neighbours_pass() {
    for instructions in [
        "MUL r0, r1, r0/MLA r0, r1, r1, r0/MULNV r0, r0, r0/DCD &E0000190",
        "LDR r0, [r0, #4]/LDR r0, [r1, r1]/LDR r0, [r1], r0/LDRT r0, [r0]/LDR pc, [pc, r0, LSL #2]",
        "LDMIA r1, {r0-r3}/STMIA r0!, {r0-r3}/LDMFD sp!, {r0, pc}^/STMIA r0, {r0-r14}^/MOV r0, lr",
        "SWP r0, r0, [r1]/ADD pc, pc, r0, LSL #2/MOV r0, r1, LSL r2",
        "TEQP pc, #3/NOP/STMFD sp!, {r0}",
        "TEQP pc, #3/MOV r8, r0/TEQP pc, #0/STR lr, [r0]",
        "TEQP pc, #3/DCD 0/MOV r0, lr",
    ] {
        assert_eq!(warnings(instructions), [""; 0], "{instructions}");
    }
}

#[test]
fn a_warning_in_a_loop_is_given_once() {
    assert_eq!(warnings("GBLA n/WHILE n < 3/MUL r0, r0, r1/n: SETA n + 1/WEND").len(), 1);
}

#[test]
fn our_own_sources_give_none() {
    let card = (1..=3).map(|revision| ("../hostfs/src/module.s", revision));
    for (source, revision) in card.chain([("../../roms/builtin/rom.s", 0), ("../../assets/demo/demo.s", 0)]) {
        let program = Assembler::new().define("REVISION", revision).assemble_file(source.as_ref()).unwrap();
        assert_eq!(program.warnings, [], "{source}");
    }
}
