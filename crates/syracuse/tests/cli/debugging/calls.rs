//! The stack, stepping and profiles on the built-in system.
