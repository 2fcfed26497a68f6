//! From text to an [`Expression`].

use syracuse_timeline::Register;

use super::ambiguity::{self, RightSide};
use super::operators::{Binary, OPERATORS, Unary, Value};
use super::readings::{READINGS, Reading};
use super::{Expression, OwnNames};
use crate::error::{Error, Result, refuse};
use crate::symbols::Symbols;
use crate::syntax::{is_name_character, nearest, number};

/// Bounds the depth of the tree, and with it the recursion that parses, evaluates and drops it.
const MOST_OPERANDS: usize = 200;

const FUNCTIONS: [(&str, Unary); 4] =
    [("byte", Unary::Byte), ("half", Unary::Half), ("signed", Unary::Signed), ("abs", Unary::Abs)];

pub(super) fn parse(text: &str, symbols: &Symbols, own_names: OwnNames) -> Result<(Expression, Option<String>)> {
    let mut parser = Parser { whole: text, rest: text, symbols, own_names, operands: 0, names: 0, doubt: None };
    let expression = parser.choice()?;
    match parser.rest.trim() {
        "" => Ok((expression, parser.doubt)),
        rest if rest.starts_with('=') => refuse!("in '{text}': write == to compare"),
        rest => refuse!("in '{text}': expected an operator at '{rest}'"),
    }
}

fn leading_name(text: &str) -> &str {
    &text[..text.find(|character| !is_name_character(character)).unwrap_or(text.len())]
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    symbols: &'a Symbols,
    own_names: OwnNames<'a>,
    /// How many of each have been read.
    operands: usize,
    names: usize,
    doubt: Option<String>,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if !self.eat(token) {
            refuse!("in '{}': a '{token}' is missing", self.whole);
        }
        Ok(())
    }

    fn closed_by(&mut self, token: &str) -> Result<Expression> {
        let inner = self.choice()?;
        self.expect(token).map(|()| inner)
    }

    fn choice(&mut self) -> Result<Expression> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        Ok(Expression::Choice(Box::new([condition, self.closed_by(":")?, self.choice()?])))
    }

    fn operator(&mut self) -> Option<(&'static str, Binary, u8)> {
        self.rest = self.rest.trim_start();
        // In r0&&FF the second & starts a number, as FF means nothing by itself.
        let masks = self.rest.strip_prefix("&&").map(leading_name).is_some_and(|word| {
            u32::from_str_radix(word, 16).is_ok() && number(word).is_none() && self.name(word).is_none()
        });
        OPERATORS
            .into_iter()
            .find(|&(text, operator, _)| self.rest.starts_with(text) && !(masks && operator == Binary::And))
    }

    fn binary(&mut self, above: u8) -> Result<Expression> {
        let mut left = self.operand()?;
        while let Some((spelling, operator, precedence)) = self.operator().filter(|found| found.2 > above) {
            self.eat(spelling);
            let start = self.rest;
            let names_before = self.names;
            let right = self.binary(precedence)?;
            let side = RightSide {
                expression: &right,
                text: &start[..start.len() - self.rest.len()],
                first_word: leading_name(start),
                is_literal: self.names == names_before && right.is_constant(),
            };
            self.doubt = ambiguity::doubt(self.whole, operator, &side).or(self.doubt.take());
            left = Expression::Binary(operator, Box::new([left, right]));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            refuse!("the expression has more than {MOST_OPERANDS} parts: split it up");
        }
        for (sign, operator) in [("-", Unary::Negate), ("~", Unary::Complement), ("!", Unary::Not)] {
            if self.eat(sign) {
                return Ok(Expression::Unary(operator, Box::new(self.operand()?)));
            }
        }
        if self.eat("+") {
            return self.operand();
        } else if self.eat("(") {
            return self.closed_by(")");
        } else if self.eat("[") {
            return Ok(Expression::Unary(Unary::Word, Box::new(self.closed_by("]")?)));
        }
        let before = &self.whole[..self.whole.len() - self.rest.len()];
        let follows_ampersand = before.ends_with('&');
        let prefix = usize::from(self.rest.starts_with('&'));
        let (word, rest) = self.rest.split_at(prefix + leading_name(&self.rest[prefix..]).len());
        self.rest = rest;
        if let Some(call) = self.call(word)? {
            return Ok(call);
        }
        if let Some(bits) = number(word) {
            match ambiguity::check_number(word) {
                // The operator's own check has more to say.
                Err(_) if before.ends_with("&&") => {}
                Err(_) if follows_ampersand => return Err(self.hexadecimal_after_ampersand(word)),
                checked => checked?,
            }
            return Ok(Expression::Number(Value::literal(bits)));
        }
        self.names += 1;
        self.name(word).unwrap_or_else(|| Err(self.unknown(word, follows_ampersand)))
    }

    /// A function, if that is what the word starts.
    fn call(&mut self, word: &str) -> Result<Option<Expression>> {
        if let Some((_, function)) = FUNCTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
            && self.eat("(")
        {
            Ok(Some(Expression::Unary(*function, Box::new(self.closed_by(")")?))))
        } else if word.eq_ignore_ascii_case("crc") && self.eat("(") {
            Ok(Some(Expression::Crc(Box::new([self.closed_by(",")?, self.closed_by(")")?]))))
        } else if let Some(reading) = Reading::named(word)
            && self.eat("(")
        {
            self.expect(")").map(|()| Some(Expression::Reading(reading)))
        } else {
            Ok(None)
        }
    }

    /// A program's symbol hides a reading, which `frame()` still gives.
    fn name(&self, word: &str) -> Option<Result<Expression>> {
        if let Some(register) = Register::named(word) {
            Some(Ok(Expression::Register(register)))
        } else if let Some(own) = (self.own_names)(word) {
            Some(own)
        } else if let Some(bits) = self.symbols.value(word) {
            Some(Ok(Expression::Number(Value::literal(bits))))
        } else if let Some(reason) = self.symbols.why_unknown(word) {
            Some(Err(Error::refused(reason)))
        } else {
            Reading::named(word).map(Expression::Reading).map(Ok)
        }
    }

    fn hexadecimal_after_ampersand(&self, word: &str) -> Error {
        let whole = self.whole;
        Error::refused(format_args!("in '{whole}': that & is AND, so write 0x{word} after it for hexadecimal"))
    }

    fn unknown(&self, word: &str, follows_ampersand: bool) -> Error {
        let whole = self.whole;
        let is_hexadecimal = u32::from_str_radix(word, 16).is_ok() && !word.bytes().all(|byte| byte.is_ascii_digit());
        let names = self.symbols.names().chain(READINGS.map(|(name, _)| name));
        Error::refused(if word.is_empty() && self.rest.is_empty() {
            format!("in '{whole}': a value is missing at the end; put an expression with spaces in brackets")
        } else if word.is_empty() {
            format!("in '{whole}': expected a value at '{}'", self.rest)
        } else if is_hexadecimal && follows_ampersand {
            return self.hexadecimal_after_ampersand(word);
        } else if is_hexadecimal {
            format!("'{word}' is not a number or a symbol: write &{word} for hexadecimal")
        } else if word.starts_with(|first: char| first == '&' || first.is_ascii_digit()) {
            format!("'{word}' is not a 32-bit number: write decimal, &hex or 0xhex")
        } else if let Some(meant) = nearest(word, names) {
            format!("there is no symbol '{word}': did you mean '{meant}'?")
        } else {
            format!("there is no symbol or register '{word}': 'symbols FILE' loads symbols")
        })
    }
}
