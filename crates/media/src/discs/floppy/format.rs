//! The standard layouts of sectors on a disc.

use serde::{Deserialize, Serialize};

use super::{Cells, Density, TrackWriter};
use crate::adfs;

/// How the sectors lie, whatever filing system fills them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    AdfsS,
    AdfsM,
    AdfsL,
    /// D and E, which differ only in their maps.
    Adfs800,
    AdfsF,
    Dos360,
    Dos720,
    Dos1440,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub cylinders: u8,
    pub heads: u8,
    pub sectors: u8,
    pub sector_size: usize,
    pub first_sector: u8,
    pub density: Density,
}

impl Geometry {
    pub(super) fn track_size(&self) -> usize {
        usize::from(self.sectors) * self.sector_size
    }

    pub(super) fn tracks(&self) -> usize {
        usize::from(self.cylinders) * usize::from(self.heads)
    }

    pub(super) fn sector_numbers(&self) -> std::ops::Range<u8> {
        self.first_sector..self.first_sector + self.sectors
    }

    /// The cylinder and head of every track, in an image's order.
    pub(super) fn places(&self, sides_in_turn: bool) -> Vec<(u8, u8)> {
        (0..self.tracks()).map(|index| self.place_of_track(index, sides_in_turn)).collect()
    }

    pub(super) fn size_code(&self) -> u8 {
        (self.sector_size / 128).ilog2() as u8
    }

    pub(super) fn has_same_tracks(&self, other: &Self) -> bool {
        *self == Self { cylinders: self.cylinders, heads: self.heads, ..*other }
    }

    /// The cylinder and head of the `index`th track, with one side after the other or the two interleaved.
    pub(super) fn place_of_track(&self, index: usize, sides_in_turn: bool) -> (u8, u8) {
        let index = index as u8;
        if sides_in_turn {
            (index % self.cylinders, index / self.cylinders)
        } else {
            (index / self.heads, index % self.heads)
        }
    }
}

impl Format {
    /// The tracks that an ADFS format is laid on; None for a hard disc's.
    pub fn of_adfs(format: adfs::Format) -> Option<Format> {
        match format {
            adfs::Format::S => Some(Format::AdfsS),
            adfs::Format::M => Some(Format::AdfsM),
            adfs::Format::L => Some(Format::AdfsL),
            adfs::Format::D | adfs::Format::E | adfs::Format::EPlus => Some(Format::Adfs800),
            adfs::Format::F | adfs::Format::FPlus => Some(Format::AdfsF),
            adfs::Format::Ide { .. } | adfs::Format::St506 { .. } => None,
        }
    }

    /// Where two have the same tracks, the larger comes first.
    pub(super) const ALL: [Self; 8] =
        [Self::Adfs800, Self::AdfsF, Self::AdfsL, Self::AdfsM, Self::AdfsS, Self::Dos720, Self::Dos360, Self::Dos1440];

    pub fn geometry(self) -> Geometry {
        use Density::{Double, High};
        let (cylinders, heads, sectors, sector_size, first_sector, density) = match self {
            Self::AdfsS => (40, 1, 16, 256, 0, Double),
            Self::AdfsM => (80, 1, 16, 256, 0, Double),
            Self::AdfsL => (80, 2, 16, 256, 0, Double),
            Self::Adfs800 => (80, 2, 5, 1024, 0, Double),
            Self::AdfsF => (80, 2, 10, 1024, 0, High),
            Self::Dos360 => (40, 2, 9, 512, 1, Double),
            Self::Dos720 => (80, 2, 9, 512, 1, Double),
            Self::Dos1440 => (80, 2, 18, 512, 1, High),
        };
        Geometry { cylinders, heads, sectors, sector_size, first_sector, density }
    }

    /// In bytes.
    pub fn size(self) -> usize {
        self.geometry().tracks() * self.geometry().track_size()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::AdfsS => "ADFS S (160K)",
            Self::AdfsM => "ADFS M (320K)",
            Self::AdfsL => "ADFS L (640K)",
            Self::Adfs800 => "ADFS D or E (800K)",
            Self::AdfsF => "ADFS F (1600K)",
            Self::Dos360 => "DOS 360K",
            Self::Dos720 => "DOS 720K",
            Self::Dos1440 => "DOS 1440K",
        }
    }

    /// Whether the filing system fills side 0 before it starts on side 1.
    pub(super) fn has_sides_in_turn(self) -> bool {
        self == Self::AdfsL
    }

    pub(super) fn encode_track(self, cylinder: u8, head: u8, data: &[u8]) -> Cells {
        let geometry = self.geometry();
        let mut writer = TrackWriter::new(geometry.density);
        let (lead_in, gap) = match self {
            Self::AdfsS | Self::AdfsM | Self::AdfsL => (Some(42), 57),
            // Side 0 starts late, which gives the head time to step without losing a revolution.
            Self::Adfs800 => (Some(if head == 0 { 303 } else { 32 }), 90),
            Self::AdfsF => (None, 90),
            Self::Dos360 | Self::Dos720 => (None, 80),
            Self::Dos1440 => (None, 108),
        };
        match lead_in {
            Some(bytes) => writer.gap(bytes),
            None => writer.index_field(),
        }
        for (index, data) in (0..geometry.sectors).zip(data.chunks(geometry.sector_size)) {
            writer.id_field([cylinder, head, geometry.first_sector + index, geometry.size_code()], true);
            writer.data_field(data, false, true);
            writer.gap(gap);
        }
        writer.finish()
    }
}
