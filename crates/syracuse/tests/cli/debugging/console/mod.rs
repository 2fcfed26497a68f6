//! A started program's output, input and end, and the text on its screen, on both systems.

/// Makes two tests of each function that takes a [`System`].
macro_rules! on_both_systems {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use crate::debugging::console::System;

            #[test]
            fn built_in() {
                super::$name(&System::built_in());
            }

            #[test]
            #[ignore = "needs the corpus"]
            fn risc_os() {
                super::$name(&System::risc_os());
            }
        }
    )*};
}

mod endings;
mod input;
mod output;
mod screen;
mod watching;

use std::path::Path;
use std::process::Command;

use syracuse_testkit::{RISC_OS_ROM, corpus};

use crate::{Bench, Ran, finish};

/// BASIC that becomes a Wimp task, with a block at `b%`.
const WIMP_TASK: &str = "DIM b% 256:SYS \"Wimp_Initialise\",200,&4B534154,\"Task\"\n";

/// A bench, and the ROM for its runs.
struct System {
    bench: Bench,
    rom: String,
}

impl System {
    fn built_in() -> Self {
        Self { bench: Bench::new(), rom: "builtin".into() }
    }

    fn risc_os() -> Self {
        Self { bench: Bench::new(), rom: corpus(RISC_OS_ROM).display().to_string() }
    }

    fn headless(&self, arguments: &[&str]) -> Command {
        self.bench.headless(&[&["--rom", &self.rom], arguments].concat())
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        finish(&mut self.headless(arguments), b"")
    }

    fn console(&self, file: &str, input: &[u8]) -> Ran {
        finish(&mut self.headless(&[file, "--console"]), input)
    }

    fn basic(&self, listing: &str, input: &[u8]) -> Ran {
        self.bench.file("prog.bas", listing);
        self.console("prog.bas", input)
    }

    fn assemble(&self, file: &str, source: &str) {
        self.bench.file(file, syracuse_asm::assemble(source, 0x8000).unwrap().bytes);
    }

    /// A client of the C library, whose `main` has this body.
    fn c_program(&self, file: &str, body: &str) {
        let client = Path::new(env!("CARGO_MANIFEST_DIR")).join("../os/tests/os/clib/client");
        let mut assembler = syracuse_asm::Assembler::new().origin(0x8000).define("Kind", 0);
        for name in ["client.s", "macros.s", "slots.s", "show.s"] {
            assembler = assembler.file(name, std::fs::read(client.join(name)).unwrap());
        }
        let source = format!(" GET client.s\n Enter cases\n{body}\n Leave\n Finish\n");
        self.bench.file(file, assembler.assemble("main.s", &source).unwrap().bytes);
    }
}

/// Assembler that prints a line and ends with a return code.
fn says_and_exits(line: &str, code: i32) -> String {
    format!(
        " SWI OS_WriteS\n DCB \"{line}\", 10, 13, 0\n ALIGN\n MOV r0, #0\n LDR r1, =&58454241\n LDR r2, ={code}\n SWI OS_Exit\n"
    )
}

fn ended(status: i32, output: &str) -> Ran {
    Ran { status: Some(status), output: output.into(), errors: String::new() }
}

#[track_caller]
fn assert_failed(ran: &Ran, output: &str, message: &str) {
    assert!(ran.status == Some(2) && ran.output == output && ran.errors.contains(message), "{ran:?}");
}
