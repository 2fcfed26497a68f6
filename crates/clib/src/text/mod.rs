//! Text in memory: formatting, scanning, numbers and characters.

pub mod characters;
mod decimal;
pub mod format;
mod multibyte;
mod numbers;
pub mod scan;
mod syntax;

use syracuse_kernel::Calls;

pub fn register(calls: &mut Calls) {
    characters::register(calls);
    format::register(calls);
    multibyte::register(calls);
    numbers::register(calls);
    scan::register(calls);
}
