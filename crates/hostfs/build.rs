//! Assembles each revision of the card's module.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use syracuse_asm::Assembler;

const SOURCE: &str = "src/module.s";

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for revision in 1..=4 {
        let assembler = Assembler::new().origin(0).define("REVISION", revision);
        let program = assembler.assemble_file(Path::new(SOURCE)).unwrap_or_else(|errors| {
            eprintln!("{errors}");
            process::exit(1)
        });
        for input in &program.inputs {
            println!("cargo::rerun-if-changed={}", input.display());
        }
        fs::write(out.join(format!("hostfs-{revision}.bin")), &program.bytes).expect("OUT_DIR is writable");
    }
}
