//! What the language takes from the standard packages, and the methods of built-in types.
//!
//! A package is imported only when a program uses something of it, so only that is built.

use gopr_source::Span;
use gopr_syntax::ast;
use gopr_tree::{Basic, Builtin, Expr, Member, Range, Stmt, StmtKind, Type, TypeId, Types};

use crate::checker::build;
use crate::checker::{Checked, Checker, all, capitalized};
use crate::expressions::{Argument, Arguments, Callable, Candidate, Entity};

/// The package for what Go's own packages lack.
pub const SUPPORT: &str = "gopr/builtin";

/// A method of strings: a function of a package, which takes the string first.
struct StringMethod {
    name: &'static str,
    package: &'static str,
    function: &'static str,
    /// Arguments that are always the same. A method that has them takes no others.
    fixed: &'static [u64],
    /// Whether a `[]string` has it too, applying it to each element.
    on_lists: bool,
}

const fn method(name: &'static str, package: &'static str, function: &'static str) -> StringMethod {
    StringMethod { name, package, function, fixed: &[], on_lists: false }
}

const fn query(name: &'static str) -> StringMethod {
    method(name, "strings", name)
}

const fn edit(name: &'static str) -> StringMethod {
    StringMethod { on_lists: true, ..query(name) }
}

const STRING_METHODS: &[StringMethod] = &[
    method("Int", "strconv", "Atoi"),
    StringMethod { fixed: &[10, 64], ..method("Int64", "strconv", "ParseInt") },
    StringMethod { fixed: &[10, 64], ..method("Uint64", "strconv", "ParseUint") },
    StringMethod { fixed: &[64], ..method("Float", "strconv", "ParseFloat") },
    method("Quote", "strconv", "Quote"),
    method("Unquote", "strconv", "Unquote"),
    StringMethod { package: SUPPORT, ..edit("Capitalize") },
    edit("Repeat"),
    edit("Replace"),
    edit("ReplaceAll"),
    edit("ToLower"),
    edit("ToTitle"),
    edit("ToUpper"),
    edit("Trim"),
    edit("TrimLeft"),
    edit("TrimPrefix"),
    edit("TrimRight"),
    edit("TrimSpace"),
    edit("TrimSuffix"),
    query("Compare"),
    query("Contains"),
    query("ContainsAny"),
    query("ContainsRune"),
    query("Count"),
    query("EqualFold"),
    query("Fields"),
    query("HasPrefix"),
    query("HasSuffix"),
    query("Index"),
    query("IndexAny"),
    query("IndexByte"),
    query("IndexRune"),
    query("LastIndex"),
    query("LastIndexAny"),
    query("LastIndexByte"),
    query("Split"),
    query("SplitAfter"),
    query("SplitAfterN"),
    query("SplitN"),
];

const JOIN: StringMethod = query("Join");

#[derive(Clone, Copy)]
enum BuiltinMethod {
    Measure(Builtin),
    Text,
    Function(&'static StringMethod),
    ForEach(&'static StringMethod),
}

impl<'a> Checker<'a> {
    fn library_member(&mut self, path: &str, name: &str, span: Span) -> Checked<Member> {
        let member = self.packages.import(path).and_then(|package| {
            let member = self.packages.member(&mut self.program.types, package, name);
            match member {
                Some(Member::Unusable(obstacle)) => Err(obstacle),
                _ => member.ok_or_else(|| format!("the package has no `{name}`")),
            }
        });
        member.or_else(|obstacle| {
            let message = format!("this needs `{name}` from the standard package \"{path}\"");
            self.fail(error!(span, "{message}, which gopr could not load").note(obstacle))
        })
    }

    pub fn library_function(&mut self, path: &str, name: &str, span: Span) -> Checked<Callable> {
        match self.library_member(path, name, span)? {
            Member::Funcs(funcs) => {
                Ok(Callable::new(span, funcs.into_iter().map(Candidate::Foreign)))
            }
            _ => self.fail(error!(span, "`{name}` of the package \"{path}\" is not a function")),
        }
    }

    pub fn library_type(&mut self, path: &str, name: &str, span: Span) -> Checked<TypeId> {
        match self.library_member(path, name, span)? {
            Member::Type(ty) => Ok(ty),
            _ => self.fail(error!(span, "`{name}` of the package \"{path}\" is not a type")),
        }
    }

    pub fn call_library(
        &mut self,
        path: &str,
        name: &str,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let function = self.library_function(path, name, span)?;
        self.invoke(function, Arguments::of(arguments, span))
    }

    /// A method that the language gives to the value's type. Else hands the value back.
    pub fn builtin_method(
        &mut self,
        value: Expr,
        name: &ast::Ident,
        span: Span,
    ) -> Result<Checked<Entity>, Expr> {
        let wanted = capitalized(&name.name).unwrap_or_else(|| name.name.clone());
        match list_builtin_methods(self.types(), value.ty)
            .into_iter()
            .find(|(own, _)| *own == wanted)
        {
            Some((_, method)) => Ok(self.bind_builtin_method(value, method, name.span, span)),
            None => Err(value),
        }
    }

    fn bind_builtin_method(
        &mut self,
        value: Expr,
        method: BuiltinMethod,
        name: Span,
        span: Span,
    ) -> Checked<Entity> {
        let value = self.with_default_type(value)?;
        match method {
            BuiltinMethod::Measure(builtin) => {
                self.length(builtin, value, span).map(Entity::Applied)
            }
            BuiltinMethod::Text => self.text_of(value).map(Entity::Applied),
            BuiltinMethod::ForEach(method) => Ok(Entity::ForEach(
                Box::new(value),
                self.library_function(method.package, method.function, name)?,
            )),
            BuiltinMethod::Function(method) => {
                let value = match self.types().is(value.ty, Basic::is_string) {
                    true => self.converted(value, TypeId::STRING),
                    false => value,
                };
                let function =
                    self.library_function(method.package, method.function, name)?.on(value);
                if method.fixed.is_empty() {
                    return Ok(Entity::Callable(function.property_if(true)));
                }
                let fixed = method.fixed.iter().map(|&number| build::int(number, span)).collect();
                self.invoke(function, Arguments::of(fixed, span)).map(Entity::Applied)
            }
        }
    }

    /// `list.method(arguments)` as `[item.method(arguments) for item in list]`.
    pub fn for_each(
        &mut self,
        list: Expr,
        method: Callable,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let mut steps = Vec::new();
        let over = self.temporary("items", list, &mut steps);
        let mut arguments = all(arguments.iter().map(|argument| self.value(argument)))?;
        for argument in &mut arguments {
            self.stabilize(argument, &mut steps);
        }
        let strings = self.intern(Type::Slice(TypeId::STRING));
        let edited = self.temporary("edited", build::list(vec![], strings, span), &mut steps);
        let item = self.new_local("item", TypeId::STRING, span);
        let call =
            self.invoke(method.on(self.local(item, span)), Arguments::of(arguments, span))?;
        let longer = self.append(edited.clone(), vec![Argument::Value(call)], None, span)?;
        let body = vec![Stmt::assign(edited.clone(), longer)];
        let range =
            Range { label: self.program.add_label(""), key: None, value: Some(item), over, body };
        steps.push(Stmt::new(StmtKind::Range(Box::new(range)), span));
        Ok(build::after(steps, edited))
    }
}

fn list_builtin_methods(types: &Types, ty: TypeId) -> Vec<(&'static str, BuiltinMethod)> {
    use BuiltinMethod::*;
    let (len, cap) = (("Len", Measure(Builtin::Len)), ("Cap", Measure(Builtin::Cap)));
    match types.underlying(ty) {
        Type::Basic(basic) if basic.is_string() => {
            let functions = STRING_METHODS.iter().map(|method| (method.name, Function(method)));
            functions.chain([len, ("String", Text)]).collect()
        }
        Type::Basic(basic) if basic.is_numeric() || basic.is_bool() => vec![("String", Text)],
        Type::Slice(TypeId::STRING) => {
            let edits = STRING_METHODS.iter().filter(|method| method.on_lists);
            let edits = edits.map(|method| (method.name, ForEach(method)));
            edits.chain([len, cap, (JOIN.name, Function(&JOIN))]).collect()
        }
        Type::Slice(_) | Type::Array(..) | Type::Chan(..) => vec![len, cap],
        Type::Map(..) => vec![len],
        _ => Vec::new(),
    }
}

pub fn list_builtin_method_names(types: &Types, ty: TypeId) -> Vec<String> {
    let lower = |name: &str| name[..1].to_lowercase() + &name[1..];
    list_builtin_methods(types, ty).into_iter().map(|(name, _)| lower(name)).collect()
}
