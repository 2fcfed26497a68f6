//! Commands that write files and reports.

use syracuse_machine::Machine;
use syracuse_media::text::printable;
use syracuse_timeline::screenshot_png;

use super::action::Action;
use super::context::Context;
use crate::error::{Result, refuse};
use crate::files::{self, Output};
use crate::inspect::read_bytes;
use crate::recorders::{Cost, Profiler, SoundFile, Trace, memory_cycle};
use crate::syntax::Words;

fn says_stop(words: &Words) -> bool {
    words.remaining().eq_ignore_ascii_case("stop")
}

pub(super) fn dump(context: &mut Context, words: &mut Words) -> Result<()> {
    let (address, length) = (context.value(words, "the address")?, context.value(words, "the length")?);
    files::write(context.files, &words.path()?, Output::Dump, &read_bytes(context.machine(), address, length as usize)?)
}

pub(super) fn screenshot(context: &mut Context, words: &mut Words) -> Result<()> {
    let full = words.last_keyword("full");
    files::write(context.files, &words.path()?, Output::Screenshot, &screenshot_png(context.machine().frame(), full))
}

pub(super) fn record(context: &mut Context, words: &mut Words) -> Result<()> {
    if says_stop(words) {
        return context.debugger.stop_sound_file(context.timeline);
    }
    let path = words.path()?;
    // A file that is being written goes on if the new one is refused, unless they are the same.
    if context.debugger.sound_file.as_ref().is_some_and(|file| file.path == path) {
        context.debugger.stop_sound_file(context.timeline)?;
    }
    let file = SoundFile::create(&path, context.files)?;
    context.debugger.stop_sound_file(context.timeline)?;
    context.debugger.sound_file = Some(file);
    context.timeline.set_capturing(true);
    Ok(())
}

pub(super) fn trace(context: &mut Context, words: &mut Words) -> Result<()> {
    if says_stop(words) {
        return context.debugger.stop_trace();
    }
    let path = words.path()?;
    if context.debugger.trace.as_ref().is_some_and(|trace| trace.path == path) {
        context.debugger.stop_trace()?;
    }
    let trace = Trace::create(&path, context.files)?;
    context.debugger.stop_trace()?;
    context.debugger.trace = Some(trace);
    Ok(())
}

pub(super) fn profile(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("start") {
        return words.end().map(|()| context.debugger.profiler = Profiler::started());
    } else if words.keyword("stop") {
        return words.end().map(|()| context.debugger.profiler.stop());
    } else if context.debugger.profiler.total().instructions == 0 {
        refuse!("there is no profile: use 'profile start', then run the machine");
    } else if words.keyword("save") {
        let folded = context.debugger.profiler.folded(context.symbols(), memory_cycle(context.machine()));
        return files::write(context.files, &words.path()?, Output::Profile, folded.as_bytes());
    }
    let by_instruction = !words.keyword("routines") && words.keyword("instructions");
    let most = context.optional_value(words, &[])?.unwrap_or(20) as usize;
    words.end()?;
    report(context, by_instruction, most);
    Ok(())
}

fn report(context: &mut Context, by_instruction: bool, most: usize) {
    let (profile, symbols, cycle) = (&context.debugger.profiler, context.symbols(), memory_cycle(context.machine()).0);
    let total = profile.total();
    let share = |cost: Cost| format!("{:.1}%", 100.0 * cost.time.0 as f64 / total.time.0 as f64);
    let figures = |cost: Cost| vec![(cost.time.0 / cycle).to_string(), share(cost), (cost.dma.0 / cycle).to_string()];
    let heading = |names: [&str; 6]| vec![names.map(str::to_owned).to_vec()];
    let mut rows;
    if by_instruction {
        rows = heading(["cycles", "share", "DMA", "count", "address", "instruction"]);
        for (address, cost) in profile.instructions().into_iter().take(most) {
            let text = context.debugger.code_line(context.machine(), address).map(|line| line.text).unwrap_or_default();
            rows.push([figures(cost), vec![cost.instructions.to_string(), symbols.place(address), text]].concat());
        }
    } else {
        rows = heading(["cycles", "share", "DMA", "calls", "with callees", "routine"]);
        for routine in profile.routines().into_iter().take(most) {
            let rest = vec![routine.calls.to_string(), share(routine.total), routine.name(symbols)];
            rows.push([figures(routine.own), rest].concat());
        }
    }
    context.print(format!(
        "{} instructions in {} cycles, of which DMA took {} ({:.1}%)",
        total.instructions,
        total.time.0 / cycle,
        total.dma.0 / cycle,
        100.0 * total.dma.0 as f64 / total.time.0 as f64
    ));
    context.print_columns(&rows, |column| column < if by_instruction { 4 } else { 5 });
}

pub(super) fn save_state(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.path().map(Action::SaveState)
}

pub(super) fn load_state(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.path().map(Action::LoadState)
}

pub(super) fn record_input(context: &mut Context, words: &mut Words) -> Result<Action> {
    if says_stop(words) {
        context.timeline.stop_recording()?;
        return Ok(Action::None);
    }
    words.path().map(Action::RecordInput)
}

pub(super) fn stats(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Stats)
}

pub(super) fn echo(context: &mut Context, words: &mut Words) -> Result<()> {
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
