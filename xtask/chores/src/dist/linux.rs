//! A tarball laid out as a prefix, and a `.deb` of the same files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

use super::{VERSION, icons};

pub fn package(program: &Path, stage: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let name = super::package_name();
    let prefix = stage.join(&name);
    lay_out(program, &prefix)?;
    let tarball = out.join(format!("{name}.tar.gz"));
    shell::run(
        Command::new("tar").args(["--owner=0", "--group=0", "-czf"]).arg(&tarball).arg("-C").arg(stage).arg(&name),
    )?;
    if !shell::has_program("dpkg-deb") {
        eprintln!("xtask: there is no dpkg-deb here, so no .deb was made");
        return Ok(vec![tarball]);
    }
    Ok(vec![tarball, deb(&prefix, &stage.join("deb"), out)?])
}

fn lay_out(program: &Path, prefix: &Path) -> Result {
    let share = prefix.join("share");
    shell::copy(program, &prefix.join("bin/syracuse"))?;
    for (asset, folder) in [("syracuse.desktop", "applications"), ("syracuse.xml", "mime/packages")] {
        shell::copy(&shell::root().join("assets/linux").join(asset), &share.join(folder).join(asset))?;
    }
    for size in [32, 64, 128, 256] {
        shell::write(&share.join(format!("icons/hicolor/{size}x{size}/apps/syracuse.png")), icons::png(size)?)?;
    }
    for (what, place) in [
        ("man", "man/man1/syracuse.1"),
        ("bash", "bash-completion/completions/syracuse"),
        ("zsh", "zsh/vendor-completions/_syracuse"),
        ("fish", "fish/vendor_completions.d/syracuse.fish"),
    ] {
        shell::write(&share.join(place), shell::output(Command::new(program).args(["generate", what]))?)?;
    }
    shell::run(Command::new("gzip").arg("-9n").arg(share.join("man/man1/syracuse.1")))?;
    super::copy_manual(&share.join("doc/syracuse"))
}

fn deb(prefix: &Path, tree: &Path, out: &Path) -> Result<PathBuf> {
    shell::copy(prefix, &tree.join("usr"))?;
    fs::rename(tree.join("usr/share/doc/syracuse/LICENSE"), tree.join("usr/share/doc/syracuse/copyright"))?;
    let architecture = shell::text_output(Command::new("dpkg").arg("--print-architecture"))?;
    let size = shell::text_output(Command::new("du").arg("-sk").arg(tree))?;
    let glibc = shell::text_output(Command::new("getconf").arg("GNU_LIBC_VERSION"))?;
    let control = fs::read_to_string(shell::root().join("assets/linux/control"))?
        .replace("{version}", VERSION)
        .replace("{architecture}", &architecture)
        .replace("{size}", size.split_whitespace().next().unwrap_or("0"))
        .replace("{glibc}", glibc.trim_start_matches("glibc "));
    shell::write(&tree.join("DEBIAN/control"), control)?;
    // Whatever the umask was.
    shell::run(Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(tree))?;
    let deb = out.join(format!("syracuse_{VERSION}_{architecture}.deb"));
    shell::output(Command::new("dpkg-deb").args(["--root-owner-group", "-Zgzip", "--build"]).arg(tree).arg(&deb))?;
    Ok(deb)
}
