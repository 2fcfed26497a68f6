//! Frames as PNG images.

use syracuse_machine::Frame;

const THUMBNAIL: (u32, u32) = (160, 128);

/// The frame as a PNG file, one pixel a pixel: its display area, or with `full` its border too.
pub fn screenshot_png(frame: &Frame, full: bool) -> Vec<u8> {
    let (left, top, width, height) = area(frame, full);
    png(width, height, |x, y| pixel(frame, left + x, top + y))
}

/// The display area squeezed into a small PNG file, each pixel the mean of four samples.
pub(crate) fn thumbnail_png(frame: &Frame) -> Vec<u8> {
    let (left, top, width, height) = area(frame, false);
    png(THUMBNAIL.0, THUMBNAIL.1, |x, y| {
        let samples = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(across, down)| {
            let x = (2 * x + across) * width / (2 * THUMBNAIL.0);
            pixel(frame, left + x, top + (2 * y + down) * height / (2 * THUMBNAIL.1))
        });
        [0, 1, 2].map(|channel| (samples.iter().map(|sample| u32::from(sample[channel])).sum::<u32>() / 4) as u8)
    })
}

/// A frame that is all border is shown whole.
fn area(frame: &Frame, full: bool) -> (u32, u32, u32, u32) {
    let display = &frame.display;
    if full || display.width == 0 || display.height == 0 {
        (0, 0, frame.width.max(1), frame.height.max(1))
    } else {
        (display.x, display.y, display.width, display.height)
    }
}

fn pixel(frame: &Frame, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] =
        frame.pixels.get((y * frame.width + x) as usize).map_or([0; 4], |rgba| rgba.to_ne_bytes());
    [red, green, blue]
}

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let rgb: Vec<u8> = (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&rgb))
        .expect("a picture of a non-zero size encodes into memory");
    file
}
