//! What the titles' runs leave behind: contact sheets to look at, and the table in the manual.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use syracuse_machine::Frame;

use super::Result;
use super::driver::System;
use super::titles::{MOMENTS, TITLES, Viewing};

const WIDTH: usize = 200;
const HEIGHT: usize = 160;
const GAP: usize = 4;
const TABLE_START: &str = "<!-- cargo xtask corpus writes this table -->\n";
const TABLE_END: &str = "<!-- end of the table -->";

type Viewings = BTreeMap<(usize, System), Viewing>;

/// A frame's display area, scaled down by averaging.
#[derive(Clone)]
pub(super) struct Thumbnail(Vec<[u8; 3]>);

impl Thumbnail {
    pub(super) fn of(frame: &Frame) -> Self {
        let area = &frame.display;
        let span = |place: usize, places: usize, start: u32, length: u32| {
            let edge = |place: usize| start as usize + place * length as usize / places;
            edge(place)..edge(place + 1).max(edge(place) + 1)
        };
        let average = |index: usize| {
            let (mut sums, mut count) = ([0; 3], 0);
            for y in span(index / WIDTH, HEIGHT, area.y as _, area.height as _) {
                for x in span(index % WIDTH, WIDTH, area.x as _, area.width as _) {
                    let pixel = frame.pixels.get(y * frame.width as usize + x).copied().unwrap_or(0).to_ne_bytes();
                    sums.iter_mut().zip(pixel).for_each(|(sum, level)| *sum += u32::from(level));
                    count += 1;
                }
            }
            sums.map(|sum| (sum / count) as u8)
        };
        Self((0..WIDTH * HEIGHT).map(average).collect())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().all(|pixel| *pixel == self.0[0])
    }

    /// How far apart two pictures' shares of each colour are, from 0 to 1. It leaves out this one's commonest colour,
    /// so that two pictures are not alike merely because both are mostly background.
    pub(super) fn unlikeness(&self, other: &Self) -> f64 {
        let counts = |picture: &Self| {
            let mut counts = [0_u32; 64];
            for [red, green, blue] in &picture.0 {
                counts[usize::from(red >> 6 << 4 | green >> 6 << 2 | blue >> 6)] += 1;
            }
            counts
        };
        let (mut own, mut others) = (counts(self), counts(other));
        let background = (0..own.len()).max_by_key(|&colour| own[colour]).unwrap_or(0);
        own[background] = 0;
        others[background] = 0;
        let difference: u32 = own.iter().zip(&others).map(|(own, other)| own.abs_diff(*other)).sum();
        f64::from(difference) / f64::from(own.iter().chain(&others).sum::<u32>().max(1))
    }
}

pub(super) fn write_rows(rows: &[&[Thumbnail]], path: &Path) -> Result {
    let columns = rows.iter().map(|row| row.len()).fold(1, usize::max);
    let (width, height) = (columns * (WIDTH + GAP), rows.len() * (HEIGHT + GAP));
    let mut pixels = vec![[64; 3]; width * height];
    for (row, pictures) in rows.iter().enumerate() {
        for (column, picture) in pictures.iter().enumerate() {
            for (y, line) in picture.0.chunks(WIDTH).enumerate() {
                pixels[(row * (HEIGHT + GAP) + y) * width + column * (WIDTH + GAP)..][..WIDTH].copy_from_slice(line);
            }
        }
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(pixels.as_flattened())?)
}

/// Writes a sheet for each system, with a row for each title that was run and a column for each moment.
pub(super) fn write_sheets(viewings: &Viewings, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for system in System::BOTH {
        let rows: Vec<_> = viewings.iter().filter(|((_, on), _)| *on == system).collect();
        if rows.is_empty() {
            continue;
        }
        let mut key = format!("Columns: {MOMENTS:?} seconds after power-on. Rows:\n");
        for (row, ((title, _), _)) in rows.iter().enumerate() {
            writeln!(key, "{:2} {}", row + 1, TITLES[*title].name())?;
        }
        let path = folder.join(format!("{}.png", system.name()));
        write_rows(&rows.iter().map(|(_, viewing)| &viewing.pictures[..]).collect::<Vec<_>>(), &path)?;
        fs::write(path.with_extension("txt"), key)?;
        written.push(path);
    }
    Ok(written)
}

/// Rewrites the table in the manual, if every title has been run on both systems.
pub(super) fn write_table(viewings: &Viewings, page: &Path) -> Result<bool> {
    if viewings.len() < TITLES.len() * System::BOTH.len() {
        return Ok(false);
    }
    let mut table = "| File | Model | RISC OS 3.10 | Built-in system |\n|---|---|---|---|\n".to_owned();
    for (index, title) in TITLES.iter().enumerate() {
        let [riscos, builtin] = System::BOTH.map(|system| {
            let viewing = &viewings[&(index, system)];
            match viewing.shortfall(title) {
                Some(shortfall) => format!("No: {}", shortfall.split([';', '|']).next().unwrap_or_default()),
                None if title.has_music => {
                    format!("Runs: {} s of motion, {} s of sound", viewing.moving_seconds, viewing.sounding_seconds)
                }
                None => "Runs (it has no sound)".to_owned(),
            }
        });
        writeln!(table, "| `{}` | {} | {riscos} | {builtin} |", title.name(), title.model)?;
    }
    let text = fs::read_to_string(page)?;
    let parts = text.split_once(TABLE_START).and_then(|(before, rest)| Some((before, rest.split_once(TABLE_END)?.1)));
    let (before, after) = parts.ok_or_else(|| format!("{} has lost the comments round its table", page.display()))?;
    fs::write(page, format!("{before}{TABLE_START}\n{table}\n{TABLE_END}{after}"))?;
    Ok(true)
}
