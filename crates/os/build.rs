//! Assembles the ROM's code, and lists its symbols for the directory.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use syracuse_asm::Assembler;

const SOURCE: &str = "../../roms/builtin/rom.s";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let program = Assembler::new().assemble_file(Path::new(SOURCE)).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        process::exit(1)
    });
    for input in &program.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    let symbols: Vec<(&str, u32)> = program.symbols.iter().map(|symbol| (symbol.name.as_str(), symbol.value)).collect();
    fs::write(out.join("symbols.rs"), format!("{symbols:?}")).expect("OUT_DIR is writable");
    fs::write(out.join("rom.bin"), &program.bytes).expect("OUT_DIR is writable");
}
