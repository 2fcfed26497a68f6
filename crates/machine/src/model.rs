//! The machines that Acorn sold, as data.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::ConfigError;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Model {
    A305,
    A310,
    A440,
    A440_1,
    #[default]
    A3000,
    A540,
    A5000,
    A4,
    A3010,
    A3020,
    A4000,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Processor {
    /// Runs from the memory clock.
    Arm2,
    /// An ARM2 with SWP, in one package with MEMC, VIDC and IOC.
    Arm250,
    /// Has a cache, and a clock of its own.
    Arm3 { mhz: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemcKind {
    Memc1,
    Memc1a,
}

/// Which family of peripherals the board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IoKind {
    /// The WD1772, the 6551 and discrete latches.
    Wd1772,
    /// IOEB and the 82C711.
    Ioeb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HardDiscKind {
    St506,
    Ide,
}

/// What a model is made of. Memory sizes are in bytes.
#[derive(Debug)]
pub struct Spec {
    /// The name on the case.
    pub name: &'static str,
    pub processor: Processor,
    pub memc: MemcKind,
    pub memory_mhz: u32,
    pub min_ram: u32,
    /// The most that Acorn's or other makers' upgrades fitted.
    pub max_ram: u32,
    pub ram_as_sold: u32,
    pub io: IoKind,
    pub hard_disc: Option<HardDiscKind>,
}

impl Model {
    pub const ALL: [Self; 11] = [
        Self::A305,
        Self::A310,
        Self::A440,
        Self::A440_1,
        Self::A3000,
        Self::A540,
        Self::A5000,
        Self::A4,
        Self::A3010,
        Self::A3020,
        Self::A4000,
    ];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        ["a305", "a310", "a440", "a440-1", "a3000", "a540", "a5000", "a4", "a3010", "a3020", "a4000"][self as usize]
    }

    pub fn spec(self) -> &'static Spec {
        use HardDiscKind::{Ide, St506};
        use IoKind::{Ioeb, Wd1772};
        use MemcKind::{Memc1, Memc1a};
        use Processor::{Arm2, Arm3, Arm250};

        const fn spec(
            name: &'static str,
            (processor, memc, memory_mhz): (Processor, MemcKind, u32),
            [min, sold, max]: [u32; 3],
            io: IoKind,
            hard_disc: Option<HardDiscKind>,
        ) -> Spec {
            let (min_ram, ram_as_sold, max_ram) = (min * 1024, sold * 1024, max * 1024);
            Spec { name, processor, memc, memory_mhz, min_ram, max_ram, ram_as_sold, io, hard_disc }
        }
        static SPECS: [Spec; 11] = [
            spec("A305", (Arm2, Memc1, 8), [512, 512, 4096], Wd1772, None),
            spec("A310", (Arm2, Memc1, 8), [1024, 1024, 4096], Wd1772, None),
            spec("A440", (Arm2, Memc1, 8), [1024, 4096, 4096], Wd1772, Some(St506)),
            spec("A440/1", (Arm2, Memc1a, 8), [1024, 4096, 8192], Wd1772, Some(St506)),
            spec("A3000", (Arm2, Memc1a, 8), [1024, 1024, 4096], Wd1772, None),
            spec("A540", (Arm3 { mhz: 26 }, Memc1a, 12), [4096, 4096, 16384], Wd1772, None),
            spec("A5000", (Arm3 { mhz: 25 }, Memc1a, 12), [1024, 2048, 8192], Ioeb, Some(Ide)),
            spec("A4", (Arm3 { mhz: 24 }, Memc1a, 12), [2048, 2048, 4096], Ioeb, Some(Ide)),
            spec("A3010", (Arm250, Memc1a, 12), [1024, 1024, 4096], Ioeb, None),
            spec("A3020", (Arm250, Memc1a, 12), [2048, 2048, 4096], Ioeb, Some(Ide)),
            spec("A4000", (Arm250, Memc1a, 12), [2048, 2048, 4096], Ioeb, Some(Ide)),
        ];
        &SPECS[self as usize]
    }
}

impl FromStr for Model {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let known = |model: &Self| [model.name(), model.spec().name].iter().any(|name| name.eq_ignore_ascii_case(text));
        Self::ALL.into_iter().find(known).ok_or_else(|| ConfigError::UnknownModel(text.to_owned()))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.spec().name)
    }
}
