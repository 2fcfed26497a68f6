//! Asking questions of a run.
