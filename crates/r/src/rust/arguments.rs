//! The named elements of a list from R, each checked for its type.

use std::str::FromStr;

use steelyard::{Aim, Error, Options};

use crate::value::Value;

#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(&'a [(String, Value)]);

fn must_be(name: &str, what: &str) -> Error {
    Error::Input(format!("`{name}` must be {what}"))
}

impl<'a> Arguments<'a> {
    /// Anything but a list has no elements.
    pub(crate) fn new(list: &'a Value) -> Self {
        Self(if let Value::List(elements) = list { elements } else { &[] })
    }

    fn get(self, name: &str) -> &'a Value {
        self.0.iter().find(|(own, _)| own == name).map_or(&Value::Null, |(_, value)| value)
    }

    pub(crate) fn has(self, name: &str) -> bool {
        !matches!(self.get(name), Value::Null)
    }

    pub(crate) fn is_true(self, name: &str) -> bool {
        matches!(self.get(name), Value::Truth(true))
    }

    pub(crate) fn within(self, name: &str) -> Self {
        Self::new(self.get(name))
    }

    /// Its elements, which are lists too, with their names.
    pub(crate) fn each(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0.iter().map(|(name, value)| (name.as_str(), Self::new(value)))
    }

    pub(crate) fn bytes(self, name: &str) -> &'a [u8] {
        if let Value::Bytes(bytes) = self.get(name) { bytes } else { &[] }
    }

    pub(crate) fn texts(self, name: &str) -> Result<&'a [String], Error> {
        match self.get(name) {
            Value::Null => Ok(&[]),
            Value::Texts(texts) => Ok(texts),
            _ => Err(must_be(name, "a character vector")),
        }
    }

    pub(crate) fn text(self, name: &str) -> Result<Option<&'a str>, Error> {
        match self.get(name) {
            Value::Null => Ok(None),
            Value::Texts(texts) if texts.len() == 1 => Ok(Some(&texts[0])),
            _ => Err(must_be(name, "one string")),
        }
    }

    pub(crate) fn required(self, name: &str) -> Result<&'a str, Error> {
        self.text(name)?.ok_or_else(|| must_be(name, "given"))
    }

    pub(crate) fn parsed<T: FromStr<Err: ToString>>(self, name: &str) -> Result<Option<T>, Error> {
        let refusal = |cause: T::Err| Error::Input(format!("`{name}`: {}", cause.to_string()));
        self.text(name)?.map(str::parse).transpose().map_err(refusal)
    }

    pub(crate) fn numbers(self, name: &str) -> Result<&'a [f64], Error> {
        match self.get(name) {
            Value::Null => Ok(&[]),
            Value::Numbers(numbers) => Ok(numbers),
            _ => Err(must_be(name, "numeric")),
        }
    }

    pub(crate) fn number(self, name: &str) -> Result<Option<f64>, Error> {
        match self.get(name) {
            Value::Null => Ok(None),
            Value::Numbers(numbers) if numbers.len() == 1 && !numbers[0].is_nan() => {
                Ok(Some(numbers[0]))
            }
            _ => Err(must_be(name, "one number")),
        }
    }

    pub(crate) fn count(self, name: &str) -> Result<Option<usize>, Error> {
        match self.number(name)? {
            Some(number) if number < 0.0 || number.fract() != 0.0 => {
                Err(must_be(name, "a whole number that is not negative"))
            }
            number => Ok(number.map(|whole| whole as usize)),
        }
    }

    /// R's indices, from 1, as indices from 0.
    pub(crate) fn indices(self, name: &str) -> Result<Vec<usize>, Error> {
        let index = |&number: &f64| match number >= 1.0 && number.fract() == 0.0 {
            true => Ok(number as usize - 1),
            false => Err(must_be(name, "whole numbers from 1")),
        };
        self.numbers(name)?.iter().map(index).collect()
    }

    /// A named character vector, which R hands over as its `names` and `values`.
    pub(crate) fn pairs(self, name: &str) -> Result<Vec<(String, String)>, Error> {
        let (names, values) =
            (self.within(name).texts("names")?, self.within(name).texts("values")?);
        if names.len() != values.len() {
            return Err(must_be(name, "a vector that is named by columns"));
        }
        Ok(names.iter().cloned().zip(values.iter().cloned()).collect())
    }

    pub(crate) fn options(self) -> Result<Options, Error> {
        let mut options = Options::default();
        options.aim = match (self.parsed("aim")?, self.number("cost")?) {
            (Some(_), Some(_)) => return Err(must_be("cost", "left out where `aim` is given")),
            (aim, cost) => aim.or(cost.map(Aim::Cost)),
        };
        options.prevalence = self.number("prevalence")?;
        if self.text("scale")? != Some("auto") {
            options.scale = self.parsed("scale")?;
        }
        if self.text("metric")? != Some("precomputed") {
            options.distance = self.parsed("metric")?.unwrap_or_default();
        }
        options.space = self.parsed("space")?;
        options.prune = self.parsed("prune")?.unwrap_or_default();
        options.seed = self.count("random_state")?.unwrap_or(0) as u64;
        options.min_rows = self.count("min_rows")?;
        Ok(options)
    }
}
