use std::ops::{Add, Deref, DerefMut, Index, IndexMut, Mul, Neg};

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Series(Vec<f64>);

pub fn series(values: Vec<f64>) -> Series {
    Series(values)
}

impl Series {
    pub fn Gop_Sub__0(&self, other: &Series) -> Series {
        Series(self.0.iter().zip(&other.0).map(|(a, b)| a - b).collect())
    }

    pub fn Gop_Sub__1(&self, number: f64) -> Series {
        Series(self.0.iter().map(|a| a - number).collect())
    }

    pub fn Gop_Slice(&self, from: usize, to: usize) -> Series {
        Series(self.0[from..to].to_vec())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl Add for Series {
    type Output = Self;

    fn add(mut self, other: Self) -> Self::Output {
        self.0.extend(other.0);
        self
    }
}

impl Mul<&Series> for f64 {
    type Output = Series;

    fn mul(self, series: &Series) -> Series {
        Series(series.0.iter().map(|value| self * value).collect())
    }
}

impl Neg for &Series {
    type Output = Series;

    fn neg(self) -> Series {
        -1.0 * self
    }
}

impl Index<usize> for Series {
    type Output = f64;

    fn index(&self, index: usize) -> &Self::Output {
        &self.0[index]
    }
}

impl IndexMut<usize> for Series {
    fn index_mut(&mut self, index: usize) -> &mut Self::Output {
        &mut self.0[index]
    }
}

impl<'a> IntoIterator for &'a Series {
    type Item = &'a f64;
    type IntoIter = std::slice::Iter<'a, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// Equal whatever the case.
pub struct Word(pub String);

impl Word {
    pub fn new(text: &str) -> Word {
        Word(text.to_owned())
    }

    pub fn Gop_EQ(&self, other: &Word) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

#[derive(Default)]
pub struct Row(Vec<String>);

pub fn row(cells: Vec<String>) -> Row {
    Row(cells)
}

impl Deref for Row {
    type Target = Vec<String>;

    fn deref(&self) -> &Vec<String> {
        &self.0
    }
}

impl DerefMut for Row {
    fn deref_mut(&mut self) -> &mut Vec<String> {
        &mut self.0
    }
}
