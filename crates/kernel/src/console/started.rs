//! The program that the machine was given to start: which tasks are its own, and when the last of them has gone.

use serde::{Deserialize, Serialize};
use syracuse_console::{Failure, Program, ReturnCode, Wishes};
use syracuse_machine::Machine;
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{error, service};

use crate::interrupts::Tick;
use crate::{Calls, Error, Module, Os, TaskId, text};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Started {
    program: Program,
    /// The command line that is to start it.
    awaited: Option<String>,
    /// The task that it started in, and those that have been started from there.
    tasks: Vec<OwnTask>,
    /// The tasks that start meanwhile are the desktop's, whoever has caused it.
    is_desktop_starting: bool,
    /// It is a command file, and the `*` prompt is reading its next line.
    is_typed_at_prompt: bool,
    /// The C library's `stdin` is about to call OS_ReadC.
    pub(super) is_stream_reading: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct OwnTask {
    id: TaskId,
    /// While it is in one of the Wimp's SWIs: how many calls were waiting when it made that.
    wimp_call_depth: Option<usize>,
}

impl Module for Started {
    const TITLE: &str = "started program";

    fn register(calls: &mut Calls) {
        calls.service_call(service::START_WIMP, |os| Self::of_mut(os).is_desktop_starting = true);
        calls.service_call(service::STARTED_WIMP, |os| Self::of_mut(os).is_desktop_starting = false);
        calls.service_call(service::WIMP_REPORT_ERROR, |os| {
            let is_prompting = os.returned().r[0] != 0;
            Self::of_mut(os).program.hear_wimp_prompt(is_prompting);
        });
        calls.hook(|os, _: &Tick| with_program(os, |program, machine| program.check_for_sleep(machine)));
    }
}

impl Started {
    /// See [`Input::Console`](syracuse_machine::Input::Console).
    pub(crate) fn take_input(&mut self, bytes: &[u8]) {
        self.program.take_input(bytes);
    }
}

pub(super) fn with_program<R>(os: &mut Os, act: impl FnOnce(&mut Program, &mut Machine) -> R) -> R {
    act(&mut os.modules.get_mut::<Started>().program, os.machine)
}

fn own_task<'a>(os: &'a Os) -> Option<&'a OwnTask> {
    Started::of(os).tasks.iter().find(|task| task.id == os.task_id())
}

/// The program, if the present task is part of it.
pub(super) fn present_program<'a>(os: &'a Os) -> Option<&'a Program> {
    own_task(os).map(|_| &Started::of(os).program).filter(|program| program.is_running())
}

/// Whether the present task has the host's input for its keyboard. The Wimp, looking for keys on its behalf, has not.
pub(super) fn is_at_console(os: &Os) -> bool {
    Started::of(os).program.is_at_console() && own_task(os).is_some_and(|task| task.wimp_call_depth.is_none())
}

/// The program starts when this command line is obeyed.
pub fn await_program(os: &mut Os, command: String, wishes: Wishes) {
    *Started::of_mut(os) = Started { program: Program::new(wishes), awaited: Some(command), ..Started::default() };
}

pub fn hear_command(os: &mut Os, line: &str) {
    let (id, started) = (os.task_id(), Started::of_mut(os));
    if started.awaited.take_if(|awaited| awaited == line).is_some() {
        started.program.start();
        started.tasks.push(OwnTask { id, wimp_call_depth: None });
    }
}

/// Any SWI, without its X bit.
pub fn hear_call(os: &mut Os, number: u32) {
    if !Started::of(os).program.is_heard() {
        return;
    }
    let (id, depth, arguments) = (os.task_id(), os.task().waiting.len(), [os.reg(0), os.reg(1)]);
    let Started { program, tasks, .. } = os.modules.get_mut();
    let is_for_wimp = Program::is_wimp_call(number);
    let mut task = tasks.iter_mut().find(|task| task.id == id);
    if let Some(task) = task.as_mut().filter(|task| task.wimp_call_depth.is_none_or(|outer| depth <= outer)) {
        task.wimp_call_depth = is_for_wimp.then_some(depth);
        // Deeper calls may be an interrupt's, while the program sleeps.
        program.hear_activity();
    }
    if is_for_wimp {
        program.hear_wimp_call(os.machine, number, arguments, task.is_some());
    }
}

pub(super) fn hear_output(os: &mut Os, byte: u8) {
    if !Started::of(os).program.is_heard() || own_task(os).is_none() {
        return;
    }
    with_program(os, |program, machine| program.hear_output(machine, byte));
    if Started::of(os).program.is_at_console() {
        // Nobody is there to press Shift for the next page.
        os.set_byte_variable(variable::PAGED_LINES, 0);
    }
}

/// The present task is starting another.
pub fn hear_task_start(os: &mut Os, id: TaskId) {
    if present_program(os).is_some() && !Started::of(os).is_desktop_starting {
        Started::of_mut(os).tasks.push(OwnTask { id, wimp_call_depth: None });
    }
}

pub fn hear_task_end(os: &mut Os, id: TaskId) {
    let tasks = &mut Started::of_mut(os).tasks;
    let Some(index) = tasks.iter().position(|task| task.id == id) else { return };
    tasks.remove(index);
    if tasks.is_empty() {
        with_program(os, |program, machine| program.end(machine));
    }
}

/// The present task has nothing to return to. Says whether that has ended the program.
pub fn hear_idle(os: &mut Os) -> bool {
    let was_running = Started::of(os).program.is_running();
    let has_lines_to_type = os.byte_variable(variable::EXEC_HANDLE) != 0 && !os.core.is_shared;
    Started::of_mut(os).is_typed_at_prompt = has_lines_to_type;
    if !has_lines_to_type {
        hear_return_code_variable(os);
        hear_task_end(os, os.task_id());
    }
    was_running && !Started::of(os).program.is_running()
}

/// The `*` prompt has had its line.
pub fn hear_typed_line(os: &mut Os) {
    Started::of_mut(os).is_typed_at_prompt = false;
}

/// The file that `*Exec` gave has been read to its end.
pub(super) fn hear_end_of_command_file(os: &mut Os) {
    if std::mem::take(&mut Started::of_mut(os).is_typed_at_prompt) {
        hear_return_code_variable(os);
        hear_task_end(os, os.task_id());
    }
}

fn hear_return_code_variable(os: &mut Os) {
    let value = present_program(os).and_then(|_| text::variable(os, text::RETURN_CODE)?.parse().ok());
    if let Some(value) = value {
        Started::of_mut(os).program.hear_return_code_variable(value);
    }
}

/// OS_Exit, before it has set `Sys$ReturnCode`.
pub fn hear_exit(os: &mut Os) {
    if present_program(os).is_some() {
        hear_return_code_variable(os);
        let (code, link) = (ReturnCode::given_in([0, 1, 2].map(|n| os.reg(n))), os.frame.link);
        Started::of_mut(os).program.hear_exit(code, link);
    }
}

pub fn hear_new_application(os: &mut Os) {
    if present_program(os).is_some() {
        Started::of_mut(os).program.hear_new_application();
    }
}

/// Whether it is for us, and not for [`Os::report_end`], to say if an abort has ended the present task. That says
/// nothing of the desktop's tasks, and at the console would blame a program that has dealt with one.
fn judges_aborts(os: &Os) -> bool {
    let wishes = present_program(os).map(Program::wishes).unwrap_or_default();
    wishes.is_console || wishes.stops_at_errors && os.core.is_shared
}

/// An abort or the like is on its way to a handler.
pub fn hear_abort(os: &mut Os, description: String) {
    if judges_aborts(os) {
        with_program(os, |program, machine| program.hear_abort(machine, description));
    } else {
        os.note_crash(description);
    }
}

/// Any error is on its way to a handler.
pub fn hear_error(os: &mut Os, error: &Error) {
    if failure_of(error).is_serious() && judges_aborts(os) {
        with_program(os, |program, machine| program.hear_abort(machine, error.message.clone()));
    }
}

/// The machine has been stopped at an abort that has no handler to go to.
pub fn hear_crash(os: &mut Os) {
    if present_program(os).is_some() {
        Started::of_mut(os).program.hear_failure();
    }
}

fn failure_of(error: &Error) -> Failure {
    Failure { number: error.number, message: error.message.clone() }
}

/// Tells the user, if they are to be told, of an error that no handler has wanted. It ends the present task.
pub fn report_failure(os: &mut Os, error: &Error) {
    let Some(program) = present_program(os) else { return os.report_end(Some(error)) };
    let failure = failure_of(error);
    let is_a_lack = error.lack().is_some() || error.number == error::NO_SUCH_SWI;
    if judges_aborts(os) && !is_a_lack {
        os.report_end(None);
        with_program(os, |program, machine| program.report_failure(machine, &failure));
    } else {
        let message = program.explain(os.machine, &failure);
        os.report_end(Some(&Error::new(error.number, message)));
        Started::of_mut(os).program.hear_failure();
    }
    hear_task_end(os, os.task_id());
}
