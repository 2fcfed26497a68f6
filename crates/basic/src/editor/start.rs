//! `*BASIC` and its options.

use syracuse_kernel::layout::APPLICATION;
use syracuse_kernel::words;
use syracuse_riscos::charset;

use crate::expressions::Compiler;
use crate::fault::{self, Result};
use crate::number::Seed;
use crate::runtime::lines::END_MARK;
use crate::runtime::{Entry, Interpreter, Kind, Mode, Next, Op, Place, workspace};
use crate::statements::flow::loading;
use crate::statements::io::print;

pub const NAME: &str = "BBC BASIC V version 1.05, for Syracuse";
/// General format, nine digits, fields of ten.
const FIRST_FORMAT: u32 = 0x90A;
const LEAST_MEMORY: u32 = workspace::END + 2048;

const USAGE: [&str; 5] = [
    "BASIC [-chain] <file>   runs a program, tokenised or as text",
    "BASIC -quit <file>      runs it, and then leaves BASIC",
    "BASIC -load <file>      only loads it",
    "In place of a file, @<start>,<end> gives its addresses in memory, in hexadecimal.",
    "Type HELP at the > prompt for more.",
];

/// The registers are those that OS_GetEnv gave.
pub fn start(c: &mut Compiler) {
    c.run(|basic| {
        let [line, limit, ..] = basic.returned.r;
        let line = basic.read_long_line(line)?;
        initialise(basic, limit)?;
        read_options(basic, &charset::text(&line))
    });
    print::raw(c);
    c.step(|basic| {
        let has_program = !basic.operand(0)?.text()?.is_empty();
        if !has_program {
            basic.operands.clear();
        }
        Ok(Next::to(Entry::of(if has_program { Mode::Load } else { Mode::Prompt })))
    });
}

fn initialise(basic: &mut Interpreter, limit: u32) -> Result {
    if limit < LEAST_MEMORY {
        return Err(fault::NO_ROOM);
    }
    basic.fill_with_zeros(APPLICATION, workspace::CALL_SLOT - APPLICATION)?;
    basic.fill_with_zeros(workspace::CONTROL_BLOCK, workspace::END - workspace::CONTROL_BLOCK)?;
    basic.set(workspace::FORMAT, FIRST_FORMAT);
    basic.set(workspace::WIDTH, u32::MAX);
    basic.set(workspace::PAGE, workspace::END);
    basic.set(workspace::HIMEM, limit);
    basic.set(workspace::MEMORY_LIMIT, limit);
    basic.write(workspace::SEED, &Seed::FIRST.0)?;
    basic.set_report(NAME.as_bytes())?;
    basic.leave_assembler();
    basic.reset_stack()?;
    new_program(basic)
}

/// NEW, which leaves enough for OLD to bring the program back.
pub fn new_program(basic: &mut Interpreter) -> Result {
    basic.write(basic.get(workspace::PAGE), &[b'\r', END_MARK])?;
    loading::adopt(basic)
}

/// Pushes whether the program is to be run, its name, and what is to be printed first.
fn read_options(basic: &mut Interpreter, line: &str) -> Result {
    let words = words(line);
    let option = words.get(1).filter(|word| word.starts_with('-')).map(|word| word.to_ascii_lowercase());
    let mut name = words.get(1 + usize::from(option.is_some())).copied().unwrap_or_default();
    let mut rows =
        vec![NAME.into(), String::new(), format!("Starting with {} bytes free.", free(basic)), String::new()];
    let runs = match option.as_deref() {
        None => !name.starts_with('@'),
        Some("-chain") => true,
        Some("-load") => false,
        Some("-quit") => {
            basic.set(workspace::QUITS, u32::MAX);
            rows.clear();
            true
        }
        Some(other) => {
            rows.extend((other != "-help").then(|| "Unknown keyword.".into()));
            rows.extend(USAGE.map(String::from));
            name = "";
            false
        }
    };
    basic.push(runs);
    basic.push(charset::bytes(name));
    basic.push(print::rows(rows));
    Ok(())
}

pub fn free(basic: &Interpreter) -> u32 {
    basic.get(workspace::HIMEM).wrapping_sub(basic.get(workspace::HEAP_END))
}

/// Loads a program, tokenised or as text. The operands say whether to run it, and its name.
pub fn load(c: &mut Compiler) {
    c.run(|basic| {
        let is_in_memory = basic.operand(0)?.text()?.starts_with(b"@");
        basic.push(is_in_memory);
        Ok(())
    });
    let is_a_file = c.jump_if_zero();
    c.run(copy_from_memory);
    let is_loaded = c.jump();
    c.land(is_a_file);
    loading::load_file(c);
    c.result(4);
    c.land(is_loaded);
    c.step(loading::tokenise_if_text);
    print::raw(c);

    c.add(Op::Load(Place { address: workspace::QUITS, kind: Kind::Integer }));
    let stays = c.jump_if_zero();
    c.add(Op::Load(Place { address: workspace::PAGE, kind: Kind::Integer }));
    loading::crunch_if_wanted(c);
    c.run(loading::adopt);
    c.land(stays);
    c.step(|basic| if basic.pop_integer()? == 0 { Ok(Next::to(Entry::of(Mode::Prompt))) } else { basic.run_program() });
}

/// Takes `@start,end`, and pushes the size.
fn copy_from_memory(basic: &mut Interpreter) -> Result {
    let name = charset::text(&basic.pop_text()?);
    let address = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8);
    let range = name[1..].split_once(',').and_then(|(start, end)| address(start).zip(address(end)));
    let (start, end) = range.filter(|(start, end)| start < end).ok_or(fault::BAD_IN_CORE_FILE)?;
    let bytes = basic.read_bytes(start, end - start)?;
    loading::check_fits(basic, end - start)?;
    basic.write(basic.get(workspace::PAGE), &bytes)?;
    basic.push(end - start);
    Ok(())
}
