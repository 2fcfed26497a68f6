//! Every command, and finding the one that a line names.

use syracuse_timeline::Timeline;

use super::action::Action;
use super::context::Context;
use super::entry::{Command, commands};
use super::{asking, calls, controls, looking, moving, naming, output, screen, stopping, variables};
use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::files::Files;
use crate::syntax::{Words, nearest, without_comment, without_spaced_comment};

/// Each file of commands has its own list.
const LISTS: &[&[Command]] = &[
    moving::COMMANDS,
    stopping::COMMANDS,
    looking::COMMANDS,
    variables::COMMANDS,
    calls::COMMANDS,
    naming::COMMANDS,
    asking::COMMANDS,
    controls::COMMANDS,
    screen::COMMANDS,
    output::COMMANDS,
    OWN_COMMANDS,
];

const OWN_COMMANDS: &[Command] = commands! {
    "help [COMMAND]", "List the commands, or show one", help;
    "quit", "End", quit;
};

fn all() -> impl Iterator<Item = &'static Command> {
    LISTS.iter().copied().flatten()
}

fn named(name: &str) -> Result<&'static Command> {
    if let Some(command) = all().find(|command| command.name().eq_ignore_ascii_case(name)) {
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
    debugger.follow_symbols(timeline.machine());
    // The panels work out expressions too, and theirs are not this command's.
    debugger.instruments.take_doubt();
    let action =
        (command.perform)(&mut Context { debugger, timeline, files }, &mut Words::new(arguments, command.usage));
    if let Some(doubt) = debugger.instruments.take_doubt() {
        debugger.warn(doubt);
    }
    debugger.follow_symbols(timeline.machine());
    action
}

pub fn command_names() -> impl Iterator<Item = &'static str> {
    all().map(Command::name)
}

fn help(context: &mut Context, words: &mut Words) -> Result<()> {
    if let Some(name) = words.optional() {
        let Command { usage, summary, .. } = named(name)?;
        context.print(*usage);
        context.print(format!("  {summary}"));
    } else {
        all().for_each(|command| context.print(format!("{:<13} {}", command.name(), command.summary)));
    }
    Ok(())
}

fn quit(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Quit)
}
