//! What each scope holds, in whichever language the program is written.

mod data;
mod item;
mod language;
mod registers;
mod tables;

use std::ops::Range;

use syracuse_timeline::Register;

use self::item::Setter;
pub(super) use self::item::{Item, Radix};
use crate::adapter::context::Context;
use crate::adapter::state::Container;
use crate::error::{Result, refuse};

/// Those that have something in them, the most useful first.
pub(super) fn scopes(context: &Context, frame: usize) -> Vec<(&'static str, Container)> {
    let (debugger, machine) = (context.debugger(), context.machine());
    let has_variables = language::is_high_level(context, frame);
    let has_globals = has_variables || !debugger.globals(machine).is_empty();
    let scopes = [
        (has_variables, "Locals", Container::Locals { frame }),
        (has_globals, "Globals", Container::Globals),
        (true, "Registers", Container::Registers { frame }),
        (!has_variables && !context.symbols().data().is_empty(), "Data", Container::Data),
        (debugger.table_names().next().is_some(), "Tables", Container::Tables),
    ];
    scopes.into_iter().filter(|(is_wanted, ..)| *is_wanted).map(|(_, name, container)| (name, container)).collect()
}

/// Whether its variables are numbered rather than named.
pub(super) fn is_indexed(context: &Context, container: &Container) -> bool {
    match container {
        Container::Cells { .. } | Container::Table { .. } => true,
        Container::Members { frame, path } => {
            context.debugger().variable(context.machine(), *frame, path).is_ok_and(|variable| variable.is_indexed)
        }
        _ => false,
    }
}

/// Those of a container's variables that lie in a range.
pub(super) fn list(context: &Context, container: &Container, range: Range<u32>, radix: Radix) -> Result<Vec<Item>> {
    let (debugger, machine) = (context.debugger(), context.machine());
    let part = |all: Vec<Item>| all.into_iter().skip(range.start as usize).take(range.len()).collect();
    Ok(match container {
        Container::Locals { frame } => part(language::items(debugger.locals(machine, *frame), *frame, radix)),
        Container::Globals => {
            // A local may hide a global in any other frame.
            let outermost = debugger.frames(machine).len().saturating_sub(1);
            let frame = if debugger.is_in_basic(machine) { outermost } else { 0 };
            part(language::items(debugger.globals(machine), frame, radix))
        }
        Container::Members { frame, path } => {
            language::items(debugger.members(machine, *frame, path, range)?, *frame, radix)
        }
        Container::Registers { frame } => part(registers::of_frame(context, *frame, radix)),
        Container::Flags => part(registers::flags(machine)),
        Container::Banked { mode } => part(registers::banked(machine, *mode, radix)),
        Container::Data => part(data::labels(context, radix)),
        Container::Cells { address, count, width } => {
            data::cells(machine, *address, *width, range.start..range.end.min(*count), radix)
        }
        Container::Tables => part(tables::all(context)),
        Container::Table { name } => part(tables::rows(context, name)?),
        Container::Row { table, row } => part(tables::fields(context, table, *row, radix)?),
    })
}

/// The names of the variables of C or BASIC that a frame can see.
pub(super) fn names_in_scope(context: &Context, frame: usize) -> Vec<String> {
    let (debugger, machine) = (context.debugger(), context.machine());
    debugger.locals(machine, frame).into_iter().chain(debugger.globals(machine)).map(|variable| variable.name).collect()
}

/// An expression in a frame's own language. Machine code can also see the variables of the C or BASIC around it.
pub(super) fn evaluate(context: &Context, frame: usize, text: &str, radix: Radix) -> Result<Item> {
    let in_programs = || {
        let variable = context.debugger().variable(context.machine(), frame, text)?;
        Ok(language::item(variable, frame, radix))
    };
    let register = registers::named(context, frame, text, radix);
    if language::is_high_level(context, frame) {
        return in_programs().or_else(|error| register.unwrap_or(Err(error)));
    } else if let Some(named) = register.or_else(|| data::named(context, text, radix).map(Ok)) {
        return named;
    }
    let in_frame = registers::filled_in(context, frame, text)?;
    data::expression(context, &in_frame, radix).or_else(|error| in_programs().map_err(|_| error))
}

pub(super) fn set(context: &mut Context, item: &Item, value: &str) -> Result<()> {
    let value = item::without_gloss(value);
    match &item.setter {
        None => refuse!("{} cannot be changed here", item.variable.name),
        Some(Setter::Language { frame }) => {
            let (debugger, timeline) = context.target.debugger_and_timeline();
            debugger.assign(timeline, *frame, &item.variable.path, value)
        }
        Some(Setter::Register(register)) => registers::set(context, *register, value),
        Some(Setter::Flag { bit }) => registers::set_flag(context, *bit, value),
        Some(Setter::Mode) => match (0..).zip(Register::MODES).find(|(_, name)| name.eq_ignore_ascii_case(value)) {
            Some((mode, _)) => {
                registers::set_mode(context, mode);
                Ok(())
            }
            None => refuse!("there is no mode '{value}': choose {}", Register::MODES.join(", ")),
        },
        Some(Setter::Memory { address, width }) => data::set(context, *address, *width, value),
        Some(Setter::Field { table, row }) => tables::set(context, table, *row, &item.variable.name, value),
    }
}
