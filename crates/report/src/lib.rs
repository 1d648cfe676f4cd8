//! Results as text for a terminal, and as one self-contained HTML page with SVG figures.
//!
//! Whatever a user named stays text: markup is escaped, and control characters are spelled out.
//!
//! ```
//! use steelyard_report::{Figure, Page, Table};
//!
//! let table = Table::new(["class", "rows"]).row(["<rare>", "17"]);
//! assert_eq!(table.to_string(), "class   rows\n<rare>    17\n");
//!
//! let figure = Figure::new("Growth", "x", "y").line("square", [(0.0, 0.0), (1.0, 1.0), (2.0, 4.0)]);
//! let html = Page::new("Counts").table(&table).figures([figure]).to_string();
//! assert!(html.contains("&lt;rare&gt;") && html.contains("<svg"));
//! ```

mod classes;
mod comparison;
mod curves;
mod decision;
mod evaluation;
mod explanation;
mod figure;
mod goal;
mod inspection;
mod page;
mod ranking;
mod subgroups;
mod table;
mod text;

pub use comparison::{comparison_report, comparison_screen, comparison_text};
pub use decision::{Background, class_evaluation_report, evaluation_report};
pub use evaluation::evaluation_text;
pub use explanation::explanation_text;
pub use figure::Figure;
pub use goal::{against_aim, against_expected};
pub use inspection::inspection_text;
pub use page::Page;
pub use ranking::{critical_difference_figure, ranking_page, ranking_text};
pub use subgroups::{Subgroup, of_subgroups};
pub use table::Table;
pub use text::{cut_in_words, p_value, paragraph, printable};
