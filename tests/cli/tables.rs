//! Ratings, sentence pairs and phrase lists, as people keep them.

use phrasemark_classify::Pairs;
use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::{Lines, Result};

use crate::sandbox::Sandbox;

fn ratings(text: &str) -> Result<Vec<([String; 2], f64)>> {
    Ok(RatedPairs::read(Lines::from_bytes("f", text)?)?.pairs)
}

fn pairs(text: &str) -> Result<Vec<([String; 2], bool)>> {
    Ok(Pairs::read(Lines::from_bytes("f", text)?)?
        .pairs
        .into_iter()
        .map(|pair| (pair.sentences, pair.same))
        .collect())
}

#[test]
fn the_rating_is_found_among_other_columns() {
    for text in [
        "word1\tword2\tPOS\tSimLex999\tSD\nsun\tmoon\tN\t9\t0.4\n",
        "word1\tword2\tconc(w1)\tSimLex999\nsun\tmoon\t4.2\t9\n",
        "sun\tmoon\t9\t8\t10\n",
        "sun\tmoon\tV\t9\tCOHYPONYMS\n",
        ",Word 1,Word 2,Human (mean),1\n0,sun,moon,9.0,8\n",
        "Ratings\n\n\"sun\";\"moon\";\"9,0\"\n",
        "9 sun moon\n",
    ] {
        assert_eq!(
            ratings(text).unwrap(),
            [(["sun".into(), "moon".into()], 9.0)],
            "{text}"
        );
    }
    assert!(
        ratings("sun,moon,9,5\n")
            .unwrap_err()
            .to_string()
            .contains("two ratings, or one with a decimal comma")
    );
}

#[test]
fn pairs_are_found_among_other_columns() {
    for text in [
        "id\tsentence1\tsentence2\tlabel\n7\tAda left, too.\tShe went.\t1\n",
        "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate\n0\t1\t2\tAda left, too.\tShe went.\t1\n",
        "\"id\",\"qid1\",\"qid2\",\"question1\",\"question2\",\"is_duplicate\"\r\n0,1,2,\"Ada left, too.\",She went.,1\r\n",
        "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t1\t2\tAda left, too.\tShe went.\n",
        "Ada left, too.;She went.;TRUE\n",
        "1\tAda left, too.\tShe went.\t17\n",
    ] {
        assert_eq!(
            pairs(text).unwrap(),
            [(["Ada left, too.".into(), "She went.".into()], true)],
            "{text}"
        );
    }
    assert_eq!(
        pairs("1\t\"Go,\" he said\t\"Go\n0\ta\tb\"\n").unwrap()[0].0,
        ["\"Go,\" he said", "\"Go"]
    );
    assert!(
        pairs("a b\tc d\te f\t1\n")
            .unwrap_err()
            .to_string()
            .contains("columns 1, 2, 3 all hold text")
    );
}

#[test]
fn flags_choose_the_columns_of_ratings() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "a 1 0\nb 1 1\nc 0 1\nd 1 3\n")
        .write("f", "x|y|up|down\na|b|3|1\na|d|2|2\na|c|1|3\n");
    for (column, rho) in [("up", 100.0), ("down", -100.0)] {
        let results = sandbox.json(&format!(
            "eval similarity v --pairs f --profile sample --label-column {column}"
        ));
        assert_eq!(
            crate::sandbox::values(&results, ["similarity", "f", "v", "spearman"]),
            [rho]
        );
    }
}

#[test]
fn phrases_are_found_beside_their_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "Route 66 to New York or Paris, Texas\n");
    for list in [
        "Route 66,12\nNew York,\"1,200\"\n",
        "count;phrase\n12;Route 66\n1200;New York\n",
        "12\tRoute 66\n1200\tNew York\n",
        "Route 66,ROAD\nNew York,CITY\n",
        "Route_66,,\n\nNew York,,\n",
    ] {
        let marked = sandbox
            .write("list", list)
            .ok("corpus text text --phrases list");
        assert_eq!(
            marked, "[[Route 66]] to [[New York]] or Paris , Texas\n",
            "{list}"
        );
    }
    for list in ["Paris, Texas\nRome, Georgia\n", "\"Paris, Texas\"\n"] {
        assert!(
            sandbox
                .write("list", list)
                .ok("corpus text text --phrases list")
                .ends_with("[[Paris , Texas]]\n")
        );
    }
    sandbox.write("list", "Route 66,120\n").fails(
        1,
        "corpus text text --phrases list",
        "--phrase-separator comma",
    );
    assert!(
        sandbox
            .ok("corpus text text --phrases list --phrase-separator comma")
            .starts_with("[[Route 66]]")
    );
}
