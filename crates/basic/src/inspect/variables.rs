//! Variables and expressions as one of the calls sees them.

use std::collections::BTreeMap;
use std::ops::Range;

use syracuse_machine::Machine;
use syracuse_riscos::basic::expand;
use syracuse_riscos::charset;

use super::{Inspector, Outline, evaluate};
use crate::fault::{self, Result};
use crate::number::Format;
use crate::runtime::arrays::Array;
use crate::runtime::routines::Routine;
use crate::runtime::{Interpreter, Kind, LONGEST_STRING, Place, Scalar, Value, workspace};

/// Every digit that a real has, whatever the program has put in `@%`.
const ALL_DIGITS: Format = Format(0x0A00);
/// How many of an array's elements stand for its value.
const FIRST_ELEMENTS: u32 = 6;

/// BASIC's own words for what went wrong.
type Outcome<T> = std::result::Result<T, &'static str>;

/// A variable or a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// An expression that gives it.
    pub name: String,
    /// As it would be written in a program.
    pub value: String,
    pub type_name: &'static str,
    /// Its address and size.
    pub place: Option<(u32, u32)>,
    /// How many elements it has, if it is an array.
    pub elements: u32,
    /// A number's value, cut to a whole one, if that fits.
    pub integer: Option<i32>,
    /// A string's characters.
    pub text: Option<String>,
}

fn written(value: &Value) -> String {
    match value {
        Value::Integer(integer) => integer.to_string(),
        Value::Text(text) => format!("\"{}\"", charset::text(text).replace('"', "\"\"")),
        other => other.number().map(|number| charset::text(&ALL_DIGITS.print(number))).unwrap_or_default(),
    }
}

fn show_value(basic: &mut Interpreter, name: String, value: &Value) -> Shown {
    let type_name = match value {
        Value::Integer(_) => "integer",
        Value::Text(_) => "string",
        _ => "real",
    };
    let (integer, text) = (basic.integer_of(value).ok(), value.text().ok().map(charset::text));
    Shown { name, value: written(value), type_name, place: None, elements: 0, integer, text }
}

fn show_place(basic: &mut Interpreter, name: String, place: Place) -> Result<Shown> {
    let Kind::Array(scalar) = place.kind else {
        let value = basic.load(place)?;
        let size = match place.kind {
            Kind::Byte => 1,
            Kind::Integer => Scalar::Integer.size(),
            Kind::TextInPlace => value.text()?.len() as u32 + 1,
            _ => Scalar::Real.size(),
        };
        return Ok(Shown { place: Some((place.address, size)), ..show_value(basic, name, &value) });
    };
    let type_name = match scalar {
        Scalar::Integer => "integer array",
        Scalar::Real => "real array",
        Scalar::Text => "string array",
    };
    let empty =
        Shown { name, value: "undimensioned".into(), type_name, place: None, elements: 0, integer: None, text: None };
    let Ok(array) = basic.array(place) else { return Ok(empty) };
    let mut first = Vec::new();
    for index in 0..array.count.min(FIRST_ELEMENTS) {
        first.push(written(&basic.load(array.element(index))?));
    }
    first.extend((array.count > FIRST_ELEMENTS).then(|| "...".to_owned()));
    let value = format!("({}) {}", subscripts(&array, array.count.saturating_sub(1)), first.join(", "));
    Ok(Shown {
        value,
        place: Some((array.element(0).address, array.count * scalar.size())),
        elements: array.count,
        ..empty
    })
}

/// Those of an element, with commas between.
fn subscripts(array: &Array, mut index: u32) -> String {
    let mut subscripts = Vec::new();
    for size in array.dimensions.iter().rev() {
        subscripts.insert(0, (index % size).to_string());
        index /= size;
    }
    subscripts.join(",")
}

/// Every variable that exists, with its name. The resident integers come first.
fn all_variables(basic: &mut Interpreter) -> Vec<(String, Place)> {
    let resident = |letter: u8| {
        (format!("{}%", char::from(letter)), Place { address: workspace::resident(letter), kind: Kind::Integer })
    };
    let mut all: Vec<_> = (b'A'..=b'Z').map(resident).collect();
    for initial in b'A'..=b'z' {
        for (name, place) in basic.variables_starting(initial).unwrap_or_default() {
            let closing = if place.kind.is_array() { ")" } else { "" };
            all.push((charset::text(name.bytes()) + closing, place));
        }
    }
    all
}

impl Inspector<'_> {
    /// An interpreter that can change a copy of the machine, with the stack where it is.
    fn running<'m>(&self, copy: &'m mut Machine) -> Interpreter<'m> {
        let mut basic = Interpreter::new(copy);
        basic.sp = self.basic.sp;
        basic.leave_assembler();
        basic
    }

    /// The values that the calls inside this one have hidden from it, the innermost's first.
    fn hidden_from(&self, call: usize) -> Vec<(Place, Value)> {
        if call == 0 { Vec::new() } else { self.calls().into_iter().take(call).flat_map(|call| call.locals).collect() }
    }

    /// Lets `look` see the variables as a call does, counting from the innermost.
    fn within<T>(&self, call: usize, look: impl FnOnce(&mut Interpreter) -> Result<T>) -> Outcome<T> {
        let hidden = self.hidden_from(call);
        let seen = if hidden.is_empty() {
            let mut basic = Interpreter::looking_at(&self.basic.machine);
            basic.sp = self.basic.sp;
            look(&mut basic)
        } else {
            let mut copy = Machine::clone(&self.basic.machine);
            let mut basic = self.running(&mut copy);
            hidden.iter().try_for_each(|(place, value)| basic.store(*place, value)).and_then(|()| look(&mut basic))
        };
        seen.map_err(|fault| fault.message)
    }

    /// A call's parameters and LOCAL variables.
    pub fn locals(&self, call: usize) -> Vec<Shown> {
        let Some(own) = self.calls().into_iter().nth(call) else { return Vec::new() };
        let routine = Outline::of(self).routine_name(&own).map(str::to_owned);
        let mut places: Vec<Place> = own.locals.iter().rev().map(|(place, _)| *place).collect();
        let shown = self.within(call, |basic| {
            // The parameters were stacked last first.
            let is_it = |(name, _): &(Vec<u8>, Routine)| Some(charset::text(&expand(name))) == routine;
            let count = basic.routines()?.into_iter().find(is_it).map_or(Ok(0), |(_, it)| basic.formal_count(it))?;
            places.get_mut(..count as usize).unwrap_or_default().reverse();
            let mut names: BTreeMap<u32, String> =
                all_variables(basic).into_iter().map(|(name, place)| (place.address, name)).collect();
            let named = places.iter().filter_map(|place| Some((names.remove(&place.address)?, *place)));
            Ok(named.filter_map(|(name, place)| show_place(basic, name, place).ok()).collect())
        });
        shown.unwrap_or_default()
    }

    /// Every variable as the main program sees it, by name. Of `A%` to `Z%`, those that are zero are left out.
    pub fn globals(&self) -> Vec<Shown> {
        let shown = self.within(self.calls().len() - 1, |basic| {
            let is_unused = |shown: &Shown| {
                shown.integer == Some(0) && shown.place.is_some_and(|(address, _)| address < workspace::END)
            };
            let all = all_variables(basic).into_iter().filter_map(|(name, place)| show_place(basic, name, place).ok());
            Ok(all.filter(|shown| !is_unused(shown)).collect::<Vec<_>>())
        });
        let mut shown = shown.unwrap_or_default();
        shown.sort_by_cached_key(|shown| shown.name.to_lowercase());
        shown
    }

    pub fn show(&self, call: usize, text: &str) -> Outcome<Shown> {
        self.within(call, |basic| match evaluate::place_or_value(basic, text)? {
            Value::Place(place) => show_place(basic, text.to_owned(), place),
            value => Ok(show_value(basic, text.to_owned(), &value)),
        })
    }

    /// As IF would judge it, in the innermost call.
    pub fn is_true(&self, text: &str) -> Outcome<bool> {
        self.within(0, |basic| {
            let value = evaluate::value(basic, text)?;
            Ok(basic.integer_of(&value)? != 0)
        })
    }

    /// Some of the elements of an array, such as `grid%()`, with the last subscript changing fastest.
    pub fn elements(&self, call: usize, text: &str, range: Range<u32>) -> Outcome<Vec<Shown>> {
        self.within(call, |basic| {
            let Value::Place(place) = evaluate::place_or_value(basic, text)? else { return Err(fault::ARRAY_NEEDED) };
            let array = basic.array(place)?;
            let name = text.trim().trim_end_matches(')');
            let element =
                |index| show_place(basic, format!("{name}{})", subscripts(&array, index)), array.element(index));
            (range.start..range.end.min(array.count)).map(element).collect()
        })
    }

    /// The writes to memory, by address, that give a variable the value of an expression.
    pub fn assignment(&self, call: usize, variable: &str, value: &str) -> Outcome<Vec<(u32, Vec<u8>)>> {
        let (place, value) = self.within(call, |basic| {
            let Value::Place(place) = evaluate::place_or_value(basic, variable)? else { return Err(fault::MISTAKE) };
            if place.kind.is_array() {
                return Err(fault::ARRAY_NOT_ALLOWED);
            }
            Ok((place, evaluate::value(basic, value)?))
        })?;
        if self.hidden_from(call).iter().any(|(hidden, _)| *hidden == place) {
            return Err("An inner call has made it LOCAL");
        }
        let mut copy = Machine::clone(&self.basic.machine);
        let mut basic = self.running(&mut copy);
        basic.set(workspace::OPTION, self.basic.get(workspace::OPTION));
        basic.store(place, &value).map_err(|fault| fault.message)?;
        // A string may move, which changes the lists of free blocks and the end of the heap.
        let own = place.address..place.address.saturating_add(LONGEST_STRING as u32 + 1);
        let heap = if place.kind == Kind::Text {
            workspace::REPORT..basic.get(workspace::HEAP_END).min(basic.sp)
        } else {
            0..0
        };
        let mut writes: Vec<(u32, Vec<u8>)> = Vec::new();
        for address in heap.clone().chain(own.filter(|address| !heap.contains(address))) {
            let (Ok(old), Ok(new)) = (self.basic.byte(address), basic.byte(address)) else { continue };
            match writes.last_mut() {
                _ if old == new => {}
                Some((start, bytes)) if *start + bytes.len() as u32 == address => bytes.push(new),
                _ => writes.push((address, vec![new])),
            }
        }
        Ok(writes)
    }
}
