//! The reasons in R0 of the SWIs that have many, besides OS_Byte and OS_Word.

pub mod fs_control {
    named! {
        pub const SET_DIRECTORY: u32 = 0;
        pub const SET_LIBRARY: u32 = 1;
        pub const START_APPLICATION: u32 = 2;
        pub const RUN: u32 = 4;
        pub const CATALOGUE: u32 = 5;
        pub const EXAMINE: u32 = 6;
        pub const CATALOGUE_LIBRARY: u32 = 7;
        pub const EXAMINE_LIBRARY: u32 = 8;
        pub const INFO: u32 = 9;
        pub const OPT: u32 = 10;
        pub const SET_TEMPORARY_SYSTEM: u32 = 11;
        pub const ADD_SYSTEM: u32 = 12;
        pub const LOOK_UP_SYSTEM: u32 = 13;
        pub const SELECT_SYSTEM: u32 = 14;
        pub const BOOT: u32 = 15;
        pub const REMOVE_SYSTEM: u32 = 16;
        pub const ADD_SECONDARY_MODULE: u32 = 17;
        pub const TYPE_TO_NAME: u32 = 18;
        pub const RESTORE_SYSTEM: u32 = 19;
        pub const READ_MODULE_BASE: u32 = 20;
        pub const READ_SYSTEM_HANDLE: u32 = 21;
        pub const SHUT: u32 = 22;
        pub const SHUT_DOWN: u32 = 23;
        pub const ACCESS: u32 = 24;
        pub const RENAME: u32 = 25;
        pub const COPY: u32 = 26;
        pub const WIPE: u32 = 27;
        pub const COUNT: u32 = 28;
        pub const READ_SECONDARY_MODULE_BASE: u32 = 30;
        pub const NAME_TO_TYPE: u32 = 31;
        pub const FILE_INFO: u32 = 32;
        pub const READ_SYSTEM_NAME: u32 = 33;
        pub const RESERVED: u32 = 34;
        pub const REMOVE_IMAGE_SYSTEM: u32 = 36;
        pub const CANONICALISE: u32 = 37;
        pub const INFO_TO_TYPE: u32 = 38;
        pub const SET_USER_ROOT: u32 = 39;
        pub const BACK: u32 = 40;
        pub const READ_DEFECTS: u32 = 41;
        pub const ADD_DEFECT: u32 = 42;
        pub const NO_DIRECTORY: u32 = 43;
        pub const NO_USER_ROOT: u32 = 44;
        pub const NO_LIBRARY: u32 = 45;
        pub const READ_USED_SPACE: u32 = 46;
        pub const WRITE_BOOT_OPTION: u32 = 48;
        pub const READ_FREE_SPACE: u32 = 49;
        pub const NAME_DISC: u32 = 50;
        pub const STAMP_IMAGE: u32 = 51;
        pub const OBJECT_AT_OFFSET: u32 = 52;
        pub const READ_GIVEN_DIRECTORY: u32 = 54;
    }
}

pub mod os_args {
    named! {
        pub const READ_POINTER: u32 = 0;
        pub const WRITE_POINTER: u32 = 1;
        pub const READ_EXTENT: u32 = 2;
        pub const WRITE_EXTENT: u32 = 3;
        pub const READ_ALLOCATED: u32 = 4;
        pub const IS_AT_END: u32 = 5;
        pub const ENSURE_SIZE: u32 = 6;
        pub const READ_NAME: u32 = 7;
        pub const READ_STATUS: u32 = 254;
        pub const FLUSH: u32 = 255;
    }
}

pub mod os_file {
    named! {
        pub const SAVE: u32 = 0;
        pub const WRITE_INFO: u32 = 1;
        pub const WRITE_LOAD: u32 = 2;
        pub const WRITE_EXEC: u32 = 3;
        pub const WRITE_ATTRIBUTES: u32 = 4;
        pub const READ_INFO: u32 = 5;
        pub const DELETE: u32 = 6;
        pub const CREATE: u32 = 7;
        pub const CREATE_DIRECTORY: u32 = 8;
        pub const STAMP: u32 = 9;
        pub const SAVE_TYPED: u32 = 10;
        pub const CREATE_TYPED: u32 = 11;
        pub const LOAD_ON_PATH: u32 = 12;
        pub const READ_INFO_ON_PATH: u32 = 13;
        pub const LOAD_ON_VARIABLE: u32 = 14;
        pub const READ_INFO_ON_VARIABLE: u32 = 15;
        pub const LOAD_EXACTLY: u32 = 16;
        pub const READ_INFO_EXACTLY: u32 = 17;
        pub const SET_TYPE: u32 = 18;
        pub const MAKE_ERROR: u32 = 19;
        pub const READ_TYPE: u32 = 20;
        pub const READ_TYPE_ON_PATH: u32 = 21;
        pub const READ_TYPE_ON_VARIABLE: u32 = 22;
        pub const READ_TYPE_EXACTLY: u32 = 23;
        pub const READ_BLOCK_SIZE: u32 = 24;
        pub const LOAD: u32 = 255;
    }
}

pub mod os_gbpb {
    named! {
        pub const WRITE_AT: u32 = 1;
        pub const WRITE: u32 = 2;
        pub const READ_AT: u32 = 3;
        pub const READ: u32 = 4;
        pub const READ_DISC_NAME: u32 = 5;
        pub const READ_DIRECTORY_NAME: u32 = 6;
        pub const READ_LIBRARY_NAME: u32 = 7;
        pub const READ_COUNTED_NAMES: u32 = 8;
        pub const READ_NAMES: u32 = 9;
        pub const READ_ENTRIES: u32 = 10;
        pub const READ_ENTRIES_WITH_DATES: u32 = 11;
        pub const READ_ENTRIES_WITH_TYPES: u32 = 12;
    }
}

pub mod os_module {
    named! {
        pub const RUN: u32 = 0;
        pub const LOAD: u32 = 1;
        pub const ENTER: u32 = 2;
        pub const REINITIALISE: u32 = 3;
        pub const KILL: u32 = 4;
        pub const DESCRIBE_RMA: u32 = 5;
        pub const CLAIM: u32 = 6;
        pub const FREE: u32 = 7;
        pub const TIDY: u32 = 8;
        pub const CLEAR: u32 = 9;
        pub const INSERT: u32 = 10;
        pub const COPY_AND_INSERT: u32 = 11;
        pub const ENUMERATE: u32 = 12;
        pub const RESIZE_BLOCK: u32 = 13;
        pub const NEW_INSTANCE: u32 = 14;
        pub const RENAME_INSTANCE: u32 = 15;
        pub const PREFER_INSTANCE: u32 = 16;
        pub const ADD_PODULE_MODULE: u32 = 17;
        pub const LOOK_UP: u32 = 18;
        pub const ENUMERATE_ROM: u32 = 19;
        pub const ENUMERATE_ROM_WITH_VERSION: u32 = 20;
    }
}

pub mod serial_op {
    named! {
        pub const STATE: u32 = 0;
        pub const FORMAT: u32 = 1;
        pub const SEND_BREAK: u32 = 2;
        pub const SEND_BYTE: u32 = 3;
        pub const GET_BYTE: u32 = 4;
        pub const RECEIVE_RATE: u32 = 5;
        pub const TRANSMIT_RATE: u32 = 6;
        pub const INTERNAL: u32 = 7;
        pub const THRESHOLD: u32 = 8;
    }
}

pub mod sprite_op {
    named! {
        pub const SAVE_SCREEN: u32 = 2;
        pub const LOAD_SCREEN: u32 = 3;
        pub const READ_AREA: u32 = 8;
        pub const CLEAR_AREA: u32 = 9;
        pub const LOAD_FILE: u32 = 10;
        pub const MERGE_FILE: u32 = 11;
        pub const SAVE_FILE: u32 = 12;
        pub const READ_NAME: u32 = 13;
        pub const GET: u32 = 14;
        pub const CREATE: u32 = 15;
        pub const GET_AT: u32 = 16;
        pub const SELECT: u32 = 24;
        pub const DELETE: u32 = 25;
        pub const RENAME: u32 = 26;
        pub const COPY: u32 = 27;
        pub const PUT: u32 = 28;
        pub const CREATE_MASK: u32 = 29;
        pub const REMOVE_MASK: u32 = 30;
        pub const INSERT_ROW: u32 = 31;
        pub const DELETE_ROW: u32 = 32;
        pub const FLIP_VERTICALLY: u32 = 33;
        pub const PUT_AT: u32 = 34;
        pub const APPEND: u32 = 35;
        pub const SET_POINTER: u32 = 36;
        pub const PALETTE: u32 = 37;
        pub const READ_INFO: u32 = 40;
        pub const READ_PIXEL: u32 = 41;
        pub const WRITE_PIXEL: u32 = 42;
        pub const READ_MASK: u32 = 43;
        pub const WRITE_MASK: u32 = 44;
        pub const INSERT_COLUMN: u32 = 45;
        pub const DELETE_COLUMN: u32 = 46;
        pub const FLIP_HORIZONTALLY: u32 = 47;
        pub const PLOT_MASK: u32 = 48;
        pub const PLOT_MASK_AT: u32 = 49;
        pub const PLOT_MASK_SCALED: u32 = 50;
        pub const PAINT_CHARACTER: u32 = 51;
        pub const PUT_SCALED: u32 = 52;
        pub const PUT_GREY_SCALED: u32 = 53;
        pub const REMOVE_LEFT_WASTAGE: u32 = 54;
        pub const PLOT_MASK_TRANSFORMED: u32 = 55;
        pub const PUT_TRANSFORMED: u32 = 56;
        pub const CHANGE_ROWS: u32 = 57;
        pub const CHANGE_COLUMNS: u32 = 58;
        pub const OUTPUT_TO_SPRITE: u32 = 60;
        pub const OUTPUT_TO_MASK: u32 = 61;
        pub const READ_SAVE_AREA_SIZE: u32 = 62;
    }
}

/// The first of each group of eight PLOT codes.
pub mod plot_group {
    pub const LINES: u8 = 0;
    pub const POINT: u8 = 64;
    pub const FILL_LINE_TO_NON_BACKGROUND: u8 = 72;
    pub const TRIANGLE: u8 = 80;
    pub const FILL_RIGHT_TO_BACKGROUND: u8 = 88;
    pub const RECTANGLE: u8 = 96;
    pub const FILL_LINE_TO_FOREGROUND: u8 = 104;
    pub const PARALLELOGRAM: u8 = 112;
    pub const FILL_RIGHT_TO_NON_FOREGROUND: u8 = 120;
    pub const FLOOD_TO_NON_BACKGROUND: u8 = 128;
    pub const FLOOD_TO_FOREGROUND: u8 = 136;
    pub const CIRCLE: u8 = 144;
    pub const FILLED_CIRCLE: u8 = 152;
    pub const ARC: u8 = 160;
    pub const SEGMENT: u8 = 168;
    pub const SECTOR: u8 = 176;
    pub const BLOCK: u8 = 184;
    pub const ELLIPSE: u8 = 192;
    pub const FILLED_ELLIPSE: u8 = 200;
    pub const FIRST_UNUSED: u8 = 208;
    pub const SPRITE: u8 = 232;
    pub const FIRST_FOR_PROGRAMS: u8 = 240;
}
