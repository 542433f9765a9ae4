//! An effect with its interval at each size of text.

use super::axis::{Axis, SCORE_STEP};
use super::panel::{MARGIN, Panel, Point, TextStyle, WIDTH};
use super::style::{BLUE_SQUARE, RED_TRIANGLE, TEXT_COLOUR};
use crate::inference::Estimate;

const PLOT_HEIGHT: f64 = 150.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 18.0;
/// The room between the outer points and the ends of the axis.
const INSET: f64 = 28.0;

pub(crate) struct Effect {
    /// It is above 0, and is placed by its logarithm.
    pub size: f64,
    pub label: String,
    pub estimate: Estimate,
}

/// `effects` rise in size, and `reported` is the paper's. Returns `None` unless there are two sizes.
pub(crate) fn effect_plot(
    title: &str,
    x_label: &str,
    effects: &[Effect],
    reported: Option<f64>,
) -> Option<Panel> {
    let [first, .., last] = effects else {
        return None;
    };
    let span = (last.size / first.size).ln();
    if !span.is_normal() {
        return None;
    }
    let x_of = |effect: &Effect| {
        LEFT + INSET + (RIGHT - LEFT - 2.0 * INSET) * (effect.size / first.size).ln() / span
    };

    let mut panel = Panel::with_wrapped_title(title);
    let top = panel.height + 14.0;
    let bottom = top + PLOT_HEIGHT;
    let intervals = effects.iter().map(|effect| effect.estimate.interval());
    let ends = intervals.flat_map(|interval| [interval.low, interval.high]);
    let y_axis = Axis::new(ends.chain([0.0]).chain(reported), SCORE_STEP, bottom..top);
    let across = |value: f64| [LEFT, RIGHT].map(|x| Point::new(x, y_axis.position(value)));
    panel.y_grid(&y_axis, LEFT..RIGHT);
    panel.line(&across(0.0), TEXT_COLOUR, 1.0);
    if let Some(reported) = reported {
        panel.line(&across(reported), RED_TRIANGLE.colour, 1.4);
        // The label starts to the right of the first interval, which may cross the line.
        let above = Point::new(x_of(first) + MARGIN, y_axis.position(reported) - 4.0);
        panel.text(
            above,
            &format!("the paper's {reported:+.1}"),
            TextStyle::Note,
        );
    }

    let mut points = Vec::new();
    for effect in effects {
        let at = |value: f64| Point::new(x_of(effect), y_axis.position(value));
        let interval = effect.estimate.interval();
        panel.line(
            &[at(interval.low), at(interval.high)],
            BLUE_SQUARE.colour,
            2.0,
        );
        panel.text(
            Point::new(x_of(effect), bottom + 18.0),
            &effect.label,
            TextStyle::AxisCentred,
        );
        points.push(at(effect.estimate.difference));
    }
    panel.line(&points, BLUE_SQUARE.colour, 1.0);
    panel.markers(&points, BLUE_SQUARE);
    panel.height = bottom + 34.0;
    panel.text(
        Point::new(LEFT.midpoint(RIGHT), panel.height),
        x_label,
        TextStyle::AxisCentred,
    );
    Some(panel)
}
