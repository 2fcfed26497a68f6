//! Commands that write files and reports.

use super::{Action, Words};
use crate::capture::{SoundFile, screenshot_png};
use crate::debugger::Debugger;
use crate::error::{Result, refuse};
use crate::files::{self, Files, Output};
use crate::profile::{Cost, Profile};
use crate::text::printable;
use crate::trace::Trace;

fn says_stop(words: &Words) -> bool {
    words.remaining().eq_ignore_ascii_case("stop")
}

pub(super) fn dump(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    let (address, length) = (debugger.value(words, "the address")?, debugger.value(words, "the length")?);
    files::write(files, &words.path()?, Output::Dump, &debugger.read_bytes(address, length as usize)?)
}

pub(super) fn screenshot(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    let full = words.last_keyword("full");
    files::write(files, &words.path()?, Output::Screenshot, &screenshot_png(debugger.machine.frame(), full))
}

pub(super) fn record(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    if says_stop(words) {
        return debugger.stop_sound_file();
    }
    let path = words.path()?;
    // A file that is being written goes on if the new one is refused, unless they are the same.
    if debugger.sound_file.as_ref().is_some_and(|file| file.path == path) {
        debugger.stop_sound_file()?;
    }
    let file = SoundFile::create(&path, files)?;
    debugger.stop_sound_file()?;
    debugger.sound_file = Some(file);
    debugger.apply_switches();
    Ok(())
}

pub(super) fn trace(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    if says_stop(words) {
        return debugger.stop_trace();
    }
    let path = words.path()?;
    if debugger.trace.as_ref().is_some_and(|trace| trace.path == path) {
        debugger.stop_trace()?;
    }
    let trace = Trace::create(&path, files)?;
    debugger.stop_trace()?;
    debugger.trace = Some(trace);
    Ok(())
}

pub(super) fn profile(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    if words.keyword("start") {
        return words.end().map(|()| debugger.profile = Profile::started());
    } else if words.keyword("stop") {
        return words.end().map(|()| debugger.profile.stop());
    } else if debugger.profile.total().instructions == 0 {
        refuse!("there is no profile: use 'profile start', then run the machine");
    } else if words.keyword("save") {
        let folded = debugger.profile.folded(debugger.symbols(), debugger.cycle());
        return files::write(files, &words.path()?, Output::Profile, folded.as_bytes());
    }
    let by_instruction = !words.keyword("routines") && words.keyword("instructions");
    let most = debugger.optional_value(words, &[])?.unwrap_or(20) as usize;
    words.end()?;
    report(debugger, by_instruction, most);
    Ok(())
}

fn report(debugger: &mut Debugger, by_instruction: bool, most: usize) {
    let (profile, symbols, cycle) = (&debugger.profile, debugger.symbols(), debugger.cycle().0);
    let total = profile.total();
    let share = |cost: Cost| format!("{:.1}%", 100.0 * cost.time.0 as f64 / total.time.0 as f64);
    let figures = |cost: Cost| vec![(cost.time.0 / cycle).to_string(), share(cost), (cost.dma.0 / cycle).to_string()];
    let heading = |names: [&str; 6]| vec![names.map(str::to_owned).to_vec()];
    let mut rows;
    if by_instruction {
        rows = heading(["cycles", "share", "DMA", "count", "address", "instruction"]);
        for (address, cost) in profile.instructions().into_iter().take(most) {
            let text = debugger.code_line(address).map(|line| line.text).unwrap_or_default();
            rows.push([figures(cost), vec![cost.instructions.to_string(), symbols.place(address), text]].concat());
        }
    } else {
        rows = heading(["cycles", "share", "DMA", "calls", "with callees", "routine"]);
        for routine in profile.routines().into_iter().take(most) {
            let rest = vec![routine.calls.to_string(), share(routine.total), routine.name(symbols)];
            rows.push([figures(routine.own), rest].concat());
        }
    }
    debugger.print(format!(
        "{} instructions in {} cycles, of which DMA took {} ({:.1}%)",
        total.instructions,
        total.time.0 / cycle,
        total.dma.0 / cycle,
        100.0 * total.dma.0 as f64 / total.time.0 as f64
    ));
    debugger.print_columns(&rows, |column| column < if by_instruction { 4 } else { 5 });
}

pub(super) fn save_state(_: &mut Debugger, words: &mut Words) -> Result<Action> {
    words.path().map(Action::SaveState)
}

pub(super) fn load_state(_: &mut Debugger, words: &mut Words) -> Result<Action> {
    words.path().map(Action::LoadState)
}

pub(super) fn record_input(debugger: &mut Debugger, words: &mut Words) -> Result<Action> {
    if says_stop(words) { debugger.stop_recording().map(Action::from) } else { words.path().map(Action::RecordInput) }
}

pub(super) fn stats(_: &mut Debugger, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Stats)
}

pub(super) fn echo(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    debugger.print(printable(words.rest()));
    Ok(())
}
