//! The debugger module: a disassembler, commands that show and alter memory, and breakpoints.

mod alter;
mod breakpoints;
mod coprocessor;
mod disassemble;
mod display;
mod line;
mod registers;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Module, Os, command, nested_prompt};
use syracuse_riscos::swi;

use self::breakpoints::Breakpoint;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Debugger {
    /// Each place has an entry of its own in ROM.
    breakpoints: [Option<Breakpoint>; breakpoints::MOST],
    /// Two words of the RMA, for running an instruction whose place a breakpoint has; zero until needed.
    out_of_line: u32,
}

impl Module for Debugger {
    const TITLE: &str = "Debugger";
    const VERSION: Option<&str> = Some("1.39");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Debugger_Disassemble, disassemble_r0);
        calls.commands(COMMANDS);
        calls.trap("trap_debugger_stop", breakpoints::stop);
        calls.continuation::<display::Listing>();
        calls.continuation::<alter::Altering>();
        calls.continuation::<breakpoints::Answered>();
    }
}

const COMMANDS: &[Command] = &[
    command("BreakClr", "[<addr|reg>]", (0, 1), "Removes a breakpoint, or all of them.", breakpoints::clear),
    command("BreakList", "", (0, 0), "Lists the breakpoints.", breakpoints::list),
    command("BreakSet", "<addr|reg>", (1, 1), "Sets a breakpoint.", breakpoints::set),
    command("Continue", "", (0, 0), "Goes on from the registers that *ShowRegs shows.", breakpoints::go_on),
    command("Debug", "", (0, 0), "Takes commands until Escape is pressed.", |os, _| {
        nested_prompt(os, breakpoints::PROMPT);
        Ok(())
    }),
    command("InitStore", "[<data|reg>]", (0, 1), "Fills application space with a word.", alter::fill),
    command("Memory", display::MEMORY_SYNTAX, (1, 6), "Shows memory in words, or in bytes.", display::memory),
    command("MemoryA", "[B] <addr|reg1> [<data|reg2>]", (1, 3), "Alters a word or a byte of memory.", alter::alter),
    command("MemoryI", display::RANGE_SYNTAX, (1, 7), "Disassembles memory.", display::instructions),
    command("ShowRegs", "", (0, 0), "Shows the registers at the last exception or breakpoint.", |os, _| {
        os.print(&registers::describe(os)?);
        Ok(())
    }),
];

/// R1 is the address that the instruction is taken to be at.
fn disassemble_r0(os: &mut Os) {
    let text = disassemble::disassemble(os, os.reg(0), os.reg(1));
    os.frame.r[1] = os.scratch_string(&text);
    os.set_reg(2, text.chars().count() as u32);
    os.charge(1500);
}
