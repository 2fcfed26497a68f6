//! How a directory is shown, numbered as messages and the CMOS RAM have it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    #[default]
    LargeIcons,
    SmallIcons,
    FullInfo,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    #[default]
    Name,
    Type,
    Size,
    Date,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::LargeIcons, Self::SmallIcons, Self::FullInfo];
}

impl Sort {
    pub const ALL: [Self; 4] = [Self::Name, Self::Type, Self::Size, Self::Date];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub style: Style,
    pub sort: Sort,
}

impl View {
    pub fn from_bits(bits: u32) -> Self {
        let style = Style::ALL.get(bits as usize & 3).copied().unwrap_or_default();
        Self { style, sort: Sort::ALL[bits as usize >> 2 & 3] }
    }

    pub fn bits(self) -> u32 {
        self.style as u32 | (self.sort as u32) << 2
    }
}
