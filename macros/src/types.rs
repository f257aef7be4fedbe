//! What the spelling of a type tells. Aliases are invisible here; the constants of the expansion see through them.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Ident, Lifetime, PathArguments, PathSegment, Type, TypePath, parse_quote,
};

/// The last segment of a path type.
fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Group(group) => last_segment(&group.elem),
        Type::Path(ty) if ty.qself.is_none() => ty.path.segments.last(),
        _ => None,
    }
}

/// The first type argument of `ty`, if it is called `wrapper`.
fn inside<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let last = last_segment(ty).filter(|last| last.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    arguments.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

pub(crate) fn is_named(ty: &Type, name: &str) -> bool {
    last_segment(ty).is_some_and(|last| last.ident == name)
}

pub(crate) fn is_option(ty: &Type) -> bool {
    inside(ty, "Option").is_some()
}

pub(crate) fn is_double_option(ty: &Type) -> bool {
    inside(ty, "Option").is_some_and(is_option)
}

/// Whether it is a string, a number or a boolean, or options and lists of one. Such a field needs no further check.
pub(crate) fn is_simple(ty: &Type) -> bool {
    const SCALARS: [&str; 14] = [
        "String", "bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32",
        "u64", "usize",
    ];
    match inside(ty, "Option").or_else(|| inside(ty, "Vec")) {
        Some(inner) => is_simple(inner),
        None => SCALARS.iter().any(|scalar| is_named(ty, scalar)),
    }
}

/// The paths in `ty` that start with a name for which `wanted` holds, outside `PhantomData`.
pub(crate) fn paths_from<'a>(ty: &'a Type, wanted: &dyn Fn(&Ident) -> bool) -> Vec<&'a TypePath> {
    struct Finder<'a, 'w>(&'w dyn Fn(&Ident) -> bool, Vec<&'a TypePath>);
    impl<'a> Visit<'a> for Finder<'a, '_> {
        fn visit_type_path(&mut self, ty: &'a TypePath) {
            let segments = &ty.path.segments;
            if segments
                .last()
                .is_some_and(|last| last.ident == "PhantomData")
            {
                return;
            }
            if let Some(qself) = &ty.qself {
                // `<T as Trait>::Item` counts as one path, as `T::Item` does.
                if !paths_from(&qself.ty, self.0).is_empty() {
                    return self.1.push(ty);
                }
            } else if segments.first().is_some_and(|first| (self.0)(&first.ident)) {
                self.1.push(ty);
            }
            visit::visit_type_path(self, ty);
        }
    }
    let mut finder = Finder(wanted, Vec::new());
    finder.visit_type(ty);
    finder.1
}

/// `ty` as a `static` can name it.
pub(crate) fn with_static_lifetimes(ty: &Type) -> Type {
    struct Replacer;
    impl VisitMut for Replacer {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            *lifetime = Lifetime::new("'static", lifetime.span());
        }
    }
    let mut ty = ty.clone();
    Replacer.visit_type_mut(&mut ty);
    ty
}

/// `ty` as a person writes it. `replace_receiver` has turned `Self` into `Name::<T>`, which must equal `Name<T>`.
pub(crate) fn spelling(ty: &Type) -> String {
    let mut text = ty.to_token_stream().to_string();
    for (spaced, plain) in [
        (" ::", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("::<", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
    ] {
        text = text.replace(spaced, plain);
    }
    text
}

/// `ty`, with `()` wherever it spells `part`.
pub(crate) fn without(ty: &Type, part: &Type) -> Type {
    struct Remover(String);
    impl VisitMut for Remover {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if spelling(ty) == self.0 {
                *ty = parse_quote!(());
            }
            visit_mut::visit_type_mut(self, ty);
        }
    }
    let mut ty = ty.clone();
    Remover(spelling(part)).visit_type_mut(&mut ty);
    ty
}
