//! Expressions with the names that a script has made: its variables, and what its instruments have found.

use syracuse_machine::Machine;

use super::Instruments;
use super::variables::fixed;
use crate::error::{Error, Result, refuse};
use crate::inspect::Expression;
use crate::symbols::Symbols;

impl Instruments {
    /// For an expression that is kept, as a condition is.
    pub(crate) fn parse(&self, text: &str, symbols: &Symbols) -> Result<Expression> {
        self.parse_on(text, symbols, None)
    }

    /// For one that is used at once, and so may have what a stopwatch or the search has found.
    pub(crate) fn parse_for_now(&self, text: &str, symbols: &Symbols, machine: &Machine) -> Result<Expression> {
        self.parse_on(text, symbols, Some(machine))
    }

    fn parse_on(&self, text: &str, symbols: &Symbols, machine: Option<&Machine>) -> Result<Expression> {
        let (expression, doubt) = Expression::parse_with(text, symbols, &|name| self.own_name(name, symbols, machine))?;
        self.doubt.set(doubt.or(self.doubt.take()));
        Ok(expression)
    }

    /// The latest warning about an expression since the last call.
    pub(crate) fn take_doubt(&self) -> Option<String> {
        self.doubt.take()
    }

    /// Gives the next command the counters of the repeats that it is in, outermost first.
    pub fn set_counters(&mut self, counters: Vec<(String, u32)>) {
        self.variables.counters = counters;
    }

    /// There is a machine only if the expression is for use at once.
    fn own_name(&self, name: &str, symbols: &Symbols, machine: Option<&Machine>) -> Option<Result<Expression>> {
        let is_symbol = || symbols.names().any(|symbol| symbol == name);
        if let Some(variable) = self.variables.named(name) {
            let clash =
                || format!("'{name}' is both the program's symbol and the script's: give the script's another name");
            return Some(if is_symbol() { Err(Error::refused(clash())) } else { Ok(variable) });
        }
        let (owner, figure) = name.split_once('.')?;
        let stopwatch = self.stopwatches.iter().find(|stopwatch| stopwatch.name == owner);
        let search = self.search.as_ref().filter(|_| owner == "search");
        let value = match (stopwatch, search, machine) {
            (None, None, _) => return None,
            _ if is_symbol() => return None,
            (Some(stopwatch), _, Some(machine)) => stopwatch.figure(figure, machine),
            (_, Some(search), Some(_)) => search.figure(figure),
            (.., None) => not_kept(name),
        };
        Some(value.and_then(|value| match u32::try_from(value) {
            Ok(value) => Ok(fixed(value.into())),
            Err(_) => refuse!("{name} is {value}, which is too large for an expression's 32 bits"),
        }))
    }
}

fn not_kept(name: &str) -> Result<u64> {
    refuse!("a stop or a filter cannot follow '{name}': 'define' a variable as its present value, and use that")
}
