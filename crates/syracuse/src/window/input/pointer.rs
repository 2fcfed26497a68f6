//! Raw reports from the host's pointing device, as distances.
//!
//! A mouse reports how far it has moved. A tablet, Remote Desktop or a virtual machine's pointer reports where it is,
//! and winit passes both on alike. So they are told apart by what the host's own cursor does while it is free.

use egui::{Pos2, Vec2};

/// No mouse goes this far in one report.
const SURELY_A_PLACE: f32 = 4096.0;
/// A report that is this many times the cursor's step, and this much besides, looks like a place.
const DISPROPORTION: (f32, f32) = (8.0, 40.0);
const REPORTS_TO_BE_SURE: u32 = 4;
/// Until it has been measured: most such devices count to 65,535 across a screen.
const USUAL_PIXELS_PER_UNIT: f32 = 1920.0 / 65_535.0;

#[derive(Default)]
pub struct PointingDevice {
    last_report: Option<Vec2>,
    /// The free cursor's last place, and the report that put it there.
    last_cursor: Option<(Pos2, Vec2)>,
    /// How many reports in a row have looked like places.
    evidence: u32,
    /// How far the cursor and the reports have gone in that time, along each axis.
    travelled: (Vec2, Vec2),
}

impl PointingDevice {
    /// The distance that a report stands for.
    pub fn distance(&mut self, report: Vec2) -> Vec2 {
        let before = self.last_report.replace(report);
        if report.min_elem() < 0.0 {
            self.forget_evidence();
        } else if report.max_elem() >= SURELY_A_PLACE && self.evidence < REPORTS_TO_BE_SURE {
            self.evidence = REPORTS_TO_BE_SURE;
            return Vec2::ZERO;
        }
        if self.evidence < REPORTS_TO_BE_SURE {
            return report;
        }
        let (pixels, units) = self.travelled;
        let scale = |axis: usize| if units[axis] > 0.0 { pixels[axis] / units[axis] } else { self.mean_scale() };
        (report - before.unwrap_or(report)) * Vec2::new(scale(0), scale(1))
    }

    fn forget_evidence(&mut self) {
        self.evidence = 0;
        self.travelled = (Vec2::ZERO, Vec2::ZERO);
    }

    fn mean_scale(&self) -> f32 {
        let (pixels, units) = self.travelled;
        if units == Vec2::ZERO { USUAL_PIXELS_PER_UNIT } else { pixels.length() / units.length() }
    }

    /// Takes note of where the host's cursor is, in pixels, while it is not captured.
    pub fn see_cursor(&mut self, cursor: Pos2) {
        let Some(report) = self.last_report else { return };
        let Some((cursor_before, report_before)) = self.last_cursor.replace((cursor, report)) else { return };
        // With no new report it was the window that moved, or a program that moved the cursor.
        if report == report_before {
            return;
        }
        let step = cursor - cursor_before;
        if report.min_elem() >= 0.0 && report.length() > step.length() * DISPROPORTION.0 + DISPROPORTION.1 {
            self.evidence = self.evidence.saturating_add(1);
            self.travelled = (self.travelled.0 + step.abs(), self.travelled.1 + (report - report_before).abs());
        } else if self.evidence < REPORTS_TO_BE_SURE {
            self.forget_evidence();
        }
    }

    /// The cursor has left the window or been captured, so its next place will not follow from its last.
    pub fn lose_cursor(&mut self) {
        self.last_cursor = None;
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn places_become_distances_in_pixels_whatever_their_range() {
        // Remote Desktop on a 1280-pixel screen, a virtual machine's tablet, and VNC.
        for units_per_pixel in [51.2, 25.6, 1.0] {
            let mut pointer = PointingDevice::default();
            for step in 0..8 {
                let cursor = pos2(400.0, 300.0) + vec2(3.0, -2.0) * step as f32;
                pointer.distance(cursor.to_vec2() * units_per_pixel);
                pointer.see_cursor(cursor);
            }
            let distance = pointer.distance(vec2(411.0, 291.0) * units_per_pixel);
            assert!((distance - vec2(-10.0, 5.0)).length() < 0.1, "{distance} at {units_per_pixel}");
        }
    }

    #[test]
    fn a_place_is_known_at_once_by_its_size_and_a_mouse_by_going_back() {
        let mut pointer = PointingDevice::default();
        assert_eq!(pointer.distance(vec2(30_000.0, 20_000.0)), Vec2::ZERO);
        assert_eq!(pointer.distance(vec2(30_000.0, 20_341.0)).round(), vec2(0.0, 10.0));
        assert_eq!(pointer.distance(vec2(-3.0, 2.0)), vec2(-3.0, 2.0));
        assert_eq!(pointer.distance(vec2(4.0, 2.0)), vec2(4.0, 2.0));
    }

    #[test]
    fn a_fast_mouse_stays_a_mouse() {
        let mut pointer = PointingDevice::default();
        let mut cursor = Pos2::ZERO;
        for speed in [5.0, 80.0, 300.0, 320.0, 310.0, 330.0, 300.0, 290.0] {
            assert_eq!(pointer.distance(Vec2::splat(speed)), Vec2::splat(speed));
            cursor += Vec2::splat(speed / 4.0);
            pointer.see_cursor(cursor);
        }
    }
}
