//! The calls into plotters. It has whole pixels only, so figures are drawn large and shown small.

use std::cell::RefCell;
use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{colour, dashes, marker};
use super::{Figure, Mark, Point};

const WIDTH: u32 = 1020;
const HEIGHT: u32 = 860;
const ROW: u32 = 112;
const FONT: (&str, u32) = ("sans-serif", 46);
const GREY: RGBColor = RGBColor(120, 120, 120);
const GRID: RGBColor = RGBColor(228, 228, 228);
/// The distance along a line from one marker to the next.
const MARKER_GAP: f64 = 260.0;

type Pixel = (i32, i32);

pub(super) fn svg(figure: &Figure) -> Result<String, Box<dyn Error>> {
    let [across, upward] = figure.is_logarithmic;
    let on_axis =
        |value: f64, is_logarithmic: bool| if is_logarithmic { value.log10() } else { value };
    let scaled = |(x, y): Point| (on_axis(x, across), on_axis(y, upward));
    let [x_label, y_label] = figure.is_logarithmic.map(|is_logarithmic| {
        move |value: &f64| if is_logarithmic { String::new() } else { tick(value) }
    });
    let corners = figure.marks.iter().flat_map(Mark::corners).map(scaled).collect::<Vec<_>>();
    let curves = RefCell::new(String::new());
    let (height, left, y_range) = match figure.y_label {
        Some(_) => (HEIGHT, 170, span(corners.iter().map(|point| point.1))),
        None => (140 + ROW * figure.rows as u32, 20, -(figure.rows.max(1) as f64)..0.0),
    };
    let x_range = span(corners.iter().map(|point| point.0));
    let mut svg = String::new();
    {
        let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let mut chart = ChartBuilder::on(&root)
            .margin(20)
            .margin_right(50)
            .x_label_area_size(110)
            .y_label_area_size(left)
            .build_cartesian_2d(x_range.clone(), y_range.clone())?;
        let mut mesh = chart.configure_mesh();
        // Long numbers would run into each other.
        let x_labels = if x_range.start.abs().max(x_range.end.abs()) >= 1e4 { 4 } else { 6 };
        mesh.x_labels(if across { 0 } else { x_labels })
            .y_labels(if upward { 0 } else { 7 })
            .max_light_lines(0)
            .label_style(FONT)
            .x_desc(&figure.x_label);
        mesh.bold_line_style(GRID.stroke_width(2));
        mesh.axis_style(GREY.stroke_width(2))
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label);
        match &figure.y_label {
            Some(label) => mesh.y_desc(label),
            // Lines of the grid would run through the rows' names.
            None => mesh.disable_mesh().disable_y_axis(),
        };
        mesh.draw()?;
        // plotters would mark a logarithmic axis at values such as 3.2.
        for (is_across, range) in [(true, &x_range), (false, &y_range)]
            .into_iter()
            .filter(|&(is_across, _)| if is_across { across } else { upward })
        {
            for value in round_values(range) {
                let end = |other: f64| {
                    chart.backend_coord(&if is_across {
                        (value.log10(), other)
                    } else {
                        (other, value.log10())
                    })
                };
                let others = if is_across { &y_range } else { &x_range };
                let (x, y) = end(others.start);
                root.draw(&PathElement::new([(x, y), end(others.end)], GRID.stroke_width(2)))?;
                let (anchor, at) = if is_across {
                    (Pos::new(HPos::Center, VPos::Top), (x, y + 12))
                } else {
                    (Pos::new(HPos::Right, VPos::Center), (x - 12, y))
                };
                root.draw_text(&tick(&value), &TextStyle::from(FONT).pos(anchor), at)?;
            }
        }
        let at = &|point| chart.backend_coord(&scaled(point));
        let canvas = Canvas { root: &root, at, y_range, rows: figure.rows, curves: &curves };
        figure.marks.iter().try_for_each(|mark| canvas.draw(mark))?;
        root.present()?;
    }
    // Curves go under the first marker, or last if there is none.
    let place = svg.find("<polygon").or(svg.rfind("</svg>")).unwrap_or(svg.len());
    svg.insert_str(place, &curves.into_inner());
    Ok(svg)
}

/// The values to mark on a logarithmic axis that has this range of exponents.
fn round_values(exponents: &Range<f64>) -> Vec<f64> {
    let multiples: &[f64] = match exponents.end - exponents.start {
        ..0.6 => &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0],
        ..2.4 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let powers = (exponents.start.floor() as i32..=exponents.end.ceil() as i32)
        .map(|exponent| 10_f64.powi(exponent));
    powers
        .flat_map(|power| multiples.iter().map(move |multiple| multiple * power))
        .filter(|value| exponents.contains(&value.log10()))
        .collect()
}

fn tick(value: &f64) -> String {
    // Rounding hides the noise in sums of steps, and adding zero removes the sign from −0.
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}

/// The values' range, with a margin.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (least, most) = values
        .filter(|value| value.abs() < 1e300)
        .fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
    if least > most {
        return 0.0..1.0;
    }
    let is_one_value = most - least <= 1e-9 * most.abs().max(1.0);
    let margin = if is_one_value { 0.01 * most.abs().max(1.0) } else { 0.04 * (most - least) };
    least - margin..most + margin
}

impl Mark {
    pub(super) fn corners(&self) -> Vec<Point> {
        match self {
            Self::Line(_, all)
            | Self::Curve(_, all)
            | Self::Points(_, all)
            | Self::Guide(all)
            | Self::Stroke(all) => all.clone(),
            Self::Bar(_, corners) | Self::Cell(corners, _) => corners.to_vec(),
            Self::Upright(x) => vec![(*x, f64::NAN)],
            Self::Name(..) => Vec::new(),
        }
    }
}

struct Canvas<'a, 'b> {
    root: &'a DrawingArea<SVGBackend<'b>, Shift>,
    at: &'a dyn Fn(Point) -> Pixel,
    y_range: Range<f64>,
    /// The number of named rows.
    rows: usize,
    /// Dashed lines as SVG. plotters would write each dash as a line of its own.
    curves: &'a RefCell<String>,
}

impl Canvas<'_, '_> {
    fn draw(&self, mark: &Mark) -> Result<(), Box<dyn Error>> {
        let corners = mark.corners();
        if corners.iter().any(|point| !point.0.is_finite()) {
            return Ok(());
        }
        let pixels: Vec<Pixel> = corners.into_iter().map(self.at).collect();
        let path = |pixels, colour: RGBColor, width| {
            self.root.draw(&PathElement::new(pixels, colour.stroke_width(width)))
        };
        let markers = |style: usize, pixels: &[Pixel], radius: f64, opacity: f64| {
            let fill = colour(style).mix(opacity);
            let polygon = |&at| self.root.draw(&Polygon::new(marker(style, at, radius), fill));
            pixels.iter().try_for_each(polygon)
        };
        let fill = |colour: RGBAColor| {
            self.root.draw(&Rectangle::new([pixels[0], pixels[1]], colour.filled()))
        };
        match mark {
            Mark::Line(style, _) => {
                markers(*style, &spaced(&pixels, *style), 12.0, 1.0)?;
                path(thinned(&pixels), colour(*style), 5)?;
            }
            Mark::Curve(style, _) => {
                let points =
                    String::from_iter(thinned(&pixels).iter().map(|(x, y)| format!("{x},{y} ")));
                let (RGBColor(red, green, blue), dashes) = (colour(*style), dashes(*style));
                *self.curves.borrow_mut() += &format!(
                    r#"<polyline fill="none" stroke="rgb({red},{green},{blue})" stroke-width="6" stroke-dasharray="{dashes}" points="{points}"/>"#
                );
            }
            Mark::Points(style, all) if all.len() > 20 => markers(*style, &pixels, 7.0, 0.6)?,
            Mark::Points(style, _) => markers(*style, &pixels, 15.0, 1.0)?,
            Mark::Guide(_) => path(pixels, GREY, 3)?,
            // It stops short of each row's name.
            Mark::Upright(x) if self.rows > 0 => {
                for row in 1..=self.rows {
                    path([0.0, 0.5].map(|y| (self.at)((*x, y - row as f64))).to_vec(), GREY, 3)?;
                }
            }
            Mark::Upright(x) => {
                let ends = [self.y_range.start, self.y_range.end].map(|y| (self.at)((*x, y)));
                path(ends.to_vec(), GREY, 3)?;
            }
            Mark::Stroke(_) => path(pixels, BLACK, 4)?,
            Mark::Bar(style, _) => fill(colour(*style).mix(0.6))?,
            Mark::Cell(_, darkness) => fill(colour(0).mix(*darkness))?,
            Mark::Name(y, name) => {
                let style = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
                self.root.draw_text(name, &style, (40, (self.at)((0.0, *y)).1))?;
            }
        }
        Ok(())
    }
}

/// The path without the points that are too close together to be seen.
fn thinned(pixels: &[Pixel]) -> Vec<Pixel> {
    let mut kept = pixels.to_vec();
    kept.dedup_by(|next, last| (next.0 - last.0).abs() + (next.1 - last.1).abs() < 3);
    kept.extend(pixels.last());
    kept
}

/// Every point of a short path; along a long one, points at intervals that each series starts
/// elsewhere, so that curves which coincide all show.
fn spaced(pixels: &[Pixel], style: usize) -> Vec<Pixel> {
    if pixels.len() <= 12 {
        return pixels.to_vec();
    }
    let mut travelled = MARKER_GAP * (0.618 * (style + 1) as f64).fract();
    let due = |pair: &&[Pixel]| {
        travelled += f64::from(pair[1].0 - pair[0].0).hypot(f64::from(pair[1].1 - pair[0].1));
        let is_due = travelled >= MARKER_GAP;
        travelled %= MARKER_GAP;
        is_due
    };
    pixels.windows(2).filter(due).map(|pair| pair[1]).collect()
}
