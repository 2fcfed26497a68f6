//! Logs, traces and recordings of a run.
//!
//! A file that is being written goes on if a new one is refused, unless they are the same.

use std::path::{Path, PathBuf};

use syracuse_machine::Mode;
use syracuse_timeline::Register;

use super::timing::mark;
use crate::command::context::Context;
use crate::command::output::says_stop;
use crate::error::{Result, refuse};
use crate::instruments::{LogKind, SwiFilter, TraceFilter, TracedCode, Tracer};
use crate::recorders::{SoundFile, Trace, VideoFile};
use crate::syntax::{Words, unquoted};

const TRACE_FILTERS: [&str; 3] = ["in", "mode", "if"];
const TRACE_EXTENSIONS: [&str; 5] = ["txt", "log", "trace", "trc", "out"];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|its| extensions.iter().any(|extension| its.eq_ignore_ascii_case(extension)))
}

pub(super) fn record(context: &mut Context, words: &mut Words) -> Result<()> {
    let Context { debugger, timeline, files } = context;
    let instruments = &mut debugger.instruments;
    if says_stop(words) {
        return instruments.stop_recordings(timeline);
    }
    let is_video = |name: &str| has_extension(unquoted(name.trim_end()), &["avi"]);
    let full = words.remaining().rsplit_once(char::is_whitespace).is_some_and(|(name, _)| is_video(name))
        && words.last_keyword("full");
    let is_video = is_video(words.remaining());
    let path = words.path()?;
    if is_video {
        if instruments.video_file.as_ref().is_some_and(|file| file.path == path) {
            instruments.replace_video_file(timeline, None)?;
        }
        let file = VideoFile::create(&path, *files, timeline.machine(), full)?;
        instruments.replace_video_file(timeline, Some(file))
    } else {
        if instruments.sound_file.as_ref().is_some_and(|file| file.path == path) {
            instruments.replace_sound_file(timeline, None)?;
        }
        instruments.replace_sound_file(timeline, Some(SoundFile::create(&path, *files)?))
    }
}

pub(super) fn trace(context: &mut Context, words: &mut Words) -> Result<()> {
    if says_stop(words) {
        return context.debugger.instruments.stop_trace();
    }
    let line = words.remaining();
    let path = trace_path(words)?;
    let doubt = doubt_trace_name(line, &path);
    let filter = trace_filter(context, words)?;
    if context.debugger.instruments.tracer.as_ref().is_some_and(|tracer| tracer.path() == path) {
        context.debugger.instruments.stop_trace()?;
    }
    let trace = Trace::create(&path, context.files)?;
    context.debugger.instruments.stop_trace()?;
    context.debugger.instruments.tracer = Some(Tracer::new(trace, filter));
    if let Some(doubt) = doubt {
        context.debugger.warn(doubt);
    }
    Ok(())
}

/// A warning, if the whole line has been taken for a name and looks as if it held a filter.
fn doubt_trace_name(line: &str, path: &Path) -> Option<String> {
    let name = path.to_str().filter(|name| *name == line.trim() && !has_extension(name, &TRACE_EXTENSIONS))?;
    let leaf = path.file_name()?.to_str()?;
    let has_keyword = leaf.split_whitespace().skip(1).any(|word| TRACE_FILTERS.contains(&word));
    has_keyword.then(|| format!("all of '{name}' is the file's name, so there is no filter; put the name in quotes"))
}

/// A file's name runs to the end of the line, unless it has plainly ended where a filter starts.
fn trace_path(words: &mut Words) -> Result<PathBuf> {
    let is_whole_name = |text: &str| has_extension(text, &TRACE_EXTENSIONS);
    let line = words.remaining();
    let mut ahead = Words::new(line, "");
    while ahead.optional().is_some() {
        let name = line[..line.len() - ahead.remaining().len()].trim_end();
        let is_quoted = unquoted(name) != name;
        let has_ended = is_quoted || name.starts_with("/dev/") || (is_whole_name(name) && !is_whole_name(line));
        if has_ended && TRACE_FILTERS.iter().any(|keyword| ahead.is_next(keyword)) {
            while words.remaining().len() > ahead.remaining().len() {
                words.optional();
            }
            return Ok(unquoted(name).into());
        }
    }
    words.path()
}

fn trace_filter(context: &Context, words: &mut Words) -> Result<TraceFilter> {
    let mut filter = TraceFilter::default();
    loop {
        if filter.code.is_none() && words.keyword("in") {
            filter.code = Some(traced_code(context, words)?);
        } else if filter.mode.is_none() && words.keyword("mode") {
            let name = words.word("the mode")?;
            let mode = Register::MODES.iter().zip(Mode::ALL).find(|(known, _)| known.eq_ignore_ascii_case(name));
            filter.mode = Some(mode.ok_or_else(|| words.misuse(format_args!("there is no mode '{name}'")))?.1);
        } else if words.keyword("if") {
            let text = words.text("the condition")?;
            filter.condition = Some(context.debugger.instruments.parse(text, context.symbols())?);
        } else {
            return words.end().map(|()| filter);
        }
    }
}

fn traced_code(context: &Context, words: &mut Words) -> Result<TracedCode> {
    let start = mark(context, words)?;
    if words.peek().is_none() || TRACE_FILTERS.iter().any(|keyword| words.is_next(keyword)) {
        return Ok(TracedCode::Routine(start));
    }
    let end = mark(context, words)?;
    if end.address <= start.address {
        refuse!(
            "{} does not come after {}: give the address at which the range ends, not its length",
            end.text,
            start.text
        );
    }
    Ok(TracedCode::Range([start, end]))
}

fn log_kind(words: &mut Words) -> Option<LogKind> {
    if words.keyword("swis") || words.keyword("swi") {
        Some(LogKind::Swis)
    } else if words.keyword("files") || words.keyword("file") {
        Some(LogKind::Files)
    } else {
        None
    }
}

pub(super) fn log(context: &mut Context, words: &mut Words) -> Result<()> {
    let should_stop = words.keyword("stop");
    let kind = log_kind(words);
    if should_stop || words.keyword("stop") {
        words.end()?;
        let mut last_lines = Vec::new();
        let stopped = context.debugger.instruments.call_log.stop(kind, &mut last_lines);
        last_lines.into_iter().for_each(|line| context.print(line));
        return stopped;
    }
    let kind = kind.ok_or_else(|| words.misuse("say what to log"))?;
    let mut filter = SwiFilter::default();
    while kind == LogKind::Swis && words.peek().is_some() && !words.is_next("to") {
        match words.keyword("all") {
            true => filter.has_inner_calls = true,
            false => filter.add(unquoted(words.word("the SWI")?))?,
        }
    }
    let path = if words.keyword("to") { Some(words.path()?) } else { None };
    words.end()?;
    let call_log = &mut context.debugger.instruments.call_log;
    call_log.start(kind, filter, path.as_deref(), context.files)
}
