//! Guessing what a misspelt word was meant to be.

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let allowed = if word.len() > 4 { 2 } else { 1 };
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .min()
        .and_then(|(distance, candidate)| (distance <= allowed).then_some(candidate))
}
