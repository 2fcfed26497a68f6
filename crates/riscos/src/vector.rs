//! Software vectors.

named! {
    pub const ERROR: u32 = 0x01;
    pub const IRQ: u32 = 0x02;
    pub const WRITE_CHARACTER: u32 = 0x03;
    pub const READ_CHARACTER: u32 = 0x04;
    pub const CLI: u32 = 0x05;
    pub const BYTE: u32 = 0x06;
    pub const WORD: u32 = 0x07;
    pub const FILE: u32 = 0x08;
    pub const ARGS: u32 = 0x09;
    pub const BGET: u32 = 0x0A;
    pub const BPUT: u32 = 0x0B;
    pub const GBPB: u32 = 0x0C;
    pub const FIND: u32 = 0x0D;
    pub const READ_LINE: u32 = 0x0E;
    pub const FS_CONTROL: u32 = 0x0F;
    pub const EVENT: u32 = 0x10;
    pub const INSERT: u32 = 0x14;
    pub const REMOVE: u32 = 0x15;
    pub const COUNT_OR_PURGE: u32 = 0x16;
    pub const UNKNOWN_VDU_23: u32 = 0x17;
    pub const UNKNOWN_SWI: u32 = 0x18;
    pub const UNKNOWN_PLOT: u32 = 0x19;
    pub const MOUSE: u32 = 0x1A;
    pub const TICKER: u32 = 0x1C;
    pub const UPCALL: u32 = 0x1D;
    pub const CHANGE_ENVIRONMENT: u32 = 0x1E;
    pub const SPRITE: u32 = 0x1F;
    pub const PALETTE: u32 = 0x23;
}

/// Every vector's number is below this.
pub const COUNT: u32 = 0x30;
