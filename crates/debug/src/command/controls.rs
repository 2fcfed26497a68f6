//! Commands that put things into the machine, or into the debugger.

use syracuse_asm::{unpredictable, unpredictable_after};
use syracuse_machine::{Input, Key, Limit, Time};
use syracuse_timeline::Register;

use super::action::Action;
use super::context::Context;
use super::entry::{Command, commands};
use crate::debugger::{Goal, Task};
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::syntax::{Words, nearest};

pub(super) const COMMANDS: &[Command] = commands! {
    "poke ADDR WORD...", "Write consecutive words", poke;
    "set REG VALUE", "Set a register", set;
    "asm ADDR INSTRUCTION", "Assemble in place", assemble;
    "load ADDR FILE", "Copy a file into memory", load;
    "type TEXT", "Type through the keyboard; \\n is Return", type_text;
    "key NAME [down|up]", "Press a key", key;
    "mouse move|wheel DX DY | select|menu|adjust [down|up]", "Move the mouse, turn its wheel, or press a button", mouse;
    "insert DRIVE FILE", "Put a disc in a drive", insert;
    "eject DRIVE", "Take a disc out", eject;
    "reset", "Press the reset button", reset;
    "reload", "Start again with the files and symbols as they now are", reload;
};

fn poke(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.value(words, "the address")?;
    context.poke(address, context.word_list(words)?)
}

fn set(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.word("the register")?;
    let Some(register) = Register::named(name) else {
        refuse!("there is no register '{name}': choose r0 to r15, sp, lr, pc, psr or one such as r13_irq");
    };
    words.keyword("=");
    let value = context.evaluate(words.text("the value")?)?;
    context.timeline.set_register(register, value);
    Ok(())
}

fn assemble(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.code_address(words)?;
    let text = words.text("the instruction")?;
    let bytes = syracuse_asm::assemble_line(text, address, &|name| context.symbols().value(name))
        .map_err(|cause| Error::refused(format_args!("cannot assemble '{text}': {}", cause.message)))?;
    let written: Vec<u32> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let before = context.machine().peek(address.wrapping_sub(4));
    let after_mode_change = before.zip(written.first()).and_then(|(before, first)| unpredictable_after(before, *first));
    context.poke(address, bytes)?;
    let warnings = written.into_iter().filter_map(unpredictable).chain(after_mode_change);
    warnings.for_each(|warning| context.debugger.warn(warning));
    Ok(())
}

fn load(context: &mut Context, words: &mut Words) -> Result<()> {
    let address = context.value(words, "the address")?;
    context.poke(address, files::read(context.files, &words.path()?)?)
}

/// Runs until queued keys are in. A machine that was running freely carries on afterwards.
fn await_keys(context: &mut Context, end: Time) {
    let then_resume =
        context.debugger.task.as_ref().is_some_and(|task| task.then_resume || matches!(task.goal, Goal::Free));
    context.debugger.task = Some(Task { then_resume, ..Task::new(Goal::Limit, Limit::time(end)) });
}

fn type_text(context: &mut Context, words: &mut Words) -> Result<()> {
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

fn key(context: &mut Context, words: &mut Words) -> Result<()> {
    let name = words.word("the key's name")?;
    match (Key::named(name), nearest(name, Key::all().map(Key::name))) {
        (Some(key), _) => press(context, words, key),
        (_, Some(meant)) => refuse!("there is no key '{name}': did you mean '{meant}'?"),
        _ => refuse!("there is no key '{name}': give one such as A, F12, Escape, Return, Space or Up"),
    }
}

fn mouse(context: &mut Context, words: &mut Words) -> Result<()> {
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

fn insert(context: &mut Context, words: &mut Words) -> Result<Action> {
    Ok(Action::Insert { drive: drive(context, words)?, path: words.path()? })
}

fn eject(context: &mut Context, words: &mut Words) -> Result<Action> {
    let drive = drive(context, words)?;
    words.end().map(|()| Action::Eject { drive })
}

fn reset(context: &mut Context, words: &mut Words) -> Result<Action> {
    words.end()?;
    context.timeline.stop_replaying();
    Ok(Action::Reset)
}

fn reload(_: &mut Context, words: &mut Words) -> Result<Action> {
    words.end().map(|()| Action::Reload)
}
