//! A script's own names for numbers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::error::{Result, refuse};
use crate::inspect::Expression;

#[derive(Default)]
pub(crate) struct Variables {
    defined: BTreeMap<String, Arc<AtomicI64>>,
    /// Those of the repeats round the present command, outermost first.
    pub counters: Vec<(String, u32)>,
}

/// Refuses what an expression would not take as one name.
pub(crate) fn check_spelling(name: &str) -> Result<()> {
    let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_alphanumeric() || character == '_');
    if !is_word {
        refuse!("'{name}' cannot be a name: use letters, digits and _, and start with a letter");
    }
    Ok(())
}

/// Refuses what cannot be the name of a variable or a counter.
pub fn check_own_name(name: &str) -> Result<()> {
    check_spelling(name)?;
    if Expression::is_reserved(name) {
        refuse!("'{name}' has a meaning already: choose another name");
    }
    Ok(())
}

impl Variables {
    pub(crate) fn define(&mut self, name: &str, value: i64) -> Result<()> {
        check_own_name(name)?;
        if self.counters.iter().any(|(counter, _)| counter == name) {
            refuse!("'{name}' is the counter of a repeat: choose another name");
        }
        self.defined.entry(name.to_owned()).or_default().store(value, Ordering::Relaxed);
        Ok(())
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = (&str, i64)> {
        self.defined.iter().map(|(name, value)| (name.as_str(), value.load(Ordering::Relaxed)))
    }

    /// A condition follows a variable as it changes, but keeps the value that a counter had.
    pub(super) fn named(&self, name: &str) -> Option<Expression> {
        match self.counters.iter().rfind(|(counter, _)| counter == name) {
            Some((_, value)) => Some(fixed((*value).into())),
            None => self.defined.get(name).cloned().map(Expression::Variable),
        }
    }
}

pub(super) fn fixed(value: i64) -> Expression {
    Expression::Variable(Arc::new(AtomicI64::new(value)))
}
