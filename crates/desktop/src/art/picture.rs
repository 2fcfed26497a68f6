//! A picture with a character for each pixel, and the ways to make one from others.

/// The Wimp's colours in order: greys from white to black, then dark blue, yellow, green, red, cream, dark green,
/// orange and light blue. A pointer uses only 1 to 3.
const COLOURS: &[u8; 16] = b"0123456#BYGRCDOL";
const CLEAR: u8 = b'.';
/// Stands for a colour that is chosen where the picture is used.
const TINT: u8 = b'*';
const LIGHT_TO_DARK: &[u8] = b".0C1Y2OL3G4D*R5B6#";

/// Each character's place in a list, so that no pixel needs a search.
const fn places(list: &[u8]) -> [Option<u8>; 256] {
    let mut places = [None; 256];
    let mut place = 0;
    while place < list.len() {
        places[list[place] as usize] = Some(place as u8);
        place += 1;
    }
    places
}

static COLOUR_NUMBERS: [Option<u8>; 256] = places(COLOURS);
static DARKNESS: [Option<u8>; 256] = places(LIGHT_TO_DARK);

/// The shape of a screen's pixels.
#[derive(Clone, Copy)]
pub enum Pixels {
    /// Two OS units each way, as in mode 27.
    Square,
    /// Two wide and four high, as in mode 12.
    Tall,
}

impl Pixels {
    /// How many rows of square pixels each of these rows covers.
    pub fn height(self) -> usize {
        match self {
            Self::Square => 1,
            Self::Tall => 2,
        }
    }
}

#[derive(Clone)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row, from the top.
    characters: Vec<u8>,
}

impl Picture {
    pub(super) fn clear(width: usize, height: usize) -> Self {
        Self { width, height, characters: vec![CLEAR; width * height] }
    }

    pub(super) fn from_rows(rows: &[&str]) -> Self {
        let width = rows.first().map_or(0, |row| row.len());
        assert!(rows.iter().all(|row| row.len() == width), "these rows are ragged: {rows:#?}");
        Self { width, height: rows.len(), characters: rows.concat().into_bytes() }
    }

    fn row(&self, y: usize) -> &[u8] {
        &self.characters[y * self.width..][..self.width]
    }

    /// The colour of each pixel in a row, or none where it is clear.
    pub fn colours(&self, y: usize) -> impl Iterator<Item = Option<u8>> {
        self.row(y).iter().map(|&character| COLOUR_NUMBERS[usize::from(character)])
    }

    pub(super) fn has_holes(&self) -> bool {
        self.characters.contains(&CLEAR)
    }

    /// Lays another picture over this one, with its top left corner at a pixel.
    pub(super) fn overlay(&mut self, layer: &Self, [left, top]: [usize; 2], tint: Option<u8>) {
        assert!(left + layer.width <= self.width, "a layer is too wide");
        for y in 0..layer.height {
            let row = &mut self.characters[(top + y) * self.width + left..];
            for (pixel, &character) in row.iter_mut().zip(layer.row(y)) {
                match character {
                    CLEAR => {}
                    TINT => *pixel = tint.unwrap_or(TINT),
                    _ => *pixel = character,
                }
            }
        }
    }

    /// Repeats the middle row and the middle column, so that the edges keep their thickness.
    pub(super) fn stretched(&self, width: usize, height: usize) -> Self {
        let mut characters = Vec::with_capacity(width * height);
        for y in 0..height {
            let source = y.saturating_sub(height - self.height).max(self.height / 2).min(y);
            let (left, right) = self.row(source).split_at(self.width / 2);
            characters.extend_from_slice(left);
            characters.resize(characters.len() + width - self.width, right[0]);
            characters.extend_from_slice(right);
        }
        Self { width, height, characters }
    }

    /// For tall pixels. Of each two, one that is part of a thin line is kept, or else the darker.
    pub(super) fn halved(&self) -> Self {
        let clear = vec![CLEAR; self.width];
        let row = |y: Option<usize>| y.filter(|&y| y < self.height).map_or(&clear[..], |y| self.row(y));
        let claim = |pixel: u8, neighbour: u8| (pixel != neighbour, DARKNESS[usize::from(pixel)]);
        let mut characters = Vec::new();
        for y in (0..self.height).step_by(2) {
            let [above, upper, lower, below] = [y.checked_sub(1), Some(y), Some(y + 1), Some(y + 2)].map(row);
            let keeps_upper = |x: usize| claim(upper[x], above[x]) > claim(lower[x], below[x]);
            characters.extend((0..self.width).map(|x| if keeps_upper(x) { upper[x] } else { lower[x] }));
        }
        Self { width: self.width, height: self.height.div_ceil(2), characters }
    }
}

#[cfg(test)]
mod tests {
    use super::Picture;

    #[test]
    fn stretching_keeps_the_edges_thin() {
        let stretched = Picture::from_rows(&["012", "345", "6#B"]).stretched(4, 5);
        assert_eq!(stretched.characters, ["0112", "3445", "3445", "3445", "6##B"].concat().as_bytes());
    }

    #[test]
    fn halving_keeps_a_pale_line_on_either_row() {
        let halved = Picture::from_rows(&["##", "##", "0#", "#0", "##", "##"]).halved();
        assert_eq!(halved.characters, b"##00##");
    }
}
