//! Five-byte reals, and numbers as text.
