//! The procedures, functions and subroutines that are in progress, from the stack.

use syracuse_riscos::basic::token;

use super::Inspector;
use crate::fault::Result;
use crate::runtime::{Frame, Interpreter, Place, Reason, Value, workspace};

/// One level of the program: a routine that has been called, or the main program.
pub struct Call {
    /// An address in the statement that it is at.
    pub statement: u32,
    /// It was entered by GOSUB.
    pub is_subroutine: bool,
    /// The stack is at or above this again once it has returned. The main program has none.
    pub stack_after: Option<u32>,
    /// Its parameters and LOCAL variables, the last first, each with the value that it has hidden.
    pub(super) locals: Vec<(Place, Value)>,
}

impl Inspector<'_> {
    /// Innermost first. A stack that has been overwritten ends where it stops making sense.
    pub fn calls(&self) -> Vec<Call> {
        let mut basic = Interpreter::looking_at(&self.basic.machine);
        basic.sp = self.basic.sp;
        let at = |statement| Call { statement, is_subroutine: false, stack_after: None, locals: Vec::new() };
        let mut calls = Vec::new();
        let mut call = at(self.present_statement());
        while basic.sp < basic.get(workspace::HIMEM) {
            let Ok(Some(found)) = next_frame(&mut basic, &mut call) else { break };
            if let Some(statement) = found.caller {
                calls.push(std::mem::replace(&mut call, at(statement)));
            }
        }
        calls.push(call);
        calls
    }

    /// Whether the statement before the present one on its line has a call of a routine.
    pub fn follows_call(&self) -> bool {
        let (last, present) = (self.last_statement(), self.present_statement());
        let length = present.checked_sub(last).filter(|length| *length <= u8::MAX.into()).unwrap_or(0);
        let text = self.basic.read_bytes(last, length).unwrap_or_default();
        text.contains(&token::PROC) || text.contains(&token::FN)
    }
}

struct Found {
    /// The statement that made the call, if the frame was a call's.
    caller: Option<u32>,
}

/// Takes one frame off the stack, and adds what it says to `call`. Gives nothing at the bottom.
fn next_frame(basic: &mut Interpreter, call: &mut Call) -> Result<Option<Found>> {
    let caller = match basic.pop_frame()? {
        Frame::Nothing => return Ok(None),
        Frame::Local { place, value } => {
            call.locals.push((place, value));
            None
        }
        Frame::Subroutine { back } => {
            (call.is_subroutine, call.stack_after) = (true, Some(basic.sp));
            Some(back)
        }
        Frame::Waiting(waiting) => {
            let is_call = waiting.reason != Reason::Answer;
            call.stack_after = is_call.then_some(basic.sp);
            basic.resume(&waiting)?;
            basic.operands.clear();
            is_call.then_some(basic.position)
        }
        _ => None,
    };
    Ok(Some(Found { caller }))
}
