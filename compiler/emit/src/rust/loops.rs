//! Loops.

use gopr_tree::{Expr, ExprKind, For, Range, Stmt};
use proc_macro2::TokenStream;
use quote::quote;

use super::Writer;
use crate::analysis::CountedLoop;
use crate::visit::{Item, Tree};

impl Writer<'_> {
    /// A loop, under a pin of its own if that lets it count less.
    pub fn repeated(
        &mut self,
        stmt: &Stmt,
        write: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        if !self.can_pin(stmt) {
            return self.scoped(write);
        }
        let pinned = self.scoped(|writer| writer.pinned(stmt, write));
        quote!({ #pinned })
    }

    pub fn for_loop(&mut self, header: &For) -> TokenStream {
        let storage = &self.facts.storage;
        let is_preemptible = self.facts.effects.is_preemptible(header, storage, self.types);
        if let Some(counted) = CountedLoop::recognise(header, storage, self.types) {
            return self.write_counted_loop(header, &counted, is_preemptible);
        }
        let init = self.sequence(&header.init);
        let (mark, opening) = match &header.condition {
            Some(condition) => {
                let (mark, condition) = (self.mark(condition.span), self.owned(condition));
                (Some(mark), quote!(while #condition))
            }
            None => (None, quote!(loop)),
        };
        let looped = self.looping(Some(header.label), opening, |writer| {
            let checkpoint = is_preemptible.then(|| match is_spin_loop(header) {
                true => quote!(rt::checkpoint();),
                false => quote!(rt::preempt();),
            });
            let iteration = writer.iteration(header);
            quote!(#checkpoint #iteration)
        });
        quote!(#init #mark #looped)
    }

    fn write_counted_loop(
        &mut self,
        header: &For,
        counted: &CountedLoop,
        is_preemptible: bool,
    ) -> TokenStream {
        let (start, end) = match counted.end.kind {
            ExprKind::Constant(_) => (self.typed(counted.start), self.owned(counted.end)),
            _ => (self.owned(counted.start), self.typed(counted.end)),
        };
        let (counter, body) = (self.bind(counted.counter, false), &header.body[..]);
        let is_chunked = is_preemptible
            && counted.has_int_counter(self.types)
            && !self.facts.effects.of_tree(body, self.program, &self.facts.storage).is_loud;
        if !is_chunked {
            let preemption = is_preemptible.then(|| quote!(rt::preempt();));
            let opening = quote!(for #counter in (#start..#end));
            return self.looping(Some(header.label), opening, |writer| {
                let body = writer.block(body);
                quote!(#preemption #body)
            });
        }
        // `break` leaves the outer loop, and `continue` a block in the inner one.
        let write_iteration = |writer: &mut Self| match writer.jumps.is_continued(header.label) {
            true => writer.labelled(header.label, true, |writer| writer.block(body)),
            false => writer.block(body),
        };
        let chunk = self.fresh("chunk");
        let opening = quote!(for #chunk in rt::preemptible(#start..#end));
        self.looping(Some(header.label), opening, |writer| {
            writer.pinned(body, |writer| {
                writer.looping(None, quote!(for #counter in #chunk), write_iteration)
            })
        })
    }

    /// Nothing, in a program that starts no goroutine.
    pub fn write_preemption_point(&self) -> Option<TokenStream> {
        self.facts.effects.has_goroutines.then(|| quote!(rt::preempt();))
    }

    fn iteration(&mut self, header: &For) -> TokenStream {
        // A closure or a pointer keeps the variables of its own iteration.
        let declared = header.init.iter().flat_map(|init| Item::Stmt(init).declared());
        let boxed =
            declared.map(|local| self.scope.binding(local)).filter(|binding| binding.is_boxed);
        let names: Vec<_> = boxed.map(|binding| binding.name.clone()).collect();
        let renewal = quote!(#(#names = Ptr::new(#names.get());)*);

        let has_more = !header.post.is_empty() || !names.is_empty();
        if has_more && self.jumps.is_continued(header.label) {
            let body = self.labelled(header.label, true, |writer| writer.block(&header.body));
            let post = self.block(&header.post);
            return quote!(#body #renewal #post);
        }
        self.scoped(|writer| {
            let (body, post) = (writer.statements(&header.body), writer.statements(&header.post));
            quote!(#body #renewal #post)
        })
    }

    /// Over a string or a map.
    pub fn range_loop(&mut self, range: &Range) -> TokenStream {
        let method =
            if self.types.basic(range.over.ty).is_some() { quote!(runes) } else { quote!(iter) };
        let over = self.view(&range.over).tokens;
        let (key, value) = (self.pattern(range.key), self.pattern(range.value));
        self.looping(Some(range.label), quote!(for (#key, #value) in #over.#method()), |writer| {
            let (boxing, body) =
                (writer.rebox(range.key.into_iter().chain(range.value)), writer.block(&range.body));
            let preemption = writer.write_preemption_point();
            quote!(#preemption #boxing #body)
        })
    }
}

/// Whether the loop looks as if it waits for another goroutine, so that it should yield sooner
/// than at the end of its time slice.
fn is_spin_loop(header: &For) -> bool {
    let tests_flag = |condition: &Expr| {
        !condition.has_expr(|kind| matches!(kind, ExprKind::Binary(..) | ExprKind::Call(..)))
    };
    header.body.is_empty() || header.condition.as_ref().is_none_or(tests_flag)
}
