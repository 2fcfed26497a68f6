//! `syracuse dap`.
