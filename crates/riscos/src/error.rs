//! Error numbers, as RISC OS 3.10 gives them. Where it gives one number for two faults, each has a name.
//!
//! The conformance cases in `crates/os/tests` check those that a call can be made to give.

pub const ESCAPE: u32 = 0x11;
pub const NO_MEMORY_FOR_MODE: u32 = 0x19;
pub const VERSION: u32 = 0xF7;
pub const BAD_KEY: u32 = 0xFB;
pub const BAD_ADDRESS: u32 = 0xFC;
pub const BAD_STRING: u32 = 0xFD;
pub const BAD_COMMAND: u32 = 0xFE;
pub const SYNTAX: u32 = 0xDC;

// The processor's exceptions.
pub const UNDEFINED_INSTRUCTION: u32 = 0x8000_0000;
pub const PREFETCH_ABORT: u32 = 0x8000_0001;
pub const DATA_ABORT: u32 = 0x8000_0002;
pub const ADDRESS_EXCEPTION: u32 = 0x8000_0003;
pub const BREAKPOINT: u32 = 0x8000_0004;
pub const BRANCH_THROUGH_ZERO: u32 = 0x8000_0005;

// Modules.
pub const NOT_A_MODULE: u32 = 0x100;
pub const RMA_FULL: u32 = 0x101;
pub const MODULE_NOT_FOUND: u32 = 0x102;
pub const MODULE_CANNOT_BE_KILLED: u32 = 0x103;
pub const BAD_MODULE_REASON: u32 = 0x105;
pub const NOT_IN_ROM: u32 = 0x106;
pub const NO_MORE_MODULES: u32 = 0x108;
pub const NO_MORE_INSTANCES: u32 = 0x109;
pub const NO_INSTANCE_NAMED: u32 = 0x10A;
pub const INSTANCE_EXISTS: u32 = 0x10B;
pub const INSTANCE_NOT_FOUND: u32 = 0x10C;
pub const BAD_MODULE_HEADER: u32 = 0x10E;
pub const MODULE_TOO_OLD: u32 = 0x10F;
pub const SWI_OUT_OF_RANGE: u32 = 0x110;

// Variables, expressions and numbers.
pub const BAD_VARIABLE_NAME: u32 = 0x121;
pub const BAD_VARIABLE_TYPE: u32 = 0x122;
pub const VARIABLE_NOT_FOUND: u32 = 0x124;
pub const EXPRESSION_TOO_DEEP: u32 = 0x161;
pub const MISMATCHED_BRACKETS: u32 = 0x162;
pub const MISSING_OPERAND: u32 = 0x164;
pub const NOT_AN_INTEGER: u32 = 0x166;
pub const UNKNOWN_OPERAND: u32 = 0x168;
pub const DIVISION_BY_ZERO: u32 = 0x169;
pub const BAD_BASE: u32 = 0x16A;
pub const BAD_NUMBER: u32 = 0x16B;
pub const NUMBER_TOO_BIG: u32 = 0x16C;
pub const BAD_DATE_FIELD: u32 = 0x2C2;

// Heaps and memory.
pub const BAD_HEAP_REASON: u32 = 0x180;
pub const CANNOT_START_HEAP: u32 = 0x181;
pub const BAD_HEAP_DESCRIPTOR: u32 = 0x182;
pub const HEAP_CORRUPTED: u32 = 0x183;
pub const HEAP_FULL: u32 = 0x184;
pub const NOT_A_HEAP_BLOCK: u32 = 0x185;
pub const CANNOT_EXTEND_HEAP: u32 = 0x186;
pub const CANNOT_SHRINK_HEAP: u32 = 0x187;
pub const BAD_DYNAMIC_AREA: u32 = 0x105;
pub const CANNOT_MOVE_MEMORY: u32 = 0x1C1;
pub const APPLICATION_SPACE_IN_USE: u32 = 0x1C0;
pub const BAD_PAGE_NUMBER: u32 = 0x1C3;
pub const SYSTEM_HEAP_FULL: u32 = 0x1E3;

// The rest of the kernel.
pub const BAD_VECTOR: u32 = 0x1A0;
pub const BAD_RELEASE: u32 = 0x1A1;
pub const BAD_DEVICE: u32 = 0x1A2;
pub const BAD_HANDLER_NUMBER: u32 = 0x1B0;
pub const TOO_COMPLEX: u32 = 0x1E1;
pub const RETURN_CODE_TOO_BIG: u32 = 0x1E2;
pub const BUFFER_OVERFLOW: u32 = 0x1E4;
pub const TOO_LONG: u32 = 0x1E5;
pub const BAD_TIME_INTERVAL: u32 = 0x1E5;
pub const NO_SUCH_SWI: u32 = 0x1E6;
pub const BAD_NESTING: u32 = 0x1E8;
pub const BAD_PARAMETERS: u32 = 0x1EA;
pub const ARGUMENT_REPEATED: u32 = 0x1EB;
pub const BAD_SYSTEM_INFORMATION_REASON: u32 = 0x1EC;

// Files. A filing system gives those below &100 as its own: see `of_filing_system`.
pub const CANNOT_DELETE_CURRENT_DIRECTORY: u32 = 0x96;
pub const CANNOT_DELETE_LIBRARY: u32 = 0x97;
pub const BAD_OPERATION: u32 = 0xA5;
pub const IS_A_DIRECTORY: u32 = 0xA8;
pub const BAD_DRIVE: u32 = 0xAC;
pub const TYPES_DO_NOT_MATCH: u32 = 0xAF;
pub const BAD_RENAME: u32 = 0xB0;
pub const BAD_COPY: u32 = 0xB1;
pub const DIRECTORY_FULL: u32 = 0xB3;
pub const DIRECTORY_NOT_EMPTY: u32 = 0xB4;
pub const OUTSIDE_FILE: u32 = 0xB7;
pub const ACCESS_VIOLATION: u32 = 0xBD;
pub const TOO_MANY_OPEN_FILES: u32 = 0xC0;
pub const NOT_OPEN_FOR_UPDATE: u32 = 0xC1;
pub const FILE_OPEN: u32 = 0xC2;
pub const LOCKED: u32 = 0xC3;
pub const ALREADY_EXISTS: u32 = 0xC4;
pub const DISC_FULL: u32 = 0xC6;
pub const DISC_ERROR: u32 = 0xC7;
pub const PROTECTED_DISC: u32 = 0xC9;
pub const BAD_FILE_NAME: u32 = 0xCC;
pub const DRIVE_EMPTY: u32 = 0xD3;
pub const DISC_NOT_FOUND: u32 = 0xD4;
pub const DISC_NOT_PRESENT: u32 = 0xD5;
pub const NOT_FOUND: u32 = 0xD6;
pub const BAD_HANDLE: u32 = 0xDE;
pub const END_OF_FILE: u32 = 0xDF;
pub const NO_SUCH_FILING_SYSTEM: u32 = 0xF8;
pub const WILD_CARDS: u32 = 0xFD;
pub const BAD_FS_CONTROL_REASON: u32 = 0x401;
pub const NO_RUN_ACTION: u32 = 0x409;
pub const BAD_FILE_REASON: u32 = 0x402;
pub const BAD_ARGS_REASON: u32 = 0x403;
pub const BAD_GBPB_REASON: u32 = 0x404;
pub const NO_LOAD_ACTION: u32 = 0x409;
pub const NO_MEMORY_FOR_FILE: u32 = 0x411;
pub const ENTRY_OUTSIDE_CODE: u32 = 0x407;
pub const CODE_TOO_LOW: u32 = 0x415;
pub const COPY_INTO_ITSELF: u32 = 0x415;
pub const NESTED_TOO_DEEPLY: u32 = 0x416;
pub const IS_A_FILE: u32 = 0x41C;
pub const BAD_FILE_TYPE: u32 = 0x41D;
pub const PATH_TOO_LONG: u32 = 0x41E;
pub const PATH_HAS_ALTERNATIVES: u32 = 0x424;
pub const PATH_REFERS_TO_ITSELF: u32 = 0x425;
pub const BAD_COMMAND_OPTION: u32 = 0x601;

// Sprites and colours.
pub const NO_SPRITE_MEMORY: u32 = 0x80;
pub const NOT_A_GRAPHICS_MODE: u32 = 0x81;
pub const NO_ROOM_TO_CREATE_SPRITE: u32 = 0x82;
pub const SPRITE_AREA_FULL: u32 = 0x85;
pub const NO_SUCH_SPRITE: u32 = 0x86;
pub const BAD_SPRITE_FILE: u32 = 0x700;
pub const BAD_ROW_OR_COLUMN: u32 = 0x703;
pub const NO_ROOM_TO_INSERT: u32 = 0x706;
pub const SPRITE_EXISTS: u32 = 0x707;
pub const BAD_SPRITE_MODE: u32 = 0x708;
pub const BAD_SPRITE_REASON: u32 = 0x709;
pub const BAD_TRANSLATION_TABLE: u32 = 0x70B;
pub const CANNOT_APPEND_SPRITE: u32 = 0x70E;
pub const PALETTE_BUFFER_TOO_SMALL: u32 = 0xA06;
pub const BAD_COLOUR_MODE: u32 = 0x19;

// Other modules.
pub const BAD_TASK: u32 = 0x291;
pub const BAD_SQUASH_INPUT: u32 = 0x922;
pub const BAD_SOUND_PARAMETER: u32 = 0x2_0000;
pub const BAD_SOUND_CHANNEL: u32 = 0x2_0001;
pub const BAD_STEREO_POSITION: u32 = 0x2_0002;
pub const BAD_SOUND_VOICE: u32 = 0x2_0005;
pub const BAD_STATION: u32 = 0x306;
pub const BAD_NETWORK: u32 = 0x307;
pub const BAD_PODULE_NUMBER: u32 = 0x500;
pub const NO_PODULE: u32 = 0x502;
pub const UNKNOWN_COUNTRY: u32 = 0x641;
pub const BREAKPOINT_NOT_FOUND: u32 = 0x800;
pub const INVALID_VALUE: u32 = 0x801;
pub const BREAKPOINT_TABLE_FULL: u32 = 0x803;
pub const BAD_SERIAL_REASON: u32 = 0x1_3581;
pub const BAD_BAUD_RATE: u32 = 0x1_3583;
pub const NO_IIC_ACKNOWLEDGE: u32 = 0x2_0300;
pub const BAD_BUFFER_SWI: u32 = 0x2_0700;
pub const BUFFER_NOT_KNOWN: u32 = 0x2_0702;
pub const BUFFER_IS_OWNED: u32 = 0x2_0704;
pub const BUFFER_HANDLE_IN_USE: u32 = 0x2_0705;
pub const BUFFER_TOO_SMALL: u32 = 0x2_0706;

/// One of the errors below &100, as the filing system of that number gives it.
pub const fn of_filing_system(system: u8, error: u32) -> u32 {
    0x1_0000 | (system as u32) << 8 | error
}
