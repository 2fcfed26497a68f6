//! Frames and steps through the kinds of routine that people write by hand.

use syracuse_asm::Assembler;
use syracuse_debug::call_frames;

use crate::rig::Rig;

const ROUTINES: &str = "
        MACRO
        Delay
        MOV r9,#3
10      SUBS r9,r9,#1
        BNE %B10
        MEND

Top     MOV r0,#3
Recurs  BL Down
Recurred BL Print
        DCB \"some text\",0
        ALIGN
Printed BL Digits
Switches BL Switch
Escapes BL Gives
Escaped MOV lr,pc
Points  LDR pc,=Leaf
Computes BL Compute
Delays  Delay
Again   Delay
Stays   BL Forever

Down    STMFD sp!,{lr}
        SUBS r0,r0,#1
Deeper  BLNE Down
Unwinds LDMFD sp!,{pc}

Print   BIC r1,lr,#&FC000003
Letter  LDRB r0,[r1],#1
        TEQ r0,#0
        BNE Letter
        ADD r1,r1,#3
        BIC lr,r1,#3
        MOV pc,lr

; Stacks a word that looks like a return address, and a varying number of others.
Digits  STMFD sp!,{r4,lr}
        ADR r4,Unwinds
        STR r4,[sp,#-4]!
        MOV r0,#3
Pushes  STR r0,[sp,#-4]!
        SUBS r0,r0,#1
        BNE Pushes
Deep    BL Leaf
        MOV r0,#4
Pops    LDR r1,[sp],#4
        SUBS r0,r0,#1
        BNE Pops
        LDMFD sp!,{r4,pc}

Switch  MOV r8,lr
        MOV r0,#1
        ADD pc,pc,r0,LSL #2
        NOP
        B Case
        B Case
Case    BL Leaf
        MOV pc,r8

; Where it jumps to cannot be told without doing the multiplication.
Compute ADR r1,Computed
        MOV r2,#1
        MUL r0,r1,r2
        MOV pc,r0
Computed ADR r1,Ends
        MUL r0,r1,r2
        MOV pc,r0
Ends    MOV pc,lr

Gives   STMFD sp!,{lr}
GivesUp BL Abandon
        LDMFD sp!,{pc}
Abandon LDMFD sp!,{pc}

Forever STMFD sp!,{r0-r12,lr}
Spins   BL Leaf
Spun    B Spins

Leaf    NOP
        MOV pc,lr
        LTORG
";

fn rig() -> Rig {
    let mut rig = Rig::new();
    let program = Assembler::new().origin(0x9000).assemble("routines.s", ROUTINES).unwrap();
    rig.write("routines.bin", &program.bytes);
    rig.write("routines.lst", program.listing());
    rig.script("load &9000 @routines.bin\nsymbols @routines.lst\nset pc Top");
    rig
}

fn places(rig: &Rig) -> String {
    let symbols = rig.debugger.symbols();
    let frames = call_frames(rig.timeline.machine(), symbols);
    frames.iter().map(|frame| symbols.describe(frame.pc).unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn frames_are_found_wherever_the_return_address_is() {
    let mut rig = rig();
    for (place, expected) in [
        ("Deeper 3", "Deeper Deeper Deeper Recurs"),
        ("Unwinds 2", "Unwinds Deeper Recurs"),
        ("Recurred", "Recurred"),
        ("Letter 2", "Letter Recurred"),
        ("Pushes 2", "Pushes Printed"),
        ("Leaf", "Leaf Deep Printed"),
        ("Switch+4", "Switch+&4 Switches"),
        ("Leaf", "Leaf Case Switches"),
        ("Points", "Points"),
        ("Leaf", "Leaf Points"),
        ("Computed", "Computed Computes"),
        ("Again", "Again"),
        ("Forever", "Forever Stays"),
        ("Leaf", "Leaf Spins Stays"),
        ("Spun", "Spun Stays"),
    ] {
        rig.script(&format!("until {place}"));
        assert_eq!(places(&rig), expected);
    }
}

#[test]
fn the_stack_shows_source_lines() {
    let stack = rig().script("until Deep\nstack");
    assert!(stack.lines().nth(1).unwrap().ends_with(")  routines.s:14"), "{stack}");
}

#[test]
fn next_and_finish_keep_to_their_depth() {
    let mut rig = rig();
    rig.script("until Deeper");
    let stack = rig.value("sp");
    rig.script(&format!("next\nassert pc == Unwinds && sp == {stack}"));
    rig.script(&format!("set pc Top\nset sp {stack}+4\nuntil Deeper 2\nfinish\nassert pc == Unwinds && sp == {stack}"));
}

#[test]
fn calls_that_come_back_elsewhere_end_a_step() {
    rig().script("until Recurred\nnext within 1ms\nassert pc == Printed\nback line over\nassert pc == Recurred");
    rig().script("until Letter\nfinish within 1ms\nassert pc == Printed");
    rig().script("until GivesUp\nnext within 1ms\nassert pc == Escaped");
    rig().script("until Case\nfinish within 1ms\nassert pc == Escapes");
}

#[test]
fn a_macro_is_one_step_in_each_direction() {
    rig().script(
        "until Delays\nstep line\nassert pc == Again\nnext line\nassert pc == Stays
        back line\nassert pc == Again && r9 == 0\nback line over\nassert pc == Delays",
    );
}

#[test]
fn going_back_from_the_start_of_history_changes_nothing() {
    let mut rig = rig();
    rig.script("history off\nstep 2\nhistory 1s");
    let before = rig.everything();
    assert!(rig.attempt("back line").is_err());
    assert_eq!(rig.everything(), before);
}

#[test]
fn an_irq_vector_that_runs_on_in_fiq_mode_is_one_interrupt() {
    let mut rig = Rig::new();
    rig.script(
        "asm Seldom MOV pc,lr\nasm &18 TEQP pc,#&0C000001\nasm &1C NOP\nasm &20 TEQP pc,#&0C000002\nasm &24 NOP
        asm &28 B Irq\nprofile start\nrun 50ms\nuntil &1C\nprofile save @folded",
    );
    let folded = String::from_utf8(rig.read("folded")).unwrap();
    assert!(folded.contains("(IRQ) ") && !folded.contains("(FIQ)") && !folded.contains("(IRQ);Outer"), "{folded}");
    let frames = call_frames(rig.timeline.machine(), rig.debugger.symbols());
    assert_eq!(frames[1].pc, rig.value("(r14_irq & &3FFFFFC) - 4"));
}

#[test]
fn endless_recursion_is_followed_all_the_way() {
    let mut rig = Rig::new();
    rig.script("asm &9000 STMFD sp!,{lr}\nasm &9004 BL &9000\nset sp &FFF0\nset pc &9000\nuntil &9004 5000");
    let frames = call_frames(rig.timeline.machine(), rig.debugger.symbols());
    assert_eq!(frames.iter().filter(|frame| frame.pc == 0x9004).count(), 5000);
}

#[test]
fn any_code_and_registers_give_frames() {
    let mut numbers = fastrand::Rng::with_seed(18);
    let mut rig = Rig::new();
    for _ in 0..200 {
        let mut word = |_| match numbers.u8(..3) {
            0 => numbers.u32(..),
            1 => numbers.u32(..) | 0xE000_0000,
            _ => numbers.u32(0x9000..0x9100) | numbers.u32(..) << 26,
        };
        let words: String = (0..64).map(&mut word).map(|word| format!(" {word}")).collect();
        let registers: String = (0..15).map(|number| format!("set r{number} {}\n", word(0))).collect();
        rig.script(&format!("poke &9000{words}\nset psr {}\n{registers}set pc &9000", word(0) & 0xFC00_0003));
        assert_eq!(call_frames(rig.timeline.machine(), rig.debugger.symbols())[0].pc, 0x9000);
    }
}
