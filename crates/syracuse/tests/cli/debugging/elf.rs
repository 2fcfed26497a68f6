//! ELF executables.
