use phrasemark_io::{Error, Lines, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Accepts a table whose rows all have `width` cells, and prefers a header that has a column called
/// `name`.
fn judge(candidate: &Candidate, width: usize) -> Result<Fit<()>> {
    if let Some(row) = candidate.data().find(|row| row.len() != width) {
        return Err(candidate
            .layout
            .error(row, format!("has {} cells", row.len())));
    }
    match (
        candidate.layout.header(),
        candidate.layout.find_any(&["name"]),
    ) {
        (Some(header), None) => Err(candidate.layout.error(header, "is no header")),
        _ => Ok(Fit {
            score: candidate.score(|_| true),
            columns: (),
        }),
    }
}

fn open<'a>(text: &'a str, width: usize, choices: &Choices) -> Result<Reader<'a>> {
    let mut lines = Lines::from_bytes("f", text)?;
    let sample = Sample::read(&mut lines)?;
    let settled = sample.settle(choices, |candidate| judge(candidate, width))?;
    Ok(Reader::new(sample, lines, settled.layout))
}

fn read_with(text: &str, width: usize, choices: &Choices) -> Result<Vec<Vec<String>>> {
    let mut reader = open(text, width, choices)?;
    let mut rows = Vec::new();
    while let Some(row) = reader.read_data()? {
        rows.push(row.cells().map(String::from).collect());
    }
    Ok(rows)
}

fn multi_line() -> Choices {
    Choices {
        line_breaks: LineBreaks::AllowedInQuotes,
        ..Choices::default()
    }
}

fn read(text: &str, width: usize) -> Vec<Vec<String>> {
    read_with(text, width, &multi_line()).unwrap()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_cells() {
    for text in [
        "a\t1\nb\t2\n",
        "a,1\r\n,\r\nb,2",
        "\u{feff}name;count\na;1\nb;2\n",
        "a | 1\nb | 2\n",
        "a   1\n  b\t2 \n",
        "\"a\", \"1\"\n\"b\" , \"2\"\n",
        "\"a\"\t1\n\"b\"\t2\n",
        "\"a\" \"1\" \n\"b\"  \"2\"\n",
        "sep=;\na;1\nb;2\n",
        "Counts,\n,\nName,Count\na,1\nName,Count\nb,2\n",
    ] {
        assert_eq!(read(text, 2), [["a", "1"], ["b", "2"]], "{text:?}");
    }
}

#[test]
fn every_row_comes_back_with_its_kind_number_and_text() {
    let text = "Title\n# note\nname,b,c\nx,,\"two\nlines\"\n,,\n";
    let mut reader = open(
        text,
        3,
        &Choices {
            comments: vec![Comments::Hash],
            ..multi_line()
        },
    )
    .unwrap();
    let mut rows = Vec::new();
    while let Some(row) = reader.read().unwrap() {
        rows.push(row.clone());
    }
    let kinds: Vec<RowKind> = rows.iter().map(|row| row.kind).collect();
    assert_eq!(
        kinds,
        [
            RowKind::Title,
            RowKind::Comment,
            RowKind::Header,
            RowKind::Data,
            RowKind::Blank
        ]
    );
    assert_eq!(
        rows.iter().map(|row| row.number).collect::<Vec<_>>(),
        [1, 2, 3, 4, 6]
    );
    assert_eq!(
        rows.iter()
            .map(|row| format!("{}\n", row.text))
            .collect::<String>(),
        text
    );
    assert_eq!(rows[3].cells().collect::<Vec<_>>(), ["x", "", "two\nlines"]);
}

#[test]
fn quotes_that_no_csv_writer_made_are_text() {
    assert_eq!(
        read("\"Go,\" he said\t1\nb\t2\n", 2)[0],
        ["\"Go,\" he said", "1"]
    );
    assert_eq!(
        read("\"\tO\nhello\tO\n\"\tO\n", 2),
        [["\"", "O"], ["hello", "O"], ["\"", "O"]]
    );
    assert_eq!(read("\" \" O\nhello UH O\n", 3)[0], ["\"", "\"", "O"]);
    assert_eq!(read("\"hello\"\tO\nthere\tO\n", 2)[0], ["\"hello\"", "O"]);
    assert_eq!(read("\"\"\"\"\tO\nthere\tO\n", 2)[0], ["\"", "O"]);
}

#[test]
fn the_first_quote_after_the_sample_decides_what_quotes_mean() {
    let last_row = |separator: &str, row: &str| {
        read(&(format!("a{separator}1\n").repeat(1500) + row), 2)
            .pop()
            .unwrap()
    };
    assert_eq!(last_row("\t", "\"\"\"\"\t2"), ["\"", "2"]);
    assert_eq!(last_row("\t", "\"\t2"), ["\"", "2"]);
    assert_eq!(last_row(",", "\"b,\nc\",2"), ["b,\nc", "2"]);
}

#[test]
fn a_broken_quote_in_a_csv_file_is_named_by_its_line() {
    let error = |row: &str| {
        read_with(&("\"a,b\",1\n".repeat(1500) + row), 2, &multi_line())
            .unwrap_err()
            .to_string()
    };
    assert!(
        error("\"c,2\nd,3\n").starts_with("f:1501: `\"c,2\\nd,3` opens a quote that is not closed")
    );
    assert!(error("\"c\" d,2\n").starts_with("f:1501: `\"c\" d,2` has text after a closing quote"));
}

#[test]
fn two_readings_are_both_named_until_one_is_chosen() {
    let text = "a,b;c\nd,e;f\n";
    let message = read_with(text, 2, &Choices::default())
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("f:1:")
            && message.ends_with("`--separator comma` or `--separator semicolon`")
    );

    let mut choices = Choices::default();
    choices.overrides.separator = Some(Separator::Semicolon);
    assert_eq!(read_with(text, 2, &choices).unwrap()[0], ["a,b", "c"]);
}

#[test]
fn overrides_beat_detection() {
    let mut choices = Choices {
        overrides: Overrides {
            separator: "::".parse().ok(),
            quotes: None,
            header: Some(Header::Absent),
        },
        ..Choices::default()
    };
    assert_eq!(
        read_with("name::n\na b::1\n", 2, &choices).unwrap(),
        [["name", "n"], ["a b", "1"]]
    );

    choices.overrides = Overrides {
        quotes: Some(Quotes::Text),
        ..Overrides::default()
    };
    assert_eq!(
        read_with("\"a\",1\n", 2, &choices).unwrap(),
        [["\"a\"", "1"]]
    );
}

#[test]
fn the_error_comes_from_the_likeliest_layout() {
    let error = read_with("a b;1\nc;2\nd e f;3\ng;4;5\n", 2, &Choices::default()).unwrap_err();
    assert_eq!(error.to_string(), "f:4: has 3 cells");
}

#[test]
fn columns_are_found_by_name_or_number() {
    let reader = open("Name,Sentence #1\na,b\n", 2, &Choices::default()).unwrap();
    let find = |column: &str| reader.layout().find(&column.parse().unwrap(), 2);
    assert_eq!(find("sentence_1").unwrap(), 1);
    assert_eq!(find("1").unwrap(), 0);
    assert!(matches!(find("3"), Err(Error::Input { .. })));
    assert!(
        find("nane")
            .unwrap_err()
            .to_string()
            .ends_with("did you mean `Name`?")
    );
}

#[test]
fn one_line_is_enough_to_settle_and_the_reader_takes_no_line_early() {
    // The zero byte is an error for whoever reads the third line.
    let mut lines = Lines::from_bytes("f", "a,1\n\"b\",2\n\0\n").unwrap();
    let mut sample = Sample::new(lines.path());
    sample.push(lines.read().unwrap().unwrap());
    let settled = sample
        .settle(&multi_line(), |candidate| judge(candidate, 2))
        .unwrap();
    let mut reader = Reader::new(sample, lines, settled.layout);
    assert_eq!(reader.read().unwrap().unwrap().cell(0), "a");
    assert_eq!(reader.read().unwrap().unwrap().cell(0), "b");
    assert!(reader.read().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_a_csv_writer_writes_is_read_back(
        rows in prop::collection::vec(prop::collection::vec("[aé\",;]([aé\",;\t\n ]{0,4}[aé\",;])?", 3), 1..5),
        separator in prop::sample::select(vec![Separator::Comma, Separator::Semicolon, Separator::Tab]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator.byte().unwrap()).from_writer(Vec::new());
        for row in &rows {
            writer.write_record(row).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let overrides = Overrides { separator: Some(separator), quotes: Some(Quotes::Csv), header: None };
        prop_assert_eq!(read_with(&text, 3, &Choices { overrides, ..multi_line() }).unwrap(), rows);
    }

    #[test]
    fn no_line_is_lost_and_nothing_panics(text in "[a\",;\t\n |#]{0,40}\n") {
        if let Ok(mut reader) = open(&text, 2, &multi_line()) {
            let mut echoed = String::new();
            while let Some(row) = reader.read().unwrap() {
                echoed += &format!("{}\n", row.text);
            }
            prop_assert_eq!(echoed, text.as_str());
        }
    }
}
