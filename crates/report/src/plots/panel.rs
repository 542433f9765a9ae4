//! The SVG canvas of one plot. Lengths are in pixels, and y grows downwards.

use std::ops::Range;

use html_escape::encode_safe as escape;

use super::axis::Axis;
use super::style::{GRID_COLOUR, MUTED_COLOUR, Marker, SystemLabel, TEXT_COLOUR};

pub(super) const WIDTH: f64 = 360.0;
pub(super) const MARGIN: f64 = 10.0;
pub(super) const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
pub(super) const FONT_SIZE: f64 = 12.0;

const LINE_HEIGHT: f64 = 17.0;
const LEGEND_COLUMNS: usize = 3;
const LEGEND_COLUMN_WIDTH: f64 = 114.0;
const LEGEND_TEXT_WIDTH: f64 = 98.0;
/// The title is 13 pixels high, but bold, so it is measured as larger.
const TITLE_SIZE: f64 = 14.5;
const FOOTER_SIZE: f64 = 10.0;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}

#[derive(Clone, Copy)]
pub(super) enum TextStyle {
    Plain,
    Title,
    Note,
    /// A number that is aligned to the right.
    Value,
    AxisCentred,
    AxisRight,
}

impl TextStyle {
    fn attributes(self) -> String {
        let axis =
            |anchor| format!(r#"font-size="11" fill="{MUTED_COLOUR}" text-anchor="{anchor}""#);
        match self {
            Self::Plain => String::new(),
            Self::Title => r#"font-size="13" font-weight="bold""#.into(),
            Self::Note => format!(r#"fill="{MUTED_COLOUR}""#),
            Self::Value => r#"text-anchor="end" font-size="11""#.into(),
            Self::AxisCentred => axis("middle"),
            Self::AxisRight => axis("end"),
        }
    }
}

/// One small plot, which is drawn from the top down.
pub(crate) struct Panel {
    pub title: String,
    body: String,
    /// The height used so far, and so where the next part is drawn.
    pub(super) height: f64,
}

impl Panel {
    pub(super) fn new(title: &str, note: Option<&str>) -> Self {
        let mut panel = Self {
            title: title.into(),
            body: String::new(),
            height: 24.0,
        };
        let title = truncate(title, INNER_WIDTH, TITLE_SIZE);
        panel.text(Point::new(MARGIN, 18.0), &title, TextStyle::Title);
        if let Some(note) = note {
            let note = truncate(note, INNER_WIDTH, FONT_SIZE);
            panel.text(Point::new(MARGIN, 35.0), &note, TextStyle::Note);
            panel.height += LINE_HEIGHT;
        }
        panel
    }

    /// A panel whose title has two lines.
    pub(super) fn with_wrapped_title(title: &str) -> Self {
        let fits = |end: &usize| truncate(&title[..*end], INNER_WIDTH, TITLE_SIZE) == title[..*end];
        let word_ends = title
            .match_indices(' ')
            .map(|(at, _)| at)
            .chain([title.len()]);
        let (first, second) = title.split_at(word_ends.take_while(fits).last().unwrap_or(0));
        let mut panel = Self::new(first, None);
        panel.title = title.into();
        let second = truncate(second.trim_start(), INNER_WIDTH, TITLE_SIZE);
        panel.text(
            Point::new(MARGIN, 18.0 + LINE_HEIGHT),
            &second,
            TextStyle::Title,
        );
        panel.height += LINE_HEIGHT;
        panel
    }

    /// Draws a grid line across `span` at each tick of a vertical axis, with its label to the left.
    pub(super) fn y_grid(&mut self, axis: &Axis, span: Range<f64>) {
        for tick in axis.ticks() {
            let y = tick.position;
            self.grid_line(Point::new(span.start, y), Point::new(span.end, y));
            let label_at = Point::new(span.start - 5.0, y + 4.0);
            self.text(label_at, &tick.label, TextStyle::AxisRight);
        }
    }

    pub(super) fn text(&mut self, Point { x, y }: Point, text: &str, style: TextStyle) {
        let attributes = style.attributes();
        let text = escape(text);
        self.body += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{text}</text>\n");
    }

    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        let points: Vec<String> = points
            .iter()
            .map(|Point { x, y }| format!("{x:.1} {y:.1}"))
            .collect();
        let path = points.join("L");
        self.body += &format!(
            "<path d=\"M{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n"
        );
    }

    pub(super) fn grid_line(&mut self, from: Point, to: Point) {
        self.line(&[from, to], GRID_COLOUR, 1.0);
    }

    pub(super) fn markers(&mut self, points: &[Point], Marker { colour, shape }: Marker) {
        self.body += &format!("<g fill=\"{colour}\" fill-opacity=\".75\">");
        for Point { x, y } in points {
            self.body += &format!("<path d=\"M{x:.1} {y:.1}{shape}\"/>");
        }
        self.body += "</g>\n";
    }

    pub(super) fn legend(&mut self, systems: &[SystemLabel]) {
        for (index, system) in systems.iter().enumerate() {
            let x = MARGIN + (index % LEGEND_COLUMNS) as f64 * LEGEND_COLUMN_WIDTH;
            let y = self.height + (index / LEGEND_COLUMNS) as f64 * LINE_HEIGHT + 9.0;
            self.markers(&[Point::new(x + 4.0, y)], system.marker(index));
            let name = truncate(system.name, LEGEND_TEXT_WIDTH, FONT_SIZE);
            self.text(Point::new(x + 13.0, y + 4.0), &name, TextStyle::Plain);
        }
        let lines = systems.len().div_ceil(LEGEND_COLUMNS);
        self.height += lines as f64 * LINE_HEIGHT + 4.0;
    }

    /// A whole SVG document. It has a white background of its own, so it also suits dark pages.
    pub fn svg(&self, footer: &str) -> String {
        let height = self.height + 20.0;
        let footer_y = height - 7.0;
        let title = printable(&self.title);
        let footer = truncate(footer, INNER_WIDTH, FOOTER_SIZE);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{FONT_SIZE}\" \
             fill=\"{TEXT_COLOUR}\">\n\
             <title>{title}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\" stroke=\"{GRID_COLOUR}\"/>\n\
             {body}\
             <text x=\"{MARGIN}\" y=\"{footer_y}\" font-size=\"{FOOTER_SIZE}\" \
             fill=\"{MUTED_COLOUR}\">{footer}</text>\n\
             </svg>\n",
            title = escape(&title),
            body = self.body,
            footer = escape(&footer),
        )
    }
}

/// Shortens text that could run past `width`, and ends it with an ellipsis.
pub(super) fn truncate(text: &str, width: f64, font_size: f64) -> String {
    let text = printable(text);
    let mut used = 0.0;
    for (index, character) in text.chars().enumerate() {
        used += font_size * width_in_ems(character);
        if used > width {
            // Two more characters make room for the ellipsis.
            let kept: String = text.chars().take(index.saturating_sub(2)).collect();
            return kept + "…";
        }
    }
    text
}

/// A generous estimate, since the reader's font is not known.
fn width_in_ems(character: char) -> f64 {
    if !character.is_ascii() || "mwMW@%".contains(character) {
        1.0
    } else if character.is_uppercase() {
        0.78
    } else {
        0.57
    }
}

/// Replaces control characters, and the two others that XML forbids, with spaces.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
