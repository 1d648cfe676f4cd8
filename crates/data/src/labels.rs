use crate::Error;

/// Each row's class, and what the classes are called.
///
/// Classes have codes from 0. With two classes, the positive (rare) one is 0. With
/// [many](Self::multiclass), the methods that speak of positives set class 0 against the rest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    is_positive: Vec<bool>,
    positives: usize,
    positive_name: String,
    negative_name: String,
    many: Option<ManyClasses>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct ManyClasses {
    codes: Vec<usize>,
    names: Vec<String>,
    sizes: Vec<usize>,
}

impl Labels {
    /// Labels whose classes are called `positive` and `negative`.
    pub fn new(is_positive: Vec<bool>) -> Self {
        let positives = is_positive.iter().filter(|&&positive| positive).count();
        Self {
            is_positive,
            positives,
            positive_name: "positive".to_owned(),
            negative_name: "negative".to_owned(),
            many: None,
        }
    }

    /// Labels in which every class is its own. A row's code is its class's place among `names`.
    ///
    /// # Errors
    /// If there are fewer than two names, or a code has none.
    pub fn multiclass(codes: Vec<usize>, names: Vec<String>) -> Result<Self, Error> {
        let needed = codes.iter().max().map_or(0, |last| last.saturating_add(1)).max(2);
        if names.len() < needed {
            return Err(Error::Length {
                what: "class names",
                expected: needed,
                found: names.len(),
            });
        }
        Ok(Self::from_codes(codes, names))
    }

    fn from_codes(codes: Vec<usize>, names: Vec<String>) -> Self {
        let mut sizes = vec![0; names.len()];
        codes.iter().for_each(|&code| sizes[code] += 1);
        let first = Self::new(codes.iter().map(|&code| code == 0).collect());
        let first = first.named(&names[0], format!("not {}", names[0]));
        Self { many: Some(ManyClasses { codes, names, sizes }), ..first }
    }

    /// Renumbers many classes by their size, and equally large ones by their first row. No result
    /// then depends on their names, not even a random one.
    #[must_use]
    pub fn rarest_first(self) -> Self {
        let Some(ManyClasses { codes, names, sizes }) = self.many else { return self };
        let mut first_rows = vec![usize::MAX; names.len()];
        codes.iter().enumerate().rev().for_each(|(row, &code)| first_rows[code] = row);
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&code| (sizes[code], first_rows[code]));
        let mut new_codes = vec![0; names.len()];
        order.iter().enumerate().for_each(|(new, &old)| new_codes[old] = new);
        let names = order.iter().map(|&old| names[old].clone()).collect();
        Self::from_codes(codes.iter().map(|&old| new_codes[old]).collect(), names)
    }

    /// Whether they were made by [`multiclass`](Self::multiclass).
    #[inline]
    pub fn is_multiclass(&self) -> bool {
        self.many.is_some()
    }

    /// The scores that a model gives a row: one for two classes, and else one for each class.
    pub fn scores_per_row(&self) -> usize {
        self.many.as_ref().map_or(1, |many| many.names.len())
    }

    /// A row's code. Like indexing, it panics past the end.
    #[inline]
    pub fn class_of(&self, row: usize) -> usize {
        self.many
            .as_ref()
            .map_or_else(|| usize::from(!self.is_positive[row]), |many| many.codes[row])
    }

    /// Every row's code, if there are many classes.
    pub fn codes(&self) -> Option<&[usize]> {
        self.many.as_ref().map(|many| &many.codes[..])
    }

    /// The classes' names, by code.
    pub fn class_names(&self) -> Vec<&str> {
        match &self.many {
            Some(many) => many.names.iter().map(String::as_str).collect(),
            None => vec![&self.positive_name, &self.negative_name],
        }
    }

    /// The number of rows of each class, by code.
    pub fn class_sizes(&self) -> Vec<usize> {
        self.many
            .as_ref()
            .map_or_else(|| vec![self.positives, self.negatives()], |many| many.sizes.clone())
    }

    /// The number of classes.
    pub fn class_count(&self) -> usize {
        self.many.as_ref().map_or(2, |many| many.names.len())
    }

    /// The labels of some rows, with the same codes. It panics on a row past the end.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        self.with_codes(rows.iter().map(|&row| self.class_of(row)).collect())
    }

    /// These rows' labels, and then those of `later`.
    ///
    /// # Errors
    /// If `later` has more classes.
    pub fn followed_by(&self, later: &Self) -> Result<Self, Error> {
        let (expected, found) = (self.class_count(), later.class_count());
        if found > expected {
            return Err(Error::Length { what: "classes", expected, found });
        }
        let codes =
            |labels: &Self| Vec::from_iter((0..labels.rows()).map(|row| labels.class_of(row)));
        Ok(self.with_codes([codes(self), codes(later)].concat()))
    }

    fn with_codes(&self, codes: Vec<usize>) -> Self {
        match &self.many {
            Some(many) => Self::from_codes(codes, many.names.clone()),
            None => Self::new(codes.iter().map(|&code| code == 0).collect())
                .named(&self.positive_name, &self.negative_name),
        }
    }

    /// Gives the classes their names.
    #[must_use]
    pub fn named(self, positive: impl Into<String>, negative: impl Into<String>) -> Self {
        Self { positive_name: positive.into(), negative_name: negative.into(), ..self }
    }

    /// For each row, whether it is positive.
    pub fn is_positive(&self) -> &[bool] {
        &self.is_positive
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.is_positive.len()
    }

    /// The number of positive rows.
    pub fn positives(&self) -> usize {
        self.positives
    }

    /// The number of negative rows.
    pub fn negatives(&self) -> usize {
        self.rows() - self.positives
    }

    /// The name of the positive class, or of the negative one.
    pub fn name(&self, positive: bool) -> &str {
        if positive { &self.positive_name } else { &self.negative_name }
    }
}
