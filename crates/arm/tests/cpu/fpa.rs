//! The FPA, against the host's IEEE arithmetic and against published constants.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use syracuse_arm::Cpu;

use crate::rig::{Rig, START};

fn run(code: &str, state: &str) -> Rig {
    Rig::new(Cpu::new(true).with_fpa(true), code, &format!("r8=2000 r9=3000 {state}")).steps(code.split(';').count())
}

#[track_caller]
fn check(code: &str, state: &str, expected: &str) {
    run(code, state).expect(expected);
}

/// Runs `operation` with `a` in f1 and `b` in f2, and gives f0.
fn double(operation: &str, a: f64, b: f64) -> f64 {
    let words = [a, b].map(|value| [value.to_bits() >> 32, value.to_bits() & 0xFFFF_FFFF]).concat();
    let state: Vec<_> = words.iter().enumerate().map(|(n, word)| format!("[{:x}]={word:x}", 0x2000 + n * 4)).collect();
    let rig = run(&format!("LDFD f1, [r8]; LDFD f2, [r8, #8]; {operation}; STFD f0, [r9]"), &state.join(" "));
    f64::from_bits(u64::from(rig.memory.words[&0x3000]) << 32 | u64::from(rig.memory.words[&0x3004]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1993),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arithmetic_is_ieee(a in prop::num::f64::ANY, b in prop::num::f64::ANY, close in any::<bool>()) {
        let b = if close { f64::from_bits(a.to_bits() ^ b.to_bits() >> 9) } else { b };
        for (operation, expected) in [
            ("ADFD f0, f1, f2", a + b),
            ("RSFD f0, f1, f2", b - a),
            ("MUFD f0, f1, f2", a * b),
            ("DVFD f0, f1, f2", a / b),
            ("SQTD f0, f1", a.sqrt()),
            ("RNDD f0, f1", a.round_ties_even()),
            ("RNDDM f0, f1", a.floor()),
            ("MVFS f0, f1", f64::from(a as f32)),
        ] {
            let actual = double(operation, a, b);
            prop_assert!(actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan(), "{operation}: {actual}");
        }
    }

    #[test]
    fn functions_agree_with_another_library(a in 0.001..50_f64, b in -20.0..20_f64) {
        // Not the host's own, since MinGW's is less exact than this.
        for (operation, expected) in [
            ("LOGD f0, f1", libm::log10(a)),
            ("LGND f0, f1", libm::log(a)),
            ("EXPD f0, f2", libm::exp(b)),
            ("SIND f0, f2", libm::sin(b)),
            ("COSD f0, f2", libm::cos(b)),
            ("TAND f0, f2", libm::tan(b)),
            ("ATND f0, f2", libm::atan(b)),
            ("POWD f0, f1, f2", libm::pow(a, b)),
            ("POLD f0, f2, f1", libm::atan2(a, b)),
        ] {
            prop_assert!((double(operation, a, b) / expected - 1.0).abs() < 1e-15, "{operation}");
        }
        prop_assert!((double("ASND f0, f1", b / 20.0, 0.0) - libm::asin(b / 20.0)).abs() < 1e-15);
        prop_assert!((double("ACSD f0, f1", b / 20.0, 0.0) - libm::acos(b / 20.0)).abs() < 1e-15);
    }

    #[test]
    fn packed_decimal_keeps_a_double(a in prop::num::f64::NORMAL | prop::num::f64::NEGATIVE | prop::num::f64::POSITIVE) {
        prop_assert_eq!(double("STFP f1, [r9]; LDFP f0, [r9]", a, 0.0), a);
    }

    #[test]
    fn no_instruction_or_operand_panics(word in any::<u32>(), operands in any::<[u32; 6]>(), extreme in any::<bool>()) {
        let word = 0xEC00_0100 | word & 0x02FF_F0FF | if word & 1 << 25 == 0 { 0x0100_0000 } else { 0 };
        let state = operands.iter().enumerate().map(|(n, word)| {
            let word = if n % 3 == 0 && !extreme { word & 0x8000_001F | 0x3FE0 } else { *word };
            format!("[{:x}]={word:x}", 0x2000 + n * 4)
        });
        let loads = "LFM f0, 2, [r8]; LFM f2, 2, [r8]; LFM f4, 2, [r8]; LFM f6, 2, [r8]";
        let rig = run(&format!("{loads}; DCD {word}"), &state.collect::<Vec<_>>().join(" "));
        prop_assert!([START + 20, 0x04, 0x14].contains(&rig.cpu.pc()));
    }
}

#[test]
fn extended_constants_are_right_to_the_last_bit() {
    check("MNFE f0, #1; ACSE f0, f0; STFE f0, [r9]", "", "[3000]=4000 [3004]=c90fdaa2 [3008]=2168c235");
    check("EXPE f0, #1; STFE f0, [r9]", "", "[3000]=4000 [3004]=adf85458 [3008]=a2bb4a9b");
    check("LGNE f0, #2; STFE f0, [r9]", "", "[3000]=3ffe [3004]=b17217f7 [3008]=d1cf79ac");
    check("SQTE f0, #2; STFE f0, [r9]", "", "[3000]=3fff [3004]=b504f333 [3008]=f9de6484");
}

#[test]
fn each_rounding_mode_rounds_its_way() {
    for (mode, third, fixed) in
        [("", "ab", "fffffffe"), ("P", "aa", "fffffffe"), ("M", "ab", "fffffffd"), ("Z", "aa", "fffffffe")]
    {
        check(&format!("MNFS f0, #1; DVFS{mode} f0, f0, #3; STFS f0, [r9]"), "", &format!("[3000]=beaaaa{third}"));
        check(&format!("MNFS f0, #5; MUFS f0, f0, #0.5; FIX{mode} r0, f0"), "", &format!("r0={fixed}"));
    }
}

#[test]
fn packed_decimal_has_three_words_or_four() {
    let code = "WFS r1; FLTE f0, r0; DVFE f0, f0, #10; STFP f0, [r9]";
    check(code, "r0=fffffffb", "[3000]=c0001500 [3004]=0 [3008]=0");
    check(code, "r0=3039 r1=800", "[3000]=3 [3004]=12345000 [300c]=0");
}

#[test]
fn comparisons_set_the_arms_flags() {
    check("CMF f0, #1", "", "flags=N");
    check("CMF f0, #0", "", "flags=ZC");
    check("CNF f0, #1", "", "flags=C");
    check("LDFS f0, [r8]; CMF f0, #1; RFS r0", "[2000]=7fc00000", "flags=V r0=81000000");
    check("WFS r0; LDFS f0, [r8]; CMFE f0, #1; RFS r0", "r0=1000 [2000]=7fc00000", "flags=CV r0=81001001");
}

#[test]
fn exceptions_accumulate_or_trap() {
    check("RDFD f1, f0, #1; RFS r0; STFS f1, [r9]", "", "r0=81000002 [3000]=7f800000");
    check("LDFS f0, [r8]; MUFS f0, f0, f0; RFS r0", "[2000]=7f000000", "r0=81000014");
    check("LDFS f0, [r8]; MUFS f0, f0, f0; RFS r0", "[2000]=1000000", "r0=81000018");
    check("WFS r0; RDFD f1, f0, #1", "r0=20000", "pc=4 r14=1008");
}

#[test]
fn multiples_wrap_round_the_registers_and_write_back() {
    let code = "MVFS f7, #1; MVFS f0, #2; SFMFD f7, 2, [r9]!; LFMFD f2, 2, [r9]!; FIX r0, f2; FIX r1, f3";
    check(code, "", "r0=1 r1=2 r9=3000 [2fe8]=3fff");
}

#[test]
fn an_aborted_load_leaves_its_register() {
    check("LDFD f0, [r0], #8; NOP", "r0=9ffc [9ffc]=40000000 [10]=ee101110", "r14=1008 r0=a004 r1=0");
}

#[test]
fn only_privileged_code_can_disable_it() {
    check("WFC r0", "r0=100", "pc=4");
    check("WFC r0; MVFS f0, #1", "mode=svc r0=100", "pc=4");
    check("WFC r0; RFC r1; MVFS f0, #1", "mode=svc r0=100", "pc=100c r1=100");
}

#[test]
fn without_it_its_instructions_are_undefined() {
    crate::rig::check("MVFS f0, #1", "", "pc=4");
}
