//! Looking at a machine. Nothing here changes it.

mod chips;
mod code;
mod expression;
mod flow;
mod memory;
mod stack;

pub(crate) use chips::{CHIPS, register_number};
pub use chips::{Section, ioc_sections, memc_sections, register_name, vidc_sections};
pub use code::CodeLine;
pub(crate) use code::{code_line, describe_psr, disassemble};
pub(crate) use expression::Expression;
pub(crate) use flow::{Before, Flow, Return};
pub use memory::find_bytes;
pub(crate) use memory::{read_bytes, unmapped, word_at};
pub use stack::{Call, CallFrame, Entry, call_frames, call_stack};
