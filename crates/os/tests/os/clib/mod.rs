//! The shared C library.
