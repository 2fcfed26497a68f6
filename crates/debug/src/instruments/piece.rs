//! What the instruments are shown each time that the machine stops.

use syracuse_machine::Stop;
use syracuse_timeline::Position;

use crate::inspect::Before;
use crate::symbols::Symbols;

/// A stretch that the machine has just run.
pub(crate) struct Piece<'a> {
    pub before: &'a Before,
    pub started: Position,
    pub stop: &'a Stop,
    /// The processor is at another instruction, or has come round to the same one.
    pub has_moved: bool,
    pub symbols: &'a Symbols,
    /// Takes lines to print.
    pub output: &'a mut Vec<String>,
}
