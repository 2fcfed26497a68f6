//! BASIC by its lines, on the built-in system.

mod source;
mod stepping;
mod stops;

pub(crate) use source::{Listing, describe_line, line_name, place_of, source_text, text_named};
pub(crate) use stepping::{LineStepper, LineStride, previous_line};
pub(crate) use stops::{BasicPlace, BasicStop};
use syracuse_basic::inspect::{Inspector, Shown};
use syracuse_machine::{Machine, StatementStops, Stops};
use syracuse_media::text::printable;

use crate::variable::Variable;

/// Whether BASIC is what the machine is doing, and not machine code that it has called.
pub(crate) fn is_in_control(machine: &Machine) -> bool {
    Inspector::of(machine).is_some_and(|basic| basic.is_in_control())
}

/// The part of `stops` that is for BASIC, which is made if there is none yet.
pub(crate) fn statement_stops<'a>(stops: &'a mut Stops, machine: &Machine) -> &'a mut StatementStops {
    stops.statements.get_or_insert_with(|| {
        let layout = Inspector::of(machine).map(|basic| basic.layout()).unwrap_or_default();
        StatementStops { layout, ..StatementStops::default() }
    })
}

/// Asks for a pause before every statement that has the stack at or above an address.
pub(crate) fn stop_at_any_statement(stops: &mut Stops, machine: &Machine, lowest_stack: u32) {
    let any_above = &mut statement_stops(stops, machine).any_above;
    *any_above = Some(any_above.map_or(lowest_stack, |other| other.min(lowest_stack)));
}

pub(crate) fn variable(shown: Shown) -> Variable {
    Variable {
        name: printable(&shown.name),
        path: shown.name,
        value: printable(&shown.value),
        type_name: shown.type_name.to_owned(),
        address: shown.place.map(|(address, _)| address),
        size: shown.place.map_or(0, |(_, size)| size),
        members: shown.elements,
        is_indexed: shown.elements > 0,
    }
}
