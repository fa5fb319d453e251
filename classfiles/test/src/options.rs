//! What `gopr test` passes to the program: which tests to run, and how much to say.

#[derive(Default)]
pub struct Options {
    /// What a name must contain, for each depth of test.
    pub filter: Vec<String>,
    pub verbose: bool,
}

impl Options {
    pub fn parse<'a>(
        mut arguments: impl Iterator<Item = String>,
        mut files: impl Iterator<Item = &'a str>,
    ) -> Options {
        let mut options = Options::default();
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--run" => {
                    options.filter =
                        arguments.next().unwrap_or_default().split('/').map(str::to_owned).collect()
                }
                "--verbose" => options.verbose = true,
                _ => {}
            }
        }
        // A filter that names no file is meant for subtests.
        if !files.any(|name| options.admits(0, name)) {
            options.filter.insert(0, String::new());
        }
        options
    }

    pub fn admits(&self, depth: usize, name: &str) -> bool {
        self.filter.get(depth).is_none_or(|wanted| name.contains(wanted))
    }
}
