mod draw;
mod style;

use maud::{Markup, PreEscaped, html};
use steelyard_stats::quantile;

use crate::printable;

type Point = (f64, f64);

/// A chart. Series differ in marker shape as well as colour, so it reads in grey and with colour
/// blindness. Marks with a value that is not finite are left out.
#[derive(Debug, Clone)]
#[must_use]
pub struct Figure {
    title: String,
    x_label: String,
    /// `None` where the vertical axis is a list of rows.
    y_label: Option<String>,
    rows: usize,
    /// The names of the series, whose order gives their styles.
    series: Vec<String>,
    marks: Vec<Mark>,
    /// Whether the horizontal axis is logarithmic, and the vertical one.
    is_logarithmic: [bool; 2],
}

#[derive(Debug, Clone)]
enum Mark {
    Line(usize, Vec<Point>),
    /// A line without markers, told apart by its dashes.
    Curve(usize, Vec<Point>),
    Points(usize, Vec<Point>),
    Guide(Vec<Point>),
    Upright(f64),
    /// A row's name, written above its marks.
    Name(f64, String),
    Stroke(Vec<Point>),
    Bar(usize, [Point; 2]),
    /// A rectangle, and how dark it is from 0 to 1.
    Cell([Point; 2], f64),
}

fn finite(points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect()
}

impl Figure {
    /// A chart with two numeric axes, which span whatever is drawn.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self { y_label: Some(printable(y_label)), ..Self::of_rows(title, x_label) }
    }

    /// A chart of named rows along one numeric axis.
    pub fn of_rows(title: &str, x_label: &str) -> Self {
        let (title, x_label) = (printable(title), printable(x_label));
        Self {
            title,
            x_label,
            y_label: None,
            rows: 0,
            series: Vec::new(),
            marks: Vec::new(),
            is_logarithmic: [false; 2],
        }
    }

    /// Fixes the series' styles, so that they are the same in several figures.
    pub fn ordered(mut self, series: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        series.into_iter().for_each(|name| _ = self.style(name.as_ref()));
        self
    }

    fn style(&mut self, series: &str) -> usize {
        let series = printable(series);
        self.series.iter().position(|known| *known == series).unwrap_or_else(|| {
            self.series.push(series);
            self.series.len() - 1
        })
    }

    fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// Joins points with a line.
    pub fn line(mut self, series: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let style = self.style(series);
        self.with(Mark::Line(style, finite(points)))
    }

    /// Draws a line without markers, for a curve on which no point is special.
    pub(crate) fn curve(mut self, series: &str, points: impl IntoIterator<Item = Point>) -> Self {
        let style = self.style(series);
        self.with(Mark::Curve(style, finite(points)))
    }

    /// Draws an error bar.
    pub(crate) fn bar(self, from: Point, to: Point) -> Self {
        self.with(Mark::Stroke(finite([from, to])))
    }

    /// Makes both axes logarithmic. Every value must be above 0.
    pub(crate) fn logarithmic(self) -> Self {
        Self { is_logarithmic: [true; 2], ..self }
    }

    /// The same, for the horizontal axis alone.
    pub(crate) fn logarithmic_across(self) -> Self {
        Self { is_logarithmic: [true, false], ..self }
    }

    /// Marks points.
    pub fn points(mut self, series: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let style = self.style(series);
        self.with(Mark::Points(style, finite(points)))
    }

    /// Draws a thin line to judge the others by.
    pub fn guide(self, from: (f64, f64), to: (f64, f64)) -> Self {
        self.with(Mark::Guide(finite([from, to])))
    }

    /// Draws the line y = x across what has been drawn so far.
    pub fn diagonal(mut self) -> Self {
        let corners = self.marks.iter().flat_map(Mark::corners);
        let values: Vec<f64> = corners.flat_map(|(x, y)| [x, y]).collect();
        let ends = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick));
        self.marks.insert(0, Mark::Guide(finite(ends.into_iter().flatten().map(|end| (end, end)))));
        self
    }

    /// Draws a thin line from top to bottom.
    pub fn upright_guide(self, x: f64) -> Self {
        self.with(Mark::Upright(x))
    }

    /// Shades the rectangle between two corners, from 0 for white to 1 for dark.
    pub fn cell(self, from: (f64, f64), to: (f64, f64), darkness: f64) -> Self {
        self.with(Mark::Cell([from, to], darkness.clamp(0.0, 1.0)))
    }

    /// Starts a row, and gives the height of its marks.
    fn row(&mut self, name: &str) -> f64 {
        self.rows += 1;
        self.marks.push(Mark::Name(0.66 - self.rows as f64, printable(name)));
        0.28 - self.rows as f64
    }

    /// Adds a row with an estimate and its interval.
    pub fn interval(mut self, name: &str, series: &str, [low, middle, high]: [f64; 3]) -> Self {
        let y = self.row(name);
        self.with(Mark::Stroke(finite([(low, y), (high, y)]))).points(series, [(middle, y)])
    }

    /// Adds a row with a box plot: the quartiles, and whiskers to the extremes.
    pub fn box_plot(mut self, name: &str, values: &[f64]) -> Self {
        let y = self.row(name);
        let [least, low, middle, high, most] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(values, share).unwrap_or(f64::NAN));
        let (top, bottom) = (y + 0.18, y - 0.18);
        let half = |end: f64, edge: f64| {
            let outline = [(edge, top), (middle, top), (middle, bottom), (edge, bottom), (edge, y)];
            Mark::Stroke(finite([(end, y), (edge, y)].into_iter().chain(outline)))
        };
        self.with(Mark::Cell([(low, top), (high, bottom)], 0.25))
            .with(half(least, low))
            .with(half(most, high))
    }

    /// Adds a row of bars, each starting where the one before it ends.
    pub fn steps(mut self, name: &str, lengths: &[(&str, f64)]) -> Self {
        let (mut x, mut y) = (0.0, self.row(name) + 0.22);
        let height = 0.42 / lengths.len() as f64;
        for &(series, length) in lengths {
            let style = self.style(series);
            self = self.with(Mark::Bar(style, [(x, y), (x + length, y - height)]));
            self.marks.push(Mark::Points(style, finite([(x + length, y - height / 2.0)])));
            (x, y) = (x + length, y - height);
        }
        self
    }

    pub(crate) fn markup(&self) -> Markup {
        let is_used = |style: usize| {
            let uses = |mark: &Mark| matches!(mark, Mark::Line(of, all) | Mark::Curve(of, all) | Mark::Points(of, all) if *of == style && !all.is_empty());
            self.marks.iter().any(uses)
        };
        let swatch = |style: usize| {
            let is_curve =
                self.marks.iter().any(|mark| matches!(mark, Mark::Curve(of, _) if *of == style));
            if is_curve { style::stroke_swatch(style) } else { style::swatch(style) }
        };
        let legend =
            self.series.iter().enumerate().filter(|(at, name)| is_used(*at) && !name.is_empty());
        html! { figure {
            figcaption { (self.title) }
            // Drawing into a string cannot fail, and the library escapes the text.
            div role="img" aria-label=(self.title) { (PreEscaped(draw::svg(self).unwrap_or_default())) }
            ul.legend { @for (at, name) in legend { li { (swatch(at)) (name) } } }
        } }
    }
}
