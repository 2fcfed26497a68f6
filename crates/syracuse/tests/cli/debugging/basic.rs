//! Debugging BASIC by its lines.
