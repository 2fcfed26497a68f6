//! Commands that ask questions of a run.

use super::context::Context;
use super::entry::{Command, commands};
use super::output::says_stop;
use crate::error::Result;
use crate::recorders::{SoundFile, Trace};
use crate::syntax::Words;

pub(super) const COMMANDS: &[Command] = commands! {
    "record FILE.wav | stop", "Record sound", record;
    "trace FILE | stop", "Write every instruction to a file", trace;
};

fn record(context: &mut Context, words: &mut Words) -> Result<()> {
    if says_stop(words) {
        return context.debugger.instruments.stop_sound_file(context.timeline);
    }
    let path = words.path()?;
    // A file that is being written goes on if the new one is refused, unless they are the same.
    if context.debugger.instruments.sound_file.as_ref().is_some_and(|file| file.path == path) {
        context.debugger.instruments.stop_sound_file(context.timeline)?;
    }
    let file = SoundFile::create(&path, context.files)?;
    context.debugger.instruments.stop_sound_file(context.timeline)?;
    context.debugger.instruments.sound_file = Some(file);
    context.timeline.set_capturing(true);
    Ok(())
}

fn trace(context: &mut Context, words: &mut Words) -> Result<()> {
    if says_stop(words) {
        return context.debugger.instruments.stop_trace();
    }
    let path = words.path()?;
    if context.debugger.instruments.trace.as_ref().is_some_and(|trace| trace.path == path) {
        context.debugger.instruments.stop_trace()?;
    }
    let trace = Trace::create(&path, context.files)?;
    context.debugger.instruments.stop_trace()?;
    context.debugger.instruments.trace = Some(trace);
    Ok(())
}
