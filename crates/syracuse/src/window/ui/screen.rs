//! The machine's picture, and the mouse over it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, CursorIcon, Event, MouseWheelUnit, PaintCallback, PointerButton, Pos2, Rect, Sense, Ui, Vec2};
use syracuse_machine::Frame;

use super::common::theme;
use crate::window::emulator::pacing::duration;
use crate::window::emulator::{Motion, Status};
use crate::window::picture::{self, Crop, PicturePaint};
use crate::window::prefs::{Filter, PicturePrefs};

/// Of the picture's height. The icon bar is 132 of the 960 units in the shortest desktop modes.
const ICON_BAR_SHARE: f32 = 0.15;
const CAPTION_SHARE: f32 = 0.07;
/// The mouse counts that crossing the whole picture is worth, to a guest that shows no pointer.
const COUNTS_ACROSS_THE_PICTURE: f32 = 512.0;

/// How the host's mouse reaches the machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MouseState {
    Captured,
    Following,
    /// A click on the picture would capture it.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScreenRequest {
    /// Steer the guest's pointer to this pixel of the frame, or stop steering it.
    Follow(Option<Pos2>),
    MoveMouse(Vec2),
    TurnWheel(MouseWheelUnit, Vec2),
    Button {
        button: PointerButton,
        pressed: bool,
        shift: bool,
    },
    /// A click has given the picture the keyboard, or has taken it away.
    SetFocus(bool),
    CaptureMouse,
}

pub struct ScreenView<'a> {
    pub status: &'a Status,
    pub prefs: &'a PicturePrefs,
    pub has_gpu: bool,
    /// The time between the host display's refreshes.
    pub refresh: Duration,
    pub mouse: MouseState,
    /// A drag that began on the picture goes on outside it.
    pub is_dragging: bool,
    /// A menu or a dialog is in front, and has the mouse.
    pub is_covered: bool,
    /// Marks the picture as the one of the debugger's panels that has the keyboard.
    pub is_outlined: bool,
}

/// What the screen remembers between paints.
#[derive(Default)]
pub struct ScreenState {
    /// Where the guest's pointer was last sent.
    pub followed_to: Option<Pos2>,
    /// When the frame that was last shown was made.
    shown_frame: Option<Instant>,
    /// Where it was shown.
    shown_at: Option<Rect>,
    /// Where its display area was, inside any border.
    display_area: Option<Rect>,
    shows_pointer: bool,
    new_frames: u32,
}

impl ScreenState {
    /// How many different frames have been shown since the last call.
    pub fn take_new_frames(&mut self) -> u32 {
        std::mem::take(&mut self.new_frames)
    }

    pub fn display_area(&self) -> Option<Rect> {
        self.display_area
    }

    pub fn shows_pointer(&self) -> bool {
        self.shows_pointer
    }

    /// The part of the stage in which things may float. It leaves the desktop's icon bar, or a caption, showing.
    pub fn floating_room(&self, stage: Rect, has_icon_bar: bool) -> Rect {
        let Some(picture) = self.shown_at else { return stage };
        let share = if has_icon_bar { ICON_BAR_SHARE } else { CAPTION_SHARE };
        // A tall window has room under the picture, but what is there is easily missed.
        stage.with_max_y(picture.bottom() - picture.height() * share)
    }
}

/// A frame, and where it is in the window.
#[derive(Clone, Copy)]
struct ShownFrame {
    crop: Crop,
    rect: Rect,
    has_pointer: bool,
}

impl ScreenView<'_> {
    pub fn show(&self, ui: &mut Ui, state: &mut ScreenState) -> Vec<ScreenRequest> {
        let (area, response) = ui.allocate_exact_size(ui.available_size_before_wrap(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The machine's screen"));
        ui.painter().rect_filled(area, 0.0, Color32::BLACK);
        let Some((frame, made)) = self.status.frame.clone() else { return Vec::new() };
        let Some(crop) = Crop::of(&frame, self.prefs.border) else { return Vec::new() };
        if state.shown_frame.replace(made) != Some(made) {
            state.new_frames += 1;
        }
        let scale = ui.pixels_per_point();
        let rect = picture::place(crop.size(), picture::pixel_aspect(&frame), self.prefs.scaling, area * scale) / scale;
        state.shown_at = Some(rect);
        state.display_area = Crop::of(&frame, false).map(|display| display.within(crop, rect));
        state.shows_pointer = frame.cursor.is_some();
        let shown = ShownFrame { crop, rect, has_pointer: frame.cursor.is_some() };

        let blend = self.blend(&frame, made.elapsed());
        if blend.is_some() {
            ui.ctx().request_repaint();
        }
        let paint = PicturePaint { frame, blend, crop, filter: self.prefs.filter };
        ui.painter().add(PaintCallback { rect, callback: Arc::new(paint) });
        if self.is_outlined {
            ui.painter().rect_stroke(area, 0.0, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        }

        // A captured mouse does not pass through egui.
        if self.mouse == MouseState::Captured {
            return Vec::new();
        }
        let has_mouse = !self.is_covered && (response.contains_pointer() || self.is_dragging);
        let mut requests = Vec::from_iter(self.steer_pointer(ui, state, shown, has_mouse));
        for event in ui.input(|input| input.events.clone()) {
            self.hear_mouse(&event, shown, has_mouse, &mut requests);
        }
        requests
    }

    fn blend(&self, frame: &Frame, age: Duration) -> Option<(Arc<Frame>, f32)> {
        let period = duration(frame.period);
        let refresh = self.refresh;
        let is_wanted = self.prefs.even_motion && self.has_gpu && picture::judders(period, refresh);
        // Blending goes on a little past its need, to keep painting in step with the display.
        let is_moving = self.status.gauges.motion == Motion::RealTime && age < period * 2;
        let previous = self.status.previous_frame.as_ref().filter(|_| is_wanted && is_moving)?;
        let is_alike = (previous.width, previous.pixels.len()) == (frame.width, frame.pixels.len());
        is_alike.then(|| (previous.clone(), picture::newer_share(age, refresh)))
    }

    fn is_live(&self) -> bool {
        self.status.gauges.motion != Motion::Paused
    }

    /// Has the guest's pointer follow the host's, and hides the host's meanwhile.
    fn steer_pointer(
        &self,
        ui: &Ui,
        state: &mut ScreenState,
        shown: ShownFrame,
        has_mouse: bool,
    ) -> Option<ScreenRequest> {
        let pointer = ui.ctx().pointer_latest_pos().filter(|_| has_mouse && self.mouse == MouseState::Following);
        if shown.has_pointer && self.is_live() && pointer.is_some_and(|pointer| shown.rect.contains(pointer)) {
            ui.ctx().set_cursor_icon(CursorIcon::None);
        }
        let is_curved = self.prefs.filter == Filter::Crt && self.has_gpu;
        let flattened = pointer.map(|pointer| if is_curved { picture::flatten(shown.rect, pointer) } else { pointer });
        let target = flattened.map(|pointer| shown.crop.pixel_at(shown.rect, pointer));
        let last = std::mem::replace(&mut state.followed_to, target);
        match (last, target) {
            _ if last == target => None,
            // With no pointer to steer by, the best that can be done is to pass on the movement.
            (Some(last), Some(target)) if !shown.has_pointer => {
                Some(ScreenRequest::MoveMouse((target - last) / shown.crop.size() * COUNTS_ACROSS_THE_PICTURE))
            }
            _ => Some(ScreenRequest::Follow(target)),
        }
    }

    fn hear_mouse(&self, event: &Event, shown: ShownFrame, has_mouse: bool, requests: &mut Vec<ScreenRequest>) {
        if let Event::MouseWheel { unit, delta, .. } = *event
            && has_mouse
            && shown.has_pointer
        {
            requests.push(ScreenRequest::TurnWheel(unit, delta));
        }
        let Event::PointerButton { button, pressed, modifiers, .. } = *event else { return };
        if pressed {
            requests.push(ScreenRequest::SetFocus(has_mouse));
        }
        if !pressed || (has_mouse && self.mouse == MouseState::Following) {
            requests.push(ScreenRequest::Button { button, pressed, shift: modifiers.shift });
        } else if has_mouse && self.is_live() {
            requests.push(ScreenRequest::CaptureMouse);
        }
    }
}
