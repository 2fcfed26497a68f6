//! Working out an expression's tree in one frame.

use std::cell::Cell;

use super::names::Visible;
use super::operators::{self, convert, size_of, target_of};
use super::parse::{Node, parse};
use super::value::{Number, Scalar, Value};
use crate::dwarf::frame::{Locator, Missing, Place, Scope};
use crate::dwarf::model::{Program, Shape, Type, Types};
use crate::error::{Error, Result, refuse};
use crate::syntax::nearest;

const PC: usize = 15;

pub struct Evaluator<'a> {
    pub(super) program: &'a Program,
    pub(super) types: &'a Types,
    pub(super) scope: &'a Scope<'a>,
    pub(super) visible: Visible<'a>,
    /// In `sizeof`, and in the arm of `?:` that is not taken, only the type matters and nothing is read.
    wants_only_type: Cell<bool>,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, scope: &'a Scope<'a>) -> Self {
        let visible = Visible::at(program, scope.pc);
        Self { program, types: &program.types, scope, visible, wants_only_type: Cell::new(false) }
    }

    pub fn integer(&self, text: &str) -> Result<i64> {
        match self.scalar(&parse(text, &self.visible)?)?.number {
            Number::Integer(integer) => Ok(integer as i64),
            Number::Float(_) => refuse!("'{text}' is not an integer: compare it with something, or cast it with (int)"),
        }
    }

    pub(super) fn value_of_text(&self, text: &str) -> Result<Value> {
        self.value(&parse(text, &self.visible)?)
    }

    pub(super) fn value_of_variable(&self, index: usize) -> Value {
        let (variable, locator) = (&self.program.variables[index], Locator::new(self.program, self.scope));
        let last_index = self.types.computed_bound(variable.of_type).and_then(|bound| locator.number(bound));
        let of_type = last_index.map_or(variable.of_type, |last| variable.of_type.with_length(last.wrapping_add(1)));
        Value::new(of_type, locator.place_of(variable))
    }

    fn value(&self, node: &Node) -> Result<Value> {
        Ok(match node {
            Node::Variable(index) => self.value_of_variable(*index),
            Node::Function { address, of_type } => Value::new(*of_type, Place::Memory(*address)),
            Node::Register(PC) => Scalar::integer(Type::UNSIGNED, self.scope.pc).into_value(self.types),
            Node::Register(number) => Value::new(Type::UNSIGNED, Place::Register(*number)),
            Node::Unary("*", pointer) => self.target(self.scalar(pointer)?)?,
            Node::Field(record, name) => self.field(self.value(record)?, name)?,
            Node::Index(array, index) => self.element(&self.value(array)?, self.scalar(index)?)?,
            _ => self.scalar(node)?.into_value(self.types),
        })
    }

    pub(super) fn scalar(&self, node: &Node) -> Result<Scalar> {
        match node {
            Node::Literal(scalar) => Ok(*scalar),
            Node::Variable(index) => self.load(&self.value(node)?, &self.program.variables[*index].name),
            Node::Field(_, name) => self.load(&self.value(node)?, name),
            Node::Function { .. } | Node::Register(_) | Node::Unary("*", _) | Node::Index(..) => {
                self.load(&self.value(node)?, "a value")
            }
            Node::Unary("&", object) => self.address_of(&self.value(object)?),
            Node::Unary(sign, operand) => operators::unary(sign, self.scalar(operand)?, self.types),
            Node::Binary("&&", left, right) => Ok(Scalar::truth(self.is_true(left)? && self.is_true(right)?)),
            Node::Binary("||", left, right) => Ok(Scalar::truth(self.is_true(left)? || self.is_true(right)?)),
            Node::Binary(sign, left, right) => self.binary(sign, self.scalar(left)?, self.scalar(right)?),
            Node::Choice { condition, then, otherwise } => match self.is_true(condition)? {
                true => self.choice(then, otherwise),
                false => self.choice(otherwise, then),
            },
            Node::Cast(to, operand) => convert(self.scalar(operand)?, *to, self.types),
            Node::SizeOfType(of) => Ok(Scalar::integer(Type::UNSIGNED, size_of(*of, self.types)?)),
            Node::SizeOf(object) => self.scalar(&Node::SizeOfType(self.for_type(|| self.value(object))?.of_type)),
        }
    }

    fn is_true(&self, node: &Node) -> Result<bool> {
        Ok(self.scalar(node)?.number.is_true())
    }

    fn for_type<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.wants_only_type.replace(true);
        let result = work();
        self.wants_only_type.set(before);
        result
    }

    fn binary(&self, sign: &str, left: Scalar, mut right: Scalar) -> Result<Scalar> {
        if self.wants_only_type.get() {
            // Any number may divide or shift by this.
            right = convert(Scalar::truth(true), right.of_type, self.types)?;
        }
        operators::binary(sign, left, right, self.types)
    }

    fn choice(&self, taken: &Node, other: &Node) -> Result<Scalar> {
        let (result, other) = (self.scalar(taken)?, self.for_type(|| self.scalar(other))?);
        let mut pointers =
            [result.of_type, other.of_type].into_iter().filter(|of| target_of(*of, self.types).is_some());
        let common = || operators::common_type(result.of_type, other.of_type, self.types);
        convert(result, pointers.next().unwrap_or_else(common), self.types)
    }

    /// An array or a function stands for its address. `what` is for messages.
    fn load(&self, value: &Value, what: &str) -> Result<Scalar> {
        let mut of_type = value.of_type;
        let number = match self.types.shape(of_type) {
            Shape::Array { element, .. } => return self.address_of(&value.part(0, element, self.scope)),
            Shape::Function => return self.address_of(value),
            Shape::Integer { size, is_signed, .. } => {
                // An `int` holds all that a narrower bit-field does, whatever its type.
                if value.bits.is_some_and(|bits| bits.width < i32::BITS) {
                    of_type = Type::INT;
                }
                value.read_integer(size, is_signed, self.scope).map(Number::Integer)
            }
            Shape::Float { size } => value.read_float(size, self.scope).map(Number::Float),
            Shape::Pointer(_) => value.read_address(self.scope).map(|address| Number::Integer(address.into())),
            _ => refuse!("{what} is of type {}, which is not a number or a pointer", self.types.name(of_type)),
        };
        match number {
            Ok(number) => Ok(Scalar { of_type, number }),
            Err(_) if self.wants_only_type.get() => convert(Scalar::truth(false), of_type, self.types),
            Err(missing) => Err(no_value(what, missing)),
        }
    }

    fn address_of(&self, value: &Value) -> Result<Scalar> {
        let address = match value.place {
            _ if value.bits.is_some() => refuse!("a bit-field has no address"),
            Place::Memory(address) => address,
            _ if self.wants_only_type.get() => 0,
            Place::Missing(missing) => return Err(no_value("it", missing)),
            Place::Register(number) => refuse!("it is in R{number}, so it has no address"),
            Place::Bytes(_) => refuse!("it is not in memory, so it has no address"),
        };
        Ok(Scalar::integer(value.of_type.pointer(), address))
    }

    fn target(&self, pointer: Scalar) -> Result<Value> {
        let Some(target) = target_of(pointer.of_type, self.types) else {
            refuse!("a value of type {} is not a pointer: cast it, as in *(int *)r0", self.types.name(pointer.of_type));
        };
        if matches!(self.types.shape(target), Shape::Void) {
            refuse!("a void * does not say what it points to: cast it, as in *(int *)p");
        }
        // Page zero can be read, but what is there is not the program's.
        let place = match pointer.number.as_integer() as u32 {
            0 if !self.wants_only_type.get() => refuse!("the pointer is NULL"),
            address => Place::Memory(address),
        };
        Ok(Value::new(target, place))
    }

    fn field(&self, mut record: Value, name: &str) -> Result<Value> {
        if matches!(self.types.shape(record.of_type), Shape::Pointer(_) | Shape::Array { .. }) {
            record = self.target(self.load(&record, "the pointer")?)?;
        }
        let type_name = || self.types.name(record.of_type);
        let fields = match self.types.shape(record.of_type) {
            Shape::Record { size: None, .. } => refuse!("the program does not say what a {} holds", type_name()),
            Shape::Record { fields, .. } => fields,
            _ => refuse!("a value of type {} has no fields", type_name()),
        };
        if let Some(field) = fields.iter().find(|field| field.name == name) {
            return Ok(record.field(field, self.scope));
        }
        match nearest(name, fields.iter().map(|field| field.name.as_str())) {
            Some(alike) => refuse!("{} has no field '{name}': did you mean '{alike}'?", type_name()),
            None => refuse!("{} has no field '{name}'", type_name()),
        }
    }

    fn element(&self, array: &Value, index: Scalar) -> Result<Value> {
        // One that is not in memory has no address to add to.
        if let (Shape::Array { element, length }, None) = (self.types.shape(array.of_type), array.address()) {
            let Some(index) = u32::try_from(index.number.as_integer()).ok().filter(|index| Some(*index) < length)
            else {
                refuse!("the index is outside the array, which is not in memory");
            };
            return Ok(array.part(index.saturating_mul(size_of(element, self.types)?), element, self.scope));
        }
        self.target(operators::binary("+", self.load(array, "the pointer")?, index, self.types)?)
    }
}

pub(super) fn no_value(what: &str, missing: Missing) -> Error {
    Error::refused(match missing {
        Missing::OptimisedOut => format!("{what} is optimised out here: compile with -O0 to keep it"),
        Missing::NotSetUp => format!("{what} is not set up yet: 'step line' goes to the function's first statement"),
        Missing::Unreadable(address) => format!("there is no memory at &{address:X}"),
        Missing::BadDescription => format!("the debugging information for {what} is damaged: build the program again"),
    })
}
