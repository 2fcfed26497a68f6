//! Real Wimp tasks that do as a script tells them, on the built-in system's desktop or on RISC OS 3.10's.

#[path = "../../os/conformance/case.rs"]
pub mod case;
mod events;
mod input;
mod looks;
mod names;
mod script;
mod system;
mod tasks;
mod values;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use script::Player;

pub fn cases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/desktop/cases")
}

pub fn acorn_rom() -> Arc<[u8]> {
    syracuse_testkit::read_corpus(syracuse_testkit::RISC_OS_ROM).into()
}
