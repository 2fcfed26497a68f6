//! Commands about what is known of the program: its symbols, source and records.

use syracuse_media::text::decode_checked;

use super::context::Context;
use super::entry::{Command, commands};
use super::looking::place_and_count;
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::records::Description;
use crate::symbols::{Symbols, find_apcs_names};
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "symbols FILE | apcs | clear", "Load symbols or a listing, or find APCS function names in memory", symbols;
    "list [ADDR] [N]", "Show source lines", list_source;
    "records FILE | lander | demo", "Load a description of records", records;
    "table [NAME]", "Show a table of records, or list the tables", table;
    "put TABLE ROW FIELD VALUE", "Set a field of a record", put;
};

fn symbols(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("clear") {
        return words.end().map(|()| context.debugger.program.forget_loaded());
    }
    let symbols = if words.keyword("apcs") {
        words.end()?;
        let found = find_apcs_names(context.machine());
        context.print(format!("Found {} function names", found.names().count()));
        found
    } else {
        let path = words.path()?;
        Symbols::parse(&path, &files::read(context.files, &path)?)?
    };
    context.debugger.program.add_symbols(symbols);
    Ok(())
}

fn list_source(context: &mut Context, words: &mut Words) -> Result<()> {
    let (address, count) = place_and_count(context, words)?;
    let Some(here) = context.symbols().line_containing(address) else {
        refuse!("there is no source for &{address:08X}: load a listing with 'symbols FILE'");
    };
    let lines = context.symbols().source().iter().enumerate().skip(here.saturating_sub(count as usize / 3));
    let shown = lines.take(count as usize).map(|(index, line)| {
        let address = line.address.map(|address| format!("&{address:08X}")).unwrap_or_default();
        format!("{} {address:9} {:>5} {}", if index == here { '>' } else { ' ' }, line.number, line.text)
    });
    shown.collect::<Vec<_>>().into_iter().for_each(|line| context.print(line));
    Ok(())
}

fn records(context: &mut Context, words: &mut Words) -> Result<()> {
    if context.debugger.program.choose_shipped(words.remaining()) {
        return Ok(());
    }
    let path = words.path()?;
    let text = decode_checked(&files::read(context.files, &path)?).map_err(|cause| Error::reading(&path, cause))?;
    let description = Description::parse(&text, context.symbols().clone(), Some(context.machine()))
        .map_err(|cause| Error::reading(&path, cause))?;
    context.debugger.program.add_description(description);
    Ok(())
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
    let mut rows = vec![[vec!["row".to_owned(), "address".to_owned()], table.columns, vec![String::new()]].concat()];
    for (index, row) in table.rows.into_iter().enumerate() {
        let mark = row.mark.map(|mark| format!("< {mark}")).unwrap_or_default();
        rows.push([vec![index.to_string(), format!("&{:08X}", row.address)], row.cells, vec![mark]].concat());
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
