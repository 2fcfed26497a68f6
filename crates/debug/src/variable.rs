//! A variable of a program in C or BASIC, as it is shown and as it is set.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    /// What it is called in a list: `ship`, `x` or `[3]`.
    pub name: String,
    /// An expression that finds it again, such as `ship.place[3]`.
    pub path: String,
    /// On one line, as its language would write it.
    pub value: String,
    pub type_name: String,
    /// Where it is, if it is in memory.
    pub address: Option<u32>,
    /// In bytes.
    pub size: u32,
    /// How many fields or elements it has. A pointer has what it points to.
    pub members: u32,
    /// Whether those are numbered, as an array's are.
    pub is_indexed: bool,
}

/// What must be written to give a variable a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assignment {
    Memory { address: u32, bytes: Vec<u8> },
    Register { number: u8, value: u32 },
}
