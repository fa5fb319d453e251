//! Generates the parser's tables from the grammar.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    lalrpop::Configuration::new().set_in_dir("src").emit_rerun_directives(true).process()
}
