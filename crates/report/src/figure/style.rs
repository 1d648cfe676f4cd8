use std::f64::consts::TAU;

use maud::{Markup, html};
use plotters::style::RGBColor;

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 0, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// Each shape's corners, its rotation in turns, and the radius of every second corner.
const SHAPES: [(u32, f64, f64); 8] = [
    (10, 0.0, 1.0),
    (6, 0.5, 0.5),
    (4, 0.125, 1.0),
    (6, 0.0, 0.5),
    (4, 0.0, 1.0),
    (10, 0.0, 0.45),
    (8, 0.125, 0.35),
    (8, 0.0, 0.35),
];

pub(super) fn colour(style: usize) -> RGBColor {
    COLOURS[style % COLOURS.len()]
}

/// The corners of a series' marker around `(x, y)`.
pub(super) fn marker(style: usize, (x, y): (i32, i32), radius: f64) -> Vec<(i32, i32)> {
    let (corners, rotation, waist) = SHAPES[style % SHAPES.len()];
    // Pointed shapes cover less, so they are drawn larger.
    let radius = if style.is_multiple_of(SHAPES.len()) { radius } else { 1.35 * radius };
    let corner = |number: u32| {
        let (sin, cos) = (TAU * (rotation + f64::from(number) / f64::from(corners))).sin_cos();
        let radius = if number.is_multiple_of(2) { radius } else { waist * radius };
        (x + (radius * sin).round() as i32, y - (radius * cos).round() as i32)
    };
    (0..corners).map(corner).collect()
}

pub(super) fn swatch(style: usize) -> Markup {
    let RGBColor(red, green, blue) = colour(style);
    let corners = marker(style, (20, 20), 14.0).into_iter().map(|(x, y)| format!("{x},{y} "));
    html! { svg viewBox="0 0 40 40" aria-hidden="true" {
        polygon points=(corners.collect::<String>()) fill={ "rgb(" (red) "," (green) "," (blue) ")" } {}
    } }
}

/// The lengths of a curve's dashes and gaps, as SVG takes them.
pub(super) fn dashes(style: usize) -> &'static str {
    const DASHES: [&str; 6] = ["none", "30 12", "6 12", "30 10 6 10", "14 14", "50 14"];
    DASHES[style % DASHES.len()]
}

pub(super) fn stroke_swatch(style: usize) -> Markup {
    let RGBColor(red, green, blue) = colour(style);
    html! { svg.stroke viewBox="0 0 80 40" aria-hidden="true" {
        path d="M0 20H80" stroke-width="7" stroke-dasharray=(dashes(style)) stroke={ "rgb(" (red) "," (green) "," (blue) ")" } {}
    } }
}
