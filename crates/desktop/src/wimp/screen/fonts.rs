//! Measuring text in an outline font, which takes a SWI for each figure.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Os;
use syracuse_riscos::swi;

use crate::wimp::state::geometry::coordinate;

const MILLIPOINTS_IN_A_UNIT: i32 = 400;

/// The measuring of a font's height, and of the widths of some beginnings of a text, in OS units.
#[derive(Clone, Serialize, Deserialize)]
pub struct Gauge {
    pub font: u32,
    pub text: String,
    lengths: Vec<usize>,
    /// From the baseline.
    pub bottom: i32,
    pub top: i32,
    /// For each of the lengths.
    pub widths: Vec<i32>,
    awaited: Option<Figure>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Figure {
    Height,
    Width,
}

pub enum Progress {
    /// SWIs have been scheduled: advance again after them.
    Waiting,
    Done,
    Failed,
}

impl Gauge {
    pub fn new(font: u32, text: String, lengths: Vec<usize>) -> Self {
        Self { font, text, lengths, bottom: 0, top: 0, widths: Vec::new(), awaited: None }
    }

    pub fn advance(&mut self, os: &mut Os) -> Progress {
        const NO_LIMIT: u32 = 1 << 29;
        const NO_SPLIT: u32 = u32::MAX;
        let [_, _, r2, _, r4, ..] = os.returned().r;
        match self.awaited {
            None => {
                self.awaited = Some(Figure::Height);
                os.try_swi(swi::Font_SetFont, &[self.font]);
                os.try_swi(swi::Font_ReadInfo, &[self.font]);
                return Progress::Waiting;
            }
            Some(_) if os.returned().error.is_some() => return Progress::Failed,
            Some(Figure::Height) => (self.bottom, self.top) = (coordinate(r2), coordinate(r4)),
            Some(Figure::Width) => {
                self.widths.push((r2.cast_signed() / MILLIPOINTS_IN_A_UNIT) & -super::pixel_size(os).x)
            }
        }
        let Some(&length) = self.lengths.get(self.widths.len()) else { return Progress::Done };
        let string = os.scratch_string(&self.text);
        self.awaited = Some(Figure::Width);
        os.try_swi(swi::Font_StringWidth, &[0, string, NO_LIMIT, NO_LIMIT, NO_SPLIT, length as u32]);
        Progress::Waiting
    }
}
