//! Columns that name the rows, and so can teach nothing.

/// Fewer different words than this do not show that a column is an ID.
const MIN_IDS: usize = 8;

/// Whether a column of text is an ID, given its `distinct` values in the cells that are `present`.
pub fn is_text_identifier(name: &str, distinct: usize, present: usize) -> bool {
    let is_named_so = is_id_name(name) && distinct == present;
    let is_nearly_unique = distinct >= MIN_IDS && 10 * distinct >= 9 * present;
    is_named_so || is_nearly_unique
}

/// A name's words in lower case, split at punctuation and before capitals.
pub(crate) fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a column is named as IDs are.
pub fn is_id_name(name: &str) -> bool {
    let words = name_words(name);
    matches!(&words[..], [only] if ["index", "row", "rowid", "rownames", "name"].contains(&&**only))
        || words.iter().any(|word| ["id", "uuid", "identifier"].contains(&&**word))
}
