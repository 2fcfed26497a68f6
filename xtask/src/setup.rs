//! Getting a fresh machine ready, and the two commands that a newcomer runs.
//!
//! Only Linux needs anything besides Rust: macOS and Windows come with their sound, input and window libraries.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use crate::shell::{self, Result, has_program, pass_on_status};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Build,
    /// The libraries that the window loads when it starts.
    Window,
    /// A display, a hand and an eye for `walk` and `soak`.
    VirtualDesktop,
    /// Mesa's Vulkan and OpenGL drivers that need no graphics card, for `walk`.
    VirtualCard,
    /// Weston, for `walk`.
    Compositor,
    /// A sound server for `soak`.
    VirtualSpeaker,
}

enum Probe {
    Program(&'static str),
    Headers(&'static str),
    Library(&'static str),
}

/// Each package manager's program and its arguments for installing without questions.
const MANAGERS: [(&str, &[&str]); 4] = [
    ("apt-get", &["install", "-y", "--no-install-recommends"]),
    ("dnf", &["install", "-y"]),
    ("pacman", &["-S", "--needed", "--noconfirm"]),
    ("zypper", &["--non-interactive", "install"]),
];

/// What is needed, how to tell that it is there, and its package for each of [`MANAGERS`].
#[rustfmt::skip]
const PACKAGES: &[(Need, Probe, [&str; 4])] = {
    use {Need::*, Probe::*};
    &[
        (Build, Program("pkg-config"), ["pkg-config", "pkgconf-pkg-config", "pkgconf", "pkgconf-pkg-config"]),
        (Build, Headers("alsa"), ["libasound2-dev", "alsa-lib-devel", "alsa-lib", "alsa-devel"]),
        (Build, Headers("libudev"), ["libudev-dev", "systemd-devel", "systemd-libs", "systemd-devel"]),
        (Window, Library("libX11.so.6"), ["libx11-6", "libX11", "libx11", "libX11-6"]),
        (Window, Library("libX11-xcb.so.1"), ["libx11-xcb1", "libX11-xcb", "libx11", "libX11-xcb1"]),
        (Window, Library("libXcursor.so.1"), ["libxcursor1", "libXcursor", "libxcursor", "libXcursor1"]),
        (Window, Library("libXi.so.6"), ["libxi6", "libXi", "libxi", "libXi6"]),
        (Window, Library("libxkbcommon-x11.so.0"), ["libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11", "libxkbcommon-x11-0"]),
        (Window, Library("libvulkan.so.1"), ["libvulkan1", "vulkan-loader", "vulkan-icd-loader", "libvulkan1"]),
        (VirtualDesktop, Program("Xvfb"), ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "xorg-x11-server-Xvfb"]),
        (VirtualDesktop, Program("openbox"), ["openbox"; 4]),
        (VirtualDesktop, Program("xdotool"), ["xdotool"; 4]),
        (VirtualDesktop, Program("setxkbmap"), ["x11-xkb-utils", "setxkbmap", "xorg-setxkbmap", "setxkbmap"]),
        (VirtualCard, Library("libvulkan_lvp.so"), ["mesa-vulkan-drivers", "mesa-vulkan-drivers", "vulkan-swrast", "libvulkan_lvp"]),
        (VirtualCard, Library("libEGL.so.1"), ["libegl1", "mesa-libEGL", "mesa", "Mesa-libEGL1"]),
        (VirtualCard, Library("dri/swrast_dri.so"), ["libgl1-mesa-dri", "mesa-dri-drivers", "mesa", "Mesa-dri"]),
        (VirtualDesktop, Program("import"), ["imagemagick", "ImageMagick", "imagemagick", "ImageMagick"]),
        (Compositor, Program("weston"), ["weston"; 4]),
        (VirtualSpeaker, Program("pulseaudio"), ["pulseaudio"; 4]),
        (VirtualSpeaker, Library("alsa-lib/libasound_module_pcm_pulse.so"), ["libasound2-plugins", "alsa-plugins-pulseaudio", "alsa-plugins", "alsa-plugins-pulse"]),
    ]
};

impl Probe {
    fn is_met(&self) -> bool {
        match self {
            Self::Program(name) => has_program(name),
            Self::Headers(name) => {
                Command::new("pkg-config").args(["--exists", name]).status().is_ok_and(|status| status.success())
            }
            Self::Library(name) => {
                let multiarch = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
                let own = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
                let usual = [multiarch.as_str(), "/usr/lib64", "/usr/lib", "/usr/local/lib"];
                usual.into_iter().chain(own.split(':')).any(|folder| Path::new(folder).join(name).exists())
            }
        }
    }
}

/// A command that runs as the superuser, through sudo or doas if need be.
pub fn as_root(program: &str) -> Result<Command> {
    if shell::text_output(Command::new("id").arg("-u"))? == "0" {
        return Ok(Command::new(program));
    }
    let helper = ["sudo", "doas"].into_iter().find(|helper| has_program(helper));
    let mut command =
        Command::new(helper.ok_or_else(|| format!("there is no sudo to run {program} with; run it as root"))?);
    command.arg(program);
    Ok(command)
}

/// Installs those of Debian's packages whose files are missing. One that is named `NAME:arm64` brings that architecture.
pub fn install_debians(packages: &[(&str, &str)]) -> Result {
    let missing: Vec<_> =
        packages.iter().filter(|(file, _)| !Path::new(file).exists()).map(|(_, name)| *name).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (program, arguments) = MANAGERS[0];
    if !has_program(program) {
        return Err(format!("this needs Debian or Ubuntu, for {}", missing.join(" ")).into());
    }
    if let Some((_, architecture)) = missing.iter().find_map(|name| name.split_once(':')) {
        shell::run(as_root("dpkg")?.args(["--add-architecture", architecture]))?;
    }
    install_with(program, arguments, &missing)
}

pub fn install(need: Need) -> Result {
    let missing: Vec<_> = PACKAGES.iter().filter(|(wanted, probe, _)| *wanted == need && !probe.is_met()).collect();
    if !cfg!(target_os = "linux") || missing.is_empty() {
        return Ok(());
    }
    let manager = MANAGERS.iter().position(|(program, _)| has_program(program));
    let names: Vec<_> = missing.iter().map(|(.., names)| names[manager.unwrap_or(0)]).collect();
    let Some((program, arguments)) = manager.map(|manager| MANAGERS[manager]) else {
        return Err(format!("install your system's equivalents of Debian's {}, then try again", names.join(" ")).into());
    };
    install_with(program, arguments, &names)
}

fn install_with(program: &str, arguments: &[&str], names: &[&str]) -> Result {
    let list = names.join(" ");
    eprintln!("xtask: installing system packages: {program} {} {list}", arguments.join(" "));
    if program == "apt-get" {
        // A fresh system has no package lists. One broken source is no reason to stop.
        let _ = as_root(program)?.arg("update").stdout(Stdio::null()).status();
    }
    let mut command = as_root(program)?;
    command.args(arguments).args(names).env("DEBIAN_FRONTEND", "noninteractive").stdout(std::io::stderr());
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        _ => Err(format!("{program} failed; install {list} yourself, then try again").into()),
    }
}

pub fn prepare() -> ExitCode {
    install(Need::Build).map_or_else(shell::fail, |()| ExitCode::SUCCESS)
}

pub fn run(arguments: &[OsString]) -> ExitCode {
    if let Err(error) = install(Need::Build) {
        return shell::fail(error);
    }
    // The libraries may be somewhere that we do not look, so the app is left to find out.
    if !arguments.iter().any(|argument| argument == "--headless")
        && let Err(error) = install(Need::Window)
    {
        eprintln!("xtask: {error}");
    }
    pass_on_status(shell::cargo().args(["run", "--release", "--package", "syracuse", "--"]).args(arguments))
}

pub fn test(arguments: &[OsString]) -> ExitCode {
    match install(Need::Build) {
        Ok(()) => pass_on_status(shell::cargo().args(["test", "--workspace"]).args(arguments)),
        Err(error) => shell::fail(error),
    }
}
