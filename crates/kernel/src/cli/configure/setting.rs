//! The forms that an option takes, and how each is set and shown.

use syracuse_riscos::error;

use crate::{Error, Os, Result, first_word, memory, text};

#[derive(Clone, Copy)]
pub enum Refusal {
    BadOption,
    NeedsNumber,
    TooBig,
    TooMany,
}

impl Refusal {
    /// By the numbers that modules give them.
    pub const IN_ORDER: [Self; 4] = [Self::BadOption, Self::NeedsNumber, Self::TooBig, Self::TooMany];

    pub fn error(self) -> Error {
        let message = match self {
            Self::BadOption => "Bad configure option",
            Self::NeedsNumber => "Numeric parameter needed",
            Self::TooBig => "Configure parameter too big",
            Self::TooMany => "Too many parameters",
        };
        Error::new(error::SYNTAX, message)
    }
}

/// A location in the CMOS, and a mask for a run of its bits.
#[derive(Clone, Copy)]
pub struct Field(pub usize, pub u8);

impl Field {
    pub fn read(self, os: &Os) -> u32 {
        ((os.machine.cmos()[self.0] & self.1) >> self.1.trailing_zeros()).into()
    }

    pub fn write(self, os: &mut Os, value: u32) {
        let others = os.machine.cmos()[self.0] & !self.1;
        os.write_cmos(self.0, others | (value as u8) << self.1.trailing_zeros() & self.1);
    }

    pub fn most(self) -> u32 {
        (self.1 >> self.1.trailing_zeros()).into()
    }
}

/// How an option refuses a number, which depends on the part of RISC OS that has it.
#[derive(Clone, Copy)]
pub enum Manner {
    /// With a [`Refusal`].
    Kernel,
    /// With OS_ReadUnsigned's errors.
    Module,
    /// The same, but ignoring whatever follows the number.
    Lenient,
}

impl Manner {
    pub fn number(self, value: &str, most: u32) -> Result<u32> {
        let (word, rest) = first_word(value);
        let number = text::parse_number(word, 10);
        let number = match self {
            Self::Kernel => number.map_err(|_| Refusal::NeedsNumber.error())?,
            Self::Module | Self::Lenient => number?,
        };
        match self {
            Self::Kernel | Self::Module if !rest.is_empty() => Err(Refusal::TooMany.error()),
            _ if number <= most => Ok(number),
            Self::Kernel => Err(Refusal::TooBig.error()),
            Self::Module | Self::Lenient => Err(text::number_too_big()),
        }
    }
}

pub enum Form {
    /// It is stored exclusive-ORed with its usual value.
    Number { field: Field, most: u32, usual: u32, unit: &'static str, manner: Manner },
    /// A number of units, or of kilobytes. The unit is a page unless given, and zero stands for `usual` kilobytes.
    Size { field: Field, unit: Option<u32>, usual: u32 },
    /// One of several words, each of which gives the field a value. `status` describes all of the values.
    Word { field: Field, value: u32, status: &'static [(u32, &'static str)] },
    /// `show` gives what follows the label in `*Status`.
    Special { set: fn(&mut Os, &str) -> Result, show: fn(&Os) -> String },
    /// `show` prints the whole line.
    Irregular { set: fn(&mut Os, &str) -> Result, show: fn(&mut Os) },
}

pub struct Setting {
    /// The name, with the spaces that follow it in lists.
    pub label: &'static str,

    pub syntax: &'static str,
    pub form: Form,
}

/// The number, and whether a `K` follows it.
pub fn strip_kilobytes(value: &str) -> (&str, bool) {
    value.strip_suffix(['k', 'K']).map_or((value, false), |number| (number, true))
}

fn unit_in_kilobytes(os: &Os, unit: Option<u32>) -> u32 {
    unit.unwrap_or(memory::page_size(os)) / 1024
}

impl Setting {
    pub fn name(&self) -> &'static str {
        self.label.trim_end()
    }

    pub fn syntax_line(&self) -> String {
        format!("{}{}\n", self.label, self.syntax)
    }

    /// The words that share a field share a line of `*Status` too.
    pub fn has_own_status(&self) -> bool {
        match self.form {
            Form::Word { value, status, .. } => status[0].0 == value,
            _ => true,
        }
    }

    pub fn set(&self, os: &mut Os, value: &str) -> Result {
        match self.form {
            Form::Number { field, most, usual, manner, .. } => field.write(os, manner.number(value, most)? ^ usual),
            Form::Size { field, unit, .. } => {
                let (number, is_kilobytes) = strip_kilobytes(value);
                let number = Manner::Kernel.number(number, u32::MAX)?;
                let units = if is_kilobytes { number.div_ceil(unit_in_kilobytes(os, unit)) } else { number };
                if units > field.most() {
                    return Err(Refusal::TooBig.error());
                }
                field.write(os, units);
            }
            Form::Word { .. } if !value.is_empty() => return Err(Refusal::TooMany.error()),
            Form::Word { field, value, .. } => field.write(os, value),
            Form::Special { set, .. } | Form::Irregular { set, .. } => set(os, value)?,
        }
        Ok(())
    }

    pub fn show(&self, os: &mut Os) {
        let label = self.label;
        let line = match self.form {
            Form::Number { field, usual, unit, .. } => format!("{label}{}{unit}", field.read(os) ^ usual),
            Form::Size { field, unit, usual } => match field.read(os) {
                0 => format!("{label}{usual}K"),
                units => format!("{label}{}K", units * unit_in_kilobytes(os, unit)),
            },
            Form::Word { field, status, .. } => {
                let present = status.iter().find(|&&(value, _)| value == field.read(os));
                present.unwrap_or(&status[0]).1.into()
            }
            Form::Special { show, .. } => format!("{label}{}", show(os)),
            Form::Irregular { show, .. } => return show(os),
        };
        os.print(&format!("{line}\n"));
    }
}
