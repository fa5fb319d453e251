//! Struct fields, their tags, and Go's rules for promoted fields.

use gopr_runtime::reflect::{self, Shape};
use gopr_runtime::{Named, Slice, Str, Uintptr, Var, lit, panic_text, record};
use gopr_std_base::strconv::Unquote;

use crate::kind::{self, get_kind};
use crate::layout::compute_offset;
use crate::types::{Type, box_type, get_package_path, unbox_type};

/// A field of a struct type.
pub struct StructField {
    pub Name: Var<Str>,
    /// Empty if the field is exported.
    pub PkgPath: Var<Str>,
    pub Type: Var<Type>,
    pub Tag: Var<StructTag>,
    pub Offset: Var<Uintptr>,
    /// The argument for `FieldByIndex`.
    pub Index: Var<Slice<i64>>,
    /// Whether the field is embedded.
    pub Anonymous: Var<bool>,
}
record!(StructField { Name, PkgPath, Type, Tag, Offset, Index, Anonymous });

impl StructField {
    /// Whether the field's name starts with an upper-case letter.
    pub fn IsExported(self) -> bool {
        self.PkgPath.get().is_empty()
    }
}

/// A field's tag, by convention a list of `key:"value"` pairs.
pub type StructTag = Named<Str>;

/// The value for `key`, or the empty string.
pub fn Gopt_StructTag_Get(tag: StructTag, key: &Str) -> Str {
    Gopt_StructTag_Lookup(tag, key).0
}

/// The value for `key`, and whether the tag has it before any malformed pair.
pub fn Gopt_StructTag_Lookup(tag: StructTag, key: &Str) -> (Str, bool) {
    let mut rest = tag.as_bytes();
    while let Some((name, quoted)) = split_tag_pair(&mut rest) {
        if name == key.as_bytes() {
            let (value, error) = Unquote(&Str::new(quoted));
            return (value, error.is_nil());
        }
    }
    (Str::EMPTY, false)
}

/// Removes the first pair from `tag`, and returns its key and its quoted value.
fn split_tag_pair<'a>(tag: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    *tag = &tag[tag.iter().position(|&byte| byte != b' ')?..];
    let length = tag.iter().position(|&byte| byte <= b' ' || b":\"\x7f".contains(&byte))?;
    let name = tag.split_off(..length).filter(|name| !name.is_empty())?;
    *tag = tag.strip_prefix(b":").filter(|rest| rest.starts_with(b"\""))?;
    let mut end = 1;
    while *tag.get(end)? != b'"' {
        end += if tag[end] == b'\\' { 2 } else { 1 };
    }
    Some((name, tag.split_off(..=end)?))
}

/// The field at `index` of the struct `owner`.
#[track_caller]
pub(crate) fn describe_field(owner: &'static reflect::Type, index: i64) -> StructField {
    let Some(field) = owner.fields().get(index as usize) else {
        panic_text("reflect: Field index out of bounds")
    };
    let package = match owner.is_named() {
        _ if field.is_exported() => "",
        true => get_package_path(owner),
        false => "main",
    };
    StructField {
        Name: lit(field.name).into(),
        PkgPath: lit(package).into(),
        Type: box_type(field.ty).into(),
        Tag: lit(field.tag).into(),
        Offset: (compute_offset(owner, index as usize) as u64).into(),
        Index: Slice::new([index]).into(),
        Anonymous: field.is_embedded.into(),
    }
}

/// The struct that a field of the type `ty` embeds, if it is a struct or a pointer to one.
fn find_embedded_struct(ty: &'static reflect::Type) -> Option<&'static reflect::Type> {
    let ty = if let Shape::Pointer(target) = ty.shape() { target } else { ty };
    (get_kind(ty) == kind::Struct).then_some(ty)
}

/// The field that the indexes in `path` lead to. Its `Index` is the last of them.
#[track_caller]
pub(crate) fn describe_nested_field(
    mut owner: &'static reflect::Type,
    path: &[i64],
) -> StructField {
    let mut field = StructField { Type: box_type(owner).into(), ..StructField::default() };
    for &index in path {
        field = describe_field(owner, index);
        let ty = owner.fields()[index as usize].ty;
        owner = find_embedded_struct(ty).unwrap_or(ty);
    }
    field
}

/// Like `describe_nested_field`, with all of `path` as the `Index`.
pub(crate) fn describe_promoted_field(owner: &'static reflect::Type, path: &[i64]) -> StructField {
    StructField { Index: Slice::of(path).into(), ..describe_nested_field(owner, path) }
}

/// The path to the only field at the shallowest depth whose name `is_match` accepts.
pub(crate) fn find_field_path(
    root: &'static reflect::Type,
    is_match: &dyn Fn(&'static str) -> bool,
) -> Option<Vec<i64>> {
    let (mut level, mut visited) = (vec![(root, Vec::new())], Vec::new());
    while !level.is_empty() {
        visited.extend(level.iter().map(|(ty, _)| *ty));
        let (mut matches, mut next_level) = (Vec::new(), Vec::new());
        for (owner, path) in &level {
            for (index, field) in owner.fields().iter().enumerate() {
                let extend_path = || [&path[..], &[index as i64]].concat();
                if is_match(field.name) {
                    matches.push(extend_path());
                } else if field.is_embedded
                    && let Some(embedded) = find_embedded_struct(field.ty)
                    && !visited.contains(&embedded)
                    // Two occurrences are enough to make its fields ambiguous.
                    && next_level.iter().filter(|(ty, _)| *ty == embedded).count() < 2
                {
                    next_level.push((embedded, extend_path()));
                }
            }
        }
        if let Some(path) = matches.pop() {
            return matches.is_empty().then_some(path);
        }
        level = next_level;
    }
    None
}

/// The fields that a selector can name, promoted ones after the field that embeds them.
#[track_caller]
pub fn VisibleFields(t: &Type) -> Slice<StructField> {
    let root = unbox_type(t);
    if get_kind(root) != kind::Struct {
        panic_text("reflect.VisibleFields of non-struct type");
    }
    let (mut pending, mut names) = (vec![root], Vec::new());
    let mut visited = pending.clone();
    while let Some(owner) = pending.pop() {
        for field in owner.fields() {
            names.push(field.name);
            let embedded = find_embedded_struct(field.ty).filter(|_| field.is_embedded);
            if let Some(embedded) = embedded.filter(|embedded| !visited.contains(embedded)) {
                visited.push(embedded);
                pending.push(embedded);
            }
        }
    }
    let find_path = |name: &&str| find_field_path(root, &|other| other == *name);
    let paths = std::collections::BTreeSet::from_iter(names.iter().filter_map(find_path));
    paths.iter().map(|path| describe_promoted_field(root, path)).collect()
}
