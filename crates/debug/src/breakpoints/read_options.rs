//! Reading the `hit`, `if` and `log` that may end any stop.

use syracuse_basic::inspect::check_expression;

use super::formula::{self, Formula};
use super::reader::{Reader, Reading};
use super::{Trigger, WantedHits, WatchedVariable};
use crate::basic;
use crate::error::{Result, refuse};
use crate::syntax::{Words, unquoted};

/// Of the debugger's own expressions, those that have one of these are not C.
const NOT_C: [&str; 6] = ["[", "byte(", "half(", "crc(", "signed(", "abs("];

/// What a stop's expressions are written in.
#[derive(Clone, Copy, PartialEq)]
enum Language {
    Basic,
    C,
    /// At an instruction of C's or on one of its variables, where the debugger's own expressions can be used too.
    CAt(u32),
    /// The debugger's own, and failing that BASIC.
    OwnOrBasic,
    Own,
}

/// Up to the option `log`, which BASIC's function `LOG` is not.
fn condition<'a>(words: &mut Words<'a>, language: Language) -> &'a str {
    let line = words.remaining();
    loop {
        words.up_to("log");
        let text = line[..line.len() - words.remaining().len()].trim_end();
        if language != Language::Basic || words.peek() != Some("LOG") || check_expression(text).is_ok() {
            return text;
        }
        words.optional();
    }
}

impl Reader<'_> {
    fn language(&self, trigger: &Trigger, variable: Option<&WatchedVariable>) -> Language {
        let is_c = |address: &u32| self.symbols().debug_info().is_some_and(|info| info.is_c_at(*address));
        match (trigger, variable) {
            (Trigger::Basic(_), _) => Language::Basic,
            (_, Some(variable)) if variable.is_in_basic() => Language::Basic,
            (_, Some(variable)) => Language::CAt(variable.pc),
            (Trigger::Line(addresses), _) if addresses.iter().any(is_c) => Language::C,
            (Trigger::Address(address), _) if is_c(address) => Language::CAt(*address),
            (Trigger::Access(_) | Trigger::Change { .. }, _) if basic::is_in_control(self.machine) => {
                Language::OwnOrBasic
            }
            _ => Language::Own,
        }
    }

    fn formula(&self, language: Language, text: &str) -> Result<Formula> {
        let names_c = |pc| self.symbols().debug_info().is_some_and(|info| info.knows_any(pc, text));
        let is_not_c = NOT_C.iter().any(|sign| text.contains(sign));
        let in_c = || Formula::C(text.to_owned());
        match language {
            Language::Basic => Formula::basic(text),
            Language::C => Ok(in_c()),
            Language::CAt(pc) if names_c(pc) && !is_not_c => Ok(in_c()),
            Language::CAt(_) => {
                Ok(self.parse(text).ok().filter(|own| !own.is_constant()).map_or_else(in_c, Formula::Machine))
            }
            Language::OwnOrBasic => self.parse(text).map(Formula::Machine).or_else(|_| Formula::basic(text)),
            Language::Own => self.parse(text).map(Formula::Machine),
        }
    }

    /// `N` or `>=N`, `>N`, `==N` or `%N`.
    fn wanted_hits(&self, word: &str) -> Result<WantedHits> {
        let number = word.trim_start_matches(['>', '=', '%']);
        match (&word[..word.len() - number.len()], u64::from(self.value(number)?)) {
            ("" | ">=", first) => Ok(WantedHits::From(first)),
            (">", last_passed) => Ok(WantedHits::From(last_passed + 1)),
            ("=" | "==", only @ 1..) => Ok(WantedHits::Only(only)),
            ("%", period @ 1..) => Ok(WantedHits::Every(period)),
            _ => refuse!("'{word}' chooses no hits: write N (from that one on), >N, ==N or %N (every Nth), from 1"),
        }
    }

    /// A named stop's own options stay unless they are given again, and its condition stays in any case.
    pub(super) fn options(&self, words: &mut Words, Reading { trigger, options, .. }: &mut Reading) -> Result<()> {
        let language = self.language(trigger, options.variable.as_ref());
        if words.keyword("hit") {
            options.wanted_hits = self.wanted_hits(words.word("the number of the hit")?)?;
        }
        if words.keyword("if") {
            match condition(words, language) {
                "" => return Err(words.misuse("the condition is missing")),
                text => options.conditions.push(self.formula(language, text)?),
            }
        }
        if words.keyword("log") {
            let text = unquoted(words.text("the text to log")?);
            options.log = Some(formula::template(text, |value| self.formula(language, value))?);
        }
        Ok(())
    }
}
