//! Symbols, listings and descriptions.
