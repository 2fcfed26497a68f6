//! Programs with DWARF.
