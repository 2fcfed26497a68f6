//! The British keyboard, by the row and column that it reports for each key.

/// The internal key numbers of INKEY and OS_Byte 121; 255 where there is no key.
#[rustfmt::skip]
const NUMBERS: [[u8; 16]; 8] = [
    [112, 113, 114, 115,  20, 116, 117,  22, 118, 119,  30,  28,  29,  32,  31,  44],
    [ 45,  48,  49,  17,  18,  19,  52,  36,  21,  38,  39,  23,  93,  46,  47,  61],
    [ 62,  63,  77,  74,  91,  90,  96,  16,  33,  34,  51,  35,  68,  53,  37,  54],
    [ 55,  56,  88, 120,  89, 105,  78,  27,  42,  43,  59,   4,  65,  81,  50,  67],
    [ 83,  84,  69,  70,  86,  87,  79,  73, 122, 123,  26,  58,   3,  94,  97,  66],
    [ 82,  99, 100,  85, 101, 102, 103, 104,   6,  57, 107, 124, 108,  64,   5,  98],
    [  8,   7,  25,  41, 121, 106,  76,  60, 255, 255, 255, 255, 255, 255, 255, 255],
    [  9,  10,  11, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255],
];

/// What each key puts in the buffer; zero if nothing. From &80 up they are function keys, but for the pound key.
const PLAIN: [[u8; 16]; 7] = [
    *b"\x1B\x81\x82\x83\x84\x85\x86\x87\x88\x89\xCA\xCB\xCC\x80\0\0",
    *b"`1234567890-=\xA3\x08\xCD",
    *b"\x1E\x9F\0/*#\x09qwertyuio",
    *b"p[]\\\x7F\x8B\x9E789-\0asdf",
    *b"ghjkl;'\x0D456+\0\\zx",
    *b"cvbnm,./\0\x8F123\0\0 ",
    *b"\0\0\x8C\x8E\x8D0.\x0D\0\0\0\0\0\0\0\0",
];

const SHIFTED: [[u8; 16]; 7] = [
    *b"\x1B\x91\x92\x93\x94\x95\x96\x97\x98\x99\xDA\xDB\xDC\x90\0\0",
    *b"~!@#$%^&*()_+\xA4\x08\xDD",
    *b"\x1E\x8F\0/*#\x09QWERTYUIO",
    *b"P{}|\x7F\x9B\x8E789-\0ASDF",
    *b"GHJKL:\"\x0D456+\0|ZX",
    *b"CVBNM<>?\0\x9F123\0\0 ",
    *b"\0\0\x9C\x9E\x9D0.\x0D\0\0\0\0\0\0\0\0",
];

pub const ESCAPE: u8 = 0x00;
pub const POUND: u8 = 0x1D;
pub const BREAK: u8 = 0x0F;
pub const SCROLL_LOCK: u8 = 0x0E;
pub const NUM_LOCK: u8 = 0x22;
pub const TAB: u8 = 0x26;
pub const CAPS_LOCK: u8 = 0x5D;
const KEYPAD_POINT: u8 = 0x66;
/// Keys are numbered below this, and the mouse's buttons above.
pub const KEY_COUNT: u8 = 0x68;
const NO_KEY: u8 = 255;
pub const MOUSE_ROW: u8 = 7;

// Internal key numbers that stand for either of two keys.
pub const SHIFT: u8 = 0;
pub const CTRL: u8 = 1;
pub const ALT: u8 = 2;

fn look_up(table: &[[u8; 16]], key: u8) -> Option<u8> {
    table.as_flattened().get(usize::from(key)).copied()
}

pub fn number(key: u8) -> u8 {
    look_up(&NUMBERS, key).unwrap_or(255)
}

/// Whether a key answers to an internal key number. Some have a second, kept from the BBC Micro.
pub fn answers_to(key: u8, wanted: u8) -> bool {
    let second = match number(key) {
        3..=8 => number(key) % 3,
        52 => 24,
        23 => 40,
        49 => 71,
        87 => 72,
        only => only,
    };
    wanted != 255 && (wanted == number(key) || wanted == second)
}

pub fn keypad_digit(key: u8) -> Option<u8> {
    const KEYS: [u8; 10] = [0x65, 0x5A, 0x5B, 0x5C, 0x48, 0x49, 0x4A, 0x37, 0x38, 0x39];
    KEYS.iter().position(|&digit| digit == key).map(|digit| digit as u8)
}

pub fn is_on_keypad(key: u8) -> bool {
    const SIGNS: [u8; 7] = [0x23, 0x24, 0x25, 0x3A, 0x4B, KEYPAD_POINT, 0x67];
    keypad_digit(key).is_some() || SIGNS.contains(&key)
}

/// The key that another stands for while Num Lock is off, if any.
pub fn without_num_lock(key: u8) -> Option<u8> {
    const DELETE: u8 = 0x34;
    /// Insert, Copy, Down, Page Down, Left, nothing, Right, Home, Up and Page Up.
    const BY_DIGIT: [u8; 10] = [0x1F, 0x35, 0x63, 0x36, 0x62, NO_KEY, 0x64, 0x20, 0x59, 0x21];
    match keypad_digit(key) {
        Some(digit) => Some(BY_DIGIT[usize::from(digit)]).filter(|&key| key != NO_KEY),
        None => Some(if key == KEYPAD_POINT { DELETE } else { key }),
    }
}

/// Whether a key acts once when it goes down and again when it comes up, and never repeats.
pub fn is_shifting(key: u8) -> bool {
    key == ESCAPE || character(key, false, false).is_none()
}

/// Whether what a key types depends on more than Shift, Ctrl and Caps Lock.
pub fn is_special(key: u8) -> bool {
    is_shifting(key) || is_on_keypad(key) || matches!(key, TAB | POUND)
}

/// Shift and Ctrl each flip a bit of a function key's code.
pub fn with_modifiers(code: u8, shift: bool, ctrl: bool) -> u8 {
    if code < 0x80 { code } else { code ^ u8::from(shift) << 4 ^ u8::from(ctrl) << 5 }
}

pub fn character(key: u8, shift: bool, ctrl: bool) -> Option<u8> {
    let character = look_up(if shift { &SHIFTED } else { &PLAIN }, key).filter(|&character| character != 0)?;
    if !ctrl || is_on_keypad(key) {
        return Some(character);
    }
    match look_up(&PLAIN, key)? {
        _ if key == POUND => None,
        // These three go by the signs above them.
        b'2' | b'6' | b'-' => look_up(&SHIFTED, key).map(|sign| sign & 31),
        digit @ b'0'..=b'9' => Some(digit - b'0'),
        letter @ (b'a'..=b'z' | b'['..=b']') => Some(letter & 31),
        b'!'..=b'~' => None,
        _ => Some(with_modifiers(character, false, true)),
    }
}
