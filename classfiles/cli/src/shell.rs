//! What is particular to each shell: its completion script, and bash's quoting.

/// The hidden command that takes the words of a line, the last one unfinished.
pub const FOR_WORDS: &str = "__complete";
/// The one for bash, which splits words at `=` and `:` and so passes the line whole.
pub const FOR_BASH: &str = "__complete_bash";

pub const NAMES: [&str; 3] = ["bash", "zsh", "fish"];

pub fn instructions(tool: &str) -> String {
    format!(
        "Print the completion script for a shell. To load it, add its line to the shell's startup file:

  bash   source <({tool} completion bash)
  zsh    source <({tool} completion zsh)      (after compinit)
  fish   {tool} completion fish | source"
    )
}

/// `shell` is one of [`NAMES`].
pub fn script(shell: &str, tool: &str) -> String {
    let function = format!("_{}", tool.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
    let tool = escaped(tool, None);
    match shell {
        "bash" => format!(
            r#"{function}() {{
    local program=${{1/#\~/$HOME}} line
    COMPREPLY=()
    while IFS= read -r line; do
        case $line in
            :files) compopt -o default 2>/dev/null ;;
            :done) ;;
            *) COMPREPLY+=("$line") ;;
        esac
    done < <("$program" {FOR_BASH} "${{COMP_LINE:0:COMP_POINT}}" "$2" "$COMP_TYPE" 2>/dev/null)
}}
complete -F {function} {tool}
"#
        ),
        "zsh" => format!(
            r#"#compdef {tool}
{function}() {{
    local -a lines
    lines=("${{(@f)$(${{~${{(Q)words[1]}}}} {FOR_WORDS} "${{(@Q)words[2,CURRENT-1]}}" "${{(Q)PREFIX}}" 2>/dev/null)}}")
    if [[ $lines[-1] == :files ]]; then
        compset -P '-*='
        _files
    else
        lines=("${{(@)${{(@)lines[1,-2]//\\/\\\\}}//:/\\:}}")
        lines=("${{(@)lines/$'\t'/:}}")
        _describe value lines
    fi
}}
compdef {function} {tool}
if [[ $funcstack[1] == {function} ]]; then {function}; fi
"#
        ),
        _ => format!(
            r#"function {function}
    set -l words (commandline -opc)
    set words[1] (string replace -r '^~' $HOME -- $words[1])
    set -l typed (commandline -ct | string unescape)
    set -l lines ($words[1] {FOR_WORDS} $words[2..] "$typed" 2>/dev/null)
    if test "$lines[-1]" = :files
        complete -C "'' $(commandline -ct)"
    else if set -q lines[2]
        printf '%s\n' $lines[1..-2]
    end
end
complete -c {tool} -e
complete -c {tool} -f -a '({function})'
"#
        ),
    }
}

/// A line of bash that ends at the cursor, without its quotes and backslashes.
#[derive(Debug, Default, PartialEq)]
pub struct TypedLine {
    pub words: Vec<String>,
    pub unfinished: String,
    open_quote: Option<char>,
}

impl TypedLine {
    pub fn split(text: &str) -> TypedLine {
        let (mut line, mut is_in_word) = (TypedLine::default(), false);
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_gap = letter.is_ascii_whitespace() && line.open_quote.is_none();
            match (letter, line.open_quote) {
                _ if is_gap => {
                    line.words.extend(is_in_word.then(|| std::mem::take(&mut line.unfinished)));
                }
                ('\'' | '"', None) => line.open_quote = Some(letter),
                (_, Some(quote)) if letter == quote => line.open_quote = None,
                ('\\', None) => line.unfinished.extend(letters.next()),
                ('\\', Some('"')) => {
                    line.unfinished
                        .push(letters.next_if(|&it| is_special_in_quotes(it)).unwrap_or('\\'));
                }
                _ => line.unfinished.push(letter),
            }
            is_in_word = !is_gap;
        }
        line
    }

    /// What bash puts in place of `replaced`, the end of the unfinished word as it was typed.
    /// Where it only lists them, they show their descriptions.
    pub fn replies(&self, candidates: &[String], replaced: &str, is_listing: bool) -> Vec<String> {
        let parts = candidates.iter().map(|it| it.split_once('\t').unwrap_or((it, "")));
        let width = parts.clone().map(|(word, _)| word.chars().count()).max().unwrap_or(0);
        let reply = |(word, description): (&str, &str)| match description {
            _ if !is_listing || candidates.len() == 1 => {
                let rest = word.strip_prefix(&self.unfinished).unwrap_or_default();
                format!("{replaced}{}", escaped(rest, self.open_quote))
            }
            "" => word.into(),
            _ => format!("{word:width$}  ({description})"),
        };
        parts.map(reply).collect()
    }
}

fn is_special_in_quotes(letter: char) -> bool {
    matches!(letter, '"' | '\\' | '$' | '`')
}

/// Text that a shell reads back as itself, within the given quote or none.
fn escaped(text: &str, quote: Option<char>) -> String {
    let is_plain = |letter: char| {
        !letter.is_ascii() || letter.is_alphanumeric() || "-_./,:=@%+".contains(letter)
    };
    let spelt = |letter: char| match (quote, letter) {
        (Some('\''), '\'') => r"'\''".into(),
        (Some('"'), '!') => r#""\!""#.into(),
        (Some('"'), _) if is_special_in_quotes(letter) => format!("\\{letter}"),
        (None, _) if !is_plain(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(spelt).collect()
}

#[cfg(test)]
mod tests {
    use super::TypedLine;

    #[test]
    fn a_line_splits_as_bash_will() {
        let line = TypedLine::split(r#"tool  a\ b '' "c \"d\e" --f='g h"#);
        assert_eq!(line.words, ["tool", "a b", "", r#"c "d\e"#]);
        assert_eq!((&*line.unfinished, line.open_quote), ("--f=g h", Some('\'')));
    }

    #[test]
    fn a_reply_continues_the_quoting() {
        let reply = |line, replaced| {
            TypedLine::split(line).replies(&["it's $5\tcheap".into()], replaced, false).concat()
        };
        assert_eq!(reply("tool i", "i"), r"it\'s\ \$5");
        assert_eq!(reply("tool 'i", "i"), r"it'\''s $5");
        assert_eq!(reply("tool \"i", "i"), r"it's \$5");
    }
}
