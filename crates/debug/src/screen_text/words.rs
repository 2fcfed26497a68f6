//! Telling text from chance likenesses. A comma is an apostrophe in another place, and a ruled line is underscores, so
//! characters are judged together with those beside them.

use std::cmp::Reverse;

use super::font::Font;
use super::picture::Picture;
use super::sighting::{self, Sighting, commonest_scale};

/// Characters with more blank cells than this between them say nothing about each other.
const WIDEST_GAP: usize = 3;

/// Characters of one size, in step along one line, from the left. It is never empty.
pub(super) type Phrase = Vec<Sighting>;

/// The text in a picture. No pixel is part of two characters.
pub(super) fn find(picture: &Picture, font: &Font) -> Vec<Phrase> {
    let mut phrases = phrases(sighting::find(picture, font));
    // One wide underscore is two narrow ones, so only the rest of the text can say which it is.
    let usual_scale = commonest_scale(phrases.iter().flatten().filter(|sighting| sighting.is_distinctive()));
    phrases.retain(|phrase| {
        usual_scale.is_none_or(|usual| phrase[0].scale == usual) || phrase.iter().any(Sighting::is_distinctive)
    });
    phrases.sort_by_cached_key(|phrase| Reverse((ink_in(phrase), is_on_grid(picture, &phrase[0]))));
    let mut is_used = vec![false; picture.pixels.len()];
    let mut text = Vec::new();
    for mut phrase in phrases {
        phrase.retain(|sighting| sighting.pixels(picture).all(|(index, is_ink)| !(is_ink && is_used[index])));
        keep_likely(picture, &mut phrase);
        phrase.dedup_by_key(|sighting| sighting.x);
        for (index, is_ink) in phrase.iter().flat_map(|sighting| sighting.pixels(picture)) {
            is_used[index] |= is_ink;
        }
        text.extend(Some(phrase).filter(|phrase| !phrase.is_empty()));
    }
    text
}

fn phrases(mut sightings: Vec<Sighting>) -> Vec<Phrase> {
    let line = |sighting: &Sighting| (sighting.scale, sighting.y, sighting.x % sighting.width());
    sightings.sort_by_key(|sighting| (line(sighting), sighting.x));
    let goes_on = |a: &Sighting, b: &Sighting| line(a) == line(b) && b.x - a.x <= (WIDEST_GAP + 1) * a.width();
    sightings.chunk_by(goes_on).map(<[Sighting]>::to_vec).collect()
}

fn ink_in(phrase: &[Sighting]) -> usize {
    phrase.iter().map(Sighting::amount_of_ink).sum()
}

/// Whether it is where the text cursor could be.
fn is_on_grid(picture: &Picture, sighting: &Sighting) -> bool {
    sighting.x.is_multiple_of(sighting.width()) && sighting.y.is_multiple_of(picture.row_height(sighting.scale))
}

fn keep_likely(picture: &Picture, phrase: &mut Phrase) {
    let sure_inks: Vec<_> = phrase.iter().filter(|it| it.is_distinctive()).map(|it| it.ink).collect();
    let is_printed = phrase.first().is_some_and(|first| is_on_grid(picture, first))
        && !(sure_inks.is_empty() && is_part_of_drawing(picture, phrase));
    phrase.retain(|it| {
        sure_inks.contains(&it.ink) || is_printed && it.is_on_plain_paper(picture) && !is_edge(picture, it)
    });
}

/// Whether the ink goes on past either end.
fn is_part_of_drawing(picture: &Picture, phrase: &[Sighting]) -> bool {
    let has_ink = |it: &Sighting, x: usize| (it.y..it.y + it.height()).any(|y| picture.at(x, y) == Some(it.ink));
    phrase.first().is_some_and(|first| has_ink(first, first.x.wrapping_sub(1)))
        || phrase.last().is_some_and(|last| has_ink(last, last.x + last.width()))
}

/// Whether it is only the last line of a block of colour above or below its cell.
fn is_edge(picture: &Picture, it: &Sighting) -> bool {
    let is_all_ink = |y: usize| (it.x..it.x + it.width()).all(|x| picture.at(x, y) == Some(it.ink));
    let bottom = it.y + it.height() - 1;
    is_all_ink(it.y) && is_all_ink(it.y.wrapping_sub(1)) || is_all_ink(bottom) && is_all_ink(bottom + 1)
}
