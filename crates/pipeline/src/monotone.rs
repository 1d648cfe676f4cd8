use std::str::FromStr;

use steelyard_data::{ColumnKind, Table, nearest_name};

use crate::Error;

/// Columns with which the risk may only rise, or only fall, as in `income=-,debt=+`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Monotone(Vec<(String, i8)>);

impl Monotone {
    /// Adds a column with which the risk may only rise or, unless it `rises`, only fall.
    #[must_use]
    pub fn with(mut self, column: impl Into<String>, rises: bool) -> Self {
        self.0.push((column.into(), if rises { 1 } else { -1 }));
        self
    }

    /// Its columns, each with whether the risk rises with it.
    pub fn columns(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|(column, direction)| (column.as_str(), *direction > 0))
    }

    /// For each column of `table`: 1 if the risk may only rise with it, −1 if it may only fall, and else 0.
    pub(crate) fn directions(&self, table: &Table<'_>) -> Result<Vec<i8>, Error> {
        let names = || table.columns().iter().map(|column| column.name());
        let mut directions = vec![0; table.columns().len()];
        for (name, direction) in &self.0 {
            let refusal = |problem: String| {
                Error::Unsuited(format!("column '{name}' cannot be monotone: {problem}"))
            };
            let found = names()
                .position(|known| known == name)
                .or(names().position(|known| known.eq_ignore_ascii_case(name)));
            let index = found.ok_or_else(|| {
                let hint =
                    nearest_name(name, names()).map(|near| format!("; did you mean '{near}'?"));
                refusal(format!("it is none of the features{}", hint.unwrap_or_default()))
            })?;
            if table.columns()[index].kind() != ColumnKind::Numeric {
                return Err(refusal(
                    "it does not hold numbers; code it as numbers, or leave it free".into(),
                ));
            }
            if std::mem::replace(&mut directions[index], *direction) == -direction {
                return Err(refusal("it is given both directions; keep one".into()));
            }
        }
        Ok(directions)
    }
}

impl FromStr for Monotone {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(',').try_fold(Self::default(), |monotone, item| {
            match item.rsplit_once('=').map(|(name, sign)| (name.trim(), sign.trim())) {
                Some((name, "+" | "+1" | "1")) => Ok(monotone.with(name, true)),
                Some((name, "-" | "-1")) => Ok(monotone.with(name, false)),
                _ => Err(Error::Unsuited(format!(
                    "'{item}' gives no direction; write a monotone column as in income=-,debt=+"
                ))),
            }
        })
    }
}
