//! What drawing takes, fitted to the time that RISC OS 3.10 is seen to take on an A3000 and an A5000.

/// Memory cycles, on a processor without a cache and on one with.
#[derive(Clone, Copy)]
pub struct Cost {
    plain: u32,
    cached: u32,
}

impl Cost {
    pub fn cycles(self, has_cache: bool) -> u32 {
        if has_cache { self.cached } else { self.plain }
    }
}

const fn cost(plain: u32, cached: u32) -> Cost {
    Cost { plain, cached }
}

/// A byte that follows a control code.
pub const PARAMETER: Cost = cost(130, 75);
/// A change of a graphics colour or tint, by the VDU stream and by OS_SetColour.
pub const INK: Cost = cost(2300, 875);
pub const SET_COLOUR: Cost = cost(2750, 1275);
pub const READ_POINT: Cost = cost(400, 190);
/// Any PLOT, before it draws.
pub const PLOT: Cost = cost(375, 200);
pub const POINT: Cost = cost(130, 25);

/// A horizontal run of pixels, and each 16 bytes of one that is stored or is combined with the screen.
pub const SPAN: Cost = cost(162, 70);
pub const STORED: Cost = cost(11, 10);
pub const COMBINED: Cost = cost(40, 22);

pub const LINE: Cost = cost(260, 120);
pub const LINE_COLUMN: Cost = cost(31, 10);
pub const LINE_ROW: Cost = cost(47, 23);
/// Finding where a line enters the window.
pub const LINE_CLIPPING: Cost = cost(500, 450);
pub const DOTTED_LINE: Cost = cost(400, 200);
pub const DOTTED_STEP: Cost = cost(75, 32);

pub const POLYGON: Cost = cost(470, 350);
pub const POLYGON_ROW: Cost = cost(235, 100);

/// The rows of round shapes are counted from the centre to the top.
pub const CIRCLE: Cost = cost(620, 250);
pub const CIRCLE_ROW: Cost = cost(170, 65);
/// Each pixel in a quarter of the outline.
pub const CIRCLE_STEP: Cost = cost(350, 155);
pub const ARC: Cost = cost(1300, 700);
pub const ARC_STEP: Cost = cost(425, 185);
pub const SEGMENT: Cost = cost(2700, 1300);
pub const SEGMENT_ROW: Cost = cost(700, 280);
pub const SECTOR: Cost = cost(1300, 650);
pub const SECTOR_ROW: Cost = cost(500, 190);
pub const ELLIPSE: Cost = cost(250, 180);
pub const ELLIPSE_ROW: Cost = cost(750, 265);

/// What a fill adds to each span, and to each 16 bytes of it.
pub const FILL_SPAN: Cost = cost(400, 190);
pub const FILL_SEARCH: Cost = cost(72, 42);

/// A row of a block or a sprite, and each 16 bytes of it.
pub const BLOCK: Cost = cost(400, 350);
pub const BLOCK_ROW: Cost = cost(190, 102);
pub const COPIED: Cost = cost(30, 22);
pub const MASKED: Cost = cost(180, 106);
pub const SPRITE: Cost = cost(900, 600);
pub const SCALED_SPRITE: Cost = cost(1500, 1150);

/// A line of a character at the graphics cursor.
pub const GLYPH_ROW: Cost = cost(150, 40);

/// Each 16 bytes of a text window that is cleared or scrolled.
pub const CLEARED: Cost = cost(6, 7);
pub const SCROLLED: Cost = cost(27, 21);
pub const HARDWARE_SCROLL: Cost = cost(1200, 0);

pub const TELETEXT_CHARACTER: Cost = cost(600, 100);
/// Each cell of the window.
pub const TELETEXT_CLEARED: Cost = cost(60, 45);
pub const TELETEXT_SCROLLED: Cost = cost(25, 15);
