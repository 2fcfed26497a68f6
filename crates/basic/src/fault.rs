//! BASIC's errors, with the numbers and words that programs test for.

use syracuse_riscos::error;

use crate::number;

#[derive(Debug, PartialEq, Eq)]
pub struct Description {
    /// Zero is fatal: `ON ERROR` does not catch it.
    pub number: u32,
    pub message: &'static str,
}

pub type Fault = &'static Description;
pub type Result<T = ()> = std::result::Result<T, Fault>;

macro_rules! faults {
    ($($name:ident $number:tt $message:literal)*) => {
        $(pub const $name: Fault = &Description { number: $number, message: $message };)*

        /// Every error that BASIC itself can give a program.
        pub const FAULTS: &[Fault] = &[$($name,)* DATA_ABORT, ADDRESS_EXCEPTION];
    };
}

faults! {
    BAD_IN_CORE_FILE 0 "Incorrect in-core file description"
    BAD_LIST_OPTION 0 "Invalid LISTO option"
    BAD_PROGRAM 0 "Bad program"
    BAD_TWIN_OPTION 0 "Invalid TWINO option"
    CORRUPT_STACK 0 "Corruption of stack"
    NO_IN_CORE_NAME 0 "Missing incore name"
    NO_ROOM 0 "No room"
    NO_SAVED_HANDLER 0 "Error control status not found on stack for RESTORE ERROR"
    SILLY 0 "Silly!"
    STOPPED 0 "Stopped"
    NO_SUCH_MNEMONIC 1 "No such mnemonic"
    NO_SUCH_SUFFIX 1 "No such suffix on EQU"
    ASSEMBLER_LIMIT 2 "Assembler limit reached"
    BAD_IMMEDIATE 2 "Bad immediate constant"
    BAD_OFFSET 2 "Bad address offset"
    BAD_SHIFT 2 "Bad shift"
    BAD_REGISTER 3 "Bad register"
    DUPLICATE_REGISTER 3 "Duplicate register in multiply"
    MISSING_EQUALS 4 "Missing ="
    MISSING_EQUALS_IN_FOR 4 "Missing = in FOR statement"
    MISTAKE 4 "Mistake"
    MISSING_COMMA 5 "Missing ,"
    ARRAY_NEEDED 6 "Type mismatch: array needed"
    ARRAY_PARAMETER_TYPE 6 "Array type mismatch as parameter"
    ARRAY_SIZE 6 "Can't assign to array of this size"
    ARRAY_SWAP_TYPES 6 "Can't SWAP arrays of different types"
    ARRAY_TYPES 6 "Type mismatch between arrays"
    NUMBER_NEEDED 6 "Type mismatch: number needed"
    NUMERIC_ARRAY_NEEDED 6 "Type mismatch: numeric array needed"
    NUMERIC_VARIABLE_NEEDED 6 "Type mismatch: numeric variable needed"
    STRING_ARRAY_NEEDED 6 "Type mismatch: string array needed"
    STRING_NEEDED 6 "Type mismatch: string needed"
    STRING_VARIABLE_NEEDED 6 "Type mismatch: string variable needed"
    NOT_IN_FUNCTION 7 "Not in a function"
    STRING_TOO_LOW 8 "Too low a value for $<number>"
    MISSING_QUOTE 9 "Missing \""
    BAD_DIM 10 "Bad DIM statement"
    DIM_NEEDS_ARRAY 10 "DIM() function needs an array"
    IMPOSSIBLE_DIMENSION 10 "Impossible dimension"
    NEGATIVE_DIM 10 "Can't DIM negative amount"
    REDIMENSIONED 10 "Arrays cannot be redimensioned"
    UNENDED_DIMENSIONS 10 "No end of dimension list )"
    NO_ROOM_FOR_DIM 11 "No room for this DIM"
    NO_ROOM_FOR_DIMENSION 11 "No room for this dimension"
    TOO_LITTLE_MEMORY 11 "Attempt to allocate insufficient memory"
    NOT_LOCAL 12 "Items can only be made local in a function or procedure"
    NOT_IN_PROCEDURE 13 "Not in a procedure"
    BAD_ARRAY_REFERENCE 14 "Reference array incorrect"
    UNDIMENSIONED_ARRAY 14 "Undimensioned array"
    UNKNOWN_ARRAY 14 "Unknown array"
    UNKNOWN_ARRAY_IN_DIM 14 "Unknown array in DIM() function"
    SUBSCRIPT_COUNT 15 "Incorrect number of subscripts"
    SUBSCRIPT_RANGE 15 "Subscript out of range"
    SYNTAX 16 "Syntax error"
    ESCAPE 17 "Escape"
    DIVISION_BY_ZERO 18 "Division by zero"
    STRING_TOO_LONG 19 "String too long"
    ARC_RANGE 20 "Number too big for arc Sine or arc Cosine"
    TOO_BIG 20 "Number too big"
    NEGATIVE_ROOT 21 "Negative root"
    LOGARITHM_RANGE 22 "Logarithm range"
    ACCURACY_LOST 23 "Accuracy lost in Sine/Cosine/Tangent"
    EXPONENT_RANGE 24 "Exponent range"
    ARRAY_NOT_ALLOWED 26 "Can't use array reference here"
    UNKNOWN_VARIABLE 26 "Unknown or missing variable"
    MISSING_CLOSING_BRACE 27 "Missing }"
    MISSING_CLOSING_BRACKET 27 "Missing )"
    MISSING_OPENING_BRACE 27 "Missing {"
    MISSING_OPENING_BRACKET 27 "Missing ("
    MISSING_SQUARE_BRACKET 27 "Missing ]"
    BAD_BINARY 28 "Bad Binary"
    BAD_HEX 28 "Bad Hex"
    HEX_TOO_LARGE 28 "Hex number too large"
    NO_SUCH_ROUTINE 29 "No such function/procedure"
    BAD_CALL 30 "Bad call of function/procedure"
    BAD_ARGUMENTS 31 "Arguments of function/procedure incorrect"
    BAD_ARRAY_ARGUMENT 31 "Invalid array actual parameter"
    BAD_RETURN_ARGUMENT 31 "Invalid RETURN actual parameter"
    NOT_IN_FOR 32 "Not in a FOR loop"
    UNMATCHED_FOR 33 "Can't match FOR"
    BAD_FOR_VARIABLE 34 "Bad FOR control variable"
    ZERO_STEP 35 "The step cannot be zero"
    MISSING_TO 36 "Missing TO"
    NO_ROOM_FOR_CALL 37 "No room for function/procedure call"
    NOT_IN_SUBROUTINE 38 "Not in a subroutine"
    ON_SYNTAX 39 "ON syntax"
    ON_RANGE 40 "ON range"
    NO_SUCH_LINE 41 "No such line"
    NO_SAVED_DATA 42 "DATA pointer not found on stack for RESTORE DATA"
    OUT_OF_DATA 42 "Out of data"
    NOT_IN_REPEAT 43 "Not in a REPEAT loop"
    TOO_NESTED 44 "Too many nested structures"
    MISSING_HASH 45 "Missing #"
    NOT_IN_WHILE 46 "Not in a WHILE loop"
    MISSING_ENDCASE 47 "Missing ENDCASE"
    MISSING_OF 48 "OF missing from CASE statement"
    OF_NOT_LAST 48 "CASE..OF statement must be the last thing on a line"
    MISSING_ENDIF 49 "Missing ENDIF"
    BAD_MOUSE_VARIABLE 50 "Bad MOUSE variable"
    TOO_MANY_INPUTS 51 "Too many input expressions for SYS"
    TOO_MANY_OUTPUTS 51 "Too many output variables for SYS"
    BAD_LIBRARY 52 "Bad program used as function/procedure library"
    NO_ROOM_FOR_LIBRARY 52 "No room for library"
}

pub const DATA_ABORT: Fault =
    &Description { number: error::DATA_ABORT, message: "Internal error: abort on data transfer" };
pub const ADDRESS_EXCEPTION: Fault =
    &Description { number: error::ADDRESS_EXCEPTION, message: "Internal error: address exception" };

impl From<number::Fault> for Fault {
    fn from(fault: number::Fault) -> Self {
        match fault {
            number::Fault::TooBig => TOO_BIG,
            number::Fault::DivisionByZero => DIVISION_BY_ZERO,
            number::Fault::NegativeRoot => NEGATIVE_ROOT,
            number::Fault::LogarithmRange => LOGARITHM_RANGE,
            number::Fault::AccuracyLost => ACCURACY_LOST,
            number::Fault::ExponentRange => EXPONENT_RANGE,
            number::Fault::ArcRange => ARC_RANGE,
        }
    }
}

/// Only a debugger is told this.
pub const NEEDS_RUNNING: Fault = &Description { number: 0, message: "Only the running program can work that out" };
