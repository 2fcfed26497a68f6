//! An index of every line, so that a deep stack in a long program costs the sum of the two and not their product.

use super::{Call, Inspector, ProgramLine, Text};

struct Indexed {
    line: ProgramLine,
    text: usize,
    /// The nearest DEF at or above it.
    routine: Option<usize>,
}

pub struct Outline {
    texts: Vec<Text>,
    routines: Vec<String>,
    /// In the order of their addresses.
    lines: Vec<Indexed>,
}

impl Outline {
    pub fn of(basic: &Inspector) -> Self {
        let (texts, mut routines, mut lines) = (basic.texts(), Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let mut routine = None;
            for line in basic.lines(text) {
                if let Some(name) = basic.defined(&line) {
                    routine = Some(routines.len());
                    routines.push(name);
                }
                lines.push(Indexed { line, text: index, routine });
            }
        }
        lines.sort_by_key(|indexed| indexed.line.start);
        Self { texts, routines, lines }
    }

    fn find(&self, address: u32) -> Option<&Indexed> {
        let before = self.lines.partition_point(|indexed| indexed.line.start <= address);
        self.lines[..before].last().filter(|indexed| indexed.line.holds(address))
    }

    pub fn line_holding(&self, address: u32) -> Option<(&Text, ProgramLine)> {
        self.find(address).map(|indexed| (&self.texts[indexed.text], indexed.line))
    }

    /// `PROCdraw` or the like for the routine that a call is in: the nearest DEF above it.
    pub fn routine_name(&self, call: &Call) -> Option<&str> {
        call.stack_after.filter(|_| !call.is_subroutine)?;
        Some(&self.routines[self.find(call.statement)?.routine?])
    }
}
