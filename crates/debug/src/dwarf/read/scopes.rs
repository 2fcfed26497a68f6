//! From entries to functions, blocks and the names in them.

use std::collections::{HashMap, HashSet};

use super::entries::{Entries, Entry};
use super::fault::{Budget, Fault};
use super::lines::Lines;
use super::types::{TypeIndex, tagged_name};
use crate::dwarf::model::{Block, Declaration, Function, Location, Meaning, Names, Program, Role, Shape, Type, Unit};

/// R0 to R3.
const ARGUMENT_REGISTERS: u32 = 4;

pub fn declare(
    entries: &Entries,
    types: &TypeIndex,
    lines: &Lines,
    program: &mut Program,
    budget: &mut Budget,
) -> Result<(), Fault> {
    let unit = |first: &usize| Unit { name: entries.all[*first].name.clone().unwrap_or_default(), ..Unit::default() };
    program.units = entries.units.iter().map(unit).collect();
    let mut reader = ScopeReader::new(entries, types, lines, program);
    for (index, entry) in entries.all.iter().enumerate() {
        // Copies share their original's name and location, and each gets its own.
        budget.spend(entries.lineage(entry).map(weight).sum())?;
        reader.take(index, entry);
    }
    reader.finish();
    Ok(())
}

fn weight(entry: &Entry) -> usize {
    let location = match &entry.location {
        Some(Location::Constant(bytes)) => bytes.len(),
        Some(Location::Everywhere(expression)) => expression.bytes.len(),
        Some(Location::ByAddress(places)) => places.iter().map(|(_, place)| Budget::ROW + place.bytes.len()).sum(),
        _ => 0,
    };
    location + entry.name.as_ref().map_or(0, String::len)
}

struct ScopeReader<'a> {
    entries: &'a Entries,
    types: &'a TypeIndex,
    lines: &'a Lines,
    program: &'a mut Program,
    /// For each entry so far, the block that it is or else lies in.
    block_of: Vec<Option<usize>>,
    /// Each block that is a copy, and the offset of its original.
    copies: Vec<(usize, usize)>,
    /// The offsets of variables outside functions that another entry says more of.
    superseded: HashSet<usize>,
    /// Variables that a unit only declares.
    externs: Vec<&'a Entry>,
    /// The names that the linker shares among units.
    external: HashMap<String, Meaning>,
    /// By the offsets of parameters.
    arrivals: HashMap<usize, u8>,
}

impl<'a> ScopeReader<'a> {
    fn new(entries: &'a Entries, types: &'a TypeIndex, lines: &'a Lines, program: &'a mut Program) -> Self {
        let units = entries.units.iter().map(|first| &entries.all[*first]);
        let globals = units.flat_map(|unit| entries.children(unit, gimli::DW_TAG_variable));
        Self {
            entries,
            types,
            lines,
            program,
            block_of: Vec::new(),
            copies: Vec::new(),
            superseded: globals.filter_map(|variable| variable.origin).collect(),
            externs: Vec::new(),
            external: HashMap::new(),
            arrivals: HashMap::new(),
        }
    }

    fn take(&mut self, index: usize, entry: &'a Entry) {
        let within = entry.parent.and_then(|parent| self.block_of[parent]);
        self.block_of.push(within);
        match entry.tag.unwrap_or(gimli::DW_TAG_null) {
            gimli::DW_TAG_subprogram => self.block_of[index] = Some(self.add_function(entry)),
            gimli::DW_TAG_inlined_subroutine => {
                let role = Role::Inlined(self.name_of(entry).unwrap_or_default());
                self.block_of[index] = Some(self.add_block(entry, role, within));
            }
            // A function's type has parameters too, which are no variables.
            gimli::DW_TAG_lexical_block | gimli::DW_TAG_subroutine_type => {
                self.block_of[index] = Some(self.add_block(entry, Role::Braces, within));
            }
            gimli::DW_TAG_variable if entry.is_declaration => self.externs.push(entry),
            gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter if !self.superseded.contains(&entry.offset) => {
                let location = self.entries.lineage(entry).find_map(|entry| entry.location.clone());
                self.add_variable(entry, within, location.unwrap_or(Location::Nowhere));
            }
            gimli::DW_TAG_enumerator => {
                self.add_name(entry, within, entry.name.clone(), entry.number.map(Meaning::Constant))
            }
            tag if entry.name.is_some() => {
                let name = if tag == gimli::DW_TAG_typedef { entry.name.clone() } else { tagged_name(entry) };
                self.add_name(entry, within, name, self.types.defined_by(entry).map(Meaning::Type));
            }
            _ => {}
        }
    }

    fn name_of(&self, entry: &Entry) -> Option<String> {
        self.entries.lineage(entry).find_map(|entry| entry.name.clone())
    }

    /// The unit in which it was written. Optimising while linking puts the code in another.
    fn unit_of(&self, entry: &Entry) -> usize {
        self.entries.lineage(entry).last().unwrap_or(entry).unit
    }

    fn names(&mut self, entry: &Entry, within: Option<usize>) -> &mut Names {
        let unit = self.unit_of(entry);
        match within {
            Some(block) => &mut self.program.blocks[block].names,
            None => &mut self.program.units[unit].names,
        }
    }

    fn add_name(&mut self, entry: &Entry, within: Option<usize>, name: Option<String>, meaning: Option<Meaning>) {
        let (Some(name), Some(meaning)) = (name, meaning) else { return };
        if within.is_none() && self.entries.lineage(entry).any(|entry| entry.is_external) {
            self.external.entry(name.clone()).or_insert(meaning);
        }
        self.names(entry, within).meanings.entry(name).or_insert(meaning);
    }

    fn add_variable(&mut self, entry: &Entry, within: Option<usize>, location: Location) {
        let Some(name) = self.name_of(entry) else { return };
        let (index, of_type) = (self.program.variables.len(), self.types.referred_to(self.entries, entry));
        let arrives_in = self.arrivals.get(&entry.offset).copied();
        self.program.variables.push(Declaration { name: name.clone(), of_type, location, arrives_in });
        self.names(entry, within).variables.push(index);
        self.add_name(entry, within, Some(name), Some(Meaning::Variable(index)));
    }

    fn add_block(&mut self, entry: &Entry, role: Role, within: Option<usize>) -> usize {
        let index = self.program.blocks.len();
        let unit = match (&role, within) {
            (Role::Braces, Some(outer)) => self.program.blocks[outer].unit,
            _ => self.unit_of(entry),
        };
        let marks = entry.ranges.iter().filter(|range| range.is_empty()).map(|range| range.start);
        self.program.blocks.push(Block {
            role,
            ranges: entry.ranges.clone(),
            borrowed: marks.filter(|address| self.lines.is_borrowed(*address)).collect(),
            inner: Vec::new(),
            names: Names::default(),
            original: None,
            unit,
        });
        if let Some(outer) = within {
            self.program.blocks[outer].inner.push(index);
        }
        self.copies.extend(entry.origin.map(|origin| (index, origin)));
        index
    }

    fn add_function(&mut self, entry: &Entry) -> usize {
        // One that was always inlined has no code, and the linker leaves one that it has thrown away at 0.
        let first = entry.ranges.iter().find(|range| !range.is_empty());
        let Some(first) = first.filter(|first| self.program.sections.covers(first)) else {
            return self.add_block(entry, Role::Braces, None);
        };
        let language = self.entries.all[self.entries.units[entry.unit]].language;
        let is_compiled = language != Some(gimli::DW_LANG_Mips_Assembler);
        let function = Function {
            name: self.name_of(entry).unwrap_or_default(),
            entry: first.start,
            body: if is_compiled { self.lines.end_of_prologue(first.clone()) } else { first.start },
            is_compiled,
            frame_base: entry.location.clone().unwrap_or(Location::Nowhere),
        };
        let meaning = self.types.defined_by(entry).map(|of_type| Meaning::Function { address: first.start, of_type });
        self.add_name(entry, None, self.name_of(entry), meaning);
        self.note_arrivals(entry);
        let block = self.add_block(entry, Role::Function(function), None);
        for range in &entry.ranges {
            self.program.functions.insert(range.clone(), block);
        }
        block
    }

    /// Follows the procedure call standard for as long as all its variants agree.
    fn note_arrivals(&mut self, function: &Entry) {
        let types = &self.program.types;
        let type_of = |entry: &Entry| self.types.referred_to(self.entries, entry);
        let is_scalar =
            |of: Type| matches!(types.shape(of), Shape::Integer { .. } | Shape::Float { .. } | Shape::Pointer(_));
        let returns_in_registers = type_of(function) == Type::VOID || is_scalar(type_of(function));
        // A copy has no mark of a prototype, and may well have lost some of its parameters.
        if !function.is_prototyped || !returns_in_registers {
            return;
        }
        let mut register = 0u32;
        for parameter in self.entries.children(function, gimli::DW_TAG_formal_parameter) {
            let words = types.size(type_of(parameter)).unwrap_or(0).div_ceil(4);
            if !is_scalar(type_of(parameter))
                || !register.is_multiple_of(words)
                || register + words > ARGUMENT_REGISTERS
            {
                break;
            }
            self.arrivals.insert(parameter.offset, register as u8);
            register += words;
        }
    }

    fn finish(mut self) {
        for (copy, origin) in std::mem::take(&mut self.copies) {
            self.program.blocks[copy].original = self.entries.index_of(origin).and_then(|entry| self.block_of[entry]);
        }
        // What no unit defines was written in assembler, or placed by the linker.
        for entry in std::mem::take(&mut self.externs) {
            let name = entry.name.as_ref().filter(|name| !self.external.contains_key(*name));
            if let Some(address) = name.and_then(|name| self.program.labels.get(name)) {
                self.add_variable(entry, None, Location::Address(*address));
            }
        }
        let Program { units, shared_names, types, .. } = self.program;
        for (name, meaning) in units.iter().flat_map(|unit| &unit.names.meanings) {
            let known = shared_names.entry(name.clone()).or_insert(Some(*meaning));
            *known = known.filter(|known| match (known, meaning) {
                // Each unit that includes a header has its own copy of the types.
                (Meaning::Type(known), Meaning::Type(other)) => types.size(*known) == types.size(*other),
                _ => known == meaning,
            });
        }
        shared_names.extend(self.external.into_iter().map(|(name, meaning)| (name, Some(meaning))));
    }
}
