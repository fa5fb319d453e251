//! Go's built-in functions.

use gopr_tree::{Builtin, Expr, Type, TypeId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Writer;

impl Writer<'_> {
    pub fn builtin(&mut self, builtin: Builtin, operands: &[Expr], ty: TypeId) -> TokenStream {
        let is_string = |operand: &Expr| self.types.basic(operand.ty).is_some();
        match (builtin, operands) {
            (Builtin::Len | Builtin::Cap, [operand]) => self.measure(builtin, operand),
            (Builtin::Append, [slice, elements @ ..]) => {
                let start = self.typed(slice);
                let start = self.unwrap(ty, start);
                let elements: Vec<_> = elements.iter().map(|element| self.owned(element)).collect();
                self.wrap(ty, quote!(#start.append([#(#elements),*])))
            }
            (Builtin::AppendAll, [slice, more]) => {
                let method = if is_string(more) { quote!(append_str) } else { quote!(append_all) };
                let (start, more) = (self.typed(slice), self.borrowed(more));
                let start = self.unwrap(ty, start);
                self.wrap(ty, quote!(#start.#method(#more)))
            }
            (Builtin::Copy, [to, from]) => {
                let method = if is_string(from) { quote!(copy_bytes) } else { quote!(copy_from) };
                let (to, from) = (self.view(to).tokens, self.borrowed(from));
                quote!(#to.#method(#from))
            }
            (Builtin::Delete, [map, key]) => {
                let (map, key) = (self.view(map).tokens, self.borrowed(key));
                quote!(#map.delete(#key))
            }
            (Builtin::Clear | Builtin::Close, [operand]) => {
                let operand = self.view(operand).tokens;
                if builtin == Builtin::Clear {
                    quote!(#operand.clear())
                } else {
                    quote!(#operand.close())
                }
            }
            (Builtin::Make, sizes) => self.make(sizes, ty),
            (Builtin::Min | Builtin::Max, [first, rest @ ..]) => {
                let function =
                    if builtin == Builtin::Min { quote!(rt::min) } else { quote!(rt::max) };
                let first = self.typed(first);
                rest.iter().fold(first, |best, next| {
                    let next = self.owned(next);
                    quote!(#function(#best, #next))
                })
            }
            (Builtin::Complex, [re, im]) => {
                let (re, im) = (self.typed(re), self.owned(im));
                quote!(Complex::new(#re, #im))
            }
            (Builtin::Real | Builtin::Imag, [number]) => {
                let number = self.typed(number);
                if builtin == Builtin::Real { quote!(#number.re) } else { quote!(#number.im) }
            }
            (Builtin::Panic, [value]) => {
                let value = self.owned(value);
                quote!(rt::panic(#value))
            }
            (Builtin::Raise, [value]) => {
                let value = self.owned(value);
                quote!(rt::raise(#value))
            }
            (Builtin::RequireFunction, [function]) => {
                let function = self.view(function).tokens;
                quote!(#function.require_non_nil())
            }
            (Builtin::IsRaised, []) => quote!(rt::is_raised()),
            (Builtin::Unwind, []) => quote!(rt::unwind_raised()),
            (Builtin::Recover, []) => quote!(recovery.recover()),
            (Builtin::Forfeit, []) => quote!(rt::Recovery::claim()),
            (Builtin::Recursing, []) => {
                let preemption = self.write_preemption_point();
                quote!(#preemption rt::recursing())
            }
            (Builtin::BeginIteration, [state]) => {
                let state = self.owned(state);
                quote!(rt::begin_iteration(#state))
            }
            (Builtin::FinishIteration, [state]) => {
                let state = self.owned(state);
                quote!(rt::finish_iteration(#state))
            }
            (Builtin::Narrow, [value]) => {
                let (value, ty) = (self.typed(value), self.rust_type(ty));
                quote!(rt::narrow::<_, #ty>(#value))
            }
            _ => unreachable!("{builtin:?} cannot take {} operands", operands.len()),
        }
    }

    pub fn measure(&mut self, builtin: Builtin, operand: &Expr) -> TokenStream {
        if builtin == Builtin::Len && self.is_slice_cell(operand) {
            let cell = self.cell(operand);
            return quote!(#cell.len());
        }
        if self.types.basic(operand.ty).is_some() {
            let text = self.write_string_receiver(operand);
            return quote!(#text.size());
        }
        let collection = match *self.types.underlying(operand.ty) {
            Type::Pointer(array) => array,
            _ => operand.ty,
        };
        let value = self.view(operand).tokens;
        match self.types.underlying(collection) {
            Type::Array(length, _) => {
                let length = Literal::i64_suffixed(*length as i64);
                quote!(({ let _ = &#value; #length }))
            }
            _ if builtin == Builtin::Cap => quote!(#value.cap()),
            _ => quote!(#value.len()),
        }
    }

    fn make(&mut self, sizes: &[Expr], ty: TypeId) -> TokenStream {
        let path = self.constructor(ty);
        let sizes: Vec<_> = sizes.iter().map(|size| self.index(size)).collect();
        let made = match (self.types.underlying(ty), sizes.len()) {
            (Type::Chan(..), 0) => quote!(#path::make(0)),
            (Type::Map(..), 1) | (Type::Slice(_), 2) => quote!(#path::with_capacity(#(#sizes),*)),
            _ => quote!(#path::make(#(#sizes),*)),
        };
        self.wrap(ty, made)
    }
}
