//! A newcomer's first ten minutes.

use std::path::Path;

use xtask::shell::Result;

use super::{BUTTON_GREEN, INVITATION, PICTURE, Picture, Walk, pause};

const SCORE: [usize; 4] = [0, 54, 200, 78];
/// Filled by the launch pad until the ship has climbed away from it.
const UNDER_THE_SHIP: [usize; 4] = [340, 360, 580, 630];

fn is_land([red, green, blue]: [u8; 3]) -> bool {
    green > 60 && green > blue.saturating_add(30) && green >= red
}

fn is_flame([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && red >= green && blue < 140
}

fn score(picture: &Picture) -> Vec<bool> {
    picture.area(SCORE).map(|(_, colour)| colour != [0; 3]).collect()
}

impl Walk {
    pub(super) fn as_newcomer(&mut self, lander: &Path, rom: &Path) -> Result {
        let window = self.launch()?;
        self.see(&window, "the demo", |picture| picture.count(PICTURE, |colour| colour != [0; 3]) > 250_000)?;
        self.step("first-start")?;
        self.press_the_green_button(&window)?;
        self.answer_file_dialog(lander)?;
        self.desktop.front_window("Lander")?;
        let is_playing = |picture: &Picture| picture.count(PICTURE, is_land) > 20_000 && score(picture).contains(&true);
        let on_the_pad = self.see(&window, "Lander's landscape", is_playing)?;
        self.step("lander")?;

        let last_score = self.fly(&window, &on_the_pad)?;
        self.keys("ctrl+shift+s")?;
        self.kept("the saved state", |name| name.starts_with("slot-1"))?;
        pause(0.5);
        self.step("state-saved")?;
        self.quit()?;

        let window = self.launch()?;
        self.see(&window, "the offer to resume", |picture| {
            picture.count(INVITATION, |colour| colour == BUTTON_GREEN) > 1000
        })?;
        self.step("second-start")?;
        self.press_the_green_button(&window)?;
        self.desktop.front_window("Lander")?;
        self.see(&window, "the score that was left", |picture| score(picture) == last_score)?;
        self.step("resumed")?;
        self.desktop.click(&window, [480, 400])?;
        self.desktop.xdotool("mousedown 3")?;
        self.see(&window, "a score that has moved on", |picture| is_playing(picture) && score(picture) != last_score)?;
        self.desktop.xdotool("mouseup 3")?;
        self.keys("ctrl+shift+p ctrl+shift+l")?;
        self.see(&window, "the score that was saved", |picture| score(picture) == last_score)?;
        self.step("state-loaded")?;
        self.keys("ctrl+shift+z")?;
        self.see(&window, "the score from before the load", |picture| score(picture) != last_score)?;
        self.step("load-undone")?;

        // File, then its fifth item, by keyboard alone.
        self.keys("ctrl+shift+a Return Down Down Down Down Down")?;
        self.step("file-menu")?;
        self.keys("Return")?;
        self.answer_file_dialog(rom)?;
        self.kept("the installed ROM", |name| name.ends_with(".rom"))?;
        self.desktop.front_window("Syracuse")?;
        self.see_the_desktop(&window)?;
        self.step("desktop")?;
        self.quit()
    }

    /// Takes off, fires, and pauses in the air. Returns how the score then looks: each bullet costs a point.
    fn fly(&mut self, window: &str, on_the_pad: &Picture) -> Result<Vec<bool>> {
        self.desktop.click(window, [480, 400])?;
        self.desktop.xdotool("mousedown 1 sleep 1.5 mousemove_relative -- 20 -16 mousedown 3 sleep 1 mouseup 3")?;
        let is_aloft = |picture: &Picture| picture.count(UNDER_THE_SHIP, |colour| colour == [0; 3]) > 60_000;
        self.see(window, "the ship in the sky, on its exhaust", |picture| {
            is_aloft(picture) && picture.count(UNDER_THE_SHIP, is_flame) > 100
        })?;
        self.step("flying")?;
        self.keys("ctrl+shift+p")?;
        self.desktop.xdotool("mouseup 1")?;
        let has_fired = |picture: &Picture| score(picture) != score(on_the_pad);
        pause(1.0);
        Ok(score(&self.see(window, "a lower score", has_fired)?))
    }
}
