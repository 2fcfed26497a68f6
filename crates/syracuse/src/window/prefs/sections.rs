//! The window's sections of the settings file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::hotkeys::Hotkeys;

/// Declares a choice that is stored in kebab case and shown in plain words. The first variant is the default.
macro_rules! choice {
    ($name:ident { $first:ident: $first_label:literal, $($variant:ident: $label:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name {
            #[default]
            $first,
            $($variant),+
        }

        impl $name {
            pub const CHOICES: &[(Self, &str)] = &[(Self::$first, $first_label), $((Self::$variant, $label)),+];
        }
    };
}

choice!(Scaling { Fit: "Fit the window", Integer: "Whole multiples", Stretch: "Stretch" });
choice!(Filter { Sharp: "Sharp", Smooth: "Smooth", Crt: "CRT" });
choice!(Backend { Auto: "Automatic", Gpu: "Graphics card", Software: "Processor" });
choice!(MouseMode { Auto: "Automatic", Follow: "Follow my pointer", Capture: "Capture on a click" });
choice!(KeyMode { Auto: "Automatic", Position: "By position", Symbol: "By symbol" });
choice!(StickUse {
    Auto: "Automatic",
    Joystick: "Joystick",
    MouseOffset: "Mouse, as a flight stick",
    MouseSpeed: "Mouse, as a pointer",
    ArrowKeys: "Arrow keys",
    Nothing: "Nothing",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct PicturePrefs {
    pub scaling: Scaling,
    pub filter: Filter,
    pub border: bool,
    pub even_motion: bool,
    pub renderer: Backend,
}

impl Default for PicturePrefs {
    fn default() -> Self {
        Self { scaling: Scaling::Fit, filter: Filter::Sharp, border: false, even_motion: true, renderer: Backend::Auto }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SoundPrefs {
    /// Per cent.
    pub volume: u32,
    pub mute: bool,
    pub drive_noise: bool,
    pub buffer_ms: u32,
}

impl Default for SoundPrefs {
    fn default() -> Self {
        Self { volume: 80, mute: false, drive_noise: false, buffer_ms: 10 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct InputPrefs {
    pub mouse: MouseMode,
    /// Per cent.
    pub sensitivity: u32,
    pub trackpad: bool,
    pub keys: KeyMode,
    pub keys_as_joystick: bool,
}

impl Default for InputPrefs {
    fn default() -> Self {
        Self { mouse: MouseMode::Auto, sensitivity: 100, trackpad: false, keys: KeyMode::Auto, keys_as_joystick: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct GamepadPrefs {
    pub left_stick: StickUse,
    pub right_stick: StickUse,
    pub d_pad: StickUse,
    /// From a button's name to a key's, `Fire1` to `Fire4`, or `Nothing`. Buttons left out have their usual job.
    pub buttons: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SpeedPrefs {
    pub fast_loading: bool,
    pub unlimited_cpu: bool,
}

impl Default for SpeedPrefs {
    fn default() -> Self {
        Self { fast_loading: true, unlimited_cpu: false }
    }
}

/// What belongs to the app, and never to one title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct AppPrefs {
    pub library: Option<PathBuf>,
    pub resume_on_start: bool,
    pub pause_when_minimised: bool,
    pub pause_in_background: bool,
    pub status_bar: bool,
    pub read_only: bool,
    /// What had to be said after the window had closed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    /// The picture area's size, in points.
    pub size: [u32; 2],
}

impl Default for AppPrefs {
    fn default() -> Self {
        Self {
            library: None,
            resume_on_start: false,
            pause_when_minimised: true,
            pause_in_background: false,
            status_bar: true,
            read_only: false,
            unread: Vec::new(),
            size: [960, 768],
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prefs {
    pub picture: PicturePrefs,
    pub sound: SoundPrefs,
    pub input: InputPrefs,
    pub gamepad: GamepadPrefs,
    pub speed: SpeedPrefs,
    pub app: AppPrefs,
    pub hotkeys: Hotkeys,
}
