//! Spelling a type as C does.

use super::types::LONGEST_CHAIN;
use super::{Definition, Length, Type, Types};

/// How many parameters are spelt out in one name, those of parameters that are themselves functions included.
const MOST_PARAMETERS: usize = 16;

impl Types {
    /// Such as `const char *`, `int [2][3]` or `void (*)(int)`.
    pub fn name(&self, of: Type) -> String {
        self.spell(of, &mut { MOST_PARAMETERS })
    }

    /// Works from the outside in, wrapping the *declarator*: all that is written after the type that it ends at.
    fn spell(&self, mut of: Type, parameters_left: &mut usize) -> String {
        let mut declarator = "*".repeat(of.pointers.into());
        let mut qualifiers: Vec<&str> = Vec::new();
        let mut base = "?";
        for _ in 0..LONGEST_CHAIN {
            match self.definition(of) {
                Definition::Qualified { keyword, target } => {
                    // An array's qualifier is given for its elements too.
                    qualifiers.retain(|other| other != keyword);
                    qualifiers.push(keyword);
                    of = *target;
                }
                Definition::Pointer(target) => {
                    let own: String = qualifiers.drain(..).map(|keyword| format!("{keyword} ")).collect();
                    declarator = format!("*{own}{declarator}").trim_end().to_owned();
                    of = *target;
                }
                Definition::Array { element, length } => {
                    let length = if let Length::Known(length) = length { Some(*length) } else { of.length };
                    let length = length.map(|length| length.to_string()).unwrap_or_default();
                    declarator = format!("{}[{length}]", bracketed(declarator));
                    of = *element;
                }
                Definition::Function { returns, parameters, is_variadic } => {
                    let list = self.spell_parameters(parameters, *is_variadic, parameters_left);
                    declarator = format!("{}({list})", bracketed(declarator));
                    of = *returns;
                }
                Definition::Void => {
                    base = "void";
                    break;
                }
                Definition::Integer { name, .. }
                | Definition::Float { name, .. }
                | Definition::Record { name, .. }
                | Definition::Typedef { name, .. }
                | Definition::Unknown { name, .. } => {
                    base = name;
                    break;
                }
            }
        }
        qualifiers.extend([base, &declarator]);
        qualifiers.join(" ").trim_end().to_owned()
    }

    fn spell_parameters(&self, parameters: &[Type], is_variadic: bool, parameters_left: &mut usize) -> String {
        let shown = parameters.len().min(*parameters_left);
        *parameters_left -= shown;
        let mut names: Vec<String> = parameters[..shown].iter().map(|one| self.spell(*one, parameters_left)).collect();
        if is_variadic || shown < parameters.len() {
            names.push("...".into());
        }
        if names.is_empty() { "void".into() } else { names.join(", ") }
    }
}

/// `[]` and `()` bind more tightly than `*`.
fn bracketed(declarator: String) -> String {
    if declarator.starts_with('*') { format!("({declarator})") } else { declarator }
}
