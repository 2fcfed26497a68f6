//! What BASIC's work takes on RISC OS 3.10, in microseconds of an A3000 in mode 12. `docs/basic.md` has the method.

/// How far the interpreter runs ahead of an ARM2's clock: about a millisecond.
pub const TURN: u32 = 1000;
/// How many times faster an ARM3 is.
pub const SPEED_WITH_CACHE: u32 = 5;

// Getting through the text.
pub const LINE: u32 = 2;
pub const SPACE: u32 = 1;
pub const STATEMENT: u32 = 3;
pub const LINE_SKIPPED: u32 = 7;
pub const LINE_FOUND: u32 = 13;

// The parts of an expression.
pub const EXPRESSION: u32 = 5;
pub const CONSTANT: u32 = 7;
pub const HEX_DIGIT: u32 = 6;
pub const TEXT_CONSTANT: u32 = 8;
pub const VARIABLE: u32 = 10;
pub const INDIRECTION: u32 = 20;
pub const OFFSET: u32 = 8;
pub const ELEMENT: u32 = 8;
pub const SUBSCRIPT: u32 = 8;
pub const BRACKETS: u32 = 6;
pub const OPERATOR: u32 = 14;
pub const COMPARISON: u32 = 18;
pub const FUNCTION: u32 = 7;
pub const TEXT_FUNCTION: u32 = 20;
pub const CONVERSION: u32 = 8;

// Arithmetic, on top of its operator or function.
pub const QUOTIENT_BIT: u32 = 4;
pub const REAL_LOAD: u32 = 3;
pub const REAL_ADD: u32 = 11;
pub const REAL_MULTIPLY: u32 = 15;
pub const REAL_DIVIDE: u32 = 55;
/// Division by a power of two.
pub const REAL_HALVING: u32 = 3;
pub const REAL_POWER: u32 = 570;
pub const SQUARE_ROOT: u32 = 100;
pub const SINE: u32 = 240;
pub const TANGENT: u32 = 275;
pub const ARC_SINE: u32 = 260;
pub const ARC_TANGENT: u32 = 340;
pub const LOGARITHM: u32 = 250;
pub const EXPONENTIAL: u32 = 280;
pub const RANDOM: u32 = 38;
pub const NUMBER_TO_TEXT: u32 = 100;
pub const DIGIT: u32 = 14;
pub const TEXT_TO_NUMBER: u32 = 20;
pub const EVALUATE: u32 = 90;
pub const TOKENISE_BYTE: u32 = 8;

// Statements.
pub const STORE: u32 = 3;
pub const TEXT_STORE: u32 = 10;
pub const TEXT_JOIN: u32 = 20;
pub const IF: u32 = 6;
pub const FOR: u32 = 28;
pub const NEXT: u32 = 10;
pub const REAL_FOR: u32 = 14;
pub const REAL_NEXT: u32 = 24;
pub const NAMED_NEXT: u32 = 5;
pub const LOOP: u32 = 12;
pub const CALL: u32 = 24;
pub const ARGUMENT: u32 = 18;
pub const LOCAL: u32 = 30;
pub const RETURN_ARGUMENT: u32 = 55;
pub const SUBROUTINE: u32 = 2;
pub const CASE: u32 = 20;
pub const READ: u32 = 20;
pub const SWAP: u32 = 25;
pub const DIM: u32 = 60;
pub const PRINT: u32 = 15;
pub const SYS: u32 = 40;
pub const SWI_NAME: u32 = 950;
pub const REGISTER: u32 = 8;
pub const MACHINE_CODE: u32 = 20;
pub const ARRAY_STATEMENT: u32 = 20;
pub const ASSEMBLER_STATEMENT: u32 = 70;
pub const INSTRUCTION: u32 = 30;
pub const ASSEMBLER_REGISTER: u32 = 15;
pub const ERROR: u32 = 300;

/// For each byte or element, in tenths of a microsecond.
pub mod each {
    pub const COPIED: u32 = 6;
    pub const MOVED: u32 = 29;
    pub const COMPARED: u32 = 36;
    pub const SEARCHED: u32 = 50;
    pub const SKIPPED: u32 = 21;
    pub const PRINTED: u32 = 100;
    pub const FILLED: u32 = 8;
    pub const SUMMED: u32 = 25;
    pub const REAL_ELEMENT: u32 = 300;
    pub const PRODUCT: u32 = 440;
    pub const EDITED: u32 = 20;
}
