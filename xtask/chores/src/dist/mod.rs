//! Packages for the system that this runs on.

mod icons;
mod linux;
mod macos;
mod notices;
mod vsix;
mod windows;

use std::path::{Path, PathBuf};

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Args {
    /// Package this program, in place of a new release build (not on Windows)
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let program = || args.program.clone().map_or_else(build, Ok);
    let out = shell::fresh_folder("dist")?;
    let stage = shell::fresh_folder("dist-stage")?;
    let packages = match std::env::consts::OS {
        "linux" => linux::package(&program()?, &stage, &out)?,
        "macos" => macos::package(&program()?, &stage, &out)?,
        "windows" => windows::package(&stage, &out)?,
        other => return Err(format!("there are no packages for {other}; use cargo install").into()),
    };
    packages.iter().for_each(|package| println!("{}", package.display()));
    extension()
}

/// It is the same on every system.
pub fn extension() -> Result {
    println!("{}", vsix::package(&shell::target().join("dist"))?.display());
    Ok(())
}

/// Builds the app for release, and returns where it is.
pub fn build() -> Result<PathBuf> {
    setup::install(Need::Build)?;
    shell::run(
        shell::cargo().args(["build", "--release", "--locked", "--package", "syracuse"]).current_dir(shell::root()),
    )?;
    Ok(shell::target().join("release/syracuse"))
}

fn package_name() -> String {
    format!("syracuse-{VERSION}-{}-{}", std::env::consts::OS, std::env::consts::ARCH)
}

fn copy_manual(to: &Path) -> Result {
    shell::write(&to.join("THIRD-PARTY.txt"), notices::gather()?)?;
    let present =
        ["README.md", "CHANGELOG.md", "LICENSE", "docs"].into_iter().filter(|name| shell::root().join(name).exists());
    present.into_iter().try_for_each(|name| shell::copy(&shell::root().join(name), &to.join(name)))
}
