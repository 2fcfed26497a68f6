//! From an executable's DWARF sections, of versions 2 to 5, to the model.

mod entries;
mod fault;
mod frames;
mod inlined_calls;
mod lines;
mod scopes;
mod sections;
mod types;
mod units;

use object::{Object, ObjectSection, ObjectSymbol, SectionFlags, SymbolKind};
use syracuse_media::text::printable;

pub use self::lines::Lines;
pub use self::sections::ElfFile;

use self::entries::Entries;
use self::fault::{Budget, Fault};
use self::sections::Sections;
use super::model::Program;

pub fn read(file: &ElfFile) -> Result<(Program, Lines), Fault> {
    let sections = Sections::of(file)?;
    let budget = &mut Budget::for_bytes(file.data().len() + sections.size());
    let mut program = Program::default();
    add_sections(&mut program, file);
    add_labels(&mut program, file);

    let dwarf = sections.dwarf();
    let (mut entries, mut lines) = (Entries::default(), Lines::default());
    for unit in units::all(&dwarf, budget)? {
        let unit = unit.unit_ref(&dwarf);
        lines.add_unit(unit, &program.sections, budget)?;
        entries.add_unit(unit, budget)?;
    }
    inlined_calls::start_their_lines(&mut entries, &mut lines);
    let types = types::define(&entries, &mut program, budget)?;
    scopes::declare(&entries, &types, &lines, &mut program, budget)?;
    lines.pass_over_prologues(&program);
    frames::add_rules(&sections, &mut program, budget)?;
    Ok((program, lines))
}

fn add_sections(program: &mut Program, file: &ElfFile) {
    for section in file.sections() {
        let SectionFlags::Elf { sh_flags, .. } = section.flags() else { continue };
        if sh_flags.contains(object::elf::SHF_ALLOC) {
            let start = section.address() as u32;
            program.sections.insert(start..start.saturating_add(section.size() as u32), ());
        }
    }
}

fn add_labels(program: &mut Program, file: &ElfFile) {
    for symbol in file.symbols() {
        let name = symbol.name().unwrap_or_default();
        let is_label = !symbol.is_undefined() && !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section);
        if is_label && (symbol.is_global() || !program.labels.contains_key(name)) {
            program.labels.insert(printable(name), symbol.address() as u32);
        }
    }
}
