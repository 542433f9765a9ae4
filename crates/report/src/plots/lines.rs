//! A curve for each system.

use super::axis::Axis;
use super::{COLOURS, MUTED, Panel, RULE, WIDTH, style};

const PLOT_HEIGHT: f64 = 170.0;

/// `x` counts something, so its ticks are whole numbers.
pub(crate) fn lines(
    title: &str,
    note: &str,
    x_label: &str,
    series: &[(&str, Vec<[f64; 2]>)],
) -> Option<Panel> {
    let points = || series.iter().flat_map(|(_, points)| points);
    points().next()?;
    let mut panel = Panel::new(title, note);
    panel.legend(&series.iter().map(|(system, _)| *system).collect::<Vec<_>>());
    let (left, right, top) = (46.0, WIDTH - 18.0, panel.height + 8.0);
    let across = Axis::new(points().map(|point| point[0]), 1.0, [left + 6.0, right]);
    let up = Axis::new(
        points().map(|point| point[1]),
        0.01,
        [top + PLOT_HEIGHT, top],
    );
    let labels = format!("font-size=\"11\" fill=\"{MUTED}\" text-anchor=");
    for (y, label) in up.ticks() {
        panel.path(&[[left, y], [right, y]], RULE, 1.0);
        panel.text([left - 5.0, y + 4.0], &label, &format!("{labels}\"end\""));
    }
    across.ticks().for_each(|(x, label)| {
        panel.text(
            [x, top + PLOT_HEIGHT + 18.0],
            &label,
            &format!("{labels}\"middle\""),
        )
    });
    panel.height = top + PLOT_HEIGHT + 34.0;
    panel.text(
        [left.midpoint(right), panel.height],
        x_label,
        &format!("{labels}\"middle\""),
    );
    for (place, (system, points)) in series
        .iter()
        .enumerate()
        .filter(|(_, (_, points))| !points.is_empty())
    {
        let (style, points): (_, Vec<_>) = (
            style(system, place),
            points
                .iter()
                .map(|[x, y]| [across.place(*x), up.place(*y)])
                .collect(),
        );
        panel.path(&points, COLOURS[style], 1.4);
        panel.marks(points, style);
    }
    Some(panel)
}
