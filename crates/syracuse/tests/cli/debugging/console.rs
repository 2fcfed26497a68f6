//! `--console`, `until exit` and `screen-text`.
