//! Any memory as a picture, in the palette that VIDC has now.

use egui::{Color32, ColorImage, DragValue, Image, Sense, TextureHandle, TextureOptions, Ui};
use syracuse_debug::MemoryPicture;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::file::DebuggerFile;
use crate::window::debugger::state::PanelRequest;
use crate::window::debugger::widgets::{self, FAINT, FAULT, cell};

#[derive(Clone, Copy, Default, PartialEq)]
enum ScreenBank {
    Shown,
    #[default]
    Hidden,
    Chosen,
}

#[derive(Default)]
pub struct PicturePanel {
    bank: ScreenBank,
    address: String,
    width: u32,
    height: u32,
    depth: u32,
    texture: Option<TextureHandle>,
}

/// A VIDC palette entry.
pub fn colour(entry: u32) -> Color32 {
    let [red, green, blue] = [0, 4, 8].map(|shift| (entry >> shift & 15) as u8 * 17);
    Color32::from_rgb(red, green, blue)
}

/// Shows an image as large as fits, with its pixels `aspect` times as wide as they are high.
pub fn show_image(
    ui: &mut Ui,
    texture: &mut Option<TextureHandle>,
    image: ColorImage,
    aspect: f32,
    room: egui::Vec2,
) -> egui::Response {
    let size = egui::vec2(image.width() as f32 * aspect, image.height() as f32);
    let texture = match texture {
        Some(texture) => {
            texture.set(image, TextureOptions::NEAREST);
            texture
        }
        None => texture.insert(ui.ctx().load_texture("debugger", image, TextureOptions::NEAREST)),
    };
    let scale = (room / size).min_elem().max(0.05);
    ui.add(Image::new((texture.id(), size * scale)).sense(Sense::CLICK))
}

impl PicturePanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        match self.bank {
            ScreenBank::Shown => self.take(MemoryPicture::shown(desk.machine)),
            ScreenBank::Hidden => self.take(MemoryPicture::hidden(desk.machine)),
            ScreenBank::Chosen => {}
        }
        let mut should_save = false;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.bank, ScreenBank::Shown, "Shown bank");
            ui.selectable_value(&mut self.bank, ScreenBank::Hidden, "Hidden bank");
            let before = (self.address.clone(), self.width, self.height, self.depth);
            widgets::entry(ui, &mut self.address, "Address", 140.0);
            ui.add(DragValue::new(&mut self.width).range(1..=2048).suffix(" wide"));
            ui.add(DragValue::new(&mut self.height).range(1..=1024).suffix(" high"));
            [1, 2, 4, 8]
                .into_iter()
                .for_each(|depth| _ = ui.selectable_value(&mut self.depth, depth, format!("{depth} bpp")));
            if before != (self.address.clone(), self.width, self.height, self.depth) {
                self.bank = ScreenBank::Chosen;
            }
            should_save = ui.button("Save…").clicked();
        });
        let start = match desk.debugger.evaluate(desk.machine, &self.address) {
            Ok(start) => start.min(1 << 26),
            Err(error) => return drop(cell(ui, error.to_string(), FAULT)),
        };
        let machine = desk.machine;
        let (across, down) = if self.bank == ScreenBank::Chosen { (1, 1) } else { machine.frame().pixel_aspect };
        let picture = MemoryPicture { start, width: self.width, height: self.height, depth: self.depth };
        if should_save {
            desk.ask(PanelRequest::PickFile(DebuggerFile::Picture(picture)));
        }
        let image =
            ColorImage::from_rgba_unmultiplied([self.width as usize, self.height as usize], &picture.rgba(machine));
        let room = ui.available_size();
        ui.horizontal_top(|ui| {
            let response = show_image(ui, &mut self.texture, image, across as f32 / down.max(1) as f32, room);
            if let Some(point) = response.hover_pos().map(|point| (point - response.rect.min) / response.rect.size()) {
                let (x, y) = ((point.x * self.width as f32) as u32, (point.y * self.height as f32) as u32);
                let address = start + y * picture.row_bytes() + x * self.depth / 8;
                cell(ui, format!("{x}, {y} is at &{address:X}"), FAINT);
                if response.clicked() {
                    desk.show_memory(address);
                }
            }
        });
    }

    fn take(&mut self, MemoryPicture { start, width, height, depth }: MemoryPicture) {
        self.address = format!("&{start:X}");
        (self.width, self.height, self.depth) = (width, height, depth);
    }
}
