//! A command's entry in the table.

use super::action::Action;
use super::context::Context;
use crate::error::Result;
use crate::syntax::Words;

pub(super) struct Command {
    /// Its name, then its arguments.
    pub usage: &'static str,
    pub summary: &'static str,
    pub perform: fn(&mut Context, &mut Words) -> Result<Action>,
}

impl Command {
    pub(super) fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

macro_rules! commands {
    ($($usage:expr, $summary:literal, $perform:path;)*) => {
        &[$($crate::command::entry::Command {
            usage: $usage,
            summary: $summary,
            perform: |context, words| $perform(context, words).map($crate::command::Action::from),
        },)*]
    };
}
pub(super) use commands;
