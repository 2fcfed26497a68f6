//! The command line interpreter, and the `*` prompt.

mod commands;
mod help;
mod program;
mod script;

use serde::{Deserialize, Serialize};

pub(crate) use self::script::{Script, too_many_scripts};
use crate::command::{Command, first_word, words};
use crate::files::Access;
use crate::layout::PROMPT_LINE;
use crate::modules::header::ModuleCommand;
use crate::modules::{self, Module};
use crate::service::{self, Gate, Routine, Step, Target, registers};
use crate::{Error, Os, Result, console, extras, files, guest, sound, swi, text, variables, vdu};

const CLI_VECTOR: u32 = 0x05;
const SERVICE_UNKNOWN_COMMAND: u32 = 0x04;
const LONGEST_LINE: usize = 1024;
const MOST_ALIASES: usize = 32;

const TABLES: [&[Command]; 7] = [
    files::COMMANDS,
    commands::COMMANDS,
    variables::COMMANDS,
    modules::COMMANDS,
    vdu::COMMANDS,
    sound::COMMANDS,
    extras::COMMANDS,
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cli {
    /// Until then, whatever runs was started for the user and not by them.
    pub has_prompted: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Resume {
    Line(String),
    /// A line that has been through CLIV already.
    Interpret(String),
    /// No table has this command, and the modules have been asked.
    Offered(String),
    EndRedirection,
    /// Marks where an alias's lines end, so that those within can be counted.
    EndAlias,
    /// Frees a block of the RMA.
    Free(u32),
    Script(Script),
    Load(program::Load),
    /// A line has been typed at the prompt.
    Typed,
}

impl Os<'_> {
    /// Schedules a command line.
    pub fn command(&mut self, line: &str) {
        then(self, Resume::Line(line.into()));
    }
}

pub(crate) fn bad_command() -> Error {
    Error::new(0xFE, "Bad command")
}

fn then(os: &mut Os, resume: Resume) {
    os.then(service::Resume::Cli(resume));
}

fn finally(os: &mut Os, resume: Resume) {
    os.finally(service::Resume::Cli(resume));
}

/// How many of the steps still to come, in this call and those that wait for it, are of some kind.
fn pending(os: &Os, is_wanted: fn(&Resume) -> bool) -> usize {
    let frames = os.state.waiting.iter().map(|waiting| &waiting.frame).chain([&os.frame]);
    let steps = frames.flat_map(|frame| &frame.steps);
    steps.filter(|step| matches!(step, Step::Resume(service::Resume::Cli(resume)) if is_wanted(resume))).count()
}

pub(crate) fn start(os: &mut Os) -> Result {
    let boot = os.state.boot.clone();
    if let Some(directory) = boot.directory {
        files::set_directory(os, &directory)?;
    }
    match boot.command.or_else(|| files::configured_boot(os)) {
        Some(command) => os.command(&command),
        None => os.print(&format!("\nSyracuse built-in OS {}K\n\n", os.machine.config().ram / 1024)),
    }
    Ok(())
}

pub(crate) fn prompt(os: &mut Os) {
    os.state.cli.has_prompted = true;
    os.print_bytes(guest::bytes(&os.variable("CLI$Prompt").unwrap_or_else(|| "*".into())));
    os.call_swi(swi::OS_READ_LINE, &[PROMPT_LINE, 255, 32, 255]);
    then(os, Resume::Typed);
}

pub(crate) fn swi(os: &mut Os, number: u32) -> Option<Result> {
    const OS_FS_CONTROL: u32 = 0x29;
    Some(match (number, os.reg(0)) {
        (swi::OS_CLI, line) => os.read_line(line).and_then(|line| interpret(os, &guest::text(&line))),
        (OS_FS_CONTROL, 2) => program::start_application(os),
        (OS_FS_CONTROL, 4) => os.read_string(os.reg(1)).and_then(|line| program::run(os, &line)),
        _ => return None,
    })
}

pub(crate) fn resume(os: &mut Os, resume: Resume) -> Result {
    match resume {
        Resume::Line(line) if os.vector_is_claimed(CLI_VECTOR) => {
            let line = os.scratch_string(&line);
            os.call(Target::Vector(CLI_VECTOR), registers(&[line]));
        }
        Resume::Line(line) | Resume::Interpret(line) => return interpret(os, &line),
        Resume::Offered(line) if os.returned().r[1] != 0 => return program::run(os, &line),
        Resume::Offered(_) if os.returned().r[0] != 0 => return Err(os.read_error(os.returned().r[0])),
        Resume::Offered(_) | Resume::EndAlias => {}
        Resume::EndRedirection => {
            console::end_redirection(os);
            return os.frame.returned.error.take().map_or(Ok(()), Err);
        }
        Resume::Free(block) => {
            os.free_rma(block).ok();
            return os.frame.returned.error.take().map_or(Ok(()), Err);
        }
        Resume::Script(script) => return script.run_next_line(os),
        Resume::Load(load) => return load.run(os),
        Resume::Typed if os.returned().carry => {
            os.call_swi(swi::OS_BYTE, &[126]);
            os.print("\nEscape\n");
        }
        Resume::Typed => os.call_swi(swi::OS_CLI, &[PROMPT_LINE]),
    }
    Ok(())
}

fn interpret(os: &mut Os, line: &str) -> Result {
    os.charge(3000);
    let line = line.trim_start_matches([' ', '*']);
    if line.len() > LONGEST_LINE {
        return Err(Error::new(0x1E5, "Too long"));
    } else if line.is_empty() || line.starts_with('|') || redirect(os, line)? {
        return Ok(());
    } else if let Some(file) = line.strip_prefix('/') {
        return program::run(os, file);
    }
    let (unaliased, line) = line.strip_prefix('%').map_or((false, line), |line| (true, line));
    if !unaliased && expand_alias(os, line)? {
        return Ok(());
    }
    // A filing system's name before a command only says whose command it is.
    let bare = line.split_once(':').filter(|(name, _)| ["adfs", "hostfs"].contains(&&*name.to_ascii_lowercase()));
    let bare = bare.map_or(line, |(_, command)| command);
    if let Some((command, tail)) =
        TABLES.into_iter().flatten().find_map(|command| Some((command, tail(bare, command.name)?)))
    {
        let syntax = || format!("Syntax: *{} {}", command.name, command.syntax).trim_end().into();
        check_parameters(tail, command.parameters, syntax)?;
        return (command.run)(os, tail);
    }
    let in_module = modules::loaded(os).find_map(|module| {
        let mut commands =
            module.commands(os).into_iter().filter(|command| command.code.is_some() && !command.is_special);
        commands.find_map(|command| Some((module, tail(line, &command.name)?, command)))
    });
    if let Some((module, tail, command)) = in_module {
        return call_module(os, module, &command, tail);
    }
    let address = os.scratch_string(line);
    os.service_call(&[address, SERVICE_UNKNOWN_COMMAND]);
    then(os, Resume::Offered(line.into()));
    Ok(())
}

/// What follows the command `name`, if the line starts with it, in full or cut short by a full stop.
fn tail<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let same = line.chars().zip(name.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
    let length: usize = same.map(|(c, _)| c.len_utf8()).sum();
    let rest = &line[length..];
    let takes_digits = ["FX", "Key", "Opt", "TV"].contains(&name);
    let ends_name = |c: char| " \"#$%&:<>\\^|,".contains(c) || takes_digits && c.is_ascii_digit();
    let rest = match rest.strip_prefix('.') {
        _ if length == name.len() && rest.chars().next().is_none_or(ends_name) => rest,
        Some(rest) if (1..name.len()).contains(&length) => rest,
        _ => return None,
    };
    Some(rest.trim_start_matches(' '))
}

fn check_parameters(tail: &str, (fewest, most): (u8, u8), syntax: impl Fn() -> String) -> Result<u32> {
    let count = words(tail).len().min(255) as u8;
    if count < fewest || count > most { Err(Error::new(0xDC, syntax())) } else { Ok(count.into()) }
}

fn expand_alias(os: &mut Os, line: &str) -> Result<bool> {
    let name = line.find([' ', '.', '"']).map_or(line, |end| &line[..end + usize::from(line[end..].starts_with('.'))]);
    if name.contains(['*', '#']) {
        return Ok(false);
    }
    let abbreviated = name.strip_suffix('.').filter(|start| !start.is_empty());
    let Some(alias) = os.variable(&abbreviated.map_or(format!("Alias${name}"), |start| format!("Alias${start}#*")))
    else {
        return Ok(false);
    };
    run_alias(os, &alias, &line[name.len()..]).map(|()| true)
}

fn run_alias(os: &mut Os, alias: &str, parameters: &str) -> Result {
    if pending(os, |resume| matches!(resume, Resume::EndAlias)) >= MOST_ALIASES {
        return Err(Error::new(0x1E1, "Expansion too complex"));
    }
    text::substitute(alias, parameters, Some(" ")).split(['\r', '\n']).for_each(|line| os.command(line));
    then(os, Resume::EndAlias);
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
            Ok(handle) if arrow == "<" => os.state.console.input = handle.into(),
            Ok(handle) => os.state.console.output = handle.into(),
            Err(error) => {
                console::end_redirection(os);
                return Err(error);
            }
        }
    }
    then(os, Resume::Interpret(format!("{before}{}", after.trim_start()).trim_end().into()));
    finally(os, Resume::EndRedirection);
    Ok(true)
}

/// Opens a file to read (`<`), to write (`>`) or to add to (`>>`).
fn open_stream(os: &mut Os, name: &str, arrow: &str) -> Result<u8> {
    if arrow == ">>"
        && let Some(handle) = files::open(os, name, Access::Update, "")?
    {
        return files::seek_to_end(os, handle).map(|()| handle);
    }
    let (access, prefixes) = match arrow {
        "<" => (Access::Read, os.variable("File$Path").unwrap_or_default()),
        _ => (Access::Create, String::new()),
    };
    files::open(os, name, access, &prefixes)?.ok_or_else(|| files::not_found(name))
}

fn call_module(os: &mut Os, module: Module, command: &ModuleCommand, tail: &str) -> Result {
    let syntax = || {
        let message = command.syntax.and_then(|address| os.read_until(address, |byte| byte == 0).ok());
        message.map_or("Invalid number of parameters".into(), |message| message.replace('\x1B', &command.name))
    };
    let count = check_parameters(tail, command.parameters, syntax)?;
    let (mut line, mut rest) = (String::new(), tail);
    for bit in 0..command.translated.checked_ilog2().map_or(0, |last| last + 1) {
        let after = first_word(rest).1;
        let parameter = &rest[..rest.len() - after.len()];
        line += &if command.translated >> bit & 1 == 0 { parameter.into() } else { os.gs_trans(parameter)? };
        rest = after;
    }
    let tail = os.scratch_string(&format!("{line}{rest}\r"));
    let routine = Routine { address: command.code.unwrap_or(0), r12: module.private_word };
    os.enter(Gate { catch: false, ..os.gate(routine, registers(&[tail, count])) });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::tail;

    #[test]
    fn commands_match_in_full_or_abbreviated() {
        assert_eq!(tail("rmload  a b", "RMLoad"), Some("a b"));
        assert_eq!(tail("RML.a", "RMLoad"), Some("a"));
        assert_eq!(tail("fx200,1", "FX"), Some("200,1"));
        assert_eq!(tail("Runner", "Run"), None);
        assert_eq!(tail("Run.Part2", "Run"), None);
    }
}
