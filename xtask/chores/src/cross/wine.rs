//! A Wine of our own, and the Windows build's window in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

use super::Build;
use crate::desktop::{Desktop, find_file, pause, wait_for};

/// Rust's library gets its random numbers from this, which Wine 8 lacks.
const PROCESS_PRNG: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
";

/// Makes a Windows in `folder`, and returns the variables that lead Wine to it.
pub(super) fn prepare(folder: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    let environment = vec![
        ("WINEPREFIX", folder.join("wine")),
        ("WINEDEBUG", "-all".into()),
        // It would offer to download these.
        ("WINEDLLOVERRIDES", "mscoree,mshtml=".into()),
        ("LC_ALL", "C.UTF-8".into()),
    ];
    shell::run(Command::new("wineboot").arg("--init").envs(environment.clone()).env_remove("DISPLAY"))?;
    let library = folder.join("wine/drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        let source = folder.join("prng.c");
        shell::write(&source, PROCESS_PRNG)?;
        shell::run(Command::new("x86_64-w64-mingw32-gcc").args(["-shared", "-o"]).args([library, source]))?;
    }
    Ok(environment)
}

/// Shows the demo, flies it, and logs off, which must keep the machine.
pub(super) fn check_window(build: &Build) -> Result {
    let desktop = Desktop::start("cross-window", "1280x1000")?;
    let in_wine = |program: &str| {
        let mut command = desktop.command(program);
        command.envs(build.environment.clone());
        command
    };
    // A Wine that is still running has no display.
    shell::run(in_wine("wineserver").arg("--wait"))?;
    let profile = desktop.home().join("profile");
    let _app = desktop.spawn(in_wine("wine").arg(&build.program).arg("--config-dir").arg(&profile), "syracuse.log")?;
    let window = desktop.front_window("Syracuse")?;
    desktop
        .see(&window, "the demo", |picture| picture.count([0, 100, 960, 600], |colour| colour != [0; 3]) > 200_000)?;
    desktop.click(&window, [480, 400])?;
    desktop.xdotool("mousedown 1 sleep 1.5 mouseup 1")?;
    pause(0.5);
    println!("{}", desktop.screenshot("demo")?.display());

    shell::run(in_wine("wineboot").args(["--end-session", "--force", "--kill", "--shutdown"]))?;
    wait_for("the state that a log-off keeps", || find_file(&profile, &|name| name == "resume.systate"))?;
    println!("the demo runs in its window, and a log-off keeps its state");
    shell::run(in_wine("wineserver").arg("--wait"))
}
