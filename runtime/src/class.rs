//! What a classfile package sees of a program's classes.

mod instance;
mod prototype;

use std::any::Any;
use std::cell::{OnceCell, RefCell, RefMut};
use std::rc::Rc;

pub use self::instance::Base;
use self::instance::{Instance, Method, Object, erase_method};
use crate::marshal::short_type_name;
use crate::reflect::Place;
use crate::value::value_wrapper;
use crate::{Aggregate, Comparable, Func, Handle, Hasher, Ptr, Str, TaggedField, stop};

/// What a main class has beyond a worker's class.
#[derive(Default)]
struct Project {
    /// The first instance of each worker class, and the same as a `Worker`.
    workers: RefCell<Vec<(Object, Box<dyn Any>)>>,
    fragments: OnceCell<Method>,
}

macro_rules! class_handle {
    ($(#[$doc:meta])* $handle:ident, $body:ident) => {
        $(#[$doc])*
        #[repr(transparent)]
        pub struct $handle<B>(Instance<B>);

        value_wrapper!([B: 'static] $handle<B>, 0, links: true);

        impl<B: 'static> $handle<B> {
            /// Runs the file's statements.
            #[allow(non_snake_case)]
            #[track_caller]
            pub fn $body(&self) {
                run_statements(&self.0.object);
            }

            /// The base class, borrowed until the guard is dropped. Drop the guard before the
            /// program's code runs or the goroutine waits.
            #[inline]
            #[track_caller]
            pub fn base(&self) -> RefMut<'_, B> {
                self.0.base.borrow_mut()
            }

            /// The file's stem.
            #[track_caller]
            pub fn name(&self) -> &str {
                &self.0.object.class().name
            }

            /// The fields that have a tag, in the order of their declarations.
            #[track_caller]
            pub fn fields(&self) -> Vec<TaggedField> {
                self.0.object.get_tagged_fields()
            }

            /// The object as `dyn P`, the prototype that gop.mod names for its class. Each method
            /// runs the class file's definition, or else the trait's.
            #[inline]
            #[track_caller]
            pub fn get_prototype<P: ?Sized + 'static>(&self) -> Rc<P> {
                let class = self.0.object.class();
                class.is_used.set(true);
                match self.0.create_prototype() {
                    Some(prototype) => prototype,
                    None => report_missing_prototype(&class.name, std::any::type_name::<P>()),
                }
            }
        }

        /// For emitted code.
        #[doc(hidden)]
        impl<B: 'static> $handle<B> {
            /// Declares the class of `object`. `main` is nil if the statements take parameters.
            pub fn new<T: Aggregate>(object: Ptr<T>, name: &str, main: Func<(Ptr<T>,), ()>) -> Self
            where
                B: Default,
            {
                let main = (!main.is_nil()).then(|| erase_method(main));
                Self(Instance::declare_class(object, name.to_owned(), main))
            }

            pub fn with_defaults<T: 'static>(self, defaults: Func<(Ptr<T>,), ()>) -> Self {
                self.0.object.class().defaults.get_or_init(|| erase_method(defaults))(self.0.object.clone());
                self
            }

            pub fn with_initializers<T: 'static>(self, initializers: Func<(Ptr<T>,), ()>) -> Self {
                self.0.object.class().initializers.get_or_init(|| erase_method(initializers));
                self
            }

            pub fn with_prototype<T: 'static, P: ?Sized + 'static>(
                self,
                construct: fn(Ptr<T>) -> Rc<P>,
            ) -> Self {
                self.0.object.set_prototype(construct);
                self
            }

            #[inline]
            #[track_caller]
            pub fn from_pointer<T: Aggregate>(object: Ptr<T>) -> Self {
                Self(Instance::from_pointer(object))
            }

            #[inline]
            #[track_caller]
            pub fn into_pointer<T: 'static>(self) -> Ptr<T> {
                self.0.object.clone().into_pointer()
            }

            /// The base class, as the program holds it.
            #[inline(always)]
            pub fn object(&self) -> &Handle<B> {
                &self.0.base
            }

            pub fn expose(&self, name: Str, tag: Str, position: Str, pointer: crate::Any) {
                let [name, tag, position] = [name, tag, position].map(|text| text.to_string());
                if let Some(place) = Place::of(&pointer).and_then(|pointer| pointer.target()) {
                    self.0.object.add_tagged_field(TaggedField { name, tag, position, place });
                }
            }
        }

        impl<B> Clone for $handle<B> {
            #[inline]
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        /// Two handles are equal if they refer to one instance.
        impl<B> PartialEq for $handle<B> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.object.address() == other.0.object.address()
            }
        }

        impl<B> Eq for $handle<B> {}

        impl<B> std::hash::Hash for $handle<B> {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_usize(self.0.object.address());
            }
        }

        #[doc(hidden)]
        impl<B: 'static> Comparable for $handle<B> {
            fn hash(&self, hasher: &mut Hasher) {
                std::hash::Hash::hash(self, hasher);
            }
        }
    };
}

class_handle!(
    /// The object of a main file, whose base class is `B`.
    App,
    MainEntry
);
class_handle!(
    /// An instance of a worker file's class, whose base class is `B`. It keeps the instance alive.
    Worker,
    Main
);

#[track_caller]
fn run_statements(object: &Object) {
    let class = object.class();
    class.is_used.set(true);
    match &class.main {
        Some(main) => main(object.clone()),
        None => stop(&format_args!(
            "the statements of {} take the parameters of its prototype's `Main`\n\
             \thelp: the package must call them through `get_prototype`",
            class.name
        )),
    }
}

#[inline]
fn run_initializers(object: &Object) {
    if let Some(initializers) = object.class().initializers.get() {
        initializers(object.clone());
    }
}

#[cold]
#[track_caller]
fn report_missing_prototype(class: &str, requested: &str) -> ! {
    let name = short_type_name(requested).trim_start_matches("dyn ");
    stop(&format_args!(
        "the package calls `get_prototype::<dyn {name}>()` on {class}, whose prototype is not `{name}`\n\
         \thelp: in the package's gop.mod, write `class PATTERN Base {name}` or `project -prototype={name} …`"
    ))
}

impl<B: 'static> Worker<B> {
    /// A new instance of the same class, linked to the same main object. Its fields have their
    /// initial values, its base is `B::default()`, and its `Main` has not run.
    #[inline]
    #[track_caller]
    pub fn new_instance(&self) -> Worker<B>
    where
        B: Default,
    {
        let instance = self.0.allocate(B::default());
        let class = instance.object.class();
        class.is_used.set(true);
        if let Some(defaults) = class.defaults.get() {
            defaults(instance.object.clone());
        }
        run_initializers(&instance.object);
        Worker(instance)
    }

    /// A copy of this instance, as Go copies a struct, with a clone of its base.
    #[inline]
    #[track_caller]
    pub fn clone_instance(&self) -> Worker<B>
    where
        B: Clone,
    {
        Worker(self.0.copy(self.0.base.cloned()))
    }

    /// `new(Class)`, where `self` is nil until the class has been declared.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn new_object<T: 'static>(&self) -> Ptr<T>
    where
        B: Default,
    {
        if self.0.object.address() == 0 {
            stop(
                &"a worker cannot be created before its main object exists\n\
                   \thelp: create it in a field's initial value or in a statement of a class file",
            );
        }
        self.new_instance().into_pointer()
    }
}

impl<B: 'static> App<B> {
    /// The first instance of each worker class whose base class is `W`: those that the main file
    /// declares in that order, then the rest by file name.
    pub fn workers<W: 'static>(&self) -> Vec<Worker<W>> {
        let workers = self.get_project().workers.borrow();
        let listed = workers.iter().filter_map(|(_, worker)| worker.downcast_ref::<Worker<W>>());
        listed.inspect(|worker| worker.0.object.class().is_used.set(true)).cloned().collect()
    }

    /// Runs the statements of the other files of a `-flat` project, in the order of their names.
    pub fn run_fragments(&self) {
        if let Some(fragments) = self.get_project().fragments.get() {
            fragments(self.0.object.clone());
        }
    }

    fn get_project(&self) -> &'static Project {
        self.0.object.class().project.get_or_init(Project::default)
    }

    fn list_worker_objects(&self) -> Vec<Object> {
        self.get_project().workers.borrow().iter().map(|(object, _)| object.clone()).collect()
    }
}

/// For emitted code.
#[doc(hidden)]
impl<B: 'static> App<B> {
    pub fn with_fragments<T: 'static>(self, fragments: Func<(Ptr<T>,), ()>) -> Self {
        self.get_project().fragments.get_or_init(|| erase_method(fragments));
        self
    }

    pub fn attach<W: 'static>(&self, worker: Worker<W>) {
        self.get_project().workers.borrow_mut().push((worker.0.object.clone(), Box::new(worker)));
    }

    /// Gives the fields of the main object, and then of each worker, their initial values.
    pub fn initialize_fields(&self) {
        run_initializers(&self.0.object);
        self.list_worker_objects().iter().for_each(run_initializers);
    }

    /// What runs when the package has no `Gopt_B_Main`.
    #[track_caller]
    pub fn run_all(&self) {
        self.MainEntry();
        self.run_fragments();
        let workers = self.list_worker_objects();
        workers.iter().filter(|worker| worker.class().main.is_some()).for_each(run_statements);
    }

    pub fn warn_if_idle(&self, index: i64, file: &str) {
        if !self.get_project().workers.borrow()[index as usize].0.class().is_used.get() {
            let warning = format!(
                "warning: the statements of {file} never ran\n\
                 \thelp: a command in the main file may have to start the workers; `gopr doc` lists the commands\n"
            );
            crate::console::write_error(warning.as_bytes());
        }
    }
}
