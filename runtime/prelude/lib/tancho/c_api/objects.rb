# The C API's colder functions on objects, modules, Procs and the collector.
module Primitive::CApi
  # For an object that need not have Kernel's methods.
  def self.as_kernel(object, name, ...) = Kernel.instance_method(name).bind_call(object, ...)

  def self.rb_obj_clone(object) = as_kernel(object, :clone)
  def self.rb_obj_dup(object) = as_kernel(object, :dup)
  def self.rb_obj_init_copy(copy, original) = as_kernel(copy, :initialize_copy, original)
  def self.rb_check_copyable(copy, _original) = Primitive.check_frozen(copy) #: -> void
  def self.rb_obj_hash(object) = as_kernel(object, :hash)
  def self.rb_obj_id(object) = object.__id__
  def self.rb_obj_instance_eval(args, object, &) = object.instance_eval(*args, &) #: argv args
  def self.rb_obj_instance_exec(args, object, &) = object.instance_exec(*args, &) #: argv args
  def self.rb_obj_instance_variables(object) = as_kernel(object, :instance_variables)
  def self.rb_obj_remove_instance_variable(object, name) = as_kernel(object, :remove_instance_variable, name)
  def self.rb_obj_method(object, name) = as_kernel(object, :method, name)
  def self.rb_obj_method_arity(object, name) = rb_obj_method(object, name).arity #: ID name -> int
  def self.rb_obj_singleton_methods(args, object) = as_kernel(object, :singleton_methods, *args) #: argv args
  def self.rb_obj_is_method(object) = Method === object || UnboundMethod === object
  def self.rb_method_call(args, method, &) = method.call(*args, &) #: argv args
  def self.rb_method_call_with_block(args, method, block) = method.call(*args, &block) #: argv args
  def self.rb_proc_arity(block) = block.arity #: -> int
  def self.rb_proc_lambda_p(block) = block.lambda?
  def self.rb_block_lambda(&block) = block || raise(ArgumentError, "tried to create Proc object without a block")
  def self.rb_enum_values_pack(values) = values.size > 1 ? values : values[0] #: argv values
  def self.rb_binding_new = binding
  def self.rb_marshal_dump(object, io) = io ? Marshal.dump(object, io) : Marshal.dump(object)
  def self.rb_marshal_load(source) = Marshal.load(source)

  def self.rb_class_inherited_p(klass, other)
    Module === other ? klass <= other : raise(TypeError, "compared with non class/module")
  end

  def self.rb_class_instance_methods(args, klass) = klass.instance_methods(*args) #: argv args
  def self.rb_class_public_instance_methods(args, klass) = klass.public_instance_methods(*args) #: argv args
  def self.rb_class_protected_instance_methods(args, klass) = klass.protected_instance_methods(*args) #: argv args
  def self.rb_class_private_instance_methods(args, klass) = klass.private_instance_methods(*args) #: argv args
  def self.rb_class_superclass(klass) = klass.superclass
  def self.rb_class_subclasses(klass) = klass.subclasses
  def self.rb_class_attached_object(klass) = klass.attached_object
  def self.rb_mod_ancestors(mod) = mod.ancestors
  def self.rb_mod_include_p(mod, other) = mod.include?(other)
  def self.rb_mod_included_modules(mod) = mod.included_modules
  def self.rb_mod_name(mod) = mod.name
  def self.rb_mod_constants(args, mod) = mod.constants(*args) #: argv args
  def self.rb_mod_class_variables(args, mod) = mod.class_variables(*args) #: argv args
  def self.rb_mod_method_arity(mod, name) = mod.instance_method(name).arity #: ID name -> int
  def self.rb_mod_module_eval(args, mod, &) = mod.module_eval(*args, &) #: argv args
  def self.rb_mod_module_exec(args, mod, &) = mod.module_exec(*args, &) #: argv args
  def self.rb_mod_remove_const(mod, name) = mod.__send__(:remove_const, name)
  def self.rb_const_remove(mod, name) = rb_mod_remove_const(mod, name) #: ID name
  def self.rb_deprecate_constant(mod, name) = mod.deprecate_constant(name) #: text name -> void
  def self.rb_autoload_p(mod, name) = mod.autoload?(name) #: ID name
  def self.rb_cv_get(mod, name) = mod.class_variable_get(name) #: text name
  def self.rb_cv_set(mod, name, value) = mod.class_variable_set(name, value) #: text name -> void
  def self.rb_define_class_variable(mod, name, value) = rb_cv_set(mod, name, value) #: text name -> void
  def self.rb_f_global_variables = global_variables

  def self.rb_require(feature) = rb_require_string(feature) #: text feature
  def self.rb_require_string(feature) = dispatch(TOPLEVEL_BINDING.receiver).require(feature)
  def self.rb_f_require(_receiver, feature) = rb_require_string(feature)
  def self.rb_load(path, wraps) = load(path, wraps) #: bool wraps -> void
  def self.rb_provide(feature) = $LOADED_FEATURES << feature #: text feature -> void
  def self.rb_provided(feature) = Primitive::Loading.feature_provided?(feature) #: text feature -> bool
  def self.rb_get_argv = ARGV

  # Compiled code keeps no locals for a C method to read, so in no tier does it see its caller's.
  def self.rb_eval_string(source) = TOPLEVEL_BINDING.dup.eval(source) #: text source

  def self.rb_eval_cmd_kw(command, args, has_keywords) #: bool has_keywords
    return rb_eval_string(command) if String === command
    has_keywords ? dispatch(command).call(*args[...-1], **args.last) : dispatch(command).call(*args)
  end

  def self.rb_obj_memsize_of(object) #: -> ulong
    require "objspace.so"
    Primitive::Collector.bytes_of(object)
  end

  def self.rb_gc_start = GC.start
  def self.rb_gc_enable = GC.enable
  def self.rb_gc_disable = GC.disable
  def self.rb_gc_stat(key) = Symbol === key ? GC.stat(key) : GC.stat(key) && 0 #: -> ulong
  def self.latest_collection(key) = GC.latest_gc_info(key)
  def self.rb_define_finalizer(object, finalizer) = ObjectSpace.define_finalizer(object, finalizer)
  def self.rb_undefine_finalizer(object) = ObjectSpace.undefine_finalizer(object)

  # A finaliser that is defined while the last ones run comes after all of those.
  def self.free_everything_at_exit
    last = @__last_handlers = []
    finish = proc do
      free_everything
      last.reverse_each(&:call)
    end
    ObjectSpace.define_finalizer(last, proc { ObjectSpace.define_finalizer(@__after_last = Object.new, finish) })
  end

  def self.call_at_exit(handler) = at_exit(&handler)
  def self.call_last(handler) = @__last_handlers << handler
end
