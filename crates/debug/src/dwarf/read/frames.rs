//! Call frame information: where each function has put its caller's registers.

use gimli::{
    BaseAddresses, CfaRule, CieOrFde, DebugFrame, EhFrame, Register, RegisterRule, SectionId, UnwindContext,
    UnwindSection, UnwindTableRow,
};

use super::fault::{Budget, Fault};
use super::sections::{Bytes, Sections};
use crate::dwarf::model::{FrameRule, Program, Saved};

pub fn add_rules(sections: &Sections, program: &mut Program, budget: &mut Budget) -> Result<(), Fault> {
    let bases = BaseAddresses::default().set_eh_frame(sections.eh_frame_address);
    let mut debug_frame = DebugFrame::from(sections.get(SectionId::DebugFrame));
    debug_frame.set_address_size(4);
    add_section(&debug_frame, &bases, program, budget)?;
    let mut eh_frame = EhFrame::from(sections.get(SectionId::EhFrame));
    eh_frame.set_address_size(4);
    add_section(&eh_frame, &bases, program, budget)
}

fn add_section<'a, S: UnwindSection<Bytes<'a>>>(
    section: &S,
    bases: &BaseAddresses,
    program: &mut Program,
    budget: &mut Budget,
) -> Result<(), Fault> {
    let mut context = UnwindContext::new();
    let mut entries = section.entries(bases);
    while let Some(entry) = entries.next()? {
        let CieOrFde::Fde(function) = entry else { continue };
        let function = function.parse(S::cie_from_offset)?;
        budget.spend(function.entry_len() + function.cie().entry_len())?;
        // The linker leaves those of the functions that it has thrown away.
        if !program.sections.covers(&(function.initial_address() as u32..function.end_address() as u32)) {
            continue;
        }
        let mut rows = function.rows(section, bases, &mut context)?;
        while let Some(row) = rows.next_row()? {
            budget.spend(Budget::ENTRY)?;
            if let Some(rule) = rule_of(row, function.cie().return_address_register()) {
                program.frame_rules.insert(row.start_address() as u32..row.end_address() as u32, rule);
            }
        }
    }
    Ok(())
}

/// `None` for a frame that only an expression can find, which compilers do not make for an ARM.
fn rule_of(row: &UnwindTableRow<usize>, return_register: Register) -> Option<FrameRule> {
    let CfaRule::RegisterAndOffset { register, offset } = *row.cfa() else { return None };
    let saved = |(register, rule): &(Register, RegisterRule<usize>)| {
        let number = number_of(*register)?;
        let saved = match *rule {
            RegisterRule::SameValue => Saved::InRegister(number),
            RegisterRule::Offset(offset) => Saved::At(offset as i32),
            RegisterRule::ValOffset(offset) => Saved::Is(offset as i32),
            RegisterRule::Register(other) => number_of(other).map_or(Saved::Lost, Saved::InRegister),
            _ => Saved::Lost,
        };
        Some((number, saved))
    };
    Some(FrameRule {
        register: number_of(register)?,
        offset: offset as i32,
        return_register: number_of(return_register)?,
        saved: row.registers().filter_map(saved).collect(),
    })
}

/// Higher numbers are for floating-point registers and the like.
fn number_of(Register(number): Register) -> Option<usize> {
    (number < 16).then_some(number.into())
}
