//! Whole machines.

mod acorn_rom;
mod bare;
mod bus;
mod discs;
mod engines;
mod models;
mod ports;
mod slices;
