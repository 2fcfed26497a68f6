//! Reading what a `watch` covers.

use syracuse_machine::Watch;

use super::reader::{Reader, Reading, qualifier};
use super::watched::{Home, WatchedVariable};
use super::{BreakpointOptions, Trigger};
use crate::error::{Result, refuse};
use crate::syntax::Words;

const ACCESSES: [&str; 4] = ["read", "write", "access", "change"];
/// A `change` watchpoint compares all of its memory after every write to any of it.
const LONGEST_CHANGE: u32 = 1 << 16;

impl Reader<'_> {
    /// `was_global` says that it has been read before, and then named a global of C's.
    pub(super) fn watch(&self, words: &mut Words, was_global: bool) -> Result<Reading> {
        let word = words.word("the address")?;
        let find = if was_global { WatchedVariable::global } else { WatchedVariable::named };
        let variable = find(word, self.machine, self.symbols())?;
        let (start, usual_length, is_pinned) = match &variable {
            Some(variable) => (variable.address, variable.size, variable.home != Home::Global),
            None => {
                let expression = self.parse(word)?;
                (expression.evaluate(self.machine)?, 4, !expression.is_constant())
            }
        };
        let is_in_basic = variable.as_ref().is_some_and(WatchedVariable::is_in_basic);
        let options = BreakpointOptions { is_pinned, variable, ..BreakpointOptions::default() };
        let length = if ACCESSES.iter().any(|access| words.is_next(access)) { None } else { qualifier(words) };
        let length = length.map_or(Ok(usual_length), |length| self.value(length))?;
        if length == 0 || u64::from(start) + u64::from(length) > 1 << 26 {
            refuse!("cannot watch {length} bytes at &{start:X}: give at least one byte, below &4000000");
        }
        if is_in_basic && (words.is_next("read") || words.is_next("access")) {
            refuse!(
                "BASIC's reading of {word} cannot be seen: watch for a write, or &{start:X} for machine code's reads"
            );
        }
        let access = |read, write| Trigger::Access(Watch { start, length, read, write });
        let trigger = if words.keyword("read") {
            access(true, false)
        } else if words.keyword("access") {
            access(true, true)
        } else if words.keyword("change") {
            if length > LONGEST_CHANGE {
                refuse!("at most {LONGEST_CHANGE} bytes can be watched for a change: watch for a write instead");
            }
            Trigger::Change { start, seen: vec![0; length as usize] }
        } else {
            words.keyword("write");
            access(false, true)
        };
        Ok(Reading { options, ..trigger.into() })
    }
}
