//! The instruction about to execute, and the two prefetched after it.

use serde::{Deserialize, Serialize};

/// `None` where the fetch aborted.
type Words = [Option<u32>; 3];

/// It is packed so that advancing it reads each field at the width that wrote it; as an array it stalled the host on
/// every instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Words", into = "Words")]
pub struct Pipeline {
    /// The first word is the low half. An aborted fetch leaves zero.
    first_two: u64,
    third: u32,
    /// A bit for each word.
    aborted: u8,
}

impl Pipeline {
    #[inline(always)]
    pub fn first(&self) -> Option<u32> {
        (self.aborted & 1 == 0).then_some(self.first_two as u32)
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, fetched: Option<u32>) {
        self.first_two = self.first_two >> 32 | u64::from(self.third) << 32;
        self.third = fetched.unwrap_or(0);
        self.aborted = self.aborted >> 1 | u8::from(fetched.is_none()) << 2;
    }
}

impl From<Words> for Pipeline {
    #[inline(always)]
    fn from([a, b, c]: Words) -> Self {
        Self {
            first_two: u64::from(a.unwrap_or(0)) | u64::from(b.unwrap_or(0)) << 32,
            third: c.unwrap_or(0),
            aborted: u8::from(a.is_none()) | u8::from(b.is_none()) << 1 | u8::from(c.is_none()) << 2,
        }
    }
}

impl From<Pipeline> for Words {
    fn from(Pipeline { first_two, third, aborted }: Pipeline) -> Self {
        let words = [first_two as u32, (first_two >> 32) as u32, third];
        std::array::from_fn(|n| (aborted >> n & 1 == 0).then_some(words[n]))
    }
}
