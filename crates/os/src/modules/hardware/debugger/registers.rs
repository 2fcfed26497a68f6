//! The registers that the last exception or breakpoint left, which the commands take in place of numbers.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Os, Result, handler, program, text};

const MODES: [&str; 4] = ["USR", "FIQ", "IRQ", "SVC"];

pub fn dump_address(os: &Os) -> u32 {
    program::read_handler(os, handler::EXCEPTION_REGISTERS)[0]
}

pub fn dumped(os: &Os) -> Result<[u32; 16]> {
    os.read_words(dump_address(os))
}

/// A hexadecimal number, or the name of a register.
pub fn value(os: &Os, word: &str) -> Result<u32> {
    if word.eq_ignore_ascii_case("pc") {
        return Ok(dumped(os)?[15] & psr::PC);
    }
    let number = word.strip_prefix(['r', 'R']).and_then(|digits| digits.parse::<usize>().ok());
    match number.filter(|&number| number < 16) {
        Some(number) => Ok(dumped(os)?[number]),
        None => text::parse_number(word, 16),
    }
}

pub fn describe(os: &Os) -> Result<String> {
    let registers = dumped(os)?;
    let mut text = format!("Register dump (stored at &{:08X}) is:\n", dump_address(os));
    for (number, value) in registers.iter().enumerate() {
        text += &format!("R{number:<2} = {value:08X}{}", if number % 4 == 3 { "\n" } else { " " });
    }
    let r15 = registers[15];
    let flag = |(bit, letter): (u32, char)| if r15 >> bit & 1 != 0 { letter.to_ascii_uppercase() } else { letter };
    let flags: String = (0..32).rev().zip("nzcvif".chars()).map(flag).collect();
    Ok(format!("{text}Mode {} flags set: {flags}\n", MODES[(r15 & psr::MODE) as usize]))
}
