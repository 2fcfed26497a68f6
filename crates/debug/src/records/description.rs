//! The text format that describes a program's records.

use std::collections::HashMap;

use syracuse_machine::Machine;
use syracuse_media::text::printable;
use syracuse_timeline::sha256;

use super::field::{Field, Kind};
use super::table::{Cursor, Layout};
use crate::error::{Error, Result, refuse};
use crate::inspect::Expression;
use crate::symbols::Symbols;
use crate::syntax::Words;

const VERSION: u32 = 2;
const LARGEST_RECORD: u32 = 4096;
const LONGEST_MATCH: u32 = 1 << 16;

#[derive(Clone, Default)]
pub(super) struct Description {
    pub program: String,
    /// The program is in memory if all of these are.
    pub stretches: Vec<Stretch>,
    /// The SHA-256 of each file that the program comes in.
    pub files: Vec<String>,
    pub symbols: Symbols,
    pub layouts: Vec<Layout>,
    pub stops: Vec<NamedStop>,
    /// The numbers in it that were read from the machine, by their expressions.
    pub readings: HashMap<String, u32>,
}

/// Where a description's numbers come from, when they are not constants.
#[derive(Clone, Copy)]
pub(super) enum Readings<'a> {
    Nowhere,
    Machine(&'a Machine),
    /// An earlier reading of the same file.
    Earlier(&'a Description),
}

/// A part of the program that it never changes.
#[derive(Clone)]
pub(super) struct Stretch {
    pub address: u32,
    pub length: u32,
    /// Its SHA-256.
    pub hash: String,
}

/// A stop that a description offers by name.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedStop {
    /// Without quotes: `a rock hits the ship`.
    pub name: String,
    /// What would follow `break`: `BounceParticle if r7 & &20000`.
    pub text: String,
}

#[derive(Clone)]
struct Record {
    name: String,
    size: u32,
    fields: Vec<Field>,
}

struct DescriptionParser<'a> {
    description: Description,
    records: Vec<Record>,
    /// The symbols loaded before, and those of the file so far.
    symbols: Symbols,
    readings: Readings<'a>,
}

impl Description {
    /// Numbers may be expressions of `known` symbols.
    pub fn parse(text: &str, known: Symbols, readings: Readings) -> Result<Self> {
        let mut parser =
            DescriptionParser { description: Self::default(), records: Vec::new(), symbols: known, readings };
        for (index, line) in text.lines().enumerate() {
            let line = without_comment(line);
            parser.line(line).map_err(|cause| Error::refused(format_args!("line {}: {cause}", index + 1)))?;
        }
        let Self { symbols, layouts, stops, .. } = &parser.description;
        if layouts.is_empty() && stops.is_empty() && symbols.names().next().is_none() {
            refuse!("it describes no table; add a line such as 'table Ships Ship at &9000 count 4'");
        }
        Ok(parser.description)
    }

    /// One that has nothing but symbols.
    pub fn of(symbols: Symbols) -> Self {
        Self { symbols, ..Self::default() }
    }

    /// The address and bytes of each of its stretches, if all of them are in memory.
    pub fn code_in(&self, machine: &Machine) -> Option<Vec<(u32, Vec<u8>)>> {
        let found = |Stretch { address, length, hash }: &Stretch| {
            let mut bytes = vec![0; *length as usize];
            (machine.peek_bytes(*address, &mut bytes) && sha256(&bytes) == *hash).then_some((*address, bytes))
        };
        self.stretches.iter().map(found).collect()
    }
}

/// Cuts a line at a `#` or a `;` outside double quotes.
fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |character| {
        is_quoted ^= character == '"';
        matches!(character, '#' | ';') && !is_quoted
    };
    &line[..line.find(starts_comment).unwrap_or(line.len())]
}

impl DescriptionParser<'_> {
    fn value(&mut self, text: &str) -> Result<u32> {
        let expression = Expression::parse(text, &self.symbols)?;
        if let Some(constant) = expression.constant() {
            return constant;
        }
        let value = match self.readings {
            Readings::Machine(machine) => Some(expression.evaluate(machine)?),
            Readings::Earlier(earlier) => earlier.readings.get(text).copied(),
            Readings::Nowhere => None,
        };
        let Some(value) = value else { refuse!("'{text}' needs a running program: load this with 'records FILE'") };
        self.description.readings.insert(text.to_owned(), value);
        Ok(value)
    }

    /// Checks an expression that is to be worked out later.
    fn expression(&self, text: &str) -> Result<String> {
        Expression::parse(text, &self.symbols).map(|_| printable(&text.replace('\t', " ")))
    }

    fn number(&mut self, words: &mut Words, what: &str, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
        match self.value(words.word(what)?)? {
            value if range.contains(&value) => Ok(value),
            value => refuse!("{what} must be from {} to {}, not {value}", range.start(), range.end()),
        }
    }

    fn line(&mut self, line: &str) -> Result<()> {
        if let Some((name, value)) = line.split_once('=')
            && let [name] = name.split_whitespace().collect::<Vec<_>>()[..]
        {
            let value = self.value(value.trim())?;
            self.symbols.replace_label(name, value);
            self.description.symbols.replace_label(name, value);
            return Ok(());
        }
        let mut words = Words::new(line, "");
        let Some(first) = words.optional() else { return Ok(()) };
        match first.to_ascii_lowercase().as_str() {
            "format" => {
                if self.value(words.word("the version")?)? > VERSION {
                    refuse!("this Syracuse reads formats up to {VERSION}: use a newer one");
                }
            }
            "program" => self.description.program = words.rest().to_owned(),
            "file" => self.description.files.push(words.word("a SHA-256")?.to_ascii_lowercase()),
            "match" => {
                let address = self.value(words.word("an address")?)?;
                let length = self.number(&mut words, "the length", 1..=LONGEST_MATCH)?;
                let hash = words.word("a SHA-256")?.to_ascii_lowercase();
                self.description.stretches.push(Stretch { address, length, hash });
            }
            "record" => {
                let name = words.word("the record's name")?.to_owned();
                let size = self.number(&mut words, "the size in bytes", 1..=LARGEST_RECORD)?;
                self.records.push(Record { name, size, fields: Vec::new() });
            }
            "field" => self.field(&mut words)?,
            "table" => self.table(&mut words)?,
            "current" => self.current(&mut words)?,
            "stop" => self.stop(&mut words)?,
            _ => {
                refuse!("'{first}' starts no known line: write record, field, table, current, stop or 'name = address'")
            }
        }
        words.end()
    }

    fn field(&mut self, words: &mut Words) -> Result<()> {
        let name = printable(words.word("the field's name")?);
        let offset = self.number(words, "the offset", 0..=LARGEST_RECORD)? as usize;
        let (kind, size) = match words.word("the field's type")?.to_ascii_lowercase().as_str() {
            "u8" => (Kind::Unsigned, 1),
            "u16" => (Kind::Unsigned, 2),
            "u32" => (Kind::Unsigned, 4),
            "s8" => (Kind::Signed, 1),
            "s16" => (Kind::Signed, 2),
            "s32" => (Kind::Signed, 4),
            "hex" => (Kind::Hex, 4),
            "fixed" => (Kind::Fixed(self.number(words, "the number of fraction bits", 0..=32)?), 4),
            "bit" => (Kind::Bits { low: self.number(words, "the bit", 0..=31)?, count: 1 }, 4),
            "bits" => {
                let low = self.number(words, "the lowest bit", 0..=31)?;
                (Kind::Bits { low, count: self.number(words, "the highest bit", low..=31)? - low + 1 }, 4)
            }
            "text" => (Kind::Text, self.number(words, "the length", 1..=LARGEST_RECORD)? as usize),
            other => refuse!("'{other}' is no type: write u8, u16, u32, s8, s16, s32, hex, fixed, bit, bits or text"),
        };
        let size = if let Kind::Bits { low, count } = kind { (low + count).div_ceil(8) as usize } else { size };
        let Some(record) = self.records.last_mut() else { refuse!("a field must come after a 'record' line") };
        if offset + size > record.size as usize {
            refuse!("{name} passes the end of {}, which has {} bytes", record.name, record.size);
        }
        record.fields.push(Field { name, offset, size, kind, marks: words.keyword("mark") });
        Ok(())
    }

    fn current(&mut self, words: &mut Words) -> Result<()> {
        const ADVICE: &str = "write 'current r10 from NextShip until ShipsDone', with the code in which that is true";
        let pointer = words.up_to("from");
        let from = if words.keyword("from") { words.up_to("until") } else { "" };
        let until = if words.keyword("until") { words.rest() } else { "" };
        if [pointer, from, until].contains(&"") {
            refuse!("{ADVICE}");
        }
        let cursor =
            Cursor { pointer: self.expression(pointer)?, from: self.expression(from)?, until: self.expression(until)? };
        let Some(layout) = self.description.layouts.last_mut() else {
            refuse!("'current' must come after a 'table' line")
        };
        layout.cursors.push(cursor);
        Ok(())
    }

    fn stop(&mut self, words: &mut Words) -> Result<()> {
        let quoted = words.optional().and_then(|word| word.strip_prefix('"')?.strip_suffix('"'));
        let Some(name) = quoted.map(str::trim).filter(|name| !name.is_empty() && !name.contains('"')) else {
            refuse!("a stop's name goes in quotes: write 'stop \"the ship lands\" at Land'");
        };
        words.keyword("at");
        let mut text = self.expression(words.word("the stop's address")?)?;
        if words.keyword("if") {
            text += &format!(" if {}", self.expression(words.text("the condition")?)?);
        }
        self.description.stops.push(NamedStop { name: printable(name), text });
        Ok(())
    }

    fn table(&mut self, words: &mut Words) -> Result<()> {
        let name = printable(words.word("the table's name")?);
        let wanted = words.word("a record's name")?;
        let Some(record) = self.records.iter().rfind(|record| record.name.eq_ignore_ascii_case(wanted)).cloned() else {
            refuse!("there is no record '{wanted}' above this line");
        };
        words.keyword("at");
        let address = self.expression(words.word("the table's address")?)?;
        let (size, fields) = (record.size, record.fields.clone());
        let mut layout = Layout { name, address, count: None, terminator: None, size, fields, cursors: Vec::new() };
        loop {
            if words.keyword("count") {
                layout.count = Some(self.expression(words.word("the count")?)?);
            } else if words.keyword("until") {
                let wanted = words.word("the field that ends the table")?;
                let Some(field) = record.fields.iter().position(|field| field.name.eq_ignore_ascii_case(wanted)) else {
                    refuse!("{} has no field '{wanted}'", record.name);
                };
                layout.terminator = Some((field, self.value(words.word("the value that ends the table")?)?));
            } else {
                self.description.layouts.push(layout);
                return Ok(());
            }
        }
    }
}
