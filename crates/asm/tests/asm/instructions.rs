//! Encodings worked out from the instructions' bit fields.

use syracuse_asm::{assemble_line, disassemble, disassemble_with};
use syracuse_riscos::swi;

use crate::words;

/// Each line as the disassembler writes it at &8000.
const CANONICAL: &[(&str, u32)] = &[
    ("MOV     r0, #&FF000000", 0xE3A0_04FF),
    ("MOV     r0, #4, 2", 0xE3A0_0104),
    ("MOVS    pc, lr", 0xE1B0_F00E),
    ("ADDEQS  r1, r2, r3, LSL #2", 0x0092_1103),
    ("RSB     r1, r2, r3, ASR #32", 0xE062_1043),
    ("ORR     r1, r2, r3, ROR r4", 0xE182_1473),
    ("MVN     r1, r2, RRX", 0xE1E0_1062),
    ("TEQP    pc, #3", 0xE33F_F003),
    ("CMP     r0, r1", 0xE150_0001),
    ("MLAS    r1, r2, r3, r4", 0xE031_4392),
    ("SWPB    r1, r2, [r3]", 0xE143_1092),
    ("LDR     r0, [r1]", 0xE591_0000),
    ("LDRNEB  r0, [r1, #-4]!", 0x1571_0004),
    ("STRT    r0, [r1], -r2, LSL #3", 0xE621_0182),
    ("LDR     r0, &8010", 0xE59F_0008),
    ("ADR     r0, &8000", 0xE24F_0008),
    ("STMFD   sp!, {r0-r3, r5, lr}", 0xE92D_402F),
    ("LDMFD   sp!, {pc}^", 0xE8FD_8000),
    ("LDMIB   r1, {r2, r3}", 0xE991_000C),
    ("B       &8000", 0xEAFF_FFFE),
    ("BLLS    &3800000", 0x9BDF_DFFE),
    ("SWI     XOS_Byte", 0xEF02_0006),
    ("SWI     OS_WriteI+22", 0xEF00_0116),
    ("MRC     p15, 0, r1, c2, c0, 0", 0xEE12_1F10),
    ("CDP     p3, 1, c2, c3, c4, 5", 0xEE13_23A4),
    ("STCL    p4, c5, [r6], #-8", 0xEC66_5402),
    ("ADFE    f0, f1, f2", 0xEE09_0102),
    ("MVFDZ   f3, #0.5", 0xEE00_B1EE),
    ("FLTD    f1, r2", 0xEE01_2190),
    ("FIXZ    r0, f1", 0xEE10_0171),
    ("CMFE    f0, #0", 0xEED0_F118),
    ("RFS     r1", 0xEE30_1110),
    ("LDFD    f0, [r1, #8]", 0xED91_8102),
    ("SFM     f4, 4, [sp, #-48]!", 0xED2D_420C),
    ("DCD     &E1A10002 ; MOV r0, r2", 0xE1A1_0002),
    ("DCD     &E7F000F0 ; undefined", 0xE7F0_00F0),
];

#[test]
fn each_class_assembles_and_disassembles() {
    for &(text, word) in CANONICAL {
        assert_eq!(words(&format!(" {text}")), [word], "{text}");
        assert_eq!(disassemble(word, 0x8000), text);
    }
}

#[test]
fn other_spellings_give_the_same_words() {
    for (spelling, canonical) in [
        ("ldrbeq a1,[V1,+ip]", "LDREQB r0, [r4, r12]"),
        ("BLO .", "BCC &8000"),
        ("ADD r0, r1, LSL #2", "ADD r0, r0, r1, LSL #2"),
        ("MOV r0, r1, ASL #1", "MOV r0, r1, LSL #1"),
        ("MOV r0, r1, ROR #0", "MOV r0, r1"),
        ("MOV r0, #-1", "MVN r0, #0"),
        ("SUB r0, r0, #-4", "ADD r0, r0, #4"),
        ("CMP r0, #-1", "CMN r0, #1"),
        ("AND r0, r0, #~3", "BIC r0, r0, #3"),
        ("LDR r0, =&FF00", "MOV r0, #&FF00"),
        ("LDRT r0, [r1]", "LDRT r0, [r1], #0"),
        ("PUSH {r0, lr}", "STMDB r13!, {r0, r14}"),
        ("POPNE {pc}^", "LDMNEIA r13!, {r15}^"),
        ("NOP", "MOV r0, r0"),
        ("SWI \"OS_Exit\"", "SWI &11"),
        ("LFMFD f4, 2, [sp]!", "LFM f4, 2, [sp], #24"),
        ("SFMFD f4, 1, [sp]!", "SFM f4, 1, [sp, #-12]!"),
    ] {
        assert_eq!(words(&format!(" {spelling}")), words(&format!(" {canonical}")), "{spelling}");
    }
}

#[test]
fn adrl_splits_the_distance() {
    assert_eq!(words(" ADRL r1, .+8+&1235"), [0xE28F_1035, 0xE281_1C12]);
}

#[test]
fn targets_take_their_names() {
    let name_of = |address| (address == 0x8000).then(|| "loop".to_owned());
    assert_eq!(disassemble_with(0x1AFF_FFFD, 0x8004, &name_of), "BNE     loop");
}

#[test]
fn one_line_assembles_in_place() {
    let symbols = |name: &str| (name == "loop").then_some(0x8000);
    assert_eq!(assemble_line("BNE loop", 0x8004, &symbols).unwrap(), 0x1AFF_FFFD_u32.to_le_bytes());
    for (text, address) in [("LDR r0, =&12345", 0), ("NOP", 2), ("", 0), ("NOP\nNOP", 0), ("GET x", 0)] {
        assert!(assemble_line(text, address, &symbols).is_err(), "{text}");
    }
}

#[test]
fn swi_names_match_the_reference_manual() {
    for (name, number) in [
        ("OS_Mouse", 0x1C),
        ("OS_ReadVduVariables", 0x31),
        ("OS_ReadMonotonicTime", 0x42),
        ("OS_SetColour", 0x61),
        ("OS_ConvertFileSize", 0xEC),
        ("Wimp_SlotSize", 0x400EC),
        ("XSound_Control", 0x60189),
        ("ColourTrans_SetColour", 0x4075E),
        ("Font_ScanString", 0x400A1),
    ] {
        assert_eq!(swi::number(name), Some(number));
        assert_eq!(swi::name(number).as_deref(), Some(name));
    }
    assert_eq!(swi::name(0x62), None);
}
