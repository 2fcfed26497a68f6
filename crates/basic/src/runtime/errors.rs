//! What becomes of an error, whether it is BASIC's or the system's.

use super::{Entry, Frame, Interpreter, LONGEST_STRING, Mode, Next, Reason, Value, workspace};
use crate::cost;
use crate::fault::{self, Result};

/// Outside the assembler, OPT has every bit set, and so reports errors.
const NO_OPTION: u32 = 0xFF;
const BADLY_NESTED: &str = "Attempt to use badly nested error handler (or corrupt R13).\n\r";
/// The stack that RISC OS uses for a statement that is working out an expression, and for each operator that waits there.
const EXPRESSION_DEPTH: u32 = 8;
const OPERATOR_DEPTH: u32 = 16;

impl Interpreter<'_> {
    pub fn leave_assembler(&mut self) {
        self.set(workspace::OPTION, NO_OPTION);
    }

    pub fn escape_is_pending(&self) -> bool {
        self.get(workspace::ESCAPE) & 0x80 != 0
    }

    /// Escape waits while statements follow one another along a line, so a program can acknowledge it there itself.
    #[cold]
    pub fn may_break_in(&self, next_statement: u32) -> bool {
        let is_further_along = |end: u32| self.position < next_statement && next_statement < end;
        self.position == 0 || !self.end_of_line(self.position).is_ok_and(is_further_along)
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

    /// Raises the error that a SWI or machine code has ended with. The statement waits for that no longer.
    pub fn raise_from_system(&mut self, number: u32, message: &[u8]) -> Result<Next> {
        if matches!(self.top_frame(), Ok(Frame::Waiting(waiting)) if waiting.reason == Reason::Answer) {
            self.answer()?;
        }
        self.raise(number, message)
    }

    /// How deep RISC OS's stack would be. It keeps there what is still to be done of an expression, so it enters the
    /// handler of a small procedure that has ended, if the error is in the midst of one.
    pub(super) fn depth_with_expression(&self) -> u32 {
        if let Some(depth) = self.depth_at_error {
            return depth;
        }
        let number = self.get(workspace::ERR);
        if [fault::MISTAKE, fault::SYNTAX, fault::OUT_OF_DATA, fault::NO_SAVED_HANDLER]
            .iter()
            .any(|it| it.number == number)
        {
            return self.depth();
        }
        let is_of_arithmetic = (fault::DIVISION_BY_ZERO.number..=fault::EXPONENT_RANGE.number).contains(&number);
        let left_operands = self.operands.iter().filter(|operand| !matches!(operand, Value::Place(_))).count();
        // Arithmetic that fails has taken its operands already.
        let operators = left_operands as u32 + u32::from(is_of_arithmetic);
        self.depth().wrapping_add(EXPRESSION_DEPTH + operators * OPERATOR_DEPTH)
    }

    /// Local arrays go with the part of the stack that an error leaves. Other locals keep their values.
    fn drop_arrays_deeper_than(&mut self, depth: u32) -> Result {
        while self.depth() as i32 > depth as i32 {
            match self.pop_frame()? {
                Frame::Array { variable, address } => self.drop_local_array(variable, address)?,
                Frame::Waiting(waiting) => self.resume(&waiting).map(|_| self.operands.clear())?,
                Frame::Nothing => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn is_handler_badly_nested(&self) -> bool {
        (self.depth_with_expression() as i32) < self.get(workspace::HANDLER_DEPTH) as i32
    }

    /// Whether the error that has been raised will go to an `ON ERROR`.
    pub fn is_error_caught(&self) -> bool {
        self.get(workspace::HANDLER) != 0 && self.get(workspace::ERR) != 0 && !self.is_handler_badly_nested()
    }

    /// Sets ERL for the error that has been raised, and finds who is to deal with it.
    pub fn enter_handler(&mut self) -> Result<Entry> {
        self.charge(cost::ERROR);
        let (is_caught, is_badly_nested) = (self.is_error_caught(), self.is_handler_badly_nested());
        self.depth_at_error = None;
        self.operands.clear();
        self.leave_assembler();
        let found = self.line_holding(self.position);
        self.set(workspace::ERL, found.map_or(0, |(_, line)| line.number.into()));
        let library = found.map(|(program, _)| program).filter(|&program| program != self.get(workspace::PAGE));
        if let Some(name) = library.and_then(|library| self.library_name(library)) {
            let message = self.report()?;
            self.set_report(&[&message, &b" in \""[..], &name, b"\""].concat())?;
        }

        let (handler, depth) = (self.get(workspace::HANDLER), self.get(workspace::HANDLER_DEPTH));
        // A spoilt stack must not hide the error.
        let position = self.position;
        _ = self.drop_arrays_deeper_than(if is_caught { depth } else { 0 });
        self.position = position;
        if is_caught {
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
