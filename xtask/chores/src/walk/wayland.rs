//! The window under Wayland, in a Weston that is itself a window on our desktop.

use std::fs;
use std::process::Command;

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

use super::{Walk, pause, wait_for};

const SOCKET: &str = "walk";

/// In libwayland's trace, whether a surface's request to hear of the next frame is ever left without a commit.
/// The answer would never come, and winit would never paint again.
fn waits_in_vain(trace: &str) -> bool {
    let is_request = |line: &str| line.contains("-> wl_surface") && line.contains(".frame(");
    let is_commit = |line: &str| line.contains("-> wl_surface") && line.contains(".commit(");
    trace.lines().rfind(|line| is_request(line) || is_commit(line)).is_none_or(is_request)
}

impl Walk {
    pub(super) fn under_wayland(&mut self) -> Result {
        setup::install(Need::VirtualCard)?;
        setup::install(Need::Compositor)?;
        // A socket's path must be short.
        let sockets = tempfile::tempdir()?;
        let mut weston = self.desktop.command("weston");
        weston.args(["--backend=x11-backend.so", "--width=1100", "--height=920", "--socket", SOCKET]);
        let _weston = self.desktop.spawn(weston.env("XDG_RUNTIME_DIR", sockets.path()), "weston.log")?;
        let screen = self.desktop.front_window("Weston")?;
        wait_for("Weston's socket", || sockets.path().join(SOCKET).exists().then_some(()))?;

        for renderer in ["software", "gpu"] {
            let settings = format!("[picture]\nrenderer = '{renderer}'\n");
            shell::write(&self.desktop.home().join(".config/syracuse/settings.toml"), settings)?;
            let log = format!("wayland-{renderer}.log");
            let mut app = self.desktop.command(self.root.join("usr/bin/syracuse"));
            on_wayland(&mut app).env("XDG_RUNTIME_DIR", sockets.path());
            self.app = Some(self.desktop.spawn(&mut app, &log)?);
            pause(3.0);
            for _ in 0..6 {
                self.keys("ctrl+shift+f")?;
                self.see_the_demo_move(&screen)?;
            }
            self.keys("ctrl+shift+p")?;
            let log = self.desktop.folder.join(log);
            wait_for("the last frame's commit", || fs::read_to_string(&log).ok().filter(|log| !waits_in_vain(log)))?;
            self.step(&format!("wayland-{renderer}"))?;
            self.quit()?;
        }
        Ok(())
    }
}

fn on_wayland(app: &mut Command) -> &mut Command {
    app.env_remove("DISPLAY").env("WAYLAND_DISPLAY", SOCKET).env("WAYLAND_DEBUG", "client")
}
