//! Breakpoints. Each is a branch to an entry in ROM, in place of an instruction that is kept here.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Continuation, Error, Module, Os, Result, memory, nested_prompt};
use syracuse_riscos::{error, swi};

use super::{Debugger, registers};

pub const MOST: usize = 16;
pub const PROMPT: &str = "Debug*";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Breakpoint {
    address: u32,
    instruction: u32,
}

fn place_of(os: &Os, address: u32) -> Option<(usize, Breakpoint)> {
    let mut places = Debugger::of(os).breakpoints.iter().enumerate();
    places.find_map(|(place, set)| Some((place, set.filter(|set| set.address == address)?)))
}

pub fn is_at(os: &Os, address: u32) -> bool {
    place_of(os, address).is_some()
}

/// The word that the program has at an address, whether or not a breakpoint is in its place.
pub fn read_beneath(os: &Os, address: u32) -> Result<u32> {
    place_of(os, address).map_or_else(|| os.read_word(address), |(_, set)| Ok(set.instruction))
}

pub fn write_beneath(os: &mut Os, address: u32, instruction: u32) -> Result {
    let Some((place, _)) = place_of(os, address) else { return os.write_word(address, instruction) };
    Debugger::of_mut(os).breakpoints[place] = Some(Breakpoint { address, instruction });
    Ok(())
}

fn branch(from: u32, to: u32) -> u32 {
    const ALWAYS_BRANCH: u32 = 0xEA00_0000;
    ALWAYS_BRANCH | (to.wrapping_sub(from).wrapping_sub(8) & psr::PC) >> 2
}

fn entry(os: &Os, place: usize) -> Result<u32> {
    Ok(os.rom.entry("debugger_stops")?.wrapping_add(place as u32 * 4))
}

pub fn set(os: &mut Os, tail: &str) -> Result {
    let address = registers::value(os, tail.trim_end())? & psr::PC;
    if is_at(os, address) {
        return Ok(());
    }
    let place = Debugger::of(os).breakpoints.iter().position(Option::is_none);
    let place = place.ok_or_else(|| Error::new(error::BREAKPOINT_TABLE_FULL, "No room in breakpoint table"))?;
    let instruction = os.read_word(address)?;
    os.write_word(address, branch(address, entry(os, place)?))?;
    Debugger::of_mut(os).breakpoints[place] = Some(Breakpoint { address, instruction });
    Ok(())
}

/// Whatever has been loaded over the breakpoint since is left as it is.
fn remove(os: &mut Os, place: usize) -> Result {
    let Some(Breakpoint { address, instruction }) = Debugger::of_mut(os).breakpoints[place].take() else {
        return Ok(());
    };
    if os.system_word(address) == branch(address, entry(os, place)?) {
        os.write_word(address, instruction)?;
    }
    Ok(())
}

pub fn clear(os: &mut Os, tail: &str) -> Result {
    if tail.is_empty() {
        ask(os, "Clear all breakpoints? [Y/N]", Answered::ClearAll);
        return Ok(());
    }
    let found = place_of(os, registers::value(os, tail.trim_end())? & psr::PC);
    let (place, _) = found.ok_or_else(|| Error::new(error::BREAKPOINT_NOT_FOUND, "Breakpoint not found"))?;
    remove(os, place)
}

pub fn list(os: &mut Os, _: &str) -> Result {
    let line = |set: &Breakpoint| format!("{:08X}    {:08X}\n", set.address, set.instruction);
    let lines: String = Debugger::of(os).breakpoints.iter().flatten().map(line).collect();
    os.print(&if lines.is_empty() { "No breakpoints set\n".into() } else { format!("Address     Old data\n{lines}") });
    Ok(())
}

/// A breakpoint has been reached, and the processor is at its entry in ROM.
pub fn stop(os: &mut Os) -> Result {
    let cpu = os.machine.cpu();
    let place = cpu.pc().wrapping_sub(entry(os, 1)?) / 4;
    let set = Debugger::of(os).breakpoints.get(place as usize).copied().flatten();
    let address = set.map_or(0, |set| set.address);
    let dump: Vec<u32> = (0..15).map(|number| cpu.reg(number)).chain([address | cpu.psr() & !psr::PC]).collect();
    os.write_words(registers::dump_address(os), &dump)?;
    os.print(&format!("Stopped at break point set at &{address:08X}\n{}", registers::describe(os)?));
    nested_prompt(os, PROMPT);
    os.call_swi(swi::OS_Exit, &[]);
    Ok(())
}

/// `*Continue`.
pub fn go_on(os: &mut Os, _: &str) -> Result {
    let address = registers::dumped(os)?[15] & psr::PC;
    if !is_at(os, address) {
        return restore_registers(os, address);
    }
    let question = format!("Continue from breakpoint set at &{address:08X}\nExecute out of line? [Y/N] ");
    ask(os, &question, Answered::RunOutOfLine(address));
    Ok(())
}

fn restore_registers(os: &mut Os, address: u32) -> Result {
    let dump = registers::dumped(os)?;
    os.jump(dump[15] & !psr::PC | address);
    for (number, &value) in dump[..15].iter().enumerate() {
        os.machine.cpu_mut().set_reg(number, value);
    }
    Ok(())
}

fn run_out_of_line(os: &mut Os, address: u32) -> Result {
    if Debugger::of(os).out_of_line == 0 {
        Debugger::of_mut(os).out_of_line = memory::claim_rma(os, 8)?;
    }
    let code = Debugger::of(os).out_of_line;
    let back = branch(code.wrapping_add(4), address.wrapping_add(4));
    os.write_words(code, &[read_beneath(os, address)?, back])?;
    restore_registers(os, code & psr::PC)
}

fn ask(os: &mut Os, question: &str, if_yes: Answered) {
    os.print(question);
    os.call_swi(swi::OS_Confirm, &[]);
    os.then(if_yes);
}

/// What to do if the answer is yes.
#[derive(Clone, Serialize, Deserialize)]
pub enum Answered {
    ClearAll,
    RunOutOfLine(u32),
    /// The answer's line has been ended.
    Resume(u32),
}

impl Continuation for Answered {
    const NAME: &str = "debugger's question";

    fn resume(self, os: &mut Os) -> Result {
        if let Self::Resume(address) = self {
            return run_out_of_line(os, address);
        }
        let is_yes = os.returned().flags & psr::Z != 0;
        os.print("\n");
        match self {
            Self::ClearAll if is_yes => {
                (0..MOST).try_for_each(|place| remove(os, place))?;
                os.print("All breakpoints cleared\n");
            }
            Self::RunOutOfLine(address) if is_yes => os.then(Self::Resume(address)),
            _ => {}
        }
        Ok(())
    }
}
