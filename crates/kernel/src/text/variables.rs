//! System variables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_riscos::{charset, error, swi};

use super::dates::format_time;
use super::expression;
use super::expression::Value;
use super::gs_trans::{gs_trans, gs_trans_with};
use super::wildcard::matches_wildcard;
use crate::{Calls, Command, Error, Module, Os, Result, command, first_word, interrupts};

const MOST_VARIABLES: usize = 2048;
const LONGEST_NAME: usize = 255;
const LONGEST_VALUE: u32 = 4096;

// The types that OS_SetVarVal and OS_ReadVarVal know.
const STRING: u32 = 0;
const NUMBER: u32 = 1;
const MACRO: u32 = 2;
const EXPANDED: u32 = 3;
const LITERAL: u32 = 4;
const CODE: u32 = 16;

const FILE_TYPES: [(u32, &str); 15] = [
    (0xFD1, "BASICTxt"),
    (0xFEA, "Desktop"),
    (0xFEB, "Obey"),
    (0xFEC, "Template"),
    (0xFED, "Palette"),
    (0xFF6, "Font"),
    (0xFF7, "BBC font"),
    (0xFF8, "Absolute"),
    (0xFF9, "Sprite"),
    (0xFFA, "Module"),
    (0xFFB, "BASIC"),
    (0xFFC, "Utility"),
    (0xFFD, "Data"),
    (0xFFE, "Command"),
    (0xFFF, "Text"),
];

/// By name in lower case.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Variables(BTreeMap<String, (String, Content)>);

#[derive(Clone, Serialize, Deserialize)]
enum Content {
    Text(String),
    Number(i32),
    /// Translated each time that it is read.
    Macro(String),
    /// The time of day, in this format.
    Clock(String),
}

impl From<Value> for Content {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
        }
    }
}

impl Module for Variables {
    const TITLE: &str = "system variables";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_ReadVarVal, read_value);
        calls.swi(swi::OS_SetVarVal, set_value);
        calls.commands(COMMANDS);
    }

    fn start(os: &mut Os) -> Result {
        set_usual_variables(os);
        Ok(())
    }
}

fn set_usual_variables(os: &mut Os) {
    let texts = [
        ("Alias$.", "Cat"),
        ("Alias$@LoadType_FF9", "SLoad %*0"),
        ("Alias$@LoadType_FFA", "RMLoad %*0"),
        ("Alias$@LoadType_FFB", "BASIC -load \"%0\" %*1"),
        ("Alias$@RunType_FD1", "BASIC -quit \"%0\" %*1"),
        ("Alias$@RunType_FEA", "Desktop -file %*0"),
        ("Alias$@RunType_FEB", "Obey %*0"),
        ("Alias$@RunType_FF7", "Print %*0"),
        ("Alias$@RunType_FF9", "ScreenLoad %*0"),
        ("Alias$@RunType_FFA", "RMRun %*0"),
        ("Alias$@RunType_FFB", "BASIC -quit \"%0\" %*1"),
        ("Alias$@RunType_FFE", "Exec %*0"),
        ("Alias$@RunType_FFF", "Type %*0"),
        ("CLI$Prompt", "*"),
        ("File$Path", ""),
        ("Run$Path", ",%."),
        ("Sys$DateFormat", "%24:%mi:%se %dy-%m3-%ce%yr"),
        ("Wimp$State", "commands"),
    ];
    for (name, value) in texts {
        set_variable(os, name, value);
    }
    for (file_type, name) in FILE_TYPES {
        set_variable(os, &format!("File$Type_{file_type:03X}"), name);
    }
    set_number_variable(os, "Sys$ReturnCode", 0);
    set_number_variable(os, "Sys$RCLimit", 256);
    for (name, format) in [("Sys$Time", "%24:%mi:%se"), ("Sys$Date", "%w3,%dy %m3"), ("Sys$Year", "%ce%yr")] {
        store(os, name, Content::Clock(format.into())).ok();
    }
}

fn not_found(name: &str) -> Error {
    Error::new(error::VARIABLE_NOT_FOUND, format!("System variable '{name}' not found"))
}

/// The first variable that matches a wildcard, after the one named.
fn find_variable<'a>(os: &'a Os, pattern: &str, after: Option<&str>) -> Option<&'a (String, Content)> {
    let variables = &Variables::of(os).0;
    if !pattern.contains(['*', '#']) {
        return variables.get(&pattern.to_ascii_lowercase()).filter(|_| after.is_none());
    }
    let after = after.map(str::to_ascii_lowercase);
    let later = variables.iter().filter(|(key, _)| after.as_ref().is_none_or(|after| *key > after));
    later
        .map(|(_, variable)| variable)
        .find(|(name, _)| pattern.len() <= LONGEST_NAME && matches_wildcard(pattern, name))
}

fn text_of(os: &Os, content: &Content) -> String {
    match content {
        Content::Text(text) | Content::Macro(text) => text.clone(),
        Content::Number(number) => number.to_string(),
        Content::Clock(format) => format_time(interrupts::time_of_day(os), format).unwrap_or_default(),
    }
}

/// A variable's text, and whether it is a macro that is yet to be translated.
pub fn unexpanded_variable(os: &Os, name: &str) -> Option<(String, bool)> {
    let (_, content) = find_variable(os, name, None)?;
    Some((text_of(os, content), matches!(content, Content::Macro(_))))
}

/// A system variable's value, expanded.
pub fn variable(os: &Os, name: &str) -> Option<String> {
    let (text, is_macro) = unexpanded_variable(os, name)?;
    if is_macro { gs_trans(os, &text).ok() } else { Some(text) }
}

pub fn variable_value(os: &Os, name: &str) -> Option<Value> {
    match find_variable(os, name, None)? {
        &(_, Content::Number(number)) => Some(Value::Number(number)),
        _ => variable(os, name).map(Value::Text),
    }
}

/// The names of the system variables that match a wildcard.
pub fn variable_names(os: &Os, pattern: &str) -> Vec<String> {
    let names = Variables::of(os).0.values().map(|(name, _)| name);
    names.filter(|name| pattern.len() <= LONGEST_NAME && matches_wildcard(pattern, name)).cloned().collect()
}

/// Sets one of the system's own variables; if there is no room for more, it goes without.
pub fn set_variable(os: &mut Os, name: &str, value: &str) {
    store(os, name, Content::Text(value.into())).ok();
}

pub fn set_number_variable(os: &mut Os, name: &str, value: i32) {
    store(os, name, Content::Number(value)).ok();
}

fn store(os: &mut Os, pattern: &str, content: Content) -> Result {
    let name = match find_variable(os, pattern, None) {
        Some((_, Content::Clock(_))) => return Ok(()),
        Some((name, _)) => name.clone(),
        None if pattern.is_empty() || pattern.len() > LONGEST_NAME || pattern.contains(['*', '#']) => {
            return Err(Error::new(error::BAD_VARIABLE_NAME, "Bad variable name"));
        }
        None if Variables::of(os).0.len() >= MOST_VARIABLES => return Err(Error::system_heap_full()),
        None => pattern.into(),
    };
    Variables::of_mut(os).0.insert(name.to_ascii_lowercase(), (name, content));
    Ok(())
}

pub fn unset_variable(os: &mut Os, name: &str) {
    let key = name.to_ascii_lowercase();
    if !matches!(Variables::of(os).0.get(&key), Some((_, Content::Clock(_)))) {
        Variables::of_mut(os).0.remove(&key);
    }
}

/// The variable that R0 names, after the one that R3 does; R3 is left naming it.
fn next_variable(os: &mut Os) -> Result<(String, Content)> {
    let pattern = os.read_until(os.reg(0), |byte| byte <= b' ')?;
    let after = (os.reg(3) != 0).then(|| os.read_string(os.reg(3))).transpose()?;
    let variable = find_variable(os, &pattern, after.as_deref()).cloned().ok_or_else(|| not_found(&pattern))?;
    os.frame.r[3] = os.scratch_string(&variable.0);
    os.charge(400);
    Ok(variable)
}

fn read_value(os: &mut Os) -> Result {
    let [_, buffer, size, _, conversion, ..] = os.frame.r;
    os.set_reg(2, 0);
    let (name, content) = next_variable(os)?;
    let kind = match content {
        Content::Number(_) => NUMBER,
        Content::Macro(_) => MACRO,
        _ => STRING,
    };
    let bytes = match content {
        _ if conversion == EXPANDED => charset::bytes(&variable(os, &name).unwrap_or_default()),
        Content::Number(number) => number.to_le_bytes().to_vec(),
        _ => charset::bytes(&text_of(os, &content)),
    };
    let length = bytes.len() as u32;
    os.set_reg(4, kind);
    if (size as i32) < 0 {
        os.set_reg(2, !length);
        return Err(Error::buffer_overflow());
    }
    os.write_bytes(buffer, &bytes[..length.min(size) as usize])?;
    os.set_reg(2, length.min(size));
    if length > size { Err(Error::buffer_overflow()) } else { Ok(()) }
}

fn set_value(os: &mut Os) -> Result {
    let [name, value, length, _, kind, ..] = os.frame.r;
    if (length as i32) < 0 {
        return next_variable(os).map(|(name, _)| unset_variable(os, &name));
    }
    let line = |os: &Os| os.read_line(value).map(|line| charset::text(&line));
    let content = match kind {
        STRING => Content::Text(gs_trans_with(os, &line(os)?, 0)?),
        NUMBER => Content::Number(os.read_word(value)? as i32),
        MACRO => Content::Macro(line(os)?),
        EXPANDED => expression::evaluate(os, &line(os)?)?.into(),
        LITERAL if length <= LONGEST_VALUE => Content::Text(charset::text(&os.read_bytes(value, length)?)),
        CODE => return Err(Error::unsupported("a system variable that is code")),
        _ => return Err(Error::new(error::BAD_VARIABLE_TYPE, "Bad variable type")),
    };
    if kind == EXPANDED {
        os.set_reg(4, if matches!(content, Content::Number(_)) { NUMBER } else { STRING });
    }
    let name = os.read_until(name, |byte| byte <= b' ')?;
    os.frame.r[3] = os.scratch_string(&name);
    store(os, &name, content)
}

const COMMANDS: &[Command] = &[
    command("Set", "<varname> <value>", (1, Command::ANY), "Sets a system variable to a string.", |os, tail| {
        assign(os, tail, |os, value| gs_trans_with(os, value, 0).map(Content::Text))
    }),
    command(
        "SetEval",
        "<variable> <expression>",
        (2, Command::ANY),
        "Sets a system variable to the value of an expression.",
        |os, tail| assign(os, tail, |os, value| expression::evaluate(os, value).map(Content::from)),
    ),
    command(
        "SetMacro",
        "<variable> <value>",
        (2, Command::ANY),
        "Sets a system variable to a string that is translated whenever it is read.",
        |os, tail| assign(os, tail, |_, value| Ok(Content::Macro(value.into()))),
    ),
    command("Show", "[<variable>]", (0, 1), "Lists system variables.", show),
    command("Unset", "<variable>", (1, 1), "Deletes system variables.", |os, tail| {
        variable_names(os, first_word(tail).0).iter().for_each(|name| unset_variable(os, name));
        Ok(())
    }),
];

fn assign(os: &mut Os, tail: &str, content: fn(&Os, &str) -> Result<Content>) -> Result {
    let (name, value) = first_word(tail);
    store(os, name, content(os, value)?)
}

fn show(os: &mut Os, tail: &str) -> Result {
    for name in variable_names(os, if tail.is_empty() { "*" } else { first_word(tail).0 }) {
        let Some((_, content)) = find_variable(os, &name, None) else { continue };
        let kind = match content {
            Content::Number(_) => "(Number)",
            Content::Macro(_) => "(Macro)",
            _ => "",
        };
        let visible = |c: char| if c < ' ' { format!("|{}", char::from(c as u8 + 64)) } else { c.into() };
        let value: String = text_of(os, content).chars().map(visible).collect();
        os.print(&format!("{name}{kind} : {value}\n"));
    }
    Ok(())
}
