//! The units of `.debug_info`: one for each file that was compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gimli::{Abbreviations, AttributeValue, DebugAbbrev, DebugAbbrevOffset, Dwarf, Reader, Section, Unit};
use syracuse_media::text::printable;

use super::fault::{Budget, Fault};
use super::sections::Bytes;

/// No entry of a real program has a third as many. Some take no room, so the file's size is no limit.
pub const MOST_ATTRIBUTES: usize = 64;
const UNIT_COST: usize = 16 * Budget::ENTRY;

pub type UnitRef<'a, 'data> = gimli::UnitRef<'a, Bytes<'data>>;

pub fn all<'a>(dwarf: &Dwarf<Bytes<'a>>, budget: &mut Budget) -> Result<Vec<Unit<Bytes<'a>>>, Fault> {
    let mut headers = Vec::new();
    let mut unread = dwarf.units();
    while let Some(header) = unread.next()? {
        budget.spend(UNIT_COST)?;
        if header.address_size() != 4 {
            return Err(Fault::damaged("its addresses are not of 32 bits"));
        }
        headers.push(header);
    }
    let tables = abbreviations(dwarf, headers.iter().map(|header| header.debug_abbrev_offset().0).collect())?;
    let mut units = Vec::new();
    for header in headers {
        let table = tables[&header.debug_abbrev_offset().0].clone();
        if let Some(first) = header.entries_raw(&table, None)?.read_abbreviation()? {
            check_attributes(first)?;
        }
        let unit = Unit::new_with_abbreviations(dwarf, header, table)?;
        budget.spend(unit.line_program.as_ref().map_or(0, |program| program.header().unit_length()))?;
        budget.spend([unit.name, unit.comp_dir].iter().flatten().map(|text| text.len()).sum())?;
        units.push(unit);
    }
    Ok(units)
}

pub fn check_attributes(abbreviation: &gimli::Abbreviation) -> Result<(), Fault> {
    if abbreviation.attributes().len() > MOST_ATTRIBUTES {
        return Err(Fault::damaged("an entry has too many attributes"));
    }
    Ok(())
}

/// Each table is read once, and no further than the start of the next.
fn abbreviations(dwarf: &Dwarf<Bytes>, starts: BTreeSet<usize>) -> Result<BTreeMap<usize, Arc<Abbreviations>>, Fault> {
    let mut rest = *dwarf.debug_abbrev.reader();
    let mut tables = BTreeMap::new();
    for start in starts.into_iter().rev() {
        tables.insert(start, Arc::new(DebugAbbrev::from(rest).abbreviations(DebugAbbrevOffset(start))?));
        rest.truncate(start)?;
    }
    Ok(tables)
}

/// An attribute's text as it stands.
pub fn string<'a>(
    unit: UnitRef<'_, 'a>,
    value: AttributeValue<Bytes<'a>>,
    budget: &mut Budget,
) -> Result<String, Fault> {
    let bytes = unit.attr_string(value)?;
    budget.spend(bytes.len())?;
    Ok(bytes.to_string_lossy().into_owned())
}

/// The same, made safe to show.
pub fn name<'a>(unit: UnitRef<'_, 'a>, value: AttributeValue<Bytes<'a>>, budget: &mut Budget) -> Result<String, Fault> {
    Ok(printable(&string(unit, value, budget)?))
}
