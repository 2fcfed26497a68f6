//! The `pixels` surface, on Mesa's drivers that need no graphics card.

use std::fs;
use std::path::Path;

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

use super::{Picture, Walk, pause};

const RESIZES: usize = 400;
const SETTINGS: &str = "[picture]\nrenderer = 'gpu'\nfilter = 'crt'\n";
/// Just inside where the curve puts the picture's top left and bottom right corners, at the window's first size.
const CORNERS: [[usize; 4]; 2] = [[9, 40, 11, 43], [949, 785, 951, 788]];
/// Well towards a corner, where the curve moves things by several pixels.
const AIM: [usize; 2] = [40, 80];

fn is_lit(colour: [u8; 3]) -> bool {
    colour.iter().any(|&channel| channel > 50)
}

/// The pointer's outline is cyan, and nothing else on an empty desktop is.
fn pointer_tip(picture: &Picture) -> Option<[usize; 2]> {
    let is_cyan = |[red, green, blue]: [u8; 3]| red < 60 && green > 110 && blue > 110;
    picture.area([0, 40, 200, 200]).find(|&(_, colour)| is_cyan(colour)).map(|(place, _)| place)
}

impl Walk {
    pub(super) fn on_each_driver(&mut self, rom: &Path) -> Result {
        setup::install(Need::VirtualCard)?;
        for backend in ["vulkan", "gl"] {
            shell::write(&self.desktop.home().join(".config/syracuse/settings.toml"), SETTINGS)?;
            let log = self.desktop.folder.join("syracuse.log");
            let logged_before = fs::read_to_string(&log).map_or(0, |log| log.len());
            self.resize_over_and_over(backend)?;
            self.look_into_the_corners(backend, rom)?;
            let log = fs::read_to_string(&log)?.split_off(logged_before);
            if log.matches(&format!("through {backend}")).count() != 2 || log.contains("No graphics card is usable") {
                return Err(format!("the window was not drawn through {backend} from first to last").into());
            }
        }
        Ok(())
    }

    pub(super) fn see_the_demo_move(&self, window: &str) -> Result {
        const FRAMES: usize = 5;
        let middle = |picture: &Picture| picture.area([200, 300, 760, 500]).collect::<Vec<_>>();
        let mut last = Vec::new();
        for _ in 0..FRAMES {
            last = middle(&self.see(window, "the demo's next frame", |picture| middle(picture) != last)?);
        }
        Ok(())
    }

    fn resize_over_and_over(&mut self, backend: &str) -> Result {
        let window = self.launch_with(|command| _ = command.env("WGPU_BACKEND", backend))?;
        pause(2.0);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..RESIZES {
            let width = random.u32(480..980);
            let height = random.u32(360..760);
            self.desktop.xdotool(&format!("windowsize {window} {width} {height} sleep 0.02"))?;
        }
        self.desktop.xdotool(&format!("windowsize {window} 960 824"))?;
        // The status bar's dark grey, in the last corner that is drawn.
        let is_whole = |picture: &Picture| picture.count([950, 815, 960, 824], |colour| colour != [0; 3]) == 90;
        self.see(&window, "the whole window after the resizes", is_whole)?;
        self.see_the_demo_move(&window)?;
        self.step(&format!("resized-on-{backend}"))?;
        self.quit()
    }

    fn look_into_the_corners(&mut self, backend: &str, rom: &Path) -> Result {
        let window = self.launch_with(|command| _ = command.env("WGPU_BACKEND", backend).arg("--rom").arg(rom))?;
        let has_corners = |picture: &Picture| CORNERS.iter().all(|&corner| picture.count(corner, is_lit) >= 3);
        self.see(&window, "the corners of the CRT look", has_corners)?;
        pause(4.0);
        self.desktop.xdotool(&format!("mousemove --window {window} {} {}", AIM[0], AIM[1]))?;
        let is_true = |tip: [usize; 2]| tip[0].abs_diff(AIM[0]) <= 2 && tip[1].abs_diff(AIM[1]) <= 3;
        self.see(&window, "the machine's pointer under ours", |picture| pointer_tip(picture).is_some_and(is_true))?;
        self.step(&format!("crt-on-{backend}"))?;
        self.quit()
    }
}
