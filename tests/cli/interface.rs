//! Help, completions, suggestions, quiet output and the cache's commands.

use crate::sandbox::Sandbox;

#[test]
fn every_command_has_an_example_and_a_completion() {
    let (sandbox, mut waiting, mut leaves) = (Sandbox::new(), vec![String::new()], 0);
    let scripts = ["bash", "zsh", "fish"].map(|shell| sandbox.ok(&format!("completions {shell}")));
    while let Some(command) = waiting.pop() {
        let help = sandbox.ok(&format!("{command} --help"));
        let Some((_, list)) = help.split_once("Commands:\n") else {
            assert!(
                help.split_once("Example")
                    .is_some_and(|(_, shown)| shown.contains(&format!("phrasemark{command}"))),
                "{help}"
            );
            leaves += 1;
            continue;
        };
        let names = list
            .lines()
            .take_while(|line| !line.is_empty())
            .filter_map(|line| line[2..].split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            assert!(scripts.iter().all(|script| script.contains(name)));
            waiting.push(format!("{command} {name}"));
        }
    }
    assert!(leaves > 25);
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.write("v", "london 1 2\n").fails(
        1,
        "vectors neighbours v lodnon",
        "did you mean `london`?",
    );
    sandbox.fails(
        1,
        "reproduce --profile sample --set ner.tagger.epohcs=1",
        "did you mean `epochs`?",
    );
    sandbox.fails(1, "reproduce --profile smaple", "did you mean `sample`?");
}

#[test]
fn quiet_says_nothing_and_no_color_turns_colour_off() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .exits(0, "reproduce --profile sample --only similarity --quiet")
            .1,
        ""
    );
    let is_coloured = |name| {
        sandbox
            .command("--help")
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .env(name, "1")
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(is_coloured("OTHER") && !is_coloured("NO_COLOR"));
}

#[test]
fn the_cache_is_shown_and_cleared_but_for_files_that_are_not_ours() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "a 1 2")
        .write("../cache/steps/similarity/notes.txt", "mine")
        .ok("eval similarity v --profile sample");
    let parts = |line| {
        Vec::from_iter(
            sandbox.json(line)["parts"]
                .as_array()
                .unwrap()
                .iter()
                .map(|part| part["part"].clone()),
        )
    };
    assert_eq!(parts("cache list"), ["data", "similarity"]);
    assert_eq!(parts("cache clear"), ["similarity"]);
    assert_eq!(parts("cache clear --data"), ["data"]);
    assert!(parts("cache list").is_empty());
    assert_eq!(sandbox.list("../cache/steps/similarity"), ["notes.txt"]);
}
