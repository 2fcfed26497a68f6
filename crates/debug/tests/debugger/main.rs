//! The debugger, driven by its commands, on a machine that runs a small program of the tests' own.

mod adapter;
mod breakpoints;
mod calls;
mod commands;
mod dwarf;
mod gdb;
mod properties;
mod questions;
mod records;
mod rig;
mod states;
mod stops;
mod symbols;
mod travel;
