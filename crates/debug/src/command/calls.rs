//! Commands about calls: the ones that led here, and where their time goes.

use super::context::Context;
use super::entry::{Command, commands};
use crate::error::{Result, refuse};
use crate::files::{self, Output};
use crate::inspect::call_frames;
use crate::recorders::{Cost, Profiler, memory_cycle};
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "stack", "Show the calls that led here", stack;
    "profile start | stop | routines [N] | instructions [N] | save FILE", "Count cycles", profile;
};

fn stack(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    if super::basic::stack(context) {
        return Ok(());
    }
    for frame in call_frames(context.machine(), context.symbols()) {
        context.print(frame.describe(context.symbols()));
    }
    Ok(())
}

fn profile(context: &mut Context, words: &mut Words) -> Result<()> {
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
