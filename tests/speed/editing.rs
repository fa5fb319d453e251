//! How long `gopr lsp` takes from an edit of 3,000 lines to its answer. There is no peer, but a budget.

use std::time::Instant;

use crate::support::Sandbox;
use crate::support::editor::Editor;
use crate::{Filter, sources};

const LINES: usize = 3000;
const ROUNDS: usize = 21;
const BUDGET_MILLISECONDS: f64 = 50.0;

/// Six lines in which nearly every word is overloaded.
const FIGURE: &str = "func figure#(n int) {
	x := linspace(0, #*pi, n)
	subplot 1, 2, 1
	plot x, sin(x)*x+EDIT, lineWidth = 2
	title \"figure #\"
}
";

/// A request, and the last line of the Go and of the plot file when it is made.
const REQUESTS: [(&str, [&str; 2]); 7] = [
    ("diagnostics", ["var _ = audit1(1)", "figure1 5"]),
    ("hover", ["var _ = fmt.Spr‸int(1)", "pl‸ot [1, 2]"]),
    ("definition", ["var _ = aud‸it1(1)", "pl‸ot [1, 2]"]),
    ("completion", ["var _ = fmt.S‸", "p‸"]),
    ("completion of everything", ["var _ = ‸", "‸"]),
    ("signatureHelp", ["var _ = fmt.Sprintf(‸", "plot([1, 2], ‸"]),
    ("formatting", ["var _  =  1", "figure1  5"]),
];

pub fn table(filter: &Filter) {
    let requests = Vec::from_iter(REQUESTS.iter().filter(|(name, _)| filter.allows("lsp", name)));
    if requests.is_empty() {
        return;
    }
    let figures = (0..LINES / 6).map(|number| FIGURE.replace('#', &number.to_string()));
    let files = [("main.xgo", sources::large(LINES)), ("main.plot", figures.collect())];
    println!(
        "\n| `gopr lsp`, from an edit of {LINES} lines | Go, ms | plot, ms | within {BUDGET_MILLISECONDS} ms |"
    );
    println!("|---|---:|---:|---|");
    for (request, last_lines) in requests {
        let [go, plot] = [0, 1].map(|side| median(request, &files[side], last_lines[side]));
        let verdict = if go.max(plot) <= BUDGET_MILLISECONDS { "yes" } else { "**no**" };
        println!("| {request} | {go:.1} | {plot:.1} | {verdict} |");
    }
}

fn median(request: &str, (name, text): &(&str, String), last_line: &str) -> f64 {
    let mut editor = Editor::start(Sandbox::with(&[]));
    let method = format!("textDocument/{}", request.split(' ').next().unwrap());
    let mut times = Vec::from_iter((0..ROUNDS).map(|round| {
        let text = text.replace("EDIT", &round.to_string()) + last_line + "\n";
        let start = Instant::now();
        let mut place = editor.write(name, &text);
        if request == "diagnostics" {
            assert!(editor.diagnostics(name).is_empty(), "{name} has mistakes");
            return start.elapsed();
        }
        place["options"] = serde_json::json!({"tabSize": 4, "insertSpaces": false});
        assert!(!editor.request(&method, place).unwrap().is_null(), "{request} in {name}");
        let time = start.elapsed();
        editor.diagnostics(name);
        time
    }));
    times.sort();
    times[ROUNDS / 2].as_secs_f64() * 1e3
}
