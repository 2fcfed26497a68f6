//! Screen modes as programs see them: the mode variables.

use serde::{Deserialize, Serialize};

pub const NON_GRAPHIC: u32 = 1 << 0;
pub const TELETEXT: u32 = 1 << 1;
/// Text rows are ten lines apart.
pub const GAP: u32 = 1 << 2;
/// As on the BBC Micro, the two lines between text rows show the border's colour.
pub const BBC_GAP: u32 = 1 << 3;
pub const HIGH_RES_MONO: u32 = 1 << 4;
pub const DOUBLE_VERTICAL: u32 = 1 << 5;
pub const NO_HARDWARE_SCROLL: u32 = 1 << 6;

/// The variables, in the order of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mode {
    pub flags: u32,
    pub last_column: i32,
    pub last_row: i32,
    pub last_colour: u32,
    /// A pixel is `1 << x_eig` OS units wide.
    pub x_eig: u32,
    pub y_eig: u32,
    pub line_length: u32,
    pub screen_size: u32,
    pub y_shift: u32,
    pub log2_bpp: u32,
    /// Exceeds `log2_bpp` in the modes whose pixels are each stored twice.
    pub log2_bpc: u32,
    pub last_x: i32,
    pub last_y: i32,
}

impl Mode {
    pub fn standard(number: u32) -> Option<Self> {
        // Width, height, log2 of the bits in a pixel, and the two eigen factors.
        let (width, height, log2_bpp, x_eig, y_eig) = match number {
            0 => (640, 256, 0, 1, 2),
            1 => (320, 256, 1, 2, 2),
            2 => (160, 256, 2, 3, 2),
            3 | 11 => (640, 250, 1, 1, 2),
            4 => (320, 256, 0, 2, 2),
            5 => (160, 256, 1, 3, 2),
            6 => (320, 250, 1, 2, 2),
            7 => (320, 250, 2, 2, 2),
            8 => (640, 256, 1, 1, 2),
            9 => (320, 256, 2, 2, 2),
            10 => (160, 256, 3, 3, 2),
            12 => (640, 256, 2, 1, 2),
            13 => (320, 256, 3, 2, 2),
            14 => (640, 250, 2, 1, 2),
            15 => (640, 256, 3, 1, 2),
            16 => (1056, 256, 2, 1, 2),
            17 => (1056, 250, 2, 1, 2),
            18..=21 => (640, 512, number - 18, 1, 1),
            22 => (768, 288, 2, 0, 1),
            23 => (1152, 896, 0, 1, 1),
            24 => (1056, 256, 3, 1, 2),
            25..=28 => (640, 480, number - 25, 1, 1),
            29..=31 => (800, 600, number - 29, 1, 1),
            33..=36 => (768, 288, number - 33, 1, 2),
            37..=40 => (896, 352, number - 37, 1, 2),
            41..=43 => (640, 352, number - 41, 1, 2),
            44..=46 => (640, 200, number - 44, 1, 2),
            _ => return None,
        };
        let flags = match number {
            3 | 6 => NON_GRAPHIC | GAP | BBC_GAP,
            7 => NON_GRAPHIC | GAP | TELETEXT,
            11 | 14 | 17 => GAP,
            23 => HIGH_RES_MONO | DOUBLE_VERTICAL,
            _ => 0,
        };
        let log2_bpc = log2_bpp + u32::from(matches!(number, 2 | 4 | 5 | 10));
        let line_length = (width as u32) << log2_bpc >> 3;
        let lines = if height == 250 { 256 } else { height as u32 };
        let mut mode = Self {
            flags,
            last_column: width / 8 - 1,
            last_row: 0,
            last_colour: if flags & BBC_GAP != 0 { 1 } else { [1, 3, 15, 63][log2_bpp as usize] },
            x_eig,
            y_eig,
            line_length,
            screen_size: line_length * lines * if flags & TELETEXT != 0 { 2 } else { 1 },
            y_shift: if line_length.is_multiple_of(80) && number < 29 { (line_length / 5).ilog2() } else { 0 },
            log2_bpp,
            log2_bpc,
            last_x: width - 1,
            last_y: height - 1,
        };
        mode.last_row = height / mode.row_height() - 1;
        Some(mode)
    }

    pub fn variables(&self) -> [u32; 13] {
        [
            self.flags,
            self.last_column as u32,
            self.last_row as u32,
            self.last_colour,
            self.x_eig,
            self.y_eig,
            self.line_length,
            self.screen_size,
            self.y_shift,
            self.log2_bpp,
            self.log2_bpc,
            self.last_x as u32,
            self.last_y as u32,
        ]
    }

    /// From a module's workspace list. Each value is held to what VIDC could show, so no sum on them overflows.
    pub fn from_variables(v: [u32; 13]) -> Self {
        let log2_bpp = v[9].min(3);
        Self {
            flags: v[0],
            last_column: v[1].min(255) as i32,
            last_row: v[2].min(255) as i32,
            last_colour: v[3].min(255),
            x_eig: v[4].min(5),
            y_eig: v[5].min(5),
            line_length: v[6].clamp(1, 4096),
            screen_size: v[7].clamp(1, 4 << 20),
            y_shift: v[8],
            log2_bpp,
            log2_bpc: v[10].clamp(log2_bpp, 4),
            last_x: v[11].min(4095) as i32,
            last_y: v[12].min(2047) as i32,
        }
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// In a mode whose pixels are each stored twice, takes the halves as pixels.
    pub fn in_halves(self) -> Self {
        let doubling = self.log2_bpc - self.log2_bpp;
        let last_x = ((self.last_x + 1) << doubling) - 1;
        Self { log2_bpc: self.log2_bpp, x_eig: self.x_eig.saturating_sub(doubling), last_x, ..self }
    }

    pub fn is_256_colour(&self) -> bool {
        self.log2_bpp == 3
    }

    /// The lines from one row of text to the next.
    pub fn row_height(&self) -> i32 {
        (if self.has(GAP) { 10 } else { 8 }) << u32::from(self.has(DOUBLE_VERTICAL))
    }

    pub fn pixel_mask(&self) -> u32 {
        (1 << (1 << self.log2_bpp)) - 1
    }

    /// A word filled with one pixel value.
    pub fn solid(&self, pixel: u32) -> u32 {
        (pixel & self.pixel_mask()) * (u32::MAX / self.pixel_mask())
    }
}

impl Mode {
    /// The blank mode is that of a machine not yet started.
    pub fn suits_a_screen(&self) -> bool {
        *self == Self::from_variables(self.variables()) || *self == Self::default()
    }

    pub fn suits_a_sprite(&self) -> bool {
        let small = Self { last_column: 0, last_row: 0, last_x: 0, last_y: 0, line_length: 1, ..*self };
        let sizes = [self.last_column, self.last_row, self.last_x, self.last_y, self.line_length as i32];
        small.suits_a_screen() && !self.has(TELETEXT) && sizes.iter().all(|size| (0..=1 << 16).contains(size))
    }
}
