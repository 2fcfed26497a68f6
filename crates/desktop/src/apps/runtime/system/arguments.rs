//! A SWI's registers, written as a tuple. A number stands for itself, and anything else for its address.

use super::block::Block;

/// A block that the call writes to, which comes back in its reply. A call has at most one.
pub struct Buffer(pub Block);

impl Buffer {
    pub fn of(size: usize) -> Self {
        Self(Block::new().sized(size))
    }

    /// One that starts with something for the call to read.
    pub fn holding(start: impl Into<Block>, size: usize) -> Self {
        Self(start.into().sized(size))
    }
}

pub enum Argument {
    Word(u32),
    In(Block),
    Out(Block),
}

impl From<u32> for Argument {
    fn from(word: u32) -> Self {
        Self::Word(word)
    }
}

impl From<i32> for Argument {
    fn from(number: i32) -> Self {
        Self::Word(number as u32)
    }
}

impl From<u8> for Argument {
    fn from(byte: u8) -> Self {
        Self::Word(byte.into())
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::In(text.into())
    }
}

impl From<&String> for Argument {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<Block> for Argument {
    fn from(block: Block) -> Self {
        Self::In(block)
    }
}

impl<const N: usize> From<[u32; N]> for Argument {
    fn from(words: [u32; N]) -> Self {
        Self::In(words.into())
    }
}

impl From<Buffer> for Argument {
    fn from(Buffer(block): Buffer) -> Self {
        Self::Out(block)
    }
}

/// R0 upwards.
pub trait Arguments {
    fn into_list(self) -> Vec<Argument>;
}

macro_rules! tuples {
    ($(($($value:ident: $kind:ident),*))*) => {$(
        impl<$($kind: Into<Argument>),*> Arguments for ($($kind,)*) {
            fn into_list(self) -> Vec<Argument> {
                let ($($value,)*) = self;
                vec![$($value.into()),*]
            }
        }
    )*};
}

tuples! {
    ()
    (r0: A)
    (r0: A, r1: B)
    (r0: A, r1: B, r2: C)
    (r0: A, r1: B, r2: C, r3: D)
    (r0: A, r1: B, r2: C, r3: D, r4: E)
    (r0: A, r1: B, r2: C, r3: D, r4: E, r5: F)
    (r0: A, r1: B, r2: C, r3: D, r4: E, r5: F, r6: G)
    (r0: A, r1: B, r2: C, r3: D, r4: E, r5: F, r6: G, r7: H)
    (r0: A, r1: B, r2: C, r3: D, r4: E, r5: F, r6: G, r7: H, r8: I)
}
