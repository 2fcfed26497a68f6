//! Running a variable's location expression, to find where it is now.

use std::fmt;

use gimli::{EndianSlice, EvaluationResult, LittleEndian, Operation, Piece, UnitOffset, Value, ValueType};

use super::Scope;
use super::unwind::frame_address;
use crate::dwarf::model::{Declaration, Expression, Location, Program};

/// An expression can loop. A compiler's take a few dozen steps.
const MOST_STEPS: u32 = 1000;
/// The most that is put together from pieces. Any more of a variable counts as optimised out.
const MOST_BYTES: usize = 1024;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

#[derive(Clone, Debug)]
pub enum Place {
    Memory(u32),
    /// With the next ones too, for a value of more than a word.
    Register(usize),
    /// A value that has been worked out, or put together. Some of its bytes may have been optimised out.
    Bytes(Vec<Option<u8>>),
    Missing(Missing),
}

/// Why there is no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missing {
    OptimisedOut,
    /// The function has not yet made its frame.
    NotSetUp,
    Unreadable(u32),
    BadDescription,
}

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OptimisedOut => write!(formatter, "<optimised out>"),
            Self::NotSetUp => write!(formatter, "<not set up yet>"),
            Self::Unreadable(address) => write!(formatter, "<no memory at {address:#x}>"),
            Self::BadDescription => write!(formatter, "<the debugging information is damaged>"),
        }
    }
}

impl From<gimli::Error> for Missing {
    fn from(error: gimli::Error) -> Self {
        match error {
            // gcc has operations of its own, and works out values that the program never does.
            gimli::Error::InvalidExpression(_) | gimli::Error::DivisionByZero => Self::OptimisedOut,
            _ => Self::BadDescription,
        }
    }
}

impl Place {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.iter().take(MOST_BYTES).copied().map(Some).collect())
    }
}

#[derive(Clone, Copy)]
pub struct Locator<'a> {
    program: &'a Program,
    scope: &'a Scope<'a>,
    /// The frame base cannot be counted from itself.
    is_finding_base: bool,
}

impl<'a> Locator<'a> {
    pub fn new(program: &'a Program, scope: &'a Scope<'a>) -> Self {
        Self { program, scope, is_finding_base: false }
    }

    pub fn place_of(self, variable: &Declaration) -> Place {
        let is_at_entry = || self.program.function_at(self.scope.pc).is_some_and(|it| it.entry == self.scope.pc);
        match (self.locate(&variable.location), variable.arrives_in) {
            (Ok(place), _) => place,
            (Err(Missing::NotSetUp), Some(register)) if is_at_entry() => Place::Register(register.into()),
            (Err(missing), _) => Place::Missing(missing),
        }
    }

    /// The number that an expression comes to.
    pub fn number(self, expression: &Expression) -> Option<u32> {
        self.word(self.run(expression, false).ok()?).ok()
    }

    fn word(self, place: Place) -> Result<u32, Missing> {
        match place {
            Place::Memory(address) => Ok(address),
            Place::Register(number) => self.scope.registers[number].ok_or(Missing::OptimisedOut),
            _ => Err(Missing::OptimisedOut),
        }
    }

    fn locate(self, location: &Location) -> Result<Place, Missing> {
        match location {
            Location::Nowhere => Err(Missing::OptimisedOut),
            Location::Address(address) => Ok(Place::Memory(*address)),
            Location::Constant(bytes) => Ok(Place::of_bytes(bytes)),
            // It is said to be in the frame all along, though only the prologue puts it there.
            Location::Everywhere(expression) => self.run(expression, true),
            Location::ByAddress(places) => match places.iter().find(|(range, _)| range.contains(&self.scope.pc)) {
                Some((_, expression)) => self.run(expression, false),
                None => Err(Missing::OptimisedOut),
            },
        }
    }

    fn run(self, expression: &Expression, needs_prologue: bool) -> Result<Place, Missing> {
        if expression.bytes.is_empty() {
            return Err(Missing::OptimisedOut);
        }
        let code = gimli::Expression(EndianSlice::new(&expression.bytes, LittleEndian));
        let mut evaluation = code.evaluation(expression.encoding);
        evaluation.set_max_iterations(MOST_STEPS);
        let mut state = evaluation.evaluate()?;
        loop {
            state = match state {
                EvaluationResult::Complete => return self.put_together(evaluation.as_result()),
                EvaluationResult::RequiresMemory { address, size, base_type, .. } => {
                    let bytes = self.memory(address as u32, size.into())?;
                    evaluation.resume_with_memory(typed(self.type_in(expression, base_type)?, &bytes)?)?
                }
                EvaluationResult::RequiresRegister { register, base_type } => {
                    let value = self.register(register.0.into(), self.type_in(expression, base_type)?)?;
                    evaluation.resume_with_register(value)?
                }
                EvaluationResult::RequiresFrameBase => {
                    evaluation.resume_with_frame_base(self.frame_base(needs_prologue)?.into())?
                }
                EvaluationResult::RequiresCallFrameCfa => {
                    let address = frame_address(self.program, self.scope).ok_or(Missing::OptimisedOut)?;
                    evaluation.resume_with_call_frame_cfa(address.into())?
                }
                // The linker leaves a variable that it has thrown away at 0.
                EvaluationResult::RequiresRelocatedAddress(0) if self.program.sections.get(0).is_none() => {
                    return Err(Missing::OptimisedOut);
                }
                EvaluationResult::RequiresRelocatedAddress(address) => {
                    evaluation.resume_with_relocated_address(address)?
                }
                EvaluationResult::RequiresBaseType(offset) => {
                    let kind = self.type_in(expression, offset)?;
                    // gimli takes a negative integer for a huge one when it converts it to floating point.
                    if matches!(kind, ValueType::F32 | ValueType::F64) && has_conversion(code, expression.encoding) {
                        return Err(Missing::OptimisedOut);
                    }
                    evaluation.resume_with_base_type(kind)?
                }
                // Above all, what a register held when the function was called.
                _ => return Err(Missing::OptimisedOut),
            };
        }
    }

    fn frame_base(self, needs_prologue: bool) -> Result<u32, Missing> {
        let function = self.program.function_at(self.scope.pc).filter(|_| !self.is_finding_base);
        let function = function.ok_or(Missing::BadDescription)?;
        if needs_prologue && (function.entry..function.body).contains(&self.scope.pc) {
            return Err(Missing::NotSetUp);
        }
        self.word(Self { is_finding_base: true, ..self }.locate(&function.frame_base)?)
    }

    fn type_in(self, expression: &Expression, UnitOffset(offset): UnitOffset) -> Result<ValueType, Missing> {
        if offset == 0 {
            return Ok(ValueType::Generic);
        }
        let known = self.program.expression_types.get(&expression.unit_offset.saturating_add(offset));
        known.copied().ok_or(Missing::OptimisedOut)
    }

    fn memory(self, address: u32, size: usize) -> Result<Vec<u8>, Missing> {
        let mut bytes = vec![0; size];
        if self.scope.machine.peek_bytes(address, &mut bytes) { Ok(bytes) } else { Err(Missing::Unreadable(address)) }
    }

    fn register(self, number: usize, kind: ValueType) -> Result<Value, Missing> {
        let size = size_of_type(kind);
        let bytes: Vec<u8> = self.scope.register_bytes(number).take(size).flatten().collect();
        if bytes.len() == size { typed(kind, &bytes) } else { Err(Missing::OptimisedOut) }
    }

    fn put_together(self, pieces: &[Piece<Bytes>]) -> Result<Place, Missing> {
        if let [Piece { size_in_bits: None, location, .. }] = pieces {
            return Ok(place_of_piece(location));
        }
        let mut bytes = Vec::new();
        let mut bit = 0u64;
        for piece in pieces {
            let start = bit;
            bit = bit.saturating_add(piece.size_in_bits.unwrap_or(0)).min(8 * MOST_BYTES as u64);
            // A byte that is made of several pieces is left out.
            if start.is_multiple_of(8) && piece.bit_offset.unwrap_or(0) == 0 {
                let size = ((bit - start) / 8) as usize;
                match place_of_piece(&piece.location) {
                    Place::Memory(address) => bytes.extend(self.memory(address, size)?.into_iter().map(Some)),
                    Place::Register(number) => bytes.extend(self.scope.register_bytes(number).take(size)),
                    Place::Bytes(known) => bytes.extend(known.into_iter().take(size)),
                    Place::Missing(_) => {}
                }
            }
            bytes.resize(bit.div_ceil(8) as usize, None);
        }
        Ok(Place::Bytes(bytes))
    }
}

fn place_of_piece(location: &gimli::Location<Bytes>) -> Place {
    match *location {
        gimli::Location::Address { address } => Place::Memory(address as u32),
        gimli::Location::Register { register } if register.0 < 16 => Place::Register(register.0.into()),
        gimli::Location::Bytes { value } => Place::of_bytes(&value),
        gimli::Location::Value { value } => {
            let bits = match value {
                Value::F32(number) => number.to_bits().into(),
                Value::F64(number) => number.to_bits(),
                integer => integer.to_u64(u32::MAX.into()).unwrap_or(0),
            };
            Place::of_bytes(&bits.to_le_bytes()[..size_of_type(value.value_type())])
        }
        _ => Place::Missing(Missing::OptimisedOut),
    }
}

fn size_of_type(kind: ValueType) -> usize {
    kind.bit_size(u32::MAX.into()) as usize / 8
}

fn typed(kind: ValueType, bytes: &[u8]) -> Result<Value, Missing> {
    if kind == ValueType::Generic {
        return Ok(Value::Generic(bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))));
    }
    Ok(Value::parse(kind, EndianSlice::new(bytes, LittleEndian))?)
}

fn has_conversion(code: gimli::Expression<Bytes>, encoding: gimli::Encoding) -> bool {
    let mut operations = code.operations(encoding);
    let all = std::iter::from_fn(|| operations.next().ok().flatten());
    all.take(MOST_STEPS as usize).any(|operation| matches!(operation, Operation::Convert { .. }))
}
