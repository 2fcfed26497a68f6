//! The command language, which scripts, the terminal and the window's console share.
//!
//! Every command reads all of its arguments before it changes anything.

mod controls;
mod looking;
mod moving;
mod output;
mod stopping;
mod words;

use std::path::PathBuf;

pub(crate) use words::Words;

use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::files::Files;
use crate::text::nearest;

/// What a command leaves for the debugger's owner to do, since it concerns the host's discs or the process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    None,
    Quit,
    /// Print [`Debugger::stats_json`].
    Stats,
    Insert {
        drive: u8,
        path: PathBuf,
    },
    Eject {
        drive: u8,
    },
    SaveState(PathBuf),
    LoadState(PathBuf),
    /// Call [`Debugger::start_recording`].
    RecordInput(PathBuf),
}

impl From<()> for Action {
    fn from((): ()) -> Self {
        Self::None
    }
}

struct Command {
    /// Its name, then its arguments.
    usage: &'static str,
    summary: &'static str,
    perform: fn(&mut Debugger, &mut Words, &dyn Files) -> Result<Action>,
}

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

/// A command that ends with `, files` is handed them.
macro_rules! commands {
    ($($usage:literal, $summary:literal, $perform:path $(, $files:ident)?;)*) => {
        &[$(Command {
            usage: $usage,
            summary: $summary,
            perform: |debugger, words, _files| {
                $(let $files = _files;)?
                $perform(debugger, words $(, $files)?).map(Action::from)
            },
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
    "load ADDR FILE", "Copy a file into memory", controls::load, files;
    "symbols FILE | apcs | clear", "Load symbols or a listing, or find APCS function names in memory", controls::symbols, files;
    "records FILE | lander | demo", "Load a description of records", controls::records, files;
    "type TEXT", "Type through the keyboard; \\n is Return", controls::type_text;
    "key NAME [down|up]", "Press a key", controls::key;
    "mouse move|wheel DX DY | select|menu|adjust [down|up]", "Move the mouse, turn its wheel, or press a button", controls::mouse;
    "insert DRIVE FILE", "Put a disc in a drive", controls::insert;
    "eject DRIVE", "Take a disc out", controls::eject;
    "reset", "Press the reset button", controls::reset;
    "dump ADDR LENGTH FILE", "Copy memory to a file", output::dump, files;
    "screenshot FILE [full]", "Save the last whole frame as a PNG", output::screenshot, files;
    "record FILE.wav | stop", "Record sound", output::record, files;
    "trace FILE | stop", "Write every instruction to a file", output::trace, files;
    "profile start | stop | routines [N] | instructions [N] | save FILE", "Count cycles", output::profile, files;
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
    match nearest(name, Debugger::command_names()) {
        Some(meant) => refuse!("there is no command '{name}': did you mean '{meant}'?"),
        None => refuse!("there is no command '{name:.40}': 'help' lists them"),
    }
}

impl Debugger {
    /// Carries out one line. A command that runs the machine only sets it going: see [`run`](Self::run).
    ///
    /// After an error, the machine is as it was.
    pub fn command(&mut self, line: &str, files: &dyn Files) -> Result<Action> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        let (name, rest) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '#').unwrap_or(line.len()));
        if name.is_empty() {
            return Ok(Action::None);
        }
        let command = named(name)?;
        let arguments = match command.name() {
            "type" | "asm" => words::without_spaced_comment(rest),
            _ => words::without_comment(rest),
        };
        self.recognise_program();
        (command.perform)(self, &mut Words::new(arguments, command.usage), files)
    }

    pub fn command_names() -> impl Iterator<Item = &'static str> {
        COMMANDS.iter().map(Command::name)
    }

    /// The next word as a value.
    fn value(&self, words: &mut Words, what: &str) -> Result<u32> {
        self.evaluate(words.word(what)?)
    }

    /// The next word as a value, unless the line has ended or goes on with one of the keywords.
    fn optional_value(&self, words: &mut Words, keywords: &[&str]) -> Result<Option<u32>> {
        if keywords.iter().any(|keyword| words.is_next(keyword)) {
            return Ok(None);
        }
        words.optional().map(|word| self.evaluate(word)).transpose()
    }

    /// The next word as the address of an instruction.
    fn code_address(&self, words: &mut Words) -> Result<u32> {
        match self.value(words, "the address")? {
            address if address & !crate::registers::PC_MASK == 0 => Ok(address),
            address => refuse!("no instruction can be at &{address:X}: give a multiple of 4 below &4000000"),
        }
    }
}

fn help(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    if let Some(name) = words.optional() {
        let Command { usage, summary, .. } = named(name)?;
        debugger.print(*usage);
        debugger.print(format!("  {summary}"));
    } else {
        COMMANDS.iter().for_each(|command| debugger.print(format!("{:<13} {}", command.name(), command.summary)));
    }
    Ok(())
}

fn quit(_: &mut Debugger, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Quit)
}
