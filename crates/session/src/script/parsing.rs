//! Gathering lines into repeats.

use std::sync::Arc;

use syracuse_debug::{Error, check_own_name, command_names};

use super::ScriptLine;

/// Bounds the recursion that parses and drops a repeat.
const DEEPEST: usize = 32;
const USAGE: &str = "write 'repeat COUNT [as NAME] [from FIRST] [COMMAND; ...]'";
const USUAL_COUNTER: &str = "i";

#[derive(Clone, Debug)]
pub(super) enum Item {
    Command(ScriptLine),
    Repeat(Arc<Repeat>),
}

#[derive(Debug)]
pub(super) struct Repeat {
    pub origin: String,
    /// Expressions, which are worked out each time that it starts.
    pub count: String,
    pub first: String,
    pub counter: String,
    pub body: Vec<Item>,
}

/// The repeats whose `end` is still to come, outermost first.
#[derive(Debug, Default)]
pub(super) struct OpenBlocks(Vec<Repeat>);

impl OpenBlocks {
    /// Where the innermost began.
    pub(super) fn origin(&self) -> Option<&str> {
        self.0.last().map(|repeat| repeat.origin.as_str())
    }

    /// Takes the next line, and gives whatever is then ready to be done.
    pub(super) fn take(&mut self, line: ScriptLine) -> Result<Option<Item>, Error> {
        let (name, rest) = split_word(line.text.trim_start_matches('\u{FEFF}'));
        let item = if name.eq_ignore_ascii_case("repeat") {
            let repeat = parse_repeat(rest, &line.origin, self.0.len())?;
            if repeat.body.is_empty() {
                self.0.push(repeat);
                return Ok(None);
            }
            Item::Repeat(repeat.into())
        } else if name.eq_ignore_ascii_case("end") {
            if !is_blank(rest) && !rest.eq_ignore_ascii_case("repeat") {
                return Err(refusal("nothing may follow 'end' on its line"));
            }
            Item::Repeat(self.0.pop().ok_or_else(|| refusal("this 'end' has no 'repeat' before it"))?.into())
        } else {
            Item::Command(line)
        };
        match self.0.last_mut() {
            Some(outer) => outer.body.push(item),
            None => return Ok(Some(item)),
        }
        Ok(None)
    }
}

pub(super) fn refusal(message: &str) -> Error {
    Error::Refused(syracuse_media::text::printable(message))
}

fn is_blank(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

/// The first word, in which brackets may hold spaces, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let mut depth = 0;
    let ends_word = |character: char| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        character == '#' || (character.is_whitespace() && depth <= 0)
    };
    let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// `text` is what follows the word `repeat`. With no commands in it, the body is left empty.
fn parse_repeat(text: &str, origin: &str, depth: usize) -> Result<Repeat, Error> {
    if depth >= DEEPEST {
        return Err(refusal(&format!("repeats are nested more than {DEEPEST} deep: check that each has its 'end'")));
    }
    let (count, mut rest) = split_word(text);
    let mut counter = USUAL_COUNTER;
    let mut first = "0";
    loop {
        let (keyword, after) = split_word(rest);
        match keyword.to_ascii_lowercase().as_str() {
            "as" => (counter, rest) = split_word(after),
            "from" => (first, rest) = split_word(after),
            _ => break,
        }
    }
    if let Some((_, what)) =
        [(count, "count"), (counter, "name"), (first, "first value")].iter().find(|part| part.0.is_empty())
    {
        return Err(refusal(&format!("the {what} is missing: {USAGE}")));
    }
    check_own_name(counter)?;
    let body = parse_commands(rest, origin, depth)?;
    Ok(Repeat { origin: origin.into(), count: count.into(), first: first.into(), counter: counter.into(), body })
}

/// Commands with `;` between them. A repeat among them takes all that follow it.
fn parse_commands(mut text: &str, origin: &str, depth: usize) -> Result<Vec<Item>, Error> {
    let mut items = Vec::new();
    while !is_blank(text) {
        let (command, rest) = split_command(text);
        let (name, _) = split_word(&command);
        if name.eq_ignore_ascii_case("repeat") {
            let inner = parse_repeat(split_word(text).1, origin, depth + 1)?;
            if inner.body.is_empty() {
                return Err(refusal("a repeat inside a one-line repeat must have its commands on that line"));
            }
            items.push(Item::Repeat(inner.into()));
            break;
        } else if name.eq_ignore_ascii_case("end") {
            return Err(refusal("a one-line repeat has no 'end'"));
        } else if !command_names().any(|known| known.eq_ignore_ascii_case(name)) {
            return Err(refusal(&format!(
                "there is no command '{name}' to repeat: {USAGE}, with \\; for a semicolon in text"
            )));
        }
        items.push(Item::Command(ScriptLine { origin: origin.into(), text: command }));
        text = rest.trim_start();
    }
    Ok(items)
}

/// Cuts at the first `;` that is not in quotes, in a comment or written `\;`.
fn split_command(text: &str) -> (String, &str) {
    let mut command = String::new();
    let mut is_quoted = false;
    for (index, character) in text.char_indices() {
        let rest = &text[index + character.len_utf8()..];
        match character {
            '"' => is_quoted = !is_quoted,
            ';' if command.ends_with('\\') => _ = command.pop(),
            ';' if !is_quoted => return (command, rest),
            '#' if !is_quoted && command.ends_with(char::is_whitespace) && rest.starts_with(char::is_whitespace) => {
                break;
            }
            _ => {}
        }
        command.push(character);
    }
    (command, "")
}

/// Puts a counter's value for each `{NAME}` or `{NAME:03}`. Other braces are left, for `log` and the like.
pub(super) fn fill_in(text: &str, counters: &[(String, u32)]) -> String {
    const WIDEST: usize = 20;
    let shown = |field: &str| {
        let (name, width) = field.split_once(':').unwrap_or((field, "0"));
        let (_, value) = counters.iter().rfind(|(counter, _)| counter == name)?;
        let width: usize = width.parse().ok().filter(|width| *width <= WIDEST)?;
        Some(format!("{value:0width$}"))
    };
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(field, after)| Some((shown(field)?, after))) {
            Some((value, after)) => filled.extend([&value, after]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}
