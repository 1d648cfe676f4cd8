//! R's vectors and lists as owned values, which other threads than R's may read and make.

use savvy::{
    NotAvailableValue, NullSexp, OwnedListSexp, OwnedRealSexp, OwnedStringSexp, Sexp, TypedSexp,
};

/// An R object, without its attributes but for a list's names.
#[derive(Debug)]
pub(crate) enum Value {
    Null,
    /// NaN is R's NA.
    Numbers(Vec<f64>),
    Texts(Vec<String>),
    Truth(bool),
    Bytes(Vec<u8>),
    /// Elements with their names, which may be empty.
    List(Vec<(String, Value)>),
    /// Anything that no job takes, such as a function.
    Other,
}

impl Value {
    pub(crate) fn from_r(object: Sexp) -> Self {
        match object.into_typed() {
            TypedSexp::Null(_) => Self::Null,
            TypedSexp::Real(numbers) => Self::Numbers(numbers.to_vec()),
            TypedSexp::Integer(whole) => {
                let number = |&one: &i32| if one.is_na() { f64::NAN } else { one.into() };
                Self::Numbers(whole.iter().map(number).collect())
            }
            TypedSexp::String(texts) => Self::texts(texts.iter()),
            TypedSexp::Logical(truths) if truths.len() == 1 => Self::Truth(truths.to_vec()[0]),
            TypedSexp::Raw(bytes) => Self::Bytes(bytes.to_vec()),
            TypedSexp::List(list) => {
                Self::list(list.iter().map(|(name, element)| (name, Self::from_r(element))))
            }
            _ => Self::Other,
        }
    }

    pub(crate) fn into_r(self) -> savvy::Result<Sexp> {
        match self {
            Self::Null | Self::Other => NullSexp.into(),
            Self::Numbers(numbers) => {
                let with_na = numbers.iter().map(|&one| if one.is_nan() { f64::na() } else { one });
                OwnedRealSexp::try_from_slice(Vec::from_iter(with_na))?.into()
            }
            Self::Texts(texts) => OwnedStringSexp::try_from_slice(texts)?.into(),
            Self::Truth(truth) => truth.try_into(),
            Self::Bytes(bytes) => savvy::OwnedRawSexp::try_from_slice(bytes)?.into(),
            Self::List(elements) => {
                let is_named = elements.iter().any(|(name, _)| !name.is_empty());
                let mut list = OwnedListSexp::new(elements.len(), is_named)?;
                for (index, (name, element)) in elements.into_iter().enumerate() {
                    // The value goes in first, since nothing else protects it while the name is made.
                    list.set_value(index, element.into_r()?)?;
                    if is_named {
                        list.set_name(index, &name)?;
                    }
                }
                list.into()
            }
        }
    }

    pub(crate) fn list(elements: impl IntoIterator<Item = (impl Into<String>, Self)>) -> Self {
        Self::List(elements.into_iter().map(|(name, element)| (name.into(), element)).collect())
    }

    pub(crate) fn texts(texts: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Texts(texts.into_iter().map(|text| text.to_string()).collect())
    }

    pub(crate) fn text(text: impl ToString) -> Self {
        Self::texts([text])
    }

    /// Indices from 0 as R's, from 1.
    pub(crate) fn indices(indices: impl IntoIterator<Item = usize>) -> Self {
        Self::Numbers(indices.into_iter().map(|index| (index + 1) as f64).collect())
    }
}

/// An array of numbers or of strings becomes a vector, and any other a list.
impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;

        let number = |json: &Json| json.as_f64().unwrap_or(f64::NAN);
        match json {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Truth(*truth),
            Json::Number(_) => Self::Numbers(vec![number(json)]),
            Json::String(text) => Self::text(text),
            Json::Array(all) if all.iter().all(Json::is_string) => {
                Self::texts(all.iter().filter_map(Json::as_str))
            }
            Json::Array(all) if all.iter().all(|one| one.is_number() || one.is_null()) => {
                Self::Numbers(all.iter().map(number).collect())
            }
            Json::Array(all) => Self::list(all.iter().map(|one| ("", one.into()))),
            Json::Object(fields) => Self::list(fields.iter().map(|(key, one)| (key, one.into()))),
        }
    }
}
