//! The files that a report writes.

use super::{report_texts, results};
use crate::{headline, write_report};

#[test]
fn a_table_gives_the_spread_and_every_seed() {
    let text = headline(&results("s", &[90.0, 91.0, 92.0]));
    assert!(
        text.contains("| 91.00 | 1.00 | 90.00 | 92.00 |     3 | 90.00 91.00 92.00 |"),
        "{text}"
    );
}

#[test]
fn users_text_stays_text_in_every_format() {
    let name = "=1+<script>|50%_[a](b)\\";
    let files = report_texts(&results(name, &[90.0, 91.0]));
    let file = |name: &str| &files[name];
    for name in [
        "index.html",
        "README.md",
        "plots/ner-1.svg",
        "tables/ner.md",
        "tables/ner.tex",
    ] {
        assert!(
            file(name).contains("script") && !file(name).contains("<script"),
            "{name}"
        );
    }
    assert!(file("tables/ner.md").contains(r"=1+&lt;script>\|50%\_\[a\](b)\\ |"));
    assert!(
        file("tables/ner.tex")
            .contains(r"\textgreater{}\textbar{}50\%\_{[}a{]}(b)\textbackslash{} &")
    );
    assert!(file("tables/ner.csv").contains(",'=1+") && file("results.csv").contains(",'=1+"));
}

#[test]
fn a_new_report_removes_the_old_ones_tables_and_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_report(&results("s", &[1.0]), folder.path()).unwrap();
    std::fs::write(path("tables/mine.csv"), "").unwrap();
    assert!(path("tables/ner.csv").exists());
    write_report(&results("s", &[]), folder.path()).unwrap();
    assert!(!path("tables/ner.csv").exists() && path("tables/mine.csv").exists());
    std::fs::write(path("README.md"), "My project").unwrap();
    assert!(
        write_report(&results("s", &[1.0]), folder.path())
            .unwrap_err()
            .to_string()
            .contains("would be replaced")
    );
}
