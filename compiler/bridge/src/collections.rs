//! One element of a list or a map in a field, reached without copying the others.

use gopr_api::{Param, Ty};
use gopr_tree::{Collection, ForeignId, Types};
use proc_macro2::TokenStream;
use quote::quote;

use crate::fields::Field;
use crate::parts::{Part, handle, handle_input};
use crate::repr::Form;
use crate::signature::{Signature, input};
use crate::write::{field_name, receiver};
use crate::{Bridge, Result};

/// Rust in terms of `all`, which is the collection or a handle to it, and of the inputs' names.
struct Operation {
    inputs: Vec<Param>,
    output: Ty,
    code: TokenStream,
}

fn operation<const N: usize>(inputs: [&Param; N], output: Ty, code: TokenStream) -> Operation {
    Operation { inputs: inputs.map(Param::clone).into(), output, code }
}

struct Operations {
    len: Operation,
    get: Option<Operation>,
    /// A map's `get` with `ok`.
    lookup: Option<Operation>,
    set: Operation,
    push: Option<Operation>,
    remove: Option<Operation>,
}

impl Bridge<'_> {
    pub(crate) fn find_collection(
        &mut self,
        types: &mut Types,
        getter: ForeignId,
    ) -> Option<Collection> {
        let field = self.fields.get(&getter)?.clone();
        self.declared.get(&field.owner).filter(|owner| self.is_handle(owner.go))?;
        let all = match (&field.part, field.ty.as_std()) {
            (Some(Part { object, is_list: true, .. }), _) => list_of_objects(object),
            (Some(Part { object, key: Some(key), .. }), _) => map_of_objects(key, object),
            (_, Some(("Vec", [element]))) => list(element),
            (_, Some(("HashMap" | "BTreeMap", [key, value]))) => {
                let repr = self.repr(types, value).ok()?;
                let is_plain = repr.is_scalar() || matches!(repr.form, Form::Size | Form::Text);
                map(key, value, is_plain && self.has(value, "Default"))
            }
            _ => return None,
        };
        let mut declare =
            |operation, is_change| self.operation(types, &field, operation, is_change);
        let (len, set) = (declare(all.len, false).ok()?, declare(all.set, true));
        let [mut get, lookup] = [all.get, all.lookup].map(|it| declare(it?, false).ok());
        let [push, remove] = [all.push, all.remove].map(|it| declare(it?, true).ok());
        if let Some(lookup) = lookup {
            self.functions[lookup.index()].go.stopping = get.replace(lookup);
        }
        Some(Collection { len, get, set, push, remove })
    }

    fn operation(
        &mut self,
        types: &mut Types,
        field: &Field,
        Operation { inputs, output, code }: Operation,
        is_change: bool,
    ) -> Result<ForeignId> {
        if is_change {
            field.mutable()?;
        }
        let owner = match field.part {
            Some(_) => handle_input(&field.owner),
            None => input("self", field.owner.clone().reference(is_change)),
        };
        let names = Vec::from_iter(inputs.iter().map(|input| field_name(&input.name)));
        let (part, name) = (field.part.clone(), field_name(&field.name));
        let inputs = [owner].into_iter().chain(inputs);
        let signature = Signature::of(&field.name, inputs, output, move |_, arguments| {
            let (owner, rest) = (receiver(&arguments[0]), &arguments[1..]);
            let all = match &part {
                Some(part) => part.of(&arguments[0]),
                None if is_change => quote!(&mut #owner.#name),
                None => quote!(&#owner.#name),
            };
            // The owner is held last, since the other operands may read it.
            Ok(quote!(match (#(#rest,)* #all,) { (#(#names,)* all,) => #code }))
        });
        self.declare(types, signature)
    }
}

fn size() -> Ty {
    Ty::std("usize", [])
}

fn index() -> Param {
    input("index", Ty::std("i64", []))
}

fn list(element: &Ty) -> Operations {
    let value = input("value", element.made_static());
    let position = quote!(rt::marshal::position(index, all.len()));
    let get = operation([&index()], element.clone().reference(false), quote!(&all[#position]));
    let set = quote!({ let position = #position; all[position] = value });
    Operations {
        len: operation([], size(), quote!(all.len())),
        get: Some(get),
        lookup: None,
        set: operation([&index(), &value], Ty::UNIT, set),
        push: Some(operation([&value], Ty::UNIT, quote!(all.push(value)))),
        remove: None,
    }
}

fn list_of_objects(object: &Ty) -> Operations {
    let value = input("value", object.made_static());
    Operations {
        len: operation([], size(), quote!(all.length())),
        get: Some(operation([&index()], handle(object), quote!(all.at(index)))),
        lookup: None,
        set: operation([&index(), &value], Ty::UNIT, quote!(all.set_at(index, value))),
        push: Some(operation([&value], Ty::UNIT, quote!(all.borrow_mut().push(value)))),
        remove: None,
    }
}

/// With `has_getter`, the value's `Default` is Go's zero value.
fn map(key: &Ty, value: &Ty, has_getter: bool) -> Operations {
    let (key, found) = (input("key", key.made_static()), quote!(all.get(&key).cloned()));
    let get = operation([&key], value.clone(), quote!(#found.unwrap_or_default()));
    let lookup = operation([&key], Ty::std("Option", [value.clone()]), found);
    let value = input("value", value.made_static());
    Operations {
        len: operation([], size(), quote!(all.len())),
        get: has_getter.then_some(get),
        lookup: has_getter.then_some(lookup),
        set: operation(
            [&key, &value],
            Ty::UNIT,
            quote!({
                all.insert(key, value);
            }),
        ),
        push: None,
        remove: Some(operation(
            [&key],
            Ty::UNIT,
            quote!({
                all.remove(&key);
            }),
        )),
    }
}

fn map_of_objects(key: &Ty, object: &Ty) -> Operations {
    let (key, value) = (input("key", key.made_static()), input("value", object.made_static()));
    let entry = quote!(all.entry(key.clone()));
    let found = quote!(#entry.non_nil().cloned());
    let overwrite = |change| quote!(all.overwrite(#entry, |it| it.#change));
    Operations {
        len: operation([], size(), quote!(all.borrow().len())),
        get: Some(operation([&key], handle(object), quote!(#found.unwrap_or_default()))),
        lookup: Some(operation([&key], Ty::std("Option", [handle(object)]), found)),
        set: operation([&key, &value], Ty::UNIT, overwrite(quote!(insert(key, value)))),
        push: None,
        remove: Some(operation([&key], Ty::UNIT, overwrite(quote!(remove(&key))))),
    }
}
