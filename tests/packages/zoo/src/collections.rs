use std::collections::{BTreeMap, BTreeSet, HashMap};

use gopr_runtime::Variadic;

pub fn total(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |sum, value| sum + value)
}

pub fn double_all(values: &mut [i64]) {
    values.iter_mut().for_each(|value| *value *= 2);
}

pub fn add_reversed(to: &mut [i64], from: &[i64]) {
    for index in 0..to.len() {
        to[index] += from[from.len() - 1 - index];
    }
}

pub fn sort_names(names: &mut [String]) {
    names.sort();
}

pub fn push_length(values: &mut Vec<usize>) {
    values.push(values.len());
}

pub fn longest<'a>(words: &[&'a str]) -> &'a str {
    words.iter().max_by_key(|word| word.len()).unwrap_or(&"")
}

pub fn transpose(rows: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

pub fn swap_ends(pair: [i64; 2]) -> [i64; 2] {
    [pair[1], pair[0]]
}

pub fn count_words(text: &str) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    text.split(' ').for_each(|word| *counts.entry(word).or_default() += 1);
    counts
}

pub fn price_of(prices: &HashMap<String, f64>, name: &str) -> f64 {
    prices[name]
}

pub fn drop_empty(stock: &mut HashMap<String, u32>) {
    stock.retain(|_, count| *count > 0);
}

pub fn distinct(values: BTreeSet<i64>) -> BTreeSet<i64> {
    values
}

pub fn numbered(names: Vec<String>) -> Vec<(usize, String)> {
    names.into_iter().enumerate().collect()
}

pub fn parse_each(words: &[String]) -> Vec<Option<i64>> {
    words.iter().map(|word| word.parse().ok()).collect()
}

pub fn list(separator: &str, items: Variadic<&str>) -> String {
    items.join(separator)
}

pub fn mean(values: Variadic<f64>) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn render(headers: &[(&str, i64)]) -> String {
    headers.iter().map(|(name, value)| format!("{name}={value};")).collect()
}

pub fn stock_of(stock: HashMap<&str, i64>, delivery: (&str, i64)) -> i64 {
    stock.values().sum::<i64>() + delivery.1
}
