//! Line tables: which line of which file made each stretch of code.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use gimli::LineProgramHeader;

use super::fault::{Budget, Fault};
use super::sections::Bytes;
use super::units::{UnitRef, string};
use crate::dwarf::model::{Program, RangeMap};

#[derive(Default)]
pub struct Lines {
    /// As the build named them. One may be there more than once.
    pub files: Vec<String>,
    /// Where several statements start at one address, all but one have empty ranges.
    pub rows: Vec<Row>,
    /// How many statements start at each address.
    statements: BTreeMap<u32, usize>,
    /// Only some compilers mark these.
    prologue_ends: BTreeSet<u32>,
    /// Where the optimiser has a statement start at an instruction of another line.
    borrowed: BTreeSet<u32>,
}

#[derive(Clone)]
pub struct Row {
    pub range: Range<u32>,
    pub file: usize,
    /// 0 if no line made it.
    pub line: u32,
    pub is_statement: bool,
}

impl Lines {
    pub(super) fn add_unit(
        &mut self,
        unit: UnitRef,
        sections: &RangeMap<()>,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        let Some(program) = unit.line_program.clone() else { return Ok(()) };
        let mut files = HashMap::new();
        let (mut sequence, mut prologue_ends) = (Vec::<Row>::new(), Vec::new());
        let mut rows = program.rows();
        while let Some((header, row)) = rows.next_row()? {
            budget.spend(Budget::ROW)?;
            let address = row.address() as u32;
            if row.end_sequence() {
                // The linker leaves the lines of code that it has thrown away, and has them start at 0.
                if sequence.first().is_some_and(|first| sections.covers(&(first.range.start..address))) {
                    self.add_sequence(&sequence, address);
                    self.prologue_ends.extend(&prologue_ends);
                }
                sequence.clear();
                prologue_ends.clear();
                continue;
            }
            let file = match files.get(&row.file_index()) {
                Some(file) => *file,
                None => {
                    self.files.push(path_of(unit, header, row.file_index(), budget)?);
                    *files.entry(row.file_index()).or_insert(self.files.len() - 1)
                }
            };
            let line = row.line().and_then(|line| u32::try_from(line.get()).ok()).unwrap_or(0);
            sequence.push(Row { range: address..address, file, line, is_statement: row.is_stmt() });
            prologue_ends.extend(row.prologue_end().then_some(address));
        }
        Ok(())
    }

    /// Of the rows for one address, the last statement has the code. Failing that, the last row has it.
    fn add_sequence(&mut self, sequence: &[Row], end: u32) {
        let mut groups = sequence.chunk_by(|first, second| first.range.start == second.range.start).peekable();
        while let Some(group) = groups.next() {
            let start = group[0].range.start;
            let end = groups.peek().map_or(end, |next| next[0].range.start);
            if start >= end {
                continue;
            }
            let mut rows: Vec<Row> = group.iter().filter(|row| row.is_statement).cloned().collect();
            if rows.is_empty() {
                rows.extend(group.last().cloned());
            } else {
                self.statements.insert(start, rows.len());
            }
            if let Some(owner) = rows.last_mut() {
                owner.range.end = end;
                self.borrowed.extend(group.last().filter(|last| last.line != owner.line).map(|_| start));
            }
            self.rows.append(&mut rows);
        }
    }

    pub(super) fn is_borrowed(&self, address: u32) -> bool {
        self.borrowed.contains(&address)
    }

    /// Where a function's second statement starts: the first is its opening brace.
    pub(super) fn end_of_prologue(&self, function: Range<u32>) -> u32 {
        if let Some(marked) = self.prologue_ends.range(function.clone()).next() {
            return *marked;
        }
        let mut statements = self.statements.range(function.clone());
        match (statements.next(), statements.next()) {
            (Some((first, 1)), Some((second, _))) if *first == function.start => *second,
            _ => function.start,
        }
    }

    /// A prologue is no place to stop, since the function's variables are not yet there.
    pub(super) fn pass_over_prologues(&mut self, program: &Program) {
        for row in &mut self.rows {
            let function = program.function_at(row.range.start);
            row.is_statement &= !function.is_some_and(|it| (it.entry..it.body).contains(&row.range.start));
        }
    }
}

fn path_of<'a>(
    unit: UnitRef<'_, 'a>,
    header: &LineProgramHeader<Bytes<'a>>,
    index: u64,
    budget: &mut Budget,
) -> Result<String, Fault> {
    let file = header.file(index).ok_or_else(|| Fault::damaged("a line is in a file that it does not name"))?;
    let mut path = string(unit, file.path_name(), budget)?;
    if let Some(directory) = file.directory(header) {
        path = within(&string(unit, directory, budget)?, path);
    }
    // Directory 0 is the one that the compiler ran in, and the others may be relative to it.
    if let Some(directory) = header.directory(0).filter(|_| file.directory_index() != 0) {
        path = within(&string(unit, directory, budget)?, path);
    }
    Ok(path)
}

/// The build may have been on another kind of host than this.
fn within(directory: &str, path: String) -> String {
    let is_absolute = matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    if is_absolute || directory.is_empty() { path } else { format!("{directory}/{path}") }
}
