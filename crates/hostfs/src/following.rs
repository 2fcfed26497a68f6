//! Following the program that the card has started. `following.s` is the module's side.
//!
//! The module's handlers and vectors bring most of the news. The rest comes from hearing SWIs as they are made, which
//! takes none of the machine's time.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use syracuse_console::{Failure, Program, Reading, ReturnCode, Wishes, describe_abort};
use syracuse_machine::{Computer, Mode, psr};
use syracuse_riscos::{error, os_byte, service, swi, vector};

const REQUEST_WILL_BOOT: u8 = 16;
const REQUEST_START: u8 = 17;
const REQUEST_SERVICE: u8 = 18;
const REQUEST_C_LIBRARY: u8 = 19;
const REQUEST_EXITING: u8 = 20;
const REQUEST_EXITED: u8 = 21;
const REQUEST_FAILED: u8 = 22;
const REQUEST_TASKS: u8 = 23;
const REQUEST_WRITE: u8 = 24;
const REQUEST_MAY_READ: u8 = 25;
const REQUEST_PREPARE: u8 = 26;
const REQUEST_READ: u8 = 27;
pub(super) const REQUESTS: std::ops::RangeInclusive<u8> = REQUEST_WILL_BOOT..=REQUEST_READ;

const WANTS_OUTPUT: u32 = 1 << 0;
const WANTS_CONSOLE: u32 = 1 << 1;
const READ_INKEY: u32 = 1;
const READ_LINE: u32 = 2;

const SWI_VECTOR: u32 = 8;
const APPLICATION_SPACE_END: u32 = 0x180_0000;
const RETURN_CODE_NAME: &[u8; 14] = b"Sys$ReturnCode";
const RETURN_CODE_SIZE: u32 = 12;
/// In R0 of OS_ReadLine.
const LINE_FLAGS: u32 = 3 << 30;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Following {
    pub program: Program,
    /// The program is a disc's boot, which has ended by the time that the desktop is up.
    is_boot: bool,
    /// The address of the module's routine of this name.
    before_exit: u32,
    /// `Sys$ReturnCode` has been set since the last exit, so that routine is needed.
    is_code_set: bool,
    /// How many tasks the Wimp had before the program.
    tasks_before: u32,
    /// It has started other tasks, which may outlive its own.
    has_other_tasks: bool,
    /// The last SWI from user mode was the Wimp's, so it is the Wimp that prints and looks for keys.
    is_in_wimp: bool,
    /// While the Wimp draws its command window: the supervisor stack's pointer when it began.
    window_stack: Option<u32>,
    c_library: Range<u32>,
    /// The last OS_ReadC was from the C library's `stdin`.
    is_stream_reading: bool,
}

fn registers<const N: usize>(computer: &dyn Computer) -> [u32; N] {
    std::array::from_fn(|number| computer.cpu().reg(number))
}

/// Whether a SWI is one of those that [`Following::hear_call`] needs.
pub(super) fn is_heard(number: u32, wishes: Wishes) -> bool {
    wishes.hears_output
        || matches!(
            number & !swi::X,
            swi::OS_Exit | swi::OS_ExitAndDie | swi::OS_SetVarVal | swi::Wimp_StartTask | swi::Wimp_CommandWindow
        )
}

impl Following {
    pub(super) fn new(wishes: Wishes, is_boot: bool) -> Self {
        Self { program: Program::new(wishes), is_boot, ..Self::default() }
    }

    pub(super) fn hear_call(&mut self, computer: &mut dyn Computer, number: u32) {
        if !self.program.is_running() {
            return;
        }
        let (number, [r0, r1]) = (number & !swi::X, registers(computer));
        let [stack, link] = [13, 14].map(|register| computer.cpu().banked_reg(Mode::Supervisor, register));
        let (is_from_user, is_for_wimp) = (link & psr::MODE == 0, Program::is_wimp_call(number));
        if is_from_user || number == swi::OS_CLI {
            self.is_in_wimp = is_for_wimp;
            self.window_stack = None;
        }
        if is_for_wimp {
            // The desktop's own tasks are modules, with their blocks in the RMA.
            self.program.hear_wimp_call(computer, number, [r0, r1], r1 < APPLICATION_SPACE_END);
        }
        match number {
            swi::OS_Exit | swi::OS_ExitAndDie => self.hear_exit(computer, link),
            swi::OS_SetVarVal => self.is_code_set |= names_return_code(computer, r0),
            swi::Wimp_StartTask => self.has_other_tasks = true,
            // The Wimp is on the vector until the first character comes, and then opens the window.
            swi::OS_Release if r0 == vector::WRITE_CHARACTER && !is_from_user => self.window_stack = Some(stack),
            swi::OS_ReadC => {
                // `_kernel_osrdch` is in the library too, but the program is its caller.
                let callers = [link, computer.cpu().banked_reg(Mode::User, 14)];
                self.is_stream_reading = callers.iter().all(|caller| self.c_library.contains(&(caller & psr::PC)));
            }
            _ => {}
        }
    }

    fn hear_exit(&mut self, computer: &mut dyn Computer, link: u32) {
        // A fast interrupt may have come at once.
        if std::mem::take(&mut self.is_code_set) && computer.cpu().pc() == SWI_VECTOR {
            computer.cpu_mut().set_pc(self.before_exit);
        } else {
            self.pass_on_exit(registers(computer), link);
        }
    }

    fn pass_on_exit(&mut self, arguments: [u32; 3], link: u32) {
        // The C library leaves out a code of zero, but means it.
        let implied = self.c_library.contains(&(link & psr::PC)).then(ReturnCode::default);
        self.program.hear_exit(ReturnCode::given_in(arguments).or(implied), link);
    }

    /// Answers one of [`REQUESTS`].
    pub(super) fn serve(&mut self, computer: &mut dyn Computer, request: u8) {
        let answer = match request {
            REQUEST_WILL_BOOT => self.is_boot.into(),
            REQUEST_START => self.start(computer.cpu().reg(0)),
            REQUEST_SERVICE => self.hear_service(computer).into(),
            REQUEST_WRITE => self.write(computer).into(),
            REQUEST_MAY_READ => self.may_read(computer).into(),
            REQUEST_READ => self.read(computer).into(),
            _ => {
                self.hear_news(computer, request);
                0
            }
        };
        computer.cpu_mut().set_reg(10, answer);
    }

    /// A request that has no answer.
    fn hear_news(&mut self, computer: &mut dyn Computer, request: u8) {
        let [r0, r1, r2, r3, r4] = registers(computer);
        match request {
            REQUEST_C_LIBRARY => {
                // A module's length is in the word before it.
                let length = r3.checked_sub(4).and_then(|address| computer.peek(address & !3)).unwrap_or(0);
                self.c_library = r3..r3.saturating_add(length);
            }
            REQUEST_EXITING => {
                if let Some(value) = number_at(computer, r3, r4.min(RETURN_CODE_SIZE)) {
                    self.program.hear_return_code_variable(value);
                }
                self.pass_on_exit([r0, r1, r2], computer.cpu().reg(14));
            }
            REQUEST_EXITED if self.has_other_tasks && !self.is_boot => {}
            REQUEST_EXITED => self.program.end(computer),
            REQUEST_FAILED => {
                let failure = Failure::at(computer, r0);
                self.program.report_failure(computer, &failure);
                self.program.end(computer);
            }
            REQUEST_TASKS if !self.program.is_running() => self.tasks_before = r0,
            REQUEST_TASKS if r0 <= self.tasks_before || self.is_boot => self.program.end(computer),
            REQUEST_TASKS => self.program.check_for_sleep(computer),
            REQUEST_PREPARE if self.program.key_for_wimp().is_none() => {
                let reading = self.reading(computer);
                self.program.prepare_to_read(computer, reading);
            }
            _ => {}
        }
    }

    fn start(&mut self, before_exit: u32) -> u32 {
        self.before_exit = before_exit & psr::PC;
        self.program.start();
        let Wishes { hears_output, is_console, .. } = self.program.wishes();
        (u32::from(hears_output) * WANTS_OUTPUT) | (u32::from(is_console) * WANTS_CONSOLE)
    }

    /// Says whether the C library's place is wanted.
    fn hear_service(&mut self, computer: &mut dyn Computer) -> bool {
        let [r0, number, saved_registers] = registers(computer);
        match number {
            _ if !self.program.is_running() => {}
            service::ERROR => self.hear_error(computer, &Failure::at(computer, r0), saved_registers),
            service::WIMP_REPORT_ERROR => self.program.hear_wimp_prompt(r0 != 0),
            _ => self.program.hear_new_application(),
        }
        number == service::NEW_APPLICATION && self.program.is_running()
    }

    fn hear_error(&mut self, computer: &dyn Computer, failure: &Failure, saved_registers: u32) {
        if failure.is_serious() {
            let is_exception = (error::UNDEFINED_INSTRUCTION..=error::BRANCH_THROUGH_ZERO).contains(&failure.number);
            let saved = (0..16).map(|number| computer.peek((saved_registers & !3).wrapping_add(4 * number)));
            let saved = saved.collect::<Option<Vec<u32>>>().filter(|_| is_exception).unwrap_or_default();
            self.program.hear_abort(computer, describe_abort(&failure.message, &saved));
        }
    }

    /// Says whether paged mode is to be kept from waiting.
    fn write(&mut self, computer: &mut dyn Computer) -> bool {
        let (byte, stack) = (computer.cpu().reg(0) as u8, computer.cpu().reg(13));
        self.window_stack.take_if(|&mut began| stack >= began);
        if !self.is_in_wimp && self.window_stack.is_none() {
            self.program.hear_output(computer, byte);
        }
        byte == b'\n' && self.program.is_at_console()
    }

    fn reading(&self, computer: &dyn Computer) -> Reading {
        let [_, r1, r2, _, kind] = registers(computer);
        match kind {
            READ_LINE => Reading::Line(r1),
            READ_INKEY => Reading::KeyWithin(u16::from_le_bytes([r1 as u8, r2 as u8]).into()),
            _ if self.is_stream_reading => Reading::StreamKey,
            _ => Reading::Key,
        }
    }

    fn may_read(&mut self, computer: &mut dyn Computer) -> bool {
        /// INKEY takes any more to be a negative number, which asks about a key.
        const LONGEST_WAIT: u32 = i16::MAX as u32;
        let is_scan = matches!(self.reading(computer), Reading::KeyWithin(wait) if wait > LONGEST_WAIT);
        if is_scan && !self.is_in_wimp {
            self.program.hear_key_scan(computer);
        }
        !is_scan && (self.program.key_for_wimp().is_some() || self.program.is_at_console() && !self.is_in_wimp)
    }

    /// Says whether the call has been answered.
    fn read(&mut self, computer: &mut dyn Computer) -> bool {
        let [r0, _, lowest, highest] = registers(computer);
        let reading = self.reading(computer);
        let results = if let Reading::Line(room) = reading {
            let Some(line) = self.program.read_line(computer, room, lowest..=highest) else { return false };
            computer.poke_bytes(r0 & !LINE_FLAGS, &[&line[..], b"\r"].concat());
            vec![0, line.len() as u32]
        } else {
            let key = self.program.key_for_wimp().or_else(|| self.program.read_key(computer, reading));
            match (key, reading) {
                (None, _) => return false,
                (Some(key), Reading::KeyWithin(_)) => vec![os_byte::INKEY.into(), key.into(), 0],
                (Some(key), _) => vec![key.into()],
            }
        };
        results.into_iter().enumerate().for_each(|(number, value)| computer.cpu_mut().set_reg(number, value));
        true
    }
}

fn names_return_code(computer: &dyn Computer, address: u32) -> bool {
    let mut name = [0; RETURN_CODE_NAME.len()];
    computer.peek_bytes(address, &mut name) && name.eq_ignore_ascii_case(RETURN_CODE_NAME)
}

fn number_at(computer: &dyn Computer, address: u32, length: u32) -> Option<i32> {
    let mut digits = vec![0; length as usize];
    computer.peek_bytes(address, &mut digits).then(|| str::from_utf8(&digits).ok()?.parse().ok())?
}
