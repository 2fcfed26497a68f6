//! How each keyword is spelt, and what it means for the text after it.

use super::token::*;
use After::{Name, Operands, Same, Statement, Text};

/// A word of the language.
#[derive(Debug, PartialEq, Eq)]
pub struct Keyword {
    /// As it is listed, with its opening bracket if that is part of it.
    pub name: &'static str,
    /// Its token, of one byte or two.
    pub bytes: &'static [u8],
    pub(super) after: After,
    /// It is no keyword when it begins a longer name, as `TIME` does `TIMER`.
    pub(super) whole_word: bool,
    /// Numbers after it are those of lines.
    pub(super) takes_lines: bool,
}

/// What follows a keyword.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    /// Whatever could have stood in its place.
    Same,
    /// The rest of a statement.
    Operands,
    /// A new statement.
    Statement,
    /// The name of a procedure or function.
    Name,
    /// Plain text, to the end of the line.
    Text,
}

const fn keyword(name: &'static str, bytes: &'static [u8], after: After) -> Keyword {
    Keyword { name, bytes, after, whole_word: false, takes_lines: false }
}

impl Keyword {
    const fn whole_word(self) -> Self {
        Self { whole_word: true, ..self }
    }

    const fn takes_lines(self) -> Self {
        Self { takes_lines: true, ..self }
    }
}

/// The tokens that take another form at the start of a statement, each with that form.
pub(super) const STATEMENT_FORMS: [(u8, u8); 5] =
    [(PTR, SET_PTR), (PAGE, SET_PAGE), (TIME, SET_TIME), (LOMEM, SET_LOMEM), (HIMEM, SET_HIMEM)];

/// The keyword whose token `bytes` starts with.
pub fn keyword_at(bytes: &[u8]) -> Option<&'static Keyword> {
    let first = *bytes.first()?;
    let plain = match STATEMENT_FORMS.iter().find(|(_, form)| *form == first) {
        Some((plain, _)) => &[*plain],
        None if first == BLOCK_ELSE => &[ELSE],
        None if first < OTHERWISE => return None,
        None => bytes,
    };
    KEYWORDS.iter().find(|keyword| plain.starts_with(keyword.bytes))
}

/// Every keyword. An abbreviation means the first that it fits.
pub const KEYWORDS: &[Keyword] = &[
    keyword("AND", &[AND], Operands),
    keyword("ABS", &[ABS], Same),
    keyword("ACS", &[ACS], Same),
    keyword("ADVAL", &[ADVAL], Same),
    keyword("ASC", &[ASC], Same),
    keyword("ASN", &[ASN], Same),
    keyword("ATN", &[ATN], Same),
    keyword("AUTO", &[COMMAND, command::AUTO], Same).takes_lines(),
    keyword("APPEND", &[COMMAND, command::APPEND], Operands),
    keyword("BGET", &[BGET], Same).whole_word(),
    keyword("BPUT", &[BPUT], Operands).whole_word(),
    keyword("BEATS", &[STATEMENT, statement::BEATS], Operands),
    keyword("BEAT", &[FUNCTION, function::BEAT], Operands),
    keyword("COLOUR", &[COLOUR], Operands),
    keyword("CALL", &[CALL], Operands),
    keyword("CASE", &[STATEMENT, statement::CASE], Operands),
    keyword("CHAIN", &[CHAIN], Operands),
    keyword("CHR$", &[CHR_STRING], Same),
    keyword("CLEAR", &[CLEAR], Same).whole_word(),
    keyword("CLOSE", &[CLOSE], Operands).whole_word(),
    keyword("CLG", &[CLG], Same).whole_word(),
    keyword("CLS", &[CLS], Same).whole_word(),
    keyword("COS", &[COS], Same),
    keyword("COUNT", &[COUNT], Same).whole_word(),
    keyword("CIRCLE", &[STATEMENT, statement::CIRCLE], Operands),
    keyword("CRUNCH", &[COMMAND, command::CRUNCH], Operands),
    keyword("COLOR", &[COLOUR], Operands),
    keyword("DATA", &[DATA], Text),
    keyword("DEG", &[DEG], Same),
    keyword("DEF", &[DEF], Same),
    keyword("DELETE", &[COMMAND, command::DELETE], Same).takes_lines(),
    keyword("DIV", &[DIV], Same),
    keyword("DIM", &[DIM], Operands),
    keyword("DRAW", &[DRAW], Operands),
    keyword("ENDPROC", &[ENDPROC], Same).whole_word(),
    keyword("EDIT", &[COMMAND, command::EDIT], Text),
    keyword("ENDWHILE", &[ENDWHILE], Same).whole_word(),
    keyword("ENDCASE", &[ENDCASE], Same).whole_word(),
    keyword("ENDIF", &[ENDIF], Same).whole_word(),
    keyword("END", &[END], Same).whole_word(),
    keyword("ENVELOPE", &[ENVELOPE], Operands),
    keyword("ELSE", &[ELSE], Statement).takes_lines(),
    keyword("EVAL", &[EVAL], Same),
    keyword("ERL", &[ERL], Same).whole_word(),
    keyword("ERROR", &[ERROR], Statement),
    keyword("EOF", &[EOF], Same).whole_word(),
    keyword("EOR", &[EOR], Operands),
    keyword("ERR", &[ERR], Same).whole_word(),
    keyword("EXP", &[EXP], Same),
    keyword("EXT", &[EXT], Same).whole_word(),
    keyword("ELLIPSE", &[STATEMENT, statement::ELLIPSE], Operands),
    keyword("FOR", &[FOR], Operands),
    keyword("FALSE", &[FALSE], Same).whole_word(),
    keyword("FILL", &[STATEMENT, statement::FILL], Operands),
    keyword("FN", &[FN], Name),
    keyword("GOTO", &[GOTO], Operands).takes_lines(),
    keyword("GET$", &[GET_STRING], Same),
    keyword("GET", &[GET], Same),
    keyword("GOSUB", &[GOSUB], Operands).takes_lines(),
    keyword("GCOL", &[GCOL], Operands),
    keyword("HIMEM", &[HIMEM], Operands).whole_word(),
    keyword("HELP", &[COMMAND, command::HELP], Same).whole_word(),
    keyword("INPUT", &[INPUT], Operands),
    keyword("IF", &[IF], Operands),
    keyword("INKEY$", &[INKEY_STRING], Same),
    keyword("INKEY", &[INKEY], Same),
    keyword("INT", &[INT], Same),
    keyword("INSTR(", &[INSTR], Same),
    keyword("INSTALL", &[COMMAND, command::INSTALL], Operands),
    keyword("LIST", &[COMMAND, command::LIST], Same).takes_lines(),
    keyword("LINE", &[LINE], Operands),
    keyword("LOAD", &[COMMAND, command::LOAD], Operands),
    keyword("LOMEM", &[LOMEM], Operands).whole_word(),
    keyword("LOCAL", &[LOCAL], Operands),
    keyword("LEFT$(", &[LEFT_STRING], Same),
    keyword("LEN", &[LEN], Same),
    keyword("LET", &[LET], Statement),
    keyword("LOG", &[LOG], Same),
    keyword("LN", &[LN], Same),
    keyword("LIBRARY", &[STATEMENT, statement::LIBRARY], Operands),
    keyword("LVAR", &[COMMAND, command::LVAR], Same).whole_word(),
    keyword("MID$(", &[MID_STRING], Same),
    keyword("MODE", &[MODE], Operands),
    keyword("MOD", &[MOD], Same),
    keyword("MOVE", &[MOVE], Operands),
    keyword("MOUSE", &[STATEMENT, statement::MOUSE], Operands),
    keyword("NEXT", &[NEXT], Operands),
    keyword("NEW", &[COMMAND, command::NEW], Same).whole_word(),
    keyword("NOT", &[NOT], Same),
    keyword("OLD", &[COMMAND, command::OLD], Same).whole_word(),
    keyword("ON", &[ON], Operands),
    keyword("OFF", &[OFF], Same),
    keyword("OF", &[OF], Same),
    keyword("ORIGIN", &[STATEMENT, statement::ORIGIN], Operands),
    keyword("OR", &[OR], Operands),
    keyword("OPENIN", &[OPENIN], Same),
    keyword("OPENOUT", &[OPENOUT], Same),
    keyword("OPENUP", &[OPENUP], Same),
    keyword("OSCLI", &[OSCLI], Operands),
    keyword("OTHERWISE", &[OTHERWISE], Statement),
    keyword("OVERLAY", &[STATEMENT, statement::OVERLAY], Operands),
    keyword("PRINT", &[PRINT], Operands),
    keyword("PAGE", &[PAGE], Operands).whole_word(),
    keyword("PTR", &[PTR], Operands).whole_word(),
    keyword("PI", &[PI], Same).whole_word(),
    keyword("PLOT", &[PLOT], Operands),
    keyword("POINT(", &[POINT], Same),
    keyword("POINT", &[STATEMENT, statement::POINT], Operands),
    keyword("PROC", &[PROC], Name),
    keyword("POS", &[POS], Same).whole_word(),
    keyword("QUIT", &[STATEMENT, statement::QUIT], Same).whole_word(),
    keyword("RETURN", &[RETURN], Same).whole_word(),
    keyword("REPEAT", &[REPEAT], Same),
    keyword("REPORT", &[REPORT], Same).whole_word(),
    keyword("READ", &[READ], Operands),
    keyword("REM", &[REM], Text),
    keyword("RUN", &[RUN], Same).whole_word(),
    keyword("RAD", &[RAD], Same),
    keyword("RESTORE", &[RESTORE], Operands).takes_lines(),
    keyword("RIGHT$(", &[RIGHT_STRING], Same),
    keyword("RND", &[RND], Same).whole_word(),
    keyword("RECTANGLE", &[STATEMENT, statement::RECTANGLE], Operands),
    keyword("RENUMBER", &[COMMAND, command::RENUMBER], Same).takes_lines(),
    keyword("STEP", &[STEP], Same),
    keyword("SAVE", &[COMMAND, command::SAVE], Operands),
    keyword("SGN", &[SGN], Same),
    keyword("SIN", &[SIN], Same),
    keyword("SQR", &[SQR], Same),
    keyword("SOUND", &[SOUND], Operands),
    keyword("SPC", &[SPC], Same),
    keyword("STR$", &[STR_STRING], Same),
    keyword("STRING$(", &[STRING_STRING], Same),
    keyword("STOP", &[STOP], Same).whole_word(),
    keyword("STEREO", &[STATEMENT, statement::STEREO], Operands),
    keyword("SUM", &[FUNCTION, function::SUM], Operands),
    keyword("SWAP", &[STATEMENT, statement::SWAP], Operands),
    keyword("SYS", &[STATEMENT, statement::SYS], Operands),
    keyword("TAN", &[TAN], Same),
    keyword("TAB(", &[TAB], Same),
    keyword("TEMPO", &[STATEMENT, statement::TEMPO], Operands),
    keyword("TEXTLOAD", &[COMMAND, command::TEXTLOAD], Operands),
    keyword("TEXTSAVE", &[COMMAND, command::TEXTSAVE], Operands),
    keyword("THEN", &[THEN], Statement).takes_lines(),
    keyword("TIME", &[TIME], Operands).whole_word(),
    keyword("TINT", &[STATEMENT, statement::TINT], Operands),
    keyword("TO", &[TO], Same),
    keyword("TRACE", &[TRACE], Operands).takes_lines(),
    keyword("TRUE", &[TRUE], Same).whole_word(),
    keyword("TWINO", &[COMMAND, command::TWINO], Operands),
    keyword("TWIN", &[COMMAND, command::TWIN], Same).whole_word(),
    keyword("UNTIL", &[UNTIL], Operands),
    keyword("USR", &[USR], Same),
    keyword("VDU", &[VDU], Operands),
    keyword("VAL", &[VAL], Same),
    keyword("VPOS", &[VPOS], Same).whole_word(),
    keyword("VOICES", &[STATEMENT, statement::VOICES], Operands),
    keyword("VOICE", &[STATEMENT, statement::VOICE], Operands),
    keyword("WHILE", &[STATEMENT, statement::WHILE], Operands),
    keyword("WHEN", &[WHEN], Operands),
    keyword("WAIT", &[STATEMENT, statement::WAIT], Same).whole_word(),
    keyword("WIDTH", &[WIDTH], Operands),
];
