//! What `stack` and `list` show of a BASIC program.

use syracuse_basic::inspect::{Call, Inspector, Outline};

use super::context::Context;
use crate::basic::{line_name, place_of};
use crate::error::{Result, refuse};
use crate::syntax::Words;

const USUAL_LINES: u32 = 10;

/// Shows the routines in progress, innermost first, if BASIC is what the machine is doing. Says whether it is.
pub(super) fn stack(context: &mut Context) -> bool {
    let Some(basic) = Inspector::of(context.machine()).filter(Inspector::is_in_control) else { return false };
    let outline = Outline::of(&basic);
    let name = |call: &Call| outline.line_holding(call.statement).map(|(text, line)| line_name(text, &line));
    let lines: Vec<_> = basic.calls().iter().map(name).collect();
    drop(basic);
    for (number, (frame, line)) in context.debugger.frames(context.machine()).iter().zip(lines).enumerate() {
        context.print(format!("{number:<2} {}, {}", frame.name, line.as_deref().unwrap_or("outside the program")));
    }
    true
}

/// Does `list [LINE] [N]`, if the program is in BASIC and the words can mean that. Says whether it has.
pub(super) fn list(context: &mut Context, words: &mut Words) -> Result<bool> {
    let (machine, debugger) = (context.machine(), &*context.debugger);
    let frames = if debugger.is_in_basic(machine) { debugger.frames(machine) } else { Vec::new() };
    let here = frames.into_iter().next().and_then(|frame| frame.place);
    let listing = debugger.listing.as_ref();
    // At BASIC's prompt there is no present line, and memory may hold another program than the file's.
    let in_memory = || {
        let basic = Inspector::of(machine).filter(Inspector::is_in_control)?;
        let program = basic.texts().into_iter().next()?;
        let listing = listing.filter(|listing| listing.is_in_memory(&basic));
        Some(place_of(listing, &program, &basic.lines(&program).next()?).0)
    };
    let path = here.as_ref().map(|(path, _)| path.clone()).or_else(in_memory);
    let path = path.or_else(|| listing.map(|listing| listing.path.clone()));
    let Some(source) = path.and_then(|path| debugger.source_text(machine, &path)) else { return Ok(false) };
    let present = here.map(|(_, row)| row as usize - 1);
    let wanted = match words.peek().map(str::parse::<u32>) {
        None => None,
        Some(Ok(number)) => words.optional().map(|_| number),
        Some(Err(_)) => return Ok(false),
    };
    let count = context.optional_value(words, &[])?.unwrap_or(USUAL_LINES) as usize;
    words.end()?;
    let first = match wanted {
        None => present.unwrap_or(0).saturating_sub(count / 3),
        Some(wanted) => match source.rows.iter().position(|row| row.number.is_some_and(|number| number >= wanted)) {
            Some(index) => index,
            None => refuse!("the program ends before line {wanted}"),
        },
    };
    for (index, row) in source.rows.iter().enumerate().skip(first).take(count) {
        // A listing with no numbers of its own is shown with those that BASIC has given it.
        let is_numbered = row.text.trim_start().starts_with(|first: char| first.is_ascii_digit());
        let number = row.number.filter(|_| !is_numbered).map(|number| format!("{number:5} ")).unwrap_or_default();
        context.print(format!("{} {number}{}", if Some(index) == present { '>' } else { ' ' }, row.text));
    }
    Ok(true)
}
