//! Named columns of results, as a front end writes them or makes a data frame of them.

/// The cells of one column.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// NaN is a gap.
    Numbers(Vec<f64>),
    /// Names, or cells as the input spelled them.
    Texts(Vec<String>),
}

/// Columns of equal length, each with its name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing(pub Vec<(String, Cells)>);

impl Listing {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self.0.first() {
            Some((_, Cells::Numbers(cells))) => cells.len(),
            Some((_, Cells::Texts(cells))) => cells.len(),
            None => 0,
        }
    }

    /// The column of numbers that has this name.
    pub fn numbers(&self, name: &str) -> Option<&[f64]> {
        self.0.iter().find_map(|(own, cells)| match cells {
            Cells::Numbers(numbers) if own == name => Some(&numbers[..]),
            _ => None,
        })
    }

    pub(crate) fn add_numbers(
        &mut self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = f64>,
    ) {
        self.0.push((name.into(), Cells::Numbers(cells.into_iter().collect())));
    }

    pub(crate) fn add_texts(
        &mut self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Into<String>>,
    ) {
        self.0.push((name.into(), Cells::Texts(cells.into_iter().map(Into::into).collect())));
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::default();
        for (name, cells) in &self.0 {
            match cells {
                Cells::Numbers(all) => selected.add_numbers(name, rows.iter().map(|&row| all[row])),
                Cells::Texts(all) => selected.add_texts(name, rows.iter().map(|&row| &all[row])),
            }
        }
        selected
    }

    /// The rows of `earlier`, which has the same columns or none, and then its own.
    pub(crate) fn after(mut self, earlier: Self) -> Self {
        for ((_, later), (_, earlier)) in self.0.iter_mut().zip(earlier.0) {
            match (later, earlier) {
                (Cells::Numbers(later), Cells::Numbers(earlier)) => _ = later.splice(..0, earlier),
                (Cells::Texts(later), Cells::Texts(earlier)) => _ = later.splice(..0, earlier),
                _ => {}
            }
        }
        self
    }
}
