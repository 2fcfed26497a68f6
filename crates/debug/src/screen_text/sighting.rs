//! Every place in a picture where one colour makes the shape of a character.

use std::collections::{BTreeMap, BTreeSet};

use super::font::{Font, Shape};
use super::picture::{CELL, Colour, Picture, Scale};

/// Some modes double their pixels across, and the desktop doubles its text's where they are square.
const SCALES: [(usize, usize); 4] = [(1, 1), (2, 1), (1, 2), (2, 2)];

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// The top left of its cell.
    pub x: usize,
    pub y: usize,
    pub scale: Scale,
    pub ink: Colour,
    pub shape: Shape,
    pub character: char,
}

impl Sighting {
    pub(super) fn width(&self) -> usize {
        CELL * self.scale.across
    }

    pub(super) fn height(&self) -> usize {
        CELL * self.scale.down
    }

    /// In the picture's pixels.
    pub(super) fn amount_of_ink(&self) -> usize {
        self.shape.count_ones() as usize * self.scale.across * self.scale.down
    }

    /// Each pixel of its cell: where it is in the picture, and whether it should be ink.
    pub(super) fn pixels(&self, picture: &Picture) -> impl Iterator<Item = (usize, bool)> {
        let (width, Scale { across, down }) = (self.width(), self.scale);
        (0..width * self.height()).map(move |index| {
            let (x, y) = (index % width, index / width);
            let bit = y / down * CELL + x / across;
            ((self.y + y) * picture.width + self.x + x, (self.shape << bit).leading_zeros() == 0)
        })
    }

    /// Whether it is too intricate to be chance, as a dot or a line may be.
    pub(super) fn is_distinctive(&self) -> bool {
        const LEAST_KINDS_OF_ROW: usize = 3;
        let rows: BTreeSet<u8> = self.shape.to_be_bytes().into_iter().filter(|&row| row != 0).collect();
        self.character.is_ascii_alphanumeric() || rows.len() >= LEAST_KINDS_OF_ROW
    }

    /// Whether the rest of its cell is of one colour.
    pub(super) fn is_on_plain_paper(&self, picture: &Picture) -> bool {
        let mut paper = self.pixels(picture).filter(|&(_, is_ink)| !is_ink).map(|(index, _)| picture.pixels[index]);
        paper.next().is_none_or(|first| paper.all(|colour| colour == first))
    }

    /// A character of larger pixels is found by one corner of each.
    fn is_whole(&self, picture: &Picture) -> bool {
        let fits = self.x + self.width() <= picture.width && self.y + self.height() <= picture.height;
        fits && self.pixels(picture).all(|(index, is_ink)| (picture.pixels[index] == self.ink) == is_ink)
    }
}

/// The size that has the most ink.
pub(super) fn commonest_scale<'a>(sightings: impl Iterator<Item = &'a Sighting>) -> Option<Scale> {
    let mut totals = BTreeMap::new();
    for sighting in sightings {
        *totals.entry(sighting.scale).or_insert(0) += sighting.amount_of_ink();
    }
    totals.into_iter().max_by_key(|&(_, total)| total).map(|(scale, _)| scale)
}

pub(super) fn find(picture: &Picture, font: &Font) -> Vec<Sighting> {
    let mut found = Vec::new();
    for ink in picture.pixels.iter().copied().collect::<BTreeSet<Colour>>() {
        let rows: Vec<&[Colour]> = picture.pixels.chunks(picture.width).collect();
        let has_ink: Vec<bool> = rows.iter().map(|row| row.contains(&ink)).collect();
        for (across, down) in SCALES {
            let mut search = Search { font, ink, scale: Scale { across, down }, found: &mut found };
            (0..down).for_each(|first_row| search.down_from(first_row, &rows, &has_ink));
        }
    }
    found.retain(|sighting| sighting.is_whole(picture));
    found
}

struct Search<'a> {
    font: &'a Font,
    ink: Colour,
    scale: Scale,
    found: &'a mut Vec<Sighting>,
}

impl Search<'_> {
    /// Slides a cell along each row in turn.
    fn down_from(&mut self, first_row: usize, rows: &[&[Colour]], has_ink: &[bool]) {
        // For each column: the shape whose bottom right pixel is there, in the last row that was added.
        let mut shapes = vec![0; rows.first().map_or(0, |row| row.len())];
        let mut blank_rows = CELL;
        for y in (first_row..rows.len()).step_by(self.scale.down) {
            blank_rows = if has_ink[y] { 0 } else { blank_rows + 1 };
            if blank_rows <= CELL {
                (0..self.scale.across).for_each(|first_column| self.add_row(rows[y], first_column, y, &mut shapes));
            }
        }
    }

    fn add_row(&mut self, row: &[Colour], first_column: usize, y: usize, shapes: &mut [Shape]) {
        let Self { ink, scale, .. } = *self;
        let mut bits = 0_u8;
        for x in (first_column..row.len()).step_by(scale.across) {
            bits = bits << 1 | u8::from(row[x] == ink);
            let shape = shapes[x] << CELL | Shape::from(bits);
            shapes[x] = shape;
            if shape != 0
                && let Some(character) = self.font.character(shape)
                && let Some(x) = x.checked_sub((CELL - 1) * scale.across)
                && let Some(y) = y.checked_sub((CELL - 1) * scale.down)
            {
                self.found.push(Sighting { x, y, scale, ink, shape, character });
            }
        }
    }
}
