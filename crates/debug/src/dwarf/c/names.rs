//! What a name means at one place in a program.

use std::collections::HashSet;

use crate::dwarf::model::{Block, Meaning, Names, Program, Role};
use crate::error::{Result, refuse};
use crate::syntax::nearest;

pub struct Visible<'a> {
    pub(super) program: &'a Program,
    /// The blocks of the function that the code was written in, innermost first.
    own: Vec<&'a Block>,
    /// Likewise for each function that it was inlined into. C would not see their names, so they are tried last.
    hosts: Vec<&'a Block>,
}

impl<'a> Visible<'a> {
    pub fn at(program: &'a Program, pc: u32) -> Self {
        let mut own = program.blocks_at(pc);
        let hosts = own.split_off(own.iter().position(|block| is_function(block)).map_or(0, |last| last + 1));
        Self { program, own, hosts }
    }

    /// A block's names, and those that it leaves to its original.
    fn names_of(&self, block: &'a Block) -> impl DoubleEndedIterator<Item = &'a Names> + use<'a> {
        let original = block.original.map(|original| &self.program.blocks[original].names);
        std::iter::once(&block.names).chain(original)
    }

    fn in_blocks(&self, blocks: &[&'a Block], name: &str) -> Option<Meaning> {
        blocks.iter().flat_map(|block| self.names_of(block)).find_map(|names| names.meanings.get(name).copied())
    }

    fn in_own_unit(&self, name: &str) -> Option<Meaning> {
        self.program.units[self.own.first()?.unit].names.meanings.get(name).copied()
    }

    /// A tag comes with its keyword, as `struct ship`.
    pub fn meaning(&self, name: &str) -> Result<Option<Meaning>> {
        if let Some(local) = self.in_blocks(&self.own, name) {
            return Ok(Some(local));
        }
        let global = self.global(name);
        if !matches!(global, Ok(Some(_))) {
            return self.in_blocks(&self.hosts, name).map_or(global, |meaning| Ok(Some(meaning)));
        }
        global
    }

    /// As `::name`.
    pub(super) fn global(&self, name: &str) -> Result<Option<Meaning>> {
        match (self.in_own_unit(name), self.program.shared_names.get(name)) {
            (Some(own), _) => Ok(Some(own)),
            (None, Some(None)) => refuse!("several files have their own {name}: say which, as 'file.c'::{name}"),
            (None, shared) => Ok(shared.copied().flatten()),
        }
    }

    /// As `'file.c'::name`. The file is named in full, or by the end of its path.
    pub(super) fn in_file(&self, file: &str, name: &str) -> Result<Meaning> {
        let mut found = Vec::new();
        for unit in &self.program.units {
            let Some(&meaning) = unit.names.meanings.get(name) else { continue };
            match unit.name.strip_suffix(file) {
                Some("") => return Ok(meaning),
                Some(start) if start.ends_with(['/', '\\']) => found.push(meaning),
                _ => {}
            }
        }
        match found[..] {
            [only] => Ok(only),
            [] => refuse!("no file called {file} has a {name} outside its functions"),
            _ => refuse!("several files are called {file}: give more of its path"),
        }
    }

    /// The variables of the blocks that their names lead to, a function at a time, each from the outside in.
    pub(super) fn locals(&self) -> Vec<usize> {
        let functions = std::iter::once(&self.own[..]).chain(self.hosts.split_inclusive(|block| is_function(block)));
        let blocks = functions.flat_map(|blocks| blocks.iter().rev());
        let mut listed = HashSet::new();
        let is_seen =
            |index: &usize| self.meaning(&self.program.variables[*index].name) == Ok(Some(Meaning::Variable(*index)));
        blocks
            .flat_map(|block| self.variables_of(block))
            .filter(|index| is_seen(index) && listed.insert(*index))
            .collect()
    }

    /// In the order of its original, since a copy's may be any. One may come twice.
    fn variables_of(&self, block: &'a Block) -> impl Iterator<Item = usize> {
        let declared = self.names_of(block).rev().flat_map(|names| &names.variables);
        declared.filter_map(move |index| match self.in_blocks(&[block], &self.program.variables[*index].name) {
            Some(Meaning::Variable(index)) => Some(index),
            _ => None,
        })
    }

    pub(super) fn refuse_unknown<T>(&self, name: &str) -> Result<T> {
        let locals = self.locals().into_iter().map(|index| self.program.variables[index].name.as_str());
        match nearest(name, locals.chain(self.program.shared_names.keys().map(String::as_str))) {
            // A name of one letter is as near to any other.
            Some(alike) if name.len() > 1 => refuse!("there is no variable '{name}' here: did you mean '{alike}'?"),
            _ => refuse!("there is no variable '{name}' here: 'locals' and 'globals' list them"),
        }
    }
}

fn is_function(block: &Block) -> bool {
    !matches!(block.role, Role::Braces)
}
