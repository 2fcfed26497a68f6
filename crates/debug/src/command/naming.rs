//! Commands about what is known of the program: its symbols, source and records.

use std::path::Path;

use syracuse_media::text::printable;

use super::context::Context;
use super::entry::{Command, commands};
use super::looking::place_and_count;
use crate::error::{Error, Result, refuse};
use crate::symbols::{Meaning, SourcePlace, Symbols, find_apcs_names};
use crate::syntax::{Words, file_and_line};

const USUAL_LINES: u32 = 10;

pub(super) const COMMANDS: &[Command] = commands! {
    "symbols [FILE | list [PATTERN] | files | section NAME ADDR | apcs | clear]",
        "Load symbols, a listing or a map, list what is loaded, or find APCS function names in memory", symbols;
    "list [ADDR | FILE:LINE] [N]", "Show source lines", list_source;
    "records FILE | lander | demo", "Load a description of records", records;
    "table [NAME]", "Show a table of records, or list the tables", table;
    "put TABLE ROW FIELD VALUE", "Set a field of a record", put;
    "stops", "List the named stops that the program's description offers", stops;
};

fn symbols(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("clear") {
        words.end()?;
        context.debugger.set_listing(None);
        context.debugger.program.forget_loaded();
        return Ok(());
    }
    if words.keyword("apcs") {
        words.end()?;
        let found = find_apcs_names(context.machine());
        context.print(format!("Found {} function names", found.names().count()));
        context.debugger.program.add_symbols(found);
        return Ok(());
    }
    // A file may be called `list` or `files`.
    let is_file = context.files.modified(Path::new(words.remaining())).is_some();
    if words.peek().is_none() {
        list_symbols(context, "*");
        list_origins(context);
    } else if !is_file && words.keyword("list") {
        let pattern = words.optional().unwrap_or("*");
        words.end()?;
        if !list_symbols(context, pattern) {
            context.print(printable(&format!("No symbol matches {pattern}")));
        }
    } else if !is_file && words.keyword("files") {
        words.end()?;
        list_origins(context);
        list_source_files(context);
    } else if !is_file && words.keyword("section") {
        let name = words.word("the section's name")?.trim_matches('"');
        let address = context.value(words, "its address")?;
        words.end()?;
        context.debugger.program.place_section(name, address)?;
    } else {
        context.debugger.load_symbols(context.files, &words.path()?)?;
    }
    Ok(())
}

/// Labels by address, then those without one, then constants. Returns whether there are any.
fn list_symbols(context: &mut Context, pattern: &str) -> bool {
    let is_wild = pattern.contains(['*', '?']);
    let pattern = if is_wild { pattern.to_lowercase() } else { format!("*{}*", pattern.to_lowercase()) };
    let wanted = context.symbols().meanings().filter(|(name, _)| matches(&pattern, &name.to_lowercase()));
    let line = |(name, meaning)| match meaning {
        Meaning::Label { address, size: None } => (0, format!("&{address:08X} {name}")),
        Meaning::Label { address, size: Some(size) } => (0, format!("&{address:08X} {name} ({size} bytes)")),
        Meaning::Unplaced { section, offset } => (1, format!("{:9} {name} (&{offset:X} into {section})", "?")),
        Meaning::Constant(value) => (2, format!("&{value:08X} {name} (constant)")),
    };
    let mut lines: Vec<_> = wanted.map(line).collect();
    lines.sort();
    let has_any = !lines.is_empty();
    lines.into_iter().for_each(|(_, line)| context.print(line));
    has_any
}

/// `*` stands for any characters, and `?` for one.
fn matches(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // Whether the pattern so far matches each length of the name's start.
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for wanted in pattern.chars() {
        if wanted == '*' {
            (1..reached.len()).for_each(|length| reached[length] |= reached[length - 1]);
        } else {
            let fits = |at: usize| reached[at] && (wanted == '?' || wanted == name[at]);
            reached = [false].into_iter().chain((0..name.len()).map(fits)).collect();
        }
    }
    reached[name.len()]
}

fn list_origins(context: &mut Context) {
    let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let summary = |(origin, symbols): (String, &Symbols)| {
        let (names, files) =
            (counted(symbols.meanings().count(), "symbol"), counted(symbols.files().len(), "source file"));
        format!("{origin}: {names}, {files}")
    };
    let mut lines: Vec<_> = context.debugger.program.origins().map(summary).collect();
    if lines.is_empty() {
        lines.push("No symbols are loaded: 'symbols FILE' loads some".into());
    }
    lines.extend(context.symbols().unplaced_sections().map(|name| format!("The section {name} has no address")));
    lines.into_iter().for_each(|line| context.print(printable(&line)));
}

fn list_source_files(context: &mut Context) {
    let files = context.symbols().files().iter();
    let lines = files
        .map(|file| format!("  {}{}", file.path.display(), if file.lines.is_empty() { " (not found)" } else { "" }));
    lines.collect::<Vec<_>>().into_iter().for_each(|line| context.print(printable(&line)));
}

fn list_source(context: &mut Context, words: &mut Words) -> Result<()> {
    if super::basic::list(context, words)? {
        return Ok(());
    }
    let (middle, count) = match words.peek().and_then(file_and_line) {
        Some((file, line)) => {
            words.optional();
            let place = SourcePlace { file: context.symbols().file_named(file)?, line };
            let count = context.optional_value(words, &[])?.unwrap_or(USUAL_LINES);
            words.end()?;
            (place, count)
        }
        None => {
            let (address, count) = place_and_count(context, words)?;
            (context.symbols().place_containing(address).ok_or_else(|| no_source(context.symbols(), address))?, count)
        }
    };
    source_around(context.symbols(), middle, count)?.into_iter().for_each(|line| context.print(line));
    Ok(())
}

fn no_source(symbols: &Symbols, address: u32) -> Error {
    let reason = symbols.why_no_source().unwrap_or("load a listing or an ELF file with 'symbols FILE'".into());
    Error::refused(format_args!("there is no source for &{address:08X}: {reason}"))
}

/// The file's name, and then its lines.
fn source_around(symbols: &Symbols, middle: SourcePlace, count: u32) -> Result<Vec<String>> {
    let (file, name) = (&symbols.files()[middle.file], symbols.file_name(middle.file));
    if file.lines.is_empty() {
        refuse!(
            "that is in {}, which was not found: put it beside the file that names it",
            symbols.describe_line(middle)
        );
    }
    if file.line(middle.line).is_none() {
        refuse!("{name} has no line {}: its lines are 1 to {}", middle.line, file.lines.len());
    }
    let first = middle.line.saturating_sub(count / 3).max(1);
    let lines = (first..).take(count as usize).map_while(|line| {
        let address = symbols.address_of_line(SourcePlace { line, ..middle });
        let address = address.map(|address| format!("&{address:08X}")).unwrap_or_default();
        Some(format!("{} {address:9} {line:>5} {}", if line == middle.line { '>' } else { ' ' }, file.line(line)?))
    });
    Ok([format!("{name}:")].into_iter().chain(lines).collect())
}

fn records(context: &mut Context, words: &mut Words) -> Result<()> {
    if context.debugger.program.choose_shipped(words.remaining()) {
        return Ok(());
    }
    context.debugger.program.load_records(context.files, &words.path()?, Some(context.timeline.machine()))
}

fn table(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.optional();
    words.end()?;
    let Some(name) = name else {
        let names: Vec<_> = context.debugger.table_names().map(str::to_owned).collect();
        names.into_iter().for_each(|name| context.print(name));
        return Ok(());
    };
    let table = context.debugger.table(context.machine(), name)?;
    let mut rows = vec![[vec!["row".to_owned(), "address".to_owned()], table.columns].concat()];
    for (index, row) in table.rows.into_iter().enumerate() {
        let marks = [row.mark, row.is_current.then(|| "current".to_owned())];
        let marks = marks.into_iter().flatten().map(|mark| format!("< {mark}")).collect::<Vec<_>>();
        rows.push([vec![index.to_string(), format!("&{:08X}", row.address)], row.cells, marks].concat());
    }
    context.print_columns(&rows, |_| true);
    Ok(())
}

fn put(context: &mut Context, words: &mut Words) -> Result<()> {
    let table = words.word("the table")?;
    let row = context.value(words, "the row")?;
    let field = words.word("the field")?;
    let value = words.text("the value")?;
    let (address, bytes) = context.debugger.program.edited_record(context.machine(), table, row, field, value)?;
    context.poke(address, bytes)
}

fn stops(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    let stops = context.debugger.program.named_stops();
    let rows: Vec<_> = stops.map(|stop| vec![format!("\"{}\"", stop.name), stop.text.clone()]).collect();
    if rows.is_empty() {
        context.print("There are no named stops: 'records FILE' loads a description that has some");
    }
    context.print_columns(&rows, |_| false);
    Ok(())
}
