//! The `[machine]` section, in the command line's words.

use std::path::PathBuf;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use syracuse_machine::{JoystickInterface, Model, Monitor};

use super::machine::{MachineSettings, RomChoice};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "MachineKeys", into = "MachineKeys")]
pub(crate) struct MachineSection(pub MachineSettings);

#[derive(Serialize, Deserialize)]
struct MachineKeys {
    model: Option<Word<Model>>,
    ram: Option<Word<Ram>>,
    rom: Option<PathBuf>,
    arm3: Option<bool>,
    fpa: Option<bool>,
    monitor: Option<Word<Monitor>>,
    joystick: Option<Word<JoystickInterface>>,
    turbo_cpu: Option<u32>,
    sound_filter: Option<bool>,
    hostfs: Option<PathBuf>,
}

/// A value that is stored as the command line spells it.
struct Word<T>(T);

trait Spelling: Sized {
    fn parse(word: &str) -> Option<Self>;
    fn spell(&self) -> String;
}

impl<T: Spelling> Serialize for Word<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.spell())
    }
}

impl<'de, T: Spelling> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        T::parse(&word.trim().to_lowercase()).map(Self).ok_or_else(|| D::Error::custom(word))
    }
}

impl Spelling for Model {
    fn parse(word: &str) -> Option<Self> {
        word.parse().ok()
    }

    fn spell(&self) -> String {
        self.name().to_owned()
    }
}

/// In bytes.
struct Ram(u32);

impl Spelling for Ram {
    fn parse(word: &str) -> Option<Self> {
        MachineSettings::parse_ram(word).map(Self)
    }

    fn spell(&self) -> String {
        if self.0 < 1 << 20 { format!("{}K", self.0 >> 10) } else { format!("{}M", self.0 >> 20) }
    }
}

fn named<T: Copy>(names: &[(&str, T)], word: &str) -> Option<T> {
    names.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

fn name_of<T: PartialEq>(names: &[(&str, T)], value: &T) -> String {
    names.iter().find(|(_, named)| named == value).map(|(name, _)| (*name).to_owned()).unwrap_or_default()
}

impl Spelling for Monitor {
    fn parse(word: &str) -> Option<Self> {
        named(&MachineSettings::MONITORS, word)
    }

    fn spell(&self) -> String {
        name_of(&MachineSettings::MONITORS, self)
    }
}

impl Spelling for JoystickInterface {
    fn parse(word: &str) -> Option<Self> {
        named(&MachineSettings::JOYSTICKS, word)
    }

    fn spell(&self) -> String {
        name_of(&MachineSettings::JOYSTICKS, self)
    }
}

impl From<MachineKeys> for MachineSection {
    fn from(keys: MachineKeys) -> Self {
        Self(MachineSettings {
            model: keys.model.map(|Word(model)| model),
            ram: keys.ram.map(|Word(Ram(bytes))| bytes),
            rom: keys.rom.map(RomChoice::from),
            arm3: keys.arm3,
            fpa: keys.fpa,
            monitor: keys.monitor.map(|Word(monitor)| monitor),
            joystick: keys.joystick.map(|Word(joystick)| joystick),
            turbo_cpu: keys.turbo_cpu.map(|multiple| multiple.max(1)),
            sound_filter: keys.sound_filter,
            hostfs: keys.hostfs,
        })
    }
}

impl From<MachineSection> for MachineKeys {
    fn from(MachineSection(settings): MachineSection) -> Self {
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        Self {
            model: settings.model.map(Word),
            ram: settings.ram.map(Ram).map(Word),
            rom: settings.rom.map(|rom| match rom {
                RomChoice::Builtin => "builtin".into(),
                RomChoice::Path(path) => absolute(path),
            }),
            arm3: settings.arm3,
            fpa: settings.fpa,
            monitor: settings.monitor.map(Word),
            joystick: settings.joystick.map(Word),
            turbo_cpu: settings.turbo_cpu,
            sound_filter: settings.sound_filter,
            hostfs: settings.hostfs.map(absolute),
        }
    }
}
