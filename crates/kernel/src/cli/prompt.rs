//! A prompt within a command, as `*GOS`, `*ShellCLI` and the debugger have.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{charset, os_byte, swi};

use crate::layout::PROMPT_LINE;
use crate::{Continuation, Os, Result};

/// Schedules the typing of a line at [`PROMPT_LINE`]. Escape comes back as the carry flag.
pub fn read_prompt_line(os: &mut Os) {
    os.call_swi(swi::OS_ReadLine, &[PROMPT_LINE, 255, 32, 255]);
}

/// Schedules the obeying of typed commands, whose errors are only printed, until Escape is pressed.
pub fn nested_prompt(os: &mut Os, prompt: &str) {
    os.then(Prompt { text: prompt.into(), ends_at_blank_line: false, stage: Stage::Ask });
}

/// The same, but a blank line ends it too.
pub fn shell_prompt(os: &mut Os) {
    os.then(Prompt { text: "*".into(), ends_at_blank_line: true, stage: Stage::Ask });
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prompt {
    text: String,
    ends_at_blank_line: bool,
    stage: Stage,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Stage {
    Ask,
    Typed,
    Obeyed,
}

impl Continuation for Prompt {
    const NAME: &str = "nested prompt";

    fn resume(self, os: &mut Os) -> Result {
        match self.stage {
            Stage::Ask => {
                os.print(&self.text);
                read_prompt_line(os);
                os.then(Self { stage: Stage::Typed, ..self });
            }
            Stage::Typed if os.returned().carry => {
                os.call_swi(swi::OS_Byte, &[os_byte::ACKNOWLEDGE_ESCAPE.into()]);
                os.print("\nEscape\n");
            }
            Stage::Typed => {
                let line = charset::text(&os.read_line(PROMPT_LINE)?);
                if !(self.ends_at_blank_line && line.trim().is_empty()) {
                    os.command(&line);
                    os.finally(Self { stage: Stage::Obeyed, ..self });
                }
            }
            Stage::Obeyed => {
                if let Err(error) = os.pass_on_error() {
                    os.print(&format!("{}\n", error.message));
                }
                os.then(Self { stage: Stage::Ask, ..self });
            }
        }
        Ok(())
    }
}
