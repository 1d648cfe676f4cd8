use crate::Error;

/// The known name that `typed` is most likely a slip for, if any is close.
pub fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness > 0.7)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, name)| name)
}

/// The value that `typed` names, whatever its letter case.
///
/// # Errors
/// If it names none; the message suggests the nearest and lists the choices.
pub fn choose<T: Clone>(what: &'static str, typed: &str, known: &[(&str, T)]) -> Result<T, Error> {
    let typed = typed.trim();
    if let Some((_, value)) = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed)) {
        return Ok(value.clone());
    }
    let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
    let choices = names.join(", ");
    let advice = match nearest_name(typed, names) {
        Some(nearest) => format!("did you mean '{nearest}'? The choices are {choices}"),
        None => format!("the choices are {choices}"),
    };
    Err(Error::UnknownName { what, found: typed.to_owned(), advice })
}
