//! The order in which lines are read: includes, conditions, loops and macros.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::expression::Value;
use super::{Pass, SourcePosition};
use crate::cursor::{Cursor, is_name_char};
use crate::error::{Fault, Parsed, fault};
use crate::names;

const MAX_DEPTH: u32 = 64;
const MAX_LINE_BYTES: usize = 1 << 16;

pub(crate) struct Macro {
    label: Option<String>,
    /// The parameter that takes a condition written straight after the name.
    condition: Option<String>,
    /// Names and defaults.
    parameters: Vec<(String, String)>,
    source: usize,
    body: Range<usize>,
}

/// A macro call in progress.
pub(crate) struct Call {
    pub serial: u32,
    pub place: SourcePosition,
    pub variables: HashMap<String, Value>,
    arguments: Vec<(String, String)>,
}

/// A line, split as far as its operands.
pub(crate) struct Statement<'a> {
    pub label: Option<&'a str>,
    pub operation: &'a str,
    /// The offset of the operation.
    pub at: usize,
    pub operands: Cursor<'a>,
}

impl<'a> Statement<'a> {
    fn split(text: &'a str) -> Self {
        let mut cursor = Cursor::new(text);
        let in_first_column = cursor.at() == 0;
        let mut ahead = cursor;
        let dotted = ahead.eat(".");
        let name = if ahead.peek() == Some('|') { ahead.name().unwrap_or("") } else { ahead.take_while(is_label_char) };
        let colon = ahead.rest().starts_with(':') && ahead.eat(":");
        let label = (!name.is_empty() && (in_first_column || dotted || colon)).then_some(name);
        if label.is_some() {
            cursor = ahead;
        }
        let (at, rest) = (cursor.at(), cursor.rest());
        if !cursor.at_end() && cursor.take_while(is_label_char).is_empty() {
            cursor.next_char();
        }
        Self { label, operation: &rest[..rest.len() - cursor.rest().len()], at, operands: cursor }
    }
}

/// `$` is part of a label until it has been substituted.
fn is_label_char(c: char) -> bool {
    is_name_char(c) || c == '$'
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    If,
    ElseIf,
    Else,
    EndIf,
    While,
    Wend,
    Macro,
    Mend,
    Mexit,
    Get,
    End,
}

fn keyword(operation: &str) -> Option<Keyword> {
    use Keyword::*;
    #[rustfmt::skip]
    const WORDS: [(&str, Keyword); 15] = [
        ("[", If), ("IF", If), ("ELIF", ElseIf), ("|", Else), ("ELSE", Else), ("]", EndIf), ("ENDIF", EndIf),
        ("WHILE", While), ("WEND", Wend), ("MACRO", Macro), ("MEND", Mend), ("MEXIT", Mexit),
        ("GET", Get), ("INCLUDE", Get), ("END", End),
    ];
    WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(operation)).map(|entry| entry.1)
}

pub(super) fn is_keyword(operation: &str) -> bool {
    keyword(operation).is_some()
}

/// What to read after a line.
enum Flow {
    Line(usize),
    /// `MEXIT` or `END`: leave the macro or the file.
    Leave,
}

impl Pass<'_, '_> {
    pub fn run_file(&mut self, source: usize) {
        if let Err(error) = self.sources.get(source).decoded() {
            let fault = Fault { at: 0, message: error.to_string() };
            return self.report(SourcePosition { source, line: 0 }, "", fault);
        }
        let count = self.sources.get(source).lines().len();
        if self.run_lines(source, 0..count) {
            self.list_skipped_lines(SourcePosition { source, line: count });
        }
    }

    /// Returns false if the lines were left early.
    fn run_lines(&mut self, source: usize, range: Range<usize>) -> bool {
        let lines = self.sources.get(source).lines();
        let mut line = range.start;
        self.depth += 1;
        while line < range.end && !self.abandoned {
            let place = SourcePosition { source, line };
            match self.run_line(place, &lines[..range.end]) {
                Flow::Line(next) => line = next,
                Flow::Leave => break,
            }
        }
        self.depth -= 1;
        line >= range.end
    }

    fn run_line(&mut self, place: SourcePosition, lines: &[String]) -> Flow {
        let text = self.substitute(&lines[place.line]);
        let statement = Statement::split(&text);
        let next = Flow::Line(place.line + 1);
        self.line_start = self.bytes.len();
        self.suspect(&statement, &text, place);
        let result = self.check_limits(&text).and_then(|()| match keyword(statement.operation) {
            Some(keyword) => {
                self.list(place);
                self.control(keyword, statement, place, lines)
            }
            None => {
                let result = self.call_or_assemble(statement, place);
                self.list(place);
                result.map(|()| Flow::Line(place.line + 1))
            }
        });
        if let Some(hazard) = self.hazard.take() {
            self.warn(place, &text, hazard);
        }
        self.settle(place, &text, result).unwrap_or(next)
    }

    /// Reports a line's fault. An undefined name explains any other.
    fn settle<T>(&mut self, place: SourcePosition, text: &str, result: Parsed<T>) -> Option<T> {
        match self.unknown.take().map_or(result, Err) {
            Ok(value) => Some(value),
            Err(fault) => {
                self.report(place, text, fault);
                None
            }
        }
    }

    fn check_limits(&mut self, text: &str) -> Parsed<()> {
        if self.depth > MAX_DEPTH {
            return self.abandon("macros, conditions or included files are nested too deeply: does one use itself?");
        }
        self.spend(text.len())?;
        if text.len() > MAX_LINE_BYTES {
            return fault(0, "the line is longer than the limit of 64 KB");
        }
        Ok(())
    }

    /// Replaces `$parameter` and `$variable`, each with an optional closing dot, and `$$`.
    fn substitute<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains('$') {
            return text.into();
        }
        let arguments = self.calls.last().map_or(&[][..], |call| &call.arguments);
        let (mut result, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$').filter(|_| result.len() <= MAX_LINE_BYTES) {
            result += before;
            let name = Cursor::new(after).take_while(is_name_char);
            let argument = arguments.iter().find(|(parameter, _)| parameter == name).map(|entry| entry.1.clone());
            let (value, after, closer) = match argument.or_else(|| self.variable(name).map(Value::spelt)) {
                Some(value) => (value, &after[name.len()..], '.'),
                None => ("$".into(), after, '$'),
            };
            result += &value;
            rest = after.strip_prefix(closer).unwrap_or(after);
        }
        (result + rest).into()
    }

    fn control(
        &mut self,
        word: Keyword,
        mut statement: Statement,
        place: SourcePosition,
        lines: &[String],
    ) -> Parsed<Flow> {
        let at = statement.at;
        if let Some(label) = statement.label {
            self.define_label(label)?;
        }
        match word {
            Keyword::If => self.conditional(place, lines, at),
            Keyword::While => {
                let (end, _) = self.find_closer(lines, place, Keyword::While, &[Keyword::Wend], at)?;
                while !self.abandoned && self.holds(place, lines) {
                    if !self.run_lines(place.source, place.line + 1..end) {
                        return Ok(Flow::Leave);
                    }
                }
                Ok(Flow::Line(end + 1))
            }
            Keyword::Macro => {
                let (end, _) = self.find_closer(lines, place, Keyword::Macro, &[Keyword::Mend], at)?;
                let Some(line) = (place.line + 1..end).find(|&line| !Cursor::new(&lines[line]).at_end()) else {
                    return fault(at, "the line after MACRO must give the macro's name");
                };
                let result = self.define_macro(&lines[line], place.source, line + 1..end);
                self.settle(SourcePosition { line, ..place }, &lines[line], result);
                Ok(Flow::Line(end + 1))
            }
            Keyword::Get => {
                let source = self.open_named(&mut statement.operands, place)?;
                self.run_file(source);
                Ok(Flow::Line(place.line + 1))
            }
            Keyword::Mexit if self.calls.is_empty() => fault(at, "MEXIT is outside a macro"),
            Keyword::Mexit | Keyword::End => Ok(Flow::Leave),
            _ => fault(at, format!("`{}` has nothing to close", statement.operation)),
        }
    }

    /// Opens the file that the operand names, with or without quotes.
    pub fn open_named(&mut self, operands: &mut Cursor, place: SourcePosition) -> Parsed<usize> {
        let at = operands.at();
        let name = match operands.peek() {
            None | Some(';') => return operands.expected("a file name"),
            Some('"') => operands.quoted()?,
            Some(_) => operands.take_while(|c| c != ';').trim_end().to_owned(),
        };
        operands.finish()?;
        // Looking for a file costs far more than reading a line.
        self.spend(4096)?;
        self.sources.include(&name, place.source).or_else(|message| fault(at, message))
    }

    /// Evaluates the condition on a line. One that is at fault is false.
    fn holds(&mut self, place: SourcePosition, lines: &[String]) -> bool {
        let text = self.substitute(&lines[place.line]);
        let mut operands = Statement::split(&text).operands;
        let result = self.check_limits(&text).and_then(|()| self.number(&mut operands));
        let result = result.and_then(|value| operands.finish().map(|()| value != 0));
        self.settle(place, &text, result).unwrap_or(false)
    }

    fn conditional(&mut self, mut place: SourcePosition, lines: &[String], at: usize) -> Parsed<Flow> {
        use Keyword::{Else, ElseIf, EndIf, If};
        let (mut word, mut taken) = (If, false);
        while word != EndIf {
            let closers: &[Keyword] = if word == Else { &[EndIf] } else { &[EndIf, Else, ElseIf] };
            let (end, closer) = self.find_closer(lines, place, If, closers, at)?;
            if !taken && (word == Else || self.holds(place, lines)) {
                taken = true;
                if !self.run_lines(place.source, place.line + 1..end) {
                    return Ok(Flow::Leave);
                }
            }
            place.line = end;
            word = closer;
        }
        Ok(Flow::Line(place.line + 1))
    }

    /// Finds the first of `closers` that belongs to the block opened at `start`. The first of them ends a block.
    fn find_closer(
        &mut self,
        lines: &[String],
        start: SourcePosition,
        opener: Keyword,
        closers: &[Keyword],
        at: usize,
    ) -> Parsed<(usize, Keyword)> {
        let mut nested = 0;
        for (line, text) in lines.iter().enumerate().skip(start.line + 1) {
            self.spend(text.len())?;
            let statement = Statement::split(text);
            self.suspect_of_closing(&statement, text, SourcePosition { line, ..start });
            match keyword(statement.operation) {
                Some(word) if word == opener => nested += 1,
                Some(word) if nested == 0 && closers.contains(&word) => return Ok((line, word)),
                Some(word) if word == closers[0] => nested -= 1,
                _ => {}
            }
        }
        let closer = match opener {
            Keyword::While => "WEND",
            Keyword::Macro => "MEND",
            _ => "`]` or ENDIF",
        };
        fault(at, format!("this has no {closer}"))
    }

    fn define_macro(&mut self, prototype: &str, source: usize, body: Range<usize>) -> Parsed<()> {
        let Statement { label, operation, at, mut operands } = Statement::split(prototype);
        let (name, condition) = operation.split_once('$').map_or((operation, None), |(n, c)| (n, Some(c.to_owned())));
        if !name.starts_with(is_name_char) || label.is_some_and(|label| !label.starts_with('$')) {
            return fault(at, "expected the macro's name, indented or after a `$label`");
        }
        let start = operands.at();
        let parameters = split_arguments(operands.rest()).into_iter().map(|parameter| {
            let (name, default) = parameter.split_once('=').unwrap_or((parameter, ""));
            match name.trim().strip_prefix('$') {
                Some(name) if !name.is_empty() => Ok((name.to_owned(), unquoted(default.trim()))),
                _ => fault(start, "each parameter is a `$` and a name"),
            }
        });
        let parameters = parameters.collect::<Parsed<_>>()?;
        let definition = Macro { label: label.map(|label| label[1..].into()), condition, parameters, source, body };
        if self.macros.insert(name.to_owned(), Rc::new(definition)).is_some() {
            return fault(at, format!("the macro `{name}` is already defined"));
        }
        Ok(())
    }

    /// The macro that `operation` calls, and the condition on the end of its name.
    pub(super) fn find_macro<'t>(&self, operation: &'t str) -> Option<(Rc<Macro>, &'t str)> {
        if let Some(found) = self.macros.get(operation) {
            return Some((found.clone(), ""));
        }
        let (name, condition) = operation.split_at_checked(operation.len().checked_sub(2)?)?;
        let found = self.macros.get(name).filter(|found| found.condition.is_some())?;
        names::condition(condition).map(|_| (found.clone(), condition))
    }

    fn call_or_assemble(&mut self, mut statement: Statement, place: SourcePosition) -> Parsed<()> {
        let Some((called, condition)) = self.find_macro(statement.operation) else {
            return self.statement(statement, place);
        };
        let at = statement.operands.at();
        let given = split_arguments(statement.operands.rest());
        if given.len() > called.parameters.len() {
            return fault(at, format!("`{}` takes at most {} arguments", statement.operation, called.parameters.len()));
        }
        self.spend(called.parameters.iter().map(|(name, default)| 64 + name.len() + default.len()).sum())?;
        let arguments = called.parameters.iter().enumerate().map(|(index, (name, default))| match given.get(index) {
            None | Some(&("" | "|")) => (name.clone(), default.clone()),
            Some(argument) => (name.clone(), unquoted(argument)),
        });
        let mut arguments: Vec<_> = arguments.collect();
        arguments.extend(called.condition.clone().map(|name| (name, condition.to_owned())));
        // A local label stays with the caller, who could not see it inside the macro.
        let passed_on = statement.label.filter(|label| called.label.is_some() && !label.starts_with(char::is_numeric));
        arguments.extend(called.label.clone().map(|name| (name, passed_on.unwrap_or("").to_owned())));
        if let (Some(label), None) = (statement.label, passed_on) {
            self.define_label(label)?;
        }
        let (start, lines_before) = (self.line_start, self.listing.macro_lines.len());
        self.calls_made += 1;
        self.calls.push(Call { serial: self.calls_made, place, variables: HashMap::new(), arguments });
        self.run_lines(called.source, called.body.clone());
        self.calls.pop();
        // The call's bytes begin after any alignment of its first.
        self.line_start = self.listing.macro_lines.get(lines_before).map_or(start, |(_, bytes)| bytes.start);
        Ok(())
    }
}

/// Splits at the commas that are outside quotes and brackets, up to any comment.
fn split_arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut start, mut end) = (Vec::new(), 0, text.len());
    let (mut quoted, mut nested, mut resume) = (false, 0, 0);
    let bytes = text.as_bytes();
    for (index, byte) in bytes.iter().enumerate() {
        match byte {
            _ if index < resume => {}
            b'"' => quoted = !quoted,
            b'\\' if quoted => resume = index + 2,
            _ if quoted => {}
            b'\'' if bytes.get(index + 2) == Some(&b'\'') => resume = index + 3,
            b'(' | b'[' | b'{' => nested += 1,
            b')' | b']' | b'}' => nested -= 1,
            b',' if nested <= 0 => {
                arguments.push(text[start..index].trim());
                start = index + 1;
            }
            b';' => {
                end = index;
                break;
            }
            _ => {}
        }
    }
    let last = text[start..end].trim();
    if !last.is_empty() || !arguments.is_empty() {
        arguments.push(last);
    }
    arguments
}

/// As in ObjAsm, the quotes round a macro's argument are not part of it.
fn unquoted(argument: &str) -> String {
    argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(argument).to_owned()
}
