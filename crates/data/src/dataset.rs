use crate::{Error, Labels, Table};

/// A table with a label for each row and, optionally, a group.
#[derive(Debug, Clone)]
pub struct Dataset<'a> {
    table: Table<'a>,
    labels: Labels,
    groups: Option<Vec<usize>>,
}

impl<'a> Dataset<'a> {
    /// Joins features to their labels.
    ///
    /// # Errors
    /// If there is not one label for each row.
    pub fn new(table: Table<'a>, labels: Labels) -> Result<Self, Error> {
        if labels.rows() != table.rows() {
            let (expected, found) = (table.rows(), labels.rows());
            return Err(Error::Length { what: "labels", expected, found });
        }
        Ok(Self { table, labels, groups: None })
    }

    /// Marks rows that belong together, such as one patient's, by equal numbers.
    ///
    /// # Errors
    /// If there is not one group for each row.
    pub fn with_groups(self, groups: Vec<usize>) -> Result<Self, Error> {
        if groups.len() != self.table.rows() {
            let (expected, found) = (self.table.rows(), groups.len());
            return Err(Error::Length { what: "groups", expected, found });
        }
        Ok(Self { groups: Some(groups), ..self })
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
}
