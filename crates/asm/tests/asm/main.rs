mod errors;
mod instructions;
mod language;
mod properties;
mod warnings;

/// The words that `source` makes at &8000.
fn words(source: &str) -> Vec<u32> {
    syracuse_asm::assemble(source, 0x8000).unwrap().words()
}
