//! The colours that a mode and its palette can show. A colour is &BBGGRR00.

use syracuse_kernel::vdu::Mode;
use syracuse_kernel::{Error, Module, Os, Result, vdu};
use syracuse_riscos::error;

use super::settings::ColourTrans;

/// In place of a mode's number or a palette's address.
pub const CURRENT: u32 = u32::MAX;

/// A mode, and the colour of each of its pixel values.
pub struct Colours {
    pub mode: Mode,
    pub colours: Vec<u32>,
    loadings: [u32; 3],
}

/// Red, green and blue.
pub fn guns(colour: u32) -> [i32; 3] {
    let [_, red, green, blue] = colour.to_le_bytes();
    [red, green, blue].map(i32::from)
}

pub fn from_guns(guns: [i32; 3]) -> u32 {
    let [red, green, blue] = guns.map(|gun| gun.clamp(0, 255) as u8);
    u32::from_le_bytes([0, red, green, blue])
}

/// A colour of which only the top four bits of each gun count, as with VIDC.
pub fn from_top_bits(colour: u32) -> u32 {
    colour & 0xF0F0_F000 | colour >> 4 & 0x0F0F_0F00
}

/// The colour that is `step` of `steps` steps on the way from one to another.
pub fn blend(from: u32, to: u32, step: i32, steps: i32) -> u32 {
    let (from, to) = (guns(from), guns(to));
    from_guns(std::array::from_fn(|gun| from[gun] + ((to[gun] - from[gun]) * step).div_euclid(steps)))
}

pub fn mode_numbered(os: &Os, number: u32) -> Result<Mode> {
    let mode = if number == CURRENT { Some(vdu::drawing_mode(os)) } else { vdu::numbered_mode(os, number) };
    mode.ok_or_else(|| Error::new(error::BAD_COLOUR_MODE, "Bad MODE"))
}

impl Colours {
    pub fn current(os: &Os) -> Result<Self> {
        Self::read(os, CURRENT, CURRENT)
    }

    /// From a mode's number and a palette, which is the current one, the mode's default (0) or a list of words.
    pub fn read(os: &Os, number: u32, address: u32) -> Result<Self> {
        let mode = mode_numbered(os, number)?;
        let count = (mode.pixel_mask() + 1).min(16);
        let entries = match address {
            CURRENT => vdu::palette_entries(os),
            0 => vdu::default_entries(&mode).to_vec(),
            _ => {
                let words: Result<Vec<u32>> = (0..count).map(|n| os.read_word(address.wrapping_add(4 * n))).collect();
                return Ok(Self::listed(os, mode, words?));
            }
        };
        let colours = (0..=mode.pixel_mask()).map(|pixel| vdu::pixel_colour(&mode, &entries, pixel, 0));
        Ok(Self { mode, colours: colours.collect(), loadings: ColourTrans::of(os).loadings })
    }

    /// A 256-colour palette may list only the sixteen entries that VIDC has.
    pub fn listed(os: &Os, mode: Mode, mut colours: Vec<u32>) -> Self {
        if mode.is_256_colour() && colours.len() < 256 {
            colours.resize(16, 0);
            let to_vidc = |word: &u32| [(word >> 12 & 0xF | word >> 16 & 0xF0 | word >> 20 & 0xF00) as u16; 2];
            let entries: Vec<[u16; 2]> = colours.iter().map(to_vidc).collect();
            colours = (0..256).map(|pixel| vdu::pixel_colour(&mode, &entries, pixel, 0)).collect();
        }
        colours.resize(mode.pixel_mask() as usize + 1, 0);
        Self { mode, colours, loadings: ColourTrans::of(os).loadings }
    }

    fn distance(&self, pixel: usize, wanted: [i32; 3]) -> u64 {
        let shown = guns(self.colours[pixel]);
        (0..3).map(|gun| u64::from(shown[gun].abs_diff(wanted[gun]).pow(2)) * u64::from(self.loadings[gun])).sum()
    }

    /// The pixel value that is nearest to a colour.
    pub fn nearest(&self, colour: u32) -> u32 {
        let wanted = guns(colour);
        (0..self.colours.len()).min_by_key(|&pixel| self.distance(pixel, wanted)).unwrap_or(0) as u32
    }

    pub fn furthest(&self, colour: u32) -> u32 {
        let wanted = guns(colour);
        (0..self.colours.len()).max_by_key(|&pixel| self.distance(pixel, wanted)).unwrap_or(0) as u32
    }

    pub fn gcol(&self, pixel: u32) -> u32 {
        if self.mode.is_256_colour() { vdu::pixel_to_gcol(pixel as u8).into() } else { pixel }
    }
}
