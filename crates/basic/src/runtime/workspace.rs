//! BASIC's workspace, from &8000 up to PAGE. The places that are published, by the table at R14, are RISC OS's.

/// The latest error's message, with a zero after it.
pub const REPORT: u32 = 0x8000;
/// Strings on their way to and from the system, and the error handler's buffer.
pub const STRING_BUFFER: u32 = 0x8100;
/// The line that was typed, tokenised.
pub const TYPED_LINE: u32 = 0x8200;
/// The first free string of each size, in words.
pub const FREE_STRINGS: u32 = 0x8300;
/// The first variable with each initial letter.
pub const VARIABLE_LISTS: u32 = 0x8404;
/// The first procedure or function with each hash of its name.
pub const ROUTINE_LISTS: u32 = 0x8500;
pub const LISTS_END: u32 = 0x8580;

/// A SWI and a branch, or the address of machine code. The ROM knows these two places.
pub const CALL_SLOT: u32 = 0x8580;
/// A block for OS_Word and its like.
pub const CONTROL_BLOCK: u32 = 0x85C0;

pub const COUNT: u32 = 0x85F8;
/// One less than WIDTH.
pub const WIDTH: u32 = 0x85FC;
/// `@%`, which `A%` to `Z%` follow.
pub const FORMAT: u32 = 0x8600;
pub const PAGE: u32 = 0x866C;
pub const TOP: u32 = 0x8670;
/// The end of the variables: `END`.
pub const HEAP_END: u32 = 0x8674;
pub const LOMEM: u32 = 0x8678;
pub const HIMEM: u32 = 0x867C;
pub const ERL: u32 = 0x8680;
/// The statement after `ON ERROR`, or 0.
pub const HANDLER: u32 = 0x8684;
/// How far below HIMEM the stack is put for that handler.
pub const HANDLER_DEPTH: u32 = 0x8688;
pub const ERR: u32 = 0x868C;
/// Bit 7 of the first byte is set by the escape handler.
pub const ESCAPE: u32 = 0x8690;
/// The comma or the line's end before the next item of DATA.
pub const DATA: u32 = 0x8694;
/// The handle of the file that TRACE writes to, or 0.
pub const TRACE_FILE: u32 = 0x8698;
/// Lines numbered below this are traced.
pub const TRACE_LIMIT: u32 = 0x869C;
/// The first of the libraries that LIBRARY has loaded, and of those that INSTALL has.
pub const LIBRARIES: u32 = 0x86A0;
pub const INSTALLED: u32 = 0x86A4;
/// OVERLAY's array of file names, or 0.
pub const OVERLAY_NAMES: u32 = 0x86A8;
pub const MEMORY_LIMIT: u32 = 0x86AC;
pub const OVERLAY_AREA: u32 = 0x86B0;
/// Which of the names is loaded, counting from 1.
pub const OVERLAY_LOADED: u32 = 0x86B8;
/// The stack pointer and the present statement, while ARM code runs.
pub const STACK: u32 = 0x86BC;
pub const POSITION: u32 = 0x86C0;
/// The assembler's OPT.
pub const OPTION: u32 = 0x86C4;
pub const LIST_OPTION: u32 = 0x86C8;
/// Whether BASIC ends when its program does.
pub const QUITS: u32 = 0x86CC;
/// Five bytes.
pub const SEED: u32 = 0x86D0;
pub const TRACES_CALLS: u32 = 0x86D8;
pub const TRACE_WAITS: u32 = 0x86DC;
/// AUTO's next line number, and its step, which is 0 when it is off.
pub const AUTO_LINE: u32 = 0x86E0;
pub const AUTO_STEP: u32 = 0x86E4;
/// For a debugger: where the next turn starts, or 0 if the last ended in the middle of a statement.
pub const NEXT_STATEMENT: u32 = 0x86E8;

/// What machine code gets in R8. The published places are given as offsets from it.
pub const BASE: u32 = 0x8700;
/// The addresses of lines that were lately gone to, by the low bits of their numbers.
pub const LINE_CACHE: u32 = 0x8700;
pub const LINE_CACHE_SIZE: u32 = 0x200;
/// Bytes on their way to the screen.
pub const OUTPUT: u32 = 0x8900;
pub const OUTPUT_SIZE: u32 = 0x600;
/// Where PAGE is at first.
pub const END: u32 = 0x8F00;

/// The address of `@%` or of one of `A%` to `Z%`.
pub const fn resident(letter: u8) -> u32 {
    FORMAT + (letter - b'@') as u32 * 4
}
