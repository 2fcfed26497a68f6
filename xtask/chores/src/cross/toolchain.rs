//! A Rust that can build for another host.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

pub(super) struct Toolchain {
    /// Where its programs are, unless it is the usual one.
    programs: Option<PathBuf>,
    triple: &'static str,
    /// It has only the source of the host's standard library.
    builds_library: bool,
}

impl Toolchain {
    pub(super) fn find(folder: Option<&Path>, triple: &'static str) -> Result<Self> {
        let programs = folder.map(|folder| shell::existing(&folder.join("bin"))).transpose()?;
        let mut toolchain = Self { programs, triple, builds_library: false };
        let root = shell::text_output(Command::new(toolchain.program("rustc")).args(["--print", "sysroot"]))?;
        let libraries = Path::new(&root).join("lib/rustlib");
        if folder.is_none() && !libraries.join(triple).exists() {
            let _ = Command::new("rustup").args(["target", "add", triple]).status();
        }
        toolchain.builds_library = !libraries.join(triple).exists();
        if toolchain.builds_library && !libraries.join("src/rust/library").exists() {
            return Err(format!(
                "{root} has no standard library for {triple}, nor its source; give --rust one that has"
            )
            .into());
        }
        Ok(toolchain)
    }

    fn program(&self, name: &str) -> PathBuf {
        self.programs.as_ref().map_or_else(|| name.into(), |programs| programs.join(name))
    }

    /// Apart from the usual one, so that another version of Rust does not make that stale.
    fn target_folder() -> PathBuf {
        shell::target().join("cross")
    }

    pub(super) fn output_folder(&self) -> PathBuf {
        Self::target_folder().join(self.triple).join("debug")
    }

    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = shell::cargo_at(self.program("cargo"));
        cargo.args([subcommand, "--target", self.triple]).current_dir(shell::root());
        cargo.env("RUSTC", self.program("rustc")).env("CARGO_TARGET_DIR", Self::target_folder());
        // These lead to the Rust that built xtask.
        cargo.env_remove("LD_LIBRARY_PATH").env("CARGO_INCREMENTAL", "0");
        if self.builds_library {
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1");
        }
        cargo
    }
}
