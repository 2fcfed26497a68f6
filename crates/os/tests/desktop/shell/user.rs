//! Someone at the built-in desktop, who has the mouse and the keys, and knows only what can be read on the screen.

use syracuse_kernel::vdu::system_glyph;
use syracuse_machine::{Config, Input, Key, Machine, Model, Monitor, OsVersion, default_cmos};
use syracuse_os::Boot;
use syracuse_riscos::cmos;

pub use crate::bare_rig::{ABSOLUTE, Disc, OBEY, Rig, assemble};

pub const TEXT: u32 = 0xFFF;
pub const SPRITES: u32 = 0xFF9;
pub const LISTING: u32 = 0xFD1;

/// In OS units.
pub type Place = [i32; 2];
pub const SWITCHER: Place = [1228, 60];
pub const PALETTE: Place = [1144, 60];

const POINTER_COLOURS: [u32; 2] = [0x00FFFF, 0x000099];
const PATIENCE_MILLIS: u64 = 4000;
const GLANCE_MILLIS: u64 = 200;

pub struct User {
    pub rig: Rig,
    /// Where the pointer is, once it has been found.
    pointer: Option<Place>,
}

/// The display area of a frame.
pub struct Picture {
    width: usize,
    pixels: Vec<u32>,
}

impl Picture {
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// How many OS units high a pixel is. They are all two wide.
    fn pixel_height(&self) -> usize {
        if self.height() < 400 { 4 } else { 2 }
    }

    /// As `0xRRGGBB`.
    pub fn colour_at(&self, [x, y]: Place) -> u32 {
        self.pixels[(self.height() - 1 - y as usize / self.pixel_height()) * self.width + x as usize / 2]
    }

    /// Whether these rows of the system font are here, in one ink. The pointer may hide some of the dots.
    fn has_rows(&self, left: usize, top: usize, rows: &[Vec<bool>], dots: &[[usize; 2]]) -> bool {
        let scale = 4 / self.pixel_height();
        let pixel = |x: usize, y: usize| self.pixels[(top + y * scale) * self.width + left + x];
        let mut inks = dots.iter().map(|&[x, y]| pixel(x, y));
        let Some(ink) = inks.find(|ink| !POINTER_COLOURS.contains(ink)) else { return false };
        let fits = |pixel: u32, dot: bool| (pixel == ink) == dot || POINTER_COLOURS.contains(&pixel);
        let row_matches = |y: usize| rows[y].iter().enumerate().all(|(x, &dot)| fits(pixel(x, y), dot));
        row_matches(dots[0][1]) && (0..8).all(row_matches)
    }

    /// The middle of the first character of the highest place where this text is.
    pub fn find(&self, text: &str) -> Option<Place> {
        let row = |y: usize| {
            let bytes = text.chars().map(move |character| system_glyph(character as u8).unwrap()[y]);
            bytes.flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 != 0)).collect()
        };
        let rows: Vec<Vec<bool>> = (0..8).map(row).collect();
        let places = (0..8).flat_map(|y| (0..rows[0].len()).map(move |x| [x, y]));
        let dots: Vec<[usize; 2]> = places.filter(|&[x, y]| rows[y][x]).collect();
        let tops = 0..=self.height() - 32 / self.pixel_height();
        let mut corners = tops.flat_map(|top| (0..=self.width - rows[0].len()).map(move |left| (left, top)));
        let (left, top) = corners.find(|&(left, top)| self.has_rows(left, top, &rows, &dots))?;
        Some([2 * left + 8, (self.height() - top) * self.pixel_height() - 16].map(|units| units as i32))
    }
}

impl User {
    pub fn new(disc: Disc, command: &str) -> Self {
        Self::with_memory(4 << 20, disc, command)
    }

    pub fn with_memory(ram: u32, disc: Disc, command: &str) -> Self {
        Self::with_config(Config { monitor: Monitor::Standard, ram, ..Config::new(Model::A3000) }, disc, command)
    }

    /// The desktop starts in mode 27 on this monitor, and in mode 12 on the other.
    pub fn with_multisync(disc: Disc, command: &str) -> Self {
        let config = Config { monitor: Monitor::Multisync, ram: 4 << 20, ..Config::new(Model::A3000) };
        Self::with_config(config, disc, command)
    }

    /// Starts a machine, and gives it half a second.
    fn with_config(config: Config, disc: Disc, command: &str) -> Self {
        let mut settings = default_cmos(&config, OsVersion::RiscOs3);
        settings[cmos::MOUSE_STEP] = 1;
        settings[cmos::CHECKSUM] = cmos::checksum(&settings);
        let (rom, firmware) = syracuse_os::builtin(Boot::command(command));
        let mut machine = Machine::new(config, rom, settings).unwrap();
        machine.install_firmware(firmware);
        machine.set_drawing(false);
        let mut user = Self { rig: Rig { machine, disc }, pointer: None };
        user.wait(500);
        user
    }

    pub fn wait(&mut self, millis: u64) {
        self.rig.run_millis(millis);
    }

    pub fn look(&mut self) -> Picture {
        self.rig.machine.set_drawing(true);
        self.wait(45);
        let frame = self.rig.machine.frame();
        let area = frame.display;
        let rows = frame.pixels.chunks(frame.width as usize).skip(area.y as usize).take(area.height as usize);
        let pixels = rows.flat_map(|row| &row[area.x as usize..][..area.width as usize]);
        let pixels = pixels.map(|pixel| u32::from_be_bytes(pixel.to_ne_bytes()) >> 8).collect();
        self.rig.machine.set_drawing(false);
        Picture { width: area.width as usize, pixels }
    }

    /// Leaves a picture of the screen in the temporary folder, to say what a test saw.
    pub fn photograph(&mut self, name: &str) -> String {
        let picture = self.look();
        let repeats = picture.pixel_height() / 2;
        let rows = picture.pixels.chunks(picture.width).flat_map(|row| row.repeat(repeats));
        let bytes: Vec<u8> = rows.flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)).collect();
        let path = std::env::temp_dir().join(format!("syracuse-{}.png", name.replace(':', "-")));
        let (width, height) = (picture.width as u32, (picture.height() * repeats) as u32);
        let mut encoder = png::Encoder::new(std::fs::File::create(&path).unwrap(), width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&bytes)).unwrap();
        path.display().to_string()
    }

    #[track_caller]
    fn wait_until<T>(&mut self, wanted: &str, seen: impl Fn(&Picture) -> Option<T>) -> T {
        for _ in 0..PATIENCE_MILLIS / GLANCE_MILLIS {
            if let Some(found) = seen(&self.look()) {
                return found;
            }
            self.wait(GLANCE_MILLIS);
        }
        let photograph = self.photograph(std::thread::current().name().unwrap_or("desktop"));
        panic!("waited in vain for {wanted}: see {photograph}; {:?}", self.rig.notices());
    }

    /// Waits for a text to be on the screen.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> Place {
        self.wait_until(&format!("{text:?}"), |picture| picture.find(text))
    }

    #[track_caller]
    pub fn sees_no(&mut self, text: &str) {
        self.wait_until(&format!("{text:?} to go"), |picture| picture.find(text).is_none().then_some(()));
    }

    fn push_mouse(&mut self, [dx, dy]: Place) {
        self.rig.machine.input(Input::MouseMove { dx, dy });
        self.wait(40);
        while !self.rig.machine.keyboard().is_idle() {
            self.wait(20);
        }
        self.wait(60);
    }

    pub fn point_at(&mut self, place: Place) {
        let from = self.pointer.replace(place).unwrap_or_else(|| {
            self.push_mouse([-1700, -1300]);
            [0, 0]
        });
        self.push_mouse([place[0] - from[0], place[1] - from[1]]);
    }

    /// For after a change of mode, or a drag that confined it.
    pub fn loses_pointer(&mut self) {
        self.pointer = None;
    }

    pub fn hold(&mut self, key: Key, down: bool) {
        self.rig.machine.input(Input::Key { key, down });
        self.wait(60);
    }

    /// Presses keys or buttons together, by their names.
    pub fn press(&mut self, names: &str) {
        let keys: Vec<Key> = names.split(' ').map(|name| Key::named(name).unwrap()).collect();
        keys.iter().for_each(|&key| self.hold(key, true));
        keys.iter().rev().for_each(|&key| self.hold(key, false));
    }

    pub fn click_at(&mut self, place: Place, button: &str) {
        self.point_at(place);
        self.press(button);
    }

    #[track_caller]
    pub fn click_on(&mut self, text: &str) {
        let place = self.sees(text);
        self.click_at(place, "Select");
    }

    #[track_caller]
    pub fn menu_on(&mut self, text: &str) {
        let place = self.sees(text);
        self.click_at(place, "Menu");
    }

    /// Slides along a menu's item until what it leads to shows this text.
    #[track_caller]
    pub fn follow(&mut self, item: &str, text: &str) -> Place {
        let [left, y] = self.sees(item);
        for x in (left + 16 * (item.len() as i32 - 1)..1280).step_by(20) {
            self.point_at([x, y]);
            self.wait(100);
            if let Some(place) = self.look().find(text) {
                return place;
            }
        }
        self.sees(text)
    }

    pub fn drag(&mut self, from: Place, to: Place) {
        self.point_at(from);
        self.hold(Key::SELECT, true);
        self.wait(600);
        self.point_at(to);
        self.wait(100);
        self.hold(Key::SELECT, false);
        self.loses_pointer();
    }

    pub fn types(&mut self, text: &str) {
        self.rig.type_text(text);
        self.hold(Key::LEFT_SHIFT, false);
    }

    /// Starts a task from F12's command line.
    pub fn starts(&mut self, command: &str) {
        self.press("F12");
        self.types(&format!("WimpTask {command}\n\n"));
    }
}
