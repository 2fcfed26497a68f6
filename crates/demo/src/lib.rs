//! The bundled demo, assembled from `assets/demo`.

/// An absolute file, which runs on the built-in system and on RISC OS 3.
pub const PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/demo.bin"));
pub const SYMBOLS: &str = include_str!(concat!(env!("OUT_DIR"), "/demo.sym"));
pub const LISTING: &str = include_str!(concat!(env!("OUT_DIR"), "/demo.lst"));
