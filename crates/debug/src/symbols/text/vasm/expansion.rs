//! Following vasm through macros and repeats, whose lines it numbers from 1 without saying whose they are.

use std::collections::HashMap;

use crate::symbols::SourcePlace;
use crate::symbols::text::listing::{Texts, is_directive, operations};
use crate::symbols::text::words::split_word;

const REPEAT_OPENERS: [&str; 5] = ["rept", "irp", "irpc", "repeat", "rep"];
const REPEAT_CLOSERS: [&str; 3] = ["endr", "endrep", "endrepeat"];
const MACRO_CLOSERS: [&str; 3] = ["endm", "endmac", "endmacro"];
/// Deeper calls are taken as part of the one above, which bounds the work for each line.
const DEEPEST: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    File,
    Macro,
    Repeat,
}

/// The lines between a directive that opens a macro or a repeat and the one that closes it.
#[derive(Clone, Copy)]
struct Body {
    opener: SourcePlace,
    length: u32,
}

/// A macro or a repeat that is being expanded.
struct Frame {
    /// It is not known if its definition was not listed.
    body: Option<Body>,
    /// The number of its latest line.
    reached: u32,
    is_macro: bool,
    /// The line that called it.
    call: Option<SourcePlace>,
    has_made_an_instruction: bool,
}

/// Whose a line's bytes are.
pub(super) struct Owners {
    /// The line itself or, inside a macro, the outermost call.
    pub line: SourcePlace,
    /// Whether they hold the first instruction of that line.
    pub starts_line: bool,
    /// The lines of macros' bodies whose first instruction they hold, innermost first.
    pub macro_lines: Vec<SourcePlace>,
}

#[derive(Default)]
pub(super) struct Expansion {
    /// Both branches of a condition are listed, so a name may have several bodies.
    macros: HashMap<String, Vec<Body>>,
    open_macro: Option<(String, SourcePlace)>,
    open_repeats: Vec<SourcePlace>,
    /// Outermost first.
    frames: Vec<Frame>,
    last_file_line: Option<SourcePlace>,
    /// The latest line's place, if it is known, and its text.
    place: Option<SourcePlace>,
    text: String,
    /// The repeat that the latest line closed.
    closed_repeat: Option<Body>,
}

impl Body {
    fn place_of(self, number: u32) -> Option<SourcePlace> {
        let line = self.opener.line.checked_add(number)?;
        (1..=self.length).contains(&number).then_some(SourcePlace { line, ..self.opener })
    }

    /// Whether its line could expand to this text. Only what comes before any parameter is compared.
    fn could_give(self, number: u32, text: &str, texts: &Texts) -> bool {
        // The spaces before an indented closer come out as one more line.
        if number.checked_sub(1) == Some(self.length) {
            return text.trim().is_empty();
        }
        let Some(pattern) = self.place_of(number).and_then(|place| texts.get(place)) else { return false };
        let fixed = pattern.split('\\').next().unwrap_or_default();
        let mut expanded = text.bytes().filter(u8::is_ascii_graphic);
        fixed.bytes().filter(u8::is_ascii_graphic).all(|byte| expanded.next().is_none_or(|found| found == byte))
            && (fixed.trim().is_empty() || !text.trim().is_empty())
    }

    fn between(opener: SourcePlace, closer: SourcePlace) -> Option<Self> {
        let length = closer.line.checked_sub(opener.line)?.checked_sub(1)?;
        (opener.file == closer.file).then_some(Self { opener, length })
    }
}

impl Expansion {
    pub fn file_line(&mut self, place: SourcePlace, text: &str) {
        self.frames.clear();
        self.last_file_line = Some(place);
        self.arrive(Some(place), text);
    }

    pub fn expanded_line(&mut self, origin: Origin, number: u32, text: &str, texts: &Texts) {
        let opened = if number == 1 { self.opened_frame(text, texts) } else { None };
        if let Some(frame) = opened.filter(|_| self.frames.len() < DEEPEST) {
            self.frames.push(frame);
        } else if let Some(depth) = self.frames.iter().rposition(|frame| frame.goes_on_with(number, text, texts)) {
            self.frames.truncate(depth + 1);
        } else if self.frames.len() < DEEPEST {
            self.frames.push(self.frame(None, origin == Origin::Macro));
        }
        let Some(frame) = self.frames.last_mut() else { return };
        frame.reached = number;
        let place = frame.body.and_then(|body| body.place_of(number));
        self.arrive(place, text);
    }

    /// Whether the latest line could be a call of this macro.
    pub fn may_call(&self, name: &str) -> bool {
        operations(&self.text).any(|operation| operation.eq_ignore_ascii_case(name))
    }

    /// The macro or repeat that the latest line began, if this is its first line.
    fn opened_frame(&self, text: &str, texts: &Texts) -> Option<Frame> {
        let fits = |body: &Body| body.could_give(1, text, texts);
        if let Some(body) = self.closed_repeat.filter(fits) {
            return Some(self.frame(Some(body), false));
        }
        let named = operations(&self.text).filter_map(|name| self.macros.get(&name.to_ascii_lowercase()));
        let bodies: Vec<Body> = named.flatten().copied().filter(fits).collect();
        // Of two bodies that start alike, there is no telling which this is.
        let body = bodies.first().copied().filter(|_| bodies.len() == 1);
        (!bodies.is_empty()).then(|| self.frame(body, true))
    }

    fn frame(&self, body: Option<Body>, is_macro: bool) -> Frame {
        Frame { body, reached: 0, is_macro, call: self.place, has_made_an_instruction: false }
    }

    fn arrive(&mut self, place: Option<SourcePlace>, text: &str) {
        self.place = place;
        text.clone_into(&mut self.text);
        self.closed_repeat = None;
        let Some(place) = place else { return };
        let is_one_of = |names: &[&str]| operations(text).any(|operation| is_directive(operation, names));
        if is_one_of(&["macro"]) {
            self.open_macro.get_or_insert((macro_name(text).to_ascii_lowercase(), place));
        } else if is_one_of(&MACRO_CLOSERS) {
            self.close_macro(place);
        } else if is_one_of(&REPEAT_OPENERS) {
            self.open_repeats.push(place);
        } else if is_one_of(&REPEAT_CLOSERS) {
            self.closed_repeat = self.open_repeats.pop().and_then(|opener| Body::between(opener, place));
        }
    }

    fn close_macro(&mut self, closer: SourcePlace) {
        let Some((name, opener)) = self.open_macro.take() else { return };
        let bodies = self.macros.entry(name).or_default();
        if bodies.len() < DEEPEST && bodies.iter().all(|known| known.opener != opener) {
            bodies.extend(Body::between(opener, closer));
        }
    }

    /// Tells whose are the bytes that the latest line has made.
    pub fn owners(&mut self, is_instruction: bool) -> Option<Owners> {
        let Some(outermost) = self.frames.iter().position(|frame| frame.is_macro) else {
            let line = self.place.or(self.last_file_line)?;
            return Some(Owners { line, starts_line: is_instruction, macro_lines: Vec::new() });
        };
        let line = self.frames[outermost].call.or(self.last_file_line)?;
        let mut owners = Owners { line, starts_line: false, macro_lines: Vec::new() };
        if !is_instruction {
            return Some(owners);
        }
        owners.macro_lines.extend(self.place);
        for (depth, frame) in self.frames.iter_mut().enumerate().rev().filter(|(_, frame)| frame.is_macro) {
            let is_first = !std::mem::replace(&mut frame.has_made_an_instruction, true);
            if depth == outermost {
                owners.starts_line = is_first;
            } else if is_first {
                owners.macro_lines.extend(frame.call);
            }
        }
        Some(owners)
    }
}

impl Frame {
    /// Whether this could be its next line. A repeat may also start again.
    fn goes_on_with(&self, number: u32, text: &str, texts: &Texts) -> bool {
        let is_next = number > self.reached || number == 1 && !self.is_macro;
        is_next && self.body.is_none_or(|body| body.could_give(number, text, texts))
    }
}

/// `.macro name a, b`, or `name macro` in vasm's other syntaxes.
fn macro_name(text: &str) -> &str {
    let (first, rest) = split_word(text);
    let name = if is_directive(first, &["macro"]) { split_word(rest).0 } else { first };
    name.split([',', ':', ';']).next().unwrap_or_default()
}
