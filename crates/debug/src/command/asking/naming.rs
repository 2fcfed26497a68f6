//! A script's variables.

use crate::command::context::Context;
use crate::error::{Result, refuse};
use crate::syntax::Words;

/// An expression's value, which is negative only if its type is signed.
pub(super) fn integer(context: &Context, text: &str) -> Result<i64> {
    context.debugger.instruments.parse_for_now(text, context.symbols(), context.machine())?.integer(context.machine())
}

pub(super) fn define(context: &mut Context, words: &mut Words) -> Result<()> {
    let line = words.rest();
    if line.is_empty() {
        let row =
            |(name, value): (&str, i64)| vec![name.to_owned(), format!("&{:08X}", value as u32), value.to_string()];
        let rows: Vec<_> = context.debugger.instruments.variables.defined().map(row).collect();
        context.print_columns(&rows, |column| column == 2);
        return Ok(());
    }
    let (name, rest) =
        line.split_at(line.find(|character: char| character.is_whitespace() || character == '=').unwrap_or(line.len()));
    let text = rest.trim_start().strip_prefix('=').unwrap_or(rest).trim();
    if text.is_empty() {
        return Err(words.misuse("the value is missing"));
    } else if context.symbols().names().any(|symbol| symbol == name) {
        refuse!("the program has a symbol '{name}': choose another name");
    }
    let value = integer(context, text)?;
    context.debugger.instruments.variables.define(name, value)
}

/// Whoever runs a script takes these lines before they come here.
pub(super) fn only_in_scripts(_: &mut Context, _: &mut Words) -> Result<()> {
    refuse!("'repeat' and 'end' work in a script, at the terminal and in the window's console, but not here")
}
