//! A line plot, with a curve for each system.

use super::axis::{Axis, SCORE_STEP};
use super::panel::{Panel, Point, TextStyle, WIDTH};
use super::style::SystemLabel;

const PLOT_HEIGHT: f64 = 170.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 18.0;
const CURVE_WIDTH: f64 = 1.4;

/// One system's curve. Each x is a count or a percentage, and each y is a score.
pub(crate) struct Series<'a> {
    pub system: SystemLabel<'a>,
    pub points: Vec<Point>,
}

/// Returns `None` if there is nothing to draw.
pub(crate) fn line_plot(
    title: &str,
    note: Option<&str>,
    x_label: &str,
    curves: &[Series],
) -> Option<Panel> {
    if curves.iter().all(|curve| curve.points.is_empty()) {
        return None;
    }
    let mut panel = Panel::new(title, note);
    let systems: Vec<SystemLabel> = curves.iter().map(|curve| curve.system).collect();
    panel.legend(&systems);

    let top = panel.height + 8.0;
    let bottom = top + PLOT_HEIGHT;
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let x_axis = Axis::new(points().map(|point| point.x), 1.0, LEFT + 6.0..RIGHT);
    let y_axis = Axis::new(points().map(|point| point.y), SCORE_STEP, bottom..top);
    panel.y_grid(&y_axis, LEFT..RIGHT);
    for tick in x_axis.ticks() {
        let below = Point::new(tick.position, bottom + 18.0);
        panel.text(below, &tick.label, TextStyle::AxisCentred);
    }
    panel.height = bottom + 34.0;
    let centre = Point::new(LEFT.midpoint(RIGHT), panel.height);
    panel.text(centre, x_label, TextStyle::AxisCentred);

    for (index, curve) in curves.iter().enumerate() {
        if curve.points.is_empty() {
            continue;
        }
        let marker = curve.system.marker(index);
        let pixels: Vec<Point> = curve
            .points
            .iter()
            .map(|point| Point::new(x_axis.position(point.x), y_axis.position(point.y)))
            .collect();
        panel.line(&pixels, marker.colour, CURVE_WIDTH);
        panel.markers(&pixels, marker);
    }
    Some(panel)
}
