//! Screenshots, and recordings of the picture with its sound.

mod avi;

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use syracuse_machine::Frame;

use self::avi::Avi;
use crate::window::host::threads;
use crate::window::picture::{Crop, pixel_aspect};

const JPEG_QUALITY: u8 = 90;
/// Frames that may wait for the encoder before the machine is made to.
const BACKLOG: usize = 16;

/// Creates `<title> 001.<extension>`, or the first later number that is free.
fn create_numbered(folder: &Path, title: &str, extension: &str) -> io::Result<(PathBuf, File)> {
    // The title may come from a disc, so only harmless characters reach the name.
    let stem: String = title.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c)).take(60).collect();
    let stem = Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("Syracuse");
    fs::create_dir_all(folder)?;
    let mut number = 1;
    loop {
        let path = folder.join(format!("{stem} {number:03}.{extension}"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path, created?)),
        }
    }
}

/// The size at which a crop has its true shape, with no pixel lost, and is at least 512 wide.
fn true_size(frame: &Frame, crop: Crop) -> [u32; 2] {
    let aspect = pixel_aspect(frame);
    let size = crop.size() * egui::vec2(aspect.max(1.0), (1.0 / aspect).max(1.0));
    let size = if size.x < 512.0 { size * 2.0 } else { size };
    [size.x, size.y].map(|length| (length.round() as u32).next_multiple_of(2).min(4096))
}

fn to_rgb(frame: &Frame, crop: Crop, [width, height]: [u32; 2]) -> Vec<u8> {
    let (width, height) = (width as usize, height as usize);
    let columns: Vec<_> = (0..width).map(|x| x * crop.width / width).collect();
    let mut rgb = vec![0; width * height * 3];
    for (y, target) in rgb.chunks_exact_mut(width * 3).enumerate() {
        let row = crop.row(frame, y * crop.height / height);
        for (pixel, &x) in target.chunks_exact_mut(3).zip(&columns) {
            pixel.copy_from_slice(&row[x].to_ne_bytes()[..3]);
        }
    }
    rgb
}

fn crop_of(frame: &Frame, border: bool) -> io::Result<Crop> {
    Crop::of(frame, border).ok_or_else(|| io::Error::other("the machine has no picture yet"))
}

pub fn screenshot(frame: &Frame, border: bool, folder: &Path, title: &str) -> io::Result<PathBuf> {
    let crop = crop_of(frame, border)?;
    let size = true_size(frame, crop);
    let (path, file) = create_numbered(folder, title, "png")?;
    let mut encoder = png::Encoder::new(BufWriter::new(file), size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&to_rgb(frame, crop, size))?;
    writer.finish()?;
    Ok(path)
}

/// A frame, and the sound made since the one before.
type Take = (Arc<Frame>, Vec<[i16; 2]>);

/// A recording in progress, encoded on a thread of its own. It keeps emulated time, whatever the speed.
pub struct Movie {
    takes: SyncSender<Take>,
    encoder: JoinHandle<io::Result<()>>,
    sound: Vec<[i16; 2]>,
    path: PathBuf,
}

impl Movie {
    /// The first frame sets the size and the rate; later modes are fitted to them.
    pub fn start(first: &Frame, border: bool, folder: &Path, title: &str) -> io::Result<Self> {
        let size = true_size(first, crop_of(first, border)?);
        let frame_micros = first.period.as_micros().clamp(10_000, 40_000) as u32;
        let (path, file) = create_numbered(folder, title, "avi")?;
        let first_part = Avi::new(file, size, frame_micros)?;
        let folder = folder.to_owned();
        let title = title.to_owned();
        let next_part = move || Avi::new(create_numbered(&folder, &title, "avi")?.1, size, frame_micros);
        let (takes, queue) = mpsc::sync_channel(BACKLOG);
        let encoder = threads::spawn("video encoder", move || encode(&queue, first_part, next_part, size, border));
        Ok(Self { takes, encoder, sound: Vec::new(), path })
    }

    pub fn add_sound(&mut self, samples: &[[i16; 2]]) {
        self.sound.extend_from_slice(samples);
    }

    /// Returns false if the encoder has failed: [`Self::finish`] says why.
    pub fn add_frame(&mut self, frame: Arc<Frame>) -> bool {
        self.takes.send((frame, std::mem::take(&mut self.sound))).is_ok()
    }

    pub fn finish(self) -> (PathBuf, io::Result<()>) {
        drop(self.takes);
        (self.path, self.encoder.join().unwrap_or_else(|_| Err(io::Error::other("the encoder failed"))))
    }
}

fn encode(
    takes: &Receiver<Take>,
    mut avi: Avi<File>,
    next_part: impl Fn() -> io::Result<Avi<File>>,
    size: [u32; 2],
    border: bool,
) -> io::Result<()> {
    let mut jpeg = Vec::new();
    let mut encoded = None::<Arc<Frame>>;
    for (frame, sound) in takes {
        if avi.is_full() {
            std::mem::replace(&mut avi, next_part()?).finish()?;
        }
        if let Some(crop) = Crop::of(&frame, border)
            && encoded.as_ref().is_none_or(|last| last.pixels != frame.pixels || last.display != frame.display)
        {
            jpeg.clear();
            let mut encoder = jpeg_encoder::Encoder::new(&mut jpeg, JPEG_QUALITY);
            // The sampling that every player's decoder knows.
            encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::R_4_2_0);
            let rgb = to_rgb(&frame, crop, size);
            encoder
                .encode(&rgb, size[0] as u16, size[1] as u16, jpeg_encoder::ColorType::Rgb)
                .map_err(io::Error::other)?;
            encoded = Some(frame);
        }
        if !sound.is_empty() {
            avi.add_sound(&sound)?;
        }
        while avi.wants_picture() {
            avi.add_picture(&jpeg)?;
        }
    }
    avi.finish().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_cannot_choose_the_folder_or_replace_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let name = |title| create_numbered(folder.path(), title, "png").unwrap().0;
        assert_eq!(name("../!Lander\x1b"), folder.path().join("Lander 001.png"));
        assert_eq!(name("Lander"), folder.path().join("Lander 002.png"));
        assert_eq!(name("/.."), folder.path().join("Syracuse 001.png"));
    }
}
