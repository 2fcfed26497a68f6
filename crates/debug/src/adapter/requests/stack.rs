//! Requests about where the machine has stopped, and why.

use serde_json::{Value, json};

use crate::adapter::context::{Context, memory_reference};
use crate::adapter::state::Phase;
use crate::adapter::wire::Arguments;
use crate::error::{Result, refuse};

/// Far more than any stack that is shown.
const MOST_FRAMES: u32 = 1 << 20;

pub(super) fn require_stop(context: &Context) -> Result<()> {
    match context.state.progress.phase {
        Phase::Stopped(_) => Ok(()),
        Phase::Opening | Phase::Configuring => refuse!("the program has not started: send 'configurationDone' first"),
        Phase::Running => refuse!("the machine is running: pause it first"),
        Phase::AwaitingChange | Phase::Terminated => refuse!("the program has ended"),
    }
}

/// The index of the frame that `frameId` names, or of the innermost. An id is the index plus 1.
pub(super) fn frame(context: &Context, arguments: &Arguments) -> Result<usize> {
    match arguments.optional::<usize>("frameId")? {
        None | Some(0 | 1) => Ok(0),
        Some(id) if id <= context.debugger().frames(context.machine()).len() => Ok(id - 1),
        Some(id) => refuse!("there is no frame {id} now: ask for the stack again"),
    }
}

pub(super) fn trace(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let first = arguments.count("startFrame", MOST_FRAMES)?.unwrap_or(0);
    let most = arguments.count("levels", MOST_FRAMES)?.filter(|levels| *levels > 0).unwrap_or(MOST_FRAMES);
    let frames = context.debugger().frames(context.machine());
    let mut described = Vec::new();
    for (frame, id) in frames.iter().zip(1..).skip(first as usize).take(most as usize) {
        let mut one = json!({
            "id": id,
            "name": frame.name,
            "line": 0,
            "column": 0,
            "instructionPointerReference": memory_reference(frame.pc),
        });
        match &frame.place {
            Some((path, line)) => {
                context.add_place(&mut one, "source", path, *line);
                one["column"] = context.state.client.their_column(1).into();
            }
            None => one["presentationHint"] = "subtle".into(),
        }
        described.push(one);
    }
    Ok(json!({"stackFrames": described, "totalFrames": frames.len()}))
}

pub(super) fn exception(context: &mut Context, _: &Arguments) -> Result<Value> {
    let Some((kind, report)) = &context.state.progress.exception else {
        refuse!("the machine was not stopped by an exception");
    };
    let (summary, rest) = report.split_once('\n').unwrap_or((report, ""));
    let details = json!({"message": summary, "stackTrace": rest});
    Ok(json!({"exceptionId": kind, "description": summary, "breakMode": "always", "details": details}))
}

/// Only the program's own sources are given, and never by reading a file that the editor names.
pub(super) fn source(context: &mut Context, arguments: &Arguments) -> Result<Value> {
    let client = &mut context.state.client;
    let source = arguments.object("source")?;
    let path = match source.optional("sourceReference")?.or(arguments.optional("sourceReference")?) {
        Some(reference @ 1..) => client.referenced_source(reference)?,
        _ => client.read_source(&source)?,
    };
    match context.debugger().source_text(context.machine(), &path) {
        Some(text) if !text.rows.is_empty() => {
            Ok(json!({"content": text.rows.iter().map(|row| format!("{}\n", row.text)).collect::<String>()}))
        }
        _ => refuse!("{} was not found, and the program's symbols do not hold its text", path.display()),
    }
}
