//! Looks at registers, memory and the screen.

use syracuse_machine::{Frame, Time};
use syracuse_riscos::swi;

use super::Player;
use super::names::{Kind, hash, number, quoted, signed};
use super::tasks::Failure;
use super::values::{SCRATCH, split};

/// DisplayStart, LineLength, Log2BPP, XEigFactor, YEigFactor, XWindLimit and YWindLimit, and the list's end.
const SCREEN_VARIABLES: [u32; 8] = [149, 6, 9, 4, 5, 11, 12, u32::MAX];

#[derive(Clone, Copy, Default)]
pub struct Screen {
    start: u32,
    line_length: u32,
    bits: u32,
    eigen: [u32; 2],
    last: [u32; 2],
}

impl Player {
    /// While a task is in the middle of a call, the screen is taken to be as it was.
    pub(super) fn measure_screen(&mut self) -> Result<Screen, Failure> {
        if self.ready().is_some() {
            let list = SCRATCH + 0x100;
            self.system.write_words(list, &SCREEN_VARIABLES);
            self.swi(swi::OS_ReadVduVariables, &[list, list])?;
            let v = self.system.words(list, 7);
            self.screen =
                Screen { start: v[0], line_length: v[1], bits: 1 << v[2], eigen: [v[3], v[4]], last: [v[5], v[6]] };
        }
        Ok(self.screen)
    }

    /// The pixels of a box in OS units, without its top and right edges, from the bottom left.
    fn pixels(&mut self, area: &[u32]) -> Result<Vec<u8>, Failure> {
        let Screen { start, line_length, bits, eigen, last } = self.measure_screen()?;
        let pixel = |edge: u32, axis: usize| (edge as i32 >> eigen[axis]).clamp(0, last[axis] as i32 + 1) as u32;
        let [columns, rows] = [0, 1].map(|axis| pixel(area[axis], axis)..pixel(area[axis + 2], axis));
        let mut pixels = Vec::new();
        for row in rows {
            let line = self.system.bytes(start + (last[1] - row) * line_length, line_length);
            let at = |bit: u32| line[bit as usize / 8] >> (bit % 8) & u8::MAX >> (8 - bits);
            pixels.extend(columns.clone().map(|column| at(column * bits)));
        }
        Ok(pixels)
    }

    fn next_frame(&mut self) -> Result<Frame, Failure> {
        self.system.machine.set_drawing(true);
        self.pause(Time::from_millis(60))?;
        let frame = self.system.machine.frame().clone();
        self.system.machine.set_drawing(false);
        Ok(frame)
    }

    /// The colours that the monitor shows in a box, pointer and all.
    fn shown(&mut self, [x0, y0, x1, y1]: [u32; 4]) -> Result<Vec<u8>, Failure> {
        let (Screen { eigen, last, .. }, frame) = (self.measure_screen()?, self.next_frame()?);
        let row_starts = (y0 >> eigen[1]..y1 >> eigen[1]).map(|y| (frame.display.y + last[1] - y) * frame.width);
        let columns = (x0 >> eigen[0]..x1 >> eigen[0]).map(|x| frame.display.x + x);
        let places = row_starts.flat_map(|start| columns.clone().map(move |column| start + column));
        Ok(places.flat_map(|place| frame.pixels[place as usize].to_ne_bytes()).collect())
    }

    fn save_picture(&mut self, path: &str) -> Result<(), Failure> {
        let frame = self.next_frame()?;
        let (area, repeats) = (frame.display, (frame.pixel_aspect.1 as f32 / frame.pixel_aspect.0 as f32).round());
        let rows = frame.pixels.chunks(frame.width as usize).skip(area.y as usize).take(area.height as usize);
        let rows = rows.map(|row| row[area.x as usize..][..area.width as usize].repeat(repeats.max(1.0) as usize));
        let bytes: Vec<u8> = rows.flatten().flat_map(u32::to_ne_bytes).collect();
        let height = bytes.len() as u32 / 4 / area.width;
        let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), area.width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&bytes)).unwrap();
        Ok(())
    }

    fn give_name(&mut self, name: &str, source: &str) {
        let (kind, name) = match name.split_once(':') {
            Some(("ref", name)) => (Kind::Reference, name),
            Some(("icon", name)) => (Kind::BarIcon, name),
            _ => (Kind::Handle, name),
        };
        let value = self.value(source);
        self.names.set(name, kind, value);
    }

    /// Has the chosen task make a call that fills a block, and gives the block.
    fn ask(&mut self, number: u32, question: &[u32]) -> Result<Vec<u32>, Failure> {
        self.summon(self.chosen)?;
        self.system.write_words(SCRATCH, question);
        self.swi(number, &[0, SCRATCH])?;
        Ok(self.system.words(SCRATCH, 10))
    }

    pub(super) fn look(&mut self, look: &str) -> Result<Option<String>, Failure> {
        if let Some((name, source)) = look.split_once('=') {
            self.give_name(name, source);
            return Ok(None);
        } else if let Some(path) = look.strip_prefix("png:") {
            self.save_picture(path)?;
            return Ok(None);
        }
        let (kind, rest) = look.split_once(':').unwrap_or((look, ""));
        if matches!(kind, "text" | "bytes" | "words" | "list" | "hash") {
            self.summon(self.chosen)?;
        }
        let v: Vec<u32> = split(rest, ":").into_iter().flat_map(|part| self.values(part, ",")).collect();
        Ok(Some(match (kind, &v[..]) {
            ("C", []) => format!("C={}", u8::from(self.last.carry)),
            ("text", &[at]) => quoted(&self.system.text(at)),
            ("bytes", &[at, count]) => {
                let bytes: Vec<u32> = self.system.bytes(at, count).into_iter().map(u32::from).collect();
                format!("<{}>", signed(&bytes))
            }
            ("words", &[at, count]) => format!("[{}]", self.names.words(&self.system.words(at, count))),
            ("list", &[at]) => {
                let words = self.system.words(at, 64);
                format!("[{}]", signed(words.split(|&word| word == u32::MAX).next().unwrap()))
            }
            ("hash", &[at, count]) => hash(&self.system.bytes(at, count)),
            ("ref", &[value]) => self.names.reference(value),
            ("handle", &[value]) => self.names.handle(value),
            ("screen", [_, _, _, _]) => hash(&self.pixels(&v)?),
            ("shown", &[x0, y0, x1, y1]) => hash(&self.shown([x0, y0, x1, y1])?),
            ("pixels", [_, _, _, _]) => {
                let pixels = self.pixels(&v)?;
                let runs = pixels.chunk_by(u8::eq).map(|run| format!("{}*{}", run[0], run.len()));
                format!("<{}>", runs.collect::<Vec<_>>().join(","))
            }
            ("state", [_]) => {
                let words = self.ask(swi::Wimp_GetWindowState, &v)?;
                format!("{{{} &{:X}}}", self.describe_position(&words), words[8])
            }
            ("outline", [_]) => format!("({})", signed(&self.ask(swi::Wimp_GetWindowOutline, &v)?[1..5])),
            ("icon", [_, _]) => {
                let words = self.ask(swi::Wimp_GetIconState, &v)?;
                format!("{{{} &{:X}}}", signed(&words[2..6]), words[6])
            }
            ("pointer", []) => {
                let words = self.ask(swi::Wimp_GetPointerInfo, &[])?;
                format!("{{{}}}", self.describe_pointer(&words))
            }
            ("caret", []) => match self.ask(swi::Wimp_GetCaretPosition, &[])? {
                words if words[0] == u32::MAX => format!("{{{}}}", number(words[0])),
                words => format!("{{{}}}", self.describe_caret(&words)),
            },
            _ if !rest.is_empty() => panic!("no look is like {look}"),
            _ => {
                let value = self.value(look);
                format!("{look}={}", self.names.word(value))
            }
        }))
    }
}
