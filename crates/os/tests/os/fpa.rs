//! The FPA against the floating-point emulator in RISC OS 3.10, over seeded random operands.
//!
//! Only results are compared. That emulator's exception flags, the payloads of its NaNs and its overflows under
//! directed rounding do not follow IEEE 754. Nor does its RMF, which loses bits in extended precision and rounds its
//! quotient by the rounding mode.

use std::collections::HashSet;

use syracuse_asm::{Assembler, assemble_line};
use syracuse_machine::{Config, Model};

use crate::either_system::System;
use crate::rig::assemble;

const CASES: u32 = 8192;
const SIGN: u32 = 1 << 31;
/// The last bit of a double, in an extended mantissa.
const DOUBLE_STEP: u64 = 1 << 11;

/// Their results must be the same to the last bit, in every precision and rounding mode.
const EXACT_DYADIC: [&str; 9] = ["ADF", "SUF", "RSF", "MUF", "DVF", "RDF", "FML", "FDV", "FRD"];
const EXACT_MONADIC: [&str; 5] = ["MVF", "MNF", "ABS", "RND", "SQT"];
const OTHERS: [&str; 8] = [
    "CMF f1, f2",
    "CNF f1, f2",
    "CMFE f1, #2",
    "STFS f2, [r4]",
    "STFD f2, [r4]",
    "LDFS f0, [r5]",
    "LDFD f0, [r5]",
    "LDFE f0, [r5]",
];
/// The emulator gets the last bits of these wrong in extended precision. Singles must be the same, and doubles
/// next to each other at worst.
const FUNCTIONS: [&str; 9] = ["LOG", "LGN", "EXP", "SIN", "COS", "TAN", "ASN", "ACS", "ATN"];

struct Random(fastrand::Rng);

impl Random {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.0.choice(choices).unwrap()
    }

    /// An extended number within `binades` of 1. Short mantissas make ties and exact results.
    fn number(&mut self, binades: u32) -> [u32; 3] {
        let mantissa = self.0.u64(1 << 63..) & !0 << self.pick(&[0, 0, 0, 10, 39, 40, 56]);
        let exponent = self.0.u32(0x3FFF - binades..=0x3FFF + binades);
        [self.pick(&[0, SIGN]) | exponent, (mantissa >> 32) as u32, mantissa as u32]
    }

    fn case(&mut self) -> Case {
        let (precision, rounding) = (self.pick(&["S", "D", "E"]), self.pick(&["", "P", "M", "Z"]));
        let narrow = self.pick(&["S", "D"]);
        let kind = self.0.u32(..16);
        let text = match kind {
            0..6 => format!("{}{precision}{rounding} f0, f1, f2", self.pick(&EXACT_DYADIC)),
            6..8 => format!("{}{precision}{rounding} f0, f2", self.pick(&EXACT_MONADIC)),
            8 => format!("FLT{precision}{rounding} f0, r3"),
            9 => format!("FIX{rounding} r3, f2"),
            10 => format!("RMF{narrow} f0, f1, f2"),
            11 | 12 => self.pick(&OTHERS).to_owned(),
            13 => format!("{}{narrow} f0, f1, f2", self.pick(&["POW", "RPW", "POL"])),
            _ => format!("{}{narrow} f0, f2", self.pick(&FUNCTIONS)),
        };
        let binades = if kind < 9 { self.pick(&[2, 40]) } else { 3 };
        Case { text, slack: if kind >= 13 { DOUBLE_STEP } else { 0 }, a: self.number(binades), b: self.number(binades) }
    }
}

#[derive(Debug)]
struct Case {
    text: String,
    a: [u32; 3],
    b: [u32; 3],
    /// How far apart the mantissas of the two results may be.
    slack: u64,
}

impl Case {
    fn accepts(&self, a: &[u32], b: &[u32]) -> bool {
        let mantissa = |words: &[u32]| u64::from(words[1]) << 32 | u64::from(words[2]);
        a[0] == b[0] && mantissa(a).abs_diff(mantissa(b)) <= self.slack && a[3..] == b[3..]
    }
}

fn results(cases: &[Case], system: System, fpa: bool) -> Vec<Vec<u32>> {
    let program = Assembler::new().define("Cases", CASES).assemble("fpa.s", include_str!("fpa.s")).unwrap();
    let mut config = Config::new(Model::A5000);
    config.fpa = fpa;
    let mut rig = system.start(config, &program, "Ready");
    let addresses = (program.symbol("cases").unwrap()..).step_by(32).take(cases.len());
    for (address, Case { text, a, b, .. }) in addresses.clone().zip(cases) {
        let instruction = u32::from_le_bytes(assemble_line(text, 0, &|_| None).unwrap().try_into().unwrap());
        rig.poke(address, &[&[instruction][..], a, b].concat());
    }
    rig.run_to(program.symbol("Finished").unwrap(), 1);
    let result = |address: u32| {
        let mut words: Vec<_> = (0..8).map(|n| rig.word(address + n * 4)).collect();
        if words[0] & !SIGN == 0x7FFF && words[1] << 1 | words[2] != 0 {
            words[..3].fill(u32::MAX);
        }
        words
    };
    addresses.map(result).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn the_fpa_gives_the_results_of_the_emulator() {
    let mut random = Random(fastrand::Rng::with_seed(1993));
    let cases: Vec<_> = (0..CASES).map(|_| random.case()).collect();
    let emulated = results(&cases, System::Acorn, false);
    let distinct: HashSet<_> = emulated.iter().map(|words| &words[..3]).collect();
    assert!(distinct.len() > cases.len() / 2, "f0 took only {} values", distinct.len());
    for system in [System::Acorn, System::BuiltIn] {
        let accelerated = results(&cases, system, true);
        let differences =
            cases.iter().zip(emulated.iter().zip(&accelerated)).filter(|(case, (a, b))| !case.accepts(a, b));
        let differences: Vec<_> = differences.map(|difference| format!("{difference:x?}")).collect();
        assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    }
}

/// Gives what an instruction leaves in R0 or the error that it raises, and how often the program's own handler for
/// undefined instructions is called. F1 is a third, F2 is huge and F3 is tiny.
fn outcome(system: System, install: &str, instruction: &str) -> (String, u32) {
    let source = format!(
        "MOV r0, #6 / ADR r1, done / ADR r3, error / SWI OS_ChangeEnvironment
         MOV r0, #0 / MOV r1, #0 / MOV r2, #0 / MOV r3, #0 / MOV r5, #0 / MOV r6, #0 / MOV r7, #0
         {install}
         MOV r9, #0 / MVFD f1, #1 / DVFD f1, f1, #3 / LDFD f2, huge / RDFD f3, f2, #1
         {instruction}
         STR r0, error + 4
         done: LDR r0, calls / ADR r1, error
         stop: B stop
         handler: ADD r9, r9, #1 / STR r9, calls / MOVS pc, lr
         calls: DCD 0
         huge: DCFD 1e300
         error: % 256"
    );
    let rig = system.start(Config::new(Model::A3000), &assemble(&source, 0x8000), "stop");
    let [calls, error] = rig.registers();
    let message = rig.bytes(error + 8, 248).into_iter().take_while(|&byte| byte != 0).map(char::from);
    (format!("{:X} {}", rig.word(error + 4), message.collect::<String>()), calls)
}

fn check_handlers_and_errors(system: System) {
    let installs = ["MOV r0, #1 / ADR r1, handler / SWI OS_ChangeEnvironment", "ADR r4, handler / SWI OS_SetEnv"];
    let cases = [
        ("RFS r0 / BIC r0, r0, #&FF000000 / BIC r0, r0, #&FF", "70000 ", 0),
        ("MUFD f0, f1, #3 / FIX r0, f0", "1 ", 0),
        ("DCD &E6000010 / MOV r0, #2", "2 ", 1),
        ("MVFD f0, #0 / DVFD f0, f0, #0", "80000200 Floating point exception: invalid operation", 0),
        ("MUFD f0, f2, f2", "80000201 Floating point exception: overflow", 0),
        ("DVFD f0, f1, #0", "80000202 Floating point exception: division by zero", 0),
        ("MOV r0, #1 << 19 / WFS r0 / MUFD f0, f3, f3", "80000203 Floating point exception: underflow", 0),
        ("MOV r0, #1 << 20 / WFS r0 / DVFD f0, f1, #10", "80000204 Floating point exception: inexact operation", 0),
    ];
    for (install, (instruction, wanted, calls)) in installs.into_iter().cycle().zip(cases) {
        assert_eq!(outcome(system, install, instruction), (wanted.into(), calls), "{instruction}, after {install}");
    }
}

#[test]
fn a_program_sees_floating_point_errors_and_never_the_instructions() {
    check_handlers_and_errors(System::BuiltIn);
}

#[test]
#[ignore = "needs the corpus"]
fn so_it_does_with_the_emulator() {
    check_handlers_and_errors(System::Acorn);
}
