//! Any memory as a picture, in the palette that VIDC has now.

use egui::{Color32, ColorImage, DragValue, Image, Sense, TextureHandle, TextureOptions, Ui};
use syracuse_machine::Machine;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, FAINT, FAULT, cell};

const PHYSICAL_RAM: u32 = 0x0200_0000;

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
        if self.bank != ScreenBank::Chosen {
            self.follow_screen(desk.machine);
        }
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
        });
        let start = match desk.debugger.evaluate(desk.machine, &self.address) {
            Ok(start) => start.min(1 << 26),
            Err(error) => return drop(cell(ui, error.to_string(), FAULT)),
        };
        let machine = desk.machine;
        let (across, down) = if self.bank == ScreenBank::Chosen { (1, 1) } else { machine.frame().pixel_aspect };
        let image = self.image(machine, start);
        let room = ui.available_size();
        ui.horizontal_top(|ui| {
            let response = show_image(ui, &mut self.texture, image, across as f32 / down.max(1) as f32, room);
            if let Some(point) = response.hover_pos().map(|point| (point - response.rect.min) / response.rect.size()) {
                let (x, y) = ((point.x * self.width as f32) as u32, (point.y * self.height as f32) as u32);
                let address = start + y * self.row_bytes() + x * self.depth / 8;
                cell(ui, format!("{x}, {y} is at &{address:X}"), FAINT);
                if response.clicked() {
                    desk.show_memory(address);
                }
            }
        });
    }

    fn row_bytes(&self) -> u32 {
        (self.width * self.depth).div_ceil(8)
    }

    /// The hidden bank is the one before the shown one or, if that is the first, the one after it.
    fn follow_screen(&mut self, machine: &Machine) {
        let (across, down) = (machine.vidc().horizontal(), machine.vidc().vertical());
        self.width = across.display_end.saturating_sub(across.display_start).max(1);
        self.height = down.display_end.saturating_sub(down.display_start).max(1);
        self.depth = machine.vidc().bits_per_pixel();
        let pointers = &machine.memc().pointers;
        let size = self.row_bytes() * self.height;
        let offset = match self.bank {
            ScreenBank::Hidden if pointers.vinit >= pointers.vstart + size => pointers.vinit - size,
            ScreenBank::Hidden => pointers.vinit + size,
            _ => pointers.vinit,
        };
        self.address = format!("&{:X}", PHYSICAL_RAM + offset);
    }

    fn image(&self, machine: &Machine, start: u32) -> ColorImage {
        // At eight bits a pixel, the top four replace the top bits of red, green (two) and blue.
        let palette: [Color32; 256] = std::array::from_fn(|value| {
            let entry = machine.vidc().register(value & 15);
            let top = value as u32 >> 4;
            colour(if self.depth == 8 {
                entry & 0x737 | (top & 1) << 3 | (top & 6) << 5 | (top & 8) << 8
            } else {
                entry
            })
        });
        let mut pixels = Vec::with_capacity((self.width * self.height) as usize);
        let mut bytes = vec![0; self.row_bytes() as usize];
        for y in 0..self.height {
            let is_mapped = machine.peek_bytes(start + y * self.row_bytes(), &mut bytes);
            pixels.extend((0..self.width).map(|x| x * self.depth).map(|bit| match is_mapped {
                true => palette[usize::from(bytes[bit as usize / 8]) >> (bit % 8) & ((1 << self.depth) - 1)],
                false => Color32::TRANSPARENT,
            }));
        }
        ColorImage::new([self.width as usize, self.height as usize], pixels)
    }
}
