//! Assembles the demo.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use syracuse_asm::Assembler;

const SOURCE: &str = "../../assets/demo/demo.s";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let program = Assembler::new().assemble_file(Path::new(SOURCE)).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        process::exit(1)
    });
    for input in &program.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    // A listing names its files by their paths on the machine that built it.
    let folder = Path::new(SOURCE).with_file_name("");
    let listing = program.listing().replace(&*folder.to_string_lossy(), "");
    fs::write(out.join("demo.bin"), &program.bytes).expect("OUT_DIR is writable");
    fs::write(out.join("demo.sym"), program.symbol_file()).expect("OUT_DIR is writable");
    fs::write(out.join("demo.lst"), listing).expect("OUT_DIR is writable");
}
