// TRANSITIONAL: use the runtime's Span and TextSpan in phrasemark-labels, and delete this module
//! Converts between the runtime's spans and those of labelled data.

use phrasemark_labels as labels;
use phrasemark_runtime as runtime;

pub(crate) fn from_runtime(spans: Vec<runtime::Span>) -> Vec<labels::Span> {
    let convert = |runtime::Span { start, end, kind }| labels::Span { start, end, kind };
    spans.into_iter().map(convert).collect()
}

pub(crate) fn each_from_runtime(spans: Vec<Vec<runtime::Span>>) -> Vec<Vec<labels::Span>> {
    spans.into_iter().map(from_runtime).collect()
}

pub(crate) fn to_runtime(spans: Vec<labels::Span>) -> Vec<runtime::Span> {
    let convert = |labels::Span { start, end, kind }| runtime::Span { start, end, kind };
    spans.into_iter().map(convert).collect()
}

pub(crate) fn text_spans_to_runtime(
    spans: Vec<labels::internal::TextSpan>,
) -> Vec<runtime::internal::TextSpan> {
    let convert =
        |labels::internal::TextSpan { bytes, kind }| runtime::internal::TextSpan { bytes, kind };
    spans.into_iter().map(convert).collect()
}
