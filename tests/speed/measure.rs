//! Times commands, and prints the tables.

use std::io::{Read, Seek};
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// In milliseconds.
    pub wall: f64,
    /// In milliseconds, the kernel's share included.
    pub cpu: f64,
    /// The peak, in megabytes.
    pub memory: f64,
}

/// Runs a command that must succeed and, if an output is expected, print just that.
pub fn cost(command: &mut Command, expected: Option<&str>) -> Cost {
    cost_with_status(command, 0, expected)
}

pub fn cost_with_status(command: &mut Command, status: i32, expected: Option<&str>) -> Cost {
    let [mut stdout, mut stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
    // Cargo's own folders, which the loader would search at each start.
    command.env_remove("LD_LIBRARY_PATH");
    let start = Instant::now();
    let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
    let wall = start.elapsed();

    let [printed, complaints] = [&mut stdout, &mut stderr].map(|file| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
        text
    });
    assert!(ended.status.code() == Some(status), "{command:?} failed:\n{complaints}");
    assert_eq!(printed, expected.unwrap_or(&printed), "{command:?}");
    Cost {
        wall: wall.as_secs_f64() * 1e3,
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3,
        memory: ended.rusage.maxrss as f64 / 1e6,
    }
}

/// The median costs of the peer and of gopr. They take turns, after a round that warms the caches.
pub fn side_by_side(
    rounds: usize,
    mut peer: impl FnMut() -> Cost,
    mut gopr: impl FnMut() -> Cost,
) -> [Cost; 2] {
    let costs: Vec<_> = (0..=rounds).map(|_| [peer(), gopr()]).collect();
    [0, 1].map(|side| {
        let median = |part: fn(Cost) -> f64| {
            let mut figures: Vec<_> = costs[1..].iter().map(|pair| part(pair[side])).collect();
            figures.sort_by(f64::total_cmp);
            figures[rounds / 2]
        };
        Cost {
            wall: median(|cost| cost.wall),
            cpu: median(|cost| cost.cpu),
            memory: median(|cost| cost.memory),
        }
    })
}

/// A Markdown table that gives, for each measure, the peer's figure, gopr's and their ratio.
pub struct Table {
    /// Printed before the first row.
    heading: Option<String>,
    ratios: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(title: &str, peer: &str, measures: &[&str]) -> Table {
        let columns =
            measures.iter().map(|unit| format!(" {peer}, {unit} | gopr, {unit} | ratio |"));
        let rule = "---:|".repeat(3 * measures.len());
        Table {
            heading: Some(format!("\n| {title} |{}\n|---|{rule}", String::from_iter(columns))),
            ratios: Vec::new(),
        }
    }

    pub fn row(&mut self, name: &str, figures: &[[f64; 2]]) {
        self.heading.take().inspect(|heading| println!("{heading}"));
        let digits = |figure: f64| format!("{figure:.0$}", usize::from(figure < 100.0));
        let cells = figures.iter().map(|&[peer, gopr]| {
            format!(" {} | {} | {:.2} |", digits(peer), digits(gopr), peer / gopr)
        });
        println!("| {name} |{}", String::from_iter(cells));
        self.ratios.push(figures.iter().map(|[peer, gopr]| peer / gopr).collect());
    }

    pub fn geometric_mean(&self) {
        let Some(first) = self.ratios.first() else { return };
        let mean = |measure: usize| {
            let logarithms: f64 = self.ratios.iter().map(|row| row[measure].ln()).sum();
            format!(" | | **{:.2}** |", (logarithms / self.ratios.len() as f64).exp())
        };
        println!("| **geometric mean** |{}", String::from_iter((0..first.len()).map(mean)));
    }
}
