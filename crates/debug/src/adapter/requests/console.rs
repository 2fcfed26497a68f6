//! Requests that take text: hovers, watches and the debug console.

use serde_json::{Value, json};

use super::stack::{frame, require_stop};
use super::values::{self, Radix};
use super::variables::describe;
use crate::adapter::context::Context;
use crate::adapter::following;
use crate::adapter::wire::Arguments;
use crate::command::command_names;
use crate::error::{Result, refuse};

const MOST_COMPLETIONS: usize = 500;

pub(super) fn evaluate(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let text: String = arguments.required("expression")?;
    if arguments.optional::<String>("context")?.as_deref() != Some("repl") {
        return value(context, arguments, &text);
    }
    let name =
        text.split(|character: char| character.is_whitespace() || character == '#').find(|word| !word.is_empty());
    if name.is_some_and(|name| command_names().any(|known| known.eq_ignore_ascii_case(name))) {
        // A variable may well be called `step`, but then what follows it is no argument of that command.
        return commands(context, &text).or_else(|error| value(context, arguments, &text).map_err(|_| error));
    }
    value(context, arguments, &text).or_else(|error| match name {
        Some(name) if text.trim() != name && name.chars().all(|letter| letter.is_ascii_alphabetic()) => {
            refuse!("{error}; and there is no command '{name}': 'help' lists them")
        }
        _ => Err(error),
    })
}

/// An expression in the language of the frame.
fn value(context: &mut Context, arguments: &Arguments, text: &str) -> Result<Value> {
    require_stop(context)?;
    let item = values::evaluate(context, frame(context, arguments)?, text.trim(), Radix::asked_in(arguments)?)?;
    Ok(describe(context, item, "result"))
}

fn commands(context: &mut Context, text: &str) -> Result<Value> {
    if text.trim().contains('\n') {
        refuse!("give one command at a time");
    }
    let printed = match text.trim().eq_ignore_ascii_case("reload") {
        // This one must assemble the program first, if the launch did.
        true => following::restart(context).map(|()| Vec::new())?,
        false => context.command(text)?,
    };
    Ok(json!({"result": printed.join("\n"), "variablesReference": 0}))
}

pub(super) fn complete(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let text: String = arguments.required("text")?;
    let client = &context.state.client;
    let line = arguments.optional("line")?.map_or(1, |line| client.our_line(line));
    let column = client.our_column(arguments.required("column")?).saturating_sub(1);
    // Columns count UTF-16's units.
    let line = text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    let units: Vec<u16> = line.encode_utf16().take(column as usize).collect();
    let before = String::from_utf16_lossy(&units);
    let earlier = before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let is_first_word = earlier.trim().chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-')
        && !before.trim_start().contains(' ');
    let typed = if is_first_word { before.trim_start() } else { &before[earlier.len()..] };

    let mut names: Vec<(String, &str)> = Vec::new();
    if is_first_word || earlier.trim().eq_ignore_ascii_case("help") {
        names.extend(command_names().map(|name| (name.to_owned(), "keyword")));
    }
    if require_stop(context).is_ok() {
        let variables = values::names_in_scope(context, frame(context, arguments)?);
        names.extend(variables.into_iter().map(|name| (name, "variable")));
    }
    let registers = (0..16).map(|number| format!("r{number}")).chain(["sp", "lr", "pc", "psr"].map(str::to_owned));
    names.extend(registers.map(|name| (name, "variable")));
    names.extend(context.symbols().names().map(|name| (name.to_owned(), "reference")));

    let mut offered = std::collections::HashSet::new();
    names.retain(|(name, _)| {
        name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed)) && offered.insert(name.clone())
    });
    // There is no `start`, since editors disagree on what it counts from, and VS Code then offers nothing.
    let target = |(name, kind)| json!({"label": name, "type": kind, "length": typed.len()});
    Ok(json!({"targets": names.into_iter().take(MOST_COMPLETIONS).map(target).collect::<Value>()}))
}
