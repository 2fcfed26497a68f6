//! Setting out what has been found as lines of text.

use super::picture::{CELL, Picture};
use super::sighting::commonest_scale;
use super::words::Phrase;

/// Each phrase goes to the nearest row and column, of the size that most of the text has.
pub(super) fn lines(picture: &Picture, phrases: &[Phrase]) -> Vec<String> {
    let Some(scale) = commonest_scale(phrases.iter().flatten()) else { return Vec::new() };
    let (column_width, row_height) = (CELL * scale.across, picture.row_height(scale));
    let nearest = |position: usize, step: usize| (position + step / 2) / step;
    let mut characters = Vec::new();
    for phrase in phrases {
        let first = phrase[0];
        let (row, column) = (nearest(first.y, row_height), nearest(first.x, column_width));
        characters.extend(phrase.iter().map(|it| (row, column + (it.x - first.x) / it.width(), it.x, it.character)));
    }
    characters.sort_unstable();
    let mut lines = vec![Vec::new(); characters.last().map_or(0, |&(row, ..)| row + 1)];
    for (row, column, _, character) in characters {
        let line = &mut lines[row];
        // Where two want one place, the second moves along.
        line.resize(column.max(line.len()), ' ');
        line.push(character);
    }
    lines.into_iter().map(String::from_iter).collect()
}
