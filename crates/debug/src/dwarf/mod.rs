//! What a compiler says of its program: lines, frames, variables and their types.
