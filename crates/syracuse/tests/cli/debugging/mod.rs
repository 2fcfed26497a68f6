//! Editing, running and debugging a program.

mod adapter;
mod basic;
mod calls;
mod console;
mod elf;
mod gdb;
mod manual;
mod naming;
mod questions;
mod reloading;
