//! What becomes of an error, whether it is BASIC's or the system's.

use super::{Entry, Interpreter, LONGEST_STRING, Mode, Next, workspace};
use crate::cost;
use crate::fault::Result;

/// Outside the assembler, OPT has every bit set, and so reports errors.
const NO_OPTION: u32 = 0xFF;
const BADLY_NESTED: &str = "Attempt to use badly nested error handler (or corrupt R13).\n\r";

impl Interpreter<'_> {
    pub fn leave_assembler(&mut self) {
        self.set(workspace::OPTION, NO_OPTION);
    }

    pub fn escape_is_pending(&self) -> bool {
        self.get(workspace::ESCAPE) & 0x80 != 0
    }

    pub fn report(&mut self) -> Result<Vec<u8>> {
        self.read_until(workspace::REPORT, |byte| byte == 0)
    }

    pub fn set_report(&mut self, message: &[u8]) -> Result {
        self.write(workspace::REPORT, &[&message[..message.len().min(LONGEST_STRING)], &[0]].concat())
    }

    pub fn raise(&mut self, number: u32, message: &[u8]) -> Result<Next> {
        self.set(workspace::ERR, number);
        self.set_report(message)?;
        Ok(Next::Raise)
    }

    /// Sets ERL for the error that has been raised, and finds who is to deal with it.
    pub fn enter_handler(&mut self) -> Result<Entry> {
        self.charge(cost::ERROR);
        self.operands.clear();
        self.leave_assembler();
        let found = self.line_holding(self.position);
        self.set(workspace::ERL, found.map_or(0, |(_, line)| line.number.into()));
        let library = found.map(|(program, _)| program).filter(|&program| program != self.get(workspace::PAGE));
        if let Some(name) = library.and_then(|library| self.name_in_program(library)) {
            let message = self.report()?;
            self.set_report(&[&message, &b" in \""[..], &name, b"\""].concat())?;
        }

        let (handler, depth) = (self.get(workspace::HANDLER), self.get(workspace::HANDLER_DEPTH));
        let is_badly_nested = (self.depth() as i32) < depth as i32;
        if handler != 0 && self.get(workspace::ERR) != 0 && !is_badly_nested {
            self.sp = self.get(workspace::HIMEM).wrapping_sub(depth);
            return Ok(Entry::statement(handler));
        }
        self.reset_stack()?;
        self.push(if is_badly_nested { BADLY_NESTED } else { "" });
        Ok(Entry::of(Mode::Report))
    }

    /// Ends BASIC with an error for whatever started it.
    pub fn leave_with_error(&mut self, number: u32, message: &[u8]) -> Result<Next> {
        const LONGEST_MESSAGE: usize = 251;
        let message = &message[..message.len().min(LONGEST_MESSAGE)];
        self.write(workspace::STRING_BUFFER, &[&number.to_le_bytes(), message, &[0]].concat())?;
        Ok(Next::Leave("basic_fail", workspace::STRING_BUFFER))
    }
}
