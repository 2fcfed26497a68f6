//! Building for another host on Linux, and running that build's tests and the program itself in an emulator.

mod program;
mod toolchain;
mod wine;

use std::path::PathBuf;
use std::process::Command;

use xtask::setup;
use xtask::shell::{self, Result};

use self::toolchain::Toolchain;
use crate::corpus;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Host {
    /// 64-bit Windows, under Wine
    Windows,
    /// Linux on a 64-bit ARM, under qemu
    Aarch64,
}

#[derive(clap::Args)]
pub struct Args {
    host: Host,
    /// The Rust to build with: a folder that has bin/cargo, and the host's standard library or its source
    /// [default: this one, to which rustup adds the library]
    #[arg(long, value_name = "DIR")]
    rust: Option<PathBuf>,
    /// Try only the program, and leave out the tests
    #[arg(long)]
    no_tests: bool,
}

impl Host {
    fn triple(self) -> &'static str {
        match self {
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::Aarch64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// A file of each, and Debian's package.
    fn packages(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Windows => &[
                ("/usr/bin/x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64"),
                ("/usr/bin/wine", "wine"),
                ("/usr/lib/wine/wine64", "wine64"),
            ],
            Self::Aarch64 => &[
                ("/usr/bin/aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"),
                ("/usr/aarch64-linux-gnu/lib/libc.so", "libc6-dev-arm64-cross"),
                ("/usr/bin/qemu-aarch64", "qemu-user"),
                ("/usr/bin/aarch64-linux-gnu-pkg-config", "pkgconf:arm64"),
                ("/usr/lib/aarch64-linux-gnu/libasound.so", "libasound2-dev:arm64"),
                ("/usr/lib/aarch64-linux-gnu/libudev.so", "libudev-dev:arm64"),
            ],
        }
    }
}

/// A host's build, and the way to run it.
struct Build {
    host: Host,
    program: PathBuf,
    /// For what the checks make.
    folder: PathBuf,
    /// What the emulator needs.
    environment: Vec<(&'static str, PathBuf)>,
}

impl Build {
    /// qemu is left to find the libraries of Debian's arm64 packages. With the cross compiler's loader, which is of
    /// another build, a program hangs at its first thread.
    fn emulator(&self) -> &'static str {
        if self.host == Host::Windows { "wine" } else { "qemu-aarch64" }
    }

    /// The program, in the checks' folder.
    fn command(&self) -> Command {
        let mut command = Command::new(self.emulator());
        command.arg(&self.program).envs(self.environment.clone()).current_dir(&self.folder);
        command
    }

    fn cargo(&self, toolchain: &Toolchain, subcommand: &str) -> Command {
        let triple = self.host.triple().replace('-', "_");
        let setting = |name: &str| format!("CARGO_TARGET_{}_{name}", triple.to_uppercase());
        let mut cargo = toolchain.cargo(subcommand);
        cargo.args(["--workspace", "--exclude", "xtask*", "--tests"]).envs(self.environment.clone());
        cargo.env(setting("RUNNER"), self.emulator());
        if self.host == Host::Aarch64 {
            cargo.env(setting("LINKER"), "aarch64-linux-gnu-gcc");
            cargo.env(format!("PKG_CONFIG_{triple}"), "aarch64-linux-gnu-pkg-config");
        }
        cargo
    }

    /// Wine starts one Windows program from another by itself. For qemu, the tests are given a script.
    fn script_for_tests(&self) -> Result<Option<PathBuf>> {
        if self.host == Host::Windows {
            return Ok(None);
        }
        let script = self.folder.join("syracuse");
        shell::write(&script, format!("#!/bin/sh\nexec {} '{}' \"$@\"\n", self.emulator(), self.program.display()))?;
        shell::run(Command::new("chmod").arg("+x").arg(&script))?;
        Ok(Some(script))
    }
}

pub fn run(args: &Args) -> Result {
    let (host, triple) = (args.host, args.host.triple());
    let lander = corpus::file("lander/!Lander.zip")?;
    let rom = corpus::file("roms/riscos-3.10.rom")?;
    setup::install_debians(host.packages())?;
    let toolchain = Toolchain::find(args.rust.as_deref(), triple)?;
    let name = if host == Host::Windows { "syracuse.exe" } else { "syracuse" };
    let folder = shell::fresh_folder(&format!("cross-{triple}"))?;
    let environment = if host == Host::Windows { wine::prepare(&folder)? } else { Vec::new() };
    let build = Build { host, program: toolchain.output_folder().join(name), folder, environment };

    shell::run(&mut build.cargo(&toolchain, "build"))?;
    program::check_lander(&build, &lander, &rom)?;
    program::check_saving(&build)?;
    if host == Host::Windows {
        wine::check_window(&build)?;
    }
    if !args.no_tests {
        let script = build.script_for_tests()?.map(|script| ("SYRACUSE_TEST_PROGRAM", script));
        shell::run(build.cargo(&toolchain, "test").arg("--no-fail-fast").envs(script))?;
    }
    println!("{triple}: all is well");
    Ok(())
}
