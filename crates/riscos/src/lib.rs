//! RISC OS's published names and numbers, its dates and its character set. Nothing here knows a machine.

/// Makes the constants, and a function that gives the name of each from its value.
macro_rules! named {
    ($($(#[$doc:meta])* pub const $name:ident: $kind:ty = $value:literal;)*) => {
        $($(#[$doc])* pub const $name: $kind = $value;)*

        /// The name of the constant here that has this value.
        pub fn name(value: u32) -> Option<&'static str> {
            [$(($value, stringify!($name))),*].into_iter().find(|named| named.0 == value).map(|named| named.1)
        }
    };
}

pub mod basic;
pub mod charset;
pub mod cmos;
pub mod date;
pub mod error;
pub mod event;
pub mod os_byte;
pub mod os_word;
pub mod reason;
pub mod service;
pub mod swi;
pub mod vector;
pub mod wording;
