//! Finding a number in memory, and holding it.

use syracuse_machine::Input;

use super::naming::integer;
use crate::command::context::Context;
use crate::error::{Error, Result, refuse};
use crate::inspect::read_bytes;
use crate::instruments::{Comparison, MemorySearch, ValueKind, Width};
use crate::syntax::Words;

/// Logical RAM ends here, and physical RAM, which is the same again, at the next.
const LOGICAL_END: u32 = 0x0200_0000;
const RAM_END: u32 = 0x0300_0000;
/// With no more candidates than this, each step lists them.
const FEW: usize = 8;
const MOST_LISTED: u32 = 1 << 16;
/// Each is looked at on every store to a page that has one.
const MOST_FROZEN: usize = 256;
const PAGE: u32 = 4096;
const KIND_WORDS: [&str; 5] = ["word", "half", "byte", "signed", "unsigned"];

fn width(words: &mut Words) -> Option<Width> {
    Width::ALL.into_iter().find(|width| words.keyword(width.name()))
}

fn no_search() -> Error {
    Error::refused("there is no search: begin with 'search start'")
}

pub(super) fn search(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("start") {
        start(context, words)?;
    } else if words.keyword("stop") {
        return words.end().map(|()| context.debugger.instruments.search = None);
    } else if words.peek().is_none() || words.keyword("list") {
        let most = context.optional_value(words, &[])?.unwrap_or(20).min(MOST_LISTED);
        words.end()?;
        return report(context, most as usize);
    } else if words.keyword("undo") {
        words.end()?;
        context.debugger.instruments.search.as_mut().ok_or_else(no_search)?.undo()?;
    } else {
        let comparison = comparison(context, words)?;
        words.end()?;
        let search = context.debugger.instruments.search.as_mut().ok_or_else(no_search)?;
        search.narrow(context.timeline.machine(), comparison)?;
    }
    let is_few = context.debugger.instruments.search().is_some_and(|search| search.count() <= FEW);
    report(context, if is_few { FEW } else { 0 })
}

fn start(context: &mut Context, words: &mut Words) -> Result<()> {
    let range = match context.optional_value(words, &KIND_WORDS)? {
        Some(address) => address..address.saturating_add(context.value(words, "the length")?),
        None => 0..LOGICAL_END,
    };
    if range.end > RAM_END {
        refuse!("&{:X} is not RAM: search below &{RAM_END:X}", range.start.max(RAM_END));
    }
    let is_signed_first = words.keyword("signed");
    let width = width(words).unwrap_or_default();
    let is_signed = is_signed_first || (!words.keyword("unsigned") && words.keyword("signed"));
    words.end()?;
    let search = MemorySearch::start(context.machine(), range, ValueKind { width, is_signed })?;
    context.debugger.instruments.search = Some(search);
    Ok(())
}

fn comparison(context: &Context, words: &mut Words) -> Result<Comparison> {
    let number = |words: &mut Words| integer(context, words.text("the number")?);
    let amount = |words: &mut Words| {
        if !words.keyword("by") && words.peek().is_none() {
            return Ok(None);
        }
        let amount = u32::try_from(number(words)?);
        amount.map(Some).map_err(|_| Error::refused("the amount cannot be negative: swap 'rose' and 'fell'"))
    };
    Ok(match words.word("the comparison")?.to_ascii_lowercase().as_str() {
        "equal" | "=" | "==" => Comparison::Equal(number(words)?),
        "above" | ">" => Comparison::Above(number(words)?),
        "below" | "<" => Comparison::Below(number(words)?),
        "changed" => Comparison::Changed,
        "same" | "unchanged" => Comparison::Same,
        "rose" => amount(words)?.map_or(Comparison::Rose, Comparison::RoseBy),
        "fell" => amount(words)?.map_or(Comparison::Fell, Comparison::FellBy),
        other => return Err(words.misuse(format_args!("'{other}' is not a comparison"))),
    })
}

/// Prints how many candidates there are, and the first few with their present values.
fn report(context: &mut Context, most: usize) -> Result<()> {
    let search = context.debugger.instruments.search().ok_or_else(no_search)?;
    let count = search.count();
    let row = |address: u32, last: i64| {
        let now = search.kind().read(context.machine(), address);
        let change = if now == Some(last) { String::new() } else { format!("(was {last})") };
        vec![context.symbols().place(address), now.map_or("?".to_owned(), |value| value.to_string()), change]
    };
    let rows: Vec<_> = search.candidates().take(most).map(|found| row(found.address, found.value)).collect();
    context.print(match count {
        0 => "No candidates: 'search undo' takes that step back".to_owned(),
        1 => "1 candidate".to_owned(),
        _ => format!("{count} candidates"),
    });
    context.print_columns(&rows, |column| column == 1);
    Ok(())
}

pub(super) fn freeze(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.peek().is_none() {
        list_frozen(context);
        return Ok(());
    }
    let address = context.value(words, "the address")?;
    let has_value = words.peek().is_some() && !Width::ALL.iter().any(|width| words.is_next(width.name()));
    let value = if has_value { Some(integer(context, words.word("the value")?)?) } else { None };
    let width = width(words).unwrap_or_else(|| searched_width(context, address));
    words.end()?;

    let machine = context.machine();
    let present = read_bytes(machine, address, width.bytes())?;
    let bytes = value.map_or(Ok(present), |value| width.encode(value))?;
    let others = machine.frozen().iter().filter(|frozen| frozen.address != address);
    if address >= RAM_END {
        refuse!("&{address:08X} is not RAM: only addresses below &{RAM_END:X} can be frozen");
    } else if machine.memc().rom_overlay() {
        refuse!("the machine has yet to start: run it first");
    } else if address % PAGE + bytes.len() as u32 > PAGE {
        refuse!("the {} at &{address:08X} lies in two pages: freeze its bytes one by one", width.name());
    } else if let Some(other) = others.clone().find(|frozen| frozen.overlaps(address, bytes.len() as u32)) {
        refuse!("that overlaps the frozen value at &{:08X}: 'unfreeze' it first", other.address);
    } else if others.count() >= MOST_FROZEN {
        refuse!("{MOST_FROZEN} values are frozen already: 'unfreeze' one first");
    }
    context.timeline.stop_replaying();
    context.timeline.input(Input::Freeze { address, bytes: bytes.clone() });
    // The same bytes as a poke reach prefetched instructions, and what watches for a change.
    context.timeline.poke(address, bytes);
    context.debugger.follow(context.timeline);
    Ok(())
}

/// A word, unless the address is one that a search for something smaller has found.
fn searched_width(context: &Context, address: u32) -> Width {
    let search = context.debugger.instruments.search().filter(|search| !search.steps().is_empty());
    let found = search.filter(|search| search.candidates().any(|candidate| candidate.address == address));
    found.map_or(Width::Word, |search| search.kind().width)
}

fn list_frozen(context: &mut Context) {
    let mut rows = Vec::new();
    for frozen in context.machine().frozen() {
        let Some(width) = Width::ALL.into_iter().find(|width| width.bytes() == frozen.bytes.len()) else { continue };
        let kind = ValueKind { width, is_signed: false };
        let value = kind.decode(&frozen.bytes);
        let is_in_place = kind.read(context.machine(), frozen.address) == Some(value);
        rows.push(vec![
            context.symbols().place(frozen.address),
            width.name().to_owned(),
            format!("&{value:0digits$X}", digits = 2 * width.bytes()),
            value.to_string(),
            if is_in_place { "" } else { "(its page is not at this address now)" }.to_owned(),
        ]);
    }
    if rows.is_empty() {
        context.print("Nothing is frozen");
    }
    context.print_columns(&rows, |column| matches!(column, 2 | 3));
}

pub(super) fn unfreeze(context: &mut Context, words: &mut Words) -> Result<()> {
    let only = if words.keyword("all") { None } else { Some(context.value(words, "the address")?) };
    words.end()?;
    let chosen = context.machine().frozen().iter().filter(|frozen| only.is_none_or(|only| frozen.overlaps(only, 1)));
    let addresses: Vec<u32> = chosen.map(|frozen| frozen.address).collect();
    if let Some(address) = only.filter(|_| addresses.is_empty()) {
        refuse!("&{address:08X} is not frozen: 'freeze' lists what is");
    }
    for address in addresses {
        context.timeline.stop_replaying();
        context.timeline.input(Input::Unfreeze { address });
    }
    Ok(())
}
