//! `reset`, `reload` and `--watch` after a rebuild.
