//! Polling until all is quiet: describing each event, and answering those that the script leaves to the rig.

use syracuse_machine::Time;
use syracuse_riscos::swi;

use super::Player;
use super::names::{Kind, number, quoted, signed};
use super::tasks::{CONDUCTOR, Failure, NAMES, Task};
use super::values::SCRATCH;

/// By reason code.
const KINDS: [&str; 20] = [
    "null",
    "redraw",
    "open",
    "close",
    "leaving",
    "entering",
    "click",
    "dragged",
    "key",
    "selection",
    "scroll",
    "lose-caret",
    "gain-caret",
    "poll-word",
    "14",
    "15",
    "16",
    "message",
    "recorded",
    "bounced",
];

const TASK_INITIALISE: u32 = 0x400C2;
/// Messages that end in a string, and how many words come before it. What follows its terminator is not defined.
const WORDS_BEFORE_TEXT: [(u32, usize); 9] =
    [(1, 11), (2, 11), (3, 11), (4, 11), (5, 11), (0x503, 5), (TASK_INITIALISE, 7), (0x400C7, 7), (0x400CA, 7)];
const MESSAGE_HEADER_WORDS: usize = 5;

/// So many null events in a row show that nothing else is coming.
const QUIET_NULLS: u32 = 3;
/// Events that come round this often would go on for ever.
const ENDLESS_ROUNDS: usize = 6;
const LONGEST_ROUND: usize = 4;
const MOST_RECTANGLES: usize = 500;
/// How long a task may keep the processor, as it does for an error box, before the script goes on.
const PATIENCE: Time = Time::from_secs(3);
const PATIENCE_WHEN_BEGUN: Time = Time::from_millis(600);
const LONGEST_POLL: Time = Time::from_secs(30);

/// What the rig does by itself.
#[derive(Clone, Default)]
pub struct Habits {
    pub ignores_redraws: bool,
    pub ignores_opens: bool,
    pub shows_strangers: bool,
    /// Steps for each rectangle.
    pub painter: String,
    /// The kind of event at which this step's polling stops.
    pub until: Option<String>,
    pub has_stopped: bool,
}

/// The length of the round of events that the log ends by repeating, if it does.
fn endless_round(log: &[String]) -> Option<usize> {
    (1..=LONGEST_ROUND).find(|&length| {
        let repeats = log.rchunks_exact(length).take_while(|round| log.ends_with(round));
        repeats.count() >= ENDLESS_ROUNDS
    })
}

impl Player {
    pub(super) fn poll_until_quiet(&mut self) -> Result<(), Failure> {
        let (start, logged, mut nulls) = (self.system.machine.now(), self.log.len(), 0);
        while nulls < QUIET_NULLS && !self.habits.has_stopped {
            let (now, before) = (self.system.machine.now(), self.log.len());
            if now - start > LONGEST_POLL {
                self.log.truncate(logged);
                return Err("never quiet".into());
            }
            let patience = if self.is_in_begun_call() { PATIENCE_WHEN_BEGUN } else { PATIENCE };
            if self.run_on(now + patience)?.is_none() {
                break;
            }
            nulls = if self.log.len() > before { 0 } else { nulls + u32::from(self.was_idle) };
            if let Some(length) = endless_round(&self.log[logged..]) {
                self.fold_round(length);
                break;
            }
        }
        Ok(())
    }

    /// Puts one entry in place of all the repeats at the end of the log.
    fn fold_round(&mut self, length: usize) {
        let mut round = self.log.split_off(self.log.len() - length);
        while self.log.last() == round.last() {
            self.log.pop();
            round.rotate_right(1);
        }
        // Where a round is joined depends on time.
        round.sort();
        let entry = format!("{} ...", round.join(" & "));
        if self.log.last() != Some(&entry) {
            self.log.push(entry);
        }
    }

    pub(super) fn receive(&mut self, task: usize, reason: u32, block: u32) -> Result<(), Failure> {
        let kind = KINDS.get(reason as usize).copied().unwrap_or("unknown");
        let Some(mut details) = self.describe(kind, block) else { return Ok(()) };
        if self.habits.until.as_ref().is_some_and(|until| until == kind || until == "any") {
            self.habits.has_stopped = true;
        } else if kind == "redraw" && !self.habits.ignores_redraws {
            self.system.write_words(SCRATCH, &[self.system.word(block)]);
            let more = self.swi(swi::Wimp_RedrawWindow, &[0, SCRATCH])?[0];
            details = format!("{details} {}", self.rectangles(more, SCRATCH)?);
        } else if matches!(kind, "open" | "scroll") && !self.habits.ignores_opens {
            self.swi(swi::Wimp_OpenWindow, &[0, block])?;
        }
        self.log.push(format!("{} {kind} {details}", NAMES[task]).trim_end().into());
        Ok(())
    }

    /// Goes through the rest of a loop that Wimp_RedrawWindow or Wimp_UpdateWindow began.
    pub(super) fn rectangles(&mut self, mut more: u32, block: u32) -> Result<String, Failure> {
        let mut rectangles = Vec::new();
        while more != 0 && rectangles.len() < MOST_RECTANGLES {
            let words = self.system.words(block, 11);
            rectangles.push(format!("({})", signed(&words[7..])));
            self.names.set("ox", Kind::Constant, words[1].wrapping_sub(words[5]));
            self.names.set("oy", Kind::Constant, words[4].wrapping_sub(words[6]));
            self.paint()?;
            more = self.swi(swi::Wimp_GetRectangle, &[0, block])?[0];
        }
        Ok(rectangles.join(" "))
    }

    fn paint(&mut self) -> Result<(), Failure> {
        let task = self.ready().unwrap_or(CONDUCTOR);
        let (chosen, last) = (std::mem::replace(&mut self.chosen, task), self.last);
        let result = self.steps(&self.habits.painter.clone());
        (self.chosen, self.last) = (chosen, last);
        result
    }

    /// The window, its visible area, its scroll offsets and the window that it is behind.
    pub(super) fn describe_position(&self, w: &[u32]) -> String {
        format!("{} {} {} {}", self.names.handle(w[0]), signed(&w[1..5]), signed(&w[5..7]), self.names.handle(w[7]))
    }

    pub(super) fn describe_pointer(&self, w: &[u32]) -> String {
        format!("{} {} {}", signed(&w[..2]), number(w[2]), self.names.window_and_icon(w[3], w[4]))
    }

    pub(super) fn describe_caret(&self, w: &[u32]) -> String {
        format!("{} {} {}", self.names.window_and_icon(w[0], w[1]), signed(&w[2..4]), self.names.words(&w[4..6]))
    }

    fn describe(&self, kind: &str, block: u32) -> Option<String> {
        let w = self.system.words(block, 64);
        Some(match kind {
            "redraw" | "close" | "leaving" | "entering" => self.names.handle(w[0]),
            "open" => self.describe_position(&w),
            "scroll" => format!("{} by {}", self.describe_position(&w), signed(&w[8..10])),
            "click" => self.describe_pointer(&w),
            "dragged" => signed(&w[..4]),
            // With no caret, the rest of the block is not defined.
            "key" if w[0] == u32::MAX => format!("-1 code {}", number(w[6])),
            "key" => format!("{} code {}", self.describe_caret(&w), number(w[6])),
            "selection" => signed(w.split(|&item| item == u32::MAX).next()?),
            "lose-caret" | "gain-caret" => self.describe_caret(&w),
            "poll-word" => self.names.words(&w[..2]),
            "message" | "recorded" | "bounced" => self.describe_message(block, &w)?,
            _ => String::new(),
        })
    }

    /// Nothing, for one from a task that the script has not named.
    fn describe_message(&self, block: u32, w: &[u32]) -> Option<String> {
        let [size, sender, my_ref, your_ref, action] = *w.first_chunk()?;
        if sender != 0 && self.names.of(Kind::Handle, sender).is_none() && !self.habits.shows_strangers {
            return None;
        }
        let is_unannounced = |(task, name): (&Task, &str)| task.is_unannounced && self.names.get(name) == Some(sender);
        if action == TASK_INITIALISE && self.tasks.iter().zip(NAMES).any(is_unannounced) {
            return None;
        }
        let length = (size as usize / 4).clamp(MESSAGE_HEADER_WORDS, w.len());
        let text_at = WORDS_BEFORE_TEXT.iter().find(|&&(with_text, at)| with_text == action && at < length);
        let data = match text_at {
            Some(&(_, at)) => {
                let text = quoted(&self.system.text(block + 4 * at as u32));
                format!("[{}] {text}", self.names.words(&w[MESSAGE_HEADER_WORDS..at]))
            }
            None => format!("[{}]", self.names.words(&w[MESSAGE_HEADER_WORDS..length])),
        };
        let references = format!("{},{}", self.names.reference(my_ref), self.names.reference(your_ref));
        Some(format!("&{action:X} from {} size {size} refs {references} {data}", self.names.handle(sender)))
    }
}
