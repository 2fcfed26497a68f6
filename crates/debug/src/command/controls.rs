//! Commands that put things into the machine, or into the debugger.

use syracuse_machine::{Input, Key, Limit, Time};

use super::{Action, Words};
use crate::debugger::Debugger;
use crate::error::{Error, Result, refuse};
use crate::files::{self, Files};
use crate::journal::Change;
use crate::records::Description;
use crate::registers::Register;
use crate::symbols::{Symbols, find_apcs_names};
use crate::task::{Goal, Task};
use crate::text::{decode_text, nearest};

pub(super) fn poke(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let address = debugger.value(words, "the address")?;
    debugger.poke(address, debugger.word_list(words)?)
}

pub(super) fn set(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let name = words.word("the register")?;
    let Some(register) = Register::named(name) else {
        refuse!("there is no register '{name}': choose r0 to r15, sp, lr, pc, psr or one such as r13_irq");
    };
    words.keyword("=");
    let value = debugger.evaluate(words.text("the value")?)?;
    debugger.change(Change::Set { register, value });
    Ok(())
}

pub(super) fn put(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let (table, row) = (words.word("the table")?, debugger.value(words, "the row")?);
    debugger.put(table, row, words.word("the field")?, words.text("the value")?)
}

pub(super) fn assemble(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let address = debugger.code_address(words)?;
    let text = words.text("the instruction")?;
    let bytes = syracuse_asm::assemble_line(text, address, &|name| debugger.symbols().value(name))
        .map_err(|cause| Error::refused(format_args!("cannot assemble '{text}': {}", cause.message)))?;
    debugger.poke(address, bytes)
}

pub(super) fn load(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    let address = debugger.value(words, "the address")?;
    debugger.poke(address, files::read(files, &words.path()?)?)
}

pub(super) fn symbols(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    if words.keyword("clear") {
        return words.end().map(|()| debugger.knowledge.forget_loaded());
    }
    let symbols = if words.keyword("apcs") {
        words.end()?;
        let found = find_apcs_names(&debugger.machine);
        debugger.print(format!("Found {} function names", found.names().count()));
        found
    } else {
        let path = words.path()?;
        Symbols::parse(&path, &files::read(files, &path)?)?
    };
    debugger.knowledge.add_symbols(symbols);
    Ok(())
}

pub(super) fn records(debugger: &mut Debugger, words: &mut Words, files: &dyn Files) -> Result<()> {
    if debugger.knowledge.choose_shipped(words.remaining()) {
        return Ok(());
    }
    let path = words.path()?;
    let text = decode_text(&files::read(files, &path)?);
    let description = Description::parse(&text, debugger.symbols().clone(), Some(&debugger.machine))
        .map_err(|cause| Error::reading(&path, cause))?;
    debugger.knowledge.add_description(description);
    Ok(())
}

/// Runs until queued keys are in. A machine that was running freely carries on afterwards.
fn await_keys(debugger: &mut Debugger, end: Time) {
    let then_resume = debugger.task.as_ref().is_some_and(|task| task.then_resume || matches!(task.goal, Goal::Free));
    debugger.task = Some(Task { then_resume, ..Task::new(Goal::Limit, Limit::time(end)) });
}

pub(super) fn type_text(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let mut characters = words.text("the text")?.chars().peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match characters.next_if(|next| character == '\\' && "nrt\\#".contains(*next)) {
            Some('n' | 'r') => '\n',
            Some('t') => '\t',
            escaped => escaped.unwrap_or(character),
        });
    }
    debugger.stop_replaying();
    let end = debugger.queue_text(&text)?;
    await_keys(debugger, end);
    Ok(())
}

fn press(debugger: &mut Debugger, words: &mut Words, key: Key) -> Result<()> {
    let down = [("down", true), ("up", false)].into_iter().find(|(word, _)| words.keyword(word));
    words.end()?;
    debugger.stop_replaying();
    match down {
        Some((_, down)) => debugger.input(Input::Key { key, down }),
        None => {
            let end = debugger.queue_press(key);
            await_keys(debugger, end);
        }
    }
    Ok(())
}

pub(super) fn key(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    let name = words.word("the key's name")?;
    match (Key::named(name), nearest(name, Key::all().map(Key::name))) {
        (Some(key), _) => press(debugger, words, key),
        (_, Some(meant)) => refuse!("there is no key '{name}': did you mean '{meant}'?"),
        _ => refuse!("there is no key '{name}': give one such as A, F12, Escape, Return, Space or Up"),
    }
}

pub(super) fn mouse(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    if let Some(button) = [Key::SELECT, Key::MENU, Key::ADJUST].into_iter().find(|key| words.keyword(key.name())) {
        return press(debugger, words, button);
    }
    let is_wheel = words.keyword("wheel");
    if !is_wheel && !words.keyword("move") {
        return Err(words.misuse("say what the mouse should do"));
    }
    let (dx, dy) = (debugger.value(words, "DX")?.cast_signed(), debugger.value(words, "DY")?.cast_signed());
    words.end()?;
    debugger.change(Change::Input(if is_wheel { Input::Wheel { dx, dy } } else { Input::MouseMove { dx, dy } }));
    Ok(())
}

fn drive(debugger: &Debugger, words: &mut Words) -> Result<u8> {
    match debugger.evaluate(words.word("the drive")?.trim_start_matches(':'))? {
        drive @ 0..4 => Ok(drive as u8),
        drive => refuse!("there is no floppy drive {drive}: choose 0 to 3"),
    }
}

pub(super) fn insert(debugger: &mut Debugger, words: &mut Words) -> Result<Action> {
    Ok(Action::Insert { drive: drive(debugger, words)?, path: words.path()? })
}

pub(super) fn eject(debugger: &mut Debugger, words: &mut Words) -> Result<Action> {
    let drive = drive(debugger, words)?;
    words.end().map(|()| Action::Eject { drive })
}

pub(super) fn reset(debugger: &mut Debugger, words: &mut Words) -> Result<()> {
    words.end().map(|()| debugger.change(Change::Input(Input::Reset)))
}
