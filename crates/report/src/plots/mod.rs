//! SVG plots. Each panel is as wide as a phone, so panels wrap and never shrink.
//!
//! They are drawn here, and not by a plotting crate, because every label has a line of its own and
//! a known limit: without font metrics, that is the only way to be sure that none overlap.

mod axis;
mod dots;
mod lines;

use html_escape::encode_safe as escape;

pub(crate) use self::dots::{Strips, dots};
pub(crate) use self::lines::lines;

const WIDTH: f64 = 360.0;
const MARGIN: f64 = 10.0;
const INK: &str = "#1b1f24";
const MUTED: &str = "#4d5560";
const RULE: &str = "#dde1e6";
/// From Okabe and Ito's palette for colour-blind readers. Each colour also has a shape of its own.
const COLOURS: [&str; 7] = [
    "#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
];
const SHAPES: [&str; 7] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.2l4 7h-8z",
    "m0-4.4l4.4 4.4-4.4 4.4-4.4-4.4z",
    "m0 4.2l4-7h-8z",
    "m4.2 0l-7 4v-8z",
    "m-4.2 0l7 4v-8z",
];
/// These keep their look in every plot. Other systems take theirs by their place.
const KNOWN: [&[&str]; 6] = [
    &["word2vec"],
    &["sphrase-r", "skipb"],
    &["sphrase-nu", "skipb-k3"],
    &["placebo", "lexicon"],
    &["sphrase", "one-hot"],
    &["outside"],
];

/// One small plot.
pub(crate) struct Panel {
    pub title: String,
    body: String,
    /// Where the next part is drawn.
    height: f64,
}

/// Cuts text that could run past `width`. Letters that may be broad count for more.
fn fitted(text: &str, width: f64, size: f64) -> String {
    let mut used = 0.0;
    let mut fits = |c: &char| {
        used += size
            * if !c.is_ascii() || "mwMW@%".contains(*c) {
                1.0
            } else if c.is_uppercase() {
                0.78
            } else {
                0.57
            };
        used <= width
    };
    let kept: String = text
        .chars()
        .map(|c| {
            if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
                ' '
            } else {
                c
            }
        })
        .take_while(&mut fits)
        .collect();
    if kept.chars().count() < text.chars().count() {
        format!(
            "{}…",
            kept.chars()
                .take(kept.chars().count().saturating_sub(2))
                .collect::<String>()
        )
    } else {
        kept
    }
}

fn style(system: &str, place: usize) -> usize {
    KNOWN
        .iter()
        .position(|names| names.contains(&system))
        .unwrap_or((place + 6) % COLOURS.len())
}

impl Panel {
    fn new(title: &str, note: &str) -> Self {
        let mut panel = Self {
            title: title.into(),
            body: String::new(),
            height: 24.0,
        };
        panel.text(
            [MARGIN, 18.0],
            &fitted(title, WIDTH - 2.0 * MARGIN, 14.5),
            "font-size=\"13\" font-weight=\"bold\"",
        );
        if !note.is_empty() {
            panel.text(
                [MARGIN, 35.0],
                &fitted(note, WIDTH - 2.0 * MARGIN, 12.0),
                &format!("fill=\"{MUTED}\""),
            );
            panel.height += 17.0;
        }
        panel
    }

    fn text(&mut self, [x, y]: [f64; 2], text: &str, attributes: &str) {
        self.body += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n",
            escape(text)
        );
    }

    fn path(&mut self, points: &[[f64; 2]], colour: &str, width: f64) {
        let points: Vec<String> = points
            .iter()
            .map(|[x, y]| format!("{x:.1} {y:.1}"))
            .collect();
        self.body += &format!(
            "<path d=\"M{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"/>\n",
            points.join("L")
        );
    }

    fn marks(&mut self, points: impl IntoIterator<Item = [f64; 2]>, style: usize) {
        let shapes: String = points
            .into_iter()
            .map(|[x, y]| format!("<path d=\"M{x:.1} {y:.1}{}\"/>", SHAPES[style]))
            .collect();
        self.body += &format!(
            "<g fill=\"{}\" fill-opacity=\".75\">{shapes}</g>\n",
            COLOURS[style]
        );
    }

    /// Three to a line.
    fn legend(&mut self, systems: &[&str]) {
        for (place, system) in systems.iter().enumerate() {
            let (x, y) = (
                MARGIN + (place % 3) as f64 * 114.0,
                self.height + (place / 3) as f64 * 17.0 + 9.0,
            );
            self.marks([[x + 4.0, y]], style(system, place));
            self.text([x + 13.0, y + 4.0], &fitted(system, 98.0, 12.0), "");
        }
        self.height += systems.len().div_ceil(3) as f64 * 17.0 + 4.0;
    }

    /// A whole SVG document, with `stamp` at its foot. Its own white ground suits dark pages too.
    pub fn svg(&self, stamp: &str) -> String {
        let (height, title, stamp) = (
            self.height + 20.0,
            fitted(&self.title, 1e4, 1.0),
            fitted(stamp, WIDTH - 2.0 * MARGIN, 10.0),
        );
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"{INK}\">\n<title>{}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\" stroke=\"{RULE}\"/>\n{}\
             <text x=\"{MARGIN}\" y=\"{}\" font-size=\"10\" fill=\"{MUTED}\">{}</text>\n</svg>\n",
            escape(&title),
            self.body,
            height - 7.0,
            escape(&stamp),
        )
    }
}

/// A difference and its interval against a line at zero, on a scale of their own.
pub(crate) fn interval_bar(difference: f64, [low, high]: [f64; 2]) -> String {
    let reach = low.abs().max(high.abs()).max(1e-9);
    let [low, middle, high] = [low, difference, high].map(|value| 60.0 + 54.0 * value / reach);
    format!(
        "<svg width=\"120\" height=\"18\" aria-hidden=\"true\"><path d=\"M0 9H120\" stroke=\"{RULE}\"/><path d=\"M60 0V18\" stroke=\"{INK}\"/>\
         <path d=\"M{low:.1} 9H{high:.1}\" stroke=\"currentColor\" stroke-width=\"3\"/><circle cx=\"{middle:.1}\" cy=\"9\" r=\"4.5\" fill=\"currentColor\"/></svg>"
    )
}
