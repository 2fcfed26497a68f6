//! The tree of entries in `.debug_info`, with just the attributes that we use.

use std::collections::HashMap;
use std::ops::Range;

use gimli::{Attribute, AttributeValue, DwAte, DwLang, DwTag, Operation, RawRngListEntry};

use super::fault::{Budget, Fault};
use super::sections::Bytes;
use super::units::{UnitRef, check_attributes, name};
use crate::dwarf::model::{Expression, Length, Location};

/// Blocks within blocks, inlined functions included.
const DEEPEST: usize = 256;
/// A copy of an inlined function refers to its definition, and that to its declaration.
const MOST_ORIGINS: usize = 8;

/// Every unit's entries, each after its parent.
#[derive(Default)]
pub struct Entries {
    pub all: Vec<Entry>,
    by_offset: HashMap<usize, usize>,
    /// The index of each unit's first entry.
    pub units: Vec<usize>,
}

/// What refers to another entry holds its offset in the section.
#[derive(Default)]
pub struct Entry {
    pub tag: Option<DwTag>,
    pub offset: usize,
    pub unit: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub name: Option<String>,
    pub of_type: Option<usize>,
    /// What this is a copy or the definition of. That has the attributes which this lacks.
    pub origin: Option<usize>,
    pub is_declaration: bool,
    pub is_external: bool,
    pub is_prototyped: bool,
    pub language: Option<DwLang>,
    /// The one that it is entered by is first. An empty one marks a statement that has no code of its own there.
    pub ranges: Vec<Range<u32>>,
    /// For an inlined call, the line that makes it.
    pub call_line: Option<u32>,
    /// For a function, its frame base.
    pub location: Option<Location>,
    pub number: Option<i64>,
    pub size: Option<u32>,
    pub encoding: Option<DwAte>,
    pub length: Option<Length>,
    pub member_offset: u32,
    pub bit_size: Option<u32>,
    /// Up from the start of the struct.
    pub bit_offset: Option<u32>,
    /// The older way: down from the top of a unit of storage.
    pub bit_offset_from_top: Option<i32>,
}

/// Where a reference to a type in another section leads: to no entry.
const ELSEWHERE: usize = usize::MAX;

impl Entries {
    pub fn index_of(&self, offset: usize) -> Option<usize> {
        self.by_offset.get(&offset).copied()
    }

    /// The entry, then what it is a copy of, and so on.
    pub fn lineage<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        std::iter::successors(Some(entry), |entry| Some(&self.all[self.index_of(entry.origin?)?])).take(MOST_ORIGINS)
    }

    pub fn children<'a>(&'a self, entry: &'a Entry, tag: DwTag) -> impl Iterator<Item = &'a Entry> {
        entry.children.iter().map(|child| &self.all[*child]).filter(move |child| child.tag == Some(tag))
    }

    pub fn add_unit(&mut self, unit: UnitRef, budget: &mut Budget) -> Result<(), Fault> {
        let unit_offset = unit.header.offset().as_debug_info_offset().map_or(0, |offset| offset.0);
        let mut unread = unit.entries_raw(None)?;
        let mut parents: Vec<usize> = Vec::new();
        while !unread.is_empty() {
            let offset = unit_offset + unread.next_offset().0;
            let Some(abbreviation) = unread.read_abbreviation()? else {
                parents.pop();
                continue;
            };
            check_attributes(abbreviation)?;
            budget.spend(Budget::ENTRY + abbreviation.attributes().len())?;
            let (index, parent) = (self.all.len(), parents.last().copied());
            match parent {
                Some(parent) => self.all[parent].children.push(index),
                None => self.units.push(index),
            }
            let tag = Some(abbreviation.tag());
            let entry = Entry { tag, offset, unit: self.units.len() - 1, parent, ..Entry::default() };
            let mut reader = EntryReader { unit, unit_offset, budget, entry, low_pc: None, high_pc: None };
            for specification in abbreviation.attributes() {
                reader.take(unread.read_attribute(*specification)?)?;
            }
            self.all.push(reader.finish());
            self.by_offset.insert(offset, index);
            parents.extend(abbreviation.has_children().then_some(index));
            if parents.len() > DEEPEST {
                return Err(Fault::damaged("its blocks are nested too deeply"));
            }
        }
        Ok(())
    }
}

struct EntryReader<'a, 'data> {
    unit: UnitRef<'a, 'data>,
    unit_offset: usize,
    budget: &'a mut Budget,
    entry: Entry,
    low_pc: Option<u32>,
    high_pc: Option<End>,
}

enum End {
    At(u32),
    After(u32),
}

impl<'data> EntryReader<'_, 'data> {
    fn take(&mut self, attribute: Attribute<Bytes<'data>>) -> Result<(), Fault> {
        let value = attribute.value();
        let number = match attribute.raw_value() {
            AttributeValue::Sdata(number) => Some(number),
            other => other.udata_value().map(|number| number as i64),
        };
        let word = number.map(|number| number as u32);
        let is_set = value == AttributeValue::Flag(true);
        match attribute.name() {
            gimli::DW_AT_name => self.entry.name = Some(name(self.unit, value, self.budget)?),
            gimli::DW_AT_type => self.entry.of_type = Some(self.reference(value)),
            gimli::DW_AT_abstract_origin | gimli::DW_AT_specification => {
                self.entry.origin = Some(self.reference(value))
            }
            gimli::DW_AT_declaration => self.entry.is_declaration = is_set,
            gimli::DW_AT_external => self.entry.is_external = is_set,
            gimli::DW_AT_prototyped => self.entry.is_prototyped = is_set,
            gimli::DW_AT_language => self.entry.language = word.map(|word| DwLang(word as u16)),
            gimli::DW_AT_low_pc => self.low_pc = self.address(value)?,
            gimli::DW_AT_high_pc => self.high_pc = self.address(value)?.map(End::At).or(word.map(End::After)),
            gimli::DW_AT_ranges => self.entry.ranges = self.ranges(value)?,
            gimli::DW_AT_location | gimli::DW_AT_frame_base => self.entry.location = Some(self.location(value)?),
            gimli::DW_AT_const_value => {
                self.entry.number = number;
                self.entry.location = Some(self.constant(value, number)?);
            }
            gimli::DW_AT_call_line => self.entry.call_line = word,
            gimli::DW_AT_byte_size => self.entry.size = word,
            gimli::DW_AT_encoding => self.entry.encoding = word.map(|word| DwAte(word as u8)),
            gimli::DW_AT_count => self.entry.length = word.map(Length::Known),
            gimli::DW_AT_upper_bound => {
                let computed = value.exprloc_value().map(|bound| self.expression(bound)).transpose()?;
                let known = word.map(|last| Length::Known(last.wrapping_add(1)));
                self.entry.length = known.or(computed.map(Length::Computed));
            }
            gimli::DW_AT_data_member_location => self.entry.member_offset = word.or(self.added_by(value)).unwrap_or(0),
            gimli::DW_AT_bit_size => self.entry.bit_size = word,
            gimli::DW_AT_data_bit_offset => self.entry.bit_offset = word,
            gimli::DW_AT_bit_offset => self.entry.bit_offset_from_top = word.map(u32::cast_signed),
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Entry {
        match (self.low_pc, self.high_pc) {
            (Some(start), Some(End::At(end))) => self.entry.ranges.push(start..end),
            (Some(start), Some(End::After(length))) => self.entry.ranges.push(start..start.saturating_add(length)),
            _ => {}
        }
        self.entry
    }

    fn reference(&self, value: AttributeValue<Bytes>) -> usize {
        match value {
            AttributeValue::UnitRef(offset) => self.unit_offset.saturating_add(offset.0),
            AttributeValue::DebugInfoRef(offset) => offset.0,
            _ => ELSEWHERE,
        }
    }

    fn address(&self, value: AttributeValue<Bytes<'data>>) -> Result<Option<u32>, Fault> {
        Ok(self.unit.attr_address(value)?.map(|address| address as u32))
    }

    fn ranges(&mut self, value: AttributeValue<Bytes<'data>>) -> Result<Vec<Range<u32>>, Fault> {
        let mut ranges = Vec::new();
        let Some(mut list) = self.unit.attr_ranges(value)? else { return Ok(ranges) };
        // Raw, so that the rows which give no range are counted too.
        while let Some(mut row) = list.next_raw()? {
            self.budget.spend(Budget::ROW)?;
            let is_empty = lengthen_if_empty(&mut row);
            if let Some(gimli::Range { begin, end }) = list.convert_raw(row)? {
                ranges.push(begin as u32..if is_empty { begin } else { end } as u32);
            }
        }
        Ok(ranges)
    }

    fn location(&mut self, value: AttributeValue<Bytes<'data>>) -> Result<Location, Fault> {
        if let Some(expression) = value.exprloc_value() {
            return self.expression(expression).map(Location::Everywhere);
        }
        let Some(mut list) = self.unit.attr_locations(value)? else { return Ok(Location::Nowhere) };
        let mut places = Vec::new();
        while let Some(row) = list.next_raw()? {
            self.budget.spend(Budget::ROW)?;
            if let Some(place) = list.convert_raw(row)? {
                places.push((place.range.begin as u32..place.range.end as u32, self.expression(place.data)?));
            }
        }
        Ok(Location::ByAddress(places))
    }

    fn constant(&mut self, value: AttributeValue<Bytes<'data>>, number: Option<i64>) -> Result<Location, Fault> {
        let bytes = match (number, value) {
            (Some(number), _) => number.to_le_bytes().to_vec(),
            (None, AttributeValue::Block(bytes)) => bytes.to_vec(),
            (None, text) => match self.unit.attr_string(text) {
                Ok(text) => [text.slice(), &[0]].concat(),
                Err(_) => return Ok(Location::Nowhere),
            },
        };
        self.budget.spend(bytes.len())?;
        Ok(Location::Constant(bytes))
    }

    fn expression(&mut self, gimli::Expression(bytes): gimli::Expression<Bytes>) -> Result<Expression, Fault> {
        self.budget.spend(bytes.len())?;
        Ok(Expression { bytes: bytes.to_vec(), encoding: self.unit.encoding(), unit_offset: self.unit_offset })
    }

    /// DWARF 2 gives a field's offset as an expression that adds it.
    fn added_by(&self, value: AttributeValue<Bytes>) -> Option<u32> {
        match value.exprloc_value()?.operations(self.unit.encoding()).next() {
            Ok(Some(Operation::PlusConstant { value })) => Some(value as u32),
            _ => None,
        }
    }
}

/// gimli would drop an empty range.
fn lengthen_if_empty(row: &mut RawRngListEntry<usize>) -> bool {
    use RawRngListEntry::{AddressOrOffsetPair, OffsetPair, StartEnd, StartLength};
    let end = match row {
        AddressOrOffsetPair { begin, end } | OffsetPair { begin, end } | StartEnd { begin, end } if begin == end => end,
        StartLength { length, .. } if *length == 0 => length,
        _ => return false,
    };
    *end = end.saturating_add(1);
    true
}
