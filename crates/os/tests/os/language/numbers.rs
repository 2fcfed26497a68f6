//! BASIC's numbers, against RISC OS 3.10's answers in `numbers.txt`.
//!
//! A line is `WHAT FIRST SECOND => ANSWER`, with numbers in hexadecimal and a real as its five bytes, the last first.
//! WHAT is an expression in which `a` and `b` are the operands, and `A%` and `B%` are their low words; or it is
//! `VAL "text"`, `STR$a a format` or `@% "text" format`.

use syracuse_basic::number::{self, Fault, Format, Number, Real, Seed};
use syracuse_machine::{Config, Model};
use syracuse_riscos::swi;
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::conformance::script::Player;
use crate::conformance::system::System;

struct Case {
    what: &'static str,
    text: &'static str,
    operands: [u64; 2],
    answer: &'static str,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("numbers.txt").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let (question, answer) = line.split_once(" => ").unwrap();
        let (what, rest) = question.split_once(' ').unwrap();
        let (text, rest) = rest.strip_prefix('"').and_then(|rest| rest.split_once('"')).unwrap_or(("", rest));
        let mut operands = rest.split_whitespace().rev().map(|hex| u64::from_str_radix(hex, 16).unwrap());
        let [second, first] = [0; 2].map(|_| operands.next().unwrap_or(0));
        Case { what, text, operands: [first, second], answer }
    })
}

fn error_number(fault: Fault) -> u8 {
    match fault {
        Fault::DivisionByZero => 18,
        Fault::TooBig | Fault::ArcRange => 20,
        Fault::NegativeRoot => 21,
        Fault::LogarithmRange => 22,
        Fault::AccuracyLost => 23,
        Fault::ExponentRange => 24,
    }
}

fn our_answer(&Case { what, text, operands, .. }: &Case) -> String {
    let [a, b] = operands.map(|bits| Real::from_bytes(*bits.to_le_bytes().first_chunk().unwrap()));
    let [i, j] = operands.map(|bits| bits as i32);
    let format = Format(j as u32);
    let outcome = match what {
        "STR$a" => return format!("\"{}\"", format.string(Number::Real(a)).escape_ascii()),
        "@%" => return format!("{:X}", format.changed_by(text.as_bytes()).0),
        "VAL" => number::val(text.as_bytes()).map(Real::from),
        "a+b" => a.plus(b),
        "a-b" => a.minus(b),
        "a*b" => a.times(b),
        "a/b" => a.divided_by(b),
        "a<b" => Ok(Real::from(-i32::from(a < b))),
        "a^b" => a.power(b),
        "a^B%" => a.power_of_integer(j),
        "SQRa" => a.sqrt(),
        "SINa" => a.sin(),
        "COSa" => a.cos(),
        "TANa" => a.tan(),
        "ASNa" => a.asin(),
        "ACSa" => a.acos(),
        "ATNa" => a.atan(),
        "LNa" => a.ln(),
        "LOGa" => a.log(),
        "EXPa" => a.exp(),
        "DEGa" => a.to_degrees(),
        "RADa" => a.to_radians(),
        "INTa" => a.floor().map(Real::from),
        "NOTNOTa" => a.truncate().map(Real::from),
        "A%*B%" => Ok(number::multiply(i, j).into()),
        "A%*B%+&7FFFFFFF" => match number::multiply(i, j) {
            Number::Integer(product) => Ok(product.wrapping_add(i32::MAX).into()),
            Number::Real(product) => product.plus(i32::MAX.into()),
        },
        "RND(A%)*0+RND(B%)" => {
            let mut seed = Seed::FIRST;
            seed.with_argument(i);
            Ok(seed.with_argument(j).into())
        }
        _ => panic!("{what} is not known"),
    };
    match outcome {
        Ok(real) => real.to_bytes().iter().rev().map(|byte| format!("{byte:02X}")).collect(),
        Err(fault) => format!("error {}", error_number(fault)),
    }
}

#[test]
fn ours_are_the_recorded_answers() {
    for case in cases() {
        assert_eq!(our_answer(&case), case.answer, "{} {:?} {:X?}", case.what, case.text, case.operands);
    }
}

#[test]
fn the_first_random_numbers_and_the_names_of_formats_are_risc_oss() {
    let mut seed = Seed::FIRST;
    assert_eq!([0; 3].map(|_| seed.integer()), [0x658F_BF78, 0x4930_5B2F, 0x212A_DF85]);
    let described = [0x90A, 0x181_030A, 0x3_0507].map(|format| Format(format).describe());
    assert_eq!(described, [&b"g10.9"[..], b"+e10,3", b"f7.5"]);
}

#[test]
fn any_five_bytes_are_safe() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut real = || Real::from_bytes([0; 5].map(|_| [0, 0x80, 0xFF, random.u8(..)][random.usize(..4)]));
        let (a, b) = (real(), real());
        let binary = [Real::plus, Real::minus, Real::times, Real::divided_by, Real::power].map(|it| it(a, b));
        let circular = [Real::sin, Real::cos, Real::tan, Real::asin, Real::acos, Real::atan].map(|it| it(a));
        let others = [a.sqrt(), a.log(), a.exp(), a.floor().map(Real::from), a.power_of_integer(random.i32(..))];
        for result in binary.into_iter().chain(circular).chain(others).flatten() {
            assert_eq!(Real::from_registers(result.to_registers()), result);
        }
        assert!(!Format(random.u32(..) & 0x83_0FFF).print(Number::Real(a)).is_empty());
    }
}

/// Leaves each answer as a line of text at `ANSWERS`.
const ASKER: &str = r#"REPEAT UNTIL FALSE
DEF PROCask(what$,text$,A%,high%,B%,other%)
!W%=A%:W%?4=high%:a=|W%:!W%=B%:W%?4=other%:b=|W%
$O%=FNanswer:O%+=LEN$O%+1:@%=0
ENDPROC
DEF FNanswer
LOCAL ERROR:ON ERROR LOCAL:="error "+STR$ERR
IF what$="STR$a" THEN @%=B%:=CHR$34+STR$a+CHR$34
IF what$="@%" THEN @%=B%:@%=text$:=STR$~@%
IF what$="VAL" THEN |W%=VALtext$ ELSE |W%=EVALwhat$
=RIGHT$("0"+STR$~W%?4,2)+RIGHT$("0000000"+STR$~!W%,8)
"#;

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_answers() {
    const LISTING: u32 = 0x4_0000;
    const ANSWERS: u32 = 0x6_0000;
    let ask = |Case { what, text, operands: [a, b], .. }| {
        format!("PROCask(\"{what}\",\"{text}\",&{:X},{},&{:X},{})\n", a as u32, a >> 32, b as u32, b >> 32)
    };
    let listing = format!("DIM W% 8:O%={ANSWERS}\n{}{ASKER}", cases().map(ask).collect::<String>());
    let mut system = System::boot(Config::new(Model::A3000), Some(read_corpus(RISC_OS_ROM).into()));
    system.write(LISTING, listing.as_bytes());
    let mut player = Player::new(system);
    player.play(&format!("OS_File 10 \"Ask\" &FFF 0 {LISTING} {LISTING}+{}", listing.len()), "");
    player.system.write(LISTING, b"BASIC -quit Ask\0");
    let ran = player.system.call(swi::OS_CLI, [LISTING; 10], false);
    assert!(ran.is_err(), "BASIC should have taken the probe's place");
    let answers = player.system.bytes(ANSWERS, 0x4000);
    for (case, answer) in cases().zip(answers.split(|&byte| byte == b'\r').chain(std::iter::repeat(&[][..]))) {
        assert_eq!(String::from_utf8_lossy(answer), case.answer, "{} {:?} {:X?}", case.what, case.text, case.operands);
    }
}
