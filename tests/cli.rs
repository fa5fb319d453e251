//! The cli classfile through the compiler: tools are built once, and then run as their users would.

mod support;

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use expect_test::expect;
use support::{Outcome, Sandbox, gopr, repository, run};

static SHELF: LazyLock<PathBuf> = LazyLock::new(|| built("examples/cli/shelf"));
static PROBE: LazyLock<PathBuf> = LazyLock::new(|| built("tests/cli/probe"));

fn built(folder: &str) -> PathBuf {
    let (source, tools) =
        (repository().join(folder), Path::new(env!("CARGO_TARGET_TMPDIR")).join("tools"));
    let program = tools.join(source.file_name().unwrap());
    fs::create_dir_all(tools).unwrap();
    run(gopr(&source, ["build", ".", "-o"]).arg(&program)).output();
    program
}

/// A tool, with a folder of its own to work in.
struct User {
    program: PathBuf,
    home: Sandbox,
}

impl User {
    fn of(program: &Path) -> User {
        User { program: program.into(), home: Sandbox::with(&[]) }
    }

    /// PATH leads to the tool, to the folder's `bin` and to the system's programs.
    fn start(&self, program: impl AsRef<Path>) -> Command {
        let folders = [
            self.program.parent().unwrap(),
            &self.home.path("bin"),
            "/usr/bin".as_ref(),
            "/bin".as_ref(),
        ];
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.home.path("")).env_clear().stdin(Stdio::null());
        command.env("PATH", std::env::join_paths(folders).unwrap()).env("HOME", self.home.path(""));
        command
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.start(&self.program);
        command.args(line.split_whitespace());
        command
    }

    fn types(&self, line: &str) -> Outcome {
        run(&mut self.command(line))
    }

    /// The message of a usage error, without the usage after it.
    #[track_caller]
    fn is_refused(&self, line: &str) -> String {
        let outcome = self.types(line);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{line}: {outcome:?}");
        let message = outcome.stderr.split_once("Error: ").unwrap().1;
        message.split("Usage:").next().unwrap().trim_end().into()
    }

    fn install_plugin(&self, name: &str, body: &str) {
        let file = format!("bin/{name}");
        // A child writes it: a file that this process held open while another test forked would be busy.
        self.home.write("bin/source", format!("#!/bin/sh\n{body}\n"));
        run(self.start("cp").args(["bin/source", &file])).output();
        fs::set_permissions(self.home.path(&file), fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[test]
fn three_levels_of_commands_share_their_parents_flags() {
    let user = User::of(&SHELF);
    assert_eq!(user.types("book add Emma -c2 -t old,long").output(), "added 2 of Emma\n");
    assert_eq!(user.types("book -q tag add Emma novel").output(), "");
    assert_eq!(user.types("-c 3 b add --dry_run Ulysses").output(), "added 3 of Ulysses\n");
    assert_eq!(user.types("b ls").output(), "Emma                   2  [old long novel]\n");
    assert_eq!(
        user.types("book rm Ulysses").errors(),
        "Error: there is no book called \"Ulysses\"\n"
    );
}

#[test]
fn a_flag_wins_over_its_variable_and_that_over_its_default() {
    let user = User::of(&SHELF);
    user.types("book add Default").output();
    for line in ["book add Variable", "book add Flag --file flag.txt"] {
        run(user.command(line).env("SHELF_FILE", "variable.txt")).output();
    }
    let files = ["shelf.txt", "variable.txt", "flag.txt"].map(|file| user.home.read(file));
    assert_eq!(files, ["Default\t1\n", "Variable\t1\n", "Flag\t1\n"]);
}

#[test]
fn help_lists_commands_by_group() {
    let user = User::of(&SHELF);
    let help = user.types("book").output();
    expect![[r#"
        Work with books

        Usage:
          shelf book [command]

        Aliases:
          book, b

        Change the shelf:
          add         Add books
          remove      Take a book off the shelf

        Look at it:
          list        List the books

        Additional Commands:
          tag         Work with a book's tags

        Flags:
          -h, --help    help for book
          -q, --quiet   do not say what was done

        Global Flags:
          -n, --dry-run       change nothing
          -f, --file string   where the books are kept (default "shelf.txt") (env $SHELF_FILE)

        Use "shelf book [command] --help" for more information about a command.
    "#]]
    .assert_eq(&help);
    for line in ["help book", "book --help", "-h book"] {
        assert_eq!(user.types(line).output(), help, "{line}");
    }
}

#[test]
fn help_shows_examples_and_defaults() {
    expect![[r#"
        Add books

        Usage:
          shelf book add TITLE... [flags]

        Examples:
          shelf book add Emma "Moby Dick"
          shelf book add -c 2 --tag novel,old Ulysses

        Flags:
          -c, --copies int    how many, at least one (default 1)
          -h, --help          help for add
          -t, --tag strings   what kind of book it is

        Global Flags:
          -n, --dry-run       change nothing
          -f, --file string   where the books are kept (default "shelf.txt") (env $SHELF_FILE)
          -q, --quiet         do not say what was done
    "#]]
    .assert_eq(&User::of(&SHELF).types("book add -h").output());
    expect![[r#"
        Usage:
          probe types [flags]

        Flags:
          -f, --flag
          -h, --help               help for types
              --limit key=uint
              --line strings
              --sizes floats       (default [1,2.5])
          -s, --small int          (default 3)
          -t, --some-text string   any words (env $PROBE_TEXT)
              --wait duration      (default 1m30s)

        Global Flags:
              --failing string   the step that fails
          -v, --verbose          (repeatable)
    "#]]
    .assert_eq(&User::of(&PROBE).types("types -h").output());
}

#[test]
fn a_version_adds_its_flag() {
    assert_eq!(User::of(&SHELF).types("--version").output(), "shelf version 1.2.0\n");
    assert_eq!(
        User::of(&PROBE).is_refused("--version").lines().next(),
        Some("unknown flag --version")
    );
}

#[test]
fn a_deprecated_command_runs_but_is_not_listed() {
    let user = User::of(&SHELF);
    let outcome = user.types("count");
    assert_eq!(outcome.stderr, "Command \"count\" is deprecated, use \"shelf book list\"\n");
    assert_eq!(outcome.output(), "0\n");
    assert!(!user.types("").output().contains("count"));
    assert!(!user.is_refused("cont").contains("count"));
}

#[test]
fn mistyped_words_get_suggestions_at_every_depth() {
    let user = User::of(&SHELF);
    for (line, meant) in [
        ("BOK --help", "book"),
        ("book delete", "remove"),
        ("book tag cle", "clear"),
        ("help book tag ad", "add"),
        ("book list --outpt", "--output"),
        ("completion bsh", "bash"),
    ] {
        let message = user.is_refused(line);
        assert!(message.contains(&format!("Did you mean this?\n\t{meant}")), "{line}: {message}");
    }
}

#[test]
fn usage_errors_say_what_is_wrong() {
    let (shelf, probe) = (User::of(&SHELF), User::of(&PROBE));
    let of_shelf = [
        "book add",
        "book list x",
        "book rm a b",
        "book add -c0 x",
        "book list -o",
        "book list -o xml",
        "-q",
    ];
    let of_probe = [
        "types -s 128",
        "types -s x",
        "types --wait 5",
        "types --flag=maybe",
        "types --sizes 1,x",
        "types --limit a --secret",
        "types --limit a=1",
        "types -f --old",
        "hooks all",
        "end never",
    ];
    let messages = of_shelf.map(|line| shelf.is_refused(line)).into_iter();
    let messages = messages.chain(of_probe.map(|line| probe.is_refused(line)));
    expect![[r#"
        "shelf book add" takes at least 1 argument, but got 0
        "shelf book list" takes no arguments, but got 1
        "shelf book remove" takes 1 argument, but got 2
        --copies must be at least 1
        the flag --output needs a value
        invalid value "xml" for --output: choose from table, titles
        unknown flag -q
        invalid value "128" for --small: expected a whole number from -128 to 127
        invalid value "x" for --small: expected a whole number
        invalid value "5" for --wait: expected a duration such as 300ms, 1.5h or 2h45m
        invalid value "maybe" for --flag: expected true or false
        invalid value "x" for --sizes: expected a number
        invalid value "a" for --limit: write it as key=value
        the flag --limit also needs --secret
        the flags --flag and --old cannot be used together
        the flag --key is required
        invalid argument "never" for "probe end": choose from fail, misuse, wrap, panic, flood
    "#]]
    .assert_eq(&String::from_iter(messages.map(|message| message + "\n")));
}

#[test]
fn flags_of_every_type_reach_their_fields() {
    let user = User::of(&PROBE);
    assert_eq!(user.types("types").output(), "false \"\" 3 1m30s [1 2.5] [] map[] 0 false []\n");
    let line = "-v types -vvf x --some_text --a_b -s=-0x10 --wait 1.5h --sizes 3 --sizes=4,5 \
                --line a,b --secret --limit a=1,b=2 -1 -- -x";
    assert_eq!(
        user.types(line).output(),
        "true \"--a_b\" -16 1h30m0s [3 4 5] [\"a,b\"] map[a:1 b:2] 3 true [\"x\" \"-1\" \"-x\"]\n"
    );
}

#[test]
fn map_and_slice_values_are_split_as_in_pflag() {
    let source = "var (\n\tEnv map[string]string `flag:\"env\"`\n\tTags []string `flag:\"tag\"`\n)\n\
        run => {\n\tprintf \"%q %q\", Env, Tags\n}\n";
    let sandbox = Sandbox::with(&[("main_app.gox", source)]);
    let run_tool = |arguments: &str| sandbox.gopr(&format!("run . {arguments}"));
    for (arguments, expected) in [
        ("--env hosts=a,b", r#"map["hosts":"a,b"] []"#),
        ("--env a=1,2 --env b=3,c=x=y", r#"map["a":"1,2" "b":"3" "c":"x=y"] []"#),
        (r#"--env "a=1,2""#, r#"map["a":"1,2"] []"#),
        (r#"--env "a=1,2",b=3"#, r#"map["a":"1,2" "b":"3"] []"#),
        (
            r#"--env a={"b":1,"c":"d"} --env e="f""#,
            r#"map["a":"{\"b\":1,\"c\":\"d\"}" "e":"\"f\""] []"#,
        ),
        (r#"--tag "a,b",c,,"d""e",5""#, r#"map[] ["a,b" "c" "" "d\"e" "5\""]"#),
    ] {
        assert_eq!(run_tool(arguments).output(), expected, "{arguments}");
    }
    for arguments in ["--env a,b", "--env a=1,b,c=2", r#"--tag "a,b"#, r#"--tag "a"b"#] {
        assert_eq!(run_tool(arguments).status, 2, "{arguments}");
    }
}

#[test]
fn words_need_not_be_utf8() {
    let word = std::ffi::OsStr::from_bytes(b"\xff");
    let printed = run(User::of(&PROBE).command("types -t").args([word, word])).output();
    assert_eq!(printed.matches(r#""\xff""#).count(), 2, "{printed}");
}

const STEPS: [&str; 8] =
    ["initialize", "args", "parent-before", "pre", "run", "post", "root-after", "finalize"];

#[test]
fn hooks_run_in_cobras_order() {
    let user = User::of(&PROBE);
    let steps = |command: &mut Command| run(command).stderr.replace('\n', " ");
    assert_eq!(steps(&mut user.command("hooks all --key k")).trim(), STEPS.join(" "));
    let traversed = steps(user.command("hooks all --key k").env("PROBE", "traverse"));
    assert!(traversed.contains("args root-before parent-before pre"), "{traversed}");
    assert!(steps(&mut user.command("hooks all")).contains("pre finalize Error"));
    assert_eq!(steps(&mut user.command("hooks all -h")), "");
}

#[test]
fn a_failing_hook_skips_all_but_the_finalizer() {
    for (position, step) in STEPS.iter().enumerate().take(7).skip(1) {
        let outcome = User::of(&PROBE).types(&format!("hooks all --key k --failing {step}"));
        let done = STEPS[..=position].join("\n");
        assert_eq!(outcome.stderr, format!("{done}\nfinalize\nError: {step} failed\n"));
        assert_eq!(outcome.status, if *step == "args" { 2 } else { 1 });
    }
}

#[test]
fn every_way_to_fail_has_its_status_and_runs_deferred_calls() {
    for (way, status, message, has_usage) in [
        ("fail", 1, "Error: on purpose\n", false),
        ("misuse", 2, "Error: not like that\nUsage:", true),
        ("wrap", 1, "Error: inner failed\nUsage:", true),
        ("panic", 1, "with length 1\n\tat end_cmd.gox:18\n", false),
    ] {
        let outcome = User::of(&PROBE).types(&format!("end {way}"));
        assert_eq!((outcome.status, &*outcome.stdout), (status, "deferred in probe end\n"));
        assert!(outcome.stderr.contains(message), "{outcome:?}");
        assert_eq!(outcome.stderr.contains("Usage:"), has_usage, "{outcome:?}");
    }
    let silent = run(User::of(&PROBE).command("end fail").env("PROBE", "silenceErrors"));
    assert_eq!(silent.errors(), "initialize\nroot-before\nfinalize\n");
}

#[test]
fn a_closed_pipe_ends_the_tool_quietly() {
    let user = User::of(&PROBE);
    let mut command = user.command("end flood");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let ended = child.wait_with_output().unwrap();
    const SIGPIPE: i32 = 13;
    assert_eq!(ended.status.signal(), Some(SIGPIPE));
    assert_eq!(ended.stderr, b"initialize\nroot-before\n");
}

#[test]
fn a_program_on_path_is_a_plugin_where_the_app_asks() {
    let user = User::of(&SHELF);
    // It computes for longer than the runtime's timer ticks.
    let busy = "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done";
    user.install_plugin("shelf-export", &format!("{busy}; echo got \"$@\"; exit 7"));
    user.install_plugin("shelf-book-lend", "echo lent \"$@\"");
    user.install_plugin("shelf-count", "echo never");
    let outcome = user.types("-n export a --to_b");
    assert_eq!((outcome.status, &*outcome.stdout), (7, "got -n a --to_b\n"));
    assert_eq!(user.types("b lend Emma").output(), "lent Emma\n");
    assert_eq!(user.types("count").output(), "0\n");
    assert!(user.types("--help").output().contains("Plugins:\n  export\n\n"));

    let user = User::of(&PROBE);
    user.install_plugin("probe-export", "echo never");
    assert!(user.is_refused("export").starts_with("unknown command"));
}

#[test]
fn tab_completes_in_a_real_bash() {
    let user = User::of(&SHELF);
    user.home.write("shelf.txt", "Moby Dick\t1\twhale\nIt's $5: a=b\t1\n");
    user.home.write("other.txt", "Ulysses\t1\n");
    user.install_plugin("shelf-export", "true");
    let cases = [
        ("bo\tta\tcl\tMo\t", "book|tag|clear|Moby Dick"),
        ("b rm It\t", "b|rm|It's $5: a=b"),
        ("b rm 'Moby D\t", "b|rm|Moby Dick"),
        ("b rm \"It's \\$5: a\t", "b|rm|It's $5: a=b"),
        ("-f ot\tb rm \t", "-f|other.txt|b|rm|Ulysses"),
        ("--file=ot\t", "--file=other.txt"),
        ("b ls --ou\tti\t", "b|ls|--output|titles"),
        ("b ls --output=ta\t", "b|ls|--output=table"),
        ("b add --tag old,w\t", "b|add|--tag|old,whale"),
        ("b tag add Emma po\t", "b|tag|add|Emma|poetry"),
        ("b rm Emma ot\t", "b|rm|Emma|ot"),
        ("help bo\t", "help|book"),
        ("co\tz\t", "completion|zsh"),
        ("ex\t", "export"),
    ];
    // Control-A goes to the start of the line, to print its words instead of running them.
    let keys = String::from_iter(cases.map(|(keys, _)| format!("shelf {keys}\x01show \n")));
    let setup = "source <(shelf completion bash); show() { local IFS='|'; echo \"${*:2}\"; }";
    user.home.write("keys", format!("{setup}\n{keys}"));
    // In a session of its own, an interactive bash leaves the developer's terminal alone.
    let mut bash = user.start("setsid");
    bash.args(["-w", "bash", "--norc", "-i"]).env("TERM", "dumb");
    let printed = run(bash.stdin(File::open(user.home.path("keys")).unwrap())).output();
    assert_eq!(Vec::from_iter(printed.lines()), cases.map(|(_, words)| words));
}

#[test]
fn zsh_and_fish_get_candidates_with_descriptions() {
    let user = User::of(&SHELF);
    for shell in ["zsh", "fish"] {
        assert!(user.types(&format!("completion {shell}")).output().contains(" __complete "));
    }
    assert_eq!(user.types("__complete book l").output(), "list\tList the books\n:done\n");
    assert_eq!(user.types("__complete --file x").output(), ":files\n");
}

#[test]
fn a_tool_in_xgos_syntax_runs_unchanged() {
    let user = User::of(&built("tests/cli/xgo"));
    assert_eq!(user.types("pkg init a").output(), "[a] true false 0.5\n");
    assert_eq!(user.types("pkg new a --fast=false -s --ratio 2").output(), "[a] false true 2\n");
    assert_eq!(user.types("go -h -- x").output(), "[-h -- x]\n");
    assert_eq!(user.types("pkg").output(), user.types("pkg -h").output());
    assert!(user.types("pkg init").output().contains("xgo pkg init [flags] path\n"));
    assert!(user.is_refused("pkg inti").contains("\tinit"));
}

#[test]
fn a_command_draws_a_csv_file_with_plot() {
    let user = User::of(&built("examples/cli/chart"));
    fs::copy(repository().join("examples/cli/chart/rain.csv"), user.home.path("rain.csv")).unwrap();
    assert_eq!(user.types("columns rain.csv").output(), "month\ncoast\nplain\n");
    assert_eq!(
        user.types("draw rain.csv -x month -y coast,plain -o a.svg").output(),
        "drew a.svg\n"
    );
    assert!(user.home.read("a.svg").contains(">plain</text>"));
    assert_eq!(user.types("__complete draw rain.csv -y c").output(), "coast\n:done\n");
    assert_eq!(user.is_refused("draw rain.csv"), "the flags --across and --up are required");
    assert!(user.types("draw rain.csv -x month -y snow").errors().contains("snow"));
    assert!(user.types("columns absent.csv").errors().contains("absent.csv"));
}

#[test]
fn a_single_file_is_a_tool_with_flags_and_arguments() {
    let source = "var Loud bool `flag:\"loud\"`\nrun args => echo(Loud, args)\n";
    let sandbox = Sandbox::with(&[("say_app.gox", source)]);
    assert_eq!(sandbox.gopr("run say_app.gox help --loud").output(), "true [help]\n");
    assert!(sandbox.gopr("run say_app.gox -h").output().starts_with("Usage:\n  say_app [flags]\n"));
}

#[test]
fn the_starter_greets() {
    let sandbox = Sandbox::with(&[]);
    sandbox.gopr("new greet --use cli").output();
    assert_eq!(sandbox.gopr_in("greet", "run . hello -n 2 you").output(), "hello you\n".repeat(2));
}

#[test]
fn the_authors_mistakes_name_their_file_and_field() {
    let with_root = |file, text| {
        let root = "var All bool `flag:\"all, short: a, persistent\"`";
        Sandbox::with(&[("main_app.gox", root), (file, text)]).gopr("run .").errors()
    };
    let in_files = [
        ("a_cmd.gox", "var (\n\tCopies int `flag:\"copies, val: many\"`\n)"),
        ("a_cmd.gox", "var Done chan bool `flag:\"done\"`"),
        ("a_cmd.gox", "var Name string `flag: \"name\"`"),
        ("a_cmd.gox", "var Age int `flag:\"age, short: a\"`"),
        ("book_add_cmd.gox", ""),
    ];
    let in_statements = ["group", "alias", "flag"]
        .map(|mistake| run(User::of(&PROBE).command("types").env("PROBE", mistake)).errors());
    let messages =
        in_files.map(|(file, text)| with_root(file, text)).concat() + &in_statements.concat();
    expect![[r#"
        Error: a_cmd.gox:2: bad tag on the field `Copies`: `val: many`: expected a whole number
        Error: a_cmd.gox:1: bad tag on the field `Done`: a flag cannot be a `chan bool`; use a bool, string, number or time.Duration, or a slice or a map[string] of those
        Error: a_cmd.gox:1: bad tag on the field `Name`: write it as `flag:"name, ..."`, with both quotes and no space after `flag:`
        Error: a_cmd.gox:1: bad tag on the field `Age`: -a belongs to `All` at main_app.gox:1
        Error: book_add_cmd.gox is a subcommand of `book`, but there is no book_cmd.gox
        	help: add that file, or rename this one book-add_cmd.gox
        Error: mistakes_cmd.gox: there is no group "nowhere"
        	help: declare it in main_app.gox: `addGroup "nowhere", "Title:"`
        Error: mistakes_cmd.gox and types_cmd.gox are both `probe types`
        Error: mistakes_cmd.gox: it names the flag "absent", which no field's tag declares
    "#]].assert_eq(&messages);
}

#[test]
fn the_compiler_shows_the_way_to_a_parents_flag_and_to_a_failing_hook() {
    let child = "run => {\n\techo Shelf.int?\n}\npreRun => {\n\techo \"1\".int?\n}\n";
    let parent = "var Shelf string `flag:\"shelf, persistent\"`";
    let sandbox = Sandbox::with(&[("book_cmd.gox", parent), ("book_add_cmd.gox", child)]);
    let errors = sandbox.gopr("check .").errors();
    for help in ["`Cmd_book.Shelf`", "end it with `return nil`"] {
        assert!(errors.contains(help), "{errors}");
    }
}
