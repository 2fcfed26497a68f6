//! Keeps the guest's pointer under the host's, with nothing but mouse movements.
//!
//! Each move of the host's pointer is sent at once, as the counts that should cover it. When both have come to rest,
//! the hardware cursor shows where the guest's really is: the error is corrected, and how far a count goes is learnt.
//! Nothing in the guest is patched, so this works with any operating system, screen mode and mouse speed.

use egui::{Pos2, Vec2, vec2};

/// Frames for a movement to pass through the keyboard and the operating system and be drawn.
const SETTLING_FRAMES: u32 = 4;
/// A guest may confine or move its pointer, and is not fought for long.
const CORRECTIONS: u32 = 3;
/// Counts across the screen at RISC OS's usual mouse speed.
const USUAL_COUNTS: Vec2 = vec2(640.0, 512.0);
/// Shorter movements are too coarse to learn from, and near enough to click after.
const SHORT: f32 = 10.0;

#[derive(Default)]
pub struct Follower {
    target: Option<Pos2>,
    /// Where the cursor was last seen at rest.
    rest: Option<Pos2>,
    /// Where it is now.
    cursor: Pos2,
    /// The counts sent since it was at rest.
    sent: Vec2,
    pixels_per_count: Vec2,
    display: Vec2,
    quiet_frames: u32,
    corrections_left: u32,
}

impl Follower {
    /// The host's pointer is over this frame pixel, or has left. Returns the counts to send, y downwards.
    pub fn aim(&mut self, target: Option<Pos2>) -> Vec2 {
        self.target = target;
        self.corrections_left = CORRECTIONS;
        self.chase()
    }

    /// Looks at a new frame, whose display area is `display`. Returns the counts to send.
    pub fn observe(&mut self, cursor: Option<Pos2>, display: egui::Rect) -> Vec2 {
        let Some(cursor) = cursor.filter(|_| display.is_positive()) else {
            self.rest = None;
            self.sent = Vec2::ZERO;
            return Vec2::ZERO;
        };
        if self.display != display.size() {
            self.display = display.size();
            self.pixels_per_count = display.size() / USUAL_COUNTS;
            self.rest = None;
            self.sent = Vec2::ZERO;
        }
        // A long movement takes many reports, so rest is when the cursor has stopped too.
        let moving = std::mem::replace(&mut self.cursor, cursor) != cursor && self.sent != Vec2::ZERO;
        self.quiet_frames = if moving { self.quiet_frames.min(SETTLING_FRAMES - 2) } else { self.quiet_frames + 1 };
        if self.quiet_frames < SETTLING_FRAMES {
            return Vec2::ZERO;
        }
        self.quiet_frames = SETTLING_FRAMES;
        if let Some(rest) = self.rest {
            self.learn(cursor - rest, cursor, display);
        }
        self.rest = Some(cursor);
        self.sent = Vec2::ZERO;
        if self.corrections_left == 0 {
            return Vec2::ZERO;
        }
        self.corrections_left -= 1;
        self.chase()
    }

    /// Whether a click now would land well away from the host's pointer.
    pub fn is_on_its_way(&self) -> bool {
        self.sent != Vec2::ZERO && self.target.is_some_and(|target| target.distance(self.cursor) > SHORT)
    }

    fn learn(&mut self, moved: Vec2, cursor: Pos2, display: egui::Rect) {
        for axis in 0..2 {
            let seen = moved[axis] / self.sent[axis];
            let usual = self.display[axis] / USUAL_COUNTS[axis];
            let clear_of_edges = cursor[axis] > display.min[axis] + 1.0 && cursor[axis] < display.max[axis] - 3.0;
            if moved[axis].abs() >= SHORT && clear_of_edges && (0.2..=5.0).contains(&(seen / usual)) {
                self.pixels_per_count[axis] = seen;
            }
        }
    }

    fn chase(&mut self) -> Vec2 {
        let (Some(target), Some(rest)) = (self.target, self.rest) else { return Vec2::ZERO };
        let counts = ((target - rest) / self.pixels_per_count).round() - self.sent;
        if counts != Vec2::ZERO {
            self.sent += counts;
            self.quiet_frames = 0;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use egui::{Rect, pos2};

    use super::*;

    /// A guest that shows each movement two frames late, and keeps its pointer in `bounds`.
    struct LateGuest {
        follower: Follower,
        cursor: Pos2,
        speed: Vec2,
        bounds: Rect,
        in_flight: VecDeque<Vec2>,
    }

    const DISPLAY: Rect = Rect::from_min_max(pos2(40.0, 16.0), pos2(680.0, 272.0));

    impl LateGuest {
        fn new(speed: Vec2, bounds: Rect) -> Self {
            let in_flight = [Vec2::ZERO; 2].into();
            let mut guest = Self { follower: Follower::default(), cursor: bounds.center(), speed, bounds, in_flight };
            guest.run(10);
            guest
        }

        fn aim(&mut self, target: Pos2) {
            self.in_flight[1] += self.follower.aim(Some(target));
        }

        /// Returns the counts sent meanwhile.
        fn run(&mut self, frames: u32) -> f32 {
            let mut sent = 0.0;
            for _ in 0..frames {
                self.cursor = self.bounds.clamp(self.cursor + self.in_flight.pop_front().unwrap() * self.speed);
                self.in_flight.push_back(self.follower.observe(Some(self.cursor.floor()), DISPLAY));
                sent += self.in_flight[1].length();
            }
            sent
        }
    }

    #[test]
    fn the_pointer_arrives_at_any_mouse_speed_and_then_goes_straight_there() {
        for speed in [vec2(0.5, 0.25), vec2(1.0, 0.5), vec2(2.0, 1.0)] {
            let mut guest = LateGuest::new(speed, DISPLAY);
            guest.aim(pos2(450.0, 100.0));
            assert!(guest.follower.is_on_its_way());
            guest.run(25);
            assert!(guest.cursor.distance(pos2(450.0, 100.0)) < 2.0, "{:?} at {speed:?}", guest.cursor);
            guest.aim(pos2(200.0, 200.0));
            guest.run(2);
            assert!(guest.cursor.distance(pos2(200.0, 200.0)) < 4.0, "{:?} at {speed:?}", guest.cursor);
        }
    }

    #[test]
    fn a_confined_pointer_is_left_in_peace() {
        let mut guest = LateGuest::new(vec2(1.0, 0.5), Rect::from_min_max(pos2(100.0, 100.0), pos2(150.0, 150.0)));
        guest.aim(pos2(600.0, 250.0));
        guest.run(40);
        assert_eq!((guest.run(40), guest.follower.is_on_its_way()), (0.0, false));
    }
}
