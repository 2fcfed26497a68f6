//! What one file may still cost, however its archives nest.

use crate::archive::Usage;
use crate::{Error, limits};

#[derive(Clone, Default)]
pub(crate) struct Budget {
    pub usage: Usage,
    /// Of floppy images, ROMs and archives.
    unpacked_bytes: u64,
    has_hard_disc: bool,
    /// On files that then failed to open.
    wasted_bytes: u64,
    largest_waste: u64,
}

impl Budget {
    /// How much may yet be spent.
    pub fn left(&self) -> u64 {
        limits::NESTED_BYTES - self.unpacked_bytes
    }

    pub fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        if bytes > self.left() {
            return Err(Error::over("the images and archives inside it come to", limits::NESTED_BYTES));
        }
        self.unpacked_bytes += bytes;
        Ok(())
    }

    pub fn take_hard_disc(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_hard_disc, true) { Err(second_hard_disc()) } else { Ok(()) }
    }

    /// Whether an error in opening the next file comes of what the others have used, and not of that file.
    pub fn is_to_blame(&self, error: &Error) -> bool {
        let is_half_spent = self.unpacked_bytes > self.left() || self.usage.is_half_full();
        *error == second_hard_disc() || is_half_spent && matches!(error, Error::TooLarge(_))
    }

    /// Goes back to how it was before a file that failed to open. The memory has been freed, but the time is gone.
    pub fn write_off(&mut self, before: Budget) {
        let waste = self.work() - before.work();
        let (wasted_bytes, largest_waste) = (self.wasted_bytes + waste, self.largest_waste.max(waste));
        *self = Budget { wasted_bytes, largest_waste, ..before };
    }

    /// Any one file may waste as much as its own limits allow.
    pub fn check_waste(&self) -> Result<(), Error> {
        let refusal = || Error::over("the archives before it that would not open came to", limits::WASTED_BYTES);
        (self.wasted_bytes - self.largest_waste <= limits::WASTED_BYTES).then_some(()).ok_or_else(refusal)
    }

    fn work(&self) -> u64 {
        self.unpacked_bytes + self.usage.streamed_bytes
    }
}

fn second_hard_disc() -> Error {
    Error::TooLarge("it holds more than one hard disc".into())
}
