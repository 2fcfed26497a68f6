//! From a command line to the code that obeys it, and the `*` prompt.

use serde::{Deserialize, Serialize};
use syracuse_console::Wishes;
use syracuse_riscos::reason::fs_control;
use syracuse_riscos::{charset, error, os_byte, service, swi, vector};

use super::help::HelpCode;
use super::loaded::{call_module, check_count, find_in_filing_system, find_in_modules};
use super::prompt::{Prompt, read_prompt_line};
use super::run::Load;
use super::script::Script;
use super::{built_in, commands, configure, run};
use crate::console::started;
use crate::files::Access;
use crate::layout::PROMPT_LINE;
use crate::runtime::{CommandLine, Idle};
use crate::{
    Calls, Continuation, Error, Module, Os, Result, TaskId, console, files, interrupts, memory, modules, program, text,
    words,
};

const LONGEST_LINE: usize = 1024;
const MOST_ALIASES: usize = 32;

/// Says that the name before a command's colon is a module's, even if a filing system has it too.
const MODULE_PREFIX: &str = "Module#";

/// What the system does once it has started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Boot {
    /// A command line to run, such as `Run HostFS::Lander.$.!Lander`; with none, the `*` prompt appears.
    pub command: Option<String>,
    /// The directory to make current first.
    pub directory: Option<String>,
    /// The command line, which is that one or one that it leads to, whose program the machine tells its owner about.
    #[serde(default)]
    pub program: Option<String>,
    #[serde(default)]
    pub wishes: Wishes,
}

impl Boot {
    pub fn command(command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..Self::default() }
    }

    /// The same, and the machine tells of the end of what the command starts.
    pub fn program(command: impl Into<String>) -> Self {
        let command = command.into();
        Self { program: Some(command.clone()), ..Self::command(command) }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cli;

impl Module for Cli {
    const TITLE: &str = "command line";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_CLI, |os| interpret(os, &charset::text(&os.read_line(os.reg(0))?)));
        calls.fs_control(fs_control::START_APPLICATION, run::start_application);
        calls.fs_control(fs_control::RUN, |os| run::run(os, &os.read_string(os.reg(1))?));
        calls.hook(|os, CommandLine(line): &CommandLine| pass_to_vector(os, line));
        calls.hook(|os, _: &Idle| prompt_or_end_task(os));
        calls.commands(commands::COMMANDS);
        calls.continuation::<Interpreting>();
        calls.continuation::<Script>();
        calls.continuation::<Load>();
        calls.continuation::<Prompt>();
        calls.continuation::<HelpCode>();
        configure::register(calls);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Interpreting {
    /// A line that has been through CLIV already.
    Interpret(String),
    /// No table has this command, and the modules have been asked.
    Offered(String),
    EndRedirection,
    /// Marks where an alias's lines end, so that those within can be counted.
    EndAlias,
    /// Frees a block of the RMA.
    Free(u32),
    /// A line has been typed at the prompt.
    Typed,
}

/// The last thing that a reset does.
pub fn boot(os: &mut Os, boot: Boot) -> Result {
    if let Some(directory) = boot.directory {
        files::set_directory(os, &directory)?;
    }
    configure::apply_scrolling(os);
    if let Some(program) = boot.program {
        started::await_program(os, program, boot.wishes);
    }
    if let Some(command) = boot.command.or_else(|| files::configured_boot(os)) {
        os.command(&command);
    } else {
        os.print(&format!("\nSyracuse built-in OS {}K\n\n", os.machine.config().ram / 1024));
        configure::enter_language(os);
    }
    Ok(())
}

fn prompt_or_end_task(os: &mut Os) -> Result {
    if started::hear_idle(os) {
        // The machine is to stop with the screen and the registers as the program left them. Any SWI ends this trap.
        let registers: [u32; 10] = std::array::from_fn(|number| os.machine.cpu().reg(number));
        os.call_swi(swi::OS_ReadEscapeState, &registers);
        return Ok(());
    }
    // At the `*` prompt a program's code stays where it was, and so may its claims.
    if os.task_id() != TaskId::default() || os.core.is_shared {
        interrupts::forget_routines(os);
    }
    if os.task_id() != TaskId::default() {
        return program::end_present_task(os);
    }
    os.run_hooks(program::FirstTaskIdle)?;
    if !os.frame.scheduled.is_empty() {
        return Ok(());
    }
    os.note_prompt();
    os.print_bytes(charset::bytes(&text::variable(os, "CLI$Prompt").unwrap_or_else(|| "*".into())));
    read_prompt_line(os);
    os.then(Interpreting::Typed);
    Ok(())
}

fn pass_to_vector(os: &mut Os, line: &str) -> Result {
    started::hear_command(os, line);
    if interrupts::vector_is_claimed(os, vector::CLI) {
        let line = os.scratch_string(line);
        interrupts::call_vector(os, vector::CLI, &[line]);
    } else if text::refresh_variables(os) {
        os.then(Interpreting::Interpret(line.into()));
    } else {
        interpret(os, line)?;
    }
    Ok(())
}

impl Continuation for Interpreting {
    const NAME: &str = "command line";

    fn resume(self, os: &mut Os) -> Result {
        let [error_block, unclaimed, ..] = os.returned().r;
        match self {
            Self::Interpret(line) => return interpret(os, &line),
            Self::Offered(line) if unclaimed != 0 => {
                let again = Self::Offered(line.clone());
                return files::guest::attempt(os, again, |os, _| obey(os, "Run", run::run, &line)).map(drop);
            }
            Self::Offered(_) if error_block != 0 => return Err(os.read_error(error_block)),
            Self::Offered(_) | Self::EndAlias => {}
            Self::EndRedirection => {
                console::end_redirection(os);
                return os.pass_on_error();
            }
            Self::Free(block) => {
                memory::free_rma(os, block).ok();
                return os.pass_on_error();
            }
            Self::Typed if os.returned().carry => {
                os.call_swi(swi::OS_Byte, &[os_byte::ACKNOWLEDGE_ESCAPE.into()]);
                os.print("\nEscape\n");
            }
            Self::Typed => {
                started::hear_typed_line(os);
                os.call_swi(swi::OS_CLI, &[PROMPT_LINE]);
            }
        }
        Ok(())
    }
}

/// The line is interpreted again if a file that it needs is on a filing system that a module has added.
fn interpret(os: &mut Os, line: &str) -> Result {
    files::guest::attempt(os, Interpreting::Interpret(line.into()), |os, _| interpret_once(os, line)).map(drop)
}

fn interpret_once(os: &mut Os, line: &str) -> Result {
    os.charge(3000);
    let line = line.trim_start_matches([' ', '*']);
    if line.len() > LONGEST_LINE {
        return Err(Error::new(error::TOO_LONG, "Too long"));
    } else if line.is_empty() || line.starts_with('|') || redirect(os, line)? {
        return Ok(());
    } else if let Some(file) = line.strip_prefix('/') {
        return obey(os, "Run", run::run, file);
    }
    let (unaliased, line) = line.strip_prefix('%').map_or((false, line), |line| (true, line));
    if !unaliased && expand_alias(os, line)? {
        return Ok(());
    }
    // A filing system's name before a command only says whose command it is.
    let (system, bare) = files::split_system_name(os, line).unwrap_or(("", line));
    let has_module_prefix = bare.get(..MODULE_PREFIX.len()).is_some_and(|it| it.eq_ignore_ascii_case(MODULE_PREFIX));
    let bare = if has_module_prefix { &bare[MODULE_PREFIX.len()..] } else { bare };
    if let Some((module, command, tail)) =
        files::with_temporary_system(os, system, |os| find_in_filing_system(os, bare))
    {
        return call_module(os, module, &command, tail);
    }
    if let Some((command, tail)) = built_in::find(os, bare) {
        let syntax = || format!("Syntax: *{} {}", command.name, command.syntax).trim_end().into();
        check_count(words(tail).len(), command.parameters, syntax)?;
        return files::with_temporary_system(os, system, |os| obey(os, command.name, command.run, tail));
    }
    if let Some((module, command, tail)) = find_in_modules(os, bare) {
        modules::prefer(os, module);
        return call_module(os, module, &command, tail);
    }
    let address = os.scratch_string(line);
    modules::service_call(os, &[address, service::UNKNOWN_COMMAND]);
    os.then(Interpreting::Offered(line.into()));
    Ok(())
}

fn obey(os: &mut Os, name: &str, run: fn(&mut Os, &str) -> Result, tail: &str) -> Result {
    if files::pass_to_claimants(os, name, tail)? { Ok(()) } else { run(os, tail) }
}

fn expand_alias(os: &mut Os, line: &str) -> Result<bool> {
    let name = line.find([' ', '.', '"']).map_or(line, |end| &line[..end + usize::from(line[end..].starts_with('.'))]);
    if name.contains(['*', '#']) {
        return Ok(false);
    }
    let abbreviated = name.strip_suffix('.').filter(|start| !start.is_empty());
    let Some(alias) =
        text::variable(os, &abbreviated.map_or(format!("Alias${name}"), |start| format!("Alias${start}#*")))
    else {
        return Ok(false);
    };
    run_alias(os, &alias, &line[name.len()..]).map(|()| true)
}

pub fn run_alias(os: &mut Os, alias: &str, parameters: &str) -> Result {
    if os.pending().filter(|rest| matches!(rest, Interpreting::EndAlias)).count() >= MOST_ALIASES {
        return Err(Error::new(error::TOO_COMPLEX, "Expansion too complex"));
    }
    // Parameters that the alias does not use follow it directly. The first release put a space between.
    let joiner = if os.rom.is_first_release() { " " } else { "" };
    text::substitute(alias, parameters, Some(joiner)).split(['\r', '\n']).for_each(|line| os.command(line));
    os.then(Interpreting::EndAlias);
    Ok(())
}

/// Acts on a `{ > file < file }` in the line, if it has one, and schedules the rest.
fn redirect(os: &mut Os, line: &str) -> Result<bool> {
    let Some((before, (inside, after))) = line.split_once("{ ").and_then(|(a, b)| Some((a, b.split_once(" }")?)))
    else {
        return Ok(false);
    };
    let parts = words(inside);
    let (pairs, odd) = parts.as_chunks::<2>();
    if pairs.is_empty() || !odd.is_empty() || pairs.iter().any(|[arrow, _]| !matches!(*arrow, "<" | ">" | ">>")) {
        return Ok(false);
    }
    console::end_redirection(os);
    for &[arrow, file] in pairs {
        match open_stream(os, file, arrow) {
            Ok(handle) if arrow == "<" => console::redirect_input(os, handle),
            Ok(handle) => console::redirect_output(os, handle),
            Err(error) => {
                console::end_redirection(os);
                return Err(error);
            }
        }
    }
    // The space before the brace stays, and `*Echo` prints it. The first release's recordings rely on its going.
    let line = format!("{before}{}", after.trim_start());
    os.then(Interpreting::Interpret(if os.rom.is_first_release() { line.trim_end().into() } else { line }));
    os.finally(Interpreting::EndRedirection);
    Ok(true)
}

/// Opens a file to read (`<`), to write (`>`) or to add to (`>>`).
pub fn open_stream(os: &mut Os, name: &str, arrow: &str) -> Result<u8> {
    if arrow == ">>"
        && let Some(handle) = files::open(os, name, Access::Update, "")?
    {
        return files::seek_to_end(os, handle).map(|()| handle);
    }
    let (access, prefixes) = match arrow {
        "<" => (Access::Read, text::variable(os, "File$Path").unwrap_or_default()),
        _ => (Access::Create, String::new()),
    };
    files::open(os, name, access, &prefixes)?.ok_or_else(|| files::not_found(name))
}
