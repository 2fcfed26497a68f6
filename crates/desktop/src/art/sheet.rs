//! Reads the text in which the sprites are drawn.
//!
//! An entry is a heading, and then the indented rows of a picture in square pixels. Its form for tall pixels is worked
//! out, unless one is drawn beside it. A line that starts with `;` is a comment.
//!
//! ```text
//! KIND NAME [WIDTHxHEIGHT LAYER...]
//! ```
//!
//! With a size, the entry is built up from layers, each `[NAME][:TINT][@X,Y]`: an earlier entry, the colour for its
//! `*`s, and the place of its top left corner if it is not to be centred. The entry's own rows go on last, and a layer
//! with no name says where. A sprite has a mask if any of it is left clear.

use std::collections::HashMap;

use super::picture::{Picture, Pixels};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Only a layer of others.
    Part,
    /// A part that stretches to fill whatever it is a layer of. Its rows are not halved for tall pixels.
    Panel,
    Sprite,
    /// A sprite in the pointer's colours.
    Pointer,
}

pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    square: Picture,
    tall: Picture,
}

impl Entry {
    fn drawn(name: &'static str, kind: Kind, rows: &[&str]) -> Self {
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for row in rows {
            match row.trim_ascii_start().split_once(' ') {
                None => left.push(row.trim_ascii_start()),
                Some((square, tall)) => {
                    left.push(square);
                    right.push(tall.trim_ascii_start());
                }
            }
        }
        let square = Picture::from_rows(&left);
        let tall = match kind {
            _ if !right.is_empty() => Picture::from_rows(&right),
            Kind::Panel => square.clone(),
            _ => square.halved(),
        };
        Self { name, kind, square, tall }
    }

    pub fn picture(&self, pixels: Pixels) -> &Picture {
        match pixels {
            Pixels::Square => &self.square,
            Pixels::Tall => &self.tall,
        }
    }
}

struct Layer<'a> {
    entry: &'a Entry,
    tint: Option<u8>,
    /// In square pixels.
    place: Option<[usize; 2]>,
}

#[derive(Default)]
pub struct Sheet {
    pub entries: Vec<Entry>,
    places: HashMap<&'static str, usize>,
}

impl Sheet {
    /// The texts are our own, so a mistake in one is a panic.
    pub fn read(texts: &[&'static str]) -> Self {
        let is_wanted = |line: &&str| !line.is_empty() && !line.starts_with(';');
        let lines: Vec<&str> = texts.iter().flat_map(|text| text.lines()).filter(is_wanted).collect();
        let mut sheet = Self::default();
        for lines in lines.chunk_by(|_, next| next.starts_with(' ')) {
            let entry = sheet.read_entry(lines[0], &lines[1..]);
            assert!(sheet.places.insert(entry.name, sheet.entries.len()).is_none(), "{} is drawn twice", entry.name);
            sheet.entries.push(entry);
        }
        sheet
    }

    pub fn entry(&self, name: &str) -> &Entry {
        &self.entries[*self.places.get(name).unwrap_or_else(|| panic!("{name} has not been drawn"))]
    }

    fn read_entry(&self, heading: &'static str, rows: &[&str]) -> Entry {
        let mut words = heading.split(' ');
        let kind = match words.next() {
            Some("part") => Kind::Part,
            Some("panel") => Kind::Panel,
            Some("sprite") => Kind::Sprite,
            Some("pointer") => Kind::Pointer,
            _ => panic!("{heading:?} is not a heading"),
        };
        let name = words.next().expect("a heading has a name");
        let own = Entry::drawn(name, kind, rows);
        let Some(size) = words.next().map(|size| read_pair(size, 'x')) else { return own };

        let mut layers: Vec<Layer> = words.map(|word| self.read_layer(word, &own)).collect();
        if layers.iter().all(|layer| layer.entry.name != name) {
            layers.push(Layer { entry: &own, tint: None, place: None });
        }
        let [square, tall] = [Pixels::Square, Pixels::Tall].map(|pixels| compose(size, &layers, pixels));
        Entry { name, kind, square, tall }
    }

    fn read_layer<'a>(&'a self, word: &str, own: &'a Entry) -> Layer<'a> {
        let (word, place) = word.split_once('@').map_or((word, None), |(word, at)| (word, Some(read_pair(at, ','))));
        let (name, tint) = word.split_once(':').map_or((word, None), |(name, tint)| (name, tint.bytes().next()));
        Layer { entry: if name.is_empty() { own } else { self.entry(name) }, tint, place }
    }
}

fn read_pair(text: &str, separator: char) -> [usize; 2] {
    let pair = text.split_once(separator).and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    pair.unwrap_or_else(|| panic!("{text:?} is not two numbers"))
}

fn compose([width, height]: [usize; 2], layers: &[Layer], pixels: Pixels) -> Picture {
    let height = height.div_ceil(pixels.height());
    let mut whole = Picture::clear(width, height);
    for &Layer { entry, tint, place } in layers {
        let picture = entry.picture(pixels);
        if entry.kind == Kind::Panel {
            whole.overlay(&picture.stretched(width, height), [0, 0], tint);
        } else {
            let centred = [(width - picture.width) / 2, (height - picture.height) / 2];
            whole.overlay(picture, place.map_or(centred, |[x, y]| [x, y / pixels.height()]), tint);
        }
    }
    whole
}
