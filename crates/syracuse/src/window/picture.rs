//! Which part of a frame is shown, and where.

use std::sync::Arc;
use std::time::Duration;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use syracuse_machine::Frame;

use super::prefs::{Filter, Scaling};

/// How far the CRT look draws the corners in, across and down, as a share of their distance from the middle.
pub const CURVATURE: Vec2 = vec2(0.018, 0.026);

/// The place on a flat picture that the CRT look shows at `point`. The shader bends it in the same way.
pub fn flatten(shown: Rect, point: Pos2) -> Pos2 {
    let half = shown.size() / 2.0;
    let centred = (point - shown.center()) / half;
    shown.center() + centred * (Vec2::splat(1.0) + centred.yx() * centred.yx() * CURVATURE) * half
}

/// A rectangle of a frame's pixels, never empty and never outside the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crop {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Crop {
    /// `None` if the frame has no pixels. A display area too small to be a picture is shown with its border.
    pub fn of(frame: &Frame, border: bool) -> Option<Self> {
        let (width, height) = (frame.width as usize, frame.height as usize);
        if width == 0 || height == 0 || frame.pixels.len() < width * height {
            return None;
        }
        let area = &frame.display;
        let display =
            Self { x: area.x as usize, y: area.y as usize, width: area.width as usize, height: area.height as usize };
        let inside = display.x + display.width <= width && display.y + display.height <= height;
        let usable = inside && display.width >= 32 && display.height >= 32;
        Some(if usable && !border { display } else { Self { x: 0, y: 0, width, height } })
    }

    /// Where this part of a frame is, when the `whole` is shown in a rectangle.
    pub fn within(self, whole: Self, shown: Rect) -> Rect {
        let scale = shown.size() / whole.size();
        let offset = egui::vec2(self.x as f32 - whole.x as f32, self.y as f32 - whole.y as f32);
        Rect::from_min_size(shown.min + offset * scale, self.size() * scale)
    }

    pub fn row(self, frame: &Frame, row: usize) -> &[u32] {
        &frame.pixels[(self.y + row) * frame.width as usize + self.x..][..self.width]
    }

    pub fn size(self) -> Vec2 {
        vec2(self.width as f32, self.height as f32)
    }

    /// The frame pixel under `point`, when the crop is shown in `shown`.
    pub fn pixel_at(self, shown: Rect, point: Pos2) -> Pos2 {
        let pixel = (point - shown.min) / shown.size() * self.size();
        pos2(self.x as f32, self.y as f32) + pixel.clamp(Vec2::ZERO, self.size() - Vec2::splat(1.0)).floor()
    }
}

/// A pixel's width over its height.
pub fn pixel_aspect(frame: &Frame) -> f32 {
    (frame.pixel_aspect.0.max(1) as f32 / frame.pixel_aspect.1.max(1) as f32).clamp(0.125, 8.0)
}

/// Where a picture of `size` pixels goes in `area`. Both rectangles are in the screen's own pixels.
pub fn place(size: Vec2, pixel_aspect: f32, scaling: Scaling, area: Rect) -> Rect {
    let shape = vec2(size.x * pixel_aspect, size.y);
    let fitted = shape * (area.size() / shape).min_elem();
    let shown = match scaling {
        Scaling::Fit => fitted,
        Scaling::Stretch => area.size(),
        Scaling::Integer => whole_multiple(size, pixel_aspect, area.size()).unwrap_or(fitted),
    };
    let shown = shown.round().max(Vec2::splat(1.0));
    Rect::from_min_size((area.center() - shown / 2.0).round(), shown)
}

/// The largest size that fits with both axes scaled by whole numbers and the shape nearly kept.
fn whole_multiple(size: Vec2, pixel_aspect: f32, room: Vec2) -> Option<Vec2> {
    const SHAPE_TOLERANCE: f32 = 0.1;
    (1..=(room.y / size.y) as u32).rev().find_map(|down| {
        let exact = down as f32 * pixel_aspect;
        let across = exact.round().max(1.0);
        let fits = across * size.x <= room.x && (across / exact - 1.0).abs() <= SHAPE_TOLERANCE;
        fits.then(|| size * vec2(across, down as f32))
    })
}

/// Whether frames of `period` would be held for uneven numbers of the display's refreshes.
pub fn judders(period: Duration, refresh: Duration) -> bool {
    let refreshes = period.as_secs_f32() / refresh.as_secs_f32();
    refreshes > 1.0 && (refreshes - refreshes.round()).abs() > 0.02
}

/// How much of a refresh belongs to a frame that arrived `age` before its end; the rest is the previous frame's.
/// Sharing refreshes in this way gives every frame the same time on screen.
pub fn newer_share(age: Duration, refresh: Duration) -> f32 {
    (age.as_secs_f32() / refresh.as_secs_f32()).min(1.0)
}

/// The paint callback that stands for the machine's picture among egui's shapes.
pub struct PicturePaint {
    pub frame: Arc<Frame>,
    /// The frame before, of the same size, and the share of the mix that `frame` has.
    pub blend: Option<(Arc<Frame>, f32)>,
    pub crop: Crop,
    pub filter: Filter,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(size: [f32; 2], aspect: f32, scaling: Scaling, room: [f32; 2]) -> [f32; 4] {
        let rect = place(size.into(), aspect, scaling, Rect::from_min_size(Pos2::ZERO, room.into()));
        [rect.min.x, rect.min.y, rect.width(), rect.height()]
    }

    #[test]
    fn modes_of_different_widths_fill_the_same_area() {
        for (width, aspect) in [(160.0, 2.0), (320.0, 1.0), (640.0, 0.5)] {
            assert_eq!(placed([width, 256.0], aspect, Scaling::Fit, [1920.0, 1080.0]), [285.0, 0.0, 1350.0, 1080.0]);
        }
    }

    #[test]
    fn integer_scaling_keeps_both_axes_whole() {
        assert_eq!(placed([320.0, 256.0], 1.0, Scaling::Integer, [1000.0, 800.0])[2..], [960.0, 768.0]);
        assert_eq!(placed([640.0, 256.0], 0.5, Scaling::Integer, [1000.0, 800.0])[2..], [640.0, 512.0]);
        assert_eq!(placed([640.0, 256.0], 0.5, Scaling::Integer, [320.0, 800.0])[2..], [320.0, 256.0]);
    }

    #[test]
    fn only_displays_that_are_not_a_multiple_judder() {
        let judders_at = |hertz: f64| judders(Duration::from_micros(19_968), Duration::from_secs_f64(1.0 / hertz));
        assert_eq!([50.0, 60.0, 100.0, 144.0].map(judders_at), [false, true, false, true]);
    }

    #[test]
    fn blending_moves_fifty_hertz_by_equal_steps_at_sixty() {
        let refresh = Duration::from_secs_f64(1.0 / 60.0);
        let position_at = |refresh_number: u32| {
            let now = (refresh * refresh_number).as_secs_f64() + 0.001;
            let frame = (now / 0.02).floor();
            frame - 1.0 + f64::from(newer_share(Duration::from_secs_f64(now - frame * 0.02), refresh))
        };
        for number in 1..30 {
            // Unblended, the steps would be 1, 1, 1, 1, 1, 0.
            let step = position_at(number + 1) - position_at(number);
            assert!((0.79..=1.0).contains(&step), "step {number} is {step}");
        }
    }
}
