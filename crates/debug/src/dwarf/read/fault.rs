//! Why debugging information cannot be read, and the limit on the work of reading it.

const REMEDY: &str = "build it again, or do without source lines: arm-none-eabi-strip -g";

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("its debugging information is damaged ({0}); {REMEDY}")]
    Damaged(String),
    #[error("its debugging information is damaged, or far too large for an Archimedes program; {REMEDY}")]
    TooLarge,
    #[error("its debugging information is compressed in an unknown way; build it with -gz=none")]
    UnknownCompression,
}

impl Fault {
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string().trim_end_matches('.').to_owned())
    }
}

impl From<gimli::Error> for Fault {
    fn from(error: gimli::Error) -> Self {
        Self::damaged(error)
    }
}

/// The parts of a file refer to each other, so a small one can ask for any amount of work. This counts what is made
/// from it: 1 for a byte of a name or an expression, and more for larger things.
pub struct Budget(usize);

impl Budget {
    pub const ENTRY: usize = 32;
    /// Of a line table, a list of ranges or the like.
    pub const ROW: usize = 8;
    const FOR_EACH_BYTE: usize = 64;
    const MOST: usize = 48 << 20;

    pub fn for_bytes(size: usize) -> Self {
        Self(size.saturating_mul(Self::FOR_EACH_BYTE).min(Self::MOST))
    }

    pub fn spend(&mut self, cost: usize) -> Result<(), Fault> {
        self.0 = self.0.checked_sub(cost).ok_or(Fault::TooLarge)?;
        Ok(())
    }
}
