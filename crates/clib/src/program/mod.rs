//! A program's life: its start, its stack, what interrupts it, the programs that it runs, and its end.

mod backtrace;
mod command_line;
mod ending;
mod environment;
mod interruptions;
mod languages;
mod signals;
mod stack;
mod start;
mod subprogram;
mod unwind;

use syracuse_kernel::Calls;

pub fn register(calls: &mut Calls) {
    backtrace::register(calls);
    command_line::register(calls);
    ending::register(calls);
    environment::register(calls);
    interruptions::register(calls);
    languages::register(calls);
    signals::register(calls);
    stack::register(calls);
    start::register(calls);
    subprogram::register(calls);
    unwind::register(calls);
}
