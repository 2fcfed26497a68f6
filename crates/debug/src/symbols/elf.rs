//! An ELF file's symbol table, its sections, and what its DWARF says.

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

pub(super) fn parse(bytes: &[u8]) -> Result<Symbols, String> {
    let unsound = |cause: &str| format!("it is not a sound 32-bit ELF file ({cause}); link it again");
    let file = File::parse(bytes).map_err(|cause| unsound(&cause.to_string()))?;
    if file.architecture() != Architecture::Arm || !file.is_little_endian() {
        return Err("it is not an ELF file for a little-endian ARM; give the one that the program was made from".into());
    } else if !has_modest_names(&file) {
        return Err(unsound("its names run into each other"));
    }
    let mut symbols = Symbols::default();
    if file.kind() == ObjectKind::Relocatable {
        add_unlinked(&mut symbols, &file);
    } else {
        add_sections(&mut symbols, &file);
        add_linked(&mut symbols, &file);
        add_dwarf(&mut symbols, &file)?;
    }
    Ok(symbols)
}

fn has_modest_names(file: &File) -> bool {
    let sections = file.sections().map(|section| section.name_bytes());
    let mut names = sections.chain(file.symbols().map(|symbol| symbol.name_bytes())).flatten();
    names.try_fold(MOST_SHARING * file.data().len(), |left, name| left.checked_sub(name.len())).is_some()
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

fn add_sections(symbols: &mut Symbols, file: &File) {
    for section in file.sections() {
        let SectionFlags::Elf { sh_flags, .. } = section.flags() else { continue };
        if sh_flags.contains(object::elf::SHF_ALLOC) {
            let start = section.address() as u32;
            symbols.add_section(section.name().unwrap_or_default(), start..start.saturating_add(section.size() as u32));
        }
    }
}

fn add_linked(symbols: &mut Symbols, file: &File) {
    let mut entries = named(file);
    // The first label for an address describes it, which should not be one of the linker's, such as __data_start.
    let is_linkers = |name: &str| name.starts_with('_') && name != "_start";
    entries.sort_by_key(|(name, symbol)| (symbol.size() == 0, is_linkers(name), !symbol.is_global()));
    for (name, symbol) in &entries {
        match symbol.section() {
            SymbolSection::Absolute => symbols.add_constant(name, symbol.address() as u32),
            _ => symbols.add_sized_label(name, symbol.address() as u32, symbol.size() as u32),
        }
    }
    // A name means its global, even if some file has a local one of its own.
    for (name, symbol) in entries.iter().filter(|(_, symbol)| symbol.is_global()) {
        symbols.add_constant(name, symbol.address() as u32);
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
