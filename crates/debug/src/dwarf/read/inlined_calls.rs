//! Giving a line that starts with an inlined call a place to stop before that call.
//!
//! Without optimisation, gcc gives such a line no code until the inlined body has run. So the body's first instruction
//! becomes the line's.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::Entries;
use super::lines::{Lines, Row};

const INSTRUCTION: u32 = 4;

pub fn start_their_lines(entries: &mut Entries, lines: &mut Lines) {
    let mut rows_at: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, row) in lines.rows.iter().enumerate() {
        rows_at.entry(row.range.start).or_default().push(index);
    }
    let mut taken = BTreeSet::new();
    // A call comes before those inside it.
    for entry in entries.all.iter_mut().filter(|entry| entry.tag == Some(gimli::DW_TAG_inlined_subroutine)) {
        let (Some(line), [body]) = (entry.call_line, &mut entry.ranges[..]) else { continue };
        if !taken.contains(&body.start) && body.start < body.end {
            let row_of_line = |rows: &Vec<usize>| rows.iter().copied().find(|row| lines.rows[*row].line == line);
            let has_begun = rows_at.range(..=body.start).rev().take(2).any(|(_, rows)| row_of_line(rows).is_some());
            let rest = rows_at.get(&body.end).and_then(row_of_line);
            let first = rows_at.get(&body.start).and_then(|rows| rows.last().copied());
            if let (false, Some(rest), Some(first)) = (has_begun, rest, first) {
                take_first_instruction(&mut lines.rows, first, rest);
                taken.insert(body.start);
            }
        }
        if taken.contains(&body.start) {
            body.start = body.start.saturating_add(INSTRUCTION).min(body.end);
        }
    }
}

/// The line of the row `rest` comes to start where the row `first` did.
fn take_first_instruction(rows: &mut Vec<Row>, first: usize, rest: usize) {
    let start = rows[first].range.start;
    let end = start.saturating_add(INSTRUCTION).min(rows[first].range.end);
    rows.push(Row { range: start..end, is_statement: true, ..rows[rest].clone() });
    rows[first].range.start = end;
    rows[rest].is_statement = false;
}
