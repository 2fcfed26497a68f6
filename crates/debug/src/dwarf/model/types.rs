//! C's types.

use super::Expression;

/// Typedefs of typedefs, or dimensions of an array. Only a damaged file, whose types go round in a circle, has more.
pub(super) const LONGEST_CHAIN: usize = 64;
const POINTER_SIZE: u32 = 4;

/// One of the [`Types`], or a pointer to one, which an expression can make up as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub(super) index: usize,
    pub(super) pointers: u16,
    /// Of an array whose length is known only as the program runs.
    pub(super) length: Option<u32>,
}

#[derive(Clone, Debug)]
pub enum Definition {
    Void,
    Integer {
        name: String,
        size: u32,
        is_signed: bool,
        style: Style,
    },
    Float {
        name: String,
        size: u32,
    },
    Pointer(Type),
    Array {
        element: Type,
        length: Length,
    },
    /// A struct or a union. One that was only declared has no size.
    Record {
        name: String,
        size: Option<u32>,
        fields: Vec<Field>,
    },
    Function {
        returns: Type,
        parameters: Vec<Type>,
        is_variadic: bool,
    },
    Typedef {
        name: String,
        target: Type,
    },
    Qualified {
        keyword: &'static str,
        target: Type,
    },
    Unknown {
        name: String,
        size: Option<u32>,
    },
}

/// How an integer is shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Number,
    /// Plain `char`. The signed and unsigned ones are far more often small numbers.
    Character,
    Boolean,
    Enum(Vec<(String, i64)>),
}

#[derive(Clone, Debug)]
pub enum Length {
    Known(u32),
    Unknown,
    /// This gives the last index.
    Computed(Expression),
}

/// The fields of a nameless struct or union count as those of the one that holds it.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub of_type: Type,
    pub offset: u32,
    pub bits: Option<BitField>,
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// Its lowest bit in its first byte, 0 to 7.
    pub shift: u32,
    /// 1 to 64.
    pub width: u32,
}

/// What a type comes to, without its typedefs and qualifiers.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Void,
    Integer { size: u32, is_signed: bool, style: &'a Style },
    Float { size: u32 },
    Pointer(Type),
    Array { element: Type, length: Option<u32> },
    Record { size: Option<u32>, fields: &'a [Field] },
    Function,
    Unknown { size: Option<u32> },
}

#[derive(Debug)]
pub struct Types(Vec<Definition>);

/// The integers that every program has, after `void`, `float` and `double`: name, size, and whether it is signed.
const INTEGERS: [(&str, u32, bool); 12] = [
    ("int", 4, true),
    ("unsigned int", 4, false),
    ("long long", 8, true),
    ("unsigned long long", 8, false),
    ("long", 4, true),
    ("unsigned long", 4, false),
    ("short", 2, true),
    ("unsigned short", 2, false),
    ("signed char", 1, true),
    ("unsigned char", 1, false),
    ("char", 1, false),
    ("_Bool", 1, false),
];

impl Type {
    pub const VOID: Self = Self::at(0);
    pub const FLOAT: Self = Self::at(1);
    pub const DOUBLE: Self = Self::at(2);
    pub const INT: Self = Self::at(3);
    pub const UNSIGNED: Self = Self::at(4);
    pub const LONG_LONG: Self = Self::at(5);
    pub const UNSIGNED_LONG_LONG: Self = Self::at(6);

    const fn at(index: usize) -> Self {
        Self { index, pointers: 0, length: None }
    }

    /// By the names in [`INTEGERS`].
    pub fn integer_named(name: &str) -> Option<Self> {
        INTEGERS.iter().position(|(known, ..)| *known == name).map(|position| Self::at(Self::INT.index + position))
    }

    pub fn pointer(self) -> Self {
        Self { pointers: self.pointers + 1, ..self }
    }

    pub fn with_length(self, length: u32) -> Self {
        Self { length: Some(length), ..self }
    }
}

impl Style {
    pub fn of_integer_named(name: &str) -> Self {
        match name {
            "char" => Self::Character,
            "_Bool" | "bool" => Self::Boolean,
            _ => Self::Number,
        }
    }
}

impl Default for Types {
    fn default() -> Self {
        let float = |name: &str, size| Definition::Float { name: name.into(), size };
        let integers = INTEGERS.map(|(name, size, is_signed)| Definition::Integer {
            name: name.into(),
            size,
            is_signed,
            style: Style::of_integer_named(name),
        });
        Self([Definition::Void, float("float", 4), float("double", 8)].into_iter().chain(integers).collect())
    }
}

impl Types {
    pub fn add(&mut self, definition: Definition) -> Type {
        self.0.push(definition);
        Type::at(self.0.len() - 1)
    }

    pub fn replace(&mut self, which: Type, definition: Definition) {
        self.0[which.index] = definition;
    }

    pub(super) fn definition(&self, of: Type) -> &Definition {
        &self.0[of.index]
    }

    fn underlying(&self, mut of: Type) -> &Definition {
        for _ in 0..LONGEST_CHAIN {
            match self.definition(of) {
                Definition::Typedef { target, .. } | Definition::Qualified { target, .. } => of = *target,
                _ => break,
            }
        }
        self.definition(of)
    }

    pub fn shape(&self, of: Type) -> Shape<'_> {
        if of.pointers > 0 {
            return Shape::Pointer(Type { pointers: of.pointers - 1, ..of });
        }
        match *self.underlying(of) {
            Definition::Void => Shape::Void,
            Definition::Integer { size, is_signed, ref style, .. } => Shape::Integer { size, is_signed, style },
            Definition::Float { size, .. } => Shape::Float { size },
            Definition::Pointer(target) => Shape::Pointer(target),
            Definition::Array { element, length: Length::Known(length) } => {
                Shape::Array { element, length: Some(length) }
            }
            Definition::Array { element, .. } => Shape::Array { element, length: of.length },
            Definition::Record { size, ref fields, .. } => Shape::Record { size, fields },
            Definition::Function { .. } => Shape::Function,
            Definition::Unknown { size, .. } => Shape::Unknown { size },
            Definition::Typedef { .. } | Definition::Qualified { .. } => Shape::Unknown { size: None },
        }
    }

    /// What gives the last index of an array of variable length.
    pub fn computed_bound(&self, of: Type) -> Option<&Expression> {
        match self.underlying(of) {
            Definition::Array { length: Length::Computed(bound), .. } => Some(bound),
            _ => None,
        }
    }

    pub fn size(&self, mut of: Type) -> Option<u32> {
        let mut count = 1u32;
        for _ in 0..LONGEST_CHAIN {
            let size = match self.shape(of) {
                Shape::Array { element, length } => {
                    (of, count) = (element, count.checked_mul(length?)?);
                    continue;
                }
                // As gcc has it.
                Shape::Void | Shape::Function => 1,
                Shape::Integer { size, .. } | Shape::Float { size } => size,
                Shape::Pointer(_) => POINTER_SIZE,
                Shape::Record { size, .. } | Shape::Unknown { size } => size?,
            };
            return count.checked_mul(size);
        }
        None
    }
}
