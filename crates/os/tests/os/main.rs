//! The built-in operating system, tried from the guest's side.

mod basic;
mod clib;
mod command_line;
mod conformance;
mod demo;
mod edge;
mod either_system;
mod filing;
mod fpa;
mod from_floppy;
mod graphics;
mod input;
mod kernel;
mod lander;
mod language;
mod modules;
mod random;
mod rig;
mod screen;
mod sound;
mod tasks;
mod timing;
