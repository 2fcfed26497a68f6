//! One line of the editor's list of variables.

use syracuse_timeline::Register;

use crate::adapter::state::Container;
use crate::adapter::wire::Arguments;
use crate::error::Result;
use crate::variable::Variable;

#[derive(Default)]
pub(crate) struct Item {
    pub variable: Variable,
    /// What it opens to show.
    pub inside: Option<Container>,
    /// Memory to show for it, if it is not in memory itself.
    pub points_at: Option<u32>,
    pub setter: Option<Setter>,
}

/// How an item is given a new value.
pub(crate) enum Setter {
    /// By its path, in C or BASIC.
    Language {
        frame: usize,
    },
    Register(Register),
    Flag {
        bit: u32,
    },
    Mode,
    Memory {
        address: u32,
        width: u32,
    },
    Field {
        table: String,
        row: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Radix {
    /// As its language would write it. A machine's word has no type, so it is shown both ways.
    Usual,
    Decimal,
    Hexadecimal,
}

impl Item {
    /// It has no address, no members and no way to be set.
    pub(super) fn plain(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { variable: Variable { name: name.into(), value: value.into(), ..Variable::default() }, ..Self::default() }
    }
}

impl Radix {
    pub(crate) fn asked_in(arguments: &Arguments) -> Result<Self> {
        Ok(match arguments.object("format")?.optional("hex")? {
            None => Self::Usual,
            Some(false) => Self::Decimal,
            Some(true) => Self::Hexadecimal,
        })
    }

    /// A value of `width` bytes. Only a whole word can be negative.
    pub(super) fn show(self, value: u32, width: u32) -> String {
        let (digits, decimal) = (2 * width as usize, value.cast_signed());
        match self {
            Self::Usual => format!("&{value:0digits$X} ({decimal})"),
            Self::Decimal => decimal.to_string(),
            Self::Hexadecimal => format!("&{value:0digits$X}"),
        }
    }
}

/// An editor offers the old value to be edited, so the decimal in brackets may still follow the new one.
pub(super) fn without_gloss(value: &str) -> &str {
    let is_hexadecimal =
        |text: &str| text.strip_prefix('&').is_some_and(|digits| u32::from_str_radix(digits, 16).is_ok());
    let value = value.trim();
    match value.strip_suffix(')').and_then(|value| value.split_once(" (")) {
        Some((number, gloss)) if is_hexadecimal(number) && gloss.parse::<i64>().is_ok() => number,
        _ => value,
    }
}
