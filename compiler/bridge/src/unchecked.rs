//! `F_unchecked`: the variant of a function `F` that is called where its results are discarded.

use gopr_api::{Namespace, Target};

use crate::Bridge;
use crate::plan::Plan;
use crate::signature::{Callee, Signature};

impl Bridge<'_> {
    /// `plan` with the variant as its callee, if the package follows Go's rules and declares one.
    pub(crate) fn plan_unchecked_variant(&self, plan: &Plan) -> Option<Plan> {
        let signature = Some(&plan.signature).filter(|signature| signature.go_rules)?;
        let name = format!("{}_unchecked", signature.name);
        let callee = match &signature.callee {
            Callee::Function(item) => {
                match self.api.export(self.api.item(*item).module, &name, Namespace::Values)? {
                    Target::Item(variant) => Callee::Function(variant),
                    _ => return None,
                }
            }
            Callee::Associated { self_ty, via: None, as_method, .. }
                if !self.api.members_of(self_ty, &|member| member == name).is_empty() =>
            {
                Callee::Associated {
                    self_ty: self_ty.clone(),
                    via: None,
                    name,
                    as_method: *as_method,
                }
            }
            _ => return None,
        };
        Some(Plan { signature: Signature { callee, ..signature.clone() }, ..plan.clone() })
    }
}
