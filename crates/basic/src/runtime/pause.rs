//! Where a turn has been paused for a debugger, and when it should be.

use syracuse_machine::Pause;
use syracuse_riscos::basic::token;

use super::lines::HEADER_SIZE;
use super::{Entry, Interpreter, Mode, Next, workspace};
use crate::cost;

/// In the place of a mode's number.
const ERROR_RAISED: u32 = u32::MAX;

/// The words that do nothing when they are come to, or only go elsewhere.
const IDLE_WORDS: [u8; 9] = [
    token::REM,
    token::DATA,
    token::DEF,
    token::ELSE,
    token::BLOCK_ELSE,
    token::ENDIF,
    token::WHEN,
    token::OTHERWISE,
    token::ENDCASE,
];

/// What comes after a pause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upcoming {
    Statement(Entry),
    /// The handler of an error that has been raised.
    Handler,
}

impl Upcoming {
    pub fn next(self) -> Next {
        match self {
            Self::Statement(entry) => Next::to(entry),
            Self::Handler => Next::Raise,
        }
    }
}

impl Interpreter<'_> {
    /// All that the interpreter holds between two statements.
    pub fn notes(&self, upcoming: Upcoming) -> [u32; 5] {
        let (address, mode) = match upcoming {
            Upcoming::Statement(Entry { address, mode }) => (address, mode as u32),
            Upcoming::Handler => (self.depth_with_expression(), ERROR_RAISED),
        };
        [address, mode, self.sp, self.position, self.cost]
    }

    /// Takes up a turn where it was paused.
    pub fn recall(&mut self, pause: &Pause) -> Upcoming {
        let [address, mode, sp, position, cost] = pause.notes;
        (self.sp, self.position, self.cost) = (sp, position, cost);
        match Mode::from_number(mode) {
            Ok(mode) => Upcoming::Statement(Entry { address, mode }),
            Err(_) => {
                self.depth_at_error = Some(address);
                Upcoming::Handler
            }
        }
    }

    /// The words that say where the program and its libraries are.
    pub fn layout(&self) -> [u32; 5] {
        use workspace::{INSTALLED, LIBRARIES, OVERLAY_LOADED, PAGE, TOP};
        // A library joins the end of its list, so it is the last that tells.
        let last = |list: u32| self.entries(list).last().copied().unwrap_or(0);
        [self.get(PAGE), self.get(TOP), last(LIBRARIES), last(INSTALLED), self.get(OVERLAY_LOADED)]
    }

    /// Where the text that is obeyed from an address really starts: after any colons, and perhaps on the next line.
    pub fn text_from(&self, mut address: u32) -> u32 {
        while matches!(self.byte(address), Ok(b':' | b' ')) {
            address += 1;
        }
        if self.line_at(address).is_some() { self.after_spaces(address + HEADER_SIZE) } else { address }
    }

    /// Whether the text is a statement that does something.
    pub fn is_statement(&self, address: u32) -> bool {
        self.byte(address).is_ok_and(|first| !b":\r".contains(&first) && !IDLE_WORDS.contains(&first))
    }

    /// What a turn may cost before the ROM lets that time pass.
    pub fn turn_length(&self) -> u32 {
        if self.machine.cache_is_on() { cost::TURN * cost::SPEED_WITH_CACHE } else { cost::TURN }
    }

    /// False if the turn is over, or Escape comes first.
    pub fn will_be_obeyed_now(&self, entry: Entry) -> bool {
        self.cost < self.turn_length() && !(self.escape_is_pending() && self.may_break_in(entry.address))
    }

    /// Whether the debugger has asked to see the statement that is about to be obeyed.
    #[cold]
    pub fn is_wanted(&self, entry: Entry) -> bool {
        let Some(stops) = self.machine.statement_stops() else { return false };
        let address = self.text_from(entry.address);
        let is_in_reach = stops.any_above.is_some_and(|lowest| self.sp >= lowest);
        let may_have_moved = || entry.address == self.get(workspace::PAGE) || stops.layout != self.layout();
        stops.addresses.contains(&address) || is_in_reach && self.is_statement(address) || may_have_moved()
    }
}
