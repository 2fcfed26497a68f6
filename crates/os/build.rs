//! Assembles the ROM, whose symbols become Rust constants, the bundled demo and the HostFS module.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use syracuse_asm::{Assembler, Program};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let rom = assemble(Assembler::new(), "../../roms/builtin/rom.s");
    let mut constants = String::new();
    for symbol in &rom.symbols {
        writeln!(constants, "pub const {}: u32 = {:#x};", symbol.name.to_uppercase(), symbol.value).unwrap();
    }
    let swis = (0..0x100).chain(0x40000..0x48000).chain(0x80000..0x81000);
    let names: Vec<_> = swis.filter_map(|number| Some((number, syracuse_riscos::swi::name(number)?))).collect();
    writeln!(constants, "pub const SWI_NAMES: &[(u32, &str)] = &{names:?};").unwrap();
    fs::write(out.join("rom.rs"), constants).expect("OUT_DIR is writable");
    fs::write(out.join("rom.bin"), &rom.bytes).expect("OUT_DIR is writable");

    let demo = assemble(Assembler::new(), "../../assets/demo/demo.s");
    fs::write(out.join("demo.bin"), &demo.bytes).expect("OUT_DIR is writable");
    fs::write(out.join("demo.sym"), demo.symbol_file()).expect("OUT_DIR is writable");

    for revision in 1..=2 {
        let hostfs = assemble(Assembler::new().origin(0).define("REVISION", revision), "src/hostfs/module.s");
        fs::write(out.join(format!("hostfs-{revision}.bin")), &hostfs.bytes).expect("OUT_DIR is writable");
    }
}

fn assemble(assembler: Assembler, source: &str) -> Program {
    println!("cargo::rerun-if-changed={source}");
    let program = assembler.assemble_file(Path::new(source)).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        process::exit(1)
    });
    for input in &program.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    program
}
