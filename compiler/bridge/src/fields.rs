//! Reading and writing the public fields of an object.

use std::rc::Rc;

use gopr_api::{Name, Ty};
use gopr_tree::{Member, Types};
use quote::quote;

use crate::members::Step;
use crate::names::Matching;
use crate::parts::Part;
use crate::signature::{Signature, input};
use crate::write::{field_name, receiver};
use crate::{Bridge, Result};

pub struct Field {
    pub owner: Ty,
    pub name: String,
    pub ty: Ty,
    pub is_mutable: bool,
    /// If it holds objects that are reached in place.
    pub part: Option<Part>,
}

impl Bridge<'_> {
    /// The public fields of a struct, with their types.
    pub(crate) fn public_fields(&self, ty: &Ty) -> Vec<(String, Ty)> {
        match ty {
            Ty::Named(Name::Item(item), args, _) if !self.is_go_type(*item) => {
                let Some(adt) = self.api.adt(*item).filter(|adt| !adt.is_enum) else {
                    return Vec::new();
                };
                let known = adt.generics.bind(args);
                let typed = |field: &gopr_api::Field| {
                    let field_ty = self.api.normalize(&field.ty.substitute(&known));
                    (
                        field.name.clone(),
                        if ty.borrows() { field_ty } else { field_ty.made_static() },
                    )
                };
                adt.variants[0].fields.iter().filter(|field| field.public).map(typed).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn field_named(&self, ty: &Ty, name: &str) -> Option<(String, Ty)> {
        Matching::Rust.best(name, self.public_fields(ty), |(name, _)| name).into_iter().next()
    }

    /// The field that an object of the type `owner` has at one step.
    pub(crate) fn field(
        &mut self,
        types: &mut Types,
        owner: &Ty,
        step: &Step,
        name: &str,
    ) -> Option<Result<Member>> {
        let (name, ty) = self.field_named(&step.ty, name)?;
        let part = self.part(types, owner, &name, &ty).filter(|_| step.is_mutable);
        let field = Field { owner: owner.clone(), name, ty, is_mutable: step.is_mutable, part };
        let get = match &field.part {
            Some(part) => self.part_getter(types, &field, part),
            None => self.declare(types, field.copying_getter()),
        };
        let set = field.mutable().and_then(|()| {
            let in_place = field.part.as_ref().map(|part| self.part_setter(&field, part));
            self.declare(types, in_place.unwrap_or_else(|| field.setter()))
        });
        Some(get.map(|get| {
            let stopping = self.functions[get.index()].go.stopping;
            self.fields.insert(stopping.unwrap_or(get), Rc::new(field));
            Member::Field { get, set }
        }))
    }
}

impl Field {
    pub fn mutable(&self) -> Result<()> {
        let obstacle = || format!("`{}` is only lent for reading here", self.name);
        self.is_mutable.then_some(()).ok_or_else(obstacle)
    }

    fn copying_getter(&self) -> Signature {
        let (inner, is_option) = unwrapped(&self.ty, "Option");
        let lent = inner.clone().reference(false);
        let output = if is_option { Ty::std("Option", [lent]) } else { lent };
        let field = field_name(&self.name);
        let inputs = [input("self", self.owner.clone().reference(false))];
        Signature::of(&self.name, inputs, output, move |_, arguments| {
            let owner = receiver(&arguments[0]);
            Ok(if is_option { quote!(#owner.#field.as_ref()) } else { quote!(&#owner.#field) })
        })
    }

    fn setter(&self) -> Signature {
        let owner = input("self", self.owner.clone().reference(true));
        let inputs = [owner, input(&self.name, self.ty.made_static())];
        let field = field_name(&self.name);
        Signature::of(&self.name, inputs, Ty::UNIT, move |_, arguments| {
            let (owner, value) = (receiver(&arguments[0]), &arguments[1]);
            Ok(quote!(#owner.#field = #value))
        })
    }
}

/// The argument of `ty` if it is the standard type `wrapper`, and whether it is.
pub fn unwrapped<'a>(ty: &'a Ty, wrapper: &str) -> (&'a Ty, bool) {
    match ty.as_std() {
        Some((name, [inner])) if name == wrapper => (inner, true),
        _ => (ty, false),
    }
}
