//! Every command, and finding the one that a line names.

use syracuse_timeline::Timeline;

use super::action::Action;
use super::context::Context;
use super::{controls, looking, moving, output, stopping};
use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::files::Files;
use crate::syntax::{Words, nearest, without_comment, without_spaced_comment};

struct Command {
    /// Its name, then its arguments.
    usage: &'static str,
    summary: &'static str,
    perform: fn(&mut Context, &mut Words) -> Result<Action>,
}

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

macro_rules! commands {
    ($($usage:literal, $summary:literal, $perform:path;)*) => {
        &[$(Command {
            usage: $usage,
            summary: $summary,
            perform: |context, words| $perform(context, words).map(Action::from),
        },)*]
    };
}

const COMMANDS: &[Command] = commands! {
    "run DURATION", "Run for 2s, 20ms, 50f (frames) or 1000i (instructions)", moving::run;
    "until ADDR [COUNT] [within DURATION]", "Run until an instruction is about to execute, past any breakpoints", moving::until;
    "continue [to ADDR] [within DURATION]", "Run until a breakpoint, or an address", moving::proceed;
    "pause", "Stop running", moving::pause;
    "step [N | line | frame | raster]", "Execute instructions, a source line, a frame or a raster line", moving::step;
    "next", "Step over a call", moving::next;
    "finish", "Run until the routine returns", moving::finish;
    "back [N | DURATION]", "Go backwards", moving::back;
    "reverse", "Go back to the last breakpoint or watchpoint", moving::reverse;
    "who ADDR [go]", "Say what last wrote a word; with 'go', go back to it", moving::who;
    "history [DURATION | off]", "Show or set how much of the past is kept", moving::history;
    "break ADDR | swi [NAME] | exception [KIND] | vidc|memc|cam|ioc|board [REGISTER] | raster LINE [hit N] [if EXPR] [log TEXT]",
        "Set a breakpoint", stopping::set_breakpoint;
    "watch ADDR [LENGTH] [read|write|access|change] [hit N] [if EXPR] [log TEXT]", "Set a watchpoint", stopping::watch;
    "breakpoints", "List breakpoints and watchpoints", stopping::list;
    "delete N | all", "Remove a breakpoint", stopping::delete;
    "disable N", "Turn a breakpoint off", stopping::disable;
    "enable N", "Turn a breakpoint on", stopping::enable;
    "print EXPR", "Print a value", looking::print;
    "peek ADDR", "Print a word of memory", looking::peek;
    "assert EXPR", "Fail unless a value is non-zero", looking::assert;
    "regs [all]", "Show the registers, of this mode or of all", looking::registers;
    "dis [ADDR] [N]", "Disassemble", looking::disassemble;
    "list [ADDR] [N]", "Show source lines", looking::list_source;
    "mem ADDR [LENGTH]", "Show memory as words and text", looking::memory;
    "find ADDR LENGTH WORD... | \"TEXT\"", "Search memory", looking::find;
    "stack", "Show the calls that led here", looking::stack;
    "table [NAME]", "Show a table of records, or list the tables", looking::table;
    "memc", "Show MEMC's page map and DMA pointers", looking::memc;
    "vidc", "Show VIDC's timing, palette and beam", looking::vidc;
    "ioc", "Show IOC's interrupts and timers", looking::ioc;
    "poke ADDR WORD...", "Write consecutive words", controls::poke;
    "set REG VALUE", "Set a register", controls::set;
    "put TABLE ROW FIELD VALUE", "Set a field of a record", controls::put;
    "asm ADDR INSTRUCTION", "Assemble in place", controls::assemble;
    "load ADDR FILE", "Copy a file into memory", controls::load;
    "symbols FILE | apcs | clear", "Load symbols or a listing, or find APCS function names in memory", controls::symbols;
    "records FILE | lander | demo", "Load a description of records", controls::records;
    "type TEXT", "Type through the keyboard; \\n is Return", controls::type_text;
    "key NAME [down|up]", "Press a key", controls::key;
    "mouse move|wheel DX DY | select|menu|adjust [down|up]", "Move the mouse, turn its wheel, or press a button", controls::mouse;
    "insert DRIVE FILE", "Put a disc in a drive", controls::insert;
    "eject DRIVE", "Take a disc out", controls::eject;
    "reset", "Press the reset button", controls::reset;
    "dump ADDR LENGTH FILE", "Copy memory to a file", output::dump;
    "screenshot FILE [full]", "Save the last whole frame as a PNG", output::screenshot;
    "record FILE.wav | stop", "Record sound", output::record;
    "trace FILE | stop", "Write every instruction to a file", output::trace;
    "profile start | stop | routines [N] | instructions [N] | save FILE", "Count cycles", output::profile;
    "save-state FILE", "Save the machine", output::save_state;
    "load-state FILE", "Load a state, or start playing an input recording", output::load_state;
    "record-input FILE | stop", "Record input", output::record_input;
    "replay", "Run to the end of the recording that is playing", moving::replay;
    "stats", "Print totals as JSON", output::stats;
    "echo TEXT", "Print text", output::echo;
    "help [COMMAND]", "List the commands, or show one", help;
    "quit", "End", quit;
};

fn named(name: &str) -> Result<&'static Command> {
    if let Some(command) = COMMANDS.iter().find(|command| command.name().eq_ignore_ascii_case(name)) {
        return Ok(command);
    }
    match nearest(name, command_names()) {
        Some(meant) => refuse!("there is no command '{name}': did you mean '{meant}'?"),
        None => refuse!("there is no command '{name:.40}': 'help' lists them"),
    }
}

/// Carries out one line. A command that runs the machine only sets it going: see [`Debugger::run`].
///
/// After an error, the machine is as it was.
pub fn execute(line: &str, debugger: &mut Debugger, timeline: &mut Timeline, files: &dyn Files) -> Result<Action> {
    let line = line.trim_start_matches('\u{FEFF}').trim();
    let (name, rest) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(line.len()));
    if name.is_empty() {
        return Ok(Action::None);
    }
    let command = named(name)?;
    let arguments = match command.name() {
        "type" | "asm" => without_spaced_comment(rest),
        _ => without_comment(rest),
    };
    debugger.follow(timeline);
    debugger.recognise_program(timeline.machine());
    (command.perform)(&mut Context { debugger, timeline, files }, &mut Words::new(arguments, command.usage))
}

pub fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(Command::name)
}

fn help(context: &mut Context, words: &mut Words) -> Result<()> {
    if let Some(name) = words.optional() {
        let Command { usage, summary, .. } = named(name)?;
        context.print(*usage);
        context.print(format!("  {summary}"));
    } else {
        COMMANDS.iter().for_each(|command| context.print(format!("{:<13} {}", command.name(), command.summary)));
    }
    Ok(())
}

fn quit(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Quit)
}
