//! Which SWIs are logged.

use std::collections::BTreeSet;

use syracuse_riscos::swi;

use super::calls::Call;
use crate::error::{Result, refuse};
use crate::syntax::{nearest, number};

/// The numbers have no X bit.
#[derive(Default)]
pub(crate) struct SwiFilter {
    pub has_inner_calls: bool,
    /// If this is empty, every SWI is wanted.
    wanted: BTreeSet<u32>,
    unwanted: BTreeSet<u32>,
}

/// OS_WriteI stands for each of its 256 numbers.
fn family(number: u32) -> u32 {
    if (swi::OS_WriteI..swi::OS_WriteI + 256).contains(&number) { swi::OS_WriteI } else { number }
}

/// The SWIs that a name, a module's prefix such as `Wimp`, or any start of a name and a `*` stands for.
fn matching(pattern: &str) -> Vec<u32> {
    let pattern = pattern.to_ascii_lowercase();
    let prefix = match pattern.strip_suffix('*') {
        Some(start) => start.to_owned(),
        None => format!("{}_", pattern.trim_end_matches('_')),
    };
    let matches = |name: &str| {
        let name = name.to_ascii_lowercase();
        name == pattern || name.starts_with(&prefix)
    };
    swi::all().filter(|(_, name)| matches(name) || matches(&format!("X{name}"))).map(|(number, _)| number).collect()
}

impl SwiFilter {
    /// Adds a number or a pattern. After a `-`, it is left out.
    pub(crate) fn add(&mut self, word: &str) -> Result<()> {
        let (pattern, set) = match word.strip_prefix('-') {
            Some(pattern) => (pattern, &mut self.unwanted),
            None => (word, &mut self.wanted),
        };
        let numbers = number(pattern).map_or_else(|| matching(pattern), |number| vec![family(number & !swi::X)]);
        if numbers.is_empty() {
            match nearest(pattern, swi::all().map(|(_, name)| name)) {
                Some(meant) => refuse!("there is no SWI '{pattern}': did you mean '{meant}'?"),
                None => refuse!(
                    "no SWI matches '{pattern}': give a name, a start such as Wimp_*, or a number; a file goes after 'to'"
                ),
            }
        }
        set.extend(numbers);
        Ok(())
    }

    pub(super) fn passes(&self, call: &Call) -> bool {
        let number = family(call.swi());
        let is_named = self.wanted.is_empty() || self.wanted.contains(&number);
        is_named && !self.unwanted.contains(&number) && (self.has_inner_calls || !call.is_inner)
    }
}
