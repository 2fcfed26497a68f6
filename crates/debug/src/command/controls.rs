//! Commands that put things into the machine, or into the debugger.

use syracuse_machine::{Input, Key, Limit, Time};
use syracuse_media::text::decode_checked;
use syracuse_timeline::Register;

use super::action::Action;
use super::context::Context;
use crate::debugger::{Goal, Task};
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::records::Description;
use crate::symbols::{Symbols, find_apcs_names};
use crate::syntax::{Words, nearest};

pub(super) fn poke(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.value(words, "the address")?;
    context.poke(address, context.word_list(words)?)
}

pub(super) fn set(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.word("the register")?;
    let Some(register) = Register::named(name) else {
        refuse!("there is no register '{name}': choose r0 to r15, sp, lr, pc, psr or one such as r13_irq");
    };
    words.keyword("=");
    let value = context.evaluate(words.text("the value")?)?;
    context.timeline.set_register(register, value);
    Ok(())
}

pub(super) fn put(context: &mut Context, words: &mut Words) -> Result<()> {
    let table = words.word("the table")?;
    let row = context.value(words, "the row")?;
    let field = words.word("the field")?;
    let value = words.text("the value")?;
    let (address, bytes) = context.debugger.program.edited_record(context.machine(), table, row, field, value)?;
    context.poke(address, bytes)
}

pub(super) fn assemble(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.code_address(words)?;
    let text = words.text("the instruction")?;
    let bytes = syracuse_asm::assemble_line(text, address, &|name| context.symbols().value(name))
        .map_err(|cause| Error::refused(format_args!("cannot assemble '{text}': {}", cause.message)))?;
    context.poke(address, bytes)
}

pub(super) fn load(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.value(words, "the address")?;
    context.poke(address, files::read(context.files, &words.path()?)?)
}

pub(super) fn symbols(context: &mut Context, words: &mut Words) -> Result<()> {
    if words.keyword("clear") {
        return words.end().map(|()| context.debugger.program.forget_loaded());
    }
    let symbols = if words.keyword("apcs") {
        words.end()?;
        let found = find_apcs_names(context.machine());
        context.print(format!("Found {} function names", found.names().count()));
        found
    } else {
        let path = words.path()?;
        Symbols::parse(&path, &files::read(context.files, &path)?)?
    };
    context.debugger.program.add_symbols(symbols);
    Ok(())
}

pub(super) fn records(context: &mut Context, words: &mut Words) -> Result<()> {
    if context.debugger.program.choose_shipped(words.remaining()) {
        return Ok(());
    }
    let path = words.path()?;
    let text = decode_checked(&files::read(context.files, &path)?).map_err(|cause| Error::reading(&path, cause))?;
    let description = Description::parse(&text, context.symbols().clone(), Some(context.machine()))
        .map_err(|cause| Error::reading(&path, cause))?;
    context.debugger.program.add_description(description);
    Ok(())
}

/// Runs until queued keys are in. A machine that was running freely carries on afterwards.
fn await_keys(context: &mut Context, end: Time) {
    let then_resume =
        context.debugger.task.as_ref().is_some_and(|task| task.then_resume || matches!(task.goal, Goal::Free));
    context.debugger.task = Some(Task { then_resume, ..Task::new(Goal::Limit, Limit::time(end)) });
}

pub(super) fn type_text(context: &mut Context, words: &mut Words) -> Result<()> {
    let mut characters = words.text("the text")?.chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match characters.next_if(|next| character == '\\' && "nrt\\#".contains(*next)) {
            Some('n' | 'r') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(character),
        });
    }
    context.timeline.stop_replaying();
    let end = context.timeline.queue_text(&text)?;
    await_keys(context, end);
    Ok(())
}

fn press(context: &mut Context, words: &mut Words, key: Key) -> Result<()> {
    let down = [("down", true), ("up", false)].into_iter().find(|(word, _)| words.keyword(word));
    words.end()?;
    context.timeline.stop_replaying();
    match down {
        Some((_, down)) => context.timeline.input(Input::Key { key, down }),
        None => {
            let end = context.timeline.queue_press(key);
            await_keys(context, end);
        }
    }
    Ok(())
}

pub(super) fn key(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.word("the key's name")?;
    match (Key::named(name), nearest(name, Key::all().map(Key::name))) {
        (Some(key), _) => press(context, words, key),
        (_, Some(meant)) => refuse!("there is no key '{name}': did you mean '{meant}'?"),
        _ => refuse!("there is no key '{name}': give one such as A, F12, Escape, Return, Space or Up"),
    }
}

pub(super) fn mouse(context: &mut Context, words: &mut Words) -> Result<()> {
    if let Some(button) = [Key::SELECT, Key::MENU, Key::ADJUST].into_iter().find(|key| words.keyword(key.name())) {
        return press(context, words, button);
    }
    let is_wheel = words.keyword("wheel");
    if !is_wheel && !words.keyword("move") {
        return Err(words.misuse("say what the mouse should do"));
    }
    let (dx, dy) = (context.value(words, "DX")?.cast_signed(), context.value(words, "DY")?.cast_signed());
    words.end()?;
    context.timeline.stop_replaying();
    context.timeline.input(if is_wheel { Input::Wheel { dx, dy } } else { Input::MouseMove { dx, dy } });
    Ok(())
}

fn drive(context: &Context, words: &mut Words) -> Result<u8> {
    match context.evaluate(words.word("the drive")?.trim_start_matches(':'))? {
        drive @ 0..4 => Ok(drive as u8),
        drive => refuse!("there is no floppy drive {drive}: choose 0 to 3"),
    }
}

pub(super) fn insert(context: &mut Context, words: &mut Words) -> Result<Action> {
    Ok(Action::Insert { drive: drive(context, words)?, path: words.path()? })
}

pub(super) fn eject(context: &mut Context, words: &mut Words) -> Result<Action> {
    let drive = drive(context, words)?;
    words.end().map(|()| Action::Eject { drive })
}

pub(super) fn reset(context: &mut Context, words: &mut Words) -> Result<()> {
    words.end()?;
    context.timeline.stop_replaying();
    context.timeline.input(Input::Reset);
    Ok(())
}
