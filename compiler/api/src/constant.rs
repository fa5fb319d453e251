//! Works out the values of simple constant expressions.

use std::f64::consts;

use gopr_rational::BigRational;
use num_traits::Zero;
use syn::{BinOp, Expr, Lit, UnOp};

use crate::lower::{Scope, names};
use crate::{Api, ItemId, Kind, Namespace, Target, Ty};

/// No float of Rust's has an exponent near this.
const MAX_EXPONENT: i32 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// Exact in one of the runtime's `Untyped` constants; elsewhere rounded as Rust rounds it.
    Float(BigRational),
    Char(char),
    Str(String),
}

impl Api<'_> {
    /// The value of a `const` item, if it is made of literals, other constants and arithmetic, and
    /// no build script can select another definition.
    pub fn constant(&self, id: ItemId) -> Option<Value> {
        self.get_alternatives(id).is_none().then(|| self.evaluate_constant(id))?
    }

    fn evaluate_constant(&self, id: ItemId) -> Option<Value> {
        self.constants.get_or_guarded(id, None, || Evaluator::new(self).item(id))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    api: &'a Api<'a>,
    precision: Precision,
    /// The minimum and the maximum of the expression's type, if that is an integer type.
    range: Option<(i128, i128)>,
}

#[derive(Clone, Copy)]
enum Precision {
    Single,
    Double,
    Exact,
}

impl<'a> Evaluator<'a> {
    pub fn new(api: &'a Api<'a>) -> Evaluator<'a> {
        Evaluator { api, precision: Precision::Double, range: None }
    }

    /// Returns an evaluator for expressions of the type `ty`.
    fn with_type(self, ty: &Ty) -> Evaluator<'a> {
        let precision = match ty.as_runtime() {
            Some(("Untyped", _)) => Precision::Exact,
            _ if ty.is("f32") => Precision::Single,
            _ => Precision::Double,
        };
        Evaluator { precision, range: integer_range(ty), ..self }
    }

    /// Returns the type of `expr`, unless it consists of literals without suffixes.
    fn infer_type(self, scope: &Scope, expr: &Expr) -> Option<Ty> {
        let from_suffix = |suffix: &str| (!suffix.is_empty()).then(|| Ty::std(suffix, []));
        match expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(it), .. }) => from_suffix(it.suffix()),
            Expr::Lit(syn::ExprLit { lit: Lit::Float(it), .. }) => from_suffix(it.suffix()),
            Expr::Lit(syn::ExprLit { lit: Lit::Byte(_), .. }) => from_suffix("u8"),
            Expr::Paren(it) => self.infer_type(scope, &it.expr),
            Expr::Unary(it) => self.infer_type(scope, &it.expr),
            Expr::Cast(it) => Some(scope.ty(&it.ty)),
            Expr::Binary(it) => self
                .infer_type(scope, &it.left)
                .or_else(|| (!is_shift(it.op)).then(|| self.infer_type(scope, &it.right))?),
            _ => match self.resolve(scope, expr)? {
                Target::Item(item) => self.api.value_type(item),
                Target::Std(path) => from_suffix(path.first()?),
                _ => None,
            },
        }
    }

    /// Evaluates the operand of a cast or the count of a shift, whose type is its own.
    fn evaluate_operand(self, scope: &Scope, expr: &Expr) -> Option<Value> {
        let inner = match self.infer_type(scope, expr) {
            Some(ty) => self.with_type(&ty),
            None if matches!(expr, Expr::Lit(_)) => Evaluator::new(self.api),
            None => self.with_type(&Ty::std("i32", [])),
        };
        inner.evaluate(scope, expr)
    }

    /// The minimum of a signed type is written as the negation of a literal that is out of range.
    fn evaluate_unary_operand(self, scope: &Scope, expr: &Expr) -> Option<Value> {
        let range = self.range.filter(|_| !matches!(expr, Expr::Lit(_)));
        Evaluator { range, ..self }.evaluate(scope, expr)
    }

    fn item(self, id: ItemId) -> Option<Value> {
        if self.api.item(id).kind != Kind::Const {
            return None;
        }
        let ty = self.api.value_type(id)?;
        let parsed: syn::ImplItemConst = self.api.parse(id, ";")?;
        self.with_type(&ty).evaluate(&self.api.scope(id), &parsed.expr)
    }

    pub fn evaluate(self, scope: &Scope, expr: &Expr) -> Option<Value> {
        let value = self.unrounded(scope, expr)?;
        let rounded = match (&value, self.precision) {
            // A left shift discards bits, so such a value is left for rustc to compute.
            (Value::Int(it), _)
                if self.range.is_some_and(|(min, max)| !(min..=max).contains(it)) =>
            {
                return None;
            }
            (Value::Float(exact), Precision::Single) => gopr_rational::round_to_f32(exact).into(),
            (Value::Float(exact), Precision::Double) => gopr_rational::round_to_f64(exact),
            _ => return Some(value),
        };
        gopr_rational::from_float(rounded).map(Value::Float)
    }

    fn unrounded(self, scope: &Scope, expr: &Expr) -> Option<Value> {
        let evaluate = |expr| self.evaluate(scope, expr);
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(it) => Some(Value::Bool(it.value)),
                Lit::Byte(it) => Some(Value::Int(it.value().into())),
                Lit::Char(it) => Some(Value::Char(it.value())),
                Lit::Int(it) if it.suffix().starts_with('f') => decimal(it.base10_digits()),
                Lit::Int(it) => it.base10_parse().ok().map(Value::Int),
                Lit::Float(it) => decimal(it.base10_digits()),
                Lit::Str(it) => Some(Value::Str(it.value())),
                _ => None,
            },
            Expr::Paren(it) => evaluate(&it.expr),
            Expr::Unary(it) => match (it.op, self.evaluate_unary_operand(scope, &it.expr)?) {
                (UnOp::Neg(_), Value::Int(value)) => value.checked_neg().map(Value::Int),
                (UnOp::Neg(_), Value::Float(value)) if !value.is_zero() => {
                    Some(Value::Float(-value))
                }
                (UnOp::Not(_), Value::Bool(value)) => Some(Value::Bool(!value)),
                _ => None,
            },
            Expr::Binary(it) if is_shift(it.op) => {
                binary(it.op, evaluate(&it.left)?, self.evaluate_operand(scope, &it.right)?)
            }
            Expr::Binary(it) => binary(it.op, evaluate(&it.left)?, evaluate(&it.right)?),
            Expr::Cast(it) => {
                let ty = scope.ty(&it.ty);
                let value = match self.evaluate_operand(scope, &it.expr)? {
                    Value::Int(value) => value,
                    Value::Char(value) => u32::from(value).into(),
                    float @ Value::Float(_) if ty.is("f64") => return Some(float),
                    _ => return None,
                };
                match integer_range(&ty) {
                    Some((min, max)) => (min..=max).contains(&value).then_some(Value::Int(value)),
                    None => {
                        ty.is("f64").then(|| Value::Float(BigRational::from_integer(value.into())))
                    }
                }
            }
            Expr::Path(_) => match self.resolve(scope, expr)? {
                Target::Item(item) => self.api.evaluate_constant(item),
                Target::Std(path) => std_constant(&path),
                _ => None,
            },
            Expr::Call(it) => match self.resolve(scope, &it.func)? {
                Target::Runtime(path) if path.last()? == "lit" => evaluate(it.args.first()?),
                _ => None,
            },
            _ => None,
        }
    }

    fn resolve(self, scope: &Scope, expr: &Expr) -> Option<Target> {
        let Expr::Path(path) = expr else { return None };
        let (module, path) = (scope.module, names(&path.path));
        let target = self.api.resolve(module, &path, Namespace::Values)?;
        let alternatives = self.api.find_alternatives(module, &path, Namespace::Values, &target);
        alternatives.is_none().then_some(target)
    }
}

fn is_shift(op: BinOp) -> bool {
    matches!(op, BinOp::Shl(_) | BinOp::Shr(_))
}

/// The exact value of digits such as `1.5e-3`.
fn decimal(digits: &str) -> Option<Value> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok().filter(|it| it.abs() < MAX_EXPONENT)?;
    let scale = BigRational::from_integer(10.into()).pow(exponent - fraction.len() as i32);
    Some(Value::Float(
        BigRational::from_integer(format!("{whole}{fraction}").parse().ok()?) * scale,
    ))
}

fn binary(op: BinOp, left: Value, right: Value) -> Option<Value> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => match op {
            BinOp::Add(_) => a.checked_add(b),
            BinOp::Sub(_) => a.checked_sub(b),
            BinOp::Mul(_) => a.checked_mul(b),
            BinOp::Div(_) => a.checked_div(b),
            BinOp::Rem(_) => a.checked_rem(b),
            BinOp::BitAnd(_) => Some(a & b),
            BinOp::BitOr(_) => Some(a | b),
            BinOp::BitXor(_) => Some(a ^ b),
            BinOp::Shl(_) => a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?),
            BinOp::Shr(_) => a.checked_shr(b.try_into().ok()?),
            _ => None,
        }
        .map(Value::Int),
        (Value::Float(a), Value::Float(b)) => match op {
            BinOp::Add(_) => Some(a + b),
            BinOp::Sub(_) => Some(a - b),
            BinOp::Mul(_) => Some(a * b),
            BinOp::Div(_) if !b.is_zero() => Some(a / b),
            _ => None,
        }
        .map(Value::Float),
        _ => None,
    }
}

fn std_constant(path: &[String]) -> Option<Value> {
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
    let float = match path[..] {
        ["f64", "consts", "PI"] => consts::PI,
        ["f64", "consts", "TAU"] => consts::TAU,
        ["f64", "consts", "E"] => consts::E,
        ["f64", "consts", "SQRT_2"] => consts::SQRT_2,
        ["f64", "consts", "LN_2"] => consts::LN_2,
        ["f64", "consts", "LN_10"] => consts::LN_10,
        ["f64", "consts", "LOG2_E"] => consts::LOG2_E,
        ["f64", "consts", "LOG10_E"] => consts::LOG10_E,
        ["f64", "consts", "FRAC_PI_2"] => consts::FRAC_PI_2,
        ["f64", "consts", "FRAC_PI_4"] => consts::FRAC_PI_4,
        ["f64", "EPSILON"] => f64::EPSILON,
        ["f64", "MAX"] => f64::MAX,
        [ty, "MIN"] => return Some(Value::Int(integer_range(&Ty::std(ty, []))?.0)),
        [ty, "MAX"] if ty != "u128" => return Some(Value::Int(integer_range(&Ty::std(ty, []))?.1)),
        _ => return None,
    };
    gopr_rational::from_float(float).map(Value::Float)
}

/// The least and the greatest value of an integer type, as far as an `i128` reaches.
pub fn integer_range(ty: &Ty) -> Option<(i128, i128)> {
    let (name, _) = ty.as_std().filter(|_| ty.is_integer())?;
    let bits: u32 = name[1..].parse().unwrap_or(usize::BITS);
    Some(match name.starts_with('i') {
        true => (i128::MIN >> (128 - bits), i128::MAX >> (128 - bits)),
        false => (0, i128::MAX >> 127u32.saturating_sub(bits)),
    })
}
