//! The README and the docs, held to the command line that they describe.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Command;
use clap::error::ErrorKind;

use crate::harness::Sandbox;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(file)).unwrap()
}

fn docs() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md"))
}

fn pages() -> Vec<PathBuf> {
    docs().chain(["README.md", "CHANGELOG.md"].map(|name| root().join(name))).collect()
}

/// Each command below `parent`, with the words that lead to it.
fn commands<'a>(parent: &'a Command, path: &str) -> Vec<(String, &'a Command)> {
    let with_own = |command: &'a Command| {
        let path = format!("{path}{} ", command.get_name());
        [(path.trim().to_owned(), command)].into_iter().chain(commands(command, &path))
    };
    parent.get_subcommands().flat_map(with_own).collect()
}

/// The words from `tinore` to the end of its command, for each line of a page that runs it.
fn examples(page: &str) -> Vec<Vec<String>> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("sh\n"));
    let lines = blocks.flat_map(str::lines).map(|line| shlex::split(line).expect(line));
    let runs_tinore = |words: &Vec<String>| words.first().is_some_and(|it| it.ends_with("tinore"));
    let is_argument = |word: &String| ![">", "|", "&", "&&"].contains(&word.as_str());
    lines.filter(runs_tinore).map(|it| it.into_iter().take_while(is_argument).collect()).collect()
}

#[test]
fn every_example_parses() {
    let examples: Vec<_> = pages().iter().flat_map(|page| examples(&read(page))).collect();
    assert!(examples.len() > 50, "only {} were found", examples.len());
    for words in examples {
        if let Err(error) = tinore::definition().try_get_matches_from(&words) {
            assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{words:?}: {error}");
        }
    }
}

#[test]
fn every_command_and_option_is_in_the_docs_and_the_manual_page() {
    let (listing, all) = (read("docs/commands.md"), docs().map(read).collect::<String>());
    let man = Sandbox::new().ok("manual").replace("\\-", "-");
    for (path, command) in commands(&tinore::definition(), "") {
        assert!(listing.contains(&format!("`{path}")), "commands.md lacks `{path}`");
        let (_, section) = man.split_once(&format!(".SS \"tinore {path}\"")).expect(&path);
        let section = section.split(".SS ").next().unwrap();
        for option in command.get_arguments().filter_map(|it| it.get_long()) {
            let option = format!("--{option}");
            assert!(all.contains(&option), "the docs lack `{path} {option}`");
            assert!(section.contains(&option), "the manual page lacks `{path} {option}`");
        }
    }
}

#[test]
fn every_setting_has_a_row_with_the_default_of_a_new_world() {
    let (page, definition) = (read("docs/settings.md"), tinore::definition());
    let get = definition.find_subcommand("config").unwrap().find_subcommand("get").unwrap();
    for key in get.get_positionals().next().unwrap().get_possible_values() {
        assert!(page.contains(&format!("\n| `{}` |", key.get_name())), "{key:?}");
    }
    for line in Sandbox::with_world().ok("config get").lines() {
        let (key, default) = line.split_once(' ').unwrap();
        assert!(page.contains(&format!("| `{key}` | `{}` |", default.trim())), "{line}");
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.chars().filter(kept).collect::<String>().trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (name, place) = link.split_once('#').unwrap_or((link, ""));
            let file = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let is_meant = |line: &str| line.starts_with('#') && anchor(line) == place;
            let leads = file.exists() && (place.is_empty() || read(&file).lines().any(is_meant));
            assert!(leads, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read("README.md");
    for page in docs() {
        let name = page.file_name().unwrap().display();
        assert!(readme.contains(&format!("](docs/{name})")), "{name}");
    }
}
