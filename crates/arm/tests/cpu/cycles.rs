//! The N, S and I cycles of each kind of instruction, in the order that they happen.

use crate::rig::check;

#[test]
fn each_class_takes_its_cycles() {
    for (code, cycles) in [
        ("ADD r0, r0, r0, LSL #1", "S"),
        // The extra cycle is often counted as S, but it transfers nothing, so here it is internal.
        ("ADD r0, r0, r0, LSL r0", "IS"),
        ("MOV pc, r1", "NSS"),
        ("MOV pc, r1, LSL r0", "INSS"),
        ("TEQP pc, #0", "S"),
        ("B &2000", "NSS"),
        ("BL &2000", "NSS"),
        ("SWI 0", "NSS"),
        ("DCD &E6000010", "INSS"),
        ("LDR r0, [r1]", "NIS"),
        ("LDRB r0, [r1, r0, LSL #2]", "NIS"),
        ("LDR pc, [r1]", "NINSS"),
        ("STR r0, [r1]", "NN"),
        ("LDMIA r1, {r2}", "NIS"),
        ("LDMIA r1, {r2-r5}", "NSSSIS"),
        ("LDMIA r1, {r2, pc}", "NSINSS"),
        ("STMIA r1, {r2}", "NN"),
        ("STMIA r1, {r2-r5}", "NSSSN"),
        ("LDMEQIA r1, {r2-r5}", "S"),
        ("MULEQ r0, r1, r1", "S"),
    ] {
        check(code, "r1=2000", &format!("cycles={cycles}"));
    }
}

/// A multiplier from 2^(2m-3) to 2^(2m-1)-1 takes m internal cycles; 0 and 1 take one, and none takes over 16.
#[test]
fn a_multiply_ends_early() {
    let bounds = (2..=15).flat_map(|m| [(1_u32 << (2 * m - 3), m), ((1 << (2 * m - 1)) - 1, m)]);
    for (multiplier, m) in bounds.chain([(0, 1), (1, 1), (1 << 29, 16), (u32::MAX, 16)]) {
        for code in ["MUL r0, r1, r2", "MLA r0, r1, r2, r3"] {
            check(code, &format!("r1=ffffffff r2={multiplier:x}"), &format!("cycles={}S", "I".repeat(m)));
        }
    }
}

#[test]
fn a_multiply_into_its_own_multiplicand_gives_zero() {
    check("MUL r0, r0, r1", "r0=7 r1=9", "r0=0");
}
