//! Symbols, variables, local labels and register names.

use std::collections::HashMap;

use super::Pass;
use super::expression::Value;
use crate::cursor::Cursor;
use crate::error::{Parsed, fault};
use crate::names::index_of;
use crate::program::SymbolKind;

/// What a pass learns, for the forward references of the next. Assembly ends when two passes agree.
#[derive(Default, PartialEq)]
pub(crate) struct PassTables {
    pub symbols: HashMap<String, (Value, SymbolKind)>,
    /// Every address of each local label, in source order.
    pub locals: HashMap<LocalLabel, Vec<u32>>,
    /// The address of each literal pool.
    pub pools: Vec<u32>,
}

impl PassTables {
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        self.symbols.iter().filter(|&(name, entry)| other.symbols.get(name) != Some(entry)).map(|s| s.0).min().cloned()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LocalLabel {
    routine: u32,
    /// The macro call that it belongs to, or 0.
    call: u32,
    number: u32,
}

/// A set of names for the numbers in an instruction's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bank {
    Arm,
    Fpa,
    Coprocessor,
    CoprocessorRegister,
}

impl Bank {
    pub fn size(self) -> u32 {
        if self == Self::Fpa { 8 } else { 16 }
    }

    fn standard_name(self, name: &str) -> Option<u32> {
        const APCS: [&str; 16] =
            ["a1", "a2", "a3", "a4", "v1", "v2", "v3", "v4", "v5", "v6", "sl", "fp", "ip", "sp", "lr", "pc"];
        let prefixes: &[&str] = match self {
            Self::Arm => &["r"],
            Self::Fpa => &["f"],
            Self::Coprocessor => &["p", "cp"],
            Self::CoprocessorRegister => &["c", "cr"],
        };
        let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let numbered = index_of(prefixes, prefix).and_then(|_| digits.parse().ok()).filter(|&n| n < self.size());
        numbered.or_else(|| index_of(&APCS, name).filter(|_| self == Self::Arm))
    }
}

impl Pass<'_, '_> {
    pub fn define(&mut self, name: &str, value: Value, kind: SymbolKind) -> Parsed<()> {
        match self.tables.symbols.get(name) {
            // Headers often repeat a constant.
            Some(known) if kind == SymbolKind::Constant && *known == (value.clone(), kind) => Ok(()),
            Some(_) => fault(0, format!("`{name}` is already defined")),
            None if self.variable(name).is_some() => fault(0, format!("`{name}` is already a variable")),
            None => {
                self.tables.symbols.insert(name.to_owned(), (value, kind));
                Ok(())
            }
        }
    }

    /// Gives the current address to a label, named or numbered.
    pub fn define_label(&mut self, label: &str) -> Parsed<()> {
        let address = self.address();
        if !label.starts_with(|c: char| c.is_ascii_digit()) {
            return self.define(label, Value::word(address), SymbolKind::Label);
        }
        let Ok(number) = Cursor::new(label).take_while(|c| c.is_ascii_digit()).parse() else {
            return fault(0, "the local label's number is too large");
        };
        let call = self.calls.last().map_or(0, |call| call.serial);
        self.tables.locals.entry(LocalLabel { routine: self.routine, call, number }).or_default().push(address);
        Ok(())
    }

    /// Looks in the current macro call, then in each caller; backwards before forwards.
    pub fn local_label(&mut self, number: u32, backwards: bool, forwards: bool) -> Option<u32> {
        let mut calls = self.calls.iter().rev().map(|call| call.serial).chain([0]);
        calls.find_map(|call| {
            let label = LocalLabel { routine: self.routine, call, number };
            let passed = self.tables.locals.get(&label).map_or(&[][..], Vec::as_slice);
            let ahead = || self.previous.locals.get(&label)?.get(passed.len()).filter(|_| forwards);
            passed.last().filter(|_| backwards).or_else(ahead).copied()
        })
    }

    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.calls.last().and_then(|call| call.variables.get(name)).or_else(|| self.variables.get(name))
    }

    pub fn lookup(&mut self, name: &str) -> Option<Value> {
        if !self.used_names.contains(name) {
            self.used_names.insert(name.to_owned());
        }
        if let Some(value) = self.variable(name).or_else(|| self.tables.symbols.get(name).map(|entry| &entry.0)) {
            return Some(value.clone());
        }
        if let Some((value, _)) = self.previous.symbols.get(name) {
            self.looked_ahead = true;
            return Some(value.clone());
        }
        (self.outside)(name).or_else(|| syracuse_riscos::swi::number(name)).map(Value::word)
    }

    /// Takes a name from `bank` if one is next.
    pub fn try_register(&mut self, cursor: &mut Cursor, bank: Bank) -> Option<u32> {
        let mut ahead = *cursor;
        let name = ahead.name()?;
        let number = match self.tables.symbols.get(name).or_else(|| self.previous.symbols.get(name)) {
            Some(&(Value::Register(named, number), _)) if named == bank => number,
            _ => bank.standard_name(name)?,
        };
        *cursor = ahead;
        Some(number)
    }

    pub fn register_in(&mut self, cursor: &mut Cursor, bank: Bank) -> Parsed<u32> {
        match (self.try_register(cursor, bank), bank) {
            (Some(number), _) => Ok(number),
            (None, Bank::Arm) => cursor.expected("a register"),
            (None, Bank::Fpa) => cursor.expected("a floating-point register, f0 to f7"),
            (None, Bank::Coprocessor) => self.number_in(cursor, 0..=15, "a coprocessor number"),
            (None, Bank::CoprocessorRegister) => cursor.expected("a coprocessor register, c0 to c15"),
        }
    }

    pub fn register(&mut self, cursor: &mut Cursor) -> Parsed<u32> {
        self.register_in(cursor, Bank::Arm)
    }

    /// A register and the comma after it.
    pub fn register_comma(&mut self, cursor: &mut Cursor, bank: Bank) -> Parsed<u32> {
        let number = self.register_in(cursor, bank)?;
        cursor.expect(",")?;
        Ok(number)
    }
}
