//! The interpreter for the length of one trap: its operands, and its ways into guest memory.

use syracuse_kernel::Registers;
use syracuse_kernel::layout::psr;
use syracuse_machine::{Machine, Processor};

use super::access::Access;
use super::{Entry, Kind, Mode, Place, Value, workspace};
use crate::cost;
use crate::fault::{self, Fault, Result};
use crate::number::Real;

const ADDRESS_SPACE: u32 = 1 << 26;
/// Below this, `$address` is taken to be a slip.
const LOWEST_STRING: u32 = 256;

/// What the latest SWI or machine code gave back.
#[derive(Default)]
pub struct Returned {
    pub r: Registers,
    /// N, Z, C and V, as in R15.
    pub flags: u32,
}

impl Returned {
    pub fn carry(&self) -> bool {
        self.flags & psr::C != 0
    }
}

pub struct Interpreter<'a> {
    pub machine: Access<'a>,
    pub operands: Vec<Value>,
    /// The stack in guest memory, which grows down from HIMEM.
    pub sp: u32,
    /// The statement that is being obeyed.
    pub position: u32,
    /// Where to go on, if the present step has to wait.
    pub afterwards: (Entry, u16),
    pub returned: Returned,
    /// The time that has been used and not yet spent.
    pub cost: u32,
    /// How deep the stack was when an error was raised, if a pause has since dropped the operands that tell.
    pub depth_at_error: Option<u32>,
}

fn abort_at(address: u32) -> Fault {
    if address < ADDRESS_SPACE { fault::DATA_ABORT } else { fault::ADDRESS_EXCEPTION }
}

impl<'a> Interpreter<'a> {
    /// Carries on from where the last trap left off.
    pub fn new(machine: &'a mut Machine) -> Self {
        Self::with(Access::Running(machine))
    }

    /// Whatever it tries to write is not written.
    pub fn looking_at(machine: &'a Machine) -> Self {
        Self::with(Access::Looking(machine))
    }

    fn with(machine: Access<'a>) -> Self {
        let returned = Returned { r: std::array::from_fn(|n| machine.cpu().reg(n)), flags: machine.cpu().psr() };
        let afterwards = (Entry::of(Mode::Prompt), 0);
        let mut basic = Self {
            machine,
            operands: Vec::new(),
            sp: 0,
            position: 0,
            afterwards,
            returned,
            cost: 0,
            depth_at_error: None,
        };
        basic.sp = basic.get(workspace::STACK);
        basic.position = basic.get(workspace::POSITION);
        basic
    }

    pub fn charge(&mut self, cost: u32) {
        self.cost = self.cost.saturating_add(cost);
    }

    pub fn has_cache(&self) -> bool {
        matches!(self.machine.config().processor(), Processor::Arm3 { .. })
    }

    /// Charges for bytes or elements that are read.
    pub fn charge_each(&mut self, count: usize, tenths: u32) {
        self.charge(u32::try_from(count as u64 * u64::from(tenths) / 10).unwrap_or(u32::MAX));
    }

    /// And for those that are written, for which an ARM3's cache does less.
    pub fn charge_writing(&mut self, count: usize, tenths: u32) {
        self.charge_each(count, if self.has_cache() { tenths * 3 / 2 } else { tenths });
    }

    // Operands.

    #[inline]
    pub fn push(&mut self, value: impl Into<Value>) {
        self.operands.push(value.into());
    }

    #[inline]
    pub fn pop(&mut self) -> Result<Value> {
        self.operands.pop().ok_or(fault::CORRUPT_STACK)
    }

    /// The operand that has `depth` others on top of it.
    pub fn operand(&self, depth: usize) -> Result<&Value> {
        self.operands.iter().rev().nth(depth).ok_or(fault::CORRUPT_STACK)
    }

    /// Takes the top operands, in the order in which they were pushed.
    pub fn take(&mut self, count: usize) -> Result<Vec<Value>> {
        let first = self.operands.len().checked_sub(count).ok_or(fault::CORRUPT_STACK)?;
        Ok(self.operands.split_off(first))
    }

    #[inline]
    pub fn integer_of(&mut self, value: &Value) -> Result<i32> {
        match *value {
            Value::Integer(integer) => Ok(integer),
            Value::Real(real) => {
                self.charge(cost::CONVERSION);
                Ok(real.truncate()?)
            }
            Value::Text(_) | Value::Place(_) => Err(fault::NUMBER_NEEDED),
        }
    }

    pub fn real_of(&mut self, value: &Value) -> Result<Real> {
        match *value {
            Value::Integer(integer) => {
                self.charge(cost::CONVERSION);
                Ok(integer.into())
            }
            Value::Real(real) => Ok(real),
            Value::Text(_) | Value::Place(_) => Err(fault::NUMBER_NEEDED),
        }
    }

    pub fn pop_integer(&mut self) -> Result<i32> {
        let value = self.pop()?;
        self.integer_of(&value)
    }

    pub fn pop_word(&mut self) -> Result<u32> {
        Ok(self.pop_integer()? as u32)
    }

    /// Several, in the order in which they were pushed.
    pub fn pop_integers<const N: usize>(&mut self) -> Result<[i32; N]> {
        let mut integers = [0; N];
        for integer in integers.iter_mut().rev() {
            *integer = self.pop_integer()?;
        }
        Ok(integers)
    }

    pub fn pop_real(&mut self) -> Result<Real> {
        let value = self.pop()?;
        self.real_of(&value)
    }

    pub fn pop_text(&mut self) -> Result<Vec<u8>> {
        if let Value::Text(text) = self.pop()? { Ok(text) } else { Err(fault::STRING_NEEDED) }
    }

    pub fn pop_place(&mut self) -> Result<Place> {
        self.pop()?.place()
    }

    // Guest memory.

    #[inline]
    pub fn read<const N: usize>(&self, address: u32) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        if self.machine.peek_bytes(address, &mut bytes) { Ok(bytes) } else { Err(abort_at(address)) }
    }

    pub fn read_bytes(&self, address: u32, length: u32) -> Result<Vec<u8>> {
        if length > self.machine.config().ram {
            return Err(abort_at(address));
        }
        let mut bytes = vec![0; length as usize];
        if self.machine.peek_bytes(address, &mut bytes) { Ok(bytes) } else { Err(abort_at(address)) }
    }

    #[inline]
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result {
        let machine = self.machine.changeable().ok_or(fault::NEEDS_RUNNING)?;
        if bytes.is_empty() || machine.poke_bytes(address, bytes) { Ok(()) } else { Err(abort_at(address)) }
    }

    #[inline]
    pub fn byte(&self, address: u32) -> Result<u8> {
        self.read(address).map(u8::from_le_bytes)
    }

    #[inline]
    pub fn word(&self, address: u32) -> Result<u32> {
        self.read(address).map(u32::from_le_bytes)
    }

    #[inline]
    pub fn set_word(&mut self, address: u32, word: u32) -> Result {
        self.write(address, &word.to_le_bytes())
    }

    /// A word of the workspace, which reads as zero if a program has mapped that away.
    #[inline]
    pub fn get(&self, cell: u32) -> u32 {
        self.word(cell).unwrap_or(0)
    }

    #[inline]
    pub fn set(&mut self, cell: u32, word: u32) {
        _ = self.set_word(cell, word);
    }

    pub fn fill_with_zeros(&mut self, address: u32, length: u32) -> Result {
        self.write(address, &vec![0; length.min(ADDRESS_SPACE) as usize])
    }

    /// The place that `?`, `!`, `|` or `$` makes of an address.
    pub fn place_at(&self, address: u32, kind: Kind) -> Result<Place> {
        let is_allowed = self.machine.user_may_read(address) || self.machine.cpu().is_privileged();
        if is_allowed { Ok(Place { address, kind }) } else { Err(abort_at(address)) }
    }

    #[inline]
    pub fn load(&mut self, Place { address, kind }: Place) -> Result<Value> {
        Ok(match kind {
            Kind::Byte => self.byte(address)?.into(),
            Kind::Integer | Kind::Array(_) => self.word(address)?.into(),
            Kind::Real => {
                self.charge(cost::REAL_LOAD);
                Real::from_bytes(self.read(address)?).into()
            }
            Kind::Text => self.load_string(address)?.into(),
            Kind::TextInPlace => self.read_until(address, |byte| byte == b'\r')?.into(),
        })
    }

    #[inline]
    pub fn store(&mut self, Place { address, kind }: Place, value: &Value) -> Result {
        match kind {
            Kind::Byte => {
                let byte = self.integer_of(value)? as u8;
                self.write(address, &[byte])
            }
            Kind::Integer | Kind::Array(_) => {
                let word = self.integer_of(value)? as u32;
                self.set_word(address, word)
            }
            Kind::Real => {
                self.charge(cost::REAL_LOAD);
                let real = self.real_of(value)?;
                self.write(address, &real.to_bytes())
            }
            Kind::Text => self.store_string(address, value.text()?),
            Kind::TextInPlace => {
                let text = value.text()?;
                if address < LOWEST_STRING {
                    return Err(fault::STRING_TOO_LOW);
                }
                self.charge_writing(text.len(), cost::each::MOVED);
                self.write(address, &[text, b"\r"].concat())
            }
        }
    }
}
