//! LVAR.

use syracuse_riscos::basic::{expand, token};

use super::listing;
use crate::expressions::Compiler;
use crate::fault::Result;
use crate::number::Format;
use crate::runtime::routines::Formal;
use crate::runtime::{Interpreter, Kind, Name, Place, Scalar, Value, workspace};
use crate::statements::io::print;

const WIDTH: usize = 80;
const VARIABLE_FIELD: usize = 20;
const ROUTINE_FIELD: usize = 40;

type Row = Vec<u8>;

pub fn show(c: &mut Compiler) {
    listing::show(c, |basic| {
        let format = Format(basic.get(workspace::FORMAT)).describe();
        let mut rows = vec![[format!("{:40}@% = \"", "Static Integer variables:").as_bytes(), &format, b"\""].concat()];
        let resident = |letter| format!("{}% = {}", char::from(letter), basic.get(workspace::resident(letter)) as i32);
        rows.extend(in_columns((b'A'..=b'Z').map(|letter| resident(letter).into_bytes()), VARIABLE_FIELD));
        section(&mut rows, "Dynamic variables:".into(), in_columns(variables(basic)?, VARIABLE_FIELD));
        section(&mut rows, "Procedures:".into(), in_columns(routines(basic, token::PROC)?, ROUTINE_FIELD));
        section(&mut rows, "Functions:".into(), in_columns(routines(basic, token::FN)?, ROUTINE_FIELD));
        section(&mut rows, "Libraries:".into(), first_lines(basic, basic.libraries(workspace::LIBRARIES)));
        section(&mut rows, "Installed libraries:".into(), first_lines(basic, basic.libraries(workspace::INSTALLED)));
        if let Some(overlay) = basic.loaded_overlay() {
            let names =
                basic.array(Place { address: basic.get(workspace::OVERLAY_NAMES), kind: Kind::Array(Scalar::Text) })?;
            let name = basic.load(names.element(basic.get(workspace::OVERLAY_LOADED) - 1))?;
            let heading = [b"Current Overlay (from \"", name.text()?, b"\"):"].concat();
            section(&mut rows, heading, first_lines(basic, vec![overlay]));
        }
        basic.push(print::rows(rows));
        Ok(())
    });
}

fn section(rows: &mut Vec<Row>, heading: Row, body: Vec<Row>) {
    if !body.is_empty() {
        rows.push(heading);
        rows.extend(body);
    }
}

pub fn in_columns(items: impl IntoIterator<Item = Row>, field: usize) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for item in items {
        match rows.last_mut().filter(|row| (row.len() + 1).next_multiple_of(field) < WIDTH) {
            Some(row) => {
                row.resize((row.len() + 1).next_multiple_of(field), b' ');
                row.extend(item);
            }
            None => rows.push(item),
        }
    }
    rows
}

fn variables(basic: &mut Interpreter) -> Result<Vec<Row>> {
    let mut items = Vec::new();
    for initial in b'A'..=b'z' {
        for (name, place) in basic.variables_starting(initial)? {
            items.push(describe(basic, &name, place)?);
        }
    }
    Ok(items)
}

fn describe(basic: &mut Interpreter, name: &Name, place: Place) -> Result<Row> {
    let value = if place.kind.is_array() {
        let last_subscripts =
            |sizes: Vec<u32>| sizes.iter().map(|size| (size - 1).to_string()).collect::<Vec<_>>().join(",");
        let bounds = basic.array(place).map_or("undimensioned".into(), |array| last_subscripts(array.dimensions));
        format!("{bounds})").into_bytes()
    } else {
        match basic.load(place)? {
            Value::Text(text) => [b" = \"", &text[..], b"\""].concat(),
            number => [&b" = "[..], &Format(basic.get(workspace::FORMAT)).print(number.number()?)].concat(),
        }
    };
    Ok([name.bytes(), &value].concat())
}

fn routines(basic: &mut Interpreter, keyword: u8) -> Result<Vec<Row>> {
    /// No line has room for more.
    const MOST_FORMALS: u32 = 128;
    let mut items = Vec::new();
    for (name, routine) in basic.routines()?.into_iter().filter(|(name, _)| name.first() == Some(&keyword)) {
        let formals = (0..basic.formal_count(routine)?.min(MOST_FORMALS)).map(|index| basic.formal(routine, index));
        let kinds = formals.map(|formal| formal.map(describe_formal)).collect::<Result<Vec<String>>>()?;
        let list = if kinds.is_empty() { String::new() } else { format!("({})", kinds.join(",")) };
        items.push([expand(&name), list.into_bytes()].concat());
    }
    Ok(items)
}

fn describe_formal(formal: Formal) -> String {
    let kind = match formal.place.kind {
        Kind::Byte => "byte",
        Kind::Integer => "integer",
        Kind::Real => "real",
        Kind::Text => "string",
        Kind::TextInPlace => "$ string",
        Kind::Array(Scalar::Integer) => "integer array",
        Kind::Array(Scalar::Real) => "real array",
        Kind::Array(Scalar::Text) => "string array",
    };
    if formal.returns && !formal.place.kind.is_array() { format!("RETURN {kind}") } else { kind.into() }
}

fn first_lines(basic: &Interpreter, programs: Vec<u32>) -> Vec<Row> {
    let lines = programs.into_iter().filter_map(|program| basic.line_at(program));
    lines
        .filter_map(|line| basic.read_bytes(line.text(), line.end - line.text()).ok())
        .map(|tokens| expand(&tokens))
        .collect()
}
