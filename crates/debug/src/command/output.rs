//! Commands that write files and reports.

use syracuse_machine::Machine;
use syracuse_media::text::printable;

use super::action::Action;
use super::context::Context;
use super::entry::{Command, commands};
use crate::error::Result;
use crate::files::{self, Output};
use crate::inspect::read_bytes;
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "dump ADDR LENGTH FILE", "Copy memory to a file", dump;
    "save-state FILE", "Save the machine", save_state;
    "load-state FILE", "Load a state, or start playing an input recording", load_state;
    "record-input FILE | stop", "Record input", record_input;
    "stats", "Print totals as JSON", stats;
    "echo TEXT", "Print text", echo;
};

pub(super) fn says_stop(words: &Words) -> bool {
    words.remaining().eq_ignore_ascii_case("stop")
}

fn dump(context: &mut Context, words: &mut Words) -> Result<()> {
    let (address, length) = (context.value(words, "the address")?, context.value(words, "the length")?);
    files::write(context.files, &words.path()?, Output::Dump, &read_bytes(context.machine(), address, length as usize)?)
}

fn save_state(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.path().map(Action::SaveState)
}

fn load_state(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.path().map(Action::LoadState)
}

fn record_input(context: &mut Context, words: &mut Words) -> Result<Action> {
    if says_stop(words) {
        context.timeline.stop_recording()?;
        return Ok(Action::None);
    }
    words.path().map(Action::RecordInput)
}

fn stats(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Stats)
}

fn echo(context: &mut Context, words: &mut Words) -> Result<()> {
    context.print(printable(words.rest()));
    Ok(())
}

/// The line that `stats` prints.
pub fn stats_json(machine: &Machine, host_cpu_seconds: f64) -> String {
    format!(
        r#"{{"emulated_seconds":{:.9},"frames":{},"instructions":{},"host_cpu_seconds":{host_cpu_seconds:.6}}}"#,
        machine.now().as_secs_f64(),
        machine.frames(),
        machine.instructions(),
    )
}
