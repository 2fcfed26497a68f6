//! An ELF file's symbol table, its sections, and what its DWARF says.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use object::read::elf::{ElfFile32, ElfSymbol32};
use object::{
    Architecture, Endianness, Object, ObjectKind, ObjectSection, ObjectSymbol, SectionFlags, SymbolKind, SymbolSection,
};

use super::{SourcePlace, Symbols};
use crate::dwarf::DebugInfo;

type File<'a> = ElfFile32<'a, Endianness>;
type Symbol<'a, 'file> = ElfSymbol32<'a, 'file, Endianness>;

/// Names may share their ends, but not so much that together they are more than this many times the file.
const MOST_SHARING: usize = 4;
/// It is read again for each of the section's labels.
const LONGEST_SECTION_NAME: usize = 1024;

pub(super) fn parse(bytes: &[u8]) -> Result<Symbols, String> {
    let file = File::parse(bytes).map_err(unsound)?;
    if file.architecture() != Architecture::Arm || !file.is_little_endian() {
        return Err("it is not an ELF file for a little-endian ARM; give the one that the program was made from".into());
    } else if !has_modest_names(&file) {
        return Err(unsound("its names run into each other"));
    }
    let mut symbols = Symbols::default();
    if file.kind() == ObjectKind::Relocatable {
        add_unlinked(&mut symbols, &file);
    } else {
        add_sections(&mut symbols, &file)?;
        add_data(&mut symbols, &file);
        add_linked(&mut symbols, &file);
        add_dwarf(&mut symbols, &file)?;
    }
    Ok(symbols)
}

fn unsound(cause: impl Display) -> String {
    format!("it is not a sound 32-bit ELF file ({cause}); link it again")
}

fn has_modest_names(file: &File) -> bool {
    let mut sections = file.sections().flat_map(|section| section.name_bytes());
    let mut symbols = file.symbols().flat_map(|symbol| symbol.name_bytes());
    sections.all(|name| name.len() <= LONGEST_SECTION_NAME)
        && symbols.try_fold(MOST_SHARING * file.data().len(), |left, name| left.checked_sub(name.len())).is_some()
}

/// The symbols that name something, with their names.
fn named<'a, 'file>(file: &'file File<'a>) -> Vec<(&'a str, Symbol<'a, 'file>)> {
    let is_wanted = |(name, symbol): &(&str, Symbol)| {
        // $a and $d mark where code and data start.
        let is_mark = name.is_empty() || name.starts_with('$');
        !is_mark && !symbol.is_undefined() && !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section)
    };
    file.symbols().filter_map(|symbol| Some((symbol.name().ok()?, symbol))).filter(is_wanted).collect()
}

/// An object file's labels are offsets in its sections, and its lines are no better.
fn add_unlinked(symbols: &mut Symbols, file: &File) {
    let mut entries = named(file);
    entries.sort_by_key(|(_, symbol)| symbol.section_index().map(|index| index.0));
    for (name, symbol) in entries {
        let value = symbol.address() as u32;
        match symbol.section() {
            SymbolSection::Absolute => symbols.add_constant(name, value),
            SymbolSection::Section(index) => {
                let section = file.section_by_index(index).and_then(|section| section.name());
                symbols.add_unplaced_label(section.unwrap_or_default(), name, value);
            }
            _ => {}
        }
    }
}

fn add_sections(symbols: &mut Symbols, file: &File) -> Result<(), String> {
    let mut unclaimed = file.data().len();
    for section in file.sections() {
        let SectionFlags::Elf { sh_flags, .. } = section.flags() else { continue };
        if sh_flags.contains(object::elf::SHF_ALLOC) {
            let place = extent(section.address(), section.size());
            let bytes = section.data().map_err(unsound)?;
            unclaimed = unclaimed.checked_sub(bytes.len()).ok_or_else(|| unsound("its sections overlap"))?;
            symbols.add_bytes(place.start, bytes);
            symbols.add_section(section.name().unwrap_or_default(), place);
        }
    }
    Ok(())
}

fn extent(start: u64, size: u64) -> Range<u32> {
    start as u32..(start as u32).saturating_add(size as u32)
}

fn add_linked(symbols: &mut Symbols, file: &File) {
    let mut entries = named(file);
    // The first label for an address describes it, which should not be one of the linker's, such as __data_start.
    let is_linkers = |name: &str| name.starts_with('_') && name != "_start";
    entries.sort_by_key(|(name, symbol)| (symbol.size() == 0, is_linkers(name), !symbol.is_global()));
    for (name, symbol) in entries {
        let (address, size) = (symbol.address() as u32, symbol.size() as u32);
        match symbol.section() {
            SymbolSection::Absolute => symbols.add_constant(name, address),
            _ if symbol.is_global() => symbols.add_sized_label(name, address, size),
            _ => symbols.add_local_label(name, address, size),
        }
    }
}

/// Data runs from a symbol `$d` to the next such mark, or is an object of a known size.
fn add_data(symbols: &mut Symbols, file: &File) {
    let mut ends = BTreeMap::new();
    for symbol in file.symbols() {
        let Some(section) = symbol.section_index().and_then(|index| file.section_by_index(index).ok()) else {
            continue;
        };
        let place = extent(symbol.address(), symbol.size());
        let end = match symbol.name().unwrap_or_default().split('.').next() {
            Some("$d") if section.address() > 0 => extent(section.address(), section.size()).end,
            Some("$a" | "$t") => place.start,
            _ if symbol.kind() == SymbolKind::Data && !place.is_empty() => place.end,
            _ => continue,
        };
        // An object's own size says more than the mark at its start.
        ends.entry(place.start).and_modify(|known: &mut u32| *known = end.min(*known)).or_insert(end);
    }
    let next_starts = ends.keys().skip(1).chain([&u32::MAX]);
    for ((&start, &end), &next) in ends.iter().zip(next_starts) {
        let width = if start.is_multiple_of(4) && end.saturating_sub(start) >= 4 { 4 } else { 1 };
        symbols.add_data(start..end.min(next), width);
    }
}

fn add_dwarf(symbols: &mut Symbols, file: &File) -> Result<(), String> {
    let (info, lines) = DebugInfo::read(file)?;
    // A file is added only if it has code.
    let mut files = vec![None; lines.files.len()];
    for row in lines.rows {
        let file = *files[row.file].get_or_insert_with(|| symbols.add_file(&lines.files[row.file]));
        symbols.add_code(row.range, SourcePlace { file, line: row.line }, row.is_statement);
    }
    symbols.set_debug_info(Arc::new(info));
    Ok(())
}
