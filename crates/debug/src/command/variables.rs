//! Commands about the variables of a program in C or BASIC.

use super::context::Context;
use super::entry::{Command, commands};
use crate::error::{Result, refuse};
use crate::syntax::Words;
use crate::variable::Variable;

/// `show` lists no more of an array than this.
const MOST_MEMBERS: u32 = 256;

pub(super) const COMMANDS: &[Command] = commands! {
    "where", "Show the line or the instruction that is next", whereabouts;
    "locals [frame N]", "Show the parameters and local variables of C or BASIC", locals;
    "globals", "Show the global variables of C or BASIC", globals;
    "show [frame N] EXPR", "Show a variable or an expression, in C or BASIC", show;
    "let [frame N] VARIABLE = EXPR", "Set a variable of C or BASIC", assign;
};

fn whereabouts(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    context.print(context.debugger.whereabouts(context.machine()));
    Ok(())
}

/// The `frame N` that may start a line. A variable may be called `frame` too.
fn frame(words: &mut Words) -> usize {
    let number = words.after_next().peek().filter(|_| words.is_next("frame")).and_then(|word| word.parse().ok());
    if number.is_some() {
        words.optional();
        words.optional();
    }
    number.unwrap_or(0)
}

fn print_all(context: &mut Context, variables: Vec<Variable>, otherwise: &str) {
    if variables.is_empty() {
        context.print(otherwise);
    }
    variables.iter().for_each(|variable| context.print(format!("{} = {}", variable.name, variable.value)));
}

fn locals(context: &mut Context, words: &mut Words) -> Result<()> {
    let frame = frame(words);
    words.end()?;
    if frame >= context.debugger.frames(context.machine()).len() {
        refuse!("there is no frame {frame}: 'stack' shows them, from 0");
    }
    print_all(context, context.debugger.locals(context.machine(), frame), "No local variables");
    Ok(())
}

fn globals(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    print_all(context, context.debugger.globals(context.machine()), "No variables of C or BASIC");
    Ok(())
}

fn show(context: &mut Context, words: &mut Words) -> Result<()> {
    let frame = frame(words);
    let variable = context.debugger.variable(context.machine(), frame, words.text("the expression")?)?;
    // What a pointer leads to may well be nothing.
    let members = match variable.members {
        0 => Vec::new(),
        _ => context.debugger.members(context.machine(), frame, &variable.path, 0..MOST_MEMBERS).unwrap_or_default(),
    };
    context.print(variable.value);
    members.iter().for_each(|member| context.print(format!("  {} = {}", member.name, member.value)));
    if variable.members > MOST_MEMBERS {
        context.print(format!("  and {} more", variable.members - MOST_MEMBERS));
    }
    Ok(())
}

fn assign(context: &mut Context, words: &mut Words) -> Result<()> {
    let frame = frame(words);
    let Some((variable, value)) = split_assignment(words.rest()) else { return Err(words.misuse("the = is missing")) };
    let (variable, value) = match variable.strip_suffix(['+', '-']) {
        Some(bare) => (bare, format!("{variable}({})", value.trim())),
        None => (variable, value.trim().to_owned()),
    };
    context.debugger.assign(context.timeline, frame, variable.trim(), &value)
}

/// At the first `=` outside brackets, since a subscript may hold a comparison.
fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    text.split_once(|character| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        character == '=' && depth == 0
    })
}
