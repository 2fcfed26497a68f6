//! Font identifiers, such as `\FTrinity.Medium\ELatin1`.

use syracuse_kernel::Result;

use super::errors;
use crate::geometry::Matrix;

pub const NAME: char = 'F';
const LOCAL_NAME: char = 'f';
const ENCODING: char = 'E';
const MATRIX: char = 'M';

pub struct Field<'a> {
    pub qualifier: char,
    pub value: &'a str,
    /// How many characters come before the value.
    pub position: usize,
}

/// A name at the start needs no qualifier.
pub fn fields(text: &str) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    let mut position = 0;
    for (index, piece) in text.split('\\').enumerate() {
        let mut characters = piece.chars();
        if index == 0 && !piece.is_empty() {
            fields.push(Field { qualifier: NAME, value: piece, position });
        } else if let Some(qualifier) = characters.next() {
            fields.push(Field { qualifier, value: characters.as_str(), position: position + 1 });
        }
        position += piece.chars().count() + 1;
    }
    fields
}

pub struct Identifier {
    pub name: String,
    /// What to call it in an error.
    pub local_name: String,
    /// In lower case.
    pub encoding: Option<String>,
    pub matrix: Matrix,
}

impl Identifier {
    pub fn parse(text: &str) -> Result<Self> {
        let fields = fields(text);
        let value = |qualifier| fields.iter().find(|field| field.qualifier == qualifier).map(|field| field.value);
        let first_word = |value: &str| value.split(' ').next().unwrap_or_default().to_owned();
        let name = first_word(value(NAME).or(text.is_empty().then_some("")).ok_or_else(errors::no_name)?);
        let local_name = value(LOCAL_NAME).and_then(|value| value.split_once(' ')).map(|(_territory, name)| name);
        Ok(Self {
            local_name: local_name.unwrap_or(&name).into(),
            name,
            encoding: value(ENCODING).map(|value| first_word(value).to_ascii_lowercase()),
            matrix: value(MATRIX).map_or(Some(Matrix::default()), parse_matrix).ok_or_else(errors::bad_matrix)?,
        })
    }
}

fn parse_matrix(text: &str) -> Option<Matrix> {
    let numbers: Option<Vec<i32>> = text.split_ascii_whitespace().map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok().map(Matrix)
}
