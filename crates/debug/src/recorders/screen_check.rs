//! Comparing the screen with a picture that was saved before.

use std::io::Cursor;
use std::path::Path;

use png::{ColorType, Transformations};
use syracuse_machine::Frame;
use syracuse_timeline::screenshot_png;

use crate::error::{Error, Result};

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;
type Rgb = [u8; 3];

fn open(file: &[u8]) -> Result<Reader<'_>, png::DecodingError> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.read_info()
}

/// An optimiser may have given the file a palette or greys, and an editor an alpha channel, which is passed over.
fn pixels(mut reader: Reader) -> Result<Vec<Rgb>, png::DecodingError> {
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let colours = reader.next_frame(&mut bytes)?.color_type;
    let is_grey = matches!(colours, ColorType::Grayscale | ColorType::GrayscaleAlpha);
    let rgb = |pixel: &[u8]| if is_grey { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
    Ok(bytes.chunks_exact(colours.samples()).map(rgb).collect())
}

fn hexadecimal([red, green, blue]: Rgb) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// Fails unless the PNG `file` is what `screenshot` would save, but for at most `allowed` pixels.
pub(crate) fn compare_screen(frame: &Frame, full: bool, path: &Path, file: &[u8], allowed: u32) -> Result<()> {
    let unreadable =
        |cause| Error::reading(path, format_args!("it is not a sound PNG ({cause}); 'screenshot' makes one"));
    let screenshot = screenshot_png(frame, full);
    let screen = open(&screenshot).map_err(unreadable)?;
    let wanted = open(file).map_err(unreadable)?;
    let (width, height) = screen.info().size();
    let (wanted_width, wanted_height) = wanted.info().size();
    let name = path.display();
    if (width, height) != (wanted_width, wanted_height) {
        return Err(Error::failed(format_args!(
            "the screen is {width} by {height} pixels, and {name} is {wanted_width} by {wanted_height}"
        )));
    }

    let screen = pixels(screen).map_err(unreadable)?;
    let wanted = pixels(wanted).map_err(unreadable)?;
    let mut differences = (0..).zip(screen.iter().zip(&wanted)).filter(|(_, (found, wanted))| found != wanted);
    let count = differences.clone().count();
    match differences.next() {
        Some((index, (found, wanted))) if count > allowed as usize => Err(Error::failed(format_args!(
            "the screen differs from {name} in {count} of {} pixels; the first, at {},{}, is {} and should be {}",
            screen.len(),
            index % width,
            index / width,
            hexadecimal(*found),
            hexadecimal(*wanted),
        ))),
        _ => Ok(()),
    }
}
