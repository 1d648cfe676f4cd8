//! The syntax of one model or step, `name[:option]...`, and the registries that give it meaning.

use std::any::Any;

use steelyard_data::choose;

use crate::Error;

/// One `name[:option]...`, whose options are taken as they are understood.
pub(crate) struct Options<'a> {
    spec: &'a str,
    name: &'a str,
    given: Vec<(&'a str, Option<&'a str>)>,
    offered: Vec<(&'static str, ())>,
}

/// One line of a registry: a model or a step, as the parser, the help and the tests know it.
pub(crate) struct Entry<T> {
    pub(crate) help: SpecHelp,
    pub(crate) build: fn(&mut Options<'_>) -> Result<T, Error>,
}

/// What the help says of a model or of a step of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecHelp {
    /// Its name.
    pub name: &'static str,
    /// Its options, such as `[:k=3]`.
    pub options: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    /// Specs that show it at work. The tests run every one.
    pub examples: &'static [&'static str],
}

/// Equality for models and steps, whose own types are hidden behind a trait.
pub(crate) trait DynEq: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> DynEq for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// Builds what `spec` names, and refuses options that `build` did not ask for. `build` is given the
/// name's index in `catalogue`.
pub(crate) fn parse<T>(
    what: &'static str,
    spec: &str,
    catalogue: impl Iterator<Item = SpecHelp>,
    build: impl FnOnce(usize, &mut Options<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut parts = spec.split(':').map(str::trim);
    let name = parts.next().unwrap_or_default();
    let given = parts.map(|option| match option.split_once('=') {
        Some((key, value)) => (key.trim(), Some(value.trim())),
        None => (option, None),
    });
    let mut options = Options { spec, name, given: given.collect(), offered: Vec::new() };
    let known: Vec<(&str, usize)> = catalogue.map(|help| help.name).zip(0..).collect();
    let built = build(choose(what, &name.replace('_', "-"), &known)?, &mut options)?;
    options.finish().map(|()| built)
}

impl<'a> Options<'a> {
    pub(crate) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Spec { spec: self.spec.trim().to_owned(), problem: problem.into() }
    }

    fn take(&mut self, key: &'static str) -> Option<Option<&'a str>> {
        self.offered.push((key, ()));
        let place = self.given.iter().position(|(given, _)| given.eq_ignore_ascii_case(key))?;
        Some(self.given.remove(place).1)
    }

    pub(crate) fn flag(&mut self, key: &'static str) -> Result<bool, Error> {
        match self.take(key) {
            Some(Some(_)) => Err(self.error(format!("{key} takes no value; write :{key}"))),
            given => Ok(given.is_some()),
        }
    }

    /// An option's value, if it is given. `read` gives `None` for a value that is not `allowed`.
    pub(crate) fn value<T>(
        &mut self,
        key: &'static str,
        allowed: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let error = || format!("{key} must be {allowed}; write :{key}=VALUE");
        let given = self.take(key);
        given.map(|value| value.and_then(&read).ok_or_else(|| self.error(error()))).transpose()
    }

    pub(crate) fn count(&mut self, key: &'static str, default: usize) -> Result<usize, Error> {
        Ok(self.optional_count(key)?.unwrap_or(default))
    }

    pub(crate) fn optional_count(&mut self, key: &'static str) -> Result<Option<usize>, Error> {
        let read = |text: &str| text.parse().ok().filter(|count| (1..=100_000).contains(count));
        self.value(key, "a whole number from 1 to 100000", read)
    }

    fn finish(self) -> Result<(), Error> {
        let Some((stray, _)) = self.given.first() else { return Ok(()) };
        Err(self.error(match choose("option", stray, &self.offered) {
            _ if self.offered.is_empty() => format!("{} takes no options", self.name),
            Ok(()) => format!("{stray} is given twice"),
            Err(unknown) => unknown.to_string(),
        }))
    }
}

/// Reads a finite number that passes `test`.
pub(crate) fn number(test: impl Fn(f64) -> bool) -> impl Fn(&str) -> Option<f64> {
    move |text| text.parse().ok().filter(|&value: &f64| value.is_finite() && test(value))
}

/// Reads `auto` as `Some(None)`, or else a finite number that passes `test`.
pub(crate) fn auto_or(test: fn(f64) -> bool) -> impl Fn(&str) -> Option<Option<f64>> {
    move |text| match text.eq_ignore_ascii_case("auto") {
        true => Some(None),
        false => number(test)(text).map(Some),
    }
}
