//! The program's frames, source and variables, whether it is in assembler, C or BASIC.

use std::ops::Range;
use std::path::Path;

use syracuse_basic::inspect::{Call, Inspector, Outline};
use syracuse_machine::Machine;
use syracuse_media::text::printable;
use syracuse_timeline::{Register, Timeline};

use super::Debugger;
use crate::basic;
use crate::breakpoints::basic_error;
use crate::dwarf::{DebugInfo, Scope};
use crate::error::{Error, Result, refuse};
use crate::inspect::{CallFrame, call_frames};
use crate::source::{Frame, Language, SourceRow, SourceText};
use crate::symbols::SourcePlace;
use crate::variable::{Assignment, Variable};

/// What knows one frame's variables.
enum Holder<'a> {
    Basic(Inspector<'a>),
    C(&'a DebugInfo, Scope<'a>),
    /// There are only registers, symbols and memory.
    Machine,
}

impl Debugger {
    /// Whether BASIC is what the machine is doing, so that frames and steps are BASIC's.
    pub fn is_in_basic(&self, machine: &Machine) -> bool {
        basic::is_in_control(machine)
    }

    /// The routines that led here, innermost first.
    pub fn frames(&self, machine: &Machine) -> Vec<Frame> {
        match Inspector::of(machine).filter(Inspector::is_in_control) {
            Some(basic) => self.basic_frames(machine, &basic),
            None => call_frames(machine, self.symbols()).iter().map(|frame| self.machine_frame(frame)).collect(),
        }
    }

    fn basic_frames(&self, machine: &Machine, basic: &Inspector) -> Vec<Frame> {
        let outline = Outline::of(basic);
        let listing = self.listing.as_ref().filter(|listing| listing.is_in_memory(basic));
        let frame = |call: &Call| {
            let name = match (call.is_subroutine, outline.routine_name(call)) {
                (true, _) => "GOSUB".to_owned(),
                (_, Some(name)) => printable(name),
                (_, None) => "main program".to_owned(),
            };
            let place = outline.line_holding(call.statement).map(|(text, line)| basic::place_of(listing, text, &line));
            Frame { name, pc: machine.cpu().pc(), place, language: Language::Basic }
        };
        basic.calls().iter().map(frame).collect()
    }

    fn machine_frame(&self, frame: &CallFrame) -> Frame {
        let symbols = self.symbols();
        let place =
            symbols.place_containing(frame.pc).map(|place| (symbols.files()[place.file].path.clone(), place.line));
        let is_c = symbols.debug_info().is_some_and(|info| info.is_c_at(frame.pc));
        let inlined = symbols.debug_info().and_then(|info| info.inlined_at(frame.pc).first().copied());
        let name = frame.name(symbols);
        Frame {
            name: inlined.map_or(name.clone(), |inlined| format!("{} (inlined in {name})", printable(inlined))),
            pc: frame.pc,
            place,
            language: if is_c { Language::C } else { Language::Machine },
        }
    }

    /// The rows of a file that a frame or a breakpoint names.
    pub fn source_text(&self, machine: &Machine, path: &Path) -> Option<SourceText> {
        if let Some(listing) = self.listing.as_ref().filter(|listing| listing.path == path) {
            return Some(listing.source());
        }
        let symbols = self.symbols();
        let Some(file) = symbols.files().iter().position(|file| file.path == path) else {
            return basic::source_text(&Inspector::of(machine)?, path);
        };
        let row = |(text, line): (&String, u32)| {
            let address = symbols.address_of_line(SourcePlace { file, line });
            SourceRow { text: text.clone(), number: None, address, can_break: address.is_some() }
        };
        Some(SourceText {
            rows: symbols.files()[file].lines.iter().zip(1..).map(row).collect(),
            is_on_host: path.is_absolute() && !symbols.files()[file].lines.is_empty(),
        })
    }

    /// BASIC's variables outlast its program, and can be seen from machine code that it has called.
    fn holder<'a>(&'a self, machine: &'a Machine, frame: usize) -> Result<Holder<'a>> {
        let info = self.symbols().debug_info();
        match (Inspector::of(machine), info) {
            (Some(basic), _) if basic.is_in_control() => match basic.calls().len() {
                count if frame < count => Ok(Holder::Basic(basic)),
                _ => Err(no_frame(frame)),
            },
            (_, Some(info)) => {
                let frames = call_frames(machine, self.symbols());
                let CallFrame { pc, registers, .. } = *frames.get(frame).ok_or_else(|| no_frame(frame))?;
                Ok(Holder::C(info, Scope { machine, pc, registers }))
            }
            (Some(basic), None) if frame == 0 => Ok(Holder::Basic(basic)),
            _ => Ok(Holder::Machine),
        }
    }

    /// A frame's parameters and local variables.
    pub fn locals(&self, machine: &Machine, frame: usize) -> Vec<Variable> {
        match self.holder(machine, frame) {
            Ok(Holder::Basic(basic)) => basic.locals(frame).into_iter().map(basic::variable).collect(),
            Ok(Holder::C(info, scope)) => info.locals(&scope),
            Ok(Holder::Machine) | Err(_) => Vec::new(),
        }
    }

    /// In BASIC they are as the outermost frame sees them, which is where their members are to be asked for.
    pub fn globals(&self, machine: &Machine) -> Vec<Variable> {
        match self.holder(machine, 0) {
            Ok(Holder::Basic(basic)) => basic.globals().into_iter().map(basic::variable).collect(),
            Ok(Holder::C(info, scope)) => info.globals(&scope),
            Ok(Holder::Machine) | Err(_) => Vec::new(),
        }
    }

    /// An expression in a frame's language. Outside BASIC, one with none of the program's names is tried as one of the debugger's own.
    pub fn variable(&self, machine: &Machine, frame: usize, text: &str) -> Result<Variable> {
        let as_word = || {
            let value = format!("&{:08X}", self.evaluate(machine, text)?);
            Ok(Variable { name: printable(text), path: text.to_owned(), value, size: 4, ..Variable::default() })
        };
        let (found, has_its_names) = match self.holder(machine, frame)? {
            Holder::Basic(basic) => {
                let shown = basic.show(frame, text).map_err(|cause| basic_error(text, cause));
                (shown.map(basic::variable), basic.is_in_control())
            }
            Holder::C(info, scope) => (info.evaluate(&scope, text), info.knows_any(scope.pc, text)),
            Holder::Machine => return as_word(),
        };
        // The registers are the innermost frame's alone.
        let may_be_ours = frame == 0 && !has_its_names;
        found.or_else(|error| if may_be_ours { as_word().map_err(|_: Error| error) } else { Err(error) })
    }

    /// Some of a variable's fields or elements.
    pub fn members(&self, machine: &Machine, frame: usize, text: &str, range: Range<u32>) -> Result<Vec<Variable>> {
        match self.holder(machine, frame)? {
            Holder::Basic(basic) => {
                let elements = basic.elements(frame, text, range).map_err(|cause| basic_error(text, cause))?;
                Ok(elements.into_iter().map(basic::variable).collect())
            }
            Holder::C(info, scope) => info.members(&scope, text, range),
            Holder::Machine => Ok(Vec::new()),
        }
    }

    /// Gives a variable the value of an expression, as its language would.
    pub fn assign(&mut self, timeline: &mut Timeline, frame: usize, text: &str, value: &str) -> Result<()> {
        let writes = match self.holder(timeline.machine(), frame)? {
            Holder::Basic(basic) => {
                let failed = |cause| basic_error(&format!("{text} = {value}"), cause);
                basic.assignment(frame, text, value).map_err(failed)?
            }
            Holder::C(info, scope) => match info.assignment(&scope, text, value)? {
                Assignment::Memory { address, bytes } => vec![(address, bytes)],
                Assignment::Register { .. } if frame > 0 => {
                    refuse!("{text} is in a register, which can be set only in the innermost frame: 'finish' goes out")
                }
                Assignment::Register { number, value } => {
                    timeline.set_register(Register::Current(number), value);
                    return Ok(());
                }
            },
            Holder::Machine => refuse!("only C and BASIC have variables: 'set' changes a register, and 'poke' memory"),
        };
        writes.into_iter().try_for_each(|(address, bytes)| self.poke(timeline, address, bytes))
    }

    /// Where the machine is, on one line: the address or BASIC's line, and the source or else the instruction.
    pub fn whereabouts(&self, machine: &Machine) -> String {
        if let Some(mut basic) = Inspector::of(machine).filter(Inspector::is_in_control) {
            let error =
                basic.raised_error().map(|error| format!("{} at ", printable(&error.message))).unwrap_or_default();
            if let Some((text, line)) = basic.line_holding(basic.present_statement()) {
                let name = basic::line_name(&text, &line);
                return format!("{error}{name}: {}", printable(basic.listed(&line).trim()));
            }
        }
        let (symbols, pc) = (self.symbols(), machine.cpu().pc());
        let instruction = self.code_line(machine, pc).map(|line| line.text).unwrap_or_default();
        let place = symbols.place_containing(pc);
        let source = place.and_then(|place| symbols.text_of(place)).map(str::trim);
        let line = place.map(|place| format!("  {}", symbols.describe_line(place))).unwrap_or_default();
        match source {
            Some(source) if symbols.place_at(pc).is_some() => format!("{}{line}  {source}", symbols.place(pc)),
            _ => format!("{}{line}  {instruction}", symbols.place(pc)),
        }
    }
}

fn no_frame(frame: usize) -> Error {
    Error::refused(format_args!("there is no frame {frame}: 'stack' shows them, from 0"))
}
