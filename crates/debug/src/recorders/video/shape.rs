//! A frame with square pixels.

use syracuse_machine::{Frame, Rect};

/// A display area that is narrower or lower than this is shown with its border.
const SMALLEST_DISPLAY: u32 = 32;
/// A picture that is narrower than this is doubled.
const NARROWEST: f32 = 512.0;
const LONGEST_SIDE: u32 = 4096;

fn shown_area(frame: &Frame, border: bool) -> Rect {
    let display = frame.display;
    if border || display.width.min(display.height) < SMALLEST_DISPLAY {
        Rect { x: 0, y: 0, width: frame.width.max(1), height: frame.height.max(1) }
    } else {
        display
    }
}

/// The even width and height at which a frame has its true shape, with no pixel lost.
pub fn true_size(frame: &Frame, border: bool) -> [u32; 2] {
    let area = shown_area(frame, border);
    let aspect = (frame.pixel_aspect.0.max(1) as f32 / frame.pixel_aspect.1.max(1) as f32).clamp(0.125, 8.0);
    let width = area.width as f32 * aspect.max(1.0);
    let height = area.height as f32 * (1.0 / aspect).max(1.0);
    let scale = if width < NARROWEST { 2.0 } else { 1.0 };
    [width, height].map(|length| ((length * scale).round() as u32).next_multiple_of(2).min(LONGEST_SIDE))
}

/// The frame stretched to a size, as red, green and blue bytes.
pub fn fitted_rgb(frame: &Frame, border: bool, [width, height]: [u32; 2]) -> Vec<u8> {
    let area = shown_area(frame, border);
    let columns: Vec<usize> = (0..width).map(|x| (area.x + x * area.width / width) as usize).collect();
    let row_bytes = 3 * width as usize;
    let mut rgb = Vec::with_capacity(row_bytes * height as usize);
    let mut last_row = None;
    for row in (0..height).map(|y| area.y + y * area.height / height) {
        if last_row.replace(row) == Some(row) {
            rgb.extend_from_within(rgb.len() - row_bytes..);
            continue;
        }
        let pixels = frame.pixels.get((row * frame.width) as usize..).unwrap_or_default();
        for &column in &columns {
            rgb.extend_from_slice(&pixels.get(column).unwrap_or(&0).to_ne_bytes()[..3]);
        }
    }
    rgb
}
