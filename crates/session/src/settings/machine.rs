//! The choices that make a machine.

use std::path::PathBuf;

use syracuse_machine::{JoystickInterface, Model, Monitor};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RomChoice {
    Builtin,
    /// An image, a zip or a folder of parts.
    Path(PathBuf),
}

impl From<PathBuf> for RomChoice {
    fn from(path: PathBuf) -> Self {
        if path.as_os_str().eq_ignore_ascii_case("builtin") { Self::Builtin } else { Self::Path(path) }
    }
}

/// One layer of choices about the machine. `None` leaves a choice to the layer below.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MachineSettings {
    pub model: Option<Model>,
    /// In bytes.
    pub ram: Option<u32>,
    pub rom: Option<RomChoice>,
    pub arm3: Option<bool>,
    pub fpa: Option<bool>,
    pub monitor: Option<Monitor>,
    pub joystick: Option<JoystickInterface>,
    pub turbo_cpu: Option<u32>,
    pub sound_filter: Option<bool>,
    /// An empty path is no folder, whatever the layer below says.
    pub hostfs: Option<PathBuf>,
}

impl MachineSettings {
    /// The names that the command line and the settings file give to monitors.
    pub const MONITORS: [(&str, Monitor); 5] = [
        ("standard", Monitor::Standard),
        ("multisync", Monitor::Multisync),
        ("vga", Monitor::Vga),
        ("mono", Monitor::HighResMono),
        ("lcd", Monitor::Lcd),
    ];

    /// The names that the command line and the settings file give to joystick interfaces.
    pub const JOYSTICKS: [(&str, JoystickInterface); 5] = [
        ("none", JoystickInterface::None),
        ("a3010", JoystickInterface::A3010),
        ("rtfm", JoystickInterface::Rtfm),
        ("gamespad", JoystickInterface::GamesPad),
        ("serial-port", JoystickInterface::SerialPort),
    ];

    /// Reads an amount of memory such as `512K` or `4M`, in bytes.
    pub fn parse_ram(text: &str) -> Option<u32> {
        let text = text.trim().to_ascii_uppercase();
        let text = text.strip_suffix('B').unwrap_or(&text);
        let (digits, unit) = match text.strip_suffix('K') {
            Some(digits) => (digits, 1 << 10),
            None => (text.strip_suffix('M')?, 1 << 20),
        };
        let bytes = digits.trim().parse::<u32>().ok()?.checked_mul(unit)?;
        (bytes.is_power_of_two() && (512 << 10..=16 << 20).contains(&bytes)).then_some(bytes)
    }

    /// These choices, with `lower`'s where these make none.
    pub fn over(self, lower: Self) -> Self {
        // Memory and an upgrade chosen for one model may not fit another.
        let model = self.model.or(lower.model).unwrap_or_default();
        let carries_over = self.model.is_none() || self.model == lower.model;
        let lower_ram = lower.ram.filter(|&ram| carries_over || model.ram_sizes().any(|size| size == ram));
        Self {
            model: self.model.or(lower.model),
            ram: self.ram.or(lower_ram),
            rom: self.rom.or(lower.rom),
            arm3: self.arm3.or(lower.arm3.filter(|_| carries_over)),
            fpa: self.fpa.or(lower.fpa),
            monitor: self.monitor.or(lower.monitor),
            joystick: self.joystick.or(lower.joystick),
            turbo_cpu: self.turbo_cpu.or(lower.turbo_cpu),
            sound_filter: self.sound_filter.or(lower.sound_filter),
            hostfs: self.hostfs.or(lower.hostfs),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_amounts_of_memory() {
        for (text, bytes) in [("512K", 512 << 10), ("4m", 4 << 20), ("16 MB", 16 << 20), ("1024k", 1 << 20)] {
            assert_eq!(MachineSettings::parse_ram(text), Some(bytes), "{text}");
        }
        for text in ["", "4", "3M", "32M", "256K", "M", "4096M", "-4M"] {
            assert_eq!(MachineSettings::parse_ram(text), None, "{text}");
        }
    }

    #[test]
    fn memory_remembered_for_a_larger_model_is_dropped() {
        let saved = MachineSettings { model: Some(Model::A540), ram: Some(16 << 20), ..Default::default() };
        let chosen = MachineSettings { model: Some(Model::A3000), ..Default::default() };
        assert_eq!(chosen.over(saved.clone()).ram, None);
        assert_eq!(MachineSettings::default().over(saved).ram, Some(16 << 20));
    }
}
