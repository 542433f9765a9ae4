//! Every seed as a dot on a line that spans their range.

use super::axis::Axis;
use super::{COLOURS, MARGIN, MUTED, Panel, RULE, WIDTH, fitted, style};
use crate::Summary;

/// A heading, and under it a strip of values for each system.
pub(crate) type Strips<'a> = (String, Vec<(&'a str, &'a [f64])>);

/// Each strip has its mean at the right. Groups of several systems get a legend.
pub(crate) fn dots(title: &str, note: &str, groups: &[Strips]) -> Option<Panel> {
    let strips = || groups.iter().flat_map(|(_, strips)| strips);
    strips().next()?;
    let axis = Axis::new(
        strips().flat_map(|(_, values)| values.iter().copied()),
        0.01,
        [2.4 * MARGIN, WIDTH - 66.0],
    );
    let (mut panel, mut systems) = (Panel::new(title, note), Vec::new());
    strips().for_each(|(system, _)| systems.extend((!systems.contains(system)).then_some(*system)));
    if groups.iter().any(|(_, strips)| strips.len() > 1) {
        panel.legend(&systems);
    }
    for (heading, strips) in groups {
        panel.text(
            [MARGIN, panel.height + 14.0],
            &fitted(heading, WIDTH - 2.0 * MARGIN, 12.0),
            "",
        );
        panel.height += 19.0;
        // Grid lines stop short of the headings, so that they cross no text.
        let (top, bottom) = (panel.height, panel.height + 14.0 * strips.len() as f64);
        axis.ticks()
            .for_each(|(x, _)| panel.path(&[[x, top], [x, bottom]], RULE, 1.0));
        for (system, values) in strips {
            let (y, summary) = (panel.height + 7.0, Summary::of(values)?);
            let style = style(system, systems.iter().position(|known| known == system)?);
            panel.path(
                &[[axis.place(summary.min), y], [axis.place(summary.max), y]],
                COLOURS[style],
                1.0,
            );
            panel.marks(values.iter().map(|value| [axis.place(*value), y]), style);
            panel.text(
                [WIDTH - MARGIN, y + 4.0],
                &format!("{:.2}", summary.mean),
                "text-anchor=\"end\" font-size=\"11\"",
            );
            panel.height += 14.0;
        }
    }
    panel.height += 16.0;
    let labels = format!("font-size=\"11\" fill=\"{MUTED}\" text-anchor=");
    axis.ticks().for_each(|(x, label)| {
        panel.text([x, panel.height], &label, &format!("{labels}\"middle\""))
    });
    panel.text(
        [WIDTH - MARGIN, panel.height],
        "mean",
        &format!("{labels}\"end\""),
    );
    Some(panel)
}
