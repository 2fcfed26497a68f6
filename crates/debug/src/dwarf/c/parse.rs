//! From an expression's text to its tree. Names are looked up on the way, since only that tells a cast from a product.

use super::literals;
use super::names::Visible;
use super::tokens::{Token, tokens};
use super::value::Scalar;
use crate::dwarf::model::{Meaning, Type};
use crate::error::{Result, refuse};

const DEEPEST: usize = 64;

/// The loosest first.
const BINARY: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const TYPE_WORDS: [&str; 12] =
    ["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "const", "volatile"];
const REGISTER_NAMES: [(&str, usize); 5] = [("fp", 11), ("ip", 12), ("sp", 13), ("lr", 14), ("pc", 15)];

pub enum Node<'a> {
    Literal(Scalar),
    Variable(usize),
    Function {
        address: u32,
        of_type: Type,
    },
    Register(usize),
    Unary(&'static str, Box<Self>),
    Binary(&'static str, Box<Self>, Box<Self>),
    Choice {
        condition: Box<Self>,
        then: Box<Self>,
        otherwise: Box<Self>,
    },
    /// `.` and `->` are not told apart.
    Field(Box<Self>, &'a str),
    Index(Box<Self>, Box<Self>),
    Cast(Type, Box<Self>),
    SizeOfType(Type),
    SizeOf(Box<Self>),
}

pub fn parse<'a>(text: &'a str, visible: &Visible) -> Result<Node<'a>> {
    let tokens = tokens(text)?;
    let mut parser = Parser { rest: &tokens, visible, depth: 0 };
    let node = parser.expression()?;
    match parser.rest.first() {
        Some(extra) => refuse!("'{}' is not expected in '{text}'", extra.text()),
        None => Ok(node),
    }
}

struct Parser<'a, 'text> {
    rest: &'a [Token<'text>],
    visible: &'a Visible<'a>,
    depth: usize,
}

impl<'text> Parser<'_, 'text> {
    fn advance(&mut self, count: usize) {
        self.rest = &self.rest[count..];
    }

    fn accept(&mut self, sign: &'static str) -> bool {
        let is_next = self.rest.first() == Some(&Token::Sign(sign));
        self.advance(is_next.into());
        is_next
    }

    fn expect(&mut self, sign: &'static str) -> Result<()> {
        if !self.accept(sign) {
            refuse!("a '{sign}' is missing");
        }
        Ok(())
    }

    fn nested(&mut self, part: fn(&mut Self) -> Result<Node<'text>>) -> Result<Box<Node<'text>>> {
        if self.depth == DEEPEST {
            refuse!("the expression is nested more than {DEEPEST} deep: simplify it");
        }
        self.depth += 1;
        let node = part(self)?;
        self.depth -= 1;
        Ok(Box::new(node))
    }

    fn expression(&mut self) -> Result<Node<'text>> {
        let first = self.binary(0)?;
        if !self.accept("?") {
            return Ok(first);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Node::Choice { condition: Box::new(first), then, otherwise: self.nested(Self::expression)? })
    }

    /// Takes operators from this level of [`BINARY`] on.
    fn binary(&mut self, loosest: usize) -> Result<Node<'text>> {
        let mut left = self.unary()?;
        while let Some(&Token::Sign(sign)) = self.rest.first()
            && let Some(level) = BINARY.iter().position(|signs| signs.contains(&sign)).filter(|level| *level >= loosest)
        {
            self.advance(1);
            left = Node::Binary(sign, Box::new(left), Box::new(self.binary(level + 1)?));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Node<'text>> {
        if let Some(of_type) = self.bracketed_type()? {
            return Ok(Node::Cast(of_type, self.nested(Self::unary)?));
        }
        match *self.rest {
            [Token::Sign("&"), digits, ..] if self.is_hexadecimal(digits) => {
                self.advance(2);
                Ok(Node::Literal(literals::number(&format!("0x{}", digits.text()))?))
            }
            [Token::Sign(sign @ ("-" | "+" | "!" | "~" | "*" | "&")), ..] => {
                self.advance(1);
                Ok(Node::Unary(sign, self.nested(Self::unary)?))
            }
            [Token::Name("sizeof"), ..] => {
                self.advance(1);
                match self.bracketed_type()? {
                    Some(of_type) => Ok(Node::SizeOfType(of_type)),
                    None => Ok(Node::SizeOf(self.nested(Self::unary)?)),
                }
            }
            _ => self.postfix(),
        }
    }

    /// The rest of the debugger writes `&FF` for 0xFF, and so may C unless there is a variable called FF.
    fn is_hexadecimal(&self, token: Token) -> bool {
        match token {
            Token::Number(_) => true,
            Token::Name(name) => {
                let is_capital_digit = |byte: u8| byte.is_ascii_hexdigit() && !byte.is_ascii_lowercase();
                name.bytes().all(is_capital_digit) && self.visible.meaning(name) == Ok(None)
            }
            _ => false,
        }
    }

    fn postfix(&mut self) -> Result<Node<'text>> {
        let mut node = self.primary()?;
        loop {
            node = match *self.rest {
                [Token::Sign("." | "->"), Token::Name(field), ..] => {
                    self.advance(2);
                    Node::Field(Box::new(node), field)
                }
                [Token::Sign(sign @ ("." | "->")), ..] => refuse!("a field's name must follow '{sign}'"),
                [Token::Sign("["), ..] => {
                    self.advance(1);
                    let index = self.nested(Self::expression)?;
                    self.expect("]")?;
                    Node::Index(Box::new(node), index)
                }
                [Token::Sign("("), ..] => refuse!("an expression cannot call a function"),
                _ => return Ok(node),
            };
        }
    }

    fn primary(&mut self) -> Result<Node<'text>> {
        let (length, node) = match *self.rest {
            [Token::Sign("("), ..] => {
                self.advance(1);
                let inner = self.nested(Self::expression)?;
                self.expect(")")?;
                return Ok(*inner);
            }
            [Token::Quoted(file), Token::Sign("::"), Token::Name(name), ..] => {
                (3, self.named(name, Some(self.visible.in_file(file, name)?))?)
            }
            [Token::Sign("::"), Token::Name(name), ..] => (2, self.named(name, self.visible.global(name)?)?),
            [Token::Name(name), ..] => (1, self.named(name, self.visible.meaning(name)?)?),
            [Token::Number(text), ..] => (1, Node::Literal(literals::number(text)?)),
            [Token::Quoted(inside), ..] => (1, Node::Literal(literals::character(inside)?)),
            [Token::Sign(sign), ..] => refuse!("a value is missing before '{sign}'"),
            [] => refuse!("a value is missing at the end of the expression"),
        };
        self.advance(length);
        Ok(node)
    }

    fn named(&self, name: &str, meaning: Option<Meaning>) -> Result<Node<'text>> {
        let address = |address: u32| Node::Literal(Scalar::integer(Type::VOID.pointer(), address));
        Ok(match (meaning, register(name), self.visible.program.labels.get(name)) {
            (Some(Meaning::Variable(index)), ..) => Node::Variable(index),
            (Some(Meaning::Function { address, of_type }), ..) => Node::Function { address, of_type },
            (Some(Meaning::Constant(value)), ..) => Node::Literal(literals::constant(value)),
            (Some(Meaning::Type(_)), ..) => refuse!("{name} is a type, which has no value"),
            (None, Some(number), _) => Node::Register(number),
            (None, None, Some(label)) => address(*label),
            // These are macros, which the debugging information leaves out.
            _ if name == "NULL" => address(0),
            _ if name == "true" || name == "false" => Node::Literal(Scalar::truth(name == "true")),
            _ => return self.visible.refuse_unknown(name),
        })
    }

    /// Takes `(TYPE)`, if that is next.
    fn bracketed_type(&mut self) -> Result<Option<Type>> {
        let [Token::Sign("("), inside @ ..] = self.rest else { return Ok(None) };
        let is_name = |token: &&Token| matches!(token, Token::Name(_));
        let words: Vec<&str> = inside.iter().take_while(is_name).map(|token| token.text()).collect();
        let Some(mut of_type) = self.type_named(&words)? else { return Ok(None) };
        self.advance(1 + words.len());
        while let [token @ (Token::Sign("*") | Token::Name("const" | "volatile")), ..] = *self.rest {
            of_type = if token == Token::Sign("*") { of_type.pointer() } else { of_type };
            self.advance(1);
        }
        self.expect(")")?;
        Ok(Some(of_type))
    }

    fn type_named(&self, words: &[&str]) -> Result<Option<Type>> {
        let words: Vec<&str> = words.iter().copied().filter(|word| !matches!(*word, "const" | "volatile")).collect();
        let name = words.join(" ");
        let found = match words[..] {
            [first, ..] if TYPE_WORDS.contains(&first) => basic_type(&words),
            ["struct" | "union" | "enum", _] | [_] => match self.visible.meaning(&name)? {
                Some(Meaning::Type(of_type)) => Some(of_type),
                _ if words.len() == 1 => return Ok(None),
                _ => None,
            },
            _ => return Ok(None),
        };
        if found.is_none() {
            refuse!("there is no type '{name}' here");
        }
        Ok(found)
    }
}

fn basic_type(words: &[&str]) -> Option<Type> {
    let is_about_size = |word: &&str| !matches!(*word, "signed" | "unsigned" | "int");
    let size = words.iter().copied().filter(is_about_size).collect::<Vec<_>>().join(" ");
    let size = if size.is_empty() { "int" } else { &size };
    match size {
        _ if words.contains(&"unsigned") => Type::integer_named(&format!("unsigned {size}")),
        "char" if words.contains(&"signed") => Type::integer_named("signed char"),
        "void" => Some(Type::VOID),
        "float" => Some(Type::FLOAT),
        "double" | "long double" => Some(Type::DOUBLE),
        _ => Type::integer_named(size),
    }
}

fn register(name: &str) -> Option<usize> {
    let name = name.strip_prefix('$').unwrap_or(name).to_ascii_lowercase();
    let named = REGISTER_NAMES.iter().find(|(known, _)| *known == name).map(|(_, number)| *number);
    named.or_else(|| name.strip_prefix('r')?.parse().ok().filter(|number| *number < 16))
}
