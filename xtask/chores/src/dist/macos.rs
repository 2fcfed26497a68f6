//! `Syracuse.app`, zipped.
//!
//! Finder passes documents as Apple events, which winit does not hand on. So the outer app is a few lines of
//! AppleScript that own the document types and start the real one, inside it, with the files as arguments.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

use super::{VERSION, icons};

pub fn package(program: &Path, stage: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let assets = shell::root().join("assets/macos");
    let app = stage.join("Syracuse.app");
    shell::run(Command::new("osacompile").arg("-o").arg(&app).arg(assets.join("launcher.applescript")))?;
    let inner = app.join("Contents/Helpers/Syracuse.app");
    shell::copy(program, &inner.join("Contents/MacOS/syracuse"))?;
    super::copy_manual(&app.join("Contents/Resources"))?;
    for (bundle, plist) in [(&inner, "app.plist"), (&app, "launcher.plist")] {
        let text = fs::read_to_string(assets.join(plist))?.replace("{version}", VERSION);
        shell::write(&bundle.join("Contents/Info.plist"), text)?;
        shell::write(&bundle.join("Contents/Resources/Syracuse.icns"), icons::icns()?)?;
        shell::run(Command::new("codesign").args(["--force", "--sign", "-"]).arg(bundle))?;
    }
    let zip = out.join(super::package_name() + ".zip");
    shell::run(Command::new("ditto").args(["-c", "-k", "--keepParent"]).arg(&app).arg(&zip))?;
    Ok(vec![zip])
}
