//! Commands that show the machine, and change nothing.

use syracuse_arm::psr::PC as PC_MASK;
use syracuse_timeline::Register;

use super::context::Context;
use super::entry::{Command, commands};
use crate::breakpoints::{Formula, styled};
use crate::error::{Error, Result, refuse};
use crate::inspect::{self, Section, describe_psr, find_bytes, read_bytes, unmapped, word_at};
use crate::syntax::{Words, unquoted};

pub(super) const COMMANDS: &[Command] = commands! {
    "print EXPR[:STYLE]", "Print a value; :d is decimal and :s a string", print;
    "peek ADDR", "Print a word of memory", peek;
    "assert EXPR", "Fail unless a value is non-zero", assert;
    "regs [all]", "Show the registers, of this mode or of all", registers;
    "dis [ADDR] [N]", "Disassemble", disassemble;
    "mem ADDR [LENGTH]", "Show memory as words and text", memory;
    "find ADDR LENGTH WORD... | \"TEXT\"", "Search memory", find;
    "memc", "Show MEMC's page map and DMA pointers", memc;
    "vidc", "Show VIDC's timing, palette and beam", vidc;
    "ioc", "Show IOC's interrupts and timers", ioc;
};

/// No command prints more lines than this.
const MOST_LINES: u32 = 1 << 16;

fn print(context: &mut Context, words: &mut Words) -> Result<()> {
    let parse = |text: &str| context.debugger.parse(context.machine(), text).map(Formula::Machine);
    let (value, style) = styled(words.text("the expression")?, parse)?;
    context.print(value.show(style, context.machine(), context.symbols())?);
    Ok(())
}

fn peek(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.value(words, "the address")?;
    words.end()?;
    context.print(format!("&{:08X}", word_at(context.machine(), address)?));
    Ok(())
}

fn assert(context: &mut Context, words: &mut Words) -> Result<()> {
    let text = words.text("the expression")?;
    if context.evaluate(text)? != 0 {
        return Ok(());
    }
    let detail = compared_values(context, text).unwrap_or_default();
    Err(Error::failed(format_args!("assertion failed: {text}{detail}")))
}

/// The values on the two sides of a comparison, but for one that is plain to see.
fn compared_values(context: &Context, text: &str) -> Option<String> {
    let value_of = |side: &str| context.evaluate(side).ok();
    if let Some((left, _)) = text.split_once("==") {
        return Some(format!(" ({} is &{:08X})", left.trim(), value_of(left)?));
    }
    let (left, right) = ["<=", ">=", "!=", "<", ">"].iter().find_map(|operator| {
        text.split_once(operator).filter(|(left, right)| value_of(left).is_some() && value_of(right).is_some())
    })?;
    let unplain = [left.trim(), right.trim()].into_iter().filter(|side| side.parse::<u32>().is_err());
    let values: Vec<String> = unplain.filter_map(|side| Some(format!("{side} is {}", value_of(side)?))).collect();
    (!values.is_empty()).then(|| format!(" ({})", values.join(", ")))
}

fn registers(context: &mut Context, words: &mut Words) -> Result<()> {
    let all = words.keyword("all");
    words.end()?;
    let cpu = context.machine().cpu();
    let cell = |name: String, register: Register| format!("{name:<3} &{:08X}", register.read(cpu));
    let mut cells: Vec<_> = (0..15).map(|number| cell(format!("r{number}"), Register::Current(number))).collect();
    cells.push(cell("r15".to_owned(), Register::R15));
    let mut lines: Vec<_> = cells.chunks(4).map(|row| row.join("  ")).collect();
    lines.push(format!("pc  {}  {}", context.debugger.place_of_pc(context.machine()), describe_psr(cpu.psr())));
    for (mode, name) in (0..).zip(Register::MODES).filter(|_| all) {
        let own = (if mode < 2 { 8 } else { 13 }..15)
            .map(|number| cell(format!("r{number}"), Register::Banked { mode, number }));
        lines.push(format!("{name}: {}", own.collect::<Vec<_>>().join("  ")));
    }
    lines.into_iter().for_each(|line| context.print(line));
    Ok(())
}

/// `[ADDR] [N]`, by default ten from PC.
pub(super) fn place_and_count(context: &Context, words: &mut Words) -> Result<(u32, u32)> {
    let address = context.optional_value(words, &[])?.unwrap_or(context.machine().cpu().pc());
    let count = context.optional_value(words, &[])?.unwrap_or(10);
    words.end()?;
    if count > MOST_LINES {
        refuse!("{count} lines are too many: ask for at most {MOST_LINES}");
    }
    Ok((address & PC_MASK, count))
}

fn disassemble(context: &mut Context, words: &mut Words) -> Result<()> {
    let (start, count) = place_and_count(context, words)?;
    context.debugger.code_line(context.machine(), start).ok_or_else(|| unmapped(start))?;
    for address in (start..).step_by(4).take(count as usize) {
        let Some(line) = context.debugger.code_line(context.machine(), address) else { break };
        if let Some(label) = context.symbols().label(address) {
            context.print(format!("{label}:"));
        }
        context.print(format!("&{address:08X}  {:08X}  {}", line.word, line.text));
    }
    Ok(())
}

fn memory(context: &mut Context, words: &mut Words) -> Result<()> {
    let start = context.value(words, "the address")? & !3;
    let length = context.optional_value(words, &[])?.unwrap_or(128);
    words.end()?;
    if length > 16 * MOST_LINES {
        refuse!("{length} bytes are too many to show: use 'dump'");
    }
    let bytes = read_bytes(context.machine(), start, length.next_multiple_of(4) as usize)?;
    for (address, row) in (start..).step_by(16).zip(bytes.chunks(16)) {
        let values: String =
            row.as_chunks().0.iter().map(|word| format!("{:08X} ", u32::from_le_bytes(*word))).collect();
        let text: String =
            row.iter().map(|byte| if (32..127).contains(byte) { char::from(*byte) } else { '.' }).collect();
        context.print(format!("&{address:08X}  {values:36} {text}"));
    }
    Ok(())
}

fn find(context: &mut Context, words: &mut Words) -> Result<()> {
    const MOST_FOUND: usize = 256;
    let (start, length) = (context.value(words, "the address")?, context.value(words, "the length")?);
    let pattern = match words.remaining().starts_with('"') {
        true => unquoted(words.rest()).chars().map(|character| character as u8).collect(),
        false => context.word_list(words)?,
    };
    let found = find_bytes(context.machine(), &pattern, start, length, MOST_FOUND + 1);
    found.iter().take(MOST_FOUND).for_each(|address| context.print(context.symbols().place(*address)));
    match found.len() {
        0 => context.print("Not found"),
        1..=MOST_FOUND => {}
        _ => context.print("There are more"),
    }
    Ok(())
}

fn chip(context: &mut Context, words: &mut Words, sections: Vec<Section>) -> Result<()> {
    words.end()?;
    for Section { title, rows } in sections {
        context.print(title);
        let indented: Vec<_> = rows.into_iter().map(|row| [vec![String::new()], row].concat()).collect();
        context.print_columns(&indented, |_| false);
    }
    Ok(())
}

fn memc(context: &mut Context, words: &mut Words) -> Result<()> {
    chip(context, words, inspect::memc_sections(context.machine()))
}

fn vidc(context: &mut Context, words: &mut Words) -> Result<()> {
    chip(context, words, inspect::vidc_sections(context.machine()))
}

fn ioc(context: &mut Context, words: &mut Words) -> Result<()> {
    chip(context, words, inspect::ioc_sections(context.machine()))
}
