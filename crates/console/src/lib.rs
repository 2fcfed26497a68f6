//! A started program as a command of the host: its output, its input and its end.
