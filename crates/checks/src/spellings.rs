//! Spellings of one value that differ only in letter case or outer spaces.

use foldhash::HashMap;

/// For each of the distinct `spellings`, the index of the commonest one of its value. `counts` are
/// their rows.
///
/// Where that would leave a single value, as of the genotypes `AA`, `Aa` and `aa`, each is its own.
pub fn usual_spellings(spellings: &[impl AsRef<str>], counts: &[usize]) -> Vec<usize> {
    let keys: Vec<String> =
        spellings.iter().map(|text| text.as_ref().trim().to_lowercase()).collect();
    let mut usual: HashMap<&str, usize> = HashMap::default();
    let rank = |index: usize| (std::cmp::Reverse(counts[index]), spellings[index].as_ref());
    for (index, key) in keys.iter().enumerate() {
        let best = usual.entry(key).or_insert(index);
        if rank(index) < rank(*best) {
            *best = index;
        }
    }
    if usual.len() == 1 {
        return (0..keys.len()).collect();
    }
    keys.iter().map(|key| usual[key.as_str()]).collect()
}
