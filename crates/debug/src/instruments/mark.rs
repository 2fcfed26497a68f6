//! An address in the program that is kept by its name.

use syracuse_machine::Machine;

use crate::inspect::Expression;
use crate::symbols::Symbols;

#[derive(Clone)]
pub(crate) struct Mark {
    /// As the user wrote it.
    pub text: String,
    /// None while the symbols do not give one.
    pub address: Option<u32>,
    /// Its text is made of symbols and numbers alone.
    follows_symbols: bool,
}

impl Mark {
    pub(crate) fn new(text: &str, address: u32, expression: &Expression) -> Self {
        Self { text: text.to_owned(), address: Some(address), follows_symbols: expression.is_constant() }
    }

    /// Works the address out again, and says whether it has changed.
    pub(super) fn follow_symbols(&mut self, symbols: &Symbols, machine: &Machine) -> bool {
        if !self.follows_symbols {
            return false;
        }
        let address = Expression::parse(&self.text, symbols).and_then(|expression| expression.evaluate(machine)).ok();
        std::mem::replace(&mut self.address, address) != self.address
    }
}
