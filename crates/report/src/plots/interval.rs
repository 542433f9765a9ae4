//! The small bar beside each verdict.

use super::style::{GRID_COLOUR, TEXT_COLOUR};
use crate::inference::Interval;

/// The x of the line at zero, which is the middle of the image.
const ZERO: f64 = 60.0;
/// The distance from that line to the farther end of the interval.
const HALF_WIDTH: f64 = 54.0;

/// Draws a difference and its interval against a line at zero, on a scale of their own.
pub(crate) fn interval_bar(difference: f64, interval: Interval) -> String {
    let extent = interval.low.abs().max(interval.high.abs()).max(1e-9);
    let x = |value: f64| ZERO + HALF_WIDTH * value / extent;
    format!(
        "<svg width=\"120\" height=\"18\" aria-hidden=\"true\">\
         <path d=\"M0 9H120\" stroke=\"{GRID_COLOUR}\"/>\
         <path d=\"M{ZERO} 0V18\" stroke=\"{TEXT_COLOUR}\"/>\
         <path d=\"M{low:.1} 9H{high:.1}\" stroke=\"currentColor\" stroke-width=\"3\"/>\
         <circle cx=\"{middle:.1}\" cy=\"9\" r=\"4.5\" fill=\"currentColor\"/>\
         </svg>",
        low = x(interval.low),
        high = x(interval.high),
        middle = x(difference),
    )
}
