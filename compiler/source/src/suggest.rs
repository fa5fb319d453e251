//! Finds the name that a misspelt one was meant to be.

/// Comparing two names takes the product of their lengths, so longer ones are not compared.
const LONGEST_NAME: usize = 256;

/// The candidate closest to `name`, if it is within one edit for every three characters.
/// Letter case is free, and the first of equally close candidates wins.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let wanted = name.to_lowercase();
    let allowed = wanted.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != name)
        .filter(|candidate| name.len().max(candidate.as_ref().len()) <= LONGEST_NAME)
        .map(|candidate| {
            (strsim::osa_distance(&wanted, &candidate.as_ref().to_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_swap_is_one_edit() {
        assert_eq!(nearest("nmae", ["same", "name"]), Some("name"));
    }

    #[test]
    fn huge_names_are_not_compared() {
        assert_eq!(nearest(&"a".repeat(1_000_000), ["a".repeat(1_000_001)]), None);
    }

    #[test]
    fn short_names_match_only_in_another_case() {
        assert_eq!(nearest("x", ["y"]), None);
        assert_eq!(nearest("x", ["y", "X"]), Some("X"));
    }
}
