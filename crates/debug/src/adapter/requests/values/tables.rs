//! The tables that a description gives a program.

use super::item::{Item, Radix, Setter};
use crate::adapter::context::Context;
use crate::adapter::state::Container;
use crate::error::{Result, refuse};
use crate::records::Row;

pub(super) fn all(context: &Context) -> Vec<Item> {
    let item = |name: &str| match context.debugger().table(context.machine(), name) {
        Err(error) => Item::plain(name, format!("({error})")),
        Ok(table) => {
            let count = table.rows.len();
            let mut item = Item::plain(name, format!("{count} {}", if count == 1 { "record" } else { "records" }));
            item.variable.members = count as u32;
            item.variable.is_indexed = true;
            item.points_at = table.rows.first().map(|row| row.address);
            item.inside = (count > 0).then(|| Container::Table { name: name.to_owned() });
            item
        }
    };
    context.debugger().table_names().map(item).collect()
}

pub(super) fn rows(context: &Context, name: &str) -> Result<Vec<Item>> {
    let table = context.debugger().table(context.machine(), name)?;
    let item = |(row, index): (&Row, u32)| {
        let fields: Vec<_> =
            table.columns.iter().zip(&row.cells).map(|(name, cell)| format!("{name} = {cell}")).collect();
        let marks = [row.is_current.then_some("current"), row.mark.as_deref()];
        let marks: String = marks.into_iter().flatten().map(|mark| format!("{mark}: ")).collect();
        Item {
            inside: Some(Container::Row { table: name.to_owned(), row: index }),
            points_at: Some(row.address),
            ..Item::plain(format!("[{index}]"), format!("{marks}{{{}}}", fields.join(", ")))
        }
    };
    Ok(table.rows.iter().zip(0..).map(item).collect())
}

pub(super) fn fields(context: &Context, name: &str, row: u32, radix: Radix) -> Result<Vec<Item>> {
    let table = context.debugger().table(context.machine(), name)?;
    let Some(record) = table.rows.get(row as usize) else { refuse!("{name} has no row {row} now") };
    let item = |(field, cell): (&String, &String)| {
        let in_hexadecimal = cell.parse::<i64>().ok().filter(|_| radix == Radix::Hexadecimal);
        let value = in_hexadecimal.map_or(cell.clone(), |number| format!("&{:X}", number as u32));
        Item { setter: Some(Setter::Field { table: name.to_owned(), row }), ..Item::plain(field, value) }
    };
    Ok(table.columns.iter().zip(&record.cells).map(item).collect())
}

pub(super) fn set(context: &mut Context, table: &str, row: u32, field: &str, value: &str) -> Result<()> {
    let (debugger, timeline) = context.target.debugger_and_timeline();
    let (address, bytes) = debugger.program.edited_record(timeline.machine(), table, row, field, value)?;
    debugger.poke(timeline, address, bytes)
}
