use std::fmt;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{Figure, Table, printable};

/// About how many characters of a table a phone shows.
const PHONE_WIDTH: usize = 42;

/// An HTML page that needs no network and runs no script. It displays as its source.
#[derive(Debug, Clone)]
#[must_use]
pub struct Page {
    title: String,
    body: String,
}

impl Page {
    /// An empty page.
    pub fn new(title: &str) -> Self {
        Self { title: printable(title), body: String::new() }
    }

    fn with(mut self, markup: Markup) -> Self {
        self.body += &markup.into_string();
        self.body.push('\n');
        self
    }

    /// Starts a section.
    pub fn section(self, heading: &str) -> Self {
        self.with(html! { h2 { (printable(heading)) } })
    }

    /// Starts a part of a section.
    pub fn subsection(self, heading: &str) -> Self {
        self.with(html! { h3 { (printable(heading)) } })
    }

    /// Adds a paragraph.
    pub fn paragraph(self, text: &str) -> Self {
        self.with(html! { p { (printable(text)) } })
    }

    /// Adds a paragraph that stands out.
    pub fn finding(self, text: &str) -> Self {
        self.with(html! { p.finding { (printable(text)) } })
    }

    /// Adds a paragraph that warns.
    pub(crate) fn warning(self, text: &str) -> Self {
        self.with(html! { p.finding.warning { (printable(text)) } })
    }

    /// Adds a part that is closed until the reader opens it.
    pub(crate) fn folded(self, heading: &str, write: impl FnOnce(Self) -> Self) -> Self {
        let inside = write(Self::new("")).body;
        self.with(html! { details { summary { (printable(heading)) } (PreEscaped(inside)) } })
    }

    /// Adds a command.
    pub fn code(self, text: &str) -> Self {
        self.with(html! { pre { code { (printable(text)) } } })
    }

    /// Adds a table, which scrolls sideways on a narrow screen.
    pub fn table(self, table: &Table) -> Self {
        let is_wide = table.to_string().lines().any(|line| line.chars().count() > PHONE_WIDTH);
        let hint =
            html! { @if is_wide { p.hint { "Scroll the table sideways for more \u{2192}" } } };
        self.with(html! { (hint) div.scroll tabindex="0" { table {
            thead { tr { @for cell in &table.header { th scope="col" { (cell) } } } }
            tbody { @for row in &table.rows { tr {
                @for cell in row.iter().take(1) { th scope="row" { (cell) } }
                @for cell in row.iter().skip(1) { td { (cell) } }
            } } }
        } } })
    }

    /// Adds figures, as many abreast as fit.
    pub fn figures(self, figures: impl IntoIterator<Item = Figure>) -> Self {
        self.with(html! { div.figures { @for figure in figures { (figure.markup()) } } })
    }
}

impl fmt::Display for Page {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { main { h1 { (self.title) } (PreEscaped(&self.body)) } }
            }
        };
        writeln!(formatter, "{}", page.into_string())
    }
}
