//! From entries to types.

use std::collections::HashMap;

use gimli::{DwTag, ValueType};

use super::entries::{Entries, Entry};
use super::fault::{Budget, Fault};
use crate::dwarf::model::{BitField, Definition, Field, Length, Program, Style, Type, Types};

/// Nameless structs and unions within each other.
const DEEPEST: usize = 32;

/// The type that each entry defines, by its offset.
pub struct TypeIndex {
    by_offset: HashMap<usize, Type>,
    unknown: Type,
}

impl TypeIndex {
    pub fn defined_by(&self, entry: &Entry) -> Option<Type> {
        self.by_offset.get(&entry.offset).copied()
    }

    /// The type that an entry has, or points to, or returns.
    pub fn referred_to(&self, entries: &Entries, entry: &Entry) -> Type {
        match entries.lineage(entry).find_map(|entry| entry.of_type) {
            Some(offset) => self.by_offset.get(&offset).copied().unwrap_or(self.unknown),
            None => Type::VOID,
        }
    }
}

/// What is written before a tag's name.
fn keyword(tag: DwTag) -> Option<&'static str> {
    match tag {
        gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type => Some("struct"),
        gimli::DW_TAG_union_type => Some("union"),
        gimli::DW_TAG_enumeration_type => Some("enum"),
        _ => None,
    }
}

/// Such as `struct ship`.
pub fn tagged_name(entry: &Entry) -> Option<String> {
    Some(format!("{} {}", keyword(entry.tag?)?, entry.name.as_deref().unwrap_or("{...}")))
}

/// A function counts: its type is not given apart from it.
fn is_type(tag: DwTag) -> bool {
    let is_named_as_one = tag.static_string().is_some_and(|name| name.ends_with("_type"));
    is_named_as_one || matches!(tag, gimli::DW_TAG_typedef | gimli::DW_TAG_subprogram)
}

fn unknown(entry: Option<&Entry>) -> Definition {
    let name = entry.and_then(|entry| entry.name.clone()).unwrap_or("?".into());
    Definition::Unknown { name, size: entry.and_then(|entry| entry.size) }
}

pub fn define(entries: &Entries, program: &mut Program, budget: &mut Budget) -> Result<TypeIndex, Fault> {
    let types = &mut program.types;
    let defining: Vec<&Entry> = entries.all.iter().filter(|entry| entry.tag.is_some_and(is_type)).collect();
    // Each gets its number first, since they refer to each other in any order.
    let by_offset = defining.iter().map(|entry| (entry.offset, types.add(Definition::Void))).collect();
    let index = TypeIndex { by_offset, unknown: types.add(unknown(None)) };
    let mut reader = TypeReader { entries, index: &index, complete: complete_records(&defining), types, budget };
    for entry in defining {
        let definition = reader.definition(entry)?;
        reader.types.replace(index.by_offset[&entry.offset], definition);
        let for_expressions = entry.encoding.zip(entry.size);
        if let Some(kind) = for_expressions.and_then(|(encoding, size)| ValueType::from_encoding(encoding, size.into()))
        {
            program.expression_types.insert(entry.offset, kind);
        }
    }
    Ok(index)
}

/// The structs and unions that some unit defines, for those that only declare them. `None` where units disagree.
fn complete_records<'a>(defining: &[&'a Entry]) -> HashMap<String, Option<&'a Entry>> {
    let mut records: HashMap<String, Option<&Entry>> = HashMap::new();
    for entry in defining.iter().filter(|entry| !entry.is_declaration && entry.name.is_some()) {
        if let Some(name) = tagged_name(entry) {
            let known = records.entry(name).or_insert(Some(entry));
            *known = known.filter(|known| known.size == entry.size && known.children.len() == entry.children.len());
        }
    }
    records
}

struct TypeReader<'a> {
    entries: &'a Entries,
    index: &'a TypeIndex,
    complete: HashMap<String, Option<&'a Entry>>,
    types: &'a mut Types,
    budget: &'a mut Budget,
}

impl<'a> TypeReader<'a> {
    fn definition(&mut self, entry: &'a Entry) -> Result<Definition, Fault> {
        let target = self.index.referred_to(self.entries, entry);
        let qualified = |keyword| Definition::Qualified { keyword, target };
        Ok(match entry.tag.unwrap_or(gimli::DW_TAG_null) {
            gimli::DW_TAG_base_type => base_type(entry),
            gimli::DW_TAG_enumeration_type => self.enumeration(entry),
            gimli::DW_TAG_pointer_type | gimli::DW_TAG_reference_type | gimli::DW_TAG_rvalue_reference_type => {
                Definition::Pointer(target)
            }
            gimli::DW_TAG_array_type => self.array(entry, target),
            gimli::DW_TAG_structure_type | gimli::DW_TAG_class_type | gimli::DW_TAG_union_type => self.record(entry)?,
            gimli::DW_TAG_subroutine_type | gimli::DW_TAG_subprogram => self.function(entry, target),
            gimli::DW_TAG_typedef => Definition::Typedef { name: entry.name.clone().unwrap_or_default(), target },
            gimli::DW_TAG_const_type => qualified("const"),
            gimli::DW_TAG_volatile_type => qualified("volatile"),
            gimli::DW_TAG_restrict_type => qualified("restrict"),
            gimli::DW_TAG_atomic_type => qualified("_Atomic"),
            _ => unknown(Some(entry)),
        })
    }

    fn enumeration(&self, entry: &Entry) -> Definition {
        let Some(size @ 1..=8) = entry.size else { return unknown(Some(entry)) };
        let constants = self.entries.children(entry, gimli::DW_TAG_enumerator);
        let constants: Vec<(String, i64)> = constants.filter_map(|one| one.name.clone().zip(one.number)).collect();
        let is_signed = match entry.encoding {
            Some(encoding) => matches!(encoding, gimli::DW_ATE_signed | gimli::DW_ATE_signed_char),
            None => constants.iter().any(|(_, value)| *value < 0),
        };
        Definition::Integer {
            name: tagged_name(entry).unwrap_or_default(),
            size,
            is_signed,
            style: Style::Enum(constants),
        }
    }

    /// One entry gives all the dimensions, and C sees arrays of arrays.
    fn array(&mut self, entry: &Entry, mut element: Type) -> Definition {
        let dimensions = self.entries.children(entry, gimli::DW_TAG_subrange_type);
        let mut lengths: Vec<Length> = dimensions.map(|one| one.length.clone().unwrap_or(Length::Unknown)).collect();
        loop {
            let array = Definition::Array { element, length: lengths.pop().unwrap_or(Length::Unknown) };
            if lengths.is_empty() {
                return array;
            }
            element = self.types.add(array);
        }
    }

    fn function(&self, entry: &Entry, returns: Type) -> Definition {
        let parameters = self.entries.children(entry, gimli::DW_TAG_formal_parameter);
        let parameters = parameters.map(|parameter| self.index.referred_to(self.entries, parameter)).collect();
        let is_variadic = self.entries.children(entry, gimli::DW_TAG_unspecified_parameters).next().is_some();
        Definition::Function { returns, parameters, is_variadic }
    }

    fn record(&mut self, mut entry: &'a Entry) -> Result<Definition, Fault> {
        let name = tagged_name(entry).unwrap_or_default();
        if entry.is_declaration {
            entry = self.complete.get(&name).copied().flatten().unwrap_or(entry);
        }
        let mut fields = Vec::new();
        self.add_fields(entry, 0, 0, &mut fields)?;
        Ok(Definition::Record { name, size: entry.size, fields })
    }

    fn add_fields(&mut self, record: &Entry, start: u32, depth: usize, fields: &mut Vec<Field>) -> Result<(), Fault> {
        if depth > DEEPEST {
            return Err(Fault::damaged("a struct holds itself"));
        }
        for member in record.children.iter().map(|child| &self.entries.all[*child]) {
            self.budget.spend(Budget::ROW + member.name.as_ref().map_or(0, String::len))?;
            if !matches!(member.tag, Some(gimli::DW_TAG_member | gimli::DW_TAG_inheritance)) || member.is_declaration {
                continue;
            }
            let (offset, bits) = self.position(member)?;
            let offset = start.wrapping_add(offset);
            if let Some(name) = member.name.clone() {
                fields.push(Field { name, of_type: self.index.referred_to(self.entries, member), offset, bits });
            } else if let Some(inner) = self.underlying(member) {
                self.add_fields(inner, offset, depth + 1, fields)?;
            }
        }
        Ok(())
    }

    /// The first entry that has a size, through any typedefs and qualifiers of a member's type.
    fn underlying(&self, member: &Entry) -> Option<&'a Entry> {
        let entries = self.entries;
        let type_of = |entry: &Entry| Some(&entries.all[entries.index_of(entry.of_type?)?]);
        std::iter::successors(type_of(member), |entry| type_of(entry)).take(DEEPEST).find(|entry| entry.size.is_some())
    }

    /// A member's first byte, and its bits from there if it is a bit-field.
    fn position(&self, member: &Entry) -> Result<(u32, Option<BitField>), Fault> {
        let Some(width) = member.bit_size.filter(|width| *width > 0) else { return Ok((member.member_offset, None)) };
        let mut bit = 8 * i64::from(member.member_offset) + i64::from(member.bit_offset.unwrap_or(0));
        if let Some(from_top) = member.bit_offset_from_top {
            let storage = member.size.or_else(|| self.underlying(member)?.size).unwrap_or(0);
            bit += 8 * i64::from(storage) - i64::from(from_top) - i64::from(width);
        }
        match u32::try_from(bit) {
            Ok(bit) if width <= u64::BITS => Ok((bit / 8, Some(BitField { shift: bit % 8, width }))),
            _ => Err(Fault::damaged("a bit-field lies outside its struct")),
        }
    }
}

fn base_type(entry: &Entry) -> Definition {
    let name = entry.name.clone().unwrap_or_default();
    let is_signed = match (entry.encoding, entry.size) {
        (Some(gimli::DW_ATE_float), Some(size @ (4 | 8))) => return Definition::Float { name, size },
        (Some(gimli::DW_ATE_signed | gimli::DW_ATE_signed_char), _) => true,
        (Some(gimli::DW_ATE_unsigned | gimli::DW_ATE_unsigned_char | gimli::DW_ATE_boolean | gimli::DW_ATE_UTF), _) => {
            false
        }
        _ => return unknown(Some(entry)),
    };
    match entry.size {
        Some(size @ 1..=8) => Definition::Integer { style: Style::of_integer_named(&name), name, size, is_signed },
        _ => unknown(Some(entry)),
    }
}
