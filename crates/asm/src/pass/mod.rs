//! One pass over the source: its state, its output and its limits.

mod alu;
mod control;
mod coprocessor;
mod directives;
mod expression;
mod first_column;
mod instruction;
mod listing;
pub(crate) mod symbols;
mod transfer;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use self::control::{Call, Macro};
use self::expression::Value;
use self::listing::Listing;
use self::symbols::PassTables;
use crate::error::{Error, Errors, Fault, Parsed, Warning, fault};
use crate::program::{Program, Symbol, SymbolKind};
use crate::source::Sources;

const MAX_OUTPUT_BYTES: usize = 16 << 20;
const MAX_ERRORS: usize = 50;
const MAX_WARNINGS: usize = 50;
/// Bounds loops and macros, in bytes of source read. Each line costs [`LINE_COST`] more than its length.
const MAX_WORK: usize = 64 << 20;
const LINE_COST: usize = 64;

/// A line of a source file.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourcePosition {
    pub source: usize,
    /// From 0.
    pub line: usize,
}

pub(crate) struct Pass<'a, 'files> {
    pub sources: &'a mut Sources<'files>,
    pub previous: &'a PassTables,
    pub outside: &'a dyn Fn(&str) -> Option<u32>,
    pub tables: PassTables,
    pub variables: HashMap<String, Value>,
    pub macros: HashMap<String, Rc<Macro>>,
    pub calls: Vec<Call>,
    pub calls_made: u32,
    /// How deeply macros, included files, conditions and loops are nested.
    pub depth: u32,
    /// Counts `ROUT`s, which bound the scope of local labels.
    pub routine: u32,
    /// The storage map's counter, `@`.
    pub map: Value,
    pub origin: u32,
    pub entry: Option<u32>,
    pub bytes: Vec<u8>,
    /// Where the current line's bytes begin, after any alignment.
    pub line_start: usize,
    /// The words waiting for `LTORG`, each with whether later loads may share it.
    pub literals: Vec<(u32, bool)>,
    /// Set when an expression uses a symbol that is defined further on.
    pub looked_ahead: bool,
    /// The current line's first undefined name.
    pub unknown: Option<Fault>,
    /// Set when a limit is passed: no more lines are read, and no more passes made.
    pub abandoned: bool,
    work: usize,
    listing: Listing,
    /// The last instruction, and the offset just past it.
    last_instruction: Option<(u32, usize)>,
    /// What is wrong with the current line's instruction, though it assembles.
    hazard: Option<Fault>,
    /// Words in the first column that would be operations anywhere else.
    suspects: BTreeMap<SourcePosition, String>,
    /// Every name that an expression has looked up.
    used_names: HashSet<String>,
    errors: Vec<Error>,
    warnings: Vec<Warning>,
}

impl<'a, 'files> Pass<'a, 'files> {
    pub fn new(
        sources: &'a mut Sources<'files>,
        previous: &'a PassTables,
        outside: &'a dyn Fn(&str) -> Option<u32>,
        origin: u32,
        defines: &[(String, u32)],
    ) -> Self {
        let symbols = defines.iter().map(|(name, value)| (name.clone(), (Value::word(*value), SymbolKind::Constant)));
        Self {
            sources,
            previous,
            outside,
            tables: PassTables { symbols: symbols.collect(), ..PassTables::default() },
            variables: HashMap::new(),
            macros: HashMap::new(),
            calls: Vec::new(),
            calls_made: 0,
            depth: 0,
            routine: 0,
            map: Value::Number(0),
            origin,
            entry: None,
            bytes: Vec::new(),
            line_start: 0,
            literals: Vec::new(),
            looked_ahead: false,
            unknown: None,
            abandoned: false,
            work: 0,
            listing: Listing::default(),
            last_instruction: None,
            hazard: None,
            suspects: BTreeMap::new(),
            used_names: HashSet::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn run(&mut self, main: usize) {
        self.run_file(main);
        if !self.literals.is_empty() {
            let last = SourcePosition { source: main, line: self.sources.get(main).lines().len() };
            if let Err(fault) = self.flush_literals() {
                self.report(last, "", fault);
            }
            self.list(last);
        }
        self.report_suspects();
    }

    pub fn address(&self) -> u32 {
        self.origin.wrapping_add(self.bytes.len() as u32)
    }

    pub fn fill(&mut self, count: usize, byte: u8) -> Parsed<()> {
        if count > MAX_OUTPUT_BYTES.saturating_sub(self.bytes.len()) {
            return fault(0, "the program is larger than the limit of 16 MB");
        }
        self.bytes.resize(self.bytes.len() + count, byte);
        Ok(())
    }

    pub fn emit(&mut self, bytes: &[u8]) -> Parsed<()> {
        let start = self.bytes.len();
        self.fill(bytes.len(), 0)?;
        self.bytes[start..].copy_from_slice(bytes);
        Ok(())
    }

    /// Pads to a multiple of `size` ahead of the line's own bytes.
    pub fn align(&mut self, size: u32) -> Parsed<()> {
        self.fill((self.address().wrapping_neg() % size) as usize, 0)?;
        self.line_start = self.bytes.len();
        Ok(())
    }

    /// Finds `value` a place in the next literal pool. Its address is not known on the first pass.
    pub fn literal(&mut self, value: u32, shareable: bool) -> Parsed<Option<u32>> {
        // No load reaches further than this.
        const MAX_LITERALS: usize = 1026;
        let shared = self.literals.iter().position(|&literal| shareable && literal == (value, true));
        let slot = shared.unwrap_or(self.literals.len());
        if slot >= MAX_LITERALS {
            return fault(0, "the literal pool is full: put an LTORG before this");
        }
        if shared.is_none() {
            self.literals.push((value, shareable));
        }
        Ok(self.previous.pools.get(self.tables.pools.len()).map(|pool| pool.wrapping_add(slot as u32 * 4)))
    }

    pub fn flush_literals(&mut self) -> Parsed<()> {
        self.align(4)?;
        self.tables.pools.push(self.address());
        std::mem::take(&mut self.literals).iter().try_for_each(|(value, _)| self.emit(&value.to_le_bytes()))
    }

    /// Counts a line against the pass's limit.
    pub fn spend(&mut self, bytes: usize) -> Parsed<()> {
        self.work += bytes + LINE_COST;
        if self.work > MAX_WORK {
            return self.abandon("the source expands past the limit of 64 MB: is there a loop that never ends?");
        }
        Ok(())
    }

    pub fn abandon<T>(&mut self, message: &str) -> Parsed<T> {
        self.abandoned = true;
        // Forward references are still undefined on the first pass; those errors would mislead.
        self.errors.clear();
        self.unknown = None;
        fault(0, message)
    }

    pub fn report(&mut self, place: SourcePosition, text: &str, fault: Fault) {
        if self.errors.len() >= MAX_ERRORS || self.abandoned && !self.errors.is_empty() {
            return;
        }
        let error = self.locate(place, text, fault);
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    fn warn(&mut self, place: SourcePosition, text: &str, fault: Fault) {
        if self.warnings.len() >= MAX_WARNINGS {
            return;
        }
        let warning = Warning(self.locate(place, text, fault));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn locate(&self, place: SourcePosition, text: &str, Fault { at, mut message }: Fault) -> Error {
        if let Some(call) = self.calls.first() {
            let file = &self.sources.get(call.place.source).name;
            message += &format!(" (in the macro called at {file}:{})", call.place.line + 1);
        }
        let column = text.get(..at).map_or(0, |before| before.chars().count()) as u32 + 1;
        Error::new(&self.sources.get(place.source).name, place.line as u32 + 1, column, message)
    }

    pub fn finish(self) -> Result<Program, Errors> {
        if !self.errors.is_empty() {
            return Err(Errors(self.errors));
        }
        let lines = self.source_lines(&self.listing.lines);
        let macro_lines = self.source_lines(&self.listing.macro_lines);
        let symbols = self.tables.symbols.into_iter().filter_map(|(name, (value, kind))| match value {
            Value::Number(n) | Value::Based { offset: n, .. } => Some(Symbol { name, value: n as u32, kind }),
            _ => None,
        });
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by(|a, b| (a.value, &a.name).cmp(&(b.value, &b.name)));
        Ok(Program {
            origin: self.origin,
            entry: self.entry.unwrap_or(self.origin),
            symbols,
            lines,
            macro_lines,
            warnings: self.warnings,
            inputs: self.sources.host_paths(),
            bytes: self.bytes,
        })
    }
}
