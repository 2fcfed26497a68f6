//! The built-in operating system, tried from the guest's side.

mod command_line;
mod conformance;
mod demo;
mod edge;
mod either_system;
mod fpa;
mod input;
mod kernel;
mod lander;
mod modules;
mod random;
mod rig;
mod sound;
mod tasks;
mod timing;
