//! Where a step by source lines may end.

use crate::symbols::Symbols;

pub(super) fn has_source(symbols: &Symbols, address: u32) -> bool {
    symbols.place_containing(address).is_some()
}

/// Whether the address is in the code that sets up a C function's frame, where its variables cannot be read.
pub(super) fn is_in_prologue(symbols: &Symbols, address: u32) -> bool {
    let function = symbols.debug_info().filter(|info| info.is_c_at(address)).and_then(|info| info.function_at(address));
    function.is_some_and(|function| (function.entry..function.body).contains(&address))
}

/// The inlined functions that a step over calls is inside, outermost first. Any other is passed over as a call is.
pub(super) struct Inlining(Vec<String>);

impl Inlining {
    pub(super) fn at(symbols: &Symbols, address: u32) -> Self {
        let names = symbols.debug_info().map(|info| info.inlined_at(address)).unwrap_or_default();
        Self(names.into_iter().rev().map(str::to_owned).collect())
    }

    /// That of the call which returns to the address.
    pub(super) fn before(symbols: &Symbols, return_address: u32) -> Self {
        Self::at(symbols, return_address.wrapping_sub(4))
    }

    pub(super) fn passes_over(&self, symbols: &Symbols, address: u32) -> bool {
        !self.0.starts_with(&Self::at(symbols, address).0)
    }
}

/// Whether going from one instruction to another, both of the same line, starts that line again.
///
/// A line of C is one step, loops and all, and so is a macro. Each copy of a repeated line of assembler is a step.
pub(super) fn starts_again(symbols: &Symbols, from: u32, to: u32) -> bool {
    let is_c = symbols.debug_info().is_some_and(|info| info.is_c_at(to));
    from == to || (to > from && !is_c && symbols.place_at(to).is_some())
}
