//! Many classes: each one's figures, and which is taken for which.

use steelyard_experiment::ClassFigures;

use crate::text::{decimal, paragraph, percent, whole};
use crate::{Figure, Page, Table};

/// A terminal shows the confusion matrix of at most this many classes.
const MOST_ON_SCREEN: usize = 12;

const HOW_TO_READ: &str =
    "Each row is a true class, with the percentage of it that is predicted as each class.";

/// Each class's figures, and the confusion matrix in the same order.
#[derive(Clone, Copy)]
pub(crate) struct ByClass<'a> {
    pub(crate) classes: &'a [ClassFigures],
    pub(crate) confusion: &'a [Vec<f64>],
}

impl ByClass<'_> {
    /// The class that most of one class's missed rows are predicted as, with their share.
    fn most_often_taken_for(self, class: usize) -> Option<String> {
        let cells = &self.confusion[class];
        let others = (0..cells.len()).filter(|&other| other != class && cells[other] > 0.0);
        let most = others.max_by(|&a, &b| cells[a].total_cmp(&cells[b]))?;
        Some(format!(
            "{} ({})",
            self.classes[most].class,
            percent(cells[most] / cells.iter().sum::<f64>())
        ))
    }

    fn of_figures(self) -> Table {
        let row = |(place, class): (usize, &ClassFigures)| {
            let interval =
                class.recall_interval.map(|[low, high]| format!("{low:.2} to {high:.2}"));
            let mut cells = vec![
                class.class.clone(),
                whole(class.rows as f64),
                decimal(class.recall),
                interval.unwrap_or_default(),
            ];
            cells.extend([class.precision, class.f1, class.auc].map(decimal));
            cells.push(self.most_often_taken_for(place).unwrap_or_default());
            cells
        };
        let header = [
            "class",
            "tested",
            "recall",
            "95% interval",
            "precision",
            "F1",
            "AUC",
            "most taken for",
        ];
        Table::new(header).rows(self.classes.iter().enumerate().map(row))
    }

    fn of_confusion(self) -> Table {
        let row = |(class, cells): (&ClassFigures, &Vec<f64>)| {
            let total: f64 = cells.iter().sum();
            let shares = cells.iter().map(|&cell| {
                if cell > 0.0 { format!("{:.0}", 100.0 * cell / total) } else { ".".into() }
            });
            (total > 0.0).then(|| Vec::from_iter([class.class.clone()].into_iter().chain(shares)))
        };
        let names = self.classes.iter().map(|class| class.class.as_str());
        Table::new(["true \\ predicted, %"].into_iter().chain(names))
            .rows(self.classes.iter().zip(self.confusion).flat_map(row))
    }

    /// Nothing for two classes.
    pub(crate) fn text(self) -> String {
        match self.classes.len() {
            0 => String::new(),
            1..=MOST_ON_SCREEN => format!("\n{}\n{}", self.of_figures(), self.of_confusion()),
            _ => format!(
                "\n{}{}",
                self.of_figures(),
                paragraph("The confusion matrix is in the report, and in the JSON.")
            ),
        }
    }

    /// The page as it is for two classes.
    pub(crate) fn added_to(self, page: Page) -> Page {
        if self.classes.is_empty() {
            return page;
        }
        let with_class =
            |figure: Figure, class: &ClassFigures| match (class.recall, class.recall_interval) {
                (Some(recall), Some([low, high])) => figure.interval(
                    &class.class,
                    if class.is_hardly_caught() { "hardly ever caught" } else { "" },
                    [low, recall, high],
                ),
                _ => figure,
            };
        let empty = Figure::of_rows("Recall", "share of the class that is caught")
            .ordered([""])
            .upright_guide(0.0)
            .upright_guide(1.0);
        page.section("Each class")
            .paragraph("Recall is the share of a class that is caught, with a 95% interval. Precision is the share of the rows predicted as it that are of it. AUC sets it against all the others.")
            .figures([self.classes.iter().fold(empty, with_class)])
            .table(&self.of_figures())
            .section("Confusion matrix")
            .paragraph(HOW_TO_READ)
            .table(&self.of_confusion())
    }

    /// A warning, if any class is hardly ever caught.
    pub(crate) fn hardly_caught(self) -> Option<String> {
        let missed = self.classes.iter().filter(|class| class.is_hardly_caught());
        let named: Vec<String> = missed
            .map(|class| format!("'{}' ({})", class.class, percent(class.recall.unwrap_or(0.0))))
            .collect();
        (!named.is_empty()).then(|| format!("It hardly ever catches {}.", named.join(", ")))
    }
}
