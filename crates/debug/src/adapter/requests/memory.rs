//! Requests that read, write and disassemble memory.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};
use syracuse_machine::Machine;

use crate::adapter::context::{Context, memory_reference};
use crate::adapter::wire::Arguments;
use crate::error::{Error, Result, refuse};

const ADDRESS_SPACE: i64 = 1 << 26;
/// The least that MEMC maps.
const PAGE: i64 = 4096;
/// The largest machine's RAM.
const MOST_BYTES: u32 = 16 << 20;
const MOST_INSTRUCTIONS: u32 = 1 << 14;

/// A reference that we gave, or a number in decimal.
pub(super) fn parse_reference(text: &str) -> Option<u32> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")).or(text.strip_prefix('&')) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// `memoryReference` plus `offset`, which may lie outside the address space. A user may have typed any expression.
fn start(context: &Context, arguments: &Arguments) -> Result<i64> {
    let reference: String = arguments.required("memoryReference")?;
    let offset: i32 = arguments.optional("offset")?.unwrap_or(0);
    let base =
        parse_reference(&reference).map_or_else(|| context.debugger().evaluate(context.machine(), &reference), Ok)?;
    Ok(i64::from(base) + i64::from(offset))
}

/// The pieces of a stretch of memory that each lie in one page, with their bytes if they are mapped.
fn pages(machine: &Machine, start: i64, end: i64) -> impl Iterator<Item = (i64, Option<Vec<u8>>)> {
    let next_page = |address: i64| (address.div_euclid(PAGE) + 1) * PAGE;
    let starts = std::iter::successors(Some(start), move |address| Some(next_page(*address)));
    starts.take_while(move |address| *address < end).map(move |address| {
        let length = next_page(address).min(end) - address;
        let mut bytes = vec![0; length as usize];
        let is_mapped = (0..ADDRESS_SPACE).contains(&address) && machine.peek_bytes(address as u32, &mut bytes);
        (length, is_mapped.then_some(bytes))
    })
}

pub(super) fn read(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let start = start(context, arguments)?;
    let Some(count) = arguments.count("count", MOST_BYTES)? else { refuse!("'count' is missing") };
    let mut pages = pages(context.machine(), start, start + i64::from(count)).peekable();
    let mut data = Vec::new();
    while let Some((_, Some(bytes))) = pages.next_if(|(_, bytes)| bytes.is_some()) {
        data.extend(bytes);
    }
    let unreadable: i64 = pages.take_while(|(_, bytes)| bytes.is_none()).map(|(length, _)| length).sum();
    Ok(json!({"address": shown_address(start), "data": BASE64.encode(data), "unreadableBytes": unreadable}))
}

pub(super) fn write(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let start = start(context, arguments)?;
    let data = BASE64.decode(arguments.required::<String>("data")?);
    let mut bytes = data.map_err(|error| Error::refused(format_args!("'data' is not Base64: {error}")))?;
    let Ok(address) = u32::try_from(start) else { refuse!("{start} is outside the address space") };
    if arguments.flag("allowPartial")? {
        let pages = pages(context.machine(), start, start + bytes.len() as i64);
        let mapped: usize = pages.map_while(|(_, bytes)| Some(bytes?.len())).sum();
        // With none mapped, the error says so.
        bytes.truncate(mapped.max(1));
    }
    let written = bytes.len();
    if written > 0 {
        let (debugger, timeline) = context.target.debugger_and_timeline();
        debugger.poke(timeline, address, bytes)?;
    }
    Ok(json!({"bytesWritten": written}))
}

/// Editors take -1 for an address that cannot be.
fn shown_address(address: i64) -> String {
    u32::try_from(address).map_or("-1".to_owned(), memory_reference)
}

/// There is an entry for every instruction asked for, mapped or not.
pub(super) fn disassemble(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let skipped: i32 = arguments.optional("instructionOffset")?.unwrap_or(0);
    let first = (start(context, arguments)? & !3) + 4 * i64::from(skipped);
    let Some(count) = arguments.count("instructionCount", MOST_INSTRUCTIONS)? else {
        refuse!("'instructionCount' is missing");
    };
    let addresses = (first..).step_by(4).take(count as usize);
    Ok(json!({"instructions": addresses.map(|address| instruction(context, address)).collect::<Value>()}))
}

fn instruction(context: &mut Context, address: i64) -> Value {
    let line = u32::try_from(address).ok().and_then(|address| context.debugger().code_line(context.machine(), address));
    let Some(line) = line else {
        return json!({"address": shown_address(address), "instruction": "(not mapped)", "presentationHint": "invalid"});
    };
    let bytes = line.word.to_le_bytes().map(|byte| format!("{byte:02X}")).join(" ");
    let mut described = json!({"address": shown_address(address), "instructionBytes": bytes, "instruction": line.text});
    let symbols = context.symbols();
    if let Some(label) = symbols.label(line.address) {
        described["symbol"] = label.into();
    }
    if let Some(place) = symbols.place_containing(line.address) {
        let path = symbols.files()[place.file].path.clone();
        context.add_place(&mut described, "location", &path, place.line);
    }
    described
}
