//! What is known about the program that is running: its symbols, and the records that it keeps in memory.

use syracuse_machine::Machine;
use syracuse_timeline::sha256;

use super::description::{Description, Layout};
use super::shipped;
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
}

/// What the user has loaded takes precedence over what is shipped, whichever came first.
#[derive(Default)]
pub(crate) struct ProgramInfo {
    shipped: Option<&'static Description>,
    loaded_symbols: Symbols,
    loaded_layouts: Vec<Layout>,
    symbols: Symbols,
}

impl ProgramInfo {
    pub(crate) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    pub(crate) fn add_symbols(&mut self, symbols: Symbols) {
        self.loaded_symbols.merge(symbols);
        self.symbols = self.shipped.map(|shipped| shipped.symbols.clone()).unwrap_or_default();
        self.symbols.merge(self.loaded_symbols.clone());
    }

    pub(crate) fn add_description(&mut self, Description { symbols, layouts, .. }: Description) {
        self.loaded_layouts.retain(|old| layouts.iter().all(|new| new.name != old.name));
        self.loaded_layouts.extend(layouts);
        self.add_symbols(symbols);
    }

    pub(crate) fn forget_loaded(&mut self) {
        self.loaded_symbols = Symbols::default();
        self.loaded_layouts.clear();
        self.add_symbols(Symbols::default());
    }

    /// Takes the shipped description with this name, and says whether there is one.
    pub(crate) fn choose_shipped(&mut self, name: &str) -> bool {
        let found = shipped::all().iter().find(|known| known.program.eq_ignore_ascii_case(name));
        self.choose(found);
        found.is_some()
    }

    fn choose(&mut self, found: Option<&'static Description>) {
        if let Some(found) = found.filter(|found| self.shipped.is_none_or(|old| !std::ptr::eq(old, *found))) {
            self.shipped = Some(found);
            self.add_symbols(Symbols::default());
        }
    }

    /// Picks up the shipped description of the program in memory, if there is one.
    pub(crate) fn recognise(&mut self, machine: &Machine) {
        self.choose(shipped::all().iter().find(|known| known.is_in_memory(machine)));
    }

    /// Picks up the shipped description of the program that a file holds, if there is one.
    pub(crate) fn recognise_file(&mut self, file: &[u8]) {
        let hash = sha256(file);
        self.choose(shipped::all().iter().find(|known| known.files.contains(&hash)));
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.shipped.map(|shipped| shipped.program.as_str())
    }

    pub(crate) fn table_names(&self) -> impl Iterator<Item = &str> {
        self.layouts().map(|layout| layout.name.as_str())
    }

    pub(crate) fn table(&self, machine: &Machine, name: &str) -> Result<Table> {
        let layout = self.layout(name)?;
        let row = |(address, bytes): (u32, Vec<u8>)| {
            let marking = layout.fields.iter().find(|field| field.marks && field.raw(&bytes) != 0);
            let cells = layout.fields.iter().map(|field| field.show(&bytes)).collect();
            Row { address, cells, mark: marking.map(|field| field.name.clone()) }
        };
        Ok(Table {
            name: layout.name.clone(),
            columns: layout.fields.iter().map(|field| field.name.clone()).collect(),
            rows: layout.rows(machine)?.into_iter().map(row).collect(),
        })
    }

    /// A record's address, and its bytes with one field set to a value written as the table shows it or as an expression.
    pub(crate) fn edited_record(
        &self,
        machine: &Machine,
        table: &str,
        row: u32,
        field: &str,
        value: &str,
    ) -> Result<(u32, Vec<u8>)> {
        let layout = self.layout(table)?;
        let Some(field) = layout.fields.iter().find(|known| known.name.eq_ignore_ascii_case(field)) else {
            refuse!("{table} has no field '{field}': 'table {table}' shows them");
        };
        let Some((address, mut bytes)) = layout.rows(machine)?.into_iter().nth(row as usize) else {
            refuse!("{table} has no row {row}: 'table {table}' shows them");
        };
        field.store(&mut bytes, value, |text| Expression::parse(text, &self.symbols)?.evaluate(machine))?;
        Ok((address, bytes))
    }

    fn layouts(&self) -> impl Iterator<Item = &Layout> {
        let shipped = self.shipped.into_iter().flat_map(|shipped| &shipped.layouts);
        shipped.filter(|old| self.loaded_layouts.iter().all(|new| new.name != old.name)).chain(&self.loaded_layouts)
    }

    fn layout(&self, name: &str) -> Result<&Layout> {
        match self.layouts().find(|layout| layout.name.eq_ignore_ascii_case(name)) {
            Some(layout) => Ok(layout),
            None => refuse!("there is no table '{name}': 'table' lists them, and 'records FILE' loads more"),
        }
    }
}

impl Layout {
    fn rows(&self, machine: &Machine) -> Result<Vec<(u32, Vec<u8>)>> {
        let start = self.address.evaluate(machine)?;
        let count = match &self.count {
            Some(count) => count.evaluate(machine)?.min(MOST_ROWS),
            None if self.terminator.is_some() => MOST_ROWS,
            None => 1,
        };
        let row = |index: u32| {
            let (address, mut bytes) = (start.checked_add(index * self.size)?, vec![0; self.size as usize]);
            let is_mapped = address < 1 << 26 && machine.peek_bytes(address, &mut bytes);
            let is_end = self.terminator.is_some_and(|(field, value)| self.fields[field].raw(&bytes) == value);
            (is_mapped && !is_end).then_some((address, bytes))
        };
        Ok((0..count).map_while(row).collect())
    }
}
