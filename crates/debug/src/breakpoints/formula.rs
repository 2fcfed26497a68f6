//! A breakpoint's condition and the values that it logs, in the language of the line that it is on.

use syracuse_basic::inspect::{Inspector, Shown, check_expression};
use syracuse_machine::Machine;
use syracuse_media::text::printable;

use super::style::Style;
use crate::basic;
use crate::dwarf::Scope;
use crate::error::{Error, Result, refuse};
use crate::inspect::Expression;
use crate::symbols::Symbols;
use crate::variable::Variable;

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Machine(Expression),
    C(String),
    Basic(String),
}

/// Text, each piece followed by a value and the style that was asked for.
pub(crate) type Template = Vec<(String, Option<(Formula, Option<Style>)>)>;

/// The frame that the processor is in.
pub(crate) fn innermost_scope(machine: &Machine) -> Scope<'_> {
    let cpu = machine.cpu();
    let registers = std::array::from_fn(|n| Some(if n == 15 { cpu.pc() | cpu.psr() } else { cpu.reg(n) }));
    Scope { machine, pc: cpu.pc(), registers }
}

pub(crate) fn basic_error(text: &str, cause: &str) -> Error {
    Error::refused(format_args!("in '{text}': {cause}"))
}

fn basic_in(machine: &Machine) -> Result<Inspector<'_>> {
    Inspector::of(machine).ok_or_else(|| Error::refused("no BASIC program is loaded"))
}

/// In the innermost call.
fn shown_by_basic(machine: &Machine, text: &str) -> Result<Shown> {
    basic_in(machine)?.show(0, text).map_err(|cause| basic_error(text, cause))
}

impl Formula {
    pub(super) fn basic(text: &str) -> Result<Self> {
        check_expression(text).map_err(|cause| basic_error(text, &format!("{cause}; write it as BASIC would")))?;
        Ok(Self::Basic(text.to_owned()))
    }

    pub(super) fn is_true(&self, machine: &Machine, symbols: &Symbols) -> Result<bool> {
        match self {
            Self::Basic(text) => basic_in(machine)?.is_true(text).map_err(|cause| basic_error(text, cause)),
            _ => self.integer(machine, symbols).map(|value| value != 0),
        }
    }

    fn integer(&self, machine: &Machine, symbols: &Symbols) -> Result<i64> {
        match (self, symbols.debug_info()) {
            (Self::Machine(expression), _) => expression.evaluate(machine).map(i64::from),
            (Self::C(text), Some(info)) => info.integer(&innermost_scope(machine), text),
            (Self::C(text), None) => refuse!("in '{text}': the program's variables are no longer known"),
            (Self::Basic(text), _) => {
                let shown = shown_by_basic(machine, text)?;
                shown.integer.map(i64::from).ok_or_else(|| basic_error(text, "it is not a whole number"))
            }
        }
    }

    fn variable(&self, machine: &Machine, symbols: &Symbols) -> Result<Variable> {
        match (self, symbols.debug_info()) {
            (Self::C(text), Some(info)) => info.evaluate(&innermost_scope(machine), text),
            (Self::Basic(text), _) => shown_by_basic(machine, text).map(basic::variable),
            _ => refuse!("it is not a variable"),
        }
    }

    /// With no style, a variable is shown as its language would show it, and any other value in hexadecimal.
    pub(crate) fn show(&self, style: Option<Style>, machine: &Machine, symbols: &Symbols) -> Result<String> {
        match (self, style) {
            (Self::C(_), None) => Ok(self.variable(machine, symbols)?.value),
            (Self::Basic(text), None) => {
                let shown = shown_by_basic(machine, text)?;
                Ok(printable(&shown.text.unwrap_or(shown.value)))
            }
            _ => style.unwrap_or(Style::Word).show(self.integer(machine, symbols)? as u32, machine, symbols),
        }
    }
}

/// Reads `EXPR` or `EXPR:STYLE`. The colon of a `?:` is never taken for a style's.
pub(crate) fn styled(text: &str, parse: impl Fn(&str) -> Result<Formula>) -> Result<(Formula, Option<Style>)> {
    let ends_in_style = text.matches(':').count() > text.matches('?').count();
    let split = text.rsplit_once(':').filter(|_| ends_in_style);
    match split.map(|(value, style)| (value, Style::named(style.trim()))) {
        Some((value, Ok(style))) => Ok((parse(value)?, Some(style))),
        // The colon may be in a string.
        Some((_, Err(error))) if !text.contains(['"', '\'']) => Err(error),
        _ => Ok((parse(text)?, None)),
    }
}

/// Splits text at each `{EXPR}`.
pub(super) fn template(mut text: &str, parse: impl Fn(&str) -> Result<Formula>) -> Result<Template> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('{') {
        let Some((value, rest)) = after.split_once('}') else { refuse!("in '{text}': a '}}' is missing") };
        pieces.push((printable(before), Some(styled(value, &parse)?)));
        text = rest;
    }
    pieces.push((printable(text), None));
    Ok(pieces)
}

/// A value that cannot be worked out is shown as `?`.
pub(super) fn fill_in(template: &Template, machine: &Machine, symbols: &Symbols) -> String {
    let mut line = String::new();
    for (text, value) in template {
        line += text;
        if let Some((formula, style)) = value {
            line += formula.show(*style, machine, symbols).as_deref().unwrap_or("?");
        }
    }
    line
}
