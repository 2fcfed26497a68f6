//! OS_Word's reasons.

named! {
    pub const READ_LINE: u8 = 0;
    pub const READ_SYSTEM_CLOCK: u8 = 1;
    pub const WRITE_SYSTEM_CLOCK: u8 = 2;
    pub const READ_INTERVAL_TIMER: u8 = 3;
    pub const WRITE_INTERVAL_TIMER: u8 = 4;
    pub const SOUND: u8 = 7;
    pub const ENVELOPE: u8 = 8;
    pub const READ_PIXEL: u8 = 9;
    pub const READ_CHARACTER_DEFINITION: u8 = 10;
    pub const READ_PALETTE: u8 = 11;
    pub const WRITE_PALETTE: u8 = 12;
    pub const READ_GRAPHICS_CURSORS: u8 = 13;
    pub const READ_TIME_OF_DAY: u8 = 14;
    pub const WRITE_TIME_OF_DAY: u8 = 15;
    pub const POINTER_AND_MOUSE: u8 = 21;
    pub const SET_SCREEN_BASE: u8 = 22;
}
