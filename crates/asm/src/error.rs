//! Errors, and where in the source they are.

use std::fmt;

/// One fault in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Empty for [`crate::assemble_line`].
    pub file: String,
    /// From 1, or 0 when the fault is in the file as a whole.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub message: String,
}

impl Error {
    /// Names and messages quote the source, so control characters are replaced.
    pub(crate) fn new(file: &str, line: u32, column: u32, message: String) -> Self {
        let printable = |text: &str| text.replace(char::is_control, "?");
        Self { file: printable(file), line, column, message: printable(&message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, line, column, message } = self;
        match (file.is_empty(), line) {
            (true, _) => f.write_str(message),
            (false, 0) => write!(f, "{file}: {message}"),
            (false, _) => write!(f, "{file}:{line}:{column}: {message}"),
        }
    }
}

impl std::error::Error for Error {}

/// Something that assembles, but will not do what it seems to. It prints as an error does, with `warning:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub Error);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Error { message: format!("warning: {}", self.0.message), ..self.0.clone() }.fmt(f)
    }
}

/// The faults of one assembly, in source order; never empty. They print one to a line.
#[derive(Clone, PartialEq, Eq)]
pub struct Errors(pub Vec<Error>);

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// The same as `Display`, so that `unwrap` in a build script gives readable errors.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Errors {}

/// An error at a byte offset in the line being assembled.
#[derive(Debug)]
pub(crate) struct Fault {
    pub at: usize,
    pub message: String,
}

pub(crate) type Parsed<T> = Result<T, Fault>;

pub(crate) fn fault<T>(at: usize, message: impl Into<String>) -> Parsed<T> {
    Err(Fault { at, message: message.into() })
}
