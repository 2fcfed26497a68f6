//! A zip of two links of the one program. `syracuse.exe` opens no console. `syracuse.com` has one, and is what a
//! command prompt picks when given the bare name.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

use super::icons;

pub fn package(stage: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let name = super::package_name();
    let resources = stage.join("icon.res");
    shell::write(&resources, icons::windows_resources()?)?;
    for (file, subsystem) in [("syracuse.com", "CONSOLE"), ("syracuse.exe", "WINDOWS")] {
        let links =
            [resources.display().to_string(), format!("/SUBSYSTEM:{subsystem}"), "/ENTRY:mainCRTStartup".to_owned()];
        let mut cargo = shell::cargo();
        cargo.args(["rustc", "--release", "--locked", "--package", "syracuse", "--bin", "syracuse", "--"]);
        shell::run(cargo.args(links.map(|link| format!("-Clink-arg={link}"))).current_dir(shell::root()))?;
        shell::copy(&shell::target().join("release/syracuse.exe"), &stage.join(&name).join(file))?;
    }
    super::copy_manual(&stage.join(&name))?;
    let zip = out.join(format!("{name}.zip"));
    // Windows's own tar writes zips; Git's, which may come first in the path, does not.
    let tar = Path::new(&std::env::var_os("SystemRoot").unwrap_or_default()).join("System32/tar.exe");
    shell::run(Command::new(tar).arg("-acf").arg(&zip).arg("-C").arg(stage).arg(&name))?;
    Ok(vec![zip])
}
