//! Makes a random script for the rig.

use fastrand::Rng;
use syracuse_testkit::Pick;

/// Each window, and its task.
const WINDOWS: [(&str, &str); 5] = [("a", "A"), ("b", "A"), ("c", "A"), ("d", "B"), ("e", "B")];
const LINES: usize = 40;

/// Lines that depend on the work area's origin, so that a pixel copied to the wrong place shows.
const PATTERN: &str = "Define pattern Wimp_SetColour 7 : OS_Plot 4 ox oy : OS_Plot 5 ox+2000 oy-2000 : \
    OS_Plot 5 ox+300 oy : OS_Plot 5 ox oy-600 : OS_Plot 5 ox+2000 oy-400 : OS_Plot 5 ox oy-100";
const HASH_RECTANGLE: &str = "Define hash Show screen:@buffer+28,@buffer+32,@buffer+36,@buffer+40";

struct Maker {
    random: Rng,
    /// Coarse numbers make edges meet, and fine ones need rounding.
    grain: i32,
    /// RISC OS loses track of a caret in a hidden pane, as `stacking.calls` shows, so these are not given it.
    panes: Vec<&'static str>,
}

impl Maker {
    fn number(&mut self, low: i32, high: i32) -> i32 {
        self.random.i32(low / self.grain..=high / self.grain) * self.grain
    }

    fn rarely(&mut self, flag: u32) -> u32 {
        if self.random.u8(..8) == 0 { flag } else { 0 }
    }

    fn create(&mut self, index: usize) -> String {
        const MOVEABLE: u32 = 2;
        const PANE: u32 = 1 << 5;
        const OTHER_FLAGS: [u32; 8] = [MOVEABLE, PANE, 1 << 6, 1 << 8, 1 << 9, 1 << 13, 1 << 14, 1 << 15];
        let (window, task) = WINDOWS[index];
        let any_furniture = self.random.u32(0x80..=0xFF);
        let furniture = self.random.pick(&[0xFF, 0xFF, any_furniture]) << 24;
        let flags = OTHER_FLAGS.into_iter().fold(furniture | MOVEABLE, |flags, flag| flags ^ self.rarely(flag));
        self.panes.extend((flags & PANE != 0).then_some(window));
        let colours = format!("<{},2,7,{},3,1,12,0>", 7 | self.rarely(0xFF), 8 + index);
        let any_least = self.random.u32(..300) << 16 | self.random.u32(..300);
        let least = self.random.pick(&[0, 0, 1, any_least]);
        let (extent, title) = (self.extent(), self.random.pick(&["", "Title", "A long title"]));
        format!(
            "{task} Wimp_CreateWindow 0 [200,400,500,700,0,0,-1,&{flags:X},{colours},{extent},&3D,&3000,1,{least},\
             '{title}',0] : Show {window}=r0 : {}",
            self.open(window)
        )
    }

    fn extent(&mut self) -> String {
        let [x0, y1] = [self.number(-200, 0), self.number(0, 200)];
        format!("{x0},{},{},{y1}", self.number(-1600, -300), self.number(300, 1600))
    }

    fn behind(&mut self) -> &'static str {
        self.random.pick(&["-1", "-1", "-1", "-1", "-2", "-3", "a", "b", "c", "d", "e"])
    }

    fn open(&mut self, window: &str) -> String {
        let (x, y) = (self.number(-200, 1100), self.number(-100, 900));
        let (right, top) = (x + self.number(0, 700), y + self.number(0, 600));
        let (across, down) = (self.number(-200, 600), self.number(-600, 200));
        format!("Open {window} {x} {y} {right} {top} {across} {down} {}", self.behind())
    }

    /// Opens a window as it is, but for one or two things.
    fn nudge(&mut self, window: &str) -> String {
        let mut words: Vec<String> = (1..=7).map(|index| format!("@buffer+{}", 4 * index)).collect();
        let mut steps = format!("Poke buffer [{window}] : Wimp_GetWindowState 0 buffer");
        for turn in 0..self.random.u8(1..=2) {
            let changed: &[usize] = self.random.pick(&[&[0, 2][..], &[1, 3], &[1], &[2], &[4], &[5], &[]]);
            let by = self.number(0, 400);
            for &index in changed {
                steps += &format!(" : Let was {} : Let n{turn}{index} was+{by}-200", words[index]);
                words[index] = format!("n{turn}{index}");
            }
            if changed.is_empty() {
                words[6] = self.behind().into();
            }
        }
        format!("{steps} : Open {window} {}", words.join(" "))
    }

    fn work_area(&mut self) -> String {
        let (x, y) = (self.number(-100, 700), self.number(-800, 0));
        format!("{x} {y} {} {}", x + self.number(0, 500), y + self.number(0, 500))
    }

    fn call(&mut self) -> String {
        let (window, task) = self.random.pick(&WINDOWS);
        let call = match self.random.u8(..20) {
            0..3 => self.open(window),
            3..11 => self.nudge(window),
            11 => format!("Wimp_CloseWindow 0 [{window}]"),
            12 => format!("Wimp_SetExtent {window} [{}]", self.extent()),
            13 | 14 => format!("Wimp_ForceRedraw {window} {}", self.work_area()),
            15 => format!("Wimp_ForceRedraw -1 {} {} 900 900", self.number(0, 900), self.number(0, 900)),
            16 => format!("Wimp_UpdateWindow 0 [{window},{}] : Rectangles", self.work_area().replace(' ', ",")),
            17 if !self.panes.contains(&window) => format!("Wimp_SetCaretPosition {window} -1 0 0 &2000000 0"),
            // A copy spoils the pattern, so the whole is then drawn again.
            _ => format!(
                "Wimp_BlockCopy {window} {} {} {} : Poll : Wimp_ForceRedraw {window} -9999 -9999 9999 9999",
                self.work_area(),
                self.number(-100, 700),
                self.number(-800, 0)
            ),
        };
        format!("{task} {call}")
    }

    /// Moves the mouse to somewhere round a window's edge, most often near a corner.
    fn aim(&mut self, window: &str) -> String {
        let mut coordinate = |name: &str, low: u32, is_along: bool| {
            let inset = self.random.i32(0..if is_along { self.random.clone().pick(&[90, 300]) } else { 46 });
            let (edge, sign) = if self.random.bool() { (low, '+') } else { (low + 8, '-') };
            format!("Let {name} @buffer+{edge} : Let {name} {name}{sign}{inset}")
        };
        let place = [true, false].map(|is_across| [coordinate("x", 4, is_across), coordinate("y", 8, !is_across)]);
        let place = place[self.random.usize(..2)].join(" : ");
        format!("Poke buffer [{window}] : Wimp_GetWindowOutline 0 buffer : {place} : Move x y")
    }

    fn use_mouse(&mut self) -> String {
        let (window, button) = (self.random.pick(&WINDOWS).0, self.random.pick(&["Select", "Select", "Adjust"]));
        let aim = self.aim(window);
        let (x, y) = (self.random.i32(0..400), self.random.i32(0..400));
        match self.random.u8(..8) {
            0 => format!("{aim} : Click Menu"),
            1 => format!("{aim} : Click Shift {button}"),
            2 | 3 => format!("{aim} : Click {button}"),
            _ => format!("{aim} : Press {button} : Move x+{x}-200 y+{y}-200 : Show pointer : Release {button}"),
        }
    }

    fn line(&mut self) -> String {
        match self.random.u8(..3) {
            0 => self.use_mouse(),
            _ => (0..self.random.pick(&[1, 1, 2, 3])).map(|_| self.call() + " : ").collect::<String>() + "Poll",
        }
    }
}

/// Each line's steps and looks. The last lines hash all that can be seen of each work area.
pub fn lines(seed: u64) -> Vec<(String, String)> {
    let mut random = Rng::with_seed(seed);
    let (grain, mode) = (random.pick(&[1, 20, 100]), random.pick(&[12, 12, 27, 27, 13, 31]));
    let mut maker = Maker { random, grain, panes: Vec::new() };
    // A held arrow would repeat more often on the system that redraws faster.
    let start = [&format!("Mode {mode}"), PATTERN, HASH_RECTANGLE, "Paint pattern : OS_Byte 11 255"].map(String::from);
    let mut steps: Vec<String> = start.into_iter().chain((0..WINDOWS.len()).map(|index| maker.create(index))).collect();
    let first_look = steps.len();
    steps.push("Poll".into());
    steps.extend((0..LINES).map(|_| maker.line()));
    steps.extend(WINDOWS.map(|(window, task)| {
        format!(
            "Paint hash : {task} Poke buffer [{window},-9999,-9999,9999,9999] : Wimp_UpdateWindow 0 buffer : Rectangles"
        )
    }));
    steps.push("Paint pattern".into());
    let looks = |index: usize| if index < first_look { "" } else { "state:a state:b state:c state:d state:e pointer" };
    (0..).zip(steps).map(|(index, steps)| (steps, looks(index).into())).collect()
}
