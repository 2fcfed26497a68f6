//! Screenshots, and recordings of the picture with its sound.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use syracuse_debug::{VideoWriter, fitted_rgb, true_size};
use syracuse_machine::Frame;

use crate::window::host::threads;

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

pub fn screenshot(frame: &Frame, border: bool, folder: &Path, title: &str) -> io::Result<PathBuf> {
    let size = true_size(frame, border);
    let (path, file) = create_numbered(folder, title, "png")?;
    let mut encoder = png::Encoder::new(BufWriter::new(file), size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&fitted_rgb(frame, border, size))?;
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
    /// The first frame sets the size; later modes are fitted to it.
    pub fn start(first: &Frame, border: bool, folder: &Path, title: &str) -> io::Result<Self> {
        let (path, file) = create_numbered(folder, title, "avi")?;
        let first_part = VideoWriter::new(file, first, border)?;
        let folder = folder.to_owned();
        let title = title.to_owned();
        let next_part =
            move |first: &Frame| VideoWriter::new(create_numbered(&folder, &title, "avi")?.1, first, border);
        let (takes, queue) = mpsc::sync_channel(BACKLOG);
        let encoder = threads::spawn("video encoder", move || encode(&queue, first_part, next_part));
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

/// The sound is the clock, since the window does not see every frame.
fn encode(
    takes: &Receiver<Take>,
    mut video: VideoWriter<File>,
    next_part: impl Fn(&Frame) -> io::Result<VideoWriter<File>>,
) -> io::Result<()> {
    let finish = |video: VideoWriter<File>| {
        let length = video.sound_length();
        video.finish(length)
    };
    for (frame, sound) in takes {
        if video.is_full() {
            finish(std::mem::replace(&mut video, next_part(&frame)?))?;
        }
        video.add_sound(&sound);
        video.add_frame(&frame, video.sound_length())?;
    }
    finish(video)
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
