//! What is chosen before a machine is switched on.

use serde::{Deserialize, Serialize};

use crate::model::{MemcKind, Model, Processor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Monitor {
    /// A 50 Hz television-rate monitor.
    #[default]
    Standard,
    Multisync,
    Vga,
    HighResMono,
    /// The A4's own panel.
    Lcd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JoystickInterface {
    #[default]
    None,
    A3010,
    Rtfm,
    GamesPad,
    SerialPort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HardDiscGeometry {
    pub cylinders: u32,
    pub heads: u32,
    pub sectors: u32,
    pub sector_size: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    pub model: Model,
    /// In bytes.
    pub ram: u32,
    /// A 25 MHz ARM3 in place of an ARM2, with the MEMC1a that it needs.
    pub arm3_upgrade: bool,
    pub fpa: bool,
    pub monitor: Monitor,
    pub joystick: JoystickInterface,
    /// How many times faster than the real one the processor runs; all else keeps time.
    pub turbo_cpu: u32,
    /// The board's low-pass filter on the sound output.
    pub sound_filter: bool,
    pub hard_discs: [Option<HardDiscGeometry>; 2],
    /// The local time of day at power-on, in seconds since 1970.
    pub unix_time: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    #[error("there is no model {0:?}: choose one of {all}", all = Model::ALL.map(Model::name).join(", "))]
    UnknownModel(String),
    #[error("the {model} cannot hold {} of memory: choose {}", size_name(*ram), size_names(*model))]
    Ram { model: Model, ram: u32 },
    #[error("the {0} has no socket for an ARM3: choose an ARM2 model such as the A3000, or the A5000")]
    Arm3Upgrade(Model),
    #[error("a ROM of {0} bytes does not fit the ROM sockets: use an image of 8 MB or less")]
    RomSize(usize),
}

fn size_name(bytes: u32) -> String {
    if bytes.is_multiple_of(1 << 20) { format!("{}M", bytes >> 20) } else { format!("{}K", bytes >> 10) }
}

fn size_names(model: Model) -> String {
    model.ram_sizes().map(size_name).collect::<Vec<_>>().join(", ")
}

impl Model {
    /// The amounts of memory that the model can hold, in bytes, smallest first.
    pub fn ram_sizes(self) -> impl Iterator<Item = u32> {
        (19..=24).map(|bits| 1 << bits).filter(move |size| (self.spec().min_ram..=self.spec().max_ram).contains(size))
    }
}

impl Config {
    /// The model with 4 MB, a standard monitor and no options, at noon on 1 July 1992.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            ram: 4 << 20,
            arm3_upgrade: false,
            fpa: false,
            monitor: Monitor::Standard,
            joystick: if model == Model::A3010 { JoystickInterface::A3010 } else { JoystickInterface::None },
            turbo_cpu: 1,
            sound_filter: true,
            hard_discs: [None; 2],
            unix_time: 709_992_000,
        }
    }

    pub fn processor(&self) -> Processor {
        match self.model.spec().processor {
            Processor::Arm2 if self.arm3_upgrade => Processor::Arm3 { mhz: 25 },
            fitted => fitted,
        }
    }

    pub fn memc(&self) -> MemcKind {
        if self.arm3_upgrade { MemcKind::Memc1a } else { self.model.spec().memc }
    }

    /// Checks that such a machine can be built.
    pub fn validate(&self) -> Result<(), ConfigError> {
        if !self.model.ram_sizes().any(|size| size == self.ram) {
            return Err(ConfigError::Ram { model: self.model, ram: self.ram });
        }
        if self.arm3_upgrade && self.model.spec().processor == Processor::Arm250 {
            return Err(ConfigError::Arm3Upgrade(self.model));
        }
        Ok(())
    }
}
