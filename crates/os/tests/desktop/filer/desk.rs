//! A user at the desktop, who reads the screen and works the mouse.

use syracuse_kernel::vdu::system_glyph;
use syracuse_machine::{Config, FileRequest, Host, Input, Key, Limit, Machine, Model, OsVersion, Reply, Request, Time};
use syracuse_media::adfs::{self, Adfs, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_os::Boot;
use syracuse_riscos::cmos;

use crate::bare_rig::{Disc, OBEY};

pub const TEXT: u32 = 0xFFF;
pub const DATA: u32 = 0xFFD;
pub const BASIC: u32 = 0xFFB;

/// Mode 12's pixels, which start the physical memory.
const SCREEN: u32 = 0x200_0000;
const WIDTH: usize = 640;
const HEIGHT: usize = 256;

/// In OS units.
pub type Place = (i32, i32);

/// HostFS's discs.
#[derive(Default)]
pub struct Discs {
    pub trees: Vec<Disc>,
    /// They are like folders, whose changes can be asked about.
    pub have_fingerprints: bool,
    /// What is called `Odd` is listed as this, as a damaged disc or a careless filing system might.
    pub odd_name: Option<&'static str>,
    /// The next request that this is true of fails.
    pub mishap: Option<fn(&FileRequest<'_>) -> bool>,
}

impl Host for Discs {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        let Request::File { volume, request } = request else { return Err(VolumeError::NoDisc) };
        let disc = self.trees.get_mut(usize::from(volume)).ok_or(VolumeError::NoDisc)?;
        if self.mishap.take_if(|fails| fails(&request)).is_some() {
            return Err(VolumeError::Other("Mishap".into()));
        }
        match request {
            FileRequest::Fingerprint { path } if self.have_fingerprints => {
                Ok(Reply::Fingerprint(disc.0.list(path)?.len() as u64))
            }
            FileRequest::List { path, start, count } if self.odd_name.is_some() => {
                let mut entries: Vec<_> =
                    disc.0.list(path)?.into_iter().skip(start as usize).take(count as usize).collect();
                for entry in entries.iter_mut().filter(|entry| entry.name == "Odd") {
                    entry.name = self.odd_name.unwrap().into();
                }
                Ok(Reply::Entries(entries))
            }
            _ => disc.call(Request::File { volume: 0, request }),
        }
    }
}

pub fn parts(path: &str) -> Vec<String> {
    path.split('.').filter(|part| !part.is_empty()).map(String::from).collect()
}

/// Adds a file, and any directories that it needs.
pub fn put(volume: &mut dyn Volume, path: &str, file_type: u32, contents: impl AsRef<[u8]>) {
    let path = parts(path);
    for depth in 1..path.len() {
        if volume.entry(&path[..depth]).is_err() {
            volume.create_directory(&path[..depth]).unwrap();
        }
    }
    volume.save(&path, 0xFFF0_0040 | file_type << 8, 0, contents.as_ref()).unwrap();
}

pub fn noise(length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..length).map(|_| random.u8(..)).collect()
}

pub struct Desk {
    pub machine: Machine,
    pub discs: Discs,
    pointer: Place,
}

impl Desk {
    /// A 1 MB machine that obeys a script and then starts the desktop. Its first disc, `Work`, has these files.
    pub fn new(files: &[(&str, u32, &[u8])], script: &str) -> Self {
        let mut desk = Self::switched_on(files, &format!("{script}\nDesktop"));
        desk.wait(1000);
        desk.find_pointer();
        desk
    }

    pub fn switched_on(files: &[(&str, u32, &[u8])], script: &str) -> Self {
        let (mut work, mut scrap) = (Tree::new("Work"), Tree::new("Scrap"));
        for (path, file_type, contents) in files {
            put(&mut work, path, *file_type, contents);
        }
        put(&mut scrap, "ScrapDir.Script", OBEY, script);
        let config = Config { ram: 1 << 20, ..Config::new(Model::A3000) };
        let mut settings = syracuse_machine::default_cmos(&config, OsVersion::RiscOs3);
        settings[cmos::MOUSE_STEP] = 1;
        settings[cmos::CHECKSUM] = cmos::checksum(&settings);
        let (rom, firmware) = syracuse_os::builtin(Boot::command("Run HostFS::Scrap.$.ScrapDir.Script"));
        let mut machine = Machine::new(config, rom, settings).unwrap();
        machine.install_firmware(firmware);
        machine.set_drawing(false);
        Self { machine, discs: Discs { trees: vec![Disc(work), Disc(scrap)], ..Discs::default() }, pointer: (0, 0) }
    }

    pub fn work(&mut self) -> &mut Tree {
        &mut self.discs.trees[0].0
    }

    pub fn file(&mut self, path: &str) -> Option<Vec<u8>> {
        self.work().read(&parts(path), 0, u32::MAX).ok()
    }

    pub fn entry(&mut self, path: &str) -> Entry {
        self.work().entry(&parts(path)).unwrap()
    }

    pub fn names(&mut self, directory: &str) -> Vec<String> {
        self.work().list(&parts(directory)).unwrap().into_iter().map(|entry| entry.name).collect()
    }

    pub fn insert_floppy(&mut self, name: &str, files: &[(&str, u32, &[u8])]) {
        let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, name).unwrap();
        for (path, file_type, contents) in files {
            put(&mut disc, path, *file_type, contents);
        }
        let disc = Box::new(Floppy::from_image(&disc.into_storage()).unwrap());
        self.machine.input(Input::InsertFloppy { drive: 0, disc });
    }

    pub fn floppy(&self) -> Adfs<Floppy> {
        Adfs::open(self.machine.board().floppy(0).unwrap().clone()).unwrap()
    }

    pub fn wait(&mut self, millis: u64) {
        self.machine.run(&mut self.discs, Limit::time(self.machine.now() + Time::from_millis(millis)));
        assert_eq!(self.machine.take_notices(), []);
    }

    fn pixels(&self) -> Vec<u8> {
        let mut bytes = vec![0; WIDTH * HEIGHT / 2];
        assert!(self.machine.peek_bytes(SCREEN, &mut bytes));
        bytes.into_iter().flat_map(|byte| [byte & 15, byte >> 4]).collect()
    }

    /// The middle of each place where a text is shown whole, from the top.
    pub fn find_all(&self, text: &str) -> Vec<Place> {
        let glyphs: Vec<_> = text.bytes().map(|code| system_glyph(code).unwrap()).collect();
        let (pixels, width) = (self.pixels(), 8 * glyphs.len());
        let is_ink = |x: usize, y: usize| glyphs[x / 8][y] << (x % 8) & 0x80 != 0;
        let dots: Vec<_> = (0..width).flat_map(|x| (0..8).map(move |y| (y * WIDTH + x, is_ink(x, y)))).collect();
        let first_ink = dots.iter().find(|(_, is_ink)| *is_ink).unwrap().0;
        let is_at = |start: usize| {
            let ink = pixels[start + first_ink];
            dots.iter().all(|&(offset, is_ink)| (pixels[start + offset] == ink) == is_ink)
        };
        let corners = (0..=HEIGHT - 8).flat_map(|y| (0..=WIDTH - width).map(move |x| (x, y)));
        let found = corners.filter(|(x, y)| is_at(y * WIDTH + x));
        found.map(|(x, y)| ((2 * x + width) as i32, 4 * (HEIGHT - y - 4) as i32)).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        !self.find_all(text).is_empty()
    }

    /// The lowest place where a text is shown.
    #[track_caller]
    pub fn find(&self, text: &str) -> Place {
        self.find_all(text).pop().unwrap_or_else(|| panic!("{text:?} is not shown; see {}", self.save_picture()))
    }

    /// Whether a text is light on dark.
    pub fn is_selected(&self, text: &str) -> bool {
        const BLACK: u8 = 7;
        let (x, y) = self.find(text);
        self.pixels()[(HEIGHT - y as usize / 4 - 5) * WIDTH + x as usize / 2] == BLACK
    }

    /// For looking into a failure. Gives the file's name.
    pub fn save_picture(&self) -> String {
        const COLOURS: [u16; 16] = [
            0xFFF, 0xDDD, 0xBBB, 0x999, 0x777, 0x555, 0x333, 0x000, 0x049, 0xEE0, 0x0C0, 0xD00, 0xEEB, 0x580, 0xFB0,
            0x0BF,
        ];
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let name = format!("{}/{test}.png", env!("CARGO_TARGET_TMPDIR"));
        let mut encoder = png::Encoder::new(std::fs::File::create(&name).unwrap(), WIDTH as u32, 2 * HEIGHT as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(COLOURS.map(|rgb| [8, 4, 0].map(|shift| (rgb >> shift & 15) as u8 * 17)).concat());
        let doubled: Vec<u8> = self.pixels().chunks(WIDTH).flat_map(|row| row.repeat(2)).collect();
        encoder.write_header().unwrap().write_image_data(&doubled).unwrap();
        name
    }

    /// Puts the pointer in a corner, after something else may have moved it.
    pub fn find_pointer(&mut self) {
        self.pointer = (1280, 1024);
        self.move_to((0, 0));
    }

    pub fn move_to(&mut self, (x, y): Place) {
        self.machine.input(Input::MouseMove { dx: x - self.pointer.0, dy: y - self.pointer.1 });
        self.pointer = (x, y);
        while !self.machine.keyboard().is_idle() {
            self.wait(10);
        }
        self.wait(60);
    }

    pub fn set_key(&mut self, key: Key, down: bool) {
        self.machine.input(Input::Key { key, down });
        self.wait(50);
    }

    pub fn press(&mut self, key: Key) {
        self.set_key(key, true);
        self.set_key(key, false);
    }

    pub fn click_at(&mut self, button: Key, place: Place) {
        self.move_to(place);
        self.press(button);
        self.wait(400);
    }

    #[track_caller]
    pub fn click(&mut self, button: Key, text: &str) {
        self.click_at(button, self.find(text));
    }

    #[track_caller]
    pub fn double_click(&mut self, button: Key, text: &str) {
        self.move_to(self.find(text));
        self.press(button);
        self.press(button);
        self.wait(800);
    }

    /// Leaves the button just released.
    pub fn start_drop(&mut self, button: Key, from: Place, to: Place) {
        // It must not be taken for the second of two clicks.
        self.wait(1000);
        self.move_to(from);
        self.set_key(button, true);
        self.wait(700);
        self.move_to(to);
        self.machine.input(Input::Key { key: button, down: false });
    }

    pub fn drag(&mut self, button: Key, from: Place, to: Place) {
        self.start_drop(button, from, to);
        self.wait(1500);
    }

    /// A place in the work area of the window with this title.
    #[track_caller]
    pub fn inside(&self, title: &str) -> Place {
        let (x, y) = self.find(title);
        (x, y - 32)
    }

    /// Opens the menu at a place, and goes through the arrows of all these items but the last, which it points at.
    #[track_caller]
    pub fn point_in_menu(&mut self, place: Place, items: &[&str]) {
        self.click_at(Key::MENU, place);
        for (index, item) in items.iter().enumerate() {
            self.move_to(self.find(item));
            if index + 1 < items.len() {
                self.open_submenu();
            }
        }
    }

    /// Moves right to the arrow, which is just after the highlight.
    pub fn open_submenu(&mut self) {
        const BLACK: u8 = 7;
        let (x, y) = self.pointer;
        let pixels = self.pixels();
        let row = &pixels[(HEIGHT - y as usize / 4 - 5) * WIDTH..][..WIDTH];
        let highlight = row[x as usize / 2..].iter().take_while(|&&pixel| pixel == BLACK).count();
        self.move_to((x + 2 * highlight as i32 + 10, y));
        self.wait(200);
    }

    #[track_caller]
    pub fn choose(&mut self, place: Place, items: &[&str]) {
        self.point_in_menu(place, items);
        self.press(Key::SELECT);
        self.wait(800);
    }

    /// Replaces the text of the writable item that these lead to.
    #[track_caller]
    pub fn enter_in_menu(&mut self, place: Place, items: &[&str], text: &str) {
        self.point_in_menu(place, items);
        self.open_submenu();
        self.move_to((self.pointer.0 + 100, self.pointer.1));
        let control = Key::named("Ctrl").unwrap();
        self.set_key(control, true);
        self.type_text("u");
        self.set_key(control, false);
        self.type_text(&format!("{text}\n"));
        self.wait(800);
    }

    pub fn type_text(&mut self, text: &str) {
        for (key, shift) in text.chars().map(|character| Key::for_char(character).unwrap()) {
            self.set_key(Key::LEFT_SHIFT, shift);
            self.press(key);
        }
    }

    /// Presses a key at an error box.
    pub fn answer(&mut self, key: &str) {
        self.press(Key::named(key).unwrap());
        self.wait(800);
        self.find_pointer();
    }
}
