//! SVG plots. Each panel is as wide as a phone, so panels wrap and never shrink.
//!
//! They are drawn here, and not by a plotting crate, because every label has a line of its own and
//! a known limit: without font metrics, that is the only way to be sure that none overlap.

mod axis;
mod dots;
mod effects;
mod interval;
mod lines;
mod panel;
mod style;

pub(crate) use self::dots::{Strip, StripGroup, dot_plot};
pub(crate) use self::effects::{Effect, effect_plot};
pub(crate) use self::interval::interval_bar;
pub(crate) use self::lines::{Series, line_plot};
pub(crate) use self::panel::{Panel, Point};
pub(crate) use self::style::SystemLabel;
