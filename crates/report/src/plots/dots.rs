//! A strip plot: every seed is a dot on a line that spans their range.

use super::axis::{Axis, SCORE_STEP};
use super::panel::{FONT_SIZE, INNER_WIDTH, MARGIN, Panel, Point, TextStyle, WIDTH, truncate};
use super::style::{Marker, SystemLabel};
use crate::summary::Summary;

const AXIS_LEFT: f64 = 2.4 * MARGIN;
/// The axis stops here to leave room for the means.
const AXIS_RIGHT: f64 = WIDTH - 66.0;
const HEADING_HEIGHT: f64 = 19.0;
const STRIP_HEIGHT: f64 = 14.0;

/// One system's score at each seed.
pub(crate) struct Strip<'a> {
    pub system: SystemLabel<'a>,
    pub values: &'a [f64],
}

pub(crate) struct StripGroup<'a> {
    pub heading: String,
    pub strips: Vec<Strip<'a>>,
}

/// Draws each strip with its mean at the right. Returns `None` if there is nothing to draw.
pub(crate) fn dot_plot(title: &str, note: Option<&str>, groups: &[StripGroup]) -> Option<Panel> {
    let strips = || groups.iter().flat_map(|group| &group.strips);
    let mut systems = Vec::new();
    for strip in strips() {
        if !systems.contains(&strip.system) {
            systems.push(strip.system);
        }
    }
    if systems.is_empty() {
        return None;
    }

    let mut panel = Panel::new(title, note);
    if groups.iter().any(|group| group.strips.len() > 1) {
        panel.legend(&systems);
    }
    let values = strips().flat_map(|strip| strip.values).copied();
    let axis = Axis::new(values, SCORE_STEP, AXIS_LEFT..AXIS_RIGHT);
    for group in groups {
        draw_heading_and_grid(&mut panel, &axis, group);
        for strip in &group.strips {
            let index = systems.iter().position(|system| *system == strip.system)?;
            draw_strip(&mut panel, &axis, strip.values, strip.system.marker(index));
        }
    }
    draw_axis_labels(&mut panel, &axis);
    Some(panel)
}

fn draw_heading_and_grid(panel: &mut Panel, axis: &Axis, group: &StripGroup) {
    let heading = truncate(&group.heading, INNER_WIDTH, FONT_SIZE);
    panel.text(
        Point::new(MARGIN, panel.height + 14.0),
        &heading,
        TextStyle::Plain,
    );
    panel.height += HEADING_HEIGHT;

    // Grid lines stop short of the headings, so that they cross no text.
    let top = panel.height;
    let bottom = top + STRIP_HEIGHT * group.strips.len() as f64;
    for tick in axis.ticks() {
        panel.grid_line(
            Point::new(tick.position, top),
            Point::new(tick.position, bottom),
        );
    }
}

fn draw_strip(panel: &mut Panel, axis: &Axis, values: &[f64], marker: Marker) {
    let y = panel.height + STRIP_HEIGHT / 2.0;
    panel.height += STRIP_HEIGHT;
    let Some(summary) = Summary::of(values) else {
        return;
    };
    let point = |value: f64| Point::new(axis.position(value), y);
    panel.line(
        &[point(summary.min), point(summary.max)],
        marker.colour,
        1.0,
    );
    let dots: Vec<Point> = values.iter().copied().map(point).collect();
    panel.markers(&dots, marker);
    let mean = format!("{:.2}", summary.mean);
    panel.text(Point::new(WIDTH - MARGIN, y + 4.0), &mean, TextStyle::Value);
}

fn draw_axis_labels(panel: &mut Panel, axis: &Axis) {
    panel.height += 16.0;
    let y = panel.height;
    for tick in axis.ticks() {
        panel.text(
            Point::new(tick.position, y),
            &tick.label,
            TextStyle::AxisCentred,
        );
    }
    panel.text(Point::new(WIDTH - MARGIN, y), "mean", TextStyle::AxisRight);
}
