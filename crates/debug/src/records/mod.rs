//! What is known about the program that is running: its symbols, and the records that it keeps in memory.

mod description;
mod field;
mod shipped;

use syracuse_machine::Machine;

pub(crate) use description::Description;
use description::Layout;

use crate::debugger::Debugger;
use crate::error::{Result, refuse};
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
pub(crate) struct Knowledge {
    shipped: Option<&'static Description>,
    loaded_symbols: Symbols,
    loaded_layouts: Vec<Layout>,
    symbols: Symbols,
}

impl Knowledge {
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
        (self.loaded_symbols, self.loaded_layouts) = Default::default();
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

impl Debugger {
    /// Picks up the shipped description of the program in memory, if there is one. Every command does so first.
    pub fn recognise_program(&mut self) {
        self.knowledge.choose(shipped::all().iter().find(|known| known.is_in_memory(&self.machine)));
    }

    /// Picks up the shipped description of a program that is yet to be loaded, from the contents of its file.
    pub fn expect_program(&mut self, file: &[u8]) {
        let hash = crate::text::sha256(file);
        self.knowledge.choose(shipped::all().iter().find(|known| known.files.contains(&hash)));
    }

    /// The name of the program whose shipped description is in use.
    pub fn program(&self) -> Option<&str> {
        self.knowledge.shipped.map(|shipped| shipped.program.as_str())
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.knowledge.layouts().map(|layout| layout.name.as_str())
    }

    /// A table's records as they are now.
    pub fn table(&self, name: &str) -> Result<Table> {
        let layout = self.knowledge.layout(name)?;
        let row = |(address, bytes): (u32, Vec<u8>)| Row {
            address,
            cells: layout.fields.iter().map(|field| field.show(&bytes)).collect(),
            mark: layout
                .fields
                .iter()
                .find(|field| field.marks && field.raw(&bytes) != 0)
                .map(|field| field.name.clone()),
        };
        Ok(Table {
            name: layout.name.clone(),
            columns: layout.fields.iter().map(|field| field.name.clone()).collect(),
            rows: layout.rows(&self.machine)?.into_iter().map(row).collect(),
        })
    }

    /// Sets one field of one record, to a value written as the table shows it or as an expression.
    pub(crate) fn put(&mut self, table: &str, row: u32, field: &str, value: &str) -> Result<()> {
        let layout = self.knowledge.layout(table)?;
        let Some(field) = layout.fields.iter().find(|known| known.name.eq_ignore_ascii_case(field)) else {
            refuse!("{table} has no field '{field}': 'table {table}' shows them");
        };
        let Some((address, mut bytes)) = layout.rows(&self.machine)?.into_iter().nth(row as usize) else {
            refuse!("{table} has no row {row}: 'table {table}' shows them");
        };
        field.store(&mut bytes, value, |text| self.evaluate(text))?;
        self.poke(address, bytes)
    }
}
