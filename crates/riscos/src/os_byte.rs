//! OS_Byte's reasons.

named! {
    pub const VERSION: u8 = 0;
    pub const WRITE_USER_FLAG: u8 = 1;
    pub const SELECT_INPUT: u8 = 2;
    pub const SELECT_OUTPUT: u8 = 3;
    pub const SET_CURSOR_KEYS: u8 = 4;
    pub const SET_PRINTER_TYPE: u8 = 5;
    pub const SET_PRINTER_IGNORE: u8 = 6;
    pub const SERIAL_RECEIVE_RATE: u8 = 7;
    pub const SERIAL_TRANSMIT_RATE: u8 = 8;
    pub const SET_FIRST_FLASH_PERIOD: u8 = 9;
    pub const SET_SECOND_FLASH_PERIOD: u8 = 10;
    pub const SET_REPEAT_DELAY: u8 = 11;
    pub const SET_REPEAT_RATE: u8 = 12;
    pub const DISABLE_EVENT: u8 = 13;
    pub const ENABLE_EVENT: u8 = 14;
    pub const FLUSH_BUFFERS: u8 = 15;
    pub const RESET_FUNCTION_KEYS: u8 = 18;
    pub const AWAIT_VSYNC: u8 = 19;
    pub const RESET_FONT: u8 = 20;
    pub const FLUSH_BUFFER: u8 = 21;
    pub const RESET_FONT_GROUP: u8 = 25;
    pub const COUNTRY: u8 = 70;
    pub const ALPHABET: u8 = 71;
    pub const SELECT_POINTER: u8 = 106;
    pub const SELECT_DRIVER_BANK: u8 = 112;
    pub const SELECT_DISPLAY_BANK: u8 = 113;
    pub const SET_SHADOW: u8 = 114;
    pub const READ_VDU_STATUS: u8 = 117;
    pub const UPDATE_KEYBOARD_LIGHTS: u8 = 118;
    pub const WRITE_KEYS_PRESSED: u8 = 120;
    pub const SCAN_KEYBOARD: u8 = 121;
    pub const SCAN_KEYBOARD_FROM_16: u8 = 122;
    pub const CLEAR_ESCAPE: u8 = 124;
    pub const SET_ESCAPE: u8 = 125;
    pub const ACKNOWLEDGE_ESCAPE: u8 = 126;
    pub const IS_END_OF_FILE: u8 = 127;
    pub const ADVAL: u8 = 128;
    pub const INKEY: u8 = 129;
    pub const READ_HIGH_ADDRESS: u8 = 130;
    pub const READ_HIGH_WATER_MARK: u8 = 131;
    pub const READ_TEXT_CURSOR: u8 = 134;
    pub const READ_CHARACTER_AND_MODE: u8 = 135;
    pub const INSERT_IN_BUFFER: u8 = 138;
    pub const OPT: u8 = 139;
    pub const SERVICE_CALL: u8 = 143;
    pub const TELEVISION: u8 = 144;
    pub const REMOVE_FROM_BUFFER: u8 = 145;
    pub const EXAMINE_BUFFER: u8 = 152;
    pub const INSERT_CHECKING_ESCAPE: u8 = 153;
    pub const SERIAL_FORMAT: u8 = 156;
    pub const PUT_BYTE: u8 = 157;
    pub const READ_VDU_VARIABLE: u8 = 160;
    pub const READ_CMOS: u8 = 161;
    pub const WRITE_CMOS: u8 = 162;
    pub const GRAPHICS_INFORMATION: u8 = 163;
    pub const READ_OUTPUT_CURSOR: u8 = 165;
}

/// The reasons from 166 up, each of which reads and writes one byte.
pub mod variable {
    pub const FIRST: u8 = 166;

    named! {
        pub const VSYNC_COUNT: u8 = 176;
        pub const INPUT_SOURCE: u8 = 177;
        pub const KEYBOARD_SEMAPHORE: u8 = 178;
        pub const HIGH_WATER_MARK: u8 = 180;
        pub const BASIC_SOCKET: u8 = 187;
        pub const SERIAL_IS_FREE: u8 = 191;
        pub const SERIAL_CONTROL: u8 = 192;
        pub const FLASH_COUNTER: u8 = 193;
        pub const SECOND_FLASH_PERIOD: u8 = 194;
        pub const FIRST_FLASH_PERIOD: u8 = 195;
        pub const REPEAT_DELAY: u8 = 196;
        pub const REPEAT_RATE: u8 = 197;
        pub const EXEC_HANDLE: u8 = 198;
        pub const SPOOL_HANDLE: u8 = 199;
        pub const BREAK_AND_ESCAPE: u8 = 200;
        pub const KEYBOARD_DISABLED: u8 = 201;
        pub const KEYBOARD_STATUS: u8 = 202;
        pub const SOUND_SUPPRESSED: u8 = 210;
        pub const BELL_CHANNEL: u8 = 211;
        pub const BELL_VOLUME: u8 = 212;
        pub const BELL_PITCH: u8 = 213;
        pub const BELL_DURATION: u8 = 214;
        pub const START_MESSAGE: u8 = 215;
        pub const PAGED_LINES: u8 = 217;
        pub const VDU_QUEUE_LENGTH: u8 = 218;
        pub const TAB_CHARACTER: u8 = 219;
        pub const ESCAPE_CHARACTER: u8 = 220;
        /// Eight of them: for codes &C0 to &FF, and then &80 to &BF.
        pub const FUNCTION_KEY_BASES: u8 = 221;
        pub const ESCAPE_STATUS: u8 = 229;
        pub const ESCAPE_EFFECTS: u8 = 230;
        pub const OUTPUT_STREAMS: u8 = 236;
        pub const CURSOR_KEYS: u8 = 237;
        pub const KEYPAD_BASE: u8 = 238;
        pub const USER_FLAG: u8 = 241;
        pub const SERIAL_RATES: u8 = 242;
        pub const PRINTER_TYPE: u8 = 245;
        pub const PRINTER_IGNORE: u8 = 246;
        pub const DRIVER_BANK: u8 = 250;
        pub const DISPLAY_BANK: u8 = 251;
        pub const LANGUAGE: u8 = 252;
    }
}
