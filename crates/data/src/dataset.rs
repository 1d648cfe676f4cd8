use crate::{Error, Labels, Table, check_length};

/// A table with a label for each row and, optionally, a group, a time and a weight.
#[derive(Debug, Clone)]
pub struct Dataset<'a> {
    table: Table<'a>,
    labels: Labels,
    groups: Option<Vec<usize>>,
    times: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
}

impl<'a> Dataset<'a> {
    /// Joins features to their labels.
    ///
    /// # Errors
    /// If there is not one label for each row.
    pub fn new(table: Table<'a>, labels: Labels) -> Result<Self, Error> {
        check_length("labels", table.rows(), labels.rows())?;
        Ok(Self { table, labels, groups: None, times: None, weights: None })
    }

    /// Marks rows that belong together, such as one patient's, by equal numbers.
    ///
    /// # Errors
    /// If there is not one group for each row.
    pub fn with_groups(self, groups: Vec<usize>) -> Result<Self, Error> {
        check_length("groups", self.table.rows(), groups.len())?;
        Ok(Self { groups: Some(groups), ..self })
    }

    /// Gives each row a time, in any unit.
    ///
    /// # Errors
    /// If there is not one time for each row.
    pub fn with_times(self, times: Vec<f64>) -> Result<Self, Error> {
        check_length("times", self.table.rows(), times.len())?;
        Ok(Self { times: Some(times), ..self })
    }

    /// Gives each row a weight.
    ///
    /// # Errors
    /// If there is not one weight for each row.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, Error> {
        check_length("weights", self.table.rows(), weights.len())?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// The features.
    pub fn table(&self) -> &Table<'a> {
        &self.table
    }

    /// The labels.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Each row's group, if rows are grouped.
    pub fn groups(&self) -> Option<&[usize]> {
        self.groups.as_deref()
    }

    /// Each row's time, if rows have any.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// Each row's weight, if rows have any.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }
}
