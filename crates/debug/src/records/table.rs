//! Tables: where their records are, and what is in them now.

use syracuse_machine::Machine;

use super::field::Field;
use crate::error::{Result, refuse};
use crate::inspect::Expression;
use crate::symbols::Symbols;

/// A table whose count or terminator has gone wild is cut short here.
const MOST_ROWS: u32 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub address: u32,
    pub cells: Vec<String>,
    /// The name of a marking field that is not zero.
    pub mark: Option<String>,
    /// Whether the program is working on this record now.
    pub is_current: bool,
}

/// Its expressions are kept as text, so that they follow their symbols when the program is built again.
#[derive(Clone)]
pub(super) struct Layout {
    pub name: String,
    pub address: String,
    pub count: Option<String>,
    /// The field, and the value of it, that mark the end.
    pub terminator: Option<(usize, u32)>,
    pub size: u32,
    pub fields: Vec<Field>,
    pub cursors: Vec<Cursor>,
}

/// Points into the record being processed, while PC is at or after `from` and before `until`.
#[derive(Clone)]
pub(super) struct Cursor {
    pub pointer: String,
    pub from: String,
    pub until: String,
}

/// Where expressions are worked out.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub machine: &'a Machine,
    pub symbols: &'a Symbols,
}

impl View<'_> {
    fn evaluate(self, text: &str) -> Result<u32> {
        Expression::parse(text, self.symbols)?.evaluate(self.machine)
    }
}

impl Cursor {
    fn address(&self, view: View) -> Option<u32> {
        let code = view.evaluate(&self.from).ok()?..view.evaluate(&self.until).ok()?;
        code.contains(&view.machine.cpu().pc()).then(|| view.evaluate(&self.pointer).ok())?
    }
}

impl Layout {
    pub fn table(&self, view: View) -> Result<Table> {
        let current = self.cursors.iter().find_map(|cursor| cursor.address(view));
        let row = |(address, bytes): (u32, Vec<u8>)| {
            let marking = self.fields.iter().find(|field| field.marks && field.raw(&bytes) != 0);
            Row {
                address,
                cells: self.fields.iter().map(|field| field.show(&bytes)).collect(),
                mark: marking.map(|field| field.name.clone()),
                is_current: current.is_some_and(|current| current.wrapping_sub(address) < self.size),
            }
        };
        Ok(Table {
            name: self.name.clone(),
            columns: self.fields.iter().map(|field| field.name.clone()).collect(),
            rows: self.records(view)?.into_iter().map(row).collect(),
        })
    }

    /// A record's address, and its bytes with one field set to a value written as the table shows it or as an expression.
    pub fn edited_record(&self, view: View, row: u32, field: &str, value: &str) -> Result<(u32, Vec<u8>)> {
        let table = &self.name;
        let Some(field) = self.fields.iter().find(|known| known.name.eq_ignore_ascii_case(field)) else {
            refuse!("{table} has no field '{field}': 'table {table}' shows them");
        };
        let Some((address, mut bytes)) = self.records(view)?.into_iter().nth(row as usize) else {
            refuse!("{table} has no row {row}: 'table {table}' shows them");
        };
        field.store(&mut bytes, value, |text| view.evaluate(text))?;
        Ok((address, bytes))
    }

    fn records(&self, view: View) -> Result<Vec<(u32, Vec<u8>)>> {
        let start = view.evaluate(&self.address)?;
        let count = match &self.count {
            Some(count) => view.evaluate(count)?.min(MOST_ROWS),
            None if self.terminator.is_some() => MOST_ROWS,
            None => 1,
        };
        let record = |index: u32| {
            let (address, mut bytes) = (start.checked_add(index * self.size)?, vec![0; self.size as usize]);
            let is_mapped = address < 1 << 26 && view.machine.peek_bytes(address, &mut bytes);
            let is_end = self.terminator.is_some_and(|(field, value)| self.fields[field].raw(&bytes) == value);
            (is_mapped && !is_end).then_some((address, bytes))
        };
        Ok((0..count).map_while(record).collect())
    }
}
