//! Looking at a machine. Nothing here changes it.

mod chips;
mod code;
mod expression;
mod flow;
mod memory;
mod stack;
mod system;

pub(crate) use chips::{CHIPS, register_number};
pub use chips::{Section, ioc_sections, memc_sections, register_name, vidc_sections};
pub use code::CodeLine;
pub(crate) use code::{code_line, describe_psr, disassemble};
pub(crate) use expression::Expression;
pub(crate) use flow::{Before, Flow, LONGEST_TEXT, Outcome, Return, Spot, is_coprocessor};
pub use memory::find_bytes;
pub(crate) use memory::{read_bytes, unmapped, word_at};
pub use stack::{CallFrame, EnteredBy, Link, call_frames};
pub(crate) use stack::{follows_call, innermost_frames};
pub(crate) use system::{error_handler, is_system, swi_title, vector};
