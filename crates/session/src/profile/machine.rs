//! The `[machine]` section, in the command line's words.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{MachineSettings, RomChoice};

#[derive(Default, Serialize, Deserialize)]
struct Words {
    model: Option<String>,
    ram: Option<String>,
    rom: Option<PathBuf>,
    arm3: Option<bool>,
    fpa: Option<bool>,
    monitor: Option<String>,
    joystick: Option<String>,
    turbo_cpu: Option<u32>,
    sound_filter: Option<bool>,
    hostfs: Option<PathBuf>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Words", into = "Words")]
pub(crate) struct MachineSection(pub MachineSettings);

fn read<T>(word: Option<String>, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
    word.map(|word| parse(word.trim()).ok_or(word)).transpose()
}

fn named<T: Copy>(names: &[(&str, T)], word: &str) -> Option<T> {
    names.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

fn name_of<T: PartialEq>(names: &[(&str, T)], value: Option<T>) -> Option<String> {
    names.iter().find(|(_, named)| Some(named) == value.as_ref()).map(|(name, _)| (*name).to_owned())
}

impl TryFrom<Words> for MachineSection {
    type Error = String;

    fn try_from(words: Words) -> Result<Self, String> {
        Ok(Self(MachineSettings {
            model: read(words.model, |word| word.parse().ok())?,
            ram: read(words.ram, MachineSettings::parse_ram)?,
            rom: words.rom.map(RomChoice::from),
            arm3: words.arm3,
            fpa: words.fpa,
            monitor: read(words.monitor, |word| named(&MachineSettings::MONITORS, word))?,
            joystick: read(words.joystick, |word| named(&MachineSettings::JOYSTICKS, word))?,
            turbo_cpu: words.turbo_cpu.map(|multiple| multiple.max(1)),
            sound_filter: words.sound_filter,
            hostfs: words.hostfs,
        }))
    }
}

impl From<MachineSection> for Words {
    fn from(MachineSection(settings): MachineSection) -> Self {
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        Self {
            model: settings.model.map(|model| model.name().to_owned()),
            ram: settings
                .ram
                .map(|ram| if ram < 1 << 20 { format!("{}K", ram >> 10) } else { format!("{}M", ram >> 20) }),
            rom: settings.rom.map(|rom| match rom {
                RomChoice::Builtin => "builtin".into(),
                RomChoice::Path(path) => absolute(path),
            }),
            arm3: settings.arm3,
            fpa: settings.fpa,
            monitor: name_of(&MachineSettings::MONITORS, settings.monitor),
            joystick: name_of(&MachineSettings::JOYSTICKS, settings.joystick),
            turbo_cpu: settings.turbo_cpu,
            sound_filter: settings.sound_filter,
            hostfs: settings.hostfs.map(absolute),
        }
    }
}
