//! What ColourTrans remembers.

use serde::{Deserialize, Serialize};

/// For each of red, green and blue, words of &BBGGRRDD: the standard colour that device level DD gives, in rising order.
pub type Calibration = [Vec<u32>; 3];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct ColourTrans {
    /// How much an error in red, green and blue counts.
    pub loadings: [u32; 3],
    pub calibration: Option<Calibration>,
    /// The lengths that `*ColourTransMapSize` has promised, and the words that `*ColourTransMap` has given so far.
    pub map_lengths: [u32; 3],
    pub map_words: Vec<u32>,
}

impl Default for ColourTrans {
    fn default() -> Self {
        Self { loadings: [2, 4, 1], calibration: None, map_lengths: [0; 3], map_words: Vec::new() }
    }
}
