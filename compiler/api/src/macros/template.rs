//! The right side of a macro's rule, and the text that it makes of what was bound.

use super::Budget;
use super::matcher::{Binding, Bindings};
use crate::skim::Cursor;

pub struct Template(Vec<Piece>);

enum Piece {
    Text(String),
    Variable(String),
    Repetition { each: Template, separator: String, variables: Vec<String> },
}

impl Template {
    pub fn parse(text: &str) -> Option<Template> {
        let mut cursor = Cursor::over(text, 0..text.len());
        let (mut pieces, mut start) = (Vec::new(), 0);
        while let Some(byte) = cursor.peek() {
            let end = cursor.at;
            cursor.token();
            if byte != b'$' {
                continue;
            }
            pieces.push(Piece::Text(text[start..end].to_owned()));
            if cursor.peek() == Some(b'(') {
                let each = Template::parse(&text[cursor.group()])?;
                let length = text[cursor.at..].find(['*', '+', '?'])?;
                let separator = text[cursor.at..][..length].to_owned();
                cursor.at += length + 1;
                pieces.push(Piece::Repetition { variables: each.variables(), each, separator });
            } else {
                pieces.push(Piece::Variable(text[cursor.word()].to_owned()));
            }
            start = cursor.at;
        }
        pieces.push(Piece::Text(text[start..].to_owned()));
        Some(Template(pieces))
    }

    fn variables(&self) -> Vec<String> {
        let variables = self.0.iter().flat_map(|piece| match piece {
            Piece::Text(_) => &[],
            Piece::Variable(name) => std::slice::from_ref(name),
            Piece::Repetition { variables, .. } => variables,
        });
        variables.cloned().collect()
    }

    /// `home` stands for `$crate`.
    pub fn fill(&self, bindings: &Bindings, home: &str, budget: &Budget) -> Option<String> {
        let mut filler = Filler { bindings, home, budget, rounds: Vec::new(), text: String::new() };
        filler.fill(self)?;
        Some(filler.text)
    }
}

struct Filler<'a> {
    bindings: &'a Bindings,
    home: &'a str,
    budget: &'a Budget,
    /// The round that each repetition in progress has reached, from the outermost.
    rounds: Vec<usize>,
    text: String,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, template: &Template) -> Option<()> {
        for piece in &template.0 {
            match piece {
                Piece::Text(text) => self.write(&[text])?,
                Piece::Variable(name) => match self.bound(name) {
                    Some(Binding::Text(text)) => self.write(&[" ", text, " "])?,
                    Some(Binding::Rounds(_)) => return None,
                    None if name == "crate" => self.write(&[" ", self.home])?,
                    // It belongs to a macro that this one defines.
                    None => self.write(&["$", name])?,
                },
                Piece::Repetition { each, separator, variables } => {
                    for round in 0..self.count(variables)? {
                        self.write(&[" ", if round > 0 { separator } else { "" }, " "])?;
                        self.rounds.push(round);
                        self.fill(each)?;
                        self.rounds.pop();
                    }
                    self.write(&[" "])?;
                }
            }
        }
        Some(())
    }

    fn bound(&self, name: &str) -> Option<&'a Binding> {
        self.rounds.iter().try_fold(self.bindings.get(name)?, |binding, &round| match binding {
            Binding::Text(_) => Some(binding),
            Binding::Rounds(rounds) => rounds.get(round),
        })
    }

    /// How often a repetition is made: all of its variables that still repeat must agree.
    fn count(&self, variables: &[String]) -> Option<usize> {
        self.budget.spend(variables.len())?;
        let mut counts = variables.iter().filter_map(|name| match self.bound(name)? {
            Binding::Text(_) => None,
            Binding::Rounds(rounds) => Some(rounds.len()),
        });
        counts.next().filter(|&first| counts.all(|other| other == first))
    }

    fn write(&mut self, texts: &[&str]) -> Option<()> {
        self.budget.spend(texts.iter().map(|text| text.len()).sum())?;
        self.text.extend(texts.iter().copied());
        Some(())
    }
}
